#include "cluster/load/probe_advice.h"

#include "base/escape.h"
#include "base/format.h"
#include "keys/language/plan.h"
#include "keys/query/query.h"
#include "keys/shell.h"

enum {
    SALT_FACTOR = 3,         /* times a region's fair share of the salts */
    FILTER_FACTOR = 5,       /* times as many rows dropped as returned */
    FEWEST_FOR_A_CAUSE = 20, /* rows a second */
};

/* The words for the group that has most of the keys: "tenant" and "acme". The caller frees the
 * second, which is returned. */
static char *name_top_group(const Probe *probe, const KeyGroup *group, const char **kind)
{
    /* A row of a time series is one hour of that series, and its key is only ids. */
    if (group->who.length && (!group->is_one_row || probe->scheme->names)) {
        *kind = probe->scheme->fields[query_first_field(probe->scheme)].name;
        return g_strdup(group->who.data);
    }
    *kind = group->is_one_row ? "row" : "key prefix";
    return escape(group->key, ESCAPE_KEY);
}

static const char *why_in_one_region(const Probe *probe, const HotKeys *ranking)
{
    if (ranking->top[0].is_one_row)
        return "A row is always in one region, so a split or a salt will not help.";
    if (probe->scheme && probe->scheme->salt && ranking->salts == 1)
        return "All its rows have one salt, so more buckets will not help.";
    return "Its keys are next to each other.";
}

static void advise_hot_key(const Probe *probe, gboolean follows_time, ProbeReport *report)
{
    const HotKeys *ranking = &report->ranking;
    const KeyGroup *group = &ranking->top[0];
    gboolean reads = probe->measure == MEASURE_READS;
    const char *kind = NULL;
    g_autofree char *name = name_top_group(probe, group, &kind);
    probe_report_set(report, REPORT_CAUSE, "hot-key");
    probe_report_set(report, REPORT_MEANING, "One %s causes %s of the %s. %s%s", kind,
                     format_share((double)group->rows / ranking->rows).text,
                     measure_name(probe->measure), why_in_one_region(probe, ranking),
                     follows_time && !group->is_one_row
                         ? " Its keys grow with time, so a split would only move the load."
                         : "");
    probe_report_set(report, REPORT_NEXT, "Find the %s of %s, and %s.", reads ? "reader" : "writer",
                     name, reads ? "make it cache the answer" : "throttle it");
}

/* Whether the key's first digits are today's date in some zone, or the epoch time in any unit. */
static gboolean begins_with_today(Bytes key, gint64 now)
{
    g_autoptr(GString) digits = g_string_new(NULL);
    for (gsize i = 0; i < MIN(key.length, sizeof "yyyy-MM-dd"); i++)
        if (g_ascii_isdigit(key.data[i]))
            g_string_append_c(digits, key.data[i]);
    gboolean found = g_str_has_prefix(digits->str, format_whole((guint64)now / 10000000).text);
    for (gint64 day = -1; !found && day <= 1; day++) {
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(now / 1000 + day * 86400);
        g_autofree char *date = g_date_time_format(time, "%Y%m%d");
        found = g_str_has_prefix(digits->str, date);
    }
    return found;
}

/* Whether the date is among the bytes that all the group's keys begin with. */
static gboolean shares_today(const KeyGroup *group, gint64 now)
{
    enum {
        FEWEST_DIGITS = 8
    };
    for (gsize i = 0; i + FEWEST_DIGITS <= group->key.length; i++)
        if (g_ascii_isdigit(group->key.data[i]) &&
            begins_with_today(bytes_skip(group->key, i), now))
            return TRUE;
    return FALSE;
}

