#include "jobs/known_writers/phoenix/catalog.h"

#include <string.h>

#include "base/error.h"
#include "cluster/rows/cursor.h"
#include "jobs/known_writers/phoenix/sql_types.h"
#include "keys/values/integers.h"

#define ZERO_BYTE ((Bytes){"", 1})

enum {
    DESCENDING = 1,  /* SORT_ORDER */
    NO_NULLS = 0,    /* NULLABLE */
    SINGLE_CELL = 2, /* IMMUTABLE_STORAGE_SCHEME */
    MAX_ENTRY_ROWS = 20000,
};

#define GLOBAL_COVERED "\1" /* INDEX_TYPE */

Catalog catalog_new(const WriterTable *asked, const char *system)
{
    return (Catalog){asked, system, g_ptr_array_new_with_free_func((GDestroyNotify)page_free),
                     g_string_chunk_new(256)};
}

void catalog_clear(Catalog *catalog)
{
    g_ptr_array_unref(catalog->pages);
    g_string_chunk_free(catalog->arena);
}

Bytes catalog_entry(const Catalog *catalog, Bytes tenant, Bytes schema, Bytes name)
{
    GStringChunk *arena = catalog->arena;
    return bytes_join(arena, bytes_join(arena, tenant, ZERO_BYTE),
                      bytes_join(arena, bytes_join(arena, schema, ZERO_BYTE), name));
}

/* HBase has SCHEMA:TABLE where schemas are mapped to namespaces. */
void catalog_add_entries(const Catalog *catalog, Bytes tenant, Bytes full_name, GArray *entries)
{
    for (gsize i = 1; i < full_name.length; i++) {
        if (full_name.data[i] != '.' && full_name.data[i] != ':')
            continue;
        Bytes entry =
            catalog_entry(catalog, tenant, bytes_head(full_name, i), bytes_skip(full_name, i + 1));
        g_array_append_val(entries, entry);
    }
    Bytes entry = catalog_entry(catalog, tenant, BYTES_NONE, full_name);
    g_array_append_val(entries, entry);
}

/* The rows of these entries in a system table, such as CATALOG: up to `limit` in all. The catalog
 * owns the page. */
static const Page *read_system_table(const Catalog *catalog, const char *system_table,
                                     const GArray *entries, guint limit, GError **error)
{
    g_autofree char *name = g_strconcat(catalog->system, system_table, NULL);
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    for (guint i = 0; i < entries->len; i++) {
        /* The rows after an entry's first go on with a zero byte. */
        Bytes entry = g_array_index(entries, Bytes, i);
        CursorScan scan = {{.table = name,
                            .start = entry,
                            .stop = bytes_join(catalog->arena, entry, bytes_of("\1"))},
                           .limit = limit};
        g_array_append_val(scans, scan);
    }
    Page *page = page_new();
    g_ptr_array_add(catalog->pages, page);
    g_autoptr(Cursor) cursor =
        cursor_new(catalog->asked->source, scans, NULL, catalog->asked->cancellable);
    GError *failure = NULL;
    for (const Row *row; page->rows->len < limit && (row = cursor_next(cursor, &failure));)
        page_copy_row(page, row);
    page_seal(page);
    return call_succeeded(&failure, error) ? page : NULL;
}

const Page *catalog_read_entries(const Catalog *catalog, const GArray *entries, GError **error)
{
    const Page *rows = read_system_table(catalog, "CATALOG", entries, MAX_ENTRY_ROWS + 1, error);
    if (!rows || rows->rows->len <= MAX_ENTRY_ROWS)
        return rows;
    cluster_fail(error, ERROR_TOO_LARGE, "it has more than %d rows for this table", MAX_ENTRY_ROWS);
    return NULL;
}

static Bytes bytes_in(const Row *row, const char *name)
{
    g_autofree char *column = g_strconcat("0:", name, NULL);
    const Cell *cell = row_cell(row, bytes_of(column));
    return cell ? cell->value : BYTES_NONE;
}

/* The catalog is a Phoenix table too, so its signed numbers have the sign bit flipped. */
static gint64 number_in(const Row *row, const char *column, gint64 otherwise)
{
    Bytes bytes = bytes_in(row, column);
    return bytes.length == 0 || bytes.length > 4 ? otherwise : integer_read_sortable(bytes);
}

