/* Does a piece of work on each item on a few threads, and hands the items back in their order. */
#pragma once

#include <glib.h>

typedef struct Conveyor Conveyor;

Conveyor *conveyor_new(GFunc work, gpointer data);
/* Every item must have been taken back. */
void conveyor_free(Conveyor *conveyor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Conveyor, conveyor_free)

void conveyor_push(Conveyor *conveyor, gpointer item);
/* Whether the threads have all that they can use. */
gboolean conveyor_is_full(const Conveyor *conveyor);
/* Waits for the oldest item. NULL if there is none. */
gpointer conveyor_take(Conveyor *conveyor);
