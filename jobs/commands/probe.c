#include "jobs/probe/probe.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/format.h"
#include "cluster/load/verdict.h"
#include "jobs/core/job.h"
#include "jobs/monitoring/load_samples.h"
#include "jobs/monitoring/past.h"
#include "jobs/output/emit.h"
#include "jobs/probe/past_writes.h"
#include "jobs/reading/region_choice.h"
#include "jobs/schemes/next_command.h"

typedef struct {
    gboolean reads;
    double budget;
} Options;

static const Option OPTIONS[] = {
    {"reads", 0, NULL, "look at reads instead of writes", FLAG_IN(Options, reads)},
    {"budget", 0, "SECONDS", "the time limit for the probe", SECONDS_IN(Options, budget),
     .usual = PROBE_BUDGET},
    {"at", 0, "PERIOD",
     "look at the writes of a past period, from the cells' timestamps or from a recording",
     TEXT_IN(PastOptions, at)},
    ZONE_OPTION,
    {0},
};

static const JobColumn COLUMNS[] = {
    {.name = "fields", .kind = COLUMN_FIELDS, .show = SHOW_IN_JSONL},
    {.name = "who"},
    {.name = "month"},
    {.name = "key"},
    {.name = "rows"},
    {.name = "share"},
    {.name = "region", .show = SHOW_IN_JSONL},
    {.name = "reading", .show = SHOW_IN_JSONL},
    {.name = "client", .show = SHOW_FOR_SCRIPTS},
    {0},
};

enum {
    COLUMN_OF_REGION = 6,
    COLUMN_OF_CAUSE,
    COLUMN_OF_CLIENT,
};

enum {
    SCHEME_SECONDS = 2
};

static gboolean is_in_table(const Context *context, const Load *load, guint place)
{
    return !context->table ||
           g_str_equal(topology_table_of(load->topology, place)->name, context->table);
}

static int find_busiest(const Context *context, const Load *load, Measure measure, GError **error)
{
    if (!sampling_need_figures(load, error)) {
        g_prefix_error(error, "name a region, since there are ");
        return -1;
    }
    int best = load_busiest(load, context->table, measure);
    int filtering = load_busiest(load, context->table, MEASURE_FILTERED);
    /* Filtered rows are read too. */
    gboolean is_hotter = measure == MEASURE_READS && filtering >= 0 &&
                         (best < 0 || (load->regions[filtering].hot[MEASURE_FILTERED] &&
                                       !load->regions[best].hot[MEASURE_READS]));
    return is_hotter ? filtering : best;
}

/* The heavy or slow reads to look for, or NULL. A hot region of another table comes first, as it
 * does in the verdict. */
static const TableReads *find_costly(const Context *context, const Load *load, int busiest)
{
    int worst = load_worst_reads(load, NULL);
    gboolean has_no_table = worst >= 0 && load_reads_at(load, (guint)worst)->table < 0;
    if (!has_no_table)
        worst = load_worst_reads(load, context->table);
    const TableReads *part = worst < 0 ? NULL : load_reads_at(load, (guint)worst);
    gboolean is_hot = busiest >= 0 && (load->regions[busiest].hot[MEASURE_READS] ||
                                       load->regions[busiest].hot[MEASURE_FILTERED]);
    if (part && is_hot && (int)topology_place(load->topology, (guint)busiest)->table != part->table)
        return NULL;
    return part;
}

static gboolean has_closed_region(const Load *load)
{
    return !load->problem && load_find_closed(load) >= 0;
}

static void explain_no_load(const Load *load, Measure measure, Sink *sink)
{
    if (load_is_partial(load) || has_closed_region(load))
        sink_finding(sink, FINDING_REJECTED, "verdict", "%s", load->verdict.text);
    else
        sink_finding(sink, FINDING_NOTE, "idle",
                     "no region has any %s, so there is nothing to probe", measure_name(measure));
}

static int find_named(Context *context, const Load *load, const char *name, GError **error)
{
    int place = topology_find(load->topology, name);
    if (place >= 0 && is_in_table(context, load, (guint)place))
        return place;
    if (!context_need_table(context, error))
        return -1;
    const TopologyTable *table = topology_table_named(load->topology, context->table);
    if (!table) {
        source_fail_no_table(context->source, context->table, error);
        return -1;
    }
    int number = region_choose(table->regions, context->table, name, error);
    return number < 0 ? -1 : (int)table->first + number;
}

