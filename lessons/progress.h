/* Which lessons are done: a file in the state folder, with a line "done NAME" for each. Any other
 * line is ignored, and stays as it is. */
#pragma once

#include <glib.h>

/* The names, or none if the file cannot be read. The caller owns them. */
GStrv progress_read(void);
gboolean progress_record(const char *name, GError **error);
