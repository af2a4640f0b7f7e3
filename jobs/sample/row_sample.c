#include "jobs/sample/row_sample.h"

#include "base/cancel.h"
#include "cluster/rows/pager.h"
#include "keys/detect/pick.h"

enum {
    SAMPLE_ROWS = 1000,
    SAMPLE_BYTES = 8 << 20,
    MOST_BYTES = 32 << 20, /* a few huge rows may pass SAMPLE_BYTES, but not this */
    FEWEST_PLACES = 24,    /* that are read before SAMPLE_BYTES ends the sample */
    FIRST_ROWS = 4,        /* asked for before their size is known */
    SMALL_TABLE_ROWS = 16, /* at each place of a table whose rows are all read */
    /* A row's family is cut off after SCAN_PART_CELLS cells, or when it has both of these: */
    FAMILY_CELLS = 8,
    FAMILY_BYTES = 1 << 20,
};

static const struct {
    KeyBudget keys;
    guint places; /* that are chosen by the keys' weights */
    guint edges;  /* rows at the ends of regions, where a new or an old column may be alone */
} EFFORTS[] = {
    [SAMPLE_FOR_TYPES] = {{.whole_keys = 2000, .parts = 8, .seconds = 2}, 12, 12},
    [SAMPLE_FOR_SHARES] = {{.whole_keys = 60000, .parts = 160, .seconds = 10}, 470, 60},
};

/* A few rows that are neighbours. */
typedef struct {
    SampleRange range;
    guint most_rows;
    double weight; /* how many rows they stand for together */
    Page *rows;    /* NULL if they were not read */
    /* Of the family that is being read, in the row that is being read: */
    Bytes family;
    guint family_cells;
    gsize family_bytes;
} RowPlace;

typedef struct {
    Sampler *sampler;
    gsize place_bytes;
    gsize bytes; /* of the places that were taken */
    guint taken;
    gint is_full; /* atomic */
} RowSampling;

static void place_free(gpointer data)
{
    RowPlace *place = data;
    g_clear_pointer(&place->rows, page_free);
    g_free(place);
}

static void add_place(GPtrArray *places, Bytes start, guint rows, double weight)
{
    g_ptr_array_add(places,
                    g_memdup2(&(RowPlace){.range.low = start, .most_rows = rows, .weight = weight},
                              sizeof(RowPlace)));
}

static int compare_places(gconstpointer a, gconstpointer b)
{
    return bytes_compare((*(RowPlace *const *)a)->range.low, (*(RowPlace *const *)b)->range.low);
}

static void add_fair_places(GPtrArray *places, const WeightedKeys *keys, SampleEffort effort)
{
    guint edges = MIN(EFFORTS[effort].edges, keys->edges->len);
    guint rows = (SAMPLE_ROWS - EFFORTS[effort].edges) / EFFORTS[effort].places;
    g_autoptr(GArray) picks = pick_by_weight(keys->weights, EFFORTS[effort].places);
    for (guint i = 0; i < picks->len; i++) {
        const Pick *pick = &g_array_index(picks, Pick, i);
        add_place(places, g_array_index(keys->keys, TimedKey, pick->index).key, rows, pick->weight);
    }
    for (guint i = 0; i < edges; i++) {
        guint index = i * (keys->edges->len - 1) / MAX(edges - 1, 1);
        add_place(places, g_array_index(keys->edges, Bytes, index), 1, 0);
    }
}

