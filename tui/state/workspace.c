#include "tui/state/workspace.h"

#include "base/error.h"
#include "base/format.h"
#include "base/task.h"
#include "jobs/commands/commands.h"
#include "jobs/copying/pair.h"
#include "jobs/core/backends.h"
#include "jobs/monitoring/load_samples.h"
#include "jobs/monitoring/past.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/guess.h"
#include "jobs/schemes/table_sample.h"
#include "keys/query/query.h"

struct Opening {
    Sink sink; /* takes only findings */
    Request *request;
    Context context;
    Task *task;
    gboolean may_drop_scheme; /* -s was given for another table, and need not fit this one */
    WorkspaceState state;
    GString *problem;
    GError *failure;
};

/* Samples the table's rows to guess the types of its columns, and if asked, its scheme. */
struct SampleTask {
    Task *task;
    Request *request;
    gboolean guesses_scheme;
    /* Read these only when the task has finished. */
    Context context; /* its sample, scheme and fit are the results; any may be missing */
    char *doubt;     /* what the guess leaves open, or why there is none; may be NULL */
};

static void keep_warning(Sink *sink, const Finding *finding)
{
    GString *problem = ((Opening *)sink)->problem;
    if (finding->level > FINDING_NOTE)
        g_string_append_printf(problem, "%s%s", problem->len ? "\n" : "", finding->text);
}

static Request *copy_options(const Request *request)
{
    Request *copy = job_request(NULL);
    request_inherit_all(copy, request, CONTEXT_OPTIONS);
    request_inherit_all(copy, request, CONNECTION_OPTIONS);
    return copy;
}

Context workspace_copy_context(const Context *context, const Request *request)
{
    return (Context){.request = request,
                     .source = context->source ? source_ref(context->source) : NULL,
                     .table = g_strdup(context->table),
                     .sample = context->sample ? row_sample_ref(context->sample) : NULL,
                     .watch = context->watch ? watch_ref(context->watch) : NULL,
                     .scheme = context->scheme ? scheme_ref(context->scheme) : NULL,
                     .fit = context->fit};
}

static void inherit_scheme_options(Request *request, const Request *from)
{
    request_inherit(request, from, request_find_option(from, "scheme"));
    request_inherit(request, from, request_find_option(from, "set"));
}

/* The named or the default scheme, with which keys can be worked out before any table is open. */
static Scheme *offline_scheme(const Request *options, GError **error)
{
    g_autoptr(Request) request = job_request(NULL);
    inherit_scheme_options(request, options);
    g_auto(Context) context = {.request = request};
    context_need_scheme(&context, &(Sink){0}, error);
    return g_steal_pointer(&context.scheme);
}

static WorkspaceState open_table(Context *context, Sink *sink, GError **error)
{
    if (!context_need_table(context, error))
        return context->source && (*error)->domain == USER_ERROR ? WORKSPACE_NO_TABLE
                                                                 : WORKSPACE_FAILED;
    g_autoptr(TableInfo) info =
        source_describe(context->source, context->table, context->cancellable, error);
    if (!info || !context_need_regions(context, error))
        return WORKSPACE_FAILED;
    if (context_need_fit(context, sink, error))
        return WORKSPACE_READY;
    if (!error_is(*error, ERROR_MISFIT))
        return WORKSPACE_FAILED;
    gboolean can_guess = context->source->reader != NULL;
    return context->request->scheme.names.last || !can_guess ? WORKSPACE_MISFIT
                                                             : WORKSPACE_GUESSING;
}

static void remove_scheme_options(Request *request)
{
    request_remove_option(request, "scheme");
    request_remove_option(request, "set");
}

