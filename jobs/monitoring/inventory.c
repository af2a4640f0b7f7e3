#include "jobs/monitoring/inventory.h"

#include "base/cancel.h"
#include "base/error.h"

enum {
    TABLES_AT_ONCE = 8,
    SEARCH_SECONDS = 3, /* for the web pages of a master whose address was not given */
    /* A server's /jmx page may take megabytes, so it is read only where rounding matters. */
    SMALL_REGION = 100 << 20, /* bytes */
    MOST_PAGES = 16,
    PAGE_TRIES = 3,
    MISSED_REPORTS = 3,
};
#define SERVER_SECONDS 0.7
#define PAGE_PAUSE_SECONDS 0.3
#define META_SECONDS 1.0

InventoryTable *inventory_table(const Inventory *inventory, guint index)
{
    return &g_array_index(inventory->tables, InventoryTable, index);
}

static void clear_table(gpointer data)
{
    InventoryTable *table = data;
    g_free(table->name);
    g_clear_pointer(&table->regions, regions_unref);
    g_clear_pointer(&table->info, table_info_free);
    g_clear_error(&table->failure);
}

/* What the threads that read tables share. */
typedef struct {
    const Context *context;
    GCancellable *cancellable;
    GCancellable *answered; /* is cancelled when hbase:meta has answered, or all is read */
    GString *dead_servers;  /* for which the reading is given up */
} Reading;

static void read_regions(gpointer table_data, gpointer reading_data)
{
    InventoryTable *table = table_data;
    const Reading *reading = reading_data;
    g_autoptr(GError) failure = NULL;
    Regions *regions =
        source_regions(reading->context->source, table->name, reading->cancellable, &failure);
    if (regions)
        g_cancellable_cancel(reading->answered);
    /* The table exists, and so hbase:meta has lost all its regions. */
    if (error_is(failure, ERROR_NO_TABLE) && !table->regions)
        regions = regions_new();
    if (regions) {
        g_clear_pointer(&table->regions, regions_unref);
        table->regions = regions;
    } else if (!table->regions) {
        table->failure = g_steal_pointer(&failure);
    }
}

static void read_table(gpointer table_data, gpointer reading_data)
{
    InventoryTable *table = table_data;
    const Reading *reading = reading_data;
    table->info = source_describe_even_if_disabled(reading->context->source, table->name,
                                                   reading->cancellable, &table->failure);
    if (table->info)
        read_regions(table, reading_data);
    if (table->failure)
        g_clear_pointer(&table->info, table_info_free);
}

