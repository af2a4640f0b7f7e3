/* Cancelling part of an operation without cancelling the whole. */
#pragma once

#include <gio/gio.h>

/* A cancellable that is cancelled with its parent, or alone. */
typedef struct {
    GCancellable *own;
    GCancellable *parent;
    gulong handler;
} ChildCancellable;

ChildCancellable child_cancellable_new(GCancellable *parent);
void child_cancellable_clear(ChildCancellable *child);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ChildCancellable, child_cancellable_clear)
