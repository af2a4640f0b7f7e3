/* A row of a table, as views of bytes that a page owns. */
#pragma once

#include "base/bytes.h"

/* All but the first are delete markers, which only a raw scan returns. */
typedef enum {
    CELL_PUT,
    CELL_DELETE,        /* of the version with its timestamp */
    CELL_DELETE_COLUMN, /* of that version and all older ones */
    CELL_DELETE_FAMILY_VERSION,
    CELL_DELETE_FAMILY,
    CELL_KIND_COUNT
} CellKind;

typedef struct {
    Bytes column; /* family:qualifier */
    Bytes value;
    gint64 timestamp;
    CellKind kind;
} Cell;

typedef struct {
    Bytes key;
    const Cell *cells;
    guint cell_count;
    /* Of a row that is too wide to hold, and comes in parts: */
    gboolean continued; /* parts came before this one */
    gboolean continues; /* at least one more comes, though it may have no cells */
} Row;

Bytes cell_family(const Cell *cell);
/* HBase's order: by family, and then by qualifier. Whole names sort otherwise, as f1:a and f:a. */
int column_compare(Bytes a, Bytes b);
/* For sorting an array of Cell as a row has them: by column, and then the newest first. */
int cell_compare_at(gconstpointer a, gconstpointer b);
/* "put", "delete-column" and so on */
const char *cell_kind_name(CellKind kind);

/* Whether the cell at `index` follows a newer one of its column. */
gboolean row_cell_is_older(const Row *row, guint index);
/* The first cell in this column, or NULL. */
const Cell *row_cell(const Row *row, Bytes column);
