/* The three output formats. Each writes a job's rows to a stream. */
#pragma once

#include <stdio.h>

#include "jobs/output/grid.h"

enum {
    OUTPUT_MAX_MAPS = 4
};

typedef struct {
    FILE *stream;
    Grid *grid;
    GString *line;       /* where a line is put together; empty between rows */
    gboolean headless;   /* an earlier run wrote the header */
    gboolean started;    /* the header has been written */
    gboolean is_endless; /* rows come now and then, all under one header */
    int failure;         /* the errno of a temporary file that could not be used, or 0 */
    guint64 formulas;    /* values that CSV changed, so that a spreadsheet does not run them */
    /* Only for a table, which keeps its first lines until it has measured its columns: */
    GPtrArray *held;
    gsize held_bytes;
    GArray *alignments;
    /* Only for JSON Lines, while a wide row comes in parts: */
    guint64 cells_before;             /* in the earlier parts */
    FILE *held_maps[OUTPUT_MAX_MAPS]; /* their `values`, `timestamps` and `versions` */
} Output;

/* Every Output starts here. The caller sets `grid` before the first row. */
Output output_for(FILE *stream);
/* Frees the grid too. The stream stays open. */
void output_clear(Output *output);

typedef struct {
    GridStyle style;
    void (*row)(Output *output, const Datum *data);
    /* Optional: writes the lines that were kept. More rows may follow. `complete` is FALSE if the
     * job failed. The heading's pointers may no longer be valid. */
    void (*end)(Output *output, gboolean complete);
} Format;

extern const Format TABLE_FORMAT, CSV_FORMAT, JSONL_FORMAT;
