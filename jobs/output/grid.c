#include "jobs/output/grid.h"

#include <string.h>

#include "jobs/output/grid_cells.h"
#include "keys/calls/mask.h"

static CellStyle cell_style(const Grid *grid)
{
    return (CellStyle){&grid->heading, grid->style == GRID_LINE_PER_ROW,
                       grid->masked ? mask_text : NULL};
}

static void add_field_columns(Grid *grid)
{
    const Scheme *scheme = grid->heading.scheme;
    /* If the key is always shown, the fields in it only repeat it. */
    gboolean key_stays = grid->columns->len && !grid_column(grid, 0)->minor;
    for (int i = 0; i < scheme->field_count; i++)
        grid_column_add(grid->columns, bytes_of(scheme->fields[i].name),
                        key_stays && scheme->key->fields & 1U << i);
}

static gboolean is_shown(const Grid *grid, const JobColumn *column)
{
    if (column->kind == COLUMN_CELLS && grid->heading.keys_only)
        return FALSE;
    if (column->show == SHOW_FOR_PEOPLE || column->show == SHOW_FOR_SCRIPTS)
        return (column->show == SHOW_FOR_SCRIPTS) == (grid->style == GRID_CSV);
    return column->show != SHOW_IN_JSONL;
}

Grid *grid_new(const Heading *heading, GridStyle style)
{
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){*heading, style, FALSE, g_array_new(FALSE, FALSE, sizeof(GridColumn))};
    for (const JobColumn *column = heading->columns; column->name; column++) {
        if (!is_shown(grid, column))
            continue;
        if (column->kind == COLUMN_FIELDS)
            add_field_columns(grid);
        else if (column->kind == COLUMN_CELLS)
            grid_cells_add_columns(cell_style(grid), grid->columns);
        else
            grid_column_add(grid->columns, bytes_of(column->title ? column->title : column->name),
                            column->show == SHOW_IF_ROOM);
    }
    return grid;
}

void grid_free(Grid *grid)
{
    for (guint i = 0; i < grid->columns->len; i++)
        grid_column_clear(grid_column(grid, i));
    g_array_unref(grid->columns);
    g_free(grid);
}

void grid_mask(Grid *grid)
{
    grid->masked = TRUE;
    for (guint i = 0; i < grid->columns->len; i++)
        mask_text(grid_column(grid, i)->title);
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

/* Fills the columns from `column` on, and returns the next. */
static GridColumn *put_fields(GridColumn *column, const Grid *grid, const Record *record)
{
    const Scheme *scheme = grid->heading.scheme;
    if (grid->heading.layout)
        grid->heading.layout->shown_fields = record->known;
    for (int i = 0; i < scheme->field_count; i++, column++) {
        const Value *value = record_get(record, i);
        g_string_truncate(column->text, 0);
        TypedKind kind = value ? scheme_append_value(scheme, i, value, column->text) : TYPED_TEXT;
        if (value && grid->masked) {
            g_autoptr(GString) store = g_string_new(NULL);
            Typed typed = typed_of_field(scheme, i, value, store);
            typed_append_text(g_string_truncate(column->text, 0), &typed, mask_text);
        }
        column->is_null = !value || kind == TYPED_NULL;
        column->is_number = scheme->fields[i].type == FIELD_INT || kind == TYPED_NUMBER;
    }
    return column;
}

static guint count_lines(const Grid *grid, const Datum *data)
{
    for (const JobColumn *column = grid->heading.columns; column->name; column++, data++)
        if (column->kind == COLUMN_CELLS && is_shown(grid, column))
            return grid_cells_count_lines(cell_style(grid), data->row);
    return 1;
}

gboolean grid_fill(Grid *grid, const Datum *data, guint line)
{
    if (line >= count_lines(grid, data))
        return FALSE;
    CellStyle style = cell_style(grid);
    GridColumn *next = grid_column(grid, 0);
    for (const JobColumn *column = grid->heading.columns; column->name; column++, data++) {
        if (!is_shown(grid, column))
            continue;
        if (column->kind == COLUMN_FIELDS) {
            next = put_fields(next, grid, data->record);
        } else if (column->kind == COLUMN_CELLS) {
            next = grid_cells_put(style, next, data->row, line);
        } else if (data->type == DATUM_CELL) {
            grid_column_put_cell(next, grid->heading.types, data->bytes, data->cell, style.mask);
            (next++)->is_number = FALSE; /* the other lines have other types */
        } else {
            grid_column_put(next++, *data, style.mask);
        }
    }
    return TRUE;
}
