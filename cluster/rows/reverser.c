#include "cluster/rows/reverser.h"

#include "base/error.h"
#include "cluster/rows/unopened.h"

enum {
    FEW_ROWS = 256,    /* HBase's reversed scanner finds so many in a moment */
    FIRST_KEYS = 16,   /* that show how close together the keys at the high end are */
    STEADY_HALVES = 8, /* of widening; after that it speeds up, for the sake of long keys */
    PAGES_BEFORE_CUT = 2,
    HELD_BYTES = 16 << 20,
};

/* A range of keys whose rows have not been given yet. */
typedef struct {
    GString *start, *stop;
    GString *highest;   /* its highest key; empty if unknown */
    Page *page;         /* all its rows, in key order; NULL until they are read */
    gboolean is_wide;   /* it is all that lies below the first pieces */
    guint pages_before; /* that were read from its low end since it was last cut */
} Piece;

struct Reverser {
    Pager pager;       /* forward, and aimed at one piece after another */
    GPtrArray *pieces; /* of Piece, in key order */
    guint64 rows_left;
    guint widening; /* of the next of the first pieces, in half bytes of a key */
    gboolean is_ahead;
    gsize row_size; /* in the last page that had rows */
};

/* One call of reverser_next. */
typedef struct {
    Reverser *reverser;
    Source *source;
    guint rows;
    GCancellable *cancellable;
    GStringChunk *arena;
} Step;

static Piece *piece_new(Bytes start, Bytes stop)
{
    Piece *piece = g_new(Piece, 1);
    *piece = (Piece){g_string_new(NULL), g_string_new(NULL), .highest = g_string_new(NULL)};
    bytes_append(piece->start, start);
    bytes_append(piece->stop, stop);
    return piece;
}

static void piece_free(gpointer data)
{
    Piece *piece = data;
    g_string_free(piece->start, TRUE);
    g_string_free(piece->stop, TRUE);
    g_string_free(piece->highest, TRUE);
    g_clear_pointer(&piece->page, page_free);
    g_free(piece);
}

static Piece *top_piece(const Reverser *reverser)
{
    const GPtrArray *pieces = reverser->pieces;
    return pieces->len ? pieces->pdata[pieces->len - 1] : NULL;
}

static Scan scan_of_top_keys(const Reverser *reverser)
{
    const Piece *top = top_piece(reverser);
    return (Scan){reverser->pager.rest.table, bytes_of_string(top->start),
                  bytes_of_string(top->stop), .reversed = TRUE,
                  .keys_only = TRUE,          .with_hidden = TRUE};
}

/* Makes the keys from `bound` on a piece of their own. FALSE if `bound` is not inside the piece. */
static gboolean cut_top(Reverser *reverser, Bytes bound)
{
    const Scan keys = scan_of_top_keys(reverser);
    if (!scan_holds(&keys, bound) || bytes_equal(bound, keys.start))
        return FALSE;
    Piece *lower = top_piece(reverser);
    Piece *upper = piece_new(bound, keys.stop);
    bytes_append(upper->highest, bytes_of_string(lower->highest));
    g_string_truncate(lower->highest, 0);
    bytes_append(g_string_truncate(lower->stop, 0), bound);
    g_ptr_array_add(reverser->pieces, upper);
    return TRUE;
}

/* The rows above a closed region can be read, so they are given before the scan fails. */
static gboolean cut_above_closed_region(const Step *step)
{
    const Scan keys = scan_of_top_keys(step->reverser);
    g_auto(KnownTable) known = known_tables_get(step->source->known_tables, keys.table);
    const Region *closed = unopened_find(known.closed, &(Wanted){keys.table, .scan = &keys});
    return closed && cut_top(step->reverser, closed->end);
}

/* The highest keys of the top piece. Those of deleted rows count, so this never has far to go.
 * The piece then ends at the highest, or a fast writer could keep it from ever being read. */
