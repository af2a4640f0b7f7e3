/* What the Explore view's files share. */
#pragma once

#include "base/task.h"
#include "tui/state/app.h"
#include "tui/state/job_rows.h"
#include "tui/views/explore/query_preview.h"

typedef enum {
    PANE_REGIONS,
    PANE_KEY,
    PANE_MONTHS,
    PANE_COLUMNS,
    PANE_ROWS,
    PANE_COUNT
} Pane;

/* What the list of regions was made from. */
typedef struct {
    ListModel model;
    Regions *regions;
    Load *load;  /* NULL while there is none to show */
    guint first; /* the table's first place in it */
} RegionLines;

/* Fetches the ids of the names in a typed line, on another thread. */
typedef struct {
    Task *task;
    Source *source;
    Scheme *scheme;
    char *line;
    GError *failure;
    gboolean is_done; /* it has finished, and the line has been read again */
} NameFetch;

typedef struct {
    View view;
    QueryPreview *preview;
    QueryPreview *month; /* the selected month of a query that spans several, or NULL */
    char *wider_line;    /* the query that a month was opened from */
    gboolean entered;    /* Enter was pressed: run the query as soon as possible */
    gboolean follows;    /* F was pressed: run the query with --follow */
    JobRows *rows;       /* NULL until the query has started */
    NameFetch *names;    /* for the line's names; NULL if none was needed */
    Bill *bill;          /* an empty one, which is shown until the query has started */
    List *regions;
    RegionLines region_lines;
    List *months;
    List *columns;       /* the sampled columns, in the overview */
    JobRows *first_rows; /* in the overview; NULL until it is shown */
    Pane focus;
    gboolean focus_chosen;     /* the user has pressed a key since the table opened */
    gboolean letters_are_keys; /* Esc was pressed, and no query has been typed since */
    ViewKey *keys;             /* a copy, since the word for [ and ] depends on the query */
    Rect areas[PANE_COUNT];    /* where each pane was last drawn */
} Explore;

const Context *explore_context(const Explore *explore);

/* Whether some letter now starts a query in place of being a key. */
gboolean explore_takes_letters(const Explore *explore);

/* What the key pane explains: the selected month, or else the whole query. */
const QueryPreview *explore_shown(const Explore *explore);

/* NULL without a query. */
const Bill *explore_bill(const Explore *explore);

/* A sampled key that the scheme explains, if there is one. It may be empty. */
Bytes explore_example_key(const Explore *explore);
/* The hbase shell command for the selected region or for the query's scans; NULL if there is
 * neither. The caller frees it. */
char *explore_shell_command(const Explore *explore, gboolean all_scans);
