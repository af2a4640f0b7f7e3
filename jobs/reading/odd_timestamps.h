/* Cells whose timestamps cannot be the time at which they were written: those in the future, and
 * those in another unit than HBase's milliseconds. */
#pragma once

#include "jobs/core/sink.h"

enum {
    CLOCK_ERROR = 60 * 1000 /* milliseconds by which two machines' clocks may differ */
};

typedef enum {
    TIMESTAMP_IN_SECONDS,
    TIMESTAMP_IN_MICROSECONDS,
    TIMESTAMP_IN_NANOSECONDS,
    TIMESTAMP_IN_FUTURE,
    TIMESTAMP_USUAL,
} TimestampKind;

typedef struct {
    guint64 count;
    gint64 newest;
    GString *key, *column; /* of that cell; NULL while there is none */
} OddCells;

/* Start one with zeros. */
typedef struct {
    gint64 now;
    OddCells of[TIMESTAMP_USUAL];
} OddTimestamps;

void odd_timestamps_add(OddTimestamps *odd, const Row *row);
/* In words, the cells of a kind that has some. The caller frees it. */
char *odd_timestamps_describe(const OddTimestamps *odd, TimestampKind kind);
/* One warning for each kind, through sink_finding or sink_check. */
void odd_timestamps_report(const OddTimestamps *odd, Sink *sink,
                           void (*report)(Sink *, FindingLevel, const char *, const char *, ...));
void odd_timestamps_clear(OddTimestamps *odd);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OddTimestamps, odd_timestamps_clear)

/* Whether it is ahead of `now` by more than CLOCK_ERROR. */
gboolean timestamp_is_in_future(gint64 timestamp, gint64 now);
/* A timestamp on this machine's clock, with the zone's name; or the number, if it is no date. */
void timestamp_append(GString *out, gint64 timestamp);
