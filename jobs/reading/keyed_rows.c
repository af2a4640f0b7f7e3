#include "jobs/reading/keyed_rows.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "base/ordered_pool.h"
#include "cluster/rows/pager.h"

enum {
    CONNECTIONS = 4,
    FIRST_KEYS = 8,
    MOST_KEYS = 1000, /* in a batch */
    GROWTH = 8,       /* of the batches, from one to the next */
    USUAL_BYTES = 1 << 20,
    MOST_BYTES = 8 << 20,
};

typedef struct {
    Page *keys;
    guint done;      /* the keys before this have been read */
    guint most_keys; /* in one get */
    /* A row for each key of the last read. One that `continues` is too large, and has no cells. */
    Page *found;
    gboolean is_by_scans;
    GError *error;
} Batch;

struct KeyedRows {
    /* The workers read only these: */
    KeyedRowsOptions options;
    const Reader *reader;
    Source *source;
    Scan scan;       /* all but the bounds */
    TableInfo *info; /* only if versions must be asked for column by column */
    ChildCancellable cancellable;

    OrderedPool *pool;
    guint batch_keys;
    guint64 key_count;
    gboolean has_all_keys;
    GError *key_failure;
    Batch *batch;
    guint next_row;
    gboolean delivered;

    Cursor *cursor; /* of a row that comes in parts */
    GStringChunk *arena;
    Page *part;
    GArray *cells;
    Row current;
};

static gboolean wants_older_versions(const ChosenCells *chosen)
{
    return chosen->versions != 1 || chosen->has_period;
}

/* TRUE too if HBase does not show the families to this user. */
static gboolean may_keep_versions(const TableInfo *info, const Cell *cell)
{
    g_autofree char *name = escape(cell_family(cell), ESCAPE_VALUE);
    const Family *family = table_info_family(info, name);
    return !family || family->versions > 1;
}

static gboolean any_may_keep_versions(const TableInfo *info)
{
    for (guint i = 0; i < info->families->len; i++)
        if (g_array_index(info->families, Family, i).versions > 1)
            return TRUE;
    return info->families->len == 0;
}

static void copy_cells(Page *page, const Row *row)
{
    for (guint i = 0; i < row->cell_count; i++)
        page_copy_cell(page, &row->cells[i]);
}

static gboolean add_versions(const KeyedRows *rows, Bytes key, Bytes column, Page *found,
                             GError **error)
{
    const Row named = {.key = key, .cells = &(Cell){.column = column}, .cell_count = 1};
    g_autoptr(Page) page =
        source_versions(rows->source, rows->scan.table, &named, rows->cancellable.own, error);
    if (page && page->rows->len)
        copy_cells(found, page_row(page, 0));
    return page != NULL;
}

/* Adds the cells of a row that a get has given. */
static gboolean add_cells(const KeyedRows *rows, const Row *row, Page *found, GError **error)
{
    const Scan prefix = {.column_prefix = rows->scan.column_prefix};
    for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++) {
        if (!scan_selects_cell(&prefix, cell))
            continue;
        if (!rows->info || !may_keep_versions(rows->info, cell))
            page_copy_cell(found, cell);
        else if (!add_versions(rows, row->key, cell->column, found, error))
            return FALSE;
    }
    return TRUE;
}

static void end_row(Batch *batch, gboolean is_too_large)
{
    Page *found = batch->found;
    page_add_row(found, page_row(batch->keys, batch->done++)->key);
    g_array_index(found->rows, Row, found->rows->len - 1).continues = is_too_large;
}

/* Gets the next keys, and fewer if their rows are large. ERROR_TOO_LARGE if even one row is. */
static Page *get_some(const KeyedRows *rows, Batch *batch, guint *count, GError **error)
{
    for (;;) {
        *count = MIN(batch->most_keys, batch->keys->rows->len - batch->done);
        g_autoptr(GArray) some = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Row)),
                                                     page_row(batch->keys, batch->done), *count);
        Page keys = {some, .most_bytes = MOST_BYTES};
        if (rows->scan.typed_filter)
            keys.filtered_as = &rows->scan;
        else
            keys.wants_versions = wants_older_versions(rows->options.chosen);
        g_autoptr(GError) failure = NULL;
        Page *page =
            source_get(rows->source, rows->scan.table, &keys, rows->cancellable.own, &failure);
        if (*count == 1 || !error_is(failure, ERROR_TOO_LARGE))
            return call_succeeded(&failure, error) ? page : NULL;
        batch->most_keys = MAX(*count / GROWTH, 1);
    }
}

