#include "offline/saved/saved.h"

#include <string.h>

#include "base/error.h"
#include "base/files.h"
#include "offline/snapshot/read.h"

#define PREFIX "file:"

typedef struct {
    Source source;
    Snapshot snapshot;          /* of a recording, its last sample when it was opened */
    RecordingReader *recording; /* NULL for a snapshot */
    char *label;
} Saved;

static Load *past_load(Source *source)
{
    return ((Saved *)source)->snapshot.load;
}

static GPtrArray *past_probes(Source *source)
{
    return ((Saved *)source)->snapshot.probes;
}

static GPtrArray *list_tables(Source *source, GCancellable *cancellable G_GNUC_UNUSED,
                              GError **error G_GNUC_UNUSED)
{
    const GArray *tables = past_load(source)->layout->tables;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < tables->len; i++)
        g_ptr_array_add(names, g_strdup(g_array_index(tables, LayoutTable, i).name));
    return names;
}

static Regions *list_regions(Source *source, const char *name,
                             GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
    const LayoutTable *table = layout_table_named(past_load(source)->layout, name);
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

static Page *get(Source *source, const char *table G_GNUC_UNUSED, const Page *keys G_GNUC_UNUSED,
                 GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
    user_fail(error, "a %s holds no rows; this one was taken from %s",
              ((Saved *)source)->recording ? "recording" : "snapshot", source->origin);
    return NULL;
}

static Page *fetch(Source *source, const Scan *scan, guint rows G_GNUC_UNUSED,
                   GCancellable *cancellable, GError **error)
{
    return get(source, scan->table, NULL, cancellable, error);
}

static Timeline *timeline(Source *source, const char *table, Span period, GError **error)
{
    return recording_reader_timeline(((Saved *)source)->recording, table, period, error);
}

static PastLoad *replay(Source *source, const PastRequest *request, GError **error)
{
    return recording_reader_replay(((Saved *)source)->recording, request, error);
}

static Scheme *past_scheme(Source *source, const char *table, Fit *fit)
{
    return recording_reader_scheme(((Saved *)source)->recording, table, fit);
}

static void clear(Source *source)
{
    g_clear_pointer(&((Saved *)source)->recording, recording_reader_free);
    snapshot_clear(&((Saved *)source)->snapshot);
    g_free(((Saved *)source)->label);
}

static const SourceOps SAVED_OPS = {
    .tables = list_tables,
    .describe = describe,
    .regions = list_regions,
    .fetch = fetch,
    .get = get,
    .clear = clear,
    .past_load = past_load,
    .past_probes = past_probes,
    .timeline = timeline,
    .replay = replay,
    .past_scheme = past_scheme,
};

Source *saved_open_recording(RecordingReader *recording, GError **error)
{
    g_autoptr(Source) source = source_new(sizeof(Saved), &SAVED_OPS);
    Saved *saved = (Saved *)source;
    saved->recording = recording;
    saved->snapshot.origin = recording_reader_origin(recording, error);
    g_autoptr(PastLoad) latest =
        saved->snapshot.origin ? replay(source, &(PastRequest){.time = PAST_LATEST}, error) : NULL;
    if (!latest)
        return NULL;
    saved->snapshot.load = g_steal_pointer(&latest->load);
    saved->snapshot.probes = g_steal_pointer(&latest->probes);
    source->label = saved->label = g_strdup_printf("recording of %s", saved->snapshot.origin);
    source->mode = "saved";
    source->origin = saved->snapshot.origin;
    source->abilities = SOURCE_IS_RECORDING;
    return g_steal_pointer(&source);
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
    source->label = saved->label = g_strdup_printf("snapshot of %s", saved->snapshot.origin);
    source->mode = "saved";
    source->origin = saved->snapshot.origin;
    source->usual_scheme = saved->snapshot.scheme ? scheme_ref(saved->snapshot.scheme) : NULL;
    source->usual_fit = saved->snapshot.fit;
    return g_steal_pointer(&source);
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
