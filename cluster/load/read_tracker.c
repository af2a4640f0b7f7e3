#include "cluster/load/read_tracker.h"

enum {
    SAME_READING_MS = 500, /* a server's clock moves less than this while it repeats its figures */
    LONGEST_CACHE_MS = 60000,
    MOST_SMALL_PER_LARGE = 20, /* gets, among which a large one of no known table is still named */
    USUAL_SECONDS = 10,        /* between two readings */
    WAITED_READINGS = 2,       /* a new table may be missing from the first */
    MOST_MISSED = 1,           /* readings, after which a server's figures are forgotten */
};

/* One table on one server. */
typedef struct {
    TableCounters counters;
    gint64 fetched;
    gboolean is_first; /* there has been only one reading */
    Reads reads;
    double gets;
    double uncounted_gets; /* a second: those whose bytes the server does not count */
    double replies;        /* bytes a second: about what the other gets and the scans sent */
    double scanned;        /* bytes a second that scans returned */
    double scanned_lately; /* the most of that in the last two readings */
    double largest_scan;   /* reply, in the last two readings */
    Reads uncounted;       /* what the server sent for its uncounted gets, if that is known */
} Table;

typedef struct {
    GHashTable *tables; /* name -> Table */
    gint64 fetched, sent;
    double largest_reply;
    Reads of_no_table; /* large gets from memstores, where several tables may have had them */
    guint missed;
} Server;

struct ReadTracker {
    OwnReads *own_reads;
    GHashTable *servers; /* instance -> Server */
    guint readings;
};

static void server_free(gpointer server)
{
    g_hash_table_unref(((Server *)server)->tables);
    g_free(server);
}

static GHashTable *servers_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, server_free);
}

ReadTracker *read_tracker_new(OwnReads *own_reads)
{
    return g_memdup2(&(ReadTracker){own_reads, servers_new(), 0}, sizeof(ReadTracker));
}

void read_tracker_free(ReadTracker *tracker)
{
    g_hash_table_unref(tracker->servers);
    g_free(tracker);
}

/* A server keeps its figures for some seconds after anyone has asked, so its own clock is better
 * than ours. */
static gint64 time_between(const Table *before, const TableCounters *now, gint64 fetched)
{
    gint64 ours = fetched - before->fetched;
    gint64 theirs = now->clock - before->counters.clock;
    gboolean is_usable = now->clock >= 0 && before->counters.clock >= 0 &&
                         theirs > -SAME_READING_MS && theirs <= ours + LONGEST_CACHE_MS;
    return is_usable ? theirs : ours;
}

/* Our own reads cannot be subtracted. While we make them, a trouble may end but not begin. */
static void discount_own_reads(const ReadTracker *tracker, const char *name, gint64 since,
                               const Reads *before, Reads *reads)
{
    gboolean has_got = own_reads_since(tracker->own_reads, name, OWN_GETS, since);
    if (has_got && reads->large_bytes > before->large_bytes) {
        reads->large_bytes = before->large_bytes;
        reads->large_gets = before->large_gets;
    }
    if (has_got || own_reads_since(tracker->own_reads, name, OWN_SCANS, since))
        reads->slow_ms = fmin(reads->slow_ms, before->slow_ms);
}

static double calls_between(const Table *before, const TableCounters *now, HistogramKind kind)
{
    return fmax((double)(now->of[kind].count - before->counters.of[kind].count), 0);
}

static Table track_table(const ReadTracker *tracker, const char *name, const Table *before,
                         const TableCounters *now, gint64 fetched)
{
    const Histogram *replies = &now->of[HISTOGRAM_SCAN_SIZE];
    Table table = {*now, fetched, !before, READS_UNKNOWN, .largest_scan = replies->highest};
    /* The first reading does not say how many of all scans its mean is of. */
    table.scanned = table.scanned_lately = (double)replies->count * replies->mean / USUAL_SECONDS;
    if (!before)
        return table;
    gint64 elapsed = time_between(before, now, fetched);
    if (elapsed < SAME_READING_MS) {
        table = *before;
        table.uncounted = (Reads){0};
        return table;
    }
    double seconds = (double)elapsed / 1000;
    table.reads = reads_between(&before->counters, now, elapsed);
    discount_own_reads(tracker, name, MIN(before->fetched, fetched - elapsed), &before->reads,
                       &table.reads);
    table.uncounted_gets = (calls_between(before, now, HISTOGRAM_GET_TIME) -
                            calls_between(before, now, HISTOGRAM_GET_BLOCKS)) /
                           seconds;
    table.scanned = calls_between(before, now, HISTOGRAM_SCAN_SIZE) * replies->mean / seconds;
    /* A small get reads a whole block, and sends only a little of it. */
    double get_blocks = now->of[HISTOGRAM_GET_BLOCKS].highest > LARGE_GET / 2.0
                            ? now->of[HISTOGRAM_GET_BLOCKS].mean
                            : 0;
    table.replies =
        table.scanned + calls_between(before, now, HISTOGRAM_GET_BLOCKS) * get_blocks / seconds;
    table.scanned_lately = fmax(table.scanned, before->scanned);
    table.largest_scan = fmax(replies->highest, before->counters.of[HISTOGRAM_SCAN_SIZE].highest);
    table.gets = calls_between(before, now, HISTOGRAM_GET_TIME) / seconds;
    return table;
}

