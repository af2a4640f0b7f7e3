#include "jobs/monitoring/region_columns.h"

#include "base/escape.h"

static const Place *first_place(const RegionLine *line)
{
    return topology_place(line->load->topology, line->group.places[0]);
}

static const RegionLoad *region_at(const RegionLine *line, guint member)
{
    return &line->load->regions[line->group.places[member]];
}

/* The server that reports the line's first region, or NULL. */
static const ServerLoad *server_of(const RegionLine *line)
{
    int server = region_at(line, 0)->server;
    return server < 0 ? NULL : load_server(line->load, (guint)server);
}

static double known(gint64 figure)
{
    return figure < 0 ? NAN : (double)figure;
}

static const char *get_name(const RegionLine *line)
{
    return first_place(line)->region->name;
}

static const char *get_group(const RegionLine *line)
{
    return line->group.name;
}

static const char *get_table(const RegionLine *line)
{
    return topology_table_of(line->load->topology, line->group.places[0])->name;
}

static double get_number(const RegionLine *line)
{
    return first_place(line)->number;
}

static Bytes get_start(const RegionLine *line)
{
    return first_place(line)->region->start;
}

static Bytes get_end(const RegionLine *line)
{
    return first_place(line)->region->end;
}

static const char *get_server(const RegionLine *line)
{
    if (line->grouping == GROUP_SERVER && !server_of(line))
        return NULL;
    return load_server_name(line->load, line->group.places[0]);
}

static double get_regions(const RegionLine *line)
{
    return line->group.count;
}

/* A server's own rates count each read replica where it is served. */
static double rate_of(const RegionLine *line, Measure measure)
{
    const ServerLoad *server = line->grouping == GROUP_SERVER ? server_of(line) : NULL;
    return server && !line->table ? server->rates[measure]
                                  : group_rate(&line->group, line->load, line->load->now, measure);
}

static double get_reads(const RegionLine *line)
{
    return rate_of(line, MEASURE_READS);
}

static double get_writes(const RegionLine *line)
{
    return rate_of(line, MEASURE_WRITES);
}

static double get_filtered(const RegionLine *line)
{
    return rate_of(line, MEASURE_FILTERED);
}

/* Only of the regions that have a rate in both loads. */
static double get_change(const RegionLine *line)
{
    double sum = NAN;
    for (guint i = 0; line->baseline && i < line->group.count; i++) {
        guint place = line->group.places[i];
        double before =
            sample_rate(line->baseline->now, line->load->topology, place, line->measure);
        sum = rate_sum(sum, load_rate(line->load, place, line->measure) - before);
    }
    return sum;
}

static double get_share(const RegionLine *line)
{
    return 100 * rate_of(line, line->measure) / line->load->totals[line->measure];
}

static Size add_sizes(const RegionLine *line, Size (*part)(const Sizes *sizes))
{
    Size sum = {0};
    for (guint i = 0; i < line->group.count; i++)
        sum = size_sum(sum, part(&region_at(line, i)->sizes));
    return sum;
}

static Size get_size(const RegionLine *line)
{
    return add_sizes(line, sizes_whole);
}

static const char *get_size_is(const RegionLine *line)
{
    return size_precision(get_size(line));
}

static Size get_memstore(const RegionLine *line)
{
    return add_sizes(line, sizes_memstore);
}

static double get_files(const RegionLine *line)
{
    double sum = NAN;
    for (guint i = 0; i < line->group.count; i++)
        sum = rate_sum(sum, known(region_at(line, i)->sizes.store_files));
    return sum;
}

/* Each region weighs as much as its store files. */
static double get_locality(const RegionLine *line)
{
    double local = 0;
    double all = 0;
    for (guint i = 0; i < line->group.count; i++) {
        const Sizes *sizes = &region_at(line, i)->sizes;
        if (!isnan(sizes->locality)) {
            local += sizes->locality * (double)MAX(sizes->stored, 1);
            all += (double)MAX(sizes->stored, 1);
        }
    }
    return all > 0 ? local / all : NAN;
}

static double get_local_percent(const RegionLine *line)
{
    return 100 * get_locality(line);
}

