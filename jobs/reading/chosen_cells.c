#include "jobs/reading/chosen_cells.h"

#include "base/error.h"
#include "jobs/core/job.h"
#include "keys/query/clock_time.h"

#define OVER_A_YEAR (G_GINT64_CONSTANT(400) * 24 * 60 * 60 * 1000)

void chosen_cells_clear(ChosenCells *chosen)
{
    g_clear_pointer(&chosen->filter, filter_unref);
    filter_needs_clear(&chosen->filter_needs);
    g_clear_pointer(&chosen->zone, g_time_zone_unref);
    g_clear_pointer(&chosen->arena, g_string_chunk_free);
}

static gboolean read_period(ChosenCells *chosen, const char *text, GError **error)
{
    gint64 now = calendar_now();
    Span later = {0};
    if (!clock_time_parse(text, chosen->zone, now, &chosen->period, error))
        return FALSE;
    chosen->has_period = TRUE;
    chosen->is_relative = !clock_time_parse(text, chosen->zone, now + OVER_A_YEAR, &later, NULL) ||
                          later.first != chosen->period.first || later.last != chosen->period.last;
    return TRUE;
}

static gboolean read_filter(ChosenCells *chosen, const char *text, GError **error)
{
    chosen->filter = filter_parse(text, error);
    if (!chosen->filter)
        return FALSE;
    chosen->arena = g_string_chunk_new(256);
    chosen->filter_needs = filter_needs_find(chosen->filter, chosen->arena);
    return TRUE;
}

gboolean chosen_cells_read(ChosenCells *chosen, const Request *request, gboolean shows_times,
                           GError **error)
{
    const CellOptions *options = OPTIONS_OF(request, CellOptions);
    gboolean lists_cells = job_takes(request->job, "timestamps");
    shows_times |= lists_cells && (options->timestamps || options->versions);
    if (options->zone && !options->written && !shows_times)
        return user_fail(error,
                         "--zone is for --written%s; the times in keys are in the scheme's zone",
                         lists_cells ? ", --timestamps and --versions" : "");
    chosen->versions = (guint)options->versions;
    chosen->timestamps = options->timestamps;
    chosen->zone = calendar_zone_parse(options->zone, error);
    return chosen->zone && (!options->written || read_period(chosen, options->written, error)) &&
           (!options->filter || !*options->filter || read_filter(chosen, options->filter, error));
}

gboolean chosen_cells_check_stateless(const ChosenCells *chosen, const char *reader, GError **error)
{
    return chosen->filter_needs.state == FILTER_HAS_NO_STATE ||
           user_fail(error,
                     "this filter depends on earlier rows, as PageFilter and WHILE do, and %s does "
                     "not read its rows in one scan. Use it in `scan`",
                     reader);
}

gboolean chosen_cells_check(const ChosenCells *chosen, const Source *source, Sink *sink,
                            GError **error)
{
    Scan scan = {0};
    chosen_cells_apply(chosen, &scan);
    if (!source_check_scan(source, &scan, error))
        return FALSE;
    if (chosen->has_period)
        written_say(chosen->period, chosen->zone, sink);
    if (chosen->has_period && source_service(source) && !source_can(source, SOURCE_SELECTS_BY_TIME))
        sink_optional_note(sink, NOTE_IF_IN_DOUBT, "written-here",
                           "--written is slower on %s, which also sends the older cells. A Thrift2 "
                           "gateway sends only the cells of the period",
                           source_service(source));
    return TRUE;
}

void chosen_cells_apply(const ChosenCells *chosen, Scan *scan)
{
    scan->typed_filter = chosen->filter;
    scan->filter_needs = chosen->filter_needs;
    scan->written = chosen->has_period ? &chosen->period : NULL;
    scan->versions = chosen->versions;
    /* The scan's own filter only saves work, and could hide cells that the user's must see. */
    if (chosen->filter_needs.input != FILTER_READS_ONE_CELL)
        scan->filter = BYTES_NONE;
    /* HBase cannot cut a row that a filter must see whole. And a column's versions stay together.
     */
    if (chosen->filter || chosen->versions > 1)
        scan->batch = 0;
}

void chosen_cells_show(const ChosenCells *chosen, Heading *heading)
{
    heading->timestamps = chosen->timestamps;
    heading->versions |= chosen->versions > 0;
    heading->zone = chosen->zone;
}

gboolean chosen_cells_drop_columns(const ChosenCells *chosen)
{
    return chosen->has_period || chosen->filter_needs.changes_rows;
}

gboolean chosen_cells_drop_rows(const ChosenCells *chosen)
{
    return chosen->has_period || chosen->filter;
}

Row chosen_cells_keep(const ChosenCells *chosen, const Row *row, GArray *cells)
{
    const Scan period = {.written = chosen->has_period ? &chosen->period : NULL};
    guint versions = 0; /* that are kept of the current column */
    g_array_set_size(cells, 0);
    for (guint i = 0; i < row->cell_count; i++) {
        const Cell *cell = &row->cells[i];
        if (!row_cell_is_older(row, i))
            versions = 0;
        if (scan_selects_cell(&period, cell) &&
            (!chosen->versions || versions++ < chosen->versions))
            g_array_append_vals(cells, cell, 1);
    }
    Row kept = *row;
    kept.cells = (const Cell *)cells->data;
    kept.cell_count = cells->len;
    return kept;
}
