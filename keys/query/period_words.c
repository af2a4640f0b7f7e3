#include "keys/query/period_words.h"

#include <string.h>

#include "keys/query/typed.h"

static const gint64 DAY = G_TIME_SPAN_DAY / 1000;

static const struct {
    const char *words; /* with | between them */
    TimeUnit unit;
    int steps; /* from the present one */
    gboolean is_week;
} NEAR[] = {
    {"today|今天|今日|本日", UNIT_DAY, 0, FALSE},
    {"yesterday|昨天|昨日", UNIT_DAY, -1, FALSE},
    {"前天", UNIT_DAY, -2, FALSE},
    {"tomorrow|明天|明日", UNIT_DAY, 1, FALSE},
    {"this week|本周|这周|本星期|这个星期", UNIT_DAY, 0, TRUE},
    {"last week|上周|上星期|上个星期", UNIT_DAY, -7, TRUE},
    {"this month|本月|这个月|这月|当月", UNIT_MONTH, 0, FALSE},
    {"上上个月|上上月", UNIT_MONTH, -2, FALSE},
    {"last month|上个月|上月", UNIT_MONTH, -1, FALSE},
    {"next month|下个月|下月", UNIT_MONTH, 1, FALSE},
    {"this year|今年|本年", UNIT_YEAR, 0, FALSE},
    {"last year|去年", UNIT_YEAR, -1, FALSE},
    {"前年", UNIT_YEAR, -2, FALSE},
    {"next year|明年", UNIT_YEAR, 1, FALSE},
};

/* Most periods have none, and need no regular expression. */
static gboolean has_words(const GString *text)
{
    return text->str[strspn(text->str, G_CSET_DIGITS "-+/.: TZ")] != '\0';
}

/* A Chinese word becomes a Chinese date, so that more can follow it, as in 去年3月. */
static void append_near(GString *out, GTimeZone *zone, gint64 instant, TimeUnit unit, int steps,
                        gboolean in_chinese)
{
    static const char *const marks[] = {"年", "月", "日"};
    for (int i = 0; i < ABS(steps); i++) {
        Span span = calendar_span_at(zone, instant, unit);
        instant = steps < 0 ? span.first - 1 : span.last + 1;
    }
    Civil civil = calendar_civil(zone, instant);
    for (TimeUnit u = UNIT_YEAR; in_chinese && u <= MIN(unit, UNIT_DAY); u++)
        g_string_append_printf(out, "%d%s", civil.part[u], marks[u]);
    if (!in_chinese)
        calendar_append(out, &civil, unit);
}

void period_words_replace_near(GString *text, GTimeZone *zone, gint64 now)
{
    /* 1 January 1970 was a Thursday, and a week begins on Monday. */
    int weekday = (int)((calendar_wall(zone, now) / DAY + 3) % 7);
    for (gsize i = 0; i < G_N_ELEMENTS(NEAR) && has_words(text); i++) {
        g_auto(GStrv) words = g_strsplit(NEAR[i].words, "|", -1);
        int steps = NEAR[i].steps - (NEAR[i].is_week ? weekday : 0);
        for (char **word = words; *word; word++) {
            for (char *at; (at = strcasestr(text->str, *word));) {
                g_autoptr(GString) date = g_string_new(NULL);
                append_near(date, zone, now, NEAR[i].unit, steps, !g_ascii_isalpha(**word));
                if (NEAR[i].is_week)
                    append_near(g_string_append(date, ".."), zone, now, UNIT_DAY, steps + 6, FALSE);
                gssize place = at - text->str;
                g_string_insert(g_string_erase(text, place, (gssize)strlen(*word)), place,
                                date->str);
            }
        }
    }
}

/* 二〇一九 is read digit by digit, and 二十一 by its tens. */
static gboolean append_numeral(const GMatchInfo *match, GString *out, gpointer unused G_GNUC_UNUSED)
{
    static const gunichar digits[] = U"〇一二三四五六七八九";
    g_autofree char *numeral = g_match_info_fetch(match, 0);
    for (const char *at = numeral; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        for (int digit = 0; digit < 10; digit++)
            if (c == digits[digit])
                g_string_append_c(out, (char)('0' + digit));
        if (c == U'十' && at == numeral)
            g_string_append_c(out, '1');
        if (c == U'十' && !*g_utf8_next_char(at))
            g_string_append_c(out, '0');
    }
    return FALSE;
}

