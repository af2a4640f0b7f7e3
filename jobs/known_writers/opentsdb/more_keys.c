#include "jobs/known_writers/opentsdb/more_keys.h"

#include "base/cancel.h"
#include "cluster/rows/cursor.h"
#include "keys/values/integers.h"

enum {
    KEYS_PER_PLACE = 16,
    MAX_METRICS = 8,
    LOW_BUCKETS = 2, /* every setting writes to these */
    MAX_SECONDS = 5, /* a region that is down must not hold up a lookup in another */
};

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
        g_autoptr(GString) prefix = g_string_new(NULL);
        integer_append_bytes(prefix, bucket, parts->salt.length);
        /* The end of the first bucket would be the keys that have no salt. */
        bytes_append(prefix, bucket == 0 ? parts->metric : BYTES_NONE);
        CursorScan ends = place(sample, bytes_of_string(prefix));
        read_places(sample, &ends, 1);
        ends.scan.reversed = TRUE;
        read_places(sample, &ends, 1);
    }
}

GArray *more_keys_read(const WriterTable *table, IdWidths widths, GStringChunk *arena)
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
