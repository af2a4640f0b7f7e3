#include "keys/detect/hot_keys.h"

#include <math.h>

#include "base/escape.h"
#include "keys/language/decode.h"
#include "keys/query/query.h"

enum {
    SHORTEST_PREFIX = 6, /* past the shared bytes, so that a salt alone does not make a group */
    LONGEST_PREFIX = 24,
    SHORTEST_WORD = 2,
    FEWEST_FOR_TREND = 16,
    MANY_KEYS = 16,
};

typedef struct {
    KeyGroup summary;
    GArray *keys; /* of TimedKey, in order */
    guint distinct;
    guint repeats; /* of the last key */
    guint most_repeats;
} Group;

static void group_free(gpointer data)
{
    Group *group = data;
    g_array_unref(group->keys);
    g_free(group);
}

/* The key up to its first separator that gives a prefix of at least the shortest length. */
static Bytes prefix_of(Bytes key, gsize shared)
{
    gsize length = shared + SHORTEST_PREFIX;
    while (length < MIN(key.length, shared + LONGEST_PREFIX) &&
           g_ascii_isalnum(key.data[length - 1]))
        length++;
    return bytes_head(key, length);
}

/* The key up to the separator after its first word, which may be a short name of a tenant. */
static Bytes first_word_of(Bytes key, gsize shared)
{
    gsize length = 0;
    while (length < key.length && g_ascii_isalnum(key.data[length]))
        length++;
    gboolean is_word =
        length >= MAX(shared, SHORTEST_WORD) && length < key.length && g_ascii_isalpha(key.data[0]);
    return is_word ? bytes_head(key, length + 1) : prefix_of(key, shared);
}

static Bytes key_at(const GArray *keys, guint index)
{
    return g_array_index(keys, TimedKey, index).key;
}

static Bytes bytes_of_field(const Record *record, int field)
{
    return record_get(record, field) ? record->values[field].first : BYTES_NONE;
}

static GBytes *id_with_tag(const Series *series, const Record *record, Tag tag)
{
    GString *pair = g_string_new(NULL);
    bytes_append(pair, bytes_of_field(record, series->id_field));
    bytes_append(pair, tag.tag);
    bytes_append(pair, tag.value);
    return g_string_free_to_bytes(pair);
}

/* For each id_with_tag, how many keys have both. The caller owns the table. */
static GHashTable *count_tags(const Scheme *scheme, const GArray *keys)
{
    const Series *series = &scheme->series;
    GHashTable *counts =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    for (guint i = 0; i < keys->len; i++) {
        Decoded decoded;
        g_string_chunk_clear(arena);
        decode_key_by_any(scheme, key_at(keys, i), arena, &decoded);
        Bytes tags = bytes_of_field(&decoded.record, series->tags_field);
        for (Tag tag; tags_take(&tags, series->tags, &tag);) {
            GBytes *pair = id_with_tag(series, &decoded.record, tag);
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, pair));
            g_hash_table_replace(counts, pair, GUINT_TO_POINTER(count + 1));
        }
    }
    return counts;
}

/* Removes each tag that fewer than half of all the keys have together with the record's id. */
static void keep_common_tags(const Series *series, GHashTable *counts, guint keys, Record *record,
                             GStringChunk *arena)
{
    Bytes tags = bytes_of_field(record, series->tags_field);
    Bytes kept = BYTES_NONE;
    for (Tag tag; tags_take(&tags, series->tags, &tag);) {
        g_autoptr(GBytes) pair = id_with_tag(series, record, tag);
        if (GPOINTER_TO_UINT(g_hash_table_lookup(counts, pair)) * 2 >= keys)
            kept = bytes_join(arena, kept, bytes_join(arena, tag.tag, tag.value));
    }
    record_set(record, series->tags_field, value_text(kept));
}

/* Writes "who month", and returns the length of the first; 0 if the key does not say who. */
static gsize describe(const Scheme *scheme, const Record *record, GString *label)
{
    const Value *who = record_get(record, query_first_field(scheme));
    const Value *time = record_get(record, scheme->time_field);
    if (!who)
        return 0;
    scheme_append_value(scheme, query_first_field(scheme), who, label);
    const Value *tags = record_get(record, scheme->series.tags_field);
    if (tags && tags->first.length)
        scheme_append_value(scheme, scheme->series.tags_field, tags,
                            g_string_append(label, " on "));
    gsize length = label->len;
    if (time) {
        Civil civil = calendar_civil(scheme->zone, time->low);
        calendar_append(g_string_append_c(label, ' '), &civil, UNIT_MONTH);
    }
    return length;
}

