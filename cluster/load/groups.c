#include "cluster/load/groups.h"

#include "keys/language/plan.h"

static void begin(Groups *groups, const char *name)
{
    groups->items[groups->count++] =
        (Group){name ? g_string_chunk_insert(groups->arena, name) : NULL,
                groups->places + groups->place_count, 0};
}

static void add(Groups *groups, guint place)
{
    groups->places[groups->place_count++] = place;
    groups->items[groups->count - 1].count++;
}

static void group_by_server(Groups *groups, const Load *load)
{
    /* Each server's regions are chained through `next`. The first chain is of those with none. */
    g_autofree guint *heads = g_new0(guint, load->servers->len + 1);
    g_autofree guint *next = g_new(guint, load->topology->places->len + 1);
    for (guint link = load->topology->places->len; link > 0; link--) {
        next[link] = heads[load->regions[link - 1].server + 1];
        heads[load->regions[link - 1].server + 1] = link;
    }
    for (guint i = 0; i <= load->servers->len; i++) {
        if (heads[i])
            begin(groups, i ? load_server(load, i - 1)->name : "no server");
        for (guint link = heads[i]; link; link = next[link])
            add(groups, link - 1);
    }
}

static void group_by_salt(Groups *groups, const Regions *regions, const GArray *buckets)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (guint first = 0, end = 1; first < buckets->len; first = end++) {
        const PlanScan *scan = &g_array_index(buckets, PlanScan, first);
        RegionRange range = regions_crossed(regions, scan->start, scan->stop);
        for (; end < buckets->len; end++) {
            const PlanScan *next = &g_array_index(buckets, PlanScan, end);
            RegionRange more = regions_crossed(regions, next->start, next->stop);
            if (more.first > range.last)
                break;
            range.last = MAX(range.last, more.last);
        }
        value_append(g_string_truncate(name, 0), &scan->salt);
        if (end - first > 1)
            g_string_append_printf(name, " and %u more", end - first - 1);
        begin(groups, name->str);
        for (guint place = range.first; place <= range.last; place++)
            add(groups, place);
    }
}

Groups *groups_new(const Load *load, Grouping grouping, const Scheme *scheme)
{
    const Topology *topology = load->topology;
    g_autoptr(Plan) buckets = grouping == GROUP_SALT && scheme && topology->tables->len == 1
                                  ? plan_buckets(scheme)
                                  : NULL;
    if (grouping == GROUP_SALT && !buckets)
        return NULL;
    Groups *groups = g_new(Groups, 1);
    *groups = (Groups){g_new0(Group, topology->places->len), 0, g_new(guint, topology->places->len),
                       0, g_string_chunk_new(1024)};
    if (grouping == GROUP_SERVER) {
        group_by_server(groups, load);
    } else if (buckets) {
        group_by_salt(groups, topology_table_of(topology, 0)->regions, buckets->scans);
    } else {
        for (guint place = 0; place < topology->places->len; place++) {
            if (grouping == GROUP_REGION || topology_place(topology, place)->number == 0)
                begin(groups,
                      grouping == GROUP_TABLE ? topology_table_of(topology, place)->name : NULL);
            add(groups, place);
        }
    }
    return groups;
}

void groups_free(Groups *groups)
{
    g_free(groups->items);
    g_free(groups->places);
    g_string_chunk_free(groups->arena);
    g_free(groups);
}

double group_rate(const Group *group, const Load *load, const Sample *sample, Measure measure)
{
    double sum = NAN;
    for (guint i = 0; i < group->count; i++)
        sum = rate_sum(sum, sample_rate(sample, load->topology, group->places[i], measure));
    return sum;
}
