#include "keys/code/code.h"

#include <string.h>

#include "base/error.h"
#include "keys/code/fields.h"
#include "keys/code/file.h"
#include "keys/code/key_functions.h"
#include "keys/code/names.h"
#include "keys/code/self_check.h"
#include "keys/code/times.h"
#include "keys/language/encode.h"
#include "keys/parse/parse.h"

/* FALSE if the text has no match. */
static gboolean rewrite(GString *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_ANYCRLF, 0, NULL);
    g_autofree char *rewritten = g_regex_replace(regex, text->str, -1, 0, replacement, 0, NULL);
    gboolean found = g_regex_match(regex, text->str, 0, NULL);
    g_string_assign(text, rewritten);
    return found;
}

/* A scheme with the same keys, which says more and assumes less. The parser keeps the name of a let
 * only on a call, so each literal becomes one. The years of a time field are left out, since
 * rowscope makes keys for other years too. The caller owns it. */
static Scheme *restate(const Scheme *scheme, GError **error)
{
    g_autoptr(GString) text = g_string_new(bytes_skip_bom(bytes_of(scheme->text)).data);
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    for (char **setting = scheme->settings; setting && *setting; setting++) {
        const char *equals = strchr(*setting, '=');
        g_autofree char *name = g_regex_escape_string(*setting, (int)(equals - *setting));
        g_autofree char *pattern = g_strdup_printf("^\\h*let\\h+(`?%s`?)\\h*=.*", name);
        g_autofree char *line = g_strconcat("let \\1 = ", equals + 1 + (equals[1] == '+'), NULL);
        if (!rewrite(text, pattern, line))
            g_ptr_array_add(settings, *setting);
    }
    g_ptr_array_add(settings, NULL);
    rewrite(text, "^(\\h*let\\h[^=\\r\\n]+=\\h*-?\\d\\w*)\\h*$", "\\1 + 0");
    /* A let that only renames such a number: its uses get the later name. */
    rewrite(text, "^(\\h*let\\h+(\\w+)\\h*=.* \\+ 0\\R\\h*let\\h+\\w+\\h*=\\h*\\2)\\h*$",
            "\\1 + 0");
    rewrite(text, "^(\\h*let\\h[^=\\r\\n]+=)\\h*(\"[^\"\\r\\n]*\")\\h*$", "\\1 cat(\\2)");
    rewrite(text, "^(\\h*field\\h+\\S+\\h+time)\\h+\\d+\\h*\\.\\.\\h*\\d+(?=\\h*(?:$|null|called))",
            "\\1");
    Scheme *restated = scheme_parse(scheme->name, bytes_of_string(text),
                                    (const char *const *)settings->pdata, error);
    if (!restated)
        return NULL;
    restated->name = g_string_chunk_insert(restated->arena, scheme->name);
    g_strfreev(restated->settings);
    restated->settings = g_strdupv(scheme->settings);
    const Splits *splits = &restated->splits;
    if (splits->counter)
        ((Expr *)splits->counter)->domain = value_range(splits->first, splits->last);
    return restated;
}

static gboolean write_functions(Program *program, GError **error)
{
    const Scheme *scheme = program->scheme;
    program_define_limits(program);
    times_define_zone(program);
    fields_take_names(program);
    key_functions_write_key(program);
    if (!call_succeeded(&program->error, error))
        return FALSE;
    g_autoptr(GArray) samples = samples_make(scheme, program->arena, error);
    g_autoptr(GArray) splits = samples ? encode_any_splits(scheme, program->arena, error) : NULL;
    if (!splits)
        return FALSE;
    key_functions_write_splits(program, splits);
    ScansLimits limits;
    gboolean has_scans = scans_write(program, &g_array_index(samples, Sample, 0), &limits);
    self_check_write(program, samples, splits, has_scans ? &limits : NULL);
    return call_succeeded(&program->error, error);
}

char *code_write(const Scheme *scheme, CodeLanguage language, const char *class_name,
                 GError **error)
{
    if (language == CODE_JAVA && !names_check_class(class_name, error))
        return NULL;
    g_autoptr(Scheme) restated = restate(scheme, error);
    g_autoptr(Program) program = restated ? program_new(restated, language) : NULL;
    if (program && write_functions(program, error))
        return file_assemble(program, class_name, error);
    g_prefix_error(error, "the scheme %s cannot be written in %s: ", scheme->name,
                   language == CODE_JAVA ? "Java" : "Python");
    return NULL;
}