/* It gives just what `scan` gives, on any source. */
static void scan_next_row(const KeyedRows *rows, Batch *batch)
{
    Scan scan = rows->scan;
    scan.start = page_row(batch->keys, batch->done)->key;
    scan.stop = scan_next_key(&scan, scan.start, batch->found->arena);
    Pager pager = pager_new(&scan, 1);
    g_autoptr(Page) page =
        pager_next(&pager, rows->source, 1, rows->cancellable.own, &batch->error);
    pager_clear(&pager);
    if (page && page->rows->len)
        copy_cells(batch->found, page_row(page, 0));
    if (page)
        end_row(batch, FALSE);
}

static void read_by_get(const KeyedRows *rows, Batch *batch)
{
    guint count = 0;
    g_autoptr(Page) page = get_some(rows, batch, &count, &batch->error);
    if (error_is(batch->error, ERROR_TOO_LARGE)) {
        g_clear_error(&batch->error);
        /* A row that a filter must see cannot be read in parts. */
        if (rows->scan.typed_filter)
            scan_next_row(rows, batch);
        else
            end_row(batch, TRUE);
    }
    if (page && page->size < USUAL_BYTES)
        batch->most_keys = MIN(batch->most_keys * 2, MOST_KEYS);
    for (guint next = 0; page && count > 0 && batch->found->size <= MOST_BYTES; count--) {
        const Row *row = next < page->rows->len ? page_row(page, next) : NULL;
        gboolean exists = row && bytes_equal(row->key, page_row(batch->keys, batch->done)->key);
        /* A get may have left out the cells past this number. */
        gboolean is_wide = exists && !rows->scan.typed_filter && row->cell_count >= SCAN_PART_CELLS;
        if (exists && !is_wide && !add_cells(rows, row, batch->found, &batch->error))
            return;
        next += exists ? 1 : 0;
        end_row(batch, is_wide);
    }
}

static void read_by_scans(const KeyedRows *rows, Batch *batch)
{
    while (!batch->error && batch->done < batch->keys->rows->len &&
           batch->found->size <= USUAL_BYTES)
        scan_next_row(rows, batch);
}

/* Reads on from `done`. It may run on another thread. */
static void read_batch(gpointer batch_data, gpointer rows_data)
{
    Batch *batch = batch_data;
    const KeyedRows *rows = rows_data;
    g_clear_pointer(&batch->found, page_free);
    batch->found = page_new();
    if (batch->most_keys == 0)
        end_row(batch, TRUE);
    else if (batch->is_by_scans)
        read_by_scans(rows, batch);
    else
        read_by_get(rows, batch);
    page_seal(batch->found);
}

static void batch_free(Batch *batch)
{
    page_free(batch->keys);
    g_clear_pointer(&batch->found, page_free);
    g_clear_error(&batch->error);
    g_free(batch);
}

static Page *take_keys(KeyedRows *rows)
{
    Page *keys = page_new();
    guint most = throttle_portion(rows->source->throttle, rows->batch_keys);
    while (!rows->has_all_keys && keys->rows->len < most && keys->size < USUAL_BYTES) {
        Bytes key;
        rows->has_all_keys = !rows->options.next_key(rows->options.keys, &key, &rows->key_failure);
        if (!rows->has_all_keys)
            page_add_row(keys, page_keep(keys, key));
    }
    return keys;
}

/* The source then need not find each key's region, and tells at once of one that is not open. A
 * failure is left for the gets to report. */
static void list_regions(const KeyedRows *rows)
{
    Regions *regions = source_regions(rows->source, rows->scan.table, rows->cancellable.own, NULL);
    if (regions)
        regions_unref(regions);
}

/* Thrift1 has no get with a filter. And only the pager checks what a filter compares in MOB files,
 * and shows a filter the cells from before a period. */
static gboolean can_filter_gets(const KeyedRows *rows)
{
    const Scan *scan = &rows->scan;
    return source_can(rows->source, SOURCE_FILTERS_GETS) &&
           (!scan->written || scan->filter_needs.input == FILTER_READS_ONE_CELL) &&
           (scan->filter_needs.values == FILTER_COMPARES_NO_VALUES ||
            !source_may_have_mob(rows->source, scan->table, rows->cancellable.own));
}

