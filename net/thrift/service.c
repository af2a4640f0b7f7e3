#include "net/thrift/service.h"

#include <string.h>

#include "base/error.h"
#include "net/shared/meta_table.h"
#include "net/shared/scan_request.h"

void service_begin(Wire *wire, const char *method, const char *table)
{
    wire_begin(wire, method);
    wire_put_bytes(wire, 1, bytes_of(table));
}

gboolean service_end_families(Wire *wire, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (wire_end(wire, &failure) || error_is(failure, ERROR_FORBIDDEN))
        return TRUE;
    if (strstr(failure->message, "TableNotFoundException"))
        failure->code = ERROR_NO_TABLE;
    return call_succeeded(&failure, error);
}

void service_put_attributes(Wire *wire, gint16 id, const Scan *scan)
{
    g_autoptr(GArray) attributes = scan_request_attributes(scan);
    if (attributes->len)
        wire_put_map(wire, id, attributes->len);
    for (guint i = 0; i < attributes->len; i++) {
        const ScanAttribute *attribute = &g_array_index(attributes, ScanAttribute, i);
        wire_put_bytes(wire, WIRE_ITEM, bytes_of(attribute->name));
        wire_put_bytes(wire, WIRE_ITEM, attribute->value);
    }
}

GString *service_get_filter(const Page *keys)
{
    GString *text = g_string_new(NULL);
    if (keys->filtered_as)
        filter_write(keys->filtered_as->typed_filter, text);
    return text;
}

void service_add_row(Wire *wire, Page *page, Bytes key, guint most_rows)
{
    if (key.length == 0)
        wire_malformed(wire, "a row has no key");
    else if (page->rows->len == most_rows)
        wire_malformed(wire, "it has more rows than were asked for");
    else
        page_add_row(page, key);
}

void service_add_region(Regions *regions, Bytes start, Bytes end, Bytes host, gint32 port,
                        Bytes full_name)
{
    g_autoptr(GString) server = g_string_new(NULL);
    bytes_append(server, host);
    if (host.length)
        g_string_append_printf(server, ":%d", port);
    regions_add_full(regions, start, end, bytes_of_string(server), full_name);
}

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
    Region *added = regions_add_full(((Reader *)meta)->regions, region->start, region->end,
                                     region->server, region->full_name);
    added->is_closed = region->is_closed;
    added->changed = region->changed;
}

gboolean service_read_meta_regions(const Service *service, Wire *wire, const char *table,
                                   Regions *regions, GError **error)
{
    Reader reader = {{read_rows, add_region}, service, wire, regions};
    return meta_table_read_regions(&reader.meta, table, error);
}

gboolean service_read_meta_tables(const Service *service, Wire *wire, GPtrArray *names,
                                  GError **error)
{
    Reader reader = {{.read = read_rows}, service, wire, NULL};
    return meta_table_read_names(&reader.meta, names, error);
}
