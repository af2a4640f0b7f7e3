#include "offline/recording/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "offline/recording/tables.h"

static gboolean take_lock(RecordingFile *file, const char *path, GError **error)
{
    int flags = O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
    int descriptor = open(path, flags | O_CREAT | O_EXCL, 0600);
    gboolean is_new = descriptor >= 0;
    if (!is_new && errno == EEXIST)
        descriptor = open(path, flags);
    if (descriptor < 0)
        return user_fail(error, "cannot write the recording %s: %s", path, g_strerror(errno));
    /* The descriptor then stays open. The other recorder may be in this process, and closing any
     * descriptor of a file gives up the locks that SQLite holds on it. */
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0)
        return user_fail(
            error, "cannot record to %s: %s", path,
            errno == EWOULDBLOCK
                ? "another recorder is writing to it; stop that one, or name another file"
                : g_strerror(errno));
    file->lock = descriptor;
    file->is_new = is_new;
    return TRUE;
}

static gboolean refuse_other_file(const char *path, GError **error)
{
    return user_fail(error, "%s exists and is not a recording, so it is left as it is", path);
}

/* With a write-ahead log, a reader never makes the recorder wait. Each commit is also copied from
 * the log at once, so that the file is whole without it. */
static void prepare(Database *database, gboolean is_empty)
{
    if (is_empty) {
        database_run_all(database, "PRAGMA auto_vacuum = FULL");
        database_run_all(database, "BEGIN IMMEDIATE");
        tables_create(database);
        database_run_all(database, "COMMIT");
    }
    tables_check_version(database);
    database_run_all(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                               "PRAGMA wal_autocheckpoint = 1; PRAGMA secure_delete = FAST;"
                               "PRAGMA journal_size_limit = 1000000; PRAGMA cache_size = 128");
}

gboolean recording_file_open(RecordingFile *file, const char *path, GError **error)
{
    *file = (RecordingFile){.lock = -1};
    struct stat status = {0};
    if (path && !take_lock(file, path, error))
        return FALSE;
    if (path && (fstat(file->lock, &status) != 0 || !S_ISREG(status.st_mode)))
        return refuse_other_file(path, error);
    g_autoptr(Database) database = database_open(path, TRUE);
    gint64 id = database_run(database, "PRAGMA application_id", NULL);
    if (sqlite3_errcode(database->handle) == SQLITE_NOTADB)
        return refuse_other_file(path, error);
    /* SQLite takes a file of one byte for an empty one. A start on a full disk may have left a
     * database with no tables. */
    gboolean is_empty =
        !id && !database_run(database, "SELECT 1 FROM sqlite_master", NULL) && status.st_size != 1;
    if (!database->failure && !is_empty && id != RECORDING_APPLICATION_ID)
        return refuse_other_file(path, error);
    if (path && is_empty)
        fchmod(file->lock, 0600);
    prepare(database, is_empty);
    file->database = g_steal_pointer(&database);
    return call_succeeded(&file->database->failure, error);
}

void recording_file_close(RecordingFile *file, gboolean is_used)
{
    Database *database = file->database;
    if (database) {
        /* Without the log, the file can be read in a read-only folder. This fails, and does no
         * harm, while somebody is reading. */
        sqlite3_busy_timeout(database->handle, 0);
        if (database_run(database, "PRAGMA user_version", NULL) == RECORDING_VERSION)
            database_run_all(database, "PRAGMA journal_mode = DELETE");
        if (file->is_new && !is_used)
            unlink(database->path);
        database_close(database);
    }
    if (file->lock >= 0)
        close(file->lock);
    *file = (RecordingFile){.lock = -1};
}
