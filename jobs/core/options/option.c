#include "jobs/core/options/option.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "keys/schemes/builtin.h"

enum {
    MAX_SECONDS = 86400
};

const Option *option_named(const Option *options, const char *name)
{
    for (const Option *option = options; option && option->name; option++)
        if (g_str_equal(option->name, name))
            return option;
    return NULL;
}

void option_reset(const Option *option, void *member)
{
    switch (option->type) {
    case OPTION_FLAG:
        *(gboolean *)member = FALSE;
        break;
    case OPTION_TEXT:
        *(const char **)member = option->usual_text;
        break;
    case OPTION_TEXTS:
        *(Texts *)member = (Texts){0};
        break;
    case OPTION_BYTES:
        *(Bytes *)member = bytes_of("");
        break;
    case OPTION_NUMBER:
        *(guint64 *)member = option->usual;
        break;
    case OPTION_SECONDS:
        *(double *)member = (double)option->usual;
        break;
    case OPTION_CHOICE:
        *(guint *)member = (guint)option->usual;
        break;
    }
}

static gboolean refuse_number(const char *name, guint64 least, guint64 most, const char *text,
                              GError **error)
{
    return user_fail(error, "--%s takes a whole number from %s %s%s, not '%s'", name,
                     format_whole(least).text, most ? "to " : "up",
                     most ? format_whole(most).text : "", text);
}

gboolean option_check_most(const char *name, guint64 number, guint64 most, GError **error)
{
    return number <= most || refuse_number(name, 1, most, format_whole(number).text, error);
}

static gboolean parse_number(const Option *option, const char *text, guint64 *number,
                             GError **error)
{
    guint64 least = option->most ? option->least : 1;
    guint64 given = 0;
    if (!g_ascii_string_to_unsigned(text, 10, least, option->most ? option->most : G_MAXINT64,
                                    &given, NULL))
        return refuse_number(option->name, least, option->most, text, error);
    *number = option->keeps_lowest && *number ? MIN(*number, given) : given;
    return TRUE;
}

static gboolean parse_seconds(const Option *option, const char *text, double *seconds,
                              GError **error)
{
    char *end = NULL;
    double given = g_ascii_strtod(text, &end);
    gboolean is_enough = option->allows_zero ? given >= 0 : given > 0;
    if (end == text || *end || !is_enough || given > MAX_SECONDS)
        return user_fail(error, "--%s takes seconds, %s 0 and at most %d, not '%s'", option->name,
                         option->allows_zero ? "at least" : "above", MAX_SECONDS, text);
    *seconds = given;
    return TRUE;
}

static gboolean parse_choice(const Option *option, const char *text, guint *choice, GError **error)
{
    g_auto(GStrv) words = g_strsplit(option->value, "|", -1);
    for (guint i = 0; words[i]; i++) {
        if (g_str_equal(text, words[i])) {
            *choice = i + 1;
            return TRUE;
        }
    }
    return user_fail(error, "--%s takes %s, not '%s'", option->name, option->value, text);
}

static gboolean parse_bytes(const Option *option, const char *text, GStringChunk *arena,
                            Bytes *bytes, GError **error)
{
    Bytes given;
    if (!escape_parse(arena, text, &given, error))
        return FALSE;
    if (given.length > KEY_MAX_LENGTH)
        return user_fail(error, "--%s has more than %d bytes", option->name, KEY_MAX_LENGTH);
    *bytes = given;
    return TRUE;
}

gboolean option_parse(const Option *option, const char *const *texts, GStringChunk *arena,
                      void *member, GError **error)
{
    const char *text = texts[g_strv_length((char **)texts) - 1];
    switch (option->type) {
    case OPTION_FLAG:
        *(gboolean *)member = TRUE;
        break;
    case OPTION_TEXT:
        *(const char **)member = text;
        break;
    case OPTION_TEXTS:
        *(Texts *)member = (Texts){texts, text};
        break;
    case OPTION_BYTES:
        return parse_bytes(option, text, arena, member, error);
    case OPTION_NUMBER:
        return parse_number(option, text, member, error);
    case OPTION_SECONDS:
        return parse_seconds(option, text, member, error);
    case OPTION_CHOICE:
        return parse_choice(option, text, member, error);
    }
    return TRUE;
}

const char *option_path_in(const Option *option, const char *value)
{
    if (option->kind == WORD_SCHEME) {
        g_autoptr(GBytes) built_in = builtin_scheme_text(value);
        return built_in ? NULL : value;
    }
    if (option->kind == WORD_TARGET || option->kind == WORD_SECRET) {
        const char *mark = strstr(value, "file:");
        return mark ? mark + strlen("file:") : NULL;
    }
    return option->kind == WORD_PATH ? value : NULL;
}

char *option_help(const Option *option)
{
    GString *help = g_string_new(option->help);
    if (option->is_list)
        g_string_append(help, "; may be repeated");
    if (option->usual_text) {
        g_string_append_printf(help, " (default: %s)", option->usual_text);
    } else if (option->usual && option->type == OPTION_CHOICE) {
        g_auto(GStrv) words = g_strsplit(option->value, "|", -1);
        g_string_append_printf(help, " (default: %s)", words[option->usual - 1]);
    } else if (option->usual) {
        g_string_append_printf(help, " (default: %s)", format_count((double)option->usual).text);
    }
    return g_string_free(help, FALSE);
}