/* Keys come in order, so equal ones come together. */
static void add_to_group(Group *group, const TimedKey *key)
{
    guint count = group->keys->len;
    gboolean is_repeat = count && bytes_equal(key->key, key_at(group->keys, count - 1));
    group->repeats = is_repeat ? group->repeats + 1 : 1;
    group->distinct += !is_repeat;
    g_array_append_vals(group->keys, key, 1);
    if (group->repeats > group->most_repeats) {
        group->most_repeats = group->repeats;
        group->summary.key = key->key;
    }
}

static KeyGroup summarise(const Group *group)
{
    const GArray *keys = group->keys;
    KeyGroup summary = group->summary;
    summary.rows = keys->len;
    summary.is_one_row = group->most_repeats * 2 > keys->len;
    summary.has_many_keys = group->distinct >= MANY_KEYS && group->most_repeats * 4 <= keys->len;
    summary.follows_time = hot_keys_follow_time(&g_array_index(keys, TimedKey, 0), keys->len);
    if (!summary.is_one_row)
        summary.key = bytes_head(key_at(keys, 0),
                                 bytes_common_length(key_at(keys, 0), key_at(keys, keys->len - 1)));
    return summary;
}

static int compare_groups(gconstpointer a, gconstpointer b)
{
    return (int)(*(Group *const *)b)->keys->len - (int)(*(Group *const *)a)->keys->len;
}

/* It compares the mean times of the highest and the lowest quarter of the keys. */
gboolean hot_keys_follow_time(const TimedKey *keys, guint count)
{
    if (count < FEWEST_FOR_TREND)
        return FALSE;
    guint quarter = count / 4;
    Span times = {G_MAXINT64, G_MININT64};
    double gain = 0;
    for (guint i = 0; i < count; i++) {
        times = (Span){MIN(times.first, keys[i].time), MAX(times.last, keys[i].time)};
        gain += (double)keys[i].time * ((i >= count - quarter) - (i < quarter));
    }
    /* In a small sample, chance alone gives a larger difference. */
    double threshold = MAX(0.35, MIN(1.3 / sqrt(quarter), 0.6));
    return fabs(gain) / quarter > threshold * ((double)times.last - (double)times.first);
}

/* The middle key, cut as short as it can be while 45% of the keys still sort before it. */
static Bytes find_midpoint(const GArray *keys)
{
    Bytes below = key_at(keys, keys->len * 9 / 20);
    guint middle = keys->len / 2;
    while (middle + 1 < keys->len && bytes_equal(key_at(keys, middle), below))
        middle++;
    Bytes key = key_at(keys, middle);
    return bytes_head(key, bytes_common_length(below, key) + 1);
}

/* `find_prefix` groups the keys that the scheme does not explain. */
static HotKeys rank(const Scheme *scheme, const GArray *keys, gsize shared,
                    Bytes (*find_prefix)(Bytes key, gsize shared), GStringChunk *arena)
{
    g_autoptr(GHashTable) by_label = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) salts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GStringChunk) scratch = g_string_chunk_new(256);
    g_autoptr(GString) label = g_string_new(NULL);
    g_autoptr(GHashTable) tags =
        scheme && scheme->series.tags_field >= 0 ? count_tags(scheme, keys) : NULL;
    HotKeys ranking = {.rows = keys->len};

    for (guint i = 0; i < keys->len; i++) {
        Bytes key = key_at(keys, i);
        Decoded decoded;
        gsize who = 0;
        g_string_chunk_clear(scratch);
        if (scheme && decode_key_by_any(scheme, key, scratch, &decoded)) {
            value_append(g_string_truncate(label, 0), &decoded.salt);
            g_hash_table_add(salts, g_strdup(label->str));
            if (tags)
                keep_common_tags(&scheme->series, tags, keys->len, &decoded.record, scratch);
            who = describe(scheme, &decoded.record, g_string_truncate(label, 0));
        }
        if (!who)
            escape_append(g_string_assign(label, "\n"), find_prefix(key, shared), ESCAPE_KEY);
        Group *group = g_hash_table_lookup(by_label, label->str);
        if (!group) {
            Bytes text = who ? bytes_copy(arena, bytes_of_string(label)) : BYTES_NONE;
            group = g_new(Group, 1);
            *group = (Group){{.who = bytes_copy(arena, bytes_head(text, who)),
                              .month = bytes_copy(arena, bytes_skip(text, who + 1))},
                             .keys = g_array_new(FALSE, FALSE, sizeof(TimedKey))};
            group->summary.example = bytes_copy(arena, key);
            if (tags && who)
                group->summary.tags =
                    bytes_copy(arena, decoded.record.values[scheme->series.tags_field].first);
            g_hash_table_insert(by_label, g_strdup(label->str), group);
            g_ptr_array_add(groups, group);
        }
        add_to_group(group, &g_array_index(keys, TimedKey, i));
    }
    g_ptr_array_sort(groups, compare_groups);
    ranking.top_count = MIN(groups->len, HOT_KEYS_MAX_GROUPS);
    for (guint i = 0; i < ranking.top_count; i++) {
        ranking.top[i] = summarise(groups->pdata[i]);
        ranking.top[i].key = bytes_copy(arena, ranking.top[i].key);
    }
    ranking.midpoint = bytes_copy(arena, find_midpoint(keys));
    ranking.groups = groups->len;
    ranking.salts = g_hash_table_size(salts);
    ranking.follows_time = hot_keys_follow_time(&g_array_index(keys, TimedKey, 0), keys->len);
    return ranking;
}

