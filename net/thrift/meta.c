#include "net/thrift/meta.h"

#include "net/shared/meta_table.h"

typedef struct {
    MetaReader meta;
    const Service *service;
    Wire *wire;
    Regions *regions;
} Reader;

static Page *read_rows(MetaReader *meta, const Scan *scan, guint rows, GError **error)
{
    const Reader *reader = (Reader *)meta;
    g_autoptr(Page) page = page_new();
    if (!reader->service->scan(reader->wire, scan, rows, page, error))
        return NULL;
    page_seal(page);
    page->more = page->rows->len == rows;
    return g_steal_pointer(&page);
}

static void add_region(MetaReader *meta, const MetaRegion *region)
{
    regions_add_full(((Reader *)meta)->regions, region->start, region->end, region->server,
                     region->full_name)
        ->is_closed = region->is_closed;
}

gboolean meta_read_regions(const Service *service, Wire *wire, const char *table, Regions *regions,
                           GError **error)
{
    Reader reader = {{read_rows, add_region}, service, wire, regions};
    return meta_table_read_regions(&reader.meta, table, error);
}

gboolean meta_read_tables(const Service *service, Wire *wire, GPtrArray *names, GError **error)
{
    Reader reader = {{.read = read_rows}, service, wire, NULL};
    return meta_table_read_names(&reader.meta, names, error);
}
