#include "base/error.h"
#include "base/format.h"
#include "jobs/commands/diff/sums.h"
#include "jobs/copying/deletes.h"
#include "jobs/copying/lookups.h"
#include "jobs/core/job.h"
#include "jobs/writing/duplicate_keys.h"

static const Option OPTIONS[] = {
    PAIR_OPTIONS,
    {"values-only", 0, NULL, "compare only the newest value of each column",
     FLAG_IN(PairOptions, values_only)},
    DELETES_OPTION("save the hbase shell commands that would delete the extra rows"),
    {0},
};

static const JobColumn COLUMNS[] = {
    {.name = "kind"}, {.name = "key"}, {.name = "to_key"}, {.name = "columns"}, {0}};

typedef enum {
    KIND_MISSING,
    KIND_EXTRA,
    KIND_CHANGED,
    KIND_COUNT
} Kind;

typedef struct {
    TablePair pair;
    Selection selection;
    CompareRules rules;
    Progress progress;
    Deletes deletes;
    Sums sums;
    DuplicateKeys *new_keys; /* of the rows that were looked up; NULL if no extra row is sought */
    gint64 began;
    guint64 rows, counts[KIND_COUNT];
    guint64 cut_lists;   /* of columns */
    guint64 fresh_extra; /* rows that were written since the start */
} Diff;

static void diff_clear(Diff *diff)
{
    g_clear_pointer(&diff->new_keys, duplicate_keys_free);
    sums_clear(&diff->sums);
    deletes_clear(&diff->deletes);
    progress_clear(&diff->progress);
    selection_clear(&diff->selection);
    pair_clear(&diff->pair);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Diff, diff_clear)

/* A key is empty if there is none. */
static gboolean report(Diff *diff, Kind kind, Bytes key, Bytes to_key, const Difference *difference,
                       GError **error)
{
    static const char *const names[] = {"missing", "extra", "changed"};
    if (!difference->column_count)
        return TRUE;
    diff->counts[kind]++;
    diff->cut_lists += difference->column_count > DIFFERENCE_MOST_COLUMNS;
    /* A writer of both tables may have added the row after the first one was read. */
    gint64 newest = difference->target.newest;
    if (kind == KIND_EXTRA && newest >= diff->began && newest <= calendar_now())
        diff->fresh_extra++;
    else if (kind == KIND_EXTRA)
        deletes_add(&diff->deletes, to_key, newest);
    const GArray *cells = difference->columns->cells;
    const Row columns = {.cells = (const Cell *)cells->data, .cell_count = cells->len};
    const Datum row[] = {datum_text(names[kind]),
                         key.length ? datum_key(key) : DATUM_NONE,
                         to_key.length ? datum_key(to_key) : DATUM_NONE,
                         {DATUM_COLUMNS, .row = &columns}};
    return sink_row(diff->pair.sink, row, error);
}

/* Compares the current rows of the two tables. Either may be NULL. */
static gboolean compare_current(Diff *diff, TableRows *source, TableRows *target, GError **error)
{
    if ((!source || source->verdict == ROW_DIFFERS) && (!target || target->verdict == ROW_DIFFERS))
        return TRUE;
    RowStream none = {0};
    g_auto(Difference) difference = {0};
    Kind kind = source ? KIND_MISSING : KIND_EXTRA;
    Bytes to_key = target ? target->moved.row.key : source->moved.row.key;
    return compare_streams(&diff->rules, source ? &source->stream : &none, &(Row){0},
                           target ? &target->stream : &none, &difference, error) &&
           report(diff, source && target ? KIND_CHANGED : kind,
                  source ? source->moved.row.key : BYTES_NONE,
                  !target && diff->pair.rekey ? BYTES_NONE : to_key, &difference, error);
}

/* With the same keys, both tables have their rows in the same order. */
static gboolean compare_in_order(Diff *diff, GError **error)
{
    const TablePair *pair = &diff->pair;
    const GArray *ranges = diff->selection.ranges;
    g_auto(TableRows) source =
        table_rows_of_source(pair, &pair->from.all, ranges, diff->selection.query, BYTES_NONE);
    g_auto(TableRows) target =
        table_rows_of_target(pair, ranges, source.scheme, diff->selection.query);
    GError *failure = NULL;
    gboolean has_source = TRUE;
    gboolean has_target = TRUE;
    progress_begin(&diff->progress, "rows compared");
    for (int order = 0; !failure;) {
        if (order <= 0)
            has_source = table_rows_next(&source, &failure);
        if (order >= 0 && !failure)
            has_target = table_rows_next(&target, &failure);
        if (failure || (!has_source && !has_target))
            break;
        order = has_source && has_target ? bytes_compare(source.moved.row.key, target.moved.row.key)
                                         : has_target - has_source;
        diff->rows += order <= 0 && source.verdict != ROW_DIFFERS;
        progress_add_row(&diff->progress, (order <= 0 ? &source : &target)->moved.row.key);
        compare_current(diff, order <= 0 ? &source : NULL, order >= 0 ? &target : NULL, &failure);
    }
    return call_succeeded(&failure, error);
}