static void work(gpointer data, GCancellable *cancellable)
{
    Opening *opening = data;
    opening->context.cancellable = g_object_ref(cancellable);
    g_autoptr(GError) error = NULL;
    opening->state = open_table(&opening->context, &opening->sink, &error);
    if (opening->state == WORKSPACE_MISFIT && opening->may_drop_scheme) {
        g_clear_error(&error);
        g_clear_pointer(&opening->context.scheme, scheme_unref);
        g_string_truncate(opening->problem, 0);
        remove_scheme_options(opening->request);
        opening->state = open_table(&opening->context, &opening->sink, &error);
    }
    if (error && opening->state != WORKSPACE_NO_TABLE && opening->state != WORKSPACE_GUESSING)
        g_string_assign(opening->problem, error->message);
    opening->failure = g_steal_pointer(&error);
}

static void opening_free(gpointer data)
{
    Opening *opening = data;
    context_clear(&opening->context);
    request_free(opening->request);
    g_string_free(opening->problem, TRUE);
    g_clear_error(&opening->failure);
    g_free(opening);
}

static void stop_opening(Workspace *workspace)
{
    if (workspace->opening)
        task_release(g_steal_pointer(&workspace->opening)->task);
}

static void stop_sample_task(Workspace *workspace)
{
    if (workspace->sample_task)
        task_release(g_steal_pointer(&workspace->sample_task)->task);
}

static void forget_table(Workspace *workspace, const char *table)
{
    Context *current = &workspace->context;
    request_remove_option(workspace->request, "table");
    request_set_option(workspace->request, "table", table);
    remove_scheme_options(workspace->request);
    g_clear_pointer(&current->table, g_free);
    g_clear_pointer(&current->regions, regions_unref);
    g_clear_pointer(&current->sample, row_sample_unref);
    current->fit = (Fit){0};
    type_choices_free(workspace->types);
    workspace->types = type_choices_new();
}

static void start_opening(Workspace *workspace, gboolean may_drop_scheme)
{
    const Context *current = &workspace->context;
    stop_opening(workspace);
    stop_sample_task(workspace);
    g_clear_pointer(&workspace->problem, g_free);
    g_clear_error(&workspace->failure);
    workspace->state = WORKSPACE_OPENING;

    Opening *opening = workspace->opening = g_new0(Opening, 1);
    opening->may_drop_scheme = may_drop_scheme;
    opening->sink.finding = keep_warning;
    opening->request = copy_options(workspace->request);
    opening->problem = g_string_new(NULL);
    opening->context = (Context){.request = opening->request,
                                 .source = current->source ? source_ref(current->source) : NULL};
    opening->task = task_start(work, opening, opening_free);
}

void workspace_open(Workspace *workspace, const char *table)
{
    const Request *given = workspace->given;
    if (table) {
        forget_table(workspace, table);
        inherit_scheme_options(workspace->request, given);
    }
    start_opening(workspace, table && g_strcmp0(table, given->shared.table) != 0);
}

void workspace_open_with(Workspace *workspace, const char *table, const char *scheme_path)
{
    forget_table(workspace, table);
    request_set_option(workspace->request, "scheme", scheme_path);
    start_opening(workspace, FALSE);
}

ColumnPattern workspace_column_group(const Workspace *workspace, Bytes column)
{
    const RowSample *sample = workspace->context.sample;
    const FoundColumn *found = sample ? columns_holding(sample->columns, column) : NULL;
    return found ? found->pattern : (ColumnPattern){column, FALSE};
}

void workspace_set_type(Workspace *workspace, ColumnPattern columns, CellType type)
{
    TypeChoices *types = type_choices_new();
    for (guint i = 0; i < workspace->types->items->len; i++) {
        const TypeChoice *earlier = workspace->types->items->pdata[i];
        if (!column_pattern_equal(earlier->pattern, columns))
            type_choices_add(types, earlier);
    }
    type_choices_add(types, &(TypeChoice){columns, type, .by = CHOSEN_BY_USER});
    type_choices_free(workspace->types);
    workspace->types = types;
    workspace->types_version++;
}

