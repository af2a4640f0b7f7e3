/* Times on the clock of the person who asks. */
#include "keys/query/clock_time.h"

#include <string.h>

static gint64 instant(const char *iso)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(iso, NULL);
    g_assert_nonnull(time);
    return g_date_time_to_unix(time) * 1000 + g_date_time_get_microsecond(time) / 1000;
}

/* In Berlin it is 03:20, on the day after the clocks went from 02:00 to 03:00. */
#define NOW "2019-04-01T01:20:00Z"

static gboolean parse(const char *text, Span *span, GError **error)
{
    g_autoptr(GTimeZone) zone = calendar_zone_parse("Europe/Berlin", NULL);
    return clock_time_parse(text, zone, instant(NOW), span, error);
}

static void test_forms(void)
{
    /* The text, its first instant, and its last. */
    static const char *const cases[][3] = {
        {"2h", "2019-03-31T23:20:00Z", NOW},
        {"1.5m", "2019-04-01T01:18:30Z", NOW},
        {"999999d", "1970-01-01T00:00:00Z", NOW},
        {"2d..90s", "2019-03-30T01:20:00Z", "2019-04-01T01:18:30Z"},
        {"03:10", "2019-04-01T01:10:00Z", "2019-04-01T01:10:59.999Z"},
        {"03:10..03:40", "2019-04-01T01:10:00Z", "2019-04-01T01:40:59.999Z"},
        {"3:30 .. 03:40:05", "2019-03-31T01:30:00Z", "2019-03-31T01:40:05.999Z"},
        {"23:50..00:10", "2019-03-31T21:50:00Z", "2019-03-31T22:10:59.999Z"},
        {"2019-03-30 23:00..03:30", "2019-03-30T22:00:00Z", "2019-03-31T01:30:59.999Z"},
        {"2019-03-31 02:30+01:00", "2019-03-31T01:30:00Z", "2019-03-31T01:30:59.999Z"},
        {"2018-10-28 00:00..02:30+02:00", "2018-10-27T22:00:00Z", "2018-10-28T00:30:59.999Z"},
        {"2018-10-28 02+01:00", "2018-10-28T01:00:00Z", "2018-10-28T01:59:59.999Z"},
        {"2018-10-28", "2018-10-27T22:00:00Z", "2018-10-28T22:59:59.999Z"},
        {"昨天23点到1点", "2019-03-31T21:00:00Z", "2019-03-31T23:59:59.999Z"},
        {"2019年1月到2月", "2018-12-31T23:00:00Z", "2019-02-28T22:59:59.999Z"},
        {"..03:30", "1970-01-01T00:00:00Z", "2019-03-31T01:30:59.999Z"},
        {"yesterday", "2019-03-30T23:00:00Z", "2019-03-31T21:59:59.999Z"},
        {"2019-02", "2019-01-31T23:00:00Z", "2019-02-28T22:59:59.999Z"},
        {"1970", "1970-01-01T00:00:00Z", "1970-12-31T22:59:59.999Z"},
        {"2019-02-13T12:00Z", "2019-02-13T12:00:00Z", "2019-02-13T12:00:59.999Z"},
        {"20190213T120005+0800", "2019-02-13T04:00:05Z", "2019-02-13T04:00:05.999Z"},
        {"2019-02-13T12:00:05.123456-05:30..2019-02-14 01:00+01", "2019-02-13T17:30:05.123Z",
         "2019-02-14T00:00:59.999Z"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        Span span = {0};
        g_test_message("%s", cases[i][0]);
        parse(cases[i][0], &span, &error);
        g_assert_no_error(error);
        g_assert_cmpint(span.first, ==, instant(cases[i][1]));
        g_assert_cmpint(span.last, ==, instant(cases[i][2]));
    }
}

static void test_open_end(void)
{
    Span span = {0};
    g_assert_true(parse("03:00..", &span, NULL));
    g_assert_cmpint(span.first, ==, instant("2019-04-01T01:00:00Z"));
    g_assert_cmpint(span.last + 1, ==, G_MAXINT64);
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"", "not a time"},
        {"..", "not a time"},
        {"3h..2h..1h", "not a time"},
        {"2w", "write 2h"},
        {"24:00", "not a time of day"},
        {"1h..2h", "ends before it starts"},
        {"2019-02-30", "the day must be"},
        {"2019-03-31 02:30", "skipped"},
        {"2019-03-30 23:00..02:30", "skipped"},
        {"2018-10-28 02:30", "2018-10-28T02:30+02:00 or 2018-10-28T02:30+01:00"},
        {"2018-10-28 00:00..02:30", "happens twice"},
        {"03:10-03:40", "write a range as"},
        {"2019-02-13 10:00-12:00", "with an offset, or a range"},
        {"2019-02-13T12:00+99:00", "unknown zone"},
        {"1969-12-31 12:00:00", "before 1970"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_test_message("%s", cases[i][0]);
        g_assert_false(parse(cases[i][0], &(Span){0}, &error));
        g_assert_nonnull(strstr(error->message, cases[i][1]));
    }
    g_assert_null(calendar_zone_parse("GMT+8", NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/clock-time/forms", test_forms);
    g_test_add_func("/clock-time/open-end", test_open_end);
    g_test_add_func("/clock-time/refusals", test_refusals);
    return g_test_run();
}
