#include "net/thrift/thrift2.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"

/* TTableName */
static char *read_table_name(Wire *wire)
{
    g_autofree char *space = NULL;
    g_autofree char *name = NULL;
    for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);) {
        if (!space && wire_field(&fields, 1, T_STRING))
            space = escape(wire_bytes(wire), ESCAPE_VALUE);
        else if (!name && wire_field(&fields, 2, T_STRING))
            name = escape(wire_bytes(wire), ESCAPE_VALUE);
    }
    if (!name)
        wire_malformed(wire, "a table has no name");
    if (!space || !*space || g_str_equal(space, "default"))
        return g_steal_pointer(&name);
    return g_strconcat(space, ":", name, NULL);
}

static gboolean list_tables(Wire *wire, GPtrArray *names, GError **error)
{
    wire_begin(wire, "getTableNamesByPattern");
    wire_put_bool(wire, 2, FALSE); /* includeSysTables */
    for (guint32 count = wire_call_list(wire, T_STRUCT); wire_more(wire, &count);)
        g_ptr_array_add(names, read_table_name(wire));
    return wire_end(wire, error);
}

/* TTableName, from NAMESPACE:NAME or from NAME alone. */
static void put_table_name(Wire *wire, gint16 id, Bytes name)
{
    const char *colon = memchr(name.data, ':', name.length);
    gsize first = colon ? (gsize)(colon - name.data) : 0;
    wire_open_struct(wire, id);
    if (colon)
        wire_put_bytes(wire, 1, bytes_head(name, first));
    wire_put_bytes(wire, 2, bytes_skip(name, colon ? first + 1 : 0));
    wire_close_struct(wire);
}

/* TColumn, from FAMILY:QUALIFIER or from FAMILY alone. */
static void put_column(Wire *wire, Bytes column)
{
    Bytes family = cell_family(&(Cell){.column = column});
    wire_open_struct(wire, WIRE_ITEM);
    wire_put_bytes(wire, 1, family);
    if (family.length < column.length)
        wire_put_bytes(wire, 2, bytes_skip(column, family.length + 1));
    wire_close_struct(wire);
}

static gboolean ask(Wire *wire, const char *method, const char *table, gboolean *answer,
                    GError **error)
{
    wire_begin(wire, method);
    put_table_name(wire, 1, bytes_of(table));
    *answer = wire_call(wire, T_BOOL) && wire_bool(wire);
    return wire_end(wire, error);
}

/* The name of an enum's value, or NULL for one that is not listed. */
static const char *read_enum(Wire *wire, const char *const *names, gsize count)
{
    guint32 number = (guint32)wire_i32(wire);
    return number < count ? names[number] : NULL;
}

/* A family's attributes or its configuration, which follow its name. */
static void read_settings(Wire *wire, TableInfo *info, Family *family, gboolean is_configuration)
{
    for (guint32 count = wire_map(wire, T_STRING, T_STRING); wire_more(wire, &count);) {
        Bytes name = bytes_copy(info->arena, wire_bytes(wire));
        Bytes value = wire_bytes(wire);
        table_info_add_setting(info, (FamilySetting){family->name, name, value, is_configuration});
        family->may_be_mob |=
            bytes_equal(name, bytes_of("IS_MOB")) && !bytes_equal(value, bytes_of("false"));
    }
}

/* TColumnFamilyDescriptor */
static void read_family(Wire *wire, TableInfo *info)
{
    static const char *const blooms[] = {"NONE", "ROW", "ROWCOL", "ROWPREFIX_FIXED_LENGTH"};
    static const char *const compressions[] = {"LZO", "GZ",    "NONE", "SNAPPY",
                                               "LZ4", "BZIP2", "ZSTD"};
    static const char *const encodings[] = {"NONE", [2] = "PREFIX", "DIFF",
                                            "FAST_DIFF", [7] = "ROW_INDEX_V1"};
    Family family = {.name = "", .ttl = FAMILY_TTL_FOREVER, .versions = 1};
    for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);) {
        if (wire_field(&fields, 1, T_STRING))
            family.name = table_info_keep(info, wire_bytes(wire));
        else if (wire_field(&fields, 2, T_MAP))
            read_settings(wire, info, &family, FALSE);
        else if (wire_field(&fields, 3, T_MAP))
            read_settings(wire, info, &family, TRUE);
        else if (wire_field(&fields, 5, T_I32))
            family.bloom = read_enum(wire, blooms, G_N_ELEMENTS(blooms));
        else if (wire_field(&fields, 6, T_I32))
            family.compression = read_enum(wire, compressions, G_N_ELEMENTS(compressions));
        else if (wire_field(&fields, 8, T_I32))
            family.encoding = read_enum(wire, encodings, G_N_ELEMENTS(encodings));
        else if (wire_field(&fields, 10, T_I32))
            family.versions = wire_i32(wire);
        else if (wire_field(&fields, 13, T_I32))
            family.ttl = wire_i32(wire);
    }
    if (!*family.name)
        wire_malformed(wire, "a family has no name");
    table_info_add_family(info, family);
}

