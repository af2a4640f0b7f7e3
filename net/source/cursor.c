#include "net/source/cursor.h"

#include <stdlib.h>

#include "net/cancel.h"
#include "net/error.h"

enum {
    CONNECTIONS = 4,
    SCANS_AHEAD = 12, /* scans whose first page is fetched before their turn: a year's months */
    FIRST_PAGE_ROWS = 256,
    MAX_PAGE_ROWS = 5000,
    PAGE_BYTES = 1 << 20,
    MERGE_BYTES = 16 << 20, /* shared by scans that interleave, as each then holds a page */
};

/* One scan's progress. While `fetching`, a worker owns the members from `rest` down. */
typedef struct {
    gsize order_offset;
    Bytes position; /* its next row's key past order_offset; before it opens, its start's */
    Page *page;
    guint next_row;
    gboolean requested; /* a page is being fetched, or is waiting in `arrived` */
    gboolean fetching;

    Scan rest; /* what has not been fetched yet */
    GString *last_key;
    guint64 rows_left;
    guint page_rows;
    Page *arrived;
    GError *error;
} Lane;

struct Cursor {
    Source *source;
    ChildCancellable cancellable;
    GThreadPool *workers;
    GMutex lock; /* guards each lane's `fetching` */
    GCond fetched;

    Lane *lanes; /* by where they start */
    guint lane_count;
    guint opened;    /* the lanes before this have been reached */
    guint requested; /* the lanes before this have asked for their first page */
    GSequence *open; /* lanes that have a row ready, by position */
    Lane *current;   /* the lane of the last row delivered; not in `open` */
    gsize page_bytes;
    gsize row_bytes; /* as last seen; 0 before any row */
};

/* Moves the lane's bounds past a page. */
static gboolean move_past(Lane *lane, Page *page)
{
    lane->rows_left -= MIN(lane->rows_left, page->rows->len);
    page->more = page->more && page->rows->len && lane->rows_left;
    if (page->rows->len == 0)
        return TRUE;
    Bytes last = page_row(page, page->rows->len - 1)->key;
    if (lane->last_key && bytes_equal(last, bytes_of_string(lane->last_key)))
        return net_fail(&lane->error, NET_ERROR_MALFORMED, "the gateway sent the same page twice");
    lane->last_key = lane->last_key ? g_string_truncate(lane->last_key, 0) : g_string_new(NULL);
    bytes_append(lane->last_key, last);
    /* The next key up is this one and a zero byte, which ends every GString. */
    if (lane->rest.reversed)
        lane->rest.stop = bytes_of_string(lane->last_key);
    else
        lane->rest.start = (Bytes){lane->last_key->str, lane->last_key->len + 1};
    return TRUE;
}

static void fetch_page(gpointer lane_data, gpointer cursor_data)
{
    Lane *lane = lane_data;
    Cursor *cursor = cursor_data;
    Page *page = NULL;
    for (guint rows = lane->page_rows; !page; rows = MAX(rows / 16, 1)) {
        g_clear_error(&lane->error);
        page =
            source_fetch(cursor->source, &lane->rest, rows, cursor->cancellable.own, &lane->error);
        if (rows == 1 || !net_error_is(lane->error, NET_ERROR_TOO_LARGE))
            break;
    }
    if (page && !move_past(lane, page))
        g_clear_pointer(&page, page_free);

    g_mutex_lock(&cursor->lock);
    lane->arrived = page;
    lane->fetching = FALSE;
    g_cond_broadcast(&cursor->fetched);
    g_mutex_unlock(&cursor->lock);
}

static void request_page(Cursor *cursor, Lane *lane)
{
    gsize rows = cursor->row_bytes ? cursor->page_bytes / cursor->row_bytes : FIRST_PAGE_ROWS;
    lane->page_rows = (guint)CLAMP(MIN(rows, lane->rows_left), 1, MAX_PAGE_ROWS);
    lane->requested = lane->fetching = TRUE;
    g_thread_pool_push(cursor->workers, lane, NULL);
}

/* Replaces the lane's page with its next one, if it has one, and asks for the one after. */
static gboolean turn_page(Cursor *cursor, Lane *lane, GError **error)
{
    g_clear_pointer(&lane->page, page_free);
    if (!lane->requested)
        return TRUE;
    g_mutex_lock(&cursor->lock);
    while (lane->fetching)
        g_cond_wait(&cursor->fetched, &cursor->lock);
    g_mutex_unlock(&cursor->lock);

    lane->requested = FALSE;
    lane->page = g_steal_pointer(&lane->arrived);
    lane->next_row = 0;
    if (!net_succeeded(&lane->error, error))
        return FALSE;
    if (lane->page->rows->len)
        cursor->row_bytes = lane->page->size / lane->page->rows->len;
    if (lane->page->more)
        request_page(cursor, lane);
    return TRUE;
}

