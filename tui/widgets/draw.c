#include "tui/widgets/draw.h"

#include <curses.h>
#include <string.h>
#include <wchar.h>

#include "base/escape.h"
#include "keys/calls/mask.h"

static const struct {
    short colour;
    attr_t attributes;
} STYLES[STYLE_COUNT] = {
    [STYLE_PLAIN] = {-1, A_NORMAL},
    [STYLE_FAINT] = {-1, A_DIM},
    [STYLE_STRONG] = {-1, A_BOLD},
    [STYLE_BAR] = {-1, A_REVERSE},
    [STYLE_SELECTED] = {COLOR_CYAN, A_REVERSE},
    [STYLE_KEY] = {COLOR_CYAN, A_BOLD},
    [STYLE_SALT] = {COLOR_MAGENTA, A_BOLD},
    [STYLE_GOOD] = {COLOR_GREEN, A_NORMAL},
    [STYLE_WARN] = {COLOR_YELLOW, A_BOLD},
    [STYLE_BAD] = {COLOR_RED, A_BOLD},
};

static gboolean masking; /* global, like curses' own current attributes */

Rect rect_take_top(Rect *area, int lines)
{
    Rect taken = *area;
    taken.height = CLAMP(lines, 0, area->height);
    area->y += taken.height;
    area->height -= taken.height;
    return taken;
}

Rect rect_take_bottom(Rect *area, int lines)
{
    Rect taken = *area;
    taken.height = CLAMP(lines, 0, area->height);
    area->height -= taken.height;
    taken.y += area->height;
    return taken;
}

gboolean rect_contains(Rect area, int y, int x)
{
    return y >= area.y && y < area.y + area.height && x >= area.x && x < area.x + area.width;
}

Pen pen_at(Rect area, int line)
{
    return (Pen){area.y + line, area.x,
                 area.x + (line >= 0 && line < area.height ? area.width : 0)};
}

gboolean draw_is_masked(void)
{
    return masking;
}

/* NULL if the text may be drawn as it is. The caller frees the result. */
static char *masked_copy(const char *text)
{
    g_autofree char *copy = masking ? g_strdup(text) : NULL;
    return copy && mask_text(copy) ? g_steal_pointer(&copy) : NULL;
}

void draw_set_masked(gboolean masked)
{
    masking = masked;
}

const char *draw_whole_command(const char *command)
{
    return masking && mask_would_change(command) ? "" : command;
}

void draw_start(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    if ((no_colour && *no_colour) || !has_colors())
        return;
    start_color();
    use_default_colors();
    for (Style style = 1; style < STYLE_COUNT; style++)
        init_pair((short)style, STYLES[style].colour, -1);
}

static void use_style(Style style)
{
    attr_set(STYLES[style].attributes, (short)(COLORS > 0 ? style : 0), NULL);
}

const char *draw_glyph(const char *unicode, const char *ascii)
{
    return g_get_charset(NULL) ? unicode : ascii;
}

/* One character of a text, or one byte of it that must be escaped. */
typedef struct {
    wchar_t wide; /* 0 for such a byte */
    int length;
    int width;
} Letter;

static Letter letter_at(const char *text)
{
    if (g_ascii_isprint(*text))
        return (Letter){*text, 1, 1};
    gunichar c = g_utf8_get_char_validated(text, -1);
    int width = g_unichar_validate(c) && g_unichar_isprint(c) ? wcwidth((wchar_t)c) : -1;
    return width < 0 ? (Letter){0, 1, 4} : (Letter){(wchar_t)c, g_unichar_to_utf8(c, NULL), width};
}

/* The end of as much of `text` as fits in `room` columns. `*width` is what that takes. */
static const char *fit(const char *text, int room, int *width)
{
    for (*width = 0; *text;) {
        Letter letter = letter_at(text);
        if (letter.width > room - *width)
            break;
        *width += letter.width;
        text += letter.length;
    }
    return text;
}

int draw_screen_width(void)
{
    return COLS;
}

int draw_width(const char *text)
{
    int width = 0;
    fit(text, G_MAXINT, &width);
    return width;
}

static void put(Pen *pen, const char *text, const char *end)
{
    move(pen->y, pen->x);
    while (text < end) {
        Letter letter = letter_at(text);
        if (letter.wide > 0 && letter.wide < 0x80)
            addch((chtype)letter.wide);
        else if (letter.wide)
            addnwstr(&letter.wide, 1);
        else
            printw("\\x%02X", (guint8)*text);
        pen->x += letter.width;
        text += letter.length;
    }
}

void draw_text(Pen *pen, Style style, const char *text)
{
    int room = pen->end - pen->x;
    int width = 0;
    if (room <= 0)
        return;
    g_autofree char *masked = masked_copy(text);
    text = masked ? masked : text;
    use_style(style);
    const char *end = fit(text, room, &width);
    if (!*end) {
        put(pen, text, end);
        return;
    }
    const char *ellipsis = draw_glyph("…", "~");
    put(pen, text, fit(text, room - 1, &width));
    put(pen, ellipsis, ellipsis + strlen(ellipsis));
    draw_fill(pen, style);
}

