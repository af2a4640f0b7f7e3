/* The whole cluster's counters in one page from the master, which HBase has from 2.5 on. */
#include <string.h>

#include "net/error.h"
#include "net/metrics/web.h"

#define PATH "/api/v1/admin/cluster_metrics/live_servers"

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

/* `name` is table,start key,id.ENCODED. The start key in it has been damaged. */
static void add_region(Reading *reading, ServerReport *server, const char *name,
                       const json_t *status)
{
    Bytes encoded = region_encoded_name(bytes_of(name));
    const json_t *locality = json_object_get(status, "data_locality");
    gint64 files = web_count(json_object_get(status, "store_file_count"));
    RegionReport region = {
        .name = reading_keep(reading, encoded),
        .table = reading_keep(reading, (Bytes){name, strcspn(name, ",")}),
        .counts = {web_count(json_object_get(status, "read_request_count")),
                   web_count(json_object_get(status, "write_request_count"))},
        .sizes = {web_count(json_object_get(status, "store_file_size")),
                  web_count(json_object_get(status, "mem_store_size")),
                  (gint32)MIN(files, G_MAXINT32),
                  /* With no files, HBase says that none of them is local. */
                  files > 0 && json_is_number(locality)
                      ? (float)CLAMP(json_number_value(locality), 0, 1)
                      : NAN},
    };
    if (encoded.length && region.counts[MEASURE_READS] >= 0 && region.counts[MEASURE_WRITES] >= 0)
        reading_add_region(server, &region);
}

static gboolean add_server(const Master *master, Reading *reading, const json_t *entry)
{
    const char *instance =
        json_string_value(json_object_get(json_object_get(entry, "server_name"), "server_name"));
    gint64 time = web_count(json_object_get(entry, "report_timestamp"));
    json_t *regions = json_object_get(entry, "region_status");
    if (!instance || time < 0 || !json_is_object(regions))
        return FALSE;
    g_autofree char *host = g_strndup(instance, strcspn(instance, ","));
    g_autofree char *web = web_address(g_uri_peek_scheme(master->url), host,
                                       web_count(json_object_get(entry, "info_server_port")));
    ServerReport *server = reading_add_server(reading, instance, web);
    gint64 before = web_count(json_object_get(entry, "last_report_timestamp"));
    server->time = time;
    server->age = reading->date ? MAX(reading->date - time, 0) : 0;
    server->period = before > 0 ? CLAMP(time - before, USUAL_PERIOD, MAX_PERIOD) : USUAL_PERIOD;

    const char *name = NULL;
    const json_t *status = NULL;
    reading_add_region(server, NULL);
    json_object_foreach(regions, name, status) add_region(reading, server, name, status);
    return TRUE;
}

static Reading *fetch(Master *master, GCancellable *cancellable, GError **error)
{
    g_auto(HttpCall) call = web_call(master->url, PATH);
    http_run(master->http, &call, 1, master->timeout, cancellable);
    g_autoptr(Reading) reading = reading_new();
    json_auto_t *page = web_json(&call, cancellable, error);
    if (call.status == 404 && error)
        (*error)->code = NET_ERROR_UNKNOWN_METHOD;
    if (call.status == 500)
        g_prefix_error(error, "the master is a backup, or is starting: ");
    if (!page)
        return NULL;
    reading->date = call.date ? call.date + 500 : 0;
    const json_t *servers = json_object_get(page, "data");
    gboolean valid = json_is_array(servers);
    for (size_t i = 0; valid && i < json_array_size(servers); i++)
        valid = add_server(master, reading, json_array_get(servers, i));
    if (!valid)
        net_fail(error, NET_ERROR_MALFORMED, "%s sent JSON that is not an HBase master's",
                 master->url);
    return valid ? g_steal_pointer(&reading) : NULL;
}

static Reading *read_master(Meter *meter, GCancellable *cancellable, GError **error)
{
    Master *master = (Master *)meter;
    Reading *reading = fetch(master, cancellable, error);
    if (reading)
        health_fill(master->health, master->http, reading, cancellable);
    return reading;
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
    *master = (Master){
        {read_master, clear, g_strdup_printf("the master at %s", url), USUAL_PERIOD, FALSE},
        http,
        health_log_new(),
        g_strdup(url),
        timeout};
    return &master->meter;
}
