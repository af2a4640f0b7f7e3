#include "jobs/probe/probe.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "cluster/load/probe_advice.h"
#include "jobs/known_writers/fetch_names.h"
#include "jobs/probe/collect.h"
#include "jobs/probe/costly_reads.h"
#include "jobs/probe/markers.h"

enum {
    WINDOW_ROWS = 10000, /* a scan goes back far enough in time to find about this many */
    SHORTEST_WINDOW = 100,
    LONGEST_WINDOW = 3000,
    FEWEST_SAME = 4,    /* keys in flight that are enough to name a hot one */
    FEWEST_SPREAD = 20, /* and enough to show that there is none */
    CALLS_FOR_KEYS = 60,
    CALLS_FOR_CLIENT = 7,
};

#define SHARE_FOR_CLIENT 0.2 /* of the budget */

static Measure probed_measure(Measure measure)
{
    return measure == MEASURE_WRITES ? MEASURE_WRITES : MEASURE_READS;
}

Probe probe_for(const Context *context, const Load *load, guint place, Measure measure)
{
    return (Probe){
        context->source, context->scheme,      load,        place, probed_measure(measure),
        PROBE_BUDGET,    context->cancellable, REACH_REGION};
}

static void keep_client(const ProbedKeys *probed, ProbeReport *report)
{
    report->client = probed->client ? g_string_chunk_insert(report->arena, probed->client) : NULL;
}

/* A scan shows no client, so this looks at a few calls in flight. Their failure is no error. */
static void find_client(const Probe *probe, gint64 deadline, ProbeReport *report)
{
    g_auto(ProbedKeys) probed = probed_keys_new();
    collect_calls_in_flight(probe, CALLS_FOR_CLIENT,
                            MIN(deadline, seconds_from_now(probe->budget * SHARE_FOR_CLIENT)),
                            &probed);
    keep_client(&probed, report);
}

static void name_client(ProbeReport *report)
{
    if (report->client)
        probe_report_set(
            report, REPORT_MEANING,
            "%s Most of the requests that were seen come from %s, which may be a gateway.",
            report->texts[REPORT_MEANING], report->client);
}

static void rank(const Probe *probe, ProbedKeys *probed, ProbeReport *report)
{
    const Region *region = topology_place(probe->load->topology, probe->place)->region;
    gsize shared = bytes_common_length(region->start, region->end);
    report->ranking = hot_keys_make(probe->scheme, probed->keys, shared, report->arena);
    if (!probe->scheme || !probe->scheme->names)
        return;
    /* Only the top groups need names. If those cannot be read, the ids are shown. */
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 0; i < report->ranking.top_count; i++)
        g_array_append_val(keys, report->ranking.top[i].example);
    if (fetch_names_for_keys(probe->source, probe->scheme, keys, probe->cancellable, NULL))
        report->ranking = hot_keys_make(probe->scheme, probed->keys, shared, report->arena);
}

static const char *slowdown_note(const ProbedKeys *probed)
{
    return probed->backed_off ? "; it made fewer calls because the server slowed" : "";
}

/* TRUE if it finds about as many rows as the region's write rate would give. If not, `reasons` says
 * why.
 */
