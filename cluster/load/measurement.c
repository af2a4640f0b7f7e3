#include "cluster/load/measurement.h"

#include "base/escape.h"

const char *measure_name(Measure measure)
{
    static const char *const names[MEASURE_COUNT] = {"reads", "writes", "filtered rows"};
    return names[measure];
}

double measure_cost(Measure measure, double rate)
{
    static const double row_cost[MEASURE_COUNT] = {
        [MEASURE_READS] = 1, [MEASURE_WRITES] = 10, [MEASURE_FILTERED] = 0.1};
    return row_cost[measure] * rate;
}

gint64 monotonic_ms(void)
{
    return g_get_monotonic_time() / 1000;
}

Measurement *measurement_new(void)
{
    Measurement *measurement = g_new(Measurement, 1);
    *measurement = (Measurement){.servers = g_array_new(FALSE, FALSE, sizeof(ServerReport)),
                                 .fetched = monotonic_ms(),
                                 .arena = g_string_chunk_new(8192)};
    return measurement;
}

void measurement_free(Measurement *measurement)
{
    for (guint i = 0; i < measurement->servers->len; i++)
        g_clear_pointer(&g_array_index(measurement->servers, ServerReport, i).regions,
                        g_array_unref);
    g_array_unref(measurement->servers);
    g_string_chunk_free(measurement->arena);
    g_free(measurement);
}

const char *measurement_keep(Measurement *measurement, Bytes text)
{
    g_autofree char *escaped = escape(text, ESCAPE_VALUE);
    return g_string_chunk_insert_const(measurement->arena, escaped);
}

ServerReport *measurement_add_server(Measurement *measurement, const char *instance,
                                     const char *web)
{
    g_auto(GStrv) parts = g_strsplit(instance, ",", 3);
    gboolean has_port = parts[0] && parts[1] && *parts[1];
    g_autofree char *name =
        has_port ? g_strjoin(":", parts[0], parts[1], NULL) : g_strdup(parts[0]);
    ServerReport server = {.instance = measurement_keep(measurement, bytes_of(instance)),
                           .name = measurement_keep(measurement, bytes_of(name)),
                           .web = web ? measurement_keep(measurement, bytes_of(web)) : NULL,
                           .health = HEALTH_UNKNOWN};
    g_array_append_val(measurement->servers, server);
    return &g_array_index(measurement->servers, ServerReport, measurement->servers->len - 1);
}

void measurement_add_region(ServerReport *server, const RegionReport *region)
{
    if (!server->regions)
        server->regions = g_array_new(FALSE, FALSE, sizeof(RegionReport));
    if (!region)
        return;
    RegionReport added = *region;
    /* It has been written to, so a size of 0 is late, or was rounded down by an old server. */
    if (added.counts[MEASURE_WRITES] > 0 && sizes_whole(&added.sizes).bytes == 0)
        added.sizes.memstore = -1;
    g_array_append_val(server->regions, added);
}
