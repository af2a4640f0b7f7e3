/* A snapshot or a recording as a source. It has regions, load and probes, and no rows. */
#pragma once

#include "cluster/backend.h"
#include "offline/recording/reader.h"

/* Takes file:PATH. */
extern const Backend SAVED_BACKEND;

/* Takes the reader, also if it fails. The caller owns a reference. */
Source *saved_open_recording(RecordingReader *recording, GError **error);
