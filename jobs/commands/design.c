#include "jobs/commands/design.h"

#include "base/error.h"
#include "base/format.h"
#include "jobs/commands/review/records.h"
#include "jobs/commands/review/table.h"
#include "jobs/core/job.h"
#include "jobs/output/printer.h"
#include "jobs/schemes/next_command.h"
#include "keys/design/explain.h"
#include "keys/design/search.h"
#include "keys/language/encode.h"

enum {
    USUAL_REGIONS = 16, /* where neither the table nor the scheme has more than one */
    MOST_REGIONS = 4096,
};
#define NEW_FILE "new.scheme"
#define OLD_FILE "old.scheme"

typedef struct {
    Texts reads;
    guint64 regions, scans;
    const char *log;
    RecordsOptions records;
} Options;

static const Option OPTIONS[] = {
    READ_OPTION(Options, reads),
    {"regions", 0, "N",
     "how many regions the new table has (default: as many as the table or the scheme)",
     NUMBER_IN(Options, regions), .least = 2, .most = MOST_REGIONS},
    {"scans", 0, "N", "allow up to N scans for the first --read, if that spreads the load better",
     NUMBER_IN(Options, scans), .least = 1, .most = MOST_REGIONS},
    {"log", 0, "FILE", "use the records in this CSV or JSON Lines file", PATH_IN(Options, log)},
    RECORDS_OPTIONS(Options),
    {0},
};

static const JobColumn COLUMNS[] = {{.name = "text"},
                                    {.name = "scans", .show = SHOW_FOR_SCRIPTS},
                                    {.name = "fullest", .show = SHOW_FOR_SCRIPTS},
                                    {.name = "hottest", .show = SHOW_FOR_SCRIPTS},
                                    {.name = "design", .show = SHOW_FOR_SCRIPTS},
                                    {.name = "fault", .show = SHOW_FOR_SCRIPTS},
                                    {0}};

typedef struct {
    Context *context;
    Sink *sink;
    gboolean scheme_is_guess;
    DesignGoal goal;
    GString *remarks; /* paragraphs on what is assumed, and on rows that a copy would reject */
} DesignJob;

/* It goes to the user now, and into the file's comments. */
static void G_GNUC_PRINTF(4, 5)
    remark(const DesignJob *job, FindingLevel level, const char *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sink_finding(job->sink, level, check, "%s", text);
    paragraph_append(job->remarks, "%s: %s.", level == FINDING_NOTE ? "Note" : "Warning", text);
}

/* The same for what stands in for an option that was not given. The comments are enough for that.
 */
static void G_GNUC_PRINTF(3, 4)
    assumption(const DesignJob *job, const char *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sink_optional_note(job->sink, NOTE_IF_IN_DOUBT, check, "%s", text);
    paragraph_append(job->remarks, "Note: %s.", text);
}

static void assume_read(const DesignJob *job, GArray *reads)
{
    const Scheme *scheme = job->context->scheme;
    ReadPattern read = trial_assume_read(job->goal.workload, scheme);
    g_array_append_val(reads, read);
    g_autofree char *words = read_pattern_describe(scheme, read);
    g_autofree char *typed = read_pattern_text(scheme, read);
    g_autofree char *fields = scheme_field_names(scheme, ~scheme_time_bit(scheme));
    assumption(job, "read-assumed",
               "the application is assumed to read %s, since the present key is made for that "
               "(--read %s). If it reads in another way, say so with --read%s%s",
               words, typed, *fields ? "; the fields are " : "", fields);
}

static gboolean choose_regions(DesignJob *job, guint64 given, GError **error)
{
    DesignGoal *goal = &job->goal;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) own = encode_any_splits(job->context->scheme, arena, error);
    if (!own)
        return FALSE;
    guint splits =
        goal->table_splits && goal->table_splits->len ? goal->table_splits->len : own->len;
    goal->regions_were_given = given != 0;
    goal->regions = given ? (guint)given : MIN(splits + 1, MOST_REGIONS);
    if (goal->regions == 1) {
        goal->regions = USUAL_REGIONS;
        assumption(job, "regions-assumed",
                   "%d regions are assumed, since there are no split keys yet; --regions N gives "
                   "another number",
                   USUAL_REGIONS);
    }
    return TRUE;
}

