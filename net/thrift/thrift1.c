#include "net/thrift/thrift1.h"

#include <stdlib.h>

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"

/* For gets of some columns. */
enum {
    SPARE_COLUMNS = 120, /* asking rows for so many that they lack takes about as long as a call */
    /* A row may be read whole if it needs few columns, and has only so many bytes besides. */
    FEW_COLUMNS = 16,
    SPARE_ROW_BYTES = 4 << 10,
    ROWS_WORTH_A_TRY = 100,
    FIRST_WHOLE_ROWS = 8,
    MOST_WHOLE_ROWS = 1000,
};

static gboolean list_tables(Wire *wire, GPtrArray *names, GError **error)
{
    wire_begin(wire, "getTableNames");
    for (guint32 count = wire_call_list(wire, T_STRING); wire_more(wire, &count);)
        g_ptr_array_add(names, escape(wire_bytes(wire), ESCAPE_VALUE));
    return wire_end(wire, error);
}

static void add_setting(TableInfo *info, const Family *family, const char *name, const char *value)
{
    if (value)
        table_info_add_setting(
            info, (FamilySetting){family->name, bytes_of(name), bytes_of(value), FALSE});
}

/* An entry of map<name, ColumnDescriptor>. The name ends in a colon. */
static void read_family(Wire *wire, TableInfo *info)
{
    Family family = {table_info_keep(info, cell_family(&(Cell){.column = wire_bytes(wire)})),
                     .ttl = FAMILY_TTL_FOREVER, .versions = 1, .may_be_mob = TRUE};
    for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);) {
        if (wire_field(&fields, 2, T_I32))
            family.versions = wire_i32(wire);
        else if (wire_field(&fields, 3, T_STRING))
            family.compression = table_info_keep(info, wire_bytes(wire));
        else if (wire_field(&fields, 5, T_STRING))
            family.bloom = table_info_keep(info, wire_bytes(wire));
        else if (wire_field(&fields, 9, T_I32))
            family.ttl = wire_i32(wire);
    }
    table_info_add_family(info, family);
    add_setting(info, &family, "VERSIONS", format_whole((guint)family.versions).text);
    add_setting(info, &family, "TTL", format_whole((guint)family.ttl).text);
    add_setting(info, &family, "COMPRESSION", family.compression);
    add_setting(info, &family, "BLOOMFILTER", family.bloom);
}

static gboolean read_families(Wire *wire, const char *table, TableInfo *info, GError **error)
{
    service_begin(wire, "getColumnDescriptors", table);
    if (wire_call(wire, T_MAP))
        for (guint32 count = wire_map(wire, T_STRING, T_STRUCT); wire_more(wire, &count);)
            read_family(wire, info);
    return service_end_families(wire, error);
}

static gboolean describe(Wire *wire, const char *table, TableInfo *info, GError **error)
{
    if (!read_families(wire, table, info, error))
        return FALSE;
    service_begin(wire, "isTableEnabled", table);
    info->enabled = wire_call(wire, T_BOOL) && wire_bool(wire);
    return wire_end(wire, error);
}

/* A replica's name is table,start,id_0001.ENCODED. */
static gboolean is_replica(Bytes name)
{
    static const gsize tail = sizeof "_0001.0123456789abcdef0123456789abcdef." - 1;
    return name.length > tail && name.data[name.length - tail] == '_';
}

/* TRegionInfo */
static void read_region(Wire *wire, Regions *regions)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Bytes start = BYTES_NONE, end = BYTES_NONE, name = BYTES_NONE, host = BYTES_NONE;
    gint32 port = 0;
    for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);) {
        if (wire_field(&fields, 1, T_STRING))
            start = bytes_copy(arena, wire_bytes(wire));
        else if (wire_field(&fields, 2, T_STRING))
            end = bytes_copy(arena, wire_bytes(wire));
        else if (wire_field(&fields, 4, T_STRING))
            name = bytes_copy(arena, wire_bytes(wire));
        else if (wire_field(&fields, 6, T_STRING))
            host = bytes_copy(arena, wire_bytes(wire));
        else if (wire_field(&fields, 7, T_I32))
            port = wire_i32(wire);
    }
    if (name.length == 0)
        wire_malformed(wire, "a region has no name");
    else if (!is_replica(name))
        service_add_region(regions, start, end, host, port, name);
}

static gboolean locations(Wire *wire, const char *table, Regions *regions, GError **error)
{
    service_begin(wire, "getTableRegions", table);
    for (guint32 count = wire_call_list(wire, T_STRUCT); wire_more(wire, &count);)
        read_region(wire, regions);
    return wire_end(wire, error);
}