/* In key order. Each ends where the next begins, so that no row comes twice. */
static GPtrArray *choose_places(const WeightedKeys *keys, SampleEffort effort)
{
    GPtrArray *places = g_ptr_array_new_with_free_func(place_free);
    guint count = keys->keys->len;
    if (!keys->is_whole || count > SAMPLE_ROWS)
        add_fair_places(places, keys, effort);
    else
        for (guint i = 0; i < count; i += SMALL_TABLE_ROWS)
            add_place(places, g_array_index(keys->keys, TimedKey, i).key, SMALL_TABLE_ROWS,
                      MIN(count - i, SMALL_TABLE_ROWS));
    g_ptr_array_sort(places, compare_places);
    for (guint i = places->len; i-- > 1;) {
        RowPlace *earlier = places->pdata[i - 1];
        earlier->range.high = ((RowPlace *)places->pdata[i])->range.low;
        if (bytes_equal(earlier->range.low, earlier->range.high)) {
            earlier->range.high = ((RowPlace *)places->pdata[i])->range.high;
            g_ptr_array_remove_index(places, i);
        }
    }
    return places;
}

static gboolean has_enough_of_family(const RowPlace *place)
{
    return place->family_cells >= SCAN_PART_CELLS ||
           (place->family_cells >= FAMILY_CELLS && place->family_bytes >= FAMILY_BYTES);
}

static void add_part(RowPlace *place, const Row *part)
{
    Page *rows = place->rows;
    for (guint i = 0; i < part->cell_count; i++) {
        const Cell *cell = &part->cells[i];
        if ((i == 0 && !part->continued) || !bytes_equal(cell_family(cell), place->family)) {
            place->family = BYTES_NONE;
            place->family_cells = 0;
            place->family_bytes = 0;
        }
        if (has_enough_of_family(place))
            continue;
        Cell copy = {page_keep(rows, cell->column), page_keep(rows, cell->value), cell->timestamp,
                     cell->kind};
        page_add_cell(rows, copy);
        place->family = cell_family(&copy);
        place->family_cells++;
        place->family_bytes += cell->value.length;
    }
    if (!part->continues)
        page_add_row(rows, page_keep(rows, part->key));
}

/* How many rows, or parts of a wide row, to ask for next. 0 when the place has given enough. */
static guint count_wanted(const RowPlace *place, const Pager *pager, gsize most_bytes)
{
    const Page *rows = place->rows;
    guint count = rows->rows->len;
    if (rows->size >= SAMPLE_BYTES)
        return 0;
    if (pager->step != PAGER_BETWEEN_ROWS)
        return pager->rest.batch == SCAN_PART_CELLS ? 1 : FAMILY_CELLS;
    if (count >= place->most_rows || rows->size >= most_bytes)
        return 0;
    gsize room = count ? (most_bytes - rows->size) / (rows->size / count + 1) : FIRST_ROWS;
    return (guint)CLAMP(room, 1, place->most_rows - count);
}

static void read_place(gpointer item, gpointer data)
{
    RowPlace *place = item;
    RowSampling *sampling = data;
    Sampler *sampler = sampling->sampler;
    Scan scan = {sampler->table, place->range.low, place->range.high, .batch = SCAN_PART_CELLS};
    Page *rows = place->rows = page_new();
    if (g_atomic_int_get(&sampling->is_full) || !sampler_prepare_scan(sampler, &scan, rows->arena))
        return;
    Pager pager = pager_new(&scan, 0);
    GError *failure = NULL;
    gboolean more = TRUE;
    for (guint wanted; more && (wanted = count_wanted(place, &pager, sampling->place_bytes));) {
        g_autoptr(Page) page =
            pager_next(&pager, sampler->source, wanted, sampler->cancellable, &failure);
        for (guint i = 0; page && i < page->rows->len; i++)
            add_part(place, page_row(page, i));
        if (pager.step == PAGER_IN_FAMILY && has_enough_of_family(place))
            pager.step = PAGER_LATER_FAMILIES;
        more = page && page->more;
    }
    if (pager.step != PAGER_BETWEEN_ROWS)
        page_add_row(rows, page_keep(rows, bytes_of_string(pager.last_key)));
    pager_clear(&pager);
    page_seal(rows);
    sampler_note_failure(sampler, failure);
}

