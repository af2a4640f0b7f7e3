#include "offline/demo/memory.h"

#include "base/error.h"
#include "cluster/rows/unopened.h"
#include "offline/demo/memory_load.h"

static void table_free(gpointer data)
{
    Table *table = data;
    for (guint i = 0; i < table->regions->items->len; i++)
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            g_string_free(table->counters[i].serving[measure], TRUE);
    g_free(table->counters);
    g_free(table->reads);
    regions_unref(table->regions);
    g_tree_unref(table->rows);
    g_strfreev(table->families);
    g_free(table->name);
    g_free(table);
}

static gboolean run_deferred(Source *source)
{
    void (*fill)(Source *source) = ((Memory *)source)->deferred;
    ((Memory *)source)->deferred = NULL;
    if (fill)
        fill(source);
    return fill != NULL;
}

static Table *table_named(Source *source, const char *name, GError **error)
{
    const GPtrArray *tables = ((const Memory *)source)->tables;
    for (guint i = 0; i < tables->len || (run_deferred(source) && i < tables->len); i++)
        if (g_str_equal(((const Table *)tables->pdata[i])->name, name))
            return tables->pdata[i];
    source_fail_no_table(source, name, error);
    return NULL;
}

static Counters *counters_at(const Table *table, Bytes key)
{
    return &table->counters[regions_find(table->regions, key)];
}

/* NULL, with the error of a region server, if no server has the key's region open. */
static ReadLog *server_of(const Table *table, Bytes key, GError **error)
{
    const Region *region = regions_at(table->regions, regions_find(table->regions, key));
    if (region->server)
        return &table->reads[memory_server_number(region->server)];
    cluster_fail(error, ERROR_UNAVAILABLE, "the region is not online");
    return NULL;
}

static void count_call(const Table *table, Measure measure, Bytes key)
{
    Counters *counters = counters_at(table, key);
    counters->counts[measure]++;
    bytes_append(g_string_truncate(counters->serving[measure], 0), key);
}

static GPtrArray *list_tables(Source *source, GCancellable *cancellable G_GNUC_UNUSED,
                              GError **error G_GNUC_UNUSED)
{
    LOCK(source);
    const GPtrArray *tables = ((Memory *)source)->tables;
    while (run_deferred(source))
        continue;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < tables->len; i++)
        g_ptr_array_add(names, g_strdup(((const Table *)tables->pdata[i])->name));
    return names;
}

static TableInfo *describe(Source *source, const char *name,
                           GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
    LOCK(source);
    const Table *table = table_named(source, name, error);
    if (!table)
        return NULL;
    TableInfo *info = table_info_new();
    info->enabled = !table->is_disabled;
    info->has_settings = TRUE;
    if (table->has_no_compactions)
        table_info_add_setting(info, (FamilySetting){WHOLE_TABLE, bytes_of("COMPACTION_ENABLED"),
                                                     bytes_of("false"), FALSE});
    for (char **family = table->families; *family; family++)
        table_info_add_family(info,
                              (Family){table_info_keep(info, bytes_of(*family)), FAMILY_TTL_FOREVER,
                                       (gint32)table->versions, "NONE", "ROW", "NONE", FALSE});
    return info;
}

static Regions *list_regions(Source *source, const char *name,
                             GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
    LOCK(source);
    const Table *table = table_named(source, name, error);
    return table ? regions_ref(table->regions) : NULL;
}

static GTreeNode *first_node(const Table *table, const Scan *scan)
{
    if (!scan->reversed)
        return g_tree_lower_bound(table->rows, &scan->start);
    GTreeNode *past = scan->stop.length ? g_tree_lower_bound(table->rows, &scan->stop) : NULL;
    return past ? g_tree_node_previous(past) : g_tree_node_last(table->rows);
}

