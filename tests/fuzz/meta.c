/* A region's entry in hbase:meta, which is a protocol buffer. */
#include "net/thrift/service.h"

#include "tests/fuzz/target.h"

static Bytes entry;

static gboolean scan(Wire *wire G_GNUC_UNUSED, const Scan *asked G_GNUC_UNUSED,
                     guint rows G_GNUC_UNUSED, Page *page, GError **error G_GNUC_UNUSED)
{
    page_add_cell(page, (Cell){.column = bytes_of("info:regioninfo"), .value = entry});
    page_add_cell(page, (Cell){.column = bytes_of("info:server"), .value = entry});
    page_add_row(page, page_keep(page, entry));
    return TRUE;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    entry = (Bytes){(const char *)data, size};
    g_autoptr(Regions) regions = regions_new();
    gboolean read =
        service_read_meta_regions(&(Service){.scan = scan}, NULL, "calls", regions, NULL);
    g_assert(regions->items->len <= (guint)read);
    return 0;
}
