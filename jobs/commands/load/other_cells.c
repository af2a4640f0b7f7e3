#include "jobs/commands/load/other_cells.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/language/decode.h"
#include "keys/language/encode.h"

enum {
    MAX_FAMILIES = 1000 /* that are remembered */
};

gboolean other_cells_init(OtherCells *others, const Context *context, GError **error)
{
    *others = (OtherCells){
        context, source_describe(context->source, context->table, context->cancellable, error),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return others->table != NULL;
}

void other_cells_clear(OtherCells *others)
{
    g_clear_pointer(&others->table, table_info_free);
    g_clear_pointer(&others->has_family, g_hash_table_unref);
}

/* In a table or CSV, a value may be shown as any type, and an empty one looks like no cell. */
static gboolean check_columns(const Scheme *scheme, const GString *unused, GError **error)
{
    if (unused->len)
        return user_fail(
            error,
            "the scheme %s has no field for these columns of the export: %.120s. To load every "
            "cell, export with -f jsonl. To skip these columns, write - for them in --columns",
            scheme->name, unused->str);
    for (const Field *field = scheme->fields; field < scheme->fields + scheme->field_count; field++)
        if (field->format && !cell_type_keeps_bytes((CellType){field->format, NULL}))
            return user_fail(
                error,
                "the export shows %s as %s, so its exact bytes are not known; export with -f jsonl",
                field->name, field->format->name);
    return TRUE;
}

gboolean other_cells_check(const Records *records, GError **error)
{
    const FileFormat *format = &records->format;
    gboolean is_export = format->columns.has_row_key;
    if (is_export && format->dialect.syntax == SYNTAX_JSON)
        return !json_object_get(records->cells.object, "versions") ||
               user_fail(error, "the export has versions of its cells, and load writes only one of "
                                "each; export again without --versions");
    if (records->scheme->columns->len == 0)
        return user_fail(error,
                         "the scheme %s has no column statement, so it does not say which cells to "
                         "write; add one, or load a file that was exported with -f jsonl",
                         records->scheme->name);
    return !is_export || check_columns(records->scheme, format->unused, error);
}

/* HBase would refuse the whole batch. */
static gboolean check_family(OtherCells *others, const Cell *cell, GError **error)
{
    g_autofree char *family = escape(cell_family(cell), ESCAPE_VALUE);
    if (!*family || !memchr(cell->column.data, ':', cell->column.length))
        return user_fail(error, "its cell '%.80s' is not named FAMILY:QUALIFIER", family);
    const Context *context = others->context;
    if (g_hash_table_size(others->has_family) == MAX_FAMILIES)
        g_hash_table_remove_all(others->has_family);
    if (!g_hash_table_contains(others->has_family, family)) {
        gboolean lacks = source_lacks_family(context->source, context->table, others->table,
                                             cell_family(cell), context->cancellable);
        g_hash_table_insert(others->has_family, g_strdup(family), lacks ? NULL : others);
    }
    return g_hash_table_lookup(others->has_family, family) ||
           user_fail(error, "it has a cell in the family %.80s, which the table lacks", family);
}

/* A field is also null where its cell could not be read. That cell replaces the one that was made
 * without the field. */
static void keep_if_unreadable(const Records *records, const Column *column, const Cell *cell,
                               GArray *cells)
{
    if (!(column->value->fields & records->record.nulls) ||
        decode_cell(records->scheme, column, cell->column, &cell->value, records->cells.arena,
                    &(Record){0}))
        return;
    for (guint i = 0; i < cells->len; i++)
        if (bytes_equal(g_array_index(cells, Cell, i).column, cell->column))
            g_array_index(cells, Cell, i) = *cell;
}

gboolean other_cells_add(OtherCells *others, const Records *records, GArray *cells, Row *row,
                         GError **error)
{
    for (guint i = 0; i < records->exported.cell_count; i++) {
        const Cell *cell = &records->exported.cells[i];
        const Column *column = scheme_declared_column(records->scheme, cell->column);
        if (column && !encode_leaves_out(column, &records->record)) {
            keep_if_unreadable(records, column, cell, cells);
            continue;
        }
        if (!check_family(others, cell, error))
            return FALSE;
        g_array_append_vals(cells, cell, 1);
    }
    if (cells->len > row->cell_count)
        g_array_sort(cells, bytes_compare_at);
    *row = (Row){.key = row->key, .cells = (const Cell *)cells->data, .cell_count = cells->len};
    return TRUE;
}
