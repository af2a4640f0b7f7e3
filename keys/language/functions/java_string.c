#include "keys/language/functions/java_string.h"

#include "keys/language/expr/function.h"
#include "keys/language/functions/text.h"

#define REPLACEMENT_BYTES "\xEF\xBF\xBD"

enum {
    REPLACEMENT = 0xFFFD,
    LAST_SINGLE_CHAR = 0xFFFF, /* a character above this is two chars */
    MAX_BYTES_PER_CHAR = 3,
};

/* How many bytes a character with this first byte has; 1 if none begins with it. */
static gsize sequence_length(guint8 first)
{
    if (first < 0xC2 || first > 0xF4)
        return 1;
    if (first < 0xE0)
        return 2;
    return first < 0xF0 ? 3 : 4;
}

/* Whether `byte` may come at this place in a character that begins with `first`. */
static gboolean continues(guint8 first, gsize place, guint8 byte)
{
    guint8 least = 0x80;
    if (place == 1 && first == 0xE0)
        least = 0xA0;
    else if (place == 1 && first == 0xF0)
        least = 0x90;
    return byte >= least && byte <= (place == 1 && first == 0xF4 ? 0x8F : 0xBF);
}

/* Takes a character from the front of `rest`. Java makes one U+FFFD of a character that is cut off,
 * where GLib would make one of each byte. */
static gunichar take_character(Bytes *rest)
{
    const guint8 *bytes = (const guint8 *)rest->data;
    gsize wanted = sequence_length(bytes[0]);
    gunichar character = wanted == 1 ? bytes[0] : bytes[0] & 0x7FU >> wanted;
    gsize length = 1;
    while (length < MIN(wanted, rest->length) && continues(bytes[0], length, bytes[length]))
        character = character << 6 | (bytes[length++] & 0x3FU);
    *rest = (Bytes){rest->data + length, rest->length - length};
    if (wanted == 1)
        return character < 0x80 ? character : REPLACEMENT;
    return length == wanted && g_unichar_validate(character) ? character : REPLACEMENT;
}

static gint64 chars_in(gunichar character)
{
    return character > LAST_SINGLE_CHAR ? 2 : 1;
}

static gint64 length_in_chars(Bytes text)
{
    gint64 length = 0;
    while (text.length)
        length += chars_in(take_character(&text));
    return length;
}

/* The place that an argument names, as in sub(); `absent` if the call does not have it. */
static gint64 place_in(const Call *call, guint argument, gint64 absent)
{
    if (argument >= call->expr->arg_count)
        return absent;
    gint64 place = call->args[argument].low;
    return place < 0 ? place + length_in_chars(call_text(call)) : place;
}

/* One of the chars that a character is made of. */
static guint32 char_of(gunichar character, gint64 index)
{
    if (character <= LAST_SINGLE_CHAR)
        return character;
    return index == 0 ? 0xD800 + ((character - 0x10000) >> 10) : 0xDC00 + (character & 0x3FF);
}

Value java_string_hash(const Call *call)
{
    gint64 from = place_in(call, 1, 0);
    gint64 to = place_in(call, 2, G_MAXINT64);
    guint32 hash = 0;
    gint64 place = 0;
    for (Bytes rest = call_text(call); rest.length;) {
        gunichar character = take_character(&rest);
        for (gint64 i = 0; i < chars_in(character); i++, place++)
            if (place >= from && place < to)
                hash = 31 * hash + char_of(character, i);
    }
    return value_number((gint32)hash);
}

/* What jhash was in the first release, in which each byte of a cut-off character was a U+FFFD. */
static Value old_hash_code(const Call *call)
{
    guint32 hash = 0;
    for (Bytes rest = call_text(call); rest.length;) {
        Bytes before = rest;
        gunichar character = take_character(&rest);
        if (character == REPLACEMENT && !bytes_has_prefix(before, bytes_of(REPLACEMENT_BYTES)))
            rest = bytes_skip(before, 1);
        for (gint64 i = 0; i < chars_in(character); i++)
            hash = 31 * hash + char_of(character, i);
    }
    return value_number((gint32)hash);
}

static Value length(const Call *call)
{
    return value_number(length_in_chars(call_text(call)));
}

static Value substring(const Call *call)
{
    gint64 from = place_in(call, 1, 0);
    gint64 to = place_in(call, 2, G_MAXINT64);
    g_autoptr(GString) text = g_string_new(NULL);
    gint64 place = 0;
    for (Bytes rest = call_text(call); rest.length && place < to && from < to;) {
        gunichar character = take_character(&rest);
        gint64 end = place + chars_in(character);
        /* In Java, half a character is ? as bytes, but has a hash code of its own. */
        if (end > from && (place < from || end > to))
            return function_fail(call,
                                 "jsub() would cut the character U+%X in two; for the hash code of "
                                 "such a substring, use jsubhash()",
                                 character);
        if (place >= from)
            g_string_append_unichar(text, character);
        place = end;
    }
    return value_text(bytes_copy(call->arena, bytes_of_string(text)));
}

Bytes java_string_reverse(GStringChunk *arena, Bytes text)
{
    g_autoptr(GString) reversed = g_string_new(NULL);
    while (text.length) {
        char bytes[6];
        /* The bytes are turned twice, so that those of one character end up in order. */
        for (int i = g_unichar_to_utf8(take_character(&text), bytes); i-- > 0;)
            g_string_append_c(reversed, bytes[i]);
    }
    return bytes_reverse(arena, bytes_of_string(reversed));
}

static Value reverse(const Call *call)
{
    return value_text(java_string_reverse(call->arena, call_text(call)));
}

static gboolean is_ascii(const Shape *shape)
{
    return shape_is_below(shape, '\x80');
}

static Shape shape_of_jrev(const Expr *call)
{
    Shape shape = call->args[0]->shape;
    if (!is_ascii(&shape)) {
        shape_allow(&shape, bytes_of(REPLACEMENT_BYTES));
        shape.max_length = MIN(shape.max_length * MAX_BYTES_PER_CHAR, SHAPE_MAX_LENGTH);
    }
    return shape;
}

static Shape shape_of_jsub(const Expr *call)
{
    Shape shape = shape_of_jrev(call);
    Shape in_bytes = text_shape_of_sub(call);
    gboolean ascii = is_ascii(&shape);
    shape.min_length = ascii ? in_bytes.min_length : 0;
    shape.max_length =
        MIN(in_bytes.max_length * (ascii ? 1 : MAX_BYTES_PER_CHAR), SHAPE_MAX_LENGTH);
    return shape;
}

const Function JAVA_STRING_FUNCTIONS[] = {
    {FUNCTION_TO_NUMBER("jsubhash", "snn", 2), .apply = java_string_hash,
     .bound = function_any_int},
    {FUNCTION_TO_NUMBER("oldjhash", "s", 1), .apply = old_hash_code, .bound = function_any_int},
    {FUNCTION_TO_NUMBER("jlen", "s", 1), .apply = length},
    {FUNCTION_TO_TEXT("jsub", "snn", 2, shape_of_jsub), .apply = substring},
    {FUNCTION_TO_TEXT("jrev", "s", 1, shape_of_jrev), .apply = reverse,
     .reversible = function_has_one_input},
    {0},
};