static gboolean compare_found(const Found *found, gpointer diff_data, GError **error)
{
    Diff *diff = diff_data;
    g_auto(Difference) difference = {0};
    return compare_rows(&diff->rules, &diff->pair, &found->moved, &diff->pair.to, found->target,
                        &difference, error) &&
           report(diff, found->target ? KIND_CHANGED : KIND_MISSING, found->moved.row.key,
                  found->moved.added.key, &difference, error);
}

static gboolean find_new_key(Diff *diff, Bytes key, KeyDigest *digest, gboolean *is_known,
                             GError **error)
{
    KeyDigest earlier = {0};
    *digest = duplicate_keys_digest(&(Row){.key = key}, 1);
    gboolean is_read = duplicate_keys_find(diff->new_keys, *digest, &earlier, error);
    *is_known = earlier.line != 0;
    return is_read;
}

static gboolean look_up(Diff *diff, Lookups *lookups, const MovedRow *moved, GError **error)
{
    KeyDigest digest;
    gboolean is_known = TRUE;
    return (!diff->new_keys || find_new_key(diff, moved->added.key, &digest, &is_known, error)) &&
           (is_known || duplicate_keys_add(diff->new_keys, digest, error)) &&
           lookups_add(lookups, moved, NULL, error);
}

/* Looks each row that may differ up under its new key. */
static gboolean find_missing_and_changed(Diff *diff, GError **error)
{
    const TablePair *pair = &diff->pair;
    g_auto(TableRows) rows = table_rows_of_source(pair, &pair->from.all, diff->selection.ranges,
                                                  diff->selection.query, BYTES_NONE);
    g_auto(Lookups) lookups = {pair, compare_found, .user_data = diff};
    GError *failure = NULL;
    progress_begin(&diff->progress, diff->sums.groups ? "rows read again" : "rows compared");
    for (diff->rows = 0; !failure && table_rows_next(&rows, &failure);) {
        progress_add_row(&diff->progress, rows.moved.row.key);
        if (rows.verdict == ROW_DIFFERS)
            continue;
        diff->rows++;
        if (rows.fault)
            compare_current(diff, &rows, NULL, &failure);
        else if (!rows.stays && sums_may_differ(&diff->sums, rows.moved.added.key))
            look_up(diff, &lookups, &rows.moved, &failure);
    }
    return call_succeeded(&failure, error) && lookups_flush(&lookups, error);
}

static gboolean find_extra(Diff *diff, const GArray *ranges, const Query *query, GError **error)
{
    const TablePair *pair = &diff->pair;
    g_auto(TableRows) rows = table_rows_of_target(pair, ranges, pair->rekey->to, query);
    g_auto(Progress) progress = progress_new(&pair->to, ranges, FALSE, pair->sink);
    GError *failure = NULL;
    progress_begin(&progress, "rows of the other table read");
    while (!failure && table_rows_next(&rows, &failure)) {
        KeyDigest digest;
        gboolean is_known = FALSE;
        progress_add_row(&progress, rows.moved.row.key);
        if (rows.verdict == ROW_MATCHES && sums_may_differ(&diff->sums, rows.moved.row.key) &&
            find_new_key(diff, rows.moved.row.key, &digest, &is_known, &failure) && !is_known)
            compare_current(diff, NULL, &rows, &failure);
    }
    return call_succeeded(&failure, error);
}

/* Where the other table has the rows of the query, which is put in `query` in the new scheme's
 * fields. NULL if it cannot be asked there without a --full-scan. The caller owns the ranges. */
static GArray *plan_query_in_target(const Diff *diff, Record *query)
{
    const Rekey *rekey = diff->pair.rekey;
    rekey_record(rekey, &diff->selection.query->record, query);
    if (__builtin_popcount(query->known) !=
            __builtin_popcount(diff->selection.query->record.known) ||
        diff->selection.query->key.length)
        return NULL;
    g_autoptr(Plan) plan = plan_new(rekey->to, query, NULL);
    if (!plan || (plan->reach != PLAN_BOUNDED &&
                  !OPTIONS_OF(diff->pair.from.context->request, ReadOptions)->full_scan))
        return NULL;
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(SampleRange));
    ranges_add_plan(ranges, plan, diff->selection.arena);
    return ranges;
}

static gboolean compare_across_schemes(Diff *diff, GError **error)
{
    const TablePair *pair = &diff->pair;
    Query query = {0};
    g_autoptr(GArray) target_ranges = NULL;
    if (pair->is_one_table)
        return find_missing_and_changed(diff, error);
    if (diff->selection.is_whole_table) {
        if (!sums_read(&diff->sums, pair, &diff->rules, &diff->progress, error))
            return FALSE;
        diff->rows = diff->sums.source_rows;
        if (diff->sums.all_agree)
            return TRUE;
        target_ranges = ranges_new_whole();
    } else if (diff->selection.query) {
        query.columns = diff->selection.query->columns;
        target_ranges = plan_query_in_target(diff, &query.record);
    }
    if (!target_ranges) {
        sink_finding(pair->sink, FINDING_NOTE, "no-extra-rows",
                     "this does not look for extra rows, because with the new key they could be "
                     "anywhere in %s; to find them, compare the whole table",
                     pair->to.context->table);
        return find_missing_and_changed(diff, error);
    }
    diff->new_keys = duplicate_keys_new(error);
    return diff->new_keys && find_missing_and_changed(diff, error) &&
           find_extra(diff, target_ranges, diff->selection.query ? &query : NULL, error);
}

