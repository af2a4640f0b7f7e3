#include "jobs/core/context.h"

#include <math.h>

#include "base/error.h"
#include "jobs/core/backends.h"
#include "jobs/core/options/profile.h"
#include "jobs/known_writers/fetch_names.h"
#include "net/web/web.h"

enum {
    TABLES_NAMED = 8, /* in the message that asks for one */
};

void context_clear(Context *context)
{
    g_clear_object(&context->cancellable);
    g_clear_pointer(&context->watch, watch_unref);
    g_clear_pointer(&context->source, source_unref);
    g_clear_pointer(&context->table, g_free);
    g_clear_pointer(&context->regions, regions_unref);
    g_clear_pointer(&context->sample, row_sample_unref);
    g_clear_pointer(&context->scheme, scheme_unref);
    g_clear_pointer(&context->own_request, request_free);
}

/* `*metrics` stays NULL if none is named. The caller frees it. */
static gboolean read_metrics(const Request *request, char **metrics, GError **error)
{
    const char *named = request->metrics.url;
    if (named)
        *metrics = g_str_equal(named, METRICS_OFF) ? g_strdup(named) : web_parse_url(named, error);
    return !named || *metrics;
}

gboolean context_check_options(const Context *context, GError **error)
{
    if (context->request->write.allowed && context->request->write.forbidden)
        return user_fail(
            error, "--write is forbidden here, by read-only in the profile or on the command line");
    SourceOptions options;
    const char *named = context->request->shared.table;
    g_autofree char *table = named ? table_name_parse(named, error) : NULL;
    g_autofree char *metrics = NULL;
    return (table || !named) && read_metrics(context->request, &metrics, error) &&
           connection_read(context->request, &options, error);
}

gboolean context_is_online(const Context *context)
{
    return context->source || context->request->shared.connect;
}

gboolean context_need_source(Context *context, GError **error)
{
    if (context->source)
        return TRUE;
    SourceOptions options;
    const char *named = context->request->shared.connect;
    g_autofree char *target = named ? g_strdup(named) : backend_local_target();
    if (!target)
        return user_fail(error, "say where to connect with -c HOST[:PORT], -c demo, "
                                "$ROWSCOPE_CONNECT or $HBASE_CONF_DIR");
    if (connection_read(context->request, &options, error))
        context->source = backend_open(target, &options, context->cancellable, error);
    return context->source != NULL;
}

gboolean context_open_other(const Context *context, const char *target, const char *table,
                            Context *other, GError **error)
{
    Request *request = request_new(NULL);
    *other =
        (Context){request, request,
                  .cancellable = context->cancellable ? g_object_ref(context->cancellable) : NULL};
    request_set_option(request, "connect", target);
    if (table)
        request_set_option(request, "table", table);
    if (!profile_apply(request, error))
        return FALSE;
    request_inherit_for_other_cluster(request, context->request);
    request_inherit(request, context->request, request_find_option(request, "write"));
    return context_check_options(other, error) && context_need_source(other, error);
}

static char *only_table(const Context *context, GError **error)
{
    if (context->source->hints.table)
        return g_strdup(context->source->hints.table);
    g_autoptr(GPtrArray) names = source_tables(context->source, context->cancellable, error);
    if (!names)
        return NULL;
    if (names->len == 1)
        return g_strdup(g_ptr_array_index(names, 0));
    if (names->len == 0) {
        cluster_fail(error, ERROR_NO_TABLE, "%s has no tables, or none that you may see",
                     context->source->label);
        return NULL;
    }
    g_autoptr(GString) some = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, TABLES_NAMED); i++)
        g_string_append_printf(some, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    user_fail(error, "%s has %u tables; choose one with -t: %s%s", context->source->label,
              names->len, some->str, names->len > TABLES_NAMED ? ", ..." : "");
    return NULL;
}

gboolean context_need_table(Context *context, GError **error)
{
    const char *named = context->request->shared.table;
    if (!context_need_source(context, error))
        return FALSE;
    if (!context->table)
        context->table = named ? table_name_parse(named, error) : only_table(context, error);
    return context->table != NULL;
}

