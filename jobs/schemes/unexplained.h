/* Looks for keys that the context's scheme does not explain, since every lookup misses their rows.
 */
#pragma once

#include "jobs/schemes/key_sample.h"
#include "keys/language/plan.h"

/* Sets the context's fit. It may read more keys, and leaves those that the fit is of in
 * `quick->keys`. */
void unexplained_measure(Context *context, QuickKeys *quick);

/* For an answer that has been given: marks it as partial if the table has such keys. It takes a
 * sample if there is no recent one. Only being cancelled is a failure. */
gboolean unexplained_check(Context *context, Sink *sink, GError **error);

/* Looks in other buckets, where the plan's rows would be under another salt, and marks the answer
 * as partial if it finds such a key. Only being cancelled is a failure. */
gboolean unexplained_check_buckets(const Context *context, const Plan *plan, Sink *sink,
                                   GError **error);

/* The one range in which a plan's rows would be if they had no salt. FALSE if there is none. */
gboolean unexplained_unsalted_range(const Plan *plan, Bytes *start, Bytes *stop);
/* Marks the answer as partial if that range has rows. Only being cancelled is a failure. */
gboolean unexplained_check_unsalted(const Context *context, const Plan *plan, Sink *sink,
                                    GError **error);
