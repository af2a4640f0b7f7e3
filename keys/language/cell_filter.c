#include "keys/language/cell_filter.h"

#include "keys/filter_text.h"
#include "keys/row.h"

/* In place of a value that is in a MOB file, a filter sees its length and the file's name. */
#define MOB_REFERENCE ".{1,4}[0-9a-f]{72}"

CellFilter cell_filter_new(void)
{
    return (CellFilter){.patterns = g_string_new(NULL)};
}

void cell_filter_clear(CellFilter *filter)
{
    g_string_free(filter->patterns, TRUE);
}

BytePattern cell_filter_add_pattern(CellFilter *filter)
{
    return (BytePattern){g_string_append_c(filter->patterns, '|'), 0};
}

guint ranges_of_numbers(gint64 low, gint64 high, gsize width, gboolean or_unsigned,
                        GStringChunk *arena, ByteRange *ranges)
{
    gint64 greatest = G_MAXINT64 >> (64 - 8 * width);
    const gint64 ends[2][2] = {
        {MAX(low, 0), MIN(high, or_unsigned && width < 8 ? 2 * greatest + 1 : greatest)},
        {MAX(low, -greatest - 1), MIN(high, -1)},
    };
    guint count = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++)
        if (ends[i][0] <= ends[i][1])
            ranges[count++] = (ByteRange){bytes_of_number(arena, (guint64)ends[i][0], width),
                                          bytes_of_number(arena, (guint64)ends[i][1], width)};
    return count;
}

static void append_test(const CellFilter *filter, Bytes column, const char *sign,
                        const char *comparator, Bytes value, GString *out)
{
    Bytes family = cell_family(&(Cell){.column = column});
    filter_append_text(g_string_append(out, "SingleColumnValueFilter("), "", family);
    filter_append_text(g_string_append_c(out, ','), "", bytes_skip(column, family.length + 1));
    g_string_append_printf(out, ",%s,", sign);
    filter_append_text(out, comparator, value);
    g_string_append_printf(out, ",%s,true)", filter->passes_missing ? "false" : "true");
}

static void append_range(const CellFilter *filter, Bytes column, ByteRange range, GString *out)
{
    gboolean is_one = range.first.data && range.last.data && !filter->excludes_last &&
                      bytes_equal(range.first, range.last);
    append_test(filter, column, is_one ? "=" : ">=", "binary:", range.first, out);
    if (range.last.data && !is_one)
        append_test(filter, column, filter->excludes_last ? "<" : "<=", "binary:", range.last,
                    g_string_append(out, " AND "));
}

void cell_filter_append(const CellFilter *filter, Bytes column, GString *out)
{
    g_string_append(out, out->len ? " AND (" : "(");
    for (guint i = 0; i < filter->range_count; i++) {
        append_range(filter, column, filter->ranges[i], out);
        g_string_append(out, " OR ");
    }
    g_autofree char *pattern =
        g_strconcat("(?s)\\A(?:" MOB_REFERENCE, filter->patterns->str, ")", NULL);
    append_test(filter, column, "=", "regexstring:", bytes_of(pattern), out);
    g_string_append_c(out, ')');
}