static gboolean describe(Wire *wire, const char *table, TableInfo *info, GError **error)
{
    gboolean exists = FALSE;
    if (!ask(wire, "tableExists", table, &exists, error))
        return FALSE;
    if (!exists)
        return cluster_fail(error, ERROR_NO_TABLE, "no such table");

    wire_begin(wire, "getTableDescriptor");
    put_table_name(wire, 1, bytes_of(table));
    if (wire_call(wire, T_STRUCT))
        for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);) {
            if (wire_field(&fields, 3, T_MAP))
                read_settings(wire, info, &(Family){.name = WHOLE_TABLE}, FALSE);
            else if (wire_field(&fields, 2, T_LIST))
                for (guint32 count = wire_list(wire, T_STRUCT); wire_more(wire, &count);)
                    read_family(wire, info);
        }
    info->has_settings = info->families->len > 0;
    return service_end_families(wire, error) &&
           ask(wire, "isTableEnabled", table, &info->enabled, error);
}

typedef struct {
    Bytes host, start, end;
    gint32 port, replica;
    gboolean has_region;
} Location;

/* TServerName */
static void read_server(Wire *wire, GStringChunk *arena, Location *location)
{
    for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);) {
        if (wire_field(&fields, 1, T_STRING))
            location->host = bytes_copy(arena, wire_bytes(wire));
        else if (wire_field(&fields, 2, T_I32))
            location->port = wire_i32(wire);
    }
}

/* THRegionInfo. It has no name, and its id is always 0, so the encoded name cannot be rebuilt. */
static void read_region(Wire *wire, GStringChunk *arena, Location *location)
{
    location->has_region = TRUE;
    for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);) {
        if (wire_field(&fields, 3, T_STRING))
            location->start = bytes_copy(arena, wire_bytes(wire));
        else if (wire_field(&fields, 4, T_STRING))
            location->end = bytes_copy(arena, wire_bytes(wire));
        else if (wire_field(&fields, 7, T_I32))
            location->replica = wire_i32(wire);
    }
}

static gboolean locations(Wire *wire, const char *table, Regions *regions, GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    service_begin(wire, "getAllRegionLocations", table);
    for (guint32 count = wire_call_list(wire, T_STRUCT); wire_more(wire, &count);) {
        Location at = {0};
        for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);) {
            if (wire_field(&fields, 1, T_STRUCT))
                read_server(wire, arena, &at);
            else if (wire_field(&fields, 2, T_STRUCT))
                read_region(wire, arena, &at);
        }
        if (!at.has_region)
            wire_malformed(wire, "a location has no region");
        else if (at.replica == 0)
            service_add_region(regions, at.start, at.end, at.host, at.port, BYTES_NONE);
    }
    return wire_end(wire, error);
}

/* TColumnValue. `column` is scratch space. */
static void read_cell(Wire *wire, Page *page, GString *column)
{
    Cell cell = {0};
    g_string_assign(column, ":");
    for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);) {
        if (column->str[0] == ':' && wire_field(&fields, 1, T_STRING)) {
            Bytes family = wire_bytes(wire);
            g_string_prepend_len(column, family.data, (gssize)family.length);
        } else if (wire_field(&fields, 2, T_STRING)) {
            bytes_append(column, wire_bytes(wire));
        } else if (wire_field(&fields, 3, T_STRING)) {
            cell.value = page_keep(page, wire_bytes(wire));
        } else if (wire_field(&fields, 4, T_I64)) {
            cell.timestamp = wire_i64(wire);
        }
    }
    if (column->str[0] == ':')
        wire_malformed(wire, "a cell has no family");
    cell.column = page_keep(page, bytes_of_string(column));
    page_add_cell(page, cell);
}