/* Whether the table's uncounted gets on a server could have had replies of this size. */
static gboolean could_send(const Load *load, const char *instance, const char *name,
                           const Table *table, double size)
{
    const TopologyTable *watched = topology_table_named(load->topology, name);
    if (!watched || table->counters.block_bytes < 0)
        return !g_str_has_prefix(name, "hbase:");
    Size memstore = {0};
    for (guint i = watched->first; i < watched->first + watched->regions->items->len; i++) {
        int server = load->regions[i].server;
        if (server >= 0 && g_str_equal(load_server(load, (guint)server)->instance, instance))
            memstore = size_sum(memstore, sizes_memstore(&load->regions[i].sizes));
    }
    return memstore.bytes < 0 || (double)memstore.bytes * 2 >= size;
}

/* Of the bytes that a server sends each second, those that no table's counters explain. 0 unless
 * its largest replies are large, and are not mostly those of scans. */
static double find_unexplained(const Server *server, double sent)
{
    double rest = sent;
    GHashTableIter each;
    gpointer value = NULL;
    for (g_hash_table_iter_init(&each, server->tables);
         g_hash_table_iter_next(&each, NULL, &value);) {
        const Table *table = value;
        if (table->largest_scan * 2 > server->largest_reply && table->scanned_lately * 4 > sent)
            return 0;
        rest -= table->replies;
    }
    return server->largest_reply >= LARGE_GET ? fmax(rest, 0) : 0;
}

/* The gets a second of which a table's counters may have missed the bytes. The file that holds a
 * MOB value is not counted, though the block with its reference is. */
static double suspect_gets(const Table *table, gboolean counts_mob)
{
    return counts_mob && table->reads.large_bytes == 0 ? table->gets : table->uncounted_gets;
}

/* Those of a server's tables that may have sent large replies. */
typedef struct {
    guint count;
    Table *last;
    double gets;        /* a second, of them all */
    double fewest_gets; /* of one that is watched; INFINITY if none is */
    Reads earlier;      /* what they were found to send the last time */
    gboolean has_own_gets;
} Senders;

static Senders find_senders(const ReadTracker *tracker, const Server *server, const Server *before,
                            const char *instance, const Load *load, double bytes, gboolean of_mob)
{
    Senders senders = {.fewest_gets = INFINITY, .earlier = before->of_no_table};
    GHashTableIter each;
    gpointer name = NULL;
    gpointer value = NULL;
    for (g_hash_table_iter_init(&each, server->tables);
         g_hash_table_iter_next(&each, &name, &value);) {
        double gets = suspect_gets(value, of_mob);
        if (gets * 2 * server->largest_reply < bytes ||
            !could_send(load, instance, name, value, of_mob ? 0 : server->largest_reply))
            continue;
        const Table *earlier = g_hash_table_lookup(before->tables, name);
        if (earlier)
            reads_add(&senders.earlier, &earlier->uncounted);
        if (topology_table_named(load->topology, name))
            senders.fewest_gets = fmin(senders.fewest_gets, gets);
        /* The server's count of bytes may be one period behind those of its tables. */
        senders.has_own_gets |= own_reads_since(tracker->own_reads, name, OWN_GETS,
                                                2 * before->fetched - server->fetched);
        senders.gets += gets;
        senders.last = value;
        senders.count++;
    }
    return senders;
}

/* HBase counts no bytes for a get from a memstore or a MOB file, nor before 2.6 for any get. Large
 * ones show in what the whole server sends. They are a table's if no other could have had them. */
static void find_uncounted_gets(const ReadTracker *tracker, Server *server, const Server *before,
                                const char *instance, const Load *load)
{
    double sent = (double)(server->sent - before->sent) * 1000 /
                  (double)MAX(server->fetched - before->fetched, 1);
    double bytes = before->sent < 0 ? 0 : find_unexplained(server, sent);
    if (bytes < LARGE_GET)
        return;
    Senders senders = find_senders(tracker, server, before, instance, load, bytes, FALSE);
    if (senders.count == 0)
        senders = find_senders(tracker, server, before, instance, load, bytes, TRUE);
    Reads found = {bytes, .read_ms = NAN};
    /* Batches of small gets have large replies too. */
    if (bytes >= LARGE_GET * senders.fewest_gets &&
        bytes * MOST_SMALL_PER_LARGE >= LARGE_GET * senders.gets) {
        found.large_bytes = senders.has_own_gets ? fmin(bytes, senders.earlier.large_bytes) : bytes;
        found.large_gets = found.large_bytes / server->largest_reply;
    }
    /* Older versions count a get twice. */
    if (senders.count == 1 && senders.last->counters.block_bytes >= 0)
        found.large_gets = fmax(found.large_gets, senders.gets * found.large_bytes / bytes);
    if (senders.count == 1)
        senders.last->uncounted = found;
    else if (found.large_bytes > 0)
        server->of_no_table = found;
}

