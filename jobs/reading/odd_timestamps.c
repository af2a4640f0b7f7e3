#include "jobs/reading/odd_timestamps.h"

#include "base/escape.h"
#include "base/format.h"

enum {
    SHOWN_BYTES = 120, /* of a key or a column */
};
/* A number is taken for a time in some unit if it is then from 2000 to a year from now. */
#define YEAR_2000 946684800000.0
#define ONE_YEAR 31622400000.0

static const struct {
    const char *name;
    double milliseconds;
} UNITS[] = {
    [TIMESTAMP_IN_SECONDS] = {"seconds", 1000},
    [TIMESTAMP_IN_MICROSECONDS] = {"microseconds", 1e-3},
    [TIMESTAMP_IN_NANOSECONDS] = {"nanoseconds", 1e-6},
};

gboolean timestamp_is_in_future(gint64 timestamp, gint64 now)
{
    return timestamp > now + CLOCK_ERROR;
}

static TimestampKind kind_of(gint64 timestamp, gint64 now)
{
    for (TimestampKind kind = 0; kind < G_N_ELEMENTS(UNITS); kind++) {
        double instant = (double)timestamp * UNITS[kind].milliseconds;
        if (instant >= YEAR_2000 && instant <= (double)now + ONE_YEAR)
            return kind;
    }
    return timestamp_is_in_future(timestamp, now) ? TIMESTAMP_IN_FUTURE : TIMESTAMP_USUAL;
}

static void keep(GString **kept, Bytes bytes)
{
    *kept = *kept ? g_string_truncate(*kept, 0) : g_string_new(NULL);
    bytes_append(*kept, bytes);
}

void odd_timestamps_add(OddTimestamps *odd, const Row *row)
{
    if (!odd->now)
        odd->now = calendar_now();
    for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++) {
        TimestampKind kind = kind_of(cell->timestamp, odd->now);
        if (kind == TIMESTAMP_USUAL || cell->kind != CELL_PUT)
            continue;
        OddCells *cells = &odd->of[kind];
        if (cells->count++ && cell->timestamp <= cells->newest)
            continue;
        keep(&cells->key, row->key);
        keep(&cells->column, cell->column);
        cells->newest = cell->timestamp;
    }
}

void timestamp_append(GString *out, gint64 timestamp)
{
    g_autoptr(GTimeZone) zone = calendar_local_zone();
    calendar_append_instant(out, zone, timestamp);
    if (calendar_covers(timestamp))
        g_string_append_printf(out, " (%s)", g_time_zone_get_identifier(zone));
}

static void append_meaning(GString *text, TimestampKind kind, gint64 timestamp, gint64 now)
{
    if (kind == TIMESTAMP_IN_FUTURE) {
        timestamp_append(text, timestamp);
        if (calendar_covers(timestamp))
            g_string_append_printf(text, ", %s ahead of this machine's clock",
                                   format_duration(timestamp - now).text);
    } else {
        g_string_append_printf(text, "%" G_GINT64_FORMAT ", which looks like %s for ", timestamp,
                               UNITS[kind].name);
        gint64 seconds = (gint64)((double)timestamp * UNITS[kind].milliseconds / 1000);
        timestamp_append(text, seconds * 1000);
        g_string_append(text, "; HBase counts milliseconds");
    }
    g_string_append(text, kind == TIMESTAMP_IN_SECONDS
                              ? ". A TTL, or a put at the server's time, hides such a cell at once"
                              : ". Puts and deletes at the server's time have no effect on such a "
                                "cell until then");
}

char *odd_timestamps_describe(const OddTimestamps *odd, TimestampKind kind)
{
    const OddCells *cells = &odd->of[kind];
    double count = (double)cells->count;
    g_autofree char *column =
        escape(bytes_head(bytes_of_string(cells->column), SHOWN_BYTES), ESCAPE_VALUE);
    g_autofree char *key = escape(bytes_head(bytes_of_string(cells->key), SHOWN_BYTES), ESCAPE_KEY);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s a timestamp in %s: %s of '%s' has ", format_count(count).text,
                    plural(count, "cell has", "cells have"),
                    kind == TIMESTAMP_IN_SECONDS ? "1970" : "the future", column, key);
    append_meaning(text, kind, cells->newest, odd->now);
    return g_string_free(text, FALSE);
}

void odd_timestamps_report(const OddTimestamps *odd, Sink *sink,
                           void (*report)(Sink *, FindingLevel, const char *, const char *, ...))
{
    for (TimestampKind kind = 0; kind < TIMESTAMP_USUAL; kind++) {
        g_autofree char *text = odd->of[kind].count ? odd_timestamps_describe(odd, kind) : NULL;
        if (text)
            report(sink, FINDING_WARN, "odd-timestamp", "%s", text);
    }
}

void odd_timestamps_clear(OddTimestamps *odd)
{
    for (OddCells *cells = odd->of; cells < odd->of + TIMESTAMP_USUAL; cells++) {
        if (cells->key) {
            g_string_free(cells->key, TRUE);
            g_string_free(cells->column, TRUE);
        }
    }
}
