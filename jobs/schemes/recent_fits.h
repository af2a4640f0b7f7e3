/* Remembers for a few minutes that a scheme explained every sampled key of a table, so that a run
 * of lookups takes one sample. The file in the state folder holds no key and no address. */
#pragma once

#include "jobs/core/context.h"

/* Both are about the context's source, table and scheme. */
gboolean recent_fits_has(const Context *context);
/* If the file cannot be written, the next run takes a sample again. */
void recent_fits_add(const Context *context);

/* The name of the scheme that was last chosen for the context's table, if that left no doubt; else
 * an empty name or NULL. The caller frees it. */
char *recent_fits_choice(const Context *context);
void recent_fits_set_choice(const Context *context, const char *name);
