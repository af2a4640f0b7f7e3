#include "jobs/commands/report/page.h"

#include "base/escape.h"
#include "base/format.h"
#include "jobs/monitoring/past.h"
#include "jobs/monitoring/region_columns.h"

enum {
    REGIONS_LISTED = 5,
    INCIDENTS_LISTED = 30,
    GAPS_LISTED = 5,
    FINDINGS_LISTED = 30,
    COMMANDS_LISTED = 10, /* of each finding */
};

static gboolean has_hot_region(const Load *load)
{
    return !load->problem && load->verdict.kind == VERDICT_HOT_REGION;
}

char *report_page_title(const Facts *facts)
{
    static const char *const titles[] = {[VERDICT_UNKNOWN] = "The load is unknown",
                                         [VERDICT_IDLE] = "There is no load",
                                         [VERDICT_EVEN] = "The load is even",
                                         [VERDICT_UNEVEN] = "The load is uneven",
                                         [VERDICT_HEAVY] = "Reads are heavy or slow",
                                         [VERDICT_HOT_REGION] = "A region is hot",
                                         [VERDICT_HOT_SERVER] = "A server is hot",
                                         [VERDICT_STALLED] = "A server has stalled",
                                         [VERDICT_SILENT] = "A server is silent",
                                         [VERDICT_UNSERVED] = "A region is on no server"};
    const Load *load = facts->load;
    if (facts->incident) {
        char *title = incident_describe(facts->incident);
        title[0] = g_ascii_toupper(title[0]);
        return title;
    }
    if (facts->timeline && facts->timeline->incidents->len == 0)
        return g_strdup("The recording has no incidents");
    if (facts->timeline)
        return g_strdup(load->problem ? "Nothing was recorded at that time"
                                      : "There was no incident at that time");
    if (load->verdict.kind == VERDICT_EVEN && load->verdict.of[facts->measure].is_light)
        return g_strdup("The load is light");
    if (!has_hot_region(load))
        return g_strdup(titles[load->problem ? VERDICT_UNKNOWN : load->verdict.kind]);
    guint place = (guint)load->verdict.busiest;
    return g_strdup_printf(
        "Region %u of %s is hot, with %s %s/s", topology_place(load->topology, place)->number,
        topology_table_of(load->topology, place)->name,
        format_count(load_rate(load, place, facts->measure)).text, measure_name(facts->measure));
}

static void write_incident(Document *document, const Facts *facts)
{
    const Incident *incident = facts->incident;
    g_autofree char *period = past_format_period(facts->zone, incident->began, incident->ended);
    g_autofree char *peak = past_format_time(facts->zone, incident->peak_time);
    g_autofree char *stall = load_stall(&incident->health);
    document_say(document, "When:", "%s (%s)%s.", period,
                 format_duration(incident->ended - incident->began).text,
                 incident->ended >= facts->timeline->ended ? ", when the recording ends" : "");
    if (incident_is_hot(incident))
        document_say(document, "Peak:", "%s %s/s, at %s.", format_count(incident->peak).text,
                     measure_name(incident->measure), peak);
    else if (stall)
        document_say(document, "At its worst:", "%s.", stall);
    if (incident->kind == INCIDENT_HOT_REGION)
        document_say(document, "Where:", "region %u of %s (%s), on %s.", incident->number,
                     incident->table, incident->region_name,
                     incident->server ? incident->server : "an unknown server");
}

/* Without a recording, the samples tell only how high the region has been since they began. */
static void write_hot_region(Document *document, const Facts *facts)
{
    const Load *load = facts->load;
    guint place = (guint)load->verdict.busiest;
    const Place *at = topology_place(load->topology, place);
    const Sample *peak = load->now;
    for (guint i = 0; i < load->history->len; i++)
        if (sample_rate(load->history->pdata[i], load->topology, place, facts->measure) >
            sample_rate(peak, load->topology, place, facts->measure))
            peak = load->history->pdata[i];
    g_autofree char *time = past_format_time(facts->zone, peak->time);
    const char *server = load_server_name(load, place);
    document_say(document, "Peak:", "%s %s/s, at %s.",
                 format_count(sample_rate(peak, load->topology, place, facts->measure)).text,
                 measure_name(facts->measure), time);
    document_say(document, "Where:", "region %u of %s (%s), on %s.", at->number,
                 topology_table_of(load->topology, place)->name,
                 at->region->name ? at->region->name : "its name is unknown",
                 server ? server : "an unknown server");
}

