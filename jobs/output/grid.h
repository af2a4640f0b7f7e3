/* A job's rows as lines of plain cells, for tables, CSV and the screen. */
#pragma once

#include "jobs/core/options/request.h"
#include "jobs/core/sink.h"

typedef struct {
    char *title;
    gboolean minor; /* it may be left out when there is no room */
    /* Of the current line: */
    GString *text; /* escaped */
    gboolean is_null;
    gboolean is_number;
    gboolean is_key;
} GridColumn;

typedef enum {
    GRID_LINE_PER_CELL,
    GRID_CSV,          /* the same, with the columns that are for scripts */
    GRID_LINE_PER_ROW, /* a row's cells are joined in one column */
} GridStyle;

typedef struct {
    const Request *request; /* borrowed */
    Heading heading;        /* borrowed from the running job */
    GridStyle style;
    GArray *columns; /* of GridColumn */
} Grid;

/* Its texts are escaped, and obey the options of the job's request. The caller owns it. */
Grid *grid_new(const Request *request, const Heading *heading, GridStyle style);

void grid_free(Grid *grid);

GridColumn *grid_column(const Grid *grid, guint index);
/* Its title for people: in capitals, unless its case matters. The caller frees it. */
char *grid_heading_of(const Grid *grid, guint index);

/* Puts line number `line` of a row in the columns. FALSE if the row has no such line. */
gboolean grid_fill(Grid *grid, const Datum *data, guint line);

/* A datum that is not a record, an excerpt or made of cells, as escaped text. */
void grid_append_datum(GString *out, const Datum *datum);
void grid_append_excerpt(const Grid *grid, GString *out, const Datum *datum);
