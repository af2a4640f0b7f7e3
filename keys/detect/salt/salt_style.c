#include "keys/detect/salt/salt_style.h"

#include <math.h>
#include <string.h>

#include "keys/language/evaluate.h"

#define CHARACTERS G_CSET_DIGITS G_CSET_a_2_z G_CSET_A_2_Z
#define RARELY 0.001

enum {
    LONGEST_DECIMAL = 5,
    LONGEST_HEX = 4,
    LARGEST = 99999,
};

static gboolean read_decimal(Bytes piece, gint64 *number)
{
    Bytes digits = bytes_skip(piece, piece.length && *piece.data == '-' ? 1 : 0);
    return bytes_are_digits(digits) && digits.length <= LONGEST_DECIMAL &&
           bytes_to_number(piece, number);
}

static gboolean read_letter(Bytes piece, gint64 *number)
{
    *number = bytes_big_endian(piece, FALSE);
    return piece.length == 1 && g_ascii_isalpha(*piece.data);
}

static gboolean read_hex_in(Bytes piece, const char *alphabet, gint64 *number)
{
    if (piece.length > LONGEST_HEX || !is_all_of(piece, alphabet))
        return FALSE;
    *number = 0;
    for (gsize i = 0; i < piece.length; i++)
        *number = *number * 16 + g_ascii_xdigit_value(piece.data[i]);
    return TRUE;
}

static gboolean read_hex(Bytes piece, gint64 *number)
{
    return read_hex_in(piece, G_CSET_DIGITS "abcdef", number);
}

static gboolean read_upper_hex(Bytes piece, gint64 *number)
{
    return read_hex_in(piece, G_CSET_DIGITS "ABCDEF", number);
}

static gboolean read_character(Bytes piece, gint64 *number)
{
    static const char characters[] = CHARACTERS;
    if (piece.length != 1 || !g_ascii_isalnum(*piece.data))
        return FALSE;
    *number = strchr(characters, *piece.data) - characters;
    return TRUE;
}

static gboolean read_bytes(Bytes piece, gint64 *number)
{
    *number = bytes_big_endian(piece, piece.length > 2);
    return piece.length > 0 && piece.length <= 8 && *number >= -LARGEST && *number <= LARGEST;
}

/* The first that reads enough of the salts is their form. */
static const struct {
    gboolean (*read)(Bytes piece, gint64 *number);
    double least_share; /* higher where a few salts can tell this form from a later one */
} FORMS[] = {
    [SALT_DECIMAL] = {read_decimal, 0.97},     [SALT_LETTER] = {read_letter, 0.97},
    [SALT_HEX] = {read_hex, NEARLY_ALL},       [SALT_UPPER_HEX] = {read_upper_hex, NEARLY_ALL},
    [SALT_CHARACTER] = {read_character, 0.97}, [SALT_BYTES] = {read_bytes, NEARLY_ALL},
};

gboolean salt_style_read(const SaltStyle *style, Bytes piece, gint64 *bucket)
{
    if (style->form == SALT_NOT_A_NUMBER || !FORMS[style->form].read(piece, bucket))
        return FALSE;
    *bucket = (style->is_signed ? bytes_big_endian(piece, TRUE) : *bucket) - style->base;
    return TRUE;
}

static SaltForm form_of(const Part *salt)
{
    if (salt->cut.holds != HOLDS_TEXT && salt->cut.holds != HOLDS_NUMBER)
        return SALT_NOT_A_NUMBER;
    SaltForm first = salt->cut.holds == HOLDS_TEXT ? SALT_DECIMAL : SALT_BYTES;
    SaltForm last = salt->cut.holds == HOLDS_TEXT ? SALT_CHARACTER : SALT_BYTES;
    for (SaltForm form = first; form <= last; form++) {
        guint read = 0;
        for (guint i = 0; i < salt->pieces.count; i++)
            read += FORMS[form].read(salt->pieces.of[i], &(gint64){0}) ? 1 : 0;
        if (read >= salt->pieces.count * FORMS[form].least_share)
            return form;
    }
    return SALT_NOT_A_NUMBER;
}

/* Bytes just below 256 and none near 128 are negative remainders. */
static gboolean has_negative_bytes(Pieces pieces)
{
    gboolean has_top = FALSE;
    for (guint i = 0; i < pieces.count; i++) {
        guint8 byte = (guint8)*pieces.of[i].data;
        if (byte >= 100 && byte <= 156)
            return FALSE;
        has_top |= byte > 156;
    }
    return has_top;
}

