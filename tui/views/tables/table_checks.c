#include "tui/views/tables/table_checks.h"

#include "base/task.h"
#include "jobs/commands/health/checks.h"

/* Between two checks: */
enum {
    USUAL_PAUSE_MS = 30000,
    SHORT_PAUSE_MS = 3000,
    PAUSE_FACTOR = 10, /* times the time that the last one took, at least */
};

/* The first check is in three steps, so that the screen has something to show early. */
typedef enum {
    READS_NAMES = 1 << 0,
    READS_FINDINGS = 1 << 1,
    READS_SIZES = 1 << 2,
} CheckStep;

struct CheckTask {
    Task *task;
    Request *request;
    Context context;
    guint steps; /* of CheckStep */
    char *table; /* whose rows are sampled; NULL for a check of all tables */
    gint64 began;
    /* Read these only when the task has finished. */
    GPtrArray *names;
    HealthReport *report;
    GError *error;
};

static void work(gpointer data, GCancellable *cancellable)
{
    CheckTask *check = data;
    Context *context = &check->context;
    const HealthRequest request = {check->table, check->table ? HEALTH_SAMPLE_SECONDS : 0};
    context->cancellable = g_object_ref(cancellable);
    if (check->steps & READS_NAMES)
        check->names = source_tables(context->source, cancellable, &check->error);
    if (check->steps & READS_FINDINGS)
        check->report = health_report_new(context, &request, &(Sink){0}, &check->error);
    if (check->steps & READS_SIZES && check->report)
        inventory_read_exact_sizes(check->report->inventory, context);
}

static void check_free(gpointer data)
{
    CheckTask *check = data;
    g_clear_pointer(&check->names, g_ptr_array_unref);
    g_clear_pointer(&check->report, health_report_free);
    g_clear_error(&check->error);
    context_clear(&check->context);
    request_free(check->request);
    g_free(check->table);
    g_free(check);
}

/* It takes what `plan` points to. */
static CheckTask *start(const Workspace *workspace, CheckTask plan)
{
    CheckTask *check = g_memdup2(&plan, sizeof plan);
    check->request = job_request(NULL);
    check->context = workspace_context_for(workspace, check->request);
    g_clear_pointer(&check->context.watch, watch_unref);
    /* A scheme that was named for the open table says nothing about another. */
    if (g_strcmp0(check->table, workspace->context.table) != 0) {
        request_remove_option(check->request, "scheme");
        request_remove_option(check->request, "set");
    }
    check->began = monotonic_ms();
    check->task = task_start(work, check, check_free);
    return check;
}

static void stop(CheckTask **check)
{
    if (*check)
        task_release(g_steal_pointer(check)->task);
}

void table_checks_start(TableChecks *checks, const Workspace *workspace)
{
    guint steps = checks->findings ? READS_FINDINGS | READS_SIZES : READS_NAMES;
    stop(&checks->whole);
    checks->whole = start(workspace, (CheckTask){.steps = steps});
    checks->may_be_stale = FALSE;
}

void table_checks_start_sample(TableChecks *checks, const Workspace *workspace, const char *table)
{
    stop(&checks->sample);
    checks->sample =
        start(workspace, (CheckTask){.steps = READS_FINDINGS, .table = g_strdup(table)});
}

static void clear_table(gpointer table)
{
    g_free(((CheckedTable *)table)->name);
}

static void take_tables(TableChecks *checks, const CheckTask *check)
{
    const Inventory *inventory = check->report ? check->report->inventory : NULL;
    g_clear_pointer(&checks->tables, g_array_unref);
    checks->tables = g_array_new(FALSE, FALSE, sizeof(CheckedTable));
    g_array_set_clear_func(checks->tables, clear_table);
    for (guint i = 0; check->names && i < check->names->len; i++)
        g_array_append_vals(checks->tables,
                            &(CheckedTable){g_strdup(check->names->pdata[i]), -1, SIZE_UNKNOWN}, 1);
    for (guint i = 0; inventory && i < inventory->tables->len; i++) {
        const InventoryTable *table = inventory_table(inventory, i);
        const CheckedTable checked = {g_strdup(table->name),
                                      table->regions ? (int)table->regions->items->len : -1,
                                      inventory_table_size(inventory, table)};
        g_array_append_val(checks->tables, checked);
    }
}

