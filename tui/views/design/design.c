#include "tui/views/design/design.h"

#include <string.h>

#include "base/files.h"
#include "base/format.h"
#include "keys/calls/phones.h"
#include "keys/language/encode.h"
#include "keys/parse/parse.h"
#include "keys/query/period.h"
#include "keys/schemes/builtin.h"
#include "keys/shell.h"
#include "tui/state/app.h"
#include "tui/views/design/chart.h"
#include "tui/views/design/proposal.h"

#define HEAVY_SHARE 0.1

enum {
    CHART_LINES = 4,
    SCHEME_LINES = 5
};

typedef struct {
    View view;
    char *name;
    List *lines; /* of the scheme */
    List *findings;
    gboolean on_findings;
    ReviewTask *shown;   /* NULL until the first is finished */
    ReviewTask *running; /* or NULL */
    Action asking;       /* what the open prompt is for */
} Editor;

static void make_review(gpointer data, GCancellable *cancellable)
{
    ReviewTask *task = data;
    Period month;
    task->splits = task->scheme ? encode_any_splits(task->scheme, task->arena, &task->error) : NULL;
    if (task->splits && period_parse(POPULATION_MONTH, task->scheme->zone, &month, &task->error)) {
        task->distribution = distribution_new(task->scheme, task->splits, task->baseline);
        Population population = {1, POPULATION_SIZE, month.span, TRUE};
        ReviewOptions options = {.period = month.span, .heavy_share = HEAVY_SHARE};
        if (population_count(&population, task->distribution, cancellable, &task->error))
            task->review = review_new(task->distribution, &options);
    }
}

static void free_results(gpointer data)
{
    ReviewTask *task = data;
    g_clear_pointer(&task->review, review_free);
    g_clear_pointer(&task->distribution, distribution_free);
    g_clear_pointer(&task->splits, g_array_unref);
    g_clear_pointer(&task->scheme, scheme_unref);
    g_clear_pointer(&task->baseline, scheme_unref);
    g_clear_error(&task->error);
    g_string_chunk_free(task->arena);
    g_free(task);
}

static void review_task_free(ReviewTask *task)
{
    task_release(task->task);
}

static char *text_of(const Editor *design)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < design->lines->items->len; i++)
        g_string_append_printf(text, "%s\n",
                               ((const ListItem *)design->lines->items->pdata[i])->cells[1]);
    return g_string_free(text, FALSE);
}

static void add_line(Editor *design, guint place, const char *line)
{
    g_ptr_array_insert(design->lines->items, (int)place,
                       list_item_new(0, g_strdupv((char *[]){(char *)"", (char *)line, NULL})));
}

static void review_again(Editor *design, guint line)
{
    for (guint i = 0; i < design->lines->items->len; i++) {
        ListItem *item = design->lines->items->pdata[i];
        g_free(item->cells[0]);
        item->cells[0] = g_strdup(format_whole((item->index = i) + 1).text);
    }
    list_refresh(design->lines);
    list_select(design->lines, line);
    g_autofree char *text = text_of(design);
    g_clear_pointer(&design->running, review_task_free);
    Scheme *baseline = design->view.app->workspace->context.scheme;
    ReviewTask *task = design->running = g_new0(ReviewTask, 1);
    task->scheme = scheme_parse(design->name, bytes_of(text), NULL, &task->error);
    task->baseline = baseline ? scheme_ref(baseline) : NULL;
    task->arena = g_string_chunk_new(4096);
    task->task = task_start(make_review, task, free_results);
}

/* The line that defines this let, or -1. */
static int find_let(const Editor *design, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("^\\s*let\\s+%s\\s*=", name);
    for (guint i = 0; i < design->lines->items->len; i++)
        if (g_regex_match_simple(pattern,
                                 ((const ListItem *)design->lines->items->pdata[i])->cells[1],
                                 G_REGEX_RAW, 0))
            return (int)i;
    return -1;
}

