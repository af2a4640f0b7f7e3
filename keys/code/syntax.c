#include "keys/code/syntax.h"

#include <string.h>

#include "base/escape.h"

enum {
    LEVEL_COMMA = LEVEL_CONDITIONAL - 1,
    LITERAL_WIDTH = 78, /* a longer literal is a sum of several pieces */
    PIECE_WIDTH = 64,
};

static const struct {
    gsize width;
    guint continuation;
    const char *comment;
} STYLES[] = {[CODE_JAVA] = {100, 8, "//"}, [CODE_PYTHON] = {88, 4, "#"}};

/* Past one character, or past the literal or the brackets that it opens. */
static const char *skip(const char *at)
{
    char opener = *at++;
    if (opener == '"' || opener == '\'') {
        while (*at && *at != opener)
            at += *at == '\\' && at[1] ? 2 : 1;
    } else if (strchr("([{", opener)) {
        while (*at && !strchr(")]}", *at))
            at = skip(at);
    } else {
        return at;
    }
    return *at ? at + 1 : at;
}

/* The level of the operator that follows the space at `at`, or of a comma before it. */
static int level_at(const char *at)
{
    static const char *const operators[] = {
        " ? : if else ", " || or ", " && and ",  " == != < > <= >= is ", " | ", " ^ ", " & ",
        " << >> >>> ",   " + - ",   " * / // % "};
    if (*at != ' ')
        return LEVEL_PRIMARY;
    if (at[-1] == ',')
        return LEVEL_COMMA;
    g_autofree char *word = g_strdup_printf(" %.*s ", (int)strcspn(at + 1, " "), at + 1);
    for (gsize i = 0; i < G_N_ELEMENTS(operators); i++)
        if (strstr(operators[i], word))
            return LEVEL_CONDITIONAL + (int)i;
    return LEVEL_PRIMARY;
}

int syntax_level(const char *expression)
{
    gboolean is_cast =
        g_str_has_prefix(expression, "(int) ") || g_str_has_prefix(expression, "(long) ");
    int level = is_cast || *expression == '-' ? LEVEL_UNARY : LEVEL_PRIMARY;
    for (const char *at = expression; *at; at = skip(at))
        if (at > expression && at[1])
            level = MIN(level, level_at(at));
    return level;
}

void syntax_collect_names(CodeLanguage language, const char *code, GHashTable *names)
{
    for (const char *at = code; *at;) {
        gsize length = strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        if (length && (at == code || at[-1] != '.')) {
            g_hash_table_add(names, g_strndup(at, length));
            g_hash_table_add(names, g_strndup(at, length + (at[length] == '(')));
        }
        if (g_str_has_prefix(at, STYLES[language].comment))
            at += strcspn(at, "\n");
        else if (g_str_has_prefix(at, "/**"))
            at = strstr(at, "*/");
        else if (*at == '"' || *at == '\'')
            at = skip(at);
        else
            at += MAX(length, 1);
    }
}

static gboolean fits(CodeLanguage language, guint indent, gsize length)
{
    return indent + length <= STYLES[language].width;
}

static void append_line(GString *out, guint indent, const char *text)
{
    g_string_append_printf(out, "%*s%s\n", (int)indent, "", text);
}

static void wrap(GString *out, CodeLanguage language, guint indent, const char *text);

/* Puts what the longest pair of brackets holds on lines of its own. */
static void open_brackets(GString *out, CodeLanguage language, guint indent, const char *text)
{
    const char *opener = text;
    gsize length = 0;
    for (const char *at = text; *at; at = skip(at)) {
        if (strchr("([{", *at) && (gsize)(skip(at) - at) > MAX(length, strlen("()"))) {
            opener = at;
            length = (gsize)(skip(at) - at);
        }
    }
    if (!length) {
        append_line(out, indent, text);
        return;
    }
    const char *closer = opener + length - 1;
    g_autofree char *head = g_strndup(text, (gsize)(opener + 1 - text));
    g_autofree char *inner = g_strndup(opener + 1, length - 2);
    append_line(out, indent, head);
    wrap(out, language, indent + STYLES[language].continuation, inner);
    gsize last_length =
        (gsize)(out->str + out->len - 1 - (const char *)memrchr(out->str, '\n', out->len - 1) - 1);
    if (language == CODE_JAVA && fits(language, 0, last_length + strlen(closer)))
        append_line(g_string_truncate(out, out->len - 1), 0, closer);
    else if (fits(language, indent, strlen(closer)))
        append_line(out, indent, closer);
    else
        open_brackets(out, language, indent, closer);
}

