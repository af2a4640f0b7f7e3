#include "base/format.h"
#include "cluster/load/incident_finder.h"
#include "jobs/core/job.h"
#include "jobs/monitoring/incident_rows.h"
#include "jobs/monitoring/past.h"

enum {
    GAPS_NAMED = 5
};

/* The end of a sentence, or nothing. The caller frees it. */
static char *describe_gaps(const GArray *gaps, GTimeZone *zone)
{
    gint64 missing = 0;
    for (guint i = 0; i < gaps->len; i++)
        missing += g_array_index(gaps, Gap, i).ended - g_array_index(gaps, Gap, i).began;
    if (gaps->len == 0)
        return g_strdup("");
    if (gaps->len > 1)
        return g_strdup_printf(", with %s gaps of %s in all; --verbose says when and why",
                               format_count(gaps->len).text, format_duration(missing).text);
    const Gap *gap = &g_array_index(gaps, Gap, 0);
    g_autofree char *times = past_format_period(zone, gap->began, gap->ended);
    return g_strdup_printf(", with a gap from %s: %s", times, gap->reason);
}

/* An incident may be missing from the answer wherever the recording has no figures. */
static void describe_extent(const Timeline *timeline, Span period, GTimeZone *zone, Sink *sink)
{
    if (!timeline->ended) {
        sink_finding(sink, FINDING_NOTE, "recorded", "the recording has no samples yet");
        return;
    }
    g_autofree char *extent = past_format_period(zone, timeline->began, timeline->ended);
    gboolean is_outside = period.last < timeline->began || period.first >= timeline->ended;
    const char *answer = timeline->incidents->len ? "" : "no incidents; ";
    const GArray *gaps = timeline->gaps;
    g_autofree char *missing = describe_gaps(gaps, zone);
    sink_finding(sink, is_outside ? FINDING_WARN : FINDING_NOTE, "recorded",
                 "%sthe recording runs from %s%s",
                 is_outside ? "nothing was recorded in that period; " : answer, extent, missing);
    guint unnamed = gaps->len - MIN(gaps->len, GAPS_NAMED);
    if (unnamed)
        sink_optional_note(sink, NOTE_IF_IN_DOUBT, "gap", "%s earlier %s not listed",
                           format_count(unnamed).text, plural(unnamed, "gap is", "gaps are"));
    for (guint i = unnamed; gaps->len > 1 && i < gaps->len; i++) {
        const Gap *gap = &g_array_index(gaps, Gap, i);
        g_autofree char *times = past_format_period(zone, gap->began, gap->ended);
        sink_optional_note(sink, NOTE_IF_IN_DOUBT, "gap", "there is a gap from %s: %s", times,
                           gap->reason);
    }
}

/* A gap in the period that was asked for makes the answer partial, unless incidents were found and
 * it is shorter than the pause that one of them may have. */
static void check_gaps(const Timeline *timeline, Sink *sink)
{
    gint64 longest = 0;
    for (guint i = 0; i < timeline->gaps->len; i++) {
        const Gap *gap = &g_array_index(timeline->gaps, Gap, i);
        longest = MAX(longest, gap->ended - gap->began);
    }
    if (longest >= (timeline->incidents->len ? INCIDENT_CALM : 1))
        sink_finding(sink, FINDING_REJECTED, "gap",
                     "incidents may be missing, since that period has a gap");
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const char *const *words = request_arguments(context->request);
    g_autofree char *typed = g_strjoinv(" ", (char **)words);
    g_autoptr(GTimeZone) zone = past_zone(context, error);
    if (!zone || !past_need_recording(context, "incidents", error))
        return FALSE;
    Span period;
    g_autoptr(Timeline) timeline =
        past_read_timeline(context, words[0] ? typed : NULL, &period, error);
    if (!timeline)
        return FALSE;
    sink_begin(sink, &(Heading){.columns = INCIDENT_COLUMNS});
    for (guint i = 0; i < timeline->incidents->len; i++)
        if (!incident_add_row(timeline->incidents->pdata[i], TRUE, zone, sink, error))
            return FALSE;
    describe_extent(timeline, period, zone, sink);
    if (words[0])
        check_gaps(timeline, sink);
    return TRUE;
}

const Job INCIDENTS_JOB = {
    .name = "incidents",
    .arguments = "[PERIOD]",
    .arguments_optional = TRUE,
    .group = GROUP_HOT,
    .summary = "list the hot regions and other problems in a recording",
    .details = "A PERIOD is written as 03:10..03:40, 2019-02-13, or 2h for the last two hours.",
    .examples = {{"What happened in this half hour", "-c demo:night 03:10..03:40", NULL},
                 {"Every incident of the night", "-c demo:night", NULL}},
    .options = (const Option[]){ZONE_OPTION, {0}},
    .columns = INCIDENT_COLUMNS,
    .noun = "incident",
    .run = run,
};
