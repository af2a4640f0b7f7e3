#include "keys/review/review.h"

#include <math.h>

#include "base/error.h"
#include "base/format.h"
#include "jobs/commands/review/files.h"
#include "jobs/commands/review/records.h"
#include "jobs/commands/review/table.h"
#include "jobs/commands/review/to_scheme.h"
#include "jobs/core/job.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/next_command.h"
#include "keys/language/encode.h"
#include "keys/query/period.h"
#include "keys/review/subject.h"

enum {
    ENDINGS_FAVOURED = 1,
    BAR_WIDTH = 50,
    PROFILE_WIDTH = 60,
    MAX_RECORDS = 100000000,
};

typedef struct {
    guint64 record_count, phones, seed, heavy_percent;
    guint endings;
    const char *period, *log, *phone_list, *to_scheme;
    Texts reads;
    RecordsOptions records;
    gboolean histogram;
} Options;

static const Option OPTIONS[] = {
    {"records", 0, "N", "how many records to make up", NUMBER_IN(Options, record_count),
     .usual = POPULATION_SIZE, .least = 1, .most = MAX_RECORDS},
    {"phones", 0, "N", "the same as --records", NUMBER_IN(Options, phones), .least = 1,
     .most = MAX_RECORDS},
    {"endings", 0, "favoured|uniform",
     "favoured makes more phone numbers end in 8 or 6; uniform does not",
     CHOICE_IN(Options, endings), .usual = ENDINGS_FAVOURED},
    {"period", 0, "PERIOD", "the period in which the made-up records' times lie",
     TEXT_IN(Options, period), .usual_text = POPULATION_MONTH},
    {"seed", 0, "N", "the same seed gives the same records", NUMBER_IN(Options, seed), .usual = 1,
     .most = G_MAXUINT32},
    {"heavy-share", 0, "PERCENT",
     "test what happens if one value of the first field has this share of the rows",
     NUMBER_IN(Options, heavy_percent), .usual = 10, .least = 1, .most = 90},
    {"log", 0, "FILE", "use the records in this CSV or JSON Lines file", PATH_IN(Options, log)},
    {"phone-list", 0, "FILE",
     "use the values of the first field in this file: one on each line, with or without a number "
     "of rows",
     PATH_IN(Options, phone_list)},
    RECORDS_OPTIONS(Options),
    {"histogram", 0, NULL, "print only the number of rows in each region",
     FLAG_IN(Options, histogram)},
    {"to-scheme", 0, "NAME-OR-FILE", "test this new scheme on the table's rows",
     TEXT_IN(Options, to_scheme), .kind = WORD_SCHEME},
    READ_OPTION(Options, reads),
    {0},
};

static const JobColumn HISTOGRAM_COLUMNS[] = {
    {.name = "region"}, {.name = "start"}, {.name = "rows"}, {.name = "bar"}, {0}};
static const JobColumn DESIGN_COLUMNS[] = {
    {.name = "scheme"}, {.name = "level"},   {.name = "check", .show = SHOW_IN_JSONL},
    {.name = "used"},   {.name = "fullest"}, {.name = "heavy"},
    {.name = "day"},    {.name = "month"},   {.name = "year"},
    {.name = "moved"},  {.name = "text"},    {0},
};

typedef struct {
    Context *context;
    Sink *sink;
    const Options *options;
    const GArray *table_splits; /* NULL offline */
    gboolean scheme_is_guess;
    GError *misfit; /* why the scheme does not fit the table */
} ReviewJob;

static const char *describe_keys(const KeyDistribution *distribution)
{
    static const char *const of_table[] = {[COUNTS_EXACT] = "keys of the whole table",
                                           [COUNTS_CAPPED] = "keys from the start of each region",
                                           [COUNTS_BY_SIZE] =
                                               "sampled keys, weighted by region size,"};
    if (distribution->origin == KEYS_FROM_TABLE)
        return of_table[distribution->count_kind];
    return distribution->origin == KEYS_MADE_UP ? "made-up keys" : "keys";
}

