#include "cluster/rows/cursor.h"

#include <stdlib.h>

#include "base/cancel.h"
#include "base/error.h"
#include "base/lock.h"
#include "cluster/rows/reverser.h"

enum {
    CONNECTIONS = 4,
    SCANS_AHEAD =
        12, /* scans whose first page is fetched before it is needed: one year of months */
    FIRST_PAGE_ROWS = 256,
    CAUTIOUS_PAGE_ROWS = 4,
    GROWTH = 8, /* of the pages, from one to the next */
    MAX_PAGE_ROWS = 5000,
    PAGE_BYTES = 1 << 20,
    AHEAD_BYTES = 12 << 20,
    MERGE_BYTES = 16 << 20, /* shared by scans that interleave, as each then holds a page */
};

#define FIRST_RETRY_SECONDS 0.25
#define LONGEST_RETRY_SECONDS 5.0

/* One scan's progress. While `fetching`, a worker owns the members from `pager` down. */
typedef struct {
    guint turn; /* reversed scans are read one after another, from 0 up; 0 for all others */
    gsize order_offset;
    Bytes position; /* its next row's key past order_offset; before it opens, its start's */
    Page *page;
    guint next_row;
    gboolean requested; /* a page is being fetched, or is waiting in `arrived` */
    gboolean fetching;

    Pager pager;
    Reverser *reverser; /* reads in place of the pager; may be NULL */
    guint page_rows;
    Page *arrived;
    GError *error;
} ScanState;

struct Cursor {
    const CursorOptions *options;
    Source *source;
    ChildCancellable cancellable;
    GThreadPool *workers;
    GMutex lock; /* guards each scan's `fetching` */
    GCond fetched;

    ScanState *states; /* by where they start */
    guint state_count;
    guint opened;       /* the scans before this have been reached */
    guint requested;    /* the scans before this have asked for their first page */
    GSequence *open;    /* scans that have a row ready, by position */
    ScanState *current; /* the scan of the last row delivered; not in `open` */
    gsize page_bytes;
    gsize row_bytes; /* in the last page; 0 before any row */
    guint most_rows; /* in a page, for now */
    gboolean delivered;
};

static void fetch_page(gpointer state_data, gpointer cursor_data)
{
    ScanState *state = state_data;
    Cursor *cursor = cursor_data;
    Page *page = state->reverser ? reverser_next(state->reverser, cursor->source, state->page_rows,
                                                 cursor->cancellable.own, &state->error)
                                 : pager_next(&state->pager, cursor->source, state->page_rows,
                                              cursor->cancellable.own, &state->error);
    LOCK_FOR_SCOPE(&cursor->lock);
    state->arrived = page;
    state->fetching = FALSE;
    g_cond_broadcast(&cursor->fetched);
}

static void request_page(Cursor *cursor, ScanState *state)
{
    state->page_rows =
        (guint)CLAMP(cursor->page_bytes / MAX(cursor->row_bytes, 1), 1, cursor->most_rows);
    state->requested = state->fetching = TRUE;
    /* Nothing could run beside the first page of a single scan, so it needs no thread. */
    if (cursor->state_count == 1 && cursor->opened == 0)
        fetch_page(state, cursor);
    else
        g_thread_pool_push(cursor->workers, state, NULL);
}

static void await_page(Cursor *cursor, const ScanState *state)
{
    LOCK_FOR_SCOPE(&cursor->lock);
    while (state->fetching)
        g_cond_wait(&cursor->fetched, &cursor->lock);
}

Retries retries_begin(const CursorOptions *options, gboolean has_delivered)
{
    return (Retries){options, seconds_from_now(has_delivered ? options->patience : 0),
                     FIRST_RETRY_SECONDS};
}

gboolean retries_wait(Retries *retries, GCancellable *cancellable, GError **failure)
{
    double pause = retries->pause;
    if (!error_is_transient(*failure) || seconds_from_now(pause) >= retries->last_try)
        return FALSE;
    if (retries->options->retrying)
        retries->options->retrying(retries->options, *failure, pause);
    g_clear_error(failure);
    retries->pause = MIN(pause * 2, LONGEST_RETRY_SECONDS);
    return cancellable_sleep_until(cancellable, seconds_from_now(pause), failure);
}

