#include "cluster/load/load.h"

#include "base/format.h"

enum {
    LONG_QUEUE = 50
};
#define HEAVY_GC_SHARE 0.3

Sample *sample_new(gint64 time, Topology *topology)
{
    gsize count = topology->places->len;
    Sample *sample = g_atomic_rc_box_alloc(sizeof(Sample) + count * MEASURE_COUNT * sizeof(float));
    sample->time = time;
    sample->topology = topology_ref(topology);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        sample->rates[measure] = sample->store + measure * count;
    for (gsize i = 0; i < count * MEASURE_COUNT; i++)
        sample->store[i] = NAN;
    return sample;
}

Sample *sample_ref(Sample *sample)
{
    return g_atomic_rc_box_acquire(sample);
}

static void clear_sample(gpointer sample)
{
    topology_unref(((Sample *)sample)->topology);
}

void sample_unref(Sample *sample)
{
    g_atomic_rc_box_release_full(sample, clear_sample);
}

double sample_rate(const Sample *sample, const Topology *topology, guint place, Measure measure)
{
    int then = sample->topology == topology
                   ? (int)place
                   : topology_find(sample->topology, topology_place(topology, place)->region->name);
    return then < 0 ? NAN : sample->rates[measure][then];
}

const char *rate_state_name(RateState state)
{
    static const char *const names[RATE_STATE_COUNT] = {"ok",     "wait",   "moved", "split",
                                                        "merged", "silent", "absent"};
    return names[state];
}

gboolean region_load_is_hot(const RegionLoad *region)
{
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (region->hot[measure])
            return TRUE;
    return FALSE;
}

Load *load_new(Sample *now)
{
    guint count = now->topology->places->len;
    Load *load = g_atomic_rc_box_new(Load);
    *load = (Load){.now = sample_ref(now),
                   .topology = now->topology,
                   .history = g_ptr_array_new_with_free_func((GDestroyNotify)sample_unref),
                   .regions = g_new(RegionLoad, count),
                   .servers = g_array_new(FALSE, FALSE, sizeof(ServerLoad)),
                   .replicas = g_array_new(FALSE, FALSE, sizeof(ReplicaLoad)),
                   .reads = g_array_new(FALSE, FALSE, sizeof(TableReads)),
                   .table_reads = g_new(Reads, now->topology->tables->len),
                   .verdict.heavy = -1,
                   .arena = g_string_chunk_new(1024)};
    for (guint i = 0; i < now->topology->tables->len; i++)
        load->table_reads[i] = READS_UNKNOWN;
    for (guint i = 0; i < count; i++)
        load->regions[i] = (RegionLoad){.state = RATE_ABSENT, .server = -1, .sizes = SIZES_UNKNOWN};
    return load;
}

Load *load_ref(Load *load)
{
    return g_atomic_rc_box_acquire(load);
}

static void clear_load(gpointer data)
{
    Load *load = data;
    sample_unref(load->now);
    g_ptr_array_unref(load->history);
    g_free(load->regions);
    g_array_unref(load->servers);
    g_array_unref(load->replicas);
    g_array_unref(load->reads);
    g_free(load->table_reads);
    g_string_chunk_free(load->arena);
}

void load_unref(Load *load)
{
    g_atomic_rc_box_release_full(load, clear_load);
}

const char *load_keep(Load *load, const char *text)
{
    return text ? g_string_chunk_insert(load->arena, text) : NULL;
}

double load_rate(const Load *load, guint place, Measure measure)
{
    return load->now->rates[measure][place];
}

double load_total_rate(const Load *load, guint place)
{
    double total = NAN;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        total = rate_sum(total, load_rate(load, place, measure));
    return total;
}

double load_replica_rate(const Load *load, guint place, Measure measure)
{
    float total = 0; /* rounded as the region's rate is, so that the two can be equal */
    for (guint i = 0; i < load->replicas->len; i++)
        if (load_replica(load, i)->place == place)
            total = (float)rate_sum(total, load_replica(load, i)->rates[measure]);
    return total;
}

