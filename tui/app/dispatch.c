#include "tui/app/dispatch.h"

#include "keys/query/query.h"
#include "keys/query/typed.h"
#include "tui/app/command.h"
#include "tui/app/prompts.h"
#include "tui/views/explore/explore.h"
#include "tui/views/learn/learn.h"
#include "tui/views/panes/pager.h"
#include "tui/widgets/prompt.h"
#include "tui/widgets/terminal.h"

enum {
    WHEEL_LINES = 3
};

static void append_key(GString *text, Action action, const char *help)
{
    g_string_append_printf(text, "\n  %-11s %s", ACTIONS[action].label,
                           help ? help : ACTIONS[action].help);
}

/* The keys of one view, then those that work everywhere. The caller frees the text. */
static char *help_text(const View *view)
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

static void show_help(App *app)
{
    prompts_leave(app);
    if (app_view(app)->is_help)
        return;
    g_autofree char *text = help_text(app_view(app));
    app_push(app, pager_view_new_text(app, "Help", text));
    app_view(app)->is_help = TRUE;
}

static void copy_selected(App *app, const List *list, gboolean only_key)
{
    const ListItem *item = list ? list_selected(list) : NULL;
    if (!item)
        return;
    g_autofree char *line = g_strjoinv("  ", item->cells);
    app_copy(app, only_key ? item->cells[list->key_column] : line);
}

static void go_back(App *app)
{
    if (app->stack->len)
        app_pop(app);
    else
        app_show_tab(app, TAB_EXPLORE);
}

/* The letters that were taken as keys just before this character showed them to be a word. */
static const char *start_of_word(const App *app, int code)
{
    const Scheme *scheme = app->workspace->context.scheme;
    gboolean may_be_text = scheme && query_may_begin_with(scheme, *app->letters);
    return code < 0x80 && (may_be_text || action_for(code) != ACTION_TYPE) ? app->letters : "";
}

static void note_letter(App *app, int code, Action action)
{
    gboolean is_key = code < 0x80 && g_ascii_isalpha(code) && action != ACTION_LESSON &&
                      app->prompt == PROMPT_FOR_NOTHING;
    g_autofree char *letters = g_strdup_printf("%s%c", app->letters, code);
    g_strlcpy(app->letters, is_key ? letters : "", sizeof app->letters);
    app->letters_time = g_get_monotonic_time();
}

/* What an action does when the view has no meaning of its own for it. */
static void act_by_default(App *app, Action action, const Input *input)
{
    View *view = app_view(app);
    List *list = view_list(view);
    switch (action) {
    case ACTION_TYPE:
        prompts_open_query(app, start_of_word(app, input->code));
        prompts_take_input(app, input);
        break;
    case ACTION_EDIT:
        prompts_open_query(app, NULL);
        break;
    case ACTION_FILTER:
        prompts_open_filter(app);
        break;
    case ACTION_COMMAND:
        prompts_open_command(app, "");
        break;
    case ACTION_COPY:
    case ACTION_COPY_KEY:
        copy_selected(app, list, action == ACTION_COPY_KEY);
        break;
    case ACTION_BACK:
        go_back(app);
        break;
    case ACTION_NEXT_VIEW:
    case ACTION_PREVIOUS_VIEW:
        app_show_tab(app,
                     (app->tab + (action == ACTION_NEXT_VIEW ? 1 : TAB_COUNT - 1)) % TAB_COUNT);
        break;
    case ACTION_WHY:
    case ACTION_DETECT:
        command_line_run(app, action == ACTION_WHY ? "why" : "detect");
        break;
    case ACTION_LESSON:
        learn_toggle(app);
        break;
    case ACTION_SAVE:
        if (view_has_key(view, action))
            prompts_open_save(app);
        break;
    case ACTION_HELP:
        show_help(app);
        break;
    case ACTION_QUIT:
    case ACTION_INTERRUPT:
        app->exit_code = action == ACTION_QUIT ? JOB_DONE : JOB_CANCELLED;
        break;
    case ACTION_SUSPEND:
        terminal_suspend();
        break;
    case ACTION_REPAINT:
        terminal_resize();
        break;
    default:
        if (list)
            list_act(list, action);
    }
}

