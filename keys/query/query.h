/* What the user asks for: PHONE PERIOD, and NAME=VALUE for any field. */
#pragma once

#include "keys/language/scheme.h"
#include "keys/query/period.h"

typedef struct {
    Record record;
    gboolean has_period;
    Period period; /* of the scheme's time field */
    GStringChunk *arena;
} Query;

/* From a command's arguments, where exactly two plain ones are the first field and the period.
 * The caller owns the query. */
Query *query_from_arguments(const Scheme *scheme, const char *const *arguments, GError **error);

/* From a typed line, where a phone number may have spaces in it. */
Query *query_from_line(const Scheme *scheme, const char *line, GError **error);

void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

/* The field that a query begins with, or -1. */
int query_first_field(const Scheme *scheme);

/* How it was read, "phone 13112341234, month 2019-02". The caller frees it. */
char *query_describe(const Scheme *scheme, const Query *query);

/* NAME=VALUE words that read back as the same query. The caller owns them. */
GStrv query_arguments(const Scheme *scheme, const Query *query);

/* A line that reads back as the same query. The caller frees it. */
char *query_line(const Scheme *scheme, const Query *query);
