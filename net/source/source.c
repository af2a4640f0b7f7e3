#include "net/source/source.h"

#include "base/error.h"
#include "base/escape.h"
#include "net/error.h"

Source *source_new(gsize size, const SourceOps *ops)
{
    Source *source = g_atomic_rc_box_alloc0(size);
    source->ops = ops;
    source->puts = (PutPlan){900 << 10, 4}; /* a gateway takes such a page in one call */
    source->own_reads = own_reads_new();
    source->throttle = throttle_new(0);
    return source;
}

gboolean source_can(const Source *source, SourceAbility ability)
{
    return (source->abilities & ability) != 0;
}

void source_set_rate(Source *source, guint64 rate)
{
    throttle_free(source->throttle);
    source->throttle = throttle_new(rate);
}

Source *source_ref(Source *source)
{
    return g_atomic_rc_box_acquire(source);
}

static void clear(gpointer data)
{
    Source *source = data;
    source->ops->clear(source);
    g_clear_pointer(&source->usual_scheme, scheme_unref);
    own_reads_free(source->own_reads);
    throttle_free(source->throttle);
}

void source_unref(Source *source)
{
    g_atomic_rc_box_release_full(source, clear);
}

gboolean source_fail_no_table(const Source *source, const char *table, GError **error)
{
    return net_fail(error, NET_ERROR_NO_TABLE,
                    "%s has no table '%s'; `rowscope tables` lists those it has", source->label,
                    table);
}

GPtrArray *source_tables(Source *source, GCancellable *cancellable, GError **error)
{
    GPtrArray *names = source->ops->tables(source, cancellable, error);
    if (names)
        g_ptr_array_sort(names, text_compare_at);
    return names;
}

TableInfo *source_describe_even_if_disabled(Source *source, const char *table,
                                            GCancellable *cancellable, GError **error)
{
    return source->ops->describe(source, table, cancellable, error);
}

TableInfo *source_describe(Source *source, const char *table, GCancellable *cancellable,
                           GError **error)
{
    g_autoptr(TableInfo) info = source_describe_even_if_disabled(source, table, cancellable, error);
    if (!info || info->enabled)
        return g_steal_pointer(&info);
    net_fail(error, NET_ERROR_DISABLED,
             "the table '%s' is disabled; `enable '%s'` in hbase shell brings it back", table,
             table);
    return NULL;
}

/* HBase's message for a missing or disabled table varies, and may be only the table's name. So
 * after a failure, this asks for the table's state. */
static void explain(Source *source, const char *table, GError *failure, GCancellable *cancellable,
                    GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (net_error_is_refusal(failure) || net_error_is(failure, NET_ERROR_UNAVAILABLE)) {
        TableInfo *info = source_describe(source, table, cancellable, &cause);
        g_clear_pointer(&info, table_info_free);
    }
    if (net_error_is(cause, NET_ERROR_NO_TABLE) || net_error_is(cause, NET_ERROR_DISABLED)) {
        g_error_free(failure);
        failure = g_steal_pointer(&cause);
    }
    g_propagate_error(error, failure);
}

Regions *source_regions(Source *source, const char *table, GCancellable *cancellable,
                        GError **error)
{
    g_autoptr(Regions) regions = source->ops->regions(source, table, cancellable, error);
    if (regions && regions->items->len == 0) {
        source_fail_no_table(source, table, error);
        return NULL;
    }
    if (regions)
        own_reads_set_regions(source->own_reads, table, regions);
    return g_steal_pointer(&regions);
}

gboolean source_check_scan(const Source *source, const Scan *scan, GError **error)
{
    if (scan->filter.length && !source_can(source, SOURCE_RUNS_FILTERS))
        return user_fail(error, "--filter needs a real HBase, and this is %s", source->label);
    if (scan->raw && !source_can(source, SOURCE_SCANS_RAW))
        return user_fail(error, "--raw needs HBase's own RPC; connect with -c hbase+rpc://MASTER "
                                "or hbase+zk://HOST");
    if (scan->versions > 1 && source->service && !source_can(source, SOURCE_SCANS_VERSIONS))
        return user_fail(error,
                         "a scan through %s gives only the newest version of each cell. Connect to "
                         "a Thrift2 gateway, or use `get` for all the versions of one row",
                         source->service);
    return TRUE;
}

