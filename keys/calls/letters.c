#include "keys/calls/letters.h"

#include <string.h>

#include "base/escape.h"

enum {
    MOST_BACKSLASHES = 4, /* JSON in a string of JSON doubles them */
    LONGEST_UTF8 = 4,
};

/* A character or a byte, and the length of its text. The length is 0 if there is none. */
typedef struct {
    gunichar code;
    guint length;
} Unit;

LetterKind letter_ascii_kind(char c)
{
    if (g_ascii_isdigit(c))
        return LETTER_DIGIT;
    if (g_ascii_isalpha(c) || c == '"' || c == '=')
        return LETTER_OTHER;
    gboolean separates = c <= ' ' || c == '-' || c == '(' || c == ')' || c == '.' || c == '/' ||
                         c == ',' || c == '_';
    return separates ? LETTER_SEPARATOR : LETTER_MARK;
}

/* Digits, brackets and dots in one character, such as a circled number or a wide comma. A query
 * reads them as their plain forms. */
static Letter plain_form(gunichar c, guint length)
{
    gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    gsize count = g_unichar_fully_decompose(c, TRUE, parts, G_N_ELEMENTS(parts));
    Letter letter = {LETTER_SEPARATOR, length, 0};
    for (gsize i = 0; i < count; i++) {
        if (g_unichar_isdigit(parts[i]))
            letter.digits++;
        else if (g_unichar_type(parts[i]) != G_UNICODE_DASH_PUNCTUATION && parts[i] != 0x2212 &&
                 (parts[i] >= 0x80 || letter_ascii_kind((char)parts[i]) != LETTER_SEPARATOR))
            letter.kind = LETTER_MARK;
    }
    if (letter.digits)
        letter.kind = LETTER_DIGIT;
    return letter;
}

static gboolean is_chinese_digit(gunichar c)
{
    static const gunichar digits[] = U"〇零一幺二三四五六七八九";
    gboolean found = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(digits) - 1; i++)
        found |= digits[i] == c;
    return found;
}

static Letter letter_of(Unit unit)
{
    gunichar c = unit.code;
    if (c < 0x80)
        return (Letter){letter_ascii_kind((char)c), unit.length, g_ascii_isdigit(c) ? 1 : 0};
    if (is_chinese_digit(c))
        return (Letter){LETTER_DIGIT, unit.length, 1};
    switch (g_unichar_type(c)) {
    case G_UNICODE_UNASSIGNED:
    case G_UNICODE_OTHER_LETTER:
    case G_UNICODE_LOWERCASE_LETTER:
    case G_UNICODE_UPPERCASE_LETTER:
        return (Letter){LETTER_OTHER, unit.length, 0};
    case G_UNICODE_DECIMAL_NUMBER:
        return (Letter){LETTER_DIGIT, unit.length, 1};
    case G_UNICODE_OTHER_NUMBER:
        return (Letter){LETTER_DIGIT, unit.length, MAX(plain_form(c, unit.length).digits, 1)};
    case G_UNICODE_CONTROL:
    case G_UNICODE_FORMAT:
    case G_UNICODE_NON_SPACING_MARK:
    case G_UNICODE_ENCLOSING_MARK:
    case G_UNICODE_SPACE_SEPARATOR:
    case G_UNICODE_LINE_SEPARATOR:
    case G_UNICODE_PARAGRAPH_SEPARATOR:
        return (Letter){LETTER_SEPARATOR, unit.length, 0};
    default:
        return plain_form(c, unit.length);
    }
}

static gboolean is_escaped_backslash(const char *backslash)
{
    return backslash[1] == 'x' && backslash[2] == '5' && backslash[3] == 'C';
}

/* A backslash in a value is itself escaped, as \x5C. */
static guint backslashes_length(const char *text)
{
    guint length = 0;
    for (int i = 0; i < MOST_BACKSLASHES && text[length] == '\\'; i++)
        length += is_escaped_backslash(text + length) ? 4 : 1;
    return length;
}

