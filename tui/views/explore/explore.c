#include "tui/views/explore/explore.h"

#include "base/escape.h"
#include "jobs/commands/commands.h"
#include "jobs/known_writers/fetch_names.h"
#include "keys/query/typed.h"
#include "tui/state/item_values.h"
#include "tui/views/explore/draw.h"
#include "tui/views/explore/hints.h"
#include "tui/views/explore/overview.h"
#include "tui/views/explore/regions.h"
#include "tui/views/results/results.h"

const char *explore_line(const View *view)
{
    return ((const Explore *)view)->preview->line;
}

gboolean explore_has_period(const View *view)
{
    const Query *query = ((const Explore *)view)->preview->query;
    return query && query->has_period;
}

void explore_add_query(const View *view, Request *request)
{
    const QueryPreview *preview = ((const Explore *)view)->preview;
    g_auto(GStrv) words = preview->query ? query_arguments(preview->scheme, preview->query) : NULL;
    for (char **word = words; word && *word; word++)
        request_add_argument(request, *word);
}

/* Keeps the key pane on the month that is selected. */
static void follow_month(Explore *explore)
{
    const ListItem *item = list_selected(explore->months);
    g_autoptr(QueryPreview) before = g_steal_pointer(&explore->month);
    if (item) {
        const GArray *months = explore_bill(explore)->months;
        explore->month = query_preview_for_month(
            explore->preview, g_array_index(months, BillMonth, item->index).span);
    }
    if (explore->month && !(before && query_preview_equal(before, explore->month)))
        explore_mark_regions(explore);
}

static void start_if_due(Explore *explore)
{
    const Workspace *workspace = explore->view.app->workspace;
    const QueryPreview *preview = explore->preview;
    if (explore->rows || workspace->state == WORKSPACE_OPENING || !workspace->context.regions ||
        !query_preview_is_bounded(preview) ||
        !(explore->entered || query_preview_runs_at_once(preview)))
        return;
    Request *request = job_request(&LOOKUP_JOB);
    explore_add_query(&explore->view, request);
    if (explore->follows)
        request_set_option(request, "follow", "");
    explore->rows =
        job_rows_new(workspace, request,
                     (JobRowsOptions){.bill = bill_copy(explore->bill), .takes_no_sample = TRUE});
    explore_fill_months(explore);
}

static void drop_query(Explore *explore)
{
    g_clear_pointer(&explore->rows, job_rows_free);
    g_clear_pointer(&explore->bill, bill_free);
    g_clear_pointer(&explore->month, query_preview_free);
    g_clear_pointer(&explore->preview, query_preview_free);
}

/* Replaces the query, and drops the rows of the previous one. */
static void set_query(Explore *explore, QueryPreview *preview)
{
    drop_query(explore);
    g_clear_pointer(&explore->months->filter, g_free);
    explore->preview = preview;
    if (preview->query)
        explore->bill = bill_new(preview->scheme, &preview->query->record);
    explore_fill_months(explore);
    explore_mark_regions(explore);
}

static Pane answer_pane(const Explore *explore)
{
    if (!explore->preview->plan)
        return overview_is_shown(explore) ? PANE_ROWS : PANE_REGIONS;
    return query_preview_spans_months(explore->preview) ? PANE_MONTHS : PANE_ROWS;
}

gboolean explore_has_key(const View *view)
{
    const QueryPreview *preview = ((const Explore *)view)->preview;
    return preview->query ? preview->query->key.length > 0 : !preview->scheme && *preview->line;
}

/* Without a scheme, the line can only be a row key. */
void explore_open_key(View *view)
{
    const QueryPreview *preview = ((const Explore *)view)->preview;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    g_autoptr(GError) error = NULL;
    Bytes key = preview->query ? preview->query->key : BYTES_NONE;
    if (key.length || escape_parse(arena, preview->line, &key, &error))
        results_open_row(view->app, NULL, key);
    else
        app_say(view->app, STYLE_BAD, "%s", error->message);
}

void explore_set_line(View *view, const char *line, gboolean entered)
{
    Explore *explore = (Explore *)view;
    g_autoptr(QueryPreview) preview = query_preview_new(explore_context(explore)->scheme, line);
    gboolean same = query_preview_equal(preview, explore->preview);
    /* Enter tries a failed query again. */
    if (same && entered && explore->rows && job_rows_report(explore->rows)->failed)
        same = FALSE;
    if (same) {
        query_preview_free(explore->preview);
        explore->preview = g_steal_pointer(&preview);
    } else {
        g_clear_pointer(&explore->wider_line, g_free);
        list_set_anchor(explore->months, NULL);
        explore->months->cursor = 0;
        explore->entered = explore->follows = FALSE;
        set_query(explore, g_steal_pointer(&preview));
    }
    explore->entered |= entered;
    explore->letters_are_keys &= view->app->prompt != PROMPT_FOR_QUERY;
    explore->focus = answer_pane(explore);
}

