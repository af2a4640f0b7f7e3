/* Putting text on the screen. Whatever the terminal cannot show is written as \xNN, so no byte
 * that passes through here can control it. */
#pragma once

#include <glib.h>

typedef struct {
    int y, x, height, width;
} Rect;

/* Each cuts lines off an area, as many as it has, and returns them. */
Rect rect_take_top(Rect *area, int lines);
Rect rect_take_bottom(Rect *area, int lines);
gboolean rect_contains(Rect area, int y, int x);

typedef enum {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_STRONG,
    STYLE_BAR,
    STYLE_SELECTED,
    STYLE_KEY, /* a key to press, or the pane that has the keys */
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

/* With `masked`, phone digits are hidden in all that is drawn. */
void draw_start(gboolean masked);
gboolean draw_is_masked(void);
/* The first where the terminal has Unicode. */
const char *draw_glyph(const char *unicode, const char *ascii);

int draw_width(const char *text);

/* Text that does not fit ends in an ellipsis. */
void draw_text(Pen *pen, Style style, const char *text);
void draw_format(Pen *pen, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* What the user typed, where any digit may be part of a phone number. */
void draw_typed(Pen *pen, Style style, const char *text);
/* In exactly `width` columns, to the right or the left. */
void draw_cell(Pen *pen, Style style, const char *text, int width, gboolean to_right);
/* Spaces to the end of the line. */
void draw_fill(Pen *pen, Style style);

/* Appends one character of a bar chart, for a height from 0 to 1. NAN is a gap. */
void draw_append_level(GString *out, double height);

/* Breaks at newlines and between words. Both return the number of lines that the text needs. */
int draw_wrapped(Rect area, Style style, const char *text);
int draw_wrapped_height(int width, const char *text);

/* A rule across the top line of `area`, with a title in it. */
void draw_title(Rect area, Style style, const char *title);
/* A vertical rule in the first column of `area`, and a branch from it to the right. */
void draw_divider(Rect area);
void draw_branch(int y, int x);
