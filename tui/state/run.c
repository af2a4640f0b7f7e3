#include "tui/state/run.h"

#include "base/format.h"
#include "base/lock.h"
#include "base/task.h"
#include "base/used_files.h"
#include "jobs/core/named_files.h"
#include "jobs/output/grid.h"
#include "jobs/output/printer.h"
#include "jobs/reading/column_types.h"
#include "jobs/reading/options.h"
#include "tui/state/item_values.h"

enum {
    MAX_CELL = 4096,           /* bytes of a cell's text that are kept for the screen */
    MAX_CELL_BYTES = 64 << 20, /* of all the cells that are kept whole */
    MAX_FINDINGS = 16 << 10,
    MAX_WAITING = 20000, /* items that the screen has not collected */
};

struct Run {
    Sink sink;
    Context context;
    Request *request;
    Task *task;
    gint64 started;
    guint64 skip;
    gboolean never_waits;
    gboolean keeps_cells;
    gboolean hides_key;
    gboolean added_types;
    gsize cell_bytes;
    RunReport report; /* the main thread's copy of `live` */

    GMutex lock; /* guards all below */
    GCond changed;
    guint64 wanted;
    gboolean cancelled;
    Grid *grid;
    GPtrArray *items;
    RunReport live;
    gboolean dirty;
};

static gboolean has_guess(const CellReader *types)
{
    for (guint i = 0; types && i < types->choices->items->len; i++) {
        const TypeChoice *choice = types->choices->items->pdata[i];
        if (choice->by == CHOSEN_BY_GUESS && !cell_type_is_plain(choice->type) &&
            cell_reader_choice(types, choice->pattern.name) == choice)
            return TRUE;
    }
    return FALSE;
}

static void prefer_fields(const Grid *grid)
{
    grid_column(grid, 0)->minor = TRUE;
    for (int i = 1; i <= grid->heading.scheme->field_count; i++)
        grid_column(grid, (guint)i)->minor = FALSE;
}

static void begin(Sink *sink, const Heading *heading)
{
    Run *run = (Run *)sink;
    LOCK_FOR_SCOPE(&run->lock);
    run->grid = grid_new(run->request, heading, GRID_LINE_PER_ROW);
    if (run->hides_key && heading->scheme)
        prefer_fields(run->grid);
    run->live.bare = heading->bare;
    run->live.noun = heading->noun;
    run->live.types_guessed = has_guess(heading->types);
    GTimeZone *zone = run->context.scheme ? run->context.scheme->zone : NULL;
    zone = heading->types ? heading->types->zone : zone;
    run->live.zone = zone ? g_time_zone_ref(zone) : g_time_zone_new_utc();
}

static void add_cell(Run *run, const Datum *data)
{
    CellReader *types = run->grid->heading.types;
    while (data->type != DATUM_CELL)
        data++;
    cell_reader_read(types, data->bytes, data->cell); /* which counts the misfits */
    run->cell_bytes += data->cell->value.length;
    ListItem *item = list_item_new(run->live.rows, NULL);
    item->values =
        item_cell_copy(data->cell, run->cell_bytes > MAX_CELL_BYTES ? MAX_CELL : G_MAXSIZE,
                       cell_reader_choice(types, data->cell->column));
    g_ptr_array_add(run->items, item);
}

static void add_items(Run *run, const Datum *data)
{
    Grid *grid = run->grid;
    guint first = run->items->len;
    grid_fill(grid, data, 0);
    if (grid->heading.bare) {
        g_auto(GStrv) lines = g_strsplit(grid_column(grid, 0)->text->str, "\n", -1);
        for (char **line = lines; *line; line++)
            g_ptr_array_add(run->items,
                            list_item_new(run->live.rows, g_strdupv((char *[]){*line, NULL})));
        if (run->items->len > first)
            ((ListItem *)run->items->pdata[first])->values =
                item_values_copy(grid->heading.columns, data);
        return;
    }
    GStrv cells = g_new0(char *, grid->columns->len + 1);
    for (guint i = 0; i < grid->columns->len; i++) {
        const GridColumn *column = grid_column(grid, i);
        const char *text = column->is_null ? "-" : column->text->str;
        /* The first column may be a key, which Y copies whole. */
        cells[i] = i && column->text->len > MAX_CELL ? g_strdup_printf("%.*s...", MAX_CELL, text)
                                                     : g_strdup(text);
    }
    ListItem *item = list_item_new(run->live.rows, cells);
    item->values = item_values_copy(grid->heading.columns, data);
    g_ptr_array_add(run->items, item);
}

