/* Reads a recording, also while it is being written. Any thread may use a reader. */
#pragma once

#include "cluster/load/past.h"
#include "keys/detect/fit.h"
#include "offline/recording/database.h"

typedef struct RecordingReader RecordingReader;

/* NULL, with no error, if the file is not an SQLite database. The caller owns the reader. */
RecordingReader *recording_reader_open(const char *path, GError **error);
/* Takes a database that holds a recording. */
RecordingReader *recording_reader_new(Database *database);
void recording_reader_free(RecordingReader *reader);

/* The caller owns each result. */

/* The label of the source that was recorded. */
char *recording_reader_origin(RecordingReader *reader, GError **error);
Timeline *recording_reader_timeline(RecordingReader *reader, const char *table, Span period,
                                    GError **error);
PastMoment *recording_reader_replay(RecordingReader *reader, const PastRequest *request,
                                    GError **error);
/* The table's latest scheme, or NULL. */
Scheme *recording_reader_scheme(RecordingReader *reader, const char *table, Fit *fit);
