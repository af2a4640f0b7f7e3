/* Guesses a scheme's columns from a few rows. */
#include <string.h>

#include "keys/detect/detect.h"

enum {
    MAX_COLUMNS = 12,
    MAX_NAME = 30
};

typedef struct {
    guint rows, numbers, mobiles, binary;
    gsize padded; /* the width of a number with a leading zero */
    gsize longest;
} Looks;

static Looks look_at(const GArray *rows, Bytes column)
{
    Looks looks = {0};
    for (guint i = 0; i < rows->len; i++) {
        const Cell *cell = row_cell(&g_array_index(rows, Row, i), column);
        Bytes value = cell ? cell->value : BYTES_NONE;
        gboolean is_number = bytes_to_number(value, &(gint64){0});
        looks.rows += cell != NULL;
        looks.numbers += is_number ? 1 : 0;
        looks.mobiles += is_number && value.length == 11;
        looks.binary += (value.length == 4 || value.length == 8) && *value.data == 0;
        looks.padded =
            is_number && value.length > 1 && *value.data == '0' ? value.length : looks.padded;
        looks.longest = MAX(looks.longest, value.length);
    }
    return looks;
}

/* A name that the scheme does not have yet. The caller frees it. */
static char *name_for(const GString *text, Bytes qualifier)
{
    g_autofree char *spelled =
        g_strndup(qualifier.length ? qualifier.data : "", MIN(qualifier.length, MAX_NAME));
    GString *name = g_string_ascii_down(
        g_string_new(g_strcanon(spelled, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_')));
    g_string_prepend(name, g_ascii_isalpha(*name->str) ? "" : "c");
    for (;; g_string_append(name, "_cell")) {
        g_autofree char *declared = g_strdup_printf("  %s ", name->str);
        if (!strstr(text->str, declared))
            return g_string_free(name, FALSE);
    }
}

static void add_column(GString *text, const Cell *cell, const Looks *looks)
{
    g_autofree char *name = name_for(text, bytes_skip(cell->column, cell_family(cell).length + 1));
    gboolean is_phone = looks->numbers == looks->rows && looks->mobiles * 2 > looks->rows;
    gboolean is_int = !is_phone && (looks->numbers == looks->rows || looks->binary == looks->rows);
    g_string_append_printf(text, "field  %s %s\ncolumn ", name,
                           is_phone ? "phone"
                           : is_int ? "int"
                                    : "text");
    for (gsize i = 0; i < cell->column.length; i++)
        g_string_append_printf(text,
                               g_ascii_isgraph(cell->column.data[i]) &&
                                       !strchr("{}\\", cell->column.data[i])
                                   ? "%c"
                                   : "\\x%02X",
                               (guint8)cell->column.data[i]);
    if (is_int && looks->binary)
        g_string_append_printf(text, " {be(%s,%zu)}\n", name, MIN(looks->longest, 8));
    else if (is_int)
        g_string_append_printf(text, looks->padded ? " {dec(%s,%zu)}\n" : " {dec(%s)}\n", name,
                               MIN(looks->padded, 64));
    else
        g_string_append_printf(text, " {%s}\n", name);
    if (is_int &&
        g_strv_contains((const char *const[]){"dur", "duration", "seconds", NULL}, name) &&
        !strstr(text->str, "\nduration "))
        g_string_append_printf(
            text, "# Assumed: that this is a call's length in seconds.\nduration %s\n", name);
}

void detect_add_columns(Detection *detection, const GArray *rows)
{
    const Row *example = rows->len ? &g_array_index(rows, Row, 0) : &(Row){0};
    g_autoptr(GString) text = g_string_new(detection->text->str);
    g_string_append_printf(text, "# Assumed: the types of the columns, from %u rows.\n", rows->len);
    guint added = 0;
    for (guint i = 0; i < example->cell_count && added < MAX_COLUMNS; i++) {
        Looks looks = look_at(rows, example->cells[i].column);
        if (looks.rows * 2 > rows->len) {
            add_column(text, &example->cells[i], &looks);
            added++;
        }
    }
    g_autoptr(Scheme) scheme =
        added ? scheme_parse("detected", bytes_of_string(text), NULL, NULL) : NULL;
    if (scheme)
        g_string_assign(detection->text, text->str);
}
