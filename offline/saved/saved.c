#include "offline/saved/saved.h"

#include <string.h>

#include "base/error.h"
#include "base/files.h"
#include "offline/snapshot/read.h"

#define PREFIX "file:"

typedef struct {
    Source source;
    PastLoad past;
    PastMoment latest;          /* borrows from the snapshot */
    Snapshot snapshot;          /* of a recording, its last sample when it was opened */
    RecordingReader *recording; /* NULL for a snapshot */
    char *label, *why_no_rows;
} Saved;

static GPtrArray *list_tables(Source *source, GCancellable *cancellable G_GNUC_UNUSED,
                              GError **error G_GNUC_UNUSED)
{
    const GArray *tables = source->past->latest->load->topology->tables;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < tables->len; i++)
        g_ptr_array_add(names, g_strdup(g_array_index(tables, TopologyTable, i).name));
    return names;
}

static Regions *list_regions(Source *source, const char *name,
                             GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
    const TopologyTable *table = topology_table_named(source->past->latest->load->topology, name);
    if (!table)
        source_fail_no_table(source, name, error);
    return table ? regions_ref(table->regions) : NULL;
}

static TableInfo *describe(Source *source, const char *table, GCancellable *cancellable,
                           GError **error)
{
    g_autoptr(Regions) regions = list_regions(source, table, cancellable, error);
    TableInfo *info = regions ? table_info_new() : NULL;
    if (info)
        info->enabled = TRUE;
    return info;
}

static Timeline *timeline(Source *source, const char *table, Span period, GError **error)
{
    return recording_reader_timeline(((Saved *)source)->recording, table, period, error);
}

static PastMoment *replay(Source *source, const PastRequest *request, GError **error)
{
    return recording_reader_replay(((Saved *)source)->recording, request, error);
}

static Scheme *recorded_scheme(Source *source, const char *table, Fit *fit)
{
    return recording_reader_scheme(((Saved *)source)->recording, table, fit);
}

static Scheme *snapshot_scheme(Source *source, const char *table G_GNUC_UNUSED, Fit *fit)
{
    const Snapshot *snapshot = &((Saved *)source)->snapshot;
    *fit = snapshot->fit;
    return snapshot->scheme ? scheme_ref(snapshot->scheme) : NULL;
}

static void clear(Source *source)
{
    Saved *saved = (Saved *)source;
    g_clear_pointer(&saved->recording, recording_reader_free);
    snapshot_clear(&saved->snapshot);
    g_free(saved->label);
    g_free(saved->why_no_rows);
}

static const SourceOps SAVED_OPS = {
    .tables = list_tables, .describe = describe, .regions = list_regions, .clear = clear};

/* Completes a source whose snapshot has been read. The caller owns a reference. */
static Source *offer(Saved *saved, PastLoad past)
{
    Source *source = &saved->source;
    saved->latest = (PastMoment){.load = saved->snapshot.load, .probes = saved->snapshot.probes};
    past.latest = &saved->latest;
    past.origin = saved->snapshot.origin;
    saved->past = past;
    source->past = &saved->past;
    source->label = saved->label = g_strdup_printf("%s of %s", past.kind, past.origin);
    source->mode = "saved";
    source->hints.why_no_rows = saved->why_no_rows =
        g_strdup_printf("a %s holds no rows; this one was taken from %s", past.kind, past.origin);
    return source_ref(source);
}

Source *saved_open_recording(RecordingReader *recording, GError **error)
{
    g_autoptr(Source) source = source_new(sizeof(Saved), &SAVED_OPS);
    Saved *saved = (Saved *)source;
    saved->recording = recording;
    saved->snapshot.origin = recording_reader_origin(recording, error);
    g_autoptr(PastMoment) latest =
        saved->snapshot.origin ? replay(source, &(PastRequest){.time = PAST_LATEST}, error) : NULL;
    if (!latest)
        return NULL;
    saved->snapshot.load = g_steal_pointer(&latest->load);
    saved->snapshot.probes = g_steal_pointer(&latest->probes);
    return offer(saved, (PastLoad){"recording", .scheme = recorded_scheme, .timeline = timeline,
                                   .replay = replay});
}

static gboolean takes(const char *target)
{
    return g_str_has_prefix(target, PREFIX);
}

static Source *open_snapshot(const char *path, GCancellable *cancellable, GError **error)
{
    g_autoptr(Source) source = source_new(sizeof(Saved), &SAVED_OPS);
    Saved *saved = (Saved *)source;
    g_autoptr(GString) text =
        file_read_or_wait(path, "snapshot", SNAPSHOT_MAX_SIZE, cancellable, error);
    if (!text || !snapshot_parse(file_text(text), path, &saved->snapshot, error))
        return NULL;
    return offer(saved, (PastLoad){"snapshot", .scheme = snapshot_scheme});
}

static Source *open_file(const char *target, const SourceOptions *options G_GNUC_UNUSED,
                         GCancellable *cancellable, GError **error)
{
    const char *path = target + strlen(PREFIX);
    GError *failure = NULL;
    RecordingReader *recording = recording_reader_open(path, &failure);
    if (!call_succeeded(&failure, error))
        return NULL;
    return recording ? saved_open_recording(recording, error)
                     : open_snapshot(path, cancellable, error);
}

const Backend SAVED_BACKEND = {.takes = takes, .open = open_file};
