/* What a scheme does with the rows of a workload: how it spreads them, and what `review` says. */
#pragma once

#include "keys/design/read_pattern.h"
#include "keys/design/workload.h"
#include "keys/review/review.h"

typedef struct {
    KeyDistribution *distribution; /* it borrows the scheme and the split keys */
    Review *review;                /* it has the figure `fullest` */
    double hottest; /* the largest share that one region takes of the rows of one stretch */
    /* The two figures for comparing designs: each is no lower than chance alone makes it. */
    double compared_fullest, compared_hottest;
    gboolean is_past_chance; /* the fullest region is so, if each row fell anywhere */
    guint64 keys_digest;     /* the same for two schemes that give the same keys */
    guint shared_keys;       /* records whose key another one has; counted only with advice */
} Trial;

/* The scheme's fields are matched with the workload's by name, and must be of the same kinds.
 * `splits` is an array of Bytes. Fails if a row gets no key. The caller clears the trial, after a
 * failure too. */
gboolean trial_run(const Workload *workload, const Scheme *scheme, const GArray *splits,
                   gboolean gives_advice, Trial *trial, GError **error);
void trial_clear(Trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

/* Into how many stretches of time the rows are cut. Each has as many of them. */
guint trial_stretches(const Workload *workload);

/* As read_pattern_assume. */
ReadPattern trial_assume_read(const Workload *workload, const Scheme *scheme);
/* The most that a read costs, over rows from all of the workload. Its fields are the scheme's. */
ReadCost trial_read(const Workload *workload, const Scheme *scheme, ReadPattern read);

/* Split keys that give each region about as many rows, in `arena`. None falls within the rows that
 * differ only from their time on, since the new ones among those all go to one region. NULL if the
 * rows allow too few. The caller owns the array of Bytes. */
GArray *trial_find_splits(const Workload *workload, const Scheme *scheme, guint regions,
                          GStringChunk *arena);

/* The check that the scheme fails when `review` is given no records; NULL if there is none. */
const char *trial_made_up_fault(const Scheme *scheme, const GArray *splits);
