#include "jobs/reading/key_range.h"

#include "base/error.h"
#include "base/escape.h"
#include "jobs/reading/options.h"

gboolean key_range_is_closed(const KeyRange *range)
{
    return range->prefix.length || (range->start.length && range->stop.length);
}

gboolean key_range_apply(const KeyRange *range, Context *context, Scan *scan, GStringChunk *arena,
                         GError **error)
{
    if (!context_need_table(context, error))
        return FALSE;
    scan->table = context->table;
    scan->start = range->start;
    scan->stop = range->stop;
    if (scan->stop.length && scan_compare_keys(scan, scan->start, scan->stop) > 0)
        return user_fail(error, "--start sorts after --stop. It must be the lower key%s",
                         scan->reversed ? ", even with --reverse" : "");
    scan_keep_to_prefix(scan, range->prefix, arena);
    return TRUE;
}

gboolean key_range_check_cost(Context *context, const Scan *scan, const char *advice, Sink *sink,
                              GError **error)
{
    if (!context_need_regions(context, error))
        return FALSE;
    RegionRange range = regions_crossed(context->regions, scan->start, scan->stop);
    g_autofree char *cost =
        g_strdup_printf("this scan may read every row in %u of %u regions",
                        range.last - range.first + 1, context->regions->items->len);
    if (!OPTIONS_OF(context->request, ReadOptions)->full_scan)
        return user_fail(error, "%s. %s", cost, advice);
    sink_optional_note(sink, NOTE_IF_VERBOSE, "cost", "%s", cost);
    return TRUE;
}

char *key_range_describe(const Scan *scan)
{
    g_autofree char *start = escape(scan->start, ESCAPE_KEY);
    g_autofree char *stop = escape(scan->stop, ESCAPE_KEY);
    GString *text = g_string_new(scan->table);
    if (*start)
        g_string_append_printf(text, ", from '%s'", start);
    else
        g_string_append(text, ", from its start");
    if (*stop)
        g_string_append_printf(text, " to just before '%s'", stop);
    else
        g_string_append(text, " to its end");
    return g_string_free(text, FALSE);
}
