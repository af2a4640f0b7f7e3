#include "jobs/commands/diff/sums.h"

#include <xxhash.h>

#include "base/error.h"

enum {
    GROUPS = 1 << 18
};

static guint64 hash(Bytes bytes, guint64 seed)
{
    return XXH64(bytes.data, bytes.length, seed);
}

static guint64 hash_cell(const Cell *cell, gboolean with_timestamp, guint64 of_key)
{
    guint64 seed =
        with_timestamp ? XXH64(&cell->timestamp, sizeof cell->timestamp, of_key) : of_key;
    return hash(cell->value, hash(cell->column, seed));
}

/* It may count cells that compare_streams would excuse, since that then looks at the row. */
static guint64 hash_row(const CompareRules *rules, TableRows *rows, guint64 of_key, GError **error)
{
    gboolean is_source = rows->rekey != NULL;
    gboolean has_cells = FALSE;
    guint64 sum = 0;
    guint64 of_added = 0;
    guint64 last_added = 0; /* a hash of that column's name, to pass its older versions */
    for (const Cell *cell; (cell = row_stream_peek(&rows->stream, error)); rows->stream.next++) {
        gboolean counts =
            cell->timestamp >= rules->period.first && cell->timestamp <= rules->period.last;
        has_cells |= counts;
        if (!rekey_adds_column(rules->rekey, cell->column)) {
            sum += counts ? hash_cell(cell, !rules->values_only, of_key) : 0;
        } else if (!is_source && hash(cell->column, 0) != last_added) {
            last_added = hash(cell->column, 0);
            of_added += hash_cell(cell, FALSE, of_key);
        }
    }
    for (guint i = 0; i < rows->moved.added.cell_count; i++)
        of_added += hash_cell(&rows->moved.added.cells[i], FALSE, of_key);
    return has_cells ? sum + of_added : 0;
}

/* FALSE at the end of the table, and after a failure. */
static gboolean add_row(Sums *sums, const CompareRules *rules, TableRows *rows, GError **failure)
{
    if (*failure || !table_rows_next(rows, failure))
        return FALSE;
    if (rows->fault) {
        sums->all_agree = FALSE;
        return TRUE;
    }
    guint64 of_key = hash(rows->moved.added.key, 0);
    guint64 *group = &sums->groups[of_key % GROUPS];
    __builtin_prefetch(group);
    guint64 sum = hash_row(rules, rows, of_key, failure);
    *group += rows->rekey ? sum : -sum;
    return TRUE;
}

gboolean sums_read(Sums *sums, const TablePair *pair, const CompareRules *rules, Progress *progress,
                   GError **error)
{
    *sums = (Sums){g_new0(guint64, GROUPS), .all_agree = TRUE};
    g_autoptr(GArray) whole = ranges_new_whole();
    g_auto(TableRows) source = table_rows_of_source(pair, &pair->from.all, whole, NULL, BYTES_NONE);
    g_auto(TableRows) target = table_rows_of_target(pair, whole, NULL, NULL);
    GError *failure = NULL;
    progress_begin(progress, "rows compared");
    /* In turn, so that the servers of both tables work at once. */
    for (gboolean has_source = TRUE, has_target = TRUE; has_source || has_target;) {
        has_source = has_source && add_row(sums, rules, &source, &failure);
        has_target = has_target && add_row(sums, rules, &target, &failure);
        if (has_source)
            progress_add_row(progress, source.moved.row.key);
    }
    sums->source_rows = progress->count;
    for (guint i = 0; i < GROUPS; i++)
        sums->all_agree &= sums->groups[i] == 0;
    return call_succeeded(&failure, error);
}

void sums_clear(Sums *sums)
{
    g_free(sums->groups);
}

gboolean sums_may_differ(const Sums *sums, Bytes key)
{
    return !sums->groups || sums->groups[hash(key, 0) % GROUPS] != 0;
}
