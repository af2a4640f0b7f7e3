/* Each function here returns FALSE or NULL for anything that write.c would not have written. */
#include "offline/snapshot/read.h"

#include <jansson.h>
#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "cluster/load/verdict.h"
#include "keys/parse/parse.h"

#define LATEST_TIME 253402300799999 /* the end of the year 9999 */

/* The file may come from anywhere, so its texts are escaped again before they are printed. */
static const char *keep(GStringChunk *arena, const json_t *text)
{
    if (!json_is_string(text))
        return NULL;
    g_autofree char *safe = escape(bytes_of(json_string_value(text)), ESCAPE_MESSAGE);
    return g_string_chunk_insert(arena, g_strdelimit(safe, "\n", ' '));
}

static gboolean read_bytes(GStringChunk *arena, const json_t *text, Bytes *bytes)
{
    *bytes = BYTES_NONE;
    return json_is_null(text) ||
           (json_is_string(text) && escape_parse(arena, json_string_value(text), bytes, NULL));
}

static Regions *read_regions(const json_t *list)
{
    g_autoptr(Regions) regions = regions_new();
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    for (size_t i = 0; i < json_array_size(list); i++) {
        Bytes parts[4];
        for (size_t part = 0; part < G_N_ELEMENTS(parts); part++)
            if (!read_bytes(arena, json_array_get(json_array_get(list, i), part), &parts[part]))
                return NULL;
        regions_add(regions, parts[0], parts[1], parts[2], parts[3]);
    }
    return regions->items->len ? g_steal_pointer(&regions) : NULL;
}

static Topology *read_topology(const json_t *tables)
{
    g_autoptr(Topology) topology = topology_new();
    for (size_t i = 0; i < json_array_size(tables); i++) {
        const json_t *table = json_array_get(tables, i);
        const char *name = keep(topology->arena, json_object_get(table, "table"));
        g_autoptr(Regions) regions = read_regions(json_object_get(table, "regions"));
        if (!name || !regions || topology_table_named(topology, name))
            return NULL;
        topology_add_table(topology, name, regions);
    }
    return json_is_array(tables) ? g_steal_pointer(&topology) : NULL;
}

static double checked_rate(double rate)
{
    return rate >= 0 && rate < 1e15 ? rate : NAN;
}

/* For each place, its rates in `count` measures from `first`. */
static gboolean read_rates(const char *base64, Sample *sample, Measure first, gsize count)
{
    gsize size = 0;
    g_autofree guint32 *bits = (guint32 *)g_base64_decode(base64, &size);
    if (size != sizeof *bits * count * sample->topology->places->len)
        return FALSE;
    for (gsize i = 0; i < size / sizeof *bits; i++) {
        float rate = 0;
        memcpy(&rate, &(guint32){GUINT32_FROM_LE(bits[i])}, sizeof rate);
        sample->rates[first + i % count][i / count] = (float)checked_rate(rate);
    }
    return TRUE;
}

static Sample *read_sample(json_t *json, const GPtrArray *topologies)
{
    json_int_t time = 0;
    json_int_t index = 0;
    const char *rates = NULL;
    const char *filtered = NULL; /* older snapshots have none */
    if (json_unpack(json, "{sIsIsss?s}", "time", &time, "layout", &index, "rates", &rates,
                    "filtered", &filtered) ||
        index < 0 || index >= topologies->len || time < 0 || time > LATEST_TIME)
        return NULL;
    g_autoptr(Sample) sample = sample_new(time, topologies->pdata[index]);
    gboolean valid = read_rates(rates, sample, MEASURE_READS, 2) &&
                     (!filtered || read_rates(filtered, sample, MEASURE_FILTERED, 1));
    return valid ? g_steal_pointer(&sample) : NULL;
}

static double read_share(const json_t *number)
{
    return json_is_number(number) ? CLAMP(json_number_value(number), 0, 1) : NAN;
}

static gboolean read_servers(Load *load, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *json = json_array_get(list, i);
        json_int_t age = 0;
        json_int_t queue = 0;
        ServerLoad server = {.instance = keep(load->arena, json_object_get(json, "instance")),
                             .name = keep(load->arena, json_object_get(json, "name"))};
        if (!server.instance || !server.name ||
            json_unpack(json, "{sIsbsIsb}", "age", &age, "silent", &server.silent, "queue", &queue,
                        "blocked", &server.health.blocked))
            return FALSE;
        server.age = CLAMP(age, 0, LATEST_TIME);
        server.health.queue = queue;
        server.health.gc_share = read_share(json_object_get(json, "gc_share"));
        g_array_append_val(load->servers, server);
    }
    return TRUE;
}

