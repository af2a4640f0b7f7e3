/* How many keys fall in each region. */
#pragma once

#include "keys/language/encode.h"

#define EVEN_ENOUGH 1.3 /* times the mean, for the fullest region */

typedef enum {
    KEYS_MADE_UP,
    KEYS_FROM_FILE,
    KEYS_FROM_TABLE,
} KeyOrigin;

typedef enum {
    COUNTS_EXACT,
    COUNTS_CAPPED,  /* some regions have more rows than were read */
    COUNTS_BY_SIZE, /* they are in proportion to the regions' sizes */
} CountKind;

/* A bounded random sample of a stream of keys, on which advice is tried. */
typedef struct {
    GArray *keys; /* of Bytes, in no order. A key of many rows may be there several times. */
    double share; /* of the rows that are kept */
    GRand *random;
} KeyReservoir;

typedef struct {
    const Scheme *scheme;
    const GArray *splits; /* of Bytes; borrowed */
    guint regions;
    guint64 *counts; /* one for each region */
    guint64 keys;
    guint64 negative; /* keys with a negative salt */
    KeyReservoir sample;

    /* Set by the caller: */
    KeyOrigin origin; /* before any key is added */
    CountKind count_kind;
    gboolean skips_advice; /* before any key is added; the findings then name no remedy */
    gboolean scheme_is_guess;
    gboolean follows_time; /* the keys were written in their order, or in its reverse */

    guint32 group_fields;    /* rows that share these fields and a region make a group */
    GHashTable *group_sizes; /* empty for made-up keys */
    /* For a comparison with another design: */
    const Scheme *baseline; /* may be NULL */
    guint64 compared, moved;
    guint64 added;
    GStringChunk *arena; /* what is in it lasts until the next key has been added */
} KeyDistribution;

/* It borrows its arguments. The caller owns the result. */
KeyDistribution *distribution_new(const Scheme *scheme, const GArray *splits,
                                  const Scheme *baseline);
void distribution_free(KeyDistribution *distribution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyDistribution, distribution_free)

/* Counts the record's key `rows` times. */
gboolean distribution_add_record(KeyDistribution *distribution, const Record *record, guint rows,
                                 GError **error);
/* The same once, for a record whose key the caller has made. */
void distribution_add_encoded(KeyDistribution *distribution, const Record *record,
                              const EncodedKey *encoded);
/* A key of the table, which need not fit the scheme. */
void distribution_add_key(KeyDistribution *distribution, Bytes key);
/* Adds the counts of made-up keys for the same regions. It takes the first part's sample. */
void distribution_merge(KeyDistribution *distribution, KeyDistribution *part);
/* Divides the keys among the regions in proportion to `sizes`, which has one for each. */
void distribution_scale_to_sizes(KeyDistribution *distribution, const double *sizes);

/* `splits` is a sorted array of Bytes. */
guint splits_region_of(const GArray *splits, Bytes key);
guint distribution_fullest(const KeyDistribution *distribution);
double distribution_mean(const KeyDistribution *distribution);
/* The usual number of rows in a group. Larger groups make the counts vary more by chance. */
double distribution_group_size(const KeyDistribution *distribution);
/* Chance puts this many rows more than the mean in some region only once in 10,000 times. */
double distribution_noise(guint regions, double mean, double group_size);
/* The share of the keys that differ from the baseline's. */
double distribution_moved(const KeyDistribution *distribution);
/* Heights from 0 to 1 for a chart. Where a column stands for several regions, it shows the one that
 * is furthest from the mean. */
void distribution_profile(const KeyDistribution *distribution, double *heights, guint columns);