/* Backslashes, `letter` and `count` hex digits. */
static Unit read_hex_escape(const char *text, char letter, guint count)
{
    Unit unit = {0, backslashes_length(text)};
    if (!unit.length || text[unit.length++] != letter)
        return (Unit){0};
    for (guint i = 0; i < count; i++, unit.length++) {
        if (!g_ascii_isxdigit(text[unit.length]))
            return (Unit){0};
        unit.code = unit.code * 16 + (gunichar)g_ascii_xdigit_value(text[unit.length]);
    }
    return unit;
}

static Unit read_json_escape(const char *text)
{
    Unit high = read_hex_escape(text, 'u', 4);
    Unit low =
        high.code >> 10 == 0xD800 >> 10 ? read_hex_escape(text + high.length, 'u', 4) : (Unit){0};
    if (low.code >> 10 == 0xDC00 >> 10)
        return (Unit){0x10000 + ((high.code & 0x3FF) << 10) + (low.code & 0x3FF),
                      high.length + low.length};
    guint length = backslashes_length(text);
    if (text[length] && strchr("nrt/", text[length]))
        return (Unit){' ', length + 1};
    return high;
}

static Unit read_byte(const char *text)
{
    if (*text != '\\')
        return (Unit){(guint8)*text, 1};
    Unit escaped = read_hex_escape(text, 'x', 2);
    if (escaped.length)
        return escaped;
    char byte = '\\';
    return escape_read_byte(text, &byte) ? (Unit){(guint8)byte, 4} : (Unit){'\\', 1};
}

/* A byte that is not UTF-8 may be a space or a dash of another character set. */
static Unit read_character(const char *text)
{
    Unit first = read_byte(text);
    if (first.code < 0x80)
        return first;
    char bytes[LONGEST_UTF8] = {(char)first.code};
    guint count = MIN((guint)g_utf8_skip[first.code], LONGEST_UTF8);
    guint length = first.length;
    for (guint i = 1; i < count && text[length]; i++) {
        Unit next = read_byte(text + length);
        bytes[i] = (char)next.code;
        length += next.length;
    }
    gunichar c = count > 1 ? g_utf8_get_char_validated(bytes, count) : (gunichar)-1;
    return g_unichar_validate(c) ? (Unit){c, length} : (Unit){' ', first.length};
}

/* As a web page or its address writes a separator. Those such as %20 are a mark and more digits. */
static guint web_separator_length(const char *text)
{
    static const char *const forms[] = {"&nbsp;", "&ndash;", "%2C", "%2D", "%2E", "%2F", "%C2%A0"};
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        if (g_ascii_strncasecmp(text, forms[i], strlen(forms[i])) == 0)
            return (guint)strlen(forms[i]);
    return 0;
}

/* Only for speed: a character of three plain bytes, as in most of Asia's scripts. Its length is 0
 * if `text` begins with any other. */
static Unit read_three_bytes(const char *text)
{
    const guint8 *bytes = (const guint8 *)text;
    if (bytes[0] < 0xE1 || bytes[0] > 0xEC || bytes[1] >> 6 != 2 || bytes[2] >> 6 != 2)
        return (Unit){0};
    return (Unit){(bytes[0] & 0x0FU) << 12 | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU), 3};
}

Letter letter_read(const char *text)
{
    if (!*text)
        return (Letter){LETTER_OTHER, 0, 0};
    Unit wide = read_three_bytes(text);
    if (wide.length)
        return letter_of(wide);
    guint length = *text == '&' || *text == '%' ? web_separator_length(text) : 0;
    if (length)
        return (Letter){LETTER_SEPARATOR, length, 0};
    if (*text == '\\') {
        /* In a path such as C:\u13112341234, it is no escape. */
        Unit escaped = read_json_escape(text);
        Letter letter = escaped.length ? letter_of(escaped) : (Letter){0};
        if (letter.kind != LETTER_OTHER)
            return letter;
    }
    return letter_of(read_character(text));
}
