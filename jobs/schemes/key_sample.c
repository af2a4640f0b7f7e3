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
    KeyRun *run;
    gboolean is_all;
} KeyPlace;

typedef struct {
    Sampler sampler;
    GStringChunk *arena;
    GArray *keys;
    GArray *spare; /* for the keys that are not kept; may be NULL, or `keys` */
} Look;

static void read_place(gpointer item, gpointer data)
{
    KeyPlace *place = item;
    place->run = (place->from_end ? sampler_last_keys : sampler_first_keys)(
        &((Look *)data)->sampler, place->range, place->count);
}

static void take_place(gpointer item, gpointer data)
{
    const Look *look = data;
    KeyPlace *place = item;
    g_autoptr(KeyRun) run = place->run;
    place->is_all = run->is_all;
    guint step = (run->keys->len + MOST_KEYS_KEPT - 1) / MOST_KEYS_KEPT;
    for (guint i = 0; i < run->keys->len; i++) {
        GArray *keys = i % step ? look->spare : look->keys;
        if (keys)
            g_array_append_vals(keys, (Bytes[]){bytes_copy(look->arena, key_run_at(run, i))}, 1);
    }
}

static void read_places(Look *look, KeyPlace *places, guint count)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(items, &places[i]);
    sampler_each(&look->sampler, items, read_place, take_place, look);
}

gboolean sample_ranges(const Context *context, const GArray *ranges, guint count,
                       GStringChunk *arena, GArray *keys, GError **error)
{
    g_autofree KeyPlace *places = g_new(KeyPlace, ranges->len);
    for (guint i = 0; i < ranges->len; i++)
        places[i] = (KeyPlace){g_array_index(ranges, SampleRange, i), .count = count};
    Look look = {context_sampler(context), arena, keys, keys};
    read_places(&look, places, ranges->len);
    gboolean is_whole = call_succeeded(&look.sampler.failure, error);
    sampler_clear(&look.sampler);
    return is_whole;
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
    Look look = {context_sampler(context), arena, keys, keys};
    KeyPlace first = {range, .count = SMALL_RANGE_KEYS};
    read_places(&look, &first, 1);
    if (!first.is_all) {
        range.low = g_array_index(keys, Bytes, keys->len - 1);
        read_places(&look, &(KeyPlace){range, 1, .from_end = TRUE}, 1);
        range.high = g_array_index(keys, Bytes, keys->len - 1);
        KeySpace space = space_of(keys);
        KeyPlace places[INNER_PLACES];
        for (guint i = 0; i < INNER_PLACES; i++) {
            Bytes cut = key_space_between(&space, range, (i + 1.0) / (INNER_PLACES + 1), arena);
            places[i] = (KeyPlace){{cut, range.high}, .count = KEYS_READ_FORWARD};
        }
        read_places(&look, places, INNER_PLACES);
    }
    gboolean is_whole = call_succeeded(&look.sampler.failure, error);
    sampler_clear(&look.sampler);
    return is_whole;
}

/* Cuts the range where regions meet, or evenly if it has too few. Every other place is read
 * backwards: where the time follows the salt, the newest rows are at the end of each bucket. */
static void read_middle(Look *look, SampleRange range)
{
    const Regions *regions = look->sampler.regions;
    RegionRange crossed = regions_crossed(regions, range.low, range.high);
    guint starts = crossed.last - crossed.first;
    KeySpace space = space_of(look->keys);
    KeyPlace places[MIDDLE_PLACES];
    for (guint i = 0; i < MIDDLE_PLACES; i++) {
        double share = (i + 1.0) / (MIDDLE_PLACES + 1);
        Bytes cut = starts >= MIDDLE_PLACES
                        ? regions_at(regions, crossed.first + 1 + (guint)(share * starts))->start
                        : key_space_between(&space, range, share, look->arena);
        places[i] = i % 2 ? (KeyPlace){{cut, range.high}, .count = KEYS_READ_FORWARD}
                          : (KeyPlace){{range.low, cut}, KEYS_PER_PLACE, .from_end = TRUE};
    }
    read_places(look, places, MIDDLE_PLACES);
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

static void sort_distinct(GArray *keys)
{
    g_array_sort(keys, bytes_compare_at);
    for (guint i = keys->len; i-- > 1;)
        if (bytes_equal(g_array_index(keys, Bytes, i), g_array_index(keys, Bytes, i - 1)))
            g_array_remove_index(keys, i);
}

/* Reads the table's first and last keys. FALSE if nothing lies between them. */
static gboolean read_ends(Look *look, SampleRange *middle)
{
    KeyPlace ends[] = {{.count = KEYS_PER_PLACE}, {.count = KEYS_PER_PLACE, .from_end = TRUE}};
    read_places(look, ends, G_N_ELEMENTS(ends));
    sort_distinct(look->keys);
    if (look->keys->len < 2 * KEYS_PER_PLACE)
        return look->sampler.failure != NULL;
    *middle = (SampleRange){
        bytes_next_key(look->arena, g_array_index(look->keys, Bytes, KEYS_PER_PLACE - 1)),
        g_array_index(look->keys, Bytes, KEYS_PER_PLACE)};
    return TRUE;
}

GArray *sample_table_with_spare(Context *context, GStringChunk *arena, GArray *spare,
                                GError **error)
{
    if (!context_need_table(context, error))
        return NULL;
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    Look look = {context_sampler(context), arena, keys, spare};
    /* The regions are listed while the ends are read. */
    Listing listing = {.context = context};
    GThread *lister = context->regions ? NULL : g_thread_new("regions", list_regions, &listing);
    SampleRange middle = {BYTES_NONE, BYTES_NONE};
    gboolean has_middle = read_ends(&look, &middle);
    if (lister)
        g_thread_join(lister);
    look.sampler.regions = context->regions;
    if (listing.failure)
        sampler_note_failure(&look.sampler, listing.failure);
    else if (has_middle)
        read_middle(&look, middle);
    /* A table whose other regions are empty is not known to be empty. */
    gboolean is_read = sampler_finish(&look.sampler, NULL, error) &&
                       (keys->len || call_succeeded(&look.sampler.failure, error));
    sampler_clear(&look.sampler);
    sort_distinct(keys);
    return is_read ? g_steal_pointer(&keys) : NULL;
}

GArray *sample_table(Context *context, GStringChunk *arena, GError **error)
{
    return sample_table_with_spare(context, arena, NULL, error);
}
