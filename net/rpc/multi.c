#include "net/rpc/multi.h"

#include <string.h>

#include "base/error.h"
#include "base/ordered_pool.h"
#include "net/rpc/filter.h"
#include "net/rpc/meta.h"
#include "net/rpc/wire/cell_block.h"
#include "net/rpc/wire/exception.h"

#define SHORT_WAIT_SECONDS 1.0

enum {
    MOST_ROWS = 1500, /* in one call; more take memory here, and HBase may refuse over 5,000 */
    SERVERS_AT_ONCE = 4,
};

typedef struct {
    const Row *row;
    guint64 head;     /* the key's first bytes, which decide most comparisons */
    Location *region; /* where it was last sent */
    gboolean is_done;
    guint found_number; /* its place in Multi.found, counting from 1; 0 if it does not exist */
} Item;

typedef struct {
    Operation *operation;
    const char *table;
    GArray *items;
    gboolean is_put, keeps_timestamps, wants_versions, may_fill_cache;
    gboolean wants_all_versions; /* however many cells they are */
    const Pb__Get *filtered;     /* if it is set, each get is this one with its own row */
    gsize most_bytes;            /* as in a Page */
    Page *found;                 /* in the order of the replies */
    GError *postponed;           /* why some rows must be sent again */
    guint call_rows;             /* the most in one call, for now */
    guint served;                /* the rows that this round of calls has done */
} Multi;

/* The items of one call. They are on one server, and those of each region are together. */
typedef struct {
    Item *const *items;
    guint count;
    Reply reply;
    GError *failure;
} Portion;

/* The messages for one row. */
typedef struct {
    Pb__Action action;
    union {
        Pb__Get get;
        Pb__MutationProto put;
    };
} Action;

typedef struct {
    Pb__RegionAction message;
    Pb__RegionSpecifier name;
} RegionActions;

static void clear_item(gpointer data)
{
    g_clear_pointer(&((Item *)data)->region, location_unref);
}

static Multi multi_new(Operation *operation, const char *table, const Row *rows, guint count)
{
    Multi multi = {operation, table, g_array_sized_new(FALSE, FALSE, sizeof(Item), count),
                   .found = page_new(), .call_rows = MOST_ROWS};
    g_array_set_clear_func(multi.items, clear_item);
    for (guint i = 0; i < count; i++) {
        guint64 head = 0;
        if (rows[i].key.length)
            memcpy(&head, rows[i].key.data, MIN(rows[i].key.length, sizeof head));
        g_array_append_vals(multi.items, &(Item){&rows[i], .head = GUINT64_FROM_BE(head)}, 1);
    }
    return multi;
}

