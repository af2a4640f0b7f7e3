/* Whether a scheme describes keys sampled from a table. A fit proves the key only. */
#pragma once

#include "keys/language/scheme.h"

typedef enum {
    FIT_NONE,
    FIT_UNTESTED, /* there were no keys */
    FIT_MOST,     /* a few keys do not fit */
    FIT_ALL,
} FitVerdict;

enum {
    FIT_EXAMPLE_SIZE = 96
};

typedef struct {
    FitVerdict verdict;
    guint keys;
    guint laid_out;  /* keys that have the scheme's layout */
    guint right;     /* those whose salt is not wrong */
    guint plausible; /* those whose time, if any, is one that a real record could have */
    guint inputs;    /* distinct salt inputs, since rows that share one prove no more than one */
    guint inputs_right;
    guint first_misfit;               /* an index into the keys, when right < keys */
    guint8 example[FIT_EXAMPLE_SIZE]; /* a key that fits, from near the middle of them */
    guint example_length;             /* 0 if there is none that is so short */
} Fit;

/* These take a scheme together with those that follow it. `keys` is an array of Bytes. */
Fit fit_measure(const Scheme *schemes, const GArray *keys);
/* Whether the key has the layout of one of them, and no wrong salt. */
gboolean fit_explains_key(const Scheme *schemes, Bytes key, GStringChunk *arena);
/* The one that explains the key; else the first that has its layout; else the first. */
const Scheme *fit_scheme_for_key(const Scheme *schemes, Bytes key, GStringChunk *arena);

enum {
    /* Fewer keys of another layout are single rows, such as a marker. The keys of a second writer
     * are neighbours, so a sample that has one of them has several. */
    FIT_OTHER_WRITER_KEYS = 4
};
/* Whether some keys have a wrong salt, or enough have another layout. */
gboolean fit_shows_other_writer(const Fit *fit);

/* Positive if `a` is the better evidence, negative if `b` is, and 0 if nothing tells them apart. */
int fit_compare(const Fit *a, const Fit *b);

/* What is wrong with the keys that do not fit, with an example unless `keys` is NULL. The caller
 * frees it. */
char *fit_explain(const Fit *fit, const GArray *keys);
