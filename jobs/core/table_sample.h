/* The sample of a context's table. */
#pragma once

#include "jobs/core/context.h"

typedef enum {
    SAMPLE_FOR_TYPES,  /* few calls: enough to find the columns and their types */
    SAMPLE_FOR_SHARES, /* enough to say how much of the table has a column or a salt */
} SampleEffort;

/* With the table. It fills `context->sample`, unless the caller has. */
gboolean context_need_rows(Context *context, SampleEffort effort, Sink *sink, GError **error);
