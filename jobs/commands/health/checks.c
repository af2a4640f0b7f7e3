#include "jobs/commands/health/checks.h"

#include "base/cancel.h"
#include "jobs/commands/health/cells.h"
#include "jobs/commands/health/coverage.h"
#include "jobs/commands/health/key_design.h"
#include "jobs/commands/health/storage.h"

#define CONFIGURATION_SECONDS 0.5
/* Of a sample's time. The rest is for the reads that are then on their way. */
#define READING_SHARE 0.4

typedef enum {
    NEEDS_REGIONS,
    NEEDS_ENABLED,
    NEEDS_COUNTERS,
} Need;

/* Among findings of one level, those of an earlier check come first. */
static const struct {
    const char *name;
    Need need;
    void (*run)(const Checking *checking);
    void (*run_on_cells)(const Checking *checking, const CellFacts *facts);
} CHECKS[] = {
    {"hole", NEEDS_REGIONS, .run = check_holes},
    {"offline-region", NEEDS_ENABLED, .run = check_offline_regions},
    {"overlap", NEEDS_REGIONS, .run = check_overlaps},
    {"many-files", NEEDS_COUNTERS, .run = check_many_files},
    {"delete-markers", .run_on_cells = check_delete_markers},
    {"odd-timestamps", .run_on_cells = check_odd_timestamps},
    {"large-region", NEEDS_COUNTERS, .run = check_large_regions},
    {"wide-rows", .run_on_cells = check_wide_rows},
    {"large-cells", .run_on_cells = check_large_cells},
    {"uneven-servers", NEEDS_COUNTERS, .run = check_uneven_servers},
    {"low-locality", NEEDS_COUNTERS, .run = check_low_locality},
    {"disabled-table", NEEDS_REGIONS, .run = check_disabled},
    {"empty-regions", NEEDS_COUNTERS, .run = check_empty_regions},
    {CHECK_NOT_CHECKED, .run_on_cells = check_cell_sample},
};

/* Those that read the cells if there are `facts`, and else the others. */
static void run_checks(Checking checking, const CellFacts *facts)
{
    Need met = checking.inventory->measurement ? NEEDS_COUNTERS : NEEDS_ENABLED;
    if (!checking.table->info->enabled)
        met = NEEDS_REGIONS;
    for (checking.rank = 0; checking.rank < G_N_ELEMENTS(CHECKS); checking.rank++) {
        checking.check = CHECKS[checking.rank].name;
        if (facts && CHECKS[checking.rank].run_on_cells)
            CHECKS[checking.rank].run_on_cells(&checking, facts);
        else if (!facts && CHECKS[checking.rank].run && CHECKS[checking.rank].need <= met)
            CHECKS[checking.rank].run(&checking);
    }
}

typedef struct {
    const Checking *checking;
    double seconds;
    GCancellable *cancellable;
} CellReading;

static gpointer read_cells(gpointer data)
{
    const CellReading *reading = data;
    return cell_facts_read(reading->checking, reading->seconds, reading->cancellable);
}

typedef enum {
    SAMPLE_NOTHING,
    SAMPLE_CELLS, /* which leaves out the regions that are closed */
    SAMPLE_ALL,
} Samples;

/* A read of a region that fails a check would wait for the whole time. */
static Samples choose_samples(const Checking *checking, guint first_finding)
{
    Samples samples = checking->table->info->enabled ? SAMPLE_ALL : SAMPLE_NOTHING;
    for (guint i = first_finding; i < checking->findings->len; i++) {
        const HealthFinding *finding = checking->findings->pdata[i];
        gboolean is_closed =
            finding->regions->len &&
            regions_at(checking->table->regions, g_array_index(finding->regions, guint, 0))
                ->is_closed;
        if (finding->level == FINDING_FAIL)
            samples = MIN(samples, is_closed ? SAMPLE_CELLS : SAMPLE_NOTHING);
    }
    return samples;
}

static void check_samples(Checking checking, Samples samples, double seconds)
{
    if (samples < SAMPLE_ALL && checking.table->info->enabled)
        checking_not_checked(
            &checking,
            "%s and the key design were not checked, because some regions cannot be read",
            samples == SAMPLE_CELLS ? "the cells of the closed regions" : "the cells");
    if (samples == SAMPLE_NOTHING)
        return;
    g_auto(ChildCancellable) limited =
        child_cancellable_until(checking.context->cancellable, seconds_from_now(seconds));
    CellReading reading = {&checking, seconds * READING_SHARE, limited.own};
    GThread *thread = g_thread_new("cells", read_cells, &reading);
    Checking of_keys = checking;
    of_keys.rank = G_N_ELEMENTS(CHECKS);
    if (samples == SAMPLE_ALL)
        check_key_design(&of_keys, seconds * READING_SHARE, limited.own);
    g_autoptr(CellFacts) facts = g_thread_join(thread);
    run_checks(checking, facts);
}