static void advise_time_first(const Probe *probe, ProbeReport *report)
{
    int first = probe->scheme ? query_first_field(probe->scheme) : -1;
    probe_report_set(report, REPORT_CAUSE, "time-first");
    probe_report_set(report, REPORT_MEANING,
                     "The keys grow with time, so each new row goes next to the last one, in this "
                     "region. A split would only move the load to one of the two halves.");
    probe_report_set(report, REPORT_NEXT,
                     "Change the key, so that a salt or %s%s comes before the time; `design` "
                     "proposes such a key.",
                     first < 0 ? "" : "the ",
                     first < 0 ? "another field" : probe->scheme->fields[first].name);
}

static gboolean advise_on_salts(const Probe *probe, ProbeReport *report)
{
    const Regions *regions = topology_table_of(probe->load->topology, probe->place)->regions;
    g_autoptr(Plan) buckets = probe->scheme ? plan_buckets(probe->scheme) : NULL;
    g_autofree gboolean *reached = g_new0(gboolean, regions->items->len);
    guint here = 0;
    guint unreached = regions->items->len;
    for (guint i = 0; buckets && i < buckets->scans->len; i++) {
        const PlanScan *scan = &g_array_index(buckets->scans, PlanScan, i);
        RegionRange range = regions_crossed(regions, scan->start, scan->stop);
        here += range.first <= report->number && report->number <= range.last;
        for (guint region = range.first; region <= range.last; reached[region++] = TRUE)
            unreached -= !reached[region];
    }
    if (!buckets || report->ranking.salts < SALT_FACTOR ||
        here < SALT_FACTOR * MAX((double)buckets->scans->len / regions->items->len, 1))
        return FALSE;
    probe_report_set(report, REPORT_CAUSE, "salt-mismatch");
    probe_report_set(report, REPORT_MEANING,
                     "The salts do not match the split keys: %u of the %u salts fall in this "
                     "region, and %u of the %u regions get none.",
                     here, buckets->scans->len, unreached, regions->items->len);
    probe_report_set(report, REPORT_NEXT,
                     "Split the table at the keys that `rowscope splits` prints. If the salts are "
                     "negative or have no leading zeros, correct the writer.");
    return TRUE;
}

static gboolean advise_move(const Probe *probe, ProbeReport *report)
{
    const Load *load = probe->load;
    int busy = load->regions[probe->place].server;
    if (busy < 0 || busy != load->verdict.of[probe->measure].hot_server)
        return FALSE;
    const ServerLoad *from = load_server(load, (guint)busy);
    const ServerLoad *to = from;
    for (guint i = 0; i < load->servers->len; i++) {
        const ServerLoad *server = load_server(load, i);
        g_autofree char *stall = load_stall(&server->health);
        if (!server->silent && !stall &&
            rate_sum(server->rates[probe->measure], 0) < rate_sum(to->rates[probe->measure], 0))
            to = server;
    }
    if (to == from)
        return FALSE;
    g_autoptr(GString) command = g_string_new("move ");
    shell_append_string(command, bytes_of(report->texts[REPORT_REGION]));
    shell_append_string(g_string_append(command, ", "), bytes_of(to->instance));
    probe_report_set(report, REPORT_CAUSE, "hot-server");
    probe_report_set(
        report, REPORT_MEANING,
        "No single key causes the load. Several busy regions are on %s, which takes %s of the %s.",
        from->name, format_share(from->rates[probe->measure] / load->totals[probe->measure]).text,
        measure_name(probe->measure));
    probe_report_set(report, REPORT_NEXT, "Move this region to %s, the least busy server.",
                     to->name);
    probe_report_set(report, REPORT_SHELL, "%s", command->str);
    return TRUE;
}

