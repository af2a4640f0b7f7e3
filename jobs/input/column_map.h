/* Which column of a file holds each field of a scheme. */
#pragma once

#include "keys/language/scheme.h"

enum {
    MAX_TITLE_LENGTH = 100 /* a longer title names no field */
};

typedef struct {
    int of[RECORD_MAX_FIELDS]; /* the column of each field, or -1 */
    guint32 fields;            /* those that have a column, one bit each */
    int date;                  /* the column of a day that is apart from its time, or -1 */
    guint width;               /* how many columns there are */
    int doubled;               /* a field that two titles name, or -1 */
    gboolean has_row_key;      /* the first column is `key`, as in the rows that rowscope prints */
} ColumnMap;

/* The fields that a file must give, one bit each. */
guint32 column_map_needed(const Scheme *scheme);

/* For a file with no header: caller, callee, time and seconds; or, for a scheme with no mirror, its
 * fields in their order. */
ColumnMap column_map_by_position(const Scheme *scheme);
/* `titles` is an array of Bytes, each followed by a NUL. */
ColumnMap column_map_by_titles(const Scheme *scheme, const GArray *titles);
/* From the value of --columns. */
gboolean column_map_by_names(const Scheme *scheme, const char *names, ColumnMap *map,
                             GError **error);

/* Appends the title of each column, from `first` on, whose contents no field holds. Commas stand
 * between them. */
void column_map_append_unused(const ColumnMap *map, const Scheme *scheme, const GArray *titles,
                              guint first, GString *out);

/* Fails if a field is missing or doubled. The message begins with `where`. */
gboolean column_map_check(const ColumnMap *map, const Scheme *scheme, const char *where,
                          GError **error);
gboolean column_map_equal(const ColumnMap *a, const ColumnMap *b);
