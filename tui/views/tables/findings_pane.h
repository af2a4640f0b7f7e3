/* One table's findings: a line for each, and the evidence and the command of the selected one. */
#pragma once

#include "jobs/commands/health/findings.h"
#include "tui/widgets/list/list.h"

typedef struct {
    List *list;
    char *table;         /* NULL if none is shown */
    GPtrArray *findings; /* of borrowed HealthFinding */
} FindingsPane;

void findings_pane_init(FindingsPane *pane);
void findings_pane_clear(FindingsPane *pane);

/* Shows the table's `own` findings, and then those of `all` that are about no table. Each may be
 * NULL. The cursor stays on its finding while the table is the same. */
void findings_pane_fill(FindingsPane *pane, const char *table, const GPtrArray *own,
                        const GPtrArray *all);
/* NULL if there is none. */
const HealthFinding *findings_pane_selected(const FindingsPane *pane);

/* The lines that it needs to show the selected finding. */
int findings_pane_height(const FindingsPane *pane, int width);
void findings_pane_draw(FindingsPane *pane, Rect area, gboolean focused);
