#include "keys/detect/layout/time_forms.h"

#include <string.h>

#define YEAR ((gint64)31556952000)
/* Below this many bits, a form is believed only for recent years, and never at a key's start. */
#define WEAK_EVIDENCE 3.0

/* The years 2002 to 2039, in all of which an epoch time has the same number of digits. */
static const Span USUAL_YEARS = {1009843200000, 2208988800000};

static const TimeNumber NUMBERS[] = {
    {"dec($)", CODING_DECIMAL, 13, 0, 1, 1, 6.4},
    {"dec($ / 1000)", CODING_DECIMAL, 10, 0, 1, 1000, 5},
    {"dec($,19)", CODING_DECIMAL, 19, 0, 1, 1, 8},
    {"dec($,20)", CODING_DECIMAL, 20, 0, 1, 1, 8},
    {"dec(MAX - $)", CODING_DECIMAL, 19, G_MAXINT64, -1, 1, 16},
    {"dec(MAX - $,20)", CODING_DECIMAL, 20, G_MAXINT64, -1, 1, 16},
    {"dec(MAX - $ / 1000)", CODING_DECIMAL, 19, G_MAXINT64, -1, 1000, 16},
    {"dec(9999999999999 - $)", CODING_DECIMAL, 13, 9999999999999, -1, 1, 5},
    {"dec(9999999999 - $ / 1000)", CODING_DECIMAL, 10, 9999999999, -1, 1000, 2},
    {"dec(99999999 - int(fmt($,\"yyyyMMdd\")))", CODING_DECIMAL, 8, 99999999, -1, 0, 10},
    {"dec(99999999999999 - int(fmt($,\"yyyyMMddHHmmss\")))", CODING_DECIMAL, 14, 99999999999999, -1,
     0, 15},
    {"dec(MAX - int(fmt($,\"yyyyMMddHHmmss\")))", CODING_DECIMAL, 19, G_MAXINT64, -1, 0, 16},
    {"fmt($,\"yyMMddHHmmss\")", CODING_DECIMAL, 12, 20000000000000, 1, 0, 9},
    {"rev(dec($))", CODING_REVERSED_DECIMAL, 13, 0, 1, 1, 5},
    {"rev(dec($ / 1000))", CODING_REVERSED_DECIMAL, 10, 0, 1, 1000, 3},
    {"hex(be($,8))", CODING_HEX, 16, 0, 1, 1, 10},
    {"hex(be(MAX - $,8))", CODING_HEX, 16, G_MAXINT64, -1, 1, 12},
    {"hex(be($ / 1000,4))", CODING_HEX, 8, 0, 1, 1000, 2},
    {"be($,8)", CODING_BYTES, 8, 0, 1, 1, 9},
    {"be(MAX - $,8)", CODING_BYTES, 8, G_MAXINT64, -1, 1, 12},
    {"be($ + MIN,8)", CODING_BYTES, 8, G_MININT64, 1, 1, 12},
    {"be(0 - $,8)", CODING_BYTES, 8, 0, -1, 1, 12},
    {"be($ / 1000,8)", CODING_BYTES, 8, 0, 1, 1000, 6},
    {"be(MAX - $ / 1000,8)", CODING_BYTES, 8, G_MAXINT64, -1, 1000, 8},
    {"be($ / 1000 + MIN,8)", CODING_BYTES, 8, G_MININT64, 1, 1000, 8},
    {"be($,6)", CODING_BYTES, 6, 0, 1, 1, 3},
    {"be($ / 1000,4)", CODING_BYTES, 4, 0, 1, 1000, 5},
    {"be(0x7fffffff - $ / 1000,4)", CODING_BYTES, 4, G_MAXINT32, -1, 1000, 2},
    {"be(int(fmt($,\"yyyyMMdd\")),4)", CODING_BYTES, 4, 0, 1, 0, 8},
    {"be(int(fmt($,\"yyyyMMddHHmmss\")),8)", CODING_BYTES, 8, 0, 1, 0, 10},
};

