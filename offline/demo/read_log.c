#include "offline/demo/read_log.h"

#include <string.h>

#include "cluster/load/measurement.h"

static void add(ReadLog *log, HistogramKind kind, gint64 value)
{
    log->of[kind].count++;
    log->of[kind].new_count++;
    log->of[kind].new_sum += value;
    log->of[kind].new_highest = MAX(log->of[kind].new_highest, value);
    log->of[kind].by_value[MIN(value, READ_LOG_MOST_MS)]++;
}

void read_log_add_get(ReadLog *log, gsize bytes, gint64 began)
{
    add(log, HISTOGRAM_GET_TIME, (g_get_monotonic_time() - began) / 1000);
    add(log, HISTOGRAM_GET_BLOCKS, (gint64)bytes);
    log->bytes += (gint64)bytes;
}

void read_log_add_scan(ReadLog *log, gsize bytes, gint64 began)
{
    add(log, HISTOGRAM_SCAN_TIME, (g_get_monotonic_time() - began) / 1000);
    add(log, HISTOGRAM_SCAN_SIZE, (gint64)bytes);
    add(log, HISTOGRAM_SCAN_BLOCKS, (gint64)bytes);
    log->bytes += (gint64)bytes;
}

static double find_percentile_99(const guint32 *by_value, gint64 count)
{
    guint value = 0;
    for (gint64 seen = by_value[0]; seen * 100 < count * 99;)
        seen += by_value[++value];
    return value;
}

void read_log_report(ReadLog *log, const char *table, ServerCounters *server)
{
    TableCounters counters = {.block_bytes = log->bytes, .clock = -1};
    for (HistogramKind kind = 0; kind < HISTOGRAM_COUNT; kind++) {
        gint64 count = log->of[kind].count;
        counters.of[kind] = (Histogram){
            count, (double)log->of[kind].new_sum / (double)MAX(log->of[kind].new_count, 1),
            (double)log->of[kind].new_highest,
            find_percentile_99(log->of[kind].by_value, log->of[kind].new_count)};
        memset(&log->of[kind], 0, sizeof log->of[kind]);
        log->of[kind].count = count;
    }
    server->fetched = monotonic_ms();
    g_hash_table_insert(server->tables, g_strdup(table), g_memdup2(&counters, sizeof counters));
}
