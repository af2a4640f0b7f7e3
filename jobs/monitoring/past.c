#include "jobs/monitoring/past.h"

#include <string.h>

#include "base/error.h"
#include "base/format.h"
#include "keys/query/clock_time.h"

enum {
    EPOCH_DIGITS = 13,
    /* A recording that is being written ends a little before now. */
    NEAR_THE_END = 15000,
};

GTimeZone *past_zone(const Context *context, GError **error)
{
    return calendar_zone_parse(OPTIONS_OF(context->request, PastOptions)->zone, error);
}

gboolean past_parse_time(const char *text, GTimeZone *zone, gint64 recording_end, Span *span,
                         GError **error)
{
    if (strlen(text) == EPOCH_DIGITS && strspn(text, G_CSET_DIGITS) == EPOCH_DIGITS) {
        span->first = span->last = g_ascii_strtoll(text, NULL, 10);
        return TRUE;
    }
    gboolean is_time_of_day = strchr(text, ':') && !text[strspn(text, G_CSET_DIGITS ":. +-")];
    gint64 now = is_time_of_day && recording_end ? recording_end + NEAR_THE_END : calendar_now();
    return clock_time_parse(text, zone, now, span, error);
}

gboolean past_parse_period(const char *text, GTimeZone *zone, Span *span, GError **error)
{
    if (!past_parse_time(text, zone, 0, span, error))
        return FALSE;
    if (!calendar_covers(span->last + (span->last < G_MAXINT64)))
        span->last = calendar_now();
    return span->first <= span->last ||
           user_fail(error, "'%s' has no end, and has not begun yet", text);
}

char *past_format_time(GTimeZone *zone, gint64 time)
{
    GString *text = g_string_new(NULL);
    calendar_append_instant(text, zone, time - time % 1000);
    return g_string_free(text, FALSE);
}

char *past_format_period(GTimeZone *zone, gint64 began, gint64 ended)
{
    g_autofree char *first = past_format_time(zone, began);
    g_autofree char *last = past_format_time(zone, ended);
    gsize date = strcspn(first, " ") + 1;
    return g_strconcat(first, " to ", last + (strncmp(first, last, date) == 0 ? date : 0), NULL);
}

/* As a moment, 2h is two hours ago, and not the last two hours. */
static Span as_moment(const char *text, Span period)
{
    gint64 duration = 0;
    return clock_time_duration(text, &duration) ? (Span){period.first, period.first} : period;
}

gboolean past_check_within(const char *text, Span period, const Timeline *timeline, GTimeZone *zone,
                           GError **error)
{
    period = as_moment(text, period);
    if (!timeline->ended ||
        (period.last >= timeline->began && period.first <= timeline->ended + NEAR_THE_END))
        return TRUE;
    g_autofree char *extent = past_format_period(zone, timeline->began, timeline->ended);
    return user_fail(error, "'%s' is outside the recording, which runs from %s", text, extent);
}

gboolean past_need_recording(Context *context, const char *what, GError **error)
{
    if (!context_need_source(context, error))
        return FALSE;
    if (!past_has_timeline(context->source))
        return user_fail(error,
                         "%s needs a recording, and %s is not one; `rowscope record FILE` makes "
                         "one, and -c file:FILE opens it",
                         what, context->source->label);
    return !context->request->shared.table || context_need_table(context, error);
}

Timeline *past_read_timeline(const Context *context, const char *text, Span *period, GError **error)
{
    Source *source = context->source;
    *period = PAST_ALL;
    if (text) {
        g_autoptr(GTimeZone) zone = past_zone(context, error);
        g_autoptr(Timeline) extent =
            zone ? source->past->timeline(source, NULL, PAST_NOTHING, error) : NULL;
        if (!extent || !past_parse_time(text, zone, extent->ended, period, error))
            return NULL;
    }
    return source->past->timeline(source, context->table, *period, error);
}

static gboolean find_time(const Context *context, const char *text, gint64 *time, GError **error)
{
    Span span;
    g_autoptr(Timeline) timeline = past_read_timeline(context, text, &span, error);
    g_autoptr(GTimeZone) zone = past_zone(context, NULL);
    if (!timeline || !past_check_within(text, span, timeline, zone, error))
        return FALSE;
    span = as_moment(text, span);
    gint64 first = MAX(span.first, timeline->began);
    *time = first;
    for (guint i = 0; i < timeline->gaps->len; i++)
        if (g_array_index(timeline->gaps, Gap, i).began <= *time)
            *time = MAX(*time, g_array_index(timeline->gaps, Gap, i).ended);
    if (*time > span.last || *time >= timeline->ended)
        *time = first;
    return TRUE;
}

PastMoment *past_read_moment(const Context *context, const char *text, GError **error)
{
    PastRequest request = {.table = context->table, .time = PAST_LATEST};
    if (text && !find_time(context, text, &request.time, error))
        return NULL;
    return context->source->past->replay(context->source, &request, error);
}

static void describe_moment(const Context *context, const PastMoment *past, Sink *sink)
{
    g_autoptr(GTimeZone) zone = past_zone(context, NULL);
    g_autofree char *period = past_format_period(zone, past->began, past->ended);
    if (past->load->problem)
        sink_finding(sink, FINDING_NOTE, "gap", "the recording has a gap from %s", period);
    else if (past->is_thinned)
        sink_optional_note(sink, NOTE_IF_ALONE, "recorded",
                           "the recording keeps only the mean and the peak rates from %s", period);
    else
        sink_optional_note(sink, NOTE_IF_ALONE, "recorded", "this was recorded from %s%s", period,
                           OPTIONS_OF(context->request, PastOptions)->at
                               ? ""
                               : "; --at TIME shows another moment");
}

static gboolean take_moment(Context *context, Sink *sink, PastMoment **past, GError **error)
{
    *past = past_read_moment(context, OPTIONS_OF(context->request, PastOptions)->at, error);
    if (!*past)
        return FALSE;
    if (!(*past)->time)
        return user_fail(error, "the recording has no samples yet");
    describe_moment(context, *past, sink);
    g_clear_pointer(&context->watch, watch_unref);
    context->watch = watch_start(context->source, &(MeterOptions){.table = context->table});
    watch_show(context->watch, (*past)->load, (*past)->probes);
    return TRUE;
}

gboolean past_go_to_moment(Context *context, Sink *sink, PastMoment **past, GError **error)
{
    const char *at = OPTIONS_OF(context->request, PastOptions)->at;
    g_autoptr(GTimeZone) zone = past_zone(context, error);
    if (!zone || !context_need_source(context, error))
        return FALSE;
    if (!at && !past_has_timeline(context->source))
        return TRUE;
    if (!past_need_recording(context, "--at", error) ||
        ((at || !context->watch) && !take_moment(context, sink, past, error)))
        return FALSE;
    g_autoptr(Load) load = watch_latest(context->watch);
    if (!*past)
        sink_finding(
            sink, FINDING_NOTE, "recorded",
            "these are the peak rates of the period that is selected in Load, which begins at %s",
            format_date(load->now->time).text);
    if (!context->table)
        return TRUE;
    const TopologyTable *table = topology_table_named(load->topology, context->table);
    if (!table)
        return source_fail_no_table(context->source, context->table, error);
    g_clear_pointer(&context->regions, regions_unref);
    context->regions = regions_ref(table->regions);
    return TRUE;
}