static gboolean try_recent(const Probe *probe, gint64 deadline, ProbeReport *report,
                           GString *reasons, GError **failure)
{
    double rate = probe->load->problem ? NAN : load_rate(probe->load, probe->place, MEASURE_WRITES);
    gint64 length = rate > 0
                        ? (gint64)CLAMP(WINDOW_ROWS * 1000 / rate, SHORTEST_WINDOW, LONGEST_WINDOW)
                        : LONGEST_WINDOW;
    /* The cluster's clock is known only to the second, so ours is used unless it is far off. */
    gint64 offset = ABS(probe->load->clock_offset) > 1500 ? probe->load->clock_offset - 500 : 0;
    gint64 now = calendar_now() + offset;
    g_auto(ProbedKeys) probed = probed_keys_new();
    collect_recent_writes(probe, (Span){now - length, now - 1}, deadline, &probed);
    rank(probe, &probed, report);

    double found = probed.keys->len;
    double seconds = (double)length / 1000;
    probe_report_set(report, REPORT_EVIDENCE, "rows written in the last %.2g s (%s %s, %s)",
                     seconds, format_count(found).text, plural(found, "key", "keys"),
                     probed.complete ? "complete" : "a sample");
    g_autoptr(GString) limits = g_string_new("This scan sees only new rows");
    if (!probed.complete)
        g_string_append_printf(limits, ", and stopped after the region's first %s%s",
                               format_count((double)probed.examined).text,
                               source_can(probe->source, SOURCE_SELECTS_BY_TIME)
                                   ? " new rows"
                                   : " rows of any age, since Thrift1 cannot select by time");
    if (isnan(rate))
        g_string_append(limits, "; there is no write counter to check it against");
    probe_report_set(report, REPORT_LIMITS, "%s%s.", limits->str, slowdown_note(&probed));

    /* With no rate to check it against, the scan must be whole and find enough keys. */
    gboolean too_few =
        isnan(rate) ? found < FEWEST_SPREAD || !probed.complete : found * 2 < rate * seconds;
    if (found > 0 ? !too_few : rate < 1 && !probed.failure)
        return TRUE;
    if (probed.failure)
        g_string_printf(reasons, "The scan failed: %s. ", probed.failure->message);
    else if (rate > 0)
        g_string_printf(
            reasons, "The scan found %s new %s, but the write rate would give %s: %s. ",
            found > 0 ? format_count(found).text : "no", plural(found, "row", "rows"),
            format_count(rate * seconds).text,
            probed.complete
                ? "the writers may overwrite rows, set their own timestamps, or have just stopped"
                : "it covered only part of the region");
    else
        g_string_printf(reasons, "The scan found %s new %s%s. ",
                        found > 0 ? format_count(found).text : "no", plural(found, "row", "rows"),
                        probed.complete ? "" : " in the part of the region that it covered");
    call_succeeded(&probed.failure, failure);
    return FALSE;
}

/* TRUE if the calls in flight hold enough keys. Only then does their ranking replace the scan's. */
static gboolean try_in_flight(const Probe *probe, gint64 deadline, ProbeReport *report,
                              GString *reasons, GError **failure)
{
    g_auto(ProbedKeys) probed = probed_keys_new();
    HotKeys earlier = report->ranking;
    collect_calls_in_flight(probe, CALLS_FOR_KEYS, deadline, &probed);
    keep_client(&probed, report);
    rank(probe, &probed, report);

    guint keys = report->ranking.rows;
    guint most = keys ? report->ranking.top[0].rows : 0;
    gboolean enough = keys >= FEWEST_SPREAD || (most >= FEWEST_SAME && most * 4 >= keys * 3);
    if (enough || !*report->texts[REPORT_EVIDENCE]) {
        probe_report_set(report, REPORT_EVIDENCE, "%s in flight (%s %s in %s polls)",
                         measure_name(probe->measure), format_count(keys).text,
                         plural(keys, "key", "keys"), format_count((double)probed.examined).text);
        probe_report_set(report, REPORT_LIMITS,
                         "Calls in flight show which keys are busiest, but not their rates. Slow "
                         "calls are seen more often%s.",
                         slowdown_note(&probed));
    } else {
        report->ranking = earlier;
    }
    if (probed.failure)
        g_string_append_printf(reasons, "Calls in flight could not be read: %s.",
                               probed.failure->message);
    else
        g_string_append_printf(
            reasons, "The calls in flight named %s %s%s%s.", keys ? format_count(keys).text : "no",
            plural(keys, "key", "keys"), keys ? ", which is too few to rank" : "",
            probe->measure == MEASURE_READS ? ". The calls may be rare and quick, or they may be "
                                              "long scans, which name a key only when they open"
                                            : "");
    if (probed.examined == 0)
        call_succeeded(&probed.failure, failure);
    return enough;
}

