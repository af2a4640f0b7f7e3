#include "tui/views/panes/pager.h"

#include <string.h>

#include "base/format.h"
#include "tui/state/app.h"

enum {
    HEX_GROUP = 8,       /* bytes between wider gaps */
    FULL_HEX_WIDTH = 76, /* what a line of two groups needs */
    MAX_COPY = 64 << 10  /* terminals refuse much more than this */
};

/* A text or a hex dump, cut into the lines of a screen. */
typedef struct {
    Bytes content; /* borrowed. A NUL follows a text, which has no other. */
    gboolean is_hex;
    int width;
    GArray *starts; /* of guint: where each line of a text begins */
} TextLines;

static gsize bytes_per_line(const TextLines *lines)
{
    return lines->width >= FULL_HEX_WIDTH ? 2 * HEX_GROUP : HEX_GROUP;
}

/* Call it when the content or the width changes. */
static void text_lines_wrap(TextLines *lines, int width)
{
    lines->width = width;
    g_array_set_size(lines->starts, 0);
    for (const char *at = lines->content.data; !lines->is_hex && *at;) {
        g_array_append_vals(lines->starts, &(guint){(guint)(at - lines->content.data)}, 1);
        at = draw_line_end(at, width);
        at += *at == '\n' || *at == ' ';
    }
}

static guint text_lines_count(const TextLines *lines)
{
    gsize step = bytes_per_line(lines);
    return lines->is_hex ? (guint)((lines->content.length + step - 1) / step) : lines->starts->len;
}

/* The offset in the content at which a line begins, and the line that holds an offset. */
static gsize text_lines_start(const TextLines *lines, guint line)
{
    if (line >= text_lines_count(lines))
        return lines->content.length;
    return lines->is_hex ? line * bytes_per_line(lines) : g_array_index(lines->starts, guint, line);
}

