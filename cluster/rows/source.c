#include "cluster/rows/source.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "cluster/rows/unopened.h"

/* A region that moves or splits is closed for a moment, and an unassigned one for longer. */
#define UNASSIGNED_SECONDS 3.0
#define LISTING_PAUSE_SECONDS 0.25
#define FIRST_TRY_SECONDS 2.0
#define RECENT_SECONDS 2.0

Source *source_new(gsize size, const SourceOps *ops)
{
    Source *source = g_atomic_rc_box_alloc0(size);
    source->ops = ops;

    source->own_reads = own_reads_new();
    source->known_tables = known_tables_new();
    source->throttle = throttle_new(0);
    return source;
}

gboolean source_can(const Source *source, ScanAbility ability)
{
    return source->reader && (source->reader->abilities & ability) != 0;
}

const char *source_service(const Source *source)
{
    return source->reader ? source->reader->service : NULL;
}

static gboolean need_reader(const Source *source, GError **error)
{
    return source->reader || user_fail(error, "%s", source->hints.why_no_rows);
}

static gboolean need_writer(const Source *source, GError **error)
{
    return source->writer || user_fail(error, "a %s cannot be written to", source->label);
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
    g_clear_pointer(&source->hints.scheme, scheme_unref);
    own_reads_free(source->own_reads);
    known_tables_free(source->known_tables);
    throttle_free(source->throttle);
}

void source_unref(Source *source)
{
    g_atomic_rc_box_release_full(source, clear);
}

