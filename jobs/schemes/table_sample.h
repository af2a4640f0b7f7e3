/* The sample of a context's table. */
#pragma once

#include "jobs/core/context.h"

/* For the context's table, and its regions if it has them. It borrows from the context. */
Sampler context_sampler(const Context *context);

/* With the table. It fills `context->sample`, unless the caller has one that is good enough. */
gboolean context_need_rows(Context *context, SampleEffort effort, Sink *sink, GError **error);
/* For an answer about the whole table, which is partial if a region cannot be read. */
gboolean context_need_whole_sample(Context *context, Sink *sink, GError **error);