/* Takes the first of the names in a row's key off it. */
static Bytes take_name(Bytes *names)
{
    Bytes name = bytes_head(*names, names->length ? strnlen(names->data, names->length) : 0);
    *names = bytes_skip(*names, name.length + 1);
    return name;
}

static void read_table_row(const Row *row, PhoenixTable *table)
{
    Bytes names = row->key;
    take_name(&names);
    table->schema = take_name(&names);
    table->name = names;
    Bytes family = bytes_in(row, "DEFAULT_COLUMN_FAMILY");
    table->buckets = number_in(row, "SALT_BUCKETS", 0);
    if (bytes_equal(bytes_in(row, "TABLE_TYPE"), bytes_of("i")))
        table->indexed_table = bytes_in(row, "DATA_TABLE_NAME");
    table->is_covered = bytes_equal(bytes_in(row, "INDEX_TYPE"), bytes_of(GLOBAL_COVERED));
    table->encodes_qualifiers = number_in(row, "ENCODING_SCHEME", 0) > 0;
    table->packs_cells = number_in(row, "IMMUTABLE_STORAGE_SCHEME", 0) == SINGLE_CELL;
    table->default_family = family.length ? family : bytes_of("0");
}

/* `names` is the rest of the row's key: the column, and after a zero byte its family. */
static void read_column_row(const Row *row, Bytes names, PhoenixTable *table)
{
    Bytes name = take_name(&names);
    Bytes family = names;
    Bytes qualifier = bytes_in(row, "COLUMN_QUALIFIER");
    PhoenixColumn column = {
        .name = name,
        .family = family,
        .qualifier = qualifier.length ? qualifier : name,
        .type = number_in(row, "DATA_TYPE", 0),
        .size = number_in(row, "COLUMN_SIZE", 0),
        .position = number_in(row, family.length ? "ORDINAL_POSITION" : "KEY_SEQ", 0),
        .descending = number_in(row, "SORT_ORDER", 0) == DESCENDING,
        .nullable = number_in(row, "NULLABLE", 1) != NO_NULLS,
        .default_sql = bytes_in(row, "COLUMN_DEF"),
    };
    /* Rows with no column are links to indexes and views. */
    if (name.length && bytes_in(row, "DATA_TYPE").length)
        g_array_append_val(family.length ? table->others : table->key, column);
}

static int compare_columns(gconstpointer a, gconstpointer b)
{
    gint64 first = ((const PhoenixColumn *)a)->position;
    gint64 second = ((const PhoenixColumn *)b)->position;
    return (first > second) - (first < second);
}

gboolean catalog_find_table(const Page *rows, Bytes entry, PhoenixTable *table)
{
    gboolean found = FALSE;
    table->key = g_array_new(FALSE, FALSE, sizeof(PhoenixColumn));
    table->others = g_array_new(FALSE, FALSE, sizeof(PhoenixColumn));
    for (guint i = 0; i < rows->rows->len; i++) {
        const Row *row = page_row(rows, i);
        Bytes rest = bytes_skip(row->key, entry.length);
        if (!bytes_has_prefix(row->key, entry) || (rest.length && rest.data[0]))
            continue;
        found = TRUE;
        if (rest.length)
            read_column_row(row, bytes_skip(rest, 1), table);
        else
            read_table_row(row, table);
    }
    g_array_sort(table->key, compare_columns);
    g_array_sort(table->others, compare_columns);
    return found;
}

PhoenixColumn *phoenix_column_at(const GArray *columns, guint index)
{
    return &g_array_index(columns, PhoenixColumn, index);
}

gboolean phoenix_column_is_same(const PhoenixColumn *a, const PhoenixColumn *b)
{
    return bytes_equal(a->name, b->name) && bytes_equal(a->family, b->family) &&
           a->type == b->type && a->size == b->size && a->descending == b->descending;
}

void phoenix_table_clear(PhoenixTable *table)
{
    g_clear_pointer(&table->info, table_info_free);
    g_clear_pointer(&table->key, g_array_unref);
    g_clear_pointer(&table->others, g_array_unref);
}

