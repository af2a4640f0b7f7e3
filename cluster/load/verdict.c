#include "cluster/load/verdict.h"

#include "cluster/load/verdict_text.h"

enum {
    HOT_REGION_FACTOR = 5
};
#define HOT_SERVER_FACTOR 2.5
#define UNEVEN_FACTOR 1.5
#define LARGE_SHARE 0.1

typedef struct {
    double total, highest;
    guint known, idle;
} Spread;

static Spread spread_of(const Load *load, const TopologyTable *table, Measure measure)
{
    Spread spread = {0};
    for (guint i = table->first; i < table->first + table->regions->items->len; i++) {
        double rate = load_rate(load, i, measure);
        spread.total += isnan(rate) ? 0 : rate;
        spread.highest = fmax(spread.highest, rate);
        spread.known += isnan(rate) ? 0 : 1;
        spread.idle += rate == 0;
    }
    return spread;
}

static double mean_of_others(Spread spread, double rate)
{
    return (spread.total - rate) / MAX(spread.known - 1, 1);
}

static void add_up(Load *load, Measure measure)
{
    load->totals[measure] = NAN;
    for (guint i = 0; i < load->servers->len; i++) {
        load_server(load, i)->regions = 0;
        load_server(load, i)->rates[measure] = NAN;
    }
    for (guint i = 0; i < load->topology->places->len; i++) {
        double rate = load_rate(load, i, measure);
        ServerLoad *server =
            load->regions[i].server < 0 ? NULL : load_server(load, (guint)load->regions[i].server);
        load->totals[measure] = rate_sum(load->totals[measure], rate);
        if (server) {
            server->regions++;
            server->rates[measure] = rate_sum(server->rates[measure], rate);
        }
    }
    /* A region's rate includes its replicas' rates, but other servers do that work. */
    for (guint i = 0; i < load->replicas->len; i++) {
        const ReplicaLoad *replica = load_replica(load, i);
        double rate = rate_sum(replica->rates[measure], 0);
        double *own = &load_server(load, replica->server)->rates[measure];
        load_server(load, (guint)load->regions[replica->place].server)->rates[measure] -= rate;
        *own = rate_sum(*own, replica->rates[measure]);
    }
}

static void add_up_reads(Load *load)
{
    for (guint i = 0; i < load->servers->len; i++)
        load_server(load, i)->reads = READS_UNKNOWN;
    for (guint i = 0; i < load->topology->tables->len; i++)
        load->table_reads[i] = READS_UNKNOWN;
    for (guint i = 0; !load->problem && i < load->reads->len; i++) {
        const TableReads *part = load_reads_at(load, i);
        reads_add(&load_server(load, part->server)->reads, &part->reads);
        if (part->table >= 0)
            reads_add(&load->table_reads[part->table], &part->reads);
    }
}

/* A region is compared with its own table's, since an idle table says nothing about a busy one. */
static void mark_hot(Load *load, const TopologyTable *table, Measure measure)
{
    Spread spread = spread_of(load, table, measure);
    guint count = table->regions->items->len;
    for (guint i = table->first; i < table->first + count; i++) {
        double rate = load_rate(load, i, measure);
        gboolean stands_out =
            count == 1
                ? rate * 2 >= load->totals[measure]
                : spread.known > 1 && rate >= HOT_REGION_FACTOR * mean_of_others(spread, rate);
        load->regions[i].hot[measure] = rate >= HOT_RATE && stands_out;
    }
}

/* Among `count` places from `first`: a hot region before any other, and then the highest rate. */
static int find_busiest(const Load *load, guint first, guint count, Measure measure)
{
    int busiest = -1;
    double best = 0;
    gboolean best_is_hot = FALSE;
    for (guint i = first; i < first + count; i++) {
        gboolean hot = load->regions[i].hot[measure];
        if (hot == best_is_hot ? load_rate(load, i, measure) > best : hot) {
            best = load_rate(load, i, measure);
            best_is_hot = hot;
            busiest = (int)i;
        }
    }
    return busiest;
}

