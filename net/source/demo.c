#include "net/source/demo.h"

#include "keys/analysis/generator.h"
#include "keys/catalog.h"
#include "keys/language/encode.h"

#define TABLE "calls"
#define PHONE "13112341234"

/* December 2018 to January 2020, at +08:00. */
static const GeneratorOptions TRAFFIC = {
    .seed = 2019,
    .phones = 120,
    .calls = 4000,
    .period = {1543593600000, 1580486399999},
    .heavy_phone = PHONE,
    .heavy_share = 0.075,
};

/* The calls that the manual speaks of: 2018-12-12 12:12:21 and 2019-02-13 12:12:12. */
static const PhoneCall EXAMPLES[] = {
    {PHONE, "18998769876", 1544587941000, 568},
    {PHONE, "18998769876", 1550031132000, 568},
};

typedef struct {
    Source source;
    Page *rows; /* the whole table, in key order */
    GArray *splits;
} Demo;

static gboolean check_table(const Source *source, const char *table, GError **error)
{
    return g_str_equal(table, TABLE) || source_fail_no_table(source, table, error);
}

static GPtrArray *list_tables(Source *source G_GNUC_UNUSED, GCancellable *cancellable G_GNUC_UNUSED,
                              GError **error G_GNUC_UNUSED)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(names, g_strdup(TABLE));
    return names;
}

static TableInfo *describe(Source *source, const char *table,
                           GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
    if (!check_table(source, table, error))
        return NULL;
    TableInfo *info = table_info_new();
    info->enabled = TRUE;
    table_info_add_family(info, bytes_of("f"), FAMILY_TTL_FOREVER, 1);
    return info;
}

static Regions *list_regions(Source *source, const char *table,
                             GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
    if (!check_table(source, table, error))
        return NULL;
    const GArray *splits = ((Demo *)source)->splits;
    Regions *regions = regions_new();
    for (guint i = 0; i <= splits->len; i++) {
        Bytes start = i ? g_array_index(splits, Bytes, i - 1) : bytes_of("");
        Bytes end = i < splits->len ? g_array_index(splits, Bytes, i) : BYTES_NONE;
        g_autofree char *server = g_strdup_printf("rs%u", i % 4 + 1);
        g_autofree char *name =
            g_strdup_printf(TABLE ",%s,%" G_GINT64_FORMAT, start.data, TRAFFIC.period.first);
        g_autofree char *encoded = g_compute_checksum_for_string(G_CHECKSUM_MD5, name, -1);
        g_autofree char *full_name = g_strdup_printf("%s.%s.", name, encoded);
        regions_add(regions, start, end, bytes_of(server), bytes_of(full_name));
    }
    return regions;
}

/* The index of the first row at or after `key`. */
static guint seek(const Page *table, Bytes key)
{
    guint low = 0;
    guint high = table->rows->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (bytes_compare(page_row(table, middle)->key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static gboolean selects(const Scan *scan, const Cell *cell)
{
    gboolean listed = !scan->columns;
    for (guint i = 0; !listed && i < scan->columns->len; i++)
        listed = bytes_equal(g_array_index(scan->columns, Bytes, i), cell->column);
    return listed && bytes_has_prefix(bytes_skip(cell->column, cell_family(cell).length + 1),
                                      scan->column_prefix);
}

/* As in HBase, a row with no selected cell is not returned. */
static void copy_row(const Row *row, const Scan *scan, Page *page)
{
    gboolean any = FALSE;
    for (guint i = 0; i < row->cell_count; i++) {
        const Cell *cell = &row->cells[i];
        if (!selects(scan, cell))
            continue;
        any = TRUE;
        if (!scan->keys_only)
            page_add_cell(page, (Cell){page_keep(page, cell->column), page_keep(page, cell->value),
                                       cell->timestamp});
    }
    if (any)
        page_add_row(page, page_keep(page, row->key));
}

static Page *fetch(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                   GError **error)
{
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !check_table(source, scan->table, error))
        return NULL;
    const Page *table = ((Demo *)source)->rows;
    guint first = seek(table, scan->start);
    guint end = scan->stop.length ? seek(table, scan->stop) : table->rows->len;
    Page *page = page_new();
    while (first < end && page->rows->len < rows)
        copy_row(page_row(table, scan->reversed ? --end : first++), scan, page);
    page->more = first < end;
    page_seal(page);
    return page;
}

static Page *get(Source *source, const char *table, Bytes key, GCancellable *cancellable,
                 GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    Scan scan = {.table = table, .start = key, .stop = bytes_join(arena, key, (Bytes){"", 1})};
    return fetch(source, &scan, 1, cancellable, error);
}

static void clear(Source *source)
{
    Demo *demo = (Demo *)source;
    page_free(demo->rows);
    g_clear_pointer(&demo->splits, g_array_unref);
}

static const SourceOps DEMO_OPS = {
    .tables = list_tables,
    .describe = describe,
    .regions = list_regions,
    .fetch = fetch,
    .get = get,
    .clear = clear,
};

/* Writes the caller's row and the callee's through the scheme, as a real writer would. */
static gboolean store(Page *table, const Scheme *scheme, const PhoneCall *call, GError **error)
{
    Record record = {0};
    record_set(&record, scheme->mirror.a, value_text(bytes_of(call->caller)));
    record_set(&record, scheme->mirror.b, value_text(bytes_of(call->callee)));
    record_set(&record, scheme->time_field, value_number(call->time));
    record_set(&record, scheme->duration_field, value_number(call->seconds));
    for (gboolean as_given = FALSE; as_given <= TRUE; as_given++) {
        Record side = encode_side(scheme, &record, as_given);
        guint first = table->cells->len;
        g_autoptr(GArray) keys = encode_keys(scheme, &side, table->arena, error);
        if (!keys || !encode_cells(scheme, &side, table->arena, table->cells, error))
            return FALSE;
        for (guint i = first; i < table->cells->len; i++)
            g_array_index(table->cells, Cell, i).timestamp = call->time + call->seconds * 1000;
        page_add_row(table, g_array_index(keys, EncodedKey, 0).key);
    }
    return TRUE;
}

static gboolean fill(Demo *demo, GError **error)
{
    g_autoptr(Scheme) scheme = catalog_load(CATALOG_DEFAULT, NULL, error);
    demo->splits = scheme ? encode_splits(scheme, demo->rows->arena, error) : NULL;
    if (!demo->splits)
        return FALSE;
    g_autoptr(Generator) generator = generator_new(&TRAFFIC);
    for (PhoneCall call; generator_next(generator, &call);)
        if (!store(demo->rows, scheme, &call, error))
            return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(EXAMPLES); i++)
        if (!store(demo->rows, scheme, &EXAMPLES[i], error))
            return FALSE;
    page_seal(demo->rows);
    g_array_sort(demo->rows->rows, bytes_compare_at);
    return TRUE;
}

Source *demo_open(GError **error)
{
    Demo *demo = g_atomic_rc_box_new0(Demo);
    g_autoptr(Source) source = &demo->source;
    *source = (Source){.ops = &DEMO_OPS, .label = "demo", .mode = "made-up data", .is_demo = TRUE};
    demo->rows = page_new();
    return fill(demo, error) ? g_steal_pointer(&source) : NULL;
}
