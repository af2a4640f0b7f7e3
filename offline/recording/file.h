/* A recording's file, open for its one writer. */
#pragma once

#include "offline/recording/database.h"

typedef struct {
    Database *database;
    int lock;        /* a descriptor, or -1 */
    gboolean is_new; /* it did not exist before */
} RecordingFile;

/* Opens a recording, or makes one that only its owner can read. It refuses a file that another
 * recorder has open, and a file of any other kind. With a NULL path, the recording is in memory.
 * The caller closes the file, after a failure too. */
gboolean recording_file_open(RecordingFile *file, const char *path, GError **error);
/* A new file is deleted unless it `is_used`. */
void recording_file_close(RecordingFile *file, gboolean is_used);
