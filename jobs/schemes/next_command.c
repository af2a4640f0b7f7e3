#include "jobs/schemes/next_command.h"

#include <string.h>

void command_append_word(GString *line, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    gboolean plain =
        *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.:/@=,+")];
    g_string_append_printf(line, " %s", plain ? word : quoted);
}

static void append_as_typed(GString *line, const Request *request, const Option *option)
{
    for (const char *const *value = request_as_typed(request, option); value && *value; value++) {
        if (option->letter)
            g_string_append_printf(line, " -%c", option->letter);
        else
            g_string_append_printf(line, " --%s", option->name);
        if (option->value)
            command_append_word(line, *value);
    }
}

GString *next_command(const Context *context, const char *name)
{
    const Request *request = context->request;
    GString *line = g_string_new("rowscope ");
    g_string_append(line, name);
    const char *target = request->shared.connect;
    if (!target && context->source)
        target = context->source->address;
    if (target)
        command_append_word(g_string_append(line, " -c"), target);
    const char *table = context->table ? context->table : request->shared.table;
    if (table)
        command_append_word(g_string_append(line, " -t"), table);
    /* What a profile forbids stays forbidden. */
    static const char *const kept[] = {"scheme", "set", "read-only"};
    for (gsize i = 0; i < G_N_ELEMENTS(kept); i++)
        append_as_typed(line, request, request_find_option(request, kept[i]));
    for (const Option *option = CONNECTION_OPTIONS; option->name; option++)
        append_as_typed(line, request, option);
    return line;
}

char *next_command_for_key(const Context *context)
{
    return g_string_free(next_command(context, "design"), FALSE);
}

char *next_command_for_salts(const Context *context)
{
    GString *line = next_command(context, "copy");
    const char *named = context->request->scheme.names.last;
    const char *scheme = named ? named : context->scheme->name;
    if (!named)
        command_append_word(g_string_append(line, " -s"), scheme);
    command_append_word(g_string_append(line, " --to-scheme"), scheme);
    return g_string_free(g_string_append(line, " --full-scan --write"), FALSE);
}
