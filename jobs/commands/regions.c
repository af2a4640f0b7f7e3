#include "jobs/core/job.h"
#include "jobs/monitoring/past.h"
#include "jobs/monitoring/region_sizes.h"

static const JobColumn COLUMNS[] = {
    {.name = "region"},
    {.name = "start"},
    {.name = "end"},
    {.name = "server"},
    {.name = "name", .show = SHOW_IF_ROOM},
    {.name = "size"},
    {.name = "size_is"},
    {.name = "files", .show = SHOW_IF_ROOM},
    {.name = "memstore", .show = SHOW_IF_ROOM},
    {.name = "locality", .show = SHOW_IF_ROOM},
    {0},
};

/* A disabled table still lists its regions, as if they were served. */
static gboolean check_enabled(const Context *context, GError **error)
{
    if (context->source->past)
        return TRUE;
    g_autoptr(TableInfo) info =
        source_describe(context->source, context->table, context->cancellable, error);
    return info != NULL;
}

static Datum datum_if_known(gint64 number)
{
    return number < 0 ? DATUM_NONE : datum_number(number);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    g_autoptr(PastMoment) past = NULL;
    if (!context_need_table(context, error) || !past_go_to_moment(context, sink, &past, error) ||
        !context_need_regions(context, error) || !check_enabled(context, error))
        return FALSE;
    g_autofree Sizes *sizes = region_sizes_read(context, sink);
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    for (guint i = 0; i < context->regions->items->len; i++) {
        const Region *region = regions_at(context->regions, i);
        Size size = sizes_whole(&sizes[i]);
        const Datum row[] = {datum_number(i),
                             datum_key(region->start),
                             datum_key(region->end),
                             datum_text(region->server),
                             datum_text(region->name),
                             datum_if_known(size.bytes),
                             datum_text(size_precision(size)),
                             datum_if_known(sizes[i].store_files),
                             datum_if_known(sizes_memstore(&sizes[i]).bytes),
                             datum_real(sizes[i].locality, 2)};
        if (!sink_row(sink, row, error))
            return FALSE;
    }
    return TRUE;
}

const Job REGIONS_JOB = {
    .name = "regions",
    .group = GROUP_LOOK,
    .summary = "list a table's regions, with their keys, servers and sizes",
    .examples = {{"The 300 regions of the demo's table", "-c demo", NULL},
                 {"The regions at one moment of a recording", "-c demo:night --at 03:10", NULL}},
    .options = (const Option[]){AT_OPTIONS, {0}},
    .topics = TOPIC_METRICS,
    .columns = COLUMNS,
    .noun = "region",
    .run = run,
};
