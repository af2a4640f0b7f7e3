#include "jobs/monitoring/region_sizes.h"

#include "jobs/monitoring/load_samples.h"

/* A server's /jmx page may take megabytes, so it is read only where rounding matters. */
enum {
    SMALL_REGION = 100 << 20, /* bytes */
    MOST_SERVERS = 16,
};

/* The figures of /jmx, from the servers that have a small region with a rounded size; or NULL. */
static Measurement *read_bytes(const Context *context, const Load *load)
{
    g_autoptr(GHashTable) servers = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint place = 0; place < load->topology->places->len; place++) {
        const RegionLoad *region = &load->regions[place];
        const ServerLoad *server =
            region->server < 0 ? NULL : load_server(load, (guint)region->server);
        Size size = sizes_whole(&region->sizes);
        gboolean page_answers = server && server->web && server->health.queue >= 0;
        if (page_answers && size.is_limit && size.bytes < SMALL_REGION)
            g_hash_table_insert(servers, (char *)server->instance, (char *)server->web);
    }
    guint count = g_hash_table_size(servers);
    const LiveLoad *live = context->source->live;
    return count && count <= MOST_SERVERS && live && live->read_exact_sizes
               ? live->read_exact_sizes(context->source, servers, context->cancellable)
               : NULL;
}

/* /jmx is up to 45 s late, so a size from it counts only if it agrees with the newer, rounded one.
 */
static void take_bytes(const Load *load, const ServerReport *server, Sizes *by_place)
{
    for (guint i = 0; server->regions && i < server->regions->len; i++) {
        const RegionReport *region = &g_array_index(server->regions, RegionReport, i);
        int place = topology_find(load->topology, region->name);
        if (place >= 0 && sizes_round_to(&region->sizes, &load->regions[place].sizes)) {
            by_place[place].stored = region->sizes.stored;
            by_place[place].memstore = region->sizes.memstore;
        }
    }
}

/* The caller frees the array. */
static Sizes *find_sizes_by_place(const Context *context, const Load *load)
{
    Sizes *sizes = g_new(Sizes, load->topology->places->len);
    for (guint place = 0; place < load->topology->places->len; place++)
        sizes[place] = load->regions[place].sizes;
    g_autoptr(Measurement) measurement = read_bytes(context, load);
    for (guint i = 0; measurement && i < measurement->servers->len; i++)
        take_bytes(load, &g_array_index(measurement->servers, ServerReport, i), sizes);
    return sizes;
}

Sizes *region_sizes_read(Context *context, Sink *sink)
{
    g_autoptr(Load) load = sampling_sizes(context, sink);
    g_autofree Sizes *by_place = load ? find_sizes_by_place(context, load) : NULL;
    Sizes *sizes = g_new(Sizes, context->regions->items->len);
    for (guint i = 0; i < context->regions->items->len; i++) {
        int place =
            by_place ? topology_find(load->topology, regions_at(context->regions, i)->name) : -1;
        sizes[i] = place < 0 ? SIZES_UNKNOWN : by_place[place];
    }
    return sizes;
}
