#include "jobs/commands/health/coverage.h"

#include "base/cancel.h"
#include "jobs/commands/health/settings.h"

/* Milliseconds */
enum {
    JUST_CLOSED = 3000,   /* a move or a split usually opens a region again within this time */
    LONG_SPLIT = 15000,   /* a split of a large region may take this long */
    SLOW_OPENING = 10000, /* worth a note */
};
#define WATCH_SECONDS 0.6
#define PAUSE_SECONDS 0.15

#define FIX_META                                                                                   \
    "catalogjanitor_run; "                                                                         \
    "org.apache.hadoop.hbase.client.ConnectionFactory.createConnection.getHbck.fixMeta"

static const Setting STUCK_AFTER = {"hbase.metrics.rit.stuck.warning.threshold", .usual = 60000};

typedef enum {
    REGION_SERVED, /* as far as is known */
    REGION_CLOSED,
    REGION_IN_TRANSITION,
    REGION_ON_DEAD_SERVER,
    REGION_NOT_ON_ITS_SERVER,
} Service;

/* How long the region has been in its state; a long time if that is unknown. */
static gint64 age_of(const Inventory *inventory, const Region *region)
{
    return region->changed > 0 ? inventory->now - region->changed : G_MAXINT32;
}

static Service service_of(const Inventory *inventory, const Region *region)
{
    if (!region->server)
        return region->is_closed ? REGION_CLOSED : REGION_IN_TRANSITION;
    const Measurement *measurement = inventory->measurement;
    const ServerReport *server = inventory_server(inventory, region);
    gboolean is_reported = inventory_report(inventory, region) != NULL;
    if (server && server_is_dead(server))
        return REGION_ON_DEAD_SERVER;
    if (!measurement || is_reported || !region->name || measurement->may_lack_servers)
        return REGION_SERVED;
    if (!server)
        return age_of(inventory, region) > JUST_CLOSED ? REGION_ON_DEAD_SERVER : REGION_SERVED;
    if (measurement->may_lack_regions)
        return REGION_SERVED;
    gint64 delay = server->age + server->period + REPORT_MARGIN;
    return server->regions && age_of(inventory, region) > delay ? REGION_NOT_ON_ITS_SERVER
                                                                : REGION_SERVED;
}

static GArray *find_regions(const Checking *checking, Service service, gint64 least_age)
{
    const Regions *regions = checking->table->regions;
    GArray *found = region_numbers_new();
    for (guint i = 0; i < regions->items->len; i++)
        if (service_of(checking->inventory, regions_at(regions, i)) == service &&
            age_of(checking->inventory, regions_at(regions, i)) >= least_age)
            g_array_append_val(found, i);
    return found;
}

static const Region *first_of(const Checking *checking, const GArray *numbers)
{
    return regions_at(checking->table->regions, g_array_index(numbers, guint, 0));
}

/* "the keys from 'a' to 'b'". The caller frees it. */
static char *describe_keys(Bytes start, Bytes end)
{
    g_autofree char *from = health_key_text(start);
    g_autofree char *to = health_key_text(end);
    if (!start.length)
        return end.length ? g_strconcat("the keys below ", to, NULL) : g_strdup("any of the keys");
    return g_strconcat("the keys from ", from, end.length ? " to " : " on", end.length ? to : NULL,
                       NULL);
}

/* "region 7 is", or "regions 7 and 9 are". The caller frees it. */
static char *describe_subject(const GArray *numbers)
{
    g_autofree char *names = region_numbers_text(numbers);
    return g_strconcat(names, plural(numbers->len, " is", " are"), NULL);
}

static void report_closed(const Checking *checking)
{
    g_autoptr(GArray) closed = find_regions(checking, REGION_CLOSED, G_MININT64);
    if (closed->len == 0)
        return;
    const Region *region = first_of(checking, closed);
    gint64 age = age_of(checking->inventory, region);
    g_autofree char *subject = describe_subject(closed);
    g_autofree char *keys = describe_keys(region->start, region->end);
    g_autoptr(GString) since = g_string_new(NULL);
    if (region->changed > 0)
        g_string_printf(since, ". %s closed %s ago%s", plural(closed->len, "It", "The first"),
                        format_duration(MAX(age, 1000)).text,
                        age < LONG_SPLIT ? ", and will open by itself if it is splitting" : "");
    HealthFinding *finding = checking_report(
        checking, FINDING_FAIL, closed, "%s on no server, so %s%s cannot be read or written%s",
        subject, keys, plural(closed->len, "", ", and others,"), since->str);
    health_finding_command_regions(finding, checking->table->regions, "assign");
}

