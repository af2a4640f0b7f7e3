#include "jobs/probe/costly_calls.h"

#include <string.h>

#include "base/cancel.h"
#include "base/error.h"
#include "cluster/load/live.h"
#include "cluster/rows/cursor.h"
#include "jobs/probe/collect.h"

enum {
    RECENT_MS = 60000, /* older calls in a log say nothing about the present load */
    ENOUGH_CALLS = 8,
    PATIENT_SECONDS = 4,
    MOST_ROWS = 1000,
    MOST_MEASURED = 40,
    MOST_SCANNED = 256 << 20, /* bytes, which the server reads and does not send */
    UNREADABLE = -2,          /* in place of the bytes of a row */
};
#define LOG_WAIT_SECONDS 2.5

CostlyCalls costly_calls_new(const Probe *probe, ReadTrouble trouble)
{
    const Load *load = probe->load;
    int server = load->regions[probe->place].server;
    CostlyCalls costly = {probe,
                          load_server(load, (guint)server),
                          trouble,
                          g_hash_table_new(g_str_hash, g_str_equal),
                          g_array_new(FALSE, FALSE, sizeof(CostlyRow)),
                          clients_new(),
                          .arena = g_string_chunk_new(4096)};
    for (guint i = 0; i < load->topology->places->len; i++) {
        const Place *place = topology_place(load->topology, i);
        gboolean is_same_table =
            place->table == topology_place(load->topology, probe->place)->table;
        gboolean is_wanted = i == probe->place || probe->reach == REACH_SERVER ||
                             (probe->reach == REACH_TABLE && is_same_table);
        if (is_wanted && place->region->name && load->regions[i].server == server)
            g_hash_table_add(costly.regions, (char *)place->region->name);
    }
    return costly;
}

void costly_calls_clear(CostlyCalls *costly)
{
    g_hash_table_unref(costly->regions);
    g_array_unref(costly->rows);
    g_hash_table_unref(costly->clients);
    g_clear_error(&costly->failure);
    g_string_chunk_free(costly->arena);
}

static void forget(CostlyCalls *costly)
{
    g_array_set_size(costly->rows, 0);
    g_hash_table_remove_all(costly->clients);
    g_clear_error(&costly->failure);
    costly->calls = 0;
}

static void add_row(CostlyCalls *costly, CostlyRow seen)
{
    for (guint i = 0; i < costly->rows->len; i++) {
        CostlyRow *row = &g_array_index(costly->rows, CostlyRow, i);
        if (row->place == seen.place && bytes_equal(row->key, seen.key)) {
            *row = (CostlyRow){row->place, row->key, row->calls + 1, MAX(row->bytes, seen.bytes),
                               MAX(row->ms, seen.ms)};
            return;
        }
    }
    if (costly->rows->len < MOST_ROWS) {
        seen.key = bytes_copy(costly->arena, bytes_head(seen.key, KEY_MAX_LENGTH));
        g_array_append_val(costly->rows, seen);
    }
}

static double cost_of(const CostlyRow *row, ReadTrouble trouble)
{
    return row->calls * (double)MAX(trouble == READS_HEAVY ? row->bytes : row->ms, 1);
}

static int compare_rows(gconstpointer a, gconstpointer b, gpointer costly)
{
    double first = cost_of(a, ((const CostlyCalls *)costly)->trouble);
    double second = cost_of(b, ((const CostlyCalls *)costly)->trouble);
    return (first < second) - (first > second);
}

static gboolean finish(CostlyCalls *costly)
{
    if (error_is_cancel(costly->failure))
        g_clear_error(&costly->failure);
    g_array_sort_with_data(costly->rows, compare_rows, costly);
    return costly->rows->len && g_array_index(costly->rows, CostlyRow, 0).key.length;
}

/* The place of a logged call that is one of those looked for, or -1. A server may log every call,
 * and its log has writes too. Large replies to scans are not what makes a table heavy. */
static int place_of(const CostlyCalls *costly, const LoggedCall *call)
{
    g_autofree char *name = bytes_to_text(call->region);
    gint64 gets = g_str_equal(call->method, "Get") ? 1 : call->gets;
    gboolean is_costly =
        costly->trouble == READS_HEAVY
            ? gets > 0 && call->bytes >= LARGE_GET
            : (gets > 0 || g_str_equal(call->method, "Scan")) && call->ms >= SLOW_CALL_MS;
    return is_costly && g_hash_table_contains(costly->regions, name)
               ? topology_find(costly->probe->load->topology, name)
               : -1;
}