/* A part that any() stands for is in no field, so a new key cannot hold it. */
static gboolean check_rows(const DesignJob *job, GError **error)
{
    const Workload *workload = job->goal.workload;
    const Scheme *scheme = workload->scheme;
    if (workload->repeats && scheme->key->has_choice)
        return cluster_fail(
            error, ERROR_MISFIT,
            "%s sampled keys differ from another only in the part that the scheme "
            "takes for a salt, so a new key would give them the same row. Make that "
            "part a field of the scheme, and name the scheme with -s",
            format_count(workload->repeats).text);
    if (workload->repeats)
        remark(job, FINDING_WARN, "repeated-rows",
               "%s sampled %s the same fields as another, under another salt. A copy rejects such "
               "rows",
               format_count(workload->repeats).text,
               plural(workload->repeats, "row has", "rows have"));
    if (workload->is_estimate)
        remark(
            job, FINDING_NOTE, "estimate",
            "there was no time to read every key, so the rows are estimated from a few hundred "
            "places. One busy value can be missed; --log FILE with recent records would show it");
    if (workload->unreadable)
        remark(job, FINDING_WARN, "other-keys",
               "%s sampled %s not have the scheme's layout, or can be read in two ways. They are "
               "left out here, and a copy rejects them",
               format_count(workload->unreadable).text,
               plural(workload->unreadable, "key does", "keys do"));
    g_autofree char *extra = scheme_fields_in_words(scheme, workload->extra_fields, NULL);
    if (workload->extra_fields)
        remark(job, FINDING_NOTE, "key-collision",
               "the present key gives some different records the same row, so the new one holds "
               "the whole %s",
               extra);
    return TRUE;
}

static void append_command(GString *text, GString *line)
{
    paragraph_append(text, "  %s", line->str);
    g_string_free(line, TRUE);
}

/* A copy makes the same guess by itself, but not this one. */
static gboolean has_no_layout(const DesignJob *job)
{
    return job->scheme_is_guess && review_found_no_layout(job->context->scheme);
}

static void append_move(const DesignJob *job, const char *name, const char *file, GString *text)
{
    const Context *context = job->context;
    g_autofree char *table = g_strconcat(context->table, "2", NULL);
    GString *line = next_command(context, name, has_no_layout(job) ? OLD_FILE : NULL);
    command_append_word(g_string_append(line, " --to-table"), table);
    command_append_word(g_string_append(line, " --to-scheme"), file);
    g_string_append(line, g_str_equal(name, "copy") ? " --full-scan --write" : " --full-scan");
    append_command(text, line);
}

static void append_next_commands(const DesignJob *job, const Design *design, GString *text)
{
    const Context *context = job->context;
    const char *output = context->request->shared.output;
    const char *file = output && printer_is_for_people(context->request) ? output : NEW_FILE;
    gboolean moves_rows = context->table && design->choices.kind != DESIGN_PRESENT;
    paragraph_append(g_string_append(text, "\n"), "Next, with this file saved as %s:", file);
    GString *code = g_string_new("rowscope code -s");
    command_append_word(code, file);
    append_command(text, g_string_append(code, " --language java > RowKeys.java"));
    if (moves_rows && has_no_layout(job)) {
        g_autofree char *lines = text_replace(context->scheme->text, "\n", "\\n");
        GString *save = g_string_new("printf");
        command_append_word(save, lines);
        append_command(text, g_string_append(save, " > " OLD_FILE));
    }
    if (moves_rows) {
        append_move(job, "copy", file, text);
        append_move(job, "diff", file, text);
    } else if (!context->table) {
        GString *create = g_string_new("rowscope create -c HOST -t NAME -s");
        command_append_word(create, file);
        append_command(text, g_string_append(create, " --write"));
    }
}

static void append_winner(const DesignJob *job, const GPtrArray *designs, GString *text)
{
    const Design *winner = designs->pdata[0];
    const Design *same = explain_same_key(designs);
    g_autofree char *own_name = explain_name(&job->goal, same);
    g_autofree char *name =
        g_strconcat(same == winner ? "" : "the present key, which has ", own_name, NULL);
    g_autofree char *read = read_pattern_describe(winner->scheme, design_goal_read(&job->goal, 0));
    const char *verb = winner->choices.kind == DESIGN_PRESENT ? "keep" : "use";
    sink_finding(job->sink, FINDING_NOTE, "design", "to read %s, %s %s", read, verb, name);
    paragraph_append(text, "To read %s, %s %s.", read, verb, name);
    g_string_append(text, job->remarks->str);
    explain_winner(&job->goal, designs, text);
    append_next_commands(job, winner, text);
}

static void report_no_design(const DesignJob *job, const GPtrArray *designs)
{
    const DesignGoal *goal = &job->goal;
    const Design *best = NULL;
    for (guint i = 0; !best && i < designs->len; i++) {
        const Design *design = designs->pdata[i];
        best = !design->fault || design->choices.kind != DESIGN_PRESENT ? design : NULL;
    }
    g_autofree char *read = read_pattern_describe(job->context->scheme, design_goal_read(goal, 0));
    g_autofree char *name = best ? explain_name(goal, best) : NULL;
    if (!best)
        sink_finding(job->sink, FINDING_FAIL, "no-design",
                     "no key can be built from these fields in which %s is a range of keys", read);
    else if (best->fault)
        sink_finding(job->sink, FINDING_FAIL, "no-design",
                     "no design spreads these rows over %u regions. The best, %s, %s. Try fewer "
                     "--regions",
                     goal->regions, name, best->fault);
    else
        sink_finding(job->sink, FINDING_FAIL, "no-design",
                     "no design that reads %s in %u %s passes review. The fewest is %u, with %s; "
                     "raise --scans, or try fewer --regions",
                     read, goal->most_scans, plural(goal->most_scans, "scan", "scans"),
                     design_scans(best, 0), name);
}