static void report_findings(const KeyDistribution *distribution, const Review *review, Sink *sink)
{
    for (guint i = 0; i < review->findings->len; i++) {
        const Finding *finding = &g_array_index(review->findings, Finding, i);
        sink_check(sink, finding->level, finding->check, "%s", finding->text);
    }
    guint width = MIN(distribution->regions, PROFILE_WIDTH);
    double heights[PROFILE_WIDTH];
    char profile[PROFILE_WIDTH + 1] = "";
    distribution_profile(distribution, heights, width);
    for (guint i = 0; i < width; i++)
        profile[i] = "_.:-=+*#"[(int)ceil(heights[i] * 7)];
    sink_check(sink, FINDING_NOTE, "histogram", "[%s] %s %s over %u %s", profile,
               format_count((double)distribution->keys).text, describe_keys(distribution),
               distribution->regions, plural(distribution->regions, "region", "regions"));
}

/* The command that creates a table for the scheme, which -s knows as `name`. */
static void report_create_command(const Scheme *scheme, const char *name, Sink *sink)
{
    g_autofree char *quoted = g_shell_quote(name);
    g_autoptr(GString) settings = g_string_new(NULL);
    for (char **setting = scheme->settings; setting && *setting; setting++) {
        g_autofree char *word = g_shell_quote(*setting);
        g_string_append_printf(settings, " --set %s", word);
    }
    sink_check(sink, FINDING_NOTE, "create", "rowscope create -c HOST -t NAME -s %s%s --write",
               quoted, settings->str);
}

static void report_next_commands(const ReviewJob *job, const Review *review)
{
    const Context *context = job->context;
    gboolean has_bad_key = review->worst == FINDING_FAIL || review_has(review, "leading-phone") ||
                           review_has(review, "rising-key");
    g_autofree char *design = has_bad_key && !job->misfit ? next_command_for_key(context) : NULL;
    gboolean can_repair = review_has(review, "table-keys") && !job->misfit && context->sample &&
                          !context->scheme->next && sample_has_wrong_salt(context, context->scheme);
    g_autofree char *repair = can_repair ? next_command_for_salts(context, NULL) : NULL;
    if (design)
        sink_check(job->sink, FINDING_NOTE, CHECK_NEXT_COMMAND, "%s", design);
    if (repair)
        sink_check(job->sink, FINDING_NOTE, CHECK_NEXT_COMMAND, "%s", repair);
}

static gboolean report_histogram(const KeyDistribution *distribution, const Review *review,
                                 Sink *sink, GError **error)
{
    double top = (double)distribution->counts[distribution_fullest(distribution)];
    for (guint i = 0; i < distribution->regions; i++) {
        g_autofree char *bar =
            g_strnfill((gsize)ceil((double)distribution->counts[i] / top * BAR_WIDTH), '#');
        const Datum row[] = {
            datum_number(i),
            datum_key(i ? g_array_index(distribution->splits, Bytes, i - 1) : BYTES_NONE),
            datum_number((gint64)distribution->counts[i]), datum_text(bar)};
        if (!sink_row(sink, row, error))
            return FALSE;
    }
    if (distribution->count_kind != COUNTS_EXACT)
        sink_finding(sink, FINDING_NOTE, "sample", "%s",
                     distribution->count_kind == COUNTS_CAPPED
                         ? "only the first rows of each region were counted"
                         : "these counts are not the table's rows: they divide a sample by the "
                           "sizes of the regions");
    if (review->worst == FINDING_FAIL)
        sink_finding(sink, FINDING_FAIL, "review", "%s",
                     g_array_index(review->findings, Finding, 0).text);
    return TRUE;
}

static Datum scans_datum(guint scans)
{
    return scans ? datum_number(scans) : DATUM_NONE;
}

static gboolean report_design(const KeyDistribution *distribution, const Review *review, Sink *sink,
                              GError **error)
{
    g_autoptr(GString) faults = g_string_new(NULL);
    for (guint i = 0; i < review->findings->len; i++) {
        const Finding *finding = &g_array_index(review->findings, Finding, i);
        if (finding->level >= FINDING_WARN)
            g_string_append_printf(faults, "%s%s", faults->len ? ", " : "", finding->check);
    }
    FindingLevel level = review->worst == FINDING_NOTE ? FINDING_OK : review->worst;
    sink->worst = MAX(sink->worst, level);
    const Datum row[] = {datum_value(bytes_of(distribution->scheme->name)),
                         datum_text(finding_level_name(level)),
                         datum_text("design"),
                         datum_number(review->used),
                         datum_real(review->fullest, 2),
                         datum_real(review->heavy_fullest, 1),
                         scans_datum(review->scans[0]),
                         scans_datum(review->scans[1]),
                         scans_datum(review->scans[2]),
                         datum_real(distribution_moved(distribution), 3),
                         datum_text(faults->str)};
    return sink_row(sink, row, error);
}

