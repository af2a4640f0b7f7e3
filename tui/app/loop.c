#include "tui/app/loop.h"

#include <glib-unix.h>
#include <unistd.h>

#include "base/error.h"
#include "base/task.h"
#include "jobs/command_line/mistyped.h"
#include "jobs/command_line/other_requests.h"
#include "jobs/monitoring/past.h"
#include "tui/app/dispatch.h"
#include "tui/app/screen.h"
#include "tui/views/design/design.h"
#include "tui/views/explore/explore.h"
#include "tui/views/heat/heat.h"
#include "tui/views/learn/learn.h"
#include "tui/views/load/load.h"
#include "tui/views/tables/tables.h"
#include "tui/widgets/terminal.h"

enum {
    BUSY_REDRAW_MS = 100,
    CLOCK_REDRAW_MS = 1000,
    CLEAN_UP_MS = 500, /* how long cancelled jobs get to close their files, on quitting */
    SIGNALLED = 128,   /* plus the signal's number, as shells report it */
};

static const TabInfo TABS[TAB_COUNT] = {
    [TAB_EXPLORE] = {"Explore", explore_new}, [TAB_LOAD] = {"Load", load_view_new},
    [TAB_HEAT] = {"Heat", heat_view_new},     [TAB_DESIGN] = {"Design", design_view_new},
    [TAB_LEARN] = {"Learn", learn_view_new},  [TAB_TABLES] = {"Tables", tables_view_new},
};

static gboolean on_input(int descriptor G_GNUC_UNUSED, GIOCondition condition, gpointer data)
{
    App *app = data;
    g_autoptr(GString) text = g_string_new(NULL);
    Input input = {.text = text};
    if (condition & (G_IO_HUP | G_IO_ERR))
        app->exit_code = SIGNALLED + SIGHUP;
    while (app->exit_code < 0 && input_read(&input))
        dispatch_input(app, &input);
    return G_SOURCE_CONTINUE;
}

typedef struct {
    App *app;
    int number;
    guint source;
} SignalWatch;

static gboolean on_signal(gpointer data)
{
    const SignalWatch *watch = data;
    if (watch->number == SIGWINCH)
        terminal_resize();
    else
        watch->app->exit_code = SIGNALLED + watch->number;
    return G_SOURCE_CONTINUE;
}

static gboolean on_tick(gpointer unused G_GNUC_UNUSED)
{
    return G_SOURCE_CONTINUE;
}

/* A library's warning would damage the screen, so it is printed after quitting. */
static GLogWriterOutput hold_log(GLogLevelFlags level, const GLogField *fields, gsize count,
                                 gpointer queue)
{
    if (!g_log_writer_default_would_drop(level, NULL))
        g_async_queue_push(queue, g_log_writer_format_fields(level, fields, count, FALSE));
    return G_LOG_WRITER_HANDLED;
}

/* The first word on the command line was taken for a host, or with --connect for a table. If there
 * is no such thing, it was probably meant as a command. */
static void check_first_word(App *app, const char *word)
{
    const GError *failure = app->home->failure;
    const char *meant = mistyped_command(word);
    gboolean is_host = g_strcmp0(word, app->home->given->shared.connect) == 0;
    if (app->home->state != WORKSPACE_FAILED || mistyped_is_target(word))
        return;
    if (is_host ? error_is(failure, ERROR_NO_HOST) : meant && error_is(failure, ERROR_NO_TABLE)) {
        mistyped_fail(word, is_host ? "host" : "table", &app->exit_error);
        app->exit_code = JOB_BAD_INPUT;
    } else if (meant) {
        app_say(app, STYLE_WARN, "'%s' was read as the name of a %s. Did you mean the command %s?",
                word, is_host ? "host" : "table", meant);
    }
}

/* Any key, signal or finished job ends an iteration, and the screen is drawn again. */
static void run_until_quit(App *app, const char *first_word)
{
    guint input = g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP | G_IO_ERR, on_input, app);
    while (app->exit_code < 0) {
        gboolean busy = app_update(app);
        if (first_word && app->exit_code < 0 && app->home->state != WORKSPACE_OPENING)
            check_first_word(app, g_steal_pointer(&first_word));
        if (app->exit_code >= 0)
            break;
        guint delay = busy ? BUSY_REDRAW_MS : CLOCK_REDRAW_MS;
        guint tick = busy || app_view(app)->shows_time ? g_timeout_add(delay, on_tick, NULL) : 0;
        screen_draw(app);
        g_main_context_iteration(NULL, TRUE);
        g_clear_handle_id(&tick, g_source_remove);
    }
    g_source_remove(input);
}

/* Every clock time on the screen is local, so --zone replaces the local zone. No other thread has
 * started yet. */
static gboolean use_zone(const char *name, GError **error)
{
    g_autoptr(GTimeZone) zone = name ? calendar_zone_parse(name, error) : NULL;
    if (zone)
        g_setenv("TZ", g_time_zone_get_identifier(zone), TRUE);
    return zone || !name;
}

int loop_run(const Request *request, GError **error)
{
    Workspace *workspace = use_zone(OPTIONS_OF(request, PastOptions)->zone, error)
                               ? workspace_new(request, error)
                               : NULL;
    if (!workspace)
        return JOB_BAD_INPUT;
    App app;
    app_init(&app, TABS, workspace);
    /* Before curses starts, which takes over any signal that has no handler. */
    SignalWatch watches[] = {
        {&app, SIGWINCH, 0}, {&app, SIGINT, 0}, {&app, SIGTERM, 0}, {&app, SIGHUP, 0}};
    for (gsize i = 0; i < G_N_ELEMENTS(watches); i++)
        watches[i].source = g_unix_signal_add(watches[i].number, on_signal, &watches[i]);

    GAsyncQueue *logged = g_async_queue_new();
    g_log_set_writer_func(hold_log, logged, NULL);
    if ((!learn_takes(request) || learn_open(&app, request, TRUE, error)) &&
        terminal_start(OPTIONS_OF(request, InterfaceOptions)->mouse, error)) {
        run_until_quit(&app, request->job ? NULL : request_arguments(request)[0]);
        terminal_stop();
    }
    for (gsize i = 0; i < G_N_ELEMENTS(watches); i++)
        g_source_remove(watches[i].source);
    app_clear(&app);
    workspace_free(workspace);
    gboolean all_ended = task_finish_all(CLEAN_UP_MS);
    for (char *line; (line = g_async_queue_try_pop(logged)); g_free(line))
        g_printerr("%s\n", line);
    if (app.exit_error)
        g_propagate_error(error, app.exit_error);
    /* A stuck job may still be inside a library, so the libraries' exit handlers must not run. */
    if (!all_ended && !*error)
        _exit(app.exit_code);
    return app.exit_code;
}
