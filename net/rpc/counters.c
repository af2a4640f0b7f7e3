#include "net/rpc/counters.h"

#include <string.h>

#include "base/calendar.h"
#include "base/cancel.h"
#include "base/error.h"
#include "cluster/rows/region_name.h"
#include "cluster/rows/table.h"
#include "net/rpc/master.h"

/* Times are in milliseconds. */
enum {
    FIRST_PERIOD = 1000,
    PERIOD = 3000,
    LIST_PERIOD = 15000,
    AT_ONCE = 16,
    MEGABYTE_SHIFT = 20,
};

/* A server that is stalled must not delay the figures of the others for long. */
#define WAIT_SECONDS 3.0

typedef struct {
    Meter meter;
    const Cluster *cluster;
    GPtrArray *listed; /* the addresses that the master gave; NULL if it did not answer */
    gint64 next_listing;
    GHashTable *instances; /* from an address to the instance that last answered there */
    guint measurements;
    gboolean asks_master; /* as HBase 1's region servers cannot be asked */
} Counters;

/* One server's answers. */
typedef struct {
    const char *address;
    Reply info, loads;
    gint64 time;
    GError *failure;
    gboolean is_down; /* as in a ServerReport */
} Answer;

typedef struct {
    const Counters *counters;
    GCancellable *cancellable;
} Round;

static Operation begin_briefly(const Counters *counters, GCancellable *cancellable)
{
    double seconds =
        meter_patience(&counters->meter, MIN(counters->cluster->timeout, WAIT_SECONDS));
    return (Operation){counters->cluster, cancellable, .deadline = seconds_from_now(seconds)};
}

static gint64 as_count(protobuf_c_boolean is_known, guint64 count)
{
    return is_known ? (gint64)MIN(count, G_MAXINT64) : -1;
}

static void add_regions(Measurement *measurement, ServerReport *server,
                        Pb__RegionLoad *const *loads, gsize count)
{
    measurement_add_region(server, NULL);
    for (gsize i = 0; i < count; i++) {
        const Pb__RegionLoad *load = loads[i];
        Bytes name = bytes_of_pb(load->region_specifier->value);
        Bytes encoded = region_encoded_name(name);
        const char *comma = encoded.length ? memchr(name.data, ',', name.length) : NULL;
        if (!comma)
            continue;
        /* With no files, HBase reports a locality of 0, which means nothing. */
        gboolean has_locality = load->storefiles && load->has_data_locality;
        const RegionReport region = {
            .name = measurement_keep(measurement, encoded),
            .table = measurement_keep(measurement, bytes_head(name, (gsize)(comma - name.data))),
            .counts = {as_count(TRUE, load->read_requests_count),
                       as_count(TRUE, load->write_requests_count),
                       as_count(load->has_filtered_read_requests_count,
                                load->filtered_read_requests_count)},
            .replica = region_name_replica(name),
            .sizes = {(gint64)load->storefile_size_mb << MEGABYTE_SHIFT,
                      (gint64)load->mem_store_size_mb << MEGABYTE_SHIFT,
                      (gint32)MIN(load->storefiles, G_MAXINT32),
                      has_locality ? CLAMP(load->data_locality, 0, 1) : NAN}};
        measurement_add_region(server, &region);
    }
}

/* NULL if the name is not a valid one. `web_port` is 0 or negative if there is no web server. */
static ServerReport *add_server(const Counters *counters, Measurement *measurement,
                                const Pb__ServerName *name, guint32 web_port)
{
    if (!address_of_server(name))
        return NULL;
    g_autofree char *instance =
        g_strdup_printf("%s,%u,%" G_GUINT64_FORMAT, name->host_name, name->port, name->start_code);
    const char *scheme = counters->cluster->target.has_https ? "https" : "http";
    g_autofree char *web = web_port && web_port <= G_MAXUINT16
                               ? g_uri_join(G_URI_FLAGS_NONE, scheme, NULL, name->host_name,
                                            (int)web_port, "", NULL, NULL)
                               : NULL;
    ServerReport *server = measurement_add_server(measurement, instance, web);
    server->period = PERIOD;
    return server;
}

static Measurement *read_from_master(const Counters *counters, const Operation *operation,
                                     GError **error)
{
    g_auto(Reply) reply = {0};
    const Pb__ClusterStatus *status = master_read_status(operation, FALSE, &reply, error);
    Measurement *measurement = status ? measurement_new() : NULL;
    for (gsize i = 0; status && i < status->n_live_servers; i++) {
        const Pb__ServerLoad *load = status->live_servers[i]->server_load;
        ServerReport *server = add_server(counters, measurement, status->live_servers[i]->server,
                                          load->info_server_port);
        if (server) {
            server->time = as_count(TRUE, load->report_end_time);
            add_regions(measurement, server, load->region_loads, load->n_region_loads);
        }
    }
    return measurement;
}

static void ask_server(gpointer answer_data, gpointer round_data)
{
    Answer *answer = answer_data;
    const Round *round = round_data;
    const Operation operation = begin_briefly(round->counters, round->cancellable);
    const char *table = round->counters->meter.table;
    Pb__TableName name = table_name_to_pb(table ? table : "");
    const Pb__GetRegionLoadRequest request = {PB(get_region_load_request),
                                              .table_name = table ? &name : NULL};
    const RpcCall info = {SERVICE_ADMIN, "GetServerInfo",
                          .answer = &pb__get_server_info_response__descriptor};
    const RpcCall loads = {SERVICE_ADMIN, "GetRegionLoad", &request.base,
                           .answer = &pb__get_region_load_response__descriptor};
    if (!operation_call(&operation, answer->address, &info, &answer->info, &answer->failure)) {
        answer->is_down = error_is(answer->failure, ERROR_UNREACHABLE) &&
                          g_get_monotonic_time() < operation.deadline;
        return;
    }
    gint64 asked = monotonic_ms();
    operation_call(&operation, answer->address, &loads, &answer->loads, &answer->failure);
    answer->time = (asked + monotonic_ms()) / 2;
}