static void read_each(Reading *reading, GPtrArray *tables, GFunc read)
{
    GThreadPool *pool = g_thread_pool_new(read, reading, TABLES_AT_ONCE, FALSE, NULL);
    for (guint i = 0; i < tables->len; i++)
        g_thread_pool_push(pool, tables->pdata[i], NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
}

void inventory_read_regions_again(Inventory *inventory, const Context *context, GPtrArray *tables)
{
    read_each(&(Reading){context, .cancellable = context->cancellable}, tables, read_regions);
    inventory->now = calendar_now() + inventory->clock_offset;
}

static gboolean read_tables(Inventory *inventory, Reading *reading, const char *only,
                            GError **error)
{
    g_autoptr(GPtrArray) names =
        only ? g_ptr_array_new()
             : source_tables(reading->context->source, reading->cancellable, error);
    if (!names)
        return FALSE;
    if (only)
        g_ptr_array_add(names, (char *)only);
    g_array_set_size(inventory->tables, names->len);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    for (guint i = 0; i < names->len; i++) {
        inventory_table(inventory, i)->name = g_strdup(names->pdata[i]);
        g_ptr_array_add(tables, inventory_table(inventory, i));
    }
    read_each(reading, tables, read_table);

    guint failed = 0;
    for (guint i = inventory->tables->len; i-- > 0;) {
        const GError *failure = inventory_table(inventory, i)->failure;
        if (!only && error_is(failure, ERROR_NO_TABLE))
            g_array_remove_index(inventory->tables, i);
        else
            failed += failure != NULL;
    }
    return failed == 0 || failed < inventory->tables->len ||
           call_succeeded(&inventory_table(inventory, 0)->failure, error);
}

/* A saved load has the sizes and the servers, and no counters. */
static Measurement *measure_saved(const Load *load)
{
    Measurement *measurement = measurement_new();
    measurement->may_lack_servers = TRUE;
    for (guint i = 0; i < load->servers->len; i++)
        measurement_add_server(measurement, load_server(load, i)->instance, NULL);
    for (guint place = 0; place < load->topology->places->len; place++) {
        const RegionLoad *region = &load->regions[place];
        const RegionReport report = {topology_place(load->topology, place)->region->name,
                                     topology_table_of(load->topology, place)->name,
                                     {-1, -1, -1},
                                     .sizes = region->sizes};
        if (region->server >= 0 && report.name)
            measurement_add_region(
                &g_array_index(measurement->servers, ServerReport, region->server), &report);
    }
    return measurement;
}

/* `tables` is an array of InventoryTable, or NULL while they are unknown. */
static Measurement *measure_live(const GArray *tables, const Context *context, const char *table,
                                 GError **error)
{
    MeterOptions options = {table, .patience = SERVER_SECONDS};
    g_autofree char *metrics = NULL;
    if (!context_read_meter_options(context, &options, &metrics, error))
        return NULL;
    g_autoptr(Meter) meter = context->source->live->open_meter(context->source, &options);
    if (!meter) {
        cluster_fail(error, ERROR_NO_METRICS, "they are turned off by --metrics off");
        return NULL;
    }
    g_autoptr(Topology) topology = topology_new();
    for (guint i = 0; tables && i < tables->len; i++) {
        const InventoryTable *known = &g_array_index(tables, InventoryTable, i);
        if (known->regions)
            topology_add_table(topology, known->name, known->regions);
    }
    meter->topology = topology;
    g_auto(ChildCancellable) briefly = child_cancellable_until(
        context->cancellable, seconds_from_now(metrics ? options.timeout : SEARCH_SECONDS));
    g_autoptr(GError) failure = NULL;
    Measurement *measurement = meter->read(meter, briefly.own, &failure);
    if (error_is_cancel(failure))
        cluster_fail(error, ERROR_NO_METRICS,
                     "the master did not answer in time; give its web address with --metrics URL");
    else
        call_succeeded(&failure, error);
    return measurement;
}

static void take_measurement(Inventory *inventory, Measurement *measurement)
{
    g_hash_table_remove_all(inventory->reports);
    g_hash_table_remove_all(inventory->servers);
    g_clear_pointer(&inventory->measurement, measurement_free);
    inventory->measurement = measurement;
    for (guint i = 0; i < measurement->servers->len; i++) {
        ServerReport *server = &g_array_index(measurement->servers, ServerReport, i);
        g_hash_table_insert(inventory->servers, (char *)server->name, server);
        for (guint j = 0; server->regions && j < server->regions->len; j++) {
            RegionReport *region = &g_array_index(server->regions, RegionReport, j);
            g_hash_table_insert(inventory->reports, (char *)region->name, region);
        }
    }
}

void inventory_measure_all(Inventory *inventory, const Context *context)
{
    Measurement *all =
        context->source->live ? measure_live(inventory->tables, context, NULL, NULL) : NULL;
    if (all)
        take_measurement(inventory, all);
}

static void measure(Inventory *inventory, const Context *context, const char *table)
{
    const Source *source = context->source;
    g_autoptr(GError) failure = NULL;
    Measurement *measurement = NULL;
    if (source->live)
        measurement = measure_live(inventory->tables, context, table, &failure);
    else if (source->past && source->past->latest->load->source)
        measurement = measure_saved(source->past->latest->load);
    if (!measurement) {
        inventory->why_no_counters = g_strdup(failure ? failure->message : "none were saved");
        return;
    }
    take_measurement(inventory, measurement);
    /* A web page gives its time in whole seconds, so a small difference means nothing. */
    gint64 offset = measurement->date - calendar_now();
    inventory->clock_offset = measurement->date && ABS(offset) > 2000 ? offset : 0;
    inventory->now += inventory->clock_offset;
}

/* If the server of hbase:meta has died, every call waits for its whole time-out. */
static gpointer give_up_if_meta_is_dead(gpointer reading_data)
{
    Reading *reading = reading_data;
    Context until_answered = *reading->context;
    until_answered.cancellable = reading->answered;
    GString *dead = reading->dead_servers;
    while (dead->len == 0 &&
           cancellable_sleep_until(reading->answered, seconds_from_now(META_SECONDS), NULL)) {
        g_autoptr(Measurement) measurement = measure_live(NULL, &until_answered, META_TABLE, NULL);
        if (!measurement)
            break;
        for (guint i = 0; i < measurement->servers->len; i++) {
            const ServerReport *server = &g_array_index(measurement->servers, ServerReport, i);
            if (server_is_dead(server))
                g_string_append_printf(dead, "%s%s", dead->len ? ", " : "", server->name);
        }
    }
    if (dead->len && !g_cancellable_is_cancelled(reading->answered))
        g_cancellable_cancel(reading->cancellable);
    return NULL;
}

static gboolean read_tables_or_give_up(Inventory *inventory, const Context *context,
                                       const char *only, GError **error)
{
    g_auto(ChildCancellable) stop = child_cancellable_new(context->cancellable);
    g_autoptr(GCancellable) answered = g_cancellable_new();
    g_autoptr(GString) dead = g_string_new(NULL);
    Reading reading = {context, stop.own, answered, dead};
    GThread *guard =
        context->source->live ? g_thread_new("meta", give_up_if_meta_is_dead, &reading) : NULL;
    g_autoptr(GError) failure = NULL;
    read_tables(inventory, &reading, only, &failure);
    g_cancellable_cancel(answered);
    g_clear_pointer(&guard, g_thread_join);
    if (dead->len && g_cancellable_is_cancelled(stop.own))
        return cluster_fail(
            error, ERROR_UNAVAILABLE,
            "hbase:meta does not answer, and neither does %s. No table can be read until "
            "the server of hbase:meta starts again, or the master opens it on another",
            dead->str);
    return call_succeeded(&failure, error);
}

static Inventory *inventory_new(void)
{
    Inventory *inventory = g_new0(Inventory, 1);
    inventory->tables = g_array_new(FALSE, TRUE, sizeof(InventoryTable));
    g_array_set_clear_func(inventory->tables, clear_table);
    inventory->reports = g_hash_table_new(g_str_hash, g_str_equal);
    inventory->servers = g_hash_table_new(g_str_hash, g_str_equal);
    return inventory;
}

Inventory *inventory_of_open_table(const Context *context)
{
    Inventory *inventory = inventory_new();
    const InventoryTable table = {g_strdup(context->table),
                                  .regions = regions_ref(context->regions)};
    g_array_append_val(inventory->tables, table);
    inventory->now = calendar_now();
    measure(inventory, context, context->table);
    return inventory;
}

Inventory *inventory_read(const Context *context, const char *table, GError **error)
{
    g_autoptr(Inventory) inventory = inventory_new();
    if (!read_tables_or_give_up(inventory, context, table, error))
        return NULL;
    inventory->now = calendar_now();
    if (inventory->tables->len)
        measure(inventory, context, table);
    return g_cancellable_set_error_if_cancelled(context->cancellable, error)
               ? NULL
               : g_steal_pointer(&inventory);
}

void inventory_free(Inventory *inventory)
{
    g_array_unref(inventory->tables);
    g_hash_table_unref(inventory->reports);
    g_hash_table_unref(inventory->servers);
    g_clear_pointer(&inventory->measurement, measurement_free);
    g_free(inventory->why_no_counters);
    g_free(inventory);
}

static gboolean has_rounded_size(const ServerReport *server)
{
    for (guint i = 0; server->regions && i < server->regions->len; i++) {
        Size size = sizes_whole(&g_array_index(server->regions, RegionReport, i).sizes);
        if (size.is_limit && size.bytes < SMALL_REGION)
            return TRUE;
    }
    return FALSE;
}

/* /jmx is up to 45 s late, so a size from it counts only if it agrees with the newer, rounded one.
 */
static void take_exact_sizes(const Inventory *inventory, const ServerReport *server)
{
    for (guint i = 0; server->regions && i < server->regions->len; i++) {
        const RegionReport *exact = &g_array_index(server->regions, RegionReport, i);
        RegionReport *rounded = g_hash_table_lookup(inventory->reports, exact->name);
        if (rounded && sizes_round_to(&exact->sizes, &rounded->sizes)) {
            rounded->sizes.stored = exact->sizes.stored;
            rounded->sizes.memstore = exact->sizes.memstore;
        }
    }
}

void inventory_read_exact_sizes(Inventory *inventory, const Context *context)
{
    const LiveLoad *live = context->source->live;
    if (!inventory->measurement || !live || !live->read_exact_sizes)
        return;
    g_autoptr(GHashTable) pages = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < inventory->measurement->servers->len; i++) {
        const ServerReport *server =
            &g_array_index(inventory->measurement->servers, ServerReport, i);
        if (server->page_answers && has_rounded_size(server))
            g_hash_table_insert(pages, (char *)server->instance, (char *)server->web);
    }
    if (g_hash_table_size(pages) > MOST_PAGES)
        return;
    /* A page lists no regions for half a second after one has opened or closed. */
    for (guint tries = 0; g_hash_table_size(pages) && tries < PAGE_TRIES; tries++) {
        if (tries)
            cancellable_sleep_until(context->cancellable, seconds_from_now(PAGE_PAUSE_SECONDS),
                                    NULL);
        g_autoptr(Measurement) exact =
            live->read_exact_sizes(context->source, pages, context->cancellable);
        if (!exact)
            return;
        for (guint i = 0; i < exact->servers->len; i++) {
            const ServerReport *server = &g_array_index(exact->servers, ServerReport, i);
            take_exact_sizes(inventory, server);
            if (server->regions || server->unreachable)
                g_hash_table_remove(pages, server->instance);
        }
    }
}