static void report_in_transition(const Checking *checking)
{
    gint64 limit = (gint64)setting_read(checking, &STUCK_AFTER).value;
    g_autoptr(GArray) stuck = find_regions(checking, REGION_IN_TRANSITION, limit);
    g_autoptr(GArray) slow = find_regions(checking, REGION_IN_TRANSITION, SLOW_OPENING);
    const GArray *found = stuck->len ? stuck : slow;
    if (found->len == 0)
        return;
    const Region *region = first_of(checking, found);
    g_autofree char *subject = describe_subject(found);
    if (region->changed == 0) {
        health_finding_command_regions(
            checking_report(checking, FINDING_FAIL, found, "%s on no server", subject),
            checking->table->regions, "assign");
        return;
    }
    checking_report(checking, stuck->len ? FINDING_FAIL : FINDING_NOTE, found,
                    "%s still opening or closing after %s%s", subject,
                    format_duration(age_of(checking->inventory, region)).text,
                    stuck->len ? ". The log of the master, and `rit` in hbase shell, say why" : "");
}

static void report_dead_servers(const Checking *checking)
{
    g_autoptr(GArray) lost = find_regions(checking, REGION_ON_DEAD_SERVER, G_MININT64);
    if (lost->len == 0)
        return;
    const Region *region = first_of(checking, lost);
    const ServerReport *server = inventory_server(checking->inventory, region);
    g_autoptr(GString) state = g_string_new("which the master no longer lists");
    if (server && server->is_down)
        g_string_assign(state, "which takes no connections");
    else if (server)
        g_string_printf(state, "which has not reported to the master for %s",
                        format_duration(server->age).text);
    gboolean has_others = FALSE;
    for (guint i = 1; i < lost->len; i++)
        has_others |= !g_str_equal(
            regions_at(checking->table->regions, g_array_index(lost, guint, i))->server,
            region->server);
    g_autofree char *subject = describe_subject(lost);
    checking_report(checking, FINDING_FAIL, lost,
                    "%s on %s, %s%s. Start the server again, or wait until the master opens its "
                    "regions on other servers",
                    subject, region->server, state->str,
                    has_others ? ", or on other such servers" : "");
}

static void report_missing_from_server(const Checking *checking)
{
    g_autoptr(GArray) missing = find_regions(checking, REGION_NOT_ON_ITS_SERVER, G_MININT64);
    if (missing->len == 0)
        return;
    g_autofree char *subject = describe_subject(missing);
    HealthFinding *finding =
        checking_report(checking, FINDING_FAIL, missing,
                        "%s not open on the server that hbase:meta names, such as %s", subject,
                        first_of(checking, missing)->server);
    health_finding_command_regions(finding, checking->table->regions, "unassign");
    health_finding_command_regions(finding, checking->table->regions, "assign");
}

void check_offline_regions(const Checking *checking)
{
    report_closed(checking);
    report_dead_servers(checking);
    report_missing_from_server(checking);
    report_in_transition(checking);
}

void check_disabled(const Checking *checking)
{
    if (!checking->table->info->enabled)
        health_finding_add_command(
            checking_report(checking, FINDING_WARN, NULL,
                            "the table is disabled, so it cannot be read or written"),
            "enable", checking->table->name, NULL);
}

/* Keys that no region has, or that two have. */
typedef struct {
    Bytes start, end;
    guint before, after; /* the regions on either side, or the two that overlap */
} Flaw;

/* An empty end is the end of the table. */
static Bytes later_end(Bytes a, Bytes b)
{
    return a.length && bytes_before_stop(a, b) ? b : a;
}

static GArray *find_flaws(const Regions *regions, gboolean wants_holes)
{
    GArray *flaws = g_array_new(FALSE, FALSE, sizeof(Flaw));
    guint count = regions->items->len;
    Bytes covered = BYTES_NONE; /* up to here, by the region `furthest` */
    guint furthest = 0;
    for (guint i = 0; i < count; i++) {
        const Region *region = regions_at(regions, i);
        gboolean overlaps = i > 0 && bytes_before_stop(region->start, covered);
        gboolean reaches_further =
            !overlaps || !bytes_equal(later_end(covered, region->end), covered);
        if (overlaps && !wants_holes)
            g_array_append_vals(
                flaws, &(Flaw){region->start, reaches_further ? covered : region->end, furthest, i},
                1);
        else if (!overlaps && wants_holes && !bytes_equal(covered, region->start))
            g_array_append_vals(flaws, &(Flaw){covered, region->start, furthest, i}, 1);
        if (reaches_further) {
            covered = region->end;
            furthest = i;
        }
    }
    if (wants_holes && (count == 0 || covered.length))
        g_array_append_vals(flaws, &(Flaw){covered, BYTES_NONE, furthest, furthest}, 1);
    return flaws;
}

/* The encoded names of the table's regions that a server has open and hbase:meta lacks. */
static GPtrArray *find_unlisted(const Checking *checking)
{
    const Regions *regions = checking->table->regions;
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < regions->items->len; i++)
        if (regions_at(regions, i)->name)
            g_hash_table_add(listed, (char *)regions_at(regions, i)->name);
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter each;
    gpointer value = NULL;
    for (g_hash_table_iter_init(&each, checking->inventory->reports);
         g_hash_table_iter_next(&each, NULL, &value);) {
        const RegionReport *report = value;
        if (report->replica == 0 && g_str_equal(report->table, checking->table->name) &&
            !g_hash_table_contains(listed, report->name))
            g_ptr_array_add(names, (char *)report->name);
    }
    g_ptr_array_sort(names, text_compare_at);
    return names;
}

