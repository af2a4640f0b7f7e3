/* A job's rows as lines of plain cells, for tables, CSV and the screen. */
#pragma once

#include "jobs/output/grid_column.h"

typedef enum {
    GRID_LINE_PER_CELL,
    GRID_CSV,          /* the same, with the columns that are for scripts */
    GRID_LINE_PER_ROW, /* a row's cells are joined in one column */
} GridStyle;

typedef struct {
    Heading heading; /* borrowed from the running job */
    GridStyle style;
    gboolean masked; /* phone digits are hidden */
    GArray *columns; /* of GridColumn */
} Grid;

Grid *grid_new(const Heading *heading, GridStyle style);
void grid_free(Grid *grid);
/* Hides phone digits in the titles, and in all lines. */
void grid_mask(Grid *grid);

GridColumn *grid_column(const Grid *grid, guint index);
/* Its title for people: in capitals, unless its case matters. The caller frees it. */
char *grid_heading_of(const Grid *grid, guint index);

/* Puts line number `line` of a row in the columns. FALSE if the row has no such line. */
gboolean grid_fill(Grid *grid, const Datum *data, guint line);
