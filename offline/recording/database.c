#include "offline/recording/database.h"

#include <errno.h>
#include <math.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/calls/mask.h"

#define LATEST_TIME 253402300799999 /* the end of the year 9999 */

enum {
    BUSY_MILLISECONDS = 10000
};

static void fail(Database *database)
{
    int code = sqlite3_errcode(database->handle);
    int cause = sqlite3_system_errno(database->handle);
    const char *reason = sqlite3_errmsg(database->handle);
    if (code == SQLITE_FULL)
        reason = "the disk is full";
    else if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && cause)
        reason = cause == ENOSPC ? "the disk is full" : g_strerror(cause);
    if (database->is_writable)
        g_set_error(&database->failure, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                    "cannot write the recording %s: %s", database->path, reason);
    else
        user_fail(&database->failure, "cannot read the recording %s: %s", database->path, reason);
}

/* `parameters` are those of SQLite's URIs. */
static Database *open_with(const char *path, gboolean is_writable, const char *parameters)
{
    Database *database = g_new(Database, 1);
    *database = (Database){.path = g_strdup(path ? path : "in memory"), .is_writable = is_writable};
    /* SQLite gives a meaning to some relative names, such as :memory:. */
    g_autofree char *name = g_uri_escape_string(path ? path : "", NULL, FALSE);
    g_autofree char *uri = g_strdup_printf(
        "file:%s%s?%s", path && !g_path_is_absolute(path) ? "./" : "", name, parameters);
    int flags = SQLITE_OPEN_URI | (is_writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY);
    if (sqlite3_open_v2(path ? uri : ":memory:", &database->handle, flags, NULL) != SQLITE_OK) {
        fail(database);
        return database;
    }
    sqlite3_busy_timeout(database->handle, BUSY_MILLISECONDS);
    /* No SQL that the file itself holds is run. */
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    return database;
}

/* To read a file that was copied while it was being written, SQLite wants to make its -wal and -shm
 * files. Where it cannot, it reads without them and without locks: a recorder would have made both.
 */
Database *database_open(const char *path, gboolean is_writable)
{
    Database *database = open_with(path, is_writable, "");
    if (is_writable || database->failure)
        return database;
    int code = sqlite3_exec(database->handle, "PRAGMA application_id", NULL, NULL, NULL);
    if (code != SQLITE_READONLY && code != SQLITE_CANTOPEN)
        return database;
    gboolean has_log = g_file_test(
        sqlite3_filename_wal(sqlite3_db_filename(database->handle, "main")), G_FILE_TEST_EXISTS);
    database_close(database);
    database = open_with(path, FALSE, has_log ? "vfs=unix-none" : "immutable=1");
    database_run_all(database, "PRAGMA locking_mode = EXCLUSIVE");
    return database;
}

void database_close(Database *database)
{
    sqlite3_close(database->handle);
    g_clear_error(&database->failure);
    g_free(database->path);
    g_free(database);
}

void database_begin(Database *database)
{
    database_run_all(database, database->is_writable ? "BEGIN IMMEDIATE" : "BEGIN");
}

gboolean database_commit(Database *database, GError **error)
{
    database_run_all(database, "COMMIT");
    if (database->failure)
        sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    return call_succeeded(&database->failure, error);
}

void database_fail_damaged(Database *database, const char *what)
{
    if (!database->failure)
        user_fail(&database->failure,
                  "the recording %s is damaged: a value in %s is missing or wrong", database->path,
                  what);
}

SqlValue sql_number(gint64 number)
{
    return (SqlValue){SQL_NUMBER, .number = number};
}

SqlValue sql_real(double real)
{
    return isnan(real) ? SQL_NULL : (SqlValue){SQL_REAL, .real = real};
}

SqlValue sql_text(const char *text)
{
    return text ? (SqlValue){SQL_TEXT, .bytes = bytes_of(text)} : SQL_NULL;
}