static void act(App *app, Action action, const Input *input)
{
    View *view = app_view(app);
    List *list = view_list(view);
    if (action == ACTION_BACK && list && list->filter) {
        list_set_filter(list, NULL);
        return;
    }
    if (view->ops->act && view->ops->act(view, action)) {
        if (action == ACTION_TYPE && app->prompt == PROMPT_FOR_VIEW)
            prompts_take_input(app, input);
        return;
    }
    if (action == ACTION_GROUP || action == ACTION_PAUSE)
        act(app, action == ACTION_GROUP ? ACTION_FIRST : ACTION_PAGE_DOWN, input);
    else
        act_by_default(app, action, input);
}

/* The keys that keep their meaning while a prompt is open. */
static gboolean works_in_prompt(const App *app, Action action, int code)
{
    gboolean in_query = app->prompt == PROMPT_FOR_QUERY && !prompt_is_busy();
    if (action == ACTION_EARLIER || action == ACTION_LATER)
        return in_query && explore_has_period(app->tabs[TAB_EXPLORE]);
    if (action == ACTION_HELP)
        return in_query || code != '?';
    return action == ACTION_INTERRUPT || action == ACTION_SUSPEND || action == ACTION_REPAINT ||
           code == KEY_PPAGE || code == KEY_NPAGE;
}

static void click(App *app, const Input *input)
{
    View *view = app_view(app);
    prompts_leave(app);
    if (view->ops->click)
        view->ops->click(view, input->y, input->x);
    else if (view_list(view))
        list_click(view_list(view), input->y, input->x);
}

/* Whether a character is the start of a word, and not a key. Otherwise a word that is typed in the
 * wrong place would lose its first letters, and could write a file. */
static gboolean starts_word(const App *app, int code, Action action)
{
    const View *view = app_view(app);
    if (code >= 0x80 || !g_ascii_isgraph(code))
        return FALSE;
    gboolean is_key = view_has_key(view, action);
    if (view_takes_letter(view, code) || (!is_key && view == app->tabs[TAB_EXPLORE]))
        return TRUE;
    return (!is_key || action_is_costly(action)) && input_word_goes_on();
}

static Action action_of(const App *app, const Input *input)
{
    Action action = action_for(input->code);
    const char *text = input->text->str;
    if (app->prompt != PROMPT_FOR_NOTHING)
        return action;
    /* Esc and a letter arrive as one key when they are pressed quickly. */
    if (input->code == INPUT_OTHER && *text == INPUT_ESCAPE)
        return view_takes_letter(app_view(app), text[1]) ? action_for(text[1]) : ACTION_NONE;
    if (input->code == INPUT_OTHER && *text) {
        /* A Chinese keyboard gives the full-width forms of : and ? */
        g_autofree char *plain = typed_normalise(text);
        action =
            plain[0] && !plain[1] && g_ascii_ispunct(*plain) ? action_for(*plain) : ACTION_NONE;
        return action ? action : ACTION_TYPE;
    }
    return starts_word(app, input->code, action) ? ACTION_TYPE : action;
}

void dispatch_input(App *app, const Input *input)
{
    if (g_get_monotonic_time() - app->letters_time > INPUT_WORD_MS * (gint64)1000)
        *app->letters = '\0';
    Action action = action_of(app, input);
    g_clear_pointer(&app->message, g_free);

    if (input->code == INPUT_TOO_LONG) {
        app_say(app, STYLE_BAD,
                "The paste was too long, and was dropped. Paste one query, key or command.");
    } else if (input->code == INPUT_CLICK) {
        click(app, input);
    } else if (input->code == INPUT_WHEEL_UP || input->code == INPUT_WHEEL_DOWN) {
        for (int i = 0; i < WHEEL_LINES; i++)
            act(app, input->code == INPUT_WHEEL_UP ? ACTION_UP : ACTION_DOWN, input);
    } else if (app->prompt == PROMPT_FOR_NOTHING || works_in_prompt(app, action, input->code)) {
        if (action == ACTION_EARLIER || action == ACTION_LATER)
            prompts_leave(app);
        act(app, action, input);
    } else {
        prompts_take_input(app, input);
    }
    note_letter(app, input->code, action);
}
