#include "jobs/commands/health/storage.h"

#include "jobs/commands/health/settings.h"
#include "keys/shell.h"

/* HBase lets a region grow up to an eighth past its limit, so that not all split at once. */
#define TOO_LARGE 1.5       /* times the limit */
#define TOO_MANY_FILES 0.75 /* of those at which writes are blocked */
#define LOW_LOCALITY 0.7
#define TOO_MANY_REGIONS 1.75        /* times a server's share */
#define OLD_REGION (30 * 86400000LL) /* milliseconds */

enum {
    FEWEST_EXTRA_REGIONS = 4,
    FEWEST_EMPTY_REGIONS = 4,
    /* With less than this in the others, a region may be empty by chance. */
    ENOUGH_WRITES = 500,
    ENOUGH_BYTES = 4 << 20,
    MERGED_AT_ONCE = 50,
};

static const Setting MOST_BYTES = {"hbase.hregion.max.filesize", "MAX_FILESIZE", 10.0 * (1 << 30)};
static const Setting LIMITS_ALL_FAMILIES = {"hbase.hregion.split.overallfiles", .usual = 0};
static const Setting MAY_SPLIT = {"SPLIT_ENABLED", .usual = 1};
static const Setting MOST_FILES = {"hbase.hstore.blockingStoreFiles", .usual = 16};
static const Setting MAY_COMPACT = {"COMPACTION_ENABLED", .usual = 1};
static const Setting LEAST_LOCALITY = {"hbase.hstore.min.locality.to.skip.major.compact",
                                       .usual = 0};

static const RegionReport *report_of(const Checking *checking, guint number)
{
    return inventory_report(checking->inventory, regions_at(checking->table->regions, number));
}

/* How bad a region is in one respect; NAN if that is unknown. */
typedef double (*Badness)(const Sizes *sizes);

typedef struct {
    const Checking *checking;
    Badness badness;
} Ranking;

static int compare_badness(gconstpointer a, gconstpointer b, gpointer data)
{
    const Ranking *ranking = data;
    double first = ranking->badness(&report_of(ranking->checking, *(const guint *)a)->sizes);
    double second = ranking->badness(&report_of(ranking->checking, *(const guint *)b)->sizes);
    return (first < second) - (first > second);
}

/* The regions that are at least this bad, the worst first. */
static GArray *find_bad(const Checking *checking, Badness badness, double least)
{
    GArray *found = region_numbers_new();
    for (guint i = 0; i < checking->table->regions->items->len; i++)
        if (report_of(checking, i) && badness(&report_of(checking, i)->sizes) >= least)
            g_array_append_val(found, i);
    g_array_sort_with_data(found, compare_badness, &(Ranking){checking, badness});
    return found;
}

static const Sizes *worst_sizes(const Checking *checking, const GArray *numbers)
{
    return &report_of(checking, g_array_index(numbers, guint, 0))->sizes;
}

static guint count_families(const Checking *checking)
{
    return MAX(checking->table->info->families->len, 1);
}

static double file_count(const Sizes *sizes)
{
    return sizes->store_files;
}

/* The limit is for each family, and the servers report only the sum of them. */
void check_many_files(const Checking *checking)
{
    SettingValue limit = setting_read(checking, &MOST_FILES);
    guint families = count_families(checking);
    g_autoptr(GArray) found =
        find_bad(checking, file_count, MAX(limit.value * TOO_MANY_FILES, 4) * families);
    if (found->len == 0)
        return;
    g_autofree char *names = region_numbers_text(found);
    g_autofree char *source = setting_describe(limit, format_count(limit.value).text);
    gboolean may_compact = setting_read(checking, &MAY_COMPACT).value > 0;
    HealthFinding *finding = checking_report(
        checking, setting_level(limit), found,
        "%s %s %d store files. Each read looks in many of them, and writes stall when a family "
        "has more than %s%s",
        names, plural(found->len, "has", "have up to"), worst_sizes(checking, found)->store_files,
        source, may_compact ? "" : ". The table's compactions are turned off");
    if (!may_compact)
        health_finding_add_command(finding, "alter", checking->table->name,
                                   ", COMPACTION_ENABLED => 'true'");
    health_finding_command_regions(finding, checking->table->regions, "major_compact");
}

static double stored_bytes(const Sizes *sizes)
{
    return (double)sizes->stored;
}

