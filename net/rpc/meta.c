#include "net/rpc/meta.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "net/rpc/registry.h"
#include "net/shared/meta_table.h"

enum {

    NEAR_ROWS = 16, /* the regions that were split lie among those that are open */
    ID_LENGTH = 16, /* with the commas around a start key */
};

static Location *locate_meta(const Operation *operation, GError **error)
{
    const char *address = registry_find(operation, ROLE_META, error);
    return address ? location_new(&(Location){.name = bytes_of(META_REGION), .address = address})
                   : NULL;
}

void meta_forget(const Operation *operation, const char *table, const Location *region)
{
    if (g_str_equal(table, META_TABLE))
        location_cache_set_role(operation->cluster->cache, ROLE_META, NULL);
    else
        location_cache_forget(operation->cluster->cache, table, region);
}

static Page *read_rows(const Operation *operation, const Scan *scan, guint rows, GError **error)
{
    g_autoptr(Location) meta = locate_meta(operation, error);
    g_autoptr(Page) page = page_new();
    if (!meta)
        return NULL;
    if (!scanner_read(operation, meta, &(PageRequest){scan, .rows = rows, .page = page}, error)) {
        meta_forget(operation, META_TABLE, meta);
        return NULL;
    }
    page_seal(page);
    return g_steal_pointer(&page);
}

typedef struct {
    MetaReader meta;
    Operation operation;
    GPtrArray *regions; /* of Location */
} Reader;

/* Each page has a deadline of its own. */
static Page *read_next(MetaReader *meta, const Scan *scan, guint rows, GError **error)
{
    Operation *operation = &((Reader *)meta)->operation;
    Page *page = read_rows(operation, scan, rows, error);
    *operation = operation_new(operation->cluster, operation->cancellable);
    return page;
}

static void add_region(MetaReader *meta, const MetaRegion *region)
{
    g_ptr_array_add(((Reader *)meta)->regions,
                    location_new(&(Location){region->start, region->end, region->full_name,
                                             address_parse(region->server, 0), region->is_closed,
                                             region->changed}));
}

static GPtrArray *locations_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)location_unref);
}

/* A key of meta above the entry of the region that holds the position, and below the next. */
static Bytes search_key(const Position *position, GStringChunk *arena)
{
    Bytes key = bytes_head(position->key, KEY_MAX_LENGTH - strlen(position->table) - ID_LENGTH);
    g_autoptr(GString) text = g_string_append_c(g_string_new(position->table), ',');
    bytes_append(text, key);
    gboolean below = position->below && key.length == position->key.length;
    g_string_append(text, below ? ",0" : ",99999999999999");
    return bytes_copy(arena, bytes_of_string(text));
}

static gboolean fail_not_open(const Position *position, const char *state, GError **error)
{
    g_autofree char *key = escape(bytes_head(position->key, 80), ESCAPE_KEY);
    return cluster_fail(error, ERROR_UNAVAILABLE,
                        "HBase cannot serve the request now: the region of %s at '%s' is %s",
                        position->table, key, state);
}

/* `*found` stays NULL if it is not among so many rows. */
static gboolean search(const Operation *operation, const Position *position, guint rows,
                       Location **found, GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Scan scan = meta_table_scan(position->table, arena);
    scan.reversed = TRUE;
    if (!position->below || position->key.length)
        scan.stop = search_key(position, arena);
    g_autoptr(Page) page = read_rows(operation, &scan, rows, error);
    g_autoptr(GPtrArray) regions = locations_new();
    Reader reader = {{.add_region = add_region}, .regions = regions};
    if (!page || !meta_table_take_rows(&reader.meta, page, error))
        return FALSE;
    for (guint i = 0; !*found && i < regions->len; i++)
        if (location_holds(regions->pdata[i], position))
            *found = g_ptr_array_steal_index(regions, i);
    return TRUE;
}

Location *meta_locate(const Operation *operation, const Position *position, GError **error)
{
    if (g_str_equal(position->table, META_TABLE))
        return locate_meta(operation, error);
    g_autoptr(Location) region = location_cache_find(operation->cluster->cache, position);
    if (region)
        return g_steal_pointer(&region);
    gboolean enabled = TRUE;
    if (!search(operation, position, 1, &region, error) ||
        (!region && !search(operation, position, NEAR_ROWS, &region, error)) ||
        (!region && !meta_read_state(operation, position->table, &enabled, error)))
        return NULL;
    if (!region || !region->address) {
        fail_not_open(position, region ? "not open on any server" : "missing from hbase:meta",
                      error);
        return NULL;
    }
    location_cache_add(operation->cluster->cache, position->table, region);
    return g_steal_pointer(&region);
}

gboolean meta_retry(Operation *operation, const char *table, const Location *region,
                    GError **failure)
{
    if (region && error_is_transient(*failure))
        meta_forget(operation, table, region);
    gboolean enabled = TRUE;
    /* Most regions that have moved are found at the second try. */
    if (operation->failures == 1 && error_is(*failure, ERROR_UNAVAILABLE))
        meta_read_state(operation, table, &enabled, NULL);
    return enabled && operation_retry(operation, failure);
}

GPtrArray *meta_list_regions(const Operation *operation, const char *table, GError **error)
{
    g_autoptr(GPtrArray) regions = locations_new();
    if (g_str_equal(table, META_TABLE)) {
        Location *meta = locate_meta(operation, error);
        if (meta)
            g_ptr_array_add(regions, meta);
        return meta ? g_steal_pointer(&regions) : NULL;
    }
    Reader reader = {{read_next, add_region}, *operation, regions};
    if (!meta_table_read_regions(&reader.meta, table, error))
        return NULL;
    for (guint i = 0; i < regions->len; i++)
        if (((const Location *)regions->pdata[i])->address)
            location_cache_add(operation->cluster->cache, table, regions->pdata[i]);
    return g_steal_pointer(&regions);
}

GPtrArray *meta_list_tables(const Operation *operation, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    Reader reader = {{.read = read_next}, *operation, NULL};
    return meta_table_read_names(&reader.meta, names, error) ? g_steal_pointer(&names) : NULL;
}

/* Since HBase 2, a row for the table's state comes before its regions. */
gboolean meta_read_state(const Operation *operation, const char *table, gboolean *enabled,
                         GError **error)
{
    *enabled = TRUE;
    if (g_str_equal(table, META_TABLE))
        return TRUE;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Scan scan = meta_table_scan(table, arena);
    scan.start = bytes_of(table);
    g_autoptr(Page) page = read_rows(operation, &scan, 1, error);
    if (!page)
        return FALSE;
    if (page->rows->len == 0)
        return cluster_fail(error, ERROR_NO_TABLE, "no such table");
    const Cell *cell = row_cell(page_row(page, 0), bytes_of("table:state"));
    if (!cell)
        return registry_read_table_state(operation, table, enabled, error);
    g_autoptr(ProtobufCMessage) state = message_unpack(&pb__table_state__descriptor, cell->value);
    *enabled = !state || ((Pb__TableState *)state)->state == PB__TABLE_STATE__STATE__ENABLED;
    return TRUE;
}
