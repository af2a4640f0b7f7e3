#include "tui/state/job_rows.h"

#include "jobs/following/follow.h"

enum {
    WINDOW = 10000,
    READ_AHEAD = 400,
};

static Run *start(const JobRows *rows, RunOptions options)
{
    g_auto(Context) context = workspace_copy_context(&rows->base, rows->request);
    options.types = (const char *const *)rows->types;
    options.hides_key = rows->hides_key;
    options.keeps_cells = rows->keeps_cells;
    return run_start(&context, &options);
}

static void read_from(JobRows *rows, guint64 row, guint64 wanted)
{
    g_clear_pointer(&rows->reader, run_free);
    rows->reader = start(rows, (RunOptions){.skip = row, .wanted = wanted});
}

static void empty_window(JobRows *rows, guint64 first)
{
    rows->first = first;
    g_ptr_array_set_size(rows->list->items, 0);
    list_refresh(rows->list);
}

static void stop_runs(JobRows *rows)
{
    g_clear_pointer(&rows->whole, run_free);
    g_clear_pointer(&rows->reader, run_free);
}

static void run_from_start(JobRows *rows, Bill *bill)
{
    guint64 reach = rows->first ? 0 : rows->list->items->len;
    stop_runs(rows);
    empty_window(rows, 0);
    rows->to_end = rows->follows;
    if (rows->follows)
        rows->whole = start(rows, (RunOptions){.wanted = G_MAXUINT64, .bill = bill});
    else if (bill || rows->runs_once)
        rows->whole =
            start(rows, (RunOptions){.wanted = WINDOW, .never_waits = TRUE, .bill = bill});
    else
        read_from(rows, 0, MAX(reach, READ_AHEAD));
}

gboolean job_rows_reload(JobRows *rows, Bill *bill)
{
    if (rows->writes)
        g_clear_pointer(&bill, bill_free);
    else
        run_from_start(rows, bill);
    return !rows->writes;
}

static gboolean writes_a_file(const Request *request)
{
    const Job *job = request->job;
    for (const Option *option = job->options; option && option->name; option++)
        if ((option->is_output || g_str_equal(option->name, "save")) &&
            request_as_typed(request, option))
            return TRUE;
    return request->shared.output || (job->argument_kind == WORD_PATH && !job->reads_argument);
}

/* A file gets exactly what the command line would write, so no types are added for it. */
static gboolean takes_types(const Request *request)
{
    return job_takes(request->job, "as") && !request->shared.output;
}

static void choose_types(JobRows *rows, const Workspace *workspace)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autoptr(GString) word = g_string_new(NULL);
    const GPtrArray *chosen = workspace->types->items;
    if (rows->guesses_types)
        g_strv_builder_add(builder, "auto");
    for (guint i = 0; rows->on_open_table && i < chosen->len; i++) {
        const TypeChoice *choice = chosen->pdata[i];
        g_autofree char *type = cell_type_name(choice->type);
        column_pattern_append(g_string_truncate(word, 0), choice->pattern);
        g_string_append_printf(word, "=%s", type);
        g_strv_builder_add(builder, word->str);
    }
    g_strfreev(rows->types);
    rows->types = g_strv_builder_end(builder);
    rows->types_version = workspace->types_version;
}

JobRows *job_rows_new(const Workspace *workspace, Request *request, JobRowsOptions options)
{
    JobRows *rows = g_new0(JobRows, 1);
    rows->list = list_new();
    rows->request = request;
    rows->hides_key = options.hides_key;
    rows->keeps_cells = options.keeps_cells;
    rows->on_open_table = !request->shared.connect && !request->shared.table;
    rows->base = workspace_context_for(workspace, request);
    rows->writes = request->write.allowed || writes_a_file(request);
    rows->follows = follow_is_asked(request);
    rows->runs_once = rows->follows || rows->writes || request->job->lists_faults;
    /* If the workspace's sample failed or was left out, the job takes none either. */
    gboolean may_sample =
        !options.takes_no_sample && (!rows->on_open_table || workspace->sample_task);
    rows->guesses_types = rows->base.sample || may_sample;
    rows->types_version = workspace->types_version;
    if (takes_types(request))
        choose_types(rows, workspace);
    run_from_start(rows, options.bill);
    return rows;
}

