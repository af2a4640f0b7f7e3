#include "base/error.h"
#include "jobs/core/job.h"
#include "jobs/monitoring/load_samples.h"
#include "jobs/monitoring/past.h"
#include "jobs/monitoring/region_columns.h"

typedef struct {
    const char *versus;
    guint64 limit;
} Options;

static const Option OPTIONS[] = {
    SAMPLING_OPTIONS,
    {"limit", 0, "N", "only the N busiest regions of each sample", NUMBER_IN(Options, limit)},
    AT_OPTIONS,
    {"versus", 0, "TIME", "add the rates at this moment of the recording",
     TEXT_IN(Options, versus)},
    {0},
};

/* All but the first are among REGION_COLUMNS. */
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
    MOST_PAST_COLUMNS = 2 * MEASURE_COUNT, /* the peaks, and those of --versus */
    MOST_COLUMNS = G_N_ELEMENTS(COLUMNS) + MOST_PAST_COLUMNS
};

/* Where a column's values come from: REGION_COLUMNS, or else a sample of a recording. */
typedef struct {
    const RegionColumn *column;
    const Sample *sample;
    Measure measure;
} Origin;

typedef struct {
    Sampling sampling;
    JobColumn columns[MOST_COLUMNS];
    Origin origins[MOST_COLUMNS];
    guint count;
    PastMoment *moment, *versus; /* each may be NULL */
} Top;

static void top_clear(Top *top)
{
    sampling_clear(&top->sampling);
    g_clear_pointer(&top->moment, past_moment_free);
    g_clear_pointer(&top->versus, past_moment_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Top, top_clear)

static void add_column(Top *top, JobColumn column, Origin origin)
{
    top->columns[top->count] = column;
    top->origins[top->count++] = origin;
}

static void add_past_columns(Top *top, const Sample *sample, const char *const *names,
                             ColumnShow show)
{
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        add_column(top,
                   (JobColumn){names[measure],
                               .show = measure == MEASURE_FILTERED ? SHOW_FOR_SCRIPTS : show},
                   (Origin){.sample = sample, .measure = measure});
}

static void choose_columns(Top *top)
{
    static const char *const peaks[MEASURE_COUNT] = {"peak_reads", "peak_writes", "peak_filtered"};
    static const char *const before[MEASURE_COUNT] = {"reads_before", "writes_before",
                                                      "filtered_before"};
    for (const JobColumn *column = COLUMNS; column->name; column++) {
        gboolean follows_past = g_str_equal(column->name, "size_is");
        if (follows_past && top->moment)
            add_past_columns(top, top->moment->peaks, peaks,
                             top->moment->is_thinned ? SHOW_ALWAYS : SHOW_FOR_SCRIPTS);
        if (follows_past && top->versus)
            add_past_columns(top, top->versus->load->now, before, SHOW_ALWAYS);
        add_column(top, *column, (Origin){.column = region_column_named(column->name)});
    }
}

static gboolean read_versus(Top *top, Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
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

static int compare_places(gconstpointer a, gconstpointer b, gpointer load)
{
    double first = rate_sum(load_total_rate(load, *(const guint *)a), 0);
    double second = rate_sum(load_total_rate(load, *(const guint *)b), 0);
    return (first < second) - (first > second);
}

static gboolean add_region(const Top *top, guint place, Sink *sink, GError **error)
{
    const Sampling *sampling = &top->sampling;
    RegionLine line = {sampling->load,
                       GROUP_REGION,
                       {.places = &place, .count = 1},
                       .is_recorded = past_has_timeline(sampling->context->source)};
    Datum row[MOST_COLUMNS] = {datum_number((gint64)sampling->taken)};
    for (guint i = 1; i < top->count; i++) {
        const Origin *origin = &top->origins[i];
        row[i] = origin->column ? region_column_datum(origin->column, &line)
                                : datum_real(sample_rate(origin->sample, line.load->topology, place,
                                                         origin->measure),
                                             1);
    }
    return sink_row(sink, row, error);
}

static gboolean add_sample(const Top *top, guint64 limit, Sink *sink, GError **error)
{
    const Sampling *sampling = &top->sampling;
    const Load *load = sampling->load;
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < load->topology->places->len; i++)
        if (!sampling->context->table ||
            g_str_equal(topology_table_of(load->topology, i)->name, sampling->context->table))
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
    const Options *options = OPTIONS_OF(context->request, Options);
    g_auto(Top) top = {0};
    Sampling *sampling = &top.sampling;
    if (!past_go_to_moment(context, sink, &top.moment, error) ||
        (options->versus && !read_versus(&top, context, sink, error)) ||
        !sampling_start(sampling, context, error))
        return FALSE;
    choose_columns(&top);
    GError *failure = NULL;
    while (sampling_next(sampling, &failure)) {
        if (sampling->taken == 1) {
            if (!sampling_need_figures(sampling->load, error))
                return FALSE;
            sink_finding(sink, FINDING_NOTE, "metrics", "rows a second, from %s",
                         sampling->load->source);
            sink_begin(sink, &(Heading){.columns = top.columns});
        }
        if (!add_sample(&top, options->limit, sink, error))
            return FALSE;
    }
    return call_succeeded(&failure, error);
}

const Job TOP_JOB = {
    .name = "top",
    .summary = "reads and writes a second for each region, busiest first",
    .example = "-c demo:hot-phone --limit 5",
    .options = OPTIONS,
    .topics = TOPIC_METRICS,
    .columns = COLUMNS,
    .noun = "region",
    .run = run,
};
