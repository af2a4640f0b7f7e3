#include "jobs/writing/batch_writer.h"

#include "base/escape.h"
#include "jobs/writing/writing.h"

Batch *batch_new(void)
{
    Batch batch = {.entries = g_array_new(FALSE, FALSE, sizeof(BatchEntry)),
                   .rows = page_new(),
                   .records = g_array_new(FALSE, FALSE, sizeof(Record))};
    return g_memdup2(&batch, sizeof batch);
}

void batch_free(Batch *batch)
{
    g_array_unref(batch->entries);
    g_array_unref(batch->records);
    page_free(batch->rows);
    g_clear_error(&batch->failure);
    g_free(batch);
}

BatchEntry *batch_add_entry(Batch *batch, guint64 line, Bytes text, const char *cause)
{
    BatchEntry entry = {.line = line,
                        .text = page_keep(batch->rows, text),
                        .cause = cause ? page_keep(batch->rows, bytes_of(cause)).data : NULL,
                        .first_row = batch->rows->rows->len};
    batch->size = MAX(batch->size + text.length, batch->rows->size);
    g_array_append_val(batch->entries, entry);
    return &g_array_index(batch->entries, BatchEntry, batch->entries->len - 1);
}

void batch_add_row(Batch *batch, const BatchTarget *target, const Row *row, const Record *record)
{
    g_array_index(batch->entries, BatchEntry, batch->entries->len - 1).row_count++;
    page_copy_row(batch->rows, row);
    batch->size = MAX(batch->size, batch->rows->size + batch->records->len * sizeof(Record) / 2);
    if (target->indexes->len == 0)
        return;
    Record kept = *record;
    for (int i = 0; i < RECORD_MAX_FIELDS; i++)
        if (record_get(&kept, i) && kept.values[i].type == VALUE_TEXT)
            kept.values[i] = value_text(page_keep(batch->rows, kept.values[i].first));
    g_array_append_val(batch->records, kept);
}

static void reject_conflict(Batch *batch, BatchEntry *entry, Bytes row_key, const Cell *stored,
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
    entry->cause = page_keep(batch->rows, bytes_of(cause)).data;
}

/* Whether the table has all the entry's cells. One with another value rejects the entry. `stored`
 * is sorted by key. */
static gboolean compare_entry(Batch *batch, BatchEntry *entry, const Page *stored, BatchMode mode)
{
    gboolean has_all = TRUE;
    for (guint i = entry->first_row; i < entry->first_row + entry->row_count; i++) {
        const Row *row = page_row(batch->rows, i);
        guint found = 0;
        const Row *old = g_array_binary_search(stored->rows, row, bytes_compare_at, &found)
                             ? page_row(stored, found)
                             : NULL;
        for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++) {
            const Cell *held = old ? row_cell(old, cell->column) : NULL;
            has_all &= held != NULL;
            if (held && !bytes_equal(held->value, cell->value))
                reject_conflict(batch, entry, row->key, held, mode);
        }
    }
    return has_all;
}

/* Several lines may be cells of one wide row, which should be read once. */
static GArray *distinct_rows(GArray *rows)
{
    GArray *sorted = g_array_copy(rows);
    g_array_sort(sorted, bytes_compare_at);
    Row *all = (Row *)sorted->data;
    guint count = 0;
    for (guint i = 0; i < sorted->len; i++)
        if (count == 0 || !bytes_equal(all[count - 1].key, all[i].key))
            all[count++] = all[i];
    return g_array_set_size(sorted, count);
}

static gboolean compare(Batch *batch, const BatchTarget *target)
{
    const Context *context = target->context;
    if (batch->rows->rows->len == 0)
        return TRUE;
    g_autoptr(GArray) keys = distinct_rows(batch->rows->rows);
    g_autoptr(Page) stored = source_get(context->source, context->table, &(Page){.rows = keys},
                                        context->cancellable, &batch->failure);
    for (guint i = 0; stored && i < batch->entries->len; i++) {
        BatchEntry *entry = &g_array_index(batch->entries, BatchEntry, i);
        gboolean has_all = compare_entry(batch, entry, stored, target->mode);
        if (target->mode == BATCH_COMPARE_BEFORE)
            entry->unchanged |= has_all && entry->row_count;
        else if (!has_all && !entry->cause)
            entry->cause = "it was written but cannot be read back; a delete with a later "
                           "timestamp hides it until a major compaction";
    }
    return stored != NULL;
}

static gboolean put(const Context *context, const char *table, const Page *rows, GError **error)
{
    return writing_is_dry(context) ||
           source_put(context->source, table, rows, context->cancellable, error);
}

void batch_write(gpointer batch_data, gpointer target_data)
{
    Batch *batch = batch_data;
    const BatchTarget *target = target_data;
    const Context *context = target->context;
    page_seal(batch->rows);
    if (target->mode == BATCH_COMPARE_BEFORE && !compare(batch, target))
        return;

    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (guint i = 0; i < batch->entries->len; i++) {
        const BatchEntry *entry = &g_array_index(batch->entries, BatchEntry, i);
        for (guint row = entry->first_row;
             !entry->cause && !entry->unchanged && row < entry->first_row + entry->row_count;
             row++) {
            g_array_append_val(wanted, row);
            g_array_append_vals(rows, page_row(batch->rows, row), 1);
        }
    }
    /* Index entries go first, because a second run skips every row that is already there. */
    for (guint index = 0; index < target->indexes->len; index++) {
        g_autoptr(Page) entries = page_new();
        for (guint i = 0; i < rows->len; i++)
            batch->unindexed += !writing_add_entry(
                entries, context->scheme, &g_array_index(target->indexes, Index, index),
                g_array_index(rows, Row, i).key,
                &g_array_index(batch->records, Record, g_array_index(wanted, guint, i)));
        page_seal(entries);
        if (!put(context, target->index_tables->pdata[index], entries, &batch->failure))
            return;
    }
    if (!put(context, context->table, &(Page){.rows = rows}, &batch->failure))
        return;
    batch->rows_written = rows->len;
    /* HBase accepts a write that a cell with a later timestamp hides. */
    if (target->mode == BATCH_READ_BACK_AFTER && !writing_is_dry(context))
        compare(batch, target);
}
