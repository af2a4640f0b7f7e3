/* Makes the small reads that every sample consists of, several at once. A region that does not
 * answer is left out and named. docs/limits.md says how large and how exact the samples are.
 *
 * Where a key has the time after its salt or its id, the first rows of any range are its oldest.
 * So a fair sample also reads the ends and the middles of the ranges. */
#pragma once

#include "jobs/known_writers/phoenix/live_rows.h"
#include "jobs/sample/key_space.h"
#include "keys/detect/hot_keys.h"

enum {
    MANY_MARKERS = 500 /* so many delete markers in one place make a read slow */
};

typedef struct {
    Source *source;
    const char *table;
    const Regions *regions; /* NULL until they are known */
    GCancellable *cancellable;

    gint64 deadline; /* see sampler_each; 0 for none */
    GMutex lock;     /* guards the rest */
    GError *failure; /* the first that ends the sampling, or else the first that does not */
    gboolean has_read;
    LiveRows *live;
    gboolean has_index; /* a local index of Phoenix, whose entries are not rows of the table */
} Sampler;

/* It borrows its arguments. `regions` may be NULL. */
Sampler sampler_new(Source *source, const char *table, const Regions *regions,
                    GCancellable *cancellable);
void sampler_clear(Sampler *sampler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sampler, sampler_clear)

/* Keys that are neighbours in the table. */
typedef struct {
    GArray *keys;     /* of TimedKey, in key order */
    gboolean is_all;  /* the range has no other key, or cannot be read */
    SampleRange rest; /* otherwise, the part of the range that was not read */
    GStringChunk *arena;
} KeyRun;

/* Up to `count` keys from one end of a range, and fewer if they are very long. Any thread may call
 * these. The caller owns the result, which borrows the range. */

/* The server passes any number of deleted rows to find them. */
KeyRun *sampler_first_keys(Sampler *sampler, SampleRange range, guint count);
/* This gives up after MANY_MARKERS deleted or expired rows, so the run may have no key and still
 * have a rest. It takes two calls or more. */
KeyRun *sampler_nearby_keys(Sampler *sampler, SampleRange range, guint count, gboolean from_end);
/* Whether that has happened in this table. */
gboolean sampler_has_given_up(const Sampler *sampler);
/* From then on these are the nearby keys, since a server is very slow to pass rows backwards. */
KeyRun *sampler_last_keys(Sampler *sampler, SampleRange range, guint count);
void key_run_free(KeyRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyRun, key_run_free)

/* These need a run that has a key. */
Bytes key_run_at(const KeyRun *run, guint index);
Bytes key_run_last(const KeyRun *run);

/* Call these before and after any other read. It must not be made if the first is FALSE. The second
 * takes its failure, which may be NULL. */
gboolean sampler_prepare_scan(Sampler *sampler, Scan *scan, GStringChunk *arena);
void sampler_note_failure(Sampler *sampler, GError *failure);

/* Calls `read` for items in several threads, and then `take` for each in this one, both with
 * `data`. The order is mixed, and always the same. Past the deadline only the first few are done,
 * so a slow cluster gives a smaller sample that is still from all over the table. */
void sampler_each(Sampler *sampler, const GPtrArray *items, GFunc read, GFunc take, gpointer data);
gboolean sampler_is_stopped(Sampler *sampler);

/* The regions that are open, as an array of SampleRange. Neighbours are joined if there are more
 * than `most`. The caller owns the array. */
GArray *sampler_open_ranges(Sampler *sampler, guint most);

/* FALSE if the sampling failed, or nothing could be read. Otherwise `*problem`, unless that is
 * NULL, says which part of the table is left out, if any. The caller frees it. */
gboolean sampler_finish(Sampler *sampler, char **problem, GError **error);