static gboolean read_states(Load *load, const json_t *list)
{
    for (guint i = 0; i < load->topology->places->len; i++) {
        RegionLoad *region = &load->regions[i];
        const char *state = NULL;
        json_int_t stored = 0;
        json_int_t memstore = 0;
        json_t *locality = NULL;
        if (json_unpack(json_array_get(list, i), "[siIIio]", &state, &region->server, &stored,
                        &memstore, &region->sizes.store_files, &locality) ||
            region->server < -1 || region->server >= (int)load->servers->len)
            return FALSE;
        region->sizes.stored = stored;
        region->sizes.memstore = memstore;
        region->sizes.locality = (float)read_share(locality);
        for (region->state = 0; !g_str_equal(state, rate_state_name(region->state));)
            if (++region->state == RATE_STATE_COUNT)
                return FALSE;
    }
    return TRUE;
}

static double read_rate(const json_t *number)
{
    return json_is_number(number) ? checked_rate(json_number_value(number)) : NAN;
}

static gboolean read_replicas(Load *load, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *json = json_array_get(list, i);
        ReplicaLoad replica = {
            .name = keep(load->arena, json_array_get(json, 2)),
            .rates = {[MEASURE_READS] = (float)read_rate(json_array_get(json, 3)),
                      [MEASURE_WRITES] = NAN,
                      [MEASURE_FILTERED] = (float)read_rate(json_array_get(json, 4))}};
        if (json_unpack(json, "[ii]", &replica.place, &replica.server) || !replica.name ||
            replica.place >= load->topology->places->len || replica.server >= load->servers->len ||
            load->regions[replica.place].server < 0)
            return FALSE;
        g_array_append_val(load->replicas, replica);
    }
    return TRUE;
}

static gboolean read_table_reads(Load *load, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *json = json_array_get(list, i);
        double figures[READS_FIGURES];
        for (size_t figure = 0; figure < READS_FIGURES; figure++)
            figures[figure] = read_rate(json_array_get(json, 2 + figure));
        TableReads part = {.reads = reads_of_figures(figures)};
        if (json_unpack(json, "[ii]", &part.table, &part.server) || part.table < -1 ||
            part.table >= (int)load->topology->tables->len || part.server >= load->servers->len)
            return FALSE;
        g_array_append_val(load->reads, part);
    }
    return TRUE;
}

static Load *read_load(const json_t *root)
{
    const json_t *list = json_object_get(root, "layouts");
    g_autoptr(GPtrArray) topologies =
        g_ptr_array_new_with_free_func((GDestroyNotify)topology_unref);
    for (size_t i = 0; i < json_array_size(list); i++) {
        Topology *topology = read_topology(json_array_get(list, i));
        if (!topology)
            return NULL;
        g_ptr_array_add(topologies, topology);
    }
    g_autoptr(Sample) now = read_sample(json_object_get(root, "now"), topologies);
    g_autoptr(Load) load = now ? load_new(now) : NULL;
    if (!load || !read_servers(load, json_object_get(root, "servers")) ||
        !read_states(load, json_object_get(root, "states")) ||
        !read_replicas(load, json_object_get(root, "replicas")) ||
        !read_table_reads(load, json_object_get(root, "reads")))
        return NULL;

    list = json_object_get(root, "history");
    for (size_t i = 0; i < json_array_size(list); i++) {
        Sample *sample = read_sample(json_array_get(list, i), topologies);
        if (!sample)
            return NULL;
        g_ptr_array_add(load->history, sample);
    }
    load->serial = 1;
    load->source = keep(load->arena, json_object_get(root, "metrics"));
    load->problem = keep(load->arena, json_object_get(root, "problem"));
    load->settled = json_is_true(json_object_get(root, "settled")) || !load->problem;
    load_judge(load);
    return g_steal_pointer(&load);
}

static gboolean read_key_group(ProbeReport *report, json_t *json, KeyGroup *group)
{
    const char *who = keep(report->arena, json_object_get(json, "who"));
    const char *month = keep(report->arena, json_object_get(json, "month"));
    group->who = bytes_of(who);
    group->month = bytes_of(month);
    return who && month && read_bytes(report->arena, json_object_get(json, "key"), &group->key) &&
           !json_unpack(json, "{sisb}", "rows", &group->rows, "one_row", &group->is_one_row) &&
           group->rows > 0 && group->rows <= report->ranking.rows;
}

