#include "jobs/sample/cell_sample.h"

#include "cluster/rows/pager.h"

enum {
    MOST_PLACES = 64,
    FEWEST_PLACES = 16, /* a table with fewer regions is cut into this many parts */
    FIRST_CELLS = 600,  /* of each place, in the first round */
    MOST_CELLS = 10000,
    FIRST_ROWS = 16,        /* asked for before their size is known */
    PLACE_BYTES = 32 << 20, /* of values, which a server must read although it does not send them */
    GROWTH = 4,
};

typedef struct {
    SampleRange range;
    Page *stored;
    CellRun run;
    gboolean is_done; /* the range has no more cells, or cannot be read */
} Place;

typedef struct {
    Sampler *sampler;
    CellBudget budget;
    GFunc take;
    gpointer data;
    guint cells_each; /* in this round */
    guint64 cells_read;
    gboolean has_gap;
    KeySpace *space;
    GStringChunk *arena;
} Sampling;

gint64 cell_sample_length(const Cell *cell)
{
    return bytes_big_endian(cell->value, FALSE);
}

/* Reads until it has `most` cells and is between two rows, or has cut a row short. */
static Page *read_cells(const Sampling *sampling, Scan scan, guint most, gboolean *is_all)
{
    Sampler *sampler = sampling->sampler;
    Page *cells = page_new();
    scan.lengths_only = scan.mob_references = TRUE;
    scan.batch = SCAN_PART_CELLS;
    Pager pager = pager_new(&scan, 0);
    GError *failure = NULL;
    gint64 bytes = 0;
    guint in_row = 0;
    gboolean more = TRUE;
    for (guint parts = FIRST_ROWS; more;) {
        g_autoptr(Page) page =
            pager_next(&pager, sampler->source, parts, sampler->cancellable, &failure);
        more = page && page->more;
        for (guint i = 0; page && i < page->rows->len; i++) {
            const Row *part = page_row(page, i);
            page_copy_row(cells, part);
            in_row = part->continued ? in_row + part->cell_count : part->cell_count;
            for (guint j = 0; j < part->cell_count; j++)
                bytes += cell_sample_length(&part->cells[j]);
        }
        guint count = cells->cells->len;
        double left =
            MIN((double)most / MAX(count, 1), (double)PLACE_BYTES / (double)MAX(bytes, 1)) - 1;
        gboolean is_in_row = pager.step != PAGER_BETWEEN_ROWS;
        if (is_in_row ? in_row >= sampling->budget.cells_a_row || bytes > 4L * PLACE_BYTES
                      : left <= 0)
            break;
        parts = is_in_row
                    ? GROWTH
                    : (guint)CLAMP(left * cells->rows->len + 1, 1, (double)parts * GROWTH * GROWTH);
    }
    pager_clear(&pager);
    page_seal(cells);
    *is_all = !more;
    if (failure)
        g_clear_pointer(&cells, page_free);
    sampler_note_failure(sampler, failure);
    return cells;
}

/* A place among the cells of a page. */
typedef struct {
    const Page *page;
    guint row, cell;
} CellWalk;

/* Goes on to this column of this row, and tells whether the page has it. */
static gboolean walk_to(CellWalk *walk, Bytes key, Bytes column)
{
    for (; walk->row < walk->page->rows->len; walk->row++, walk->cell = 0) {
        const Row *row = page_row(walk->page, walk->row);
        int order = bytes_compare(row->key, key);
        if (order > 0)
            return FALSE;
        for (; order == 0 && walk->cell < row->cell_count; walk->cell++)
            if (column_compare(row->cells[walk->cell].column, column) >= 0)
                return bytes_equal(row->cells[walk->cell].column, column);
    }
    return FALSE;
}

/* A gateway gives a marker as a cell with no value, which a usual read does not return. */
static void find_markers(const Page *stored, gboolean has_kinds, CellRun *run)
{
    CellWalk live = {.page = run->live};
    for (guint i = 0; i < stored->rows->len; i++) {
        const Row *row = page_row(stored, i);
        for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++)
            if (has_kinds
                    ? cell->kind != CELL_PUT
                    : cell_sample_length(cell) == 0 && !walk_to(&live, row->key, cell->column))
                g_array_append_vals(run->markers, cell, 1);
    }
}

