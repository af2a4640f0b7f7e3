#include "net/rpc/scanner.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/format.h"
#include "net/rpc/wire/cell_block.h"
#include "net/rpc/wire/exception.h"
#include "net/shared/scan_request.h"

enum {
    REPLY_BYTES = 4 << 20, /* as the server counts them, which is about twice what it sends */
    LEAST_ROWS = 2,        /* of a page that is cut short for its size */
};

#define CLOSE_SECONDS 1.0

typedef struct {
    Operation operation; /* of the next call */
    const Location *region;
    PageRequest *request;
    Page *page;
    Bytes key; /* of the row whose cells are being added */
    guint64 id;
    guint64 calls;
    gboolean is_open; /* on the server */
} Scanner;

static guint loose_cells(const Page *page)
{
    return page->cells->len - page->cells_taken;
}

static void end_row(Scanner *scanner)
{
    Page *page = scanner->page;
    if (loose_cells(page))
        page_add_row(page, scanner->key);
    page->more |= page->rows->len >= scanner->request->rows;
}

static gboolean check_size(Scanner *scanner, GError **error)
{
    Page *page = scanner->page;
    gsize limit = scanner->request->scan->most_bytes;
    if (page->size <= (limit ? limit : FRAME_MAX_LENGTH))
        return TRUE;
    page->more = limit && page->rows->len >= LEAST_ROWS;
    return page->more ||
           cluster_fail(error, ERROR_TOO_LARGE, "the rows from %s are larger than the limit of %s",
                        scanner->region->address,
                        format_size(limit ? (gint64)limit : FRAME_MAX_LENGTH).text);
}

/* The server cuts a row wherever a reply is full, so the cells are put into rows again here. */
static gboolean add_result(Scanner *scanner, Bytes *block, guint32 count, GError **error)
{
    Page *page = scanner->page;
    for (; count && !page->more; count--) {
        BlockCell cell;
        if (!cell_block_take(block, &cell))
            return frame_fail_malformed(scanner->region->address, "a cell cannot be read", error);
        if (!bytes_equal(cell.row, scanner->key)) {
            end_row(scanner);
            scanner->key = page_keep(page, cell.row);
        }
        if (page->more)
            break;
        cell_block_keep(&cell, page);
        if (!check_size(scanner, error))
            return FALSE;
        if (loose_cells(page) == scanner->request->scan->batch)
            end_row(scanner);
    }
    return TRUE;
}

static gboolean add_reply(Scanner *scanner, const Reply *reply, GError **error)
{
    const Pb__ScanResponse *answer = (Pb__ScanResponse *)reply->message;
    const char *server = scanner->region->address;
    gboolean has_ended = answer->has_more_results && !answer->more_results;
    /* A reply with no rows may be a heartbeat. Only these flags say that the region has ended. */
    if (!answer->has_more_results_in_region && !has_ended)
        return frame_fail_malformed(server, "it does not say whether more rows follow", error);
    scanner->is_open = !has_ended && answer->more_results_in_region;
    scanner->id = answer->scanner_id;
    if (answer->n_partial_flag_per_result != answer->n_cells_per_result)
        return frame_fail_malformed(server, "it does not say which rows are whole", error);

    Page *page = scanner->page;
    Bytes block = reply->cells;
    for (gsize i = 0; i < answer->n_cells_per_result && !page->more; i++) {
        if (!add_result(scanner, &block, answer->cells_per_result[i], error))
            return FALSE;
        if (!answer->partial_flag_per_result[i] && !page->more)
            end_row(scanner);
    }
    if (block.length && !page->more)
        return frame_fail_malformed(server, "it has cells that belong to no row", error);
    if (!scanner->is_open && !page->more)
        end_row(scanner);
    scanner->request->is_over = has_ended || page->more;
    return TRUE;
}

static Pb__ScanRequest next_request(const Scanner *scanner)
{
    guint wanted = scanner->request->rows - scanner->page->rows->len;
    /* At the limit the server closes the scanner, which saves a call. In a later call it may count
     * a row whose last part is here already, and it must not stop early for that. */
    return (Pb__ScanRequest){PB(scan_request),
                             .has_scanner_id = scanner->is_open,
                             .scanner_id = scanner->id,
                             .number_of_rows = wanted,
                             .has_next_call_seq = TRUE,
                             .next_call_seq = scanner->calls,
                             .client_handles_partials = TRUE,
                             .client_handles_heartbeats = TRUE,
                             .track_scan_metrics = TRUE,
                             .limit_of_rows =
                                 wanted + (scanner->is_open && scanner->request->scan->batch)};
}

static void count_costs(const Scanner *scanner, const Reply *reply)
{
    const Pb__ScanResponse *answer = (Pb__ScanResponse *)reply->message;
    const Pb__ScanMetrics *metrics = answer ? answer->scan_metrics : NULL;
    ReadCosts costs = {.calls = 1, .bytes = reply->frame ? reply->frame->len : 0};
    for (gsize i = 0; metrics && i < metrics->n_metrics; i++) {
        guint64 value = (guint64)MAX(metrics->metrics[i]->value, 0);
        if (g_strcmp0(metrics->metrics[i]->name, "ROWS_SCANNED") == 0)
            costs.rows_read = value;
        else if (g_strcmp0(metrics->metrics[i]->name, "ROWS_FILTERED") == 0)
            costs.rows_filtered = value;
    }
    if (scanner->request->is_counted)
        read_costs_add(scanner->operation.cluster->costs, &costs);
}