/* Whether the table has columns that the scheme does not read as fields. */
static gboolean has_other_columns(const Workspace *workspace)
{
    const Context *context = &workspace->context;
    for (guint i = 0; context->sample && i < context->sample->columns->len; i++) {
        const FoundColumn *column = &g_array_index(context->sample->columns, FoundColumn, i);
        if (!context->scheme ||
            !scheme_shows_column(context->scheme, column->example.column, column->type))
            return TRUE;
    }
    return FALSE;
}

void workspace_watch(Workspace *workspace, gboolean all_tables)
{
    const Context *context = &workspace->context;
    const char *table = all_tables ? NULL : context->table;
    const Watch *current = workspace->monitor.watch;
    const Load *load = workspace->monitor.load;
    if (!context->source ||
        (current && g_strcmp0(watch_table(current), table) == 0 && (!load || load->source)))
        return;
    Replay *replay =
        past_has_timeline(context->source)
            ? replay_new(context->source, table, workspace->monitor.replay, workspace->at)
            : NULL;
    monitor_set_watch(&workspace->monitor, context_start_watch(context, table, NULL));
    workspace->monitor.replay = replay;
}

/* The watch sees splits, merges and moves. */
static void follow_regions(Workspace *workspace)
{
    Context *context = &workspace->context;
    const Load *load = workspace->monitor.load;
    const TopologyTable *table = load && load->source && context->regions
                                     ? topology_table_named(load->topology, context->table)
                                     : NULL;
    if (table && table->regions != context->regions) {
        regions_unref(context->regions);
        context->regions = regions_ref(table->regions);
    }
}

gboolean workspace_has_calls(const Workspace *workspace)
{
    const Scheme *scheme = workspace->context.scheme;
    int first = workspace->state == WORKSPACE_READY ? query_first_field(scheme) : -1;
    return first >= 0 && scheme->fields[first].type == FIELD_PHONE;
}

static char *doubt_about(const Guess *guess, const RowSample *sample)
{
    if (sample->problem)
        return g_strdup_printf("Only a part of the table was sampled: %s.", sample->problem);
    if (guess->fit.verdict == FIT_NONE)
        return g_strdup_printf("These keys do not all have the same form. The best guess fits %s "
                               "of %s keys. Run `:detect` to see what was found.",
                               format_count(guess->fit.right).text,
                               format_count(guess->fit.keys).text);
    if (guess->found.doubt)
        return g_strdup("The sampled keys are too few or too similar, so the guess may be wrong.");
    if (g_array_index(guess->found.detections, Detection, 0).kind == DETECTED_LAYOUT)
        return g_strdup("The salt's formula was not found, so a query scans once for each salt.");
    return NULL;
}

static void take_guess(SampleTask *sample_task, GError **error)
{
    g_auto(Guess) guess = {0};
    if (!guess_scheme(&sample_task->context, &guess, error))
        return;
    sample_task->doubt = doubt_about(&guess, sample_task->context.sample);
    if (guess.fit.verdict == FIT_NONE)
        return;
    sample_task->context.scheme = g_steal_pointer(&guess.scheme);
    sample_task->context.fit = guess.fit;
}

static void take_sample(gpointer data, GCancellable *cancellable)
{
    SampleTask *sample_task = data;
    g_autoptr(GError) error = NULL;
    sample_task->context.cancellable = g_object_ref(cancellable);
    SampleEffort effort = sample_task->guesses_scheme ? SAMPLE_FOR_SHARES : SAMPLE_FOR_TYPES;
    if (context_need_rows(&sample_task->context, effort, &(Sink){0}, &error) &&
        sample_task->guesses_scheme)
        take_guess(sample_task, &error);
    if (error)
        sample_task->doubt = g_strdup_printf("The scheme could not be guessed: %s", error->message);
}

static void free_sample_task(gpointer data)
{
    SampleTask *sample_task = data;
    context_clear(&sample_task->context);
    request_free(sample_task->request);
    g_free(sample_task->doubt);
    g_free(sample_task);
}