/* After a failure, what was found before stays. */
static void finish_whole(TableChecks *checks, const Workspace *workspace)
{
    CheckTask *check = g_steal_pointer(&checks->whole);
    g_free(checks->problem);
    checks->problem = check->error ? g_strdup(check->error->message) : NULL;
    checks->ended = monotonic_ms();
    checks->took = checks->ended - check->began;
    if (!check->error)
        take_tables(checks, check);
    if (check->report && check->steps & READS_FINDINGS) {
        g_clear_pointer(&checks->findings, g_ptr_array_unref);
        checks->findings = g_ptr_array_ref(check->report->findings);
        checks->checked = calendar_now();
    }
    if (!check->error && !(check->steps & READS_SIZES))
        checks->whole = start(workspace, (CheckTask){.steps = check->steps << 1,
                                                     .report = g_steal_pointer(&check->report)});
    stop(&check);
}

static void free_sampled(gpointer sampled)
{
    g_ptr_array_unref(((SampledTable *)sampled)->findings);
    g_free(sampled);
}

static void finish_sample(TableChecks *checks)
{
    const CheckTask *check = checks->sample;
    const SampledTable sampled = {check->report ? g_ptr_array_ref(check->report->findings)
                                                : health_findings_new(),
                                  calendar_now()};
    for (guint i = sampled.findings->len; i-- > 0;)
        if (!((const HealthFinding *)sampled.findings->pdata[i])->is_sampled)
            g_ptr_array_remove_index(sampled.findings, i);
    if (check->error)
        checking_not_checked(&(Checking){.table = &(InventoryTable){.name = check->table},
                                         .findings = sampled.findings},
                             "the rows: %s", check->error->message);
    if (!checks->sampled)
        checks->sampled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_sampled);
    g_hash_table_insert(checks->sampled, g_strdup(check->table),
                        g_memdup2(&sampled, sizeof sampled));
    stop(&checks->sample);
}

static gboolean is_due(const TableChecks *checks, const Source *source)
{
    gint64 pause = checks->may_be_stale ? SHORT_PAUSE_MS : USUAL_PAUSE_MS;
    if (checks->whole || !checks->ended)
        return !checks->whole;
    return !source->past &&
           monotonic_ms() - checks->ended >= MAX(pause, PAUSE_FACTOR * checks->took);
}

gboolean table_checks_update(TableChecks *checks, const Workspace *workspace)
{
    gboolean has_whole = checks->whole && task_is_finished(checks->whole->task);
    gboolean has_sample = checks->sample && task_is_finished(checks->sample->task);
    if (has_whole)
        finish_whole(checks, workspace);
    if (has_sample)
        finish_sample(checks);
    if (is_due(checks, workspace->context.source))
        table_checks_start(checks, workspace);
    return has_whole || has_sample;
}

gboolean table_checks_cancel_sample(TableChecks *checks)
{
    gboolean was_running = checks->sample != NULL;
    stop(&checks->sample);
    return was_running;
}

const char *table_checks_sampling(const TableChecks *checks)
{
    return checks->sample ? checks->sample->table : NULL;
}

const SampledTable *table_checks_sampled(const TableChecks *checks, const char *table)
{
    return checks->sampled ? g_hash_table_lookup(checks->sampled, table) : NULL;
}

void table_checks_clear(TableChecks *checks)
{
    stop(&checks->whole);
    stop(&checks->sample);
    g_clear_pointer(&checks->tables, g_array_unref);
    g_clear_pointer(&checks->findings, g_ptr_array_unref);
    g_clear_pointer(&checks->sampled, g_hash_table_unref);
    g_free(checks->problem);
}
