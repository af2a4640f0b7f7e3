#include "tui/widgets/list/draw.h"

#include <string.h>

enum {
    GUTTER = 2, /* for the cursor and the mark, so that neither depends on colour */
    GAP = 2,
    MARK_WIDTH = 4,  /* for the count of dropped columns, such as " +12" */
    NARROWEST = 23,  /* a column is dropped rather than cut below this, which holds a whole time */
    SHORT_TIME = 19, /* a column that is this wide stays, even if it is the same in every line */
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
        if (list_column(list, i)->minor < LIST_UNSHOWN)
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

static ListColumn *most_minor(const List *list)
{
    ListColumn *best = NULL;
    for (guint i = 0; i < list->columns->len; i++)
        if (list_column(list, i)->drawn_width &&
            list_column(list, i)->minor > (best ? best->minor : 0))
            best = list_column(list, i);
    return best;
}

/* Of the drawn columns after the first; of equals, the rightmost. NULL if there is none. */
static ListColumn *emptiest(const List *list)
{
    ListColumn *best = NULL;
    for (guint i = 1; i < list->columns->len; i++) {
        ListColumn *column = list_column(list, i);
        if (column->drawn_width && (!best || column->empty_cells >= best->empty_cells))
            best = column;
    }
    return best;
}

/* Drops minor columns and empty ones, then those that are the same in every line, then cuts the
 * widest, and last drops the emptiest. The room that this leaves goes back to those that were cut.
 */
static void fit_columns(List *list, int room)
{
    guint count = list->columns->len;
    for (guint i = 0; i < count; i++)
        list_column(list, i)->drawn_width =
            list_column(list, i)->minor < LIST_UNSHOWN ? MIN(list_column(list, i)->width, room) : 0;
    for (guint i = 0; i < count; i++) {
        ListColumn *column = list_column(list, i);
        int least = MIN(column->drawn_width, NARROWEST);
        int excess = MAX(total_width(list) - room, 0);
        if (column->is_cut_first)
            column->drawn_width = MAX(column->drawn_width - excess, least);
    }
    for (ListColumn *column; total_width(list) > room && (column = most_minor(list));)
        column->drawn_width = 0;
    for (ListColumn *column; total_width(list) > room && (column = emptiest(list)) &&
                             column->empty_cells && column->empty_cells == list->shown->len;)
        column->drawn_width = 0;
    gboolean all_are_full = !emptiest(list) || emptiest(list)->empty_cells == 0;
    for (guint i = 1; all_are_full && i + 1 < count && total_width(list) > room; i++)
        if (list_column(list, i)->uniform && list_column(list, i)->width < SHORT_TIME)
            list_column(list, i)->drawn_width = 0;
    while (total_width(list) > room && widest(list)->drawn_width > MIN(NARROWEST, room / 3))
        widest(list)->drawn_width--;
    for (ListColumn *column; total_width(list) > room && (column = emptiest(list));)
        column->drawn_width = 0;
    for (guint i = 0; i < count; i++) {
        ListColumn *column = list_column(list, i);
        int spare = MAX(room - total_width(list), 0);
        if (column->drawn_width)
            column->drawn_width = MIN(column->drawn_width + spare, column->width);
    }
}

void list_fit_columns(List *list, int room)
{
    if (list->columns->len == 0)
        return;
    fit_columns(list, room);
    if (list_count_dropped(list))
        fit_columns(list, MAX(room - MARK_WIDTH, 0));
}

/* `chart_style` takes over at a chart. */
static void draw_cells(const List *list, Pen *pen, Style style, Style chart_style, GStrv cells)
{
    int gap = 0;
    for (guint i = 0; i < list->columns->len; i++) {
        const ListColumn *column = list_column(list, i);
        if (column->drawn_width) {
            style = column->is_chart ? chart_style : style;
            draw_cell(pen, style, "", gap, FALSE);
            draw_cell(pen, style, cells[i], column->drawn_width, column->to_right);
            gap = GAP;
        }
    }
    draw_fill(pen, style);
}

/* A column's name keeps its letter case, and so do two titles that differ in nothing else. */
static gboolean keeps_case(const List *list, const char *title)
{
    for (guint i = 0; i < list->columns->len; i++) {
        const char *other = list_column(list, i)->title;
        if (g_ascii_strcasecmp(other, title) == 0 && !g_str_equal(other, title))
            return TRUE;
    }
    return strchr(title, ':') != NULL;
}

static void draw_titles(const List *list, Pen pen)
{
    g_auto(GStrv) titles = g_new0(char *, list->columns->len + 1);
    for (guint i = 0; i < list->columns->len; i++) {
        const char *title = list_column(list, i)->title;
        g_autofree char *shown = !list_column(list, i)->drawn_width || keeps_case(list, title)
                                     ? g_strdup(title)
                                     : g_ascii_strup(title, -1);
        const char *order = list->reversed ? " v" : " ^";
        titles[i] = g_strconcat(shown, (int)i == list->sort_column ? order : "", NULL);
    }
    guint dropped = list_count_dropped(list);
    if (dropped) {
        g_autofree char *mark = g_strdup_printf("+%u", dropped);
        Pen corner = {pen.y, MAX(pen.end - draw_width(mark), pen.x), pen.end};
        pen.end = corner.x;
        draw_text(&corner, STYLE_KEY, mark);
    }
    draw_cell(&pen, STYLE_FAINT, "", GUTTER, FALSE);
    draw_cells(list, &pen, STYLE_FAINT, STYLE_FAINT, titles);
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
    scroll_to_cursor(list);
    guint end = MIN(list->top + (guint)area.height, list->shown->len);
    for (guint i = list->top; i < end; i++)
        list_shown(list, i);
    list_fit_columns(list, area.width);
    draw_titles(list, pen_at(titles, 0));
    for (guint i = list->top; i < end; i++) {
        const ListItem *item = list_shown(list, i);
        gboolean selected = i == list->cursor;
        Style own = item->marked ? list->mark_style : STYLE_PLAIN;
        Style style = selected && focused ? STYLE_SELECTED : own;
        Pen pen = pen_at(area, (int)(i - list->top));
        draw_format(&pen, style, "%c%c", selected ? '>' : ' ', item->marked ? '*' : ' ');
        draw_cells(list, &pen, style, own, item->cells);
    }
}

guint list_count_dropped(const List *list)
{
    guint count = 0;
    for (guint i = 0; i < list->columns->len; i++)
        count += !list_column(list, i)->minor && !list_column(list, i)->drawn_width;
    return count;
}

char *list_hidden_cells(const List *list)
{
    const ListItem *item = list_selected(list);
    GString *text = g_string_new(NULL);
    for (guint i = 0; item && i < list->columns->len; i++) {
        const ListColumn *column = list_column(list, i);
        if (column->minor < LIST_UNSHOWN && column->drawn_width < draw_width(item->cells[i]))
            g_string_append_printf(text, "%s%s: %s", text->len ? "   " : "", column->title,
                                   item->cells[i]);
    }
    return g_string_free(text, FALSE);
}
