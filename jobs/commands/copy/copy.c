#include "base/error.h"
#include "jobs/commands/copy/conflicts.h"
#include "jobs/commands/copy/copier.h"
#include "jobs/commands/copy/target.h"
#include "jobs/copying/compare.h"
#include "jobs/copying/deletes.h"
#include "jobs/copying/lookups.h"
#include "jobs/core/job.h"
#include "jobs/output/emit.h"
#include "jobs/writing/writing.h"

typedef struct {
    const char *rejects;
    gboolean resume;
} Options;

static const Option OPTIONS[] = {
    PAIR_OPTIONS,
    DRY_RUN_OPTION,
    {"resume", 0, NULL, "continue this copy where it was interrupted", FLAG_IN(Options, resume)},
    {"rejects", 0, "FILE", "write the keys of the rows that are not copied to this new file",
     PATH_IN(Options, rejects), .is_output = TRUE},
    DELETES_OPTION("for a copy within one table: save the hbase shell commands that would delete "
                   "the old rows"),
    {0},
};

static const JobColumn COLUMNS[] = {{.name = "read"},
                                    {.name = "written"},
                                    {.name = "unchanged"},
                                    {.name = "rejected"},
                                    {.name = "failed"},
                                    {.name = "cells"},
                                    {0}};

typedef struct {
    TablePair pair;
    Selection selection;
    Progress progress;
    Deletes deletes;
    Rejects rejects;
    Resume resume;
    ResumePoint point;
} Copy;

static void copy_clear(Copy *copy)
{
    resume_clear(&copy->resume);
    rejects_clear(&copy->rejects);
    deletes_clear(&copy->deletes);
    progress_clear(&copy->progress);
    selection_clear(&copy->selection);
    pair_clear(&copy->pair);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Copy, copy_clear)

static gboolean check_cost(Copy *copy, GError **error)
{
    const TablePair *pair = &copy->pair;
    gboolean is_dry = writing_is_dry(pair->from.context);
    g_autofree char *target = target_describe(pair);
    g_autoptr(GString) plan = g_string_new(is_dry ? "and would write " : "and writes ");
    if (pair->is_one_table)
        g_string_append(plan, "the rows whose key changes");
    else
        g_string_append_printf(plan, "to %s", target);
    if (is_dry)
        g_string_append(plan, "; this is a dry run, so nothing is written");
    /* A copy within one table ends with a note on the old rows. */
    return progress_check_cost(&copy->progress, pair, &copy->selection, plan->str,
                               pair->is_one_table && !is_dry, error);
}

static gboolean open_files(Copy *copy, GError **error)
{
    const TablePair *pair = &copy->pair;
    const Request *request = pair->from.context->request;
    const Options *options = OPTIONS_OF(request, Options);
    copy->resume = resume_new(pair, &copy->selection, options->rejects);
    copy->rejects = (Rejects){request, pair->sink, .path = options->rejects};
    gboolean was_begun = resume_exists(&copy->resume);
    if (options->resume && !was_begun)
        sink_finding(pair->sink, FINDING_NOTE, "start-again",
                     "no interrupted copy with these options is known, so this one starts from the "
                     "beginning");
    return (!options->resume || !was_begun ||
            resume_read(&copy->resume, &copy->point, &copy->selection.period, error)) &&
           deletes_open(&copy->deletes, request, pair->options->deletes, pair->from.context->table,
                        error) &&
           rejects_open(&copy->rejects, was_begun, copy->point.rejects_size, error);
}

static gboolean prepare(Copy *copy, Context *context, Sink *sink, GError **error)
{
    TablePair *pair = &copy->pair;
    if (!writing_check_allowed(context, error) ||
        (OPTIONS_OF(context->request, Options)->resume &&
         !emit_allows_keys(context->request, "resume", error)) ||
        !pair_open(pair, context, sink, error))
        return FALSE;
    if (pair->options->deletes && !pair->is_one_table)
        return user_fail(error, "--deletes is for a copy within one table; `diff --deletes` lists "
                                "the rows that only the other table has");
    if (!selection_read(&copy->selection, pair, error) ||
        !target_check(pair, &copy->selection, error) || !check_cost(copy, error) ||
        !open_files(copy, error))
        return FALSE;
    selection_say_period(&copy->selection, sink);
    target_say_limits(pair);
    return target_create(pair, error);
}

static gboolean copy_all(Copy *copy, GError **error)
{
    CopyParts parts = {&copy->pair,    &copy->selection, &copy->progress,
                       &copy->rejects, &copy->resume,    !copy->pair.to.info};
    GError *failure = NULL;
    /* Other ranges may be copied at the same time. */
    if (copy->selection.is_whole_table && copy->pair.rekey)
        parts.target_is_empty = target_is_empty(&copy->pair, &failure);
    resume_save(&copy->resume, &copy->point);
    return call_succeeded(&failure, error) && copier_run(&parts, &copy->point, error) &&
           side_check_same_table(&copy->pair.from, error) &&
           side_check_same_table(&copy->pair.to, error);
}

