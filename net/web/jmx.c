#include "net/web/jmx.h"

#include <string.h>

#include "base/error.h"
#include "net/web/health.h"
#include "net/web/web.h"

#define PATH "/jmx?qry=" JMX_SERVER_BEAN "Regions"

enum {
    PERIOD = 10500, /* a server keeps the page for ten seconds after it was asked for */
    LIST_PERIOD = 30000,
    AT_ONCE = 16,      /* pages, each of which may take megabytes */
    PAGE_SLOWNESS = 4, /* so a meter with little patience waits this many times as long */
};

/* The time at which a server made its page. The page does not state it, and may come from a cache.
 * But it holds each region's lastMajorCompactionAge, which grows with the server's clock. */
typedef struct {
    gint64 time;
    gint64 fetched;   /* on our own clock, which is used when no age can be compared */
    GHashTable *ages; /* encoded name -> gint64 */
} Clock;

typedef struct {
    Meter meter;
    Http *http;
    HealthLog *health;
    char *master;
    double timeout;
    GHashTable *servers; /* instance -> web address */
    gint64 listed;
    GHashTable *clocks; /* instance -> Clock */
} Jmx;

static void clock_free(gpointer clock)
{
    g_hash_table_unref(((Clock *)clock)->ages);
    g_free(clock);
}

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

/* Returns the page's time. It uses the median growth, since a compaction resets one region's age.
 * Takes `ages`. */
static gint64 advance_clock(Jmx *jmx, const char *instance, GHashTable *ages, gint64 now)
{
    const Clock *before = g_hash_table_lookup(jmx->clocks, instance);
    g_autoptr(GArray) growths = g_array_new(FALSE, FALSE, sizeof(gint64));
    GHashTableIter each;
    gpointer name = NULL;
    gpointer age = NULL;
    for (g_hash_table_iter_init(&each, ages);
         before && g_hash_table_iter_next(&each, &name, &age);) {
        const gint64 *earlier = g_hash_table_lookup(before->ages, name);
        gint64 growth = earlier ? *(const gint64 *)age - *earlier : -1;
        if (growth >= 0 && growth <= now - before->fetched + 2L * PERIOD)
            g_array_append_val(growths, growth);
    }
    g_array_sort(growths, compare_numbers);
    Clock clock = {now, now, ages};
    if (before)
        clock.time = before->time + (growths->len ? g_array_index(growths, gint64, growths->len / 2)
                                                  : now - before->fetched);
    g_hash_table_insert(jmx->clocks, g_strdup(instance), g_memdup2(&clock, sizeof clock));
    return clock.time;
}

static gint64 metric(const json_t *bean, Bytes front, const char *name)
{
    g_autofree char *attribute =
        g_strdup_printf("%.*s_metric_%s", (int)front.length, front.data, name);
    return web_count(json_object_get(bean, attribute));
}

/* A server first measures a region 45 s after it opens, and until then gives its sizes as 0. Newer
 * versions add counters for each family at that moment. This is the set of the regions that have
 * those, by encoded name. The caller owns it. */
static GHashTable *find_measured(json_t *bean, const GRegex *form)
{
    GHashTable *measured = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *attribute = NULL;
    const json_t *value = NULL;
    json_object_foreach(bean, attribute, value)
    {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_str_has_suffix(attribute, "_metric_mixedRowReadsCount") &&
            g_regex_match(form, attribute, 0, &match))
            g_hash_table_add(measured, g_match_info_fetch(match, 3));
    }
    return measured;
}

static void add_regions(Jmx *jmx, Measurement *measurement, ServerReport *server, json_t *bean)
{
    g_autoptr(GRegex) form = g_regex_new(
        "^[Nn]amespace_(?:default_table_|(.+?)_table_)(.+)_region_([0-9a-f]{32})_", 0, 0, NULL);
    g_autoptr(GHashTable) measured = find_measured(bean, form);
    GHashTable *ages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const char *attribute = NULL;
    const json_t *reads = NULL;
    measurement_add_region(server, NULL);
    json_object_foreach(bean, attribute, reads)
    {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_str_has_suffix(attribute, "_metric_readRequestCount") ||
            !g_regex_match(form, attribute, 0, &match))
            continue;
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *table = g_strconcat(parts[1], *parts[1] ? ":" : "", parts[2], NULL);
        Bytes front = {attribute, strlen(parts[0]) - 1};
        gint64 age = metric(bean, front, "lastMajorCompactionAge");
        gint64 files = metric(bean, front, "storeFileCount");
        gint64 replica = metric(bean, front, "replicaid");
        RegionReport region = {measurement_keep(measurement, bytes_of(parts[3])),
                               measurement_keep(measurement, bytes_of(table)),
                               {web_count(reads), metric(bean, front, "writeRequestCount"),
                                metric(bean, front, "filteredReadRequestCount")},
                               {metric(bean, front, "storeFileSize"),
                                metric(bean, front, "memStoreSize"), (gint32)MIN(files, G_MAXINT32),
                                NAN},
                               (guint)CLAMP(replica, 0, G_MAXUINT16)};
        if (sizes_total(&region.sizes) == 0 && !g_hash_table_contains(measured, parts[3]))
            region.sizes = SIZES_UNKNOWN;
        if (region.counts[MEASURE_READS] >= 0 && region.counts[MEASURE_WRITES] >= 0)
            measurement_add_region(server, &region);
        if (age >= 0)
            g_hash_table_insert(ages, g_strdup(parts[3]), g_memdup2(&age, sizeof age));
    }
    server->time = advance_clock(jmx, server->instance, ages, monotonic_ms());
}