/* Adds the calls of the log that are recent, or that have no time and are not in `old`. Any other
 * with no time is added to `old`. */
static void take_log(CostlyCalls *costly, GHashTable *old, GCancellable *cancellable)
{
    const Probe *probe = costly->probe;
    gboolean is_first = g_hash_table_size(old) == 0;
    g_auto(CallLog) log =
        call_log_new(costly->server->name, costly->server->web, costly->trouble == READS_HEAVY);
    probe->source->live->read_call_log(probe->source, &log, cancellable, &costly->failure);
    gint64 since = calendar_now() + probe->load->clock_offset - RECENT_MS;
    for (guint i = 0; i < log.calls->len; i++) {
        const LoggedCall *call = &g_array_index(log.calls, LoggedCall, i);
        int place = place_of(costly, call);
        if (place >= 0 && !call->time && is_first)
            g_hash_table_add(old, g_strdup(call->identity));
        if (place < 0 || (call->time && call->time < since) ||
            g_hash_table_contains(old, call->identity))
            continue;
        add_row(costly, (CostlyRow){(guint)place, logged_call_row(call, log.arena), 1, call->bytes,
                                    call->ms});
        const char *port = strrchr(call->client, ':');
        g_autofree char *client =
            g_strndup(call->client, port ? (gsize)(port - call->client) : strlen(call->client));
        clients_count(costly->clients, client);
        costly->calls++;
    }
}

gboolean costly_calls_read_log(CostlyCalls *costly, gint64 deadline)
{
    forget(costly);
    if (!costly->probe->source->live->read_call_log)
        return FALSE;
    g_auto(ChildCancellable) budget = child_cancellable_until(costly->probe->cancellable, deadline);
    g_autoptr(GHashTable) old = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    take_log(costly, old, budget.own);
    /* Where calls have no times, only those that come while we wait are known to be recent. */
    gint64 again = MIN(seconds_from_now(LOG_WAIT_SECONDS), part_until(deadline, 0.6));
    if (g_hash_table_size(old) && cancellable_sleep_until(budget.own, again, NULL))
        take_log(costly, old, budget.own);
    return finish(costly);
}

/* For the sizes of the rows in a range. `scans` gets the scan, and must outlast the cursor. */
static Cursor *open_sizes(const CostlyCalls *costly, guint place, Bytes start, Bytes stop,
                          GArray *scans, GCancellable *cancellable)
{
    const Probe *probe = costly->probe;
    const CursorScan one = {.scan = {topology_table_of(probe->load->topology, place)->name, start,
                                     stop, .lengths_only = TRUE, .batch = SCAN_PART_CELLS}};
    return cursor_new(probe->source, g_array_append_val(scans, one), NULL, cancellable);
}

static gint64 size_of(const Row *part)
{
    gint64 bytes = 0;
    for (guint i = 0; i < part->cell_count; i++)
        bytes += (gint64)(part->key.length + part->cells[i].column.length) +
                 bytes_big_endian(bytes_head(part->cells[i].value, sizeof(guint32)), FALSE);
    return bytes;
}

/* The bytes of a row's cells; -1 if they cannot be read. */
static gint64 measure(const CostlyCalls *costly, const CostlyRow *row, GCancellable *cancellable)
{
    const Scan scan = {topology_table_of(costly->probe->load->topology, row->place)->name,
                       .start = row->key};
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    g_autoptr(Cursor) cursor =
        open_sizes(costly, row->place, row->key, scan_next_key(&scan, row->key, costly->arena),
                   scans, cancellable);
    g_autoptr(GError) failure = NULL;
    gint64 bytes = 0;
    for (const Row *part; (part = cursor_next(cursor, &failure));)
        bytes += size_of(part);
    return failure ? -1 : bytes;
}