static gint64 moment_of(const Facts *facts)
{
    return facts->moment ? facts->moment->time : facts->load->now->time;
}

static void write_summary(Document *document, const Facts *facts)
{
    if (facts->incident)
        write_incident(document, facts);
    else if (!facts->timeline && has_hot_region(facts->load))
        write_hot_region(document, facts);
    g_autofree char *time = past_format_time(facts->zone, moment_of(facts));
    g_autofree char *label = g_strdup_printf("At %s:", time);
    document_say(document, label, "%s", facts->load->verdict.text);
    if (!facts->probe) {
        document_say(document, "Cause:", "Not known. %s", facts->no_probe);
        return;
    }
    const char *const *texts = facts->probe->texts;
    document_say(document, "Cause:", "%s", texts[REPORT_MEANING]);
    g_autofree char *remedy = g_strdup_printf("Remedy for region %u:", facts->probe->number);
    document_say(document, remedy, "%s", texts[REPORT_NEXT]);
    if (!*texts[REPORT_SHELL])
        return;
    /* With a part of its key hidden, a command is not safe to run. */
    if (document_shows_all(document, texts[REPORT_SHELL])) {
        document_say(document, NULL, "In hbase shell:");
        document->format->command(document, texts[REPORT_SHELL]);
    } else {
        document_say(document, NULL, "The command for hbase shell holds a key, and is left out.");
    }
}

static void write_map(Document *document, const Facts *facts, const Load *load, const char *title)
{
    const DocumentFormat *format = document->format;
    const GPtrArray *history = load->history;
    g_autoptr(Heat) map = heat_new(
        load, &(HeatRequest){facts->timeline ? HEAT_OF_PEAKS : HEAT_OF_RATES, facts->measure,
                             format->map_bands, format->map_columns, .end = history->len});
    if (map->bands->len == 0 || map->columns == 0)
        return;
    const Sample *first = history->pdata[0];
    const Sample *last = history->pdata[history->len - 1];
    g_autofree char *period = past_format_period(facts->zone, first->time, last->time);
    g_autofree char *unit = g_strdup_printf("%s a second", measure_name(facts->measure));
    format->heading(document, title);
    const char *of_band = facts->timeline ? " A line of several regions shows the busiest."
                                          : " A line of several regions shows their mean.";
    document_say(document, NULL, "Time runs from %s. Regions are in key order.%s%s", period,
                 facts->timeline || map->samples_per_column > 1
                     ? " A column shows the highest rate in its time."
                     : "",
                 map->bands->len < load->topology->places->len ? of_band : "");
    format->heat_map(document, map, facts->zone, unit);
}

static void write_keys(Document *document, const Facts *facts)
{
    const ProbeReport *probe = facts->probe;
    const HotKeys *ranking = &probe->ranking;
    g_autofree char *time = past_format_time(facts->zone, probe->time);
    document->format->heading(document, hot_keys_have_owner(ranking) ? "Who caused it"
                                                                     : "The keys behind the load");
    document_say(document, "Evidence:", "%s, in region %u at %s.", probe->texts[REPORT_EVIDENCE],
                 probe->number, time);
    if (probe->client)
        document_say(document, "Client:", "%s", probe->client);
    if (ranking->top_count == 0)
        return;
    static const DocumentColumn all[] = {{"Who", DOCUMENT_KEY},
                                         {"Row, or start of the keys", DOCUMENT_KEY},
                                         {"Keys", DOCUMENT_NUMBER},
                                         {"Share", DOCUMENT_NUMBER},
                                         {0}};
    guint skipped = ranking->top[0].who.length ? 0 : 1;
    document->format->begin_table(document, all + skipped);
    for (guint i = 0; i < ranking->top_count; i++) {
        const KeyGroup *group = &ranking->top[i];
        g_autofree char *key = escape(group->key, ESCAPE_KEY);
        Formatted rows = format_count(group->rows);
        Formatted share = format_share((double)group->rows / ranking->rows);
        const char *cells[] = {group->who.length ? group->who.data : "-", key, rows.text,
                               share.text};
        document->format->row(document, all + skipped, cells + skipped);
    }
    document->format->end_table(document);
}