GHashTable *jmx_list_servers(Http *http, const char *master, double timeout,
                             GCancellable *cancellable, GError **error)
{
    g_auto(HttpCall) call = web_fetch(http, master, "/master-status", timeout, cancellable);
    if (!call_succeeded(&call.error, error))
        return NULL;
    g_autoptr(GRegex) link = g_regex_new(
        "href=\"//([\\w.-]+):(\\d+)/rs-status\">([\\w.-]+,\\d+,\\d+)<", G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) servers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(link, call.body->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        char *web =
            web_address(g_uri_peek_scheme(master), parts[1], g_ascii_strtoll(parts[2], NULL, 10));
        if (web)
            g_hash_table_insert(servers, g_strdup(parts[3]), web);
    }
    if (g_hash_table_size(servers) == 0)
        cluster_fail(error, ERROR_MALFORMED, "%s lists no region servers", call.url);
    return g_hash_table_size(servers) ? g_steal_pointer(&servers) : NULL;
}

static void list_again(Jmx *jmx, GCancellable *cancellable)
{
    if (!jmx->master || monotonic_ms() - jmx->listed < LIST_PERIOD)
        return;
    GHashTable *servers = jmx_list_servers(jmx->http, jmx->master, jmx->timeout, cancellable, NULL);
    jmx->listed = monotonic_ms();
    if (servers) {
        g_hash_table_unref(jmx->servers);
        jmx->servers = servers;
    }
}

/* Returns how many of the servers answered. `*failure` is the first reason why one did not. */
static guint read_servers(Jmx *jmx, Measurement *measurement, guint first,
                          GCancellable *cancellable, GError **failure)
{
    g_autoptr(GArray) calls = http_calls_new();
    ServerReport *servers = &g_array_index(measurement->servers, ServerReport, first);
    while (calls->len < MIN(measurement->servers->len - first, AT_ONCE))
        web_add_call(calls, servers[calls->len].web, PATH);
    http_run(jmx->http, &g_array_index(calls, HttpCall, 0), calls->len,
             PAGE_SLOWNESS * meter_patience(&jmx->meter, jmx->timeout / PAGE_SLOWNESS),
             cancellable);
    guint answered = 0;
    for (guint i = 0; i < calls->len; i++) {
        HttpCall *call = &g_array_index(calls, HttpCall, i);
        json_auto_t *page = web_json(call, cancellable, *failure ? NULL : failure);
        const json_t *beans = json_object_get(page, "beans");
        if (page && !json_is_array(beans))
            cluster_fail(failure, ERROR_MALFORMED, "%s is not a region server's JMX page",
                         call->url);
        servers[i].period = PERIOD;
        servers[i].unreachable = !json_is_array(beans);
        answered += json_is_array(beans);
        measurement->date = call->date ? call->date + 500 : measurement->date;
        /* There is no bean for a moment after a region opens or closes. */
        if (json_is_object(json_array_get(beans, 0)))
            add_regions(jmx, measurement, &servers[i], json_array_get(beans, 0));
    }
    return answered;
}

static Measurement *read_jmx(Meter *meter, GCancellable *cancellable, GError **error)
{
    Jmx *jmx = (Jmx *)meter;
    list_again(jmx, cancellable);
    g_autoptr(Measurement) measurement = measurement_new();
    measurement->may_lack_servers = !jmx->master;
    measurement->may_lack_regions = TRUE;
    GHashTableIter each;
    gpointer instance = NULL;
    gpointer web = NULL;
    for (g_hash_table_iter_init(&each, jmx->servers);
         g_hash_table_iter_next(&each, &instance, &web);)
        measurement_add_server(measurement, instance, web);
    g_autoptr(GError) failure = NULL;
    guint answered = 0;
    for (guint first = 0; first < measurement->servers->len; first += AT_ONCE)
        answered += read_servers(jmx, measurement, first, cancellable, &failure);
    if (answered == 0 && !call_succeeded(&failure, error))
        return NULL;
    health_fill(jmx->health, jmx->http, measurement, cancellable);
    return g_steal_pointer(&measurement);
}

static void clear(Meter *meter)
{
    Jmx *jmx = (Jmx *)meter;
    http_free(jmx->http);
    health_log_free(jmx->health);
    g_hash_table_unref(jmx->servers);
    g_hash_table_unref(jmx->clocks);
    g_free(jmx->master);
}

Meter *jmx_meter_new(Http *http, const char *master, GHashTable *servers, double timeout)
{
    Jmx *jmx = g_new(Jmx, 1);
    *jmx = (Jmx){.meter = {read_jmx, clear, g_strdup("the region servers' /jmx"), PERIOD,
                           .is_periodic = TRUE},
                 .http = http,
                 .health = health_log_new(),
                 .master = g_strdup(master),
                 .timeout = timeout,
                 .servers = g_hash_table_ref(servers),
                 .listed = monotonic_ms(),
                 .clocks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, clock_free)};
    return &jmx->meter;
}