static Page *fetch_top_keys(const Step *step, guint count, GError **error)
{
    const Scan keys = scan_of_top_keys(step->reverser);
    Page *page = source_fetch(step->source, &keys, count, step->cancellable, error);
    if (page && page->rows->len) {
        const Piece *top = top_piece(step->reverser);
        Bytes highest = page_row(page, 0)->key;
        bytes_append(g_string_truncate(top->highest, 0), highest);
        bytes_append(g_string_truncate(top->stop, 0), scan_next_key(&keys, highest, step->arena));
    }
    return page;
}

/* The keys of hbase:meta are not in byte order, so only a key that it has is a good bound. */
static gboolean can_make_bounds(const Step *step)
{
    return !g_str_equal(step->reverser->pager.rest.table, META_TABLE);
}

/* The first `halves` half bytes of the key. */
static Bytes key_front(Bytes key, gsize halves, GStringChunk *arena)
{
    Bytes front = bytes_head(key, halves / 2);
    if (halves % 2 == 0 || front.length == key.length)
        return front;
    const char half = (char)(key.data[front.length] & 0xF0);
    return bytes_join(arena, front, (Bytes){&half, 1});
}

/* Cuts the next of the first pieces from the high end. It holds the keys that begin as the highest
 * do. That beginning is shorter each time, so the pieces grow quickly. */
static gboolean cut_first_piece(const Step *step, GError **error)
{
    Reverser *reverser = step->reverser;
    gboolean makes_bounds = can_make_bounds(step);
    g_autoptr(Page) keys = fetch_top_keys(step, makes_bounds ? FIRST_KEYS : FEW_ROWS, error);
    if (!keys)
        return FALSE;
    Bytes bound = keys->more ? page_row(keys, keys->rows->len - 1)->key : BYTES_NONE;
    if (bound.length && makes_bounds && reverser->widening) {
        gsize halves = 2 * (bytes_common_length(bound, page_row(keys, 0)->key) + 1);
        bound = key_front(bound, halves - MIN(reverser->widening, halves), step->arena);
    }
    /* With a filter, a server may read a whole piece to fill one page, so they grow more slowly. */
    guint growth = scan_skips_rows(&reverser->pager.rest) ? 1 : 2;
    reverser->widening += growth + reverser->widening / STEADY_HALVES;
    if (!cut_top(reverser, bound))
        top_piece(reverser)->is_wide = FALSE;
    return TRUE;
}

/* A key above `low`, and not above `high`, which must be the higher. */
static Bytes key_between(Bytes low, Bytes high, GStringChunk *arena)
{
    gsize common = bytes_common_length(low, high);
    guint lowest = common < low.length ? (guint8)low.data[common] : 0;
    const char middle = (char)((lowest + (guint8)high.data[common] + 1) / 2);
    return bytes_join(arena, bytes_head(high, common), (Bytes){&middle, 1});
}

static gboolean cut_in_two(const Step *step, GError **error)
{
    Piece *top = top_piece(step->reverser);
    if (top->highest->len == 0) {
        g_autoptr(Page) keys = fetch_top_keys(step, 1, error);
        if (!keys)
            return FALSE;
    }
    top->pages_before = 0;
    Bytes low = bytes_of_string(top->start);
    Bytes high = bytes_of_string(top->highest);
    if (can_make_bounds(step) && bytes_compare(low, high) < 0)
        cut_top(step->reverser, key_between(low, high, step->arena));
    return TRUE;
}

/* The highest page stays whatever its size, so that the scan always moves on. */
static void drop_lowest_pages(const Reverser *reverser)
{
    gsize held = 0;
    for (guint i = reverser->pieces->len; i-- > 0;) {
        Piece *piece = reverser->pieces->pdata[i];
        gboolean is_highest = held == 0;
        held += piece->page ? piece->page->size : 0;
        if (held > HELD_BYTES && !is_highest)
            g_clear_pointer(&piece->page, page_free);
    }
}

