/* A read that an application makes, and what it costs under a scheme. */
#pragma once

#include "keys/language/scheme.h"

#define WHOLE_TIME UNIT_COUNT

typedef struct {
    guint32 fields; /* that the reader knows; never the time field */
    TimeUnit unit;  /* of the time field that it wants, or WHOLE_TIME */
} ReadPattern;

/* From FIELD[,FIELD...][:UNIT]. */
gboolean read_pattern_parse(const Scheme *scheme, const char *text, ReadPattern *read,
                            GError **error);
/* The read that the scheme's own key is made for. `record` has all its fields. */
ReadPattern read_pattern_assume(const Scheme *scheme, const Record *record);

/* Those that it knows, and the time field if it wants a period. */
guint32 read_pattern_fields(const Scheme *scheme, ReadPattern read);

/* As it is typed, and in words: "one phone's month". The caller frees them. */
char *read_pattern_text(const Scheme *scheme, ReadPattern read);
char *read_pattern_describe(const Scheme *scheme, ReadPattern read);

/* "year", "month", "day" or "hour" */
const char *period_name(TimeUnit unit);

typedef struct {
    guint scans;        /* 0 if the key does not serve the read, which then needs a full scan */
    gboolean is_narrow; /* the scans hold no other rows than those that are wanted */
} ReadCost;

/* For the record's values, and the period around its time. */
ReadCost read_pattern_cost(const Scheme *scheme, ReadPattern read, const Record *record);
/* Its scans alone, whichever fields narrow them. It is far quicker for a salt of many values. */
guint read_pattern_scans(const Scheme *scheme, ReadPattern read, const Record *record);
