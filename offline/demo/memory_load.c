#include "offline/demo/memory_load.h"

#include <string.h>

enum {
    REPORT_PERIOD = 1000
};

guint memory_server_number(const char *name)
{
    return (guint)g_ascii_strtoull(name + strlen("rs"), NULL, 10) - 1;
}

typedef struct {
    Meter meter;
    Memory *memory;
} MemoryMeter;

static void report_regions(const Table *table, Measurement *measurement)
{
    for (guint i = 0; i < table->regions->items->len; i++) {
        const Region *region = regions_at(table->regions, i);
        const Counters *counters = &table->counters[i];
        RegionReport report = {region->name,
                               table->name,
                               {counters->counts[0], counters->counts[1]},
                               counters->flushed,
                               0};
        report.sizes.memstore = MAX(counters->size - counters->flushed.stored, 0);
        if (region->server)
            measurement_add_region(&g_array_index(measurement->servers, ServerReport,
                                                  memory_server_number(region->server)),
                                   &report);
    }
}

static Measurement *read_counters(Meter *meter, GCancellable *cancellable G_GNUC_UNUSED,
                                  GError **error G_GNUC_UNUSED)
{
    Memory *memory = ((MemoryMeter *)meter)->memory;
    LOCK(memory);
    Measurement *measurement = measurement_new();
    for (guint number = 0; number < memory->servers; number++) {
        g_autofree char *name = g_strdup_printf("rs%u", number + 1);
        ServerReport *server = measurement_add_server(measurement, name, NULL);
        server->time = measurement->fetched;
        server->period = REPORT_PERIOD;
        measurement_add_region(server, NULL);
    }
    for (guint t = 0; t < memory->tables->len; t++)
        report_regions(memory->tables->pdata[t], measurement);
    return measurement;
}

static Meter *open_meter(Source *source, const MeterOptions *options G_GNUC_UNUSED)
{
    MemoryMeter meter = {{read_counters, .label = g_strdup("the demo's counters"),
                          .period = REPORT_PERIOD, .is_periodic = TRUE},
                         (Memory *)source};
    return g_memdup2(&meter, sizeof meter);
}

typedef struct {
    ReadMeter meter;
    Memory *memory;
} MemoryReadMeter;

static void read_logs(ReadMeter *meter, ServerCounters *servers, guint count,
                      GCancellable *cancellable G_GNUC_UNUSED, GError **failure G_GNUC_UNUSED)
{
    Memory *memory = ((MemoryReadMeter *)meter)->memory;
    LOCK(memory);
    for (guint i = 0; i < count; i++) {
        guint number = memory_server_number(servers[i].instance);
        for (guint t = 0; number < memory->servers && t < memory->tables->len; t++) {
            const Table *table = memory->tables->pdata[t];
            read_log_report(&table->reads[number], table->name, &servers[i]);
        }
    }
}

static ReadMeter *open_read_meter(Source *source, const MeterOptions *options G_GNUC_UNUSED)
{
    /* Sooner than the row rates, so that their first sample has these figures too. */
    MemoryReadMeter meter = {{read_logs, .period = REPORT_PERIOD * 9 / 10}, (Memory *)source};
    return g_memdup2(&meter, sizeof meter);
}

static void take_call(Source *source, CallPoll *poll)
{
    LOCK(source);
    const GPtrArray *tables = ((Memory *)source)->tables;
    for (guint t = 0; t < tables->len; t++) {
        const Table *table = tables->pdata[t];
        for (guint i = 0; i < table->regions->items->len; i++) {
            GString *key = table->counters[i].serving[poll->measure];
            const char *name = regions_at(table->regions, i)->name;
            if (key->len && g_hash_table_contains(poll->regions, name)) {
                probed_keys_add(poll->found, bytes_of_string(key), monotonic_ms());
                poll->count_call(poll, name, NULL);
                g_string_truncate(key, 0);
            }
        }
    }
}

static void poll_calls(Source *source, CallPoll *poll)
{
    do
        take_call(source, poll);
    while (poll->goes_on(poll));
}

/* It sets nothing, so HBase's defaults hold. */
static GHashTable *read_configuration(Source *source G_GNUC_UNUSED, const char *web G_GNUC_UNUSED,
                                      GCancellable *cancellable G_GNUC_UNUSED)
{
    return g_hash_table_new(g_str_hash, g_str_equal);
}

const LiveLoad MEMORY_LOAD = {.open_meter = open_meter,
                              .poll_calls = poll_calls,
                              .read_configuration = read_configuration,
                              .open_read_meter = open_read_meter};