/* The groups are the hour, what follows it, and the letter of am or pm. */
static gboolean append_hour(const GMatchInfo *match, GString *out, gpointer unused G_GNUC_UNUSED)
{
    g_autofree char *digits = g_match_info_fetch(match, 1);
    g_autofree char *rest = g_match_info_fetch(match, 2);
    g_autofree char *half = g_match_info_fetch(match, 3);
    int hour =
        (int)g_ascii_strtoll(digits, NULL, 10) % 12 + (g_ascii_tolower(*half) == 'p' ? 12 : 0);
    g_string_append_printf(out, "%d%s", hour, rest);
    return FALSE;
}

#define CLOCK_REST "((?::\\d\\d(?:\\.\\d+)?)+|时)"

/* They are applied in this order. */
static const struct {
    const char *pattern;
    const char *replacement;
    GRegexEvalCallback append; /* in place of a replacement */
} RULES[] = {
    {"零", .replacement = "〇"},
    {"两(?=[点时])", .replacement = "二"},
    {"(?:[一二三四五]?十[一二三四五六七八九]?|[〇一二三四五六七八九]+)(?=[年月日号点时分秒到至])",
     .append = append_numeral},
    {"月份", .replacement = "月"},
    {"^(?:从|自|from ) ?", .replacement = ""},
    {" ?(?:至今$|[到至~〜]|。。| to |(?<=[年月日号]) ?-(?= ?\\d)|(?<=\\d)-(?=\\d\\d?[月日号])) ?",
     .replacement = ".."},
    {"^(\\d{4} ?年 ?\\d\\d? ?月)(.*\\.\\.)(?=\\d\\d?[日号])", .replacement = "\\1\\2\\1"},
    {"^(\\d{4} ?年)(.*\\.\\.)(?=\\d\\d?月)", .replacement = "\\1\\2\\1"},
    {"(?<=\\d)[点时]半", .replacement = ":30"},
    {"(?<=\\d)点钟?", .replacement = "时"},
    {"(?<=[时分])(?=\\d(?!\\d))", .replacement = "0"},
    {"时(\\d\\d)分(\\d\\d)秒", .replacement = ":\\1:\\2"},
    {"时(\\d\\d)分?", .replacement = ":\\1"},
    {" ?(?:上午|早上|凌晨) ?(\\d\\d?)" CLOCK_REST, .replacement = " \\1\\2 am"},
    {" ?(?:下午|晚上(?!12)) ?(\\d\\d?)" CLOCK_REST, .replacement = " \\1\\2 pm"},
    {"(?<![\\d:])(0?[1-9]|1[0-2])" CLOCK_REST " ?([ap])\\.?m(?:\\.(?!\\.))?",
     .append = append_hour},
};

void period_words_simplify(GString *text)
{
    static GRegex *compiled[G_N_ELEMENTS(RULES)];
    for (gsize i = 0; i < G_N_ELEMENTS(RULES) && has_words(text); i++) {
        const GRegex *regex = typed_regex(&compiled[i], RULES[i].pattern);
        g_autofree char *replaced =
            RULES[i].append
                ? g_regex_replace_eval(regex, text->str, -1, 0, 0, RULES[i].append, NULL, NULL)
                : g_regex_replace(regex, text->str, -1, 0, RULES[i].replacement, 0, NULL);
        g_string_assign(text, replaced);
    }
}

void period_words_drop_nanos(GString *text)
{
    const char *clock = strchr(text->str, ':');
    const char *point = clock ? strchr(clock, '.') : NULL;
    gsize digits = point ? strspn(point + 1, G_CSET_DIGITS) : 0;
    if (digits > 3)
        g_string_erase(text, point + 4 - text->str, (gssize)digits - 3);
}
