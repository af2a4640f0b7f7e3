#include "jobs/commands/why/settings.h"

#include "base/format.h"
#include "jobs/known_writers/writers.h"
#include "jobs/schemes/from_writer.h"

/* The rows of one setting, in words. */
static void append_rows(const Scheme *schemes, const Scheme *scheme, const GArray *keys,
                        GStringChunk *arena, GString *text)
{
    Span times = {G_MAXINT64, G_MININT64};
    guint count = 0;
    for (guint i = 0; i < keys->len; i++) {
        Bytes key = g_array_index(keys, Bytes, i);
        Decoded decoded;
        if (fit_scheme_for_key(schemes, key, arena) != scheme ||
            !decode_key(scheme, key, arena, &decoded))
            continue;
        const Value *time = record_get(&decoded.record, scheme->time_field);
        if (time)
            times = (Span){MIN(times.first, time->low), MAX(times.last, time->high)};
        count++;
    }
    g_string_append_printf(text, "%s%s: %s %s", text->len ? "; " : "", scheme->summary,
                           count ? format_count(count).text : "no", plural(count, "row", "rows"));
    if (times.first <= times.last) {
        Civil first = calendar_civil(scheme->zone, times.first);
        Civil last = calendar_civil(scheme->zone, times.last);
        calendar_append(g_string_append(text, ", from "), &first, UNIT_MINUTE);
        calendar_append(g_string_append(text, " to "), &last, UNIT_MINUTE);
    }
}

void why_writer_settings(const WhySearch *search, const Page *rows)
{
    const Scheme *schemes = search->context->scheme;
    const Writer *writer = writer_of(schemes);
    if (!writer || !writer->after_change || rows->rows->len == 0)
        return;
    g_autoptr(GArray) keys = page_keys(rows);
    /* These rows may show a setting that the table's sample did not. */
    g_autoptr(Scheme) found = fit_measure(schemes, keys).verdict == FIT_ALL
                                  ? NULL
                                  : from_writer(search->context, keys, &(Sink){0});
    gboolean has_changed = schemes->next || found;
    if (found)
        schemes = found;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Scheme *scheme = schemes; scheme; scheme = scheme->next)
        append_rows(schemes, scheme, keys, search->arena, text);
    if (has_changed)
        sink_check(search->sink, FINDING_WARN, "other-settings",
                   "the settings of the salt have changed. Of the rows that were read for this "
                   "query, %s. %s",
                   text->str, writer->after_change);
    else
        sink_check(search->sink, FINDING_OK, "other-settings", "all rows have one setting, %s",
                   schemes->summary);
}