const ReplicaLoad *load_replica(const Load *load, guint index)
{
    return &g_array_index(load->replicas, ReplicaLoad, index);
}

const TableReads *load_reads_at(const Load *load, guint index)
{
    return &g_array_index(load->reads, TableReads, index);
}

int load_find_table(const Load *load, const char *name)
{
    const TopologyTable *table = topology_table_named(load->topology, name);
    return table ? (int)topology_place(load->topology, table->first)->table : -1;
}

const char *load_reads_table(const Load *load, const TableReads *part)
{
    return part->table < 0 ? NULL
                           : g_array_index(load->topology->tables, TopologyTable, part->table).name;
}

Reads load_table_reads(const Load *load, const char *table)
{
    int index = load_find_table(load, table);
    return index < 0 ? READS_UNKNOWN : load->table_reads[index];
}

const Reads *load_whole_reads(const Load *load, const TableReads *part)
{
    return part->table < 0 ? &part->reads : &load->table_reads[part->table];
}

static gboolean is_worse(const Load *load, const TableReads *a, const TableReads *b)
{
    return a->table == b->table
               ? reads_are_worse(&a->reads, &b->reads)
               : reads_are_worse(load_whole_reads(load, a), load_whole_reads(load, b));
}

int load_worst_reads(const Load *load, const char *table)
{
    int wanted = load_find_table(load, table);
    int worst = -1;
    for (guint i = 0; !load->problem && i < load->reads->len; i++) {
        const TableReads *part = load_reads_at(load, i);
        if ((!table || (wanted >= 0 && part->table == wanted)) &&
            reads_trouble(load_whole_reads(load, part)) != READS_FINE &&
            (worst < 0 || is_worse(load, part, load_reads_at(load, (guint)worst))))
            worst = (int)i;
    }
    return worst;
}

ServerLoad *load_server(const Load *load, guint index)
{
    return &g_array_index(load->servers, ServerLoad, index);
}

const char *load_server_name(const Load *load, guint place)
{
    int server = load->regions[place].server;
    return server < 0 ? topology_place(load->topology, place)->region->server
                      : load_server(load, (guint)server)->name;
}

guint load_count_unknown(const Load *load)
{
    guint unknown = 0;
    for (guint i = 0; i < load->topology->places->len; i++)
        unknown += load->regions[i].state != RATE_KNOWN;
    return unknown;
}

gboolean load_is_unserved(const Load *load, guint place)
{
    const Region *region = topology_place(load->topology, place)->region;
    /* A region whose name is not known cannot be found in the reports. */
    return load->regions[place].state == RATE_ABSENT && load->regions[place].server < 0 &&
           (region->name || !region->server);
}

int load_find_closed(const Load *load)
{
    for (guint i = 0; i < load->topology->places->len; i++) {
        const Region *region = topology_place(load->topology, i)->region;
        gboolean is_reported =
            load->regions[i].server >= 0 && load->regions[i].state != RATE_ABSENT;
        if (!region->server || (region->name && !is_reported))
            return (int)i;
    }
    return -1;
}

gboolean load_is_partial(const Load *load)
{
    return load->problem || load->verdict.kind >= VERDICT_UNSERVED;
}

gint64 load_age(const Load *load)
{
    gint64 age = 0;
    for (guint i = 0; i < load->servers->len; i++)
        if (!load_server(load, i)->silent)
            age = MAX(age, load_server(load, i)->age);
    return age + (load->taken ? monotonic_ms() - load->taken : 0);
}

char *load_stall(const Health *health)
{
    g_autoptr(GString) signs = g_string_new(NULL);
    if (health->queue >= LONG_QUEUE)
        g_string_append_printf(signs, ", %s calls are queued",
                               format_count((double)health->queue).text);
    if (health->gc_share >= HEAVY_GC_SHARE)
        g_string_append_printf(signs, ", GC takes %s of its time",
                               format_share(health->gc_share).text);
    if (health->blocked)
        g_string_append(signs, ", it is blocking updates");
    return signs->len ? g_strdup(signs->str + 2) : NULL;
}