/* The last probe of the region that a saved file holds. */
static ProbeReport *recall(const Context *context, const Probe *probe, GError **error)
{
    g_autoptr(GPtrArray) reports = watch_probes(context->watch);
    const Place *place = topology_place(probe->load->topology, probe->place);
    ProbeReport *report = probe_find_last(reports, place->region->name, probe->measure);
    const Source *source = context->source;
    if (!report)
        user_fail(error, "the %s holds no probe of the %s of region %u%s",
                  source->past ? source->past->kind : source->label, measure_name(probe->measure),
                  place->number,
                  past_has_timeline(source) ? " for this time; `incidents` lists those that it has"
                                            : "");
    return report;
}

/* `basis` follows the name of the region, and says how this differs from a usual live probe. */
static gboolean add_report(const Context *context, const ProbeReport *report, const char *basis,
                           Sink *sink, GError **error)
{
    Scheme *scheme = context->scheme;
    const char *const *texts = report->texts;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    sink_optional_note(sink, NOTE_IF_IN_DOUBT, "evidence", "the probe looked at %s",
                       texts[REPORT_EVIDENCE]);
    sink_begin(sink, &(Heading){.columns = COLUMNS, .scheme = scheme});
    for (guint i = 0; i < report->ranking.top_count; i++) {
        const KeyGroup *group = &report->ranking.top[i];
        Record record = scheme ? hot_keys_record(scheme, group, arena) : (Record){0};
        const Datum row[] = {record.known ? datum_fields(&record) : DATUM_NONE,
                             datum_text(group->who.length ? group->who.data : NULL),
                             datum_text(group->month.length ? group->month.data : NULL),
                             datum_key(group->key),
                             datum_number(group->rows),
                             datum_real((double)group->rows / report->ranking.rows, 3),
                             datum_number(report->number),
                             datum_text(texts[REPORT_CAUSE]),
                             datum_text(report->client)};
        if (!sink_row(sink, row, error))
            return FALSE;
    }
    /* These causes need no keys, and a script must still get them. */
    static const char *const keyless[] = {CAUSE_FILTERED, CAUSE_MARKERS, CAUSE_SLOW, NULL};
    if (report->ranking.top_count == 0 && g_strv_contains(keyless, texts[REPORT_CAUSE])) {
        Datum row[G_N_ELEMENTS(COLUMNS) - 1] = {0};
        row[COLUMN_OF_REGION] = datum_number(report->number);
        row[COLUMN_OF_CAUSE] = datum_text(texts[REPORT_CAUSE]);
        row[COLUMN_OF_CLIENT] = datum_text(report->client);
        if (!sink_row(sink, row, error))
            return FALSE;
    }
    gboolean failed = g_str_equal(texts[REPORT_CAUSE], CAUSE_INCONCLUSIVE);
    FindingLevel failure = report->is_partial ? FINDING_REJECTED : FINDING_FAIL;
    sink_finding(sink, failed ? failure : FINDING_NOTE, texts[REPORT_CAUSE],
                 "region %u of %s%s: %s %s", report->number, texts[REPORT_TABLE], basis,
                 texts[REPORT_MEANING], texts[REPORT_NEXT]);
    emit_shell_command(context->request, texts[REPORT_SHELL], sink);
    g_autofree char *command =
        g_str_equal(texts[REPORT_CAUSE], "time-first") ? next_command_for_key(context) : NULL;
    if (command)
        sink_finding(sink, FINDING_NOTE, CHECK_NEXT_COMMAND, "%s", command);
    sink_optional_note(sink, NOTE_IF_IN_DOUBT, "limits", "%s", texts[REPORT_LIMITS]);
    return TRUE;
}

/* The table's regions with no figures. The caller owns a reference. */
static Load *load_without_figures(const Context *context)
{
    g_autoptr(Topology) topology = topology_new();
    topology_add_table(topology, context->table, context->regions);
    g_autoptr(Sample) now = sample_new(calendar_now(), topology);
    Load *load = load_new(now);
    load->problem = "the load of that time was not recorded";
    return load;
}

static gboolean probe_timestamps(Context *context, const Options *options, Sink *sink,
                                 GError **error)
{
    const char *name = request_arguments(context->request)[0];
    if (options->reads)
        return user_fail(error, "reads leave no timestamps, so --reads with --at needs a "
                                "recording; `rowscope record FILE` makes one");
    if (!name)
        return user_fail(error, "probe --at needs a region; `history PERIOD --full-scan` shows "
                                "which one was busy");
    g_autoptr(GTimeZone) zone = past_zone(context, error);
    Span period;
    if (!zone ||
        !past_parse_period(OPTIONS_OF(context->request, PastOptions)->at, zone, &period, error) ||
        !context_need_regions(context, error))
        return FALSE;
    int number = region_choose(context->regions, context->table, name, error);
    if (number < 0 || !sampling_find_scheme(context, sink, error))
        return FALSE;

    g_autoptr(Load) load = load_without_figures(context);
    Probe probe = probe_for(context, load, (guint)number, MEASURE_WRITES);
    probe.budget = options->budget;
    Reader reader = context_reader(context, sink);
    g_autoptr(ProbeReport) report = past_writes_probe(&probe, period, &reader.options, error);
    if (!report)
        return FALSE;
    g_autofree char *times = past_format_period(zone, period.first, period.last + 1);
    g_autofree char *basis = g_strdup_printf(", by the cells' timestamps from %s (%s)", times,
                                             g_time_zone_get_identifier(zone));
    return add_report(context, report, basis, sink, error);
}