static void read_place(gpointer item, gpointer data)
{
    Place *place = item;
    const Sampling *sampling = data;
    Sampler *sampler = sampling->sampler;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Scan scan = {sampler->table, place->range.low, place->range.high, .with_hidden = TRUE};
    place->is_done = TRUE;
    if (sampler_prepare_scan(sampler, &scan, arena))
        place->stored = read_cells(sampling, scan, sampling->cells_each, &place->is_done);
    const Page *stored = place->stored;
    if (!stored || stored->rows->len == 0)
        return;
    CellRun *run = &place->run;
    run->stored = stored->cells->len;
    run->first_key = page_row(stored, 0)->key;
    run->last_key = page_row(stored, stored->rows->len - 1)->key;
    scan.start = run->first_key;
    scan.stop = bytes_next_key(arena, run->last_key);
    scan.with_hidden = FALSE;
    run->live = read_cells(sampling, scan, run->stored, &(gboolean){FALSE});
    run->markers = g_array_new(FALSE, FALSE, sizeof(Cell));
    if (run->live)
        find_markers(stored, source_can(sampler->source, SOURCE_SCANS_RAW), run);
}

static void take_place(gpointer item, gpointer data)
{
    Place *place = item;
    Sampling *sampling = data;
    g_autoptr(Page) stored = place->stored;
    g_autoptr(Page) live = place->run.live;
    g_autoptr(GArray) markers = place->run.markers;
    sampling->has_gap |= !stored || (markers && !live);
    if (!stored || !live)
        return;
    sampling->take(&place->run, sampling->data);
    sampling->cells_read += place->run.stored;
    for (guint i = 0; i < stored->rows->len && sampling->cells_each == FIRST_CELLS; i++)
        key_space_add(sampling->space, page_row(stored, i)->key);
    place->range.low = bytes_next_key(sampling->arena, place->run.last_key);
}

static void read_round(Sampling *sampling, GArray *ranges)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < ranges->len; i++)
        g_ptr_array_add(places, g_memdup2(&(Place){.range = g_array_index(ranges, SampleRange, i)},
                                          sizeof(Place)));
    sampler_each(sampling->sampler, places, read_place, take_place, sampling);
    g_array_set_size(ranges, 0);
    for (guint i = 0; i < places->len; i++) {
        const Place *place = places->pdata[i];
        if (!place->is_done && bytes_before_stop(place->range.low, place->range.high))
            g_array_append_val(ranges, place->range);
    }
}

/* Empty if it cannot be read. */
static Bytes find_last_key(const Sampling *sampling, SampleRange range)
{
    Sampler *sampler = sampling->sampler;
    Scan scan = {sampler->table, range.low,         range.high,
                 TRUE,           .keys_only = TRUE, .with_hidden = TRUE};
    g_autoptr(Page) page = sampler_prepare_scan(sampler, &scan, sampling->arena)
                               ? source_fetch(sampler->source, &scan, 1, sampler->cancellable, NULL)
                               : NULL;
    return page && page->rows->len ? bytes_copy(sampling->arena, page_row(page, 0)->key)
                                   : BYTES_NONE;
}

/* So that a large region is not known by its first rows alone. */
static void cut_ranges(const Sampling *sampling, GArray *ranges)
{
    guint count = ranges->len;
    guint parts = count ? FEWEST_PLACES / count : 0;
    for (guint i = 0; parts > 1 && i < count; i++) {
        const SampleRange whole = g_array_index(ranges, SampleRange, i);
        const SampleRange used = {whole.low, find_last_key(sampling, whole)};
        if (bytes_compare(used.low, used.high) >= 0)
            continue;
        key_space_add(sampling->space, used.high);
        Bytes high = whole.high;
        for (guint part = parts - 1; part > 0; part--) {
            Bytes low =
                key_space_between(sampling->space, used, (double)part / parts, sampling->arena);
            if (bytes_compare(low, whole.low) <= 0 || !bytes_before_stop(low, high))
                continue;
            g_array_append_vals(ranges, &(SampleRange){low, high}, 1);
            high = low;
        }
        g_array_index(ranges, SampleRange, i).high = high;
    }
}

gboolean cell_sample_read(Sampler *sampler, CellBudget budget, GFunc take, gpointer data)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    g_autofree KeySpace *space = g_new0(KeySpace, 1);
    g_autoptr(GArray) ranges = sampler_open_ranges(sampler, MOST_PLACES);
    Sampling sampling = {sampler, budget, take, data, FIRST_CELLS, .space = space, .arena = arena};
    read_round(&sampling, ranges);
    if (!sampler_is_stopped(sampler))
        cut_ranges(&sampling, ranges);
    while (ranges->len && sampling.cells_read < budget.cells && !sampler_is_stopped(sampler)) {
        guint64 share = (budget.cells - sampling.cells_read) / ranges->len;
        sampling.cells_each =
            (guint)CLAMP(share, FIRST_CELLS + 1, MIN(sampling.cells_each * GROWTH, MOST_CELLS));
        read_round(&sampling, ranges);
    }
    return ranges->len == 0 && !sampling.has_gap && !sampler->failure;
}