/* The views of a table, and those of its tenants. Their rows are in the table, and may have more
 * columns, also at the end of the key. */

#define LINK_TO_CHILD "\4"

typedef struct {
    const Catalog *catalog;
    PhoenixTable *table;
    guint own_key_length;
    guint views;
} ViewReader;

/* A link's key is the parent's entry, and then the child's tenant and full name. */
static void add_children(ViewReader *reader, const Page *links, GArray *entries)
{
    for (guint i = 0; i < links->rows->len; i++) {
        const Cell *type = row_cell(page_row(links, i), bytes_of("0:LINK_TYPE"));
        if (!type || !bytes_equal(type->value, bytes_of(LINK_TO_CHILD)))
            continue;
        Bytes names = page_row(links, i)->key;
        for (int part = 0; part < 3; part++)
            take_name(&names);
        Bytes tenant = take_name(&names);
        if (reader->views++ < VIEWS_MOST)
            catalog_add_entries(reader->catalog, tenant, names, entries);
        else
            reader->table->has_unread_views = TRUE;
    }
}

/* The key is known as far as all views agree. */
static void add_key_column(const ViewReader *reader, const PhoenixColumn *column)
{
    PhoenixTable *table = reader->table;
    if (column->position <= reader->own_key_length)
        return;
    if (column->position == table->key->len + 1 && !table->has_unknown_key_end) {
        g_array_append_vals(table->key, column, 1);
    } else if (column->position > table->key->len) {
        table->has_unknown_key_end = TRUE;
    } else if (!phoenix_column_is_same(phoenix_column_at(table->key, (guint)column->position - 1),
                                       column)) {
        g_array_set_size(table->key, (guint)column->position - 1);
        table->has_unknown_key_end = TRUE;
    }
}

/* Two views can keep different types under one qualifier. */
static void add_other_column(PhoenixTable *table, const PhoenixColumn *column)
{
    for (guint i = 0; i < table->others->len; i++) {
        PhoenixColumn *known = phoenix_column_at(table->others, i);
        if (!bytes_equal(known->family, column->family) ||
            !bytes_equal(known->qualifier, column->qualifier))
            continue;
        if (known->of_view && !phoenix_column_is_same(known, column)) {
            known->type = SQL_VARBINARY;
            known->descending = FALSE;
        }
        return;
    }
    g_array_append_vals(table->others, column, 1);
}

static PhoenixColumn *as_of_view(PhoenixColumn *column)
{
    column->of_view = column->nullable = TRUE;
    return column;
}

static void add_view(const ViewReader *reader, const Page *rows, Bytes entry)
{
    g_auto(PhoenixTable) view = {0};
    catalog_find_table(rows, entry, &view);
    for (guint i = 0; i < view.key->len; i++)
        add_key_column(reader, as_of_view(phoenix_column_at(view.key, i)));
    for (guint i = 0; i < view.others->len; i++)
        add_other_column(reader->table, as_of_view(phoenix_column_at(view.others, i)));
}

gboolean catalog_add_views(const Catalog *catalog, Bytes entry, const Page *rows,
                           PhoenixTable *table, GError **error)
{
    ViewReader reader = {catalog, table, table->key->len, 0};
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_array_append_val(entries, entry);
    /* Each turn reads the views of the last turn's views. */
    while (entries->len && rows) {
        g_autoptr(GError) failure = NULL;
        const Page *links =
            read_system_table(catalog, "CHILD_LINK", entries, VIEWS_MOST + 1, &failure);
        /* Before Phoenix 4.15, the catalog itself has the links. */
        if (error_is(failure, ERROR_NO_TABLE))
            links = rows;
        else if (error_is(failure, ERROR_FORBIDDEN))
            break;
        else if (!call_succeeded(&failure, error))
            return FALSE;
        add_children(&reader, links, g_array_set_size(entries, 0));
        if (entries->len)
            rows = catalog_read_entries(catalog, entries, error);
        for (guint i = 0; rows && i < entries->len; i++)
            add_view(&reader, rows, g_array_index(entries, Bytes, i));
    }
    if (table->has_unread_views) {
        g_array_set_size(table->key, reader.own_key_length);
        table->has_unknown_key_end = TRUE;
    }
    return rows != NULL;
}
