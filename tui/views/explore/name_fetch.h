/* Fetches the ids of the names in a typed line, on another thread. */
#pragma once

#include "cluster/rows/source.h"

typedef struct NameFetch NameFetch;

/* `source` may be NULL. The caller owns the result. */
NameFetch *name_fetch_start(Source *source, Scheme *scheme, const char *line);
/* Cancels it, and returns at once. */
void name_fetch_free(NameFetch *fetch);

gboolean name_fetch_is_for(const NameFetch *fetch, const Scheme *scheme, const char *line);
/* TRUE once, when it has finished. The line should then be read again. */
gboolean name_fetch_collect(NameFetch *fetch);
gboolean name_fetch_is_busy(const NameFetch *fetch);
/* What to say while it is busy and after it has failed; else NULL. */
const char *name_fetch_status(const NameFetch *fetch);
