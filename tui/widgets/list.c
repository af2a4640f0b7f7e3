#include "tui/widgets/list.h"

#include <string.h>

static void clear_column(gpointer column)
{
    g_free(((ListColumn *)column)->title);
}

List *list_new(void)
{
    List *list = g_new0(List, 1);
    list->columns = g_array_new(FALSE, FALSE, sizeof(ListColumn));
    g_array_set_clear_func(list->columns, clear_column);
    list->items = g_ptr_array_new_with_free_func(list_item_free);
    list->shown = g_ptr_array_new();
    list->sort_column = -1;
    return list;
}

void list_free(List *list)
{
    g_array_unref(list->columns);
    g_ptr_array_unref(list->items);
    g_ptr_array_unref(list->shown);
    g_free(list->anchor);
    g_free(list->filter);
    g_free(list);
}

void list_add_column(List *list, const char *title, gboolean minor, gboolean to_right)
{
    ListColumn column = {.title = g_strdup(title), .minor = minor, .to_right = to_right};
    g_array_append_val(list->columns, column);
}

ListColumn *list_column(const List *list, guint index)
{
    return &g_array_index(list->columns, ListColumn, index);
}

const char *list_cell(const List *list, const ListItem *item, const char *title)
{
    for (guint i = 0; i < list->columns->len; i++)
        if (g_str_equal(list_column(list, i)->title, title))
            return item->cells[i];
    return NULL;
}

ListItem *list_item_new(guint64 index, GStrv cells)
{
    ListItem *item = g_new(ListItem, 1);
    *item = (ListItem){index, cells, FALSE};
    return item;
}

void list_item_free(gpointer item)
{
    g_strfreev(((ListItem *)item)->cells);
    g_free(item);
}

static const ListItem *shown_at(const List *list, guint position)
{
    return g_ptr_array_index(list->shown, position);
}

const ListItem *list_selected(const List *list)
{
    return list->shown->len ? shown_at(list, list->cursor) : NULL;
}

static gboolean passes(const ListItem *item, const char *filter)
{
    gsize length = strlen(filter);
    for (char **cell = item->cells; *cell; cell++)
        for (const char *at = *cell; *at; at++)
            if (g_ascii_strncasecmp(at, filter, length) == 0)
                return TRUE;
    return FALSE;
}

static int compare_cells(const char *a, const char *b, gboolean as_numbers)
{
    gint64 first = as_numbers ? g_ascii_strtoll(a, NULL, 10) : 0;
    gint64 second = as_numbers ? g_ascii_strtoll(b, NULL, 10) : 0;
    return first != second ? (first > second) - (first < second) : strcmp(a, b);
}

static int compare_items(gconstpointer a, gconstpointer b, gpointer data)
{
    const List *list = data;
    const ListItem *first = *(const ListItem *const *)(list->reversed ? b : a);
    const ListItem *second = *(const ListItem *const *)(list->reversed ? a : b);
    int by = list->sort_column;
    int order = by < 0 ? 0
                       : compare_cells(first->cells[by], second->cells[by],
                                       list_column(list, (guint)by)->to_right);
    return order ? order : (first->index > second->index) - (first->index < second->index);
}

static void measure(List *list)
{
    for (guint c = 0; c < list->columns->len; c++) {
        ListColumn *column = list_column(list, c);
        column->width = draw_width(column->title) + ((int)c == list->sort_column ? 2 : 0);
        column->uniform = TRUE;
        for (guint i = 0; i < list->shown->len; i++) {
            const char *cell = shown_at(list, i)->cells[c];
            int width = draw_width(cell);
            column->width = MAX(column->width, width);
            column->uniform &= g_str_equal(cell, shown_at(list, 0)->cells[c]);
        }
    }
}

static gboolean is_anchor(const List *list, guint position)
{
    return g_strcmp0(shown_at(list, position)->cells[list->key_column], list->anchor) == 0;
}

/* Keeps the cursor's item on the same line of the screen. */
static void follow_anchor(List *list)
{
    guint line = list->cursor - MIN(list->top, list->cursor);
    list->cursor = MIN(list->cursor, MAX(list->shown->len, 1) - 1);
    for (guint i = 0; list->anchor && i < list->shown->len && !is_anchor(list, list->cursor); i++)
        if (is_anchor(list, i))
            list->cursor = i;
    list->top = list->cursor - MIN(line, list->cursor);
}

void list_refresh(List *list)
{
    g_ptr_array_set_size(list->shown, 0);
    for (guint i = 0; i < list->items->len; i++)
        if (!list->filter || passes(g_ptr_array_index(list->items, i), list->filter))
            g_ptr_array_add(list->shown, g_ptr_array_index(list->items, i));
    if (list->sort_column >= 0 || list->reversed)
        g_ptr_array_sort_with_data(list->shown, compare_items, list);
    measure(list);
    follow_anchor(list);
}

void list_set_anchor(List *list, const char *name)
{
    g_free(list->anchor);
    list->anchor = g_strdup(name);
}

static void move_to(List *list, gint64 position)
{
    if (list->shown->len == 0)
        return;
    list->cursor = (guint)CLAMP(position, 0, list->shown->len - 1);
    list_set_anchor(list, list_selected(list)->cells[list->key_column]);
}

void list_select(List *list, guint64 index)
{
    for (guint i = 0; i < list->shown->len; i++) {
        if (shown_at(list, i)->index == index) {
            move_to(list, i);
            list->top = i - MIN(i, (guint)list->area.height / 2);
            return;
        }
    }
}

void list_set_filter(List *list, const char *filter)
{
    g_free(list->filter);
    list->filter = filter && *filter ? g_strdup(filter) : NULL;
    list_refresh(list);
}

gboolean list_is_rearranged(const List *list)
{
    return list->filter || list->sort_column >= 0 || list->reversed;
}

/* The next column on the screen, and after the last one the owner's order again. */
static void sort_by_next(List *list)
{
    do
        list->sort_column++;
    while (list->sort_column < (int)list->columns->len &&
           !list_column(list, (guint)list->sort_column)->drawn_width);
    if (list->sort_column >= (int)list->columns->len)
        list->sort_column = -1;
}

gboolean list_act(List *list, Action action)
{
    gint64 page = MAX(list->area.height - 1, 1);
    const gint64 steps[ACTION_COUNT] = {
        [ACTION_UP] = -1,          [ACTION_DOWN] = 1,           [ACTION_PAGE_UP] = -page,
        [ACTION_PAGE_DOWN] = page, [ACTION_FIRST] = G_MININT32, [ACTION_LAST] = G_MAXINT32,
    };
    if (steps[action]) {
        move_to(list, list->cursor + steps[action]);
        return TRUE;
    }
    if (action == ACTION_SORT)
        sort_by_next(list);
    else if (action == ACTION_REVERSE)
        list->reversed = !list->reversed;
    else
        return FALSE;
    /* Sorting is for seeing what comes first. */
    list_refresh(list);
    move_to(list, 0);
    return TRUE;
}

gboolean list_click(List *list, int y, int x)
{
    if (!rect_contains(list->area, y, x))
        return FALSE;
    move_to(list, (gint64)list->top + y - list->area.y);
    return TRUE;
}
