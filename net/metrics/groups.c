#include "net/metrics/groups.h"

#include "keys/language/plan.h"

static void begin(Groups *groups, const char *name)
{
    Group group = {name ? g_string_chunk_insert(groups->arena, name) : NULL, groups->places->len,
                   0};
    g_array_append_val(groups->items, group);
}

static void add(Groups *groups, guint place)
{
    g_array_append_val(groups->places, place);
    g_array_index(groups->items, Group, groups->items->len - 1).count++;
}

static int compare_servers(gconstpointer a, gconstpointer b, gpointer data)
{
    const RegionLoad *regions = data;
    return regions[*(const guint *)a].server - regions[*(const guint *)b].server;
}

static void group_by_server(Groups *groups, const Load *load)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint place = 0; place < load->layout->places->len; place++)
        g_array_append_val(order, place);
    g_array_sort_with_data(order, compare_servers, load->regions);
    int last = -2;
    for (guint i = 0; i < order->len; i++) {
        guint place = g_array_index(order, guint, i);
        int server = load->regions[place].server;
        if (server != last)
            begin(groups, server < 0 ? "no server" : load_server(load, (guint)server)->name);
        add(groups, place);
        last = server;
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
            range.last = more.last;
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
    const Layout *layout = load->layout;
    g_autoptr(Plan) buckets =
        grouping == GROUP_SALT && scheme && layout->tables->len == 1 ? plan_buckets(scheme) : NULL;
    if ((grouping == GROUP_SALT && !buckets) ||
        (grouping == GROUP_TABLE && layout->tables->len < 2))
        return NULL;
    Groups *groups = g_new(Groups, 1);
    *groups = (Groups){g_array_new(FALSE, FALSE, sizeof(Group)),
                       g_array_new(FALSE, FALSE, sizeof(guint)), g_string_chunk_new(1024)};
    if (grouping == GROUP_SERVER) {
        group_by_server(groups, load);
    } else if (buckets) {
        group_by_salt(groups, layout_table_of(layout, 0)->regions, buckets->scans);
    } else {
        for (guint place = 0; place < layout->places->len; place++) {
            if (grouping == GROUP_REGION || layout_place(layout, place)->number == 0)
                begin(groups,
                      grouping == GROUP_TABLE ? layout_table_of(layout, place)->name : NULL);
            add(groups, place);
        }
    }
    return groups;
}

void groups_free(Groups *groups)
{
    g_array_unref(groups->items);
    g_array_unref(groups->places);
    g_string_chunk_free(groups->arena);
    g_free(groups);
}

const Group *groups_at(const Groups *groups, guint index)
{
    return &g_array_index(groups->items, Group, index);
}

guint groups_place(const Groups *groups, const Group *group, guint member)
{
    return g_array_index(groups->places, guint, group->first + member);
}
