/* Putting text on the screen. Whatever the terminal cannot show is written as \xNN, so no byte
 * that is drawn can act as a control code. */
#pragma once

#include "base/bytes.h"

typedef struct {
    int y, x, height, width;
} Rect;

/* Each removes up to this many lines from an area, and returns them. */
Rect rect_take_top(Rect *area, int lines);
Rect rect_take_bottom(Rect *area, int lines);
gboolean rect_contains(Rect area, int y, int x);

typedef enum {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_STRONG,
    STYLE_BAR,
    STYLE_SELECTED,
    STYLE_KEY, /* a key to press, or the pane that gets the keys */
    STYLE_SALT,
    STYLE_GOOD,
    STYLE_WARN,
    STYLE_BAD,
    STYLE_COUNT
} Style;

/* Writes along one line, and never at or past `end`. */
typedef struct {
    int y, x, end;
} Pen;

/* A pen for one line of an area. Outside the area, it writes nothing. */
Pen pen_at(Rect area, int line);

void draw_start(void);
/* Whether phone digits are hidden in all that is drawn from now on. */
void draw_set_masked(gboolean masked);
gboolean draw_is_masked(void);
/* A command or a query if it can be drawn as it is, and else "". */
const char *draw_whole_command(const char *command);
/* `unicode` if the terminal can show it, and else `ascii`. */
const char *draw_glyph(const char *unicode, const char *ascii);

int draw_screen_width(void);
int draw_width(const char *text);

/* Text that does not fit ends in an ellipsis. */
void draw_text(Pen *pen, Style style, const char *text);
void draw_format(Pen *pen, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* What the user typed, where any digit may be part of a phone number. */
void draw_typed(Pen *pen, Style style, const char *text);
/* In exactly `width` columns, to the right or the left. */
void draw_cell(Pen *pen, Style style, const char *text, int width, gboolean to_right);
/* A key, in `width` columns. If it is too long, it may lose its first `common` bytes. */
void draw_key(Pen *pen, Style style, Bytes key, gsize common, int width);
/* Bytes in hex, in `width` columns, with dots after them if there are `more`. */
void draw_hex(Pen *pen, Style style, Bytes bytes, gboolean more, int width);
/* Spaces to the end of the line. */
void draw_fill(Pen *pen, Style style);

/* Appends one character of a bar chart, for a height from 0 to 1. NAN is a gap. */
void draw_append_level(GString *out, double height);

/* Breaks at newlines and between words. Both return the number of lines that the text needs. */
int draw_wrapped(Rect area, Style style, const char *text);
int draw_wrapped_height(int width, const char *text);
/* Where the first line of a wrapped text ends. */
const char *draw_line_end(const char *text, int room);

/* Takes the top line from `area`, and draws a rule across it with a title. */
void draw_title(Rect *area, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* A vertical rule in the first column of `area`, and a branch from it to the right. */
void draw_divider(Rect area);
void draw_branch(int y, int x);