static int compare_lanes(gconstpointer a, gconstpointer b)
{
    const Lane *first = a;
    const Lane *second = b;
    return bytes_compare(first->position, second->position);
}

/* Equal positions keep the order of the lanes, so that the output never depends on timing. */
static int compare_open_lanes(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    int order = compare_lanes(a, b);
    return order ? order : (a > b) - (a < b);
}

/* Puts the lane among the open ones at its next row, if it has one. */
static gboolean line_up(Cursor *cursor, Lane *lane, GError **error)
{
    if ((!lane->page || lane->next_row == lane->page->rows->len) && !turn_page(cursor, lane, error))
        return FALSE;
    if (lane->page && lane->page->rows->len) {
        lane->position = bytes_skip(page_row(lane->page, lane->next_row)->key, lane->order_offset);
        g_sequence_insert_sorted(cursor->open, lane, compare_open_lanes, NULL);
    }
    return TRUE;
}

static Lane *first_open(const Cursor *cursor)
{
    return g_sequence_is_empty(cursor->open)
               ? NULL
               : g_sequence_get(g_sequence_get_begin_iter(cursor->open));
}

const Row *cursor_next(Cursor *cursor, GError **error)
{
    if (g_cancellable_set_error_if_cancelled(cursor->cancellable.own, error) ||
        (cursor->current && !line_up(cursor, g_steal_pointer(&cursor->current), error)))
        return NULL;

    /* A lane is waited for only once it could hold the next row. */
    while (cursor->opened < cursor->lane_count) {
        Lane *waiting = &cursor->lanes[cursor->opened];
        const Lane *first = first_open(cursor);
        if (first && compare_lanes(first, waiting) < 0)
            break;
        while (cursor->requested < MIN(cursor->opened + SCANS_AHEAD, cursor->lane_count))
            request_page(cursor, &cursor->lanes[cursor->requested++]);
        cursor->opened++;
        if (!line_up(cursor, waiting, error))
            return NULL;
    }
    Lane *lane = cursor->current = first_open(cursor);
    if (!lane)
        return NULL;
    g_sequence_remove(g_sequence_get_begin_iter(cursor->open));
    return page_row(lane->page, lane->next_row++);
}

Cursor *cursor_new(Source *source, const GArray *scans, GCancellable *cancellable)
{
    Cursor *cursor = g_new0(Cursor, 1);
    cursor->source = source_ref(source);
    cursor->cancellable = child_cancellable_new(cancellable);
    cursor->workers = g_thread_pool_new(fetch_page, cursor, CONNECTIONS, FALSE, NULL);
    g_mutex_init(&cursor->lock);
    g_cond_init(&cursor->fetched);
    cursor->open = g_sequence_new(NULL);
    cursor->page_bytes = PAGE_BYTES;
    cursor->lane_count = scans->len;
    cursor->lanes = g_new0(Lane, scans->len + 1);
    for (guint i = 0; i < scans->len; i++) {
        const CursorScan *given = &g_array_index(scans, CursorScan, i);
        cursor->lanes[i] = (Lane){.order_offset = given->order_offset,
                                  .position = bytes_skip(given->scan.start, given->order_offset),
                                  .rest = given->scan,
                                  .rows_left = given->limit ? given->limit : G_MAXUINT64};
        if (given->order_offset)
            cursor->page_bytes = MIN(PAGE_BYTES, MERGE_BYTES / scans->len);
    }
    qsort(cursor->lanes, scans->len, sizeof(Lane), compare_lanes);
    return cursor;
}

void cursor_free(Cursor *cursor)
{
    g_cancellable_cancel(cursor->cancellable.own);
    g_thread_pool_free(cursor->workers, TRUE, TRUE);
    for (guint i = 0; i < cursor->lane_count; i++) {
        Lane *lane = &cursor->lanes[i];
        g_clear_pointer(&lane->page, page_free);
        g_clear_pointer(&lane->arrived, page_free);
        g_clear_error(&lane->error);
        if (lane->last_key)
            g_string_free(lane->last_key, TRUE);
    }
    g_free(cursor->lanes);
    g_sequence_free(cursor->open);
    g_cond_clear(&cursor->fetched);
    g_mutex_clear(&cursor->lock);
    child_cancellable_clear(&cursor->cancellable);
    source_unref(cursor->source);
    g_free(cursor);
}
