#include "jobs/commands/health/checks.h"
#include "jobs/core/job.h"
#include "jobs/schemes/choose.h"

typedef struct {
    gboolean deep, commands;
    double budget;
} Options;

static const Option OPTIONS[] = {
    {"deep", 0, NULL, "also check a sample of the rows of every table (-t does this for one table)",
     FLAG_IN(Options, deep)},
    {"budget", 0, "SECONDS", "the time limit for each table's sample (default: 1.5)",
     SECONDS_IN(Options, budget)},
    {"commands", 0, NULL, "print only the hbase shell commands that would fix the problems",
     FLAG_IN(Options, commands)},
    {0},
};

static const JobColumn COLUMNS[] = {
    {.name = "level"},
    {.name = "check"},
    {.name = "table"},
    {.name = "region", .show = SHOW_FOR_SCRIPTS},
    {.name = "text"},
    {.name = "command", .show = SHOW_FOR_SCRIPTS},
    {.name = "key", .show = SHOW_FOR_SCRIPTS},
    {0},
};
static const JobColumn COMMAND_COLUMNS[] = {{.name = "command"}, {0}};

static gboolean print_finding(const HealthFinding *finding, Sink *sink, GError **error)
{
    g_autofree char *text = health_finding_text(finding);
    g_autofree char *command = health_finding_command(finding, G_MAXUINT);
    const Datum row[] = {datum_text(finding_level_name(finding->level)),
                         datum_text(finding->check),
                         datum_text(finding->table),
                         finding->regions->len
                             ? datum_number(g_array_index(finding->regions, guint, 0))
                             : DATUM_NONE,
                         datum_text(text),
                         datum_text(command),
                         finding->key->len ? datum_key(bytes_of_string(finding->key)) : DATUM_NONE};
    return sink_row(sink, row, error);
}

/* As a script for the shell, with the evidence in comments. */
static gboolean print_commands(const HealthFinding *finding, Sink *sink, GError **error)
{
    g_autofree char *comment =
        g_strdup_printf("# %s%s%s: %s", finding->check, finding->table ? " in " : "",
                        finding->table ? finding->table : "", finding->evidence);
    gboolean goes_on = sink_row(sink, (Datum[]){datum_text(comment)}, error);
    for (guint i = 0; goes_on && i < finding->commands->len; i++)
        goes_on = sink_row(sink, (Datum[]){datum_text(finding->commands->pdata[i])}, error);
    return goes_on;
}

static void summarize(const HealthReport *report, const HealthRequest *request, Sink *sink)
{
    const Inventory *inventory = report->inventory;
    guint tables = inventory->tables->len;
    guint regions = 0;
    for (guint i = 0; i < tables; i++)
        if (inventory_table(inventory, i)->regions)
            regions += inventory_table(inventory, i)->regions->items->len;
    const char *verdict = "";
    if (health_report_is_sound(report))
        verdict = report->findings->len ? ", and found no trouble. Some checks could not be made"
                                        : ", and found no trouble";
    const char *hint =
        request->sample_seconds > 0 ? "" : "; -t TABLE or --deep also checks a sample of the rows";
    if (*verdict || *hint)
        sink_finding(sink, FINDING_NOTE, "checked", "checked %s %s with %s %s%s%s",
                     format_count(tables).text, plural(tables, "table", "tables"),
                     format_count(regions).text, plural(regions, "region", "regions"), verdict,
                     hint);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    gboolean has_table = context->request->shared.table != NULL;
    if (!(has_table ? context_need_table : context_need_source)(context, error))
        return FALSE;
    if (context->request->scheme.names.last && !context_need_scheme(context, sink, error))
        return FALSE;
    HealthRequest request = {.table = has_table ? context->table : NULL};
    if (has_table || options->deep || options->budget > 0)
        request.sample_seconds = options->budget > 0 ? options->budget : HEALTH_SAMPLE_SECONDS;
    g_autoptr(HealthReport) report = health_report_new(context, &request, sink, error);
    if (!report)
        return FALSE;
    sink_begin(sink, &(Heading){.columns = options->commands ? COMMAND_COLUMNS : COLUMNS,
                                .bare = options->commands,
                                .noun = options->commands ? "line" : NULL});
    for (guint i = 0; i < report->findings->len; i++) {
        const HealthFinding *finding = report->findings->pdata[i];
        sink->worst = MAX(sink->worst, finding->level);
        if (!(options->commands ? print_commands : print_finding)(finding, sink, error))
            return FALSE;
    }
    summarize(report, &request, sink);
    return TRUE;
}

const Job HEALTH_JOB = {
    .name = "health",
    .group = GROUP_CHECK,
    .summary = "find problems in the tables, and say how to fix them",
    .details = "It shows the worst problem first, and changes nothing. The exit code is 1 if a "
               "check fails.",
    .examples = {{"Check every table, and a sample of its rows", "-c demo --deep", NULL},
                 {"A cluster with several problems", "-c demo:troubled", NULL},
                 {"Only the hbase shell commands that would fix them",
                  "-c demo:troubled --commands", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME | TOPIC_METRICS,
    .columns = COLUMNS,
    .noun = "finding",
    .lists_faults = TRUE,
    .run = run,
};
