/* Fills a scheme's cache of names from its writer's table of ids. For a scheme that has no names,
 * and for a source that has no rows, these do nothing. */
#pragma once

#include "cluster/rows/source.h"

/* For the names in the words of a query. They are fetched even if they are in the cache, since a
 * name may have been added. */
gboolean fetch_ids_for_words(Source *source, const Scheme *scheme, const char *const *words,
                             GCancellable *cancellable, GError **error);

/* For the ids in `keys`, an array of Bytes, that are not in the cache. */
gboolean fetch_names_for_keys(Source *source, const Scheme *schemes, const GArray *keys,
                              GCancellable *cancellable, GError **error);
