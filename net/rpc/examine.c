#include "net/rpc/examine.h"

#include "base/error.h"
#include "base/format.h"
#include "net/rpc/master.h"
#include "net/rpc/registry.h"
#include "net/rpc/wire/login.h"

enum {
    AT_ONCE = 16,
    NAMES_SHOWN = 3,
};

typedef struct {
    const char *address;
    GError *failure;
} Visit;

static void visit_server(gpointer visit_data, gpointer operation_data)
{
    Visit *visit = visit_data;
    const Operation *model = operation_data;
    const Operation operation = operation_new(model->cluster, model->cancellable);
    const RpcCall call = {SERVICE_ADMIN, "GetServerInfo",
                          .answer = &pb__get_server_info_response__descriptor};
    g_auto(Reply) reply = {0};
    operation_call(&operation, visit->address, &call, &reply, &visit->failure);
}

static gboolean check_names(const Cluster *cluster, const Visit *visits, guint count,
                            Examination *examination)
{
    g_autoptr(GString) names = g_string_new(NULL);
    guint unknown = 0;
    for (guint i = 0; i < count; i++)
        if (error_is(visits[i].failure, ERROR_NO_HOST) && unknown++ < NAMES_SHOWN)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   servers_endpoint(cluster->servers, visits[i].address)->host);
    if (unknown)
        examination_report(
            examination, FINDING_FAIL, "server-names",
            "this machine cannot find the host of %u region %s (of %u): %s%s. A client must use "
            "the host names that the cluster reports. Add them to /etc/hosts, or reach the "
            "cluster's network with --proxy, or use a Thrift gateway",
            unknown, plural(unknown, "server", "servers"), count, names->str,
            unknown > NAMES_SHOWN ? ", ..." : "");
    return unknown == 0;
}

static void report_security(const Security *security, Examination *examination)
{
    gint level = g_atomic_int_get(&security->level);
    examination_report(examination, FINDING_OK, "transport", "HBase RPC on %s",
                       g_atomic_int_get(&security->uses_tls) ? "TLS" : "a plain socket");
    if (level)
        examination_report(examination, FINDING_OK, "authentication",
                           "HBase accepted the Kerberos ticket (%s)",
                           sasl_level_name((SaslLevel)level));
    else
        examination_report(
            examination, FINDING_OK, "authentication",
            "HBase does not ask for credentials, and rowscope connects as the user %s",
            login_user_name());
}

static gboolean check_answers(const Cluster *cluster, const Visit *visits, guint count,
                              Examination *examination)
{
    const GError *first = NULL;
    guint answered = 0;
    for (guint i = 0; i < count; i++) {
        answered += !visits[i].failure;
        first = first ? first : visits[i].failure;
    }
    if (answered)
        report_security(&cluster->target.security, examination);
    const char *check = first && error_is(first, ERROR_DENIED) ? "authentication" : "servers";
    if (first && answered)
        examination_report(examination, FINDING_WARN, check,
                           "only %u of the %u region servers %s: %s", answered, count,
                           plural(answered, "answers", "answer"), first->message);
    else if (first)
        examination_report(examination, FINDING_FAIL, check, "no region server answers: %s",
                           first->message);
    else
        examination_report(examination, FINDING_OK, "servers", "%u region %s", count,
                           plural(count, "server answers", "servers answer"));
    return answered > 0;
}

static gboolean examine_servers(Operation *operation, const GPtrArray *addresses,
                                Examination *examination)
{
    guint count = addresses->len;
    g_autofree Visit *visits = g_new0(Visit, count);
    GThreadPool *pool = g_thread_pool_new(visit_server, operation, AT_ONCE, FALSE, NULL);
    for (guint i = 0; i < count; i++) {
        visits[i].address = addresses->pdata[i];
        g_thread_pool_push(pool, &visits[i], NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);

    gboolean works = check_names(operation->cluster, visits, count, examination) &&
                     check_answers(operation->cluster, visits, count, examination);
    for (guint i = 0; i < count; i++)
        g_clear_error(&visits[i].failure);
    return works;
}

gboolean examine_cluster(const Cluster *cluster, Examination *examination)
{
    Operation operation = operation_new(cluster, examination->cancellable);
    g_autoptr(GError) failure = NULL;
    const char *meta = registry_find(&operation, ROLE_META, &failure);
    if (!meta)
        return examination_fail(examination, "connection", failure);
    examination_report(examination, FINDING_OK, "connection", "%s says that hbase:meta is on %s",
                       cluster->target.parent ? "ZooKeeper" : "HBase", meta);

    g_autoptr(GPtrArray) addresses = master_list_servers(&operation, &failure);
    if (addresses) {
        examination_report(examination, FINDING_OK, "master", "the active master is %s",
                           location_cache_role(cluster->cache, ROLE_MASTER));
    } else {
        examination_report(examination, FINDING_WARN, "master", "%s. Reads do not need the master",
                           failure->message);
        addresses = g_ptr_array_new();
    }
    if (!g_ptr_array_find(addresses, meta, NULL))
        g_ptr_array_add(addresses, (char *)meta);
    return examine_servers(&operation, addresses, examination);
}
