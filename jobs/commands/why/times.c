#include "jobs/commands/why/checks.h"

#include "base/format.h"
#include "jobs/reading/odd_timestamps.h"

/* A row may be written this long after the time in it, as a call is when it ends. */
#define USUAL_DELAY (G_TIME_SPAN_HOUR / 1000)
#define NEAR_PERIOD "in the 14 hours on either side of the period"

/* The rows from `inner` to `outer`, on both sides. Each span holds the period. */
static Page *read_around(WhySearch *search, Span inner, Span outer, GError **error)
{
    const Scheme *scheme = search->context->scheme;
    const Span sides[] = {{outer.first, inner.first - 1}, {inner.last + 1, outer.last}};
    g_autoptr(Page) found = page_new();
    for (gsize side = 0; side < G_N_ELEMENTS(sides); side++) {
        Record other = search->query->record;
        other.known &= scheme->key->fields;
        record_set(&other, scheme->time_field, value_range(sides[side].first, sides[side].last));
        g_autoptr(Page) page = why_read_query(search, &other, FALSE, error);
        if (!page)
            return NULL;
        page_copy_rows(found, page);
        found->more |= page->more;
    }
    page_seal(found);
    return g_steal_pointer(&found);
}

static gboolean stores_clock_time(const Scheme *scheme)
{
    for (guint i = 0; i < scheme->segment_count; i++)
        if (scheme->segments[i]->reversible && expr_uses(scheme->segments[i], "fmt"))
            return TRUE;
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Column *column = &g_array_index(scheme->columns, Column, i);
        if (expr_uses(column->name, "fmt") || expr_uses(column->value, "fmt"))
            return TRUE;
    }
    return FALSE;
}

/* FALSE if the row does not hold one. */
static gboolean time_in(const WhySearch *search, const Row *row, Span *span)
{
    const Scheme *scheme = fit_scheme_for_key(search->context->scheme, row->key, search->arena);
    Decoded decoded;
    decode_row(scheme, row, &(Record){0}, search->arena, &decoded);
    const Value *time = record_get(&decoded.record, scheme->time_field);
    if (time)
        *span = (Span){time->low, time->high};
    return time != NULL;
}

/* A cell's timestamp has no zone, so it can show in which zone the row's own time was written. */
typedef struct {
    guint on_time; /* rows that were written at the time that they hold */
    guint moved;   /* other rows that were written in the period */
    gint64 delay;  /* of the first of those */
} WriteTimes;

static WriteTimes compare_with_timestamps(const WhySearch *search, const Page *rows)
{
    Span period = search->query->period.span;
    WriteTimes times = {0};
    for (guint i = 0; i < rows->rows->len; i++) {
        const Row *row = page_row(rows, i);
        Span held;
        if (row->cell_count == 0 || !time_in(search, row, &held))
            continue;
        gint64 written = row->cells[0].timestamp;
        if (written >= held.first - CLOCK_ERROR && written < held.last + USUAL_DELAY - CLOCK_ERROR)
            times.on_time++;
        else if (written >= period.first && written <= period.last && times.moved++ == 0)
            times.delay = written - held.first;
    }
    return times;
}

/* Returns whether the rows may belong to the period. */
static gboolean report_zone(WhySearch *search, const Page *near)
{
    const char *zone = search->context->scheme->zone_name;
    WriteTimes times = compare_with_timestamps(search, near);
    if (times.on_time * 2 > near->rows->len && times.moved == 0) {
        sink_check(search->sink, FINDING_OK, "other-zone",
                   "the timestamps of the rows " NEAR_PERIOD " agree with the scheme's zone, %s",
                   zone);
        return FALSE;
    }
    g_autoptr(GString) meaning = g_string_new(NULL);
    if (times.moved)
        g_string_printf(meaning,
                        "%s %s written in the period, %s %s the time that the scheme reads in %s. "
                        "Check the writer's zone",
                        format_count(times.moved).text, plural(times.moved, "was", "were"),
                        format_duration(ABS(times.delay)).text,
                        times.delay < 0 ? "before" : "after", zone);
    else
        g_string_printf(
            meaning,
            "the scheme reads times in %s, and the timestamps do not show the writer's zone", zone);
    why_report(search, near->rows,
               (WhyCheck){"other-zone", NEAR_PERIOD, meaning->str, near->more,
                          .is_usual = search->has_rows && times.moved == 0});
    return TRUE;
}

static void report_months(WhySearch *search, const Page *rows)
{
    const Scheme *scheme = search->context->scheme;
    g_autoptr(GString) meaning = g_string_new(NULL);
    Span held;
    g_string_printf(meaning, "so this %s has rows at other times",
                    scheme->fields[search->who].name);
    if (rows->rows->len && time_in(search, page_row(rows, 0), &held)) {
        calendar_append_instant(g_string_append(meaning, ", for example at "), scheme->zone,
                                held.first);
        g_string_append_printf(meaning, " (%s)", scheme->zone_name);
    }
    why_report(search, rows->rows,
               (WhyCheck){"other-month", "in the months before and after the period", meaning->str,
                          rows->more, .is_usual = search->has_rows});
}

gboolean why_other_times(WhySearch *search, GError **error)
{
    if (!why_has_closed_period(search))
        return TRUE;
    const Scheme *scheme = search->context->scheme;
    Span reported = search->query->period.span;
    Span hours = {reported.first - WIDEST_ZONE_OFFSET, reported.last + WIDEST_ZONE_OFFSET};
    Span months = {calendar_span_at(scheme->zone, hours.first - 1, UNIT_MONTH).first,
                   calendar_span_at(scheme->zone, hours.last + 1, UNIT_MONTH).last};
    if (stores_clock_time(scheme)) {
        g_autoptr(Page) near = read_around(search, reported, hours, error);
        if (!near)
            return FALSE;
        if (report_zone(search, near))
            reported = hours;
    } else {
        sink_check(search->sink, FINDING_OK, "other-zone",
                   "the rows hold epoch times, which have no zone; the period was read in %s",
                   scheme->zone_name);
    }
    g_autoptr(Page) others = read_around(search, reported, months, error);
    if (others)
        report_months(search, others);
    return others != NULL;
}
