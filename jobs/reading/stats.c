#include "jobs/reading/stats.h"

#include "base/error.h"
#include "base/format.h"

gboolean stats_check(const Source *source, GError **error)
{
    return (source->reader && source->reader->costs) ||
           user_fail(error, "--stats needs figures that only region servers give; connect with -c "
                            "hbase+rpc://MASTER or hbase+zk://HOST");
}

Stats stats_start(const Source *source)
{
    return (Stats){source, read_costs_since(source->reader->costs, &(ReadCosts){0})};
}

void stats_report(const Stats *stats, Sink *sink)
{
    if (!stats->source)
        return;
    ReadCosts costs = read_costs_since(stats->source->reader->costs, &stats->before);
    double calls = (double)costs.calls;
    double rows = (double)costs.rows_read;
    sink_finding(sink, FINDING_NOTE, "stats",
                 "%s %s; the servers read %s %s, filtered %s, and sent %s bytes",
                 format_count(calls).text, plural(calls, "call", "calls"), format_count(rows).text,
                 plural(rows, "row", "rows"), format_count((double)costs.rows_filtered).text,
                 format_count((double)costs.bytes).text);
}