/* `has_owner` says that one group has most of the keys. */
static void advise_split(const Probe *probe, gboolean has_owner, ProbeReport *report)
{
    const HotKeys *ranking = &report->ranking;
    gboolean known =
        !probe->load->problem && !isnan(load_rate(probe->load, probe->place, probe->measure));
    gboolean hot = probe->load->regions[probe->place].hot[probe->measure];
    const char *kind = NULL;
    g_autofree char *name = name_top_group(probe, &ranking->top[0], &kind);
    gboolean is_hot_range = known ? hot : has_owner;
    probe_report_set(report, REPORT_CAUSE, is_hot_range ? "hot-range" : "spread");
    if (has_owner)
        probe_report_set(report, REPORT_MEANING,
                         "One %s, %s, causes %s of the %s. They go to many different keys, so a "
                         "split divides them.",
                         kind, name,
                         format_share((double)ranking->top[0].rows / ranking->rows).text,
                         measure_name(probe->measure));
    else
        probe_report_set(report, REPORT_MEANING,
                         "The %s are spread over %s groups of keys, and none has half of them.",
                         measure_name(probe->measure), format_count(ranking->groups).text);
    if (known && !hot) {
        probe_report_set(report, REPORT_NEXT, "Nothing to do: this region is not hot.");
        return;
    }
    g_autoptr(GString) command = g_string_new("split ");
    shell_append_string(command, bytes_of(report->texts[REPORT_TABLE]));
    shell_append_string(g_string_append(command, ", "), ranking->midpoint);
    probe_report_set(report, REPORT_NEXT,
                     "%s the region at the key that divides its load in half, and move one half to "
                     "another server.",
                     known ? "Split" : "If it is too busy, split");
    probe_report_set(report, REPORT_SHELL, "%s", command->str);
}

gboolean advice_sees_filters(const Probe *probe)
{
    double filtered = load_rate(probe->load, probe->place, MEASURE_FILTERED);
    return probe->measure == MEASURE_READS && !probe->load->problem && filtered >= HOT_RATE &&
           filtered > FILTER_FACTOR * load_rate(probe->load, probe->place, MEASURE_READS);
}

void advice_on_filters(const Probe *probe, const char *markers, ProbeReport *report)
{
    double filtered = load_rate(probe->load, probe->place, MEASURE_FILTERED);
    double returned = load_rate(probe->load, probe->place, MEASURE_READS);
    probe_report_set(report, REPORT_CAUSE, CAUSE_FILTERED);
    probe_report_set(report, REPORT_MEANING,
                     "Scans read %s rows a second here, and return only %s. A filter, a time range "
                     "or the TTL drops the others. %s",
                     format_count(filtered + returned).text, format_count(returned).text, markers);
    probe_report_set(report, REPORT_NEXT,
                     "Find the client, and make it set a start and a stop row, or use an index.");
}

void advice_give(const Probe *probe, ProbeReport *report)
{
    const HotKeys *ranking = &report->ranking;
    const KeyGroup *group = &ranking->top[0];
    gboolean writes = probe->measure == MEASURE_WRITES;
    gboolean has_owner = hot_keys_have_owner(ranking);
    /* A short window may lie within one second, and then the keys in it show no trend. */
    gboolean time_is_first = writes && !(has_owner && group->is_one_row) &&
                             (group->who.length ? scheme_leads_with_time(probe->scheme)
                                                : begins_with_today(group->key, report->time));
    gboolean group_follows_time =
        group->follows_time || (writes && shares_today(group, report->time));
    gboolean quiet = !probe->load->problem &&
                     load_rate(probe->load, probe->place, probe->measure) < FEWEST_FOR_A_CAUSE;
    if (quiet || ranking->rows == 0) {
        probe_report_set(report, REPORT_CAUSE, "spread");
        probe_report_set(report, REPORT_MEANING, "The region gets very few %s, so no key is hot.",
                         measure_name(probe->measure));
        probe_report_set(report, REPORT_NEXT, "Nothing to do: this region is not hot.");
    } else if (time_is_first) {
        advise_time_first(probe, report);
    } else if (has_owner && group->has_many_keys && !group_follows_time) {
        advise_split(probe, TRUE, report);
    } else if (has_owner) {
        advise_hot_key(probe, group_follows_time, report);
    } else if (!advise_on_salts(probe, report) && !advise_move(probe, report)) {
        if (ranking->follows_time)
            advise_time_first(probe, report);
        else
            advise_split(probe, FALSE, report);
    }
}
