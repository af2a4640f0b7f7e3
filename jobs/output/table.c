/* Aligned columns, for people. The widths come from the first lines, so that the rest can stream.
 */
#include "base/escape.h"
#include "jobs/output/format.h"

enum {
    HELD_LINES = 400,
    HELD_BYTES = 1 << 20,
    MAX_WIDTH = 100, /* so that one long value does not widen every line */
};

typedef struct {
    int width;
    gboolean to_right;
} Alignment;

static void write_line(const Output *output, GStrv cells)
{
    g_autoptr(GString) line = g_string_sized_new(128);
    gsize end = 0; /* of the last text, so that the line does not end in spaces */
    for (guint i = 0; cells[i]; i++) {
        const Alignment *alignment = &g_array_index(output->alignments, Alignment, i);
        int padding = MAX(alignment->width - escape_width(cells[i]), 0);
        g_string_append(line, i ? "  " : "");
        for (int before = alignment->to_right ? padding : 0; before > 0; before--)
            g_string_append_c(line, ' ');
        g_string_append(line, cells[i]);
        end = *cells[i] ? line->len : end;
        for (int after = alignment->to_right ? 0 : padding; after > 0; after--)
            g_string_append_c(line, ' ');
    }
    g_string_append_c(g_string_truncate(line, end), '\n');
    (void)fwrite(line->str, 1, line->len, output->stream);
}

static void measure(const Output *output, GStrv cells)
{
    for (guint i = 0; cells[i]; i++) {
        Alignment *alignment = &g_array_index(output->alignments, Alignment, i);
        int width = escape_width(cells[i]);
        alignment->width = CLAMP(width, alignment->width, MAX_WIDTH);
    }
}

static void release(Output *output)
{
    if (!output->grid->heading.bare && !output->headless) {
        g_auto(GStrv) titles = g_new0(char *, output->alignments->len + 1);
        for (guint i = 0; i < output->alignments->len; i++)
            titles[i] = grid_heading_of(output->grid, i);
        measure(output, titles);
        write_line(output, titles);
    }
    for (guint i = 0; i < output->held->len; i++) {
        g_auto(GStrv) cells = g_ptr_array_index(output->held, i);
        write_line(output, cells);
    }
    g_clear_pointer(&output->held, g_ptr_array_unref);
    output->started = TRUE;
}

static void hold(Output *output, GStrv cells)
{
    measure(output, cells);
    for (guint i = 0; cells[i]; i++) {
        const GridColumn *column = grid_column(output->grid, i);
        g_array_index(output->alignments, Alignment, i).to_right |= column->is_number;
        output->held_bytes += column->text->len;
    }
    g_ptr_array_add(output->held, g_strdupv(cells));
    if (output->held->len == HELD_LINES || output->held_bytes > HELD_BYTES)
        release(output);
}

/* A space at either end of a key could not be told from the padding, nor the key "-" from no key.
 * And a list of keys that begin with a quote would be read back as CSV. */
static void make_key_plain(GString *key)
{
    if (g_str_has_suffix(key->str, " "))
        escape_append_byte(g_string_truncate(key, key->len - 1), ' ');
    if (*key->str == ' ' || *key->str == '"' || g_str_equal(key->str, "-")) {
        g_autofree char *first = g_strdup_printf("\\x%02X", *key->str);
        g_string_prepend(g_string_erase(key, 0, 1), first);
    }
}

static void write_row(Output *output, const Datum *data)
{
    static char unknown[] = "-";
    guint count = output->grid->columns->len;
    if (!output->alignments) {
        output->alignments = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Alignment)), count);
        output->held = g_ptr_array_new();
    }
    g_autofree char **cells = g_new0(char *, count + 1);
    for (guint line = 0; grid_fill(output->grid, data, line); line++) {
        for (guint i = 0; i < count; i++) {
            const GridColumn *column = grid_column(output->grid, i);
            if (column->is_key)
                make_key_plain(column->text);
            cells[i] = column->is_null ? unknown : column->text->str;
        }
        if (output->started && output->is_endless)
            measure(output, cells);
        if (output->started)
            write_line(output, cells);
        else
            hold(output, cells);
    }
}

static void end(Output *output, gboolean complete G_GNUC_UNUSED)
{
    if (output->held)
        release(output);
    if (output->is_endless)
        return;
    g_clear_pointer(&output->alignments, g_array_unref);
    output->started = FALSE;
    output->held_bytes = 0;
}

const Format TABLE_FORMAT = {GRID_LINE_PER_CELL, write_row, end};
