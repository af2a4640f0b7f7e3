#include "cluster/rows/table_mark.h"

TableMark table_mark_of(const Regions *regions)
{
    TableMark mark = {G_MAXINT64, 0, regions->items->len};
    for (guint i = 0; i < regions->items->len; i++) {
        mark.oldest = MIN(mark.oldest, regions_at(regions, i)->id);
        mark.newest = MAX(mark.newest, regions_at(regions, i)->id);
    }
    return mark.oldest > 0 ? mark : (TableMark){0};
}

/* A move keeps the id. A merged region gets the highest id of its parts, plus 1. */
gboolean table_mark_may_remain(TableMark earlier, const Regions *regions)
{
    if (!earlier.newest || !table_mark_of(regions).newest)
        return TRUE;
    for (guint i = 0; i < regions->items->len; i++) {
        gint64 id = regions_at(regions, i)->id;
        if (id >= earlier.oldest && id - earlier.regions <= earlier.newest)
            return TRUE;
    }
    return FALSE;
}

/* Splits would have left more regions, and newer ones. */
gboolean table_mark_is_gone(TableMark earlier, const Regions *regions)
{
    TableMark now = table_mark_of(regions);
    return !table_mark_may_remain(earlier, regions) &&
           (now.oldest < earlier.newest || now.regions <= earlier.regions);
}
