#include "keys/detect/layout/part_types.h"

#include <string.h>

#include "keys/detect/layout/binary_parts.h"
#include "keys/detect/layout/phones.h"

enum {
    LONGEST_NUMBER = 18, /* in digits, so that it always fits 64 bits */
    SHORTEST_HEX = 4,
    FEWEST_TO_JUDGE = 30, /* distinct values, before their digits are counted as evidence */
};

#define SET(text, ...) g_snprintf(text, sizeof(text), __VA_ARGS__)

/* Returns TRUE, so that a type can accept a part with it. */
static gboolean G_GNUC_PRINTF(2, 3) set_type(Part *part, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(part->type, sizeof part->type, format, arguments);
    va_end(arguments);
    return TRUE;
}

/* A type with the part's width, such as digits(11), if only the width shows where it ends. */
static gboolean set_sized_type(Part *part, const char *type)
{
    return set_type(part, part->width && part->has_no_edge ? "%s(%zu)" : "%s", type, part->width);
}

static gboolean all_are(const Part *part, gboolean (*test)(Bytes piece))
{
    return pieces_share(part->pieces, test) == 1;
}

static gboolean as_separator(Part *part G_GNUC_UNUSED)
{
    return TRUE;
}

/* A number that is the same in the sample stays a field, since other rows may well differ. */
static gboolean as_constant_text(Part *part)
{
    return part->width && pieces_are_constant(part->pieces) && !all_are(part, bytes_are_digits);
}

static gboolean as_constant_byte(Part *part)
{
    return part->width == 1 && pieces_are_constant(part->pieces);
}

static gboolean as_time(Part *part)
{
    const TimeNumber *number = part->cut.time.number;
    g_autofree char *expression = time_form_expression(&part->cut.time);
    SET(part->form, "%s", expression);
    /* The years fix the number of digits. */
    gboolean needs_years =
        part->has_no_edge && time_form_is_epoch(&part->cut.time) && number->coding != CODING_HEX;
    return set_type(part, needs_years ? "time 2002..2199" : "time");
}

static gboolean as_binary_number(Part *part)
{
    gboolean little_endian = part->cut.holds == HOLDS_LITTLE_ENDIAN;
    guint64 middle = (guint64)1 << (8 * part->width - 1);
    char number[40] = "$";
    set_type(part, "int");
    switch (binary_parts_range(part->pieces, little_endian).style) {
    case NUMBERS_SIGN_FLIPPED:
        SET(part->form, little_endian ? "rev(sortable($,%zu))" : "sortable($,%zu)", part->width);
        return TRUE;
    case NUMBERS_DESCENDING:
        SET(number, part->width == 8 ? "MAX - $" : "0x%" G_GINT64_MODIFIER "x - $", middle - 1);
        break;
    case NUMBERS_SIGNED:
        if (part->width < 8)
            set_type(part, "int -%" G_GUINT64_FORMAT "..%" G_GUINT64_FORMAT, middle, middle - 1);
        break;
    case NUMBERS_PLAIN:
        break;
    }
    SET(part->form, little_endian ? "rev(be(%s,%zu))" : "be(%s,%zu)", number, part->width);
    return TRUE;
}

static gboolean as_double(Part *part)
{
    return binary_parts_are_doubles(part->pieces) && set_type(part, "as double");
}

static gboolean as_uuid_bytes(Part *part)
{
    SET(part->form, "uuidbytes($)");
    return set_type(part, "uuid");
}

static gboolean as_digest_bytes(Part *part)
{
    SET(part->form, "unhex($)");
    return part->width && pieces_share(part->pieces, is_all_readable) < 0.5 &&
           set_type(part, "hex(%zu)", 2 * part->width);
}

static gboolean as_padded_text(Part *part)
{
    SET(part->form, "rpad($,%zu,\"\\x%02X\")", part->width, (guint8)part->cut.byte);
    for (guint i = 0; i < part->pieces.count; i++)
        if (holds_byte(bytes_trim_end(part->pieces.of[i], part->cut.byte), part->cut.byte))
            return set_type(part, "text");
    /* Otherwise some of the padding could be read as text, until a wrong salt fits. */
    return set_type(part, "text without \"\\x%02X\"", (guint8)part->cut.byte);
}

static gboolean is_lower_case_uuid(Bytes piece)
{
    return is_uuid_text(piece) && is_all_of(piece, G_CSET_DIGITS "abcdef-");
}

