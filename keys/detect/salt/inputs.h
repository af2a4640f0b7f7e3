/* What a salt may be computed from. Each list is an array of Input, which the caller owns, and what
 * it points to lives in `arena`. */
#pragma once

#include "keys/detect/salt/examples.h"

/* Each field, in the forms in which a writer may hold it, and each run of parts of the key. */
GArray *inputs_whole(const Examples *examples, GStringChunk *arena);
/* Each field but the time, as text. */
GArray *inputs_fields(const Examples *examples, GStringChunk *arena);
/* Java's hashCode of each field, in the key's order. A number is a Long, or else a String. */
GArray *inputs_hash_codes(const Examples *examples, gboolean as_longs, GStringChunk *arena);
/* The end of a field, its start, and its reverse. Only the first `most`, which are the likeliest.
 */
GArray *inputs_slices(const Examples *examples, const Input *field, guint most,
                      GStringChunk *arena);
/* The month, the year, the day and so on. */
GArray *inputs_periods(const Examples *examples, GStringChunk *arena);

Input inputs_join(const Examples *examples, const Input *a, const char *separator, const Input *b,
                  GStringChunk *arena);
