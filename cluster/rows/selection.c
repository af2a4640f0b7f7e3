#include "cluster/rows/selection.h"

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

gboolean selection_is_needed(const Scan *scan, const Source *source)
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

Selection selection_new(void)
{
    return (Selection){.columns = g_array_new(FALSE, FALSE, sizeof(Bytes))};
}

void selection_clear(Selection *selection)
{
    g_array_unref(selection->columns);
}

Scan selection_widen(Selection *selection, const Scan *scan, const Source *source)
{
    GArray *columns = selection->columns;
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
        selection->written = (Span){0, scan->written->last};
        sent.written = &selection->written;
        /* With keys_only, only the first cell would come, and a later one may be the new one. */
        sent.lengths_only |= sent.keys_only;
        sent.keys_only = FALSE;
    }
    return sent;
}

void selection_apply(const Scan *scan, Page *page)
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