void context_allow_no_table(Context *context)
{
    const SharedOptions *options = &context->request->shared;
    if (!options->connect_is_default || options->table || context->source)
        return;
    g_autoptr(GError) failure = NULL;
    context->needs_no_table =
        context->request->scheme.names.last ||
        (context_need_source(context, NULL) && !context_need_table(context, &failure) &&
         (failure->domain == USER_ERROR || error_is(failure, ERROR_NO_TABLE)));
}

gboolean context_uses_table(const Context *context)
{
    return context_is_online(context) && !context->needs_no_table;
}

gboolean context_need_regions(Context *context, GError **error)
{
    if (!context->regions && context_need_table(context, error))
        context->regions =
            source_regions(context->source, context->table, context->cancellable, error);
    return context->regions != NULL;
}

gboolean context_read_meter_options(const Context *context, MeterOptions *options, char **metrics,
                                    GError **error)
{
    SourceOptions connection;
    if (!connection_read(context->request, &connection, error) ||
        !read_metrics(context->request, metrics, error))
        return FALSE;
    options->metrics = *metrics;
    options->timeout = connection.timeout;
    return TRUE;
}

Watch *context_start_watch(const Context *context, const char *table, GError **error)
{
    MeterOptions options = {.table = table};
    g_autofree char *metrics = NULL;
    return context_read_meter_options(context, &options, &metrics, error)
               ? watch_start(context->source, &options)
               : NULL;
}

gboolean context_need_watch(Context *context, GError **error)
{
    if (context->watch || !context_need_source(context, error))
        return context->watch != NULL;
    if ((context->request->shared.table || context->source->hints.table) &&
        !context_need_table(context, error))
        return FALSE;
    context->watch = context_start_watch(context, context->table, error);
    return context->watch != NULL;
}

LiveRows *context_live_rows(const Context *context)
{
    return live_rows_new(context->source, context->table, context->scheme, context->cancellable);
}

void context_show_progress(const Context *context, Bytes key, guint64 count, const char *what,
                           Sink *sink)
{
    const Regions *regions = context->regions;
    if (sink->progress)
        sink_progress(sink,
                      regions ? (double)regions_find(regions, key) / regions->items->len : NAN,
                      count, what);
}

void reader_report_retry(Sink *sink, const GError *failure, double seconds)
{
    sink_finding(sink, FINDING_NOTE, CHECK_RETRYING, "%s; trying again in %g s", failure->message,
                 seconds);
}

static void report_retry(const CursorOptions *options, const GError *failure, double seconds)
{
    reader_report_retry(((const Reader *)options)->sink, failure, seconds);
}

void context_fetch_names(const Context *context, const GArray *keys, Sink *sink)
{
    g_autoptr(GError) failure = NULL;
    if (!fetch_names_for_keys(context->source, context->scheme, keys, context->cancellable,
                              &failure) &&
        !g_cancellable_is_cancelled(context->cancellable))
        sink_finding(sink, FINDING_WARN, "names-unreadable", "ids are shown in hex, because %s",
                     failure->message);
}

static void fetch_names(const CursorOptions *options, const Page *page)
{
    const Reader *reader = (const Reader *)options;
    g_autoptr(GArray) keys = page_keys(page);
    context_fetch_names(reader->context, keys, reader->sink);
}

Reader context_reader(const Context *context, Sink *sink)
{
    return (Reader){{.patience = connection_patience(context->request),
                     .retrying = report_retry,
                     .taking_page = context->scheme && context->scheme->names ? fetch_names : NULL},
                    .sink = sink,
                    .context = context};
}

Cursor *reader_open_by_region(const Reader *reader, const Scan *scan)
{
    const Context *context = reader->context;
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    cursor_add_by_region(scans, &(CursorScan){.scan = *scan}, context->regions);
    return cursor_new(context->source, scans, &reader->options, context->cancellable);
}