static GHashTable *read_configuration(const Context *context, const Inventory *inventory)
{
    const LiveLoad *live = context->source->live;
    if (!inventory->measurement || !live || !live->read_configuration)
        return NULL;
    const GArray *servers = inventory->measurement->servers;
    const char *web = NULL;
    for (guint i = 0; i < servers->len; i++) {
        const ServerReport *server = &g_array_index(servers, ServerReport, i);
        if (server->page_answers || (!web && !server->unreachable))
            web = server->web;
    }
    g_auto(ChildCancellable) briefly =
        child_cancellable_until(context->cancellable, seconds_from_now(CONFIGURATION_SECONDS));
    return live->read_configuration(context->source, web, briefly.own);
}

static void report_silent_servers(const Checking *checking)
{
    const GArray *servers = checking->inventory->measurement->servers;
    gboolean any_page_answers = FALSE;
    for (guint i = 0; i < servers->len; i++)
        any_page_answers |= g_array_index(servers, ServerReport, i).page_answers;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < servers->len; i++) {
        const ServerReport *server = &g_array_index(servers, ServerReport, i);
        /* Only a report that came by way of the master has an age. */
        gboolean is_silent =
            server->unreachable || (server->age > 0 && any_page_answers && !server->page_answers);
        if (is_silent && !server_is_dead(server))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", server->name);
    }
    if (names->len)
        checking_not_checked(
            checking,
            "%s did not answer in time, and may have just stopped. Run this again in a few seconds",
            names->str);
}

static void report_unseen(const Checking *checking, const Source *source)
{
    const Inventory *inventory = checking->inventory;
    if (!inventory->measurement) {
        checking_not_checked(checking,
                             "sizes, files, locality and servers were not checked, because there "
                             "are no load figures: %s",
                             inventory->why_no_counters);
        return;
    }
    report_silent_servers(checking);
    guint hidden = 0;
    for (guint i = 0; i < inventory->tables->len; i++)
        hidden += inventory_table(inventory, i)->info &&
                  !inventory_table(inventory, i)->info->has_settings;
    if (hidden && source->live)
        checking_not_checked(checking,
                             "%s may set limits for %s, but those could not be read, so the "
                             "cluster's limits are used. Reading them needs the CREATE or ADMIN "
                             "permission, and is not possible through Thrift1",
                             plural(hidden, "a table", "tables"),
                             plural(hidden, "itself", "themselves"));
    if (!checking->configuration && source->live)
        checking_not_checked(checking, "the cluster's limits are unknown, because no region "
                                       "server's /conf page answered. HBase's defaults are used");
}

static void check_table(const Checking *checking, double sample_seconds)
{
    if (checking->table->failure) {
        checking_not_checked(checking, "this table was not checked: %s",
                             checking->table->failure->message);
        return;
    }
    guint first_finding = checking->findings->len;
    run_checks(*checking, NULL);
    guint first_sampled = checking->findings->len;
    if (sample_seconds > 0)
        check_samples(*checking, choose_samples(checking, first_finding), sample_seconds);
    for (guint i = first_sampled; i < checking->findings->len; i++)
        ((HealthFinding *)checking->findings->pdata[i])->is_sampled = TRUE;
}

HealthReport *health_report_new(const Context *context, const HealthRequest *request, Sink *sink,
                                GError **error)
{
    Inventory *inventory = inventory_read(context, request->table, error);
    if (!inventory)
        return NULL;
    g_autoptr(HealthReport) report = g_new(HealthReport, 1);
    *report = (HealthReport){inventory, health_findings_new()};
    if (request->table && storage_is_all_remote(inventory))
        inventory_measure_all(inventory, context);
    coverage_look_again(inventory, context);
    g_autoptr(GHashTable) configuration = read_configuration(context, inventory);

    Checking checking = {context, inventory, .configuration = configuration,
                         .findings = report->findings};
    guint count = inventory->tables->len;
    for (guint i = 0; i < count && !g_cancellable_is_cancelled(context->cancellable); i++) {
        checking.table = inventory_table(inventory, i);
        check_table(&checking, context->source->reader ? request->sample_seconds : 0);
        sink_progress(sink, (i + 1.0) / count, i + 1, "tables checked");
    }
    sink_end_progress(sink);
    if (!request->table)
        checking.table = NULL;
    if (count)
        report_unseen(&checking, context->source);
    if (!context->source->reader && request->sample_seconds > 0)
        checking_not_checked(&checking, "the cells and the key design were not checked: %s",
                             context->source->hints.why_no_rows);
    g_ptr_array_sort(report->findings, health_finding_compare_at);
    return g_cancellable_set_error_if_cancelled(context->cancellable, error)
               ? NULL
               : g_steal_pointer(&report);
}

void health_report_free(HealthReport *report)
{
    inventory_free(report->inventory);
    g_ptr_array_unref(report->findings);
    g_free(report);
}

gboolean health_report_is_sound(const HealthReport *report)
{
    const HealthFinding *worst = report->findings->len ? report->findings->pdata[0] : NULL;
    return !worst || g_str_equal(worst->check, CHECK_NOT_CHECKED);
}
