#include "jobs/commands/copy/copier.h"

#include "base/cancel.h"
#include "base/error.h"
#include "jobs/commands/copy/conflicts.h"
#include "jobs/writing/batch_writer.h"
#include "jobs/writing/duplicate_keys.h"
#include "jobs/writing/writing.h"

#define SAVE_SECONDS 1.0

enum {
    PUT_BYTES = 800 << 10 /* a larger row is written in pieces, which a gateway can take */
};

/* The `data` of a Batch. */
typedef struct {
    guint64 rows, cells;   /* the rows that end in it */
    gboolean ends_big_row; /* its first row began in an earlier batch */
    gboolean has_point;
    ResumePoint point; /* that is reached once it is written */
} BatchNotes;

typedef struct {
    CopyParts parts;
    CopyCounts *counts;
    BatchWriter *writer;
    Lookups lookups;
    DuplicateKeys *new_keys;   /* of the rows that do not own theirs; NULL before the first */
    gboolean takes_whole_rows; /* with --written: all of a row, if one of its cells is that new */
    gboolean lacks_cells;      /* the scan leaves out those of other times */
    gboolean has_failed_batch;
} Copier;

static BatchNotes *notes_of(Batch *batch)
{
    if (!batch->data)
        batch->data = g_new0(BatchNotes, 1);
    return batch->data;
}

static void count_batch(Batch *batch, gpointer copier_data)
{
    Copier *copier = copier_data;
    g_autofree BatchNotes *notes = notes_of(batch);
    if (!batch->failure) {
        gboolean lacks_start = notes->rows && notes->ends_big_row && copier->has_failed_batch;
        copier->counts->written += notes->rows - (lacks_start ? 1 : 0);
        copier->counts->cells += notes->cells;
    }
    copier->has_failed_batch |= batch->failure != NULL;
    if (notes->has_point && !copier->has_failed_batch) {
        notes->point.counts.written = copier->counts->written;
        notes->point.counts.cells = copier->counts->cells;
        resume_save(copier->parts.resume, &notes->point);
    }
}

static void add_cell(Page *page, const Cell *cell)
{
    page_add_cell(page, (Cell){page_keep(page, cell->column), page_keep(page, cell->value),
                               cell->timestamp, CELL_PUT});
}

static void end_put(BatchWriter *writer, Bytes key, gboolean ends_row)
{
    Page *page = writer->batch->rows;
    BatchNotes *notes = notes_of(writer->batch);
    notes->rows += ends_row ? 1 : 0;
    notes->cells += page->cells->len - page->cells_taken;
    if (page->cells->len > page->cells_taken)
        page_add_row(page, page_keep(page, key));
    if (batch_writer_end_group(writer, NULL, FALSE))
        notes_of(writer->batch)->ends_big_row = !ends_row;
}

/* The added cells go first, since they tell whose row it is. */
static gboolean write_row(Copier *copier, const MovedRow *moved, RowStream *cells,
                          gboolean is_whole, GError **error)
{
    BatchWriter *writer = copier->writer;
    gsize began = writer->batch->rows->size;
    for (guint i = 0; i < moved->added.cell_count; i++)
        if (!row_cell(&moved->row, moved->added.cells[i].column))
            add_cell(writer->batch->rows, &moved->added.cells[i]);
    GError *failure = NULL;
    for (const Cell *cell; !writer->failure && (cell = row_stream_peek(cells, &failure));
         cells->next++) {
        if (writer->batch->rows->size + cell->value.length > began + PUT_BYTES) {
            end_put(writer, moved->added.key, FALSE);
            began = writer->batch->rows->size;
        }
        if (is_whole || selection_has_cell(copier->parts.selection, cell))
            add_cell(writer->batch->rows, cell);
        /* Each cell carries the key on the wire. */
        began -= MIN(began, moved->added.key.length);
    }
    end_put(writer, moved->added.key, !failure && !writer->failure);
    return call_succeeded(&failure, error);
}

static void reject(const Copier *copier, Bytes key, const char *cause)
{
    rejects_add(copier->parts.rejects, ++copier->counts->rejected, key, cause);
}

/* The target does not show the rows that are still on their way to it, so the new keys of this run
 * are remembered. */
static gboolean claim_key(Copier *copier, const MovedRow *moved, gboolean *is_free, GError **error)
{
    KeyDigest digest = duplicate_keys_digest(&(Row){.key = moved->added.key}, 1);
    KeyDigest earlier;
    if ((!copier->new_keys && !(copier->new_keys = duplicate_keys_new(error))) ||
        !duplicate_keys_find(copier->new_keys, digest, &earlier, error))
        return FALSE;
    *is_free = !earlier.line;
    return !*is_free || duplicate_keys_add(copier->new_keys, digest, error);
}

static gboolean take_found(const Found *found, gpointer copier_data, GError **error)
{
    Copier *copier = copier_data;
    const TablePair *pair = copier->parts.pair;
    g_autofree char *cause = NULL;
    g_auto(RowStream) cells = {0};
    RowFate fate = ROW_IS_REJECTED;
    gboolean is_free = TRUE;
    if (!conflicts_decide(pair, found, &fate, &cause, error) ||
        (fate != ROW_IS_REJECTED && !claim_key(copier, &found->moved, &is_free, error)))
        return FALSE;
    if (fate == ROW_IS_THERE)
        copier->counts->unchanged++;
    else if (fate == ROW_IS_REJECTED || !is_free)
        reject(copier, found->moved.row.key,
               cause ? cause : "an earlier row already has the same new key");
    else
        return row_stream_open_row(&cells, &pair->from, &found->moved.row, error) &&
               write_row(copier, &found->moved, &cells, TRUE, error);
    return TRUE;
}