static int set_let(Editor *design, const char *name, const char *value)
{
    int line = find_let(design, name);
    g_autofree char *text = g_strdup_printf("let    %s = %s", name, value);
    if (line >= 0) {
        g_ptr_array_remove_index(design->lines->items, (guint)line);
        add_line(design, (guint)line, text);
    }
    return line;
}

static void start_from(Editor *design, const Scheme *scheme)
{
    g_auto(GStrv) lines = bytes_split_lines(bytes_of(scheme->text));
    g_free(design->name);
    design->name = g_strdup(scheme->name);
    g_ptr_array_set_size(design->lines->items, 0);
    for (guint i = 0; lines[i] && (*lines[i] || lines[i + 1]); i++)
        add_line(design, i, lines[i]);
    for (char **setting = scheme->settings; setting && *setting; setting++) {
        g_auto(GStrv) halves = g_strsplit(*setting, "=", 2);
        set_let(design, halves[0], halves[1]);
    }
    review_again(design, (guint)MAX(find_let(design, "salt"), 0));
}

static void start_from_next(Editor *design)
{
    g_auto(GStrv) names = builtin_scheme_names();
    guint next = 0;
    for (guint i = 0; names[i + 1]; i++)
        next = g_str_equal(names[i], design->name) ? i + 1 : next;
    g_autoptr(Scheme) scheme = builtin_scheme_parse(names[next], NULL, NULL);
    start_from(design, scheme);
}

static gboolean update(View *view)
{
    Editor *design = (Editor *)view;
    if (!design->running || !task_is_finished(design->running->task))
        return design->running != NULL;
    g_clear_pointer(&design->shown, review_task_free);
    design->shown = g_steal_pointer(&design->running);
    g_ptr_array_set_size(design->findings->items, 0);
    for (guint i = 0; design->shown->review && i < design->shown->review->findings->len; i++) {
        const Finding *finding = &g_array_index(design->shown->review->findings, Finding, i);
        const char *cells[] = {finding_level_name(finding->level), finding->check, finding->text,
                               NULL};
        list_append(design->findings, cells)->marked = finding->level == FINDING_FAIL;
    }
    list_refresh(design->findings);
    return FALSE;
}

static void draw_outcome(Editor *design, Rect area)
{
    const Review *review = design->shown->review;
    const KeyDistribution *distribution = design->shown->distribution;
    g_autoptr(GString) title = g_string_new(NULL);
    g_string_printf(title, "%u of %u regions used; fullest is %.2fx the mean", review->used,
                    distribution->regions, review->fullest);
    if (distribution->moved)
        g_string_append_printf(title, "; %s of keys would move",
                               format_share(distribution_moved(distribution)).text);
    draw_title(&area, STYLE_PLAIN, "%s", design->running ? "Counting..." : title->str);
    chart_draw(distribution, STYLE_GOOD,
               view_inset(rect_take_top(&area, MAX(CHART_LINES, area.height / 4))));
    gboolean fails = review->worst == FINDING_FAIL;
    Style passed = design->on_findings ? STYLE_KEY : STYLE_GOOD;
    draw_title(&area, fails ? STYLE_BAD : passed, "Review: %s", fails ? "FAILS" : "passes");
    const ListItem *selected = list_selected(design->findings);
    view_draw_note(&area, STYLE_STRONG, selected ? selected->cells[2] : "");
    list_draw(design->findings, area, design->on_findings);
}

