#include "base/error.h"
#include "jobs/core/job.h"
#include "jobs/monitoring/load_samples.h"
#include "jobs/monitoring/past.h"

typedef struct {
    const char *versus;
} Options;

static const Option OPTIONS[] = {
    SAMPLING_OPTIONS,
    LIMIT_OPTION("only the N busiest regions of each sample"),
    AT_OPTIONS,
    {"versus", 0, "TIME", "add the rates at this moment of the recording",
     TEXT_IN(Options, versus)},
    {0},
};

static const JobColumn COLUMNS[] = {
    {.name = "sample"},
    {.name = "table"},
    {.name = "region"},
    {.name = "start", .show = SHOW_IF_ROOM},
    {.name = "end", .show = SHOW_IN_JSONL},
    {.name = "name", .show = SHOW_IN_JSONL},
    {.name = "server"},
    {.name = "reads"},
    {.name = "writes"},
    {.name = "hot"},
    {.name = "state"},
    {.name = "age", .show = SHOW_IF_ROOM},
    {.name = "filtered"},
    {.name = "size", .show = SHOW_IF_ROOM},
    {.name = "size_is", .show = SHOW_IF_ROOM},
    {0},
};

enum {
    FIRST_PAST_COLUMN = G_N_ELEMENTS(COLUMNS) - 2, /* they go before size_is */
    MOST_PAST_COLUMNS = 2 * MEASURE_COUNT
};

/* A column of rates from a recording. */
typedef struct {
    const Sample *sample;
    Measure measure;
} PastColumn;

typedef struct {
    Sampling sampling;
    GArray *columns; /* of JobColumn */
    PastColumn past_columns[MOST_PAST_COLUMNS];
    guint past_count;
    PastLoad *moment, *versus; /* each may be NULL */
} Top;

static void top_clear(Top *top)
{
    sampling_clear(&top->sampling);
    g_array_unref(top->columns);
    g_clear_pointer(&top->moment, past_load_free);
    g_clear_pointer(&top->versus, past_load_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Top, top_clear)

static void add_past_columns(Top *top, const Sample *sample, const char *const *names,
                             ColumnShow show)
{
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        JobColumn column = {.name = names[measure], .show = show};
        if (measure == MEASURE_FILTERED)
            column.show = SHOW_FOR_SCRIPTS;
        g_array_insert_val(top->columns, FIRST_PAST_COLUMN + top->past_count, column);
        top->past_columns[top->past_count++] = (PastColumn){sample, measure};
    }
}

static gboolean read_versus(Top *top, Context *context, Sink *sink, GError **error)
{
    const Options *options = context->request->own;
    if (!past_need_recording(context, "--versus", error))
        return FALSE;
    top->versus = past_read_moment(context, options->versus, error);
    if (!top->versus)
        return FALSE;
    const Load *load = top->versus->load;
    g_autoptr(GTimeZone) zone = past_zone(context, NULL);
    g_autofree char *period = past_format_period(zone, top->versus->began, top->versus->ended);
    sink_finding(sink, load->problem ? FINDING_REJECTED : FINDING_NOTE, "versus", "versus %s: %s",
                 period, load->verdict.text);
    return TRUE;
}

static gboolean read_past(Top *top, Context *context, Sink *sink, GError **error)
{
    static const char *const peaks[MEASURE_COUNT] = {"peak_reads", "peak_writes", "peak_filtered"};
    static const char *const before[MEASURE_COUNT] = {"reads_before", "writes_before",
                                                      "filtered_before"};
    const Options *options = context->request->own;
    if (!past_go_to_moment(context, sink, &top->moment, error) ||
        (options->versus && !read_versus(top, context, sink, error)))
        return FALSE;
    if (top->moment)
        add_past_columns(top, top->moment->peaks, peaks,
                         top->moment->is_thinned ? SHOW_ALWAYS : SHOW_FOR_SCRIPTS);
    if (top->versus)
        add_past_columns(top, top->versus->load->now, before, SHOW_ALWAYS);
    return TRUE;
}

static int compare_places(gconstpointer a, gconstpointer b, gpointer load)
{
    double first = rate_sum(load_total_rate(load, *(const guint *)a), 0);
    double second = rate_sum(load_total_rate(load, *(const guint *)b), 0);
    return (first < second) - (first > second);
}

