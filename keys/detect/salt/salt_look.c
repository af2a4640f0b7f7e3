#include "keys/detect/salt/salt_look.h"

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
    return is_all_digits(digits) && digits.length <= LONGEST_DECIMAL &&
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

gboolean salt_look_read(const SaltLook *look, Bytes piece, gint64 *bucket)
{
    if (look->form == SALT_NOT_A_NUMBER || !FORMS[look->form].read(piece, bucket))
        return FALSE;
    *bucket = (look->is_signed ? bytes_big_endian(piece, TRUE) : *bucket) - look->base;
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

static void measure_width(SaltLook *look, Pieces pieces)
{
    gsize negative = G_MAXSIZE; /* the least width of those that are */
    for (guint i = 0; i < pieces.count; i++) {
        Bytes piece = pieces.of[i];
        if (!salt_look_read(look, piece, &(gint64){0}))
            continue;
        if (look->form != SALT_DECIMAL || (piece.length > 1 && *piece.data == '0'))
            look->width = piece.length;
        if (*piece.data == '-')
            negative = MIN(negative, piece.length);
    }
    look->sign_apart = look->width && negative != G_MAXSIZE && negative > look->width;
}

static void measure_values(SaltLook *look, Pieces pieces)
{
    double sum = 0;
    guint count = 0;
    look->lowest = G_MAXINT64;
    look->highest = G_MININT64;
    for (guint i = 0; i < pieces.count; i++) {
        gint64 bucket = 0;
        if (!salt_look_read(look, pieces.of[i], &bucket))
            continue;
        look->lowest = MIN(look->lowest, bucket);
        look->highest = MAX(look->highest, bucket);
        sum += (double)bucket;
        count++;
    }
    double from = (double)MIN(look->lowest, 0);
    double middle = (sum / count - from) / MAX((double)look->highest - from, 1);
    look->is_even = look->highest > look->lowest && look->lowest * 4 <= look->highest &&
                    middle > 0.25 && middle < 0.75;
}

/* Buckets are numbered from 0, or from 1, a letter or a power of ten. */
static gint64 base_of(const SaltLook *look, guint keys)
{
    if (look->form == SALT_LETTER)
        return look->lowest >= 'a' ? 'a' : 'A';
    if (look->lowest == 1 && keys > 6 * look->highest)
        return 1;
    for (gint64 power = 10; look->form == SALT_DECIMAL && power <= look->lowest; power *= 10)
        if (look->highest < 10 * power && (look->lowest - power) * 20 < look->highest - power)
            return power;
    return 0;
}

/* The highest bucket that can be written as these are, and in no more characters. */
static gint64 highest_possible(const SaltLook *look, gint64 seen)
{
    if (look->form == SALT_LETTER)
        return 'z' - 'a';
    if (look->form == SALT_CHARACTER)
        return (gint64)strlen(CHARACTERS) - 1;
    if (look->form == SALT_BYTES && look->width > 1)
        return LARGEST;
    if (look->form == SALT_BYTES)
        return (look->is_signed ? G_MAXINT8 : G_MAXUINT8) - look->base;
    gint64 radix = look->form == SALT_DECIMAL ? 10 : 16;
    gint64 past = radix;
    while (past <= seen + look->base)
        past *= radix;
    return past - 1 - look->base;
}

/* A sample that lacks a share of the values between its ends may also lack the last few. */
static gint64 reach_of(const SaltLook *look, Pieces pieces)
{
    gint64 seen = MAX(look->highest, -look->lowest);
    gint64 sides = look->lowest < 0 ? 2 : 1;
    double lacking = 1 - pieces_distinct(pieces) / (double)(seen * sides + 1);
    gint64 more = lacking > 0 ? (gint64)(log(RARELY) / log(lacking)) : 0;
    gint64 most = MIN(highest_possible(look, seen), (EVALUATOR_MAX_CHOICES - 1) / sides);
    return MAX(seen, MIN(seen + more, most));
}

SaltLook salt_look_at(const Part *salt)
{
    SaltLook look = {.form = form_of(salt)};
    if (look.form == SALT_NOT_A_NUMBER)
        return look;
    look.is_signed = look.form == SALT_BYTES && has_negative_bytes(salt->pieces);
    measure_width(&look, salt->pieces);
    measure_values(&look, salt->pieces);
    look.base = base_of(&look, salt->pieces.count);
    measure_values(&look, salt->pieces);
    look.reach = reach_of(&look, salt->pieces);
    return look;
}

char *salt_look_expression(const SaltLook *look)
{
    g_autofree char *number =
        g_strdup_printf(look->base ? "salt + %" G_GINT64_FORMAT : "salt", look->base);
    if (look->form == SALT_CHARACTER)
        return g_strdup_printf("sub(sub(\"%s\", %s), 0, 1)", CHARACTERS, number);
    if (look->form == SALT_DECIMAL && !look->width)
        return g_strdup_printf("dec(%s)", number);
    if (look->form == SALT_DECIMAL)
        return g_strdup_printf("%s(%s,%zu)", look->sign_apart ? "decf" : "dec", number,
                               look->width);
    if (look->form != SALT_HEX && look->form != SALT_UPPER_HEX)
        return g_strdup_printf("be(%s,%zu)", number, look->width);
    g_autofree char *hex =
        g_strdup_printf(look->width % 2 ? "sub(hex(be(%s,%zu)),-%zu)" : "hex(be(%s,%zu))", number,
                        (look->width + 1) / 2, look->width);
    return g_strdup_printf(look->form == SALT_UPPER_HEX ? "upper(%s)" : "%s", hex);
}
