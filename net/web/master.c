#include "net/web/master.h"

#include <string.h>

#include "base/cancel.h"
#include "base/error.h"
#include "cluster/rows/region_name.h"
#include "cluster/rows/table.h"
#include "net/web/health.h"
#include "net/web/json_slice.h"
#include "net/web/web.h"

#define PATH "/api/v1/admin/cluster_metrics/live_servers"
#define REGIONS "region_status"

enum {
    USUAL_PERIOD = 3000,
    MAX_PERIOD = 60000,
};

typedef struct {
    Meter meter;
    Http *http;
    HealthLog *health;
    char *url;
    double timeout;
} Master;

/* `name` is table,start key,id.ENCODED. The master damages a binary start key in it. */
static Bytes table_of(Bytes name)
{
    const char *comma = memchr(name.data, ',', name.length);
    return comma ? bytes_head(name, (gsize)(comma - name.data)) : name;
}

static void add_region(Measurement *measurement, ServerReport *server, Bytes name,
                       const json_t *status)
{
    Bytes encoded = region_encoded_name(name);
    const json_t *locality = json_object_get(status, "data_locality");
    gint64 files = web_count(json_object_get(status, "store_file_count"));
    RegionReport region = {
        .name = measurement_keep(measurement, encoded),
        .table = measurement_keep(measurement, table_of(name)),
        .counts = {web_count(json_object_get(status, "read_request_count")),
                   web_count(json_object_get(status, "write_request_count")),
                   web_count(json_object_get(status, "filtered_read_request_count"))},
        .replica = region_name_replica(name),
        .sizes = {web_count(json_object_get(status, "store_file_size")),
                  web_count(json_object_get(status, "mem_store_size")),
                  (gint32)MIN(files, G_MAXINT32),
                  /* With no files, HBase reports a locality of 0, which means nothing. */
                  files > 0 && json_is_number(locality)
                      ? (float)CLAMP(json_number_value(locality), 0, 1)
                      : NAN},
    };
    if (encoded.length && region.counts[MEASURE_READS] >= 0 && region.counts[MEASURE_WRITES] >= 0)
        measurement_add_region(server, &region);
}

/* One fetch. */
typedef struct {
    const Master *master;
    Measurement *measurement;
    const GArray *lists; /* of Bytes: the text of each server's regions */
    GCancellable *cancellable;
} Fetch;

static gboolean add_regions(const Fetch *fetch, ServerReport *server, Bytes list, GError **error)
{
    const char *table = fetch->master->meter.table;
    measurement_add_region(server, NULL);
    for (Bytes name, text; json_slice_next_member(&list, &name, &text);) {
        if (table && !bytes_equal(table_of(name), bytes_of(table)))
            continue;
        json_auto_t *status = web_parse(text, fetch->master->url, fetch->cancellable, error);
        if (!status)
            return FALSE;
        add_region(fetch->measurement, server, name, status);
    }
    return TRUE;
}

static gboolean fail_as_other_service(const Master *master, GError **error)
{
    return cluster_fail(error, ERROR_MALFORMED, "%s sent JSON that is not an HBase master's",
                        master->url);
}

static gboolean add_server(const Fetch *fetch, const json_t *entry, GError **error)
{
    const Master *master = fetch->master;
    Measurement *measurement = fetch->measurement;
    const char *instance =
        json_string_value(json_object_get(json_object_get(entry, "server_name"), "server_name"));
    gint64 time = web_count(json_object_get(entry, "report_timestamp"));
    gint64 list = web_count(json_object_get(entry, REGIONS));
    if (!instance || time < 0 || list < 0 || list >= fetch->lists->len)
        return fail_as_other_service(master, error);
    g_autofree char *host = g_strndup(instance, strcspn(instance, ","));
    g_autofree char *web = web_address(g_uri_peek_scheme(master->url), host,
                                       web_count(json_object_get(entry, "info_server_port")));
    ServerReport *server = measurement_add_server(measurement, instance, web);
    gint64 before = web_count(json_object_get(entry, "last_report_timestamp"));
    server->time = time;
    server->age = measurement->date ? MAX(measurement->date - time, 0) : 0;
    server->period = before > 0 ? CLAMP(time - before, USUAL_PERIOD, MAX_PERIOD) : USUAL_PERIOD;
    return add_regions(fetch, server, g_array_index(fetch->lists, Bytes, list), error);
}

static Measurement *read_page(const Master *master, const HttpCall *call, GCancellable *cancellable,
                              GError **error)
{
    g_autoptr(GString) rest = g_string_new(NULL);
    g_autoptr(GArray) lists = json_slice_objects(bytes_of_string(call->body), REGIONS, rest);
    g_autoptr(Measurement) measurement = measurement_new();
    json_auto_t *page = web_parse(bytes_of_string(rest), call->url, cancellable, error);
    const json_t *servers = json_object_get(page, "data");
    gboolean valid = page && (json_is_array(servers) || fail_as_other_service(master, error));
    measurement->date = call->date ? call->date + 500 : 0;
    for (size_t i = 0; valid && i < json_array_size(servers); i++)
        valid = add_server(&(Fetch){master, measurement, lists, cancellable},
                           json_array_get(servers, i), error);
    return valid ? g_steal_pointer(&measurement) : NULL;
}

static Measurement *ask(const Master *master, GCancellable *cancellable, GError **error)
{
    g_auto(HttpCall) call =
        web_fetch(master->http, master->url, PATH, master->timeout, cancellable);
    if (call.status == 404 && call.error)
        call.error->code = ERROR_UNKNOWN_METHOD;
    if (call.status == 500)
        g_prefix_error(&call.error, "the master is a backup, or is starting: ");
    return call_succeeded(&call.error, error) ? read_page(master, &call, cancellable, error) : NULL;
}

static Measurement *read_master(Meter *meter, GCancellable *cancellable, GError **error)
{
    Master *master = (Master *)meter;
    Measurement *measurement = ask(master, cancellable, error);
    g_auto(ChildCancellable) briefly = child_cancellable_until(
        cancellable, seconds_from_now(meter_patience(meter, master->timeout)));
    if (measurement)
        health_fill(master->health, master->http, measurement, briefly.own);
    return measurement;
}

static void clear(Meter *meter)
{
    Master *master = (Master *)meter;
    http_free(master->http);
    health_log_free(master->health);
    g_free(master->url);
}

Meter *master_meter_new(Http *http, const char *url, double timeout)
{
    Master *master = g_new(Master, 1);
    *master = (Master){{.read = read_master,
                        .clear = clear,
                        .label = g_strdup_printf("the master at %s", url),
                        .period = USUAL_PERIOD},
                       http,
                       health_log_new(),
                       g_strdup(url),
                       timeout};
    return &master->meter;
}
