#include "tui/views/row/row.h"

#include "base/escape.h"
#include "base/format.h"
#include "jobs/commands/commands.h"
#include "keys/keyvalue.h"
#include "tui/state/app.h"
#include "tui/views/panes/cell_text.h"
#include "tui/views/panes/rows_pane.h"

enum {
    COLUMN,
    TYPE,
    VALUE,
    WRITTEN,
    SIZE
};

enum {
    HEX_BYTES = 8,
    MAX_SHOWN = 1024 /* bytes of a value's text in the list; the pager shows all of it */
};

typedef struct {
    View view;
    ListModel model;
    JobRows *cells;
    GStringChunk *arena;
    Bytes key;
    char *fields;       /* of the key, in words; may be NULL */
    TypeChoices *types; /* those that were chosen in this view */
} RowView;

static const RowView *view_of(const ListModel *model)
{
    return (const RowView *)(gconstpointer)((const char *)model - offsetof(RowView, model));
}

static ItemCell cell_at(const RowView *row, guint64 index)
{
    const ListItem *item = row->cells->list->items->pdata[index - row->cells->first];
    ItemCell cell = *(const ItemCell *)item->values;
    const TypeChoice *choice = type_choices_find(row->types, cell.cell.column);
    if (choice) {
        cell.type = choice->type;
        cell.is_guess = FALSE;
    }
    return cell;
}

static GTimeZone *zone_of(const RowView *row)
{
    return job_rows_report(row->cells)->zone;
}

static double number_of(const ListModel *model, guint64 index, guint column G_GNUC_UNUSED)
{
    const RowView *row = view_of(model);
    ItemCell item = cell_at(row, index);
    return (double)keyvalue_size(row->key, item.cell.column, item.length);
}

static const char *text_of(const ListModel *model, guint64 index, guint column, GString *out)
{
    const RowView *row = view_of(model);
    ItemCell item = cell_at(row, index);
    if (column == COLUMN)
        escape_append(out, item.cell.column, ESCAPE_VALUE);
    else if (column == TYPE)
        item_cell_append_type(&item, zone_of(row), out);
    else if (column == VALUE)
        item_cell_append_value(&item, zone_of(row), MAX_SHOWN, out);
    else if (column == WRITTEN)
        calendar_append_instant(out, zone_of(row), item.cell.timestamp);
    else
        g_string_append(out, format_whole((guint64)number_of(model, index, column)).text);
    return out->str;
}

static gboolean has_unknown_column(const RowView *row)
{
    const Scheme *scheme = row->cells->base.scheme;
    const GPtrArray *items = row->cells->list->items;
    for (guint i = 0; i < items->len; i++) {
        const ItemCell *item = ((const ListItem *)items->pdata[i])->values;
        if (!scheme || !scheme_shows_column(scheme, item->cell.column, item->type))
            return TRUE;
    }
    return FALSE;
}

static gboolean update(View *view)
{
    RowView *row = (RowView *)view;
    ListColumn *written = list_column(row->cells->list, WRITTEN);
    Workspace *workspace = view->app->workspace;
    job_rows_follow_sample(row->cells, workspace);
    if (job_rows_update(row->cells) && zone_of(row)) {
        g_free(written->title);
        written->title = g_strconcat("WRITTEN ", g_time_zone_get_identifier(zone_of(row)), NULL);
        written->width = MAX(written->width, draw_width(written->title));
        if (!workspace->has_sampled && row->cells->on_open_table && has_unknown_column(row))
            workspace_start_sample(workspace);
    }
    return job_rows_is_busy(row->cells);
}

static void draw_part(const KeyValuePart *part, Pen pen)
{
    draw_cell(&pen, STYLE_FAINT, format_whole(part->offset).text, 4, TRUE);
    draw_cell(&pen, STYLE_STRONG, format_whole(part->length).text, 5, TRUE);
    draw_format(&pen, STYLE_PLAIN, "  %-14s", part->name);
    draw_hex(&pen, STYLE_FAINT, bytes_head(part->bytes, HEX_BYTES), part->length > HEX_BYTES,
             3 * HEX_BYTES + 3);
    draw_text(&pen, STYLE_PLAIN, part->meaning);
}

/* Takes lines from the bottom of `area`. `shown` is the value as the list shows it. */
static void draw_keyvalue(Bytes key, const ItemCell *item, const char *shown, Rect *area)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    gsize size = keyvalue_size(key, item->cell.column, item->length);
    Cell cell = item->cell;
    cell.value = (Bytes){NULL, item->length};
    KeyValuePart parts[KEYVALUE_PARTS];
    keyvalue_lay_out(key, &cell, parts, arena);
    parts[KEYVALUE_PARTS - 1].bytes = item->cell.value;
    parts[KEYVALUE_PARTS - 1].meaning = shown;
    Rect own = rect_take_bottom(area, 1 + KEYVALUE_PARTS);
    draw_title(&own, STYLE_PLAIN, "This cell as a KeyValue of %s bytes: offset, length and part",
               format_count((double)size).text);
    for (int i = 0; i < KEYVALUE_PARTS; i++)
        draw_part(&parts[i], pen_at(own, i));
}

static void draw(View *view, Rect area)
{
    RowView *row = (RowView *)view;
    const ListItem *selected = list_selected(row->cells->list);
    g_autofree char *key = escape(row->key, ESCAPE_KEY);
    view_draw_labelled(&area, "Key", STYLE_SALT, key, 2);
    view_draw_labelled(&area, "Fields", STYLE_STRONG, row->fields, 2);
    if (selected && view->app->shows_keyvalue) {
        ItemCell item = cell_at(row, selected->index);
        draw_keyvalue(row->key, &item, selected->cells[VALUE], &area);
    }
    rows_pane_draw(row->cells, area, TRUE);
}

