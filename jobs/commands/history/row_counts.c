#include "jobs/commands/history/row_counts.h"

#include "base/error.h"
#include "base/format.h"
#include "jobs/output/heat_text.h"
#include "jobs/probe/past_writes.h"

enum {
    MAP_BANDS = 20
};

const JobColumn ROW_COUNTS_COLUMNS[] = {
    {.name = "time"}, {.name = "region"}, {.name = "rows"}, {0}};

void row_counts_clear(RowCounts *counts)
{
    g_free(counts->counts);
}

guint32 row_counts_at(const RowCounts *counts, guint region, guint step)
{
    return counts->counts[(gsize)region * counts->steps + step];
}

gint64 row_counts_time(const RowCounts *counts, guint step)
{
    return steps_start(&counts->times, step);
}

static gboolean count_rows(RowCounts *counts, Cursor *cursor, OlderVersions *older, Sink *sink,
                           GError **error)
{
    g_autofree guint64 *last_counted = g_new0(guint64, counts->steps); /* a row, for each step */
    g_autoptr(GString) key = g_string_new(NULL);
    guint64 rows = 0;
    guint step = 0; /* of the last cell, which the next often shares */
    Span step_span = {0, -1};
    GError *failure = NULL;
    for (const Row *row; (row = cursor_next(cursor, &failure));) {
        guint region = regions_find(counts->context->regions, row->key) - counts->first_region;
        rows += !bytes_equal(row->key, bytes_of_string(key)); /* a wide row comes in parts */
        bytes_append(g_string_truncate(key, 0), row->key);
        for (guint i = 0; region < counts->regions && i < row->cell_count; i++) {
            gint64 time = row->cells[i].timestamp;
            if (time < counts->period.first || time > counts->period.last)
                continue;
            if (time < step_span.first || time > step_span.last) {
                step = (guint)steps_index(&counts->times, time);
                step_span =
                    (Span){row_counts_time(counts, step), row_counts_time(counts, step + 1) - 1};
            }
            counts->counts[(gsize)region * counts->steps + step] += last_counted[step] != rows;
            last_counted[step] = rows;
        }
        older_versions_check(older, row);
        sink_progress(sink, (double)region / counts->regions, rows, "rows counted");
    }
    sink_end_progress(sink);
    return call_succeeded(&failure, error);
}

gboolean row_counts_read(RowCounts *counts, Sink *sink, GError **error)
{
    const Context *context = counts->context;
    guint last = counts->first_region + counts->regions - 1;
    Scan scan = {.table = context->table,
                 .start = regions_at(context->regions, counts->first_region)->start,
                 .stop = regions_at(context->regions, last)->end};
    OlderVersions older = {.source = context->source, .cancellable = context->cancellable};
    if (!past_writes_prepare(&scan, &counts->period, &older, error))
        return FALSE;
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    cursor_add_by_region(scans, &(CursorScan){.scan = scan}, context->regions);
    Reader reader = context_reader(context, sink);
    reader.options.cautious = !scan.batch;
    g_autoptr(Cursor) cursor =
        cursor_new(context->source, scans, &reader.options, context->cancellable);
    counts->counts = g_new0(guint32, (gsize)counts->regions * counts->steps);
    if (!count_rows(counts, cursor, &older, sink, error))
        return FALSE;
    if (older.may_be_missed)
        sink_finding(
            sink, FINDING_REJECTED, "versions",
            "the counts may be too low: Thrift1 gives only the newest version of each cell, and "
            "this table may keep more; connect through Thrift2, or with no gateway");
    return TRUE;
}

gboolean row_counts_list(const RowCounts *counts, Sink *sink, GError **error)
{
    sink_begin(sink, &(Heading){.columns = ROW_COUNTS_COLUMNS});
    for (guint step = 0; step < counts->steps; step++)
        for (guint region = 0; region < counts->regions; region++) {
            guint32 rows = row_counts_at(counts, region, step);
            const Datum row[] = {datum_number(row_counts_time(counts, step)),
                                 datum_number(counts->first_region + region), datum_number(rows)};
            if (rows && !sink_row(sink, row, error))
                return FALSE;
        }
    return TRUE;
}

/* A load whose write rates are the counts. The caller owns a reference. */
static Load *as_load(const RowCounts *counts)
{
    g_autoptr(Regions) regions = regions_new();
    for (guint i = 0; i < counts->regions; i++) {
        const Region *region = regions_at(counts->context->regions, counts->first_region + i);
        regions_add(regions, region->start, region->end, BYTES_NONE, BYTES_NONE);
    }
    g_autoptr(Layout) layout = layout_new();
    layout_add_table(layout, counts->context->table, regions);
    g_autoptr(Sample) now = sample_new(counts->period.first, layout);
    Load *load = load_new(now);
    for (guint step = 0; step < counts->steps; step++) {
        Sample *sample = sample_new(row_counts_time(counts, step), layout);
        for (guint i = 0; i < counts->regions; i++)
            sample->rates[MEASURE_WRITES][i] = (float)row_counts_at(counts, i, step);
        g_ptr_array_add(load->history, sample);
    }
    return load;
}

static guint32 highest_in(const RowCounts *counts, const Band *band)
{
    guint32 highest = 0;
    for (guint region = band->first; region < band->first + band->count; region++)
        for (guint step = 0; step < counts->steps; step++)
            highest = MAX(highest, row_counts_at(counts, region, step));
    return highest;
}

gboolean row_counts_draw(const RowCounts *counts, Sink *sink, GError **error)
{
    gboolean in_unicode = g_get_charset(NULL);
    g_autoptr(Load) load = as_load(counts);
    g_autoptr(Heat) heat = heat_new(load, &(HeatRequest){.measure = MEASURE_WRITES,
                                                         .bands = MAP_BANDS,
                                                         .columns = ROW_COUNTS_MAP_WIDTH,
                                                         .end = counts->steps,
                                                         .kind = HEAT_OF_COUNTS});
    g_autofree char *axis = heat_text_axis(heat, counts->zone);
    const JobColumn columns[] = {
        {.name = "region"}, {.name = "peak"}, {.name = "map", .title = axis}, {0}};
    sink_begin(sink, &(Heading){.columns = columns});
    for (guint i = 0; i < heat->bands->len; i++) {
        const Band *band = heat_band(heat, i);
        guint first = counts->first_region + band->first;
        g_autofree char *line = heat_text_line(heat, i, in_unicode);
        const Datum row[] = {{DATUM_RANGE, .number = first, .last = first + band->count - 1},
                             datum_number(highest_in(counts, band)),
                             datum_text(line)};
        if (!sink_row(sink, row, error))
            return FALSE;
    }
    g_autofree char *legend = heat_text_legend(heat, in_unicode);
    sink_finding(
        sink, FINDING_NOTE, "legend", "rows in one region and step: %s%s%s", legend,
        heat->bands->len < counts->regions ? ". A line of several regions shows their mean" : "",
        heat->samples_per_column > 1 ? ". A column shows the highest of several steps" : "");
    return TRUE;
}
