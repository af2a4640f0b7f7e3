#include "tui/widgets/list/list.h"
#include <math.h>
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
    list->ordered = g_ptr_array_new();
    list->shown = g_ptr_array_new();
    list->scratch = g_string_new(NULL);
    list->mark_style = STYLE_SALT;
    list->sort_column = -1;
    return list;
}

void list_free(List *list)
{
    g_array_unref(list->columns);
    g_ptr_array_unref(list->items);
    g_ptr_array_unref(list->ordered);
    g_ptr_array_unref(list->shown);
    g_free(list->anchor);
    g_string_free(list->scratch, TRUE);
    g_free(list->filter);
    g_free(list);
}

ListColumn *list_add_column(List *list, const char *title, int minor, gboolean to_right)
{
    ListColumn column = {.title = g_strdup(title), .minor = minor, .to_right = to_right};
    g_array_append_val(list->columns, column);
    return list_column(list, list->columns->len - 1);
}

ListItem *list_item_new(guint64 index, GStrv cells)
{
    ListItem *item = g_new(ListItem, 1);
    *item = (ListItem){.index = index, .cells = cells};
    return item;
}

ListItem *list_append(List *list, const char *const *cells)
{
    ListItem *item = list_item_new(list->items->len, g_strdupv((char **)cells));
    g_ptr_array_add(list->items, item);
    return item;
}

void list_item_free(gpointer item)
{
    g_strfreev(((ListItem *)item)->cells);
    g_free(((ListItem *)item)->values);
    g_free(item);
}

/* Each item's key is worked out once, and compared without going back to the item. */
typedef struct {
    double number;
    const char *text; /* breaks a tie; NULL where the number is all there is */
    ListItem *item;
} SortKey;

static int compare_keys(const void *a, const void *b)
{
    const SortKey *first = a;
    const SortKey *second = b;
    if (first->number != second->number)
        return first->number < second->number ? -1 : 1;
    return first->text ? strcmp(first->text, second->text) : 0;
}

static SortKey key_of(const List *list, ListItem *item, GStringChunk *texts)
{
    guint column = (guint)list->sort_column;
    if (list->sort_column < 0)
        return (SortKey){(double)item->index, NULL, item};
    if (!list_column(list, column)->to_right)
        return (SortKey){0,
                         item->cells ? item->cells[column]
                                     : g_string_chunk_insert(texts, list_text(list, item, column)),
                         item};
    double number = list_number(list, item, column);
    return (SortKey){isnan(number) ? -INFINITY : number, list->model ? NULL : item->cells[column],
                     item};
}

static int compare_backwards(const void *a, const void *b)
{
    return compare_keys(b, a);
}

static void sort_by_comparing(List *list)
{
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GArray) keys =
        g_array_set_size(g_array_new(FALSE, FALSE, sizeof(SortKey)), list->items->len);
    for (guint i = 0; i < keys->len; i++)
        g_array_index(keys, SortKey, i) = key_of(list, list->items->pdata[i], texts);
    g_array_sort(keys, list->reversed ? compare_backwards : compare_keys);
    for (guint i = 0; i < keys->len; i++)
        list->ordered->pdata[i] = g_array_index(keys, SortKey, i).item;
}

/* A model may have 30,000 lines, which a comparing sort cannot order within a frame. This is a
 * radix sort, of each number's bits as a float above the item's position. */