static void retry(Cursor *cursor, ScanState *state)
{
    Retries retries = retries_begin(cursor->options, cursor->delivered);
    while (retries_wait(&retries, cursor->cancellable.own, &state->error)) {
        request_page(cursor, state);
        await_page(cursor, state);
    }
}

/* Replaces the scan's page with its next one that has rows, if any, and asks for the one after. */
static gboolean take_next_page(Cursor *cursor, ScanState *state, GError **error)
{
    g_clear_pointer(&state->page, page_free);
    while (state->requested && !state->page) {
        await_page(cursor, state);
        retry(cursor, state);
        state->requested = FALSE;
        if (!call_succeeded(&state->error, error))
            return FALSE;
        g_autoptr(Page) page = g_steal_pointer(&state->arrived);
        if (page->row_size) {
            cursor->row_bytes = page->row_size;
            cursor->most_rows = MIN(cursor->most_rows * GROWTH, MAX_PAGE_ROWS);
        }
        if (page->more)
            request_page(cursor, state);
        if (page->rows->len && cursor->options->taking_page)
            cursor->options->taking_page(cursor->options, page);
        state->page = page->rows->len ? g_steal_pointer(&page) : NULL;
        state->next_row = 0;
    }
    return TRUE;
}

static guint scans_ahead(const Cursor *cursor)
{
    if (cursor->options->cautious && !cursor->row_bytes)
        return CONNECTIONS;
    return (guint)CLAMP(AHEAD_BYTES / MAX(cursor->row_bytes, 1), 1, SCANS_AHEAD);
}

static int compare_positions(gconstpointer a, gconstpointer b)
{
    const ScanState *first = a;
    const ScanState *second = b;
    if (first->turn != second->turn)
        return first->turn < second->turn ? -1 : 1;
    return bytes_compare(first->position, second->position);
}

/* Equal positions keep the order of the scans, so that the output never depends on timing. */
static int compare_open_scans(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    int order = compare_positions(a, b);
    return order ? order : (a > b) - (a < b);
}

/* Puts the scan among the open ones at its next row, if it has one. */
static gboolean add_to_open(Cursor *cursor, ScanState *state, GError **error)
{
    if ((!state->page || state->next_row == state->page->rows->len) &&
        !take_next_page(cursor, state, error))
        return FALSE;
    if (state->page) {
        state->position =
            bytes_skip(page_row(state->page, state->next_row)->key, state->order_offset);
        g_sequence_insert_sorted(cursor->open, state, compare_open_scans, NULL);
    }
    return TRUE;
}

static ScanState *first_open(const Cursor *cursor)
{
    return g_sequence_is_empty(cursor->open)
               ? NULL
               : g_sequence_get(g_sequence_get_begin_iter(cursor->open));
}

/* Whether the next row is simply the next of the current page, as it is for most of an export. */
static gboolean is_still_first(const Cursor *cursor, ScanState *state)
{
    if (!state || state->next_row == state->page->rows->len || !g_sequence_is_empty(cursor->open))
        return FALSE;
    state->position = bytes_skip(page_row(state->page, state->next_row)->key, state->order_offset);
    return cursor->opened == cursor->state_count ||
           compare_positions(state, &cursor->states[cursor->opened]) < 0;
}

const Row *cursor_next(Cursor *cursor, GError **error)
{
    if (g_cancellable_set_error_if_cancelled(cursor->cancellable.own, error))
        return NULL;
    if (is_still_first(cursor, cursor->current))
        return page_row(cursor->current->page, cursor->current->next_row++);
    if (cursor->current && !add_to_open(cursor, g_steal_pointer(&cursor->current), error))
        return NULL;

    /* A scan is waited for only once it could hold the next row. */
    while (cursor->opened < cursor->state_count) {
        ScanState *waiting = &cursor->states[cursor->opened];
        const ScanState *first = first_open(cursor);
        if (first && compare_positions(first, waiting) < 0)
            break;
        while (cursor->requested < MIN(cursor->opened + scans_ahead(cursor), cursor->state_count))
            request_page(cursor, &cursor->states[cursor->requested++]);
        cursor->opened++;
        if (!add_to_open(cursor, waiting, error))
            return NULL;
    }
    ScanState *state = cursor->current = first_open(cursor);
    if (!state)
        return NULL;
    g_sequence_remove(g_sequence_get_begin_iter(cursor->open));
    cursor->delivered = TRUE;
    return page_row(state->page, state->next_row++);
}

