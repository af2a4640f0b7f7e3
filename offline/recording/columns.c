#include "offline/recording/columns.h"

typedef struct {
    Database *database;
    const PastRegions *regions;
    Steps steps; /* from the first column */
    gint64 began, ended;
    guint count;
    Sample **samples; /* NULL where nothing was found */
} Columns;

/* The column of a time, or the nearest one. */
static guint index_of(const Columns *columns, gint64 time)
{
    return (guint)steps_index(&columns->steps, CLAMP(time, columns->began, columns->ended - 1));
}

static Sample *need_column(const Columns *columns, guint index)
{
    if (!columns->samples[index])
        columns->samples[index] =
            sample_new(steps_start(&columns->steps, index), columns->regions->topology);
    return columns->samples[index];
}

static void add_row(const Columns *columns, const StoredSample *row)
{
    /* A row often begins just before a column does. That little is not counted. */
    gint64 from = row->began + MIN(row->ended - row->began, columns->steps.length) / 2;
    if (from >= columns->ended)
        return;
    g_autoptr(Sample) peaks = past_regions_sample(columns->regions, row, TRUE);
    gsize count = (gsize)peaks->topology->places->len * MEASURE_COUNT;
    for (guint i = index_of(columns, from); i <= index_of(columns, row->ended - 1); i++) {
        float *rates = need_column(columns, i)->store;
        for (gsize j = 0; j < count; j++)
            if (peaks->store[j] > rates[j] || isnan(rates[j]))
                rates[j] = peaks->store[j];
    }
}

static void add_rows(const Columns *columns, gint64 step, gint64 after, gint64 before)
{
    g_auto(StoredSample) row = stored_sample_new();
    g_autoptr(Statement) rows = samples_query(columns->database, step, MAX(after, columns->began),
                                              MIN(before, columns->ended));
    while (samples_next(columns->database, rows, FALSE, &row))
        add_row(columns, &row);
}

/* Reads the longest step that fits in a column, and finer ones before and after the rows of that.
 */
static void add_levels(const Columns *columns)
{
    gint64 read_from = G_MAXINT64;
    gint64 read_to = 0;
    for (guint level = SAMPLE_LEVELS; level-- > 0;) {
        gint64 step = SAMPLE_STEPS[level];
        Extent extent =
            step <= columns->steps.length ? samples_extent(columns->database, step) : (Extent){0};
        if (!extent.ended)
            continue;
        add_rows(columns, step, 0, read_from);
        if (read_to)
            add_rows(columns, step, read_to, G_MAXINT64);
        read_from = MIN(read_from, extent.began);
        read_to = MAX(read_to, extent.ended);
    }
}

/* A gap has columns too, in which every rate is unknown. */
static void add_gaps(const Columns *columns)
{
    g_autoptr(Statement) rows = database_query(
        columns->database, "SELECT began, ended FROM gaps WHERE ended > ? AND began < ?",
        SQL_VALUES(sql_number(columns->began), sql_number(columns->ended)));
    while (database_next(columns->database, rows))
        for (guint i = index_of(columns, column_time(rows, 0));
             i <= index_of(columns, column_time(rows, 1) - 1); i++)
            need_column(columns, i);
}

/* Shorter columns must match the stored summaries, whose hours are those of UTC. */
Steps columns_steps(const PastRequest *request)
{
    return steps_round(request->step > HOUR_MS ? request->zone : NULL, request->time,
                       request->step);
}

GPtrArray *columns_read(Database *database, PastRegions *regions, const PastRequest *request,
                        guint *current)
{
    Columns columns = {database, regions, columns_steps(request),
                       .count = request->before + 1 + request->after};
    columns.steps.origin -= request->before * request->step;
    columns.began = steps_start(&columns.steps, 0);
    columns.ended = steps_start(&columns.steps, columns.count);
    columns.samples = g_new0(Sample *, columns.count);
    past_regions_add_others(regions, database, request->time,
                            (Span){columns.began - HOUR_MS, columns.ended});
    add_levels(&columns);
    add_gaps(&columns);
    need_column(&columns, request->before);

    guint first = request->before;
    while (first > 0 && columns.samples[first - 1])
        first--;
    *current = request->before - first;
    GPtrArray *history = g_ptr_array_new_with_free_func((GDestroyNotify)sample_unref);
    for (guint i = first; i < columns.count && columns.samples[i]; i++)
        g_ptr_array_add(history, g_steal_pointer(&columns.samples[i]));
    for (guint i = 0; i < columns.count; i++)
        g_clear_pointer(&columns.samples[i], sample_unref);
    g_free((gpointer)columns.samples);
    return history;
}
