/* A number costs as many bits as its range needs. Two small numbers therefore cost less than one
 * long one, while the zero bytes at the top of a number cost nothing and stay in it. */
#include "keys/detect/layout/binary_parts.h"

#include <math.h>

enum {
    UUID_BYTES = 16,
    UUID_VERSION_AT = 6,
    UUID_VARIANT_AT = 8,
    DOUBLE_BIAS = 1023, /* of its exponent */
};

/* By width. Java's int and long are the commonest. */
static const double COST_OF_WIDTH[] = {
    [1] = 1.5, [2] = 1, [3] = 3, [4] = 0, [5] = 7, [6] = 5, [7] = 8, [8] = 0};

/* Of bytes that look random: MD5, SHA-1, SHA-256 and MongoDB's ids. */
static const struct {
    gsize width;
    double cost;
} DIGESTS[] = {{16, -2}, {20, -1}, {32, 0}, {12, 2}};

static guint64 number_in(Bytes piece, gboolean little_endian)
{
    guint64 number = (guint64)bytes_big_endian(piece, FALSE);
    return little_endian ? GUINT64_SWAP_LE_BE(number) >> (64 - 8 * piece.length) : number;
}

NumberRange binary_parts_range(Pieces pieces, gboolean little_endian)
{
    gsize width = pieces.of[0].length;
    guint64 middle = (guint64)1 << (8 * width - 1);
    guint64 low[2] = {G_MAXUINT64, G_MAXUINT64}; /* as they are, and with the top bit flipped */
    guint64 high[2] = {0, 0};
    for (guint i = 0; i < pieces.count; i++) {
        guint64 number = number_in(pieces.of[i], little_endian);
        for (guint flip = 0; flip < 2; flip++, number ^= middle) {
            low[flip] = MIN(low[flip], number);
            high[flip] = MAX(high[flip], number);
        }
    }
    NumberRange range = {NUMBERS_PLAIN, log2((double)MIN(high[0] - low[0], high[1] - low[1]) + 1)};
    guint64 near = middle >> (width == 8 ? 7 : 3);
    if (width > 1 && low[0] > middle - near && high[0] < middle + near)
        range.style = high[0] >= middle ? NUMBERS_SIGN_FLIPPED : NUMBERS_DESCENDING;
    else if (high[0] >= middle && (width == 4 || (low[1] > middle / 2 && high[1] < middle / 2 * 3)))
        range.style = NUMBERS_SIGNED;
    return range;
}

/* From 0.000001 to a million million. No long of an id, a count or a time begins like these. */
static gboolean is_usual_double(Bytes piece)
{
    guint exponent = (guint)bytes_big_endian(bytes_head(piece, 2), FALSE) >> 4 & 0x7FF;
    return exponent >= DOUBLE_BIAS - 20 && exponent < DOUBLE_BIAS + 40;
}

static gboolean is_zero(Bytes piece)
{
    return bytes_big_endian(piece, FALSE) == 0;
}

gboolean binary_parts_are_doubles(Pieces pieces)
{
    if (pieces.of[0].length != sizeof(double))
        return FALSE;
    double usual = pieces_share(pieces, is_usual_double);
    return usual > 0.5 && usual + pieces_share(pieces, is_zero) >= NEARLY_ALL &&
           pieces_share(pieces, is_all_readable) < 0.5 && pieces_distinct(pieces) >= 3;
}

static gboolean is_letter_or_digit_at(Pieces pieces, gsize at)
{
    guint count = 0;
    for (guint i = 0; i < pieces.count; i++)
        count += g_ascii_isalnum(pieces.of[i].data[at]) ? 1 : 0;
    return count >= pieces.count * NEARLY_ALL;
}

/* Signs that the bytes are not one number: text in them, or zero bytes below the highest one. */
static double cost_of_odd_bytes(Pieces pieces, gboolean little_endian)
{
    gsize width = pieces.of[0].length;
    gboolean in_top = TRUE; /* among the bytes that every small number begins with */
    gboolean in_text = TRUE;
    double cost = 0;
    for (gsize i = 0; i < width; i++) {
        gsize at = little_endian ? width - 1 - i : i;
        ByteCounts counts = pieces_bytes_at(pieces, (gssize)at);
        int constant = counts.distinct == 1 ? counts.commonest : -1;
        in_top &=
            constant == 0 || constant == 0xFF || (i == 0 && (constant == 0x80 || constant == 0x7F));
        in_text &= is_letter_or_digit_at(pieces, at);
        if (!in_top && constant == 0)
            cost += i + 1 == width ? 8 : 4;
        if (constant >= ' ' && constant <= '~')
            cost += COST_OF_TEXT_BYTE;
        else if (in_text)
            cost += 4;
    }
    /* Bytes that are always zero are more likely the top of the next number. */
    return cost + (in_top ? 2 : 0);
}

