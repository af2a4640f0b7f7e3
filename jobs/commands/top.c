#include "base/error.h"
#include "jobs/core/job.h"
#include "jobs/monitoring/load_samples.h"
#include "jobs/monitoring/past.h"
#include "jobs/monitoring/region_columns.h"

typedef struct {
    const char *versus;
    guint64 limit;
    guint by; /* an index into GROUPINGS */
} Options;

static const Grouping GROUPINGS[] = {GROUP_REGION, GROUP_REGION, GROUP_TABLE, GROUP_SERVER};

static const Option OPTIONS[] = {
    SAMPLING_OPTIONS,
    {"by", 0, "region|table|server",
     "show a line for each of these; tables and servers also have bytes and read times",
     CHOICE_IN(Options, by)},
    {"limit", 0, "N", "show only the N busiest lines of each sample", NUMBER_IN(Options, limit)},
    AT_OPTIONS,
    {"versus", 0, "TIME", "compare with the rates at this moment of the recording",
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
    {.name = "files", .show = SHOW_IF_ROOM},
    {.name = "memstore", .show = SHOW_IF_ROOM},
    {.name = "locality", .show = SHOW_IF_ROOM},
    {0},
};

/* With --by server, the second is the server. */
static const JobColumn GROUP_COLUMNS[] = {
    {.name = "sample"},
    {.name = "table"},
    {.name = "regions"},
    {.name = "reads"},
    {.name = "writes"},
    {.name = "filtered"},
    {.name = "bytes"},
    {.name = "read_ms"},
    {.name = "hot", .show = SHOW_IF_ROOM},
    {.name = "state"},
    {.name = "size", .show = SHOW_IF_ROOM},
    {.name = "size_is", .show = SHOW_IF_ROOM},
    {.name = "files", .show = SHOW_IF_ROOM},
    {.name = "memstore", .show = SHOW_IF_ROOM},
    {.name = "locality", .show = SHOW_IF_ROOM},
    {0},
};
G_STATIC_ASSERT(sizeof GROUP_COLUMNS <= sizeof COLUMNS);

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
    Grouping grouping;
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
    for (const JobColumn *listed = top->grouping == GROUP_REGION ? COLUMNS : GROUP_COLUMNS;
         listed->name; listed++) {
        JobColumn column = *listed;
        if (top->grouping == GROUP_SERVER && g_str_equal(column.name, "table"))
            column.name = "server";
        gboolean follows_past = g_str_equal(column.name, "size_is");
        if (follows_past && top->moment)
            add_past_columns(top, top->moment->peaks, peaks,
                             top->moment->is_thinned ? SHOW_ALWAYS : SHOW_FOR_SCRIPTS);
        if (follows_past && top->versus)
            add_past_columns(top, top->versus->load->now, before, SHOW_ALWAYS);
        add_column(top, column, (Origin){.column = region_column_named(column.name)});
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

static double total_rate(const RegionLine *line)
{
    double total = 0;
    for (guint i = 0; i < line->group.count; i++)
        total = rate_sum(total, load_total_rate(line->load, line->group.places[i]));
    return total;
}

/* A table or a server that is heavy or slow comes first, and then the busiest. */
static int compare_lines(gconstpointer a, gconstpointer b)
{
    const Reads reads[] = {region_line_reads(a), region_line_reads(b)};
    int by_trouble = (int)reads_trouble(&reads[1]) - (int)reads_trouble(&reads[0]);
    double first = total_rate(a);
    double second = total_rate(b);
    return by_trouble ? by_trouble : (first < second) - (first > second);
}

static gboolean add_line(const Top *top, const RegionLine *line, Sink *sink, GError **error)
{
    Datum row[MOST_COLUMNS] = {datum_number((gint64)top->sampling.taken)};
    for (guint i = 1; i < top->count; i++) {
        const Origin *origin = &top->origins[i];
        row[i] =
            origin->column
                ? region_column_datum(origin->column, line)
                : datum_real(group_rate(&line->group, line->load, origin->sample, origin->measure),
                             1);
    }
    return sink_row(sink, row, error);
}

/* A saved file may have more tables than the one that was named. The places of a group are in
 * order, so those of one table are together. */
static Group keep_table(const Load *load, Group group, const char *table)
{
    Group kept = {group.name, NULL, 0};
    for (guint i = 0; i < group.count; i++)
        if (g_str_equal(topology_table_of(load->topology, group.places[i])->name, table) &&
            kept.count++ == 0)
            kept.places = &group.places[i];
    return kept;
}

static gboolean add_lines(const Top *top, guint64 limit, Sink *sink, GError **error)
{
    const Context *context = top->sampling.context;
    const Load *load = top->sampling.load;
    const char *table = load->topology->tables->len > 1 ? context->table : NULL;
    g_autoptr(Groups) groups = groups_new(load, top->grouping, NULL);
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(RegionLine));
    for (guint i = 0; i < groups->count; i++) {
        Group group =
            context->table ? keep_table(load, groups->items[i], context->table) : groups->items[i];
        const RegionLine line = {load, top->grouping, group,
                                 .is_recorded = past_has_timeline(context->source), .table = table};
        if (group.count)
            g_array_append_val(lines, line);
    }
    g_array_sort(lines, compare_lines);
    for (guint i = 0; i < lines->len && (!limit || i < limit); i++)
        if (!add_line(top, &g_array_index(lines, RegionLine, i), sink, error))
            return FALSE;
    return TRUE;
}

/* The last verdict may wait for bytes and read times, after the rows have been shown. */
static gboolean add_verdict(const Top *top, Sink *sink, GError **error)
{
    const Sampling *sampling = &top->sampling;
    g_autoptr(Load) later = load_ref(sampling->load);
    if (sampling->taken == sampling->wanted &&
        !sampling_await_reads(sampling->context, &later, FALSE, sink, error))
        return FALSE;
    const Load *load =
        later->verdict.heavy >= 0 && !load_is_partial(sampling->load) ? later : sampling->load;
    g_autoptr(GString) text = g_string_new(load->verdict.text);
    if (top->moment && !load->problem) {
        g_autoptr(GTimeZone) zone = past_zone(sampling->context, NULL);
        g_autofree char *period = past_format_period(zone, top->moment->began, top->moment->ended);
        g_string_printf(text, "%s %s: %s", top->moment->is_thinned ? "mean rates from" : "recorded",
                        period, load->verdict.text);
    }
    sink_finding(sink, load_is_partial(load) ? FINDING_REJECTED : FINDING_NOTE, "verdict", "%s",
                 text->str);
    sink_flush(sink);
    return TRUE;
}

static gboolean begin(Top *top, Sink *sink, GError **error)
{
    Sampling *sampling = &top->sampling;
    gboolean shows_reads = top->grouping != GROUP_REGION;
    if (!sampling_need_figures(sampling->load, error) ||
        (shows_reads &&
         !sampling_await_reads(sampling->context, &sampling->load, TRUE, sink, error)))
        return FALSE;
    const char *problem = shows_reads ? sampling->load->reads_problem : NULL;
    sink_optional_note(sink, NOTE_IF_IN_DOUBT, "metrics",
                       "reads and writes are in rows a second, and come from %s",
                       sampling->load->source);
    if (problem)
        sink_finding(sink, FINDING_NOTE, "metrics", "bytes and read times are missing: %s",
                     problem);
    sink_begin(sink, &(Heading){.columns = top->columns,
                                .noun = shows_reads ? top->columns[1].name : NULL});
    return TRUE;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    g_auto(Top) top = {.grouping = GROUPINGS[options->by]};
    Sampling *sampling = &top.sampling;
    if (!past_go_to_moment(context, sink, &top.moment, error) ||
        (options->versus && !read_versus(&top, context, sink, error)) ||
        !sampling_start(sampling, context, error))
        return FALSE;
    choose_columns(&top);
    GError *failure = NULL;
    while (sampling_next(sampling, &failure)) {
        if ((sampling->taken == 1 && !begin(&top, sink, error)) ||
            !add_lines(&top, options->limit, sink, error) || !add_verdict(&top, sink, error))
            return FALSE;
    }
    return call_succeeded(&failure, error);
}

const Job TOP_JOB = {
    .name = "top",
    .group = GROUP_HOT,
    .summary = "show each region's reads and writes per second, busiest first",
    .details = "Without --table, it shows the regions of all tables.",
    .examples = {{"The five busiest regions", "-c demo:hot-phone --limit 5", NULL},
                 {"The load of each region server", "-c demo:hot-server --by server", NULL},
                 {"The busiest regions at one moment of a recording",
                  "-c demo:night --at 03:20 --limit 5", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_METRICS,
    .columns = COLUMNS,
    .noun = "region",
    .run = run,
};
