/* --follow: after a command has shown the rows that are there, this gives it each write that comes
 * later. It reads the command's ranges again and again, each time only the recent timestamps. */
#pragma once

#include "jobs/reading/chosen_cells.h"

typedef struct {
    gboolean follow;
} FollowOptions;

/* clang-format off */
#define FOLLOW_OPTION \
    {"follow", 0, NULL, "keep running, and show each new write until you press Ctrl-C", \
     FLAG_IN(FollowOptions, follow)}
/* clang-format on */

gboolean follow_is_asked(const Request *request);

/* With --follow, refuses what cannot be followed. If the period of --written
 * ends now, as 2h does, its end is taken away. */
gboolean follow_check_options(const Request *request, ChosenCells *chosen, GError **error);

typedef struct Follow Follow;

/* Call it before `reader` reads the first rows, which it then notes. `scan` chooses the cells, and
 * must not be `keys_only`; its bounds are not used. With a `scheme`, each write comes with the
 * other cells that its records need, and those that `conditions` test. That is an array of
 * ColumnCondition, or NULL. It borrows its arguments, and the caller owns the result. */
Follow *follow_new(Reader *reader, const Scan *scan, const Scheme *scheme,
                   const GArray *conditions);
void follow_free(Follow *follow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Follow, follow_free)

/* Adds keys to follow, and borrows them. No write is expected there before the time `due`, so until
 * then they are read less often. */
void follow_add_range(Follow *follow, Bytes start, Bytes stop, gint64 due);

/* A filter hides cells from the first rows, which would later look new. So where the first rows are
 * read with one, this notes all the recent cells before that. */
gboolean follow_note_recent_cells(Follow *follow, GError **error);

/* Waits for the next write, which is valid until the next call. NULL at --limit, when the period of
 * --written is over, and after a failure or a cancel, which sets `error`. */
const Row *follow_next(Follow *follow, GError **error);