static gboolean as_uuid_text(Part *part)
{
    return all_are(part, is_lower_case_uuid) && set_type(part, "uuid");
}

static gboolean as_phone(Part *part)
{
    PhoneKind kind = phones_recognize(part->pieces);
    if (kind == PHONES_CHINESE_REVERSED)
        SET(part->form, "rev($)");
    if (part->width && part->has_no_edge)
        set_sized_type(part, "digits");
    else
        set_type(part, kind == PHONES_OTHER ? "phone" : "phone(86)");
    return kind != PHONES_NONE;
}

static gboolean is_near_largest_long(Bytes piece)
{
    return piece.length == 19 && bytes_has_prefix(piece, bytes_of("92233")) &&
           bytes_to_number(piece, &(gint64){0});
}

static gboolean as_descending_number(Part *part)
{
    SET(part->form, part->has_no_edge ? "dec(MAX - $,19)" : "dec(MAX - $)");
    return all_are(part, is_near_largest_long) && set_type(part, "int");
}

static gboolean begins_with_zero(Bytes piece)
{
    return piece.length > 1 && *piece.data == '0';
}

static gboolean ends_with_zero(Bytes piece)
{
    return piece.length > 1 && piece.data[piece.length - 1] == '0';
}

/* In a number, the last digit is the most even, and the first is not zero or else mostly zero. A
 * reversed number is the other way round. `last` is the place of its last digit. */
static gboolean digits_are_reversed(Pieces pieces, gssize last)
{
    ByteCounts first = pieces_bytes_at(pieces, 0);
    if (first.distinct < 10 || first.entropy < 3 || pieces_distinct(pieces) < FEWEST_TO_JUDGE)
        return FALSE;
    return pieces_bytes_at(pieces, last).entropy < first.entropy - 0.7 ||
           (last == -1 && pieces_share(pieces, ends_with_zero) == 0 &&
            pieces_distinct(pieces) >= 2 * FEWEST_TO_JUDGE &&
            pieces_share(pieces, begins_with_zero) > 0.03);
}

/* Sets the type and form of a field that is stored in decimal. FALSE if it must stay text. */
static gboolean set_decimal(Part *part, gboolean reversed)
{
    gsize padded = 0; /* the length of those that have a zero at the top */
    gsize shortest = G_MAXSIZE;
    gboolean is_flag = TRUE;
    for (guint i = 0; i < part->pieces.count; i++) {
        Bytes piece = part->pieces.of[i];
        Bytes digits = bytes_skip(piece, !reversed && piece.length && *piece.data == '-' ? 1 : 0);
        if (!bytes_are_digits(digits) ||
            (digits.length > LONGEST_NUMBER && (reversed || !bytes_to_number(piece, &(gint64){0}))))
            return FALSE;
        if (reversed ? ends_with_zero(digits) : begins_with_zero(digits))
            padded = MAX(padded, piece.length);
        shortest = MIN(shortest, piece.length);
        is_flag &= piece.length == 1 && *piece.data <= '1';
    }
    gboolean is_sized = part->width && part->has_no_edge;
    if (padded > shortest || (is_sized && part->width > LONGEST_NUMBER))
        return FALSE;
    char number[32];
    SET(number, padded || is_sized ? "dec($,%zu)" : "dec($)", MAX(padded, part->width));
    SET(part->form, reversed ? "rev(%s)" : "%s", number);
    if (is_flag)
        return set_type(part, "int 0..1");
    return set_type(part, is_sized ? "int 0..%.*s" : "int", (int)part->width, "999999999999999999");
}

static gboolean as_reversed_number(Part *part)
{
    return all_are(part, bytes_are_digits) && digits_are_reversed(part->pieces, -1) &&
           set_decimal(part, TRUE);
}

/* The zeros of a code such as 00116 are a part of it. Only a number is padded to the width of a
 * long, or has a sign. */
static gboolean as_number(Part *part)
{
    gboolean is_code = all_are(part, bytes_are_digits) && part->width <= LONGEST_NUMBER &&
                       pieces_share(part->pieces, begins_with_zero) > 0;
    return !is_code && set_decimal(part, FALSE);
}

static gboolean as_digits(Part *part)
{
    /* With its length, a query for 116 is refused where the keys have 00116. */
    gboolean is_padded = part->width && pieces_share(part->pieces, begins_with_zero) > 0;
    return all_are(part, bytes_are_digits) &&
           (is_padded ? set_type(part, "digits(%zu)", part->width)
                      : set_sized_type(part, "digits"));
}