int load_busiest(const Load *load, const char *table, Measure measure)
{
    if (!table)
        return find_busiest(load, 0, load->topology->places->len, measure);
    const TopologyTable *named = topology_table_named(load->topology, table);
    return named ? find_busiest(load, named->first, named->regions->items->len, measure) : -1;
}

int load_busiest_reader(const Load *load, const TableReads *part)
{
    int busiest = -1;
    double highest = -1;
    for (guint i = 0; i < load->topology->places->len; i++) {
        double rate = rate_sum(rate_sum(load_rate(load, i, MEASURE_READS), 0),
                               load_rate(load, i, MEASURE_FILTERED));
        if (load->regions[i].server == (int)part->server && rate > highest &&
            (part->table < 0 || (int)topology_place(load->topology, i)->table == part->table)) {
            highest = rate;
            busiest = (int)i;
        }
    }
    return busiest;
}

/* A server that takes far more than the others, and not because of one region. */
static int find_hot_server(const Load *load, Measure measure, double busiest_region)
{
    Spread spread = {.total = load->totals[measure]};
    int busiest = -1;
    double highest = 0;
    for (guint i = 0; i < load->servers->len; i++) {
        double rate = load_server(load, i)->rates[measure];
        spread.known += isnan(rate) ? 0 : 1;
        if (rate > highest) {
            highest = rate;
            busiest = (int)i;
        }
    }
    gboolean stands_out = highest >= 2 * HOT_RATE && spread.known > 1 &&
                          highest >= HOT_SERVER_FACTOR * mean_of_others(spread, highest);
    return stands_out && busiest_region * 2 < highest ? busiest : -1;
}

/* At this rate, chance alone would leave no region without a row. */
static gboolean leaves_regions_idle(Spread spread)
{
    return spread.total >= HOT_RATE && spread.total >= 5.0 * spread.known &&
           spread.idle * 4 >= spread.known;
}

static gboolean is_above_others(Spread spread, double rate)
{
    return spread.known > 1 && rate >= UNEVEN_FACTOR * mean_of_others(spread, rate);
}

/* The first table whose load is uneven, or NULL. */
static const TopologyTable *find_uneven_table(const Load *load, Measure measure)
{
    for (guint i = 0; i < load->topology->tables->len; i++) {
        const TopologyTable *table = &g_array_index(load->topology->tables, TopologyTable, i);
        Spread spread = spread_of(load, table, measure);
        if (leaves_regions_idle(spread) ||
            (spread.highest >= HOT_RATE && is_above_others(spread, spread.highest)))
            return table;
    }
    return NULL;
}

/* Whether it would be wrong to call the load even, though the busiest region's rate is low. Among
 * many quiet regions, chance alone puts one well above the others. */
static gboolean is_light(Spread spread, double rate)
{
    gboolean is_far_above =
        rate >= HOT_RATE / 5.0 && rate >= HOT_REGION_FACTOR * mean_of_others(spread, rate);
    gboolean has_large_share = is_above_others(spread, rate) && rate >= LARGE_SHARE * spread.total;
    return rate < HOT_RATE && (spread.known == 1 || is_far_above || has_large_share);
}