static guint text_lines_find(const TextLines *lines, gsize offset)
{
    guint low = 0;
    for (guint high = text_lines_count(lines); high - low > 1;) {
        guint middle = low + (high - low) / 2;
        if (text_lines_start(lines, middle) <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void draw_hex_line(const TextLines *lines, guint line, gsize marked, gsize length, Pen pen)
{
    gsize start = text_lines_start(lines, line);
    gsize end = text_lines_start(lines, line + 1);
    int hex = pen.x + 9;
    int letters = hex + (int)(3 * bytes_per_line(lines) + bytes_per_line(lines) / HEX_GROUP);
    draw_format(&pen, STYLE_FAINT, "%07zx", start);
    for (gsize i = start; i < end; i++) {
        char byte = lines->content.data[i];
        int place = (int)(i - start);
        Style style = i >= marked && i < marked + length ? STYLE_SELECTED : STYLE_PLAIN;
        pen.x = hex + 3 * place + place / HEX_GROUP;
        draw_format(&pen, style, "%02x", (guint8)byte);
        pen.x = letters + place;
        draw_format(&pen, style, "%c", g_ascii_isprint(byte) ? byte : '.');
    }
}

static void draw_part(const TextLines *lines, gsize start, gsize end, Style style, Pen *pen)
{
    g_autofree char *text = bytes_to_text(bytes_skip(bytes_head(lines->content, end), start));
    draw_text(pen, style, text);
}

/* The `length` bytes from offset `marked` on are highlighted. */
static void text_lines_draw(const TextLines *lines, guint line, gsize marked, gsize length, Pen pen)
{
    if (lines->is_hex) {
        draw_hex_line(lines, line, marked, length, pen);
        return;
    }
    const char *text = lines->content.data;
    gsize start = text_lines_start(lines, line);
    gsize end = (gsize)(draw_line_end(text + start, lines->width) - text);
    gsize first = CLAMP(marked, start, end);
    gsize last = CLAMP(marked + length, start, end);
    draw_part(lines, start, first, STYLE_PLAIN, &pen);
    draw_part(lines, first, last, STYLE_SELECTED, &pen);
    draw_part(lines, last, end, STYLE_PLAIN, &pen);
}

typedef struct {
    View view;
    GArray *forms; /* of PagerForm, whose bytes are in `arena` */
    GStringChunk *arena;
    guint form;
    TextLines lines;
    gsize top; /* the offset of the first line on the screen, which stays when the width changes */
    int height;
    GString *wanted; /* the bytes that were last searched for */
    gsize match, match_length;
} PagerView;

static const PagerForm *form_of(const PagerView *pager)
{
    return &g_array_index(pager->forms, PagerForm, pager->form);
}

static void show_form(PagerView *pager, guint form)
{
    pager->form = form % pager->forms->len;
    pager->top = pager->match = pager->match_length = 0;
    g_string_truncate(pager->wanted, 0);
    pager->lines.content = form_of(pager)->content;
    pager->lines.is_hex = form_of(pager)->is_hex;
    text_lines_wrap(&pager->lines, pager->lines.width);
}

static void scroll_to(PagerView *pager, gint64 line)
{
    gint64 last = MAX((gint64)text_lines_count(&pager->lines) - pager->height, 0);
    pager->top = text_lines_start(&pager->lines, (guint)CLAMP(line, 0, last));
}

static void draw(View *view, Rect area)
{
    PagerView *pager = (PagerView *)view;
    TextLines *lines = &pager->lines;
    Rect rule = rect_take_top(&area, 1);
    area = view_inset(area);
    pager->height = MAX(area.height, 1);
    if (lines->width != MAX(area.width, 1))
        text_lines_wrap(lines, MAX(area.width, 1));
    guint count = text_lines_count(lines);
    guint first = text_lines_find(lines, pager->top);
    guint end = MIN(first + (guint)area.height, count);
    for (guint line = first; line < end; line++)
        text_lines_draw(lines, line, pager->match, pager->match_length,
                        pen_at(area, (int)(line - first)));

    g_autoptr(GString) title =
        g_string_new(form_of(pager)->name ? form_of(pager)->name : view->title);
    if (end - first < count)
        g_string_append_printf(title, ", lines %s to %s of %s", format_count(first + 1).text,
                               format_count(end).text, format_count(count).text);
    draw_title(&rule, STYLE_KEY, "%s", title->str);
}

/* Letter case matters only in a hex dump. */
static gboolean matches_at(const PagerView *pager, gsize offset)
{
    Bytes rest = bytes_skip(pager->lines.content, offset);
    const GString *wanted = pager->wanted;
    if (pager->lines.is_hex)
        return bytes_has_prefix(rest, bytes_of_string(wanted));
    return g_ascii_strncasecmp(rest.data, wanted->str, wanted->len) == 0;
}

/* Searches from `start` on in one direction, and goes on at the other end. */
static void search(PagerView *pager, gsize start, gboolean forwards)
{
    gsize length = pager->lines.content.length;
    for (gsize step = 0; step < length; step++) {
        gsize offset = (forwards ? start + step : start + length - step) % length;
        if (!matches_at(pager, offset))
            continue;
        pager->match = offset;
        pager->match_length = pager->wanted->len;
        gint64 line = text_lines_find(&pager->lines, offset);
        gint64 first = text_lines_find(&pager->lines, pager->top);
        if (line < first || line >= first + pager->height)
            scroll_to(pager, line - pager->height / 3);
        return;
    }
    pager->match_length = 0;
    app_say(pager->view.app, STYLE_WARN, "Not found.");
}

/* Reads pairs of hex digits, with or without spaces between the pairs. */
static gboolean parse_hex(const char *text, GString *bytes)
{
    for (; *(text += strspn(text, " ")); text += 2)
        if (!hex_read((Bytes){text, 2}, bytes))
            return FALSE;
    return TRUE;
}

static void answer(View *view, const char *line)
{
    PagerView *pager = (PagerView *)view;
    if (!pager->lines.is_hex || !parse_hex(line, g_string_truncate(pager->wanted, 0)))
        g_string_assign(pager->wanted, line);
    pager->match_length = 0;
    if (pager->wanted->len)
        search(pager, pager->top, TRUE);
}

static void copy_content(const PagerView *pager)
{
    Bytes content = pager->lines.content;
    g_autoptr(GString) text = g_string_new(NULL);
    if (content.length > MAX_COPY) {
        app_say(pager->view.app, STYLE_WARN,
                "This is too long for the clipboard. To save the row in a file, run `:get KEY -o "
                "FILE`.");
        return;
    }
    if (pager->lines.is_hex)
        hex_append(text, content);
    else
        bytes_append(text, content);
    app_copy(pager->view.app, text->str);
}

static gboolean act(View *view, Action action)
{
    PagerView *pager = (PagerView *)view;
    gint64 lines = action_lines(action, pager->height);
    gboolean repeats = action == ACTION_NEXT || action == ACTION_PREVIOUS;
    if (lines)
        scroll_to(pager, text_lines_find(&pager->lines, pager->top) + lines);
    else if (action == ACTION_FILTER || (repeats && !pager->wanted->len))
        app_ask(view->app, pager->lines.is_hex ? " search for hex digits or text> " : " search> ",
                NULL);
    else if (action == ACTION_NEXT)
        search(pager, pager->match + 1, TRUE);
    else if (action == ACTION_PREVIOUS)
        search(pager, pager->match + pager->lines.content.length - 1, FALSE);
    else if (action == ACTION_VALUE_VIEW)
        show_form(pager, pager->form + 1);
    else if (action == ACTION_COPY)
        copy_content(pager);
    else
        return FALSE;
    return TRUE;
}

static gboolean offers(const View *view, Action action)
{
    const PagerView *pager = (const PagerView *)view;
    if (action == ACTION_VALUE_VIEW)
        return pager->forms->len > 1;
    return action != ACTION_NEXT || pager->match_length > 0;
}

static void clear(View *view)
{
    PagerView *pager = (PagerView *)view;
    g_array_unref(pager->lines.starts);
    g_array_unref(pager->forms);
    g_string_chunk_free(pager->arena);
    g_string_free(pager->wanted, TRUE);
}

static const ViewOps PAGER_OPS = {
    .draw = draw, .clear = clear, .act = act, .answer = answer, .offers = offers};

static const ViewKey KEYS[] = {
    {ACTION_BACK, "back", "go back"},
    {ACTION_FILTER, "search", "search; in a hex dump, also for hex digits such as 1f 8b"},
    {ACTION_NEXT, "next", "go to the next match"},
    {.action = ACTION_PREVIOUS},
    {ACTION_VALUE_VIEW, "text/hex", "switch between the value and its bytes in hex"},
    {ACTION_DOWN, .word = "scroll"},
    {.action = ACTION_UP},
    {.action = ACTION_PAGE_DOWN},
    {.action = ACTION_PAGE_UP},
    {.action = ACTION_FIRST},
    {.action = ACTION_LAST},
    {ACTION_COPY, "copy", "copy all of it"},
    {0},
};

View *pager_view_new(App *app, const char *title, const PagerForm *forms, guint count)
{
    PagerView *pager = g_new(PagerView, 1);
    *pager = (PagerView){.view = {&PAGER_OPS, app, g_strdup(title), .keys = KEYS},
                         .forms = g_array_new(FALSE, FALSE, sizeof(PagerForm)),
                         .arena = g_string_chunk_new(256),
                         .lines.width = draw_screen_width() - 2,
                         .lines.starts = g_array_new(FALSE, FALSE, sizeof(guint)),
                         .height = 1,
                         .wanted = g_string_new(NULL)};
    for (guint i = 0; i < count; i++) {
        PagerForm form = {forms[i].name ? g_string_chunk_insert(pager->arena, forms[i].name) : NULL,
                          bytes_copy(pager->arena, forms[i].content), forms[i].is_hex};
        g_array_append_val(pager->forms, form);
    }
    show_form(pager, 0);
    return &pager->view;
}

View *pager_view_new_text(App *app, const char *title, const char *text)
{
    return pager_view_new(app, title, &(PagerForm){.content = bytes_of(text)}, 1);
}