/* TResult: adds its cells and returns its key, which is empty for a missing row. */
static Bytes read_result(Wire *wire, Page *page, GString *scratch)
{
    Bytes key = BYTES_NONE;
    for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);) {
        if (wire_field(&fields, 1, T_STRING))
            key = page_keep(page, wire_bytes(wire));
        else if (wire_field(&fields, 2, T_LIST))
            for (guint32 count = wire_list(wire, T_STRUCT); wire_more(wire, &count);)
                read_cell(wire, page, scratch);
    }
    return key;
}

/* TTimeRange, unless `written` is NULL. */
static void put_time_range(Wire *wire, gint16 id, const Span *written)
{
    if (!written)
        return;
    wire_open_struct(wire, id);
    wire_put_i64(wire, 1, written->first);
    wire_put_i64(wire, 2, written->last + 1);
    wire_close_struct(wire);
}

static gboolean scan_rows(Wire *wire, const Scan *scan, guint rows, Page *page, GError **error)
{
    service_begin(wire, "getScannerResults", scan->table);
    wire_open_struct(wire, 2);
    wire_put_bytes(wire, 1, scan->start);
    wire_put_bytes(wire, 2, scan->stop);
    if (scan->columns) {
        wire_put_list(wire, 3, T_STRUCT, scan->columns->len);
        for (guint i = 0; i < scan->columns->len; i++)
            put_column(wire, g_array_index(scan->columns, Bytes, i));
    }
    wire_put_i32(wire, 4, (gint32)rows); /* caching */
    if (scan->versions > 1)
        wire_put_i32(wire, 5, (gint32)scan->versions);
    put_time_range(wire, 6, scan->written);
    if (scan->filter.length)
        wire_put_bytes(wire, 7, scan->filter);
    if (scan->batch)
        wire_put_i32(wire, 8, (gint32)scan->batch);
    service_put_attributes(wire, 9, scan);
    wire_put_bool(wire, 11, scan->reversed);
    wire_put_bool(wire, 12, FALSE);       /* cacheBlocks */
    wire_put_i32(wire, 15, (gint32)rows); /* limit: the region server then closes by itself */
    wire_close_struct(wire);
    wire_put_i32(wire, 3, (gint32)rows);
    wire_limit_reply(wire, scan->most_bytes);

    g_autoptr(GString) scratch = g_string_new(NULL);
    for (guint32 count = wire_call_list(wire, T_STRUCT); wire_more(wire, &count);)
        service_add_row(wire, page, read_result(wire, page, scratch), rows);
    return wire_end(wire, error);
}

/* The first fields of a TGet. */
static void put_row_and_columns(Wire *wire, const Row *row)
{
    wire_put_bytes(wire, 1, row->key);
    if (row->cell_count)
        wire_put_list(wire, 2, T_STRUCT, row->cell_count);
    for (guint i = 0; i < row->cell_count; i++)
        put_column(wire, row->cells[i].column);
}

static gboolean get_versions(Wire *wire, const char *table, const Row *row, Page *page,
                             GError **error)
{
    service_begin(wire, "get", table);
    wire_open_struct(wire, 2);
    put_row_and_columns(wire, row);
    wire_put_i32(wire, 5, G_MAXINT32); /* maxVersions */
    wire_put_bool(wire, 11, FALSE);    /* cacheBlocks */
    wire_close_struct(wire);
    g_autoptr(GString) scratch = g_string_new(NULL);
    if (wire_call(wire, T_STRUCT))
        read_result(wire, page, scratch);
    return wire_end(wire, error);
}