/* The query stays when the table changes. */
static void reset(View *view)
{
    Explore *explore = (Explore *)view;
    QueryPreview *preview =
        query_preview_new(explore_context(explore)->scheme, explore->preview->line);
    g_autofree char *anchor = explore->rows ? g_strdup(explore->rows->list->anchor) : NULL;
    g_autofree char *region = g_strdup(explore->regions->anchor);
    overview_clear(explore);
    explore_fill_regions(explore);
    set_query(explore, preview);
    /* Each cursor goes back to its item. */
    if (region) {
        list_set_anchor(explore->regions, region);
        list_refresh(explore->regions);
    }
    start_if_due(explore);
    if (explore->rows)
        list_set_anchor(explore->rows->list, anchor);
    if (view->app->workspace->state == WORKSPACE_OPENING)
        explore->focus_chosen = explore->letters_are_keys = FALSE;
    if (explore->focus > PANE_KEY || !explore->focus_chosen)
        explore->focus = answer_pane(explore);
}

static gboolean offers(const View *view, Action action)
{
    const Explore *explore = (const Explore *)view;
    const RunReport *report = explore->rows ? job_rows_report(explore->rows) : NULL;
    gboolean is_empty = report && report->finished && report->status == JOB_NOTHING;
    WorkspaceState state = view->app->workspace->state;
    switch (action) {
    case ACTION_DETECT:
        return state == WORKSPACE_MISFIT || state == WORKSPACE_NO_SCHEME;
    case ACTION_KEEP:
        return state == WORKSPACE_GUESSED;
    case ACTION_VALUE_VIEW:
        return explore->focus == PANE_COLUMNS;
    case ACTION_WHY:
        return is_empty;
    case ACTION_OPEN:
        return !is_empty || explore->focus != PANE_ROWS;
    case ACTION_FOLLOW:
        return query_preview_is_bounded(explore->preview);
    case ACTION_TYPE:
        return !explore->preview->query && !overview_is_shown(explore) &&
               !explore_takes_letters(explore);
    case ACTION_EARLIER:
        return explore_has_period(view);
    default:
        return TRUE;
    }
}

static void fetch_ids(gpointer data, GCancellable *cancellable)
{
    NameFetch *fetch = data;
    g_auto(GStrv) words = typed_words(fetch->line);
    fetch_ids_for_words(fetch->source, fetch->scheme, (const char *const *)words, cancellable,
                        &fetch->failure);
}

static void free_fetch(gpointer data)
{
    NameFetch *fetch = data;
    g_clear_pointer(&fetch->source, source_unref);
    scheme_unref(fetch->scheme);
    g_free(fetch->line);
    g_clear_error(&fetch->failure);
    g_free(fetch);
}

/* `source` may be NULL. The caller owns the result. */
static NameFetch *name_fetch_start(Source *source, Scheme *scheme, const char *line)
{
    NameFetch *fetch = g_new(NameFetch, 1);
    *fetch = (NameFetch){.source = source ? source_ref(source) : NULL,
                         .scheme = scheme_ref(scheme),
                         .line = g_strdup(line)};
    fetch->task = task_start(fetch_ids, fetch, free_fetch);
    return fetch;
}

/* Cancels it, and returns at once. */
static void name_fetch_free(NameFetch *fetch)
{
    task_release(fetch->task);
}

/* A line that cannot be read may have names whose ids are not cached. TRUE while they are fetched.
 */
static gboolean follow_names(Explore *explore)
{
    const QueryPreview *preview = explore->preview;
    if (explore->names && (explore->names->scheme != preview->scheme ||
                           !g_str_equal(explore->names->line, preview->line)))
        g_clear_pointer(&explore->names, name_fetch_free);
    if (!explore->names && preview->error && preview->scheme->names)
        explore->names =
            name_fetch_start(explore_context(explore)->source, preview->scheme, preview->line);
    if (explore->names && !explore->names->is_done && task_is_finished(explore->names->task)) {
        explore->names->is_done = TRUE;
        g_autofree char *line = g_strdup(preview->line);
        explore_set_line(&explore->view, line, explore->entered);
    }
    return explore->names && !explore->names->is_done;
}

