/* Where plan cuts a range of time, since the salt changes, and the same cuts in the code. */
#pragma once

#include "keys/code/program.h"

typedef enum {
    PERIODS_NONE,
    PERIODS_OF_CALENDAR,
    PERIODS_OF_LENGTH,
    PERIODS_IRREGULAR,
} PeriodsKind;

typedef struct {
    PeriodsKind kind;
    TimeUnit unit;  /* of the calendar */
    gint64 length;  /* in milliseconds; of the calendar, that of one period */
    gint64 offset;  /* a period of one length begins where the time plus this is a multiple of it */
    Span example;   /* one whole period, if there are any */
    guint segments; /* the periods settle the time in this many of the key's first segments */
} Periods;

/* `query` has the first field and a time. */
Periods periods_find(const Scheme *scheme, const Record *query);

/* A function of the code, from a time to the last millisecond of its period. */
const char *periods_end_function(Program *program, const Periods *periods);
