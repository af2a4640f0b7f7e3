/* Writes a snapshot file. */
#pragma once

#include "offline/snapshot/snapshot.h"

gboolean snapshot_save(const Snapshot *snapshot, const char *path, gboolean masked, GError **error);
