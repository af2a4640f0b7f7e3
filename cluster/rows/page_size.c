#include "cluster/rows/page_size.h"

#include "base/error.h"
#include "cluster/rows/mob.h"

enum {
    PAGE_LIMIT = 4 << 20, /* bytes of a reply, unless it cannot be made smaller */
    SHRINK = 16,
    GROWTH = 4,
    FIRST_WINDOW_ROWS = 256,
    MAX_WINDOW_ROWS = 20000,
    MAX_ROWS = 1 << 20,
};

/* The share of the time-out that a call should take. */
#define TIME_SHARE 0.4
#define BRIEF_SECONDS 2.0

typedef struct {
    PageSize *size;
    Source *source;
    guint least_rows;
    GCancellable *cancellable;
} Fetch;

PageSize page_size_new(void)
{
    return (PageSize){.most_rows = MAX_ROWS, .window_end = g_string_new(NULL)};
}

void page_size_clear(PageSize *size)
{
    g_string_free(size->window_end, TRUE);
}

static Page *fetch_within_bytes(const Fetch *fetch, Scan *scan, guint rows, GError **error)
{
    for (;;) {
        g_autoptr(GError) failure = NULL;
        scan->most_bytes = rows > fetch->least_rows || scan->batch > 1 ? PAGE_LIMIT : 0;
        Page *page = source_fetch(fetch->source, scan, rows, fetch->cancellable, &failure);
        if (!scan->most_bytes || !error_is(failure, ERROR_TOO_LARGE))
            return call_succeeded(&failure, error) ? page : NULL;
        if (rows > fetch->least_rows)
            rows = MAX(rows / SHRINK, fetch->least_rows);
        else
            scan->batch = MAX(scan->batch / SHRINK, 1);
    }
}

/* Not for one row. And the end of a window would look the same as a filter that ends the scan. */
static gboolean suits_windows(const Scan *scan)
{
    gboolean is_one_row = bytes_has_prefix(scan->stop, scan->start) &&
                          bytes_equal(bytes_skip(scan->stop, scan->start.length), (Bytes){"", 1});
    return !is_one_row && scan->filter_needs.state == FILTER_HAS_NO_STATE;
}

/* The next keys, with those of deleted and expired rows, which a server must also pass. */
static Page *fetch_window_keys(const Fetch *fetch, const Scan *scan, GError **error)
{
    Scan keys = {scan->table,    scan->start,       scan->stop,
                 scan->reversed, .keys_only = TRUE, .with_hidden = TRUE};
    /* A plain scan that times out has most likely met a server that does not answer at all. */
    if (!scan_skips_rows(scan) && fetch->size->window_rows == FIRST_WINDOW_ROWS)
        keys.first_timeout = MIN(fetch->source->reader->timeout, BRIEF_SECONDS);
    return fetch_within_bytes(fetch, &keys, fetch->size->window_rows, error);
}

/* Sets `window_end`, or leaves it empty if the rest of the scan fits in one window. */
static gboolean find_window(const Fetch *fetch, const Scan *scan, GError **error)
{
    g_autoptr(Page) page = fetch_window_keys(fetch, scan, error);
    if (page && page->more && page->rows->len) {
        Bytes last = page_row(page, page->rows->len - 1)->key;
        bytes_append(fetch->size->window_end,
                     scan->reversed ? last : scan_next_key(scan, last, page->arena));
    } else if (page) {
        fetch->size->window_rows = MAX(page->rows->len, 1);
    }
    return page != NULL;
}

static Page *fetch_in_window(const Fetch *fetch, Scan *scan, guint rows, GError **error)
{
    GString *end = fetch->size->window_end;
    if (end->len == 0)
        return fetch_within_bytes(fetch, scan, rows, error);
    Scan window = *scan;
    *(scan->reversed ? &window.start : &window.stop) = bytes_of_string(end);
    Page *page = fetch_within_bytes(fetch, &window, rows, error);
    scan->batch = window.batch;
    /* A full page may end inside a row, so the same window is then read on. */
    if (page && !page->more) {
        page->rest_bound = page_keep(page, bytes_of_string(end));
        g_string_truncate(end, 0);
    }
    return page;
}

/* By how much a call that began at this time could grow. Never less than 1, because a smaller call
 * does not help on a slow network. */
static double room_to_grow(const Source *source, gint64 began)
{
    double seconds = (double)MAX(g_get_monotonic_time() - began, 1) / G_USEC_PER_SEC;
    double timeout = source->reader->timeout;
    return timeout > 0 ? MAX(timeout * TIME_SHARE / seconds, 1) : MAX_ROWS;
}

Page *page_size_fetch(PageSize *size, Source *source, Scan *scan, guint rows, guint least_rows,
                      GCancellable *cancellable, GError **error)
{
    const Fetch fetch = {size, source, least_rows, cancellable};
    gboolean may_use_windows = suits_windows(scan);
    for (;;) {
        g_autoptr(GError) failure = NULL;
        guint asked = MAX(MIN(rows, size->most_rows), least_rows);
        gint64 began = g_get_monotonic_time();
        gboolean in_windows = may_use_windows && size->window_rows;
        gboolean has_window =
            !in_windows || size->window_end->len || find_window(&fetch, scan, &failure);
        Page *page = NULL;
        if (has_window)
            page =
                (in_windows ? fetch_in_window : fetch_within_bytes)(&fetch, scan, asked, &failure);
        if (page && !mob_correct(source, scan, page, cancellable, &failure))
            g_clear_pointer(&page, page_free);
        if (page) {
            double room = room_to_grow(source, began);
            size->most_rows = (guint)MIN(asked * room, MAX_ROWS);
            if (page->rest_bound.length && page->size < PAGE_LIMIT / GROWTH)
                size->window_rows =
                    (guint)MIN(size->window_rows * MIN(room, GROWTH), MAX_WINDOW_ROWS);
            /* A plain scan needs no windows where it finds rows again. */
            if (page->more && !scan_skips_rows(scan)) {
                size->window_rows = 0;
                g_string_truncate(size->window_end, 0);
            }
            return page;
        }
        /* If even a few keys do not arrive in time, skipped rows are not the cause. */
        gboolean timed_out = error_is(failure, ERROR_TIMED_OUT);
        gboolean again =
            timed_out && may_use_windows &&
            (has_window ? size->window_rows != 1 : size->window_rows > FIRST_WINDOW_ROWS);
        if (timed_out)
            size->most_rows = MAX(asked / SHRINK, 1);
        if (timed_out && may_use_windows) {
            size->window_rows =
                size->window_rows ? MAX(size->window_rows / SHRINK, 1) : FIRST_WINDOW_ROWS;
            g_string_truncate(size->window_end, 0);
        }
        if (!again && !call_succeeded(&failure, error))
            return NULL;
    }
}