void inventory_note_no_sizes(const Inventory *inventory, const Context *context, Sink *sink)
{
    if (inventory->why_no_counters && g_strcmp0(context->request->metrics.url, METRICS_OFF) != 0)
        sink_finding(sink, FINDING_NOTE, "sizes", "sizes are unknown: %s",
                     inventory->why_no_counters);
}

gboolean server_is_dead(const ServerReport *server)
{
    gint64 longest = server->page_answers ? MISSED_REPORTS * server->period : server->period;
    return server->is_down || server->age > longest + REPORT_MARGIN;
}

const RegionReport *inventory_report(const Inventory *inventory, const Region *region)
{
    return region->name ? g_hash_table_lookup(inventory->reports, region->name) : NULL;
}

const ServerReport *inventory_server(const Inventory *inventory, const Region *region)
{
    return region->server ? g_hash_table_lookup(inventory->servers, region->server) : NULL;
}

Size inventory_table_size(const Inventory *inventory, const InventoryTable *table)
{
    Size total = table->regions ? (Size){0, FALSE} : SIZE_UNKNOWN;
    for (guint i = 0; table->regions && i < table->regions->items->len; i++) {
        const RegionReport *report = inventory_report(inventory, regions_at(table->regions, i));
        total = size_sum(total, report ? sizes_whole(&report->sizes) : SIZE_UNKNOWN);
    }
    return total;
}