static gboolean add_region(const Top *top, guint index, Sink *sink, GError **error)
{
    const Sampling *sampling = &top->sampling;
    const Load *load = sampling->load;
    const Place *place = layout_place(load->layout, index);
    const RegionLoad *region = &load->regions[index];
    gboolean known = !load->problem && region->state == RATE_KNOWN;
    gboolean is_recorded = source_can(sampling->context->source, SOURCE_IS_RECORDING);
    const char *without_figures = is_recorded ? "gap" : "stale";
    gboolean has_age = region->server >= 0 && !is_recorded;
    Size size = sizes_whole(&region->sizes);
    Datum row[G_N_ELEMENTS(COLUMNS) - 1 + MOST_PAST_COLUMNS] = {
        datum_number((gint64)sampling->taken),
        datum_text(layout_table_of(load->layout, index)->name),
        datum_number(place->number),
        datum_key(place->region->start),
        datum_key(place->region->end),
        datum_text(place->region->name),
        datum_text(load_server_name(load, index)),
        datum_real(known ? load_rate(load, index, MEASURE_READS) : NAN, 1),
        datum_real(known ? load_rate(load, index, MEASURE_WRITES) : NAN, 1),
        datum_bool(known && region_load_is_hot(region)),
        datum_text(load->problem ? without_figures : rate_state_name(region->state)),
        datum_real(has_age ? (double)load_server(load, (guint)region->server)->age / 1000 : NAN, 1),
        datum_real(known ? load_rate(load, index, MEASURE_FILTERED) : NAN, 1),
        size.bytes < 0 ? DATUM_NONE : datum_number(size.bytes),
    };
    for (guint i = 0; i < top->past_count; i++) {
        const PastColumn *column = &top->past_columns[i];
        row[FIRST_PAST_COLUMN + i] =
            datum_real(sample_rate(column->sample, load->layout, index, column->measure), 1);
    }
    row[FIRST_PAST_COLUMN + top->past_count] = datum_text(size_precision(size));
    return sink_row(sink, row, error);
}

static gboolean add_sample(const Top *top, guint64 limit, Sink *sink, GError **error)
{
    const Sampling *sampling = &top->sampling;
    const Load *load = sampling->load;
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < load->layout->places->len; i++)
        if (!sampling->context->table ||
            g_str_equal(layout_table_of(load->layout, i)->name, sampling->context->table))
            g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_places, sampling->load);
    for (guint i = 0; i < order->len && (!limit || i < limit); i++)
        if (!add_region(top, g_array_index(order, guint, i), sink, error))
            return FALSE;
    sink_finding(sink, load_is_partial(load) ? FINDING_REJECTED : FINDING_NOTE, "verdict", "%s",
                 load->verdict.text);
    sink_flush(sink);
    return TRUE;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    guint64 limit = context->request->shared.limit;
    g_auto(Top) top = {.columns = g_array_new(TRUE, FALSE, sizeof(JobColumn))};
    Sampling *sampling = &top.sampling;
    g_array_append_vals(top.columns, COLUMNS, G_N_ELEMENTS(COLUMNS) - 1);
    if (!read_past(&top, context, sink, error) || !sampling_start(sampling, context, error))
        return FALSE;
    GError *failure = NULL;
    while (sampling_next(sampling, &failure)) {
        if (sampling->taken == 1) {
            if (!sampling_need_figures(sampling->load, error))
                return FALSE;
            sink_finding(sink, FINDING_NOTE, "metrics", "rows a second, from %s",
                         sampling->load->source);
            sink_begin(sink, &(Heading){.columns = &g_array_index(top.columns, JobColumn, 0)});
        }
        if (!add_sample(&top, limit, sink, error))
            return FALSE;
    }
    return call_succeeded(&failure, error);
}

const Job TOP_JOB = {
    .name = "top",
    .summary = "reads and writes a second for each region, busiest first",
    .example = "-c demo:hot-phone --limit 5",
    .options = OPTIONS,
    .options_size = sizeof(Options),
    .columns = COLUMNS,
    .noun = "region",
    .run = run,
};
