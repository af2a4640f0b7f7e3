#include "jobs/probe/collect.h"

#include "base/cancel.h"
#include "base/error.h"
#include "jobs/probe/pace.h"

enum {
    PAGE_ROWS = 2000
};

void recent_writes_collect(const Probe *probe, Span window, gint64 deadline, SeenKeys *seen)
{
    const Region *region = layout_place(probe->load->layout, probe->place)->region;
    g_auto(ChildCancellable) budget = child_cancellable_until(probe->cancellable, deadline);
    g_autoptr(GString) last = g_string_new(NULL);
    Pace pace = {.deadline = deadline};
    Scan scan = {.table = layout_table_of(probe->load->layout, probe->place)->name,
                 .start = region->start,
                 .stop = region->end,
                 .keys_only = TRUE,
                 .written = &window};
    while (seen->keys->len < SEEN_KEYS_MAX) {
        gint64 began = g_get_monotonic_time();
        g_autoptr(Page) page =
            source_fetch(probe->source, &scan, PAGE_ROWS, budget.own, &seen->failure);
        if (!page)
            break;
        /* Thrift1 has no lower bound for times, and returns every row. */
        for (guint i = 0; i < page->rows->len; i++) {
            const Row *row = page_row(page, i);
            gint64 time = row->cell_count ? row->cells[0].timestamp : 0;
            if (time >= window.first && time <= window.last)
                seen_keys_add(seen, row->key, time);
        }
        seen->examined += page->rows->len;
        seen->complete = !page->more;
        if (seen->complete || !pace_rest(&pace, began, seen, budget.own))
            break;
        bytes_append(g_string_truncate(last, 0), page_row(page, page->rows->len - 1)->key);
        scan.start = (Bytes){last->str, last->len + 1};
    }
    if (error_is_cancel(seen->failure))
        g_clear_error(&seen->failure);
}
