#include "tui/views/text.h"

typedef struct {
    View view;
    List *list; /* its cursor is the first line on the screen */
} TextView;

static void draw(View *view, Rect area)
{
    List *list = ((TextView *)view)->list;
    g_autoptr(GString) title = g_string_new(view->title);
    Rect rule = rect_take_top(&area, 1);
    list->area = area;
    guint next = list->cursor;
    for (Rect rest = view_inset(area); next < list->shown->len && rest.height; next++) {
        const ListItem *line = g_ptr_array_index(list->shown, next);
        int lines = draw_wrapped(rest, STYLE_PLAIN, line->cells[0]);
        rect_take_top(&rest, MAX(lines, 1));
    }
    list_append_filter(list, title);
    g_string_append(title, next < list->shown->len ? ", more below" : "");
    draw_title(rule, STYLE_KEY, title->str);
}

static gboolean act(View *view, Action action)
{
    List *list = ((TextView *)view)->list;
    if (action == ACTION_LAST) {
        list_act(list, ACTION_LAST);
        list_act(list, ACTION_PAGE_UP);
    }
    return action == ACTION_LAST || action == ACTION_SORT || action == ACTION_REVERSE;
}

static List *lines_of(View *view)
{
    return ((TextView *)view)->list;
}

static void free_text(View *view)
{
    list_free(((TextView *)view)->list);
    g_free(view->title);
    g_free(view);
}

static const ViewOps TEXT_OPS = {
    .draw = draw,
    .list = lines_of,
    .free = free_text,

    .act = act,
};

View *text_view_new(App *app, const char *title, const char *text)
{
    static const Action hints[] = {ACTION_BACK, ACTION_DOWN, ACTION_FILTER, ACTION_NONE};
    TextView *page = g_new(TextView, 1);
    *page = (TextView){{&TEXT_OPS, app, g_strdup(title), hints, FALSE}, list_new()};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    list_add_column(page->list, "", FALSE, FALSE);
    for (guint i = 0; lines[i]; i++)
        g_ptr_array_add(page->list->items, list_item_new(i, g_strdupv((char *[]){lines[i], NULL})));
    list_refresh(page->list);
    return &page->view;
}
