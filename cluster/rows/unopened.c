#include "cluster/rows/unopened.h"

#include "base/escape.h"

static gboolean reaches(const Wanted *wanted, const Region *region)
{
    const Scan *scan = wanted->scan;
    if (scan)
        return bytes_before_stop(scan->start, region->end) &&
               bytes_before_stop(region->start, scan->stop);
    for (guint i = 0; i < wanted->keys->rows->len; i++)
        if (region_holds(region, page_row(wanted->keys, i)->key))
            return TRUE;
    return FALSE;
}

const Region *unopened_find(const Regions *regions, const Wanted *wanted)
{
    guint count = regions ? regions->items->len : 0;
    gboolean reversed = wanted->scan && wanted->scan->reversed;
    for (guint i = 0; i < count; i++) {
        const Region *region = regions_at(regions, reversed ? count - 1 - i : i);
        if (!region->server && reaches(wanted, region))
            return region;
    }
    return NULL;
}

char *unopened_describe(const Region *region, const char *table)
{
    g_autofree char *start = escape(bytes_head(region->start, 80), ESCAPE_KEY);
    g_autofree char *end = escape(bytes_head(region->end, 80), ESCAPE_KEY);
    return g_strdup_printf("the region %s of %s, from '%s' to '%s', is not open on any server",
                           region->name ? region->name : "-", table, start, end);
}