static gboolean ask(Scanner *scanner, const Pb__ScanRequest *request, GError **error)
{
    const RpcCall call = {SERVICE_CLIENT, "Scan", &request->base,
                          .answer = &pb__scan_response__descriptor};
    g_auto(Reply) reply = {0};
    Operation *operation = &scanner->operation;
    g_autoptr(GError) failure = NULL;
    /* A call that a quota stops leaves the scanner where it was. */
    do {
        operation_call(operation, scanner->region->address, &call, &reply, &failure);
        count_costs(scanner, &reply);
    } while (error_is(failure, ERROR_THROTTLED) &&
             operation_await_quota(operation, exception_named_wait(failure), &failure));
    if (!call_succeeded(&failure, error))
        return FALSE;
    scanner->calls++;
    scanner->request->was_answered = TRUE;
    *operation = operation_new(operation->cluster, operation->cancellable);
    return add_reply(scanner, &reply, error);
}

static gboolean open_scanner(Scanner *scanner, GError **error)
{
    const Scan *scan = scanner->request->scan;
    const Location *region = scanner->region;
    Bytes low = scan->start;
    Bytes high = scan->stop;
    if (region->start.length && bytes_compare(low, region->start) < 0)
        low = region->start;
    if (region->end.length && bytes_before_stop(region->end, high))
        high = region->end;
    low = scan_complete_bound(scan, low, scanner->page->arena);
    high = scan_complete_bound(scan, high, scanner->page->arena);

    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; scan->columns && i < scan->columns->len; i++)
        g_ptr_array_add(columns, column_to_pb(g_array_index(scan->columns, Bytes, i)));
    Pb__TimeRange times = time_range_to_pb(scan->written ? *scan->written : (Span){0});
    guint32 usual_versions = scan->raw ? G_MAXINT32 : 1;
    g_autoptr(GArray) wanted = scan_request_attributes(scan);
    g_autofree Pb__NameBytesPair *pairs = g_new(Pb__NameBytesPair, wanted->len);
    g_autofree Pb__NameBytesPair **attributes = g_new(Pb__NameBytesPair *, wanted->len);
    for (guint i = 0; i < wanted->len; i++) {
        const ScanAttribute *one = &g_array_index(wanted, ScanAttribute, i);
        pairs[i] =
            (Pb__NameBytesPair){PB(name_bytes_pair), .name = bytes_to_pb(bytes_of(one->name)),
                                .has_value = TRUE, .value = bytes_to_pb(one->value)};
        attributes[i] = &pairs[i];
    }
    Pb__Scan message = {
        PB(scan), .n_attribute = wanted->len, .attribute = attributes, .n_column = columns->len,
        .column = (Pb__Column **)columns->pdata,
        .start_row = bytes_to_pb(scan->reversed ? high : low),
        .stop_row = bytes_to_pb(scan->reversed ? low : high),
        .include_start_row = !scan->reversed || high.length == 0,
        .include_stop_row = scan->reversed, .reversed = scan->reversed,
        .filter = (Pb__Filter *)scanner->request->filter,
        .time_range = scan->written ? &times : NULL,
        .max_versions = scan->versions ? scan->versions : usual_versions,
        .cache_blocks = g_str_equal(scan->table, META_TABLE), .has_batch_size = scan->batch > 0,
        .batch_size = scan->batch, .max_result_size = REPLY_BYTES,
        /* Otherwise the server ends a reply after 256 kB, to open its files again. */
        .readtype = PB__SCAN__READ_TYPE__PREAD};
    Pb__RegionSpecifier name = region_name_to_pb(region->name);
    Pb__ScanRequest request = next_request(scanner);
    request.region = &name;
    request.scan = &message;
    return ask(scanner, &request, error);
}

/* Even after a cancellation. If this fails, the server closes it when its lease ends. */
static void close_scanner(const Scanner *scanner)
{
    const Operation brief = {scanner->operation.cluster,
                             .deadline = seconds_from_now(CLOSE_SECONDS)};
    const Pb__ScanRequest request = {PB(scan_request), .has_scanner_id = TRUE,
                                     .scanner_id = scanner->id, .close_scanner = TRUE};
    const RpcCall call = {SERVICE_CLIENT, "Scan", &request.base,
                          .answer = &pb__scan_response__descriptor};
    g_auto(Reply) reply = {0};
    operation_call(&brief, scanner->region->address, &call, &reply, NULL);
    count_costs(scanner, &reply);
}

gboolean scanner_read(const Operation *operation, const Location *region, PageRequest *request,
                      GError **error)
{
    Page *page = request->page;
    const guint rows_before = page->rows->len;
    const Page before = *page;
    Scanner scanner = {*operation, region, request, .page = page};
    gboolean done = open_scanner(&scanner, error);
    while (done && scanner.is_open && !page->more) {
        const Pb__ScanRequest next = next_request(&scanner);
        done = ask(&scanner, &next, error);
    }
    if (scanner.is_open)
        close_scanner(&scanner);
    if (!done) {
        *page = before;
        request->is_over = FALSE;
        g_array_set_size(page->rows, rows_before);
    }
    g_array_set_size(page->cells, page->cells_taken);
    return done;
}