static MeasureVerdict judge_measure(const Load *load, Measure measure)
{
    MeasureVerdict verdict = {VERDICT_IDLE, load_busiest(load, NULL, measure), .hot_server = -1};
    if (verdict.busiest < 0)
        return verdict;
    const TopologyTable *uneven = find_uneven_table(load, measure);
    verdict.hot_server =
        find_hot_server(load, measure, load_rate(load, (guint)verdict.busiest, measure));
    if (verdict.hot_server >= 0) {
        verdict.kind = VERDICT_HOT_SERVER;
    } else if (load->regions[verdict.busiest].hot[measure]) {
        verdict.kind = VERDICT_HOT_REGION;
    } else if (uneven) {
        verdict.kind = VERDICT_UNEVEN;
        verdict.busiest = load_busiest(load, uneven->name, measure);
    } else {
        verdict.kind = VERDICT_EVEN;
    }
    double rate = load_rate(load, (guint)verdict.busiest, measure);
    Spread spread =
        spread_of(load, topology_table_of(load->topology, (guint)verdict.busiest), measure);
    verdict.others_mean = mean_of_others(spread, rate);
    verdict.idle_regions = spread.idle;
    verdict.rated_regions = spread.known;
    verdict.leaves_regions_idle = leaves_regions_idle(spread);
    verdict.is_light = is_light(spread, rate);
    return verdict;
}

/* The measure with the worst verdict. Among equals, the one whose busiest region costs most. */
static Measure find_main_measure(const Load *load)
{
    Measure main_measure = MEASURE_WRITES;
    VerdictKind worst = VERDICT_IDLE;
    double highest = 0;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        const MeasureVerdict *of = &load->verdict.of[measure];
        if (of->busiest < 0)
            continue;
        VerdictKind kind = MIN(of->kind, VERDICT_HOT_REGION);
        double cost = measure_cost(measure, load_rate(load, (guint)of->busiest, measure));
        if (kind > worst || (kind == worst && cost > highest)) {
            main_measure = measure;
            worst = kind;
            highest = cost;
        }
    }
    return main_measure;
}

static VerdictKind judge_servers(const Load *load)
{
    VerdictKind kind = VERDICT_UNKNOWN;
    for (guint i = 0; i < load->servers->len; i++) {
        const ServerLoad *server = load_server(load, i);
        g_autofree char *signs = load_stall(&server->health);
        if (server->regions && server->silent)
            return VERDICT_SILENT;
        if (server->regions && signs)
            kind = VERDICT_STALLED;
    }
    for (guint i = 0; load->settled && i < load->topology->places->len; i++)
        if (load_is_unserved(load, i))
            return VERDICT_UNSERVED;
    return kind;
}

static VerdictKind judge(const Load *load)
{
    VerdictKind of_servers = judge_servers(load);
    double total = NAN;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        total = rate_sum(total, load->totals[measure]);
    if (load->problem)
        return VERDICT_UNKNOWN;
    if (of_servers != VERDICT_UNKNOWN)
        return of_servers;
    if (!load->settled || isnan(total))
        return VERDICT_UNKNOWN;
    VerdictKind of_rows = load->verdict.of[load->verdict.measure].kind;
    if (load->verdict.heavy >= 0)
        return MAX(of_rows, VERDICT_HEAVY);
    if ((total < 1 || of_rows <= VERDICT_EVEN) && load_find_closed(load) >= 0)
        return VERDICT_UNKNOWN;
    if (total < 1)
        return load_count_unknown(load) ? VERDICT_UNKNOWN : VERDICT_IDLE;
    return of_rows;
}

void load_judge(Load *load)
{
    Verdict *verdict = &load->verdict;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        add_up(load, measure);
        for (guint i = 0; load->settled && i < load->topology->tables->len; i++)
            mark_hot(load, &g_array_index(load->topology->tables, TopologyTable, i), measure);
        verdict->of[measure] = judge_measure(load, measure);
    }
    verdict->measure = find_main_measure(load);
    verdict->busiest = verdict->of[verdict->measure].busiest;
    verdict->hot_server = verdict->of[verdict->measure].hot_server;
    add_up_reads(load);
    verdict->heavy = load_worst_reads(load, NULL);
    verdict->kind = judge(load);
    if (verdict->kind == VERDICT_HEAVY) {
        verdict->measure = MEASURE_READS;
        verdict->busiest = load_busiest_reader(load, load_reads_at(load, (guint)verdict->heavy));
    }
    g_autofree char *text = verdict_text(load);
    verdict->text = load_keep(load, text);
}
