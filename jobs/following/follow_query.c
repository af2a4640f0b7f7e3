#include "jobs/following/follow_query.h"

#include "keys/language/row_filter.h"

/* A filter on cells would need their older versions too, so the servers test only the keys. The
 * filter lives as long as the query. */
static Bytes key_filter(const Matches *matches)
{
    const Context *context = matches->context;
    guint bounded = G_MAXUINT;
    for (guint i = 0; i < matches->plans->len; i++)
        bounded = MIN(bounded, ((const Plan *)matches->plans->pdata[i])->bounded_segments);
    g_autoptr(GString) filter = g_string_new(NULL);
    if (source_can(context->source, SOURCE_RUNS_FILTERS))
        row_filter_add_key(context->scheme, &matches->query->record, bounded, filter);
    return bytes_copy(matches->query->arena, bytes_of_string(filter));
}

Follow *follow_query(Matches *matches, GError **error)
{
    const Context *context = matches->context;
    Scan scan = {.table = context->table, .filter = key_filter(matches)};
    chosen_cells_apply(matches->chosen, &scan);
    g_autoptr(Follow) follow =
        follow_new(&matches->reader, &scan, context->scheme, matches->query->columns);
    for (guint i = 0; i < matches->plans->len; i++) {
        const GArray *scans = ((const Plan *)matches->plans->pdata[i])->scans;
        for (guint j = 0; j < scans->len; j++) {
            const PlanScan *range = &g_array_index(scans, PlanScan, j);
            follow_add_range(follow, range->start, range->stop, range->time.first);
        }
    }
    matches->expects_more = TRUE;
    return follow_note_recent_cells(follow, error) ? g_steal_pointer(&follow) : NULL;
}