static void explain_no_answer(const Probe *probe, const GString *reasons, ProbeReport *report)
{
    g_autofree char *reason = escape(bytes_of_string(reasons), ESCAPE_MESSAGE);
    gboolean is_slow_scan =
        probe->measure == MEASURE_WRITES && !source_can(probe->source, SOURCE_SELECTS_BY_TIME);
    probe_report_set(report, REPORT_CAUSE, CAUSE_INCONCLUSIVE);
    probe_report_set(report, REPORT_MEANING, "Inconclusive. %s", reason);
    probe_report_set(report, REPORT_NEXT,
                     "Probe again while the region is busy, or with a longer --budget%s.",
                     is_slow_scan ? ", or through a Thrift2 gateway" : "");
}

/* Scans drop most rows here. Delete markers are the cause if a raw scan finds them at the region's
 * start, or where most of the scans begin. */
static void explain_filtered(const Probe *probe, gint64 deadline, ProbeReport *report)
{
    g_autoptr(GString) found = g_string_new(NULL);
    if (markers_explain(probe, BYTES_NONE, part_until(deadline, 0.3), report, found)) {
        probe_report_set(report, REPORT_EVIDENCE, "the region's counters, and a raw scan");
        probe_report_set(report, REPORT_LIMITS, "The raw scan read only a part of the region.");
        find_client(probe, deadline, report);
        return;
    }
    g_autoptr(GString) reasons = g_string_new(NULL);
    try_in_flight(probe, part_until(deadline, 0.8), report, reasons, NULL);
    Bytes start = report->ranking.top[0].example;
    if (!start.length || !markers_explain(probe, start, deadline, report, found))
        advice_on_filters(probe, found->str, report);
}

static gboolean find_keys(const Probe *probe, gint64 deadline, ProbeReport *report, GError **error)
{
    g_autoptr(GString) reasons = g_string_new(NULL);
    g_autoptr(GError) scan_failure = NULL;
    g_autoptr(GError) poll_failure = NULL;
    gboolean scans = probe->measure == MEASURE_WRITES;
    gboolean is_scanned = scans && try_recent(probe, seconds_from_now(probe->budget * 0.6), report,
                                              reasons, &scan_failure);
    if (is_scanned && report->ranking.rows >= FEWEST_SPREAD)
        find_client(probe, deadline, report);
    gboolean conclusive =
        is_scanned || try_in_flight(probe, deadline, report, reasons, &poll_failure);
    if (poll_failure && (scan_failure || !scans))
        return call_succeeded(scans ? &scan_failure : &poll_failure, error);
    if (conclusive)
        advice_give(probe, report);
    else
        explain_no_answer(probe, reasons, report);
    return TRUE;
}

ProbeReport *probe_run(const Probe *probe, GError **error)
{
    gint64 deadline = seconds_from_now(probe->budget);
    gboolean drops_rows = advice_sees_filters(probe);
    g_autoptr(ProbeReport) report = drops_rows ? NULL : costly_reads_probe(probe, deadline);
    g_autoptr(GError) failure = NULL;
    if (!report) {
        report = probe_begin_report(probe);
        if (drops_rows)
            explain_filtered(probe, deadline, report);
        else
            find_keys(probe, deadline, report, &failure);
    }
    if (g_cancellable_set_error_if_cancelled(probe->cancellable, error) ||
        !call_succeeded(&failure, error))
        return NULL;
    name_client(report);
    return g_steal_pointer(&report);
}

ProbeReport *probe_find_last(const GPtrArray *reports, const char *region_name, Measure measure)
{
    for (guint i = reports->len; i-- > 0;) {
        ProbeReport *report = reports->pdata[i];
        if (report->measure == probed_measure(measure) &&
            g_strcmp0(report->texts[REPORT_REGION], region_name) == 0)
            return probe_report_ref(report);
    }
    return NULL;
}
