#include "offline/snapshot/write.h"

#include <float.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/files.h"
#include "keys/calls/mask.h"

typedef struct {
    gboolean masked;
    json_t *topologies;
    const Topology *last; /* the one that `topologies` ends with */
} Writer;

static json_t *text_of(const Writer *writer, const char *text)
{
    g_autofree char *copy = text ? escape(bytes_of(text), ESCAPE_MESSAGE) : NULL;
    if (copy && writer->masked)
        mask_text(copy);
    return copy ? json_string(copy) : json_null();
}

static json_t *key_of(const Writer *writer, Bytes key)
{
    g_autofree char *text = escape(key, ESCAPE_KEY);
    return text_of(writer, text);
}

static json_t *real_of(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *topology_of(const Writer *writer, const Topology *topology)
{
    json_t *tables = json_array();
    for (guint t = 0; t < topology->tables->len; t++) {
        const TopologyTable *table = &g_array_index(topology->tables, TopologyTable, t);
        json_t *regions = json_array();
        for (guint i = 0; i < table->regions->items->len; i++) {
            const Region *region = regions_at(table->regions, i);
            json_array_append_new(regions, json_pack("[oos?s?]", key_of(writer, region->start),
                                                     key_of(writer, region->end), region->server,
                                                     region->name));
        }
        json_array_append_new(tables,
                              json_pack("{ssso}", "table", table->name, "regions", regions));
    }
    return tables;
}

/* For each place, its rates in `count` measures from `first`, as floats in base64. */
static json_t *rates_of(const Sample *sample, Measure first, gsize count)
{
    gsize total = sample->topology->places->len * count;
    g_autofree guint32 *bits = g_new(guint32, total);
    for (gsize i = 0; i < total; i++) {
        memcpy(&bits[i], &sample->rates[first + i % count][i / count], sizeof *bits);
        bits[i] = GUINT32_TO_LE(bits[i]);
    }
    g_autofree char *text = g_base64_encode((const guchar *)bits, total * sizeof *bits);
    return json_string(text);
}

static json_t *sample_of(Writer *writer, const Sample *sample)
{
    if (!writer->last || sample->topology != writer->last)
        json_array_append_new(writer->topologies,
                              topology_of(writer, writer->last = sample->topology));
    return json_pack("{sIsIsoso}", "time", (json_int_t)sample->time, "layout",
                     (json_int_t)json_array_size(writer->topologies) - 1, "rates",
                     rates_of(sample, MEASURE_READS, 2), "filtered",
                     rates_of(sample, MEASURE_FILTERED, 1));
}

static json_t *replicas_of(const Load *load)
{
    json_t *replicas = json_array();
    for (guint i = 0; i < load->replicas->len; i++) {
        const ReplicaLoad *replica = load_replica(load, i);
        json_array_append_new(replicas,
                              json_pack("[iisoo]", replica->place, replica->server, replica->name,
                                        real_of(replica->rates[MEASURE_READS]),
                                        real_of(replica->rates[MEASURE_FILTERED])));
    }
    return replicas;
}

static json_t *reads_of(const Load *load)
{
    json_t *list = json_array();
    for (guint i = 0; i < load->reads->len; i++) {
        const TableReads *part = load_reads_at(load, i);
        const Reads *reads = &part->reads;
        json_array_append_new(
            list, json_pack("[iiooooo]", part->table, part->server, real_of(reads->bytes),
                            real_of(reads->read_ms), real_of(reads->large_gets),
                            real_of(reads->large_bytes), real_of(reads->slow_ms)));
    }
    return list;
}

static json_t *states_of(const Load *load)
{
    json_t *states = json_array();
    for (guint i = 0; i < load->topology->places->len; i++) {
        const RegionLoad *region = &load->regions[i];
        json_array_append_new(
            states, json_pack("[siIIio]", rate_state_name(region->state), region->server,
                              (json_int_t)region->sizes.stored, (json_int_t)region->sizes.memstore,
                              region->sizes.store_files, real_of(region->sizes.locality)));
    }
    return states;
}

static json_t *servers_of(const Load *load)
{
    json_t *servers = json_array();
    for (guint i = 0; i < load->servers->len; i++) {
        const ServerLoad *server = load_server(load, i);
        json_array_append_new(servers,
                              json_pack("{sssssIsbsIsosb}", "instance", server->instance, "name",
                                        server->name, "age", (json_int_t)server->age, "silent",
                                        server->silent, "queue", (json_int_t)server->health.queue,
                                        "gc_share", real_of(server->health.gc_share), "blocked",
                                        server->health.blocked));
    }
    return servers;
}

static json_t *probe_of(const Writer *writer, const ProbeReport *report)
{
    const HotKeys *ranking = &report->ranking;
    json_t *top = json_array();
    for (guint i = 0; i < ranking->top_count; i++) {
        const KeyGroup *group = &ranking->top[i];
        json_array_append_new(
            top, json_pack("{sisosbsoso}", "rows", group->rows, "key", key_of(writer, group->key),
                           "one_row", group->is_one_row, "who", text_of(writer, group->who.data),
                           "month", text_of(writer, group->month.data)));
    }
    json_t *probe = json_pack("{sIsisssisiso}", "time", (json_int_t)report->time, "number",
                              report->number, "measure", measure_name(report->measure), "rows",
                              ranking->rows, "groups", ranking->groups, "leaders", top);
    for (ReportText which = 0; which < REPORT_TEXT_COUNT; which++)
        json_object_set_new(probe, SNAPSHOT_TEXT_NAMES[which],
                            which == REPORT_TABLE ? json_string(report->texts[which])
                                                  : text_of(writer, report->texts[which]));
    if (writer->masked && mask_would_change(report->texts[REPORT_SHELL]))
        json_object_set_new(probe, SNAPSHOT_TEXT_NAMES[REPORT_SHELL], json_string(""));
    if (report->client)
        json_object_set_new(probe, "client", json_string(report->client));
    return probe;
}

static json_t *scheme_of(const Snapshot *snapshot)
{
    const Scheme *scheme = snapshot->scheme;
    if (!scheme)
        return json_null();
    json_t *settings = json_array();
    for (char **setting = scheme->settings; setting && *setting; setting++)
        json_array_append_new(settings, json_string(*setting));
    g_autofree char *name = escape(bytes_of(scheme->name), ESCAPE_MESSAGE);
    g_autofree char *text = g_utf8_make_valid(scheme->text, -1);
    return json_pack("{sssssosisi}", "name", name, "text", text, "settings", settings, "sampled",
                     snapshot->fit.keys, "fitting", snapshot->fit.right);
}

static json_t *snapshot_of(const Snapshot *snapshot, gboolean masked)
{
    const Load *load = snapshot->load;
    Writer writer = {masked, json_array(), NULL};
    json_t *history = json_array();
    json_t *probes = json_array();
    for (guint i = 0; i < load->history->len; i++)
        json_array_append_new(history, sample_of(&writer, load->history->pdata[i]));
    for (guint i = 0; i < snapshot->probes->len; i++)
        json_array_append_new(probes, probe_of(&writer, snapshot->probes->pdata[i]));
    return json_pack("{ss si sb so so so sb so so so so so so so so so}", "format", SNAPSHOT_FORMAT,
                     "version", SNAPSHOT_VERSION, "masked", masked, "origin",
                     text_of(&writer, snapshot->origin), "metrics", text_of(&writer, load->source),
                     "problem", text_of(&writer, load->problem), "settled", load->settled, "scheme",
                     scheme_of(snapshot), "probes", probes, "servers", servers_of(load), "layouts",
                     writer.topologies, "states", states_of(load), "now",
                     sample_of(&writer, load->now), "history", history, "replicas",
                     replicas_of(load), "reads", reads_of(load));
}

gboolean snapshot_save(const Snapshot *snapshot, const char *path, gboolean masked, GError **error)
{
    json_auto_t *json = snapshot_of(snapshot, masked);
    char *line = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
    g_autoptr(GString) text = g_string_append_c(g_string_new(line), '\n');
    free(line);
    return file_write_private(path, bytes_of_string(text), error);
}