static void draw(View *view, Rect area)
{
    Editor *design = (Editor *)view;
    const Scheme *scheme = (design->running ? design->running : design->shown)->scheme;
    draw_title(&area, design->on_findings ? STYLE_PLAIN : STYLE_KEY,
               "Scheme %s, tested on %s made-up %s%s", design->name,
               format_count(POPULATION_SIZE).text,
               scheme && phones_come_first(scheme) ? "phones" : "records",
               scheme && scheme->time_field >= 0 ? " in one month" : "");
    list_draw(design->lines, rect_take_top(&area, 1 + MAX(SCHEME_LINES, area.height / 3 - 1)),
              !design->on_findings);
    if (!design->shown) {
        draw_title(&area, STYLE_PLAIN, "Counting...");
    } else if (design->shown->review) {
        draw_outcome(design, area);
    } else {
        draw_title(&area, STYLE_BAD, "The scheme has a mistake");
        draw_wrapped(view_inset(area), STYLE_BAD, design->shown->error->message);
    }
}

static const char *buckets_name(const Editor *design)
{
    return find_let(design, "buckets") >= 0 ? "buckets" : "regions";
}

static void set_buckets(Editor *design, const char *value)
{
    int line = set_let(design, buckets_name(design), value);
    if (line >= 0)
        review_again(design, (guint)line);
    else
        app_say(design->view.app, STYLE_PLAIN,
                "This scheme has no line `let buckets` or `let regions`. To change another line, "
                "select it and press Enter.");
}

static void step_buckets(Editor *design, int step)
{
    const Scheme *scheme = (design->running ? design->running : design->shown)->scheme;
    const Value *salts = scheme && scheme->salt && scheme->salt->domain.type == VALUE_NUMBER
                             ? &scheme->salt->domain
                             : NULL;
    if (salts && salts->high < G_MAXINT32 && salts->high + 1 + step >= 1)
        set_buckets(design, format_whole((guint64)(salts->high + 1 + step)).text);
}

static void save(const Editor *design, const char *path)
{
    g_autofree char *text = text_of(design);
    g_autoptr(GError) error = NULL;
    const char *splits = strstr(text, "\nsplits at ");
    g_autofree char *keys = splits ? g_strndup(splits + 1, strcspn(splits + 1, "\n")) : NULL;
    if (keys && !*draw_whole_command(keys))
        app_say(design->view.app, STYLE_BAD,
                "The split keys contain phone digits that are hidden, so nothing was saved.");
    else if (g_file_test(path, G_FILE_TEST_EXISTS))
        app_say(design->view.app, STYLE_BAD, "%s already exists, so nothing was saved.", path);
    else if (file_write_private(path, bytes_of(text), &error))
        app_say(design->view.app, STYLE_PLAIN,
                "Saved. To make its table: rowscope create -c HOST -t NAME -s %s --write", path);
    else
        app_say(design->view.app, STYLE_BAD, "%s", error->message);
}

static void answer(View *view, const char *line)
{
    Editor *design = (Editor *)view;
    const ListItem *selected = list_selected(design->lines);
    guint place = selected ? (guint)selected->index + (design->asking == ACTION_ADD_LINE) : 0;
    if (design->asking == ACTION_BUCKETS) {
        set_buckets(design, line);
    } else if (design->asking == ACTION_SAVE) {
        save(design, line);
    } else {
        if (design->asking == ACTION_OPEN && selected)
            g_ptr_array_remove_index(design->lines->items, place);
        if (*line)
            add_line(design, place, line);
        review_again(design, place);
    }
}

static void copy_command(const Editor *design)
{
    const ReviewTask *task = design->shown;
    g_auto(GStrv) families = task && task->review ? encode_families(task->scheme, NULL) : NULL;
    g_autofree char *command =
        families ? shell_create_command(design->name, (const char *const *)families, task->splits)
                 : NULL;
    if (command)
        app_copy(design->view.app, command);
}

static void take_proposal(View *view, const Scheme *scheme)
{
    start_from((Editor *)view, scheme);
}

