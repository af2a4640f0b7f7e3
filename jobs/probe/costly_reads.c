#include "jobs/probe/costly_reads.h"

#include "base/escape.h"
#include "base/format.h"
#include "cluster/load/live.h"
#include "jobs/probe/collect.h"
#include "jobs/probe/costly_calls.h"
#include "jobs/probe/markers.h"

static const CostlyRow *row_at(const CostlyCalls *costly, guint index)
{
    return &g_array_index(costly->rows, CostlyRow, index);
}

/* The figures of the probe's table on its region's server, or else of no known table; or NULL. */
static const TableReads *find_part(const Probe *probe)
{
    const Load *load = probe->load;
    const TableReads *found = NULL;
    for (guint i = 0; !load->problem && i < load->reads->len; i++) {
        const TableReads *part = load_reads_at(load, i);
        gboolean is_ours = part->table == (int)topology_place(load->topology, probe->place)->table;
        gboolean has_trouble = reads_trouble(load_whole_reads(load, part)) != READS_FINE &&
                               (part->reads.large_bytes > 0 || part->reads.slow_ms > 0);
        /* A hot region is not to be blamed for reads that may be another table's. */
        gboolean may_be_ours = part->table < 0 && (probe->reach != REACH_REGION ||
                                                   !load->regions[probe->place].hot[MEASURE_READS]);
        if ((int)part->server == load->regions[probe->place].server && has_trouble &&
            (is_ours || (may_be_ours && !found)))
            found = part;
    }
    return found;
}

/* Lists the rows of the report's region. */
static void rank(const Probe *probe, const CostlyCalls *costly, ProbeReport *report)
{
    HotKeys *ranking = &report->ranking;
    g_autoptr(GArray) one = g_array_new(FALSE, FALSE, sizeof(TimedKey));
    for (guint i = 0; i < costly->rows->len; i++) {
        const CostlyRow *row = row_at(costly, i);
        ranking->rows += row->calls;
        ranking->groups++;
        if (row->place != probe->place || !row->key.length ||
            ranking->top_count == HOT_KEYS_MAX_GROUPS)
            continue;
        g_array_append_vals(g_array_set_size(one, 0), &(TimedKey){row->key, 0}, 1);
        KeyGroup *group = &ranking->top[ranking->top_count++];
        *group = hot_keys_make(probe->scheme, one, 0, report->arena).top[0];
        group->key = bytes_copy(report->arena, row->key);
        group->is_one_row = TRUE;
        group->rows = row->calls;
    }
    report->client = clients_main(costly->clients, costly->calls, report->arena);
}

static void advise_large_rows(const CostlyCalls *costly, ProbeReport *report)
{
    const CostlyRow *row = row_at(costly, 0);
    g_autofree char *key = escape(row->key, ESCAPE_KEY);
    g_autoptr(GString) text = g_string_new(NULL);
    guint others = costly->rows->len - 1;
    if (costly->measured && costly->measured_all && !others)
        g_string_printf(text, "Gets go to this region. Its only large row is %s, which has %s.",
                        key, format_size(row->bytes).text);
    else if (costly->measured)
        g_string_printf(text,
                        "Gets go to this region. It has %s%u large %s, such as %s, which has %s.",
                        costly->measured_all ? "" : "at least ", others + 1,
                        plural(others + 1, "row", "rows"), key, format_size(row->bytes).text);
    else if (row->bytes < 0)
        g_string_printf(text, "Gets read the row %s, whose size could not be read.", key);
    else
        g_string_printf(text, "Gets read the row %s, which has %s.", key,
                        format_size(row->bytes).text);
    if (others && !costly->measured)
        g_string_append_printf(text, " %u more large %s read too.", others,
                               plural(others, "row was", "rows were"));
    probe_report_set(report, REPORT_CAUSE, "large-row");
    probe_report_set(report, REPORT_MEANING, "%s", text->str);
    probe_report_set(report, REPORT_NEXT,
                     "Let the application cache it, or ask only for the columns that it needs. A "
                     "large value belongs in a family of its own, or outside HBase.");
}

static void advise_slow_reads(const CostlyCalls *costly, const Reads *reads, const char *markers,
                              ProbeReport *report)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "The table's reads take %s ms on average, and return few rows.",
                    format_count(round(reads->slow_ms)).text);
    g_autofree char *key =
        report->ranking.top_count ? escape(row_at(costly, 0)->key, ESCAPE_KEY) : NULL;
    if (key)
        g_string_append_printf(text, " They most often begin at the row %s.", key);
    probe_report_set(report, REPORT_CAUSE, CAUSE_SLOW);
    probe_report_set(report, REPORT_MEANING, "%s %s", text->str, markers);
    probe_report_set(report, REPORT_NEXT,
                     "Find the application that reads, and look at its filter and its bounds. "
                     "`health` checks the table for wide rows, many files and low locality.");
}

