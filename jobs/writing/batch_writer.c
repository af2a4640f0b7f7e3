#include "jobs/writing/batch_writer.h"

#include <stdlib.h>

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"

/* For a source that names no others. A gateway takes such a batch in one call. */
enum {
    USUAL_SIZE = 900 << 10,
    USUAL_AT_ONCE = 4,
};

#define RETRY_SECONDS 0.5

static Batch *batch_new(void)
{
    Batch batch = {.rows = page_new(), .groups = g_array_new(FALSE, FALSE, sizeof(RowGroup))};
    return g_memdup2(&batch, sizeof batch);
}

static void batch_free(Batch *batch)
{
    g_array_unref(batch->groups);
    page_free(batch->rows);
    g_clear_error(&batch->failure);
    g_free(batch);
}

static void reject_conflict(Batch *batch, RowGroup *group, Bytes row_key, const Cell *stored,
                            BatchMode mode)
{
    g_autofree char *key = escape(bytes_head(row_key, 120), ESCAPE_KEY);
    g_autofree char *column = escape(bytes_head(stored->column, 40), ESCAPE_VALUE);
    g_autofree char *cause =
        mode == BATCH_COMPARE_BEFORE
            ? g_strdup_printf(
                  "the table has another record under the key '%s'; --overwrite replaces it", key)
            : g_strdup_printf("%s of '%s' keeps its old value, which has a later timestamp "
                              "(%" G_GINT64_FORMAT ") than this write",
                              column, key, stored->timestamp);
    group->cause = page_keep(batch->rows, bytes_of(cause)).data;
}

static int compare_columns(gconstpointer a, gconstpointer b)
{
    return column_compare(((const Cell *)a)->column, ((const Cell *)b)->column);
}

/* Whether the table has all the group's cells. One with another value rejects the group. `stored`
 * is sorted by key. */
static gboolean compare_group(Batch *batch, RowGroup *group, const Page *stored, BatchMode mode)
{
    gboolean has_all = TRUE;
    for (guint i = group->first_row; i < group->first_row + group->row_count; i++) {
        const Row *row = page_row(batch->rows, i);
        guint found = 0;
        const Row *old = g_array_binary_search(stored->rows, row, bytes_compare_at, &found)
                             ? page_row(stored, found)
                             : NULL;
        for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++) {
            const Cell *held =
                old ? bsearch(cell, old->cells, old->cell_count, sizeof *cell, compare_columns)
                    : NULL;
            has_all &= held != NULL;
            if (held && !bytes_equal(held->value, cell->value))
                reject_conflict(batch, group, row->key, held, mode);
        }
    }
    return has_all;
}

/* Ends a row of `wanted`, with its columns in order and each of them once. */
static void end_wanted_row(Page *wanted, Bytes key)
{
    Cell *cells = &g_array_index(wanted->cells, Cell, wanted->cells_taken);
    guint count = wanted->cells->len - wanted->cells_taken;
    guint kept = 0;
    qsort(cells, count, sizeof *cells, compare_columns);
    for (guint i = 0; i < count; i++)
        if (kept == 0 || !bytes_equal(cells[kept - 1].column, cells[i].column))
            cells[kept++] = cells[i];
    g_array_set_size(wanted->cells, wanted->cells_taken + kept);
    page_add_row(wanted, key);
}

/* Each key of `rows` once and in order, with the columns that are written to it. Many groups may be
 * cells of one wide row, and a stored row may be far larger than a batch. The result borrows. */
static Page *columns_to_read(const Page *rows)
{
    g_autoptr(GArray) sorted = g_array_copy(rows->rows);
    g_array_sort(sorted, bytes_compare_at);
    const Row *end = (const Row *)sorted->data + sorted->len;
    Page *wanted = page_new();
    /* Records come in any order, so each batch would read every block of the table again. */
    wanted->may_fill_cache = TRUE;
    for (const Row *row = (const Row *)sorted->data; row < end; row++) {
        g_array_append_vals(wanted->cells, row->cells, row->cell_count);
        if (row + 1 == end || !bytes_equal(row->key, row[1].key))
            end_wanted_row(wanted, row->key);
    }
    page_seal(wanted);
    return wanted;
}

static gboolean compare(Batch *batch, const BatchTarget *target)
{
    if (batch->rows->rows->len == 0)
        return TRUE;
    g_autoptr(Page) wanted = columns_to_read(batch->rows);
    g_autoptr(Page) stored =
        source_get(target->source, target->table, wanted, target->cancellable, &batch->failure);
    for (guint i = 0; stored && i < batch->groups->len; i++) {
        RowGroup *group = &g_array_index(batch->groups, RowGroup, i);
        gboolean has_all = compare_group(batch, group, stored, target->mode);
        if (target->mode == BATCH_COMPARE_BEFORE)
            group->unchanged |= has_all && group->row_count;
        else if (!has_all && !group->cause)
            group->cause = "it was written but cannot be read back; a delete with a later "
                           "timestamp hides it, so write it again after a major compaction";
    }
    return stored != NULL;
}

