#include "jobs/output/grid.h"

#include <string.h>

#include "base/calendar.h"
#include "base/escape.h"
#include "keys/calls/mask.h"
#include "keys/values/integers.h"

static gboolean is_masked(const Grid *grid)
{
    return grid->request && grid->request->shared.mask;
}

static void add_column(Grid *grid, Bytes title, gboolean minor)
{
    GridColumn column = {
        .title = escape(title, ESCAPE_VALUE), .minor = minor, .text = g_string_new(NULL)};
    if (is_masked(grid))
        mask_text(column.title);
    g_array_append_val(grid->columns, column);
}

static gboolean has_times(const Grid *grid)
{
    return grid->heading.timestamps || grid->heading.versions;
}

static void add_named_columns(Grid *grid, const char *suffix)
{
    const CellColumns *cell_columns = grid->heading.cell_columns;
    for (guint i = 0; i < cell_columns->columns->len; i++) {
        ColumnPattern pattern = g_array_index(cell_columns->columns, ColumnPattern, i);
        g_autoptr(GString) title = g_string_new(pattern.name.length ? "" : "cells");
        bytes_append(title, pattern.name);
        g_string_append(title, pattern.is_prefix && pattern.name.length ? "*" : "");
        add_column(grid, bytes_of_string(g_string_append(title, suffix)), FALSE);
    }
}

/* If the heading has cell columns, each of them is a column here. */
static void add_cell_columns(Grid *grid)
{
    if (grid->heading.cell_columns) {
        add_named_columns(grid, "");
        if (has_times(grid))
            add_named_columns(grid, " timestamp");
    } else if (grid->style == GRID_LINE_PER_ROW) {
        add_column(grid, bytes_of("cells"), FALSE);
    } else {
        add_column(grid, bytes_of("column"), FALSE);
        add_column(grid, bytes_of("value"), FALSE);
        if (has_times(grid))
            add_column(grid, bytes_of("timestamp"), FALSE);
        if (grid->heading.raw)
            add_column(grid, bytes_of("type"), FALSE);
    }
}

static void add_field_columns(Grid *grid)
{
    const Scheme *scheme = grid->heading.scheme;
    /* If the key is always shown, the fields in it only repeat it. */
    gboolean key_stays = grid->columns->len && !grid_column(grid, 0)->minor;
    for (int i = 0; i < scheme->field_count; i++)
        add_column(grid, bytes_of(scheme->fields[i].name),
                   key_stays && scheme->key->fields & 1U << i);
}

static gboolean is_shown(const Grid *grid, const JobColumn *column)
{
    if (column->kind == COLUMN_CELLS && grid->heading.keys_only)
        return FALSE;
    if (column->show == SHOW_FOR_SCRIPTS || column->show == SHOW_IN_CSV)
        return grid->style == GRID_CSV;
    if (column->show == SHOW_FOR_PEOPLE || column->show == SHOW_OUTSIDE_CSV)
        return grid->style != GRID_CSV;
    return column->show != SHOW_IN_JSONL;
}

Grid *grid_new(const Request *request, const Heading *heading, GridStyle style)
{
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){request, *heading, style, g_array_new(FALSE, FALSE, sizeof(GridColumn))};
    for (const JobColumn *column = heading->columns; column->name; column++) {
        if (!is_shown(grid, column))
            continue;
        if (column->kind == COLUMN_FIELDS)
            add_field_columns(grid);
        else if (column->kind == COLUMN_CELLS)
            add_cell_columns(grid);
        else
            add_column(grid, bytes_of(column->title ? column->title : column->name),
                       column->show == SHOW_IF_ROOM);
    }
    return grid;
}

void grid_free(Grid *grid)
{
    for (guint i = 0; i < grid->columns->len; i++) {
        g_free(grid_column(grid, i)->title);
        g_string_free(grid_column(grid, i)->text, TRUE);
    }
    g_array_unref(grid->columns);
    g_free(grid);
}

GridColumn *grid_column(const Grid *grid, guint index)
{
    return &g_array_index(grid->columns, GridColumn, index);
}

char *grid_heading_of(const Grid *grid, guint index)
{
    const char *title = grid_column(grid, index)->title;
    gboolean keeps_case = strchr(title, ':') != NULL; /* it is a cell's own name */
    for (guint i = 0; i < grid->columns->len && !keeps_case; i++) {
        const char *other = grid_column(grid, i)->title;
        keeps_case = g_ascii_strcasecmp(title, other) == 0 && !g_str_equal(title, other);
    }
    return keeps_case ? g_strdup(title) : g_ascii_strup(title, -1);
}