gboolean source_fail_no_table(const Source *source, const char *table, GError **error)
{
    return cluster_fail(error, ERROR_NO_TABLE,
                        "%s has no table '%s'; `rowscope tables` lists its tables", source->label,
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
    TableInfo *info = source->ops->describe(source, table, cancellable, error);
    if (info)
        known_tables_set_info(source->known_tables, table, info);
    return info;
}

TableInfo *source_describe(Source *source, const char *table, GCancellable *cancellable,
                           GError **error)
{
    g_autoptr(TableInfo) info = source_describe_even_if_disabled(source, table, cancellable, error);
    if (!info || info->enabled)
        return g_steal_pointer(&info);
    cluster_fail(error, ERROR_DISABLED,
                 "the table '%s' is disabled; to use it, run `enable '%s'` in hbase shell", table,
                 table);
    return NULL;
}

TableInfo *source_describe_recent(Source *source, const char *table, GCancellable *cancellable,
                                  GError **error)
{
    g_autoptr(TableInfo) info =
        known_tables_info(source->known_tables, table, seconds_from_now(-RECENT_SECONDS));
    return info && info->enabled ? g_steal_pointer(&info)
                                 : source_describe(source, table, cancellable, error);
}

gboolean source_may_have_mob(Source *source, const char *table, GCancellable *cancellable)
{
    g_autoptr(TableInfo) info = known_tables_info(source->known_tables, table, G_MININT64);
    if (!info)
        info = source_describe(source, table, cancellable, NULL);
    gboolean may = !info || info->families->len == 0;
    for (guint i = 0; !may && i < info->families->len; i++)
        may = g_array_index(info->families, Family, i).may_be_mob;
    return may;
}

Regions *source_regions(Source *source, const char *table, GCancellable *cancellable,
                        GError **error)
{
    g_autoptr(Regions) regions = source->ops->regions(source, table, cancellable, error);
    if (regions && regions->items->len == 0) {
        source_fail_no_table(source, table, error);
        return NULL;
    }
    if (regions) {
        own_reads_set_regions(source->own_reads, table, regions);
        known_tables_set_regions(source->known_tables, table, regions);
    }
    return g_steal_pointer(&regions);
}

/* Sets `error` only if the table is missing or disabled. */
static gboolean check_table_state(Source *source, const char *table, GCancellable *cancellable,
                                  GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(TableInfo) info = source_describe(source, table, cancellable, &cause);
    if (info || !(error_is(cause, ERROR_NO_TABLE) || error_is(cause, ERROR_DISABLED)))
        return TRUE;
    return call_succeeded(&cause, error);
}

/* For a server that may have stopped answering. NULL if it does not answer soon. */
static Regions *list_briefly(Source *source, const char *table, GCancellable *cancellable)
{
    g_auto(ChildCancellable) brief =
        child_cancellable_until(cancellable, seconds_from_now(FIRST_TRY_SECONDS));
    return source_regions(source, table, brief.own, NULL);
}

static gboolean may_be_unopened(const GError *failure)
{
    return error_is(failure, ERROR_UNAVAILABLE) || error_is(failure, ERROR_TIMED_OUT);
}

/* HBase's message for a missing or disabled table varies, and may be only the table's name. For a
 * region that is not open, a gateway gives none. So after a failure, this asks for their states. */
static void explain(Source *source, const Wanted *wanted, GError *failure,
                    GCancellable *cancellable, GError **error)
{
    g_autoptr(Regions) regions =
        may_be_unopened(failure) ? list_briefly(source, wanted->table, cancellable) : NULL;
    const Region *region = unopened_find(regions, wanted);
    if ((region || error_is_refusal(failure) || error_is(failure, ERROR_UNAVAILABLE)) &&
        !check_table_state(source, wanted->table, cancellable, error)) {
        g_error_free(failure);
        return;
    }
    g_autofree char *unopened = region ? unopened_describe(region, wanted->table) : NULL;
    if (unopened)
        error_advise(&failure, "%s", unopened);
    g_propagate_error(error, failure);
}

/* Fails if the request needs a region that has been closed since the table was first listed. One
 * that closes later is most likely on its way to another server, and the usual tries wait for it.
 */
static gboolean check_assigned(Source *source, const Wanted *wanted, GCancellable *cancellable,
                               GError **error)
{
    for (gboolean is_fresh = FALSE;; is_fresh = TRUE) {
        g_auto(KnownTable) known = known_tables_get(source->known_tables, wanted->table);
        const Region *region = unopened_find(known.closed, wanted);
        if (!region)
            return TRUE;
        if (!is_fresh && !check_table_state(source, wanted->table, cancellable, error))
            return FALSE;
        if (is_fresh && known.first_listed < seconds_from_now(-UNASSIGNED_SECONDS)) {
            g_autofree char *unopened = unopened_describe(region, wanted->table);
            return cluster_fail(error, ERROR_UNASSIGNED,
                                "%s; to open it, use `assign` in hbase shell", unopened);
        }
        gint64 next = seconds_from_now(is_fresh ? LISTING_PAUSE_SECONDS : 0);
        g_autoptr(Regions) regions = cancellable_sleep_until(cancellable, next, error)
                                         ? source_regions(source, wanted->table, cancellable, error)
                                         : NULL;
        if (!regions)
            return FALSE;
    }
}

gboolean source_check_scan(const Source *source, const Scan *scan, GError **error)
{
    if ((scan->filter.length || scan->typed_filter) && !source_can(source, SOURCE_RUNS_FILTERS))
        return user_fail(error, "--filter needs a real HBase, and this is %s", source->label);
    if (scan->raw && !source_can(source, SOURCE_SCANS_RAW))
        return user_fail(error, "--raw needs HBase's own RPC; connect with -c hbase+rpc://MASTER "
                                "or hbase+zk://HOST");
    if (scan->versions > 1 && source_service(source) && !source_can(source, SOURCE_SCANS_VERSIONS))
        return user_fail(error,
                         "a scan through %s gives only the newest version of each cell. Connect to "
                         "a Thrift2 gateway, or use `get` for all the versions of one row",
                         source_service(source));
    return TRUE;
}

static Page *fetch_counted(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                           GError **error)
{
    /* HBase would take equal bounds for a request for that row. */
    if (!scan_is_before_stop(scan, scan->start))
        return page_new();
    GError *failure = NULL;
    gboolean drops_rows = scan_skips_rows(scan);
    if (drops_rows)
        own_reads_begin_filter(source->own_reads, scan->table);
    Page *page = source->reader->fetch(source, scan, rows, cancellable, &failure);
    if (drops_rows)
        own_reads_end_filter(source->own_reads, scan->table);
    if (page) {
        own_reads_add_scan(source->own_reads, scan, page);
        throttle_count(source->throttle, page->rows->len);
    } else if (failure->domain == G_IO_ERROR || error_is(failure, ERROR_TIMED_OUT)) {
        own_reads_add_rows(source->own_reads, scan->table, scan->start, rows);
    }
    call_succeeded(&failure, error);
    return page;
}

/* A gateway's reversed scan leaves out its low end, so it is sent a lower one. If that lies in a
 * closed region, the row at the low end is read apart from the others. */
static Page *fetch_open(Source *source, const Scan *scan, guint rows, const Regions *closed,
                        GCancellable *cancellable, GError **error)
{
    if (!closed || !scan->reversed || scan->filter_needs.state != FILTER_HAS_NO_STATE ||
        scan->start.length == 0 ||
        !bytes_equal(regions_at(closed, regions_find(closed, scan->start))->end, scan->start))
        return fetch_counted(source, scan, rows, cancellable, error);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    Scan upper = *scan;
    Scan lowest = *scan;
    upper.start = lowest.stop = scan_next_key(scan, scan->start, arena);
    lowest.reversed = FALSE;
    g_autoptr(Page) page = fetch_counted(source, &upper, rows, cancellable, error);
    if (!page || page->more || !scan_is_before_stop(scan, scan->start))
        return g_steal_pointer(&page);
    g_autoptr(Page) last = fetch_counted(source, &lowest, 1, cancellable, error);
    if (!last)
        return NULL;
    Page *both = page_new();
    page_copy_rows(both, page);
    page_copy_rows(both, last);
    page_seal(both);
    return both;
}

/* The rows before a closed region can be read, and may be all that the caller wants. */
static Page *fetch_assigned(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                            GError **error)
{
    const Wanted wanted = {scan->table, .scan = scan};
    g_auto(KnownTable) known = known_tables_get(source->known_tables, scan->table);
    const Region *closed = unopened_find(known.closed, &wanted);
    Bytes edge = BYTES_NONE;
    if (closed)
        edge = scan->reversed ? closed->end : closed->start;
    if (edge.length) {
        Scan front = *scan;
        *(scan->reversed ? &front.start : &front.stop) = edge;
        g_autoptr(Page) page = fetch_open(source, &front, rows, known.closed, cancellable, error);
        if (page && page->rows->len && scan->filter_needs.state == FILTER_HAS_NO_STATE)
            page->more = TRUE;
        if (!page || page->more)
            return g_steal_pointer(&page);
    }
    return check_assigned(source, &wanted, cancellable, error)
               ? fetch_open(source, scan, rows, known.closed, cancellable, error)
               : NULL;
}

/* A lookup is quicker without the list of regions. So they are listed only if it is slow to answer,
 * which it is when its region is closed. */
static Page *fetch_unlisted(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                            GError **error)
{
    Scan brief = *scan;
    brief.first_timeout = FIRST_TRY_SECONDS;
    g_autoptr(GError) failure = NULL;
    Page *page = fetch_counted(source, &brief, rows, cancellable, &failure);
    if (!may_be_unopened(failure))
        return call_succeeded(&failure, error) ? page : NULL;
    g_autoptr(Regions) regions = list_briefly(source, scan->table, cancellable);
    if (!regions)
        known_tables_set_regions(source->known_tables, scan->table, NULL);
    return fetch_assigned(source, scan, rows, cancellable, error);
}

Page *source_fetch(Source *source, const Scan *scan, guint rows, GCancellable *cancellable,
                   GError **error)
{
    if (!source_check_scan(source, scan, error) || !need_reader(source, error) ||
        !throttle_wait(source->throttle, cancellable, error))
        return NULL;
    /* A filter with state cannot go on from every row, so the pager chooses the size. */
    if (scan->filter_needs.state == FILTER_HAS_NO_STATE)
        rows = throttle_portion(source->throttle, rows);
    g_auto(KnownTable) known = known_tables_get(source->known_tables, scan->table);
    GError *failure = NULL;
    Page *page = known.is_listed || source->reader->timeout <= 2 * FIRST_TRY_SECONDS
                     ? fetch_assigned(source, scan, rows, cancellable, &failure)
                     : fetch_unlisted(source, scan, rows, cancellable, &failure);
    if (!page)
        explain(source, &(Wanted){scan->table, .scan = scan}, failure, cancellable, error);
    return page;
}

gboolean source_lacks_family(Source *source, const char *table, const TableInfo *info, Bytes family,
                             GCancellable *cancellable)
{
    g_autofree char *name = escape(family, ESCAPE_VALUE);
    if (info->families->len || !source->reader)
        return info->families->len && !table_info_family(info, name);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Bytes));
    const Scan first_key = {table, .stop = {"\0", 2}, .keys_only = TRUE,
                            .columns = g_array_append_val(columns, family)};
    g_autoptr(GError) failure = NULL;
    g_autoptr(Page) page = source_fetch(source, &first_key, 1, cancellable, &failure);
    return !page && error_is(failure, ERROR_NO_FAMILY);
}