void draw_format(Pen *pen, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    draw_text(pen, style, text);
}

void draw_typed(Pen *pen, Style style, const char *text)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    for (const char *at = text; *at; at += letter_at(at).length) {
        if (masking && g_unichar_isdigit((gunichar)letter_at(at).wide))
            g_string_append_printf(shown, "%.*s", letter_at(at).width, "**");
        else
            g_string_append_len(shown, at, letter_at(at).length);
    }
    draw_text(pen, style, shown->str);
}

void draw_fill(Pen *pen, Style style)
{
    use_style(style);
    for (; pen->x < pen->end; pen->x++)
        mvaddch(pen->y, pen->x, ' ');
}

void draw_cell(Pen *pen, Style style, const char *text, int width, gboolean to_right)
{
    int used = 0;
    fit(text, width, &used);
    Pen cell = {pen->y, pen->x, MIN(pen->x + (to_right ? width - used : 0), pen->end)};
    draw_fill(&cell, style);
    cell.end = MIN(pen->x + width, pen->end);
    draw_text(&cell, style, text);
    draw_fill(&cell, style);
    pen->x = cell.x;
}

void draw_key(Pen *pen, Style style, Bytes key, gsize common, int width)
{
    g_autofree char *whole = escape(key, ESCAPE_KEY);
    /* A mask would not know the rest of a phone number. */
    gsize skipped = draw_width(whole) > width && !masking ? common : 0;
    g_autofree char *rest = escape(bytes_skip(key, skipped), ESCAPE_KEY);
    g_autofree char *text = g_strconcat(skipped ? draw_glyph("…", "~") : "", rest, NULL);
    draw_cell(pen, style, text, width, FALSE);
}

void draw_hex(Pen *pen, Style style, Bytes bytes, gboolean more, int width)
{
    g_autoptr(GString) hex = g_string_new(NULL);
    for (gsize i = 0; !masking && i < bytes.length; i++)
        g_string_append_printf(hex, "%02x ", (guint8)bytes.data[i]);
    g_string_append(hex, hex->len && more ? ".." : "");
    draw_cell(pen, style, hex->str, width, FALSE);
}

void draw_append_level(GString *out, double height)
{
    const char *levels = draw_glyph("▁▂▃▄▅▆▇█", "_.:-=+*#");
    g_string_append_unichar(out, height >= 0 ? g_utf8_get_char(g_utf8_offset_to_pointer(
                                                   levels, (glong)MIN(height * 8, 7)))
                                             : ' ');
}

const char *draw_line_end(const char *text, int room)
{
    int width = 0;
    const char *end = fit(text, room, &width);
    const char *newline = memchr(text, '\n', (gsize)(end - text));
    if (newline || !*end || *end == '\n')
        return newline ? newline : end;
    for (const char *space = end; space > text; space--)
        if (*space == ' ')
            return space;
    return end > text ? end : text + letter_at(text).length;
}

int draw_wrapped(Rect area, Style style, const char *text)
{
    g_autofree char *masked = masked_copy(text);
    text = masked ? masked : text;
    int lines = 0;
    for (; *text; lines++) {
        const char *end = draw_line_end(text, area.width);
        if (lines < area.height) {
            /* The last line takes all that is left, to show that it was cut. */
            gsize length = lines + 1 < area.height ? (gsize)(end - text) : strlen(text);
            g_autofree char *line = g_strdelimit(g_strndup(text, length), "\n", ' ');
            Pen pen = pen_at(area, lines);
            draw_text(&pen, style, line);
        }
        text = end + (*end == '\n' ? 1 : strspn(end, " "));
    }
    return lines;
}

int draw_wrapped_height(int width, const char *text)
{
    return draw_wrapped((Rect){.width = width}, STYLE_PLAIN, text);
}

void draw_title(Rect *area, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *title = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Pen pen = pen_at(rect_take_top(area, 1), 0);
    draw_text(&pen, STYLE_FAINT, draw_glyph("─", "-"));
    if (*title)
        draw_format(&pen, style, " %s ", title);
    while (pen.x < pen.end)
        draw_text(&pen, STYLE_FAINT, draw_glyph("─", "-"));
}

void draw_divider(Rect area)
{
    for (int line = 0; line < area.height; line++) {
        Pen pen = pen_at(area, line);
        draw_text(&pen, STYLE_FAINT, line ? draw_glyph("│", "|") : draw_glyph("┬", "+"));
    }
}

void draw_branch(int y, int x)
{
    draw_text(&(Pen){y, x, x + 1}, STYLE_FAINT, draw_glyph("├", "+"));
}
