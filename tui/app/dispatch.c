#include "tui/app/dispatch.h"

#include "jobs/command_line/other_requests.h"
#include "jobs/command_line/usage.h"
#include "jobs/commands/commands.h"
#include "keys/query/query.h"
#include "keys/query/typed.h"
#include "keys/schemes/builtin.h"
#include "tui/app/command.h"
#include "tui/views/explore/explore.h"
#include "tui/views/explore/hints.h"
#include "tui/views/learn/learn.h"
#include "tui/views/panes/pager.h"
#include "tui/widgets/prompt.h"
#include "tui/widgets/terminal.h"

#define QUERY_HISTORY "queries"
#define COMMAND_HISTORY "commands"

enum {
    WHEEL_LINES = 3
};

static void add_joined(GStrvBuilder *words, const char *a, const char *b)
{
    g_autofree char *word = g_strconcat(a, b, NULL);
    g_strv_builder_add(words, word);
}

static void add_fields(GStrvBuilder *words, const Scheme *scheme)
{
    for (int i = 0; scheme && i < scheme->field_count; i++)
        add_joined(words, scheme->fields[i].name, "=");
}

/* The values that earlier queries gave to a first field of digits. */
static void add_earlier_values(GStrvBuilder *words, const Scheme *scheme)
{
    int first = scheme ? query_first_field(scheme) : -1;
    if (first < 0 || scheme->fields[first].type > FIELD_PHONE)
        return;
    g_auto(GStrv) lines = prompt_history(QUERY_HISTORY);
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        g_autoptr(Query) query = query_from_line(scheme, *line, calendar_now(), NULL);
        const Value *value = query ? record_get(&query->record, first) : NULL;
        if (value) {
            scheme_append_value(scheme, first, value, g_string_truncate(text, 0));
            g_strv_builder_add(words, text->str);
        }
    }
}

static void add_options(GStrvBuilder *words)
{
    for (const Job *const *job = JOBS; *job; job++) {
        const Option *lists[] = {(*job)->options, CONTEXT_OPTIONS};
        for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
            for (const Option *option = lists[i]; option && option->name; option++)
                add_joined(words, "--", option->name);
    }
}

/* It begins with `text`, or with the current query if that is NULL. */
static void open_query_prompt(App *app, const char *text)
{
    const Scheme *scheme = app->workspace->context.scheme;
    View *explore = app->tabs[TAB_EXPLORE];
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_fields(builder, scheme);
    g_auto(GStrv) fields = g_strv_builder_end(builder);
    add_fields(builder, scheme);
    add_earlier_values(builder, scheme);
    g_auto(GStrv) first_words = g_strv_builder_end(builder);
    g_autofree char *label = explore_prompt_label(explore);

    app_show_tab(app, TAB_EXPLORE);
    app->prompt = PROMPT_FOR_QUERY;
    prompt_open(&(PromptOptions){label, text ? text : explore_line(explore), QUERY_HISTORY,
                                 first_words, fields, NULL});
}

static void open_filter_prompt(App *app)
{
    const List *list = view_list(app_view(app));
    if (!list)
        return;
    app->prompt = PROMPT_FOR_FILTER;
    prompt_open(&(PromptOptions){.label = " /", .text = list->filter ? list->filter : ""});
}

static void open_command_prompt(App *app, const char *text)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const Job *const *job = JOBS_AND_HELP; *job; job++)
        g_strv_builder_add(builder, (*job)->name);
    g_auto(GStrv) commands = g_strv_builder_end(builder);
    g_auto(GStrv) schemes = builtin_scheme_names();
    g_strv_builder_addv(builder, (const char **)schemes);
    add_fields(builder, app->workspace->context.scheme);
    add_options(builder);
    g_auto(GStrv) others = g_strv_builder_end(builder);
    g_auto(GStrv) subjects = usage_subjects();

    app->prompt = PROMPT_FOR_COMMAND;
    prompt_open(&(PromptOptions){" :", text, COMMAND_HISTORY, commands, others, subjects});
}

