#include "jobs/known_writers/phoenix/phoenix.h"

#include "base/error.h"
#include "cluster/rows/cursor.h"
#include "jobs/known_writers/phoenix/scheme_text.h"
#include "jobs/known_writers/phoenix/select.h"
#include "jobs/known_writers/phoenix/sql_types.h"
#include "jobs/known_writers/phoenix/views.h"

enum {
    MAX_BUCKETS = 256,
    CHECKED_ROWS = 8, /* for plain qualifiers */
};

static gboolean is_whole(const PhoenixTable *table)
{
    gboolean whole = table->default_family.length && table->key->len && table->buckets >= 0 &&
                     table->buckets <= MAX_BUCKETS;
    for (guint i = 0; i < table->key->len; i++)
        whole &= phoenix_column_at(table->key, i)->position == i + 1;
    return whole;
}

/* The column's name as a plain qualifier in its family, which is also its name in an index. */
static Bytes plain_name(const Catalog *catalog, const PhoenixColumn *column)
{
    return bytes_join(catalog->arena, bytes_join(catalog->arena, column->family, bytes_of(":")),
                      column->name);
}

/* A key has no way to say that a value of fixed length is NULL, so an index stores a DECIMAL. */
static gboolean find_indexed_types(const Catalog *catalog, PhoenixTable *index, GError **error)
{
    Bytes entry = catalog_entry(catalog, BYTES_NONE, index->schema, index->indexed_table);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Bytes));
    const Page *rows = catalog_read_entries(catalog, g_array_append_val(entries, entry), error);
    g_auto(PhoenixTable) table = {0};
    if (!rows || !catalog_find_table(rows, entry, &table))
        return rows != NULL;
    for (guint i = 0; i < table.others->len; i++) {
        const PhoenixColumn *indexed = phoenix_column_at(table.others, i);
        const SqlType *type = sql_type_numbered(indexed->type);
        for (guint k = 0; type && (type->in_index || type->time_bytes) && k < index->key->len;
             k++) {
            PhoenixColumn *column = phoenix_column_at(index->key, k);
            if (column->type != SQL_DECIMAL ||
                !bytes_equal(column->name, plain_name(catalog, indexed)))
                continue;
            column->type = indexed->type;
            column->is_stored_as_decimal = TRUE;
        }
    }
    return TRUE;
}

/* A table can be declared over rows that another program wrote. This only adds a warning, so a
 * failure is left for the reading of the rows to report. */
static void find_plain_qualifiers(const Catalog *catalog, PhoenixTable *table)
{
    const WriterTable *asked = catalog->asked;
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 0; i < table->others->len; i++) {
        const PhoenixColumn *column = phoenix_column_at(table->others, i);
        if (!bytes_equal(column->name, column->qualifier))
            g_array_append_vals(names, (Bytes[]){plain_name(catalog, column)}, 1);
    }
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    for (guint i = 0; names->len && i < asked->keys->len;
         i += asked->keys->len / CHECKED_ROWS + 1) {
        Bytes key = g_array_index(asked->keys, Bytes, i);
        CursorScan scan = {{.table = asked->table,
                            .start = key,
                            .stop = bytes_next_key(catalog->arena, key),
                            .keys_only = TRUE,
                            .columns = names},
                           .limit = 1};
        g_array_append_val(scans, scan);
    }
    if (scans->len == 0)
        return;
    g_autoptr(Cursor) cursor = cursor_new(asked->source, scans, NULL, asked->cancellable);
    g_autoptr(GError) ignored = NULL;
    table->has_plain_qualifiers = cursor_next(cursor, &ignored) != NULL;
}

static gboolean complete(const Catalog *catalog, Bytes entry, const Page *rows, PhoenixTable *table,
                         GError **error)
{
    if (!is_whole(table))
        return cluster_fail(error, ERROR_MISFIT, "its entry for this table is incomplete");
    if (table->indexed_table.length)
        return find_indexed_types(catalog, table, error);
    const WriterTable *asked = catalog->asked;
    table->info = source_describe_recent(asked->source, asked->table, asked->cancellable, NULL);
    find_plain_qualifiers(catalog, table);
    return views_add_columns(catalog, entry, rows, table, error);
}

/* One cluster can have tables whose schemas are namespaces and others, under either catalog. */
static gboolean read_scheme(const WriterTable *asked, WriterScheme *scheme, GError **error)
{
    static const char *const systems[] = {"SYSTEM.", "SYSTEM:"};
    for (gsize i = 0; i < G_N_ELEMENTS(systems); i++) {
        g_auto(Catalog) catalog = catalog_new(asked, systems[i]);
        g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Bytes));
        g_autoptr(GError) failure = NULL;
        catalog_add_entries(&catalog, BYTES_NONE, bytes_of(asked->table), entries);
        const Page *rows = catalog_read_entries(&catalog, entries, &failure);
        if (error_is(failure, ERROR_NO_TABLE))
            continue;
        for (guint e = 0; rows && e < entries->len; e++) {
            Bytes entry = g_array_index(entries, Bytes, e);
            g_auto(PhoenixTable) table = {0};
            if (!catalog_find_table(rows, entry, &table))
                continue;
            if (complete(&catalog, entry, rows, &table, &failure))
                phoenix_write_scheme(&table, scheme);
            break;
        }
        return call_succeeded(&failure, error);
    }
    return TRUE;
}

const Writer PHOENIX_WRITER = {
    .name = "phoenix",
    .title = "Phoenix",
    .keeps_layout_in = "SYSTEM.CATALOG",
    .read_scheme = read_scheme,
    .write_query = phoenix_write_select,
};
