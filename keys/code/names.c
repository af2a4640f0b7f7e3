#include "keys/code/names.h"

#include <string.h>

#include "base/error.h"

enum {
    MOST_LETTERS = 32
};

static const char JAVA_KEYWORDS[] =
    " _ abstract assert boolean break byte case catch char class const continue default do double"
    " else enum extends false final finally float for goto if implements import instanceof int"
    " interface long native new null package private protected public return short static strictfp"
    " super switch synchronized this throw throws transient true try void volatile while ";
/* Later versions of Java do not allow these as the name of a class. */
static const char JAVA_TYPE_KEYWORDS[] = " permits record sealed var yield ";
static const char JAVA_NAMES[] = " CRC32 UTF_8 ISO_8859_1 yield ";

static const char PYTHON_KEYWORDS[] =
    " and as assert async await break class continue def del elif else except finally for from"
    " global if import in is lambda nonlocal not or pass raise return try while with yield ";
/* What key() and scans() may call or name. `l`, `I` and `O` look like digits. */
static const char PYTHON_NAMES[] =
    " bool bytes datetime hashlib int key key_with len list mmh3 random range re sorted str struct"
    " tuple xxhash zlib zoneinfo l I O ";

static gboolean is_in(const char *list, const char *word)
{
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
    return strstr(list, spaced) != NULL;
}

static gboolean is_reserved(CodeLanguage language, const char *name)
{
    if (language == CODE_JAVA)
        return is_in(JAVA_KEYWORDS, name) || is_in(JAVA_NAMES, name);
    return is_in(PYTHON_KEYWORDS, name) || is_in(PYTHON_NAMES, name);
}

static void append_word(GString *out, CodeLanguage language, gboolean is_constant, Bytes word)
{
    gboolean is_camel_case = language == CODE_JAVA && !is_constant;
    gboolean is_later = out->len > 0;
    if (is_later && !is_camel_case)
        g_string_append_c(out, '_');
    for (gsize i = 0; i < word.length; i++) {
        gboolean is_upper = is_constant || (is_camel_case && is_later && i == 0);
        g_string_append_c(out, (is_upper ? g_ascii_toupper : g_ascii_tolower)(word.data[i]));
    }
}

char *names_convert(CodeLanguage language, const char *name, gboolean is_constant)
{
    g_autofree char *ascii = g_str_to_ascii(name, "C");
    GString *out = g_string_new(NULL);
    for (const char *at = ascii; *at && out->len < MOST_LETTERS;) {
        gsize length = strspn(at, G_CSET_A_2_Z);
        length += strspn(at + length, G_CSET_a_2_z G_CSET_DIGITS);
        if (!out->len && g_ascii_isdigit(*at))
            append_word(out, language, is_constant, bytes_of("value"));
        if (length)
            append_word(out, language, is_constant, (Bytes){at, MIN(length, MOST_LETTERS)});
        at += MAX(length, 1);
    }
    if (!out->len || is_reserved(language, out->str))
        append_word(out, language, is_constant, bytes_of("value"));
    return g_string_free(out, FALSE);
}

gboolean names_check_class(const char *name, GError **error)
{
    if (!g_regex_match_simple("^[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*)*\\z", name, G_REGEX_RAW, 0) ||
        !g_str_is_ascii(name))
        return user_fail(
            error, "--class takes a name such as RowKeys or com.example.RowKeys, not '%s'", name);
    g_auto(GStrv) parts = g_strsplit(name, ".", -1);
    for (char **part = parts; *part; part++)
        if (is_in(JAVA_KEYWORDS, *part) || (!part[1] && is_in(JAVA_TYPE_KEYWORDS, *part)))
            return user_fail(error, "--class: '%s' is a keyword of Java", *part);
    return !g_str_has_prefix(name, "java.") ||
           user_fail(error, "--class: Java does not load a class of yours from the package java");
}
