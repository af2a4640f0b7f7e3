/* The same part of many keys, and what can be counted about it. */
#pragma once

#include "base/bytes.h"

/* One piece for each key. It borrows them. */
typedef struct {
    const Bytes *of;
    guint count;
} Pieces;

/* Those in an array of Bytes, until it changes. */
Pieces pieces_of(const GArray *array);

/* A rule holds if it holds for this share of the keys, since a real table has some stray rows. */
#define NEARLY_ALL 0.9

/* How many bytes at the start are readable: UTF-8 with no control byte but a tab. */
gsize leading_readable(Bytes text);

/* These are FALSE for an empty text. */
gboolean holds_byte(Bytes text, char byte);
gboolean is_all_readable(Bytes text);
gboolean is_all_of(Bytes text, const char *alphabet);
/* In a form, 0 is any digit, N is a digit from 2 to 9, and x is a hex digit. */
gboolean has_form(Bytes text, const char *form);
/* 8-4-4-4-12 hex digits. */
gboolean is_uuid_text(Bytes text);

/* The share of the pieces that pass the test, from 0 to 1. */
double pieces_share(Pieces pieces, gboolean (*test)(Bytes piece));
double pieces_mean_length(Pieces pieces);
/* The length that they all have, or 0. */
gsize pieces_width(Pieces pieces);
gboolean pieces_are_constant(Pieces pieces);
guint pieces_distinct(Pieces pieces);

/* Which bytes stand at one place of the pieces. */
typedef struct {
    guint distinct;
    guint8 commonest;
    double share;   /* of the pieces that have the commonest */
    double entropy; /* in bits */
} ByteCounts;

/* A negative `place` counts from the end, so -1 is the last byte. */
ByteCounts pieces_bytes_at(Pieces pieces, gssize place);

/* A set of the pieces, which it borrows. The caller owns it. */
GHashTable *pieces_set(Pieces pieces);
