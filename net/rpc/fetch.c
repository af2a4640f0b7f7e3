#include "net/rpc/fetch.h"

#include "base/error.h"
#include "net/rpc/filter.h"
#include "net/rpc/meta.h"
#include "net/shared/scan_request.h"

/* Takes the region off the scan. FALSE if nothing is left. */
static gboolean move_past(Scan *scan, const Location *region, Page *page)
{
    Bytes edge = page_keep(page, scan->reversed ? region->start : region->end);
    *(scan->reversed ? &scan->stop : &scan->start) = edge;
    return edge.length && bytes_before_stop(scan->start, scan->stop);
}

Page *fetch_page(Operation *operation, const Scan *scan, guint rows, GError **error)
{
    g_autoptr(Page) page = page_new();
    g_autoptr(Filter) filter = scan_request_filter(scan);
    Pb__Filter message;
    if (filter && !filter_to_message(filter, page->arena, &message, error))
        return NULL;
    Scan rest = *scan;
    PageRequest request = {&rest, filter ? &message : NULL, rows, page, .is_counted = TRUE};
    g_autoptr(GError) failure = NULL;
    while (!request.is_over) {
        const Position next = {rest.table, rest.reversed ? rest.stop : rest.start, rest.reversed};
        g_autoptr(Location) region = meta_locate(operation, &next, &failure);
        request.was_answered = FALSE;
        gboolean is_read = region && scanner_read(operation, region, &request, &failure);
        /* The tries after a failure share one time-out, so that they come to an end. */
        if (is_read || (request.was_answered && operation->failures == 0 &&
                        !error_is(failure, ERROR_TIMED_OUT)))
            *operation = operation_new(operation->cluster, operation->cancellable);
        if (is_read) {
            request.is_over |= !move_past(&rest, region, page);
        } else if (!meta_retry(operation, rest.table, region, &failure)) {
            call_succeeded(&failure, error);
            return NULL;
        }
    }
    page_seal(page);
    if (scan_request_is_met(scan, page))
        return g_steal_pointer(&page);
    cluster_fail(error, ERROR_MALFORMED,
                 "a region server sent rows that are out of order or outside the scan");
    return NULL;
}
