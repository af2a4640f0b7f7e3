#include "keys/values/guess.h"

#include "keys/values/text.h"

enum {
    MOST_CELLS = 1000, /* that are judged; they are taken evenly from a larger sample */
    MOST_UNPACKED = 4 << 20,
    CELLS_PER_MISFIT = 50, /* a real column has a few damaged cells */
    VALUES_PER_UNUSUAL = 10,
    SHORTEST_WORD = 5, /* more than the four bytes of a float */
};

static const Cell *cell_at(const GArray *cells, guint index)
{
    return &g_array_index(cells, Cell, index);
}

static int compare_values(gconstpointer a, gconstpointer b)
{
    return bytes_compare(((const Cell *)a)->value, ((const Cell *)b)->value);
}

/* A value that repeats is evidence only once: 0 fills many columns of every type. `cells` are
 * sorted by value. */
static gboolean fits(const BaseType *base, const GArray *cells)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GString) text = g_string_new(NULL);
    guint misfits = 0;
    guint values = 0;
    guint unusual = 0;
    int total = 0;
    int evidence = EVIDENCE_NONE;
    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = cell_at(cells, i);
        if (i == 0 || compare_values(cell - 1, cell) != 0) {
            evidence = base_type_recognize(base, cell);
            if (evidence != EVIDENCE_AGAINST &&
                cell_type_decode((CellType){base, NULL}, cell->value, utc,
                                 g_string_truncate(text, 0)) == TYPED_MISFIT)
                evidence = EVIDENCE_AGAINST;
            values++;
            unusual += evidence == EVIDENCE_NONE;
            total += MAX(evidence, 0);
        }
        misfits += evidence == EVIDENCE_AGAINST;
        if (misfits * CELLS_PER_MISFIT > cells->len || unusual * VALUES_PER_UNUSUAL > cells->len)
            return FALSE;
    }
    return total >= EVIDENCE_ENOUGH && unusual * VALUES_PER_UNUSUAL <= values;
}

/* Whether half of the bytes are in runs of printable ASCII. Hex would hide the words in a
 * serialized object, or in text of another encoding. */
static gboolean holds_words(const GArray *cells)
{
    gsize size = 0;
    gsize in_words = 0;
    for (guint i = 0; i < cells->len; i++) {
        Bytes value = cell_at(cells, i)->value;
        size += value.length;
        for (gsize at = 0, run = 0; at < value.length; at++) {
            run = g_ascii_isprint(value.data[at]) ? run + 1 : 0;
            if (run >= SHORTEST_WORD)
                in_words += run == SHORTEST_WORD ? run : 1;
        }
    }
    return in_words * 2 >= size;
}

static const BaseType *guess_base(GArray *cells)
{
    guint texts = 0;
    guint words = 0;
    guint not_utf8 = 0;
    for (guint i = 0; i < cells->len; i++) {
        texts += text_is_readable(cell_at(cells, i)->value) ? 1 : 0;
        words += text_is_words(cell_at(cells, i)->value) ? 1 : 0;
        not_utf8 += text_is_utf8(cell_at(cells, i)->value) ? 0 : 1;
    }
    gboolean is_text = texts == cells->len || words * 2 > cells->len;
    g_array_sort(cells, compare_values);
    for (const BaseType *base = BASE_TYPES; base->name; base++)
        if (base->recognize && (base->in_text || !is_text) && fits(base, cells))
            return base;
    gboolean is_binary = words * CELLS_PER_MISFIT <= cells->len && texts * 4 < cells->len;
    if (not_utf8 * CELLS_PER_MISFIT > cells->len)
        return holds_words(cells) || texts * 2 > cells->len ? BYTES_TYPE : HEX_TYPE;
    return is_binary && !holds_words(cells) ? HEX_TYPE : TEXT_TYPE;
}

/* The type inside, or NULL if the cells are not compressed in this way. */
static const BaseType *guess_inside(const Compression *compression, const GArray *cells)
{
    g_autoptr(GArray) unpacked = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GString) bytes = g_string_new(NULL);
    guint misfits = 0;
    guint whole = 0;
    gsize size = 0;
    for (guint i = 0; i < cells->len; i++) {
        Cell cell = *cell_at(cells, i);
        if (!compression->begins(cell.value)) {
            misfits++;
        } else if (size < MOST_UNPACKED) {
            gboolean is_whole = compression->unpack(cell.value, g_string_truncate(bytes, 0));
            size += bytes->len;
            whole += is_whole ? 1 : 0;
            misfits += is_whole ? 0 : 1;
            if (is_whole && bytes->len) {
                cell.value = bytes_copy(arena, bytes_of_string(bytes));
                g_array_append_val(unpacked, cell);
            }
        }
    }
    return whole && misfits * CELLS_PER_MISFIT <= cells->len ? guess_base(unpacked) : NULL;
}

CellType guess_type(const GArray *cells)
{
    g_autoptr(GArray) filled = g_array_new(FALSE, FALSE, sizeof(Cell));
    for (guint i = 0; i < cells->len; i++)
        if (cell_at(cells, i)->value.length)
            g_array_append_vals(filled, cell_at(cells, i), 1);
    guint count = MIN(filled->len, MOST_CELLS);
    for (guint i = 0; i < count; i++)
        g_array_index(filled, Cell, i) =
            *cell_at(filled, (guint)((guint64)i * filled->len / count));
    g_array_set_size(filled, count);

    for (const Compression *compression = COMPRESSIONS; compression->name; compression++) {
        const BaseType *inside = guess_inside(compression, filled);
        if (inside)
            return (CellType){inside, compression};
    }
    return (CellType){guess_base(filled), NULL};
}
