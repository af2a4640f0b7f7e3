#include "tui/views/explore/overview.h"

#include "base/escape.h"
#include "base/format.h"
#include "jobs/commands/commands.h"
#include "jobs/reading/column_types.h"
#include "jobs/schemes/remembered.h"
#include "keys/language/derivation.h"
#include "tui/views/panes/cell_text.h"
#include "tui/views/panes/rows_pane.h"

#define FIRST_ROWS "100"

enum {
    MAX_EXAMPLE = 300, /* bytes of its text in the list */
    WRAPPED_LINES = 3,
};

static const Workspace *workspace_of(const Explore *explore)
{
    return explore->view.app->workspace;
}

/* The user of a call table knows what it holds, and sees how a key is built instead. */
gboolean overview_applies(const Explore *explore)
{
    const Workspace *workspace = workspace_of(explore);
    if (workspace->state != WORKSPACE_READY)
        return workspace->state >= WORKSPACE_GUESSING;
    return !workspace_has_calls(workspace) && (workspace->context.sample || workspace->sample_task);
}

gboolean overview_is_shown(const Explore *explore)
{
    return !explore->preview->query && overview_applies(explore);
}

static GTimeZone *zone_of(const Explore *explore)
{
    const Scheme *scheme = explore_context(explore)->scheme;
    return scheme ? scheme->zone : calendar_utc();
}

static const FoundColumn *column_at(const Explore *explore, guint64 index)
{
    return &g_array_index(explore_context(explore)->sample->columns, FoundColumn, index);
}

/* The user's choice comes first, then the scheme's, then the guess. */
static ItemCell example_of(const Explore *explore, const FoundColumn *column)
{
    const Workspace *workspace = workspace_of(explore);
    const Scheme *scheme = workspace->context.scheme;
    const TypeChoice *choice = type_choices_find(workspace->types, column->example.column);
    if (!choice && scheme)
        choice = type_choices_find(scheme->values, column->example.column);
    return (ItemCell){column->example, column->example.value.length,
                      choice ? choice->type : column->type, .is_guess = !choice};
}

static void add_column(const Explore *explore, const FoundColumn *column)
{
    ItemCell example = example_of(explore, column);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) type = g_string_new(NULL);
    g_autoptr(GString) value = g_string_new(NULL);
    column_pattern_append(name, column->pattern);
    item_cell_append_type(&example, zone_of(explore), type);
    item_cell_append_value(&example, zone_of(explore), MAX_EXAMPLE, value);
    Formatted share = format_share(column->share);
    list_append(explore->columns,
                (const char *[]){name->str, type->str, share.text, value->str, NULL});
}

static void fill_columns(Explore *explore)
{
    List *list = explore->columns;
    if (list->columns->len == 0) {
        list_add_column(list, "column", 0, FALSE);
        list_add_column(list, "type", 0, FALSE);
        list_add_column(list, "rows", 0, TRUE);
        list_add_column(list, "example", 0, FALSE)->is_cut_first = TRUE;
    }
    g_ptr_array_set_size(list->items, 0);
    for (guint i = 0; i < explore_context(explore)->sample->columns->len; i++)
        add_column(explore, column_at(explore, i));
    list_refresh(list);
}

static void read_first_rows(Explore *explore)
{
    const Workspace *workspace = workspace_of(explore);
    Request *request = job_request(&SCAN_JOB);
    request_set_option(request, "limit", FIRST_ROWS);
    if (workspace->context.scheme)
        request_set_option(request, "decode", "");
    explore->first_rows = job_rows_new(workspace, request, (JobRowsOptions){.hides_key = TRUE});
}

gboolean overview_update(Explore *explore)
{
    const Workspace *workspace = workspace_of(explore);
    if (!overview_is_shown(explore) || workspace->sample_task)
        return FALSE;
    if (workspace->context.sample &&
        (!explore->first_rows || explore->first_rows->types_version != workspace->types_version))
        fill_columns(explore);
    if (!explore->first_rows)
        read_first_rows(explore);
    job_rows_follow_types(explore->first_rows, workspace);
    job_rows_update(explore->first_rows);
    return job_rows_is_busy(explore->first_rows);
}

void overview_clear(Explore *explore)
{
    g_clear_pointer(&explore->first_rows, job_rows_free);
    g_ptr_array_set_size(explore->columns->items, 0);
    list_refresh(explore->columns);
}

static char *templates_of(const Scheme *schemes)
{
    GString *text = g_string_new(schemes->key_text);
    for (const Scheme *other = schemes->next; other; other = other->next)
        if (!g_str_equal(other->key_text, schemes->key_text))
            g_string_append_printf(text, "  or  %s", other->key_text);
    return g_string_free(text, FALSE);
}

static char *salts_of(const Scheme *schemes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Scheme *scheme = schemes; scheme; scheme = scheme->next) {
        g_autofree char *formula = scheme->salt ? derivation_formula(scheme) : g_strdup("none");
        g_string_append_printf(text, "%s%s", text->len ? "  or  " : "", formula);
    }
    return schemes->salt || schemes->next ? g_strdup(text->str) : NULL;
}