void grid_append_datum(GString *out, const Datum *datum)
{
    switch (datum->type) {
    case DATUM_BOOL:
        g_string_append(out, datum->number ? "true" : "false");
        break;
    case DATUM_NUMBER:
    case DATUM_INSTANT:
    case DATUM_RANGE:
        integer_append(out, datum->number);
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
    case DATUM_COLUMNS:
        for (guint i = 0; i < datum->row->cell_count; i++)
            escape_append_word(g_string_append(out, i ? " " : ""), datum->row->cells[i].column, "");
        break;
    default:
        break;
    }
}

static void append_typed(const Grid *grid, GString *out, const Typed *typed)
{
    if (is_masked(grid))
        mask_append_text(out, typed);
    else
        typed_append_text(out, typed);
}

/* It is masked before it is cut, since a mask would not know half of a phone number. */
void grid_append_excerpt(const Grid *grid, GString *out, const Datum *datum)
{
    gsize most = out->len + (gsize)datum->number;
    append_typed(grid, out, datum->typed);
    if (out->len > most) {
        const char *end = g_utf8_find_prev_char(out->str, out->str + most + 1);
        g_string_append(g_string_truncate(out, (gsize)(end - out->str)), "...");
    }
}

static void put_instant(const Grid *grid, GridColumn *column, gint64 instant)
{
    const Heading *heading = &grid->heading;
    g_string_truncate(column->text, 0);
    column->is_null = column->is_key = FALSE;
    column->is_number = !heading->zone || (grid->style == GRID_CSV && !heading->timestamps);
    if (column->is_number)
        integer_append(column->text, instant);
    else
        calendar_append_instant(column->text, heading->zone, instant);
}

static void put_datum(const Grid *grid, GridColumn *column, Datum datum)
{
    g_string_truncate(column->text, 0);
    if (datum.type == DATUM_EXCERPT)
        grid_append_excerpt(grid, column->text, &datum);
    else
        grid_append_datum(column->text, &datum);
    column->is_null = datum.type == DATUM_NULL || datum.type == DATUM_ABSENT;
    column->is_number =
        datum.type == DATUM_NUMBER || datum.type == DATUM_REAL || datum.type == DATUM_RANGE;
    column->is_key = datum.type == DATUM_KEY;
    if (is_masked(grid) && !column->is_number)
        mask_text(column->text->str);
}

static void put_cell(const Grid *grid, GridColumn *column, Bytes key, const Cell *cell)
{
    Typed typed = cell_reader_read(grid->heading.types, key, cell);
    append_typed(grid, g_string_truncate(column->text, 0), &typed);
    column->is_null = typed.kind == TYPED_NULL;
    column->is_key = FALSE;
    column->is_number = typed.kind == TYPED_NUMBER;
}

/* In a column that holds many cells, each is written NAME=VALUE. */
static void append_name(const Grid *grid, GridColumn *column, Bytes name)
{
    g_string_append(column->text, column->text->len ? "  " : "");
    gsize start = column->text->len;
    escape_append(column->text, name, ESCAPE_VALUE);
    if (is_masked(grid))
        mask_text(column->text->str + start);
    g_string_append_c(column->text, '=');
    column->is_null = FALSE;
}

static void append_value(const Grid *grid, GridColumn *column, Bytes key, const Cell *cell)
{
    Typed typed = cell_reader_read(grid->heading.types, key, cell);
    append_typed(grid, column->text, &typed);
}

static void append_time(const Grid *grid, GridColumn *column, const Cell *cell)
{
    if (grid->heading.zone)
        calendar_append_instant(column->text, grid->heading.zone, cell->timestamp);
    else
        integer_append(column->text, cell->timestamp);
    column->is_null = FALSE;
}

static void put_in_named_column(const Grid *grid, GridColumn *first, Bytes key, const Cell *cell)
{
    CellColumns *cell_columns = grid->heading.cell_columns;
    int place = cell_columns_place(cell_columns, cell);
    if (place < 0)
        return;
    ColumnPattern pattern = g_array_index(cell_columns->columns, ColumnPattern, place);
    GridColumn *column = first + place;
    GridColumn *time = has_times(grid) ? column + cell_columns->columns->len : NULL;
    /* If the scheme reads the cell's name, the fields on this line say which cell it is. */
    gboolean is_named =
        !pattern.is_prefix ||
        (column->is_null && cell_columns->scheme &&
         scheme_shows_column(cell_columns->scheme, cell->column, (CellType){TEXT_TYPE, NULL}));
    if (is_named) {
        put_cell(grid, column, key, cell);
        if (time)
            append_time(grid, time, cell);
        return;
    }
    /* The title has the family, unless the column is for every family. */
    Bytes name = bytes_skip(cell->column, pattern.name.length ? cell_family(cell).length + 1 : 0);
    append_name(grid, column, name);
    append_value(grid, column, key, cell);
    if (time) {
        append_name(grid, time, name);
        append_time(grid, time, cell);
    }
}