static void add_to_bill(Run *run, const Datum *data)
{
    for (const JobColumn *column = run->grid->heading.columns; column->name; column++, data++) {
        if (column->kind != COLUMN_FIELDS)
            continue;
        const Value *time = record_get(data->record, run->context.scheme->time_field);
        bill_add(run->live.bill, data->record);
        if (time) {
            run->live.last_time = (Span){time->low, time->high};
            run->live.has_time = TRUE;
        }
    }
}

static gboolean must_wait(const Run *run)
{
    return !run->never_waits && (run->live.rows >= run->wanted || run->items->len >= MAX_WAITING) &&
           !run->cancelled;
}

static gboolean take_row(Sink *sink, const Datum *data, GError **error)
{
    Run *run = (Run *)sink;
    LOCK_FOR_SCOPE(&run->lock);
    g_string_truncate(run->live.retry_reason, 0);
    /* A line has room for no more than the first part of a very wide row. */
    if (sink->in_row)
        return !g_cancellable_set_error_if_cancelled(run->context.cancellable, error);
    run->dirty = TRUE;
    while ((run->live.waiting = must_wait(run))) {
        gint64 since = g_get_monotonic_time();
        g_main_context_wakeup(NULL);
        g_cond_wait(&run->changed, &run->lock);
        run->started += g_get_monotonic_time() - since;
    }
    gboolean is_wanted = run->live.rows >= run->skip && run->live.rows < run->wanted;
    if (is_wanted && run->keeps_cells)
        add_cell(run, data);
    else if (is_wanted)
        add_items(run, data);
    /* A write may replace a row that the bill has counted. */
    if (run->live.bill && !run->live.follows)
        add_to_bill(run, data);
    if (sink->worst < FINDING_WARN)
        run->live.first_fault++;
    run->live.rows++;
    run->dirty = TRUE;
    return !g_cancellable_set_error_if_cancelled(run->context.cancellable, error);
}

static void add_line(Run *run, const char *text)
{
    if (run->live.findings->len < MAX_FINDINGS)
        g_string_append_printf(run->live.findings, "%s%s", run->live.findings->len ? "\n" : "",
                               text);
    run->dirty = TRUE;
}

static void take_finding(Sink *sink, const Finding *finding)
{
    Run *run = (Run *)sink;
    LOCK_FOR_SCOPE(&run->lock);
    run->live.worst = sink->worst;
    if (g_str_equal(finding->check, CHECK_RETRYING)) {
        g_string_assign(run->live.retry_reason, finding->text);
        run->dirty = TRUE;
        return;
    }
    /* The title says that types are guessed, and the user did not name these columns here. */
    if (run->added_types && (g_str_equal(finding->check, CHECK_TYPES_GUESSED) ||
                             g_str_equal(finding->check, CHECK_COLUMN_NOT_SEEN)))
        return;
    run->live.limited |= g_str_equal(finding->check, CHECK_MORE_ROWS);
    add_line(run, finding->text);
}

static void take_progress(Sink *sink, double done, const char *text)
{
    Run *run = (Run *)sink;
    LOCK_FOR_SCOPE(&run->lock);
    g_snprintf(run->live.progress, sizeof run->live.progress, "%s%s%s",
               done >= 0 ? format_share(MIN(done, 1)).text : "", done >= 0 ? ", " : "", text);
    g_string_truncate(run->live.retry_reason, 0);
    run->dirty = TRUE;
}

static gboolean await_rows(Sink *sink, GError **error)
{
    Run *run = (Run *)sink;
    LOCK_FOR_SCOPE(&run->lock);
    run->dirty |= !run->live.follows;
    run->live.follows = TRUE;
    return !g_cancellable_set_error_if_cancelled(run->context.cancellable, error);
}

static void work(gpointer data, GCancellable *cancellable)
{
    Run *run = data;
    run->context.cancellable = g_object_ref(cancellable);
    g_autoptr(GError) error = NULL;
    used_files_begin_command();
    JobStatus status = JOB_BAD_INPUT;
    if (named_files_add(run->request, &error))
        status = run->request->shared.output ? printer_run(&run->context, &run->sink, &error)
                                             : job_run(&run->context, &run->sink, &error);
    used_files_end_command();
    LOCK_FOR_SCOPE(&run->lock);
    if (error && run->live.findings->len >= MAX_FINDINGS)
        g_string_truncate(run->live.findings, 0);
    if (error && status != JOB_CANCELLED)
        add_line(run, error->message);
    run->live.status = status;
    run->live.failed = error != NULL;
    run->live.microseconds = g_get_monotonic_time() - run->started;
    run->live.finished = run->dirty = TRUE;
}

