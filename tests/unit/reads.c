/* Which readings of a server's counters make a table heavy or slow. */
#include "cluster/load/read_tracker.h"
#include "cluster/load/verdict.h"
#include "net/web/call_log.h"

#define MB G_GINT64_CONSTANT(1000000)

enum {
    SECONDS = 10
};

/* What one table served between two readings. */
typedef struct {
    gint64 gets, get_ms, slowest_get, get_blocks; /* the last is 0 for gets from the memstore */
    gint64 scans, scan_ms, scan_reply;
} Work;

typedef struct {
    const char *verdict;
    Work a, b;
    gint64 sent, largest_reply;
    gboolean is_own;
} Case;

static Load *new_load(void)
{
    g_autoptr(Topology) topology = topology_new();
    for (const char *const *name = (const char *const[]){"a", "b", NULL}; *name; name++) {
        g_autoptr(Regions) regions = regions_new();
        regions_add(regions, BYTES_NONE, BYTES_NONE, bytes_of("rs1"), bytes_of(*name));
        topology_add_table(topology, *name, regions);
    }
    g_autoptr(Sample) sample = sample_new(0, topology);
    Load *load = load_new(sample);
    const ServerLoad server = {.instance = "rs1", .name = "rs1", .health = HEALTH_UNKNOWN};
    g_array_append_val(load->servers, server);
    for (guint i = 0; i < 2; i++) {
        sample->rates[MEASURE_READS][i] = 0;
        load->regions[i] = (RegionLoad){RATE_KNOWN, 0, SIZES_UNKNOWN, {0}};
    }
    load->settled = TRUE;
    return load;
}

static Histogram histogram_of(gint64 count, gint64 mean, gint64 highest)
{
    return (Histogram){count, (double)mean, (double)MAX(mean, highest), (double)MAX(mean, highest)};
}

static void add_table(ServerCounters *server, const char *name, Work work)
{
    const TableCounters counters = {
        {[HISTOGRAM_GET_TIME] = histogram_of(work.gets, work.get_ms, work.slowest_get),
         [HISTOGRAM_GET_BLOCKS] = histogram_of(work.get_blocks ? work.gets : 0, work.get_blocks, 0),
         [HISTOGRAM_SCAN_TIME] = histogram_of(work.scans, work.scan_ms, 0),
         [HISTOGRAM_SCAN_SIZE] = histogram_of(work.scans, work.scan_reply, 0)},
        work.gets * work.get_blocks,
        -1};
    g_hash_table_insert(server->tables, g_strdup(name), g_memdup2(&counters, sizeof counters));
}

static void take_reading(ReadTracker *tracker, const Case *work, gint64 time, const Load *load)
{
    g_autoptr(GHashTable) tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    ServerCounters server = {"rs1", NULL, time, tables, work->sent, (double)work->largest_reply};
    add_table(&server, "a", work->a);
    add_table(&server, "b", work->b);
    read_tracker_update(tracker, &server, 1, load);
}

#define IDLE "Idle: less than one row a second is read or written."
#define HEAVY "is heavy: 4 gets a second, of 5.7M each (23M/s)"

static void test_the_verdict(void)
{
    static const Case cases[] = {
        {"Table a " HEAVY ".", {.gets = 40, .get_blocks = 6 * MB}, .sent = 240 * MB, 6 * MB},
        {IDLE, {.gets = 40, .get_blocks = 6 * MB}, .sent = 240 * MB, 6 * MB, .is_own = TRUE},
        /* From a memstore, beside small gets from files, and beside small gets from a memstore. */
        {"Table a " HEAVY ".",
         {.gets = 40},
         {.gets = 9000, .get_blocks = 65536},
         .sent = 240 * MB,
         6 * MB},
        {"Server rs1 " HEAVY "; the server does not say which table causes this.",
         {.gets = 40},
         {.gets = 400},
         .sent = 240 * MB,
         6 * MB},
        {IDLE, {.gets = 40}, .sent = 240 * MB, 6 * MB, .is_own = TRUE},
        /* One large reply to a scan does not hide them. */
        {"Table a " HEAVY ".",
         {.gets = 40},
         {.scans = 1, .scan_reply = 6 * MB},
         .sent = 246 * MB,
         6 * MB},
        /* Many small gets, batches of them, and an export. */
        {IDLE, {.gets = 50000, .get_blocks = 200000}, .sent = 50 * MB, 1000},
        {IDLE, {.gets = 20000}, {.gets = 100}, .sent = 200 * MB, 2 * MB},
        {IDLE,
         {.scans = 100, .scan_ms = 90, .scan_reply = 6 * MB},
         {.gets = 50},
         .sent = 600 * MB,
         6 * MB},
        {"Table b is slow: its reads take 800 ms on average, and return few rows.",
         .b = {.scans = 6, .scan_ms = 800, .scan_reply = 500}},
        /* One pause of the server. */
        {IDLE, .a = {.gets = 5, .get_ms = 401, .slowest_get = 2000}},
    };
    for (const Case *one = cases; one < cases + G_N_ELEMENTS(cases); one++) {
        OwnReads *own_reads = own_reads_new();
        ReadTracker *tracker = read_tracker_new(own_reads);
        g_autoptr(Load) load = new_load();
        g_autoptr(Page) nothing = page_new();
        gint64 began = monotonic_ms();
        take_reading(tracker, &(Case){0}, began, load);
        if (one->is_own)
            own_reads_add_page(own_reads, "a", nothing);
        take_reading(tracker, one, began + SECONDS * 1000L, load);
        read_tracker_fill(tracker, load);
        load_judge(load);
        g_assert_cmpstr(load->verdict.text, ==, one->verdict);
        read_tracker_free(tracker);
        own_reads_free(own_reads);
    }
}

#define REGION "t,a., row= b,1799062337510.71c65e03453deaa0e6510578f825ad4f."

static void test_the_page_of_logged_calls(void)
{
    g_auto(CallLog) log = call_log_new("rs1:1", NULL, TRUE);
    web_parse_call_log("<div id=\"tab_named_queue1\"><table></table><div id=\"tab_named_queue2\">"
                       "<tr><th>Response Size</th><th>Region Name</th><th>Param</th></tr>"
                       "<tr><td>5.72 MB</td><td>" REGION "</td><td>region= " REGION
                       ", row= a<b\\xFF\\x5C 1</td></tr><tr><td>cut off</td></tr></table>",
                       &log);
    g_assert_cmpuint(log.calls->len, ==, 1);
    const LoggedCall *call = &g_array_index(log.calls, LoggedCall, 0);
    g_assert_cmpint(call->bytes, ==, 5997854);
    g_assert_true(bytes_equal(logged_call_row(call, log.arena), bytes_of("a<b\xFF\\ 1")));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/reads/verdict", test_the_verdict);
    g_test_add_func("/reads/log", test_the_page_of_logged_calls);
    return g_test_run();
}
