#include "cluster/rows/pager.h"

#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "cluster/rows/mob.h"
#include "keys/filter_text.h"

/* For a scan that must be read in one call. */
enum {
    ONE_CALL_FIRST_ROWS = 1000,
    ONE_CALL_GROWTH = 8,
    ONE_CALL_MAX_ROWS = 512000,
};

Pager pager_new(const Scan *scan, guint64 limit)
{
    return (Pager){.rest = *scan,
                   .rows_left = limit ? limit : G_MAXUINT64,
                   .last_key = g_string_new(NULL),
                   .last_column = g_string_new(NULL),
                   .size = page_size_new(),
                   .arena = g_string_chunk_new(64)};
}

void pager_clear(Pager *pager)
{
    g_string_free(pager->last_key, TRUE);
    g_string_free(pager->last_column, TRUE);
    page_size_clear(&pager->size);
    g_string_chunk_free(pager->arena);
}

void pager_aim(Pager *pager, Bytes start, Bytes stop)
{
    pager->rest.start = start;
    pager->rest.stop = stop;
    g_string_truncate(pager->last_key, 0);
    g_string_truncate(pager->size.window_end, 0);
}

/* HBase takes no columns in a raw scan. */
static gboolean needs_other_columns(const Scan *scan)
{
    return (scan->filter_needs.input != FILTER_READS_ONE_CELL || scan->raw) &&
           (scan->columns || scan->column_prefix.length);
}

static gboolean returns_older_cells(const Scan *scan, const Source *source)
{
    return scan->written && (!source_can(source, SOURCE_SELECTS_BY_TIME) ||
                             scan->filter_needs.input != FILTER_READS_ONE_CELL);
}

/* Whether `source` must be sent a wider scan than this one. */
static gboolean needs_wider_scan(const Scan *scan, const Source *source)
{
    return needs_other_columns(scan) || returns_older_cells(scan, source) ||
           scan->key_prefix.length;
}

static void add_missing_columns(GArray *columns, const GArray *wanted)
{
    for (guint i = 0; i < wanted->len; i++) {
        const Cell cell = {.column = g_array_index(wanted, Bytes, i)};
        if (!scan_columns_hold(columns, &cell))
            g_array_append_val(columns, cell.column);
    }
}

/* The scan to send, which may point to `columns`, an empty array, and to `written`.
 *
 * HBase leaves out the columns that were not asked for before it runs the filter. A filter that
 * tests such a column then finds it missing, and lets the row pass. So the scan that is sent asks
 * for all that the filter must see, and the other cells are removed from each page. With
 * Scan.written, the filter sees each row as it was at the end of that time. */
static Scan widen_scan(const Scan *scan, const Source *source, GArray *columns, Span *written)
{
    Scan sent = *scan;
    if (needs_other_columns(scan)) {
        sent.column_prefix = BYTES_NONE;
        sent.columns = NULL;
        if (scan->columns && !scan->raw && scan->filter_needs.input == FILTER_READS_NAMED_COLUMNS) {
            sent.columns = g_array_append_vals(columns, scan->columns->data, scan->columns->len);
            add_missing_columns(columns, scan->filter_needs.columns);
        }
    }
    /* Joined to another filter, SKIP and WHILE would see more families than they do alone. */
    if (scan->filter_needs.input == FILTER_READS_WHOLE_ROW)
        sent.keys_only = FALSE;
    if (returns_older_cells(scan, source)) {
        *written = (Span){0, scan->written->last};
        sent.written = written;
        /* With keys_only, only the first cell would come, and a later one may be the new one. */
        sent.lengths_only |= sent.keys_only;
        sent.keys_only = FALSE;
    }
    return sent;
}

/* Removes the cells that `scan` does not select, and the rows that have none left. The page must
 * hold whole rows. */
static void remove_other_cells(const Scan *scan, Page *page)
{
    Row *rows = (Row *)page->rows->data;
    Cell *cells = (Cell *)page->cells->data;
    guint row_count = 0;
    guint cell_count = 0;
    for (guint i = 0; i < page->rows->len; i++) {
        guint first = cell_count;
        gboolean has_prefix = bytes_has_prefix(rows[i].key, scan->key_prefix);
        for (guint j = 0; has_prefix && j < rows[i].cell_count; j++)
            if (scan_selects_cell(scan, &rows[i].cells[j]))
                cells[cell_count++] = rows[i].cells[j];
        if (cell_count > first)
            rows[row_count++] =
                (Row){.key = rows[i].key, .cells = &cells[first], .cell_count = cell_count - first};
    }
    g_array_set_size(page->rows, row_count);
    g_array_set_size(page->cells, cell_count);
}

