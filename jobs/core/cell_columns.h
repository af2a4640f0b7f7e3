/* The columns of a table or CSV that has one line for each row: which of them each cell goes in,
 * and which cells go in none. One thread uses it at a time. */
#pragma once

#include "keys/language/scheme.h"
#include "keys/values/choices.h"

enum {
    CELL_COLUMNS_NAMES = 5
};

typedef struct {
    GArray *columns;      /* of ColumnPattern. One that is a prefix holds many cells. */
    const Scheme *scheme; /* borrowed: its fields are on the same line. NULL if none are. */
    guint32 shown_fields; /* those that have a value on the current line, one bit each */
    guint64 left_out;     /* cells that were neither in a column nor read as a field */
    /* The first few of their columns, escaped, and then NULL: */
    char *left_out_names[CELL_COLUMNS_NAMES + 1];
    gboolean has_more_names;
    guint next; /* the column that is tried first */
    GStringChunk *arena;
} CellColumns;

/* With no columns. The caller owns it. */
CellColumns *cell_columns_new(const Scheme *scheme);
void cell_columns_free(CellColumns *cell_columns);

/* Adds a copy of the column, unless it is there already. */
void cell_columns_add(CellColumns *cell_columns, ColumnPattern pattern);

/* The index of the column that has the cell's name, or else the longest prefix of it. -1 if there
 * is none: the cell is then counted as left out, unless the fields on the line show it. */
int cell_columns_place(CellColumns *cell_columns, const Cell *cell);

/* The `column` statement for this name, or NULL. */
const Column *scheme_declared_column(const Scheme *scheme, Bytes name);
/* Whether a field shows this column's value as well as the type would. A text field does not show a
 * binary number, for example. */
gboolean scheme_shows_column(const Scheme *scheme, Bytes name, CellType type);
/* The same for a pattern, which may stand for the cells of a wide row. */
gboolean scheme_shows_pattern(const Scheme *scheme, ColumnPattern pattern, CellType type);
