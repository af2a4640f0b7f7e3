/* The rows that match a request's query, for the jobs that list or add them up. */
#pragma once

#include "jobs/core/context.h"
#include "jobs/reading/indexed.h"
#include "jobs/reading/key_range.h"
#include "jobs/reading/scheme_scans.h"
#include "keys/language/decode.h"
#include "keys/language/plan.h"
#include "keys/query/query.h"

/* Rows that were skipped or incomplete, and the key of the first. */
typedef struct {
    guint64 count;
    char *first_key;
} OddRows;

typedef struct {
    Context *context;
    Sink *sink;
    Query *query;
    GPtrArray *plans;        /* of Plan: one for each of the table's schemes */
    const Plan *plan;        /* the first of them */
    gboolean is_in_range;    /* the user gave both ends of the keys, so no --full-scan is needed */
    gboolean expects_more;   /* rows may still be written, so it is no news that there are none */
    gboolean checked_before; /* the caller had checked the scheme against the table */
    /* A job that only counts sets these before matches_open. */
    SchemeScansOptions options;

    /* After matches_choose_cells: */
    const ChosenCells *chosen;
    ChosenCells sent; /* what the scans ask for; it borrows from `chosen` */
    GArray *kept_cells;
    Row kept_row;

    Indexed *indexed; /* takes the place of the scans under --index */
    Reader reader;
    SchemeScans *scans;

    const Row *row; /* the current match */
    Decoded decoded;

    guint64 count;
    OddRows unreadable;
    OddRows wrong_salt;
    OddRows incomplete;
    UntestedRows untested;
    guint32 missing_fields;
    PointsReport points;
} Matches;

/* Reads a query under the context's scheme. The ids of its names are fetched first. The caller owns
 * it. */
Query *matches_read_query(Context *context, const char *const *words, GError **error);

/* Parses and plans the request's query. */
gboolean matches_plan(Matches *matches, Context *context, Sink *sink, GError **error);

/* The same for other words than the request's own. */
gboolean matches_plan_for(Matches *matches, Context *context, const char *const *words, Sink *sink,
                          GError **error);

/* Refuses a query beside --start, --stop or --prefix, unless it tests a column. */
gboolean matches_check_range(const Request *request, const KeyRange *range, GError **error);
/* Narrows the plans to those options. */
gboolean matches_keep_to_range(Matches *matches, const KeyRange *range, GError **error);

/* What a plan that is not PLAN_BOUNDED would read, and why, in words. The caller frees it. */
char *matches_cost(const Scheme *scheme, const Query *query, const Plan *plan,
                   const Regions *regions);

/* Optional, before matches_open. The query sees each row as it was at the end of the chosen period,
 * and a match has only the chosen cells. It borrows `chosen`. */
gboolean matches_choose_cells(Matches *matches, const ChosenCells *chosen, GError **error);

/* Starts the scans, unless they need a --full-scan that was not given. */
gboolean matches_open(Matches *matches, GError **error);

/* Moves to the next match. FALSE at the end, and after a failure, which sets `error`. */
gboolean matches_next(Matches *matches, GError **error);

/* Reports odd rows, and keys in the table that the scheme does not explain. If nothing matched,
 * makes sure that the scheme is not the reason. */
gboolean matches_finish(Matches *matches, GError **error);

/* The part of that which reports the rows that could not be read whole. They are then forgotten. */
void matches_report_odd_rows(Matches *matches);

void matches_clear(Matches *matches);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matches, matches_clear)
