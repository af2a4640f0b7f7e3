#include "net/web/web_load.h"

#include "base/cancel.h"
#include "net/web/call_log.h"
#include "net/web/discover.h"
#include "net/web/health.h"
#include "net/web/in_flight.h"
#include "net/web/jmx.h"
#include "net/web/read_meter.h"
#include "net/web/web.h"

/* Milliseconds between searches. Each one that finds nothing better doubles the pause. */
enum {
    SHORTEST_PAUSE = 3000,
    LONGEST_PAUSE = 30000,
};

/* Web ports may be behind a firewall, and a connection's own counters must not wait for them. */
#define HEALTH_SECONDS 0.4
#define SIZES_SECONDS 2

/* It looks for other web pages when those that it reads fail, as after a master's failover, or when
 * they leave out a server that has some of the regions. */
typedef struct {
    Meter meter;
    Discovery discovery;
    Meter *found;       /* NULL until one is */
    GError *failure;    /* why none is */
    gboolean failed;    /* its last measurement did */
    gint64 next_search; /* on the monotonic clock */
    gint64 pause;       /* between searches */
} Seeker;

/* It completes a connection's own counters with what only the web pages say. */
typedef struct {
    Meter meter;
    Meter *counters;
    Http *http; /* NULL if the pages are not used */
    HealthLog *health;
} Combined;

/* Makes a meter that reads through another describe itself as that one does. */
static void describe_as(Meter *meter, const Meter *inner)
{
    g_free(meter->label);
    meter->label = g_strdup(inner->label);
    meter->period = inner->period;
    meter->is_periodic = inner->is_periodic;
}

/* How many of the topology's servers the measurement has no answer from. */
static guint count_missing(const Measurement *measurement, const Topology *topology)
{
    if (!measurement)
        return G_MAXUINT;
    g_autoptr(GHashTable) answered = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < measurement->servers->len; i++) {
        const ServerReport *server = &g_array_index(measurement->servers, ServerReport, i);
        if (!server->unreachable)
            g_hash_table_add(answered, (char *)server->name);
    }
    g_autoptr(GPtrArray) servers = topology_servers(topology);
    guint missing = 0;
    for (guint i = 0; i < servers->len; i++)
        missing += !g_hash_table_contains(answered, servers->pdata[i]);
    return missing;
}

static void remember_pages(Discovery *discovery, const Measurement *measurement)
{
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < measurement->servers->len; i++) {
        const ServerReport *server = &g_array_index(measurement->servers, ServerReport, i);
        if (server->web && !server->unreachable)
            g_ptr_array_add(pages, g_strdup(server->web));
    }
    if (pages->len) {
        g_clear_pointer(&discovery->server_pages, g_ptr_array_unref);
        discovery->server_pages = g_steal_pointer(&pages);
    }
}

/* Changes to a meter that misses fewer servers, if there is one, and returns its first measurement.
 */
static Measurement *search(Seeker *seeker, const Topology *topology, guint missing,
                           GCancellable *cancellable)
{
    g_autoptr(Measurement) first = NULL;
    g_clear_error(&seeker->failure);
    g_autoptr(Meter) meter =
        discover_meter(&seeker->discovery, topology, &first, cancellable, &seeker->failure);
    seeker->pause = CLAMP(seeker->pause * 2, SHORTEST_PAUSE, LONGEST_PAUSE);
    seeker->next_search = monotonic_ms() + seeker->pause;
    if (count_missing(first, topology) >= missing)
        return NULL;
    g_clear_pointer(&seeker->found, meter_free);
    seeker->found = g_steal_pointer(&meter);
    seeker->found->table = seeker->meter.table;
    seeker->discovery.since = first->date;
    return g_steal_pointer(&first);
}

static Measurement *read_or_seek(Meter *meter, GCancellable *cancellable, GError **error)
{
    Seeker *seeker = (Seeker *)meter;
    const Topology *topology = meter->topology;
    g_autoptr(GError) failure = NULL;
    Measurement *measurement =
        seeker->found ? seeker->found->read(seeker->found, cancellable, &failure) : NULL;
    guint missing = count_missing(measurement, topology);
    /* A search can be slow, so the first failure is reported without one. */
    gboolean is_first_failure = failure && !seeker->failed;
    Measurement *better = missing && !is_first_failure && monotonic_ms() >= seeker->next_search
                              ? search(seeker, topology, missing, cancellable)
                              : NULL;
    if (better) {
        g_clear_pointer(&measurement, measurement_free);
        measurement = better;
    }
    if (missing == 0)
        seeker->pause = 0;
    meter->is_new = better != NULL;
    seeker->failed = measurement == NULL;
    if (seeker->found)
        describe_as(meter, seeker->found);
    if (measurement)
        remember_pages(&seeker->discovery, measurement);
    else
        g_propagate_error(error, g_error_copy(failure ? failure : seeker->failure));
    return measurement;
}

