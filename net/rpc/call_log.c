#include "net/rpc/call_log.h"

#include "base/error.h"
#include "base/format.h"

gboolean rpc_read_call_log(const Cluster *cluster, CallLog *log, GCancellable *cancellable,
                           GError **error)
{
    const char *address = address_parse(bytes_of(log->server), 0);
    if (!address)
        return cluster_fail(error, ERROR_MALFORMED, "%s is not an address", log->server);
    const Operation operation = operation_new(cluster, cancellable);
    const Pb__SlowLogResponseRequest request = {
        PB(slow_log_response_request), .has_limit = TRUE, .limit = CALL_LOG_MOST,
        .has_log_type = log->is_large,
        .log_type = PB__SLOW_LOG_RESPONSE_REQUEST__LOG_TYPE__LARGE_LOG};
    const RpcCall call = {SERVICE_ADMIN,
                          log->is_large ? "GetLargeLogResponses" : "GetSlowLogResponses",
                          &request.base, .answer = &pb__slow_log_responses__descriptor};
    g_auto(Reply) reply = {0};
    if (!operation_call(&operation, address, &call, &reply, error))
        return FALSE;
    const Pb__SlowLogResponses *answer = (const Pb__SlowLogResponses *)reply.message;
    for (gsize i = 0; i < answer->n_slow_log_payloads; i++) {
        const Pb__SlowLogPayload *entry = answer->slow_log_payloads[i];
        call_log_add(log,
                     (LoggedCall){bytes_of(entry->region_name), entry->method_name,
                                  entry->multi_gets, entry->param ? entry->param : "",
                                  entry->client_address, MAX(entry->start_time, 0),
                                  MAX(entry->response_size, 0),
                                  .ms = MAX(entry->processing_time, 0)},
                     format_whole((guint64)entry->start_time).text);
    }
    return TRUE;
}
