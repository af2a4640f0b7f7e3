/* What a master or region server sends: frames, messages and cell blocks. Every call of one
 * operation is answered from the input, in which each frame follows a two-byte length. */
#include "net/rpc/counters.h"
#include "net/rpc/fetch.h"
#include "net/rpc/master.h"
#include "net/rpc/meta.h"
#include "net/rpc/multi.h"

#include "net/rpc/wire/link.h"
#include "tests/fuzz/target.h"

#define SERVER "server:1"

enum {
    ROWS = 3
};

static Bytes input;
static GMutex lock; /* the counters are read on several threads */

gboolean __wrap_link_call(Link *link, const RpcCall *call, Reply *reply, gint64 deadline,
                          GCancellable *cancellable, GError **error);
gboolean __wrap_link_call(Link *link G_GNUC_UNUSED, const RpcCall *call, Reply *reply,
                          gint64 deadline G_GNUC_UNUSED, GCancellable *cancellable G_GNUC_UNUSED,
                          GError **error)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    gsize length = (gsize)bytes_big_endian(bytes_head(input, 2), FALSE);
    reply->frame = g_string_new(NULL);
    bytes_append(reply->frame, bytes_head(bytes_skip(input, 2), length));
    input = bytes_skip(input, 2 + length);
    gboolean in_step = FALSE;
    return frame_read_reply(reply, call, 1, &(Endpoint){.label = (char *)SERVER}, &in_step, error);
}

static void scan(Operation *operation, guint variant)
{
    const Scan asked = {"t", bytes_of("a"), .reversed = variant == 1,
                        .batch = variant == 2 ? 2 : 0};
    g_autoptr(Page) page = fetch_page(operation, &asked, ROWS, NULL);
    for (guint i = 0; page && i < page->rows->len; i++) {
        const Row *row = page_row(page, i);
        g_assert(i < ROWS && row->cell_count && scan_holds(&asked, row->key));
        g_assert(row->cells[row->cell_count - 1].column.length >= 2);
    }
}

static void get(Operation *operation)
{
    g_autoptr(Page) keys = page_new();
    page_add_row(keys, bytes_of("a"));
    page_add_row(keys, bytes_of("b"));
    page_seal(keys);
    g_autoptr(Page) page = multi_get(operation, "t", keys, NULL);
    g_assert(!page || page->rows->len <= keys->rows->len);
}

static void ask(Operation *operation, guint choice)
{
    g_autoptr(GPtrArray) list G_GNUC_UNUSED = NULL;
    g_autoptr(TableInfo) info = table_info_new();
    g_autoptr(Meter) meter = counters_meter_new(operation->cluster);
    g_autoptr(Measurement) measurement G_GNUC_UNUSED = NULL;
    if (choice < 3)
        scan(operation, choice);
    else if (choice == 3)
        get(operation);
    else if (choice == 4)
        list = meta_list_regions(operation, "u", NULL);
    else if (choice == 5)
        list = master_list_tables(operation, NULL);
    else if (choice == 6)
        master_read_families(operation, "t", info, NULL);
    else
        measurement = meter->read(meter, NULL, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input = (Bytes){(const char *)data, size};
    Cluster cluster = {.cache = location_cache_new(), .costs = &(ReadCosts){0}};
    g_assert(target_parse(&cluster.target, TARGET_RPC_PREFIX SERVER, NULL));
    cluster.servers = servers_new(&(Endpoint){0}, &cluster.target.security);
    const char *server = cluster.target.seeds->pdata[0];
    g_autoptr(Location) region =
        location_new(&(Location){.name = bytes_of("r"), .address = server});
    location_cache_add(cluster.cache, "t", region);
    for (Role role = 0; role < ROLE_COUNT; role++)
        location_cache_set_role(cluster.cache, role, server);

    /* With no time to spare, nothing is tried twice. */
    Operation operation = operation_new(&cluster, NULL);
    ask(&operation, take_choice(&input, 8));
    servers_free(cluster.servers);
    location_cache_free(cluster.cache);
    target_clear(&cluster.target);
    return 0;
}