/* One filter for both steps would need an OR of seeking filters, which older versions get wrong. */
static Scan rest_of_row(const Pager *pager, GString *filter)
{
    Cell last = {.column = bytes_of_string(pager->last_column)};
    Bytes family = cell_family(&last);
    g_string_assign(filter, pager->step == PAGER_IN_FAMILY ? "FamilyFilter(=," : "FamilyFilter(>,");
    filter_append_text(filter, "binary:", family);
    if (pager->step == PAGER_IN_FAMILY) {
        g_autoptr(GString) next = g_string_new(NULL);
        bytes_append(next, bytes_skip(last.column, family.length + 1));
        filter_append_text(g_string_append(filter, ") AND ColumnRangeFilter("), "",
                           (Bytes){next->str, next->len + 1});
        g_string_append(filter, ",true,'',true");
    }
    Scan scan = pager->rest;
    scan.start = bytes_of_string(pager->last_key);
    scan.stop = pager->rest.start;
    g_string_append_c(filter, ')');
    if (scan.filter.length)
        bytes_append(g_string_append(filter, " AND "), scan.filter);
    scan.filter = bytes_of_string(filter);
    return scan;
}

/* Of the last column. A scan of older timestamps also finds versions that are past the family's
 * limit, until a flush drops them. So it must ask for no more than are left. */
static guint versions_left(const Pager *pager)
{
    const Scan *scan = &pager->rest;
    if (scan->versions <= 1 || pager->last_timestamp <= (scan->written ? scan->written->first : 0))
        return 0;
    g_autofree char *name =
        escape(cell_family(&(Cell){.column = bytes_of_string(pager->last_column)}), ESCAPE_VALUE);
    const Family *family = scan->info ? table_info_family(scan->info, name) : NULL;
    guint most = family ? MIN(scan->versions, (guint)family->versions) : scan->versions;
    return most - MIN(pager->versions_read, most);
}

/* The scan may point to `columns`, an empty array, and to `written`. */
static Scan rest_of_column(const Pager *pager, GArray *columns, Span *written)
{
    Scan scan = pager->rest;
    Bytes column = bytes_of_string(pager->last_column);
    *written = (Span){scan.written ? scan.written->first : 0, pager->last_timestamp - 1};
    scan.start = bytes_of_string(pager->last_key);
    scan.stop = pager->rest.start;
    scan.columns = g_array_append_val(columns, column);
    scan.written = written;
    scan.versions = versions_left(pager);
    return scan;
}

/* Says of each part whether others come before and after it. */
static void link_parts(const Pager *pager, Page *page, guint batch)
{
    Row *rows = (Row *)page->rows->data;
    for (guint i = 0; batch && i < page->rows->len; i++) {
        rows[i].continued = i ? rows[i - 1].continues : pager->step != PAGER_BETWEEN_ROWS;
        if (i + 1 < page->rows->len)
            rows[i].continues = bytes_equal(rows[i].key, rows[i + 1].key);
        else
            rows[i].continues = pager->step == PAGER_IN_COLUMN || pager->step == PAGER_IN_FAMILY ||
                                (page->more && rows[i].cell_count >= batch);
    }
}

/* The rest of the scan is from `bound` on, or below it if the scan is reversed. */
static void set_bound(Pager *pager, Bytes bound)
{
    g_string_chunk_clear(pager->arena);
    *(pager->rest.reversed ? &pager->rest.stop : &pager->rest.start) =
        bytes_copy(pager->arena, bound);
}

static void cut_to_limit(Pager *pager, Page *page)
{
    guint kept = 0;
    while (kept < page->rows->len && pager->rows_left)
        pager->rows_left -= !page_row(page, kept++)->continues;
    g_array_set_size(page->rows, kept);
    page->more &= pager->rows_left > 0;
}

/* For a page that ends inside a row. */
static void note_last_cell(Pager *pager, const Page *page)
{
    const Row *part = page_row(page, page->rows->len - 1);
    const Cell *last = &part->cells[part->cell_count - 1];
    bytes_append(g_string_truncate(pager->last_column, 0), last->column);
    pager->last_timestamp = last->timestamp;
    if (pager->step != PAGER_IN_COLUMN)
        pager->versions_read = 0;
    for (;; part--) {
        for (guint i = part->cell_count; i-- > 0; pager->versions_read++)
            if (!bytes_equal(part->cells[i].column, last->column))
                return;
        if (!part->continued || part == page_row(page, 0))
            return;
    }
}

static PagerStep next_step(const Pager *pager, const Page *page, const Row *last)
{
    if (pager->step == PAGER_IN_COLUMN && !page->more)
        return PAGER_IN_FAMILY;
    if (pager->step == PAGER_IN_FAMILY && !page->more)
        return PAGER_LATER_FAMILIES;
    if (!last || !last->continues)
        return PAGER_BETWEEN_ROWS;
    return versions_left(pager) ? PAGER_IN_COLUMN : PAGER_IN_FAMILY;
}

static void move_past(Pager *pager, Page *page)
{
    PagerStep step = pager->step;
    const Row *last = page->rows->len ? page_row(page, page->rows->len - 1) : NULL;
    if (last)
        bytes_append(g_string_truncate(pager->last_key, 0), last->key);
    if (page->rest_bound.length)
        set_bound(pager, page->rest_bound);
    else if (last)
        set_bound(pager, pager->rest.reversed
                             ? last->key
                             : scan_next_key(&pager->rest, last->key, page->arena));
    if (last && last->continues)
        note_last_cell(pager, page);
    pager->step = next_step(pager, page, last);
    page->more = step != PAGER_BETWEEN_ROWS || page->rest_bound.length || (page->more && last);
}