static ProbeReport *read_probe(json_t *json)
{
    g_autoptr(ProbeReport) report = probe_report_new();
    HotKeys *ranking = &report->ranking;
    json_int_t time = 0;
    const char *measure = NULL;
    json_t *top = NULL;
    if (json_unpack(json, "{sIsisssisiso}", "time", &time, "number", &report->number, "measure",
                    &measure, "rows", &ranking->rows, "groups", &ranking->groups, "leaders",
                    &top) ||
        json_array_size(top) > HOT_KEYS_MAX_GROUPS)
        return NULL;
    report->time = CLAMP(time, 0, LATEST_TIME);
    report->measure =
        g_str_equal(measure, measure_name(MEASURE_READS)) ? MEASURE_READS : MEASURE_WRITES;
    for (; ranking->top_count < json_array_size(top); ranking->top_count++)
        if (!read_key_group(report, json_array_get(top, ranking->top_count),
                            &ranking->top[ranking->top_count]))
            return NULL;
    report->client = keep(report->arena, json_object_get(json, "client"));
    for (ReportText which = 0; which < REPORT_TEXT_COUNT; which++) {
        report->texts[which] =
            keep(report->arena, json_object_get(json, SNAPSHOT_TEXT_NAMES[which]));
        if (!report->texts[which])
            return NULL;
    }
    return g_steal_pointer(&report);
}

static gboolean read_scheme(json_t *json, Snapshot *snapshot)
{
    const char *name = NULL;
    const char *text = NULL;
    json_t *list = NULL;
    Fit *fit = &snapshot->fit;
    if (json_is_null(json))
        return TRUE;
    if (json_unpack(json, "{sssssosisi}", "name", &name, "text", &text, "settings", &list,
                    "sampled", &fit->keys, "fitting", &fit->right))
        return FALSE;
    g_autofree const char **settings = g_new0(const char *, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++)
        settings[i] = json_string_value(json_array_get(list, i));
    fit->verdict = FIT_UNTESTED;
    if (fit->keys)
        fit->verdict = fit->right == fit->keys ? FIT_ALL : FIT_MOST;
    snapshot->scheme = scheme_parse(name, bytes_of(text), settings, NULL);
    return snapshot->scheme != NULL;
}

/* The part that is damaged, or NULL. */
static const char *read_root(const json_t *root, Snapshot *snapshot)
{
    const json_t *probes = json_object_get(root, "probes");
    snapshot->probes = probe_reports_new(NULL);
    for (size_t i = 0; i < json_array_size(probes); i++) {
        ProbeReport *report = read_probe(json_array_get(probes, i));
        if (!report)
            return "a probe";
        g_ptr_array_add(snapshot->probes, report);
    }
    snapshot->load = read_load(root);
    if (!snapshot->load)
        return "the regions, servers or samples";
    snapshot->origin = g_strdup(keep(snapshot->load->arena, json_object_get(root, "origin")));
    if (!snapshot->origin)
        return "the origin";
    return read_scheme(json_object_get(root, "scheme"), snapshot) ? NULL : "the scheme";
}

gboolean snapshot_parse(Bytes text, const char *path, Snapshot *snapshot, GError **error)
{
    if (text.length > SNAPSHOT_MAX_SIZE)
        return user_fail(error, "%s is not a snapshot: it is over %d MB", path,
                         SNAPSHOT_MAX_SIZE >> 20);
    json_error_t problem;
    json_auto_t *root = json_loadb(text.data, text.length, 0, &problem);
    const char *format = json_string_value(json_object_get(root, "format"));
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    if (!root && text.length &&
        g_strstr_len(text.data, (gssize)MIN(text.length, 100), SNAPSHOT_FORMAT))
        return user_fail(error, "the snapshot %s is cut off or damaged: %s", path, problem.text);
    if (g_strcmp0(format, SNAPSHOT_FORMAT) != 0)
        return user_fail(error, "%s is not a rowscope snapshot, which is JSON in UTF-8", path);
    if (version > SNAPSHOT_VERSION)
        return user_fail(error,
                         "the snapshot %s has format version %" JSON_INTEGER_FORMAT
                         ", and this rowscope reads up to %d; open it with a newer one",
                         path, version, SNAPSHOT_VERSION);
    const char *part = version > 0 ? read_root(root, snapshot) : "the version";
    return !part ||
           user_fail(error, "the snapshot %s is damaged: a value in %s is missing or wrong", path,
                     part);
}