static gboolean act(View *view, Action action)
{
    Editor *design = (Editor *)view;
    const ListItem *selected = list_selected(design->lines);
    g_autofree char *file = g_strconcat(design->name, ".scheme", NULL);
    if (action == ACTION_OPEN || action == ACTION_ADD_LINE || action == ACTION_BUCKETS ||
        action == ACTION_SAVE) {
        design->asking = action;
        if (action == ACTION_BUCKETS)
            app_ask(view->app, " buckets> ", NULL);
        else if (action == ACTION_SAVE)
            app_ask(view->app, " save as> ", file);
        else
            app_ask(view->app, " line> ",
                    action == ACTION_OPEN && selected ? selected->cells[1] : NULL);
    } else if (action == ACTION_EARLIER || action == ACTION_LATER) {
        step_buckets(design, action == ACTION_LATER ? 1 : -1);
    } else if (action == ACTION_PROBE) {
        proposal_open(view, take_proposal);
    } else if (action == ACTION_NEXT) {
        start_from_next(design);
    } else if (action == ACTION_RELOAD && view->app->workspace->context.scheme) {
        start_from(design, view->app->workspace->context.scheme);
    } else if (action == ACTION_LEFT || action == ACTION_RIGHT) {
        design->on_findings = !design->on_findings;
    } else if (action == ACTION_COPY) {
        copy_command(design);
    } else {
        return !design->on_findings && (action == ACTION_SORT || action == ACTION_REVERSE);
    }
    return TRUE;
}

static List *focused_list(View *view)
{
    const Editor *design = (const Editor *)view;
    return design->on_findings ? design->findings : design->lines;
}

static void clear(View *view)
{
    Editor *design = (Editor *)view;
    g_clear_pointer(&design->running, review_task_free);
    g_clear_pointer(&design->shown, review_task_free);
    list_free(design->findings);
    list_free(design->lines);
    g_free(design->name);
}

static const ViewOps DESIGN_OPS = {.draw = draw,
                                   .list = focused_list,
                                   .clear = clear,
                                   .update = update,
                                   .act = act,
                                   .answer = answer};

View *design_view_new(App *app)
{
    static const ViewKey keys[] = {
        {ACTION_OPEN, "edit", "edit the selected line of the scheme"},
        {ACTION_PROBE, "propose", "search for a better key for the open table"},
        {ACTION_BUCKETS, "buckets", "set the number of buckets"},
        {ACTION_NEXT, "next design", "start from the next built-in scheme"},
        {ACTION_LEFT, "pane", "go to the scheme or to the review"},
        {ACTION_SAVE, "save", "save the scheme in a file"},
        {ACTION_COPY, "copy", "copy the shell command that creates the table"},
        {ACTION_ADD_LINE, "add line", "add a line below the selected one"},
        {ACTION_EARLIER, NULL, "use one bucket fewer"},
        {ACTION_LATER, NULL, "use one bucket more"},
        {ACTION_RELOAD, "reset", "start again from the open table's scheme"},
        {ACTION_NEXT_VIEW, .word = "view"},
        MOVING_KEYS,
        {0}};
    Editor *design = g_new(Editor, 1);
    *design = (Editor){.view = {&DESIGN_OPS, app, g_strdup("Design"), .keys = keys},
                       .lines = list_new(),
                       .findings = list_new()};
    list_add_column(design->lines, "#", 0, TRUE);
    list_add_column(design->lines, "statement", 0, FALSE);
    list_add_column(design->findings, "level", 0, FALSE);
    list_add_column(design->findings, "check", 0, FALSE);
    list_add_column(design->findings, "text", 0, FALSE);
    design->lines->area.height = SCHEME_LINES;
    design->findings->mark_style = STYLE_BAD;
    Scheme *open = app->workspace->context.scheme;
    g_autoptr(Scheme) scheme =
        open ? scheme_ref(open) : builtin_scheme_parse(BUILTIN_SCHEME_DEFAULT, NULL, NULL);
    start_from(design, scheme);
    return &design->view;
}

const ReviewTask *design_review_task(View *view)
{
    return update(view) ? NULL : ((const Editor *)view)->shown;
}
