#include "tui/state/app.h"

#include "base/files.h"
#include "jobs/monitoring/past.h"
#include "keys/calls/mask.h"
#include "tui/widgets/prompt.h"
#include "tui/widgets/terminal.h"

Tab app_tab_named(const App *app, const char *name)
{
    Tab tab = 0;
    while (tab < TAB_COUNT && g_ascii_strcasecmp(name, app->tab_info[tab].name) != 0)
        tab++;
    return tab;
}

void app_init(App *app, const TabInfo *tabs, Workspace *workspace)
{
    *app = (App){.tab_info = tabs,
                 .workspace = workspace,
                 .home = workspace,
                 .stack = g_ptr_array_new_with_free_func((GDestroyNotify)view_free),
                 .exit_code = -1};
    app_show_tab(app, TAB_EXPLORE);
}

void app_clear(App *app)
{
    g_ptr_array_unref(app->stack);
    for (Tab tab = 0; tab < TAB_COUNT; tab++) {
        g_clear_pointer(&app->tabs[tab], view_free);
        g_clear_pointer(&app->home_tabs[tab], view_free);
    }
    if (app->workspace != app->home)
        workspace_free(app->workspace);
    g_free(app->exercise);
    g_free(app->message);
}

View *app_view(const App *app)
{
    return app->stack->len ? g_ptr_array_index(app->stack, app->stack->len - 1)
                           : app->tabs[app->tab];
}

/* The screen is masked while the program, or the command of any open view, has --mask. */
static void follow_stack(const App *app)
{
    gboolean masked = app->home->request->shared.mask;
    for (guint i = 0; i < app->stack->len; i++) {
        const View *view = app->stack->pdata[i];
        masked |= view->request && view->request->shared.mask;
    }
    draw_set_masked(masked);
}

static void close_views(App *app, guint kept)
{
    g_ptr_array_set_size(app->stack, (gint)kept);
    follow_stack(app);
}

gboolean app_may_close_views(App *app)
{
    for (guint i = 0; i < app->stack->len; i++) {
        View *view = app->stack->pdata[i];
        if (view->ops->is_writing && view->ops->is_writing(view)) {
            app_say(app, STYLE_WARN,
                    "A command is still writing. Wait for it, or cancel it with Esc.");
            return FALSE;
        }
    }
    return TRUE;
}

void app_show_tab(App *app, Tab tab)
{
    close_views(app, 0);
    if (!app->tabs[tab])
        app->tabs[tab] = app->tab_info[tab].open(app);
    app->tab = tab;
}

void app_push(App *app, View *view)
{
    g_ptr_array_add(app->stack, view);
    follow_stack(app);
}

void app_pop(App *app)
{
    close_views(app, app->stack->len - 1);
}

static void reset_tabs(const App *app)
{
    for (Tab tab = 0; tab < TAB_COUNT; tab++)
        if (app->tabs[tab] && app->tabs[tab]->ops->reset)
            app->tabs[tab]->ops->reset(app->tabs[tab]);
}

void app_open_table(App *app, const char *table)
{
    workspace_open(app->workspace, table);
    reset_tabs(app);
    app_show_tab(app, TAB_EXPLORE);
}

void app_visit(App *app, Source *source, const char *table)
{
    const Workspace *current = app->workspace;
    if (source ? current->context.source == source &&
                     g_strcmp0(current->request->shared.table, table) == 0
               : current == app->home)
        return;
    close_views(app, 0);
    for (Tab tab = 0; tab < TAB_COUNT; tab++) {
        if (tab == TAB_LEARN)
            continue;
        if (current == app->home)
            app->home_tabs[tab] = g_steal_pointer(&app->tabs[tab]);
        g_clear_pointer(&app->tabs[tab], view_free);
        if (!source)
            app->tabs[tab] = g_steal_pointer(&app->home_tabs[tab]);
    }
    if (current != app->home)
        workspace_free(app->workspace);
    app->workspace = source ? workspace_new_on(source, table) : app->home;
    if (source)
        app->tabs[TAB_EXPLORE] = app->tab_info[TAB_EXPLORE].open(app);
    app_show_tab(app, app->tab);
}

void app_use_scheme(App *app, const char *named, const char *text)
{
    Workspace *workspace = app->workspace;
    g_autofree char *table = g_strdup(named ? named : workspace->context.table);
    /* Another cluster may have a table of this name, whose scheme must stay. */
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_autofree char *name = g_strdup_printf("%s-%.6s.scheme", table ? table : "detected", digest);
    g_autofree char *path = file_in_state(name);
    g_autoptr(GError) error = NULL;
    if (!file_write_state(path, bytes_of(text), &error)) {
        app_say(app, STYLE_BAD, "%s", error->message);
        return;
    }
    workspace_open_with(workspace, table, path);
    reset_tabs(app);
    app_show_tab(app, TAB_EXPLORE);
    app_say(app, STYLE_PLAIN,
            "The table now uses this scheme. To keep it for this table, run `:detect --save`. Or "
            "start rowscope with -s %s next time.",
            path);
}

const char *app_access_word(const App *app)
{
    if (app->workspace->request->write.allowed)
        return "MAY WRITE";
    return draw_is_masked() ? "masked" : "read-only";
}

void app_ask(App *app, const char *label, const char *text)
{
    app->prompt = PROMPT_FOR_VIEW;
    prompt_open(&(PromptOptions){.label = label, .text = text ? text : ""});
}

void app_say(App *app, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(app->message);
    app->message = g_strdup_vprintf(format, arguments);
    app->message_style = style;
    va_end(arguments);
}

void app_copy(App *app, const char *text)
{
    g_autofree char *sent = g_strdup(text);
    if (draw_is_masked())
        mask_text(sent);
    terminal_copy(sent);
    app_say(app, STYLE_PLAIN, "Sent to the clipboard:\n%s", text);
}

/* A recording has no rows to explore, and only a recording has a past for --at. */
static void check_recording(App *app)
{
    Context *context = &app->workspace->context;
    if (app->workspace->monitor.replay && app->prompt == PROMPT_FOR_NOTHING &&
        app->tab == TAB_EXPLORE && !app->stack->len)
        app_show_tab(app, TAB_LOAD);
    if (app->workspace->at && context->source && !app->workspace->monitor.replay &&
        !past_need_recording(context, "--at", &app->exit_error))
        app->exit_code = JOB_BAD_INPUT;
}

gboolean app_update(App *app)
{
    if (workspace_update(app->workspace)) {
        reset_tabs(app);
        check_recording(app);
        if (app->workspace->state == WORKSPACE_NO_TABLE && app->prompt == PROMPT_FOR_NOTHING &&
            app->tab == TAB_EXPLORE)
            app_show_tab(app, TAB_TABLES);
    }
    for (Tab tab = 0; tab < TAB_COUNT; tab++)
        if (app->tabs[tab] && app->tabs[tab]->ops->follow_load)
            app->tabs[tab]->ops->follow_load(app->tabs[tab]);
    View *view = app_view(app);
    return view->ops->update && view->ops->update(view);
}
