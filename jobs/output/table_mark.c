#include "jobs/output/table_mark.h"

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
static gboolean may_keep_a_region(TableMark earlier, const Regions *regions)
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

/* Splits leave more regions, and newer ones. */
gboolean table_mark_is_gone(TableMark earlier, const Regions *regions)
{
    TableMark now = table_mark_of(regions);
    return !may_keep_a_region(earlier, regions) &&
           (now.oldest < earlier.newest || now.regions <= earlier.regions);
}

gboolean table_mark_compare(TableMark earlier, Bytes key, const Context *context, gboolean *is_same,
                            GError **error)
{
    TableMark now = table_mark_of(context->regions);
    *is_same = may_keep_a_region(earlier, context->regions);
    if (*is_same || table_mark_is_gone(earlier, context->regions))
        return TRUE;

    /* Every region may have been split. The row is then older than all the regions. */
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    Scan scan = {.table = context->table, .start = key, .keys_only = TRUE};
    scan.stop = scan_next_key(&scan, key, arena);
    g_autoptr(Page) page = source_fetch(context->source, &scan, 1, context->cancellable, error);
    const Row *row = page && page->rows->len ? page_row(page, 0) : NULL;
    *is_same = row && row->cell_count && row->cells->timestamp < now.oldest;
    return page != NULL;
}