/* Gets the rows into `found`, or puts them if that is NULL. */
static gboolean send_rows(Source *source, const char *table, const Page *rows, Page *found,
                          GCancellable *cancellable, GError **error)
{
    if (!found)
        return source->writer->put(source, table, rows, cancellable, error);
    g_autoptr(Page) page = source->reader->get(source, table, rows, cancellable, error);
    if (!page)
        return FALSE;
    if (rows->most_bytes && found->size + page->size > rows->most_bytes)
        return cluster_fail(error, ERROR_TOO_LARGE, "the rows are larger than the limit of %s",
                            format_size((gint64)rows->most_bytes).text);
    page_copy_rows(found, page);
    return TRUE;
}

/* The same, in parts that a quota would allow. */
static gboolean send_in_parts(Source *source, const char *table, const Page *rows, Page *found,
                              GCancellable *cancellable, GError **error)
{
    const Wanted wanted = {table, .keys = rows};
    if (!check_assigned(source, &wanted, cancellable, error) ||
        (!rows->is_counted && !throttle_wait(source->throttle, cancellable, error)))
        return FALSE;
    throttle_count(source->throttle, rows->is_counted ? 0 : rows->rows->len);
    g_auto(KnownTable) known = known_tables_get(source->known_tables, table);
    CallWindow *window = found ? known.gets : known.puts;
    GError *failure = NULL;
    for (guint next = 0, count; !failure && next < rows->rows->len;) {
        if (!(count = call_window_take(window, rows->rows->len - next, cancellable, error)))
            return FALSE;
        g_autoptr(GArray) part = g_array_sized_new(FALSE, FALSE, sizeof(Row), count);
        g_array_append_vals(part, page_row(rows, next), count);
        Page page = *rows;
        page.rows = part;
        guint done = send_rows(source, table, &page, found, cancellable, &failure) ? count : 0;
        /* Before HBase 2.6, a quota of bytes can refuse many gets that would use none of it. */
        if (found && count > 1 && error_is(failure, ERROR_TIMED_OUT)) {
            g_clear_error(&failure);
            call_window_shrink(window, count);
        }
        call_window_return(window, count, done);
        next += done;
    }
    if (!failure)
        return TRUE;
    explain(source, &wanted, failure, cancellable, error);
    return FALSE;
}

