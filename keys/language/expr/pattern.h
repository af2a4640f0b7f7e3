/* The time patterns of fmt(), in Java's letters. Every pattern has a fixed width. */
#pragma once

#include "base/calendar.h"

enum {
    PATTERN_MAX_WIDTH = 64,
    PATTERN_FIRST_SHORT_YEAR = 1970, /* yy is read as one of the hundred years from this one */
};

typedef struct {
    TimeUnit unit;
    gsize offset, width;
} PatternPart;

typedef struct {
    char text[PATTERN_MAX_WIDTH]; /* the output, with zeros where the parts go */
    gsize width;
    PatternPart parts[PATTERN_MAX_WIDTH / 2];
    guint part_count;
} Pattern;

gboolean pattern_parse(Pattern *pattern, Bytes source, GError **error);

Bytes pattern_format(const Pattern *pattern, const Civil *civil, GStringChunk *arena);

/* Reads the parts that `text` holds whole; it may stop early. Each is marked in the bit mask
 * `units_read`, and must agree with `civil` if it was marked before. */
gboolean pattern_read(const Pattern *pattern, Bytes text, Civil *civil, guint *units_read);

/* The finest unit that shows in the first `width` bytes. */
TimeUnit pattern_finest(const Pattern *pattern, gsize width);

/* Whether the times from `first` to `last` sort in time order once formatted. */
gboolean pattern_keeps_order(const Pattern *pattern, const Civil *first, const Civil *last);

/* The width left once trailing parts that run through all their values are dropped. */
gsize pattern_short_width(const Pattern *pattern, const Civil *first, const Civil *last);