static gboolean check_whole(const RowView *row, const ItemCell *item)
{
    if (item->cell.value.length < item->length)
        app_say(row->view.app, STYLE_WARN,
                "This row is too large to keep every value. Press c to read only this column.");
    return item->cell.value.length == item->length;
}

/* The new type is also used for the open table's other rows. */
static void cycle_type(RowView *row, const ItemCell *item)
{
    Workspace *workspace = row->view.app->workspace;
    TypeChoice choice = {workspace_column_group(workspace, item->cell.column),
                         item_cell_next_type(item, zone_of(row)), .by = CHOSEN_BY_USER};
    if (row->cells->on_open_table)
        workspace_set_type(workspace, choice.pattern, choice.type);
    else
        choice.pattern = (ColumnPattern){item->cell.column, FALSE};
    type_choices_add(row->types, &choice);
    list_remake_cells(row->cells->list);
}

static void read_only_prefix(View *view, const char *line)
{
    rows_pane_set_prefix(((RowView *)view)->cells, view->app, line);
}

static gboolean act_on_cell(RowView *row, Action action, const ItemCell *item)
{
    g_autofree char *key = escape(row->key, ESCAPE_KEY);
    if (action == ACTION_OPEN && check_whole(row, item))
        cell_pager_open(row->view.app, item, zone_of(row));
    else if (action == ACTION_VALUE_VIEW && check_whole(row, item))
        cycle_type(row, item);
    else if (action == ACTION_COPY_KEY)
        app_copy(row->view.app, key);
    else
        return job_rows_act(row->cells, action);
    return TRUE;
}

static gboolean act(View *view, Action action)
{
    RowView *row = (RowView *)view;
    const ListItem *selected = list_selected(row->cells->list);
    if (action == ACTION_BACK)
        return job_rows_cancel(row->cells);
    if (action == ACTION_ANATOMY) {
        view->app->shows_keyvalue = !view->app->shows_keyvalue;
    } else if (action == ACTION_QUALIFIER) {
        rows_pane_ask_prefix(row->cells, view->app);
    } else if (action == ACTION_RELOAD) {
        job_rows_reload(row->cells, NULL);
    } else if (selected) {
        ItemCell item = cell_at(row, selected->index);
        return act_on_cell(row, action, &item);
    } else {
        return FALSE;
    }
    return TRUE;
}

static List *cells_of(View *view)
{
    return ((RowView *)view)->cells->list;
}

static char *explain(const View *view G_GNUC_UNUSED)
{
    return g_strdup("Each line is one version of one cell. A type that ends in ? is a guess from a "
                    "sample of the table. BYTES is the size of the whole KeyValue.");
}

static void clear(View *view)
{
    RowView *row = (RowView *)view;
    job_rows_free(row->cells);
    type_choices_free(row->types);
    g_string_chunk_free(row->arena);
    g_free(row->fields);
}

static const ViewOps ROW_OPS = {.draw = draw,
                                .clear = clear,
                                .list = cells_of,
                                .update = update,
                                .act = act,
                                .answer = read_only_prefix,
                                .explain = explain};

static const ViewKey KEYS[] = {
    {ACTION_OPEN, "open", "open the value: indented JSON, wrapped text or a hex dump"},
    {ACTION_VALUE_VIEW, .word = "type"},
    {ACTION_ANATOMY, .word = "KeyValue"},
    {ACTION_BACK, .word = "back"},
    {ACTION_QUALIFIER, .word = "qualifier"},
    {ACTION_COPY, "copy", "copy the selected line"},
    {ACTION_COPY_KEY, NULL, "copy the row key"},
    {ACTION_RELOAD, .word = "reload"},
    {ACTION_FILTER, .word = "filter"},
    {ACTION_SORT, .word = "sort"},
    {.action = ACTION_REVERSE},
    MOVING_KEYS,
    {0},
};

gboolean row_view_takes(const Request *request)
{
    const char *const *keys = request_arguments(request);
    return request->job == &GET_JOB && keys[0] && !keys[1] && !request->shared.output &&
           !request_as_typed(request, request_find_option(request, "anatomy")) &&
           !request_as_typed(request, request_find_option(request, "zone"));
}

View *row_view_new(App *app, Request *request, const char *title)
{
    RowView *row = g_new(RowView, 1);
    *row = (RowView){.view = {&ROW_OPS, app, g_strdup(title), KEYS, .request = request},
                     .model = {text_of, number_of},
                     .arena = g_string_chunk_new(64),
                     .types = type_choices_new()};
    /* If the key is wrong, the job says why. */
    if (!escape_parse(row->arena, request_arguments(request)[0], &row->key, NULL))
        row->key = bytes_of("");
    row->cells = job_rows_new(app->workspace, request, (JobRowsOptions){.keeps_cells = TRUE});
    if (row->cells->base.fit.verdict >= FIT_MOST)
        row->fields = key_fields_text(row->cells->base.scheme, row->key);
    List *list = row->cells->list;
    list_add_column(list, "column", 0, FALSE);
    list_add_column(list, "type", 0, FALSE);
    list_add_column(list, "value", 0, FALSE)->is_cut_first = TRUE;
    list_add_column(list, "written", 0, FALSE);
    list_add_column(list, "bytes", 0, TRUE)->in_bytes = TRUE;
    list->model = &row->model;
    return &row->view;
}
