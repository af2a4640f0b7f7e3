/* Works out the scheme or schemes of some keys. */
#pragma once

#include "keys/analysis/ranking.h"
#include "keys/row.h"

typedef enum {
    DETECTED_UNSALTED,
    DETECTED_FORMULA,
    DETECTED_LAYOUT, /* but not how the salt is made */
} Detected;

typedef struct {
    Detected kind;
    GString *text; /* a scheme file, with a comment on whatever is assumed */
    char *salt;    /* its formula in a few words, or NULL */
    char *evidence;
    guint keys;   /* that it accounts for */
    Span written; /* when they were; first > last if that is unknown */
} Detection;

/* `keys` is an array of Sighting, whose time is 0 where it is unknown. The result is an array of
 * Detection, the most keys first, which the caller owns. It is an error if the evidence is too
 * thin. */
GArray *detect_schemes(const GArray *keys, GError **error);

/* columns.c: adds the columns that most of these rows, an array of Row, have. */
void detect_add_columns(Detection *detection, const GArray *rows);