void workspace_start_sample(Workspace *workspace)
{
    const Context *open = &workspace->context;
    if (workspace->has_sampled || workspace->state < WORKSPACE_MISFIT || !open->source->reader)
        return;
    workspace->has_sampled = TRUE;
    Request *request = copy_options(workspace->request);
    SampleTask *sample_task = workspace->sample_task = g_new(SampleTask, 1);
    *sample_task = (SampleTask){.request = request,
                                .guesses_scheme = workspace->state == WORKSPACE_GUESSING,
                                .context = {.request = request,
                                            .source = source_ref(open->source),
                                            .table = g_strdup(open->table),
                                            .regions = regions_ref(open->regions)}};
    sample_task->task = task_start(take_sample, sample_task, free_sample_task);
}

static gboolean finish_sample_task(Workspace *workspace)
{
    SampleTask *sample_task = workspace->sample_task;
    Context *context = &workspace->context;
    if (!sample_task || !task_is_finished(sample_task->task))
        return FALSE;
    context->sample = g_steal_pointer(&sample_task->context.sample);
    if (sample_task->guesses_scheme) {
        context->scheme = g_steal_pointer(&sample_task->context.scheme);
        context->fit = sample_task->context.fit;
        workspace->state = context->scheme ? WORKSPACE_GUESSED : WORKSPACE_NO_SCHEME;
        g_autofree char *warnings = workspace->problem;
        workspace->problem = warnings ? g_strjoin("\n", warnings, sample_task->doubt, NULL)
                                      : g_strdup(sample_task->doubt);
    }
    gboolean changed = sample_task->guesses_scheme || has_other_columns(workspace);
    stop_sample_task(workspace);
    return changed;
}

static gboolean finish_opening(Workspace *workspace)
{
    Opening *opening = workspace->opening;
    if (!opening || !task_is_finished(opening->task))
        return FALSE;
    Context *context = &workspace->context;
    context_clear(context);
    if (!opening->request->scheme.names.last && opening->may_drop_scheme &&
        workspace->request->scheme.names.last)
        remove_scheme_options(workspace->request);
    *context = workspace_copy_context(&opening->context, workspace->request);
    context->regions = g_steal_pointer(&opening->context.regions);
    workspace->state = opening->state;
    workspace->failure = g_steal_pointer(&opening->failure);
    workspace->problem = opening->problem->len ? g_strdup(opening->problem->str) : NULL;
    if (!context->scheme && workspace->state < WORKSPACE_MISFIT)
        context->scheme = offline_scheme(workspace->request, NULL);
    workspace_watch(workspace, FALSE);
    monitor_update(&workspace->monitor);
    stop_opening(workspace);
    workspace->has_sampled = FALSE;
    /* A call table's columns are known. Under a rate cap, a sample would delay the user's queries.
     */
    if (workspace->state == WORKSPACE_GUESSING ||
        (!workspace_has_calls(workspace) && !workspace->request->shared.rate))
        workspace_start_sample(workspace);
    return TRUE;
}

gboolean workspace_update(Workspace *workspace)
{
    monitor_update(&workspace->monitor);
    follow_regions(workspace);
    return finish_opening(workspace) || finish_sample_task(workspace);
}

static Workspace *workspace_with(const Request *options)
{
    Workspace *workspace = g_new0(Workspace, 1);
    workspace->given = copy_options(options);
    workspace->request = copy_options(options);
    workspace->context.request = workspace->request;
    workspace->types = type_choices_new();
    return workspace;
}

Workspace *workspace_new(const Request *request, GError **error)
{
    g_autoptr(Workspace) workspace = workspace_with(request);
    g_autoptr(GTimeZone) zone = calendar_local_zone();
    workspace->at = g_strdup(OPTIONS_OF(request, PastOptions)->at);
    if (workspace->at && !past_parse_time(workspace->at, zone, 0, &(Span){0}, error))
        return NULL;
    if (!context_check_options(&workspace->context, error) ||
        !backend_check_target(request->shared.connect, error))
        return NULL;
    workspace->context.scheme = offline_scheme(request, error);
    if (!workspace->context.scheme)
        return NULL;
    workspace_open(workspace, NULL);
    return g_steal_pointer(&workspace);
}

