/* Runs expressions backwards: finds every way in which some bytes could have been produced. */
#pragma once

#include "keys/language/scheme.h"

/* Parts that must together produce `text`, and what must match after them. */
typedef struct Goal {
    const Expr *const *parts;
    guint count;
    Bytes text;
    Bytes *pieces; /* optional: receives the bytes that each part took */
    const struct Goal *then;
} Goal;

/* The calendar parts read so far of a time that several fmt() calls may write. */
typedef struct {
    const Expr *of;
    Civil civil;
    guint units_read;
} TimeParts;

/* A length that has been read, such as that of {varint(len(name))}{name}. */
typedef struct StatedLength {
    const Expr *of;
    gsize length;
    const struct StatedLength *earlier;
} StatedLength;

typedef struct Matcher Matcher;

/* Set the members down to `record`, and leave the rest zero. */
struct Matcher {
    const Scheme *scheme;
    GStringChunk *arena;
    gboolean may_stop_early;         /* the text may end before the parts do, as a bound does */
    gboolean is_cell;                /* so there is no salt, which could be wrong */
    void (*found)(Matcher *matcher); /* called for each match, longest parts first */
    Record record;                   /* what is known beforehand, then what has been read */

    gboolean has_salt;
    Value salt;
    TimeParts time_parts;
    const StatedLength *lengths;
    guint steps;
    guint matches;
};

void matcher_run(Matcher *matcher, const Goal *goal);
