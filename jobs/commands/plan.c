#include "jobs/core/job.h"
#include "jobs/known_writers/writers.h"
#include "jobs/reading/matches.h"
#include "jobs/reading/options.h"
#include "jobs/schemes/choose.h"
#include "keys/shell.h"

static const JobColumn COLUMNS[] = {
    {.name = "salt"},
    {.name = "prefix"},
    {.name = "start"},
    {.name = "stop"},
    {.name = "regions"},
    {.name = "shell", .show = SHOW_IF_ROOM},
    {.name = "sql", .show = SHOW_IN_JSONL},
    {0},
};

static gboolean add_scan(const Context *context, const char *table, const char *sql,
                         const PlanScan *scan, Sink *sink, GError **error)
{
    Datum regions = DATUM_NONE;
    if (context->regions) {
        RegionRange range = regions_crossed(context->regions, scan->start, scan->stop);
        regions = (Datum){.type = DATUM_RANGE, .number = range.first, .last = range.last};
    }
    g_autofree char *shell = shell_scan_command(table, scan->start, scan->stop);
    const Datum row[] = {datum_salt(&scan->salt),
                         datum_key(scan->prefix),
                         datum_key(scan->start),
                         datum_key(scan->stop),
                         regions,
                         datum_text(shell),
                         sql ? datum_text(sql) : (Datum){.type = DATUM_ABSENT}};
    return sink_row(sink, row, error);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    g_auto(Matches) matches = {0};
    context_allow_no_table(context);
    if (!matches_plan(&matches, context, sink, error))
        return FALSE;
    if (context_uses_table(context) &&
        (!context_need_fit(context, sink, error) || !context_need_regions(context, error)))
        return FALSE;
    const Plan *plan = matches.plan;
    if (plan->reach != PLAN_BOUNDED) {
        g_autofree char *cost =
            matches_cost(context->scheme, matches.query, plan, context->regions);
        sink_finding(sink, FINDING_WARN, "cost", "%s; lookup would need --full-scan", cost);
    }

    const char *table = context->table ? context->table : context->request->shared.table;
    const Writer *writer = writer_of(context->scheme);
    /* The writer has no name for a column that is not a field. */
    g_autofree char *sql = writer && writer->write_query && !matches.query->columns->len
                               ? writer->write_query(context->scheme, matches.query)
                               : NULL;
    if (sql)
        sink_finding(sink, FINDING_NOTE, "writer-query", "in %s: %s", writer->title, sql);
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    for (guint p = 0; p < matches.plans->len; p++) {
        const GArray *scans = ((const Plan *)matches.plans->pdata[p])->scans;
        for (guint i = 0; i < scans->len; i++)
            if (!add_scan(context, table ? table : context->scheme->name, sql,
                          &g_array_index(scans, PlanScan, i), sink, error))
                return FALSE;
    }
    return TRUE;
}

const Job PLAN_JOB = {
    .name = "plan",
    .arguments = "QUERY",
    .argument_kind = WORD_QUERY,
    .group = GROUP_LEARN,
    .summary = "show the scans that a lookup would run",
    .details = "It needs no cluster.",
    .examples = {{"The start row and the stop row for one month", "13112341234 2019-02", NULL},
                 {"The scans for three months, and the regions that they read",
                  "-c demo 13112341234 2019-01..2019-03", NULL}},
    .options = (const Option[]){CONDITION_TYPE_OPTION, {0}},
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .noun = "scan",
    .run = run,
};
