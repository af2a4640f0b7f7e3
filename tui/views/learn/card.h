/* Drawing one page of a lesson. */
#pragma once

#include "tui/state/learn/lesson_session.h"
#include "tui/widgets/draw.h"

/* From block `first` on, with the question kept in sight. `footer` says what to press. Returns
 * whether some blocks did not fit. */
gboolean learn_draw_card(const Card *card, guint first, const char *footer, Rect area);
