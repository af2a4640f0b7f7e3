#include "net/rpc/direct.h"

#include "base/cancel.h"
#include "base/error.h"
#include "net/rpc/call_log.h"
#include "net/rpc/counters.h"
#include "net/rpc/examine.h"
#include "net/rpc/fetch.h"
#include "net/rpc/master.h"
#include "net/rpc/meta.h"
#include "net/rpc/multi.h"
#include "net/rpc/registry.h"
#include "net/rpc/site_file.h"
#include "net/web/web_load.h"

typedef struct {
    Source source;
    Cluster cluster;
    ReadCosts costs;
    RowReader reader;
    WebLoad load;
    char *address;
} Direct;

static Operation begin(const Source *source, GCancellable *cancellable)
{
    return operation_new(&((const Direct *)source)->cluster, cancellable);
}

/* Passes a failure on, and gives a missing table the message that all sources have. */
static gboolean finish(const Source *source, const char *table, GError *failure, GError **error)
{
    if (!error_is(failure, ERROR_NO_TABLE))
        return call_succeeded(&failure, error);
    g_error_free(failure);
    return source_fail_no_table(source, table, error);
}

static GPtrArray *list_tables(Source *source, GCancellable *cancellable, GError **error)
{
    Operation operation = begin(source, cancellable);
    GError *failure = NULL;
    GPtrArray *names = master_list_tables(&operation, &failure);
    if (error_is_transient(failure)) {
        g_clear_error(&failure);
        operation = begin(source, cancellable);
        do
            names = meta_list_tables(&operation, &failure);
        while (!names && operation_retry(&operation, &failure));
    }
    call_succeeded(&failure, error);
    return names;
}

static TableInfo *describe(Source *source, const char *table, GCancellable *cancellable,
                           GError **error)
{
    Operation operation = begin(source, cancellable);
    g_autoptr(TableInfo) info = table_info_new();
    GError *failure = NULL;
    while (!meta_read_state(&operation, table, &info->enabled, &failure))
        if (!operation_retry(&operation, &failure))
            break;
    /* With no master, or no right to see the families, the table can still be read. */
    if (!failure && !master_read_families(&operation, table, info, &failure) &&
        (error_is_transient(failure) || error_is(failure, ERROR_FORBIDDEN)))
        g_clear_error(&failure);
    return finish(source, table, failure, error) ? g_steal_pointer(&info) : NULL;
}

static Regions *list_regions(Source *source, const char *table, GCancellable *cancellable,
                             GError **error)
{
    Operation operation = begin(source, cancellable);
    g_autoptr(GPtrArray) locations = NULL;
    GError *failure = NULL;
    do
        locations = meta_list_regions(&operation, table, &failure);
    while (!locations && operation_retry(&operation, &failure));
    call_succeeded(&failure, error);
    if (!locations)
        return NULL;
    Regions *regions = regions_new();
    for (guint i = 0; i < locations->len; i++) {
        const Location *at = locations->pdata[i];
        Region *region = regions_add_full(regions, at->start, at->end,
                                          bytes_of(at->address ? at->address : ""), at->name);
        region->is_closed = at->is_closed;
        region->changed = at->changed;
    }
    return regions;
}

static Page *fetch(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                   GError **error)
{
    Operation operation = begin(source, cancellable);
    if (scan->first_timeout > 0)
        operation.deadline = seconds_from_now(scan->first_timeout);
    GError *failure = NULL;
    Page *page = fetch_page(&operation, scan, rows, &failure);
    finish(source, scan->table, failure, error);
    return page;
}

static Page *get(Source *source, const char *table, const Page *keys, GCancellable *cancellable,
                 GError **error)
{
    Operation operation = begin(source, cancellable);
    GError *failure = NULL;
    Page *page = multi_get(&operation, table, keys, &failure);
    finish(source, table, failure, error);
    return page;
}

static Page *versions(Source *source, const char *table, const Row *row, GCancellable *cancellable,
                      GError **error)
{
    Operation operation = begin(source, cancellable);
    GError *failure = NULL;
    Page *page = multi_get_versions(&operation, table, row, &failure);
    finish(source, table, failure, error);
    return page;
}

static gboolean put(Source *source, const char *table, const Page *rows, GCancellable *cancellable,
                    GError **error)
{
    Operation operation = begin(source, cancellable);
    GError *failure = NULL;
    multi_put(&operation, table, rows, &failure);
    return finish(source, table, failure, error);
}

static gboolean create(Source *source, const char *table, const TableInfo *info,
                       const GArray *splits, GCancellable *cancellable, GError **error)
{
    Operation operation = begin(source, cancellable);
    return master_create_table(&operation, table, info, splits, error);
}

/* Half of what each server is allowed, so that a fetch seldom has to wait for its turn. */
static guint fetches_at_once(Source *source)
{
    g_autoptr(GPtrArray) servers = location_cache_servers(((Direct *)source)->cluster.cache);
    return servers->len * SERVERS_CALLS_EACH / 2;
}

static Meter *open_counters(Source *source)
{
    return counters_meter_new(&((Direct *)source)->cluster);
}