static void multi_clear(Multi *multi)
{
    g_array_unref(multi->items);
    g_clear_pointer(&multi->found, page_free);
    g_clear_error(&multi->postponed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Multi, multi_clear)

/* Keeps a failure after which the rows can be sent again. Any other goes to `error`. */
static gboolean postpone(Multi *multi, GError *failure, GError **error)
{
    gboolean was_not_run = error_is(failure, ERROR_UNAVAILABLE) ||
                           error_is(failure, ERROR_THROTTLED) ||
                           error_is(failure, ERROR_UNREACHABLE);
    if (!was_not_run && (multi->is_put || !error_is_transient(failure)))
        return call_succeeded(&failure, error);
    g_clear_error(&multi->postponed);
    multi->postponed = failure;
    return TRUE;
}

static gboolean postpone_exception(Multi *multi, const char *server, const Pb__NameBytesPair *pair,
                                   GError **error)
{
    GError *failure = NULL;
    exception_fail(&(Exception){bytes_of_pb(pair->name), bytes_of_pb(pair->value), TRUE},
                   servers_endpoint(multi->operation->cluster->servers, server), &failure);
    return postpone(multi, failure, error);
}

static gboolean keep_row(Multi *multi, Item *item, gint32 count, Bytes *block)
{
    for (gint32 i = 0; i < count; i++) {
        BlockCell cell;
        if (!cell_block_take(block, &cell) || !bytes_equal(cell.row, item->row->key))
            return FALSE;
        cell_block_keep(&cell, multi->found);
    }
    if (count > 0) {
        page_add_row(multi->found, page_keep(multi->found, item->row->key));
        item->found_number = multi->found->rows->len;
    }
    item->is_done = TRUE;
    multi->served++;
    return multi->found->size <= FRAME_MAX_LENGTH;
}

static gboolean read_reply(Multi *multi, Item *const *items, guint count, const Reply *reply,
                           GError **error)
{
    const Pb__MultiResponse *answer = (Pb__MultiResponse *)reply->message;
    const char *server = items[0]->region->address;
    Bytes block = reply->cells;
    for (gsize i = 0; i < answer->n_regionactionresult; i++) {
        const Pb__RegionActionResult *region = answer->regionactionresult[i];
        if (region->exception && !postpone_exception(multi, server, region->exception, error))
            return FALSE;
        for (gsize j = 0; j < region->n_resultorexception; j++) {
            const Pb__ResultOrException *one = region->resultorexception[j];
            if (one->exception && !postpone_exception(multi, server, one->exception, error))
                return FALSE;
            if (one->exception)
                continue;
            if (one->index >= count || items[one->index]->is_done || !one->result ||
                !keep_row(multi, items[one->index], one->result->associated_cell_count, &block))
                return frame_fail_malformed(
                    server, "a row is too large, or is not one that was asked for", error);
        }
    }
    for (guint i = 0; !multi->postponed && i < count; i++)
        if (!items[i]->is_done)
            return frame_fail_malformed(server, "it leaves out a row", error);
    return TRUE;
}

/* The messages for a get's columns are added to `columns`, which has room for them. */
static void fill_action(const Multi *multi, Action *action, const Row *row, guint index,
                        GPtrArray *columns)
{
    action->action = (Pb__Action){PB(action), .index = index};
    if (multi->is_put) {
        action->put = (Pb__MutationProto){PB(mutation_proto), .row = bytes_to_pb(row->key),
                                          .mutate_type = PB__MUTATION_PROTO__MUTATION_TYPE__PUT,
                                          .associated_cell_count = (gint32)row->cell_count};
        action->action.mutation = &action->put;
        return;
    }
    action->get = multi->filtered ? *multi->filtered : (Pb__Get){PB(get), .max_versions = 1};
    action->get.row = bytes_to_pb(row->key);
    action->get.cache_blocks = multi->may_fill_cache;
    action->action.get = &action->get;
    if (multi->wants_versions) {
        action->get.max_versions = G_MAXINT32;
        action->get.has_store_limit = TRUE;
        action->get.store_limit = SCAN_PART_CELLS;
    }
    if (multi->wants_all_versions)
        action->get.max_versions = G_MAXINT32;
    action->get.n_column = row->cell_count;
    action->get.column = row->cell_count ? (Pb__Column **)&columns->pdata[columns->len] : NULL;
    for (guint i = 0; i < row->cell_count; i++)
        g_ptr_array_add(columns, column_to_pb(row->cells[i].column));
}

static guint count_columns_asked(const Multi *multi, const Portion *portion)
{
    guint count = 0;
    for (guint i = 0; !multi->is_put && i < portion->count; i++)
        count += portion->items[i]->row->cell_count;
    return count;
}

/* Sorted rows lie all over their page, and waiting for memory would take most of the time. Each
 * step loads what a pointer from the step before leads to. */
static void prefetch(Item *const *items, guint count)
{
    const gsize step = 4;
    if (count <= 3 * step)
        return;
    __builtin_prefetch(items[3 * step]);
    __builtin_prefetch(items[2 * step]->row);
    const Row *row = items[step]->row;
    __builtin_prefetch(row->key.data);
    for (guint i = 0; i < MIN(row->cell_count, 4); i++)
        __builtin_prefetch(&row->cells[i]);
}

/* Runs on another thread, and changes only the portion. */
static void send_portion(gpointer portion_data, gpointer multi_data)
{
    Portion *portion = portion_data;
    const Multi *multi = multi_data;
    Item *const *items = portion->items;
    const guint count = portion->count;
    g_autofree Action *actions = g_new(Action, count);
    g_autofree Pb__Action **pointers = g_new(Pb__Action *, count);
    g_autoptr(GPtrArray) regions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) columns =
        g_ptr_array_new_full(count_columns_asked(multi, portion), g_free);
    g_autoptr(GString) block = g_string_new(NULL);
    RegionActions *region = NULL;
    for (guint i = 0; i < count; i++) {
        Bytes name = items[i]->region->name;
        prefetch(&items[i], count - i);
        if (!region || !bytes_equal(name, items[i - 1]->region->name)) {
            region = g_new(RegionActions, 1);
            *region = (RegionActions){
                {PB(region_action), .region = &region->name, .action = &pointers[i]},
                region_name_to_pb(name)};
            g_ptr_array_add(regions, &region->message);
        }
        region->message.n_action++;
        fill_action(multi, &actions[i], items[i]->row, i, columns);
        pointers[i] = &actions[i].action;
        if (multi->is_put && !cell_block_append_row(block, items[i]->row, multi->keeps_timestamps,
                                                    &portion->failure))
            return;
    }
    const Pb__MultiRequest request = {PB(multi_request), .n_regionaction = regions->len,
                                      .regionaction = (Pb__RegionAction **)regions->pdata};
    const RpcCall call = {SERVICE_CLIENT,         "Multi",
                          &request.base,          &pb__multi_response__descriptor,
                          bytes_of_string(block), multi->most_bytes};
    const Operation own = operation_new(multi->operation->cluster, multi->operation->cancellable);
    if (operation_call(&own, items[0]->region->address, &call, &portion->reply,
                       &portion->failure) &&
        !multi->is_put)
        read_costs_add(
            multi->operation->cluster->costs,
            &(ReadCosts){.calls = 1, .rows_read = count, .bytes = portion->reply.frame->len});
}