Cursor *cursor_new(Source *source, const GArray *scans, const CursorOptions *options,
                   GCancellable *cancellable)
{
    static const CursorOptions plain;
    Cursor *cursor = g_new0(Cursor, 1);
    cursor->options = options ? options : &plain;
    cursor->most_rows = cursor->options->cautious ? CAUTIOUS_PAGE_ROWS : FIRST_PAGE_ROWS;
    cursor->source = source_ref(source);
    cursor->cancellable = child_cancellable_new(cancellable);
    const RowReader *reader = source->reader;
    guint workers = reader && reader->fetches_at_once ? reader->fetches_at_once(source) : 0;
    cursor->workers = g_thread_pool_new(fetch_page, cursor,
                                        (int)CLAMP(workers, CONNECTIONS, SCANS_AHEAD), FALSE, NULL);
    g_mutex_init(&cursor->lock);
    g_cond_init(&cursor->fetched);
    cursor->open = g_sequence_new(NULL);
    cursor->page_bytes = PAGE_BYTES;
    cursor->state_count = scans->len;
    cursor->states = g_new0(ScanState, scans->len + 1);
    for (guint i = 0; i < scans->len; i++) {
        const CursorScan *given = &g_array_index(scans, CursorScan, i);
        guint turn = given->scan.reversed ? scans->len - 1 - i : 0;
        cursor->states[i] =
            (ScanState){.turn = turn,
                        .order_offset = given->order_offset,
                        .position = bytes_skip(given->scan.start, given->order_offset),
                        .pager = pager_new(&given->scan, given->limit)};
        if (reverser_suits(source, &given->scan, given->limit))
            cursor->states[i].reverser = reverser_new(&given->scan, given->limit, turn == 0);
        if (given->order_offset)
            cursor->page_bytes = MIN(PAGE_BYTES, MERGE_BYTES / scans->len);
    }
    qsort(cursor->states, scans->len, sizeof(ScanState), compare_positions);
    return cursor;
}

void cursor_free(Cursor *cursor)
{
    g_cancellable_cancel(cursor->cancellable.own);
    g_thread_pool_free(cursor->workers, TRUE, TRUE);
    for (guint i = 0; i < cursor->state_count; i++) {
        ScanState *state = &cursor->states[i];
        g_clear_pointer(&state->page, page_free);
        g_clear_pointer(&state->arrived, page_free);
        g_clear_error(&state->error);
        g_clear_pointer(&state->reverser, reverser_free);
        pager_clear(&state->pager);
    }
    g_free(cursor->states);
    g_sequence_free(cursor->open);
    g_cond_clear(&cursor->fetched);
    g_mutex_clear(&cursor->lock);
    child_cancellable_clear(&cursor->cancellable);
    source_unref(cursor->source);
    g_free(cursor);
}

void cursor_add_by_region(GArray *scans, const CursorScan *whole, const Regions *regions)
{
    RegionRange range = regions_crossed(regions, whole->scan.start, whole->scan.stop);
    const FilterNeeds *needs = &whole->scan.filter_needs;
    if (whole->scan.reversed ? needs->depends_on_order : needs->state != FILTER_HAS_NO_STATE)
        range.last = range.first;
    for (guint i = range.first; i <= range.last; i++) {
        CursorScan part = *whole;
        if (i > range.first)
            part.scan.start = regions_at(regions, i)->start;
        if (i < range.last)
            part.scan.stop = regions_at(regions, i + 1)->start;
        g_array_append_val(scans, part);
    }
}

Cursor *cursor_for_row(Source *source, const Scan *scan, GStringChunk *arena,
                       const CursorOptions *options, GCancellable *cancellable)
{
    CursorScan row = {.scan = *scan};
    row.scan.stop = scan_next_key(scan, scan->start, arena);
    row.scan.batch = SCAN_PART_CELLS;
    g_autoptr(GArray) scans = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof row), &row, 1);
    return cursor_new(source, scans, options, cancellable);
}
