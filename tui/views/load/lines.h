/* The Load view's list: a line for each region or group of regions. */
#pragma once

#include "cluster/load/groups.h"
#include "tui/state/monitor.h"
#include "tui/widgets/list/list.h"

typedef struct {
    ListModel model;
    List *list;
    Grouping grouping;
    Groups *groups;
    Load *load;
    Load *baseline;
    Measure measure;
    double peak; /* the rate at which a history is drawn full */
} LoadLines;

void load_lines_init(LoadLines *lines);
void load_lines_clear(LoadLines *lines);
/* Shows the monitor's load under the first grouping from `grouping` on that applies. `only`, a set
 * of encoded names or NULL, leaves the other regions out. */
void load_lines_fill(LoadLines *lines, const Monitor *monitor, Grouping grouping,
                     const Scheme *scheme, GHashTable *only);
/* NULL if there is no line. */
const Group *load_lines_selected(const LoadLines *lines);
guint load_lines_busiest(const LoadLines *lines, const Group *group);
/* Of a table or a server whose reads are heavy or slow: a region of the table with the worst. */
guint load_lines_worst_reader(const LoadLines *lines, const Group *group);