/* Frees the portion. Once `failure` is set, later replies are not read. */
static void take_portion(Multi *multi, Portion *portion, GError **failure)
{
    Item *const *items = portion->items;
    if (!*failure && portion->failure)
        postpone(multi, g_steal_pointer(&portion->failure), failure);
    else if (!*failure)
        read_reply(multi, items, portion->count, &portion->reply, failure);
    if (!*failure && multi->most_bytes && multi->found->size > multi->most_bytes)
        cluster_fail(failure, ERROR_TOO_LARGE, "the rows from all the servers are too large");
    for (guint i = 0; i < portion->count; i++)
        if (!items[i]->is_done && !error_is(multi->postponed, ERROR_THROTTLED) &&
            !error_is(*failure, ERROR_TOO_LARGE))
            meta_forget(multi->operation, multi->table, items[i]->region);
    reply_clear(&portion->reply);
    g_clear_error(&portion->failure);
    g_free(portion);
}

static int compare_keys(gconstpointer a, gconstpointer b)
{
    const Item *first = *(Item *const *)a;
    const Item *second = *(Item *const *)b;
    if (first->head != second->head)
        return first->head < second->head ? -1 : 1;
    return bytes_compare(first->row->key, second->row->key);
}

/* Finds the region of each of these sorted items. The caller owns the result, which has an array of
 * items for each server's address. */
static GHashTable *sort_by_server(const Multi *multi, const GPtrArray *items, GError **error)
{
    g_autoptr(GHashTable) servers =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    Location *region = NULL;
    for (guint i = 0; i < items->len; i++) {
        Item *item = items->pdata[i];
        const Position position = {multi->table, .key = item->row->key};
        clear_item(item);
        item->region = region = region && location_holds(region, &position)
                                    ? location_ref(region)
                                    : meta_locate(multi->operation, &position, error);
        if (!region)
            return NULL;
        GPtrArray *share = g_hash_table_lookup(servers, region->address);
        if (!share)
            g_hash_table_insert(servers, (char *)region->address, share = g_ptr_array_new());
        g_ptr_array_add(share, item);
    }
    return g_steal_pointer(&servers);
}

/* The items that are not done, in key order, in which a server takes them faster. */
static GPtrArray *items_to_send(const Multi *multi)
{
    GPtrArray *items = g_ptr_array_sized_new(multi->items->len);
    for (guint i = 0; i < multi->items->len; i++)
        if (!g_array_index(multi->items, Item, i).is_done)
            g_ptr_array_add(items, &g_array_index(multi->items, Item, i));
    g_ptr_array_sort(items, compare_keys);
    return items;
}