Page *source_get(Source *source, const char *table, const Page *keys, GCancellable *cancellable,
                 GError **error)
{
    g_autoptr(Page) page = page_new();
    if (!need_reader(source, error) ||
        !send_in_parts(source, table, keys, page, cancellable, error))
        return NULL;
    page_seal(page);
    own_reads_add_page(source->own_reads, table, page);
    return g_steal_pointer(&page);
}

Page *source_versions(Source *source, const char *table, const Row *row, GCancellable *cancellable,
                      GError **error)
{
    return need_reader(source, error)
               ? source->reader->versions(source, table, row, cancellable, error)
               : NULL;
}

gboolean source_put(Source *source, const char *table, const Page *rows, GCancellable *cancellable,
                    GError **error)
{
    if (!need_writer(source, error))
        return FALSE;
    if (rows->keeps_timestamps && source->writer->why_no_timestamps)
        return user_fail(error, "%s", source->writer->why_no_timestamps);
    return send_in_parts(source, table, rows, NULL, cancellable, error);
}

gboolean source_create(Source *source, const char *table, const TableInfo *info,
                       const GArray *splits, GCancellable *cancellable, GError **error)
{
    if (!need_writer(source, error))
        return FALSE;
    if (splits->len && source->writer->why_no_splits)
        return cluster_fail(error, ERROR_UNKNOWN_METHOD, "%s", source->writer->why_no_splits);
    if (info->settings->len && source->writer->why_no_settings)
        return cluster_fail(error, ERROR_UNKNOWN_METHOD, "%s", source->writer->why_no_settings);
    return source->writer->create(source, table, info, splits, cancellable, error);
}