/* Fills lines, and breaks them only at the operators of this level. */
static void break_at(GString *out, CodeLanguage language, guint indent, guint later_indent,
                     const char *text, int level)
{
    const char *line = text;
    const char *last_break = NULL;
    for (const char *at = text;; at = skip(at)) {
        if (*at && (at == text || level_at(at) != level))
            continue;
        if (last_break && !fits(language, indent, (gsize)(at - line))) {
            g_autofree char *full = g_strndup(line, (gsize)(last_break - line));
            wrap(out, language, indent, full);
            line = last_break + 1;
            indent = later_indent;
        }
        last_break = at;
        if (!*at)
            break;
    }
    wrap(out, language, indent, line);
}

/* For text that may be broken anywhere, since it is in brackets. */
static void wrap(GString *out, CodeLanguage language, guint indent, const char *text)
{
    int level = syntax_level(text);
    if (fits(language, indent, strlen(text)))
        append_line(out, indent, text);
    else if (level < LEVEL_UNARY)
        break_at(out, language, indent, indent, text, level);
    else
        open_brackets(out, language, indent, text);
}

void syntax_append_statement(GString *out, CodeLanguage language, guint indent, const char *text)
{
    int level = syntax_level(text);
    if (fits(language, indent, strlen(text))) {
        append_line(out, indent, text);
    } else if (level >= LEVEL_UNARY || level == LEVEL_COMMA) {
        open_brackets(out, language, indent, text);
    } else if (language == CODE_JAVA) {
        break_at(out, language, indent, indent + STYLES[language].continuation, text, level);
    } else {
        g_autoptr(GRegex) parts =
            g_regex_new("^(return |if |elif |\\w+ = |)(.*?)([:,]?)$", 0, 0, NULL);
        g_autofree char *bracketed = g_regex_replace(parts, text, -1, 0, "\\1(\\2)\\3", 0, NULL);
        open_brackets(out, language, indent, bracketed);
    }
}

/* Lines that begin with `mark`. They end at a space where they can, or else after a part of a key.
 */
static void append_prose(GString *out, CodeLanguage language, guint indent, const char *mark,
                         const char *text)
{
    gsize room = STYLES[language].width - indent - strlen(mark);
    while (*text) {
        gsize length = MIN(strlen(text), room);
        const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;
        const char *brace = text[length] ? memrchr(text, '}', length) : NULL;
        if (space && space - text > (gssize)room / 2)
            length = (gsize)(space - text);
        else if (brace)
            length = (gsize)(brace + 1 - text);
        g_autofree char *line = g_strdup_printf("%s%.*s", mark, (int)length, text);
        append_line(out, indent, g_strchomp(line));
        text += length + strspn(text + length, " ");
    }
}

void syntax_append_comment(GString *out, CodeLanguage language, guint indent, const char *text)
{
    g_autoptr(GString) safe = g_string_new(NULL);
    /* Java reads \u even in a comment. In Python, a line that begins with a word and a colon may be
     * for a tool, and so may what follows a second #. */
    for (const char *at = text; *at; at++) {
        gboolean is_safe = *at == '\\' ? at[1] == 'x' : escape_is_plain(*at) && *at != '#';
        if (is_safe)
            g_string_append_c(safe, *at);
        else
            escape_append_byte(safe, *at);
    }
    g_autoptr(GRegex) for_tools = g_regex_new(
        "(type|mypy|ruff|flake8|isort|fmt|coding)( *):|(noq)a", G_REGEX_CASELESS, 0, NULL);
    g_autofree char *inert = g_regex_replace(for_tools, safe->str, -1, 0, "\\1\\2\\3...", 0, NULL);
    g_autofree char *mark = g_strconcat(STYLES[language].comment, " ", NULL);
    append_prose(out, language, indent, mark, inert);
}

