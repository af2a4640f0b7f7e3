#include "offline/recording/past_regions.h"

#include "offline/recording/number_list.h"
#include "offline/recording/tables.h"

/* The first columns of both queries. */
#define REGION_COLUMNS "slot, r.since, ifnull(until, 1e18), table_name, start_key, end_key"
enum {
    SLOT,
    SINCE,
    UNTIL,
    TABLE,
    START,
    END,
    NAME,
    SERVER,
};

static PastRegion read_region(Statement *row, RegionRange places)
{
    return (PastRegion){(guint)column_number(row, SLOT, 0, RECORDING_MAX_SLOTS),
                        column_time(row, SINCE), column_time(row, UNTIL), places};
}

/* Takes the regions. */
static void add_table(Database *database, Topology *topology, const char *name, Regions *regions)
{
    if (!name || topology_table_named(topology, name))
        database_fail_damaged(database, "a region");
    topology_add_table(topology, name ? name : "", regions);
    regions_unref(regions);
}

PastRegions past_regions_read(Database *database, const char *table, gint64 time)
{
    PastRegions past = {topology_new(), g_array_new(FALSE, FALSE, sizeof(PastRegion)),
                        g_array_new(FALSE, FALSE, sizeof(PastRegion))};
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(Statement) rows = database_query(
        database,
        "SELECT " REGION_COLUMNS ", r.name, v.name FROM regions r"
        " JOIN placements p ON p.region = r.id AND p.since ="
        "  (SELECT max(since) FROM placements WHERE region = r.id AND since <= ?1)"
        " LEFT JOIN servers v ON v.id = p.server"
        " WHERE r.since <= ?1 AND (until IS NULL OR until > ?1) AND table_name = ifnull(?2, "
        "table_name)"
        " ORDER BY table_name, number",
        SQL_VALUES(sql_number(time), sql_text(table)));
    const char *name = NULL;
    Regions *regions = NULL;
    while (database_next(database, rows)) {
        const char *next_name = column_text(rows, TABLE, arena);
        if (regions && g_strcmp0(name, next_name) != 0)
            add_table(database, past.topology, name, g_steal_pointer(&regions));
        name = next_name;
        regions = regions ? regions : regions_new();
        regions_add(regions, column_bytes(rows, START, arena), column_bytes(rows, END, arena),
                    column_bytes(rows, SERVER, arena), column_bytes(rows, NAME, arena));
        PastRegion region = read_region(rows, (RegionRange){past.own->len, past.own->len});
        g_array_append_val(past.own, region);
    }
    if (regions)
        add_table(database, past.topology, name, regions);
    return past;
}

void past_regions_add_others(PastRegions *regions, Database *database, gint64 time, Span period)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(Statement) rows = database_query(
        database,
        "SELECT " REGION_COLUMNS " FROM regions r"
        " WHERE (since > ?1 AND since <= ?3) OR (until <= ?1 AND until > ?2)",
        SQL_VALUES(sql_number(time), sql_number(period.first), sql_number(period.last)));
    while (database_next(database, rows)) {
        const TopologyTable *table =
            topology_table_named(regions->topology, column_text(rows, TABLE, arena));
        if (!table)
            continue;
        RegionRange range = regions_crossed(table->regions, column_bytes(rows, START, arena),
                                            column_bytes(rows, END, arena));
        PastRegion region =
            read_region(rows, (RegionRange){table->first + range.first, table->first + range.last});
        g_array_append_val(regions->others, region);
    }
}

void past_regions_clear(PastRegions *regions)
{
    topology_unref(regions->topology);
    g_array_unref(regions->own);
    g_array_unref(regions->others);
}

/* At another time, the slot may belong to another region. */
static double rate_of(const PastRegion *region, const StoredSample *row, const GArray *list)
{
    gboolean existed = region->since < row->ended && region->until > row->began;
    return existed ? number_list_at(list, region->slot) : NAN;
}

Sample *past_regions_sample(const PastRegions *regions, const StoredSample *row, gboolean peaks)
{
    Sample *sample = sample_new(row->began, regions->topology);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        const GArray *list = peaks ? row->peaks[measure] : row->means[measure];
        float *rates = sample->rates[measure];
        for (guint i = 0; i < regions->others->len; i++) {
            const PastRegion *other = &g_array_index(regions->others, PastRegion, i);
            RegionRange places = other->places;
            double rate = rate_of(other, row, list);
            for (guint place = places.first; !isnan(rate) && place <= places.last; place++)
                rates[place] =
                    (float)rate_sum(rates[place], rate / (places.last - places.first + 1));
        }
        for (guint place = 0; place < regions->own->len; place++) {
            double rate = rate_of(&g_array_index(regions->own, PastRegion, place), row, list);
            if (rate > rates[place] || isnan(rates[place]))
                rates[place] = (float)rate;
        }
    }
    return sample;
}
