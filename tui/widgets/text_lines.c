#include "tui/widgets/text_lines.h"

enum {
    HEX_GROUP = 8,       /* bytes between wider gaps */
    FULL_HEX_WIDTH = 76, /* what a line of two groups needs */
};

static gsize bytes_per_line(const TextLines *lines)
{
    return lines->width >= FULL_HEX_WIDTH ? 2 * HEX_GROUP : HEX_GROUP;
}

void text_lines_set_width(TextLines *lines, int width)
{
    if (lines->starts && lines->width == width)
        return;
    text_lines_clear(lines);
    lines->width = width;
    lines->starts = g_array_new(FALSE, FALSE, sizeof(guint));
    for (const char *at = lines->content.data; !lines->is_hex && *at;) {
        g_array_append_vals(lines->starts, &(guint){(guint)(at - lines->content.data)}, 1);
        at = draw_line_end(at, width);
        at += *at == '\n' || *at == ' ';
    }
}

void text_lines_clear(TextLines *lines)
{
    g_clear_pointer(&lines->starts, g_array_unref);
}

guint text_lines_count(const TextLines *lines)
{
    gsize step = bytes_per_line(lines);
    return lines->is_hex ? (guint)((lines->content.length + step - 1) / step) : lines->starts->len;
}

gsize text_lines_start(const TextLines *lines, guint line)
{
    if (line >= text_lines_count(lines))
        return lines->content.length;
    return lines->is_hex ? line * bytes_per_line(lines) : g_array_index(lines->starts, guint, line);
}

guint text_lines_find(const TextLines *lines, gsize offset)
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

void text_lines_draw(const TextLines *lines, guint line, gsize marked, gsize length, Pen pen)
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