static GridColumn *put_named_columns(const Grid *grid, GridColumn *first, const Row *row)
{
    guint count = grid->heading.cell_columns->columns->len * (has_times(grid) ? 2 : 1);
    for (guint i = 0; i < count; i++)
        put_datum(grid, first + i, DATUM_NONE);
    for (guint i = 0; i < row->cell_count; i++)
        put_in_named_column(grid, first, row->key, &row->cells[i]);
    return first + count;
}

static GridColumn *put_joined(const Grid *grid, GridColumn *column, const Row *row)
{
    put_datum(grid, column, datum_text(""));
    for (const Cell *cell = row->cells; cell && cell < row->cells + row->cell_count; cell++) {
        append_name(grid, column, cell->column);
        append_value(grid, column, row->key, cell);
        if (has_times(grid)) {
            g_string_append(column->text, " @");
            append_time(grid, column, cell);
        }
        if (cell->kind != CELL_PUT)
            g_string_append_printf(column->text, " (%s)", cell_kind_name(cell->kind));
    }
    return column + 1;
}

static GridColumn *put_one(const Grid *grid, GridColumn *first, Bytes key, const Cell *cell)
{
    guint count = 2 + (has_times(grid) ? 1U : 0) + (grid->heading.raw ? 1U : 0);
    for (guint i = 0; i < count; i++)
        put_datum(grid, first + i, DATUM_NONE);
    if (cell) {
        put_datum(grid, first, datum_value(cell->column));
        put_cell(grid, first + 1, key, cell);
        first[1].is_number = FALSE; /* the other lines have other types */
    }
    if (cell && has_times(grid))
        append_time(grid, first + 2, cell);
    if (cell && grid->heading.raw)
        put_datum(grid, first + 3, datum_text(cell_kind_name(cell->kind)));
    return first + count;
}

static GridColumn *put_cells(const Grid *grid, GridColumn *first, const Row *row, guint line)
{
    if (grid->heading.cell_columns)
        return put_named_columns(grid, first, row);
    if (grid->style == GRID_LINE_PER_ROW)
        return put_joined(grid, first, row);
    return put_one(grid, first, row->key, line < row->cell_count ? &row->cells[line] : NULL);
}

/* Fills the columns from `column` on, and returns the next. */
static GridColumn *put_fields(GridColumn *column, const Grid *grid, const Record *record)
{
    const Scheme *scheme = grid->heading.scheme;
    if (grid->heading.cell_columns)
        grid->heading.cell_columns->shown_fields = record->known;
    for (int i = 0; i < scheme->field_count; i++, column++) {
        const Value *value = record_get(record, i);
        g_string_truncate(column->text, 0);
        TypedKind kind = value ? scheme_append_value(scheme, i, value, column->text) : TYPED_TEXT;
        if (value && is_masked(grid)) {
            g_autoptr(GString) store = g_string_new(NULL);
            Typed typed = typed_of_field(scheme, i, value, store);
            mask_append_text(g_string_truncate(column->text, 0), &typed);
        }
        column->is_null = !value || kind == TYPED_NULL;
        column->is_number = scheme->fields[i].type == FIELD_INT || kind == TYPED_NUMBER;
    }
    return column;
}

static guint count_lines(const Grid *grid, const Datum *data)
{
    if (grid->heading.cell_columns || grid->style == GRID_LINE_PER_ROW)
        return 1;
    for (const JobColumn *column = grid->heading.columns; column->name; column++, data++)
        if (column->kind == COLUMN_CELLS && is_shown(grid, column))
            return MAX(data->row->cell_count, data->row->continued ? 0 : 1);
    return 1;
}

gboolean grid_fill(Grid *grid, const Datum *data, guint line)
{
    if (line >= count_lines(grid, data))
        return FALSE;
    GridColumn *next = grid_column(grid, 0);
    for (const JobColumn *column = grid->heading.columns; column->name; column++, data++) {
        if (!is_shown(grid, column))
            continue;
        if (column->kind == COLUMN_FIELDS) {
            next = put_fields(next, grid, data->record);
        } else if (column->kind == COLUMN_CELLS) {
            next = put_cells(grid, next, data->row, line);
        } else if (data->type == DATUM_CELL) {
            put_cell(grid, next, data->bytes, data->cell);
            (next++)->is_number = FALSE; /* the other lines have other types */
        } else if (data->type == DATUM_INSTANT) {
            put_instant(grid, next++, data->number);
        } else {
            put_datum(grid, next++, *data);
        }
    }
    return TRUE;
}
