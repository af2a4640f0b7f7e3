/* Commands to paste into `hbase shell`. */
#pragma once

#include "base/bytes.h"

/* As a Ruby string, with its quotes. */
void shell_append_string(GString *out, Bytes bytes);

/* Scans from `start` to `stop`. The caller frees the command. */
char *shell_scan_command(const char *table, Bytes start, Bytes stop);

/* Deletes a row's cells up to this timestamp. It appends one line. */
void shell_append_delete(GString *out, const char *table, Bytes key, gint64 timestamp);

/* Deletes one version of a column. The caller frees the command. */
char *shell_delete_version_command(const char *table, Bytes key, Bytes column, gint64 timestamp);

/* Creates a table. `splits` is an array of Bytes. The caller frees the command. */
char *shell_create_command(const char *table, const char *const *families, const GArray *splits);