/* The caller owns the result. `before` may be NULL. */
static Server *track_server(const ReadTracker *tracker, const Server *before,
                            const ServerCounters *now, const Load *load)
{
    Server server = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), now->fetched,
                     now->sent, .largest_reply = now->largest_reply};
    GHashTableIter each;
    gpointer name = NULL;
    gpointer counters = NULL;
    for (g_hash_table_iter_init(&each, now->tables);
         g_hash_table_iter_next(&each, &name, &counters);) {
        Table table =
            track_table(tracker, name, before ? g_hash_table_lookup(before->tables, name) : NULL,
                        counters, now->fetched);
        g_hash_table_insert(server.tables, g_strdup(name), g_memdup2(&table, sizeof table));
    }
    if (before)
        find_uncounted_gets(tracker, &server, before, now->instance, load);
    return g_memdup2(&server, sizeof server);
}

void read_tracker_update(ReadTracker *tracker, const ServerCounters *servers, guint count,
                         const Load *load)
{
    g_autoptr(GHashTable) known = tracker->servers;
    tracker->servers = servers_new();
    tracker->readings++;
    for (const ServerCounters *now = servers; count > 0; now++, count--) {
        Server *before = g_hash_table_lookup(known, now->instance);
        gpointer instance = NULL;
        /* A server has no figures for a moment after a region opens or closes. */
        if (g_hash_table_size(now->tables))
            g_hash_table_insert(tracker->servers, g_strdup(now->instance),
                                track_server(tracker, before, now, load));
        else if (before && before->missed++ < MOST_MISSED &&
                 g_hash_table_steal_extended(known, now->instance, &instance, NULL))
            g_hash_table_insert(tracker->servers, instance, before);
    }
}

/* Whether a table's first reading gives a reason to wait for its second. */
static gboolean is_suspect(const Load *load, const char *instance, const Server *server,
                           const char *name, const Table *table)
{
    const TopologyTable *watched = topology_table_named(load->topology, name);
    double rows = 0;
    for (guint i = watched->first; i < watched->first + watched->regions->items->len; i++)
        rows = rate_sum(rows, load_rate(load, i, MEASURE_READS));
    return reads_may_have_trouble(&table->counters) ||
           (rows > 0 && rows < HOT_RATE && table->counters.of[HISTOGRAM_GET_TIME].count > 0 &&
            find_unexplained(server, HEAVY_RATE) > 0 &&
            (table->counters.of[HISTOGRAM_GET_BLOCKS].mean > 0 ||
             could_send(load, instance, name, table, server->largest_reply)));
}

static void fill_server(const Server *server, guint index, gboolean may_wait, Load *load)
{
    GHashTableIter each;
    gpointer name = NULL;
    gpointer value = NULL;
    for (g_hash_table_iter_init(&each, server->tables);
         g_hash_table_iter_next(&each, &name, &value);) {
        const Table *table = value;
        const TopologyTable *watched = topology_table_named(load->topology, name);
        if (!watched)
            continue;
        TableReads added = {(int)topology_place(load->topology, watched->first)->table, index,
                            table->reads};
        if (table->uncounted.bytes > 0)
            reads_add(&added.reads, &table->uncounted);
        if (!table->is_first)
            g_array_append_val(load->reads, added);
        else if (may_wait && load->reads_state != READS_SUSPECT)
            load->reads_state =
                is_suspect(load, load_server(load, index)->instance, server, name, table)
                    ? READS_SUSPECT
                    : READS_WAITING;
    }
    if (server->of_no_table.bytes > 0)
        g_array_append_vals(load->reads, &(TableReads){-1, index, server->of_no_table}, 1);
}

void read_tracker_fill(const ReadTracker *tracker, Load *load)
{
    gboolean has_first = tracker->readings == 1 && g_hash_table_size(tracker->servers) > 0;
    load->reads_state = tracker->readings == 0 || has_first ? READS_WAITING : READS_READY;
    for (guint i = 0; i < load->servers->len; i++) {
        const Server *server =
            g_hash_table_lookup(tracker->servers, load_server(load, i)->instance);
        if (server && !load_server(load, i)->silent)
            fill_server(server, i, tracker->readings <= WAITED_READINGS, load);
    }
}
