#include "offline/recording/reader.h"

#include <glib/gstdio.h>
#include <unistd.h>

#include "base/error.h"
#include "base/lock.h"
#include "offline/recording/incidents.h"
#include "offline/recording/probes.h"
#include "offline/recording/replay.h"
#include "offline/recording/tables.h"

struct RecordingReader {
    GMutex lock;
    Database *database;
};

/* Only SQLite opens the file, even to see what it is. If this process is also recording to it,
 * closing another descriptor would give up SQLite's locks. */
RecordingReader *recording_reader_open(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_access(path, R_OK) != 0)
        return NULL;
    g_autoptr(Database) database = database_open(path, FALSE);
    database_begin(database);
    gint64 id = database_run(database, "PRAGMA application_id", NULL);
    if (sqlite3_errcode(database->handle) == SQLITE_NOTADB)
        return NULL;
    if (database_run(database, "PRAGMA page_count", NULL) == 0 && !database->failure)
        return NULL;
    if (!database->failure && id != RECORDING_APPLICATION_ID)
        user_fail(&database->failure, "%s is an SQLite database, but not a rowscope recording",
                  path);
    tables_check_version(database);
    return database_commit(database, error) ? recording_reader_new(g_steal_pointer(&database))
                                            : NULL;
}

RecordingReader *recording_reader_new(Database *database)
{
    RecordingReader *reader = g_new0(RecordingReader, 1);
    g_mutex_init(&reader->lock);
    reader->database = database;
    return reader;
}

void recording_reader_free(RecordingReader *reader)
{
    database_close(reader->database);
    g_mutex_clear(&reader->lock);
    g_free(reader);
}

static char *read_origin(Database *database)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    g_autoptr(Statement) row = database_query(database, "SELECT origin FROM recording", NULL);
    const char *origin = database_next(database, row) ? column_text(row, 0, arena) : NULL;
    return g_strdup(origin ? origin : "a cluster");
}

char *recording_reader_origin(RecordingReader *reader, GError **error)
{
    LOCK_FOR_SCOPE(&reader->lock);
    database_begin(reader->database);
    g_autofree char *origin = read_origin(reader->database);
    return database_commit(reader->database, error) ? g_steal_pointer(&origin) : NULL;
}

Timeline *recording_reader_timeline(RecordingReader *reader, const char *table, Span period,
                                    GError **error)
{
    LOCK_FOR_SCOPE(&reader->lock);
    database_begin(reader->database);
    g_autoptr(Timeline) timeline = incidents_read_timeline(reader->database, table, period);
    return database_commit(reader->database, error) ? g_steal_pointer(&timeline) : NULL;
}

PastMoment *recording_reader_replay(RecordingReader *reader, const PastRequest *request,
                                    GError **error)
{
    LOCK_FOR_SCOPE(&reader->lock);
    database_begin(reader->database);
    g_autoptr(PastMoment) past = replay_read(reader->database, request);
    return database_commit(reader->database, error) ? g_steal_pointer(&past) : NULL;
}

Scheme *recording_reader_scheme(RecordingReader *reader, const char *table, Fit *fit)
{
    LOCK_FOR_SCOPE(&reader->lock);
    Database *database = reader->database;
    database_begin(database);
    Scheme *scheme = schemes_read(database, schemes_find(database, table), fit);
    database_commit(database, NULL);
    return scheme;
}