static void take_place(gpointer item, gpointer data)
{
    RowPlace *place = item;
    RowSampling *sampling = data;
    if (g_atomic_int_get(&sampling->is_full)) {
        g_clear_pointer(&place->rows, page_free);
        return;
    }
    sampling->bytes += place->rows->size;
    gsize most = ++sampling->taken < FEWEST_PLACES ? MOST_BYTES - SAMPLE_BYTES : SAMPLE_BYTES;
    g_atomic_int_set(&sampling->is_full, sampling->bytes >= most);
}

/* Moves the rows into the sample, and adds the weight of each to `weights`. */
static void move_rows(Sampler *sampler, RowPlace *place, Page *rows, GArray *weights)
{
    g_autoptr(Page) read = g_steal_pointer(&place->rows);
    GError *failure = NULL;
    for (guint i = 0; read && i < read->rows->len && !failure; i++) {
        const Row *row = live_rows_take(sampler->live, page_row(read, i), &failure);
        if (!row || live_rows_report(sampler->live)->ttl_is_unknown)
            continue;
        page_copy_row(rows, row);
        g_array_append_vals(weights, &(double){place->weight / read->rows->len}, 1);
    }
    if (failure)
        sampler_note_failure(sampler, failure);
}

static void weigh_columns(const RowSample *sample, const GArray *weights)
{
    FoundColumn *columns = (FoundColumn *)sample->columns->data;
    g_autofree double *rows = g_new0(double, sample->columns->len);
    g_autofree guint *counted_rows = g_new0(guint, sample->columns->len);
    double total = 0;
    for (guint i = 0; i < weights->len; i++) {
        const Row *row = page_row(sample->rows, i);
        total += g_array_index(weights, double, i);
        for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++) {
            gssize at = columns_holding(sample->columns, cell->column) - columns;
            rows[at] += counted_rows[at] <= i ? g_array_index(weights, double, i) : 0;
            counted_rows[at] = i + 1;
        }
    }
    /* A column that was found only at an edge is in one row at least. */
    for (guint i = 0; total >= 1 && i < sample->columns->len; i++)
        columns[i].share = MAX(rows[i], 1) / total;
}

WeightedKeys *row_sample_read_keys(Sampler *sampler, SampleEffort effort)
{
    return weighted_keys_read(sampler, EFFORTS[effort].keys);
}

RowSample *row_sample_read(Sampler *sampler, SampleEffort effort, GError **error)
{
    g_autoptr(RowSample) sample = g_atomic_rc_box_new0(RowSample);
    sample->is_for_shares = effort == SAMPLE_FOR_SHARES;
    sample->keys = row_sample_read_keys(sampler, effort);
    sample->rows = page_new();
    g_autoptr(GPtrArray) places = choose_places(sample->keys, effort);
    RowSampling sampling = {sampler,
                            .place_bytes = SAMPLE_BYTES / CLAMP(places->len, 1, FEWEST_PLACES)};
    sampler->deadline = seconds_from_now(EFFORTS[effort].keys.seconds);
    sampler_each(sampler, places, read_place, take_place, &sampling);

    g_autoptr(GArray) weights = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < places->len; i++)
        move_rows(sampler, places->pdata[i], sample->rows, weights);
    if (!sampler_finish(sampler, &sample->problem, error))
        return NULL;
    page_seal(sample->rows);
    const LiveRowsReport *phoenix = live_rows_report(sampler->live);
    sample->has_expired = phoenix->expired > 0;
    if (phoenix->ttl_is_unknown && !sample->problem)
        sample->problem = g_strdup("the servers did not report the table's TTL; try again");
    sample->columns = columns_find(sample->rows->rows);
    weigh_columns(sample, weights);
    return g_steal_pointer(&sample);
}

RowSample *row_sample_ref(RowSample *sample)
{
    return g_atomic_rc_box_acquire(sample);
}

static void clear(gpointer data)
{
    RowSample *sample = data;
    g_clear_pointer(&sample->columns, g_array_unref);
    page_free(sample->rows);
    weighted_keys_free(sample->keys);
    g_free(sample->problem);
}

void row_sample_unref(RowSample *sample)
{
    g_atomic_rc_box_release_full(sample, clear);
}