static gboolean take_row(Copier *copier, TableRows *rows, GError **error)
{
    const Rekey *rekey = copier->parts.pair->rekey;
    MovedRow *moved = &rows->moved;
    Bytes rivals[REKEY_RIVALS];
    if (rows->stays) {
        copier->counts->unchanged++;
        return TRUE;
    }
    if (!rows->fault && rows->is_one_table && conflicts_would_move_again(rekey, moved, rows->arena))
        user_fail(&rows->fault, "its new key also fits the old scheme, so the row could be copied "
                                "again; copy to another table");
    if (!rows->fault &&
        (!rekey ||
         (!rows->is_one_table && rekey_is_owner(rekey, &moved->row, &rows->new_key, rows->arena))))
        return write_row(copier, moved, &rows->stream, copier->takes_whole_rows, error);
    if (!rows->fault)
        rekey_check(rekey, &moved->row, &rows->new_key, rows->arena, rivals, &rows->fault);
    if (rows->fault) {
        reject(copier, moved->row.key, rows->fault->message);
        return TRUE;
    }
    moved->row.continues |= copier->lacks_cells;
    return lookups_add(&copier->lookups, moved, rivals, error);
}

static gboolean is_chosen(const Selection *selection, const TableRows *rows)
{
    const Row *row = &rows->moved.row;
    gboolean has_cell = row->continues;
    for (guint i = 0; !has_cell && i < row->cell_count; i++)
        has_cell = selection_has_cell(selection, &row->cells[i]);
    return has_cell && rows->verdict != ROW_DIFFERS;
}

/* All the rows before `key` go into batches, and the last of those carries the point. */
static gboolean mark_point(Copier *copier, Bytes key, GError **error)
{
    gint64 rejects_size = 0;
    if (!lookups_flush(&copier->lookups, error) ||
        !rejects_flush(copier->parts.rejects, &rejects_size, error))
        return FALSE;
    Batch *batch = copier->writer->batch;
    BatchNotes *notes = notes_of(batch);
    notes->has_point = !copier->writer->failure;
    notes->point = (ResumePoint){page_keep(batch->rows, key), *copier->counts, rejects_size};
    batch_writer_send(copier->writer);
    return TRUE;
}

static gboolean copy_rows(Copier *copier, Bytes start, GError **error)
{
    const TablePair *pair = copier->parts.pair;
    const Selection *selection = copier->parts.selection;
    Scan scan = pair->from.all;
    scan.written = copier->lacks_cells ? &selection->period : NULL;
    g_auto(TableRows) rows =
        table_rows_of_source(pair, &scan, selection->ranges, selection->query, start);
    GError *failure = NULL;
    gint64 next_save = seconds_from_now(SAVE_SECONDS);
    while (!failure && !copier->writer->failure && table_rows_next(&rows, &failure)) {
        if (g_get_monotonic_time() > next_save) {
            mark_point(copier, rows.moved.row.key, &failure);
            next_save = seconds_from_now(SAVE_SECONDS);
        }
        progress_add_row(copier->parts.progress, rows.moved.row.key);
        if (!failure && is_chosen(selection, &rows)) {
            copier->counts->read++;
            take_row(copier, &rows, &failure);
        }
    }
    return call_succeeded(&failure, error) &&
           (copier->writer->failure || lookups_flush(&copier->lookups, error));
}

gboolean copier_run(const CopyParts *parts, ResumePoint *point, GError **error)
{
    const TablePair *pair = parts->pair;
    const Context *from = pair->from.context;
    const Context *to = pair->to.context;
    const Rekey *rekey = pair->rekey;
    Copier copier = {*parts, &point->counts,
                     .takes_whole_rows =
                         rekey && (rekey->reads_cells || rekey->added_count || pair->is_one_table)};
    copier.lacks_cells =
        parts->selection->has_period && !parts->selection->query && !copier.takes_whole_rows;
    copier.lookups = (Lookups){pair, take_found, &copier, .skips_target = parts->target_is_empty};
    g_autoptr(BatchWriter) writer = copier.writer = batch_writer_new(
        &(BatchTarget){to->source, to->table, to->cancellable, .is_dry = writing_is_dry(from),
                       .keeps_timestamps = TRUE, .is_counted = to->source == from->source,
                       .patience = connection_patience(from->request), .on_result = count_batch,
                       .user_data = &copier});
    progress_begin(parts->progress, "rows read");
    g_autoptr(GError) failure = NULL;
    copy_rows(&copier, point->next_key, &failure);
    batch_writer_finish(writer);
    g_free(writer->batch->data);
    lookups_clear(&copier.lookups);
    g_clear_pointer(&copier.new_keys, duplicate_keys_free);
    return call_succeeded(&writer->failure, error) && call_succeeded(&failure, error);
}