Reads region_line_reads(const RegionLine *line)
{
    const Load *load = line->load;
    if (line->grouping == GROUP_TABLE)
        return load->table_reads[first_place(line)->table];
    if (line->grouping != GROUP_SERVER || !server_of(line))
        return READS_UNKNOWN;
    for (guint i = 0; line->table && i < load->reads->len; i++) {
        const TableReads *part = load_reads_at(load, i);
        if (part->table == (int)first_place(line)->table &&
            (int)part->server == region_at(line, 0)->server)
            return part->reads;
    }
    return line->table ? READS_UNKNOWN : server_of(line)->reads;
}

static Size get_bytes(const RegionLine *line)
{
    double bytes = region_line_reads(line).bytes;
    return isnan(bytes) ? SIZE_UNKNOWN : (Size){(gint64)bytes, FALSE};
}

static double get_read_ms(const RegionLine *line)
{
    return region_line_reads(line).read_ms;
}

static double get_queue(const RegionLine *line)
{
    return server_of(line) ? known(server_of(line)->health.queue) : NAN;
}

static double get_gc(const RegionLine *line)
{
    return server_of(line) ? 100 * server_of(line)->health.gc_share : NAN;
}

static double get_age(const RegionLine *line)
{
    return server_of(line) && !line->is_recorded ? (double)server_of(line)->age / 1000 : NAN;
}

static gboolean has_current_rates(const RegionLine *line)
{
    for (guint i = 0; !line->load->problem && i < line->group.count; i++)
        if (region_at(line, i)->state == RATE_KNOWN)
            return TRUE;
    return FALSE;
}

static gboolean is_hot(const RegionLine *line)
{
    int server = region_at(line, 0)->server;
    if (line->grouping == GROUP_SERVER)
        return server >= 0 && server == line->load->verdict.hot_server;
    for (guint i = 0; i < line->group.count; i++)
        if (region_load_is_hot(region_at(line, i)))
            return TRUE;
    return FALSE;
}

static double get_hot(const RegionLine *line)
{
    return has_current_rates(line) && is_hot(line);
}

static const char *get_state(const RegionLine *line)
{
    if (line->load->problem)
        return line->is_recorded ? "gap" : "stale";
    RateState state = RATE_KNOWN;
    for (guint i = 0; i < line->group.count; i++)
        state = MAX(state, region_at(line, i)->state);
    return rate_state_name(state);
}

const char *region_line_alarm(const RegionLine *line)
{
    const ServerLoad *server = line->grouping == GROUP_SERVER ? server_of(line) : NULL;
    g_autofree char *stall = server ? load_stall(&server->health) : NULL;
    if (line->load->problem)
        return NULL;
    if (server && (server->silent || stall))
        return server->silent ? "SILENT" : "STALLED";
    static const char *const troubles[] = {[READS_SLOW] = "SLOW", [READS_HEAVY] = "HEAVY"};
    Reads reads = region_line_reads(line);
    return is_hot(line) ? "HOT" : troubles[reads_trouble(&reads)];
}

static const char *get_alarm(const RegionLine *line)
{
    return line->load->problem && line->load->source ? "stale" : region_line_alarm(line);
}

#define REGIONS UNDER(GROUP_REGION)
#define GROUPS (~UNDER(GROUP_REGION))
#define SERVERS UNDER(GROUP_SERVER)
#define TABLES UNDER(GROUP_TABLE)
#define ALL (~0U)

