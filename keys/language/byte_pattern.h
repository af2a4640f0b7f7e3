/* Regular expressions for bytes, as a region server runs them. HBase's filter language cannot name
 * a character set, so Java reads the bytes as UTF-8 first. An ASCII byte stays as it is. Other
 * bytes may join into one character, or become U+FFFD. So each pattern here matches all the bytes
 * that it stands for, and may match others too. It is written in ASCII, and has no quote. */
#pragma once

#include "keys/language/expr/shape.h"

/* Each function appends to `text`. A character belongs to the part that has its first byte. */
typedef struct {
    GString *text;
    guint open; /* how many of the next bytes may still belong to the last character */
} BytePattern;

enum {
    BYTE_PATTERN_MOST_OPEN = 3 /* after bytes that are not known */
};

/* Both ends are included. */
typedef struct {
    Bytes first, last;
} ByteRange;

void byte_pattern_add_exact(BytePattern *pattern, Bytes bytes);
void byte_pattern_add_shape(BytePattern *pattern, const Shape *shape);
/* The texts of this shape in one of the ranges. Both ends of a range have the texts' length. */
void byte_pattern_add_ranges(BytePattern *pattern, const Shape *shape, const ByteRange *ranges,
                             guint count);
/* Whole numbers in digits, with any sign and leading zeros. An end at the limit of 64 bits is open.
 */
void byte_pattern_add_numbers(BytePattern *pattern, gint64 low, gint64 high);

/* A test at the start of a value. It passes most values of another length, and few of this one. */
void byte_pattern_add_other_length(BytePattern *pattern, gsize length);