void check_large_regions(const Checking *checking)
{
    SettingValue limit = setting_read(checking, &MOST_BYTES);
    guint stores =
        setting_read(checking, &LIMITS_ALL_FAMILIES).value > 0 ? 1 : count_families(checking);
    /* Below 2 MiB, a rounded size says too little. */
    g_autoptr(GArray) found =
        find_bad(checking, stored_bytes, MAX(limit.value * TOO_LARGE * stores, 2 << 20));
    if (found->len == 0)
        return;
    g_autofree char *names = region_numbers_text(found);
    g_autofree char *source = setting_describe(limit, format_size((gint64)limit.value).text);
    gboolean may_split = setting_read(checking, &MAY_SPLIT).value > 0;
    HealthFinding *finding = checking_report(
        checking, setting_level(limit), found, "%s %s %s, and should have split at %s. %s", names,
        plural(found->len, "has", "have up to"),
        format_size(worst_sizes(checking, found)->stored).text, source,
        may_split ? "If a split fails, `count --by row` finds the row that is too large"
                  : "The table's splits are turned off");
    if (!may_split)
        health_finding_add_command(finding, "alter", checking->table->name,
                                   ", SPLIT_ENABLED => 'true'");
    health_finding_command_regions(finding, checking->table->regions, "split");
}

static double remote_share(const Sizes *sizes)
{
    return 1 - sizes->locality;
}

gboolean storage_is_all_remote(const Inventory *inventory)
{
    gboolean has_files = FALSE;
    GHashTableIter each;
    gpointer report = NULL;
    for (g_hash_table_iter_init(&each, inventory->reports);
         g_hash_table_iter_next(&each, NULL, &report);) {
        float locality = ((const RegionReport *)report)->sizes.locality;
        if (locality > 0)
            return FALSE;
        has_files |= locality == 0;
    }
    return has_files;
}

/* The balancer leaves a few regions with remote files all the time, so the whole table counts. */
void check_low_locality(const Checking *checking)
{
    double own = setting_read(checking, &LEAST_LOCALITY).value;
    double least = own > 0 ? MIN(own, LOW_LOCALITY) : LOW_LOCALITY;
    g_autoptr(GArray) with_files = find_bad(checking, remote_share, 0);
    double bytes = 0;
    double local = 0;
    for (guint i = 0; i < with_files->len; i++) {
        const Sizes *sizes = &report_of(checking, g_array_index(with_files, guint, i))->sizes;
        bytes += (double)MAX(sizes->stored, 1);
        local += (double)MAX(sizes->stored, 1) * sizes->locality;
    }
    if (local >= least * bytes || storage_is_all_remote(checking->inventory))
        return;
    g_autoptr(GArray) found = find_bad(checking, remote_share, 1 - least);
    g_autofree char *names = region_numbers_text(found);
    HealthFinding *finding = checking_report(
        checking, FINDING_WARN, found,
        "only %s of the table's bytes are on the servers that read them, so reads cross the "
        "network. It is below %s in %s",
        format_share(local / bytes).text, format_share(least).text, names);
    health_finding_command_regions(finding, checking->table->regions, "major_compact");
}

/* A live server, and the numbers of the table's regions that it has. */
typedef struct {
    const ServerReport *server;
    GArray *regions;
    guint count; /* after the moves so far */
} Holder;

static void holder_clear(gpointer holder)
{
    g_array_unref(((Holder *)holder)->regions);
}

static int compare_holders(gconstpointer a, gconstpointer b)
{
    const Holder *first = a;
    const Holder *second = b;
    if (first->count != second->count)
        return first->count < second->count ? 1 : -1;
    return strcmp(first->server->name, second->server->name);
}

/* The fullest first. With groups of servers, a table may not use the others. */
static GArray *find_holders(const Checking *checking)
{
    const Regions *regions = checking->table->regions;
    const GArray *servers = checking->inventory->measurement->servers;
    GArray *holders = g_array_new(FALSE, FALSE, sizeof(Holder));
    g_array_set_clear_func(holders, holder_clear);
    for (guint i = 0; i < servers->len; i++)
        g_array_append_vals(
            holders, &(Holder){&g_array_index(servers, ServerReport, i), region_numbers_new(), 0},
            1);
    for (guint i = 0; i < regions->items->len; i++) {
        const ServerReport *server = inventory_server(checking->inventory, regions_at(regions, i));
        if (!server)
            continue;
        Holder *holder =
            &g_array_index(holders, Holder, server - (const ServerReport *)servers->data);
        holder->count = g_array_append_val(holder->regions, i)->len;
    }
    gboolean has_groups =
        setting_contains(checking, "hbase.master.loadbalancer.class", "RSGroup") ||
        setting_contains(checking, "hbase.balancer.rsgroup.enabled", "true");
    for (guint i = holders->len; i-- > 0;) {
        const Holder *holder = &g_array_index(holders, Holder, i);
        if (holder->server->unreachable || server_is_dead(holder->server) ||
            (has_groups && holder->count == 0))
            g_array_remove_index(holders, i);
    }
    g_array_sort(holders, compare_holders);
    return holders;
}

