#include "base/error.h"
#include "jobs/core/job.h"
#include "jobs/following/follow_query.h"
#include "jobs/reading/matches.h"
#include "jobs/reading/options.h"
#include "jobs/reading/query_columns.h"
#include "jobs/reading/shown_cells.h"
#include "jobs/reading/stats.h"
#include "jobs/schemes/choose.h"

typedef struct {
    gboolean stats;
} Options;

static const JobColumn COLUMNS[] = {
    {.name = "key", .show = SHOW_IF_ROOM},
    {.name = "fields", .kind = COLUMN_FIELDS},
    {.name = "cells", .kind = COLUMN_CELLS},
    {0},
};

/* With no scheme, the rows are shown as scan shows them. */
static const JobColumn PLAIN_COLUMNS[] = {
    {.name = "key"}, {.name = "cells", .kind = COLUMN_CELLS}, {0}};

static gboolean add_matches(Matches *matches, GError **error)
{
    guint64 limit = OPTIONS_OF(matches->context->request, ReadOptions)->limit;
    gboolean is_plain = query_columns_scheme_is_plain(matches->context->scheme);
    GError *failure = NULL;
    while (matches_next(matches, &failure) && !sink_is_past_limit(matches->sink, limit)) {
        const Datum row[] = {datum_key(matches->row->key),
                             is_plain ? datum_cells(matches->row)
                                      : datum_fields(&matches->decoded.record),
                             datum_cells(matches->row)};
        if (!sink_row(matches->sink, row, error))
            return FALSE;
    }
    return call_succeeded(&failure, error);
}

/* The first row that cannot be read is reported at once, and other odd rows at the end. */
static gboolean add_writes(Matches *matches, Follow *follow, GError **error)
{
    GError *failure = NULL;
    for (const Row *write; (write = follow_next(follow, &failure)) &&
                           scheme_scans_add_row(matches->scans, write, &failure) &&
                           add_matches(matches, &failure);)
        if (matches->unreadable.count && matches->sink->worst < FINDING_REJECTED)
            matches_report_odd_rows(matches);
    matches_report_odd_rows(matches);
    return call_succeeded(&failure, error);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    g_auto(ChosenCells) chosen = {0};
    g_auto(Matches) matches = {0};
    g_auto(ShownCells) cells = {0};
    if (!shown_cells_read_options(&cells, context->request, error) ||
        !chosen_cells_read(&chosen, context->request, FALSE, error) ||
        !follow_check_options(context->request, &chosen, error) ||
        !context_try_recent_scheme(context, sink, error) ||
        !matches_plan(&matches, context, sink, error) ||
        !matches_choose_cells(&matches, &chosen, error) ||
        (options->stats && !stats_check(context->source, error)))
        return FALSE;
    query_columns_show_types(matches.query, cells.reader->choices);
    Stats stats = options->stats ? stats_start(context->source) : (Stats){0};
    Heading heading = {.columns = COLUMNS, .scheme = context->scheme};
    if (query_columns_scheme_is_plain(context->scheme))
        heading = (Heading){.columns = PLAIN_COLUMNS};
    chosen_cells_show(&chosen, &heading);
    if (!matches_open(&matches, error) || !shown_cells_begin(&cells, context, heading, sink, error))
        return FALSE;
    g_autoptr(Follow) follow = NULL;
    if (follow_is_asked(context->request) && !(follow = follow_query(&matches, error)))
        return FALSE;

    gboolean is_whole = add_matches(&matches, error);
    if (follow)
        is_whole =
            is_whole && matches_finish(&matches, error) && add_writes(&matches, follow, error);
    shown_cells_report(&cells, sink);
    stats_report(&stats, sink);
    return is_whole && (follow || matches_finish(&matches, error));
}

const Job LOOKUP_JOB = {
    .name = "lookup",
    .arguments = "QUERY",
    .argument_kind = WORD_QUERY,
    .group = GROUP_LOOK,
    .summary = "find rows by their fields, such as a phone and a month",
    .details =
        "It works out the salt and the scans from the scheme, and shows the rows in order of time.",
    .examples = {{"One phone's calls in one month", "-c demo 13112341234 2019-02", NULL},
                 {"Its calls in 2019 that took more than 600 seconds",
                  "-c demo 13112341234 2019 'dur>600'", NULL},
                 {"Four months, as CSV", "-c demo 13112341234 2018-12..2019-03 -f csv", NULL}},
    .options = (const Option[]){LIMIT_OPTION("stop after N rows"),
                                QUERY_FULL_SCAN_OPTION,
                                INDEX_OPTIONS,
                                AS_OPTION,
                                FILTER_OPTION,
                                CELL_TIME_OPTIONS,
                                {"stats", 0, NULL, STATS_HELP, FLAG_IN(Options, stats)},
                                FOLLOW_OPTION,
                                {0}},
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .run = run,
};
