#include "base/error.h"
#include "jobs/core/job.h"
#include "jobs/reading/matches.h"
#include "jobs/reading/options.h"
#include "jobs/reading/shown_cells.h"
#include "jobs/reading/stats.h"

typedef struct {
    gboolean stats;
} Options;

static const JobColumn COLUMNS[] = {
    {.name = "key", .show = SHOW_IF_ROOM},
    {.name = "fields", .kind = COLUMN_FIELDS},
    {.name = "cells", .kind = COLUMN_CELLS},
    {0},
};

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    guint64 limit = OPTIONS_OF(context->request, ReadOptions)->limit;
    g_auto(ChosenCells) chosen = {0};
    g_auto(Matches) matches = {0};
    g_auto(ShownCells) cells = {0};
    if (!shown_cells_read_options(&cells, context->request, error) ||
        !chosen_cells_read(&chosen, context->request, FALSE, error) ||
        !matches_plan(&matches, context, sink, error) ||
        !matches_choose_cells(&matches, &chosen, error) ||
        (options->stats && !stats_check(context->source, error)))
        return FALSE;
    Stats stats = options->stats ? stats_start(context->source) : (Stats){0};
    Heading heading = {.columns = COLUMNS, .scheme = context->scheme};
    chosen_cells_show(&chosen, &heading);
    if (!matches_open(&matches, error) || !shown_cells_begin(&cells, context, heading, sink, error))
        return FALSE;

    GError *failure = NULL;
    while (matches_next(&matches, &failure) && !sink_is_past_limit(sink, limit)) {
        const Datum row[] = {datum_key(matches.row->key), datum_fields(&matches.decoded.record),
                             datum_cells(matches.row)};
        if (!sink_row(sink, row, error))
            return FALSE;
    }
    shown_cells_report(&cells, sink);
    stats_report(&stats, sink);
    return call_succeeded(&failure, error) && matches_finish(&matches, error);
}

const Job LOOKUP_JOB = {
    .name = "lookup",
    .arguments = "QUERY",
    .argument_kind = WORD_QUERY,
    .summary = "the matching rows, in the key's time order",
    .example = "-c demo 13112341234 2019-02",
    .options = (const Option[]){LIMIT_OPTION("stop after N rows"),
                                QUERY_FULL_SCAN_OPTION,
                                INDEX_OPTIONS,
                                AS_OPTION,
                                FILTER_OPTION,
                                CELL_TIME_OPTIONS,
                                {"stats", 0, NULL, STATS_HELP, FLAG_IN(Options, stats)},
                                {0}},
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .run = run,
};