/* The command prompt, with a snapshot command ready for Enter. */
static void open_save_prompt(App *app)
{
    g_autoptr(GTimeZone) zone = calendar_local_zone();
    g_autoptr(GDateTime) now = g_date_time_new_now(zone);
    g_autofree char *line = g_date_time_format(now, "snapshot rowscope-%Y-%m-%d-%H%M%S.json");
    open_command_prompt(app, line);
}

static void leave_prompt(App *app);

/* A row key opens its row as soon as it is pasted, or when Enter follows it. */
static void follow_query(App *app, PromptState state, gboolean pasted)
{
    View *explore = app->tabs[TAB_EXPLORE];
    explore_set_line(explore, prompt_text(), state == PROMPT_ACCEPTED);
    if (!explore_has_key(explore) || !(state == PROMPT_ACCEPTED || pasted))
        return;
    leave_prompt(app);
    explore_open_key(explore);
}

/* Gives the open prompt a key, and acts on the line. */
static void give_to_prompt(App *app, const Input *input)
{
    PromptPurpose purpose = app->prompt;
    PromptState state = prompt_take_input(input);
    g_autofree char *message = prompt_take_message();
    if (message)
        app_say(app, STYLE_PLAIN, "%s", message);
    if (state != PROMPT_EDITING)
        app->prompt = PROMPT_FOR_NOTHING;

    if (purpose == PROMPT_FOR_QUERY)
        follow_query(app, state, input->code == INPUT_PASTE);
    else if (purpose == PROMPT_FOR_FILTER && view_list(app_view(app)))
        list_set_filter(view_list(app_view(app)), state == PROMPT_LEFT ? NULL : prompt_text());
    else if (purpose == PROMPT_FOR_COMMAND && state == PROMPT_ACCEPTED)
        command_line_run(app, prompt_text());
    else if (purpose == PROMPT_FOR_VIEW && state == PROMPT_ACCEPTED && app_view(app)->ops->answer)
        app_view(app)->ops->answer(app_view(app), prompt_text());
}

/* Closes the open prompt, as Esc does. */
static void leave_prompt(App *app)
{
    if (app->prompt != PROMPT_FOR_NOTHING)
        give_to_prompt(app, &(Input){.code = INPUT_ESCAPE});
}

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
    leave_prompt(app);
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

/* Whether its default meaning is to go to a tab or to quit. */
static gboolean closes_views(Action action)
{
    return action == ACTION_TYPE || action == ACTION_EDIT || action == ACTION_NEXT_VIEW ||
           action == ACTION_PREVIOUS_VIEW || action == ACTION_LESSON || action == ACTION_QUIT;
}

/* What an action does when the view has no meaning of its own for it. */
static void act_by_default(App *app, Action action, const Input *input)
{
    View *view = app_view(app);
    List *list = view_list(view);
    if (closes_views(action) && !app_may_close_views(app))
        return;
    switch (action) {
    case ACTION_TYPE:
        open_query_prompt(app, start_of_word(app, input->code));
        give_to_prompt(app, input);
        break;
    case ACTION_EDIT:
        open_query_prompt(app, NULL);
        break;
    case ACTION_FILTER:
        open_filter_prompt(app);
        break;
    case ACTION_COMMAND:
        open_command_prompt(app, "");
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
            open_save_prompt(app);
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
            give_to_prompt(app, input);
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
    leave_prompt(app);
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
                "The paste was too long, so it was ignored. Paste one query, key or command.");
    } else if (input->code == INPUT_CLICK) {
        click(app, input);
    } else if (input->code == INPUT_WHEEL_UP || input->code == INPUT_WHEEL_DOWN) {
        for (int i = 0; i < WHEEL_LINES; i++)
            act(app, input->code == INPUT_WHEEL_UP ? ACTION_UP : ACTION_DOWN, input);
    } else if (app->prompt == PROMPT_FOR_NOTHING || works_in_prompt(app, action, input->code)) {
        if (action == ACTION_EARLIER || action == ACTION_LATER)
            leave_prompt(app);
        act(app, action, input);
    } else {
        give_to_prompt(app, input);
    }
    note_letter(app, input->code, action);
}