static void send_batches(KeyedRows *rows)
{
    while (!rows->has_all_keys && !ordered_pool_is_full(rows->pool)) {
        g_autoptr(Page) keys = take_keys(rows);
        guint count = keys->rows->len;
        /* One row is quicker as a scan, which does not need the list of regions. */
        gboolean is_only_key = rows->key_count == 0 && count == 1 && rows->has_all_keys;
        if (rows->key_count == 0 && count && !is_only_key && !rows->reader->context->regions)
            list_regions(rows);
        /* The first keys are scanned, since only a scan finds out why a gateway refuses a filter.
         */
        gboolean is_by_scans =
            rows->scan.typed_filter && (rows->key_count == 0 || !can_filter_gets(rows));
        rows->key_count += count;
        if (count == 0)
            return;
        const Batch batch = {g_steal_pointer(&keys),
                             .most_keys = is_only_key && !rows->scan.typed_filter ? 0 : count,
                             .is_by_scans = is_by_scans};
        ordered_pool_push(rows->pool, g_memdup2(&batch, sizeof batch));
    }
}

static void fit_batches_to(KeyedRows *rows, const Batch *batch)
{
    gsize row_bytes = batch->found->size / MAX(batch->found->rows->len, 1);
    guint most = MIN(batch->most_keys * GROWTH, MOST_KEYS);
    rows->batch_keys = (guint)CLAMP(USUAL_BYTES / MAX(row_bytes, 1), 1, MAX(most, 1));
}

/* Makes `batch` one that has a row to give. FALSE at the end, and after a failure. */
static gboolean need_row(KeyedRows *rows, GError **error)
{
    Retries retries = retries_begin(&rows->reader->options, rows->delivered);
    while (!rows->batch || rows->next_row == rows->batch->found->rows->len) {
        Batch *batch = rows->batch;
        if (batch && batch->error && !retries_wait(&retries, rows->cancellable.own, &batch->error))
            return call_succeeded(&batch->error, error);
        if (batch && batch->done < batch->keys->rows->len) {
            read_batch(batch, rows);
        } else {
            g_clear_pointer(&rows->batch, batch_free);
            send_batches(rows);
            if (!(rows->batch = ordered_pool_take(rows->pool))) {
                call_succeeded(&rows->key_failure, error);
                return FALSE;
            }
            retries = retries_begin(&rows->reader->options, rows->delivered);
        }
        rows->next_row = 0;
        fit_batches_to(rows, rows->batch);
    }
    return TRUE;
}

static void open_parts(KeyedRows *rows, Bytes key)
{
    Scan scan = rows->scan;
    scan.start = key;
    /* The scan only finds the columns. Where the source cannot choose by time, a period would keep
     * it from cutting the row. */
    scan.versions = 0;
    if (!source_can(rows->source, SOURCE_SELECTS_BY_TIME))
        scan.written = NULL;
    g_string_chunk_clear(rows->arena);
    rows->cursor = cursor_for_row(rows->source, &scan, rows->arena, &rows->reader->options,
                                  rows->cancellable.own);
    rows->current = (Row){.key = key};
}

/* Puts the next part that has chosen cells in `current`. FALSE at the row's end, and after a
 * failure. */
static gboolean read_part(KeyedRows *rows, GError **error)
{
    const ChosenCells *chosen = rows->options.chosen;
    for (const Row *part; (part = cursor_next(rows->cursor, error)) && part->cell_count;) {
        Row all = *part;
        if (wants_older_versions(chosen)) {
            g_clear_pointer(&rows->part, page_free);
            rows->part =
                source_versions(rows->source, rows->scan.table, part, rows->cancellable.own, error);
            if (!rows->part)
                return FALSE;
            all.cells = (const Cell *)rows->part->cells->data;
            all.cell_count = rows->part->cells->len;
        }
        Row kept = chosen_cells_keep(chosen, &all, rows->cells);
        if (kept.cell_count) {
            rows->current = (Row){rows->current.key, kept.cells, kept.cell_count,
                                  .continued = rows->current.cell_count > 0};
            return TRUE;
        }
    }
    return FALSE;
}