/* What the columns of the designs mean. */
static void report_design_legend(const Scheme *first, Sink *sink)
{
    sink_finding(sink, FINDING_NOTE, "legend",
                 "USED counts the regions with rows. FULLEST is the fullest region divided by the "
                 "mean, and HEAVY is the same with one very busy %s. DAY, MONTH and YEAR count the "
                 "scans for one %s. MOVED is the share of keys that differ from the first design",
                 subject_name(first), subject_name(first));
}

static gboolean read_population(const Options *options, const Scheme *scheme,
                                Population *population, GError **error)
{
    Period period;
    if (!period_parse(options->period, scheme->zone, &period, error))
        return FALSE;
    *population = (Population){(guint32)options->seed,
                               options->phones ? options->phones : options->record_count,
                               period.span, options->endings == ENDINGS_FAVOURED};
    return TRUE;
}

/* The table's own keys are used, unless the user asks for others. */
static gboolean uses_table_keys(const ReviewJob *job)
{
    const Options *options = job->options;
    const Request *request = job->context->request;
    return job->table_splits && !job->misfit && job->context->source->reader && !options->log &&
           !options->phone_list && !options->phones &&
           !request_was_given(request, &options->record_count) &&
           !request_was_given(request, &options->period);
}

static KeyDistribution *count_keys(const ReviewJob *job, const Scheme *scheme, const GArray *splits,
                                   const Scheme *baseline, const Population *population,
                                   GError **error)
{
    const Options *options = job->options;
    g_autoptr(KeyDistribution) distribution = distribution_new(scheme, splits, baseline);
    if (uses_table_keys(job)) {
        if (!review_count_table(job->context, job->sink, distribution, error))
            return NULL;
        if (distribution->keys >= (job->scheme_is_guess ? 1 : FEWEST_TABLE_KEYS))
            return g_steal_pointer(&distribution);
        distribution_free(distribution);
        distribution = distribution_new(scheme, splits, baseline);
    }
    ReviewFile file = {options->log ? options->log : options->phone_list, &options->records,
                       job->sink, job->context->cancellable, 0};
    gboolean counted = FALSE;
    if (options->log)
        counted = review_count_log(&file, distribution, error);
    else if (options->phone_list)
        counted = review_count_list(&file, population, distribution, error);
    else
        counted = population_count(population, distribution, job->context->cancellable, error);
    return counted ? g_steal_pointer(&distribution) : NULL;
}

/* `baseline` is the first of several designs, or NULL if this is the only one. */
static gboolean review_scheme(const ReviewJob *job, const Scheme *scheme, const Scheme *baseline,
                              GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) splits = encode_any_splits(scheme, arena, error);
    Population population;
    if (!splits || !read_population(job->options, scheme, &population, error))
        return FALSE;
    g_autoptr(KeyDistribution) distribution = count_keys(
        job, scheme, job->table_splits ? job->table_splits : splits, baseline, &population, error);
    if (!distribution)
        return FALSE;
    distribution->scheme_is_guess = job->scheme_is_guess;
    ReviewOptions options = {population.period, (double)job->options->heavy_percent / 100,
                             job->table_splits != NULL};
    g_autoptr(Review) review = review_new(distribution, &options);
    if (baseline)
        return report_design(distribution, review, job->sink, error);
    if (job->table_splits)
        review_compare_with_table(job->context, job->scheme_is_guess ? NULL : splits, review);
    if (job->misfit)
        review_add_finding(review, FINDING_WARN, "table-keys", "%s", job->misfit->message);
    if (job->options->histogram)
        return report_histogram(distribution, review, job->sink, error);
    report_findings(distribution, review, job->sink);
    const char *named = job->context->request->scheme.names.last;
    if (!job->scheme_is_guess && !scheme->writer)
        report_create_command(scheme, named ? named : scheme->name, job->sink);
    report_next_commands(job, review);
    return TRUE;
}

