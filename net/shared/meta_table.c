#include "net/shared/meta_table.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "net/shared/message.h"

#define REGION_INFO "info:regioninfo"
#define SERVER "info:server"
#define STATE "info:state"

enum {
    PAGE_ROWS = 5000,
    MAX_REGIONS = 1000000,
};

/* Meta sorts by the table's name first, and the name plus a space is the next one. */
static Bytes key_after_table(Bytes table, GStringChunk *arena)
{
    return bytes_join(arena, table, bytes_of(" ,,"));
}

Scan meta_table_scan(const char *table, GStringChunk *arena)
{
    return (Scan){.table = META_TABLE,
                  .start = bytes_join(arena, bytes_of(table), bytes_of(",,")),
                  .stop = key_after_table(bytes_of(table), arena)};
}

static Bytes cell_value(const Row *row, const char *column)
{
    const Cell *cell = row_cell(row, bytes_of(column));
    return cell ? cell->value : BYTES_NONE;
}

static gboolean is_one_of(Bytes state, const char *const *names)
{
    while (*names && !bytes_equal(state, bytes_of(*names)))
        names++;
    return *names != NULL;
}

static gboolean take_row(MetaReader *reader, const Row *row, GError **error)
{
    /* Meta still names the last server of a region that is closed. HBase 1 records no state. */
    static const char *const serving[] = {"", "OPEN", "SPLITTING", "MERGING", NULL};
    static const char *const closed[] = {"CLOSED", "OFFLINE", "FAILED_OPEN", NULL};
    Bytes stored = cell_value(row, REGION_INFO);
    if (stored.length == 0)
        return TRUE;
    g_autoptr(ProtobufCMessage) message =
        message_unpack_stored(&pb__region_info__descriptor, stored);
    const Pb__RegionInfo *info = (Pb__RegionInfo *)message;
    if (!info || !bytes_before_stop(bytes_of_pb(info->start_key), bytes_of_pb(info->end_key)))
        return cluster_fail(error, ERROR_MALFORMED, "hbase:meta has a malformed region entry");
    Bytes state = cell_value(row, STATE);
    const Cell *latest = row_cell(row, bytes_of(state.length ? STATE : SERVER));
    const MetaRegion region = {bytes_of_pb(info->start_key),
                               bytes_of_pb(info->end_key),
                               row->key,
                               is_one_of(state, serving) ? cell_value(row, SERVER) : BYTES_NONE,
                               is_one_of(state, closed),
                               latest ? latest->timestamp : 0};
    /* A region that has split stays listed for a while beside its daughters. */
    if (!info->offline && !info->split)
        reader->add_region(reader, &region);
    return TRUE;
}

gboolean meta_table_take_rows(MetaReader *reader, const Page *rows, GError **error)
{
    for (guint i = 0; i < rows->rows->len; i++)
        if (!take_row(reader, page_row(rows, i), error))
            return FALSE;
    return TRUE;
}

gboolean meta_table_read_regions(MetaReader *reader, const char *table, GError **error)
{
    const Bytes names[] = {bytes_of(REGION_INFO), bytes_of(SERVER), bytes_of(STATE)};
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Scan scan = meta_table_scan(table, arena);
    scan.columns = g_array_append_vals(columns, names, G_N_ELEMENTS(names));
    for (guint count = 0; count < MAX_REGIONS; count += PAGE_ROWS) {
        g_autoptr(Page) page = reader->read(reader, &scan, PAGE_ROWS, error);
        if (!page || !meta_table_take_rows(reader, page, error))
            return FALSE;
        if (!page->more)
            return TRUE;
        scan.start = bytes_next_key(arena, page_row(page, page->rows->len - 1)->key);
    }
    return cluster_fail(error, ERROR_TOO_LARGE, "the table has more than %d regions", MAX_REGIONS);
}

/* One row of each table, skipping to the next table each time. */
gboolean meta_table_read_names(MetaReader *reader, GPtrArray *names, GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Scan scan = {.table = META_TABLE};
    for (guint count = 0; count < MAX_REGIONS; count++) {
        g_autoptr(Page) page = reader->read(reader, &scan, 1, error);
        if (!page || page->rows->len == 0)
            return page != NULL;
        Bytes key = page_row(page, 0)->key;
        Bytes name = bytes_head(key, strcspn(key.data, ","));
        if (!bytes_has_prefix(name, bytes_of("hbase:")))
            g_ptr_array_add(names, escape(name, ESCAPE_VALUE));
        scan.start = key_after_table(name, arena);
    }
    return cluster_fail(error, ERROR_TOO_LARGE, "there are more than %d tables", MAX_REGIONS);
}
