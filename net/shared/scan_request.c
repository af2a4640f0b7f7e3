#include "net/shared/scan_request.h"

#include "keys/filter_text.h"

static GString *begin_operand(GString *filter)
{
    return g_string_append(filter, filter->len ? " AND " : "");
}

GString *scan_request_filter(const Scan *scan)
{
    GString *filter = g_string_new(NULL);
    if (scan->filter.length) {
        Bytes in_reverse = scan->filter_needs.in_reverse;
        bytes_append(g_string_append_c(filter, '('),
                     scan->reversed && in_reverse.length ? in_reverse : scan->filter);
        g_string_append_c(filter, ')');
    }
    if (scan->column_prefix.length) {
        g_string_append(begin_operand(filter), "ColumnPrefixFilter(");
        filter_append_text(filter, "", scan->column_prefix);
        g_string_append_c(filter, ')');
    }
    /* Keeping only the first cell would hide the others from the filters before it. */
    if (scan->keys_only && filter->len == 0)
        g_string_append(filter, "FirstKeyOnlyFilter()");
    if (scan->keys_only || scan->lengths_only)
        g_string_append(begin_operand(filter),
                        scan->keys_only ? "KeyOnlyFilter()" : "KeyOnlyFilter(true)");
    return filter;
}

gboolean scan_request_is_met(const Scan *scan, const Page *page)
{
    for (guint i = 1; i < page->rows->len; i++) {
        int order = scan_compare_keys(scan, page_row(page, i - 1)->key, page_row(page, i)->key);
        if (order ? (order > 0) != scan->reversed : !scan->batch)
            return FALSE;
    }
    return page->rows->len == 0 || (scan_holds(scan, page_row(page, 0)->key) &&
                                    scan_holds(scan, page_row(page, page->rows->len - 1)->key));
}

GArray *scan_request_attributes(const Scan *scan)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(ScanAttribute));
    if (scan->raw || scan->with_hidden)
        g_array_append_vals(all, &(ScanAttribute){"_raw_", SCAN_ATTRIBUTE_TRUE}, 1);
    if (scan->mob_references)
        g_array_append_vals(all, &(ScanAttribute){"hbase.mob.scan.raw", SCAN_ATTRIBUTE_TRUE}, 1);
    for (const ScanAttribute *own = scan->attributes; own && own->name; own++)
        g_array_append_vals(all, own, 1);
    return all;
}
