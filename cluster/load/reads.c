#include "cluster/load/reads.h"

enum {
    FEWEST_SLOW_CALLS = 3,
    LITTLE_PER_MS = 50, /* bytes returned; an export gives thousands */
};

Reads reads_of_figures(const double *figures)
{
    gboolean has_large = figures[2] > 0 && figures[3] > 0 && figures[3] / figures[2] < 0x1p62;
    return (Reads){figures[0], figures[1], has_large ? figures[2] : 0, has_large ? figures[3] : 0,
                   fmax(figures[4], 0)};
}

ReadTrouble reads_trouble(const Reads *reads)
{
    if (reads->large_bytes >= HEAVY_RATE)
        return READS_HEAVY;
    return reads->slow_ms > 0 ? READS_SLOW : READS_FINE;
}

gboolean reads_are_worse(const Reads *a, const Reads *b)
{
    if (reads_trouble(a) != reads_trouble(b))
        return reads_trouble(a) > reads_trouble(b);
    return reads_trouble(a) == READS_SLOW ? a->slow_ms > b->slow_ms
                                          : a->large_bytes > b->large_bytes;
}

void reads_add(Reads *total, const Reads *more)
{
    if (!isnan(more->bytes))
        total->bytes = fmax(total->bytes, 0) + more->bytes;
    total->read_ms = fmax(total->read_ms, more->read_ms);
    total->large_gets += more->large_gets;
    total->large_bytes += more->large_bytes;
    total->slow_ms = fmax(total->slow_ms, more->slow_ms);
}

/* The mean time if it is slow, and else 0. The slowest call is left out, since one pause of the
 * server would otherwise make a quiet table slow. */
static double slow_mean(const Histogram *times, double calls)
{
    double mean = (times->mean * calls - times->highest) / fmax(calls - 1, 1);
    return calls >= FEWEST_SLOW_CALLS && mean >= SLOW_CALL_MS ? times->mean : 0;
}

static double find_slow_ms(const TableCounters *now, double gets, double scans)
{
    const Histogram *scan_time = &now->of[HISTOGRAM_SCAN_TIME];
    gboolean scans_return_little =
        now->of[HISTOGRAM_SCAN_SIZE].mean < LITTLE_PER_MS * scan_time->mean;
    return fmax(slow_mean(&now->of[HISTOGRAM_GET_TIME], gets),
                scans_return_little ? slow_mean(scan_time, scans) : 0);
}

Reads reads_between(const TableCounters *before, const TableCounters *now, gint64 elapsed)
{
    double calls[HISTOGRAM_COUNT];
    double sums[HISTOGRAM_COUNT];
    for (HistogramKind kind = 0; kind < HISTOGRAM_COUNT; kind++) {
        /* The counters start again when the table leaves the server. */
        if (now->of[kind].count < before->of[kind].count)
            return READS_UNKNOWN;
        calls[kind] = (double)(now->of[kind].count - before->of[kind].count);
        sums[kind] = calls[kind] * now->of[kind].mean;
    }
    double seconds = (double)elapsed / 1000;
    double gets = calls[HISTOGRAM_GET_TIME];
    double scans = calls[HISTOGRAM_SCAN_TIME];
    Reads reads = {.read_ms = fmax(gets > 0 ? now->of[HISTOGRAM_GET_TIME].percentile_99 : NAN,
                                   scans > 0 ? now->of[HISTOGRAM_SCAN_TIME].percentile_99 : NAN),
                   .slow_ms = find_slow_ms(now, gets, scans)};
    /* What scans return beyond the blocks that they read comes from memstores. */
    double from_memstores = fmax(sums[HISTOGRAM_SCAN_SIZE] - sums[HISTOGRAM_SCAN_BLOCKS], 0);
    double blocks = fmax((double)(now->block_bytes - before->block_bytes), 0);
    /* Gets that read no block, or whose blocks are not counted, have read an unknown amount. */
    reads.bytes =
        gets > 0 && blocks + from_memstores == 0 ? NAN : (blocks + from_memstores) / seconds;
    double get_bytes = fmin(sums[HISTOGRAM_GET_BLOCKS], blocks);
    if (gets > 0 && get_bytes >= LARGE_GET * gets) {
        reads.large_gets = gets / seconds;
        reads.large_bytes = get_bytes / seconds;
    }
    return reads;
}

gboolean reads_may_have_trouble(const TableCounters *now)
{
    return now->of[HISTOGRAM_GET_BLOCKS].mean >= LARGE_GET ||
           find_slow_ms(now, (double)now->of[HISTOGRAM_GET_TIME].count,
                        (double)now->of[HISTOGRAM_SCAN_TIME].count) > 0;
}