gboolean row_group_needs_writing(const RowGroup *group)
{
    return !group->cause && !group->unchanged;
}

static gboolean put(const BatchTarget *target, GArray *rows, GError **error)
{
    const Page page = {.rows = rows,
                       .keeps_timestamps = target->keeps_timestamps,
                       .is_counted = target->is_counted};
    gint64 last_try = seconds_from_now(target->patience);
    g_autoptr(GError) failure = NULL;
    while (!source_put(target->source, target->table, &page, target->cancellable, &failure)) {
        if (!error_is_transient(failure) || seconds_from_now(RETRY_SECONDS) > last_try)
            return call_succeeded(&failure, error);
        g_clear_error(&failure);
        if (!cancellable_sleep_until(target->cancellable, seconds_from_now(RETRY_SECONDS), error))
            return FALSE;
    }
    return TRUE;
}

static void write_batch(gpointer batch_data, gpointer target_data)
{
    Batch *batch = batch_data;
    const BatchTarget *target = target_data;
    page_seal(batch->rows);
    if ((target->mode == BATCH_COMPARE_BEFORE && !compare(batch, target)) ||
        (target->before_put && !target->before_put(batch, target->user_data, &batch->failure)))
        return;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (guint i = 0; i < batch->groups->len; i++) {
        const RowGroup *group = &g_array_index(batch->groups, RowGroup, i);
        if (row_group_needs_writing(group) && group->row_count)
            g_array_append_vals(rows, page_row(batch->rows, group->first_row), group->row_count);
    }
    if (!target->is_dry && !put(target, rows, &batch->failure))
        return;
    batch->rows_written = rows->len;
    /* HBase accepts a write that a cell with a later timestamp hides. */
    if (target->mode == BATCH_READ_BACK_AFTER && !target->is_dry)
        compare(batch, target);
}

BatchWriter *batch_writer_new(const BatchTarget *target)
{
    const RowWriter *way = target->source->writer;
    gboolean has_plan = way && way->page_size;
    BatchWriter *writer = g_new(BatchWriter, 1);
    *writer = (BatchWriter){.target = *target,
                            .pool = ordered_pool_new(has_plan ? way->at_once : USUAL_AT_ONCE,
                                                     write_batch, &writer->target),
                            .most_size = has_plan ? way->page_size : USUAL_SIZE,
                            .most_rows = throttle_portion(target->source->throttle, G_MAXINT32),
                            .batch = batch_new()};
    return writer;
}

void batch_writer_free(BatchWriter *writer)
{
    ordered_pool_free(writer->pool);
    batch_free(writer->batch);
    g_clear_error(&writer->failure);
    g_free(writer);
}

static void send_batch(BatchWriter *writer)
{
    ordered_pool_push(writer->pool, writer->batch);
    writer->batch = batch_new();
}

/* Waits for the oldest batch that was sent. FALSE if there is none. */
static gboolean take_result(BatchWriter *writer)
{
    Batch *batch = ordered_pool_take(writer->pool);
    if (!batch)
        return FALSE;
    writer->rows_written += batch->rows_written;
    if (writer->target.on_result)
        writer->target.on_result(batch, writer->target.user_data);
    if (!writer->failure)
        writer->failure = g_steal_pointer(&batch->failure);
    batch_free(batch);
    return TRUE;
}

void batch_writer_send(BatchWriter *writer)
{
    send_batch(writer);
    if (ordered_pool_is_full(writer->pool))
        take_result(writer);
}

gboolean batch_writer_end_group(BatchWriter *writer, const char *cause, gboolean unchanged)
{
    Batch *batch = writer->batch;
    Page *rows = batch->rows;
    RowGroup group = {.cause = cause ? page_keep(rows, bytes_of(cause)).data : NULL,
                      .unchanged = unchanged};
    if (batch->groups->len) {
        const RowGroup *last = &g_array_index(batch->groups, RowGroup, batch->groups->len - 1);
        group.first_row = last->first_row + last->row_count;
    }
    group.row_count = rows->rows->len - group.first_row;
    g_array_append_val(batch->groups, group);
    if (MAX(rows->size, batch->data_size) < writer->most_size &&
        rows->rows->len < writer->most_rows)
        return FALSE;
    batch_writer_send(writer);
    return TRUE;
}

void batch_writer_finish(BatchWriter *writer)
{
    if (writer->batch->groups->len)
        send_batch(writer);
    while (take_result(writer))
        continue;
}
