#include "net/thrift/gateway.h"

#include <string.h>

#include "base/cancel.h"
#include "base/error.h"
#include "net/thrift/fetch.h"
#include "net/thrift/handshake.h"
#include "net/thrift/steps.h"
#include "net/thrift/thrift1.h"
#include "net/thrift/thrift2.h"
#include "net/web/web_load.h"

enum {
    CREATE_SECONDS = 60,
    MAX_REQUEST = 1900 << 10, /* a framed gateway closes the connection after 2 MB */
    ITEM_OVERHEAD = 36,       /* the most bytes that Thrift adds to a key or a cell in a request */
};

typedef struct {
    Source source;
    Endpoint endpoint;
    const Service *service;
    RowReader reader;
    RowWriter writer;
    WebLoad load;
    char *transport, *mode;
    gboolean uses_spnego;
    GAsyncQueue *idle; /* of Wire, the most recently used first */
} Gateway;

/* A connection, which goes back to the pool at the end of the scope. */
typedef struct {
    Gateway *gateway;
    const Service *service;
    Wire *wire;
} Lease;

static Lease lease_take(Source *source, GCancellable *cancellable)
{
    Gateway *gateway = (Gateway *)source;
    Wire *wire = g_async_queue_try_pop(gateway->idle);
    if (!wire)
        wire = wire_new(&gateway->endpoint);
    wire_prepare(wire, cancellable);
    return (Lease){gateway, gateway->service, wire};
}

static void lease_return(Lease *lease)
{
    g_async_queue_push_front(lease->gateway->idle, lease->wire);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lease, lease_return)

static GPtrArray *list_tables(Source *source, GCancellable *cancellable, GError **error)
{
    g_auto(Lease) lease = lease_take(source, cancellable);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    GError *failure = NULL;
    /* Thrift2 has no calls for tables before HBase 2.2. */
    if (!lease.service->tables(lease.wire, names, &failure) &&
        error_is(failure, ERROR_UNKNOWN_METHOD)) {
        g_clear_error(&failure);
        service_read_meta_tables(lease.service, lease.wire, names, &failure);
    }
    return call_succeeded(&failure, error) ? g_steal_pointer(&names) : NULL;
}

static TableInfo *describe(Source *source, const char *table, GCancellable *cancellable,
                           GError **error)
{
    g_auto(Lease) lease = lease_take(source, cancellable);
    g_autoptr(TableInfo) info = table_info_new();
    g_autoptr(GError) failure = NULL;
    if (lease.service->describe(lease.wire, table, info, &failure))
        return g_steal_pointer(&info);
    if (error_is(failure, ERROR_UNKNOWN_METHOD)) {
        g_autoptr(Regions) regions = source_regions(source, table, cancellable, error);
        info->enabled = TRUE;
        return regions ? g_steal_pointer(&info) : NULL;
    }
    if (error_is(failure, ERROR_NO_TABLE))
        source_fail_no_table(source, table, error);
    else
        call_succeeded(&failure, error);
    return NULL;
}

static Regions *list_regions(Source *source, const char *table, GCancellable *cancellable,
                             GError **error)
{
    g_auto(Lease) lease = lease_take(source, cancellable);
    g_autoptr(Regions) regions = regions_new();
    GError *failure = NULL;
    service_read_meta_regions(lease.service, lease.wire, table, regions, &failure);
    /* A hosted service may not allow reading meta, and meta does not list its own region. */
    if (failure ? error_is_refusal(failure) : regions->items->len == 0) {
        g_clear_error(&failure);
        regions_unref(regions);
        regions = regions_new();
        lease.service->locations(lease.wire, table, regions, &failure);
    }
    return call_succeeded(&failure, error) ? g_steal_pointer(&regions) : NULL;
}

static Page *fetch(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                   GError **error)
{
    g_auto(Lease) lease = lease_take(source, cancellable);
    lease.wire->deadline = scan->first_timeout > 0 ? seconds_from_now(scan->first_timeout) : 0;
    return fetch_scan_page(lease.service, lease.wire, scan, rows, error);
}

/* Adds an item to the size of a request. FALSE if the request has no room for it. */
static gboolean fits_in_request(gsize *size, gsize item)
{
    gboolean is_first = *size == 0;
    *size += item + ITEM_OVERHEAD;
    return is_first || *size <= MAX_REQUEST;
}

