#include "cluster/load/verdict_text.h"

#include "base/format.h"

static void append_silent_servers(const Load *load, GString *text)
{
    guint silent = 0;
    for (guint i = 0; i < load->servers->len; i++) {
        const ServerLoad *server = load_server(load, i);
        if (server->silent && server->regions && silent++ == 0)
            g_string_append_printf(
                text, "server %s has been silent for %s, so the load of its %u %s is unknown",
                server->name, format_duration(server->age).text, server->regions,
                plural(server->regions, "region", "regions"));
    }
    if (silent > 1)
        g_string_append_printf(text, "; %u more %s silent too", silent - 1,
                               plural(silent - 1, "server is", "servers are"));
}

static void append_unserved_regions(const Load *load, GString *text)
{
    guint count = 0;
    for (guint i = 0; i < load->topology->places->len; i++) {
        if (!load_is_unserved(load, i) || count++)
            continue;
        g_autofree char *region = topology_describe(load->topology, i);
        if (topology_place(load->topology, i)->region->server)
            g_string_append_printf(text, "no server reports %s, so it may not be open", region);
        else
            g_string_append_printf(
                text, "%s is on no server, so its rows cannot be read or written", region);
    }
    if (count > 1)
        g_string_append_printf(text, "; %u more %s not reported", count - 1,
                               plural(count - 1, "region is", "regions are"));
}

static void append_stalled_server(const Load *load, GString *text)
{
    for (guint i = 0; text->len == 0 && i < load->servers->len; i++) {
        const ServerLoad *server = load_server(load, i);
        g_autofree char *signs = server->regions ? load_stall(&server->health) : NULL;
        if (signs)
            g_string_append_printf(text, "server %s is stalled: %s", server->name, signs);
    }
}

static void append_share(const Load *load, double rate, Measure measure, GString *text)
{
    g_string_append_printf(text, " takes %s of %s (%s/s)",
                           format_share(rate / load->totals[measure]).text, measure_name(measure),
                           format_count(rate).text);
}

static void append_hot_server(const Load *load, Measure measure, GString *text)
{
    int index = load->verdict.of[measure].hot_server;
    const ServerLoad *server = load_server(load, (guint)index);
    guint hot = 0;
    for (guint i = 0; i < load->topology->places->len; i++)
        hot += load->regions[i].hot[measure] && load->regions[i].server == index;
    g_string_append_printf(text, "server %s", server->name);
    append_share(load, server->rates[measure], measure, text);
    if (hot > 1)
        g_string_append_printf(text, ", from %u busy regions", hot);
    else if (server->regions > 1)
        g_string_append_printf(text, ", from %u regions", server->regions);
}

/* When the region's rate last was below half of what it is; 0 if it never has been. */
static gint64 hot_since(const Load *load, guint place, Measure measure)
{
    for (guint i = load->history->len; i > 1; i--)
        if (sample_rate(load->history->pdata[i - 2], load->topology, place, measure) * 2 <
            load_rate(load, place, measure))
            return ((const Sample *)load->history->pdata[i - 1])->time;
    return 0;
}

static void append_comparison(const Load *load, guint place, Measure measure, GString *text)
{
    double others = load->verdict.of[measure].others_mean;
    gint64 since = hot_since(load, place, measure);
    if (topology_table_of(load->topology, place)->regions->items->len == 1)
        g_string_append(text, " and is its table's only region");
    else if (others >= 0.01)
        g_string_append_printf(text, ", %sx the mean of the others",
                               format_count(round(load_rate(load, place, measure) / others)).text);
    if (since)
        g_string_append_printf(text, ", since %s", format_clock(since).text);
}

static void append_hot_region(const Load *load, Measure measure, gboolean was_named, GString *text)
{
    guint place = (guint)load->verdict.of[measure].busiest;
    double rate = load_rate(load, place, measure);
    double on_replicas = load_replica_rate(load, place, measure);
    g_autofree char *region = topology_describe(load->topology, place);
    g_string_append(text, was_named ? "it also" : region);
    append_share(load, rate, measure, text);
    if (on_replicas >= 1)
        g_string_append_printf(text, ", %s of them on its read replicas",
                               format_share(on_replicas / rate).text);
    if (measure == load->verdict.measure)
        append_comparison(load, place, measure, text);
}

/* The hot regions that the text has not named, alone or through their server. */
static guint count_other_hot_regions(const Load *load)
{
    guint count = 0;
    for (guint i = 0; i < load->topology->places->len; i++) {
        gboolean named = FALSE;
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
            const MeasureVerdict *of = &load->verdict.of[measure];
            named |= of->kind == VERDICT_HOT_REGION && of->busiest == (int)i;
            named |= of->kind == VERDICT_HOT_SERVER && of->hot_server == load->regions[i].server;
        }
        count += !named && region_load_is_hot(&load->regions[i]);
    }
    return count;
}

/* Each measure that has a hot region or a hot server, the verdict's own measure first. */
static void append_hot_spots(const Load *load, GString *text)
{
    int last_named = -1;
    for (guint i = 0; i < MEASURE_COUNT; i++) {
        Measure measure = (load->verdict.measure + i) % MEASURE_COUNT;
        const MeasureVerdict *of = &load->verdict.of[measure];
        if (of->kind < VERDICT_HOT_REGION)
            continue;
        g_string_append(text, text->len ? "; " : "");
        if (of->kind == VERDICT_HOT_SERVER)
            append_hot_server(load, measure, text);
        else
            append_hot_region(load, measure, of->busiest == last_named, text);
        last_named = of->kind == VERDICT_HOT_REGION ? of->busiest : -1;
    }
    guint more = count_other_hot_regions(load);
    if (more)
        g_string_append_printf(text, "; %u more %s hot", more,
                               plural(more, "region is", "regions are"));
}