void syntax_append_doc(GString *out, CodeLanguage language, guint indent, const char *text)
{
    gboolean is_java = language == CODE_JAVA;
    g_autofree char *line = g_strdup_printf(is_java ? "/** %s */" : "\"\"\"%s\"\"\"", text);
    if (fits(language, indent, strlen(line))) {
        append_line(out, indent, line);
        return;
    }
    append_line(out, indent, is_java ? "/**" : "\"\"\"");
    append_prose(out, language, indent, is_java ? " * " : "", text);
    append_line(out, indent, is_java ? " */" : "\"\"\"");
}

static void append_character(GString *out, CodeLanguage language, gunichar character)
{
    if (character == '"' || character == '\\')
        g_string_append_printf(out, "\\%c", (char)character);
    else if (character >= ' ' && character <= '~')
        g_string_append_c(out, (char)character);
    else if (character <= 0xFF && language == CODE_PYTHON)
        g_string_append_printf(out, "\\x%02x", character);
    else if (character < ' ') /* Java would read \u000a as the end of the line */
        g_string_append_printf(out, "\\%03o", character);
    else if (character <= 0xFFFF)
        g_string_append_printf(out, "\\u%04x", character);
    else if (language == CODE_PYTHON)
        g_string_append_printf(out, "\\U%08x", character);
    else
        g_string_append_printf(out, "\\u%04x\\u%04x", 0xD800 + ((character - 0x10000) >> 10),
                               0xDC00 + (character & 0x3FF));
}

/* Appends characters until they take `width` columns, and returns the rest of the text. */
static Bytes append_characters(GString *out, CodeLanguage language, Bytes text, gboolean as_bytes,
                               gsize width)
{
    for (gsize start = out->len; text.length && out->len - start < width;) {
        append_character(out, language, as_bytes ? (guint8)*text.data : g_utf8_get_char(text.data));
        text = bytes_skip(text, as_bytes ? 1 : (gsize)(g_utf8_next_char(text.data) - text.data));
    }
    return text;
}

/* How many bytes of a text go into the next piece of its literal. A piece ends after a space where
 * it can. */
static gsize piece_length(CodeLanguage language, Bytes text, gboolean as_bytes, gsize width)
{
    g_autoptr(GString) trial = g_string_new(NULL);
    if (!append_characters(trial, language, text, as_bytes, width).length)
        return text.length;
    gsize length =
        text.length - append_characters(trial, language, text, as_bytes, PIECE_WIDTH).length;
    const char *space = memrchr(text.data + length / 2, ' ', length - length / 2);
    return space ? (gsize)(space + 1 - text.data) : length;
}

static void append_quoted(GString *out, CodeLanguage language, Bytes text, gboolean as_bytes)
{
    gsize width = LITERAL_WIDTH;
    do {
        Bytes piece = {text.data, piece_length(language, text, as_bytes, width)};
        text = bytes_skip(text, piece.length);
        append_characters(g_string_append(out, as_bytes ? "b\"" : "\""), language, piece, as_bytes,
                          G_MAXSIZE);
        g_string_append(out, text.length ? "\" + " : "\"");
        width = PIECE_WIDTH;
    } while (text.length);
}

void syntax_append_text(GString *out, CodeLanguage language, Bytes text)
{
    append_quoted(out, language, text, FALSE);
}

void syntax_append_bytes(GString *out, CodeLanguage language, Bytes bytes)
{
    if (language == CODE_PYTHON) {
        append_quoted(out, language, bytes, TRUE);
        return;
    }
    g_string_append(out, "new byte[] {");
    for (gsize i = 0; i < bytes.length; i++)
        g_string_append_printf(out, "%s%s0x%02X", i ? ", " : "",
                               (guint8)bytes.data[i] > 0x7F ? "(byte) " : "",
                               (guint8)bytes.data[i]);
    g_string_append_c(out, '}');
}

gboolean syntax_is_text(Bytes bytes)
{
    const char *end = NULL;
    while (bytes.length && !g_utf8_validate_len(bytes.data, bytes.length, &end)) {
        if (*end)
            return FALSE;
        bytes = bytes_skip(bytes, (gsize)(end + 1 - bytes.data));
    }
    return TRUE;
}