static int compare_places(gconstpointer a, gconstpointer b, gpointer data)
{
    const Facts *facts = data;
    double first = load_rate(facts->load, *(const guint *)a, facts->measure);
    double second = load_rate(facts->load, *(const guint *)b, facts->measure);
    return (first < second) - (first > second);
}

static DocumentColumnKind kind_of(const RegionColumn *column)
{
    if (column->shown_as == SHOWN_AS_KEY)
        return DOCUMENT_KEY;
    return column->shown_as >= SHOWN_AS_SIZE ? DOCUMENT_NUMBER : DOCUMENT_TEXT;
}

static void write_region(Document *document, const DocumentColumn *columns, const Load *load,
                         guint place)
{
    RegionLine line = {load, GROUP_REGION, .group = {.places = &place, .count = 1}};
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (const RegionColumn *column = REGION_COLUMNS; column->name; column++) {
        if (!column->report_title)
            continue;
        const char *text = region_column_text(column, &line, g_string_truncate(scratch, 0));
        g_ptr_array_add(cells, g_strdup(text ? text : "-"));
    }
    document->format->row(document, columns, (const char *const *)cells->pdata);
}

static void write_regions(Document *document, const Facts *facts)
{
    const Load *load = facts->load;
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; !load->problem && i < load->topology->places->len; i++)
        if (load_rate(load, i, facts->measure) > 0)
            g_array_append_val(order, i);
    if (order->len == 0)
        return;
    g_array_sort_with_data(order, compare_places, (gpointer)facts);
    g_autofree char *time = past_format_time(facts->zone, moment_of(facts));
    g_autofree char *title = g_strconcat("The busiest regions at ", time, NULL);
    document->format->heading(document, title);
    g_autoptr(GArray) chosen = g_array_new(TRUE, FALSE, sizeof(DocumentColumn));
    for (const RegionColumn *column = REGION_COLUMNS; column->name; column++)
        if (column->report_title)
            g_array_append_vals(chosen, &(DocumentColumn){column->report_title, kind_of(column)},
                                1);
    const DocumentColumn *columns = &g_array_index(chosen, DocumentColumn, 0);
    document->format->begin_table(document, columns);
    for (guint i = 0; i < MIN(order->len, REGIONS_LISTED); i++)
        write_region(document, columns, load, g_array_index(order, guint, i));
    document->format->end_table(document);
}

static void write_finding(Document *document, const HealthFinding *finding)
{
    const GPtrArray *commands = finding->commands;
    g_autofree char *label =
        g_strdup_printf("%s, %s%s%s:", finding_level_name(finding->level), finding->check,
                        finding->table ? " in " : "", finding->table ? finding->table : "");
    g_autofree char *line = health_finding_command(finding, COMMANDS_LISTED);
    gboolean is_shown = line && document_shows_all(document, line);
    document_say(document, label, "%s%s", finding->evidence, is_shown ? ". In hbase shell:" : "");
    if (is_shown)
        document->format->command(document, line);
    if (commands->len > (is_shown ? COMMANDS_LISTED : 0))
        document_say(document, NULL, "\"rowscope health --commands\" prints all the commands.");
}

static void write_health(Document *document, const Facts *facts)
{
    if (!facts->health && !facts->no_health)
        return;
    document->format->heading(document, "Health");
    if (!facts->health) {
        document_say(document, NULL, "The tables could not be checked: %s.", facts->no_health);
        return;
    }
    const GPtrArray *findings = facts->health->findings;
    if (health_report_is_sound(facts->health))
        document_say(document, NULL, "No trouble was found.");
    if (findings->len > FINDINGS_LISTED)
        document_say(document, NULL, "These are the worst %d of %u findings.", FINDINGS_LISTED,
                     findings->len);
    for (guint i = 0; i < MIN(findings->len, FINDINGS_LISTED); i++)
        write_finding(document, findings->pdata[i]);
}

