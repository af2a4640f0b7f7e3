/* The file of --deletes: commands for hbase shell. It gets its name only when it is complete, since
 * a line that was cut short could delete more than the whole line. */
#pragma once

#include <stdio.h>

#include "jobs/core/context.h"

typedef struct {
    FILE *stream; /* NULL if no file is wanted */
    const char *path, *table;
    char *partial_path;
    guint64 count;
} Deletes;

/* It borrows `path`, which may be NULL, and `table`. Start `deletes` as {0}. */
gboolean deletes_open(Deletes *deletes, const Request *request, const char *path, const char *table,
                      GError **error);
/* Removes a file that was not completed. */
void deletes_clear(Deletes *deletes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Deletes, deletes_clear)

/* The command spares the cells that are later than `newest`. */
void deletes_add(Deletes *deletes, Bytes key, gint64 newest);
/* Gives the file its name, and says how to run it. `what` is the kind of row, such as "old". */
gboolean deletes_complete(Deletes *deletes, const char *what, Sink *sink, GError **error);
