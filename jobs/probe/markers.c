#include "jobs/probe/markers.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "jobs/probe/collect.h"
#include "jobs/sample/cell_run.h"
#include "keys/shell.h"

enum {
    RUN_CELLS = 10000,
    MOST_CELLS = 300000,
};

/* Counts one run, and moves the range's start past it. FALSE at the end, and after a failure. */
static gboolean count_run(Sampler *sampler, SampleRange *range, CellCounts *counts,
                          GStringChunk *arena)
{
    g_autoptr(CellRun) run = cell_run_read(sampler, *range, RUN_CELLS, RUN_CELLS);
    if (!run || run->stored->rows->len == 0)
        return FALSE;
    cell_counts_add(counts, cell_run_count(run));
    range->low = bytes_next_key(arena, cell_run_last_key(run));
    return !run->is_last;
}

static void advise(const Probe *probe, CellCounts counts, const char *where, ProbeReport *report)
{
    const Region *region = topology_place(probe->load->topology, probe->place)->region;
    g_autoptr(GString) name = g_string_new(NULL);
    shell_append_string(name, bytes_of(region->name ? region->name : report->texts[REPORT_TABLE]));
    probe_report_set(report, REPORT_CAUSE, CAUSE_MARKERS);
    probe_report_set(
        report, REPORT_MEANING,
        "Reads in this region must skip delete markers. A raw scan of %s cells from %s found %s "
        "markers, and %s live %s.",
        format_count((double)counts.stored).text, where, format_count((double)counts.markers).text,
        format_count((double)counts.live).text, plural((double)counts.live, "cell", "cells"));
    probe_report_set(report, REPORT_NEXT,
                     "Flush the region and run a major compaction, which removes them. If they "
                     "come back, let the application start its scans after the deleted rows.");
    probe_report_set(report, REPORT_SHELL, "flush %s; major_compact %s", name->str, name->str);
}

gboolean markers_explain(const Probe *probe, Bytes start, gint64 deadline, ProbeReport *report,
                         GString *found)
{
    const Region *region = topology_place(probe->load->topology, probe->place)->region;
    g_auto(ChildCancellable) budget = child_cancellable_until(probe->cancellable, deadline);
    g_auto(ProbedKeys) state = probed_keys_new();
    gboolean has_start = start.length && region_holds(region, start);
    const char *table = topology_table_of(probe->load->topology, probe->place)->name;
    g_auto(Sampler) sampler = sampler_new(probe->source, table, NULL, budget.own);
    SampleRange range = {has_start ? start : region->start, region->end};
    CellCounts counts = {0};
    Pace pace = {.deadline = deadline};
    gint64 began = g_get_monotonic_time();
    while (count_run(&sampler, &range, &counts, state.arena) && !cell_counts_slow_reads(counts) &&
           counts.stored < MOST_CELLS && pace_rest(&pace, began, &state, budget.own))
        began = g_get_monotonic_time();

    g_autofree char *where = has_start ? escape(start, ESCAPE_KEY) : g_strdup("the region's start");
    if (cell_counts_slow_reads(counts)) {
        advise(probe, counts, where, report);
    } else if (sampler.failure && counts.stored == 0) {
        g_autofree char *reason = escape(bytes_of(sampler.failure->message), ESCAPE_MESSAGE);
        g_string_printf(found,
                        "Delete markers are a possible cause, but a raw scan failed: %s. To check, "
                        "scan the region in `hbase shell` with {RAW => true, LIMIT => 1000}.",
                        error_is_cancel(sampler.failure) ? "it ran out of time" : reason);
    } else {
        g_string_printf(found, "A raw scan of %s %s from %s found %s delete %s.",
                        format_count((double)counts.stored).text,
                        plural((double)counts.stored, "cell", "cells"), where,
                        counts.markers ? format_count((double)counts.markers).text : "no",
                        plural((double)counts.markers, "marker", "markers"));
    }
    return cell_counts_slow_reads(counts);
}
