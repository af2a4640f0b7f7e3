/* The rows that a copy leaves out: their causes as findings, and their keys in the file of
 * --rejects. */
#pragma once

#include <stdio.h>

#include "jobs/core/context.h"

typedef struct {
    const Request *request;
    Sink *sink;
    const char *path; /* may be NULL */
    FILE *stream;
} Rejects;

/* Start one as {request, sink, path}. The file must be new or empty, unless `is_own` says that this
 * copy began it. It is then cut to `size`. */
gboolean rejects_open(Rejects *rejects, gboolean is_own, gint64 size, GError **error);
void rejects_clear(Rejects *rejects);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rejects, rejects_clear)

/* `number` counts from 1. */
void rejects_add(const Rejects *rejects, guint64 number, Bytes key, const char *cause);
/* Writes all that was added, and gives the size of the file. */
gboolean rejects_flush(const Rejects *rejects, gint64 *size, GError **error);
/* Says how many there were. A file that lists none is removed. */
gboolean rejects_finish(const Rejects *rejects, guint64 count, GError **error);