static gboolean list_if_copied(const Found *found, gpointer copy_data, GError **error)
{
    Copy *copy = copy_data;
    const CompareRules rules = {copy->pair.rekey, .period = COMPARE_ALL_TIMES};
    g_auto(Difference) difference = {0};
    if (!compare_rows(&rules, &copy->pair, &found->moved, &copy->pair.to, found->target,
                      &difference, error))
        return FALSE;
    if (difference.source.has_cells && !difference.source.has_more)
        deletes_add(&copy->deletes, found->moved.row.key, difference.source.newest);
    return TRUE;
}

/* A second pass, so that the list is whole even if the copy was resumed. */
static gboolean list_old_rows(Copy *copy, GError **error)
{
    const TablePair *pair = &copy->pair;
    const Query *query = copy->selection.query;
    if (!copy->deletes.stream)
        return TRUE;
    g_auto(TableRows) rows =
        table_rows_of_source(pair, &pair->from.all, copy->selection.ranges, query, BYTES_NONE);
    g_auto(Lookups) lookups = {pair, list_if_copied, .user_data = copy};
    GError *failure = NULL;
    progress_begin(&copy->progress, "rows read back");
    while (!failure && table_rows_next(&rows, &failure)) {
        progress_add_row(&copy->progress, rows.moved.row.key);
        if (rows.verdict == ROW_MATCHES && !rows.fault && !rows.stays &&
            !conflicts_would_move_again(pair->rekey, &rows.moved, rows.arena))
            lookups_add(&lookups, &rows.moved, NULL, &failure);
    }
    return call_succeeded(&failure, error) && lookups_flush(&lookups, error) &&
           deletes_complete(&copy->deletes, "old", pair->sink, error);
}

static void say_what_is_left(const Copy *copy)
{
    const TablePair *pair = &copy->pair;
    const Scheme *scheme = pair->rekey ? pair->rekey->to : NULL;
    if (pair->is_one_table && copy->point.counts.written && !copy->deletes.path)
        sink_finding(pair->sink, FINDING_NOTE, "old-rows",
                     "the old rows are still there; to get hbase shell commands that delete them, "
                     "run this again with --deletes FILE");
    for (guint i = 0; scheme && i < scheme->indexes->len; i++)
        sink_finding(pair->sink, FINDING_NOTE, "index-behind",
                     "the new rows of %s are not in its index; to add them, run `index %s "
                     "--full-scan --write` on that table",
                     pair->to.context->table,
                     scheme->fields[g_array_index(scheme->indexes, Index, i).field].name);
}

static gboolean report(const Copy *copy, Sink *sink, GError **error)
{
    const CopyCounts *counts = &copy->point.counts;
    guint64 failed = counts->read - counts->written - counts->unchanged - counts->rejected;
    const Datum row[] = {datum_number((gint64)counts->read),
                         datum_number((gint64)counts->written),
                         datum_number((gint64)counts->unchanged),
                         datum_number((gint64)counts->rejected),
                         datum_number((gint64)failed),
                         datum_number((gint64)counts->cells)};
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    sink->only_reported = counts->written == 0;
    return sink_row(sink, row, error);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    g_auto(Copy) copy = {0};
    if (!prepare(&copy, context, sink, error))
        return FALSE;
    g_autoptr(GError) failure = NULL;
    gboolean is_done = copy_all(&copy, &failure) && list_old_rows(&copy, &failure);
    sink_end_progress(sink);
    is_done &= rejects_finish(&copy.rejects, copy.point.counts.rejected, failure ? NULL : &failure);
    if (is_done)
        resume_remove(&copy.resume);
    if (writing_is_dry(context))
        sink_optional_note(sink, NOTE_IF_IN_DOUBT, "dry-run",
                           "this was a dry run: nothing was written");
    else if (is_done)
        say_what_is_left(&copy);
    else
        sink_finding(sink, FINDING_NOTE, "stopped", "the copy is not complete; %s",
                     copy.resume.path ? "the same command with --resume continues it"
                                      : "running it again completes it");
    return report(&copy, sink, error) && call_succeeded(&failure, error);
}

const Job COPY_JOB = {
    .name = "copy",
    .arguments = "[QUERY]",
    .argument_kind = WORD_QUERY,
    .arguments_optional = TRUE,
    .group = GROUP_CHANGE_KEY,
    .summary = "copy rows to another table or cluster, or to new row keys",
    .details = "It writes nothing unless you add --write.",
    .examples = {{"Try a copy of all rows to new keys in the table t; write nothing",
                  "-c demo --to-table t --to-scheme calls-day --full-scan --dry-run", NULL},
                 {"Try a copy of one phone's month, with the same keys",
                  "-c demo --to-table t 13112341234 2019-02 --dry-run", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME | TOPIC_WRITING,
    .columns = COLUMNS,
    .noun = "report",
    .reports = TRUE,
    .run = run,
};