gboolean hot_keys_have_owner(const HotKeys *ranking)
{
    return ranking->rows && ranking->top[0].rows * 2 >= ranking->rows;
}

HotKeys hot_keys_make(const Scheme *scheme, GArray *keys, gsize shared, GStringChunk *arena)
{
    if (keys->len == 0)
        return (HotKeys){0};
    g_array_sort(keys, bytes_compare_at);
    HotKeys ranking = rank(scheme, keys, shared, prefix_of, arena);
    if (scheme || hot_keys_have_owner(&ranking))
        return ranking;
    /* A word that all the keys have may be part of every key of the table. */
    HotKeys by_word = rank(NULL, keys, shared, first_word_of, arena);
    return hot_keys_have_owner(&by_word) && by_word.groups > 1 ? by_word : ranking;
}

/* A snapshot or a recording has a group only as text. Ids cannot be found from that. */
static Record read_saved_group(const Scheme *scheme, int first, const KeyGroup *group,
                               GStringChunk *arena)
{
    const Field *field = &scheme->fields[first];
    g_autoptr(GString) stored = g_string_new(NULL);
    Record record = {0};
    Bytes text;
    gint64 number = 0;
    Period month;
    if (field->type == FIELD_INT && bytes_to_number(group->who, &number))
        record_set(&record, first, value_number(number));
    else if (field->format && cell_type_encode((CellType){field->format, NULL}, group->who.data,
                                               scheme->zone, stored, NULL))
        record_set(&record, first, value_text(bytes_copy(arena, bytes_of_string(stored))));
    else if (field->type < FIELD_INT && first != scheme->series.id_field &&
             escape_parse(arena, group->who.data, &text, NULL))
        record_set(&record, first, value_text(text));
    if (scheme->time_field >= 0 && period_parse(group->month.data, scheme->zone, &month, NULL))
        record_set(&record, scheme->time_field, value_number(month.span.first));
    return record;
}

Record hot_keys_record(const Scheme *scheme, const KeyGroup *group, GStringChunk *arena)
{
    int first = query_first_field(scheme);
    if (first < 0 || group->who.length == 0)
        return (Record){0};
    if (group->example.length == 0)
        return read_saved_group(scheme, first, group, arena);
    Decoded decoded;
    Record *record = &decoded.record;
    decode_key_by_any(scheme, group->example, arena, &decoded);
    const Value *time = record_get(record, scheme->time_field);
    record->known &= 1U << first;
    record->nulls = 0;
    if (time)
        record_set(record, scheme->time_field,
                   value_number(calendar_span_at(scheme->zone, time->low, UNIT_MONTH).first));
    if (scheme->series.tags_field >= 0)
        record_set(record, scheme->series.tags_field, value_text(group->tags));
    return *record;
}

KeyGroup key_group_copy(const KeyGroup *group, GStringChunk *arena)
{
    KeyGroup copy = *group;
    Bytes *const members[] = {&copy.key, &copy.who, &copy.month, &copy.example, &copy.tags};
    for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
        *members[i] = bytes_copy(arena, *members[i]);
    return copy;
}