char *verdict_describe_reads(const Reads *reads)
{
    if (reads_trouble(reads) == READS_HEAVY)
        return g_strdup_printf("heavy: %s %s a second, of %s each (%s/s)",
                               format_count(reads->large_gets).text,
                               plural(reads->large_gets, "get", "gets"),
                               format_size((gint64)(reads->large_bytes / reads->large_gets)).text,
                               format_size((gint64)reads->large_bytes).text);
    return g_strdup_printf("slow: its reads take %s ms on average, and return few rows",
                           format_count(round(reads->slow_ms)).text);
}

static void append_heavy_tables(const Load *load, GString *text)
{
    const TableReads *worst = load_reads_at(load, (guint)load->verdict.heavy);
    g_autofree char *trouble = verdict_describe_reads(load_whole_reads(load, worst));
    g_string_append(text, text->len ? "; " : "");
    if (worst->table < 0)
        g_string_append_printf(text,
                               "server %s is %s; the server does not say which table causes this",
                               load_server(load, worst->server)->name, trouble);
    else
        g_string_append_printf(text, "table %s is %s", load_reads_table(load, worst), trouble);
    guint more = 0;
    for (guint i = 0; i < load->topology->tables->len; i++)
        more += (int)i != worst->table && reads_trouble(&load->table_reads[i]) != READS_FINE;
    if (more)
        g_string_append_printf(text, "; %u more %s heavy or slow", more,
                               plural(more, "table is", "tables are"));
}

static void append_no_hot_spot(const Load *load, GString *text)
{
    Measure measure = load->verdict.measure;
    const MeasureVerdict *of = &load->verdict.of[measure];
    if (load->verdict.kind == VERDICT_IDLE) {
        g_string_append(text, "idle: less than one row a second is read or written");
    } else if (load->verdict.kind == VERDICT_UNEVEN && !of->leaves_regions_idle) {
        g_autofree char *region = topology_describe(load->topology, (guint)of->busiest);
        double rate = load_rate(load, (guint)of->busiest, measure);
        g_string_append_printf(text, "load is uneven: %s", region);
        append_share(load, rate, measure, text);
        g_string_append_printf(text, ", %sx the mean of the others",
                               format_count(rate / of->others_mean).text);
    } else if (load->verdict.kind == VERDICT_UNEVEN) {
        g_string_append_printf(text, "load is uneven: %u of the %u regions of %s take no %s",
                               of->idle_regions, of->rated_regions,
                               topology_table_of(load->topology, (guint)of->busiest)->name,
                               measure_name(measure));
    } else {
        g_string_append_printf(text, "load is %s: the busiest region",
                               of->is_light ? "light" : "even");
        append_share(load, load_rate(load, (guint)of->busiest, measure), measure, text);
    }
    guint unknown = load_count_unknown(load);
    if (unknown)
        g_string_append_printf(text, "; but the load of %u %s is unknown", unknown,
                               plural(unknown, "region", "regions"));
}

static void append_unknown(const Load *load, GString *text)
{
    guint unknown = load_count_unknown(load);
    int closed = load_find_closed(load);
    g_autofree char *region = closed < 0 ? NULL : topology_describe(load->topology, (guint)closed);
    if (load->problem)
        g_string_printf(text, "%s: %s", load->source ? "the figures are stale" : "no load figures",
                        load->problem);
    else if (!load->settled)
        g_string_assign(text, "waiting for a second report from each server, to compute the rates");
    else if (region && unknown < load->topology->places->len)
        g_string_printf(text, "%s is on no server just now; it may be moving or splitting", region);
    else if (unknown && unknown < load->topology->places->len)
        g_string_printf(text, "the load of %u %s is unknown, and the others are idle", unknown,
                        plural(unknown, "region", "regions"));
    else
        g_string_assign(text, "no server has given rates for these regions");
}

static void explain_filtered_rows(const Load *load, GString *text)
{
    double filtered = load->totals[MEASURE_FILTERED];
    gboolean stands_out = load->verdict.of[MEASURE_FILTERED].kind >= VERDICT_HOT_REGION ||
                          (filtered >= HOT_RATE && filtered > load->totals[MEASURE_READS]);
    if (stands_out)
        g_string_append_printf(text,
                               " Scans read %s rows a second that they do not return. Look for a "
                               "scan with a filter or a time range, or for delete markers.",
                               format_count(filtered).text);
}

char *verdict_text(const Load *load)
{
    VerdictKind kind = load->verdict.kind;
    GString *text = g_string_new(NULL);
    if (kind == VERDICT_SILENT)
        append_silent_servers(load, text);
    else if (kind == VERDICT_UNSERVED)
        append_unserved_regions(load, text);
    else if (kind == VERDICT_STALLED)
        append_stalled_server(load, text);

    if (kind == VERDICT_UNKNOWN)
        append_unknown(load, text);
    else if (kind >= VERDICT_HOT_REGION)
        append_hot_spots(load, text);
    else if (kind != VERDICT_HEAVY)
        append_no_hot_spot(load, text);
    if (kind >= VERDICT_HEAVY && load->verdict.heavy >= 0)
        append_heavy_tables(load, text);
    text->str[0] = g_ascii_toupper(text->str[0]);
    g_string_append_c(text, '.');
    if (kind != VERDICT_UNKNOWN)
        explain_filtered_rows(load, text);
    return g_string_free(text, FALSE);
}