gboolean costly_calls_measure_region(CostlyCalls *costly, guint place, gint64 deadline)
{
    const Region *region = topology_place(costly->probe->load->topology, place)->region;
    g_auto(ChildCancellable) budget = child_cancellable_until(costly->probe->cancellable, deadline);
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    g_autoptr(Cursor) cursor =
        open_sizes(costly, place, region->start, region->end, scans, budget.own);
    g_autoptr(GError) failure = NULL;
    gint64 bytes = 0;
    gint64 total = 0;
    const Row *part = NULL;
    while (total < MOST_SCANNED && (part = cursor_next(cursor, &failure))) {
        bytes = (part->continued ? bytes : 0) + size_of(part);
        total += size_of(part);
        costly->measured += !part->continues;
        if (!part->continues && bytes >= LARGE_GET)
            add_row(costly, (CostlyRow){place, part->key, 1, bytes, -1});
    }
    costly->measured_all = !part && !failure;
    return finish(costly);
}

typedef struct {
    CallPoll poll;
    CostlyCalls *costly;
    Pace pace;
    gint64 began;         /* the last look */
    gint64 patient_until; /* after which one call is enough */
    guint measured;
} Poller;

static void count_call(CallPoll *poll, const char *region, const char *client)
{
    CostlyCalls *costly = ((Poller *)poll)->costly;
    const Topology *topology = costly->probe->load->topology;
    const TopologyTable *table =
        topology_table_of(topology, (guint)topology_find(topology, region));
    /* A batch may have keys of several regions, but all are of one table. */
    for (guint i = 0; i < poll->found->keys->len; i++) {
        Bytes key = g_array_index(poll->found->keys, TimedKey, i).key;
        add_row(costly,
                (CostlyRow){table->first + regions_find(table->regions, key), key, 1, -1, -1});
    }
    g_array_set_size(poll->found->keys, 0);
    g_string_chunk_clear(poll->found->arena);
    clients_count(costly->clients, client);
    costly->calls++;
}

/* A row whose size cannot be read may be large. */
static gboolean is_kept(const CostlyCalls *costly, const CostlyRow *row)
{
    return costly->trouble != READS_HEAVY || row->bytes >= LARGE_GET || row->bytes == UNREADABLE;
}

static gboolean goes_on(CallPoll *poll)
{
    Poller *poller = (Poller *)poll;
    CostlyCalls *costly = poller->costly;
    costly->polls++;
    guint kept = 0;
    CostlyRow *unmeasured = NULL;
    for (guint i = 0; i < costly->rows->len; i++) {
        CostlyRow *row = &g_array_index(costly->rows, CostlyRow, i);
        kept += is_kept(costly, row) ? row->calls : 0;
        if (row->bytes == -1 && (!unmeasured || row->calls > unmeasured->calls))
            unmeasured = row;
    }
    if (kept >= ENOUGH_CALLS || (kept && g_get_monotonic_time() >= poller->patient_until))
        return FALSE;
    /* Among many small rows, one that was seen twice is more likely to be large. */
    gboolean is_due = unmeasured && costly->trouble == READS_HEAVY &&
                      poller->measured < MOST_MEASURED / (unmeasured->calls > 1 ? 1U : 2U);
    if (is_due) {
        gint64 bytes = measure(costly, unmeasured, poll->cancellable);
        if (!g_cancellable_is_cancelled(poll->cancellable))
            unmeasured->bytes = bytes < 0 ? UNREADABLE : bytes;
        poller->measured++;
    }
    gboolean has_time = pace_rest(&poller->pace, poller->began, poll->found, poll->cancellable);
    poller->began = g_get_monotonic_time();
    return has_time;
}

gboolean costly_calls_poll(CostlyCalls *costly, gint64 deadline)
{
    forget(costly);
    const Probe *probe = costly->probe;
    g_auto(ChildCancellable) budget = child_cancellable_until(probe->cancellable, deadline);
    g_auto(ProbedKeys) found = probed_keys_new();
    Poller poller = {{costly->server->web, costly->regions, MEASURE_READS, &found, count_call,
                      goes_on, budget.own},
                     costly,
                     {.deadline = deadline},
                     .began = g_get_monotonic_time(),
                     .patient_until = seconds_from_now(PATIENT_SECONDS)};
    probe->source->live->poll_calls(probe->source, &poller.poll);
    costly->failure = g_steal_pointer(&found.failure);
    for (guint i = costly->rows->len; i-- > 0;)
        if (!is_kept(costly, &g_array_index(costly->rows, CostlyRow, i)))
            g_array_remove_index(costly->rows, i);
    return finish(costly);
}
