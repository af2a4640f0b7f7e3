#include "net/cancel.h"

static void pass_on(GCancellable *parent G_GNUC_UNUSED, GCancellable *own)
{
    g_cancellable_cancel(own);
}

ChildCancellable child_cancellable_new(GCancellable *parent)
{
    ChildCancellable child = {g_cancellable_new(), parent, 0};
    if (parent)
        child.handler = g_cancellable_connect(parent, G_CALLBACK(pass_on), child.own, NULL);
    return child;
}

void child_cancellable_clear(ChildCancellable *child)
{
    g_cancellable_disconnect(child->parent, child->handler);
    g_object_unref(child->own);
}