static gboolean is_stuck(const Pager *pager, const Page *page)
{
    if (page->rows->len == 0)
        return FALSE;
    const Row *last = page_row(page, page->rows->len - 1);
    if (last->continues && last->cell_count == 0)
        return TRUE;
    if (pager->step == PAGER_BETWEEN_ROWS)
        return bytes_equal(last->key, bytes_of_string(pager->last_key));
    const Cell *cell = last->continues ? &last->cells[last->cell_count - 1] : NULL;
    return cell && bytes_equal(cell->column, bytes_of_string(pager->last_column)) &&
           (pager->step != PAGER_IN_COLUMN || cell->timestamp >= pager->last_timestamp);
}

/* A filter may have ended the scan inside the last row of a full page. So that row is left for the
 * next page, where the filter can end the scan again. */
static Page *fetch_with_overlap(Pager *pager, Source *source, Scan *scan, guint rows,
                                GCancellable *cancellable, GError **error)
{
    Page *page =
        page_size_fetch(&pager->size, source, scan, throttle_portion(source->throttle, rows) + 1, 2,
                        cancellable, error);
    if (page && page->more) {
        Bytes key = page_row(page, page->rows->len - 1)->key;
        page->rest_bound = scan->reversed ? scan_next_key(scan, key, page->arena) : key;
        g_array_set_size(page->rows, page->rows->len - 1);
    }
    return page;
}

/* A second call would start the filter again. So the scan is repeated from its start, each time
 * for more rows, until one reply holds all that is wanted. */
static Page *fetch_in_one_call(Pager *pager, Source *source, const Scan *scan,
                               GCancellable *cancellable, GError **error)
{
    for (guint rows = ONE_CALL_FIRST_ROWS; rows <= ONE_CALL_MAX_ROWS; rows *= ONE_CALL_GROWTH) {
        g_autoptr(Page) page = source_fetch(source, scan, rows, cancellable, error);
        if (!page)
            return NULL;
        remove_other_cells(&pager->rest, page);
        cut_to_limit(&(Pager){.rows_left = pager->rows_left}, page);
        if (!page->more)
            return mob_correct(source, scan, page, cancellable, error) ? g_steal_pointer(&page)
                                                                       : NULL;
    }
    user_fail(error,
              "this filter gives more than %s rows, which is too many for a filter that depends on "
              "earlier rows. Narrow the bounds, or use --limit in place of PageFilter",
              format_count(ONE_CALL_MAX_ROWS).text);
    return NULL;
}

static Page *fetch_rest_of_row(Pager *pager, Source *source, guint rows, guint *batch,
                               GCancellable *cancellable, GError **error)
{
    g_autoptr(GString) filter = g_string_new(NULL);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Bytes));
    Span written;
    Scan scan = pager->step == PAGER_IN_COLUMN ? rest_of_column(pager, columns, &written)
                                               : rest_of_row(pager, filter);
    Page *page = page_size_fetch(&pager->size, source, &scan, rows, 1, cancellable, error);
    *batch = scan.batch;
    if (page && pager->step == PAGER_LATER_FAMILIES && page->rows->len == 0)
        page_add_row(page, page_keep(page, scan.start));
    return page;
}

Page *pager_next(Pager *pager, Source *source, guint rows, GCancellable *cancellable,
                 GError **error)
{
    gboolean selects_here = needs_wider_scan(&pager->rest, source);
    /* Reading the rest of a row needs a filter. */
    if (selects_here || !source_can(source, SOURCE_RUNS_FILTERS))
        pager->rest.batch = 0;
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Bytes));
    Span written;
    Scan scan = widen_scan(&pager->rest, source, columns, &written);
    if (scan.filter_needs.state == FILTER_KEEPS_STATE)
        return fetch_in_one_call(pager, source, &scan, cancellable, error);

    guint wanted = selects_here ? rows : (guint)MIN(rows, pager->rows_left);
    g_autoptr(Page) page = NULL;
    if (pager->step != PAGER_BETWEEN_ROWS)
        page = fetch_rest_of_row(pager, source, rows, &scan.batch, cancellable, error);
    else if (scan.filter_needs.state == FILTER_ENDS_SCAN)
        page = fetch_with_overlap(pager, source, &scan, wanted, cancellable, error);
    else
        page = page_size_fetch(&pager->size, source, &scan, wanted, 1, cancellable, error);
    if (!page)
        return NULL;
    pager->rest.batch = scan.batch;
    link_parts(pager, page, scan.batch);
    if (is_stuck(pager, page)) {
        cluster_fail(error, ERROR_MALFORMED, "the gateway sent the same page twice");
        return NULL;
    }
    move_past(pager, page);
    page->row_size = page->rows->len ? page->size / page->rows->len : 0;
    if (selects_here)
        remove_other_cells(&pager->rest, page);
    cut_to_limit(pager, page);
    return g_steal_pointer(&page);
}
