#include "tui/state/view.h"

enum {
    LABEL_WIDTH = 8
};

void view_free(View *view)
{
    view->ops->clear(view);
    g_free(view->title);
    g_free(view);
}

List *view_list(View *view)
{
    return view->ops->list ? view->ops->list(view) : NULL;
}

gboolean view_has_key(const View *view, Action action)
{
    for (const ViewKey *key = view->keys; key->action; key++)
        if (key->action == action || (key->action == ACTION_FIRST && action == ACTION_GROUP))
            return TRUE;
    for (const Action *common = ACTIONS_EVERYWHERE; *common; common++)
        if (*common == action)
            return TRUE;
    return FALSE;
}

gboolean view_takes_letter(const View *view, int code)
{
    return code < 0x80 && g_ascii_isalpha(code) && view->ops->takes_letter &&
           view->ops->takes_letter(view, (char)code);
}

const char *view_key_prefix(const View *view, Action action)
{
    return view_takes_letter(view, *ACTIONS[action].characters) ? "Esc " : "";
}

Rect view_inset(Rect area)
{
    return (Rect){area.y, area.x + 1, area.height, MAX(area.width - 2, 0)};
}

const char *view_size_text(Size size, GString *out)
{
    g_string_append(out, size.is_limit ? draw_glyph("≤", "<") : "");
    return g_string_append(out, format_size(size.bytes).text)->str;
}

void view_draw_note(Rect *area, Style style, const char *text)
{
    int lines = draw_wrapped_height(view_inset(*area).width, text);
    draw_wrapped(view_inset(rect_take_bottom(area, MIN(lines, (area->height + 1) / 2))), style,
                 text);
}

int view_draw_labelled(Rect *area, const char *label, Style style, const char *text, int most_lines)
{
    if (!text)
        return 0;
    int width = MAX(view_inset(*area).width - LABEL_WIDTH, 0);
    int needed = draw_wrapped_height(width, text);
    Rect own = view_inset(rect_take_top(area, MIN(needed, most_lines)));
    Pen pen = pen_at(own, 0);
    draw_cell(&pen, STYLE_FAINT, label, LABEL_WIDTH, FALSE);
    draw_wrapped((Rect){own.y, pen.x, own.height, width}, style, text);
    return MIN(needed, most_lines);
}
