#include "jobs/schemes/key_sample.h"

#include "base/error.h"
#include "jobs/schemes/table_sample.h"

enum {
    KEYS_PER_PLACE = 8,
    KEYS_READ_FORWARD = 32,
    MOST_KEYS_KEPT = 16, /* of one place */
    MIDDLE_PLACES = 4,   /* besides the table's two ends; so many are read at once */
    SMALL_RANGE_KEYS = 1000,
    INNER_PLACES = 16, /* of a larger range */
};

typedef struct {
    SampleRange range;
    guint count;
    gboolean from_end;
    gboolean is_nearby; /* see sampler_nearby_keys */
    gboolean is_all;
    KeyRun *run;
    SampleRange rest;
} KeyPlace;

typedef struct {
    Sampler *sampler;
    GStringChunk *arena;
    GArray *keys;
    GArray *spare; /* for the keys that are not kept; may be `keys` */
} KeyReader;

static void read_place(gpointer item, gpointer data)
{
    KeyPlace *place = item;
    Sampler *sampler = ((KeyReader *)data)->sampler;
    if (place->is_nearby)
        place->run = sampler_nearby_keys(sampler, place->range, place->count, place->from_end);
    else if (place->from_end)
        place->run = sampler_last_keys(sampler, place->range, place->count);
    else
        place->run = sampler_first_keys(sampler, place->range, place->count);
}

static void take_place(gpointer item, gpointer data)
{
    const KeyReader *reader = data;
    KeyPlace *place = item;
    g_autoptr(KeyRun) run = place->run;
    place->is_all = run->is_all;
    place->rest = (SampleRange){bytes_copy(reader->arena, run->rest.low),
                                bytes_copy(reader->arena, run->rest.high)};
    guint step = (run->keys->len + MOST_KEYS_KEPT - 1) / MOST_KEYS_KEPT;
    for (guint i = 0; i < run->keys->len; i++) {
        GArray *keys = i % step ? reader->spare : reader->keys;
        g_array_append_vals(keys, (Bytes[]){bytes_copy(reader->arena, key_run_at(run, i))}, 1);
    }
}

static void read_places(KeyReader *reader, KeyPlace *places, guint count)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(items, &places[i]);
    sampler_each(reader->sampler, items, read_place, take_place, reader);
}

gboolean sample_ranges(const Context *context, const GArray *ranges, guint count,
                       GStringChunk *arena, GArray *keys, GError **error)
{
    g_autofree KeyPlace *places = g_new(KeyPlace, ranges->len);
    g_auto(Sampler) sampler = context_sampler(context);
    for (guint i = 0; i < ranges->len; i++) {
        SampleRange range = g_array_index(ranges, SampleRange, i);
        places[i] = (KeyPlace){range, count,
                               .is_nearby = !range.high.length && sampler_has_given_up(&sampler)};
    }
    KeyReader reader = {&sampler, arena, keys, keys};
    read_places(&reader, places, ranges->len);
    return call_succeeded(&sampler.failure, error);
}

gboolean sample_range(const Context *context, SampleRange range, GStringChunk *arena, GArray *keys,
                      GError **error)
{
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof range);
    return sample_ranges(context, g_array_append_val(ranges, range), KEYS_PER_PLACE, arena, keys,
                         error);
}

static KeySpace space_of(const GArray *keys)
{
    KeySpace space = {0};
    for (guint i = 0; i < keys->len; i++)
        key_space_add(&space, g_array_index(keys, Bytes, i));
    return space;
}

gboolean sample_throughout(const Context *context, SampleRange range, GStringChunk *arena,
                           GArray *keys, GError **error)
{
    g_auto(Sampler) sampler = context_sampler(context);
    KeyReader reader = {&sampler, arena, keys, keys};
    KeyPlace first = {range, .count = SMALL_RANGE_KEYS};
    read_places(&reader, &first, 1);
    if (!first.is_all) {
        range.low = g_array_index(keys, Bytes, keys->len - 1);
        KeyPlace last = {range, 1, .from_end = TRUE};
        read_places(&reader, &last, 1);
        range.high =
            last.rest.high.length ? last.rest.high : g_array_index(keys, Bytes, keys->len - 1);
        KeySpace space = space_of(keys);
        KeyPlace places[INNER_PLACES];
        for (guint i = 0; i < INNER_PLACES; i++) {
            Bytes cut = key_space_between(&space, range, (i + 1.0) / (INNER_PLACES + 1), arena);
            places[i] = (KeyPlace){{cut, range.high}, .count = KEYS_READ_FORWARD};
        }
        read_places(&reader, places, INNER_PLACES);
    }
    return call_succeeded(&sampler.failure, error);
}

static void sort_distinct(GArray *keys)
{
    g_array_sort(keys, bytes_compare_at);
    for (guint i = keys->len; i-- > 1;)
        if (bytes_equal(g_array_index(keys, Bytes, i), g_array_index(keys, Bytes, i - 1)))
            g_array_remove_index(keys, i);
}

/* Cuts the range where regions meet, or evenly if it has too few. Every other place is read
 * backwards: where the time follows the salt, the newest rows are at the end of each bucket. */