Page *source_fetch(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                   GError **error)
{
    if (!source_check_scan(source, scan, error))
        return NULL;
    /* HBase would take equal bounds for a request for that row. */
    if (!scan_is_before_stop(scan, scan->start))
        return page_new();
    if (!throttle_wait(source->throttle, cancellable, error))
        return NULL;
    /* A filter with state cannot go on from every row, so the pager chooses the size. */
    if (scan->filter_needs.state == FILTER_HAS_NO_STATE)
        rows = throttle_portion(source->throttle, rows);
    GError *failure = NULL;
    gboolean drops_rows = scan_skips_rows(scan);
    if (drops_rows)
        own_reads_begin_filter(source->own_reads, scan->table);
    Page *page = source->ops->fetch(source, scan, rows, cancellable, &failure);
    if (drops_rows)
        own_reads_end_filter(source->own_reads, scan->table);
    if (page) {
        own_reads_add_scan(source->own_reads, scan, page);
        throttle_count(source->throttle, page->rows->len);
        return page;
    }
    if (failure->domain == G_IO_ERROR || net_error_is(failure, NET_ERROR_TIMED_OUT))
        own_reads_add_rows(source->own_reads, scan->table, scan->start, rows);
    explain(source, scan->table, failure, cancellable, error);
    return NULL;
}

gboolean source_lacks_family(Source *source, const char *table, const TableInfo *info, Bytes family,
                             GCancellable *cancellable)
{
    g_autofree char *name = escape(family, ESCAPE_VALUE);
    if (info->families->len || !source_can(source, SOURCE_HAS_ROWS))
        return info->families->len && !table_info_family(info, name);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Bytes));
    const Scan first_key = {table, .stop = {"\0", 2}, .keys_only = TRUE,
                            .columns = g_array_append_val(columns, family)};
    g_autoptr(GError) failure = NULL;
    g_autoptr(Page) page = source_fetch(source, &first_key, 1, cancellable, &failure);
    return !page && net_error_is(failure, NET_ERROR_NO_FAMILY);
}

Page *source_get(Source *source, const char *table, const Page *keys, GCancellable *cancellable,
                 GError **error)
{
    GError *failure = NULL;
    if (!throttle_wait(source->throttle, cancellable, error))
        return NULL;
    throttle_count(source->throttle, keys->rows->len);
    Page *page = source->ops->get(source, table, keys, cancellable, &failure);
    if (page)
        own_reads_add_page(source->own_reads, table, page);
    else
        explain(source, table, failure, cancellable, error);
    return page;
}

Page *source_versions(Source *source, const char *table, const Row *row, GCancellable *cancellable,
                      GError **error)
{
    if (source->ops->versions)
        return source->ops->versions(source, table, row, cancellable, error);
    Page *page = page_new();
    page_copy_row(page, row);
    page_seal(page);
    return page;
}

static gboolean check_writable(const Source *source, GError **error)
{
    return source->ops->put || user_fail(error, "a %s cannot be written to", source->label);
}

gboolean source_put(Source *source, const char *table, const Page *rows, GCancellable *cancellable,
                    GError **error)
{
    GError *failure = NULL;
    if (!check_writable(source, error) || !throttle_wait(source->throttle, cancellable, error))
        return FALSE;
    throttle_count(source->throttle, rows->rows->len);
    if (rows->rows->len == 0 || source->ops->put(source, table, rows, cancellable, &failure))
        return TRUE;
    explain(source, table, failure, cancellable, error);
    return FALSE;
}

gboolean source_create(Source *source, const char *table, const char *const *families,
                       const GArray *splits, GCancellable *cancellable, GError **error)
{
    if (splits->len && source->cannot_presplit)
        return net_fail(error, NET_ERROR_UNKNOWN_METHOD, "%s", source->cannot_presplit);
    return check_writable(source, error) &&
           source->ops->create(source, table, families, splits, cancellable, error);
}