/* TCell */
static void read_cell(Wire *wire, Page *page, Cell *cell)
{
    for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);) {
        if (wire_field(&fields, 1, T_STRING))
            cell->value = page_keep(page, wire_bytes(wire));
        else if (wire_field(&fields, 2, T_I64))
            cell->timestamp = wire_i64(wire);
    }
}

/* An entry of map<column, TCell>. */
static void read_column(Wire *wire, Page *page)
{
    Cell cell = {.column = page_keep(page, wire_bytes(wire))};
    read_cell(wire, page, &cell);
    if (cell.column.length == 0)
        wire_malformed(wire, "a cell has no column");
    page_add_cell(page, cell);
}

/* The gateway's map does not keep HBase's order. */
static void read_columns(Wire *wire, Page *page)
{
    guint first = page->cells->len;
    for (guint32 count = wire_map(wire, T_STRING, T_STRUCT); wire_more(wire, &count);)
        read_column(wire, page);
    if (page->cells->len > first)
        qsort(&g_array_index(page->cells, Cell, first), page->cells->len - first, sizeof(Cell),
              cell_compare_at);
}

/* The result of a call that returns list<TRowResult>. */
static gboolean read_rows(Wire *wire, Page *page, guint most, GError **error)
{
    for (guint32 count = wire_call_list(wire, T_STRUCT); wire_more(wire, &count);) {
        Bytes key = BYTES_NONE;
        for (WireStruct fields = wire_struct(wire); wire_next(wire, &fields);) {
            if (wire_field(&fields, 1, T_STRING))
                key = page_keep(page, wire_bytes(wire));
            else if (wire_field(&fields, 2, T_MAP))
                read_columns(wire, page);
        }
        service_add_row(wire, page, key, most);
    }
    return wire_end(wire, error);
}

static gboolean open_scanner(Wire *wire, const Scan *scan, guint rows, gint32 *id, GError **error)
{
    service_begin(wire, "scannerOpenWithScan", scan->table);
    wire_open_struct(wire, 2);
    wire_put_bytes(wire, 1, scan->start);
    wire_put_bytes(wire, 2, scan->stop);
    /* There is no lower bound on the time in this service. */
    if (scan->written)
        wire_put_i64(wire, 3, scan->written->last + 1);
    if (scan->columns) {
        wire_put_list(wire, 4, T_STRING, scan->columns->len);
        for (guint i = 0; i < scan->columns->len; i++)
            wire_put_bytes(wire, WIRE_ITEM, g_array_index(scan->columns, Bytes, i));
    }
    wire_put_i32(wire, 5, (gint32)rows); /* caching */
    if (scan->filter.length)
        wire_put_bytes(wire, 6, scan->filter);
    if (scan->batch)
        wire_put_i32(wire, 7, (gint32)scan->batch);
    wire_put_bool(wire, 9, scan->reversed);
    wire_put_bool(wire, 10, FALSE); /* cacheBlocks */
    wire_close_struct(wire);
    service_put_attributes(wire, 3, scan);
    *id = wire_call(wire, T_I32) ? wire_i32(wire) : 0;
    return wire_end(wire, error);
}

/* After a cancel or a time-out this takes a new connection, and waits only briefly. The gateway
 * expires what it could not be told to close. */
static void close_scanner(Wire *wire, gint32 id, gboolean briefly)
{
    GCancellable *cancellable = wire->transport->channel.cancellable;
    briefly |= g_cancellable_is_cancelled(cancellable);
    if (briefly) {
        wire->transport->channel.cancellable = NULL;
        wire->deadline = seconds_from_now(0.25);
    }
    wire_begin(wire, "scannerClose");
    wire_put_i32(wire, 1, id);
    wire_call_void(wire, NULL);
    wire->transport->channel.cancellable = cancellable;
    wire->deadline = 0;
}

/* This service cannot scan in one call, so each page opens, reads and closes a scanner of its own.
 */
static gboolean scan_rows(Wire *wire, const Scan *scan, guint rows, Page *page, GError **error)
{
    gint32 id = 0;
    if (!open_scanner(wire, scan, rows, &id, error))
        return FALSE;
    wire_begin(wire, "scannerGetList");
    wire_put_i32(wire, 1, id);
    wire_put_i32(wire, 2, (gint32)rows);
    wire_limit_reply(wire, scan->most_bytes);
    GError *failure = NULL;
    read_rows(wire, page, rows, &failure);
    /* A gateway that closed the connection may have restarted, and given the number to another
     * client. */
    if (!error_is(failure, ERROR_CLOSED))
        close_scanner(wire, id, failure != NULL);
    return call_succeeded(&failure, error);
}

