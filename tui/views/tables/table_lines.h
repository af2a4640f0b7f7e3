/* The Tables view's list: a line for each table, the one with the worst trouble first. */
#pragma once

#include "tui/views/tables/table_checks.h"
#include "tui/widgets/list/list.h"

typedef struct {
    const CheckedTable *table;
    GPtrArray *findings; /* of borrowed HealthFinding, the worst first */
    double rates[MEASURE_COUNT];
    Reads reads;
} TableLine;

typedef struct {
    ListModel model;
    List *list;
    GArray *lines;      /* of TableLine */
    GPtrArray *of_load; /* of HealthFinding: the hot regions, and the heavy or slow tables */
    guint troubled;     /* tables with a warning or worse */
    gboolean is_checked;
    gsize name_room;
} TableLines;

void table_lines_init(TableLines *lines);
void table_lines_clear(TableLines *lines);
/* The lines borrow from `checks`, so fill them again whenever those change. `load` may be NULL. */
void table_lines_fill(TableLines *lines, const TableChecks *checks, const Load *load);
/* Shortens the names to suit a list of this width. */
void table_lines_fit(TableLines *lines, int width);
/* NULL if there is no line. */
const TableLine *table_lines_selected(const TableLines *lines);
