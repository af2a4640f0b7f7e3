#include "tui/views/learn/card.h"

#include "tui/state/view.h"

enum {
    READING_WIDTH = 90
};

static const struct {
    const char *label;
    Style style;
} LOOKS[STEP_KIND_COUNT] = {
    [STEP_SAY] = {"", STYLE_PLAIN},         [STEP_SHOW] = {"  ", STYLE_SALT},
    [STEP_SHELL] = {"Shell  ", STYLE_SALT}, [STEP_DO] = {"Try    ", STYLE_STRONG},
    [STEP_ASK] = {"Quiz   ", STYLE_STRONG}, [STEP_RIGHT] = {"       ", STYLE_GOOD},
    [STEP_WRONG] = {"       ", STYLE_WARN},
};

/* Takes lines from the top of `area`. Returns how many it needs, which may be more. */
static int draw_block(Rect *area, StepKind kind, const char *text)
{
    if (!text)
        return 0;
    Pen pen = pen_at(*area, 0);
    int indent = MIN(draw_width(LOOKS[kind].label), area->width);
    draw_text(&pen, STYLE_KEY, LOOKS[kind].label);
    int lines = draw_wrapped((Rect){area->y, area->x + indent, area->height, area->width - indent},
                             LOOKS[kind].style, text);
    rect_take_top(area, lines);
    return lines;
}

static int draw_question(const Card *card, Rect area)
{
    int lines = draw_block(&area, STEP_ASK, card->question);
    return lines + draw_block(&area, card->solved ? STEP_RIGHT : STEP_WRONG, card->feedback);
}

gboolean learn_draw_card(const Card *card, guint first, const char *footer, Rect area)
{
    area = view_inset(area);
    area.width = MIN(area.width, READING_WIDTH);
    int below = draw_question(card, (Rect){.width = area.width}) + 1;
    Rect body = {area.y, area.x, MAX(area.height - below, 0), area.width};
    int room = body.height;
    int needed = 0;
    for (guint i = first; i < card->blocks->len; i++) {
        const Block *block = &g_array_index(card->blocks, Block, i);
        g_autofree char *text =
            g_strconcat(block->kind == STEP_DO ? "Press L. " : "", block->text, NULL);
        needed += draw_block(&body, block->kind, text) + 1;
        rect_take_top(&body, 1);
    }
    rect_take_top(&area, MIN(needed, room));
    rect_take_top(&area, draw_question(card, area));
    Pen pen = pen_at(area, card->question && area.height > 1);
    if (first || needed - 1 > room)
        draw_text(&pen, STYLE_KEY, "Up and Down scroll. ");
    draw_text(&pen, STYLE_FAINT, footer);
    return needed - 1 > room;
}