static Page *fetch(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                   GError **error)
{
    LOCK(source);
    const Table *table = table_named(source, scan->table, error);
    if (!table || g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    /* The rows before a closed region can be read. */
    const Region *closed = unopened_find(table->regions, &(Wanted){.scan = scan});
    Region range = {.start = scan->start, .end = scan->stop};
    if (closed)
        *(scan->reversed ? &range.start : &range.end) =
            scan->reversed ? closed->end : closed->start;
    gboolean has_range = !closed || (scan->reversed ? closed->end : closed->start).length;
    g_autoptr(Page) page = page_new();
    gint64 began = g_get_monotonic_time();
    for (GTreeNode *node = has_range ? first_node(table, scan) : NULL; node && !page->more;
         node = scan->reversed ? g_tree_node_previous(node) : g_tree_node_next(node)) {
        const Row *row = g_tree_node_key(node);
        if (!region_holds(&range, row->key))
            break;
        page->more = page->rows->len == rows;
        if (!page->more && stored_row_read(row, scan, page))
            counters_at(table, row->key)->counts[MEASURE_READS]++;
    }
    Bytes first = closed ? closed->start : scan->start;
    ReadLog *log = server_of(table, page->rows->len ? page_row(page, 0)->key : first, error);
    if (!log)
        return NULL;
    read_log_add_scan(log, page->size, began);
    page->more |= closed != NULL;
    page_seal(page);
    return g_steal_pointer(&page);
}

static Page *get(Source *source, const char *name, const Page *keys,
                 GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
    LOCK(source);
    const Table *table = table_named(source, name, error);
    if (!table)
        return NULL;
    g_autoptr(Page) page = page_new();
    for (guint i = 0; i < keys->rows->len; i++) {
        ReadLog *log = server_of(table, page_row(keys, i)->key, error);
        if (!log)
            return NULL;
        gint64 began = g_get_monotonic_time();
        gsize before = page->size;
        const Row *row = g_tree_lookup(table->rows, &page_row(keys, i)->key);
        if (row && stored_row_read(
                       row, &(Scan){.versions = keys->wants_versions ? table->versions : 1}, page))
            count_call(table, MEASURE_READS, row->key);
        read_log_add_get(log, page->size - before, began);
    }
    page_seal(page);
    return g_steal_pointer(&page);
}

static Page *versions(Source *source, const char *name, const Row *row,
                      GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
    LOCK(source);
    const Table *table = table_named(source, name, error);
    if (!table || !server_of(table, row->key, error))
        return NULL;
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 0; i < row->cell_count; i++)
        g_array_append_vals(columns, &row->cells[i].column, 1);
    const Row *stored = g_tree_lookup(table->rows, &row->key);
    Page *page = page_new();
    if (stored)
        stored_row_read(stored, &(Scan){.columns = columns, .versions = table->versions}, page);
    page_seal(page);
    return page;
}

static gboolean put(Source *source, const char *name, const Page *rows,
                    GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
    LOCK(source);
    const Table *table = table_named(source, name, error);
    for (guint i = 0; table && i < rows->rows->len; i++) {
        if (!server_of(table, page_row(rows, i)->key, error))
            return FALSE;
        memory_put(source, name, page_row(rows, i),
                   rows->keeps_timestamps ? MEMORY_OWN_TIMESTAMPS : calendar_now());
    }
    return table != NULL;
}

static gboolean create(Source *source, const char *name, const TableInfo *info,
                       const GArray *splits, GCancellable *cancellable G_GNUC_UNUSED,
                       GError **error)
{
    LOCK(source);
    if (table_named(source, name, NULL))
        return cluster_fail(error, ERROR_REFUSED, "the table %s exists", name);
    g_autofree const char **families = g_new0(const char *, info->families->len + 1);
    gint32 versions = 1;
    for (guint i = 0; i < info->families->len; i++) {
        families[i] = g_array_index(info->families, Family, i).name;
        versions = MAX(versions, g_array_index(info->families, Family, i).versions);
    }
    memory_create(source, name, families, splits);
    memory_keep_versions(source, name, (guint)versions);
    return TRUE;
}

static void clear(Source *source)
{
    Memory *memory = (Memory *)source;
    if (memory->release)
        memory->release(memory->attached);
    g_ptr_array_unref(memory->tables);
    g_rec_mutex_clear(&memory->lock);
    g_free(memory->label);
}

static const SourceOps MEMORY_OPS = {
    .tables = list_tables, .describe = describe, .regions = list_regions, .clear = clear};
static const RowReader READER = {fetch, get, versions,
                                 .abilities = SOURCE_SELECTS_BY_TIME | SOURCE_SCANS_VERSIONS |
                                              SOURCE_SCANS_RAW};
static const RowWriter WRITER = {.put = put, .create = create};

Source *memory_open(const char *label)
{
    Source *source = source_new(sizeof(Memory), &MEMORY_OPS);
    Memory *memory = (Memory *)source;
    g_rec_mutex_init(&memory->lock);
    memory->servers = MEMORY_SERVERS;
    memory->tables = g_ptr_array_new_with_free_func(table_free);
    source->label = memory->label = g_strdup(label);
    source->mode = "made-up data";
    source->reader = &READER;
    source->writer = &WRITER;
    source->live = &MEMORY_LOAD;
    return source;
}

void memory_attach(Source *source, gpointer data, GDestroyNotify release)
{
    ((Memory *)source)->attached = data;
    ((Memory *)source)->release = release;
}

void memory_defer(Source *source, void (*fill)(Source *source))
{
    ((Memory *)source)->deferred = fill;
}

