#include "jobs/sample/cell_run.h"

#include "cluster/rows/pager.h"

enum {
    FIRST_ROWS = 16,      /* asked for before their size is known */
    RUN_BYTES = 32 << 20, /* of values, which a server must read although it does not send them */
    GROWTH = 4,
};

gint64 cell_run_length(const Cell *cell)
{
    return bytes_big_endian(cell->value, FALSE);
}

/* Reads until it has `most` cells and is between two rows, or has cut a row short. */
static Page *read_cells(Sampler *sampler, Scan scan, guint most, guint cells_a_row,
                        gboolean *is_all)
{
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
                bytes += cell_run_length(&part->cells[j]);
        }
        guint count = cells->cells->len;
        double left =
            MIN((double)most / MAX(count, 1), (double)RUN_BYTES / (double)MAX(bytes, 1)) - 1;
        gboolean is_in_row = pager.step != PAGER_BETWEEN_ROWS;
        if (is_in_row ? in_row >= cells_a_row || bytes > 4L * RUN_BYTES : left <= 0)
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
static void find_markers(CellRun *run, gboolean has_kinds)
{
    const Page *stored = run->stored;
    CellWalk live = {.page = run->live};
    for (guint i = 0; i < stored->rows->len; i++) {
        const Row *row = page_row(stored, i);
        for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++)
            if (has_kinds ? cell->kind != CELL_PUT
                          : cell_run_length(cell) == 0 && !walk_to(&live, row->key, cell->column))
                g_array_append_vals(run->markers, cell, 1);
    }
}

CellRun *cell_run_read(Sampler *sampler, SampleRange range, guint cells, guint cells_a_row)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    g_autoptr(CellRun) run = g_new0(CellRun, 1);
    run->markers = g_array_new(FALSE, FALSE, sizeof(Cell));
    Scan scan = {sampler->table, range.low, range.high, .with_hidden = TRUE};
    if (sampler_prepare_scan(sampler, &scan, arena))
        run->stored = read_cells(sampler, scan, cells, cells_a_row, &run->is_last);
    if (!run->stored)
        return NULL;
    if (run->stored->rows->len == 0) {
        run->live = page_new();
        return g_steal_pointer(&run);
    }
    /* Within these bounds, it has only so many dead cells to skip. */
    scan.start = cell_run_first_key(run);
    scan.stop = bytes_next_key(arena, cell_run_last_key(run));
    scan.with_hidden = FALSE;
    run->live = read_cells(sampler, scan, run->stored->cells->len, cells_a_row, &(gboolean){FALSE});
    if (!run->live)
        return NULL;
    find_markers(run, source_can(sampler->source, SOURCE_SCANS_RAW));
    return g_steal_pointer(&run);
}

void cell_run_free(CellRun *run)
{
    g_clear_pointer(&run->stored, page_free);
    g_clear_pointer(&run->live, page_free);
    g_array_unref(run->markers);
    g_free(run);
}

Bytes cell_run_first_key(const CellRun *run)
{
    return page_row(run->stored, 0)->key;
}

Bytes cell_run_last_key(const CellRun *run)
{
    return page_row(run->stored, run->stored->rows->len - 1)->key;
}

CellCounts cell_run_count(const CellRun *run)
{
    return (CellCounts){run->stored->cells->len, run->live->cells->len, run->markers->len};
}

void cell_counts_add(CellCounts *sum, CellCounts more)
{
    sum->stored += more.stored;
    sum->live += more.live;
    sum->markers += more.markers;
}

gboolean cell_counts_are_mostly_deleted(CellCounts counts)
{
    return counts.markers > 0 && counts.stored >= 2 * counts.live;
}

gboolean cell_counts_slow_reads(CellCounts counts)
{
    return counts.markers >= MANY_MARKERS && cell_counts_are_mostly_deleted(counts);
}
