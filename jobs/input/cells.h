/* Splits the lines of a file into cells. */
#pragma once

#include <csv.h>
#include <jansson.h>

#include "jobs/input/lines.h"

typedef enum {
    SYNTAX_CSV,     /* with any separator */
    SYNTAX_ALIGNED, /* as `-f table` prints */
    SYNTAX_JSON,    /* an object on each line */
} Syntax;

enum {
    ALIGNED_MAX_COLUMNS = 64
};

/* Where each title begins in the header of an aligned table. */
typedef struct {
    guint count;
    guint starts[ALIGNED_MAX_COLUMNS];
} Alignment;

/* How a file writes its cells. */
typedef struct {
    Syntax syntax;
    char separator;
    gboolean keeps_spaces; /* around a CSV cell that has no quotes */
    Alignment alignment;
} Dialect;

/* The cells of one record. They are valid until the next is split. */
typedef struct {
    GArray *items;  /* of Bytes, each followed by a NUL */
    GArray *titles; /* the same, one for each item; only in JSON */
    json_t *object; /* the whole line; only in JSON */
    guint filled;   /* how many items there are, up to the last that is not blank */
    GString *raw;   /* the lines that they came from, with their ends */
    guint line_count;
    GStringChunk *arena; /* holds the items */
    struct csv_parser parser;
} Cells;

void cells_init(Cells *cells);
void cells_clear(Cells *cells);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cells, cells_clear)

/* Splits the line that is `ahead` in `lines`, which must have been peeked at. A quoted cell may
 * continue on the next lines. On failure only one line is taken, and `items` has the cells that
 * came before the mistake. */
gboolean cells_split(Cells *cells, const Dialect *dialect, Lines *lines, guint ahead,
                     GError **error);

/* Splits that line as JSON if it is an object, and else by the separator that gives the most cells.
 * Returns the dialect that it used. */
Dialect cells_split_any(Cells *cells, Lines *lines, guint ahead);
/* The same for a line that may be a header, which can also begin an aligned table. */
Dialect cells_split_titles(Cells *cells, Lines *lines, guint ahead);

/* The search for a file's header among its first lines. The caller says which titles make one. */
typedef struct {
    Cells *cells;
    Lines *lines;
    guint ahead;     /* the caller adds the lines that it has passed */
    Line line;       /* the one at `ahead` */
    Dialect dialect; /* in which that line was split */
    GError *failure; /* in reading the file; the caller frees it */
} HeaderSearch;

/* Splits the line at `ahead` as titles. FALSE if the header cannot be there: past the first lines,
 * at the end, at a line that is too long, or after a failure. */
gboolean header_search_next(HeaderSearch *search);

/* Empty for a column that the record does not have. */
Bytes cells_at(const Cells *cells, int column);
/* Whether a cell begins or ends with a space or a tab. */
gboolean cell_has_outer_space(Bytes cell);