/* ", and 2 more ranges", or "". The caller frees it. */
static char *describe_rest(const GArray *flaws)
{
    guint more = flaws->len - 1;
    return more ? g_strdup_printf(", and %u more %s of keys", more, plural(more, "range", "ranges"))
                : g_strdup("");
}

void check_holes(const Checking *checking)
{
    const Regions *regions = checking->table->regions;
    g_autoptr(GArray) holes = find_flaws(regions, TRUE);
    if (holes->len == 0)
        return;
    const Flaw *first = &g_array_index(holes, Flaw, 0);
    g_autofree char *keys = describe_keys(first->start, first->end);
    g_autofree char *rest = describe_rest(holes);
    g_autoptr(GPtrArray) unlisted = find_unlisted(checking);
    /* fixMeta can leave rows behind, so it is not among the commands, which a user may run without
     * reading. */
    HealthFinding *finding = checking_report(
        checking, FINDING_FAIL, NULL, "hbase:meta has no region for %s%s. %s", keys, rest,
        unlisted->len
            ? "A server still has the region open. Moving the region puts it back in hbase:meta"
            : "If the region's folder still exists, HBCK2's addFsRegionsMissingInMeta "
              "brings its rows back. Only if it does not, fill each hole of the cluster "
              "with an empty region, in hbase shell: " FIX_META);
    for (guint i = 0; i < unlisted->len; i++)
        health_finding_add_command(finding, "move", unlisted->pdata[i], NULL);
}

void check_overlaps(const Checking *checking)
{
    const Regions *regions = checking->table->regions;
    g_autoptr(GArray) overlaps = find_flaws(regions, FALSE);
    if (overlaps->len == 0)
        return;
    const Flaw *first = &g_array_index(overlaps, Flaw, 0);
    g_autofree char *keys = describe_keys(first->start, first->end);
    g_autofree char *rest = describe_rest(overlaps);
    HealthFinding *finding =
        checking_report(checking, FINDING_FAIL, NULL,
                        "regions %u and %u both have %s%s, so a read may miss rows that were "
                        "written. Merge them; HBase "
                        "refuses that for a few minutes after a region has split or merged",
                        first->before, first->after, keys, rest);
    g_autoptr(GArray) group = region_numbers_new();
    for (guint i = 0; i < overlaps->len; i++) {
        const Flaw *flaw = &g_array_index(overlaps, Flaw, i);
        if (group->len == 0)
            g_array_append_val(group, flaw->before);
        g_array_append_val(group, flaw->after);
        if (i + 1 < overlaps->len && flaw[1].after == flaw->after + 1)
            continue;
        health_finding_add_merge(finding, regions, group, ", true");
        g_array_append_vals(finding->regions, group->data, group->len);
        g_array_set_size(group, 0);
    }
}

typedef enum {
    DOUBT_NONE,
    DOUBT_ONCE, /* the regions were read before the counters, and may have changed between */
    DOUBT_UNTIL_LATER,
} Doubt;

static Doubt doubt_about(const Inventory *inventory, const InventoryTable *table)
{
    if (table->failure)
        return DOUBT_NONE;
    g_autoptr(GArray) holes = find_flaws(table->regions, TRUE);
    g_autoptr(GArray) overlaps = find_flaws(table->regions, FALSE);
    Doubt doubt = holes->len || overlaps->len ? DOUBT_ONCE : DOUBT_NONE;
    for (guint i = 0; table->info->enabled && i < table->regions->items->len; i++) {
        const Region *region = regions_at(table->regions, i);
        Service service = service_of(inventory, region);
        if (service == REGION_CLOSED && age_of(inventory, region) < JUST_CLOSED)
            return DOUBT_UNTIL_LATER;
        if (service >= REGION_ON_DEAD_SERVER)
            doubt = DOUBT_ONCE;
    }
    return doubt;
}

void coverage_look_again(Inventory *inventory, const Context *context)
{
    gint64 deadline = seconds_from_now(WATCH_SECONDS);
    for (Doubt least = DOUBT_ONCE; context->source->live && g_get_monotonic_time() < deadline;
         least = DOUBT_UNTIL_LATER) {
        g_autoptr(GPtrArray) tables = g_ptr_array_new();
        for (guint i = 0; i < inventory->tables->len; i++)
            if (doubt_about(inventory, inventory_table(inventory, i)) >= least)
                g_ptr_array_add(tables, inventory_table(inventory, i));
        gint64 next = seconds_from_now(least == DOUBT_ONCE ? 0 : PAUSE_SECONDS);
        if (tables->len == 0 || !cancellable_sleep_until(context->cancellable, next, NULL))
            return;
        inventory_read_regions_again(inventory, context, tables);
    }
}
