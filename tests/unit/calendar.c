/* Instants as dates, in all years. */
#include "base/calendar.h"

#include <string.h>

#include "keys/values/types.h"

static const gint64 DAY = 86400000;

static void check_shown(const char *zone_name, gint64 instant, const char *expected)
{
    g_autoptr(GTimeZone) zone = calendar_zone_parse(zone_name, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    calendar_append_exact(text, zone, instant, 0);
    g_assert_cmpstr(text->str, ==, expected);
}

/* As java.util.Date prints them. */
static void test_extremes(void)
{
    check_shown("UTC", 253402300799999, "9999-12-31 23:59:59.999");
    check_shown("UTC", 253402300800000, "10000-01-01 00:00:00");
    check_shown("UTC", -12219292800000, "1582-10-15 00:00:00");
    check_shown("UTC", -12219292800001, "1582-10-04 23:59:59.999");
    check_shown("UTC", -62135769600000, "0001-01-01 00:00:00");
    check_shown("UTC", -62135769600001, "-0001-12-31 23:59:59.999");
    check_shown("UTC", G_MAXINT64, "292278994-08-17 07:12:55.807");
    check_shown("UTC", G_MININT64, "-292269055-12-02 16:47:04.192");
}

static void test_every_month(void)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    gint64 next = -62135769600000;
    for (int months = 12; months < 10000 * 12; months++) {
        const Civil first = {{months / 12, months % 12 + 1, 1}};
        Span span;
        g_assert_true(calendar_span(utc, &first, UNIT_MONTH, &span));
        g_assert_cmpint(span.first, ==, next);
        Civil back = calendar_civil(utc, span.first);
        g_assert_cmpint(memcmp(&back, &first, sizeof first), ==, 0);
        g_assert_cmpint(calendar_civil(utc, span.last).part[UNIT_DAY], ==,
                        calendar_greatest(&first, UNIT_DAY));
        next = span.last + 1;
    }
    g_assert_cmpint(next, ==, 2932897 * DAY);
    g_assert_false(calendar_span(utc, &(Civil){{1582, 10, 10}}, UNIT_DAY, &(Span){0}));
}

static gint64 stored_millis(const char *text)
{
    g_autoptr(GTimeZone) zone = calendar_zone_parse("America/New_York", NULL);
    g_autoptr(GString) bytes = g_string_new(NULL);
    CellType type;
    g_assert_true(cell_type_parse("millis", &type, NULL));
    return cell_type_encode(type, text, zone, bytes, NULL)
               ? bytes_big_endian(bytes_of_string(bytes), TRUE)
               : -1;
}

static void test_repeated_hour(void)
{
    check_shown("America/New_York", 1762057800000, "2025-11-02 00:30:00");
    check_shown("America/New_York", 1762061400000, "2025-11-02 01:30:00-04:00");
    check_shown("America/New_York", 1762065000000, "2025-11-02 01:30:00-05:00");
    g_assert_cmpint(stored_millis("2025-11-02 00:30:00.250"), ==, 1762057800250);
    g_assert_cmpint(stored_millis("2025-11-02 01:30:00-05:00"), ==, 1762065000000);
    g_assert_cmpint(stored_millis("0001-01-01T00:00:00Z"), ==, -62135769600000);
    g_assert_cmpint(stored_millis("2025-11-02 01:30:00"), ==, -1);
    g_assert_cmpint(stored_millis("2025-03-09 02:30:00"), ==, -1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/calendar/extremes", test_extremes);
    g_test_add_func("/calendar/every-month", test_every_month);
    g_test_add_func("/calendar/repeated-hour", test_repeated_hour);
    return g_test_run();
}