static gboolean compare_designs(const ReviewJob *job, const char *const *names, GError **error)
{
    g_autoptr(GPtrArray) schemes = g_ptr_array_new_with_free_func((GDestroyNotify)scheme_unref);
    for (; *names; names++) {
        Scheme *scheme = context_read_scheme(job->context, *names, error);
        if (!scheme)
            return FALSE;
        g_ptr_array_add(schemes, scheme);
    }
    sink_begin(job->sink, &(Heading){.columns = DESIGN_COLUMNS});
    for (guint i = 0; i < schemes->len; i++)
        if (!review_scheme(job, schemes->pdata[i], schemes->pdata[0], error))
            return FALSE;
    report_design_legend(schemes->pdata[0], job->sink);
    return TRUE;
}

static gboolean review_new_key(const ReviewJob *job, GError **error)
{
    const Options *options = job->options;
    const Request *request = job->context->request;
    if (options->phone_list || options->histogram || options->phones ||
        request_was_given(request, &options->record_count) ||
        request_was_given(request, &options->period) ||
        (request->scheme.names.all && request->scheme.names.all[1]))
        return user_fail(error,
                         "--to-scheme takes one -s, and its records from the table or from --log; "
                         "leave out --phone-list, --histogram, --records and --period");
    ReviewFile file = {options->log, &options->records, job->sink, job->context->cancellable, 0};
    return review_to_scheme(job->context, options->to_scheme, options->reads.all, &file, error);
}

static void note_guess(const Context *context, Sink *sink)
{
    if (review_found_no_layout(context->scheme))
        sink_finding(sink, FINDING_NOTE, "scheme-guessed",
                     "the keys of %s have no common layout, so only their spread is judged",
                     context->table);
    else
        sink_finding(sink, FINDING_NOTE, "scheme-guessed",
                     "the key of %s is guessed to be %s. To judge reads too, give its scheme with "
                     "-s, or run `detect --save`",
                     context->table, context->scheme->key_text);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    ReviewJob job = {
        .context = context, .sink = sink, .options = OPTIONS_OF(context->request, Options)};
    const char *const *names = context->request->scheme.names.all;
    if (job.options->to_scheme)
        return review_new_key(&job, error);
    if (job.options->reads.all)
        return user_fail(error, "--read goes with --to-scheme, or with the command design");
    if (names && names[1])
        return compare_designs(&job, names, error);

    g_autoptr(GArray) table_splits = NULL;
    g_autoptr(GError) misfit = NULL;
    if (names || job.options->log || job.options->phone_list)
        context_allow_no_table(context);
    if (context_uses_table(context)) {
        if (!review_find_scheme(context, SAMPLE_FOR_SHARES, sink, &job.scheme_is_guess, error))
            return FALSE;
        table_splits = review_table_splits(context);
        if (job.scheme_is_guess)
            note_guess(context, sink);
        else
            context_need_fit(context, &(Sink){0}, &misfit);
        job.table_splits = table_splits;
        job.misfit = misfit;
    } else if (!context_need_scheme(context, sink, error)) {
        return FALSE;
    }
    sink_begin(sink,
               &(Heading){.columns = job.options->histogram ? HISTOGRAM_COLUMNS : FINDING_COLUMNS});
    return review_scheme(&job, context->scheme, NULL, error);
}

const Job REVIEW_JOB = {
    .name = "review",
    .group = GROUP_CHANGE_KEY,
    .summary = "check a row key design for hot spots and other faults",
    .details = "With --connect it uses the table's own keys. Otherwise it makes up records. The "
               "exit code is 1 if a check fails.",
    .examples = {{"Compare three designs on made-up records",
                  "-s calls-phone -s calls -s calls-day --records 20000", NULL},
                 {"Check the key of a table", "-c demo", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME | TOPIC_METRICS,
    .columns = FINDING_COLUMNS,
    .noun = "finding",
    .run = run,
};
