/* A key is read as a number with a digit for each place. A place that holds decimal digits has the
 * base 10, one that holds binary data has 256, and a separator takes up no room. */
#include "jobs/sample/key_space.h"

#include <string.h>

enum {
    WINDOW = 64, /* places that are read, from the first where two keys differ */
    ALL_DIGITS = 0x3FF,
    NUMBER_BYTES = 4, /* the high bytes of a binary number may all look like text */
};

/* Once two keys are this many steps apart, later places do not matter. */
#define FINE_ENOUGH ((gint64)1 << 44)

/* The tens of a day are 0 to 3. That is believed only if the next place has shown every digit. */
static gboolean is_unused_digit(const KeySpace *space, gsize place, guint byte)
{
    guint digits = space->digits[place];
    gboolean is_first_few = digits > 1 && (digits & (digits + 1)) == 0;
    return g_ascii_isdigit(byte) && is_first_few && space->digits[place + 1] == ALL_DIGITS &&
           !(digits >> (byte - '0') & 1);
}

static gboolean holds(const KeySpace *space, gsize place, guint byte)
{
    return place >= KEY_SPACE_PLACES || (space->bytes[place][byte / 64] >> byte % 64 & 1 &&
                                         !is_unused_digit(space, place, byte));
}

/* The byte stands for all of its kind. */
static void add_text_byte(KeySpace *space, gsize place, guint byte)
{
    static const guint8 kinds[][2] = {{'0', '9'}, {'a', 'f'}, {'A', 'F'}, {'a', 'z'}, {'A', 'Z'}};
    gsize kind = 0;
    while (kind < G_N_ELEMENTS(kinds) && (byte < kinds[kind][0] || byte > kinds[kind][1]))
        kind++;
    gboolean is_alone = kind == G_N_ELEMENTS(kinds);
    guint last = is_alone ? byte : kinds[kind][1];
    for (guint each = is_alone ? byte : kinds[kind][0]; each <= last; each++)
        space->bytes[place][each / 64] |= (guint64)1 << each % 64;
}

void key_space_add(KeySpace *space, Bytes key)
{
    for (gsize i = 0; i < MIN(key.length, KEY_SPACE_PLACES); i++) {
        guint8 byte = (guint8)key.data[i];
        gsize places = MIN(i + 1, NUMBER_BYTES);
        if (g_ascii_isdigit(byte))
            space->digits[i] |= (guint16)(1 << (byte - '0'));
        if (!g_ascii_isprint(byte))
            memset(space->bytes[i + 1 - places], 0xFF, places * sizeof space->bytes[0]);
        else if (!holds(space, i, byte))
            add_text_byte(space, i, byte);
    }
}

/* How many of the place's bytes are below this one. */
static int count_below(const KeySpace *space, gsize place, guint byte)
{
    int count = 0;
    for (guint each = 0; each < byte; each++)
        count += holds(space, place, each);
    return count;
}

static int base_at(const KeySpace *space, gsize place)
{
    return MAX(count_below(space, place, 256), 1);
}

static char byte_for(const KeySpace *space, gsize place, int digit)
{
    for (guint byte = 0; byte < 256; byte++)
        if (holds(space, place, byte) && digit-- == 0)
            return (char)byte;
    return '\0';
}

/* A key that ends, or has a byte of no known kind, is the lowest of the keys that follow it. */
static void read_digits(const KeySpace *space, Bytes key, gsize from, int *digits)
{
    memset(digits, 0, WINDOW * sizeof *digits);
    for (gsize i = from; i < MIN(key.length, from + WINDOW); i++) {
        digits[i - from] = count_below(space, i, (guint8)key.data[i]);
        if (!holds(space, i, (guint8)key.data[i]))
            break;
    }
}

typedef struct {
    gsize first, end; /* the places that were read */
    gint64 steps;     /* of the last of them */
    int low[WINDOW];  /* the digits of the range's low key */
} Width;

static Width width_of(const KeySpace *space, SampleRange range)
{
    Width width = {.first = bytes_common_length(range.low, range.high)};
    int high[WINDOW];
    read_digits(space, range.low, width.first, width.low);
    read_digits(space, range.high, width.first, high);
    gsize i = 0;
    for (; i < WINDOW && ABS(width.steps) < FINE_ENOUGH; i++)
        width.steps = width.steps * base_at(space, width.first + i) + high[i] - width.low[i];
    width.end = width.first + i;
    return width;
}

Bytes key_space_between(const KeySpace *space, SampleRange range, double share, GStringChunk *arena)
{
    Width width = width_of(space, range);
    if (width.steps <= 0)
        return range.low;
    char places[WINDOW];
    gsize length = width.end - width.first;
    gint64 carry = (gint64)(share * (double)width.steps);
    for (gsize i = length; i-- > 0;) {
        int base = base_at(space, width.first + i);
        carry += width.low[i];
        places[i] = byte_for(space, width.first + i, (int)(carry % base));
        carry /= base;
    }
    while (length > 1 && places[length - 1] == '\0')
        length--;
    Bytes key = bytes_join(arena, bytes_head(range.low, width.first), (Bytes){places, length});
    gboolean is_inside = bytes_compare(range.low, key) < 0 && bytes_compare(key, range.high) < 0;
    return is_inside && key.length <= KEY_MAX_LENGTH ? key : range.low;
}

double key_space_ratio(const KeySpace *space, SampleRange whole, SampleRange part)
{
    Width outer = width_of(space, whole);
    Width inner = width_of(space, part);
    if (inner.steps <= 0)
        return 1;
    double ratio = (double)outer.steps / (double)inner.steps;
    for (gsize place = outer.end; place < inner.end && ratio < (double)FINE_ENOUGH; place++)
        ratio *= base_at(space, place);
    for (gsize place = inner.end; place < outer.end; place++)
        ratio /= base_at(space, place);
    return MAX(ratio, 1);
}