static void add_answer(const Counters *counters, Measurement *measurement, const Answer *answer)
{
    ServerReport *server = NULL;
    if (!answer->failure) {
        const Pb__ServerInfo *info =
            ((Pb__GetServerInfoResponse *)answer->info.message)->server_info;
        server = add_server(counters, measurement, info->server_name, info->webui_port);
    }
    if (server) {
        const Pb__GetRegionLoadResponse *loads = (Pb__GetRegionLoadResponse *)answer->loads.message;
        server->time = answer->time;
        add_regions(measurement, server, loads->region_loads, loads->n_region_loads);
        g_hash_table_insert(counters->instances, (char *)answer->address,
                            g_strdup(server->instance));
        return;
    }
    const char *instance = g_hash_table_lookup(counters->instances, answer->address);
    server = measurement_add_server(measurement, instance ? instance : answer->address, NULL);
    server->period = PERIOD;
    server->unreachable = TRUE;
    server->is_down = answer->is_down;
}

/* A server that did not answer soon may be dead, or only busy. The age of its last report to the
 * master tells which. */
static void add_ages(const Counters *counters, Measurement *measurement, GCancellable *cancellable)
{
    const Operation operation = begin_briefly(counters, cancellable);
    g_autoptr(Measurement) reported = read_from_master(counters, &operation, NULL);
    gint64 newest = 0;
    for (guint i = 0; reported && i < reported->servers->len; i++)
        newest = MAX(newest, g_array_index(reported->servers, ServerReport, i).time);
    gint64 now = MIN(calendar_now() - PERIOD, newest) + PERIOD;
    for (guint i = 0; reported && i < reported->servers->len; i++) {
        const ServerReport *last = &g_array_index(reported->servers, ServerReport, i);
        for (guint j = 0; j < measurement->servers->len; j++) {
            ServerReport *server = &g_array_index(measurement->servers, ServerReport, j);
            if (server->unreachable && g_str_equal(server->name, last->name))
                server->age = MAX(now - last->time, 0);
        }
    }
}

/* With no master, the servers that are known to have regions. */
static GPtrArray *list_servers(Counters *counters, GCancellable *cancellable)
{
    if (monotonic_ms() >= counters->next_listing) {
        const Operation operation = begin_briefly(counters, cancellable);
        g_clear_pointer(&counters->listed, g_ptr_array_unref);
        counters->listed = master_list_servers(&operation, NULL);
        counters->next_listing = monotonic_ms() + LIST_PERIOD;
    }
    return counters->listed ? g_ptr_array_ref(counters->listed)
                            : location_cache_servers(counters->cluster->cache);
}

static Measurement *read_from_servers(Counters *counters, GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) addresses = list_servers(counters, cancellable);
    g_autofree Answer *answers = g_new0(Answer, addresses->len);
    GThreadPool *pool =
        g_thread_pool_new(ask_server, &(Round){counters, cancellable}, AT_ONCE, FALSE, NULL);
    for (guint i = 0; i < addresses->len; i++) {
        answers[i].address = addresses->pdata[i];
        g_thread_pool_push(pool, &answers[i], NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);

    g_autoptr(Measurement) measurement = measurement_new();
    g_autoptr(GError) failure = NULL;
    guint answered = 0;
    for (Answer *answer = answers; answer && answer < answers + addresses->len; answer++) {
        add_answer(counters, measurement, answer);
        answered += !answer->failure;
        if (!failure)
            failure = g_steal_pointer(&answer->failure);
        g_clear_error(&answer->failure);
        reply_clear(&answer->info);
        reply_clear(&answer->loads);
    }
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    measurement->may_lack_servers = !counters->listed;
    if (answered < addresses->len && counters->meter.patience > 0)
        add_ages(counters, measurement, cancellable);
    return answered || call_succeeded(&failure, error) ? g_steal_pointer(&measurement) : NULL;
}

static Measurement *read_counters(Meter *meter, GCancellable *cancellable, GError **error)
{
    Counters *counters = (Counters *)meter;
    g_autoptr(GError) failure = NULL;
    Measurement *measurement =
        counters->asks_master ? NULL : read_from_servers(counters, cancellable, &failure);
    if (error_is(failure, ERROR_UNKNOWN_METHOD)) {
        counters->asks_master = TRUE;
        g_free(meter->label);
        meter->label = g_strdup("the master, over RPC");
    }
    meter->period = counters->measurements++ ? PERIOD : FIRST_PERIOD;
    const Operation operation = operation_new(counters->cluster, cancellable);
    if (counters->asks_master)
        return read_from_master(counters, &operation, error);
    call_succeeded(&failure, error);
    return measurement;
}

static void clear(Meter *meter)
{
    Counters *counters = (Counters *)meter;
    g_clear_pointer(&counters->listed, g_ptr_array_unref);
    g_hash_table_unref(counters->instances);
}

Meter *counters_meter_new(const Cluster *cluster)
{
    Counters *counters = g_new(Counters, 1);
    *counters = (Counters){.meter = {.read = read_counters,
                                     .clear = clear,
                                     .label = g_strdup("the region servers, over RPC"),
                                     .period = FIRST_PERIOD,
                                     .is_periodic = TRUE},
                           .cluster = cluster,
                           .instances = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return &counters->meter;
}
