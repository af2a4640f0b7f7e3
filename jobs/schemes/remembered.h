/* Scheme files that are kept in the user's folders, so that a table opens with no -s. */
#pragma once

#include <gio/gio.h>

#include "jobs/core/sink.h"

/* A scheme file at any path. `settings` is as for scheme_parse. The caller owns a reference. */
Scheme *remembered_read_file(const char *path, const char *const *settings,
                             GCancellable *cancellable, GError **error);

/* The path of NAME.scheme in the first folder that has it, or NULL. The caller frees it. */
char *remembered_path(const char *name);

/* Every remembered scheme, by folder and then by name. A file that cannot be read is reported to
 * the sink. The caller owns the array of Scheme. */
GPtrArray *remembered_all(Sink *sink);
/* Those that name this table and take these settings. */
GPtrArray *remembered_for_table(const char *table, const char *const *settings, Sink *sink);

/* Writes the texts into the user's own folder, each with a table statement added, and reports each
 * file. Without `replace`, nothing is written if one of the files exists. */
gboolean remembered_save(const char *table, const char *const *texts, gboolean replace, Sink *sink,
                         GError **error);