const RegionColumn REGION_COLUMNS[] = {
    {"name", SHOWN_AS_TEXT, {.text = get_name}, REGIONS, .minor = 9},
    {"group", SHOWN_AS_TEXT, {.text = get_group}, .groupings = GROUPS},
    {"table", SHOWN_AS_TEXT, {.text = get_table}, REGIONS, .report_title = "Table"},
    {"region", SHOWN_AS_INDEX, {.number = get_number}, REGIONS, 0, "#", .report_title = "Region"},
    {"start", SHOWN_AS_KEY, {.key = get_start}, REGIONS, .minor = 1, .report_title = "Starts at"},
    {"end", SHOWN_AS_KEY, {.key = get_end}, REGIONS, .minor = 5},
    {"server", SHOWN_AS_TEXT, {.text = get_server}, REGIONS, .report_title = "Server"},
    {"regions", SHOWN_AS_COUNT, {.number = get_regions}, GROUPS, .minor = 2},
    {"reads", SHOWN_AS_RATE, {.number = get_reads}, ALL, .report_title = "Reads/s"},
    {"writes", SHOWN_AS_RATE, {.number = get_writes}, ALL, .report_title = "Writes/s"},
    {"filtered", SHOWN_AS_RATE, {.number = get_filtered}, ALL, .report_title = "Filtered/s"},
    {"bytes", SHOWN_AS_SIZE, {.size = get_bytes}, .groupings = SERVERS | TABLES},
    {"read_ms", SHOWN_AS_COUNT, {.number = get_read_ms}, .groupings = SERVERS | TABLES},
    {"change", SHOWN_AS_CHANGE, {.number = get_change}, .groupings = ALL},
    {"share", SHOWN_AS_PERCENT, {.number = get_share}, .groupings = ALL},
    {"size", SHOWN_AS_SIZE, {.size = get_size}, ALL, .minor = 2},
    {"memstore", SHOWN_AS_SIZE, {.size = get_memstore}, ALL, .minor = 6},
    {"files", SHOWN_AS_COUNT, {.number = get_files}, ALL, .minor = 7},
    {"local", SHOWN_AS_PERCENT, {.number = get_local_percent}, REGIONS, .minor = 8},
    {"queue", SHOWN_AS_COUNT, {.number = get_queue}, SERVERS, .minor = 1},
    {"gc", SHOWN_AS_PERCENT, {.number = get_gc}, SERVERS, .minor = 1},
    {"history", SHOWN_AS_CHART, .groupings = ALL, .minor = 3},
    {"alarm", SHOWN_AS_TEXT, {.text = get_alarm}, ALL, .title = ""},
    /* The Load view has none from here on. */
    {"size_is", SHOWN_AS_TEXT, .get.text = get_size_is},
    {"locality", SHOWN_AS_FRACTION, .get.number = get_locality},
    {"age", SHOWN_AS_REAL, .get.number = get_age},
    {"hot", SHOWN_AS_FLAG, .get.number = get_hot},
    {"state", SHOWN_AS_TEXT, .get.text = get_state},
    {0},
};

const RegionColumn *region_column_named(const char *name)
{
    const RegionColumn *column = REGION_COLUMNS;
    while (column->name && !g_str_equal(column->name, name))
        column++;
    return column->name ? column : NULL;
}

const RegionColumn *region_column_of_rate(Measure measure)
{
    static const char *const names[MEASURE_COUNT] = {"reads", "writes", "filtered"};
    return region_column_named(names[measure]);
}

Datum region_column_datum(const RegionColumn *column, const RegionLine *line)
{
    if (column->shown_as == SHOWN_AS_TEXT)
        return datum_text(column->get.text(line));
    if (column->shown_as == SHOWN_AS_KEY)
        return datum_key(column->get.key(line));
    if (column->shown_as == SHOWN_AS_SIZE) {
        Size size = column->get.size(line);
        return size.bytes < 0 ? DATUM_NONE : datum_number(size.bytes);
    }
    double number = column->get.number(line);
    if (isnan(number) || (column->shown_as == SHOWN_AS_RATE && !has_current_rates(line)))
        return DATUM_NONE;
    if (column->shown_as == SHOWN_AS_FLAG)
        return datum_bool(number != 0);
    int decimals = column->shown_as == SHOWN_AS_FRACTION ? 2 : 1;
    return column->shown_as <= SHOWN_AS_COUNT ? datum_number((gint64)number)
                                              : datum_real(number, decimals);
}

const char *region_column_text(const RegionColumn *column, const RegionLine *line, GString *scratch)
{
    if (column->shown_as == SHOWN_AS_TEXT)
        return column->get.text(line);
    if (column->shown_as == SHOWN_AS_KEY)
        return escape_key_view(column->get.key(line), scratch);
    if (column->shown_as == SHOWN_AS_SIZE)
        return g_string_append(scratch, size_format(column->get.size(line)).text)->str;
    double number = column->get.number(line);
    if (column->shown_as == SHOWN_AS_INDEX)
        return g_string_append(scratch, format_whole((guint64)number).text)->str;
    if (column->shown_as == SHOWN_AS_PERCENT)
        return g_string_append(scratch, format_share(number / 100).text)->str;
    if (column->shown_as == SHOWN_AS_CHANGE && number >= 0.05)
        g_string_append_c(scratch, '+');
    return g_string_append(scratch, format_count(number).text)->str;
}