Workspace *workspace_new_on(Source *source, const char *table)
{
    g_autoptr(Request) options = job_request(NULL);
    request_set_option(options, "connect", source->label);
    Workspace *workspace = workspace_with(options);
    workspace->context.source = source_ref(source);
    workspace_open(workspace, table);
    return workspace;
}

void workspace_free(Workspace *workspace)
{
    stop_opening(workspace);
    monitor_set_watch(&workspace->monitor, NULL);
    context_clear(&workspace->context);
    stop_sample_task(workspace);
    type_choices_free(workspace->types);
    request_free(workspace->given);
    request_free(workspace->request);
    g_free(workspace->problem);
    g_clear_error(&workspace->failure);
    g_free(workspace->at);
    g_free(workspace);
}

/* Starting with --write allows the commands whose purpose is to write. A command that can also just
 * read, such as rank, writes only if it is given --write itself. */
static gboolean always_writes(const Job *job)
{
    return job == &CREATE_JOB || job == &LOAD_JOB || job == &INDEX_JOB || job == &COPY_JOB;
}

Context workspace_context_for(const Workspace *workspace, Request *request)
{
    Context context = workspace_copy_context(&workspace->context, request);
    gboolean elsewhere = request->shared.connect != NULL;
    gboolean other_table = elsewhere || request->shared.table;
    gboolean other_scheme = request->scheme.names.last != NULL;
    gboolean other_connection = elsewhere;
    for (const Option *option = CONNECTION_OPTIONS; option->name; option++)
        other_connection |= request_as_typed(request, option) != NULL;
    Watch *watch = workspace->monitor.watch;
    if (watch && !other_connection && !request->metrics.url &&
        OPTIONS_OF(request, SamplingOptions)->delay == 0 &&
        (!other_table || !watch_table(watch) ||
         g_str_equal(watch_table(watch), request->shared.table)))
        context.watch = watch_ref(watch);
    if (other_connection)
        g_clear_pointer(&context.source, source_unref);
    if (other_table) {
        g_clear_pointer(&context.table, g_free);
        g_clear_pointer(&context.sample, row_sample_unref);
    }
    /* Nothing is written with the workspace's guess. `copy` makes its own where that is safe. */
    gboolean writes_guess = workspace->state == WORKSPACE_GUESSED &&
                            (always_writes(request->job) || request->write.allowed);
    if (other_table || other_scheme || request->scheme.settings.last || writes_guess) {
        g_clear_pointer(&context.scheme, scheme_unref);
        context.fit = (Fit){0};
    }
    /* A table that was empty may have filled since. */
    if (context.fit.verdict == FIT_UNTESTED)
        context.fit = (Fit){0};
    gboolean own_set = other_scheme && !request->scheme.settings.last;
    /* The scheme that was chosen for the open table says nothing about another one. */
    const Request *inherited = other_table ? workspace->given : workspace->request;

    gboolean writes_elsewhere = OPTIONS_OF(request, PairOptions)->to != NULL;
    gboolean may_write =
        request->write.allowed || (always_writes(request->job) && !writes_elsewhere);
    /* Another cluster gets none of this one's credentials, addresses or permission to write. */
    if (elsewhere) {
        request_inherit_for_other_cluster(request, workspace->request);
        if (!request->metrics.url && g_strcmp0(workspace->request->metrics.url, METRICS_OFF) == 0)
            request_set_option(request, "metrics", METRICS_OFF);
    } else {
        request_inherit_all(request, inherited, CONTEXT_OPTIONS);
        request_inherit_all(request, inherited, CONNECTION_OPTIONS);
    }
    if (!may_write)
        request_remove_option(request, "write");
    if (own_set)
        request_remove_option(request, "set");
    return context;
}
