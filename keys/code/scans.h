/* The function of the code that gives the scans for the first field and a range of time. */
#pragma once

#include "keys/code/program.h"
#include "keys/code/samples.h"

/* The ranges of time for which the function raises no error. */
typedef struct {
    Span allowed;
    gint64 longest;
} ScansLimits;

/* Writes the function, or returns FALSE and writes a comment on why there is none. */
gboolean scans_write(Program *program, const Sample *sample, ScansLimits *limits);

/* The query for the sample's first field and these times. */
Record scans_query(const Scheme *scheme, const Sample *sample, Span times);