/* Reads a page from the low end of the top piece. */
static gboolean read_top(const Step *step, GError **error)
{
    Reverser *reverser = step->reverser;
    Piece *top = top_piece(reverser);
    Pager *pager = &reverser->pager;
    pager_aim(pager, bytes_of_string(top->start), bytes_of_string(top->stop));
    Page *page = pager_next(pager, step->source, step->rows, step->cancellable, error);
    if (!page)
        return FALSE;
    if (page->row_size)
        reverser->row_size = page->row_size;
    top->page = page;
    if (page->more && cut_top(reverser, pager->rest.start))
        top_piece(reverser)->pages_before = top->pages_before + 1;
    top->pages_before = 0;
    if (page->rows->len == 0)
        g_ptr_array_remove(reverser->pieces, top);
    drop_lowest_pages(reverser);
    return TRUE;
}

static gboolean take_step(const Step *step, GError **error)
{
    Piece *top = top_piece(step->reverser);
    if (top->is_wide && !cut_first_piece(step, error))
        return FALSE;
    if (top->pages_before >= PAGES_BEFORE_CUT && !cut_in_two(step, error))
        return FALSE;
    cut_above_closed_region(step);
    g_autoptr(GError) failure = NULL;
    if (read_top(step, &failure))
        return TRUE;
    /* A closed region may become known only now. */
    return (error_is(failure, ERROR_UNASSIGNED) && cut_above_closed_region(step)) ||
           call_succeeded(&failure, error);
}

/* Removes the top piece, which has been read, and returns its rows with the highest first. */
static Page *take_top_page(Reverser *reverser)
{
    Page *page = g_steal_pointer(&top_piece(reverser)->page);
    g_ptr_array_set_size(reverser->pieces, (int)reverser->pieces->len - 1);
    Row *rows = (Row *)page->rows->data;
    for (guint low = 0, high = page->rows->len - 1; low < high; low++, high--) {
        const Row lower = rows[low];
        rows[low] = rows[high];
        rows[high] = lower;
    }
    g_array_set_size(page->rows, (guint)MIN(page->rows->len, reverser->rows_left));
    reverser->rows_left -= page->rows->len;
    return page;
}

Page *reverser_next(Reverser *reverser, Source *source, guint rows, GCancellable *cancellable,
                    GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    const Step step = {reverser, source, rows, cancellable, arena};
    const Piece *top = top_piece(reverser);
    for (gboolean may_read = TRUE; may_read && top && !top->page; top = top_piece(reverser)) {
        if (!take_step(&step, error))
            return NULL;
        may_read = !reverser->is_ahead;
        reverser->is_ahead = FALSE;
    }
    Page *page = top && top->page ? take_top_page(reverser) : page_new();
    page->more = reverser->pieces->len && reverser->rows_left;
    page->rest_bound = BYTES_NONE;
    page->row_size = reverser->row_size;
    return page;
}

gboolean reverser_suits(const Source *source, const Scan *scan, guint64 limit)
{
    if (!scan->reversed || scan->filter_needs.depends_on_order)
        return FALSE;
    guint rows = limit ? (guint)MIN(limit, G_MAXUINT) : G_MAXUINT;
    return scan_skips_rows(scan) || throttle_portion(source->throttle, rows) > FEW_ROWS;
}

Reverser *reverser_new(const Scan *scan, guint64 limit, gboolean is_first)
{
    Scan forward = *scan;
    forward.reversed = FALSE;
    Reverser *reverser = g_new(Reverser, 1);
    *reverser = (Reverser){pager_new(&forward, 0), g_ptr_array_new_with_free_func(piece_free),
                           .rows_left = limit ? limit : G_MAXUINT64, .is_ahead = !is_first};
    g_ptr_array_add(reverser->pieces, piece_new(scan->start, scan->stop));
    top_piece(reverser)->is_wide = is_first;
    return reverser;
}

void reverser_free(Reverser *reverser)
{
    pager_clear(&reverser->pager);
    g_ptr_array_unref(reverser->pieces);
    g_free(reverser);
}
