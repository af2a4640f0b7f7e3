#include "jobs/output/grid_column.h"

#include "base/escape.h"

void grid_column_add(GArray *columns, Bytes title, gboolean minor)
{
    GridColumn column = {
        .title = escape(title, ESCAPE_VALUE), .minor = minor, .text = g_string_new(NULL)};
    g_array_append_val(columns, column);
}

void grid_column_clear(GridColumn *column)
{
    g_free(column->title);
    g_string_free(column->text, TRUE);
}

void grid_append_datum(GString *out, const Datum *datum)
{
    switch (datum->type) {
    case DATUM_BOOL:
        g_string_append(out, datum->number ? "true" : "false");
        break;
    case DATUM_NUMBER:
    case DATUM_RANGE:
        g_string_append_printf(out, "%" G_GINT64_FORMAT, datum->number);
        if (datum->type == DATUM_RANGE && datum->last > datum->number)
            g_string_append_printf(out, "..%" G_GINT64_FORMAT, datum->last);
        break;
    case DATUM_REAL:
        g_string_append_printf(out, "%.*f", (int)datum->number, datum->real);
        break;
    case DATUM_TEXT:
        bytes_append(out, datum->bytes);
        break;
    case DATUM_KEY:
    case DATUM_VALUE:
        escape_append(out, datum->bytes, datum->type == DATUM_KEY ? ESCAPE_KEY : ESCAPE_VALUE);
        break;
    default:
        break;
    }
}

void grid_column_put(GridColumn *column, Datum datum, Masker *mask)
{
    grid_append_datum(g_string_truncate(column->text, 0), &datum);
    column->is_null = datum.type == DATUM_NULL || datum.type == DATUM_ABSENT;
    column->is_number =
        datum.type == DATUM_NUMBER || datum.type == DATUM_REAL || datum.type == DATUM_RANGE;
    column->is_key = datum.type == DATUM_KEY;
    if (mask && !column->is_number)
        mask(column->text->str);
}

void grid_column_put_cell(GridColumn *column, CellReader *types, Bytes key, const Cell *cell,
                          Masker *mask)
{
    Typed typed = cell_reader_read(types, key, cell);
    typed_append_text(g_string_truncate(column->text, 0), &typed, mask);
    column->is_null = typed.kind == TYPED_NULL;
    column->is_key = FALSE;
    column->is_number = typed.kind == TYPED_NUMBER;
}