SqlValue sql_key(Bytes key)
{
    return (SqlValue){SQL_KEY, .bytes = key};
}

SqlValue sql_sentence(const char *text)
{
    return text ? (SqlValue){SQL_SENTENCE, .bytes = bytes_of(text)} : SQL_NULL;
}

SqlValue sql_command(const char *text)
{
    return (SqlValue){SQL_COMMAND, .bytes = bytes_of(text)};
}

/* The caller frees it. */
static char *stored_text(const Database *database, const SqlValue *value)
{
    char *text =
        value->type == SQL_KEY ? escape(value->bytes, ESCAPE_KEY) : bytes_to_text(value->bytes);
    gboolean was_changed = database->masked && value->type != SQL_TEXT && mask_text(text);
    if (was_changed && value->type == SQL_COMMAND)
        *text = '\0';
    return text;
}

static int bind_value(const Database *database, Statement *statement, int index,
                      const SqlValue *value)
{
    switch (value->type) {
    case SQL_NOTHING:
        return sqlite3_bind_null(statement, index);
    case SQL_NUMBER:
        return sqlite3_bind_int64(statement, index, value->number);
    case SQL_REAL:
        return sqlite3_bind_double(statement, index, value->real);
    default:
        return sqlite3_bind_text(statement, index, stored_text(database, value), -1, g_free);
    }
}

Statement *database_query(Database *database, const char *sql, const SqlValue *values)
{
    if (database->failure)
        return NULL;
    g_autoptr(Statement) statement = NULL;
    int code = sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL);
    for (int i = 0; code == SQLITE_OK && values && values[i].type; i++)
        code = bind_value(database, statement, i + 1, &values[i]);
    if (code == SQLITE_OK)
        return g_steal_pointer(&statement);
    fail(database);
    return NULL;
}

gboolean database_next(Database *database, Statement *statement)
{
    int code = database->failure ? SQLITE_DONE : sqlite3_step(statement);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        fail(database);
    return code == SQLITE_ROW;
}

gint64 database_run(Database *database, const char *sql, const SqlValue *values)
{
    g_autoptr(Statement) statement = database_query(database, sql, values);
    return database_next(database, statement) ? sqlite3_column_int64(statement, 0) : 0;
}

gint64 database_insert(Database *database, const char *sql, const SqlValue *values)
{
    database_run(database, sql, values);
    return sqlite3_last_insert_rowid(database->handle);
}

void database_run_all(Database *database, const char *sql)
{
    if (!database->failure && sqlite3_exec(database->handle, sql, NULL, NULL, NULL) != SQLITE_OK)
        fail(database);
}

gint64 column_number(Statement *row, int column, gint64 least, gint64 most)
{
    gint64 number = sqlite3_column_int64(row, column);
    return CLAMP(number, least, most);
}

gint64 column_time(Statement *row, int column)
{
    return column_number(row, column, 0, LATEST_TIME);
}

double column_rate(Statement *row, int column)
{
    if (sqlite3_column_type(row, column) == SQLITE_NULL)
        return NAN;
    double rate = sqlite3_column_double(row, column);
    return rate >= 0 && rate < 1e15 ? rate : NAN;
}

const char *column_raw(Statement *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}

const char *column_text(Statement *row, int column, GStringChunk *arena)
{
    const char *text = column_raw(row, column);
    g_autofree char *safe = text ? escape(bytes_of(text), ESCAPE_MESSAGE) : NULL;
    return safe ? g_string_chunk_insert(arena, g_strdelimit(safe, "\n", ' ')) : NULL;
}

Bytes column_bytes(Statement *row, int column, GStringChunk *arena)
{
    const char *text = column_raw(row, column);
    Bytes bytes = BYTES_NONE;
    if (text && !escape_parse(arena, text, &bytes, NULL))
        return bytes_copy(arena, bytes_of(text));
    return bytes;
}