void job_rows_follow_types(JobRows *rows, const Workspace *workspace)
{
    if (rows->types && rows->on_open_table && rows->types_version != workspace->types_version) {
        choose_types(rows, workspace);
        if (!job_rows_reload(rows, NULL))
            return;
        /* With other types, the job may give other columns. */
        g_array_set_size(rows->list->columns, 0);
        rows->list->sort_column = -1;
    }
}

void job_rows_follow_sample(JobRows *rows, const Workspace *workspace)
{
    if (rows->guesses_types || !rows->on_open_table || !workspace->context.sample)
        return;
    rows->guesses_types = TRUE;
    rows->base.sample = row_sample_ref(workspace->context.sample);
    choose_types(rows, workspace);
    job_rows_reload(rows, NULL);
}

const char *job_rows_option(const JobRows *rows, const char *name)
{
    const char *const *texts =
        request_as_typed(rows->request, request_find_option(rows->request, name));
    return texts ? texts[g_strv_length((char **)texts) - 1] : NULL;
}

void job_rows_free(JobRows *rows)
{
    stop_runs(rows);
    context_clear(&rows->base);
    request_free(rows->request);
    g_strfreev(rows->types);
    list_free(rows->list);
    g_free(rows);
}

const RunReport *job_rows_report(const JobRows *rows)
{
    return run_report(rows->whole ? rows->whole : rows->reader);
}

/* How many rows the cursor needs to have been read. */
static guint64 rows_needed(const JobRows *rows)
{
    const List *list = rows->list;
    if (list_is_rearranged(list))
        return rows->first + WINDOW;
    return rows->to_end ? G_MAXUINT64 : rows->first + list->cursor + READ_AHEAD;
}

static gboolean is_reading(const Run *run)
{
    return run && !run_report(run)->finished && !run_report(run)->waiting;
}

/* A job cannot go backwards, so it is run again to reach earlier rows. */
static void follow_cursor(JobRows *rows)
{
    guint64 end = rows->first + rows->list->items->len;
    if (rows->first && end > rows->first && rows->list->cursor == 0 && !is_reading(rows->reader) &&
        !list_is_rearranged(rows->list)) {
        guint64 row = rows->first;
        empty_window(rows, row - MIN(row, WINDOW / 2));
        read_from(rows, rows->first, row + READ_AHEAD);
    } else if (rows->reader && rows_needed(rows) > end) {
        if (run_report(rows->reader)->waiting)
            run_want(rows->reader, MAX(rows_needed(rows), end + READ_AHEAD));
    } else if (!rows->reader && rows_needed(rows) > end && job_rows_report(rows)->rows > end) {
        read_from(rows, end, rows_needed(rows));
    }
}

gboolean job_rows_update(JobRows *rows)
{
    List *list = rows->list;
    gboolean changed = rows->whole && run_collect(rows->whole, rows->reader ? NULL : list);
    changed |= rows->reader && run_collect(rows->reader, list);
    if (list->items->len > WINDOW) {
        guint excess = list->items->len - WINDOW;
        g_ptr_array_remove_range(list->items, 0, excess);
        rows->first += excess;
    }
    if (changed)
        list_refresh(list);
    if (rows->to_end && !list_is_rearranged(list))
        list_act(list, ACTION_LAST);
    if (rows->follows)
        run_want(rows->whole, G_MAXUINT64); /* it waits while too many items are not collected */
    if (!rows->runs_once)
        follow_cursor(rows);
    return changed;
}

gboolean job_rows_is_busy(const JobRows *rows)
{
    return is_reading(rows->whole) || is_reading(rows->reader);
}

gboolean job_rows_cancel(JobRows *rows)
{
    if (!job_rows_is_busy(rows) || job_rows_report(rows)->cancelling)
        return FALSE;
    if (rows->whole)
        run_cancel(rows->whole);
    if (rows->reader)
        run_cancel(rows->reader);
    return TRUE;
}

gboolean job_rows_act(JobRows *rows, Action action)
{
    if (!list_act(rows->list, action))
        return FALSE;
    if (rows->to_end && action != ACTION_LAST && rows->reader)
        run_want(rows->reader, 0);
    rows->to_end = action == ACTION_LAST;
    if (action == ACTION_FIRST && rows->first && !rows->follows &&
        !list_is_rearranged(rows->list)) {
        list_set_anchor(rows->list, NULL);
        empty_window(rows, 0);
        read_from(rows, 0, READ_AHEAD);
    }
    return TRUE;
}
