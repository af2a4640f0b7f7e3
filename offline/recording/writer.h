/* Appends loads to a recording. Each call is one transaction, and is on the disk when it returns.
 * After a failure, the writer can only be closed. One thread uses it at a time. */
#pragma once

#include "cluster/load/incident.h"
#include "keys/detect/fit.h"
#include "offline/recording/database.h"

typedef struct {
    const char *origin; /* the label of the source */
    gint64 started;     /* no sample of this run begins earlier */
    gboolean masked;    /* phones are hidden before they are stored */
    gint64 keep;        /* milliseconds after which everything is deleted; 0 for as before */
    gint64 longest;     /* a longer time between two loads is a gap */
} RecordingOptions;

typedef struct RecordingWriter RecordingWriter;

/* Opens a recording or makes one; with a NULL path, in memory. The caller owns the writer. */
RecordingWriter *recording_writer_open(const char *path, const RecordingOptions *options,
                                       GError **error);
void recording_writer_close(RecordingWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordingWriter, recording_writer_close)
/* Closes a writer whose recording is in memory, and gives its database to the caller. */
Database *recording_writer_finish(RecordingWriter *writer);

/* The source of the recording's earlier samples; NULL if it is new. */
const char *recording_writer_earlier_origin(const RecordingWriter *writer);
/* For how many milliseconds it keeps things; 0 if it does not know, and so deletes nothing. */
gint64 recording_writer_keep(const RecordingWriter *writer);
/* The time at which the recording ends; 0 if it is empty. After a jump of the machine's clock, that
 * is not the last load's own time: see clock.h. */
gint64 recording_writer_end(const RecordingWriter *writer);
/* How far the last load made it move back what a wrong clock had put in the future; usually 0. */
gint64 recording_writer_moved(const RecordingWriter *writer);

/* Stores a judged load, or a gap if it has a problem. Returns the incidents that go on in it, which
 * later calls change. The caller owns the array. */
GPtrArray *recording_writer_add(RecordingWriter *writer, const Load *load, GError **error);

/* Stores a table's scheme. */
gboolean recording_writer_add_scheme(RecordingWriter *writer, const char *table,
                                     const Scheme *scheme, const Fit *fit, GError **error);
/* Stores a probe with its incident, and sets what it found there. `scheme` may be NULL. */
gboolean recording_writer_add_probe(RecordingWriter *writer, Incident *incident,
                                    const ProbeReport *report, Scheme *scheme, const Fit *fit,
                                    GError **error);
