#include "jobs/sample/cell_sample.h"

enum {
    MOST_PLACES = 64,
    FEWEST_PLACES = 16, /* a table with fewer regions is cut into this many parts */
    FIRST_CELLS = 600,  /* of each place, in the first round */
    MOST_CELLS = 10000,
    GROWTH = 4,
};

typedef struct {
    SampleRange range;
    CellRun *run;
    gboolean is_done; /* the range has no more cells, or cannot be read */
} Place;

typedef struct {
    Sampler *sampler;
    CellBudget budget;
    GFunc take;
    gpointer data;
    guint cells_each; /* in this round */
    guint64 cells_read;
    KeySpace *space;
    GStringChunk *arena;
} Sampling;

static void read_place(gpointer item, gpointer data)
{
    Place *place = item;
    const Sampling *sampling = data;
    place->run = cell_run_read(sampling->sampler, place->range, sampling->cells_each,
                               sampling->budget.cells_a_row);
}

static void take_place(gpointer item, gpointer data)
{
    Place *place = item;
    Sampling *sampling = data;
    g_autoptr(CellRun) run = place->run;
    place->is_done = !run || run->is_last;
    if (!run || run->stored->rows->len == 0)
        return;
    sampling->take(run, sampling->data);
    sampling->cells_read += run->stored->cells->len;
    for (guint i = 0; i < run->stored->rows->len && sampling->cells_each == FIRST_CELLS; i++)
        key_space_add(sampling->space, page_row(run->stored, i)->key);
    place->range.low = bytes_next_key(sampling->arena, cell_run_last_key(run));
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
    return ranges->len == 0 && !sampler->failure;
}
