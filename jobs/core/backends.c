#include "jobs/core/backends.h"

#include "base/error.h"
#include "net/rpc/direct.h"
#include "net/thrift/gateway.h"
#include "offline/demo/demo.h"
#include "offline/night/night.h"
#include "offline/saved/saved.h"

const Backend *const BACKENDS[] = {&NIGHT_BACKEND,  &DEMO_BACKEND,    &SAVED_BACKEND,
                                   &DIRECT_BACKEND, &GATEWAY_BACKEND, NULL};

const Backend *backend_for(const char *target)
{
    const Backend *const *backend = BACKENDS;
    while (backend[1] && !(*backend)->takes(target))
        backend++;
    return *backend;
}

gboolean backend_check_target(const char *target, GError **error)
{
    const Backend *backend = backend_for(target);
    return !backend->check || backend->check(target, error);
}

char *backend_local_target(void)
{
    char *target = NULL;
    for (const Backend *const *backend = BACKENDS; !target && *backend; backend++)
        target = (*backend)->local_target ? (*backend)->local_target() : NULL;
    return target;
}

Source *backend_open(const char *target, const SourceOptions *options, GCancellable *cancellable,
                     GError **error)
{
    GError *failure = NULL;
    Source *source = backend_for(target)->open(target, options, cancellable, &failure);
    for (const Backend *const *other = BACKENDS; failure && *other; other++) {
        g_autofree char *its_target =
            (*other)->target_after ? (*other)->target_after(target, failure) : NULL;
        if (its_target) {
            g_clear_error(&failure);
            source = (*other)->open(its_target, options, cancellable, &failure);
        }
    }
    if (call_succeeded(&failure, error))
        source_set_rate(source, options->rate);
    return source;
}