static gboolean get_rows(Wire *wire, const char *table, const Page *keys, Page *page,
                         GError **error)
{
    guint most = page->rows->len + keys->rows->len;
    g_autoptr(GString) filter = service_get_filter(keys);
    service_begin(wire, "getMultiple", table);
    wire_put_list(wire, 2, T_STRUCT, keys->rows->len);
    for (guint i = 0; i < keys->rows->len; i++) {
        wire_open_struct(wire, WIRE_ITEM);
        put_row_and_columns(wire, page_row(keys, i));
        wire_put_bool(wire, 11, keys->may_fill_cache); /* cacheBlocks */
        if (keys->wants_versions) {
            wire_put_i32(wire, 5, G_MAXINT32);       /* maxVersions */
            wire_put_i32(wire, 12, SCAN_PART_CELLS); /* storeLimit */
        } else if (keys->filtered_as) {
            put_time_range(wire, 4, keys->filtered_as->written);
            wire_put_i32(wire, 5, (gint32)MAX(keys->filtered_as->versions, 1));
            wire_put_bytes(wire, 6, bytes_of_string(filter));
        }
        wire_close_struct(wire);
    }
    wire_limit_reply(wire, keys->most_bytes);
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (guint32 count = wire_call_list(wire, T_STRUCT); wire_more(wire, &count);) {
        Bytes key = read_result(wire, page, scratch);
        if (page->cells->len > page->cells_taken)
            service_add_row(wire, page, key, most);
    }
    return wire_end(wire, error);
}

static gboolean put_rows(Wire *wire, const char *table, const Page *rows, GError **error)
{
    service_begin(wire, "putMultiple", table);
    wire_put_list(wire, 2, T_STRUCT, rows->rows->len);
    for (guint i = 0; i < rows->rows->len; i++) {
        const Row *row = page_row(rows, i);
        wire_open_struct(wire, WIRE_ITEM);
        wire_put_bytes(wire, 1, row->key);
        wire_put_list(wire, 2, T_STRUCT, row->cell_count);
        for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++) {
            Bytes family = cell_family(cell);
            wire_open_struct(wire, WIRE_ITEM);
            wire_put_bytes(wire, 1, family);
            wire_put_bytes(wire, 2, bytes_skip(cell->column, family.length + 1));
            wire_put_bytes(wire, 3, cell->value);
            if (rows->keeps_timestamps)
                wire_put_i64(wire, 4, cell->timestamp);
            wire_close_struct(wire);
        }
        wire_close_struct(wire);
    }
    return wire_call_void(wire, error);
}

static void put_settings(Wire *wire, const TableInfo *info, const Family *family,
                         gboolean is_configuration)
{
    g_autoptr(GArray) settings = table_info_settings(info, family, is_configuration);
    if (settings->len)
        wire_put_map(wire, is_configuration ? 3 : 2, settings->len);
    for (guint i = 0; i < settings->len; i++) {
        wire_put_bytes(wire, WIRE_ITEM, g_array_index(settings, FamilySetting, i).name);
        wire_put_bytes(wire, WIRE_ITEM, g_array_index(settings, FamilySetting, i).value);
    }
}

static gboolean create_table(Wire *wire, const char *table, const TableInfo *info,
                             const GArray *splits, GError **error)
{
    wire_begin(wire, "createTable");
    wire_open_struct(wire, 1);
    put_table_name(wire, 1, bytes_of(table));
    wire_put_list(wire, 2, T_STRUCT, info->families->len);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    for (guint i = 0; i < info->families->len; i++) {
        const Family *family = &g_array_index(info->families, Family, i);
        wire_open_struct(wire, WIRE_ITEM);
        wire_put_bytes(wire, 1, family_name(family, arena));
        put_settings(wire, info, family, FALSE);
        put_settings(wire, info, family, TRUE);
        wire_close_struct(wire);
    }
    wire_close_struct(wire);
    if (splits->len)
        wire_put_list(wire, 2, T_STRING, splits->len);
    for (guint i = 0; i < splits->len; i++)
        wire_put_bytes(wire, WIRE_ITEM, g_array_index(splits, Bytes, i));
    return wire_call_void(wire, error);
}

const Service THRIFT2_SERVICE = {
    .name = "Thrift2",
    .tables = list_tables,
    .describe = describe,
    .locations = locations,
    .scan = scan_rows,
    .get = get_rows,
    .versions = get_versions,
    .put = put_rows,
    .create = create_table,
};