static void sort_by_number(List *list)
{
    guint count = list->items->len;
    g_autofree guint64 *room = g_new(guint64, 2 * (gsize)count + 1);
    guint64 *keys = room;
    guint64 *spare = room + count;
    for (guint i = 0; i < count; i++) {
        guint32 bits = 0;
        memcpy(&bits, &(float){(float)key_of(list, list->items->pdata[i], NULL).number},
               sizeof bits);
        bits ^= bits >> 31 ? G_MAXUINT32 : 1U << 31;
        keys[i] = (guint64)(list->reversed ? ~bits : bits) << 32 | i;
    }
    for (guint shift = 32; shift < 64; shift += 8) {
        guint starts[257] = {0};
        for (guint i = 0; i < count; i++)
            starts[(keys[i] >> shift & 0xFF) + 1]++;
        for (guint byte = 1; byte < 256; byte++)
            starts[byte] += starts[byte - 1];
        for (guint i = 0; i < count; i++)
            spare[starts[keys[i] >> shift & 0xFF]++] = keys[i];
        guint64 *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    for (guint i = 0; i < count; i++)
        list->ordered->pdata[i] = list->items->pdata[(guint32)keys[i]];
}

/* Fills `ordered`. An unknown number sorts below all others. Equal items keep their order. */
static void apply_order(List *list)
{
    g_ptr_array_set_size(list->ordered, (int)list->items->len);
    for (guint i = 0; i < list->items->len; i++)
        list->ordered->pdata[i] = list->items->pdata[i];
    if (list->model && list->sort_column >= 0 &&
        list_column(list, (guint)list->sort_column)->to_right)
        sort_by_number(list);
    else if (list->sort_column >= 0 || list->reversed)
        sort_by_comparing(list);
}

static ListItem *shown_at(const List *list, guint position)
{
    return g_ptr_array_index(list->shown, position);
}

/* Under a model a column only ever widens, as its cells are made. */
static void measure(List *list)
{
    for (guint c = 0; c < list->columns->len; c++) {
        ListColumn *column = list_column(list, c);
        int title = draw_width(column->title) + ((int)c == list->sort_column ? 2 : 0);
        column->width = list->model ? MAX(column->width, title) : title;
        column->uniform = !list->model;
        column->empty_cells = 0;
        for (guint i = 0; !list->model && i < list->shown->len; i++) {
            const char *cell = shown_at(list, i)->cells[c];
            int width = draw_width(cell);
            column->width = MAX(column->width, width);
            column->empty_cells += width == 0 || g_str_equal(cell, "-");
            column->uniform &= g_str_equal(cell, shown_at(list, 0)->cells[c]);
        }
    }
}

static gboolean is_anchor(const List *list, guint position)
{
    return g_strcmp0(list_text(list, shown_at(list, position), list->key_column), list->anchor) ==
           0;
}

/* Where the anchor's item is shown, or else `otherwise`. Making a name is slow, so the item that
 * has the index it had is tried first. */
static guint find_anchor(const List *list, guint otherwise)
{
    for (guint i = 0; i < list->shown->len; i++)
        if (shown_at(list, i)->index == list->anchor_index && is_anchor(list, i))
            return i;
    for (guint i = 0; i < list->shown->len; i++)
        if (is_anchor(list, i))
            return i;
    return otherwise;
}

/* Keeps the cursor's item on the same line of the screen. */
static void follow_anchor(List *list)
{
    guint line = list->cursor - MIN(list->top, list->cursor);
    list->cursor = MIN(list->cursor, MAX(list->shown->len, 1) - 1);
    if (list->anchor && list->shown->len && !is_anchor(list, list->cursor))
        list->cursor = find_anchor(list, list->cursor);
    list->top = list->cursor - MIN(line, list->cursor);
}

static void refilter(List *list)
{
    list_apply_filter(list);
    measure(list);
    follow_anchor(list);
}

void list_refresh(List *list)
{
    apply_order(list);
    refilter(list);
}

void list_reset_items(List *list, guint count)
{
    g_ptr_array_set_size(list->items, (int)MIN(list->items->len, count));
    for (guint i = 0; i < list->items->len; i++) {
        ListItem *item = list->items->pdata[i];
        g_clear_pointer(&item->cells, g_strfreev);
        *item = (ListItem){.index = i};
    }
    while (list->items->len < count)
        list_append(list, NULL);
}

void list_remake_cells(List *list)
{
    for (guint i = 0; i < list->items->len; i++)
        g_clear_pointer(&((ListItem *)list->items->pdata[i])->cells, g_strfreev);
    for (guint i = 0; i < list->columns->len; i++)
        list_column(list, i)->width = 0;
    list_refresh(list);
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
    list->anchor_index = list_selected(list)->index;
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
    refilter(list);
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
    gint64 lines = action_lines(action, list->area.height);
    if (lines) {
        move_to(list, list->cursor + lines);
        return TRUE;
    }
    if (action == ACTION_SORT)
        sort_by_next(list);
    else if (action == ACTION_REVERSE)
        list->reversed = !list->reversed;
    else
        return FALSE;
    /* After sorting, the user wants to see the first line. */
    list_set_anchor(list, NULL);
    list_refresh(list);
    move_to(list, 0);
    return TRUE;
}

void list_click(List *list, int y, int x)
{
    if (rect_contains(list->area, y, x))
        move_to(list, (gint64)list->top + y - list->area.y);
}
