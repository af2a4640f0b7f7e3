/* What the checks of `why` share: reading a few rows, and reporting them. */
#pragma once

#include "jobs/known_writers/phoenix/live_rows.h"
#include "jobs/reading/matches.h"

enum {
    WHY_MOST_READ = 20000 /* rows, for one query */
};

typedef struct {
    Context *context;
    Sink *sink;
    const Query *query;
    const Plan *plan;
    int who; /* the key's first field */
    GStringChunk *arena;
    LiveRows *live;      /* counts the matching rows that Phoenix hides */
    guint skipped;       /* scans that would have waited for a closed region */
    gboolean has_rows;   /* the lookup is not empty */
    gboolean is_partial; /* a check found nothing in the part that it read */
} WhySearch;

gboolean why_has_closed_period(const WhySearch *search);

/* Adds a scan to an array of CursorScan, unless it crosses a region that is not open. A `limit` of
 * 0 stands for a few hundred rows. */
void why_add_scan(WhySearch *search, GArray *scans, Bytes start, Bytes stop, guint64 limit);
/* The same for each scan of a query, in each of the table's schemes. */
void why_add_query(WhySearch *search, const Record *query, GArray *scans);
/* The rows of those scans, with all their cells or with one. The caller owns the cursor. */
Cursor *why_open_cursor(const WhySearch *search, GArray *scans, gboolean with_cells);
/* Copies of them, with one cell each. The caller owns the page. */
Page *why_read(const WhySearch *search, GArray *scans, GError **error);
/* The same for the first rows that match a query. The page has `more` if it may lack some. */
Page *why_read_query(WhySearch *search, const Record *query, gboolean with_cells, GError **error);

typedef struct {
    const char *check;
    const char *where;   /* the rows were looked for */
    const char *meaning; /* of the rows, if there are some; may be NULL */
    gboolean is_partial; /* not all of that place was read */
    gboolean is_usual;   /* the rows are no sign of a fault */
} WhyCheck;

/* Reports rows that were found, or that there are none. */
void why_report(WhySearch *search, const GArray *rows, WhyCheck check);
