#include "net/web/health.h"

#include <string.h>

#include "net/web/web.h"

enum {
    SHORTEST_PERIOD = 2500,
    PERIOD_PER_SERVER = 100,
    BLOCKED_FOR = 30000, /* how long a rise in the counters is remembered; they move every 10 s */
    TIMEOUT_SECONDS = 2,
};

typedef enum {
    PAGE_QUEUE,
    PAGE_BLOCKED_CALLS,
    PAGE_BLOCKED_TIME,
    PAGE_COLLECTORS,
    PAGE_COUNT
} HealthPage;

static const char *const PATHS[PAGE_COUNT] = {
    "/jmx?get=" JMX_SERVER_BEAN "IPC::numCallsInGeneralQueue",
    "/jmx?get=" JMX_SERVER_BEAN "Server::blockedRequestCount",
    "/jmx?get=" JMX_SERVER_BEAN "Server::updatesBlockedTime",
    "/jmx?qry=java.lang:type=GarbageCollector,*",
};

/* Counters are negative while they are unknown. */
typedef struct {
    Health health;
    gboolean page_answers;
    gint64 gc_time, gc_fetched;
    gint64 blocked, blocked_until;
} Entry;

struct HealthLog {
    GHashTable *entries; /* instance -> Entry */
    gint64 asked;
};

static GHashTable *entries_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

HealthLog *health_log_new(void)
{
    return g_memdup2(&(HealthLog){entries_new(), G_MININT32}, sizeof(HealthLog));
}

void health_log_free(HealthLog *log)
{
    g_hash_table_unref(log->entries);
    g_free(log);
}

/* The time for which GC has stopped the server. Concurrent collectors do not stop it. */
static gint64 pause_time(const json_t *page)
{
    const json_t *beans = json_object_get(page, "beans");
    gint64 total = -1;
    for (size_t i = 0; i < MIN(json_array_size(beans), 8); i++) {
        const json_t *bean = json_array_get(beans, i);
        const char *name = json_string_value(json_object_get(bean, "Name"));
        gint64 time = web_count(json_object_get(bean, "CollectionTime"));
        if (name && time >= 0 && !strstr(name, "Cycles") && !strstr(name, "Concurrent GC"))
            total = MAX(total, 0) + MIN(time, G_MAXINT64 / 8);
    }
    return total;
}

static void update(Entry *entry, HttpCall *calls, GCancellable *cancellable)
{
    gint64 values[PAGE_COUNT];
    for (HealthPage page = 0; page < PAGE_COUNT; page++) {
        json_auto_t *json = web_json(&calls[page], cancellable, NULL);
        values[page] = page == PAGE_COLLECTORS
                           ? pause_time(json)
                           : web_count(web_attribute(json, strrchr(PATHS[page], ':') + 1));
    }
    gint64 now = monotonic_ms();
    entry->health = HEALTH_UNKNOWN;
    entry->health.queue = values[PAGE_QUEUE];
    /* HBase's own figures are missing for a moment after a region opens, and Java's are not. */
    entry->page_answers = values[PAGE_COLLECTORS] >= 0 || values[PAGE_QUEUE] >= 0;
    if (values[PAGE_COLLECTORS] >= 0) {
        if (entry->gc_time >= 0 && values[PAGE_COLLECTORS] >= entry->gc_time)
            entry->health.gc_share = MIN((double)(values[PAGE_COLLECTORS] - entry->gc_time) /
                                             (double)(now - entry->gc_fetched),
                                         1);
        entry->gc_time = values[PAGE_COLLECTORS];
        entry->gc_fetched = now;
    }
    if (values[PAGE_BLOCKED_CALLS] >= 0 && values[PAGE_BLOCKED_TIME] >= 0) {
        gint64 blocked = values[PAGE_BLOCKED_CALLS] + values[PAGE_BLOCKED_TIME];
        if (entry->blocked >= 0 && blocked > entry->blocked)
            entry->blocked_until = now + BLOCKED_FOR;
        entry->blocked = blocked;
    }
    entry->health.blocked = now < entry->blocked_until;
}

static void ask(HealthLog *log, Http *http, const GArray *servers, GCancellable *cancellable)
{
    static const Entry unknown = {.gc_time = -1, .blocked = -1};
    g_autoptr(GArray) calls = http_calls_new();
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    g_autoptr(GHashTable) before = log->entries;
    log->entries = entries_new();
    for (guint i = 0; i < servers->len; i++) {
        const ServerReport *server = &g_array_index(servers, ServerReport, i);
        const Entry *known = g_hash_table_lookup(before, server->instance);
        if (!server->web || server->unreachable ||
            g_hash_table_contains(log->entries, server->instance))
            continue;
        g_ptr_array_add(asked, g_memdup2(known ? known : &unknown, sizeof(Entry)));
        g_hash_table_insert(log->entries, g_strdup(server->instance), asked->pdata[asked->len - 1]);
        for (HealthPage page = 0; page < PAGE_COUNT; page++)
            web_add_call(calls, server->web, PATHS[page]);
    }
    http_run(http, (HttpCall *)calls->data, calls->len, TIMEOUT_SECONDS, cancellable);
    for (gsize i = 0; i < asked->len; i++)
        update(asked->pdata[i], &g_array_index(calls, HttpCall, i * PAGE_COUNT), cancellable);
    log->asked = monotonic_ms();
}

void health_fill(HealthLog *log, Http *http, Measurement *measurement, GCancellable *cancellable)
{
    if (monotonic_ms() - log->asked >=
        MAX(SHORTEST_PERIOD, (gint64)measurement->servers->len * PERIOD_PER_SERVER))
        ask(log, http, measurement->servers, cancellable);
    for (guint i = 0; i < measurement->servers->len; i++) {
        ServerReport *server = &g_array_index(measurement->servers, ServerReport, i);
        const Entry *entry = g_hash_table_lookup(log->entries, server->instance);
        if (entry) {
            server->health = entry->health;
            server->page_answers = entry->page_answers;
        }
    }
}