/* Takes regions from all over the range of each full server, so that neighbours are parted. */
static void add_moves(const Checking *checking, GArray *holders, guint share,
                      HealthFinding *finding)
{
    Holder *all = (Holder *)holders->data;
    guint taker = holders->len - 1;
    for (const Holder *giver = all; giver->count > share; giver++) {
        guint extra = giver->count - share;
        for (guint i = 0; i < extra; i++) {
            while (all[taker].count >= share)
                taker--;
            all[taker].count++;
            guint number = g_array_index(giver->regions, guint, (guint64)i * giver->count / extra);
            const char *name = regions_at(checking->table->regions, number)->name;
            g_autoptr(GString) target = g_string_new(", ");
            shell_append_string(target, bytes_of(all[taker].server->instance));
            g_array_append_val(finding->regions, number);
            if (name)
                health_finding_add_command(finding, "move", name, target->str);
        }
    }
}

void check_uneven_servers(const Checking *checking)
{
    g_autoptr(GArray) holders = find_holders(checking);
    guint total = 0;
    for (guint i = 0; i < holders->len; i++)
        total += g_array_index(holders, Holder, i).count;
    if (holders->len < 2)
        return;
    const Holder *fullest = &g_array_index(holders, Holder, 0);
    guint share = (total + holders->len - 1) / holders->len;
    if (fullest->count < share + FEWEST_EXTRA_REGIONS ||
        fullest->count < TOO_MANY_REGIONS * total / holders->len)
        return;
    add_moves(checking, holders, share,
              checking_report(
                  checking, FINDING_WARN, NULL,
                  "%s has %u of the table's %u regions. With %u servers, an even share would be %u",
                  fullest->server->name, fullest->count, total, holders->len, share));
}

static gboolean is_empty(const Checking *checking, guint number)
{
    const RegionReport *report = report_of(checking, number);
    return report && sizes_whole(&report->sizes).bytes == 0;
}

/* Whether the empty regions have had their chance to get rows. */
static gboolean should_have_rows(const Checking *checking, const GArray *empty)
{
    const Regions *regions = checking->table->regions;
    double writes = 0;
    double bytes = 0;
    gboolean is_old = checking->context->source->live != NULL;
    for (guint i = 0; i < regions->items->len; i++) {
        const RegionReport *report = report_of(checking, i);
        gint64 made = regions_at(regions, i)->id;
        if (is_empty(checking, i)) {
            is_old &= made > OLD_REGION && made < checking->inventory->now - OLD_REGION;
        } else if (report) {
            writes += (double)MAX(report->counts[MEASURE_WRITES], 0);
            bytes += (double)MAX(sizes_total(&report->sizes), 0);
        }
    }
    guint used = MAX(regions->items->len - empty->len, 1);
    return is_old || writes >= (double)ENOUGH_WRITES * used || bytes >= (double)ENOUGH_BYTES * used;
}

/* Empty neighbours are merged with each other, which moves no rows. One that is alone goes into the
 * region after it. */
static void add_merges(const Checking *checking, HealthFinding *finding)
{
    const Regions *regions = checking->table->regions;
    g_autoptr(GArray) group = region_numbers_new();
    for (guint i = 0; i < regions->items->len; i++) {
        gboolean has_rows = !is_empty(checking, i);
        if (!has_rows || group->len == 1)
            g_array_append_val(group, i);
        if (!has_rows && i + 1 < regions->items->len && group->len < MERGED_AT_ONCE)
            continue;
        if (group->len > 1)
            health_finding_add_merge(finding, regions, group, "");
        g_array_set_size(group, 0);
    }
}

void check_empty_regions(const Checking *checking)
{
    guint count = checking->table->regions->items->len;
    g_autoptr(GArray) empty = region_numbers_new();
    for (guint i = 0; i < count; i++)
        if (is_empty(checking, i))
            g_array_append_val(empty, i);
    if (empty->len < FEWEST_EMPTY_REGIONS || empty->len * 2 < count ||
        !should_have_rows(checking, empty))
        return;
    g_autofree char *names = region_numbers_text(empty);
    add_merges(checking,
               checking_report(checking, FINDING_WARN, empty,
                               "%s of %s are empty. `review` tells whether the split keys suit the "
                               "rows. If these regions will never get rows, merge them",
                               names, format_count(count).text));
}
