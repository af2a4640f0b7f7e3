#include "net/thrift/service.h"

#include <string.h>

#include "base/error.h"
#include "net/shared/scan_request.h"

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
