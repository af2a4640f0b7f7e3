#include "tui/views/explore/name_fetch.h"

#include "base/task.h"
#include "jobs/known_writers/fetch_names.h"
#include "keys/query/typed.h"

struct NameFetch {
    Task *task;
    Source *source;
    Scheme *scheme;
    char *line;
    GError *failure;
    gboolean collected;
};

static void work(gpointer data, GCancellable *cancellable)
{
    NameFetch *fetch = data;
    g_auto(GStrv) words = typed_words(fetch->line);
    fetch_ids_for_words(fetch->source, fetch->scheme, (const char *const *)words, cancellable,
                        &fetch->failure);
}

static void free_data(gpointer data)
{
    NameFetch *fetch = data;
    g_clear_pointer(&fetch->source, source_unref);
    scheme_unref(fetch->scheme);
    g_free(fetch->line);
    g_clear_error(&fetch->failure);
    g_free(fetch);
}

NameFetch *name_fetch_start(Source *source, Scheme *scheme, const char *line)
{
    NameFetch *fetch = g_new(NameFetch, 1);
    *fetch = (NameFetch){.source = source ? source_ref(source) : NULL,
                         .scheme = scheme_ref(scheme),
                         .line = g_strdup(line)};
    fetch->task = task_start(work, fetch, free_data);
    return fetch;
}

void name_fetch_free(NameFetch *fetch)
{
    task_release(fetch->task);
}

gboolean name_fetch_is_for(const NameFetch *fetch, const Scheme *scheme, const char *line)
{
    return fetch->scheme == scheme && g_str_equal(fetch->line, line);
}

gboolean name_fetch_collect(NameFetch *fetch)
{
    if (fetch->collected || !task_is_finished(fetch->task))
        return FALSE;
    fetch->collected = TRUE;
    return TRUE;
}

gboolean name_fetch_is_busy(const NameFetch *fetch)
{
    return !fetch->collected;
}

const char *name_fetch_status(const NameFetch *fetch)
{
    if (!fetch->collected)
        return "looking up the names...";
    return fetch->failure ? fetch->failure->message : NULL;
}
