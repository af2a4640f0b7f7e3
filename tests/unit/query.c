/* Phones and periods as people type them. */
#include "keys/query/query.h"

#include <string.h>

#include "keys/schemes/builtin.h"

typedef struct {
    const char *typed;
    const char *expected;
} Example;

static const gint64 NOW = 1551371400000; /* 2019-03-01 00:30 in China, and February in UTC */

/* How the line is read under `calls`, or "error: " and the reason. */
static char *reading_of(const char *line)
{
    g_autoptr(Scheme) scheme = builtin_scheme_parse("calls", NULL, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Query) query = query_from_line(scheme, line, NOW, &error);
    return query ? query_describe(scheme, query) : g_strconcat("error: ", error->message, NULL);
}

static void test_phones(void)
{
    static const Example examples[] = {
        {"13112341234", "13112341234"},
        {"131 1234 1234", "13112341234"},
        {"131-1234-1234", "13112341234"},
        {"+86 13112341234", "13112341234"},
        {"0086 131 1234 1234", "13112341234"},
        {"(131) 12341234", "13112341234"},
        {"１３１１２３４１２３４", "13112341234"},
        {"131\u00A01234\u20131234\u202C", "13112341234"},
        {"+44 20 7946 0000", "00442079460000"},
        {"010-12345678", "01012345678"},
        {"8613112341234", "8613112341234"},
        {"10086", "10086"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *line = g_strconcat(examples[i].typed, " 2019-02", NULL);
        g_autofree char *want = g_strdup_printf("phone %s, month 2019-02", examples[i].expected);
        g_autofree char *reading = reading_of(line);
        g_assert_cmpstr(reading, ==, want);
    }
}

static void test_periods(void)
{
    static const Example examples[] = {
        {"201902", "month 2019-02"},
        {"2019/2", "month 2019-02"},
        {"2019.02", "month 2019-02"},
        {"2019年2月", "month 2019-02"},
        {"Feb 2019", "month 2019-02"},
        {"february 2019", "month 2019-02"},
        {"２０１９－０２", "month 2019-02"},
        {"2019", "year 2019"},
        {"2020-02-29", "day 2020-02-29"},
        {"2019-02-13 12:12:12", "time 2019-02-13 12:12:12"},
        {"2019-02-13T12:12", "time 2019-02-13 12:12"},
        {"today", "day 2019-03-01"},
        {"Yesterday", "day 2019-02-28"},
        {"yesterday 23:30..today", "range 2019-02-28 23:30..2019-03-01"},
        {"2019-02..", "range 2019-02.."},
        {"..2019-02", "range ..2019-02"},
        {"time>2019-02", "range 2019-03.."},
        {"time >= yesterday", "range 2019-02-28.."},
        {"time<2019-02-01 12:00 time>=2019", "range 2019..2019-02-01 11:59"},
        {"2019 dur>60", "year 2019, dur 61.."},
        {"2019 dur <= 60 dur> 5", "year 2019, dur 6..60"},
        {"2019 dur=..9 peer>=100", "year 2019, peer 100.., dur ..9"},
        {"2019 dur＞60", "year 2019, dur 61.."},
        {"2019 ｄｕｒ＞＝６０ dur ＜ 90", "year 2019, dur 60..89"},
        {"2019 dur≥60 and dur≤90", "year 2019, dur 60..90"},
        {"2019 dur》60", "year 2019, dur 61.."},
        {"2019 被叫＝10086 flag = 1", "year 2019, peer 10086, flag 1"},
        {"flag=1 2019", "year 2019, flag 1"},
        {"time=Feb 2019", "month 2019-02"},
        {"time>=last month", "range 2019-02.."},
        {"2019年2月份", "month 2019-02"},
        {"二〇一九年十二月二十一日", "day 2019-12-21"},
        {"2019年十月", "month 2019-10"},
        {"2019年1月到3月", "range 2019-01..2019-03"},
        {"从2019年1月份至3月份", "range 2019-01..2019-03"},
        {"2019年1到3月", "range 2019-01..2019-03"},
        {"2019年1-3月", "range 2019-01..2019-03"},
        {"2018年12月 - 2019年3月", "range 2018-12..2019-03"},
        {"2019年2月1日至15日", "range 2019-02-01..2019-02-15"},
        {"2019年1月5号到2月2号", "range 2019-01-05..2019-02-02"},
        {"2019-01～2019-03", "range 2019-01..2019-03"},
        {"from Jan 2019 to Mar 2019", "range 2019-01..2019-03"},
        {"2019年2月至今", "range 2019-02.."},
        {"2019-02-13 10:00..12:30", "range 2019-02-13 10:00..2019-02-13 12:30"},
        {"2019-02-13 3:05 pm", "time 2019-02-13 15:05"},
        {"2019年2月13日3点5分7秒", "time 2019-02-13 03:05:07"},
        {"今天", "day 2019-03-01"},
        {"昨天", "day 2019-02-28"},
        {"前天到今天", "range 2019-02-27..2019-03-01"},
        {"昨天上午10点到下午三点半", "range 2019-02-28 10..2019-02-28 15:30"},
        {"本月", "month 2019-03"},
        {"上个月", "month 2019-02"},
        {"上上个月", "month 2019-01"},
        {"上个月5号", "day 2019-02-05"},
        {"去年3月到5月", "range 2018-03..2018-05"},
        {"上周", "range 2019-02-18..2019-02-24"},
        {"this week", "range 2019-02-25..2019-03-03"},
        {"2019-02-13T12:00Z", "time 2019-02-13T12:00+00:00"},
        {"time>2019-02-13 12:00 -05:30", "range 2019-02-13T12:01-05:30.."},
        {"9999-12-31", "day 9999-12-31"},
        {"time>2099", "range 2100.."},
        {"time<1600", "range ..1599"},
        {"2018-12..2019-03", "range 2018-12..2019-03"},
        {"2019-02 flag=1 callee=+8618998769876", "month 2019-02, peer 18998769876, flag 1"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *line = g_strconcat("13112341234 ", examples[i].typed, NULL);
        g_autofree char *want = g_strconcat("phone 13112341234, ", examples[i].expected, NULL);
        g_autofree char *reading = reading_of(line);
        g_assert_cmpstr(reading, ==, want);
    }
}

static void test_bare_year(void)
{
    static const Example examples[] = {
        {"131 1234 2019", "phone 13112342019, at any time"},
        {"131 1234 1234, 2019", "phone 13112341234, year 2019"},
        {"2019-02", "month 2019-02"},
        {"176_13112341234_2019-02-13 12:12:12", "the row key 176_13112341234_2019-02-13 12:12:12"},
        {"'007_13112341234_2019-02-13 12:12:12'",
         "the row key 007_13112341234_2019-02-13 12:12:12"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *reading = reading_of(examples[i].typed);
        g_assert_cmpstr(reading, ==, examples[i].expected);
    }
}

static void test_refusals(void)
{
    static const Example examples[] = {
        {"13112341234 2019-13", "the month must be from 1 to 12"},
        {"13112341234 2019-02-29", "the day must be from 1 to 28"},
        {"13112341234 1969-12", "the year must be from 1970 to 2099"},
        {"13112341234 01/02/2019", "the day or the month first"},
        {"13112341234 2019-03..2019-02", "ends before it starts"},
        {"13112341234 time=..", "needs a start and an end"},
        {"13112341234 dur>5 dur>6", "given twice"},
        {"13112341234 dur>5 dur<6", "within both limits"},
        {"13112341234 flag>1", "no value of flag is > 1"},
        {"13112341234 dur>9223372036854775807", "no value of dur"},
        {"13112341234 dur>1.5", "whole number"},
        {"13112341234 dru>5", "no field 'dru'"},
        {"13112341234 time>2018..2019", "one period"},
        {"13112341234 dur!=5", "cannot use !="},
        {"13112341234 dur<>5", "cannot use <>"},
        {"13112341234 dur>5 or flag=1", "cannot use 'or'"},
        {"13112341234 dur=60 70", "'70' is not a period"},
        {"13112341234 peer=10086,10010", "one value"},
        {"13112341234 2019年11月到2月", "ends before it starts"},
        {"13112341234 2019-02-13 10:00-12:00", "with an offset, or a range"},
        {"row-key=176_131", "not a row key"},
        {"131 1234 1234 2019", "Put a comma before a year"},
        {"131x2341234 2019-02", "phone"},
        {"13112341234 2019-02 flag=2", "from 0 to 1"},
        {"13112341234 2019-02 colour=1", "no field 'colour'"},
        {"phone=13112341234 caller=13112341235", "given twice"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *reading = reading_of(examples[i].typed);
        if (!g_str_has_prefix(reading, "error: ") || !strstr(reading, examples[i].expected))
            g_test_fail_printf("%s: %s", examples[i].typed, reading);
    }
}

static void test_whole_units(void)
{
    g_autoptr(GTimeZone) china = g_time_zone_new_identifier("+08:00");
    g_autoptr(GTimeZone) berlin = g_time_zone_new_identifier("Europe/Berlin");
    Period period;
    g_assert_true(period_parse("2019-02", china, &period, NULL));
    g_assert_cmpint(period.span.first, ==, 1548950400000);
    g_assert_cmpint(period.span.last, ==, 1551369599999);
    g_assert_true(period_parse("2019-10-27", berlin, &period, NULL));
    g_assert_cmpint(period.span.last + 1 - period.span.first, ==, 25 * 3600000L);
    g_assert_false(period_parse("2019-03-31 02:30", berlin, &period, NULL));
}

static void test_change_of_clocks(void)
{
    g_autoptr(GTimeZone) york = g_time_zone_new_identifier("America/New_York");
    const gint64 back = 1762063200000; /* 2025-11-02 06:00 UTC, when 02:00 became 01:00 */
    const gint64 minute = 60000;
    Period period;
    g_assert_false(period_parse("2025-11-02 01:30", york, &period, NULL));
    g_assert_false(period_parse("2025-11-02 00..2025-11-02 01", york, &period, NULL));
    g_assert_true(period_parse("2025-11-02 01:45-04:00..01:15-05:00", york, &period, NULL));
    g_assert_cmpint(period.span.first, ==, back - 15 * minute);
    g_assert_cmpint(period.span.last + 1, ==, back + 16 * minute);

    /* Each step begins where the last one ended, and reads back. */
    g_assert_true(period_parse("2025-11-02 02:00", york, &period, NULL));
    for (int i = 0; i < 130; i++) {
        gint64 first = period.span.first;
        g_assert_true(period_step(&period, york, -1));
        g_autoptr(GString) text = g_string_new(NULL);
        period_append(text, &period);
        g_assert_true(period_parse(text->str, york, &period, NULL));
        g_assert_cmpint(period.span.first, ==, first - minute);
        g_assert_cmpint(period.span.last, ==, first - 1);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/query/phones", test_phones);
    g_test_add_func("/query/periods", test_periods);
    g_test_add_func("/query/bare-year", test_bare_year);
    g_test_add_func("/query/refusals", test_refusals);
    g_test_add_func("/query/whole-units", test_whole_units);
    g_test_add_func("/query/change-of-clocks", test_change_of_clocks);
    return g_test_run();
}