/* Returns how many lines they need. */
static int draw_key_lines(const Explore *explore, Rect area)
{
    const Workspace *workspace = workspace_of(explore);
    const Scheme *scheme = workspace->context.scheme;
    Bytes key = explore_example_key(explore);
    g_autofree char *templates = scheme ? templates_of(scheme) : NULL;
    g_autofree char *salts = scheme ? salts_of(scheme) : NULL;
    g_autofree char *example = key.length ? escape(key, ESCAPE_KEY) : NULL;
    g_autofree char *fields = key.length && scheme ? key_fields_text(scheme, key) : NULL;
    int lines = view_draw_labelled(&area, "key", STYLE_STRONG, templates, WRAPPED_LINES);
    lines += view_draw_labelled(&area, "salt", STYLE_SALT, salts, WRAPPED_LINES);
    lines += view_draw_labelled(&area, "example", STYLE_PLAIN, example, WRAPPED_LINES);
    lines += view_draw_labelled(&area, "fields", STYLE_PLAIN, fields, WRAPPED_LINES);
    return lines +
           view_draw_labelled(&area, "note", STYLE_PLAIN, workspace->problem, WRAPPED_LINES);
}

int overview_key_height(const Explore *explore, int width)
{
    return 1 + draw_key_lines(explore, (Rect){.width = width});
}

void overview_draw_key(const Explore *explore, Rect area)
{
    const Workspace *workspace = workspace_of(explore);
    guint keys = workspace->context.fit.keys;
    Style style = explore->focus == PANE_KEY ? STYLE_KEY : STYLE_PLAIN;
    if (workspace->state == WORKSPACE_GUESSED)
        draw_title(&area, style, "Key, a guess from %s %s; press %sK to keep it",
                   format_count(keys).text, plural(keys, "row", "rows"),
                   view_key_prefix(&explore->view, ACTION_KEEP));
    else
        draw_title(&area, style, "Key");
    draw_key_lines(explore, area);
}

void overview_draw_rows(const Explore *explore, Rect area)
{
    JobRows *rows = explore->first_rows;
    gboolean focused = explore->focus == PANE_ROWS;
    const RunReport *report = rows ? job_rows_report(rows) : NULL;
    if (report &&
        (report->failed || report->retry_reason->len || (report->finished && !report->rows))) {
        rows_pane_draw(rows, area, focused);
        return;
    }
    g_autoptr(GString) title = g_string_new("First rows");
    if (rows) {
        list_fit_columns(rows->list, area.width);
        guint dropped = list_count_dropped(rows->list);
        if (dropped)
            g_string_append_printf(title, "; Enter shows %u more %s", dropped,
                                   plural(dropped, "column", "columns"));
        list_append_filter(rows->list, title);
    }
    draw_title(&area, focused ? STYLE_KEY : STYLE_PLAIN, "%s", title->str);
    if (rows)
        list_draw(rows->list, area, focused);
}

void overview_cycle_type(Explore *explore)
{
    const ListItem *item = list_selected(explore->columns);
    if (!item)
        return;
    const FoundColumn *column = column_at(explore, item->index);
    ItemCell example = example_of(explore, column);
    CellType type = item_cell_next_type(&example, zone_of(explore));
    workspace_set_type(explore->view.app->workspace, column->pattern, type);
}

void overview_open_example(const Explore *explore)
{
    const ListItem *item = list_selected(explore->columns);
    if (!item)
        return;
    ItemCell example = example_of(explore, column_at(explore, item->index));
    cell_pager_open(explore->view.app, &example, zone_of(explore));
}

typedef struct {
    Sink sink;
    GString *text;
} Notes;

static void add_note(Sink *sink, const Finding *finding)
{
    GString *text = ((Notes *)sink)->text;
    g_string_append_printf(text, "%s%c%s.", text->len ? "\n" : "", g_ascii_toupper(*finding->text),
                           finding->text + 1);
}

/* A later statement overrules an earlier one, so these go last. */
static void append_chosen_types(const TypeChoices *types, GString *text)
{
    for (guint i = 0; i < types->items->len; i++) {
        const TypeChoice *choice = types->items->pdata[i];
        g_autofree char *name = cell_type_name(choice->type);
        column_pattern_append(g_string_append(text, "value  "), choice->pattern);
        g_string_append_printf(text, " %s\n", name);
    }
}

/* The workspace must be WORKSPACE_GUESSED. Returns a sentence that names the file, which the
 * caller frees. */
static char *save_guess(const Workspace *workspace, GError **error)
{
    g_auto(Context) context = workspace_copy_context(&workspace->context, workspace->request);
    g_autoptr(GString) said = g_string_new(NULL);
    Notes notes = {{.finding = add_note}, said};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const Scheme *scheme = context.scheme; scheme; scheme = scheme->next) {
        g_autoptr(GString) text = g_string_new("# Guessed from a sample of the table.\n");
        if (!column_types_append_statements(&context, scheme, &notes.sink,
                                            g_string_append(text, scheme->text), error))
            return NULL;
        append_chosen_types(workspace->types, text);
        g_strv_builder_add(builder, text->str);
    }
    g_auto(GStrv) texts = g_strv_builder_end(builder);
    if (!remembered_save(context.table, (const char *const *)texts, FALSE, &notes.sink, error))
        return NULL;
    return g_strdup(said->str);
}

void overview_save_guess(App *app)
{
    Workspace *workspace = app->workspace;
    g_autoptr(GError) error = NULL;
    if (workspace->state != WORKSPACE_GUESSED) {
        app_say(app, STYLE_PLAIN,
                "The scheme of this table is not a guess, so there is nothing to keep.");
        return;
    }
    if (workspace != app->home) {
        app_say(app, STYLE_PLAIN,
                "In a lesson nothing is saved. On your own table, K saves this scheme.");
        return;
    }
    g_autofree char *saved = save_guess(workspace, &error);
    if (saved) {
        app_say(app, STYLE_GOOD, "%s", saved);
        workspace_open(workspace, NULL);
    } else {
        app_say(app, STYLE_BAD, "%s. To replace a file, run `:detect --save --force`.",
                error->message);
    }
}
