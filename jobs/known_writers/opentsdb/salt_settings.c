#include "jobs/known_writers/opentsdb/salt_settings.h"

#include "base/cancel.h"
#include "cluster/rows/cursor.h"
#include "keys/language/evaluate.h"

enum {
    MAX_BUCKETS = EVALUATOR_MAX_CHOICES,
    /* That prove a count of buckets, where other series of the sample have another. */
    FEWEST_SERIES = 4,
    KEYS_PER_PLACE = 16,
    MAX_METRICS = 8,
    LOW_BUCKETS = 2, /* every setting writes to these */
    MAX_SECONDS = 5, /* a region that is down must not hold up a lookup in another */
};

/* One series. All its hours have the same salt. */
typedef struct {
    guint32 hash; /* without its sign, which the salt drops */
    guint32 salt;
} SaltedSeries;

/* Java's Arrays.hashCode, carried on over more bytes. */
static guint32 add_to_hash(guint32 hash, Bytes bytes)
{
    for (gsize i = 0; i < bytes.length; i++)
        hash = (guint32)(31 * (gint64)hash + (gint8)bytes.data[i]);
    return hash;
}

static GArray *series_with_width(const GArray *keys, IdWidths widths, gsize width)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(SaltedSeries));
    g_autoptr(GHashTable) distinct =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < keys->len; i++) {
        KeyParts parts;
        if (!key_layout_split(g_array_index(keys, Bytes, i), widths, &parts) ||
            parts.salt.length != width)
            continue;
        guint32 hash = add_to_hash(add_to_hash(1, parts.metric), parts.tags);
        guint64 salt = (guint64)bytes_big_endian(parts.salt, FALSE);
        guint64 both = salt << 32 | hash;
        SaltedSeries series = {hash > G_MAXINT32 ? 0 - hash : hash, (guint32)salt};
        if (salt < MAX_BUCKETS && g_hash_table_add(distinct, g_memdup2(&both, sizeof both)))
            g_array_append_val(all, series);
    }
    return all;
}

static gboolean fits(const GArray *series, guint index, guint buckets)
{
    const SaltedSeries *one = &g_array_index(series, SaltedSeries, index);
    return one->hash % buckets == one->salt;
}

/* How many series fit both counts. */
static guint count_fitting(const GArray *series, guint buckets, guint other)
{
    guint count = 0;
    for (guint i = 0; i < series->len; i++)
        count += fits(series, i, buckets) && fits(series, i, other);
    return count;
}

/* The count that fits most series. It is not proven if another fits the same ones. */
static SaltSetting best_setting(const GArray *series, gsize width)
{
    guint most_buckets = width == 1 ? G_MAXUINT8 + 1 : MAX_BUCKETS;
    SaltSetting best = {.width = width};
    for (guint buckets = 1; buckets <= most_buckets; buckets++) {
        guint count = count_fitting(series, buckets, buckets);
        if (count > best.series)
            best = (SaltSetting){width, buckets, TRUE, count};
        else if (count && count == best.series &&
                 count_fitting(series, buckets, best.buckets) == count)
            best.is_proven = FALSE;
    }
    return best;
}

/* Removes from `series` those that the settings explain. */
static void add_settings(GArray *settings, GArray *series, gsize width)
{
    guint all = series->len;
    guint highest = 0;
    for (guint i = 0; i < all; i++)
        highest = MAX(highest, g_array_index(series, SaltedSeries, i).salt);
    while (series->len) {
        SaltSetting setting = best_setting(series, width);
        if (!setting.is_proven || setting.series < MIN(FEWEST_SERIES, all)) {
            setting = (SaltSetting){width, highest + 1, FALSE, series->len};
            g_array_append_val(settings, setting);
            return;
        }
        g_array_append_val(settings, setting);
        for (guint i = series->len; i-- > 0;)
            if (fits(series, i, setting.buckets))
                g_array_remove_index_fast(series, i);
    }
}

static int compare_settings(gconstpointer first, gconstpointer second)
{
    const SaltSetting *a = first;
    const SaltSetting *b = second;
    return a->is_proven != b->is_proven ? b->is_proven - a->is_proven
                                        : (int)b->series - (int)a->series;
}