/* The rows from `*next` on that fit in one request. The result borrows their bytes and cells. */
static Page *take_request(const Page *rows, guint *next, gboolean sends_values)
{
    Page *part = page_new();
    part->keeps_timestamps = rows->keeps_timestamps;
    part->wants_versions = rows->wants_versions;
    part->may_fill_cache = rows->may_fill_cache;
    part->filtered_as = rows->filtered_as;
    part->most_bytes = rows->most_bytes;
    g_autoptr(GString) filter = service_get_filter(rows);
    for (gsize size = 0; *next < rows->rows->len; ++*next) {
        const Row *row = page_row(rows, *next);
        gsize row_size = row->key.length + filter->len;
        for (guint i = 0; i < row->cell_count; i++)
            row_size += row->cells[i].column.length + ITEM_OVERHEAD +
                        (sends_values ? row->cells[i].value.length : 0);
        if (!fits_in_request(&size, row_size))
            break;
        g_array_append_vals(part->rows, row, 1);
    }
    return part;
}

static Page *get(Source *source, const char *table, const Page *keys, GCancellable *cancellable,
                 GError **error)
{
    g_auto(Lease) lease = lease_take(source, cancellable);
    g_autoptr(Page) page = page_new();
    for (guint next = 0; next < keys->rows->len;) {
        g_autoptr(Page) part = take_request(keys, &next, FALSE);
        if (!lease.service->get(lease.wire, table, part, page, error))
            return NULL;
    }
    page_seal(page);
    return g_steal_pointer(&page);
}

static Page *versions(Source *source, const char *table, const Row *row, GCancellable *cancellable,
                      GError **error)
{
    g_auto(Lease) lease = lease_take(source, cancellable);
    g_autoptr(Page) page = page_new();
    for (guint next = 0; next < row->cell_count;) {
        Row part = {.key = row->key, .cells = &row->cells[next]};
        for (gsize size = 0;
             next < row->cell_count && fits_in_request(&size, row->cells[next].column.length);
             next++)
            part.cell_count++;
        if (!lease.service->versions(lease.wire, table, &part, page, error))
            return NULL;
    }
    page_add_row(page, page_keep(page, row->key));
    page_seal(page);
    return g_steal_pointer(&page);
}

