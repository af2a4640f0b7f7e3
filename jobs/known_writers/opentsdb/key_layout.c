#include "jobs/known_writers/opentsdb/key_layout.h"

#include "jobs/known_writers/opentsdb/uid_table.h"

enum {
    SECONDS_IN_HOUR = 3600,
    TRIED_KEYS = 4,
    IDS_IN_KEY = 4, /* that are tried */
};

static gboolean has_hour_at(Bytes key, gsize offset)
{
    Bytes hour = bytes_head(bytes_skip(key, offset), HOUR_WIDTH);
    gint64 seconds = bytes_big_endian(hour, FALSE);
    return hour.length == HOUR_WIDTH && seconds > 0 && seconds % SECONDS_IN_HOUR == 0;
}

gboolean key_layout_split(Bytes key, IdWidths widths, KeyParts *parts)
{
    for (gsize salt = 0; salt <= MAX_PART_WIDTH; salt++) {
        *parts = (KeyParts){bytes_head(key, salt), bytes_head(bytes_skip(key, salt), widths.metric),
                            bytes_skip(key, salt + widths.metric + HOUR_WIDTH)};
        if (has_hour_at(key, salt + widths.metric) && parts->tags.length &&
            parts->tags.length % (widths.tags.tag + widths.tags.value) == 0)
            return TRUE;
    }
    return FALSE;
}

/* An annotation of no metric has zero bytes before its hour, and no tags. */
static gboolean is_global_annotation(Bytes key)
{
    gsize zeros = 0;
    while (zeros + HOUR_WIDTH < key.length && key.data[zeros] == 0)
        zeros++;
    return zeros > 0 && zeros + HOUR_WIDTH == key.length && has_hour_at(key, zeros);
}

static gboolean has_hour_and_tags(Bytes key)
{
    for (gsize offset = 1; offset <= 2 * (gsize)MAX_PART_WIDTH; offset++)
        if (key.length >= offset + HOUR_WIDTH + 2 && has_hour_at(key, offset))
            return TRUE;
    return FALSE;
}

gboolean key_layout_is_possible(const GArray *keys)
{
    guint series = 0;
    guint others = 0;
    for (guint i = 0; i < keys->len; i++) {
        Bytes key = g_array_index(keys, Bytes, i);
        series += has_hour_and_tags(key) ? 1 : 0;
        others += !has_hour_and_tags(key) && !is_global_annotation(key);
    }
    return series > others;
}

/* Counts through all widths, from all zero. FALSE after the last. */
static gboolean next_widths(IdWidths *widths)
{
    gsize *const digits[] = {&widths->tags.value, &widths->tags.tag, &widths->metric};
    if (widths->metric == 0) {
        *widths = (IdWidths){1, {1, 1}};
        return TRUE;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(digits); i++) {
        if (++*digits[i] <= MAX_PART_WIDTH)
            return TRUE;
        *digits[i] = 1;
    }
    return FALSE;
}

static const NameKind KINDS[IDS_IN_KEY] = {NAME_OF_ID, NAME_OF_TAG, NAME_OF_TAG_VALUE,
                                           NAME_OF_TAG_VALUE};

/* The metric, the first tag and its value, and the last value. */
static gboolean ids_of(Bytes key, IdWidths widths, Bytes ids[IDS_IN_KEY])
{
    KeyParts parts;
    Tag first;
    if (!key_layout_split(key, widths, &parts) || !tags_take(&parts.tags, widths.tags, &first))
        return FALSE;
    ids[0] = parts.metric;
    ids[1] = first.tag;
    ids[2] = first.value;
    ids[3] = bytes_skip(key, key.length - widths.tags.value);
    return TRUE;
}

/* A few keys from all over the sample. The caller owns the array of Bytes. */
static GArray *choose_keys(const GArray *keys)
{
    g_autoptr(GArray) possible = g_array_new(FALSE, FALSE, sizeof(Bytes));
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 0; i < keys->len; i++)
        if (has_hour_and_tags(g_array_index(keys, Bytes, i)))
            g_array_append_val(possible, g_array_index(keys, Bytes, i));
    for (guint i = 0; i < possible->len; i += (possible->len + TRIED_KEYS - 1) / TRIED_KEYS)
        g_array_append_val(chosen, g_array_index(possible, Bytes, i));
    return chosen;
}

static Page *possible_ids(const GArray *keys)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Bytes));
    Bytes ids[IDS_IN_KEY];
    for (IdWidths widths = {0}; next_widths(&widths);)
        for (guint i = 0; i < keys->len; i++)
            if (ids_of(g_array_index(keys, Bytes, i), widths, ids))
                g_array_append_vals(all, ids, IDS_IN_KEY);
    g_array_sort(all, bytes_compare_at);
    Page *page = page_new();
    const Bytes *sorted = (const Bytes *)all->data;
    for (guint i = 0; i < all->len; i++)
        if (i == 0 || !bytes_equal(sorted[i], sorted[i - 1]))
            page_add_row(page, sorted[i]);
    page_seal(page);
    return page;
}

/* How many of the ids have names. A key counts if at most one of its ids has none, as after a name
 * was deleted. */
static guint count_named(IdNames *names, const GArray *keys, IdWidths widths)
{
    guint total = 0;
    for (guint i = 0; i < keys->len; i++) {
        Bytes ids[IDS_IN_KEY];
        guint named = 0;
        if (!ids_of(g_array_index(keys, Bytes, i), widths, ids))
            continue;
        for (guint id = 0; id < IDS_IN_KEY; id++)
            named += id_names_find(names, ID_TO_NAME, KINDS[id], ids[id], NULL) == NAME_FOUND;
        total += named >= IDS_IN_KEY - 1 ? named : 0;
    }
    return total;
}

gboolean key_layout_find(const WriterTable *table, const char *uid_table, IdWidths *widths,
                         GError **error)
{
    g_autoptr(GArray) keys = choose_keys(table->keys);
    g_autoptr(Page) ids = possible_ids(keys);
    IdNames *names = id_names_new();
    gboolean fetched = uid_table_fetch(
        &(WriterNames){table->source, uid_table, names, ID_TO_NAME, table->cancellable}, ids,
        error);
    guint most = 0;
    *widths = (IdWidths){0};
    for (IdWidths tried = {0}; fetched && next_widths(&tried);) {
        guint named = count_named(names, keys, tried);
        if (named > most) {
            most = named;
            *widths = tried;
        }
    }
    id_names_free(names);
    return fetched;
}