static gboolean read_call_log(Source *source, CallLog *log, GCancellable *cancellable,
                              GError **error)
{
    return rpc_read_call_log(&((Direct *)source)->cluster, log, cancellable, error);
}

static gboolean examine(Source *source, Examination *examination)
{
    return examine_cluster(&((Direct *)source)->cluster, examination);
}

static void clear(Source *source)
{
    Direct *direct = (Direct *)source;
    g_clear_pointer(&direct->cluster.servers, servers_free);
    g_clear_pointer(&direct->cluster.cache, location_cache_free);
    target_clear(&direct->cluster.target);
    g_free(direct->address);
}

static const SourceOps DIRECT_OPS = {
    .tables = list_tables,
    .describe = describe,
    .regions = list_regions,
    .examine = examine,
    .clear = clear,
};

/* A server writes to its log once for each region of a put, so large puts cost it less. Each put
 * goes to several servers at once. */
static const RowWriter WRITER = {put, create, .page_size = 2500 << 10, .at_once = 2};

/* To ignore one of these would give the user other rights than were asked for. */
static gboolean check_options(const SourceOptions *options, GError **error)
{
    const Access *access = &options->access;
    return (!access->do_as && !access->headers) ||
           user_fail(error, "%s needs a gateway in HTTP mode",
                     access->do_as ? "--do-as" : "--header");
}

/* The options can ask for more security than a site file does, but not for less. */
static void apply_options(Target *target, const SourceOptions *options, Access *access)
{
    Security *security = &target->security;
    gboolean is_plain = options->transport == TRANSPORT_PLAIN;
    security->forbids_kerberos = security->forbids_tls = is_plain;
    security->uses_kerberos |= options->transport == TRANSPORT_SASL || access->principal;
    /* With a site file that has no TLS, a certificate is for the web pages. */
    security->uses_tls |= (access->cacert || access->cert) && !target->is_file && !is_plain;
    if (!access->cacert)
        access->cacert = target->tls_files.cacert;
    if (!access->cert)
        access->cert = target->tls_files.cert;
    if (!access->key_password)
        access->key_password = target->tls_files.key_password;
}

static Source *open_direct(const char *text, const SourceOptions *options,
                           GCancellable *cancellable, GError **error)
{
    g_autoptr(Source) source = source_new(sizeof(Direct), &DIRECT_OPS);
    Direct *direct = (Direct *)source;
    Cluster *cluster = &direct->cluster;
    if (!target_parse(&cluster->target, text, error) || !check_options(options, error))
        return NULL;
    source->label = cluster->target.seeds->pdata[0];
    g_autoptr(GSocketConnectable) first = g_network_address_parse(source->label, 0, NULL);
    Access access = options->access;
    access.host = g_intern_string(g_network_address_get_hostname(G_NETWORK_ADDRESS(first)));
    cluster->timeout = options->timeout;
    cluster->costs = &direct->costs;
    cluster->cache = location_cache_new();
    Endpoint model = {.timeout = options->timeout,
                      .verbose = options->verbose,
                      .access = access,
                      .expected = "HBase"};
    apply_options(&cluster->target, options, &model.access);
    cluster->servers = servers_new(&model, &cluster->target.security);
    const Operation operation = begin(source, cancellable);
    if (!registry_find(&operation, ROLE_META, error))
        return NULL;

    source->address = direct->address =
        g_str_has_prefix(text, "hbase+") ? g_strdup(text) : g_canonicalize_filename(text, NULL);
    source->mode = "HBase RPC";
    direct->reader =
        (RowReader){fetch,
                    get,
                    versions,
                    fetches_at_once,
                    .abilities = SOURCE_RUNS_FILTERS | SOURCE_FILTERS_GETS |
                                 SOURCE_SELECTS_BY_TIME | SOURCE_SCANS_VERSIONS | SOURCE_SCANS_RAW,
                    .service = source->mode,
                    .timeout = options->timeout,
                    .costs = &direct->costs};
    direct->load = web_load_make(&access, open_counters);
    direct->load.live.read_call_log = read_call_log;
    source->reader = &direct->reader;
    source->writer = &WRITER;
    source->live = &direct->load.live;
    return g_steal_pointer(&source);
}

/* A file is read only when the source is opened. */
static gboolean check_target(const char *text, GError **error)
{
    g_auto(Target) target = {0};
    return !g_str_has_prefix(text, "hbase+") || target_parse(&target, text, error);
}

static char *target_after(const char *text, const GError *failure)
{
    if (error_is(failure, ERROR_RPC_PORT))
        return g_strconcat(TARGET_RPC_PREFIX, text, NULL);
    return error_is(failure, ERROR_ZOOKEEPER_PORT)
               ? g_strconcat(TARGET_ZOOKEEPER_PREFIX, text, NULL)
               : NULL;
}

const Backend DIRECT_BACKEND = {.takes = target_is_direct,
                                .check = check_target,
                                .open = open_direct,
                                .target_after = target_after,
                                .local_target = site_file_find};