static gboolean find_goal(DesignJob *job, DesignAnswer *answer, GError **error)
{
    Context *context = job->context;
    const Options *options = OPTIONS_OF(context->request, Options);
    gint64 began = g_get_monotonic_time();
    if (!records_find_scheme(context, job->sink, options->log != NULL, &job->scheme_is_guess,
                             error))
        return FALSE;
    const Scheme *scheme = context->scheme;
    if (job->scheme_is_guess)
        assumption(job, "scheme-guessed",
                   "the present key is guessed to be %s. The names of its fields are guesses too; "
                   "-s gives the real scheme",
                   scheme->key_text);
    GArray *reads = answer->reads = records_parse_reads(scheme, options->reads.all, error);
    if (!reads)
        return FALSE;
    ReviewFile file = {options->log, &options->records, job->sink, context->cancellable, 0};
    guint32 fields =
        reads->len ? read_pattern_fields(scheme, g_array_index(reads, ReadPattern, 0)) : 0;
    answer->workload = records_read(context, &file, fields, began, error);
    if (!answer->workload)
        return FALSE;
    answer->table_splits = context->regions ? review_table_splits(context) : NULL;
    job->goal = (DesignGoal){answer->workload, reads, .most_scans = (guint)options->scans,
                             .table_splits = answer->table_splits};
    if (reads->len == 0)
        assume_read(job, reads);
    return choose_regions(job, options->regions, error) && check_rows(job, error);
}

DesignAnswer *design_answer_find(Context *context, Sink *sink, GError **error)
{
    g_autoptr(GString) remarks = g_string_new(NULL);
    g_autoptr(DesignAnswer) answer = g_new0(DesignAnswer, 1);
    DesignJob job = {context, sink, .remarks = remarks};
    if (!find_goal(&job, answer, error))
        return NULL;
    answer->goal = job.goal;
    GPtrArray *designs = answer->designs =
        design_search(&answer->goal, context->cancellable, error);
    if (!designs)
        return NULL;
    if (designs->len && design_meets_goal(designs->pdata[0], &job.goal))
        append_winner(&job, designs, answer->reasons = g_string_new(NULL));
    else
        report_no_design(&job, designs);
    return g_steal_pointer(&answer);
}

void design_answer_free(DesignAnswer *answer)
{
    if (answer->reasons)
        g_string_free(answer->reasons, TRUE);
    g_clear_pointer(&answer->designs, g_ptr_array_unref);
    g_clear_pointer(&answer->table_splits, g_array_unref);
    g_clear_pointer(&answer->reads, g_array_unref);
    g_clear_pointer(&answer->workload, workload_free);
    g_free(answer);
}

static gboolean report(const DesignAnswer *answer, guint count, Sink *sink, GError **error)
{
    sink_begin(sink, &(Heading){.columns = COLUMNS, .bare = TRUE});
    for (guint i = 0; i < count; i++) {
        const Design *design = answer->designs->pdata[i];
        g_autoptr(GString) reason = g_string_new(NULL);
        if (i)
            explain_loser(&answer->goal, answer->designs, i, reason);
        g_autoptr(GString) text = explain_as_file(i ? reason : answer->reasons, design);
        g_string_truncate(text, text->len - 1);
        g_autofree char *name = explain_name(&answer->goal, design);
        guint scans = design_scans(design, 0);
        const Datum row[] = {datum_text(text->str),
                             scans ? datum_number(scans) : DATUM_NONE,
                             datum_real(design->trial.review->fullest, 2),
                             datum_real(design->trial.hottest, 3),
                             datum_text(name),
                             datum_text(design->fault)};
        if (!sink_row(sink, row, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    g_autoptr(DesignAnswer) answer = design_answer_find(context, sink, error);
    if (!answer || !answer->reasons)
        return answer != NULL;
    return report(answer, printer_is_for_people(context->request) ? 1 : answer->designs->len, sink,
                  error);
}

const Job DESIGN_JOB = {
    .name = "design",
    .group = GROUP_CHANGE_KEY,
    .summary = "propose a better row key for a table, and print its scheme",
    .details = "It tries each design on a sample of the table's own rows.",
    .examples = {{"A key for reading one person's events of one day",
                  "-c demo -t events --read person:day --regions 8", NULL},
                 {"A key for reading a month of calls by the other phone",
                  "-c demo --read peer:month --regions 8", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .noun = "design",
    .run = run,
};