static gboolean update(View *view)
{
    Explore *explore = (Explore *)view;
    const Workspace *workspace = view->app->workspace;
    gboolean fetches_names = follow_names(explore);
    const Query *query = explore->preview->query;
    for (ViewKey *key = explore->keys; query && query->has_period && key->action; key++)
        if (key->action == ACTION_EARLIER)
            key->word = period_kind(&query->period);
    if (explore->rows && explore->rows->types_version != workspace->types_version)
        reset(view);
    start_if_due(explore);
    if (explore->rows && job_rows_update(explore->rows))
        explore_fill_months(explore);
    follow_month(explore);
    return overview_update(explore) || fetches_names ||
           (explore->rows && job_rows_is_busy(explore->rows));
}

/* What fills the pane of rows, or NULL. */
static JobRows *shown_rows(const Explore *explore)
{
    return overview_is_shown(explore) ? explore->first_rows : explore->rows;
}

static List *focused_list(View *view)
{
    const Explore *explore = (const Explore *)view;
    const JobRows *rows = shown_rows(explore);
    List *const lists[PANE_COUNT] = {[PANE_REGIONS] = explore->regions,
                                     [PANE_MONTHS] = explore->months,
                                     [PANE_COLUMNS] = explore->columns,
                                     [PANE_ROWS] = rows ? rows->list : NULL};
    return lists[explore->focus];
}

static gboolean has_pane(const Explore *explore, Pane pane)
{
    if (pane == PANE_MONTHS)
        return query_preview_spans_months(explore->preview);
    if (overview_is_shown(explore))
        return pane != PANE_KEY && (pane != PANE_COLUMNS || explore->columns->items->len > 0);
    return pane != PANE_COLUMNS;
}

static void move_focus(Explore *explore, guint step)
{
    do
        explore->focus = (explore->focus + step) % PANE_COUNT;
    while (!has_pane(explore, explore->focus));
}

static void open_month(Explore *explore)
{
    char *wider = g_strdup(explore->preview->line);
    g_autofree char *line = g_strdup(explore->month->line);
    explore_set_line(&explore->view, line, TRUE);
    g_free(explore->wider_line);
    explore->wider_line = wider;
}

static void close_month(Explore *explore)
{
    g_autofree char *line = g_steal_pointer(&explore->wider_line);
    const Bill *bill = explore->bill;
    g_autofree char *month = bill_month_name(bill, &g_array_index(bill->months, BillMonth, 0));
    explore_set_line(&explore->view, line, TRUE);
    list_set_anchor(explore->months, month);
    list_refresh(explore->months);
}

static void open_selected(Explore *explore)
{
    const List *list = focused_list(&explore->view);
    const ListItem *item = list ? list_selected(list) : NULL;
    follow_month(explore);
    if (explore->focus == PANE_REGIONS && item) {
        const Region *region = regions_at(explore->region_lines.regions, (guint)item->index);
        g_autofree char *title = g_strdup_printf("region %u", (guint)item->index);
        results_open_range(explore->view.app, NULL, region->start, region->end, title);
    } else if (explore->focus == PANE_COLUMNS) {
        overview_open_example(explore);
    } else if (explore->focus == PANE_ROWS && item) {
        results_open_row(explore->view.app, NULL, item_value(item, "key").bytes);
    } else if (explore->focus == PANE_MONTHS && explore->month && explore->rows &&
               explore->month->query) {
        open_month(explore);
    } else {
        explore->entered = TRUE;
    }
}

static void step_period(Explore *explore, int direction)
{
    g_autofree char *line = query_preview_step(explore->preview, direction);
    if (line)
        explore_set_line(&explore->view, line, explore->entered);
    else if (!explore_has_period(&explore->view))
        app_say(explore->view.app, STYLE_PLAIN,
                "This query has no period. [ and ] work on a query with a day, a month or a year.");
}

/* Without a scheme the line is a row key, which can begin with any letter. */
static gboolean takes_letter(const View *view, char letter)
{
    const Explore *explore = (const Explore *)view;
    gboolean returns_to_lesson = view->app->exercise && action_for(letter) == ACTION_LESSON;
    const Scheme *scheme = explore_context(explore)->scheme;
    return !explore->letters_are_keys && !returns_to_lesson &&
           view->app->workspace->state >= WORKSPACE_MISFIT &&
           (!scheme || query_may_begin_with(scheme, letter));
}

static void go_back(Explore *explore)
{
    gboolean took_letters = explore_takes_letters(explore);
    explore->letters_are_keys |= took_letters;
    explore->follows = FALSE;
    if ((explore->rows && job_rows_cancel(explore->rows)) || took_letters)
        return;
    if (explore->wider_line)
        close_month(explore);
    else
        explore->focus = PANE_REGIONS;
}

