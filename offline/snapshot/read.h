/* Reads the text of a snapshot file. */
#pragma once

#include "offline/snapshot/snapshot.h"

/* `path` is for messages. The caller clears the snapshot, after a failure too. */
gboolean snapshot_parse(Bytes text, const char *path, Snapshot *snapshot, GError **error);
