/* A kind of source: which targets it takes, and how to open one. jobs/core/backends.c lists them.
 */
#pragma once

#include "cluster/access.h"
#include "cluster/rows/source.h"

/* How to connect. Where a mode is not asked for, it is found by trying. */
typedef struct {
    double timeout;
    gboolean verbose;
    enum {
        THRIFT_ANY,
        THRIFT_1,
        THRIFT_2
    } service;
    enum {
        TRANSPORT_ANY,
        TRANSPORT_PLAIN,
        TRANSPORT_FRAMED,
        TRANSPORT_SASL
    } transport;
    enum {
        PROTOCOL_ANY,
        PROTOCOL_BINARY,
        PROTOCOL_COMPACT
    } protocol;
    guint64 rate; /* the most rows a second; 0 for no cap */
    Access access;
} SourceOptions;

/* The caller owns a reference. */
typedef Source *SourceOpener(const char *target, const SourceOptions *options,
                             GCancellable *cancellable, GError **error);

typedef struct {
    gboolean (*takes)(const char *target); /* NULL for the one that takes all other targets */
    gboolean (*check)(const char *target, GError **error); /* optional */
    SourceOpener *open;
    /* Optional, for `doctor`: opens it one step at a time, and reports each. NULL, with no error,
     * if it has reported the step that failed. */
    Source *(*open_in_steps)(const char *target, Examination *examination, GError **error);
    GStrv (*fixed_targets)(void); /* optional: for completion in a shell; the caller owns them */
    /* Optional: this back end's target for an address at which another back end has failed, if the
     * failure shows that the address is one of its own. The caller frees it. */
    char *(*target_after)(const char *target, const GError *failure);
    /* Optional: the cluster that this machine is set up for, or NULL. The caller frees it. */
    char *(*local_target)(void);

} Backend;