/* The units of a date that is written out. */
static const struct {
    const char *letters;
    const char *marks; /* that may stand before it */
    double evidence;   /* of a date that ends with it */
} UNITS[UNIT_COUNT] = {
    {"yyyy", "", 0},       {"MM", "-/._", 8},   {"dd", "-/._", 12},   {"HH", " T_-/.:", 13.5},
    {"mm", ":-_/.", 14.5}, {"ss", ":-_/.", 16}, {"SSS", ".,:", 15.9},
};

/* Reads the units from the year to `finest`, each after its mark. */
static gboolean read_date(Bytes text, const char *before, TimeUnit finest, Civil *civil)
{
    *civil = (Civil){{0, 1, 1}};
    for (TimeUnit unit = UNIT_YEAR; unit <= finest; unit++) {
        if (before[unit] && (text.length == 0 || *text.data != before[unit]))
            return FALSE;
        text = bytes_skip(text, before[unit] ? 1 : 0);
        gsize width = strlen(UNITS[unit].letters);
        if (bytes_leading_digits(bytes_head(text, width)) < width)
            return FALSE;
        int number = 0;
        for (gsize i = 0; i < width; i++)
            number = number * 10 + (text.data[i] - '0');
        civil->part[unit] = number;
        text = bytes_skip(text, width);
        int earliest = finest == UNIT_MONTH ? 1990 : 1900;
        if (unit == UNIT_YEAR
                ? number < earliest || number > 2050
                : number < calendar_least(unit) || number > calendar_greatest(civil, unit))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_number(const TimeNumber *form, Bytes text, guint64 *number)
{
    static const char digits[] = "0123456789abcdef";
    if (form->coding == CODING_BYTES) {
        *number = (guint64)bytes_big_endian(text, FALSE);
        return TRUE;
    }
    guint base = form->coding == CODING_HEX ? 16 : 10;
    *number = 0;
    for (gsize i = 0; i < text.length; i++) {
        gsize at = form->coding == CODING_REVERSED_DECIMAL ? text.length - 1 - i : i;
        const char *digit = memchr(digits, text.data[at], base);
        if (!digit || !g_uint64_checked_mul(number, *number, base))
            return FALSE;
        *number += (guint64)(digit - digits);
    }
    return TRUE;
}

static TimeUnit finest_of(const TimeNumber *form)
{
    if (form->unit)
        return form->unit == 1 ? UNIT_MILLI : UNIT_SECOND;
    return strstr(form->expression, "ss") ? UNIT_SECOND : UNIT_DAY;
}

static gint64 units_in(const TimeNumber *form, Bytes text)
{
    guint64 number = 0;
    if (!read_number(form, bytes_head(text, form->width), &number))
        return 0;
    return (gint64)((guint64)form->base + (guint64)form->sign * number);
}

gboolean time_form_begins(const TimeForm *form, Bytes text)
{
    Civil civil;
    if (text.length < form->width)
        return FALSE;
    if (!form->number)
        return read_date(text, form->before, form->finest, &civil);
    gint64 units = units_in(form->number, text);
    gint64 unit = form->number->unit;
    if (unit)
        return units >= USUAL_YEARS.first / unit && units < USUAL_YEARS.last / unit;
    char digits[24];
    int length = g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, units);
    return length == (form->finest == UNIT_DAY ? 8 : 14) &&
           read_date(bytes_of(digits), form->before, form->finest, &civil);
}

guint time_forms_of(Bytes text, TimeForm forms[TIME_FORMS_MOST])
{
    guint count = 0;
    TimeForm date = {.width = strlen(UNITS[UNIT_YEAR].letters)};
    for (TimeUnit unit = UNIT_MONTH; unit < UNIT_COUNT && date.width < text.length; unit++) {
        char mark = text.data[date.width];
        if (mark && strchr(UNITS[unit].marks, mark))
            date.before[unit] = mark;
        /* Units that belong together have a mark between all of them, or between none. */
        if ((unit == UNIT_DAY || unit == UNIT_SECOND) && date.before[unit] != date.before[unit - 1])
            break;
        date.width += strlen(UNITS[unit].letters) + (date.before[unit] ? 1 : 0);
        date.finest = unit;
        if (time_form_begins(&date, text))
            forms[count++] = date;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(NUMBERS) && count < TIME_FORMS_MOST; i++) {
        TimeForm form = {&NUMBERS[i], {0}, finest_of(&NUMBERS[i]), NUMBERS[i].width};
        if (time_form_begins(&form, text))
            forms[count++] = form;
    }
    return count;
}

/* A counter after a date can begin like an hour, but it does not go round the clock. */
static gboolean has_real_hours(const TimeForm *form, Pieces pieces, gboolean digit_follows)
{
    guint32 days = 0;
    guint32 hours = 0;
    gboolean on_the_hour = TRUE;
    for (guint i = 0; i < pieces.count; i++) {
        Civil civil;
        if (!read_date(pieces.of[i], form->before, form->finest, &civil))
            continue;
        days |= 1U << civil.part[UNIT_DAY];
        hours |= 1U << civil.part[UNIT_HOUR];
        on_the_hour &= civil.part[UNIT_MINUTE] == 0 && civil.part[UNIT_SECOND] == 0;
    }
    char mark = form->before[UNIT_HOUR];
    if (form->before[UNIT_MINUTE] == ':' || mark == ' ' || mark == 'T')
        return TRUE;
    if (mark && form->finest == UNIT_HOUR)
        return hours >> 18 != 0 && (hours & 1) != 0;
    return __builtin_popcount(hours) > 2 || __builtin_popcount(days) <= 2 ||
           (on_the_hour && !digit_follows);
}

static gboolean has_real_epoch_times(const TimeForm *form, Pieces pieces, gboolean is_first,
                                     gboolean digit_follows)
{
    const TimeNumber *number = form->number;
    Span span = {G_MAXINT64, 0};
    Span millis = {999, 0};
    for (guint i = 0; i < pieces.count; i++) {
        gint64 time = units_in(number, pieces.of[i]) * number->unit;
        span = (Span){MIN(span.first, time), MAX(span.last, time)};
        millis = (Span){MIN(millis.first, time % 1000), MAX(millis.last, time % 1000)};
    }
    /* Seconds and then an id look like milliseconds, but those do not run from 0 to 999. */
    if (digit_follows && millis.last > 0 && pieces.count >= 50 &&
        (millis.first > 99 || millis.last < 900))
        return FALSE;
    /* Any four letters are a number that could be seconds. */
    if (number->coding == CODING_BYTES &&
        (pieces_share(pieces, is_all_readable) > 0.6 ||
         (number->width == 4 && pieces_bytes_at(pieces, 2).distinct == 1 &&
          pieces_bytes_at(pieces, 1).commonest == 0)))
        return FALSE;
    gint64 middle = (span.first + span.last) / 2 / YEAR + 1970;
    if (number->evidence < WEAK_EVIDENCE)
        return !is_first && middle >= 2012 && middle <= 2028 && span.last - span.first < 10 * YEAR;
    return number->evidence > 8 ||
           (middle >= 2005 && middle <= 2032 && span.last - span.first < 22 * YEAR);
}

double time_form_evidence(const TimeForm *form, Pieces pieces, gboolean is_first,
                          gboolean digit_follows)
{
    if (!form->number)
        return form->finest < UNIT_HOUR || has_real_hours(form, pieces, digit_follows)
                   ? UNITS[form->finest].evidence
                   : 0;
    return !form->number->unit || has_real_epoch_times(form, pieces, is_first, digit_follows)
               ? form->number->evidence
               : 0;
}

gboolean time_form_is_binary(const TimeForm *form)
{
    return form->number && form->number->coding == CODING_BYTES;
}

gboolean time_form_is_epoch(const TimeForm *form)
{
    return form->number && form->number->unit;
}

char *time_form_expression(const TimeForm *form)
{
    if (form->number)
        return g_strdup(form->number->expression);
    GString *text = g_string_new("fmt($,\"");
    for (TimeUnit unit = UNIT_YEAR; unit <= form->finest; unit++) {
        char mark = form->before[unit];
        if (mark)
            g_string_append_printf(text, g_ascii_isalpha(mark) ? "'%c'" : "%c", mark);
        g_string_append(text, UNITS[unit].letters);
    }
    return g_string_free(g_string_append(text, "\")"), FALSE);
}
