#include "jobs/probe/markers.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "jobs/probe/collect.h"
#include "keys/shell.h"

enum {
    FIRST_ROWS = 20,
    PAGE_CELLS = 10000,
    MOST_CELLS = 300000,
    MOST_BYTES = 16 << 20,
    FEWEST_MARKERS = 1000,
};

typedef struct {
    gint64 stored, live; /* cells */
    gint64 markers;
} Counts;

/* A gateway shows a marker as a put with no value. */
static gint64 count_markers(const Page *page, gboolean has_kinds)
{
    gint64 count = 0;
    for (guint i = 0; i < page->cells->len; i++) {
        const Cell *cell = &g_array_index(page->cells, Cell, i);
        count += has_kinds ? cell->kind != CELL_PUT
                           : bytes_equal(cell->value, (Bytes){"\0\0\0\0", sizeof(guint32)});
    }
    return count;
}

static gboolean are_the_cause(Counts counts)
{
    return counts.markers >= FEWEST_MARKERS && counts.stored >= 2 * counts.live;
}

/* Counts one page, and moves the scan's start past it. FALSE at the end, and after a failure. */
static gboolean count_page(Source *source, Scan *scan, guint *rows, Counts *counts,
                           ProbedKeys *state, GCancellable *cancellable)
{
    Scan raw = *scan;
    raw.with_hidden = TRUE;
    raw.raw = source_can(source, SOURCE_SCANS_RAW);
    g_autoptr(Page) stored = source_fetch(source, &raw, *rows, cancellable, &state->failure);
    if (!stored || stored->rows->len == 0)
        return FALSE;
    Scan plain = *scan;
    plain.stop = scan_next_key(scan, page_row(stored, stored->rows->len - 1)->key, state->arena);
    g_autoptr(Page) live = source_fetch(source, &plain, *rows, cancellable, &state->failure);
    if (!live)
        return FALSE;
    counts->stored += stored->cells->len;
    counts->live += live->cells->len;
    counts->markers += MAX(count_markers(stored, raw.raw) - count_markers(live, raw.raw), 0);
    scan->start = plain.stop;
    *rows = (guint)MAX((guint64)PAGE_CELLS * stored->rows->len / MAX(stored->cells->len, 1), 1);
    return stored->more;
}

static void advise(const Probe *probe, Counts counts, const char *where, ProbeReport *report)
{
    const Region *region = topology_place(probe->load->topology, probe->place)->region;
    g_autoptr(GString) name = g_string_new(NULL);
    shell_append_string(name, bytes_of(region->name ? region->name : report->texts[REPORT_TABLE]));
    probe_report_set(report, REPORT_CAUSE, CAUSE_MARKERS);
    probe_report_set(
        report, REPORT_MEANING,
        "Reads here must pass delete markers. A raw scan of %s cells from %s found %s "
        "markers, and %s live %s.",
        format_count((double)counts.stored).text, where, format_count((double)counts.markers).text,
        format_count((double)counts.live).text, plural((double)counts.live, "cell", "cells"));
    probe_report_set(report, REPORT_NEXT,
                     "Flush the region and run a major compaction, which removes them. If they "
                     "come back, have the reader start after the deleted rows.");
    probe_report_set(report, REPORT_SHELL, "flush %s; major_compact %s", name->str, name->str);
}

gboolean markers_explain(const Probe *probe, Bytes start, gint64 deadline, ProbeReport *report,
                         GString *found)
{
    const Region *region = topology_place(probe->load->topology, probe->place)->region;
    g_auto(ChildCancellable) budget = child_cancellable_until(probe->cancellable, deadline);
    g_auto(ProbedKeys) state = probed_keys_new();
    gboolean has_start = start.length && region_holds(region, start);
    Scan scan = {.table = topology_table_of(probe->load->topology, probe->place)->name,
                 .start = has_start ? start : region->start,
                 .stop = region->end,
                 .lengths_only = TRUE,
                 .batch = SCAN_PART_CELLS,
                 .most_bytes = MOST_BYTES};
    Counts counts = {0};
    Pace pace = {.deadline = deadline};
    guint rows = FIRST_ROWS;
    gint64 began = g_get_monotonic_time();
    while (count_page(probe->source, &scan, &rows, &counts, &state, budget.own) &&
           !are_the_cause(counts) && counts.stored < MOST_CELLS &&
           pace_rest(&pace, began, &state, budget.own))
        began = g_get_monotonic_time();

    g_autofree char *where = has_start ? escape(start, ESCAPE_KEY) : g_strdup("the region's start");
    if (are_the_cause(counts)) {
        advise(probe, counts, where, report);
    } else if (state.failure && counts.stored == 0) {
        g_autofree char *reason = escape(bytes_of(state.failure->message), ESCAPE_MESSAGE);
        g_string_printf(found,
                        "Delete markers are a possible cause, but a raw scan failed: %s. To check, "
                        "scan the region in `hbase shell` with {RAW => true, LIMIT => 1000}.",
                        error_is_cancel(state.failure) ? "it ran out of time" : reason);
    } else {
        g_string_printf(found, "A raw scan of %s %s from %s found %s delete %s.",
                        format_count((double)counts.stored).text,
                        plural((double)counts.stored, "cell", "cells"), where,
                        counts.markers ? format_count((double)counts.markers).text : "no",
                        plural((double)counts.markers, "marker", "markers"));
    }
    return are_the_cause(counts);
}