static gboolean put(Source *source, const char *table, const Page *rows, GCancellable *cancellable,
                    GError **error)
{
    g_auto(Lease) lease = lease_take(source, cancellable);
    /* If it were sent twice, each cell would get a second version. */
    wire_send_once(lease.wire);
    for (guint next = 0; next < rows->rows->len;) {
        g_autoptr(Page) part = take_request(rows, &next, TRUE);
        if (!lease.service->put(lease.wire, table, part, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean create(Source *source, const char *table, const TableInfo *info,
                       const GArray *splits, GCancellable *cancellable, GError **error)
{
    /* HBase opens every region before it answers. */
    Endpoint slow = ((Gateway *)source)->endpoint;
    slow.timeout += CREATE_SECONDS + splits->len / 2.0;
    g_autoptr(Wire) wire = wire_new(&slow);
    wire_prepare(wire, cancellable);
    return ((Gateway *)source)->service->create(wire, table, info, splits, error);
}

static void clear(Source *source)
{
    Gateway *gateway = (Gateway *)source;
    for (Wire *wire; (wire = g_async_queue_try_pop(gateway->idle));)
        wire_free(wire);
    g_async_queue_unref(gateway->idle);
    endpoint_clear(&gateway->endpoint);
    g_free(gateway->transport);
    g_free(gateway->mode);
}

static gboolean examine(Source *source, Examination *examination)
{
    const Gateway *gateway = (Gateway *)source;
    const Endpoint *endpoint = &gateway->endpoint;
    if (examination->mode_is_wrong)
        examination_report(examination, FINDING_FAIL, "transport",
                           "the gateway does not use the mode that you asked for; it uses %s",
                           source->mode);
    else
        examination_report(examination, FINDING_OK, "transport", "%s", gateway->transport);
    examination_report(examination, FINDING_OK, "service", "%s", gateway->service->name);
    const char *login = "does not ask for credentials";
    if (endpoint->sasl || gateway->uses_spnego)
        login = "accepted the Kerberos ticket";
    else if (endpoint->access.headers || endpoint->access.cert)
        login = "answers when rowscope sends the credentials";
    examination_report(examination, FINDING_OK, "authentication", "the gateway %s", login);

    examination->timeout_advice = "the gateway is up; check in its log whether it reaches HBase";
    /* Without this option, each connection waits a second to find that the gateway wants SASL. */
    if (endpoint->sasl && (examination->mode_is_wrong || !examination->options.transport))
        examination->useful_option = "--transport sasl";
    return TRUE;
}

static const SourceOps GATEWAY_OPS = {
    .tables = list_tables,
    .describe = describe,
    .regions = list_regions,
    .examine = examine,
    .clear = clear,
};

static void describe_connection(Gateway *gateway, const Transport *transport)
{
    const Endpoint *endpoint = &gateway->endpoint;
    Source *source = &gateway->source;
    g_autoptr(GString) words = g_string_new(NULL);
    if (endpoint->url)
        g_string_append(words, g_str_has_prefix(endpoint->url, "https") ? ", HTTPS" : ", HTTP");
    if (endpoint->sasl)
        g_string_append_printf(words, ", Kerberos (%s)", sasl_level_name(transport->sasl.level));
    gateway->uses_spnego = transport->negotiated;
    g_string_append(words, gateway->uses_spnego ? ", Kerberos (SPNEGO)" : "");
    g_string_append(words, endpoint->framed ? ", framed" : "");
    g_string_append(words, endpoint->compact ? ", compact" : "");
    gateway->transport = g_strdup(words->len ? words->str + strlen(", ") : "a plain socket");
    source->mode = gateway->mode = g_strconcat(gateway->service->name, words->str, NULL);
}

static void offer_interfaces(Gateway *gateway)
{
    RowReader *reader = &gateway->reader;
    RowWriter *writer = &gateway->writer;
    *reader = (RowReader){fetch,
                          get,
                          versions,
                          .abilities = SOURCE_RUNS_FILTERS,
                          .service = gateway->service->name,
                          .timeout = gateway->endpoint.timeout};
    *writer = (RowWriter){.put = put, .create = create};
    if (gateway->service == &THRIFT1_SERVICE) {
        writer->why_no_splits = "Thrift1 cannot create a table with split keys";
        writer->why_no_settings = "Thrift1 cannot give a new family all its settings";
        writer->why_no_timestamps = "Thrift1 cannot write a timestamp for each cell; connect to a "
                                    "Thrift2 gateway, or with -c hbase+rpc://MASTER";
    } else {
        reader->abilities |= SOURCE_SELECTS_BY_TIME | SOURCE_SCANS_VERSIONS | SOURCE_FILTERS_GETS;
        if (gateway->endpoint.framed) {
            writer->why_no_splits = "a framed Thrift2 gateway corrupts split keys";
            writer->why_no_settings = "a framed Thrift2 gateway corrupts a new family's settings";
        }
    }
    gateway->load = web_load_make(&gateway->endpoint.access, NULL);
    gateway->source.reader = reader;
    gateway->source.writer = writer;
    gateway->source.live = &gateway->load.live;
}

static Source *open_gateway(const char *target, const SourceOptions *options,
                            GCancellable *cancellable, GError **error)
{
    g_autoptr(Source) source = source_new(sizeof(Gateway), &GATEWAY_OPS);
    Gateway *gateway = (Gateway *)source;
    Endpoint *endpoint = &gateway->endpoint;

    gateway->idle = g_async_queue_new();
    *endpoint = (Endpoint){
        .timeout = options->timeout, .verbose = options->verbose, .access = options->access};
    if (!endpoint_parse(endpoint, target, error))
        return NULL;
    Wire *wire = handshake(endpoint, options, &gateway->service, cancellable, error);
    if (!wire)
        return NULL;

    g_async_queue_push(gateway->idle, wire);
    describe_connection(gateway, wire->transport);
    source->label = endpoint->label;
    source->address = endpoint->url ? endpoint->url : endpoint->label;
    offer_interfaces(gateway);
    return g_steal_pointer(&source);
}

const Backend GATEWAY_BACKEND = {
    .check = endpoint_check, .open = open_gateway, .open_in_steps = steps_open};