static void cycle_type(Explore *explore)
{
    if (explore->focus == PANE_COLUMNS)
        overview_cycle_type(explore);
    else
        app_say(explore->view.app, STYLE_PLAIN,
                "Select a column first: open a row, or go to the list of columns.");
}

/* The query is run again when the following stops too, so that the bill counts the new rows. */
static void toggle_following(Explore *explore)
{
    const RunReport *report = explore->rows ? job_rows_report(explore->rows) : NULL;
    if (!offers(&explore->view, ACTION_FOLLOW)) {
        app_say(explore->view.app, STYLE_PLAIN,
                "Type a query first. Then F shows its new rows as they are written. For a range of "
                "keys, use `:scan --follow`.");
        return;
    }
    explore->follows = !explore->follows || (report && report->finished);
    explore->entered = TRUE;
    explore->focus = PANE_ROWS;
    g_clear_pointer(&explore->rows, job_rows_free);
}

static gboolean copy_command(Explore *explore)
{
    g_autofree char *command = explore_shell_command(explore, TRUE);
    if (command)
        app_copy(explore->view.app, command);
    return command != NULL;
}

static gboolean act(View *view, Action action)
{
    Explore *explore = (Explore *)view;
    explore->focus_chosen = TRUE;
    if (action == ACTION_KEEP)
        overview_save_guess(view->app);
    else if (action == ACTION_VALUE_VIEW)
        cycle_type(explore);
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        move_focus(explore, action == ACTION_RIGHT ? 1 : PANE_COUNT - 1);
    else if (action == ACTION_EARLIER || action == ACTION_LATER)
        step_period(explore, action == ACTION_LATER ? 1 : -1);
    else if (action == ACTION_OPEN)
        open_selected(explore);
    else if (action == ACTION_BACK)
        go_back(explore);
    else if (action == ACTION_RELOAD)
        workspace_open(view->app->workspace, NULL);
    else if (action == ACTION_FOLLOW)
        toggle_following(explore);
    else if (action == ACTION_COPY)
        return copy_command(explore);
    else
        return explore->focus == PANE_ROWS && shown_rows(explore) &&
               job_rows_act(shown_rows(explore), action);
    return TRUE;
}

static void click(View *view, int y, int x)
{
    Explore *explore = (Explore *)view;
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        if (rect_contains(explore->areas[pane], y, x))
            explore->focus = pane;
    if (focused_list(view))
        list_click(focused_list(view), y, x);
}

static void clear(View *view)
{
    Explore *explore = (Explore *)view;
    drop_query(explore);
    g_clear_pointer(&explore->names, name_fetch_free);
    explore_clear_regions(explore);
    list_free(explore->regions);
    overview_clear(explore);
    list_free(explore->columns);
    g_free(explore->keys);
    list_free(explore->months);
    g_free(explore->wider_line);
}

static const ViewOps EXPLORE_OPS = {
    .explain = explore_help,
    .draw = explore_draw,
    .list = focused_list,
    .clear = clear,
    .offers = offers,
    .takes_letter = takes_letter,
    .reset = reset,
    .follow_load = explore_follow_load,
    .update = update,
    .act = act,
    .click = click,
};

static const ViewKey KEYS[] = {
    {ACTION_KEEP, .word = "keep"},
    {ACTION_VALUE_VIEW, .word = "type"},
    {ACTION_DETECT, .word = "detect"},
    {ACTION_WHY, .word = "why"},
    {ACTION_TYPE, .word = "look up"},
    {ACTION_EDIT, .word = "edit"},
    {ACTION_EARLIER, .word = "month"},
    {.action = ACTION_LATER},
    {ACTION_OPEN, "open", "run the query, or open the selected region, month or row"},
    {ACTION_FOLLOW, .word = "follow"},
    {ACTION_NEXT_VIEW, .word = "view"},
    {ACTION_LEFT, .word = "pane"},
    {.action = ACTION_RIGHT},
    {ACTION_COPY, "copy", "copy the shell command"},
    {ACTION_RELOAD, .word = "reload"},
    LIST_KEYS,
    {0},
};

View *explore_new(App *app)
{
    Explore *explore = g_new0(Explore, 1);
    explore->keys = g_memdup2(KEYS, sizeof KEYS);
    explore->columns = list_new();
    explore->view = (View){&EXPLORE_OPS, app, g_strdup("Explore"), .keys = explore->keys};
    explore->preview = query_preview_new(app->workspace->context.scheme, "");
    explore->regions = list_new();
    explore->months = list_new();
    return &explore->view;
}
