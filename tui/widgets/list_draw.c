#include <string.h>

#include "tui/widgets/list.h"

enum {
    GUTTER = 2, /* for the cursor and the mark, so that neither depends on colour */
    GAP = 2,
    NARROWEST = 20, /* a column is dropped rather than cut below this */
};

static int total_width(const List *list)
{
    int total = GUTTER - GAP;
    for (guint i = 0; i < list->columns->len; i++)
        if (list_column(list, i)->drawn_width)
            total += list_column(list, i)->drawn_width + GAP;
    return total;
}

int list_natural_width(const List *list)
{
    int total = GUTTER - GAP;
    for (guint i = 0; i < list->columns->len; i++)
        total += list_column(list, i)->width + GAP;
    return total;
}

static ListColumn *widest(const List *list)
{
    ListColumn *best = list_column(list, 0);
    for (guint i = 1; i < list->columns->len; i++)
        if (list_column(list, i)->drawn_width >= best->drawn_width)
            best = list_column(list, i);
    return best;
}

/* Drops minor columns, then those that tell no line from another, then cuts the widest, and last
 * drops from the right. */
void list_fit_columns(List *list, int room)
{
    guint count = list->columns->len;
    if (count == 0)
        return;
    for (guint i = 0; i < count; i++)
        list_column(list, i)->drawn_width = MIN(list_column(list, i)->width, room);
    for (guint i = 0; i < count && total_width(list) > room; i++)
        if (list_column(list, i)->minor)
            list_column(list, i)->drawn_width = 0;
    for (guint i = 1; i + 1 < count && total_width(list) > room; i++)
        if (list_column(list, i)->uniform && list_column(list, i)->width < NARROWEST - 1)
            list_column(list, i)->drawn_width = 0;
    while (total_width(list) > room && widest(list)->drawn_width > MIN(NARROWEST, room / 3))
        widest(list)->drawn_width--;
    for (guint i = count; i > 1 && total_width(list) > room; i--)
        list_column(list, i - 1)->drawn_width = 0;
}

static void draw_cells(const List *list, Pen *pen, Style style, GStrv cells)
{
    for (guint i = 0; i < list->columns->len; i++) {
        const ListColumn *column = list_column(list, i);
        if (column->drawn_width) {
            draw_cell(pen, style, cells[i], column->drawn_width, column->to_right);
            draw_cell(pen, style, "", GAP, FALSE);
        }
    }
    draw_fill(pen, style);
}

static void draw_titles(const List *list, Pen pen)
{
    g_auto(GStrv) titles = g_new0(char *, list->columns->len + 1);
    for (guint i = 0; i < list->columns->len; i++) {
        const char *title = list_column(list, i)->title;
        g_autofree char *shown = strchr(title, ':') ? g_strdup(title) : g_ascii_strup(title, -1);
        const char *order = list->reversed ? " v" : " ^";
        titles[i] = g_strconcat(shown, (int)i == list->sort_column ? order : "", NULL);
    }
    draw_cell(&pen, STYLE_FAINT, "", GUTTER, FALSE);
    draw_cells(list, &pen, STYLE_FAINT, titles);
}

static void scroll_to_cursor(List *list)
{
    guint lines = (guint)MAX(list->area.height, 1);
    list->top = MIN(list->top, list->shown->len - MIN(lines, list->shown->len));
    list->top = CLAMP(list->top, list->cursor + 1 - MIN(lines, list->cursor + 1), list->cursor);
}

void list_draw(List *list, Rect area, gboolean focused)
{
    Rect titles = rect_take_top(&area, area.height > 1 ? 1 : 0);
    list->area = area;
    if (list->columns->len == 0)
        return;
    list_fit_columns(list, area.width);
    draw_titles(list, pen_at(titles, 0));
    scroll_to_cursor(list);
    for (guint i = list->top; i < list->shown->len && (int)(i - list->top) < area.height; i++) {
        const ListItem *item = g_ptr_array_index(list->shown, i);
        gboolean selected = i == list->cursor;
        Style style = selected && focused ? STYLE_SELECTED
                      : item->marked      ? STYLE_SALT
                                          : STYLE_PLAIN;
        Pen pen = pen_at(area, (int)(i - list->top));
        draw_format(&pen, style, "%c%c", selected ? '>' : ' ', item->marked ? '*' : ' ');
        draw_cells(list, &pen, style, item->cells);
    }
}

void list_append_filter(const List *list, GString *out)
{
    if (list->filter)
        g_string_append_printf(out, ", %u match '%s'", list->shown->len, list->filter);
}
