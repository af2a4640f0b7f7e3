#include "tui/app/command.h"

#include "base/error.h"
#include "jobs/command_line/arguments.h"
#include "jobs/command_line/mistyped.h"
#include "jobs/command_line/usage.h"
#include "jobs/core/options/profile.h"
#include "jobs/output/export.h"
#include "keys/query/typed.h"
#include "tui/views/explore/explore.h"
#include "tui/views/learn/learn.h"
#include "tui/views/panes/pager.h"
#include "tui/views/results/results.h"

/* Standard input and output belong to the screen. */
static gboolean check_paths(const char *const *paths, GError **error)
{
    static const char *const streams[] = {"-", "/dev/stdin", "/dev/stdout", "/dev/tty", NULL};
    for (; paths && *paths; paths++)
        if (g_strv_contains(streams, *paths))
            return user_fail(
                error, "'%s' is the terminal, which the screen is using. Give the name of a file",
                *paths);
    return TRUE;
}

static gboolean check_options(const Request *request, const Option *options, GError **error)
{
    for (const Option *option = options; option && option->name; option++) {
        const char *const *typed = request_as_typed(request, option);
        if (typed && option->kind == WORD_PATH && !check_paths(typed, error))
            return FALSE;
        if (typed && options != request->own_options && learn_takes(request))
            return user_fail(error,
                             "--%s cannot be used here: a lesson runs on its own made-up data",
                             option->name);
    }
    return TRUE;
}

/* Refuses what would have no effect on the screen. */
static gboolean check_request(const Request *request, GError **error)
{
    if (request->shared.format && !request->shared.output)
        return user_fail(error, "--format cannot be used here without --output FILE: the screen "
                                "always shows a table");
    if (!export_check_options(request, error))
        return FALSE;
    for (const Option *const *options = COMMON_OPTIONS; *options; options++)
        if (!check_options(request, *options, error))
            return FALSE;
    return check_options(request, request->own_options, error) &&
           (request->job->argument_kind != WORD_PATH ||
            check_paths(request_arguments(request), error));
}

/* A command whose query is optional may have been told in another way which rows to read. A copy
 * or a diff takes only the rows that it is told, or a part of a table would pass for the whole. */
static gboolean lacks_query(const Request *request)
{
    static const char *const bounds[] = {"start", "stop", "prefix", "full-scan"};
    for (gsize i = 0; request->job->arguments_optional && i < G_N_ELEMENTS(bounds); i++) {
        const Option *option = request_find_option(request, bounds[i]);
        if (option && request_as_typed(request, option))
            return FALSE;
    }
    return request->job->argument_kind == WORD_QUERY && !request_arguments(request)[0] &&
           !job_takes(request->job, "to-table");
}

static gboolean run_words(App *app, const char *const *words, const char *line, GError **error)
{
    /* The examples in the help begin with the program's name. */
    if (g_str_equal(words[0], "rowscope") && words[1])
        words++;
    g_autoptr(Request) request = arguments_parse(words, error);
    if (!request)
        return FALSE;
    if (request->shared.help) {
        g_autofree char *usage = usage_text(request, error);
        if (usage)
            app_push(app, pager_view_new_text(app, "Help", usage));
        return usage != NULL;
    }
    if (request->shared.version) {
        app_say(app, STYLE_PLAIN, "rowscope " ROWSCOPE_VERSION);
        return TRUE;
    }
    if (!request->job)
        return mistyped_fail(words[0], NULL, error);
    if (!check_request(request, error) || !profile_apply(request, error))
        return FALSE;
    if (learn_takes(request))
        return !app_may_close_views(app) || learn_open(app, request, FALSE, error);
    if (lacks_query(request))
        explore_add_query(app->tabs[TAB_EXPLORE], request);
    app_push(app, results_new(app, g_steal_pointer(&request), line));
    return TRUE;
}

void command_line_run(App *app, const char *line)
{
    g_auto(GStrv) words = typed_words(line);
    g_autoptr(GError) error = NULL;
    if (!words[0])
        return;
    if (g_str_equal(words[0], "q") || g_str_equal(words[0], "quit")) {
        if (app_may_close_views(app))
            app->exit_code = JOB_DONE;
    } else if (!run_words(app, (const char *const *)words, line, &error)) {
        app_say(app, STYLE_BAD, "%s", error->message);
    }
}