/* Keys from the places where a change of the salt's settings shows, which an even sample misses. */
typedef struct {
    const WriterTable *table;
    GCancellable *cancellable;
    GArray *keys;
    GStringChunk *arena;
} KeySample;

static CursorScan place(const KeySample *sample, Bytes prefix)
{
    return (CursorScan){{.table = sample->table->table,
                         .start = prefix,
                         .stop = bytes_successor(sample->arena, prefix),
                         .keys_only = TRUE},
                        .limit = KEYS_PER_PLACE};
}

static void read_places(const KeySample *sample, const CursorScan *places, guint count)
{
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    g_array_append_vals(scans, places, count);
    g_autoptr(Cursor) cursor = cursor_new(sample->table->source, scans, NULL, sample->cancellable);
    g_autoptr(GError) ignored = NULL;
    for (const Row *row; count && (row = cursor_next(cursor, &ignored));)
        g_array_append_vals(sample->keys, (Bytes[]){bytes_copy(sample->arena, row->key)}, 1);
}

/* Rows from before the salt was turned on begin with their metric. */
static void read_unsalted(const KeySample *sample, IdWidths widths)
{
    CursorScan places[MAX_METRICS];
    guint count = 0;
    for (guint i = 0; i < sample->keys->len && count < MAX_METRICS; i++) {
        KeyParts parts;
        gboolean wanted = key_layout_split(g_array_index(sample->keys, Bytes, i), widths, &parts) &&
                          parts.salt.length;
        for (guint earlier = 0; wanted && earlier < count; earlier++)
            wanted = !bytes_equal(places[earlier].scan.start, parts.metric);
        if (wanted)
            places[count++] = place(sample, parts.metric);
    }
    read_places(sample, places, count);
}

/* A metric's oldest and newest hours in one bucket are of its first and its last setting. */
static void read_both_ends(const KeySample *sample, const KeyParts *parts)
{
    for (guint bucket = 0; bucket < LOW_BUCKETS; bucket++) {
        Bytes salt = bytes_of_number(sample->arena, bucket, parts->salt.length);
        /* The end of the first bucket would be the keys that have no salt. */
        CursorScan ends =
            place(sample, bucket ? salt : bytes_join(sample->arena, salt, parts->metric));
        read_places(sample, &ends, 1);
        ends.scan.reversed = TRUE;
        read_places(sample, &ends, 1);
    }
}

/* The table's sample with those added, as an array of Bytes that live in `arena`. A place that
 * cannot be read is left out. The caller owns the array. */
static GArray *read_more_keys(const WriterTable *table, IdWidths widths, GStringChunk *arena)
{
    g_auto(ChildCancellable) deadline =
        child_cancellable_until(table->cancellable, seconds_from_now(MAX_SECONDS));
    const KeySample sample = {table, deadline.own, g_array_new(FALSE, FALSE, sizeof(Bytes)), arena};
    g_array_append_vals(sample.keys, table->keys->data, table->keys->len);
    read_unsalted(&sample, widths);
    for (guint i = table->keys->len; i-- > 0;) {
        KeyParts parts;
        if (key_layout_split(g_array_index(table->keys, Bytes, i), widths, &parts) &&
            parts.salt.length) {
            read_both_ends(&sample, &parts);
            break;
        }
    }
    return sample.keys;
}

GArray *salt_settings_find(const WriterTable *table, IdWidths widths)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) keys = read_more_keys(table, widths, arena);
    GArray *settings = g_array_new(FALSE, FALSE, sizeof(SaltSetting));
    for (gsize width = 0; width <= MAX_PART_WIDTH; width++) {
        g_autoptr(GArray) series = series_with_width(keys, widths, width);
        if (width)
            add_settings(settings, series, width);
        else if (series->len)
            g_array_append_vals(settings, (SaltSetting[]){{0, 1, TRUE, series->len}}, 1);
    }
    g_array_sort(settings, compare_settings);
    return settings;
}
