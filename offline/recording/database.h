/* A connection to SQLite that keeps its first failure. After one, every statement does nothing and
 * gives no rows, so a caller checks only once, with database_commit. One thread uses it at a time.
 */
#pragma once

#include <sqlite3.h>

#include "base/bytes.h"

typedef struct {
    sqlite3 *handle;
    char *path; /* for messages */
    gboolean is_writable;
    gboolean masked; /* phones are hidden in the keys, sentences and commands that it is given */
    GError *failure;
} Database;

/* The file must exist. NULL opens an empty database in memory. The caller owns the result, which
 * may already have a failure. */
Database *database_open(const char *path, gboolean is_writable);
void database_close(Database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_close)

void database_begin(Database *database);
/* After a failure it undoes the transaction, and moves the failure to `error`. */
gboolean database_commit(Database *database, GError **error);
/* Fails because `what`, such as "a sample", holds a value that rowscope would not have written. */
void database_fail_damaged(Database *database, const char *what);

typedef enum {
    SQL_END, /* of a list */
    SQL_NOTHING,
    SQL_NUMBER,
    SQL_REAL,
    SQL_TEXT,
    SQL_KEY,
    SQL_SENTENCE,
    SQL_COMMAND,
} SqlType;

/* A parameter of a statement. */
typedef struct {
    SqlType type;
    gint64 number;
    double real;
    Bytes bytes;
} SqlValue;

#define SQL_NULL ((SqlValue){.type = SQL_NOTHING})
SqlValue sql_number(gint64 number);
SqlValue sql_real(double real);      /* NULL for NAN */
SqlValue sql_text(const char *text); /* NULL for NULL */
/* These three may hold personal data. A key is stored escaped, and the others are escaped already.
 */
SqlValue sql_key(Bytes key);
SqlValue sql_sentence(const char *text); /* NULL for NULL */
SqlValue sql_command(const char *text);  /* for hbase shell; stored whole, or as "" */
/* The parameters ?1, ?2 and so on, for the functions below. They take NULL for none. */
#define SQL_VALUES(...) ((const SqlValue[]){__VA_ARGS__, {0}})

typedef sqlite3_stmt Statement;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Statement, sqlite3_finalize)

/* NULL after a failure. The caller owns the statement. */
Statement *database_query(Database *database, const char *sql, const SqlValue *values);
/* Goes to the statement's next row. FALSE at the end, and after a failure. */
gboolean database_next(Database *database, Statement *statement);
/* Runs one statement. Returns the first column of its first row, or 0 if there is none. */
gint64 database_run(Database *database, const char *sql, const SqlValue *values);
/* Runs an INSERT, and returns the id of the new row. */
gint64 database_insert(Database *database, const char *sql, const SqlValue *values);
/* Runs several statements that have no parameters. */
void database_run_all(Database *database, const char *sql);

/* These read a column of the current row. The file may come from anywhere, so each value is made
 * safe to use. */

gint64 column_number(Statement *row, int column, gint64 least, gint64 most);
gint64 column_time(Statement *row, int column);
/* NAN unless it is a possible rate. */
double column_rate(Statement *row, int column);
/* As it is stored, and valid until the next row; NULL for NULL. */
const char *column_raw(Statement *row, int column);
/* One line that is safe to print, in `arena`; NULL for NULL. */
const char *column_text(Statement *row, int column, GStringChunk *arena);
/* The bytes of an escaped text, in `arena`; empty for NULL. */
Bytes column_bytes(Statement *row, int column, GStringChunk *arena);
