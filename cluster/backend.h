/* A kind of source: which targets it takes, and how to open one. jobs/core/backends.c lists them.
 */
#pragma once

#include "cluster/rows/source.h"

typedef struct {
    gboolean (*takes)(const char *target); /* NULL for the one that takes all other targets */
    gboolean (*check)(const char *target, GError **error); /* optional */
    Source *(*open)(const char *target, const SourceOptions *options, GCancellable *cancellable,
                    GError **error);
    GStrv (*fixed_targets)(void); /* optional: for completion in a shell; the caller owns them */
    /* Optional: this back end's target for an address at which another back end has failed, if the
     * failure shows that the address is one of its own. The caller frees it. */
    char *(*target_after)(const char *target, const GError *failure);
    /* Optional: the cluster that this machine is set up for, or NULL. The caller frees it. */
    char *(*local_target)(void);
    gboolean uses_network;
} Backend;