static void propose_number(const Place *place, Cut cut, GArray *proposals)
{
    Taken taken;
    gboolean little_endian = cut.holds == HOLDS_LITTLE_ENDIAN;
    if (place_has_text(place, cut.width) || !place_take(place, &cut, &taken))
        return;
    Pieces pieces = taken_pieces(&taken);
    propose(proposals, cut,
            COST_OF_PART + COST_OF_WIDTH[cut.width] + (little_endian ? 7 : 0) +
                binary_parts_range(pieces, little_endian).bits +
                cost_of_odd_bytes(pieces, little_endian));
}

/* Whether each byte takes about as many values as the pieces do. */
static gboolean look_random(Pieces pieces)
{
    guint distinct = 0;
    for (gsize at = 0; at < pieces.of[0].length; at++) {
        guint values = pieces_bytes_at(pieces, (gssize)at).distinct;
        if (values < 2)
            return FALSE;
        distinct = at ? distinct : pieces_distinct(pieces);
        if (values * 2 < distinct)
            return FALSE;
    }
    return TRUE;
}

static gboolean has_uuid_marks(Bytes piece)
{
    guint version = (guint8)piece.data[UUID_VERSION_AT] >> 4;
    return version >= 1 && version <= 7 && (guint8)piece.data[UUID_VARIANT_AT] >> 6 == 2;
}

static gboolean are_uuids(Pieces pieces)
{
    guint zero_bytes = 0;
    if (pieces_share(pieces, has_uuid_marks) < 0.98)
        return FALSE;
    for (gssize at = 0; at < UUID_BYTES; at++) {
        ByteCounts counts = pieces_bytes_at(pieces, at);
        zero_bytes += counts.commonest == 0 && counts.share > 0.5;
    }
    return zero_bytes <= 1 && pieces_distinct(pieces) >= 3;
}

/* HBase's OrderedString: the byte "4", a word and a zero byte. */
static gboolean begins_with_ordered_text(Bytes rest)
{
    gsize end = leading_readable(rest);
    return end > 1 && end < rest.length && rest.data[0] == '4' && !g_ascii_isdigit(rest.data[1]) &&
           rest.data[end] == '\0';
}

/* A descending OrderedInt64 or OrderedInt32 that is not near its limits. */
static gboolean begins_with_ordered_number(Bytes rest)
{
    return rest.length > 4 && (rest.data[0] == '\xD3' || rest.data[0] == '\xD4') &&
           (rest.data[1] == '\x7F' || rest.data[1] == '\x80');
}

/* The byte that gives the type of an OrderedBytes value is no part of the value. That of an
 * ascending number is punctuation, and so a separator already. */
static void propose_ordered_header(const Place *place, GArray *proposals)
{
    ByteCounts first = pieces_bytes_at(place->rest, 0);
    if (first.distinct == 1 && (pieces_share(place->rest, begins_with_ordered_text) == 1 ||
                                pieces_share(place->rest, begins_with_ordered_number) == 1))
        propose(proposals,
                (Cut){HOLDS_SEPARATOR, END_AT_WIDTH, .width = 1, .byte = (char)first.commonest}, 0);
}

void binary_parts_propose(const Place *place, GArray *proposals)
{
    Taken taken;
    propose_ordered_header(place, proposals);
    for (gsize width = 8; width > 0; width--)
        propose_number(place, (Cut){HOLDS_NUMBER, END_AT_WIDTH, .width = width}, proposals);
    for (gsize width = 8; width >= 4; width -= 4)
        propose_number(place, (Cut){HOLDS_LITTLE_ENDIAN, END_AT_WIDTH, .width = width}, proposals);
    for (gsize i = 0; i < G_N_ELEMENTS(DIGESTS); i++) {
        Cut cut = {HOLDS_BYTES, END_AT_WIDTH, .width = DIGESTS[i].width};
        if (!place_has_text(place, cut.width) && place_take(place, &cut, &taken) &&
            look_random(taken_pieces(&taken)))
            propose(proposals, cut,
                    COST_OF_PART + DIGESTS[i].cost + COST_OF_ANY_BYTE * (double)cut.width);
    }
    /* A UUID that is made from a clock has a narrow range, and is one field all the same. */
    Cut uuid = {HOLDS_UUID_BYTES, END_AT_WIDTH, .width = UUID_BYTES};
    if (place_take(place, &uuid, &taken) && are_uuids(taken_pieces(&taken)))
        propose(proposals, uuid, 2 * UUID_BYTES);
}
