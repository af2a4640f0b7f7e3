/* Finds the parts of a JSON text without parsing them. The master's page lists every region of the
 * cluster. Parsing all of it would take five times its size in memory, and much CPU. */
#pragma once

#include "base/bytes.h"

/* Copies `text` to `rest`, with each object that is a member called `name` replaced by its index in
 * the result, an array of Bytes in `text`. The caller owns the array. */
GArray *json_slice_objects(Bytes text, const char *name, GString *rest);

/* Takes the next member from an object whose values are objects. `key` has no quotes, and is still
 * escaped. FALSE after the last. */
gboolean json_slice_next_member(Bytes *object, Bytes *key, Bytes *value);
