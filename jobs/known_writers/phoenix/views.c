#include "jobs/known_writers/phoenix/views.h"

#include "base/error.h"
#include "jobs/known_writers/phoenix/sql_types.h"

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
            catalog_take_name(&names);
        Bytes tenant = catalog_take_name(&names);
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

gboolean views_add_columns(const Catalog *catalog, Bytes entry, const Page *rows,
                           PhoenixTable *table, GError **error)
{
    ViewReader reader = {catalog, table, table->key->len, 0};
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_array_append_val(entries, entry);
    /* Each turn reads the views of the last turn's views. */
    while (entries->len && rows) {
        g_autoptr(GError) failure = NULL;
        const Page *links = catalog_read(catalog, "CHILD_LINK", entries, VIEWS_MOST + 1, &failure);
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
