#include "jobs/probe/collect.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "cluster/load/live.h"

enum {
    PAGE_ROWS = 2000,
    SHORTEST_REST = 1000, /* microseconds, as is the next */
    SLOW_CALL = 200000,
    SLOW_FACTOR = 4,
};

gboolean pace_rest(Pace *pace, gint64 began, ProbedKeys *probed, GCancellable *cancellable)
{
    gint64 now = g_get_monotonic_time();
    gint64 took = now - began;
    pace->quickest = pace->quickest ? MIN(pace->quickest, took) : took;
    gboolean slowed = took > MAX(SLOW_CALL, SLOW_FACTOR * pace->quickest);
    /* The first call may be long, because it skips all the old rows of the region. The pause
     * after it must leave time for more calls. */
    gint64 rest = slowed ? took * SLOW_FACTOR : MIN(took, (pace->deadline - now) / 2);
    gint64 next = now + MAX(rest, SHORTEST_REST);
    probed->backed_off |= slowed;
    return next < pace->deadline && cancellable_sleep_until(cancellable, next, NULL);
}

ProbeReport *probe_begin_report(const Probe *probe)
{
    const Place *place = topology_place(probe->load->topology, probe->place);
    ProbeReport *report = probe_report_new();
    report->time = calendar_now();
    report->number = place->number;
    report->measure = probe->measure;
    probe_report_set(report, REPORT_TABLE, "%s",
                     topology_table_of(probe->load->topology, probe->place)->name);
    probe_report_set(report, REPORT_REGION, "%s", place->region->name ? place->region->name : "");
    return report;
}

gint64 part_until(gint64 deadline, double share)
{
    gint64 now = g_get_monotonic_time();
    return now + (gint64)(share * (double)(deadline - now));
}

GHashTable *clients_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void clients_count(GHashTable *clients, const char *client)
{
    if (!client || !*client)
        return;
    guint before = GPOINTER_TO_UINT(g_hash_table_lookup(clients, client));
    g_hash_table_insert(clients, g_strdup(client), GUINT_TO_POINTER(before + 1));
}

const char *clients_main(GHashTable *clients, guint calls, GStringChunk *arena)
{
    GHashTableIter each;
    gpointer client = NULL;
    gpointer sent = NULL;
    g_hash_table_iter_init(&each, clients);
    while (g_hash_table_iter_next(&each, &client, &sent))
        if (GPOINTER_TO_UINT(sent) * 2 > calls) {
            g_autofree char *shown = escape(bytes_of(client), ESCAPE_KEY);
            return g_string_chunk_insert(arena, shown);
        }
    return NULL;
}

void collect_recent_writes(const Probe *probe, Span window, gint64 deadline, ProbedKeys *probed)
{
    const Region *region = topology_place(probe->load->topology, probe->place)->region;
    g_auto(ChildCancellable) budget = child_cancellable_until(probe->cancellable, deadline);
    g_autoptr(GString) last = g_string_new(NULL);
    Pace pace = {.deadline = deadline};
    Scan scan = {.table = topology_table_of(probe->load->topology, probe->place)->name,
                 .start = region->start,
                 .stop = region->end,
                 .keys_only = TRUE,
                 .written = &window};
    while (probed->keys->len < PROBED_KEYS_MAX) {
        gint64 began = g_get_monotonic_time();
        g_autoptr(Page) page =
            source_fetch(probe->source, &scan, PAGE_ROWS, budget.own, &probed->failure);
        if (!page)
            break;
        /* Thrift1 has no lower bound for times, and returns every row. */
        for (guint i = 0; i < page->rows->len; i++) {
            const Row *row = page_row(page, i);
            gint64 time = row->cell_count ? row->cells[0].timestamp : 0;
            if (time >= window.first && time <= window.last)
                probed_keys_add(probed, row->key, time);
        }
        probed->examined += page->rows->len;
        probed->complete = !page->more;
        if (probed->complete || !pace_rest(&pace, began, probed, budget.own))
            break;
        bytes_append(g_string_truncate(last, 0), page_row(page, page->rows->len - 1)->key);
        scan.start = (Bytes){last->str, last->len + 1};
    }
    if (error_is_cancel(probed->failure))
        g_clear_error(&probed->failure);
}

typedef struct {
    CallPoll poll;
    Pace pace;
    gint64 began; /* the last look */
    guint calls, wanted;
    GHashTable *clients; /* an address -> how many of those calls it sent */
} Poller;

static void count_call(CallPoll *poll, const char *region G_GNUC_UNUSED, const char *client)
{
    Poller *poller = (Poller *)poll;
    poller->calls++;
    clients_count(poller->clients, client);
}

static gboolean goes_on(CallPoll *poll)
{
    Poller *poller = (Poller *)poll;
    ProbedKeys *probed = poll->found;
    probed->examined++;
    probed->complete = poller->calls >= poller->wanted || probed->keys->len >= PROBED_KEYS_MAX;
    if (probed->complete || !pace_rest(&poller->pace, poller->began, probed, poll->cancellable))
        return FALSE;
    poller->began = g_get_monotonic_time();
    return TRUE;
}

/* Points the poll at the copy of the region that has the most load: the primary or a replica. */
static void choose_copy(const Probe *probe, CallPoll *poll)
{
    const Load *load = probe->load;
    int server = load->regions[probe->place].server;
    double highest = load_rate(load, probe->place, probe->measure) -
                     load_replica_rate(load, probe->place, probe->measure);
    const char *name = topology_place(load->topology, probe->place)->region->name;
    for (guint i = 0; i < load->replicas->len; i++) {
        const ReplicaLoad *replica = load_replica(load, i);
        if (replica->place == probe->place && replica->rates[probe->measure] > highest) {
            highest = replica->rates[probe->measure];
            server = (int)replica->server;
            name = replica->name;
        }
    }
    if (name)
        g_hash_table_add(poll->regions, (char *)name);
    poll->web = server < 0 ? NULL : load_server(load, (guint)server)->web;
}

void collect_calls_in_flight(const Probe *probe, guint calls, gint64 deadline, ProbedKeys *probed)
{
    g_auto(ChildCancellable) budget = child_cancellable_until(probe->cancellable, deadline);
    g_autoptr(GHashTable) clients = clients_new();
    g_autoptr(GHashTable) regions = g_hash_table_new(g_str_hash, g_str_equal);
    Poller poller = {{.regions = regions,
                      .measure = probe->measure,
                      .found = probed,
                      .count_call = count_call,
                      .goes_on = goes_on,
                      .cancellable = budget.own},
                     .pace = {.deadline = deadline},
                     .began = g_get_monotonic_time(),
                     .wanted = calls,
                     .clients = clients};
    choose_copy(probe, &poller.poll);
    probe->source->live->poll_calls(probe->source, &poller.poll);
    probed->client = clients_main(clients, poller.calls, probed->arena);
    if (error_is_cancel(probed->failure))
        g_clear_error(&probed->failure);
}
