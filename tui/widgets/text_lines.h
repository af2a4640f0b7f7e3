/* Cuts a text or a hex dump into the lines of a screen, and draws them. */
#pragma once

#include "base/bytes.h"
#include "tui/widgets/draw.h"

typedef struct {
    Bytes content; /* borrowed. A NUL follows a text, which has no other. */
    gboolean is_hex;
    int width;
    GArray *starts; /* of guint: where each line of a text begins */
} TextLines;

/* Call it before the other functions, and when the width changes. */
void text_lines_set_width(TextLines *lines, int width);
void text_lines_clear(TextLines *lines);

guint text_lines_count(const TextLines *lines);
/* The offset in the content at which a line begins, and the line that holds an offset. */
gsize text_lines_start(const TextLines *lines, guint line);
guint text_lines_find(const TextLines *lines, gsize offset);

/* The `length` bytes from offset `marked` on are highlighted. */
void text_lines_draw(const TextLines *lines, guint line, gsize marked, gsize length, Pen pen);
