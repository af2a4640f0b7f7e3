#include "keys/language/row_filter.h"

#include "keys/language/evaluate.h"
#include "keys/language/expr/shape.h"

static void append_byte(GString *out, char byte)
{
    if (g_ascii_isalnum(byte))
        g_string_append_c(out, byte);
    else
        g_string_append_printf(out, "\\x%02X", byte);
}

/* The texts as long as `edge` that sort at or above it, or else at or below it. */
static void append_beyond(GString *out, Bytes edge, gboolean above)
{
    g_string_append(out, "(?:");
    for (gsize kept = 0; kept <= edge.length; kept++) {
        for (gsize i = 0; i < kept; i++)
            append_byte(out, edge.data[i]);
        if (kept < edge.length) {
            g_string_append(out, above ? "[^\\x00-" : "[^");
            append_byte(out, edge.data[kept]);
            g_string_append_printf(out, "%s].{%zu}|", above ? "" : "-\\x7F",
                                   edge.length - kept - 1);
        }
    }
    g_string_append_c(out, ')');
}

static void append_between(GString *out, Bytes first, Bytes last)
{
    gsize common = bytes_common_length(first, last);
    for (gsize i = 0; i < common; i++)
        append_byte(out, first.data[i]);
    if (common == first.length)
        return;
    append_byte(g_string_append(out, "(?:"), first.data[common]);
    append_beyond(out, bytes_skip(first, common + 1), TRUE);
    append_byte(g_string_append_c(out, '|'), last.data[common]);
    append_beyond(out, bytes_skip(last, common + 1), FALSE);
    if (last.data[common] - first.data[common] > 1) {
        append_byte(g_string_append(out, "|["), (char)(first.data[common] + 1));
        append_byte(g_string_append_c(out, '-'), (char)(last.data[common] - 1));
        g_string_append_printf(out, "].{%zu}", first.length - common - 1);
    }
    g_string_append_c(out, ')');
}

/* The server reads a key as UTF-8, so only ASCII bytes are sure to stay as they are. */
static gboolean is_ascii(const Expr *segment, const Value *value)
{
    if (!value_is_exact(value))
        return value->bounded && value->first.length <= 32 && shape_is_below(&segment->shape, 0x7F);
    for (gsize i = 0; i < value->first.length; i++)
        if ((guint8)value->first.data[i] >= 0x7F)
            return FALSE;
    return TRUE;
}

char *row_filter_for(const Scheme *scheme, const Record *query)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    g_autoptr(GString) filter = g_string_new("RowFilter(=,'regexstring:(?s)^");
    gboolean narrows = FALSE;
    for (guint i = 0; i < scheme->segment_count; i++) {
        const Expr *segment = scheme->segments[i];
        Value value = evaluate_for(scheme, query, segment, arena);
        gboolean asked =
            (segment->fields & query->known) && (segment->reversible || value_is_exact(&value));
        if ((asked || expr_is_constant(segment)) && is_ascii(segment, &value)) {
            append_between(filter, value.first, value.last);
            narrows |= asked;
        } else if (!g_str_has_suffix(filter->str, ".*")) {
            g_string_append(filter, ".*");
        }
    }
    return narrows ? g_strconcat(filter->str, "\\z')", NULL) : NULL;
}
