/* About a thousand rows from all over a table, and the columns that they have. */
#pragma once

#include "jobs/sample/weighted_keys.h"
#include "keys/values/columns.h"

/* Immutable, so threads can share it. */
typedef struct {
    WeightedKeys *keys;   /* among which the rows were chosen */
    Page *rows;           /* in key order. Of a very wide row, the first cells of each family. */
    GArray *columns;      /* of FoundColumn, whose shares are of the table */
    gboolean has_expired; /* rows were left out, because Phoenix hides them after their TTL */
    gboolean is_for_shares;
    char *problem; /* why a part of the table could not be read, or NULL */
} RowSample;

typedef enum {
    SAMPLE_FOR_TYPES,  /* few calls: enough to find the columns and their types */
    SAMPLE_FOR_SHARES, /* enough to say how much of the table has a column or a salt */
} SampleEffort;

/* The sampler needs its regions. The caller owns a reference. */
RowSample *row_sample_read(Sampler *sampler, SampleEffort effort, GError **error);
/* Its keys alone, as weighted_keys_read gives them. */
WeightedKeys *row_sample_read_keys(Sampler *sampler, SampleEffort effort);
RowSample *row_sample_ref(RowSample *sample);
void row_sample_unref(RowSample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowSample, row_sample_unref)
