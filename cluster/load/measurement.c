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

gint64 reading_now(void)
{
    return g_get_monotonic_time() / 1000;
}

Reading *reading_new(void)
{
    Reading *reading = g_new(Reading, 1);
    *reading = (Reading){.servers = g_array_new(FALSE, FALSE, sizeof(ServerReport)),
                         .fetched = reading_now(),
                         .arena = g_string_chunk_new(8192)};
    return reading;
}

void reading_free(Reading *reading)
{
    for (guint i = 0; i < reading->servers->len; i++)
        g_clear_pointer(&g_array_index(reading->servers, ServerReport, i).regions, g_array_unref);
    g_array_unref(reading->servers);
    g_string_chunk_free(reading->arena);
    g_free(reading);
}

const char *reading_keep(Reading *reading, Bytes text)
{
    g_autofree char *escaped = escape(text, ESCAPE_VALUE);
    return g_string_chunk_insert_const(reading->arena, escaped);
}

ServerReport *reading_add_server(Reading *reading, const char *instance, const char *web)
{
    g_auto(GStrv) parts = g_strsplit(instance, ",", 3);
    gboolean has_port = parts[0] && parts[1] && *parts[1];
    g_autofree char *name =
        has_port ? g_strjoin(":", parts[0], parts[1], NULL) : g_strdup(parts[0]);
    ServerReport server = {.instance = reading_keep(reading, bytes_of(instance)),
                           .name = reading_keep(reading, bytes_of(name)),
                           .web = web ? reading_keep(reading, bytes_of(web)) : NULL,
                           .health = HEALTH_UNKNOWN};
    g_array_append_val(reading->servers, server);
    return &g_array_index(reading->servers, ServerReport, reading->servers->len - 1);
}

void reading_add_region(ServerReport *server, const RegionReport *region)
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