static void explain_no_row(const Probe *probe, const CostlyCalls *costly, gboolean log_has_region,
                           ProbeReport *report)
{
    g_autofree char *reason =
        costly->failure ? escape(bytes_of(costly->failure->message), ESCAPE_MESSAGE) : NULL;
    probe_report_set(report, REPORT_CAUSE, CAUSE_INCONCLUSIVE);
    probe_report_set(report, REPORT_MEANING, "Inconclusive. %s, but %s%s.",
                     log_has_region ? "The log has large batches of gets to this region"
                                    : "The table's reads are heavy",
                     reason ? "calls in flight could not be read: "
                            : "no get of a large row was seen in flight",
                     reason ? reason : "");
    probe_report_set(report, REPORT_NEXT,
                     "Probe again with %s. `count --by row` lists the largest rows.",
                     probe->reach == REACH_REGION ? "no region named" : "a longer --budget");
}

static void set_evidence(const CostlyCalls *costly, gboolean is_logged, const GError *log_failure,
                         ProbeReport *report)
{
    const char *kind = costly->trouble == READS_HEAVY ? "large" : "slow";
    const char *calls = plural(costly->calls, "call", "calls");
    if (is_logged) {
        probe_report_set(report, REPORT_EVIDENCE, "the %s log of %s (%u recent %s)", kind,
                         costly->server->name, costly->calls, calls);
        probe_report_set(report, REPORT_LIMITS,
                         "The log holds only the last calls that were over the server's limit.");
        return;
    }
    if (costly->measured)
        probe_report_set(report, REPORT_EVIDENCE, "its read rate, and the sizes of %s %s (%s)",
                         format_count(costly->measured).text,
                         plural(costly->measured, "row", "rows"),
                         costly->measured_all ? "complete" : "the first");
    else
        probe_report_set(report, REPORT_EVIDENCE, "reads in flight (%u %s in %s polls)",
                         costly->calls, calls, format_count(costly->polls).text);
    g_autofree char *reason =
        log_failure ? escape(bytes_of(log_failure->message), ESCAPE_MESSAGE) : NULL;
    g_autoptr(GString) limits = g_string_new(
        costly->measured ? "No call in flight was seen to read a large row."
                         : "Calls in flight show which rows are read most, but not how often.");
    if (reason)
        g_string_append_printf(limits, " The %s log could not be read: %s.", kind, reason);
    else if (costly->probe->source->live->read_call_log)
        g_string_append_printf(
            limits, " The %s log named no row: it is off, or its limit is higher.", kind);
    probe_report_set(report, REPORT_LIMITS, "%s", limits->str);
}

ProbeReport *costly_reads_probe(const Probe *probe, gint64 deadline)
{
    const Load *load = probe->load;
    const TableReads *part = find_part(probe);
    const RegionLoad *region = &load->regions[probe->place];
    /* Where the servers give no bytes, their log may still show large gets. */
    gboolean is_guess = !part && region->server >= 0 && !region->hot[MEASURE_READS] &&
                        !region->hot[MEASURE_FILTERED] && load->reads_state == READS_READY &&
                        isnan(load_server(load, (guint)region->server)->reads.bytes);
    if (probe->measure != MEASURE_READS || (!part && !is_guess))
        return NULL;
    g_auto(CostlyCalls) costly =
        costly_calls_new(probe, part ? reads_trouble(load_whole_reads(load, part)) : READS_HEAVY);
    gboolean is_heavy = costly.trouble == READS_HEAVY;
    gboolean is_logged = costly_calls_read_log(&costly, part_until(deadline, 0.5));
    if (is_guess && !is_logged)
        return NULL;

    Probe found = *probe;
    gboolean log_has_region = costly.rows->len > 0;
    found.place = log_has_region ? row_at(&costly, 0)->place : probe->place;
    g_autoptr(GError) log_failure = g_steal_pointer(&costly.failure);
    if (is_logged || costly_calls_poll(&costly, part_until(deadline, 0.5)))
        found.place = row_at(&costly, 0)->place;
    /* A get from the cache may be too quick to be seen in flight. */
    else if (is_heavy && (log_has_region || load_rate(load, found.place, MEASURE_READS) > 0))
        costly_calls_measure_region(&costly, found.place, deadline);
    ProbeReport *report = probe_begin_report(&found);
    rank(&found, &costly, report);
    set_evidence(&costly, is_logged, log_failure, report);

    g_autoptr(GString) markers = g_string_new(NULL);
    if (is_heavy && report->ranking.top_count)
        advise_large_rows(&costly, report);
    else if (is_heavy)
        explain_no_row(probe, &costly, log_has_region, report);
    else if (!markers_explain(&found, report->ranking.top[0].key, deadline, report, markers))
        advise_slow_reads(&costly, &part->reads, markers->str, report);
    return report;
}
