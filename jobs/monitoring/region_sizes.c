#include "jobs/monitoring/region_sizes.h"

#include "jobs/monitoring/inventory.h"
#include "jobs/monitoring/load_samples.h"

static void read_live(const Context *context, Sink *sink, Sizes *sizes)
{
    g_autoptr(Inventory) inventory = inventory_of_open_table(context);
    inventory_read_exact_sizes(inventory, context);
    inventory_note_no_sizes(inventory, context, sink);
    for (guint i = 0; i < context->regions->items->len; i++) {
        const RegionReport *report = inventory_report(inventory, regions_at(context->regions, i));
        sizes[i] = report ? report->sizes : SIZES_UNKNOWN;
    }
}

/* At the moment of a recording that the context has gone to. */
static void read_saved(Context *context, Sink *sink, Sizes *sizes)
{
    g_autoptr(Load) load = sampling_sizes(context, sink);
    for (guint i = 0; i < context->regions->items->len; i++) {
        int place =
            load ? topology_find(load->topology, regions_at(context->regions, i)->name) : -1;
        sizes[i] = place < 0 ? SIZES_UNKNOWN : load->regions[place].sizes;
    }
}

Sizes *region_sizes_read(Context *context, Sink *sink)
{
    Sizes *sizes = g_new(Sizes, context->regions->items->len);
    if (context->source->live)
        read_live(context, sink, sizes);
    else
        read_saved(context, sink, sizes);
    return sizes;
}