static void measure_width(SaltStyle *style, Pieces pieces)
{
    gsize negative = G_MAXSIZE; /* the least width of those that are */
    for (guint i = 0; i < pieces.count; i++) {
        Bytes piece = pieces.of[i];
        if (!salt_style_read(style, piece, &(gint64){0}))
            continue;
        if (style->form != SALT_DECIMAL || (piece.length > 1 && *piece.data == '0'))
            style->width = piece.length;
        if (*piece.data == '-')
            negative = MIN(negative, piece.length);
    }
    style->sign_apart = style->width && negative != G_MAXSIZE && negative > style->width;
}

static void measure_values(SaltStyle *style, Pieces pieces)
{
    double sum = 0;
    guint count = 0;
    style->lowest = G_MAXINT64;
    style->highest = G_MININT64;
    for (guint i = 0; i < pieces.count; i++) {
        gint64 bucket = 0;
        if (!salt_style_read(style, pieces.of[i], &bucket))
            continue;
        style->lowest = MIN(style->lowest, bucket);
        style->highest = MAX(style->highest, bucket);
        sum += (double)bucket;
        count++;
    }
    double from = (double)MIN(style->lowest, 0);
    double middle = (sum / count - from) / MAX((double)style->highest - from, 1);
    style->is_even = style->highest > style->lowest && style->lowest * 4 <= style->highest &&
                     middle > 0.25 && middle < 0.75;
}

/* Buckets are numbered from 0, or from 1, a letter or a power of ten. */
static gint64 base_of(const SaltStyle *style, guint keys)
{
    if (style->form == SALT_LETTER)
        return style->lowest >= 'a' ? 'a' : 'A';
    if (style->lowest == 1 && keys > 6 * style->highest)
        return 1;
    for (gint64 power = 10; style->form == SALT_DECIMAL && power <= style->lowest; power *= 10)
        if (style->highest < 10 * power && (style->lowest - power) * 20 < style->highest - power)
            return power;
    return 0;
}

/* The highest bucket that can be written as these are, and in no more characters. */
static gint64 highest_possible(const SaltStyle *style, gint64 sampled)
{
    if (style->form == SALT_LETTER)
        return 'z' - 'a';
    if (style->form == SALT_CHARACTER)
        return (gint64)strlen(CHARACTERS) - 1;
    if (style->form == SALT_BYTES && style->width > 1)
        return LARGEST;
    if (style->form == SALT_BYTES)
        return (style->is_signed ? G_MAXINT8 : G_MAXUINT8) - style->base;
    gint64 radix = style->form == SALT_DECIMAL ? 10 : 16;
    gint64 past = radix;
    while (past <= sampled + style->base)
        past *= radix;
    return past - 1 - style->base;
}

/* A sample that lacks a share of the values between its ends may also lack the last few. */
static gint64 reach_of(const SaltStyle *style, Pieces pieces)
{
    gint64 sampled = MAX(style->highest, -style->lowest);
    gint64 sides = style->lowest < 0 ? 2 : 1;
    double lacking = 1 - pieces_distinct(pieces) / (double)(sampled * sides + 1);
    gint64 more = lacking > 0 ? (gint64)(log(RARELY) / log(lacking)) : 0;
    gint64 most = MIN(highest_possible(style, sampled), (EVALUATOR_MAX_CHOICES - 1) / sides);
    return MAX(sampled, MIN(sampled + more, most));
}

SaltStyle salt_style_of(const Part *salt)
{
    SaltStyle style = {.form = form_of(salt)};
    if (style.form == SALT_NOT_A_NUMBER)
        return style;
    style.is_signed = style.form == SALT_BYTES && has_negative_bytes(salt->pieces);
    measure_width(&style, salt->pieces);
    measure_values(&style, salt->pieces);
    style.base = base_of(&style, salt->pieces.count);
    measure_values(&style, salt->pieces);
    style.reach = reach_of(&style, salt->pieces);
    return style;
}

char *salt_style_expression(const SaltStyle *style)
{
    g_autofree char *number =
        g_strdup_printf(style->base ? "salt + %" G_GINT64_FORMAT : "salt", style->base);
    if (style->form == SALT_CHARACTER)
        return g_strdup_printf("sub(sub(\"%s\", %s), 0, 1)", CHARACTERS, number);
    if (style->form == SALT_DECIMAL && !style->width)
        return g_strdup_printf("dec(%s)", number);
    if (style->form == SALT_DECIMAL)
        return g_strdup_printf("%s(%s,%zu)", style->sign_apart ? "decf" : "dec", number,
                               style->width);
    if (style->form != SALT_HEX && style->form != SALT_UPPER_HEX)
        return g_strdup_printf("be(%s,%zu)", number, style->width);
    g_autofree char *hex =
        g_strdup_printf(style->width % 2 ? "sub(hex(be(%s,%zu)),-%zu)" : "hex(be(%s,%zu))", number,
                        (style->width + 1) / 2, style->width);
    return g_strdup_printf(style->form == SALT_UPPER_HEX ? "upper(%s)" : "%s", hex);
}
