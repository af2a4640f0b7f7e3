#include "keys/values/times.h"

#include <string.h>

#include "base/calendar.h"
#include "keys/values/integers.h"

/* Milliseconds in each unit. */
enum {
    MILLI = 1,
    SECOND = 1000
};

/* A number is guessed to be a time only from 2005 to 2035. */
static const Span USUAL = {1104537600000, 2051222400000};
static const gint64 MONTH = 31 * G_TIME_SPAN_DAY / 1000;

static gboolean is_digits(Bytes bytes)
{
    return bytes_are_digits(bytes_skip(bytes, bytes.length && *bytes.data == '-' ? 1 : 0));
}

static gboolean read_instant(Bytes bytes, gint64 unit, gint64 *instant)
{
    gint64 count = bytes_big_endian(bytes_head(bytes, 8), TRUE);
    gboolean is_binary = bytes.length == 8 || (bytes.length == 4 && unit == SECOND);
    if (is_digits(bytes) ? !bytes_to_number(bytes, &count) : !is_binary)
        return FALSE;
    if (count > G_MAXINT64 / unit || count < G_MININT64 / unit)
        return FALSE;
    *instant = count * unit;
    return calendar_covers(*instant);
}

static TypedKind decode(Bytes bytes, gint64 unit, GTimeZone *zone, GString *out)
{
    gint64 instant = 0;
    if (!read_instant(bytes, unit, &instant))
        return TYPED_MISFIT;
    calendar_append_instant(out, zone, instant);
    return TYPED_TEXT;
}

/* FALSE for a local time that happens twice, or never. */
static gboolean parse_instant(const char *text, GTimeZone *zone, gint64 *instant)
{
    /* GLib only reads the parts. Its calendar is Gregorian in all years. */
    g_autoptr(GTimeZone) no_zone = g_time_zone_new_offset(1);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, no_zone);
    if (!time)
        return FALSE;
    GTimeZone *given = g_date_time_get_timezone(time);
    const Civil civil = {{g_date_time_get_year(time), g_date_time_get_month(time),
                          g_date_time_get_day_of_month(time), g_date_time_get_hour(time),
                          g_date_time_get_minute(time), g_date_time_get_second(time)}};
    Span span;
    if (!calendar_span(given == no_zone ? zone : given, &civil, UNIT_MILLI, &span))
        return FALSE;
    *instant = span.first + (g_date_time_get_microsecond(time) + 500) / 1000;
    return span.first == span.last;
}

static gboolean encode(const char *text, gint64 unit, GTimeZone *zone, GString *out)
{
    gint64 instant = 0;
    if (!parse_instant(text, zone, &instant))
        return FALSE;
    integer_append_bytes(out, (guint64)(instant / unit), 8);
    return instant % unit == 0;
}

static gboolean is_named_as_time(Bytes column)
{
    static const char *const words[] = {"time",  "date", "stamp", "epoch", "creat", "expir",
                                        "modif", "seen", "when",  "_at",   "_ts",   ":ts"};
    char name[64] = "";
    for (gsize i = 0; i < MIN(column.length, sizeof name - 1); i++)
        name[i] = g_ascii_tolower(column.data[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        if (strstr(name, words[i]))
            return TRUE;
    return FALSE;
}

static gboolean is_named_as_id(Bytes column)
{
    static const char *const endings[] = {"_id", ":id", "uid", "Id", "ID", "_no", "number"};
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        Bytes ending = bytes_of(endings[i]);
        if (bytes_equal(bytes_skip(column, column.length - MIN(ending.length, column.length)),
                        ending))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_usual(gint64 instant)
{
    return instant >= USUAL.first && instant <= USUAL.last;
}

static int recognize(const Cell *cell, gint64 unit)
{
    gint64 instant = 0;
    if (!read_instant(cell->value, unit, &instant))
        return EVIDENCE_AGAINST;
    /* These stand for "never". */
    if (instant == 0 || instant == -unit)
        return EVIDENCE_NONE;
    if (!is_usual(instant))
        return EVIDENCE_AGAINST;
    if (is_named_as_id(cell->column))
        return EVIDENCE_NONE;
    gboolean in_digits = is_digits(cell->value);
    gboolean is_near_write = cell->timestamp > instant - MONTH && cell->timestamp < instant + MONTH;
    if ((unit == MILLI && !in_digits) || is_near_write || is_named_as_time(cell->column))
        return EVIDENCE_ENOUGH;
    /* It may as well be an id. Most times are from before their cell was written. */
    if (is_usual(cell->timestamp) && instant > cell->timestamp)
        return EVIDENCE_NONE;
    if (unit == MILLI || cell->value.length == 8)
        return EVIDENCE_ENOUGH;
    return in_digits ? EVIDENCE_NONE : 2;
}

TypedKind millis_decode(Bytes bytes, const CodecOptions *options, GString *out)
{
    return decode(bytes, MILLI, options->zone, out);
}

TypedKind seconds_decode(Bytes bytes, const CodecOptions *options, GString *out)
{
    return decode(bytes, SECOND, options->zone, out);
}

gboolean millis_encode(const char *text, const CodecOptions *options, GString *out)
{
    return encode(text, MILLI, options->zone, out);
}

gboolean seconds_encode(const char *text, const CodecOptions *options, GString *out)
{
    return encode(text, SECOND, options->zone, out);
}

int millis_recognize(const Cell *cell)
{
    return recognize(cell, MILLI);
}

int seconds_recognize(const Cell *cell)
{
    return recognize(cell, SECOND);
}
