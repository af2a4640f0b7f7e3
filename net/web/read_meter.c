#include "net/web/read_meter.h"

#include <string.h>

#include "base/cancel.h"
#include "base/error.h"
#include "cluster/load/measurement.h"
#include "net/web/web.h"

enum {
    PERIOD = 10100,     /* a server keeps its figures for ten seconds after they were asked for */
    BYTES_PER_MS = 200, /* a large cluster is asked less often, to stay below this */
    AT_ONCE = 16,       /* servers */
    TIMEOUT_SECONDS = 3,
    GAP_SECONDS = 1,
};

typedef enum {
    PAGE_TABLES,     /* a bean for each table */
    PAGE_OLD_TABLES, /* older versions have one bean for all, and count no blocks */
    PAGE_REPLIES,
    PAGE_COUNT
} ReadPage;

#define TABLE_BEAN "TableRequests_"

/* A table's whole bean takes 12 kB, so the attributes are chosen by a pattern:
 * ^(Get|Scan).*_(num_ops|mean|max|99th_percentile)$|^BlockBytes|^TableRead.*_(count|mean_rate) */
static const char *const PATHS[PAGE_COUNT] = {
    "/jmx?get=" JMX_SERVER_BEAN TABLE_BEAN
    "*::%5E(Get%7CScan).*_(num_ops%7Cmean%7Cmax%7C99th_percentile)$"
    "%7C%5EBlockBytes%7C%5ETableRead.*_(count%7Cmean_rate)",
    "/jmx?qry=" JMX_SERVER_BEAN "TableLatencies",
    "/jmx?qry=" JMX_SERVER_BEAN "IPC",
};

typedef struct {
    ReadMeter meter;
    const Access *access;
    Http *http; /* NULL until the first reading */
} WebReadMeter;

/* `front` is "" in a table's own bean. In the older one it is not, and names have no capital. */
static const json_t *attribute_of(const json_t *bean, const char *front, const char *name,
                                  const char *part)
{
    g_autofree char *whole = g_strdup_printf(
        "%s%c%s_%s", front, *front ? g_ascii_tolower(*name) : *name, name + 1, part);
    return json_object_get(bean, whole);
}

static double figure_of(const json_t *number)
{
    return (double)MAX(web_count(number), 0);
}

/* A meter's count over its mean rate is its age. */
static gint64 read_clock(const json_t *bean)
{
    double count = figure_of(json_object_get(bean, "TableReadQueryPerSecond_count"));
    double rate = json_number_value(json_object_get(bean, "TableReadQueryPerSecond_mean_rate"));
    return rate > 0 && count > 0 && count / rate < G_MAXINT32 ? (gint64)(1000 * count / rate) : -1;
}

/* `name` is Namespace_N_table_T. */
static void add_table(ServerCounters *server, const char *name, const json_t *bean,
                      const char *front)
{
    static const char *const names[HISTOGRAM_COUNT] = {
        "GetTime", "ScanTime", "ScanSize", "GetBlockBytesScanned", "ScanBlockBytesScanned"};
    g_auto(GStrv) parts = g_str_has_prefix(name, "Namespace_")
                              ? g_strsplit(name + strlen("Namespace_"), "_table_", 2)
                              : NULL;
    if (!parts || g_strv_length(parts) != 2)
        return;
    TableCounters counters = {.block_bytes =
                                  web_count(json_object_get(bean, "BlockBytesScannedCount")),
                              .clock = read_clock(bean)};
    for (HistogramKind kind = 0; kind < HISTOGRAM_COUNT; kind++)
        counters.of[kind] =
            (Histogram){web_count(attribute_of(bean, front, names[kind], "num_ops")),
                        figure_of(attribute_of(bean, front, names[kind], "mean")),
                        figure_of(attribute_of(bean, front, names[kind], "max")),
                        figure_of(attribute_of(bean, front, names[kind], "99th_percentile"))};
    if (counters.of[HISTOGRAM_GET_TIME].count >= 0)
        g_hash_table_insert(server->tables,
                            g_str_equal(parts[0], "default") ? g_strdup(parts[1])
                                                             : g_strjoinv(":", parts),
                            g_memdup2(&counters, sizeof counters));
}

