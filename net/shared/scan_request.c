#include "net/shared/scan_request.h"

static Filter *add_call(Filter *all, const char *name)
{
    Filter *call = filter_new_call(bytes_of(name));
    g_ptr_array_add(all->operands, call);
    return call;
}

Filter *scan_request_filter(const Scan *scan)
{
    Filter *all = filter_new(FILTER_AND);
    Filter *in_reverse = scan->reversed ? scan->filter_needs.in_reverse : NULL;
    if (scan->filter.length)
        g_ptr_array_add(all->operands, filter_parse_raw(scan->filter));
    if (scan->typed_filter)
        g_ptr_array_add(all->operands, filter_ref(in_reverse ? in_reverse : scan->typed_filter));
    if (scan->column_prefix.length)
        filter_add_argument(add_call(all, "ColumnPrefixFilter"), scan->column_prefix, TRUE);
    /* Keeping only the first cell would hide the others from the filters before it. */
    if (scan->keys_only && all->operands->len == 0)
        add_call(all, "FirstKeyOnlyFilter");
    if (scan->keys_only)
        add_call(all, "KeyOnlyFilter");
    else if (scan->lengths_only)
        filter_add_argument(add_call(all, "KeyOnlyFilter"), bytes_of("true"), FALSE);
    if (all->operands->len == 0)
        g_clear_pointer(&all, filter_unref);
    return all;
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
