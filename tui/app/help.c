#include "tui/app/help.h"

static void append_key(GString *text, Action action, const char *help)
{
    g_string_append_printf(text, "\n  %-11s %s", ACTIONS[action].label,
                           help ? help : ACTIONS[action].help);
}

char *help_text(const View *view)
{
    g_autofree char *about = view->ops->explain ? view->ops->explain(view) : NULL;
    GString *text = g_string_new(NULL);
    gboolean listed[ACTION_COUNT] = {0};
    if (about)
        g_string_printf(text, "%s\n\n", about);
    g_string_append_printf(text, "Keys in %s", view->title);
    for (const ViewKey *key = view->keys; key->action; key++) {
        append_key(text, key->action, key->help);
        listed[key->action] = TRUE;
    }
    g_string_append(text, "\n\nKeys in every view");
    for (const Action *action = ACTIONS_EVERYWHERE; *action; action++)
        if (!listed[*action])
            append_key(text, *action, NULL);
    return g_string_free(text, FALSE);
}
