#include "cluster/rows/mob.h"

#include "base/error.h"
#include "base/escape.h"

/* A file's name is a hash, a date and an id. Since HBase 2.5, the region's name follows them. */
#define ONLY_REFERENCES                                                                            \
    "ValueFilter(<,'binary:\x10') AND ValueFilter(=,'regexstring:"                                 \
    "\\A.{2,4}[0-9a-f]{32}[0-9]{8}[0-9a-f]{32}(_[0-9a-f]{32})?\\z')"

enum {
    LENGTH_BYTES = 4,
    SHORT_REFERENCE = LENGTH_BYTES + 32 + 8 + 32,
    LONG_REFERENCE = SHORT_REFERENCE + 1 + 32,
};

static Scan scan_of_references(const Scan *scan)
{
    return (Scan){scan->table,
                  scan->start,
                  scan->stop,
                  .filter = bytes_of(ONLY_REFERENCES),
                  .columns = scan->columns,
                  .written = scan->written,
                  .versions = scan->versions,
                  .mob_references = TRUE};
}

/* It lives in `arena`. */
static char *cell_id(const Row *row, const Cell *cell, GStringChunk *arena)
{
    g_autofree char *key = escape(row->key, ESCAPE_KEY);
    g_autofree char *column = escape(cell->column, ESCAPE_KEY);
    g_autofree char *id =
        g_strdup_printf("%s\n%s\n%" G_GINT64_FORMAT, key, column, cell->timestamp);
    return g_string_chunk_insert(arena, id);
}

/* The cells of a page that have the length of a reference. */
typedef struct {
    GHashTable *by_id; /* of Cell */
    GArray *columns;   /* of Bytes, each once */
    Bytes first_key, last_key;
} Doubtful;

static void add_doubtful(Doubtful *doubtful, const Row *row, GHashTable *named, GStringChunk *arena)
{
    for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++) {
        gint64 length =
            cell->value.length == LENGTH_BYTES ? bytes_big_endian(cell->value, FALSE) : 0;
        if (length != SHORT_REFERENCE && length != LONG_REFERENCE)
            continue;
        g_hash_table_insert(doubtful->by_id, cell_id(row, cell, arena), (Cell *)cell);
        if (g_hash_table_add(named, escape(cell->column, ESCAPE_KEY)))
            g_array_append_val(doubtful->columns, cell->column);
        if (doubtful->first_key.length == 0)
            doubtful->first_key = row->key;
        doubtful->last_key = row->key;
    }
}

static gboolean correct_lengths(Source *source, const Scan *scan, Page *page,
                                GCancellable *cancellable, GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Bytes));
    Doubtful doubtful = {by_id, .columns = columns};
    guint count = page->rows->len;
    for (guint i = 0; i < count; i++)
        add_doubtful(&doubtful, page_row(page, scan->reversed ? count - 1 - i : i), named, arena);
    if (columns->len == 0 || !source_may_have_mob(source, scan->table, cancellable))
        return TRUE;

    Scan rest = scan_of_references(scan);
    rest.start = doubtful.first_key;
    rest.stop = scan_next_key(scan, doubtful.last_key, arena);
    rest.columns = columns;
    for (;;) {
        g_autoptr(Page) found = source_fetch(source, &rest, count, cancellable, error);
        for (guint i = 0; found && i < found->rows->len; i++) {
            const Row *row = page_row(found, i);
            for (const Cell *each = row->cells; each < row->cells + row->cell_count; each++) {
                Cell *cell = g_hash_table_lookup(by_id, cell_id(row, each, arena));
                if (cell)
                    cell->value = page_keep(page, bytes_head(each->value, LENGTH_BYTES));
            }
            rest.start = scan_next_key(scan, row->key, arena);
        }
        if (!found || !found->more)
            return found != NULL;
    }
}

/* The bound at which the server stopped reading for this page; empty if that was the scan's. */
static Bytes end_of_page(const Scan *scan, Page *page)
{
    gboolean may_have_stopped = page->more || scan->filter_needs.state != FILTER_HAS_NO_STATE;
    if (page->rest_bound.length || !may_have_stopped || page->rows->len == 0)
        return page->rest_bound;
    Bytes last = page_row(page, page->rows->len - 1)->key;
    return scan->reversed ? last : scan_next_key(scan, last, page->arena);
}

static gboolean check_filter(Source *source, const Scan *scan, Page *page,
                             GCancellable *cancellable, GError **error)
{
    Scan covered = scan_of_references(scan);
    Bytes end = end_of_page(scan, page);
    if (end.length)
        *(scan->reversed ? &covered.start : &covered.stop) = end;
    if (scan->filter_needs.values == FILTER_COMPARES_NAMED_VALUES)
        covered.columns = scan->filter_needs.compared;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Page) found = source_fetch(source, &covered, 1, cancellable, &failure);
    /* A filter may name a family that the table does not have. */
    if (!found)
        return error_is(failure, ERROR_NO_FAMILY) || call_succeeded(&failure, error);
    if (found->cells->len == 0)
        return TRUE;
    g_autofree char *key = escape(bytes_head(page_row(found, 0)->key, 80), ESCAPE_KEY);
    g_autofree char *column = escape(bytes_head(page_row(found, 0)->cells->column, 40), ESCAPE_KEY);
    return cluster_fail(
        error, ERROR_REFUSED,
        "HBase's filters cannot see %s of '%s', because it is in a MOB file. Filter on "
        "another column, or scan without --filter",
        column, key);
}

gboolean mob_correct(Source *source, const Scan *scan, Page *page, GCancellable *cancellable,
                     GError **error)
{
    if (!source_can(source, SOURCE_RUNS_FILTERS))
        return TRUE;
    if (scan->filter_needs.values != FILTER_COMPARES_NO_VALUES &&
        source_may_have_mob(source, scan->table, cancellable) &&
        !check_filter(source, scan, page, cancellable, error))
        return FALSE;
    return !scan->lengths_only || correct_lengths(source, scan, page, cancellable, error);
}
