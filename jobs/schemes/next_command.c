#include "jobs/schemes/next_command.h"

#include <string.h>

#include "jobs/schemes/remembered.h"
#include "keys/schemes/builtin.h"

void command_append_word(GString *line, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    gboolean plain =
        *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.:/@=,+")];
    g_string_append_printf(line, " %s", plain ? word : quoted);
}

void command_append_option(GString *line, const Request *request, const char *name)
{
    const Option *option = request_find_option(request, name);
    for (const char *const *value = option ? request_as_typed(request, option) : NULL;
         value && *value; value++) {
        if (option->letter)
            g_string_append_printf(line, " -%c", option->letter);
        else
            g_string_append_printf(line, " --%s", option->name);
        if (option->value)
            command_append_word(line, *value);
    }
}

GString *next_command(const Context *context, const char *name, const char *scheme)
{
    const Request *request = context->request;
    GString *line = g_string_new("rowscope");
    command_append_word(line, name);
    if (context->table) {
        const char *found =
            context->source->address ? context->source->address : context->source->label;
        command_append_word(g_string_append(line, " -c"),
                            request->shared.connect ? request->shared.connect : found);
        command_append_word(g_string_append(line, " -t"), context->table);
        for (const Option *option = CONNECTION_OPTIONS; option->name; option++)
            command_append_option(line, request, option->name);
        /* What a profile forbids stays forbidden. */
        command_append_option(line, request, "read-only");
    }
    if (scheme)
        command_append_word(g_string_append(line, " -s"), scheme);
    else
        command_append_option(line, request, "scheme");
    if (!scheme || (context->scheme && g_str_equal(scheme, context->scheme->name)))
        command_append_option(line, request, "set");
    return line;
}

gboolean sample_has_wrong_salt(const Context *context, const Scheme *scheme)
{
    const GArray *keys = context->sample->keys->keys;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    for (guint i = 0; scheme->salt && i < keys->len; i++) {
        Decoded decoded;
        g_string_chunk_clear(arena);
        if (decode_key_by_any(scheme, g_array_index(keys, TimedKey, i).key, arena, &decoded) &&
            decoded.check == SALT_WRONG)
            return TRUE;
    }
    return FALSE;
}

static gboolean can_change_keys(const Context *context)
{
    return !(context->scheme && context->scheme->writer) &&
           (!context->table || context->source->reader);
}

char *next_command_for_key(const Context *context)
{
    static const char *const of_records[] = {"log", "columns", "encoding", "dates"};
    if (!can_change_keys(context))
        return NULL;
    GString *line = next_command(context, "design", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(of_records); i++)
        command_append_option(line, context->request, of_records[i]);
    return g_string_free(g_string_prepend(line, "to search for a better key: "), FALSE);
}

/* Whether -s takes the scheme's name. A guess has no such name. */
static gboolean has_known_name(const Scheme *scheme)
{
    g_auto(GStrv) built_in = builtin_scheme_names();
    g_autofree char *path = remembered_path(scheme->name);
    return path || g_strv_contains((const char *const *)built_in, scheme->name);
}

char *next_command_for_salts(const Context *context, const char *scheme)
{
    if (!can_change_keys(context))
        return NULL;
    const char *named = context->request->scheme.names.last;
    if (!scheme && !named) {
        if (!has_known_name(context->scheme))
            return NULL;
        scheme = context->scheme->name;
    }
    GString *line = next_command(context, "copy", scheme);
    command_append_word(g_string_append(line, " --to-scheme"), scheme ? scheme : named);
    g_string_prepend(line, "to write the rows with a wrong salt again under the right one (add "
                           "--deletes FILE to list the old rows): ");
    return g_string_free(g_string_append(line, " --full-scan --write"), FALSE);
}