/* Sends the items that are not done, until a call sets `postponed`. */
static gboolean send_all(Multi *multi, GError **error)
{
    g_autoptr(GPtrArray) items = items_to_send(multi);
    const guint call_rows = multi->call_rows = MIN(multi->call_rows, items->len);
    g_autoptr(GHashTable) servers = sort_by_server(multi, items, &multi->postponed);
    if (!servers)
        return TRUE;
    g_autoptr(GList) shares = g_hash_table_get_values(servers);
    g_autoptr(OrderedPool) pool = ordered_pool_new(
        CLAMP(g_hash_table_size(servers), 1, SERVERS_AT_ONCE), send_portion, multi);
    GError *failure = NULL;
    /* The servers take turns, so that the calls that run at once go to different ones. */
    for (guint first = 0; first < items->len; first += call_rows) {
        for (const GList *each = shares; each && !failure && !multi->postponed; each = each->next) {
            const GPtrArray *share = each->data;
            if (first >= share->len)
                continue;
            const Portion portion = {(Item *const *)&share->pdata[first],
                                     .count = MIN(share->len - first, call_rows)};
            ordered_pool_push(pool, g_memdup2(&portion, sizeof portion));
            if (ordered_pool_is_full(pool))
                take_portion(multi, ordered_pool_take(pool), &failure);
        }
    }
    for (Portion *portion; (portion = ordered_pool_take(pool));)
        take_portion(multi, portion, &failure);
    return call_succeeded(&failure, error);
}

/* A call that is larger than a quota never passes, however long it waits. So the calls get smaller
 * until they pass, and a long wait is only for a single row. */
static gboolean slow_down(Multi *multi)
{
    double seconds = exception_named_wait(multi->postponed);
    if (multi->call_rows > 1 && seconds > SHORT_WAIT_SECONDS)
        seconds = 0;
    if (multi->served < multi->call_rows)
        multi->call_rows = MAX(multi->call_rows / 2, 1);
    else
        multi->call_rows = MIN(multi->call_rows + multi->call_rows / 8 + 1, MOST_ROWS);
    return operation_await_quota(multi->operation, seconds, &multi->postponed);
}

static gboolean prepare_next_round(Multi *multi)
{
    Operation *operation = multi->operation;
    if (multi->served)
        *operation = operation_new(operation->cluster, operation->cancellable);
    if (error_is(multi->postponed, ERROR_THROTTLED))
        return slow_down(multi);
    return meta_retry(operation, multi->table, NULL, &multi->postponed);
}

static gboolean run(Multi *multi, GError **error)
{
    do {
        multi->served = 0;
        if (!send_all(multi, error))
            return FALSE;
    } while (multi->postponed && prepare_next_round(multi));
    page_seal(multi->found);
    return call_succeeded(&multi->postponed, error);
}

Page *multi_get(Operation *operation, const char *table, const Page *keys, GError **error)
{
    g_auto(Multi) multi = multi_new(operation, table, (Row *)keys->rows->data, keys->rows->len);
    multi.wants_versions = keys->wants_versions;
    multi.may_fill_cache = keys->may_fill_cache;
    multi.most_bytes = keys->most_bytes;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    const Scan *scan = keys->filtered_as;
    Pb__Filter filter;
    Pb__TimeRange times;
    Pb__Get filtered = {PB(get), .filter = &filter};
    if (scan && !filter_to_message(scan->typed_filter, arena, &filter, error))
        return NULL;
    if (scan) {
        times = time_range_to_pb(scan->written ? *scan->written : (Span){0});
        filtered.time_range = scan->written ? &times : NULL;
        filtered.max_versions = MAX(scan->versions, 1);
        multi.filtered = &filtered;
    }
    if (!run(&multi, error))
        return NULL;
    Page *page = page_new();
    for (guint i = 0; i < multi.items->len; i++) {
        guint number = g_array_index(multi.items, Item, i).found_number;
        if (number)
            page_copy_row(page, page_row(multi.found, number - 1));
    }
    page_seal(page);
    return page;
}

Page *multi_get_versions(Operation *operation, const char *table, const Row *row, GError **error)
{
    g_auto(Multi) multi = multi_new(operation, table, row, row->cell_count ? 1 : 0);
    multi.wants_all_versions = TRUE;
    if (!run(&multi, error))
        return NULL;
    if (multi.found->rows->len == 0)
        page_add_row(multi.found, page_keep(multi.found, row->key));
    return g_steal_pointer(&multi.found);
}

gboolean multi_put(Operation *operation, const char *table, const Page *rows, GError **error)
{
    g_auto(Multi) multi = multi_new(operation, table, (Row *)rows->rows->data, rows->rows->len);
    multi.is_put = TRUE;
    multi.keeps_timestamps = rows->keeps_timestamps;
    return run(&multi, error);
}