static gint32 versions_kept(const TableInfo *info, const Cell *cell)
{
    g_autofree char *name = escape(cell_family(cell), ESCAPE_VALUE);
    const Family *family = table_info_family(info, name);
    return family ? family->versions : G_MAXINT32;
}

/* Adds a cell's versions, which this service gives only one column at a time. */
static gboolean read_versions(Wire *wire, const char *table, Bytes key, Bytes column,
                              gint32 versions, Page *page, GError **error)
{
    service_begin(wire, "getVer", table);
    wire_put_bytes(wire, 2, key);
    wire_put_bytes(wire, 3, column);
    wire_put_i32(wire, 4, versions);
    guint32 count = wire_call_list(wire, T_STRUCT);
    if (count > (guint32)versions)
        wire_malformed(wire, "it has more versions than were asked for");
    while (wire_more(wire, &count)) {
        Cell cell = {.column = column};
        read_cell(wire, page, &cell);
        page_add_cell(page, cell);
    }
    return wire_end(wire, error);
}

static gboolean get_versions(Wire *wire, const char *table, const Row *row, Page *page,
                             GError **error)
{
    g_autoptr(TableInfo) info = NULL;
    for (guint i = 0; i < row->cell_count; i++) {
        Cell cell = row->cells[i];
        if (cell.value.data && !info && !read_families(wire, table, info = table_info_new(), error))
            return FALSE;
        gint32 versions = cell.value.data ? versions_kept(info, &cell) : G_MAXINT32;
        cell.column = page_keep(page, cell.column);
        if (versions <= 1)
            page_add_cell(
                page, (Cell){cell.column, page_keep(page, cell.value), cell.timestamp, cell.kind});
        else if (!read_versions(wire, table, row->key, cell.column, versions, page, error))
            return FALSE;
    }
    return TRUE;
}

/* The columns of a call, each once. The keys point to them. */
typedef GHashTable ColumnSet;

static guint count_new_columns(ColumnSet *columns, const Row *row)
{
    guint count = 0;
    for (guint i = 0; i < row->cell_count; i++)
        count += !g_hash_table_contains(columns, &row->cells[i].column);
    return count;
}

/* This service asks every row of a call for the same columns. So rows with different columns share
 * a call only while that costs less than another call. Returns how many do, from `first` on. */
static guint gather_columns(const Page *keys, guint first, ColumnSet *columns)
{
    gboolean are_whole = page_row(keys, first)->cell_count == 0;
    guint64 needed = 0;
    guint count = 0;
    for (; first + count < keys->rows->len; count++) {
        const Row *row = page_row(keys, first + count);
        guint added = count_new_columns(columns, row);
        guint64 asked = (guint64)(count + 1) * (g_hash_table_size(columns) + added);
        needed += row->cell_count;
        if (are_whole != (row->cell_count == 0) || asked > needed + SPARE_COLUMNS)
            break;
        for (guint i = 0; added && i < row->cell_count; i++)
            g_hash_table_add(columns, (gpointer)&row->cells[i].column);
    }
    return count;
}

static void put_columns(Wire *wire, gint16 id, ColumnSet *columns)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, columns);
    wire_put_list(wire, id, T_STRING, g_hash_table_size(columns));
    for (gpointer column = NULL; g_hash_table_iter_next(&each, &column, NULL);)
        wire_put_bytes(wire, WIRE_ITEM, *(const Bytes *)column);
}

/* Rows that are asked for in one call. */
typedef struct {
    const char *table;
    const Row *rows;
    guint count;
    ColumnSet *columns; /* NULL or empty for all */
    gsize most_bytes;
} GetCall;

static gboolean call_get(Wire *wire, const GetCall *call, Page *page, GError **error)
{
    gboolean has_columns = call->columns && g_hash_table_size(call->columns) > 0;
    service_begin(wire, has_columns ? "getRowsWithColumns" : "getRows", call->table);
    wire_put_list(wire, 2, T_STRING, call->count);
    for (guint i = 0; i < call->count; i++)
        wire_put_bytes(wire, WIRE_ITEM, call->rows[i].key);
    if (has_columns)
        put_columns(wire, 3, call->columns);
    wire_limit_reply(wire, call->most_bytes);
    return read_rows(wire, page, page->rows->len + call->count, error);
}

/* A call for all the columns of up to `most` rows that need only a few. It allows a reply with a
 * little more than the cells that the keys have. */
