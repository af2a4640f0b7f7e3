#include "jobs/input/aligned.h"

#include <string.h>

#include "base/error.h"

#define GAP "  "

/* Where the text after the next gap begins, or NULL. */
static const char *after_gap(const char *text)
{
    const char *gap = strstr(text, GAP);
    const char *next = gap ? gap + strspn(gap, " \r\n") : "";
    return *next ? next : NULL;
}

gboolean aligned_read_header(const char *line, Alignment *alignment)
{
    const char *title = line + strspn(line, " ");
    if (!g_str_has_prefix(title + strspn(title, G_CSET_A_2_Z "_"), GAP))
        return FALSE;
    for (alignment->count = 0; title && alignment->count < ALIGNED_MAX_COLUMNS;
         title = after_gap(title))
        alignment->starts[alignment->count++] = (guint)(title - line);
    alignment->starts[0] = 0;
    return !title && alignment->count > 1;
}

/* A cell that is wider than its column moves the rest of its line, and so does a wide character. */
static gboolean is_under_titles(const Alignment *alignment, const char *line, gsize length)
{
    for (guint i = 1; i < alignment->count && alignment->starts[i] < length + strlen(GAP); i++)
        if (!g_str_has_prefix(line + alignment->starts[i] - strlen(GAP), GAP))
            return FALSE;
    return g_str_is_ascii(line);
}

static void add_cell(GArray *items, GStringChunk *arena, Bytes text)
{
    char *copy = g_string_chunk_insert_len(arena, text.data, (gssize)text.length);
    Bytes cell = bytes_of(g_strstrip(copy));
    g_array_append_val(items, cell);
}

gboolean aligned_split(const Alignment *alignment, Bytes line, GStringChunk *arena, GArray *items,
                       GError **error)
{
    g_autofree char *text = bytes_to_text(line);
    Bytes whole = bytes_of(text);
    if (whole.length < line.length)
        return user_fail(error, "it has a zero byte");
    if (is_under_titles(alignment, text, whole.length)) {
        for (guint i = 0; i < alignment->count; i++) {
            gsize end = i + 1 < alignment->count ? alignment->starts[i + 1] : whole.length;
            add_cell(items, arena, bytes_skip(bytes_head(whole, end), alignment->starts[i]));
        }
        return TRUE;
    }
    for (const char *cell = text + strspn(text, " "); cell;) {
        const char *next = after_gap(cell);
        add_cell(items, arena, next ? (Bytes){cell, (gsize)(next - cell)} : bytes_of(cell));
        cell = next;
    }
    return items->len == alignment->count ||
           user_fail(error, "it is not clear where its columns begin; make the file with -f csv");
}