static void clear_seeker(Meter *meter)
{
    Seeker *seeker = (Seeker *)meter;
    g_clear_pointer(&seeker->found, meter_free);
    g_clear_pointer(&seeker->discovery.server_pages, g_ptr_array_unref);
    g_clear_error(&seeker->failure);
}

static Measurement *read_both(Meter *meter, GCancellable *cancellable, GError **error)
{
    Combined *combined = (Combined *)meter;
    Meter *counters = combined->counters;
    Measurement *measurement = counters->read(counters, cancellable, error);
    describe_as(meter, counters);
    if (measurement && combined->http) {
        g_auto(ChildCancellable) briefly =
            child_cancellable_until(cancellable, seconds_from_now(HEALTH_SECONDS));
        health_fill(combined->health, combined->http, measurement, briefly.own);
    }
    for (guint i = 0; measurement && !combined->http && i < measurement->servers->len; i++)
        g_array_index(measurement->servers, ServerReport, i).web = NULL;
    return measurement;
}

static void clear_combined(Meter *meter)
{
    Combined *combined = (Combined *)meter;
    meter_free(combined->counters);
    g_clear_pointer(&combined->http, http_free);
    health_log_free(combined->health);
}

static Meter *open_meter(Source *source, const MeterOptions *options)
{
    const WebLoad *web = (const WebLoad *)source->live;
    gboolean is_off = g_strcmp0(options->metrics, METRICS_OFF) == 0;
    if (web->open_counters && (is_off || !options->metrics)) {
        const Combined combined = {{.read = read_both, .clear = clear_combined},
                                   web->open_counters(source),
                                   is_off ? NULL : http_new(&web->access, NULL),
                                   health_log_new()};
        combined.counters->table = options->table;
        combined.counters->patience = options->patience;
        return g_memdup2(&combined, sizeof combined);
    }
    const Seeker seeker = {{.read = read_or_seek, .clear = clear_seeker, .table = options->table},
                           .discovery = {.url = options->metrics,
                                         .access = &web->access,
                                         .timeout = options->timeout,
                                         .patience = options->patience}};
    return is_off ? NULL : g_memdup2(&seeker, sizeof seeker);
}

static void poll_calls(Source *source, CallPoll *poll)
{
    in_flight_poll(&((const WebLoad *)source->live)->access, poll);
}

static Measurement *read_exact_sizes(Source *source, GHashTable *servers, GCancellable *cancellable)
{
    Http *http = http_new(&((const WebLoad *)source->live)->access, NULL);
    g_autoptr(Meter) meter = http ? jmx_meter_new(http, NULL, servers, SIZES_SECONDS) : NULL;
    return meter ? meter->read(meter, cancellable, NULL) : NULL;
}

static GHashTable *read_configuration(Source *source, const char *web, GCancellable *cancellable)
{
    g_autoptr(Http) http = web ? http_new(&((const WebLoad *)source->live)->access, NULL) : NULL;
    if (!http)
        return NULL;
    g_auto(HttpCall) call = web_fetch(http, web, "/conf?format=json", SIZES_SECONDS, cancellable);
    json_auto_t *page = web_json(&call, cancellable, NULL);
    const json_t *properties = json_object_get(page, "properties");
    GHashTable *values = json_is_array(properties)
                             ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)
                             : NULL;
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(properties, i), "key"));
        const char *value =
            json_string_value(json_object_get(json_array_get(properties, i), "value"));
        if (name && value)
            g_hash_table_insert(values, g_strdup(name), g_strdup(value));
    }
    return values;
}

static ReadMeter *open_read_meter(Source *source, const MeterOptions *options)
{
    return g_strcmp0(options->metrics, METRICS_OFF) == 0
               ? NULL
               : web_read_meter_new(&((const WebLoad *)source->live)->access);
}

static gboolean read_call_log(Source *source, CallLog *log, GCancellable *cancellable,
                              GError **error)
{
    return web_read_call_log(&((const WebLoad *)source->live)->access, log, cancellable, error);
}

WebLoad web_load_make(const Access *access, Meter *(*open_counters)(Source *source))
{
    return (WebLoad){{open_meter, poll_calls, read_exact_sizes, read_configuration, open_read_meter,
                      read_call_log},
                     *access,
                     open_counters};
}
