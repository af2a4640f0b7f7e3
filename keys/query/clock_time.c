#include "keys/query/clock_time.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "keys/query/period.h"
#include "keys/query/period_words.h"
#include "keys/query/typed.h"

/* One below the highest, so that the end of a range can be written as `last + 1`. */
#define LAST_INSTANT (G_MAXINT64 - 1)

/* The second group is its offset. */
#define TIME_OF_DAY "^(\\d\\d?(?:时|:\\d\\d(?::\\d\\d(?:\\.\\d{1,3})?)?)) ?([-+]\\d\\d:?\\d\\d)?$"

typedef struct {
    GTimeZone *zone;
    gint64 now;
    GError **error;
} Reader;

gboolean clock_time_duration(const char *text, gint64 *milliseconds)
{
    static const char units[] = "smhd";
    static const double seconds[] = {1, 60, 60 * 60, 24 * 60 * 60};
    if (!g_regex_match_simple("^[0-9]{1,9}(\\.[0-9]+)?[smhd]\\z", text, 0, 0))
        return FALSE;
    const char *unit = strchr(units, text[strlen(text) - 1]);
    *milliseconds = llround(g_ascii_strtod(text, NULL) * seconds[unit - units] * 1000);
    return TRUE;
}

static gboolean read_period(const Reader *reader, const char *text, Span *span, GError **error)
{
    Period period;
    if (!period_parse_typed(text, &(PeriodReader){.zone = reader->zone, .now = reader->now},
                            &period, error))
        return FALSE;
    *span = period.span;
    return TRUE;
}

/* With a `direction` of -1, the last such time that begins at or before `from`. With 1, the first
 * that ends at or after it. It takes an offset only where it needs one, since 03:10-04:00 is more
 * likely to be meant as a range. */
static gboolean read_time_of_day(const Reader *reader, const char *clock, const char *offset,
                                 gint64 from, int direction, Span *span)
{
    g_autoptr(GString) dated = g_string_new("2000-01-01 ");
    Period time;
    if (!period_parse(g_string_append(dated, clock)->str, calendar_utc(), &time, NULL))
        return user_fail(reader->error, "'%s' is not a time of day, from 00:00 to 23:59:59", clock);
    Civil civil = calendar_civil(reader->zone, from);
    for (TimeUnit unit = UNIT_HOUR; unit < UNIT_COUNT; unit++)
        civil.part[unit] = time.from.civil.part[unit];
    calendar_span(reader->zone, &civil, time.from.unit, span);
    if (direction < 0 ? span->first > from : span->last < from) {
        Span day = calendar_span_at(reader->zone, from, UNIT_DAY);
        civil = calendar_civil(reader->zone, direction < 0 ? day.first - 1 : day.last + 1);
    }
    calendar_append(g_string_truncate(dated, 0), &civil, UNIT_DAY);
    g_string_append_printf(dated, "T%s", clock);
    if (*offset && read_period(reader, dated->str, span, NULL))
        return user_fail(reader->error,
                         "'%s%s' is not a time; write a range as 03:10..03:40, and an offset "
                         "after a date, as in %s%s",
                         clock, offset, dated->str, offset);
    return read_period(reader, g_string_append(dated, offset)->str, span, reader->error);
}

/* `start` is that of the range that `text` ends, or NULL. */
static gboolean read_end(const Reader *reader, const char *text, const gint64 *start, Span *span)
{
    gint64 duration = 0;
    if (clock_time_duration(text, &duration)) {
        span->first = span->last = MAX(reader->now - duration, 0);
        return TRUE;
    }
    g_auto(GStrv) clock = g_regex_split_simple(TIME_OF_DAY, text, 0, 0);
    if (clock[1])
        return read_time_of_day(reader, clock[1], clock[2], start ? *start : reader->now,
                                start ? 1 : -1, span);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GString) period = g_string_new(text);
    period_words_drop_nanos(period);
    if (read_period(reader, period->str, span, &failure))
        return TRUE;
    if (period_resembles(text))
        return user_fail(reader->error, "%s", failure->message);
    return user_fail(reader->error,
                     "'%s' is not a time; write 2h, 03:10..03:40, yesterday, 2019-02-13 or "
                     "2019-02-13T12:00Z",
                     text);
}

gboolean clock_time_parse(const char *text, GTimeZone *zone, gint64 now, Span *span, GError **error)
{
    const Reader reader = {zone, now, error};
    g_autofree char *normal = typed_normalise(text);
    g_autoptr(GString) plain = g_string_new(normal);
    period_words_replace_near(plain, zone, now);
    period_words_simplify(plain);
    char *typed = plain->str;
    char *dots = strstr(typed, "..");
    if (dots)
        *dots = '\0';
    const char *to = dots ? g_strstrip(dots + 2) : "";
    const char *from = g_strstrip(typed);
    if ((!*from && !*to) || strstr(to, ".."))
        return user_fail(error, "'%s' is not a time, or a range such as 03:10..03:40", text);

    Span first = {0};
    Span last = {0, LAST_INSTANT};
    if ((*from && !read_end(&reader, from, NULL, &first)) ||
        (*to && !read_end(&reader, to, *from ? &first.first : NULL, &last)))
        return FALSE;
    gint64 duration = 0;
    if (!dots)
        last.last = clock_time_duration(from, &duration) ? now : first.last;
    *span = (Span){MAX(first.first, 0), last.last};
    if (span->last < 0)
        return user_fail(error, "'%s' is before 1970, where HBase's timestamps begin", text);
    return span->first <= span->last ||
           user_fail(error, "the range '%s' ends before it starts", text);
}
