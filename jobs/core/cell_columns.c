#include "jobs/core/cell_columns.h"

#include "base/escape.h"
#include "keys/language/match.h"
#include "keys/values/point_cells.h"

enum {
    SHOWN_BYTES = 60 /* of the name of a column that is left out */
};

CellColumns *cell_columns_new(const Scheme *scheme)
{
    CellColumns *cell_columns = g_new(CellColumns, 1);
    *cell_columns = (CellColumns){.columns = g_array_new(FALSE, FALSE, sizeof(ColumnPattern)),
                                  .scheme = scheme,
                                  .arena = g_string_chunk_new(256)};
    return cell_columns;
}

void cell_columns_free(CellColumns *cell_columns)
{
    g_array_unref(cell_columns->columns);
    g_string_chunk_free(cell_columns->arena);
    g_free(cell_columns);
}

static ColumnPattern column_at(const CellColumns *cell_columns, guint index)
{
    return g_array_index(cell_columns->columns, ColumnPattern, index);
}

void cell_columns_add(CellColumns *cell_columns, ColumnPattern pattern)
{
    for (guint i = 0; i < cell_columns->columns->len; i++)
        if (column_pattern_equal(column_at(cell_columns, i), pattern))
            return;
    pattern.name = bytes_copy(cell_columns->arena, pattern.name);
    g_array_append_val(cell_columns->columns, pattern);
}

typedef struct {
    Matcher matcher; /* first, so that its callback can find the rest */
    gboolean found;
} NameMatcher;

static void accept_name(Matcher *matcher)
{
    ((NameMatcher *)matcher)->found = TRUE;
}

static gboolean has_name(const Scheme *scheme, const Column *column, Bytes name)
{
    if (expr_is_constant(column->name))
        return bytes_equal(column->name->domain.first, name);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    NameMatcher names = {.matcher = {.scheme = scheme, .arena = arena, .found = accept_name}};
    matcher_run(&names.matcher, &(Goal){&column->name, 1, name, NULL, NULL});
    return names.found;
}

const Column *scheme_declared_column(const Scheme *scheme, Bytes name)
{
    for (guint i = 0; i < scheme->columns->len; i++)
        if (has_name(scheme, &g_array_index(scheme->columns, Column, i), name))
            return &g_array_index(scheme->columns, Column, i);
    return NULL;
}

static gboolean holds_points(const Scheme *scheme, Bytes name)
{
    Bytes qualifier;
    return scheme_points_qualifier(scheme, name, &qualifier) &&
           (qualifier.length == 0 || point_cell_kind(qualifier) == POINT_CELL_POINTS);
}

static gboolean fields_show(const Scheme *scheme, const Column *column, CellType type)
{
    if (cell_type_is_plain(type))
        return TRUE;
    FieldType needed = type.base->is_time ? FIELD_TIME : FIELD_INT;
    for (int i = 0; i < scheme->field_count; i++)
        if (column->value->fields & 1U << i && scheme->fields[i].type != needed &&
            scheme->fields[i].format != type.base)
            return FALSE;
    return TRUE;
}

gboolean scheme_shows_column(const Scheme *scheme, Bytes name, CellType type)
{
    if (holds_points(scheme, name))
        return TRUE;
    const Column *column = scheme_declared_column(scheme, name);
    return column && fields_show(scheme, column, type);
}

/* Whether its name is this text, and then parts that hold fields. */
static gboolean has_prefix(const Column *column, Bytes prefix)
{
    const Expr *name = column->name;
    return !expr_is_constant(name) && expr_calls(name, "cat") && expr_is_constant(name->args[0]) &&
           bytes_equal(name->args[0]->domain.first, prefix);
}

gboolean scheme_shows_pattern(const Scheme *scheme, ColumnPattern pattern, CellType type)
{
    for (guint i = 0; pattern.is_prefix && i < scheme->columns->len; i++) {
        const Column *column = &g_array_index(scheme->columns, Column, i);
        if (has_prefix(column, pattern.name))
            return fields_show(scheme, column, type);
    }
    return scheme_shows_column(scheme, pattern.name, type);
}

static void leave_out(CellColumns *cell_columns, Bytes column)
{
    cell_columns->left_out++;
    if (cell_columns->has_more_names)
        return;
    g_autofree char *name = escape(bytes_head(column, SHOWN_BYTES), ESCAPE_VALUE);
    if (g_strv_contains((const char *const *)cell_columns->left_out_names, name))
        return;
    guint count = g_strv_length(cell_columns->left_out_names);
    cell_columns->has_more_names = count == CELL_COLUMNS_NAMES;
    if (!cell_columns->has_more_names)
        cell_columns->left_out_names[count] = g_string_chunk_insert(cell_columns->arena, name);
}

/* A value that the scheme cannot read leaves its field empty. That is right for an empty cell. */
static gboolean is_shown_by_fields(const CellColumns *cell_columns, const Cell *cell)
{
    if (!cell_columns->scheme)
        return FALSE;
    const Column *column = scheme_declared_column(cell_columns->scheme, cell->column);
    if (!column)
        return holds_points(cell_columns->scheme, cell->column);
    return !cell->value.length || !(column->value->fields & ~cell_columns->shown_fields);
}

/* Cells and columns are mostly in the same order, so the search starts after the last match. */
int cell_columns_place(CellColumns *cell_columns, const Cell *cell)
{
    guint count = cell_columns->columns->len;
    int best = -1;
    for (guint step = 0; step < count; step++) {
        guint index = cell_columns->next + step - (cell_columns->next + step < count ? 0 : count);
        ColumnPattern pattern = column_at(cell_columns, index);
        if (!column_pattern_matches(pattern, cell->column))
            continue;
        if (!pattern.is_prefix) {
            cell_columns->next = index + 1;
            return (int)index;
        }
        if (best < 0 || pattern.name.length > column_at(cell_columns, (guint)best).name.length)
            best = (int)index;
    }
    if (best < 0 && !is_shown_by_fields(cell_columns, cell))
        leave_out(cell_columns, cell->column);
    return best;
}