static void copy_report(RunReport *to, const RunReport *from)
{
    GString *findings = g_string_assign(to->findings, from->findings->str);
    GString *retry_reason = g_string_assign(to->retry_reason, from->retry_reason->str);
    g_clear_pointer(&to->bill, bill_free);
    *to = *from;
    to->retry_reason = retry_reason;
    to->findings = findings;
    to->bill = from->bill ? bill_copy(from->bill) : NULL;
}

static void clear_report(RunReport *report)
{
    g_string_free(report->findings, TRUE);
    g_string_free(report->retry_reason, TRUE);
    g_clear_pointer(&report->bill, bill_free);
}

static void free_run(gpointer data)
{
    Run *run = data;
    g_clear_pointer(&run->live.zone, g_time_zone_unref);
    clear_report(&run->report);
    clear_report(&run->live);
    g_clear_pointer(&run->grid, grid_free);
    g_ptr_array_unref(run->items);
    context_clear(&run->context);
    request_free(run->request);
    g_cond_clear(&run->changed);
    g_mutex_clear(&run->lock);
    g_free(run);
}

/* `types` go before the request's own, which overrule them. */
static Request *copy_request(const Request *request, const char *const *types)
{
    Request *copy = job_request(request->job);
    for (const char *const *word = types; word && *word; word++)
        request_set_option(copy, "as", *word);
    for (const char *const *word = OPTIONS_OF(request, ReadOptions)->types.all;
         types && word && *word; word++)
        request_set_option(copy, "as", *word);
    for (const Option *const *options = COMMON_OPTIONS; *options; options++)
        request_inherit_all(copy, request, *options);
    if (request->own_options)
        request_inherit_all(copy, request, request->own_options);
    for (const char *const *word = request_arguments(request); *word; word++)
        request_add_argument(copy, *word);
    return copy;
}

Run *run_start(Context *context, const RunOptions *options)
{
    Run *run = g_new(Run, 1);
    *run = (Run){.sink = {.begin = begin,
                          .row = take_row,
                          .finding = take_finding,
                          .progress = take_progress,
                          .await_rows = await_rows,
                          .opens_rows = TRUE},
                 .context = *context,
                 .started = g_get_monotonic_time(),
                 .skip = options->skip,
                 .never_waits = options->never_waits,
                 .keeps_cells = options->keeps_cells,
                 .hides_key = options->hides_key,
                 .added_types = options->types != NULL,
                 .report = {.findings = g_string_new(NULL), .retry_reason = g_string_new(NULL)},
                 .wanted = options->wanted,
                 .items = g_ptr_array_new_with_free_func(list_item_free),
                 .live = {.findings = g_string_new(NULL),
                          .retry_reason = g_string_new(NULL),
                          .bill = options->bill}};
    *context = (Context){0};
    run->context.request = run->request = copy_request(run->context.request, options->types);
    copy_report(&run->report, &run->live);
    g_mutex_init(&run->lock);
    g_cond_init(&run->changed);
    run->task = task_start(work, run, free_run);
    return run;
}

void run_cancel(Run *run)
{
    task_cancel(run->task);
    LOCK_FOR_SCOPE(&run->lock);
    run->cancelled = run->dirty = TRUE;
    g_cond_signal(&run->changed);
}

void run_free(Run *run)
{
    run_cancel(run);
    task_release(run->task);
}

void run_want(Run *run, guint64 wanted)
{
    LOCK_FOR_SCOPE(&run->lock);
    run->wanted = wanted;
    if (run->live.waiting && !must_wait(run)) {
        run->live.waiting = run->report.waiting = FALSE;
        g_cond_signal(&run->changed);
    }
}

static void copy_columns(const Grid *grid, List *list)
{
    for (guint i = 0; i < grid->columns->len; i++) {
        const GridColumn *column = grid_column(grid, i);
        if (list->columns->len == i)
            list_add_column(list, column->title, column->minor, FALSE);
        list_column(list, i)->to_right |= column->is_number;
    }
}

gboolean run_collect(Run *run, List *list)
{
    LOCK_FOR_SCOPE(&run->lock);
    if (!run->dirty)
        return FALSE;
    run->dirty = FALSE;
    copy_report(&run->report, &run->live);
    run->report.cancelling = run->cancelled && !run->live.finished;
    if (list && run->items->len) {
        if (!run->keeps_cells)
            copy_columns(run->grid, list);
        g_ptr_array_extend_and_steal(list->items, run->items);
        run->items = g_ptr_array_new_with_free_func(list_item_free);
    }
    g_ptr_array_set_size(run->items, 0);
    return TRUE;
}

const RunReport *run_report(const Run *run)
{
    return &run->report;
}
