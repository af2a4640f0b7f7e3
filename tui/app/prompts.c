#include "tui/app/prompts.h"

#include "jobs/commands/commands.h"
#include "keys/query/query.h"
#include "keys/schemes/builtin.h"
#include "tui/app/command.h"
#include "tui/views/explore/explore.h"
#include "tui/views/explore/hints.h"
#include "tui/widgets/prompt.h"

#define QUERY_HISTORY "queries"
#define COMMAND_HISTORY "commands"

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

void prompts_open_query(App *app, const char *text)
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
                                 first_words, fields});
}

void prompts_open_filter(App *app)
{
    const List *list = view_list(app_view(app));
    if (!list)
        return;
    app->prompt = PROMPT_FOR_FILTER;
    prompt_open(&(PromptOptions){.label = " /", .text = list->filter ? list->filter : ""});
}

void prompts_open_command(App *app, const char *text)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const Job *const *job = JOBS; *job; job++)
        g_strv_builder_add(builder, (*job)->name);
    g_auto(GStrv) commands = g_strv_builder_end(builder);
    g_auto(GStrv) schemes = builtin_scheme_names();
    g_strv_builder_addv(builder, (const char **)schemes);
    add_fields(builder, app->workspace->context.scheme);
    add_options(builder);
    g_auto(GStrv) others = g_strv_builder_end(builder);

    app->prompt = PROMPT_FOR_COMMAND;
    prompt_open(&(PromptOptions){" :", text, COMMAND_HISTORY, commands, others});
}

void prompts_open_save(App *app)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *line = g_date_time_format(now, "snapshot rowscope-%Y-%m-%d-%H%M%S.json");
    prompts_open_command(app, line);
}

/* A row key opens its row as soon as it is pasted, or when Enter follows it. */
static void follow_query(App *app, PromptState state, gboolean pasted)
{
    View *explore = app->tabs[TAB_EXPLORE];
    explore_set_line(explore, prompt_text(), state == PROMPT_ACCEPTED);
    if (!explore_has_key(explore) || !(state == PROMPT_ACCEPTED || pasted))
        return;
    prompts_leave(app);
    explore_open_key(explore);
}

void prompts_take_input(App *app, const Input *input)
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

void prompts_leave(App *app)
{
    if (app->prompt != PROMPT_FOR_NOTHING)
        prompts_take_input(app, &(Input){.code = INPUT_ESCAPE});
}