static GetCall whole_rows_call(const char *table, const Row *rows, guint most)
{
    GetCall call = {table, rows, .count = 0};
    for (const Row *row = rows;
         call.count < most && row->cell_count && row->cell_count <= FEW_COLUMNS; row++) {
        call.count++;
        call.most_bytes += SPARE_ROW_BYTES + row->key.length;
        for (guint i = 0; i < row->cell_count; i++)
            call.most_bytes += row->cells[i].column.length + row->cells[i].value.length;
    }
    return call;
}

/* Returns how many rows the next call may have. That is 0, and nothing is added to the page, if the
 * reply is too large or `error` is set. */
static guint try_whole_rows(Wire *wire, const GetCall *call, Page *page, GError **error)
{
    g_autoptr(Page) part = page_new();
    g_autoptr(GError) failure = NULL;
    if (!call_get(wire, call, part, &failure)) {
        if (!error_is(failure, ERROR_TOO_LARGE))
            call_succeeded(&failure, error);
        return 0;
    }
    page_seal(part);
    page_copy_rows(page, part);
    return CLAMP(2 * call->count, FIRST_WHOLE_ROWS, MOST_WHOLE_ROWS);
}

/* Rows with different columns need many calls, so it is quicker to read them whole while they prove
 * to be small. Those calls begin with few rows, in case they are not. */
static gboolean get_rows(Wire *wire, const char *table, const Page *keys, Page *page,
                         GError **error)
{
    gboolean may_try = !keys->most_bytes && keys->rows->len >= ROWS_WORTH_A_TRY;
    guint most_whole = may_try ? FIRST_WHOLE_ROWS : 0;
    GError *failure = NULL;
    for (guint first = 0; !failure && first < keys->rows->len;) {
        const Row *rows = page_row(keys, first);
        guint left = MIN(keys->rows->len - first, MOST_WHOLE_ROWS);
        g_autoptr(GHashTable) columns = g_hash_table_new(bytes_hash_at, bytes_equal_at);
        const GetCall named = {table, rows, gather_columns(keys, first, columns), columns,
                               keys->most_bytes};
        if (most_whole && whole_rows_call(table, rows, left).count > named.count) {
            const GetCall whole = whole_rows_call(table, rows, MIN(most_whole, left));
            most_whole = try_whole_rows(wire, &whole, page, &failure);
            first += most_whole ? whole.count : 0;
        } else {
            call_get(wire, &named, page, &failure);
            first += named.count;
        }
    }
    return call_succeeded(&failure, error);
}

static gboolean put_rows(Wire *wire, const char *table, const Page *rows, GError **error)
{
    service_begin(wire, "mutateRows", table);
    wire_put_list(wire, 2, T_STRUCT, rows->rows->len);
    for (guint i = 0; i < rows->rows->len; i++) {
        const Row *row = page_row(rows, i);
        wire_open_struct(wire, WIRE_ITEM);
        wire_put_bytes(wire, 1, row->key);
        wire_put_list(wire, 2, T_STRUCT, row->cell_count);
        for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++) {
            wire_open_struct(wire, WIRE_ITEM);
            wire_put_bytes(wire, 2, cell->column);
            wire_put_bytes(wire, 3, cell->value);
            wire_close_struct(wire);
        }
        wire_close_struct(wire);
    }
    return wire_call_void(wire, error);
}

/* This service's defaults are not HBase's, so each is sent. */
static gboolean create_table(Wire *wire, const char *table, const TableInfo *info,
                             const GArray *splits G_GNUC_UNUSED, GError **error)
{
    service_begin(wire, "createTable", table);
    wire_put_list(wire, 2, T_STRUCT, info->families->len);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    for (guint i = 0; i < info->families->len; i++) {
        wire_open_struct(wire, WIRE_ITEM);
        wire_put_bytes(wire, 1, family_name(&g_array_index(info->families, Family, i), arena));
        wire_put_i32(wire, 2, 1);                 /* maxVersions */
        wire_put_bytes(wire, 5, bytes_of("ROW")); /* bloomFilterType */
        wire_put_bool(wire, 8, TRUE);             /* blockCacheEnabled */
        wire_put_i32(wire, 9, FAMILY_TTL_FOREVER);
        wire_close_struct(wire);
    }
    return wire_call_void(wire, error);
}

const Service THRIFT1_SERVICE = {
    .name = "Thrift1",
    .tables = list_tables,
    .describe = describe,
    .locations = locations,
    .scan = scan_rows,
    .get = get_rows,
    .versions = get_versions,
    .put = put_rows,
    .create = create_table,
};