static void write_incidents(Document *document, const Facts *facts)
{
    static const DocumentColumn columns[] = {{"From", DOCUMENT_TEXT},
                                             {"Lasted", DOCUMENT_NUMBER},
                                             {"What", DOCUMENT_TEXT},
                                             {"Who", DOCUMENT_KEY},
                                             {0}};
    const GPtrArray *incidents = facts->timeline->incidents;
    if (incidents->len == 0)
        return;
    guint next = 0; /* the first after the moment of the report */
    while (next < incidents->len &&
           ((const Incident *)incidents->pdata[next])->began <= moment_of(facts))
        next++;
    guint end = MIN(MAX(next + INCIDENTS_LISTED / 2, INCIDENTS_LISTED), incidents->len);
    guint first = end - MIN(end, INCIDENTS_LISTED);
    document->format->heading(document, "Incidents in the recording");
    if (end - first < incidents->len)
        document_say(document, NULL, "These are the nearest %u of %s.", end - first,
                     format_count(incidents->len).text);
    document->format->begin_table(document, columns);
    for (guint i = first; i < end; i++) {
        const Incident *incident = incidents->pdata[i];
        const KeyGroup *leader = &incident->leader;
        g_autofree char *began = past_format_time(facts->zone, incident->began);
        g_autofree char *what = incident_describe(incident);
        g_autofree char *key = leader->rows ? escape(leader->key, ESCAPE_KEY) : g_strdup("-");
        document->format->row(
            document, columns,
            (const char *[]){began, format_duration(incident->ended - incident->began).text, what,
                             leader->who.length ? leader->who.data : key});
    }
    document->format->end_table(document);
}

static void write_gaps(Document *document, const Facts *facts)
{
    const GArray *gaps = facts->timeline->gaps;
    guint unlisted = gaps->len - MIN(gaps->len, GAPS_LISTED);
    if (unlisted)
        document_say(document, "Gaps:", "%s earlier %s not listed.", format_count(unlisted).text,
                     plural(unlisted, "gap is", "gaps are"));
    for (guint i = unlisted; i < gaps->len; i++) {
        const Gap *gap = &g_array_index(gaps, Gap, i);
        g_autofree char *period = past_format_period(facts->zone, gap->began, gap->ended);
        document_say(document, "Gap:", "Nothing was recorded from %s: %s.", period, gap->reason);
    }
}

static void write_limits(Document *document, const Facts *facts, const Context *context)
{
    g_autofree char *now = past_format_time(facts->zone, calendar_now());
    g_autofree char *label = escape(bytes_of(context->source->label), ESCAPE_MESSAGE);
    document->format->heading(document, "Limits and sources");
    if (facts->probe && *facts->probe->texts[REPORT_LIMITS])
        document_say(document, "The probe:", "%s", facts->probe->texts[REPORT_LIMITS]);
    document_say(document,
                 "Rates:", "They count rows, and come from %s. Each is the mean over one sample.%s",
                 facts->load->source ? facts->load->source : "an unknown source",
                 facts->timeline ? "" : " Nothing is known of the time before the first sample.");
    if (facts->moment && facts->moment->is_thinned)
        document_say(document, "Thinning:",
                     "The recording keeps only means and peaks for that time, so the verdict and "
                     "the table of regions give means over %s.",
                     format_duration(facts->moment->ended - facts->moment->began).text);
    if (facts->timeline)
        write_gaps(document, facts);
    document_say(document, "This page:", "rowscope made it at %s. Source: %s. Time zone: %s.%s",
                 now, label, g_time_zone_get_identifier(facts->zone),
                 document_hidden_note(document));
}

void report_page_write(Document *document, const Facts *facts, const Context *context)
{
    write_summary(document, facts);
    write_map(document, facts, facts->maps[0], "Heat map");
    if (facts->probe)
        write_keys(document, facts);
    write_regions(document, facts);
    write_health(document, facts);
    if (facts->maps[1])
        write_map(document, facts, facts->maps[1], "The whole recording");
    if (facts->timeline)
        write_incidents(document, facts);
    write_limits(document, facts, context);
}