static void read_middle(KeyReader *reader, SampleRange range)
{
    const Regions *regions = reader->sampler->regions;
    RegionRange crossed = regions_crossed(regions, range.low, range.high);
    guint starts = crossed.last - crossed.first;
    gboolean is_nearby = sampler_has_given_up(reader->sampler);
    KeySpace space = space_of(reader->keys);
    if (is_nearby) {
        key_space_add(&space, range.high);
        key_space_add(&space, bytes_head(range.low, MAX(range.low.length, 1) - 1));
    }
    KeyPlace places[MIDDLE_PLACES];
    for (guint i = 0; i < MIDDLE_PLACES; i++) {
        double share = (i + 1.0) / (MIDDLE_PLACES + 1);
        Bytes cut = starts >= MIDDLE_PLACES
                        ? regions_at(regions, crossed.first + 1 + (guint)(share * starts))->start
                        : key_space_between(&space, range, share, reader->arena);
        places[i] = i % 2 ? (KeyPlace){{cut, range.high}, .count = KEYS_READ_FORWARD}
                          : (KeyPlace){{range.low, cut}, KEYS_PER_PLACE, .from_end = TRUE};
        places[i].is_nearby = is_nearby;
    }
    read_places(reader, places, MIDDLE_PLACES);
}

/* For a table with many deleted rows, if the places have given few keys. It reads on from both
 * ends. Only if it still finds almost none does the server pass all the deleted rows. */
static void read_more(KeyReader *reader, SampleRange range)
{
    KeyPlace ends[] = {{range, KEYS_READ_FORWARD, .is_nearby = TRUE},
                       {range, KEYS_READ_FORWARD, .from_end = TRUE, .is_nearby = TRUE}};
    read_places(reader, ends, G_N_ELEMENTS(ends));
    sort_distinct(reader->keys);
    if (reader->keys->len < KEYS_PER_PLACE)
        read_places(reader, &(KeyPlace){range, .count = KEYS_READ_FORWARD}, 1);
}

typedef struct {
    Context *context;
    GError *failure;
} Listing;

static gpointer list_regions(gpointer data)
{
    Listing *listing = data;
    context_need_regions(listing->context, &listing->failure);
    return NULL;
}

/* Reads the table's first and last keys. FALSE if nothing lies between them. Deleted rows gather at
 * the ends, as in a queue, so these reads also show whether the others must take care. */
static gboolean read_ends(KeyReader *reader, SampleRange *middle)
{
    KeyPlace ends[] = {{.count = KEYS_PER_PLACE, .is_nearby = TRUE},
                       {.count = KEYS_PER_PLACE, .from_end = TRUE, .is_nearby = TRUE}};
    read_places(reader, ends, G_N_ELEMENTS(ends));
    sort_distinct(reader->keys);
    const SampleRange between = {ends[0].rest.low, ends[1].rest.high};
    if (!between.low.length || !between.high.length || bytes_compare(between.low, between.high) > 0)
        return reader->sampler->failure != NULL;
    *middle = between;
    return TRUE;
}

static KeyReader start_reading(QuickKeys *quick, Sampler *sampler)
{
    *quick = (QuickKeys){g_array_new(FALSE, FALSE, sizeof(Bytes)),
                         g_array_new(FALSE, FALSE, sizeof(Bytes)), g_string_chunk_new(4096)};
    return (KeyReader){sampler, quick->arena, quick->keys, quick->spare};
}

gboolean quick_keys_read_ends(QuickKeys *quick, const Context *context)
{
    g_auto(Sampler) sampler = context_sampler(context);
    KeyReader reader = start_reading(quick, &sampler);
    read_ends(&reader, &(SampleRange){BYTES_NONE, BYTES_NONE});
    return !sampler.failure;
}

gboolean quick_keys_read(QuickKeys *quick, Context *context, GError **error)
{
    if (!context_need_table(context, error))
        return FALSE;
    g_auto(Sampler) sampler = context_sampler(context);
    KeyReader reader = start_reading(quick, &sampler);
    /* The regions are listed while the ends are read. */
    Listing listing = {.context = context};
    GThread *lister = context->regions ? NULL : g_thread_new("regions", list_regions, &listing);
    SampleRange middle = {BYTES_NONE, BYTES_NONE};
    gboolean has_middle = read_ends(&reader, &middle);
    if (lister)
        g_thread_join(lister);
    sampler.regions = context->regions;
    if (listing.failure)
        sampler_note_failure(&sampler, listing.failure);
    else if (has_middle)
        read_middle(&reader, middle);
    sort_distinct(quick->keys);
    if (has_middle && quick->keys->len < KEYS_READ_FORWARD && sampler_has_given_up(&sampler)) {
        read_more(&reader, middle);
        sort_distinct(quick->keys);
    }
    /* A table whose other regions are empty is not known to be empty. */
    return sampler_finish(&sampler, NULL, error) &&
           (quick->keys->len || call_succeeded(&sampler.failure, error));
}

void quick_keys_clear(QuickKeys *quick)
{
    g_clear_pointer(&quick->keys, g_array_unref);
    g_clear_pointer(&quick->spare, g_array_unref);
    g_clear_pointer(&quick->arena, g_string_chunk_free);
}
