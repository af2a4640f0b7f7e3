/* What a command writes besides its rows. A command gives its request and its data, and --mask is
 * obeyed here. */
#pragma once

#include <stdio.h>

#include "jobs/core/options/request.h"
#include "jobs/core/sink.h"
#include "offline/recording/writer.h"
#include "offline/snapshot/snapshot.h"

/* Prints a finding or an error on standard error, escaped. `request` is NULL if there is none yet.
 */
void emit_message(const Request *request, const char *label, const char *text);

/* Copies a line of the user's input to a file. The caller checks the file for errors. */
void emit_line(const Request *request, Bytes line, FILE *file);

/* A note with a command for hbase shell, or with why it is left out. An empty one gives no note. */
void emit_shell_command(const Request *request, const char *command, Sink *sink);

/* Fails if bytes may not be shown in hex, as the option of this name asks. */
gboolean emit_allows_hex(const Request *request, const char *option, GError **error);

/* Fails if whole keys may not be saved, as the option of this name asks. With no `error`, it only
 * tells whether they may. */
gboolean emit_allows_keys(const Request *request, const char *option, GError **error);

gboolean emit_snapshot(const Request *request, const Snapshot *snapshot, const char *path,
                       GError **error);
/* Opens a recording, or makes one. The caller owns the writer. */
RecordingWriter *emit_recording(const Request *request, const char *path, RecordingOptions options,
                                GError **error);
