/* The slow or the large calls that a region server has kept in its log. */
#pragma once

#include <gio/gio.h>

#include "base/bytes.h"

typedef struct {
    Bytes region;       /* its encoded name; empty for a scan that was already open */
    const char *method; /* Get, Multi, Scan and so on */
    gint64 gets;        /* in a Multi */
    const char *call;   /* as the server describes it */
    const char *client; /* host:port */
    gint64 time;        /* when it began, on the server's clock; 0 if that is not known */
    gint64 bytes;       /* of its reply */
    gint64 ms;
    const char *identity; /* the same for this call in each reading of the log */
} LoggedCall;

typedef struct {
    const char *server, *web; /* host:port, and its web address or NULL */
    gboolean is_large;        /* or else slow */

    GArray *calls; /* of LoggedCall; the reads and the writes */
    GStringChunk *arena;
} CallLog;

enum {
    CALL_LOG_MOST = 1000
};

/* With no calls. It borrows the texts. The caller clears the result. */
CallLog call_log_new(const char *server, const char *web, gboolean is_large);
void call_log_clear(CallLog *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallLog, call_log_clear)

/* Copies the call, whose `region` is the full name, and sets its identity. `when` is its time in
 * any form. */
void call_log_add(CallLog *log, LoggedCall call, const char *when);
/* The row of a get, which lives in `arena`. Empty for any other call. */
Bytes logged_call_row(const LoggedCall *call, GStringChunk *arena);
