/* What the user asks for: the first field and a period, NAME=VALUE or a comparison for any field
 * or column, or a whole row key. */
#pragma once

#include "keys/language/plan.h"
#include "keys/query/column_condition.h"

#define QUERY_KEY_WORD "row-key="

enum {
    QUERY_MIN_PHONE_DIGITS = 5 /* of a phone that is given without its field's name */
};

typedef struct {
    Record record;
    gboolean has_period;
    Period period;                           /* of the scheme's time field */
    Period other_periods[RECORD_MAX_FIELDS]; /* of any further time fields */
    Bytes key;       /* empty, unless a row key was given; `record` then has its fields */
    GArray *columns; /* of ColumnCondition, which have no types at first */
    GStringChunk *arena;
} Query;

/* From a command's arguments. If exactly two have no NAME=, they are the first field and the
 * period. `now` says which day `today` is. The caller owns the query. */
Query *query_from_arguments(const Scheme *scheme, const char *const *arguments, gint64 now,
                            GError **error);

/* From a typed line, where a phone number may have spaces in it. */
Query *query_from_line(const Scheme *scheme, const char *line, gint64 now, GError **error);

void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

/* Whether any of the words is a condition on a column. */
gboolean query_names_column(const char *const *words);
/* Asks of a field what one of its conditions asks of a column, and removes that condition. */
gboolean query_move_to_field(const Scheme *scheme, Query *query, guint condition, int field,
                             gint64 now, GError **error);

/* The field that a query begins with, or -1. */
int query_first_field(const Scheme *scheme);

/* Whether a value of that field, as it is typed, can begin with this letter. */
gboolean query_may_begin_with(const Scheme *scheme, char letter);

/* What it asks of a field that its record has. */
Condition query_condition(const Scheme *scheme, const Query *query, int field);
/* Fails if a value has a further condition in it, which would be read as a part of the value. */
gboolean query_check_one_condition(const Scheme *scheme, const char *value, GError **error);

/* The scans that it needs under this scheme. The caller owns the plan. */
Plan *query_plan(const Scheme *scheme, const Query *query, GError **error);

/* How it was read, "phone 13112341234, month 2019-02". The caller frees it. */
char *query_describe(const Scheme *scheme, const Query *query);

/* Words with the fields' names, which read back as the same query. The caller owns them. */
GStrv query_arguments(const Scheme *scheme, const Query *query);

/* A line that reads back as the same query. The caller frees it. */
char *query_line(const Scheme *scheme, const Query *query);