/* Where reads are slow or drop most rows, so do those that try the schemes. They are given little
 * time, since the probe can do without a scheme. */
static gboolean find_scheme(Context *context, const Load *load, guint place, Sink *sink,
                            GError **error)
{
    if (!(load_rate(load, place, MEASURE_FILTERED) >= HOT_RATE) &&
        load_worst_reads(load, context->table) < 0)
        return sampling_find_scheme(context, sink, error);
    g_auto(ChildCancellable) briefly =
        child_cancellable_until(context->cancellable, seconds_from_now(SCHEME_SECONDS));
    g_autoptr(GError) failure = NULL;
    context->cancellable = briefly.own;
    sampling_find_scheme(context, sink, &failure);
    context->cancellable = briefly.parent;
    if (!error_is_cancel(failure))
        return call_succeeded(&failure, error);
    if (!context->request->scheme.names.last)
        g_clear_pointer(&context->scheme, scheme_unref);
    return TRUE;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const char *const *names = request_arguments(context->request);
    const Options *options = OPTIONS_OF(context->request, Options);
    Measure measure = options->reads ? MEASURE_READS : MEASURE_WRITES;
    if (names[0] && names[1])
        return user_fail(error, "probe takes one region");
    g_autoptr(PastMoment) moment = NULL;
    if (OPTIONS_OF(context->request, PastOptions)->at) {
        if (!context_need_source(context, error))
            return FALSE;
        if (context->source->reader)
            return probe_timestamps(context, options, sink, error);
        if (!past_go_to_moment(context, sink, &moment, error))
            return FALSE;
    }
    if (!context_need_watch(context, error))
        return FALSE;
    g_autoptr(Load) load = watch_await(context->watch, 0, context->cancellable, error);
    if (!load || (options->reads && !sampling_await_reads(context, &load, FALSE, sink, error)))
        return FALSE;

    GError *failure = NULL;
    int place = names[0] ? find_named(context, load, names[0], &failure)
                         : find_busiest(context, load, measure, &failure);
    const TableReads *costly =
        options->reads && !names[0] && !failure ? find_costly(context, load, place) : NULL;
    if (costly && load_busiest_reader(load, costly) >= 0)
        place = load_busiest_reader(load, costly);
    if (place < 0) {
        if (!failure)
            explain_no_load(load, measure, sink);
        return call_succeeded(&failure, error);
    }
    if (has_closed_region(load))
        sink_finding(sink, FINDING_NOTE, "verdict", "%s", load->verdict.text);
    /* While the table is not known, there is no scheme to look for. */
    gboolean is_any_table = costly && costly->table < 0 && !context->table;
    if (!context->table && !is_any_table)
        context->table = g_strdup(topology_table_of(load->topology, (guint)place)->name);
    if (context->table && !find_scheme(context, load, (guint)place, sink, error))
        return FALSE;

    Probe probe = probe_for(context, load, (guint)place, measure);
    probe.budget = options->budget;
    if (!names[0])
        probe.reach = is_any_table ? REACH_SERVER : REACH_TABLE;
    g_autoptr(ProbeReport) report =
        context->source->live ? probe_run(&probe, error) : recall(context, &probe, error);
    if (report)
        watch_add_probe(context->watch, report);
    g_autoptr(GString) basis = g_string_new(NULL);
    if (report && context->source->past)
        g_string_printf(basis, ", as recorded at %s", format_date(report->time).text);
    else if (load->problem)
        g_string_assign(basis, ", with no counters to check the result against");
    return report && add_report(context, report, basis->str, sink, error);
}

const Job PROBE_JOB = {
    .name = "probe",
    .arguments = "[REGION]",
    .arguments_optional = TRUE,
    .group = GROUP_HOT,
    .summary = "find the keys that cause the load on a region",
    .details = "A REGION is its number, as `regions` shows it, or its encoded name. Without one, "
               "it probes the busiest region.",
    .examples = {{"Which phone is written most in the busiest region", "-c demo:hot-phone", NULL},
                 {"Which keys are read most", "-c demo:hot-read --reads", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME | TOPIC_METRICS,
    .columns = COLUMNS,
    .noun = "group",
    .run = run,
};
