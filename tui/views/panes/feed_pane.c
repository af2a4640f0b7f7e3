#include "tui/views/panes/feed_pane.h"

#include "tui/state/view.h"

void feed_pane_draw(Feed *feed, Rect area, gboolean focused)
{
    Style style = STYLE_PLAIN;
    g_autofree char *status = feed_status(feed, &style);
    const char *prefix = feed_option(feed, "column-prefix");
    g_autofree char *title =
        g_strconcat(status, prefix ? "; qualifiers that begin with " : NULL, prefix, NULL);
    gboolean calm = style == STYLE_PLAIN || style == STYLE_GOOD;
    draw_title(rect_take_top(&area, 1), focused && calm ? STYLE_KEY : style, title);
    const char *findings = feed_findings(feed, &style);
    if (feed->list->items->len == 0) {
        draw_wrapped(view_inset(area), style, findings);
        return;
    }
    if (style != STYLE_PLAIN || feed_report(feed)->finished)
        view_draw_note(&area, style, findings);
    list_draw(feed->list, area, focused);
}
