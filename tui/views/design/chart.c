#include "tui/views/design/chart.h"

#include <math.h>

void chart_draw(const KeyDistribution *distribution, Style style, Rect area)
{
    guint columns = (guint)MAX(area.width, 1);
    g_autofree double *heights = g_new(double, columns);
    g_autoptr(GString) text = g_string_new(NULL);
    distribution_profile(distribution, heights, columns);
    for (int line = 0; line < area.height; line++) {
        g_string_truncate(text, 0);
        for (guint i = 0; i < columns; i++) {
            double part = heights[i] * area.height - (area.height - 1 - line);
            draw_append_level(text, part > 0 ? part : NAN);
        }
        Pen pen = pen_at(area, line);
        draw_text(&pen, style, text->str);
    }
}
