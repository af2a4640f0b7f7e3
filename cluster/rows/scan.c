#include "cluster/rows/scan.h"

#include <string.h>

/* In hbase:meta, a region's key is TABLE,START KEY,ID. The start key may hold commas. Before a
 * table's regions comes a row for its state, whose key is TABLE. */
typedef struct {
    Bytes table, start, id;
    guint commas; /* that separate these parts: 2 in a region's key */
} MetaKey;

static gboolean is_meta(const Scan *scan)
{
    return g_strcmp0(scan->table, META_TABLE) == 0;
}

static MetaKey split_meta_key(Bytes key)
{
    const char *first = key.length ? memchr(key.data, ',', key.length) : NULL;
    if (!first)
        return (MetaKey){.table = key};
    Bytes table = bytes_head(key, (gsize)(first - key.data));
    Bytes rest = bytes_skip(key, table.length + 1);
    const char *last = memrchr(first + 1, ',', rest.length);
    if (!last)
        return (MetaKey){table, rest, .commas = 1};
    Bytes start = bytes_head(rest, (gsize)(last - rest.data));
    return (MetaKey){table, start, bytes_skip(rest, start.length + 1), 2};
}

int scan_compare_keys(const Scan *scan, Bytes a, Bytes b)
{
    if (!is_meta(scan))
        return bytes_compare(a, b);
    MetaKey first = split_meta_key(a);
    MetaKey second = split_meta_key(b);
    int order = bytes_compare(first.table, second.table);
    if (order == 0)
        order = (first.commas > 0) - (second.commas > 0);
    if (order == 0)
        order = bytes_compare(first.start, second.start);
    return order ? order : bytes_compare(first.id, second.id);
}

gboolean scan_is_before_stop(const Scan *scan, Bytes key)
{
    return scan->stop.length == 0 || scan_compare_keys(scan, key, scan->stop) < 0;
}

gboolean scan_holds(const Scan *scan, Bytes key)
{
    return scan_compare_keys(scan, key, scan->start) >= 0 && scan_is_before_stop(scan, key);
}

Bytes scan_next_key(const Scan *scan, Bytes key, GStringChunk *arena)
{
    if (is_meta(scan) && split_meta_key(key).commas == 0)
        return bytes_join(arena, key, bytes_of(",,"));
    return bytes_next_key(arena, key);
}

Bytes scan_complete_bound(const Scan *scan, Bytes bound, GStringChunk *arena)
{
    if (is_meta(scan) && split_meta_key(bound).commas == 1)
        return bytes_join(arena, bound, bytes_of(","));
    return bound;
}

void scan_keep_to_prefix(Scan *scan, Bytes prefix, GStringChunk *arena)
{
    Bytes start = prefix;
    Bytes stop = bytes_successor(arena, prefix);
    /* Such keys are not always next to each other, so all the table's entries are read. */
    if (is_meta(scan) && split_meta_key(prefix).commas) {
        start = split_meta_key(prefix).table;
        stop = bytes_join(arena, start, bytes_of(" "));
        scan->key_prefix = prefix;
    }
    if (scan_compare_keys(scan, start, scan->start) > 0)
        scan->start = start;
    if (stop.length && scan_is_before_stop(scan, stop))
        scan->stop = stop;
}

gboolean scan_columns_hold(const GArray *columns, const Cell *cell)
{
    for (guint i = 0; columns && i < columns->len; i++) {
        Bytes listed = g_array_index(columns, Bytes, i);
        if (bytes_equal(listed, cell->column) || bytes_equal(listed, cell_family(cell)))
            return TRUE;
    }
    return !columns;
}

/* A marker that deletes a family concerns each of its columns. */
static gboolean selects_column(const Scan *scan, const Cell *cell)
{
    Bytes family = cell_family(cell);
    if (cell->kind != CELL_DELETE_FAMILY && cell->kind != CELL_DELETE_FAMILY_VERSION)
        return scan_columns_hold(scan->columns, cell) &&
               bytes_has_prefix(bytes_skip(cell->column, family.length + 1), scan->column_prefix);
    for (guint i = 0; scan->columns && i < scan->columns->len; i++) {
        const Cell listed = {.column = g_array_index(scan->columns, Bytes, i)};
        if (bytes_equal(cell_family(&listed), family))
            return TRUE;
    }
    return !scan->columns;
}

gboolean scan_selects_cell(const Scan *scan, const Cell *cell)
{
    const Span *written = scan->written;
    return selects_column(scan, cell) &&
           (!written || (cell->timestamp >= written->first && cell->timestamp <= written->last));
}

gboolean scan_skips_rows(const Scan *scan)
{
    return scan->filter.length || scan->typed_filter || scan->columns ||
           scan->column_prefix.length || scan->written;
}
