#include "jobs/core/job.h"
#include "jobs/monitoring/inventory.h"

typedef struct {
    gboolean is_long;
} Options;

static const Option OPTIONS[] = {
    {"long", 'l', NULL, "add each table's regions, size and state", FLAG_IN(Options, is_long)},
    {0},
};

static const JobColumn COLUMNS[] = {{.name = "table"}, {0}};
static const JobColumn LONG_COLUMNS[] = {{.name = "table"},   {.name = "regions"}, {.name = "size"},
                                         {.name = "size_is"}, {.name = "state"},   {0}};

static gboolean list_names(Context *context, Sink *sink, GError **error)
{
    g_autoptr(GPtrArray) names = source_tables(context->source, context->cancellable, error);
    if (!names)
        return FALSE;
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    for (guint i = 0; i < names->len; i++)
        if (!sink_row(sink, (Datum[]){datum_text(g_ptr_array_index(names, i))}, error))
            return FALSE;
    return TRUE;
}

static gboolean list_table(const Inventory *inventory, const InventoryTable *table, Sink *sink,
                           GError **error)
{
    if (table->failure) {
        sink_finding(sink, FINDING_REJECTED, "table", "%s: %s", table->name,
                     table->failure->message);
        return sink_row(
            sink,
            (Datum[]){datum_text(table->name), DATUM_NONE, DATUM_NONE, DATUM_NONE, DATUM_NONE},
            error);
    }
    Size size = inventory_table_size(inventory, table);
    const Datum row[] = {datum_text(table->name), datum_number(table->regions->items->len),
                         size.bytes < 0 ? DATUM_NONE : datum_number(size.bytes),
                         datum_text(size_precision(size)),
                         datum_text(table->info->enabled ? "enabled" : "disabled")};
    return sink_row(sink, row, error);
}

static gboolean list_long(Context *context, Sink *sink, GError **error)
{
    g_autoptr(Inventory) inventory = inventory_read(context, NULL, error);
    if (!inventory)
        return FALSE;
    inventory_read_exact_sizes(inventory, context);
    inventory_note_no_sizes(inventory, context, sink);
    sink_begin(sink, &(Heading){.columns = LONG_COLUMNS});
    for (guint i = 0; i < inventory->tables->len; i++)
        if (!list_table(inventory, inventory_table(inventory, i), sink, error))
            return FALSE;
    return TRUE;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    if (!context_need_source(context, error) ||
        !(options->is_long ? list_long : list_names)(context, sink, error))
        return FALSE;
    if (sink->row_count == 0)
        sink_finding(sink, FINDING_NOTE, "no-tables", "%s has no tables, or none that you may see",
                     context->source->label);
    return TRUE;
}

const Job TABLES_JOB = {
    .name = "tables",
    .group = GROUP_LOOK,
    .summary = "list the tables",
    .examples = {{"Each table, with its regions, size and state", "-c demo --long", NULL},
                 {"Only the names", "-c demo", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_METRICS,
    .columns = COLUMNS,
    .noun = "table",
    .run = run,
};