static void add_tables(ServerCounters *server, const json_t *page)
{
    const json_t *beans = json_object_get(page, "beans");
    for (size_t i = 0; i < json_array_size(beans); i++) {
        const json_t *bean = json_array_get(beans, i);
        const char *name = json_string_value(json_object_get(bean, "name"));
        if (name && g_str_has_prefix(name, JMX_SERVER_BEAN TABLE_BEAN))
            add_table(server, name + strlen(JMX_SERVER_BEAN TABLE_BEAN), bean, "");
    }
}

static void add_old_tables(ServerCounters *server, const json_t *page)
{
    static const char ending[] = "_metric_getTime_num_ops";
    json_t *bean = json_array_get(json_object_get(page, "beans"), 0);
    const char *attribute = NULL;
    const json_t *value = NULL;
    json_object_foreach(bean, attribute, value)
    {
        if (!g_str_has_suffix(attribute, ending))
            continue;
        g_autofree char *name = g_strndup(attribute, strlen(attribute) - strlen(ending));
        g_autofree char *front = g_strconcat(name, "_metric_", NULL);
        add_table(server, name, bean, front);
    }
}

/* Returns the bytes of the pages. */
static gsize take_pages(ServerCounters *server, HttpCall *calls, GCancellable *cancellable,
                        GError **failure)
{
    gsize bytes = 0;
    server->fetched = monotonic_ms();
    for (ReadPage which = 0; which < PAGE_COUNT; which++) {
        json_auto_t *page = web_json(&calls[which], cancellable, *failure ? NULL : failure);
        bytes += page ? calls[which].body->len : 0;
        if (which == PAGE_TABLES) {
            add_tables(server, page);
        } else if (which == PAGE_OLD_TABLES) {
            add_old_tables(server, page);
        } else {
            server->sent = web_count(web_attribute(page, "sentBytes"));
            server->largest_reply = figure_of(web_attribute(page, "ResponseSize_max"));
        }
    }
    return bytes;
}

/* Returns the bytes of their pages. */
static gsize ask_servers(Http *http, const GPtrArray *servers, GCancellable *cancellable,
                         GError **failure)
{
    g_autoptr(GArray) calls = http_calls_new();
    for (guint i = 0; i < servers->len; i++)
        for (ReadPage which = 0; which < PAGE_COUNT; which++)
            web_add_call(calls, ((const ServerCounters *)servers->pdata[i])->web, PATHS[which]);
    http_run(http, (HttpCall *)calls->data, calls->len, TIMEOUT_SECONDS, cancellable);
    gsize bytes = 0;
    for (gsize i = 0; i < servers->len; i++)
        bytes += take_pages(servers->pdata[i], &g_array_index(calls, HttpCall, i * PAGE_COUNT),
                            cancellable, failure);
    return bytes;
}

/* A server has no beans for half a second, soon after a region opens or closes. */
static void ask_again_after_gap(Http *http, GPtrArray *servers, GCancellable *cancellable,
                                GError **failure)
{
    for (guint i = servers->len; i-- > 0;) {
        const ServerCounters *server = servers->pdata[i];
        if (server->sent >= 0 && g_hash_table_size(server->tables))
            g_ptr_array_remove_index(servers, i);
    }
    if (servers->len && cancellable_sleep_until(cancellable, seconds_from_now(GAP_SECONDS), NULL))
        ask_servers(http, servers, cancellable, failure);
}

static void read_servers(ReadMeter *meter, ServerCounters *servers, guint count,
                         GCancellable *cancellable, GError **failure)
{
    WebReadMeter *web = (WebReadMeter *)meter;
    if (!web->http)
        web->http = http_new(web->access, failure);
    gsize bytes = 0;
    for (guint next = 0; web->http && next < count;) {
        g_autoptr(GPtrArray) asked = g_ptr_array_new();
        for (; next < count && asked->len < AT_ONCE; next++)
            if (servers[next].web)
                g_ptr_array_add(asked, &servers[next]);
        bytes += ask_servers(web->http, asked, cancellable, failure);
        /* Behind a firewall, each further group would wait as long. */
        if (bytes == 0)
            break;
        if (!*failure)
            ask_again_after_gap(web->http, asked, cancellable, failure);
    }
    meter->period = MAX(PERIOD, (gint64)(bytes / BYTES_PER_MS));
}

static void clear(ReadMeter *meter)
{
    g_clear_pointer(&((WebReadMeter *)meter)->http, http_free);
}

ReadMeter *web_read_meter_new(const Access *access)
{
    return g_memdup2(&(WebReadMeter){{read_servers, clear, PERIOD}, access, NULL},
                     sizeof(WebReadMeter));
}
