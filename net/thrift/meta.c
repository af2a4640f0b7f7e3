#include "net/thrift/meta.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "net/shared/meta_table.h"

enum {
    PAGE_ROWS = 5000,
    MAX_REGIONS = 1000000,
};

/* The fields of the protobuf message RegionInfo. */
enum {
    START_KEY = 3,
    END_KEY = 4,
    OFFLINE = 5,
    SPLIT = 6,
    FIELD_COUNT
};

static gboolean read_varint(Bytes *input, guint64 *number)
{
    *number = 0;
    for (guint shift = 0; shift < 64 && input->length; shift += 7) {
        guint8 byte = (guint8)input->data[0];
        *input = bytes_skip(*input, 1);
        *number |= (guint64)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return TRUE;
    }
    return FALSE;
}

/* RegionInfo has only varints (wire type 0) and byte strings (2). */
static gboolean read_message(Bytes input, guint64 numbers[FIELD_COUNT], Bytes strings[FIELD_COUNT])
{
    while (input.length) {
        guint64 tag = 0;
        guint64 number = 0;
        if (!read_varint(&input, &tag) || !read_varint(&input, &number))
            return FALSE;
        guint64 length = tag % 8 == 2 ? number : 0;
        if ((tag % 8 != 0 && tag % 8 != 2) || length > input.length)
            return FALSE;
        if (tag / 8 < FIELD_COUNT) {
            numbers[tag / 8] = number;
            strings[tag / 8] = bytes_head(input, length);
        }
        input = bytes_skip(input, length);
    }
    return TRUE;
}

static gboolean add_region(const Row *row, Regions *regions, GError **error)
{
    guint64 numbers[FIELD_COUNT] = {0};
    Bytes strings[FIELD_COUNT] = {0};
    Bytes info = meta_row_region_info(row);
    if (info.length == 0)
        return TRUE;
    if (!bytes_has_prefix(info, bytes_of("PBUF")) ||
        !read_message(bytes_skip(info, 4), numbers, strings))
        return cluster_fail(error, ERROR_MALFORMED, "hbase:meta has a malformed region entry");
    /* A region that has split stays listed for a while beside its daughters. */
    if (!numbers[OFFLINE] && !numbers[SPLIT])
        regions_add_full(regions, strings[START_KEY], strings[END_KEY], meta_row_server(row),
                         row->key)
            ->is_closed = meta_row_is_closed(row);
    return TRUE;
}

gboolean meta_read_regions(const Service *service, Wire *wire, const char *table, Regions *regions,
                           GError **error)
{
    g_autoptr(GArray) columns = meta_row_columns();
    /* Meta sorts by the table's name first, and the name plus a space is the next one. */
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Scan scan = {.table = META_TABLE,
                 .start = bytes_join(arena, bytes_of(table), bytes_of(",,")),
                 .stop = bytes_join(arena, bytes_of(table), bytes_of(" ,,")),
                 .columns = columns};
    for (guint seen = 0; seen < MAX_REGIONS; seen += PAGE_ROWS) {
        g_autoptr(Page) page = page_new();
        if (!service->scan(wire, &scan, PAGE_ROWS, page, error))
            return FALSE;
        page_seal(page);
        for (guint i = 0; i < page->rows->len; i++)
            if (!add_region(page_row(page, i), regions, error))
                return FALSE;
        if (page->rows->len < PAGE_ROWS)
            return TRUE;
        scan.start = bytes_join(arena, page_row(page, PAGE_ROWS - 1)->key, (Bytes){"", 1});
    }
    return cluster_fail(error, ERROR_TOO_LARGE, "the table has more than %d regions", MAX_REGIONS);
}

/* One row of each table, skipping to the next table each time. */
gboolean meta_read_tables(const Service *service, Wire *wire, GPtrArray *names, GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Scan scan = {.table = META_TABLE,
                 .filter = bytes_of("FirstKeyOnlyFilter() AND KeyOnlyFilter()")};
    for (guint seen = 0; seen < MAX_REGIONS; seen++) {
        g_autoptr(Page) page = page_new();
        if (!service->scan(wire, &scan, 1, page, error))
            return FALSE;
        if (page->rows->len == 0)
            return TRUE;
        Bytes key = page_row(page, 0)->key;
        Bytes name = bytes_head(key, strcspn(key.data, ","));
        if (!bytes_has_prefix(name, bytes_of("hbase:")))
            g_ptr_array_add(names, escape(name, ESCAPE_VALUE));
        scan.start = bytes_join(arena, name, bytes_of(" ,,"));
    }
    return cluster_fail(error, ERROR_TOO_LARGE, "there are more than %d tables", MAX_REGIONS);
}
