#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "base/files.h"
#include "jobs/core/job.h"
#include "jobs/monitoring/load_samples.h"
#include "jobs/output/emit.h"
#include "jobs/probe/probe.h"

typedef struct {
    gboolean probe;
} Options;

static const Option OPTIONS[] = {
    SAMPLING_OPTIONS,
    {"probe", 0, NULL, "also probe the busiest region, and save the result",
     FLAG_IN(Options, probe)},
    {0},
};

static const JobColumn COLUMNS[] = {
    {.name = "file"}, {.name = "regions"}, {.name = "samples"}, {.name = "probes"}, {0}};

/* A scheme belongs to one table, so a snapshot of several has none. */
static gboolean find_scheme(Context *context, const Load *load, Sink *sink, GError **error)
{
    if (load->topology->tables->len != 1)
        return TRUE;
    if (!context->table)
        context->table = g_strdup(topology_table_of(load->topology, 0)->name);
    return sampling_find_scheme(context, sink, error);
}

static gboolean probe_busiest(const Context *context, const Load *load, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    if (!options->probe || !context->source->live || load->verdict.busiest < 0)
        return TRUE;
    Probe probe = probe_for(context, load, (guint)load->verdict.busiest, load->verdict.measure);
    probe.reach = REACH_TABLE;
    g_autoptr(ProbeReport) report = probe_run(&probe, error);
    if (report)
        watch_add_probe(context->watch, report);
    return report != NULL;
}

/* After Ctrl-C it fails with the cancellation, and `sampling` holds what it has. The scheme is
 * found early, since nothing can be read then. */
static gboolean collect(Context *context, Sampling *sampling, Sink *sink, GError **error)
{
    GError *failure = NULL;
    while (sampling_next(sampling, &failure))
        if (sampling->taken == 1 && !find_scheme(context, sampling->load, sink, error))
            return FALSE;
    return call_succeeded(&failure, error) &&
           sampling_await_reads(context, &sampling->load, FALSE, sink, error) &&
           probe_busiest(context, sampling->load, error);
}

static gboolean save(const Context *context, Load *load, const char *path, Sink *sink,
                     GError **error)
{
    const Source *source = context->source;
    g_auto(Snapshot) snapshot = {
        load_ref(load), watch_probes(context->watch),
        g_strdup(source->past ? source->past->origin : source->label),
        context->scheme && load->topology->tables->len == 1 ? scheme_ref(context->scheme) : NULL,
        context->fit};
    if (!emit_snapshot(context->request, &snapshot, path, error))
        return FALSE;

    g_autofree char *shown = escape(bytes_of(path), ESCAPE_VALUE);
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    sink_finding(sink, load->problem ? FINDING_WARN : FINDING_NOTE, "verdict", "%s",
                 load->verdict.text);
    if (!load->settled && g_strcmp0(context->request->metrics.url, METRICS_OFF) != 0)
        sink_finding(sink, FINDING_REJECTED, "no-figures",
                     "%s has the regions, but no load figures", path);
    const Datum row[] = {datum_text(shown), datum_number(load->topology->places->len),
                         datum_number(load->history->len), datum_number(snapshot.probes->len)};
    return sink_row(sink, row, error);
}

/* It replaces an older snapshot, but no other kind of file. */
static gboolean may_replace(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autoptr(GString) head =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_read_output(path, 100, NULL) : NULL;
    return (head && (head->len == 0 || strstr(head->str, SNAPSHOT_FORMAT))) ||
           user_fail(error, "%s exists and is not a snapshot, so it was not replaced", path);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const char *path = request_arguments(context->request)[0];
    g_auto(Sampling) sampling = {0};
    g_autoptr(GError) failure = NULL;
    if (!may_replace(path, error) || !sampling_start(&sampling, context, error))
        return FALSE;
    if (!collect(context, &sampling, sink, &failure) &&
        !(error_is_cancel(failure) && sampling.load))
        return call_succeeded(&failure, error);
    return save(context, sampling.load, path, sink, error) && call_succeeded(&failure, error);
}

const Job SNAPSHOT_JOB = {
    .name = "snapshot",
    .arguments = "FILE",
    .argument_kind = WORD_PATH,
    .group = GROUP_HOT,
    .summary = "save the regions and their present load in a file",
    .details = "Open the file later, on any machine, with -c file:FILE.",
    .examples = {{"Save the load, and the keys that cause it",
                  "-c demo:hot-phone --probe incident.json", NULL},
                 {"Save the load with phone digits hidden, to send it to others",
                  "-c demo:hot-phone --mask masked.json", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME | TOPIC_METRICS,
    .columns = COLUMNS,
    .noun = "snapshot",
    .reports = TRUE,
    .run = run,
};