static int compare_rows(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    return bytes_compare_at(a, b);
}

Regions *memory_make_regions(const char *table, const GArray *splits)
{
    Regions *regions = regions_new();
    guint count = splits ? splits->len + 1 : 1;
    for (guint i = 0; i < count; i++) {
        g_autofree char *server = g_strdup_printf("rs%u", i % MEMORY_SERVERS + 1);
        g_autofree char *identity = g_strdup_printf("%s,%u", table, i);
        g_autofree char *encoded = g_compute_checksum_for_string(G_CHECKSUM_MD5, identity, -1);
        regions_add(regions, i ? g_array_index(splits, Bytes, i - 1) : BYTES_NONE,
                    i + 1 < count ? g_array_index(splits, Bytes, i) : BYTES_NONE, bytes_of(server),
                    bytes_of(encoded));
    }
    return regions;
}

void memory_create(Source *source, const char *name, const char *const *families,
                   const GArray *splits)
{
    Regions *regions = memory_make_regions(name, splits);
    Table table = {g_strdup(name),
                   g_strdupv((GStrv)families),
                   1,
                   g_tree_new_full(compare_rows, NULL, g_free, NULL),
                   regions,
                   .counters = g_new0(Counters, regions->items->len),
                   .reads = g_new0(ReadLog, MEMORY_SERVERS)};
    for (guint i = 0; i < regions->items->len; i++) {
        table.counters[i].flushed.locality = NAN;
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            table.counters[i].serving[measure] = g_string_new(NULL);
    }
    LOCK(source);
    g_ptr_array_add(((Memory *)source)->tables, g_memdup2(&table, sizeof table));
}

void memory_keep_versions(Source *source, const char *name, guint count)
{
    LOCK(source);
    table_named(source, name, NULL)->versions = count;
}

static void remove_row(Table *table, Bytes key)
{
    const Row *row = g_tree_lookup(table->rows, &key);
    if (row) {
        counters_at(table, key)->size -= (gint64)stored_row_size(row);
        g_tree_remove(table->rows, &key);
    }
}

void memory_put(Source *source, const char *name, const Row *row, gint64 timestamp)
{
    LOCK(source);
    Table *table = table_named(source, name, NULL);
    Row *merged =
        stored_row_new(g_tree_lookup(table->rows, &row->key), row, timestamp, table->versions);
    remove_row(table, row->key);
    g_tree_insert(table->rows, merged, merged);
    count_call(table, MEASURE_WRITES, row->key);
    counters_at(table, row->key)->size += (gint64)stored_row_size(merged);
}

void memory_expire(Source *source, const char *name, Bytes key)
{
    LOCK(source);
    remove_row(table_named(source, name, NULL), key);
}

void memory_delete(Source *source, const char *name, Bytes key, gint64 timestamp)
{
    LOCK(source);
    for (char **family = table_named(source, name, NULL)->families; *family; family++) {
        g_autofree char *column = g_strconcat(*family, ":", NULL);
        const Cell marker = {.column = bytes_of(column), .kind = CELL_DELETE_FAMILY};
        memory_put(source, name, &(Row){.key = key, .cells = &marker, .cell_count = 1}, timestamp);
    }
}

void memory_flush(Source *source, const char *name, guint region, gint32 files, float locality)
{
    LOCK(source);
    Counters *counters = &table_named(source, name, NULL)->counters[region];
    counters->flushed = (Sizes){counters->size, 0, files, locality};
}

void memory_move_region(Source *source, const char *name, guint number, int server, gint64 time)
{
    LOCK(source);
    Table *table = table_named(source, name, NULL);
    g_autoptr(Regions) old = table->regions;
    g_autofree char *moved = server < 0 ? NULL : g_strdup_printf("rs%d", server + 1);
    table->regions = regions_new();
    for (guint i = 0; i < old->items->len; i++) {
        const Region *was = regions_at(old, i);
        const char *holder = i == number ? moved : was->server;
        regions_add(table->regions, was->start, was->end, holder ? bytes_of(holder) : BYTES_NONE,
                    bytes_of(was->name));
        Region *region = &g_array_index(table->regions->items, Region, i);
        region->is_closed = !holder;
        region->changed = i == number ? time : was->changed;
    }
}

void memory_disable(Source *source, const char *name)
{
    LOCK(source);
    Table *table = table_named(source, name, NULL);
    table->is_disabled = TRUE;
    for (guint i = 0; i < table->regions->items->len; i++)
        memory_move_region(source, name, i, MEMORY_NO_SERVER, 0);
}

void memory_stop_compactions(Source *source, const char *name)
{
    LOCK(source);
    table_named(source, name, NULL)->has_no_compactions = TRUE;
}
