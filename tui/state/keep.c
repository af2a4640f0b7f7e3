#include "tui/state/keep.h"

#include "jobs/reading/column_types.h"
#include "jobs/schemes/remembered.h"

typedef struct {
    Sink sink;
    GString *text;
} Notes;

static void add_note(Sink *sink, const Finding *finding)
{
    GString *text = ((Notes *)sink)->text;
    g_string_append_printf(text, "%s%c%s.", text->len ? "\n" : "", g_ascii_toupper(*finding->text),
                           finding->text + 1);
}

/* A later statement overrules an earlier one, so these go last. */
static void append_chosen_types(const TypeChoices *types, GString *text)
{
    for (guint i = 0; i < types->items->len; i++) {
        const TypeChoice *choice = types->items->pdata[i];
        g_autofree char *name = cell_type_name(choice->type);
        column_pattern_append(g_string_append(text, "value  "), choice->pattern);
        g_string_append_printf(text, " %s\n", name);
    }
}

char *keep_guess(const Workspace *workspace, GError **error)
{
    g_auto(Context) context = workspace_copy_context(&workspace->context, workspace->request);
    g_autoptr(GString) said = g_string_new(NULL);
    Notes notes = {{.finding = add_note}, said};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const Scheme *scheme = context.scheme;
    for (char **guess = workspace->guesses; *guess; guess++, scheme = scheme->next) {
        g_autoptr(GString) text = g_string_new("# Guessed from a sample of the table.\n");
        if (!column_types_append_statements(&context, scheme, &notes.sink,
                                            g_string_append(text, *guess), error))
            return NULL;
        append_chosen_types(workspace->types, text);
        g_strv_builder_add(builder, text->str);
    }
    g_auto(GStrv) texts = g_strv_builder_end(builder);
    if (!remembered_save(context.table, (const char *const *)texts, FALSE, &notes.sink, error))
        return NULL;
    return g_strdup(said->str);
}