static gboolean prepare_side(Side *side, gboolean values_only, GError **error)
{
    if (!side->info)
        return source_fail_no_table(side->context->source, side->context->table, error);
    if (values_only)
        side->all.versions = 1;
    return side_check_versions(side, ", or add --values-only", error);
}

static gboolean prepare(Diff *diff, Context *context, Sink *sink, GError **error)
{
    TablePair *pair = &diff->pair;
    const PairOptions *options = OPTIONS_OF(context->request, PairOptions);
    if (!pair_open(pair, context, sink, error) ||
        !prepare_side(&pair->from, options->values_only, error) ||
        !prepare_side(&pair->to, options->values_only, error) ||
        !selection_read(&diff->selection, pair, error))
        return FALSE;
    /* With only a part of the first table, a row could seem extra whose source was not read. */
    if (options->deletes && pair->rekey && (pair->is_one_table || !diff->selection.is_whole_table))
        return user_fail(error, "with --to-scheme, --deletes needs a diff of two whole tables; "
                                "within one table, `copy --deletes` lists the old rows");
    diff->rules = (CompareRules){pair->rekey, options->values_only, diff->selection.period};
    g_autofree char *target = pair_target_name(pair);
    g_autofree char *plan = g_strconcat("and compares with ", target, NULL);
    selection_say_period(&diff->selection, sink);
    return progress_check_cost(&diff->progress, pair, &diff->selection, plan, TRUE, error) &&
           deletes_open(&diff->deletes, context->request, options->deletes, pair->to.context->table,
                        error);
}

static void say_result(const Diff *diff)
{
    Sink *sink = diff->pair.sink;
    const guint64 *counts = diff->counts;
    double rows = (double)diff->rows;
    if (diff->cut_lists)
        sink_finding(sink, FINDING_NOTE, "more-columns",
                     "only the first %s different columns are listed for %s %s",
                     format_count(DIFFERENCE_MOST_COLUMNS).text,
                     format_count((double)diff->cut_lists).text,
                     plural((double)diff->cut_lists, "row", "rows"));
    if (diff->fresh_extra && diff->deletes.path)
        sink_finding(sink, FINDING_WARN, "fresh-rows",
                     "%s extra %s written while this ran, and will not be deleted",
                     format_count((double)diff->fresh_extra).text,
                     plural((double)diff->fresh_extra, "row was", "rows were"));
    if (counts[KIND_MISSING] || counts[KIND_EXTRA] || counts[KIND_CHANGED])
        sink_finding(sink, FINDING_FAIL, "differences",
                     "%s %s compared: %s missing, %s changed and %s extra", format_count(rows).text,
                     plural(rows, "row", "rows"), format_count((double)counts[KIND_MISSING]).text,
                     format_count((double)counts[KIND_CHANGED]).text,
                     format_count((double)counts[KIND_EXTRA]).text);
    else if (diff->rows == 0)
        sink_finding(sink, FINDING_NOTE, "no-differences", "there are no rows to compare");
    else
        sink_finding(sink, FINDING_NOTE, "no-differences", "%s %s compared, with no differences",
                     format_count(rows).text, plural(rows, "row", "rows"));
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    g_auto(Diff) diff = {.began = calendar_now()};
    if (!prepare(&diff, context, sink, error))
        return FALSE;
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    if (!(diff.pair.rekey ? compare_across_schemes : compare_in_order)(&diff, error) ||
        !side_check_same_table(&diff.pair.from, error) ||
        !side_check_same_table(&diff.pair.to, error))
        return FALSE;
    sink_end_progress(sink);
    say_result(&diff);
    return deletes_complete(&diff.deletes, "extra", sink, error);
}

const Job DIFF_JOB = {
    .name = "diff",
    .arguments = "[QUERY]",
    .argument_kind = WORD_QUERY,
    .arguments_optional = TRUE,
    .group = GROUP_CHANGE_KEY,
    .summary = "compare two tables, even if their row keys are built differently",
    .details = "The exit code is 0 if the tables have the same rows, and 1 if they differ.",
    .examples = {{"Check that every row has the key that the scheme calls gives it",
                  "-c demo --to-scheme calls --full-scan", NULL},
                 {"Show which rows of one month are not yet under their new keys",
                  "-c demo --to-scheme calls-day --prefix 176_13112341234_2019-02", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .noun = "difference",
    .lists_faults = TRUE,
    .run = run,
};
