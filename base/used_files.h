/* The rule for output files: none replaces a file that its command reads, another output of that
 * command, or a recording. A file is known by what it is, so links and other paths are the same
 * file. Any thread may call these. Every failure is a USER_ERROR. */
#pragma once

#include <glib.h>

/* file_open calls this for each file that it opens. */
void used_files_add_input(const char *path);
/* Before the work begins. Fails if the file is an input, another output or the log of a recording.
 */
gboolean used_files_add_output(const char *path, GError **error);

/* Just before an output gets its name. Fails if the file is an input or a recording. */
gboolean used_files_may_replace(const char *path, GError **error);
/* The same for a file that rowscope itself keeps up to date, and so may have read. Fails if it is
 * an output or a recording. */
gboolean used_files_may_update(const char *path, GError **error);

/* The interface runs many commands. Between these two calls, the files that this thread adds are
 * those of one command, and the second call forgets them. All others are kept. */
void used_files_begin_command(void);
void used_files_end_command(void);