static gboolean is_hex(Bytes piece)
{
    return is_all_of(piece, G_CSET_DIGITS "abcdef");
}

/* Text such as d0017 has only hex digits too, but letters in just one place. */
static gboolean as_hex_text(Part *part)
{
    return part->width >= SHORTEST_HEX && all_are(part, is_hex) &&
           (part->width >= 16 || pieces_bytes_at(part->pieces, -1).distinct > 10) &&
           set_type(part, "hex(%zu)", part->width);
}

static gboolean is_top_level_domain(Bytes label)
{
    static const char *const names[] = {"com", "org", "net", "edu", "gov", "info",
                                        "biz", "mil", "int", "dev", "app"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (bytes_equal(label, bytes_of(names[i])))
            return TRUE;
    return label.length == 2 && is_all_of(label, G_CSET_a_2_z);
}

static gboolean is_reversed_domain(Bytes piece)
{
    if (!is_all_of(piece, G_CSET_a_2_z G_CSET_DIGITS ".-"))
        return FALSE;
    const char *first = memchr(piece.data, '.', piece.length);
    return first && is_top_level_domain(bytes_head(piece, (gsize)(first - piece.data)));
}

static gboolean is_plain_domain(Bytes piece)
{
    const char *last = piece.length ? memrchr(piece.data, '.', piece.length) : NULL;
    return last && is_top_level_domain(bytes_skip(piece, (gsize)(last - piece.data) + 1));
}

static gboolean as_reversed_domain(Part *part)
{
    SET(part->form, "revdomain($)");
    return pieces_share(part->pieces, is_reversed_domain) >= 0.8 &&
           pieces_share(part->pieces, is_plain_domain) < 0.5 && set_sized_type(part, "text");
}

/* Such as 71000resu, from user00017. */
static gboolean as_reversed_text(Part *part)
{
    gsize digits = bytes_leading_digits(part->pieces.of[0]);
    SET(part->form, "rev($)");
    return digits > 2 && digits < part->width && pieces_bytes_at(part->pieces, -1).distinct == 1 &&
           pieces_bytes_at(part->pieces, (gssize)digits).distinct == 1 &&
           digits_are_reversed(part->pieces, (gssize)digits - 1) && set_sized_type(part, "text");
}

static gboolean as_text(Part *part)
{
    return set_sized_type(part, "text");
}

/* The first row that holds what the cut holds, and that accepts the part, gives its type. */
static const struct {
    Holds holds;
    PartKind kind;
    gboolean (*accept)(Part *part);
} PART_TYPES[] = {
    {HOLDS_SEPARATOR, PART_SEPARATOR, as_separator},
    {HOLDS_TIME, PART_TIME, as_time},
    {HOLDS_NUMBER, PART_CONSTANT, as_constant_byte},
    {HOLDS_NUMBER, PART_TEXT, as_double},
    {HOLDS_NUMBER, PART_NUMBER, as_binary_number},
    {HOLDS_LITTLE_ENDIAN, PART_NUMBER, as_binary_number},
    {HOLDS_UUID_BYTES, PART_UUID, as_uuid_bytes},
    {HOLDS_BYTES, PART_HEX, as_digest_bytes},
    {HOLDS_BYTES, PART_TEXT, as_text},
    {HOLDS_PADDED_TEXT, PART_TEXT, as_padded_text},
    {HOLDS_TEXT, PART_UUID, as_uuid_text},
    {HOLDS_TEXT, PART_CONSTANT, as_constant_text},
    {HOLDS_TEXT, PART_PHONE, as_phone},
    {HOLDS_TEXT, PART_NUMBER, as_descending_number},
    {HOLDS_TEXT, PART_NUMBER, as_reversed_number},
    {HOLDS_TEXT, PART_NUMBER, as_number},
    {HOLDS_TEXT, PART_DIGITS, as_digits},
    {HOLDS_TEXT, PART_HEX, as_hex_text},
    {HOLDS_TEXT, PART_DOMAIN, as_reversed_domain},
    {HOLDS_TEXT, PART_TEXT, as_reversed_text},
    {HOLDS_TEXT, PART_TEXT, as_text},
};

void part_types_choose(Part *part)
{
    for (gsize i = 0; i < G_N_ELEMENTS(PART_TYPES); i++) {
        part->kind = PART_TYPES[i].kind;
        SET(part->form, "$");
        if (PART_TYPES[i].holds == part->cut.holds && PART_TYPES[i].accept(part))
            return;
    }
}
