#include "keys/values/json.h"

#include <string.h>

#include "keys/values/text.h"

/* The letters that may follow a backslash, and what each stands for. */
static const char LETTERS[] = "\"\\bfnrt/";
static const char MEANINGS[] = "\"\\\b\f\n\r\t/";

typedef struct {
    const char *at, *end;
    GString *out;
    GString *token; /* the string in hand, with no escapes */
    gboolean indented;
} Copier;

static gboolean take(Copier *copier, char wanted)
{
    gboolean found = copier->at < copier->end && *copier->at == wanted;
    copier->at += found;
    return found;
}

static void skip_space(Copier *copier)
{
    while (take(copier, ' ') || take(copier, '\n') || take(copier, '\t') || take(copier, '\r'))
        continue;
}

static gboolean take_digits(Copier *copier)
{
    const char *start = copier->at;
    while (copier->at < copier->end && g_ascii_isdigit(*copier->at))
        copier->at++;
    return copier->at > start;
}

static gboolean copy_number(Copier *copier)
{
    const char *start = copier->at;
    take(copier, '-');
    if ((!take(copier, '0') && !take_digits(copier)) || (take(copier, '.') && !take_digits(copier)))
        return FALSE;
    if (take(copier, 'e') || take(copier, 'E')) {
        if (!take(copier, '+'))
            take(copier, '-');
        if (!take_digits(copier))
            return FALSE;
    }
    bytes_append(copier->out, (Bytes){start, (gsize)(copier->at - start)});
    return TRUE;
}

/* Takes \uXXXX, and only if it is from `least` to `most`. */
static gboolean take_unit(Copier *copier, gunichar least, gunichar most, gunichar *unit)
{
    const char *at = copier->at;
    if (copier->end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return FALSE;
    *unit = 0;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return FALSE;
        *unit = *unit * 16 + (gunichar)g_ascii_xdigit_value(at[i]);
    }
    if (*unit < least || *unit > most)
        return FALSE;
    copier->at += 6;
    return TRUE;
}

/* Half of a surrogate pair is kept, since Java writes one when a string was cut there. */
static gboolean read_escape(Copier *copier)
{
    gunichar c = 0;
    gunichar low = 0;
    if (take_unit(copier, 0, 0xFFFF, &c)) {
        if (c >= 0xD800 && c < 0xDC00 && take_unit(copier, 0xDC00, 0xDFFF, &low))
            c = 0x10000 + ((c - 0xD800) << 10) + (low - 0xDC00);
        g_string_append_unichar(copier->token, c);
        return TRUE;
    }
    const char *letter =
        copier->end - copier->at >= 2 ? memchr(LETTERS, copier->at[1], sizeof LETTERS - 1) : NULL;
    if (!letter)
        return FALSE;
    g_string_append_c(copier->token, MEANINGS[letter - LETTERS]);
    copier->at += 2;
    return TRUE;
}

static gboolean is_printable_beyond_ascii(gunichar c)
{
    return c >= 0x80 && g_unichar_isprint(c) && c != 0x2028 && c != 0x2029;
}

static void append_escape(GString *out, gunichar c)
{
    const char *meaning = c < 0x80 ? memchr(MEANINGS, (int)c, sizeof MEANINGS - 1) : NULL;
    if (meaning)
        g_string_append_c(g_string_append_c(out, '\\'), LETTERS[meaning - MEANINGS]);
    else if (c > 0xFFFF)
        g_string_append_printf(out, "\\u%04x\\u%04x", 0xD800 + ((c - 0x10000) >> 10),
                               0xDC00 + (c & 0x3FF));
    else
        g_string_append_printf(out, "\\u%04x", c);
}

/* Appends some of the printable ASCII at the start, and returns how much. It has no branch for a
 * backslash, since escaped binary data is full of them. */
static gsize append_ascii(GString *out, Bytes text)
{
    char buffer[512];
    gsize used = 0;
    gsize count = 0;
    for (gsize most = MIN(text.length, sizeof buffer / 2); count < most; count++) {
        char byte = text.data[count];
        if (byte < ' ' || byte > '~')
            break;
        buffer[used] = '\\';
        used += (byte == '"') | (byte == '\\');
        buffer[used++] = byte;
    }
    bytes_append(out, (Bytes){buffer, used});
    return count;
}

/* Appends the first character, which is not printable ASCII, and returns its length. */
static gsize append_other(GString *out, const char *text)
{
    gunichar c = g_utf8_get_char(text);
    gsize length = (gsize)(g_utf8_next_char(text) - text);
    if (is_printable_beyond_ascii(c))
        bytes_append(out, (Bytes){text, length});
    else
        append_escape(out, c);
    return length;
}

void json_append_string(GString *out, Bytes text)
{
    g_string_append_c(out, '"');
    while (text.length)
        text = bytes_skip(text, g_ascii_isprint(*text.data) ? append_ascii(out, text)
                                                            : append_other(out, text.data));
    g_string_append_c(out, '"');
}

