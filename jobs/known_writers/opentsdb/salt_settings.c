#include "jobs/known_writers/opentsdb/salt_settings.h"

#include "keys/language/evaluate.h"

enum {
    MAX_BUCKETS = EVALUATOR_MAX_CHOICES,
    /* That prove a count of buckets, where other series of the sample have another. */
    FEWEST_SERIES = 4,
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
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < keys->len; i++) {
        KeyParts parts;
        if (!key_layout_split(g_array_index(keys, Bytes, i), widths, &parts) ||
            parts.salt.length != width)
            continue;
        guint32 hash = add_to_hash(add_to_hash(1, parts.metric), parts.tags);
        guint64 salt = (guint64)bytes_big_endian(parts.salt, FALSE);
        guint64 both = salt << 32 | hash;
        SaltedSeries series = {hash > G_MAXINT32 ? 0 - hash : hash, (guint32)salt};
        if (salt < MAX_BUCKETS && g_hash_table_add(seen, g_memdup2(&both, sizeof both)))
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

GArray *salt_settings_find(const GArray *keys, IdWidths widths)
{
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