const Row *keyed_rows_next(KeyedRows *rows, GError **error)
{
    for (;;) {
        if (rows->cursor) {
            GError *failure = NULL;
            if (read_part(rows, &failure))
                break;
            g_clear_pointer(&rows->cursor, cursor_free);
            if (!call_succeeded(&failure, error))
                return NULL;
            if (rows->current.cell_count == 0)
                break;
        }
        if (g_cancellable_set_error_if_cancelled(rows->cancellable.own, error) ||
            !need_row(rows, error))
            return NULL;
        const Row *row = page_row(rows->batch->found, rows->next_row++);
        if (!row->continues) {
            rows->current = chosen_cells_keep(rows->options.chosen, row, rows->cells);
            break;
        }
        open_parts(rows, row->key);
    }
    rows->delivered = TRUE;
    return &rows->current;
}

/* A source that cannot scan versions gives only the newest in a batch, too. */
static gboolean prepare_versions(KeyedRows *rows, GError **error)
{
    const ChosenCells *chosen = rows->options.chosen;
    rows->scan.versions = chosen->versions ? chosen->versions : G_MAXINT32;
    if (!source_service(rows->source) || source_can(rows->source, SOURCE_SCANS_VERSIONS) ||
        !wants_older_versions(chosen))
        return TRUE;
    g_autoptr(TableInfo) info =
        source_describe_recent(rows->source, rows->scan.table, rows->cancellable.own, error);
    if (!info)
        return FALSE;
    rows->scan.versions = 1;
    if (any_may_keep_versions(info))
        rows->info = g_steal_pointer(&info);
    return !rows->info || !chosen->filter || chosen->versions == 1 ||
           user_fail(error,
                     "through %s, a filter sees only the newest version of each cell. Add "
                     "--versions 1, or connect to a Thrift2 gateway",
                     source_service(rows->source));
}

KeyedRows *keyed_rows_new(const Reader *reader, KeyedRowsOptions options, GError **error)
{
    const Context *context = reader->context;
    g_autoptr(KeyedRows) rows = g_new(KeyedRows, 1);
    *rows = (KeyedRows){options,
                        reader,
                        context->source,
                        {context->table, .column_prefix = options.column_prefix},
                        .cancellable = child_cancellable_new(context->cancellable),
                        .pool = ordered_pool_new(CONNECTIONS, read_batch, rows),
                        .batch_keys = FIRST_KEYS,
                        .arena = g_string_chunk_new(64),
                        .cells = g_array_new(FALSE, FALSE, sizeof(Cell))};
    chosen_cells_apply(options.chosen, &rows->scan);
    return prepare_versions(rows, error) && source_check_scan(rows->source, &rows->scan, error)
               ? g_steal_pointer(&rows)
               : NULL;
}

typedef struct {
    const Page *page;
    guint next;
} PageKeys;

static gboolean next_in_page(gpointer data, Bytes *key, GError **error G_GNUC_UNUSED)
{
    PageKeys *keys = data;
    if (keys->next == keys->page->rows->len)
        return FALSE;
    *key = page_row(keys->page, keys->next++)->key;
    return TRUE;
}

Page *keyed_rows_get(const Reader *reader, const ChosenCells *chosen, const Page *keys,
                     GError **error)
{
    PageKeys rest = {.page = keys};
    g_autoptr(KeyedRows) rows =
        keyed_rows_new(reader, (KeyedRowsOptions){next_in_page, &rest, .chosen = chosen}, error);
    g_autoptr(Page) page = page_new();
    GError *failure = NULL;
    Bytes key = BYTES_NONE; /* of the cells that are not yet in a row */
    for (const Row *part; rows && (part = keyed_rows_next(rows, &failure));) {
        if (!part->continued && page->cells->len > page->cells_taken)
            page_add_row(page, key);
        key = page_keep(page, part->key);
        copy_cells(page, part);
    }
    if (page->cells->len > page->cells_taken)
        page_add_row(page, key);
    page_seal(page);
    return rows && call_succeeded(&failure, error) ? g_steal_pointer(&page) : NULL;
}

void keyed_rows_free(KeyedRows *rows)
{
    g_cancellable_cancel(rows->cancellable.own);
    g_clear_pointer(&rows->cursor, cursor_free);
    for (Batch *batch; (batch = ordered_pool_take(rows->pool));)
        batch_free(batch);
    ordered_pool_free(rows->pool);
    g_clear_pointer(&rows->batch, batch_free);
    g_clear_pointer(&rows->part, page_free);
    g_clear_pointer(&rows->info, table_info_free);
    g_clear_error(&rows->key_failure);
    g_array_unref(rows->cells);
    g_string_chunk_free(rows->arena);
    child_cancellable_clear(&rows->cancellable);
    g_free(rows);
}