/* FALSE if there are no escapes to undo, or if they stand for bytes that are not UTF-8. */
static gboolean append_exact_string(GString *out, Bytes escaped)
{
    if (!escaped.length || !memchr(escaped.data, '\\', escaped.length))
        return FALSE;
    g_autofree char *text = bytes_to_text(escaped);
    g_autoptr(GString) exact = g_string_sized_new(escaped.length);
    if (!text_encode(text, NULL, exact) || !text_is_utf8(bytes_of_string(exact)))
        return FALSE;
    json_append_string(out, bytes_of_string(exact));
    return TRUE;
}

void json_append_decoded(GString *out, TypedKind kind, Bytes text)
{
    if (kind == TYPED_MISFIT || kind == TYPED_NULL)
        g_string_append(out, "null");
    else if (kind == TYPED_NUMBER || kind == TYPED_JSON)
        bytes_append(out, text);
    else if (kind != TYPED_STRING || !append_exact_string(out, text))
        json_append_string(out, text);
}

static gboolean read_string(Copier *copier)
{
    GString *token = g_string_truncate(copier->token, 0);
    if (!take(copier, '"'))
        return FALSE;
    while (!take(copier, '"')) {
        if (copier->at == copier->end || (guint8)*copier->at < ' ')
            return FALSE;
        if (*copier->at != '\\')
            g_string_append_c(token, *copier->at++);
        else if (!read_escape(copier))
            return FALSE;
    }
    return TRUE;
}

gboolean json_take_string(Bytes *text, GString *string)
{
    Copier copier = {text->data, text->data + text->length, .token = string};
    if (!read_string(&copier))
        return FALSE;
    *text = bytes_skip(*text, (gsize)(copier.at - text->data));
    return TRUE;
}

static gboolean copy_string(Copier *copier)
{
    if (!read_string(copier))
        return FALSE;
    json_append_string(copier->out, bytes_of_string(copier->token));
    return TRUE;
}

static gboolean copy_word(Copier *copier, const char *word)
{
    if (!bytes_has_prefix((Bytes){copier->at, (gsize)(copier->end - copier->at)}, bytes_of(word)))
        return FALSE;
    g_string_append(copier->out, word);
    copier->at += strlen(word);
    return TRUE;
}

static void start_line(const Copier *copier, int depth)
{
    if (copier->indented)
        g_string_append_printf(copier->out, "\n%*s", 2 * depth, "");
}

static gboolean copy_name(Copier *copier)
{
    skip_space(copier);
    if (!copy_string(copier))
        return FALSE;
    skip_space(copier);
    bytes_append(copier->out, (Bytes){": ", copier->indented ? 2 : 1});
    return take(copier, ':');
}

static gboolean copy_value(Copier *copier, int depth);

static gboolean copy_members(Copier *copier, char closer, int depth)
{
    g_string_append_c(copier->out, *copier->at++);
    skip_space(copier);
    for (gboolean more = copier->at < copier->end && *copier->at != closer; more;) {
        start_line(copier, depth + 1);
        if ((closer == '}' && !copy_name(copier)) || !copy_value(copier, depth + 1))
            return FALSE;
        skip_space(copier);
        more = take(copier, ',');
        if (more)
            g_string_append_c(copier->out, ',');
        else
            start_line(copier, depth);
    }
    g_string_append_c(copier->out, closer);
    return take(copier, closer);
}

static gboolean copy_value(Copier *copier, int depth)
{
    skip_space(copier);
    switch (copier->at < copier->end ? *copier->at : '\0') {
    case '{':
        return depth < JSON_MAX_DEPTH && copy_members(copier, '}', depth);
    case '[':
        return depth < JSON_MAX_DEPTH && copy_members(copier, ']', depth);
    case '"':
        return copy_string(copier);
    case 't':
        return copy_word(copier, "true");
    case 'f':
        return copy_word(copier, "false");
    case 'n':
        return copy_word(copier, "null");
    default:
        return copy_number(copier);
    }
}

gboolean json_append(GString *out, Bytes text, gboolean indented)
{
    text = bytes_skip_bom(text);
    if (!text.length || !g_utf8_validate_len(text.data, text.length, NULL))
        return FALSE;
    g_autoptr(GString) token = g_string_sized_new(64);
    Copier copier = {text.data, text.data + text.length, out, token, indented};
    gboolean copied = copy_value(&copier, 0);
    skip_space(&copier);
    return copied && copier.at == copier.end;
}

TypedKind json_decode(Bytes bytes, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    return json_append(out, bytes, FALSE) ? TYPED_JSON : TYPED_MISFIT;
}

gboolean json_encode(const char *text, const CodecOptions *options G_GNUC_UNUSED, GString *out)
{
    return json_append(out, bytes_of(text), FALSE);
}

/* A number or a word alone is JSON too, but it is more likely to be meant as text. */
int json_recognize(const Cell *cell)
{
    Bytes text = bytes_skip_bom(cell->value);
    while (text.length && g_ascii_isspace(*text.data))
        text = bytes_skip(text, 1);
    return text.length && (*text.data == '{' || *text.data == '[') ? EVIDENCE_ENOUGH
                                                                   : EVIDENCE_NONE;
}
