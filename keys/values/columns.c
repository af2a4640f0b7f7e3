#include "keys/values/columns.h"

#include <string.h>

#include "base/calendar.h"
#include "keys/values/integers.h"
#include "keys/values/text.h"
#include "keys/values/types.h"

/* How many different qualifiers it takes before they count as data. */
enum {
    MANY_UNNAMED = 4,   /* if they are only digits or binary, and have one type */
    MANY_SPARSE = 8,    /* if they are numbered, and most rows lack each */
    MANY_UNIQUE = 16,   /* if few are in more than one row */
    MANY_NUMBERED = 33, /* if they are numbered */
    MANY_RARE = 65,     /* if most rows lack each */
    MANY_COMMON = 501,  /* whatever they are */
    MOST_PREFIXES = 8,  /* in one family; more are themselves data, such as the starts of hex ids */
};

typedef struct {
    Cell cell;
    guint row;
} SampledCell;

/* One column name, and its cells. */
typedef struct {
    Bytes name;
    Bytes qualifier;
    Bytes stem; /* the family and any word before the data: "f:item_" of "f:item_12" */
    const SampledCell *cells;
    guint count;
    gboolean is_fixed; /* it is a column of its own, whatever its neighbours are */
} Name;

typedef struct {
    guint row_count;
    GArray *found;
} Finder;

static int compare_stems(gconstpointer a, gconstpointer b)
{
    return bytes_compare(((const Name *)a)->stem, ((const Name *)b)->stem);
}

static gboolean is_numbered(Bytes qualifier)
{
    for (gsize i = 0; i < qualifier.length; i++)
        if (g_ascii_isdigit(qualifier.data[i]))
            return TRUE;
    return !text_is_one_line(qualifier);
}

/* The length of a leading word with the mark after it, or of one that a number follows. */
static gsize stem_length(Bytes qualifier)
{
    gsize letters = 0;
    while (letters < qualifier.length && g_ascii_isalpha(qualifier.data[letters]))
        letters++;
    if (!letters || letters == qualifier.length)
        return 0;
    char next = qualifier.data[letters];
    if (next && strchr("_-:.#|/=", next))
        return letters + 1;
    return g_ascii_isdigit(next) || g_ascii_iscntrl(next) ? letters : 0;
}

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
                cell_type_decode((CellType){base, NULL}, cell->value, calendar_utc(),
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

/* A column's type, from an array of Cell. Empty values say nothing. Where no type is clearly
 * right, the result shows the bytes: as text if they are UTF-8, as bytes if they hold words, and
 * else as hex. */
static CellType guess_type(const GArray *cells)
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

static CellType type_of(const Name *names, guint count)
{
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    for (const Name *name = names; name < names + count; name++)
        for (guint i = 0; i < name->count; i++)
            g_array_append_val(cells, name->cells[i].cell);
    return guess_type(cells);
}

static gboolean is_large_number(CellType type, Bytes value)
{
    return type.base->decode == integer_decode && !type.compression &&
           value.length == type.base->width && g_ascii_isprint(*value.data) &&
           !text_is_one_line(value);
}

static void add_found(Finder *finder, ColumnPattern pattern, const Name *names, guint count)
{
    FoundColumn column = {pattern, type_of(names, count), .example = names->cells->cell};
    g_autofree guint8 *has = g_new0(guint8, finder->row_count);
    guint rows = 0;
    int best = EVIDENCE_AGAINST;
    for (const Name *name = names; name < names + count; name++) {
        for (const SampledCell *at = name->cells; at < name->cells + name->count; at++) {
            rows += !has[at->row];
            has[at->row] = TRUE;
            column.has_large_numbers |= is_large_number(column.type, at->cell.value);
            if (best == EVIDENCE_AGAINST && at->cell.value.length) {
                best = column.type.compression ? EVIDENCE_NONE
                                               : base_type_recognize(column.type.base, &at->cell);
                column.example = at->cell;
            }
        }
    }
    column.share = (double)rows / finder->row_count;
    g_array_append_val(finder->found, column);
}

static void add_each(Finder *finder, const Name *names, guint count)
{
    for (const Name *name = names; name < names + count; name++)
        add_found(finder, (ColumnPattern){name->name, FALSE}, name, 1);
}

/* Phoenix numbers its columns too, but those have different types. */
static gboolean have_one_type(const Name *names, guint count)
{
    CellType first = type_of(names, 1);
    for (guint i = 1; i < count; i++)
        if (!cell_type_equal(type_of(names + i, 1), first))
            return FALSE;
    return TRUE;
}

static gboolean are_data(const Finder *finder, const Name *names, guint count)
{
    guint64 cells = 0;
    guint numbered = 0;
    guint unnamed = 0;
    for (const Name *name = names; name < names + count; name++) {
        cells += name->count;
        numbered += is_numbered(name->qualifier) ? 1 : 0;
        unnamed += name->qualifier.length && !g_ascii_isalpha(*name->qualifier.data) &&
                   is_numbered(name->qualifier);
    }
    gboolean is_sparse = cells * 2 < (guint64)count * finder->row_count;
    if (count >= MANY_RARE || (count >= MANY_UNIQUE && is_sparse && cells < 2 * (guint64)count))
        return TRUE;
    if (numbered * 2 <= count)
        return FALSE;
    return count >= (is_sparse ? MANY_SPARSE : MANY_NUMBERED) ||
           (count >= MANY_UNNAMED && unnamed == count && have_one_type(names, count));
}

/* How many names from the first on have its stem. */
static guint count_stem(const GArray *names, guint first)
{
    const Name *name = &g_array_index(names, Name, first);
    guint count = 1;
    while (first + count < names->len && compare_stems(name, name + count) == 0)
        count++;
    return count;
}

/* `names` are those of one family. */
static void add_family(Finder *finder, const Name *names, guint count)
{
    Bytes family = bytes_head(names->name, cell_family(&names->cells->cell).length + 1);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Name));
    guint fixed = 0;
    for (const Name *name = names; name < names + count; name++)
        fixed += name->is_fixed ? 1 : 0;
    for (const Name *name = names; name < names + count; name++) {
        if (name->is_fixed && fixed < MANY_COMMON)
            add_each(finder, name, 1);
        else
            g_array_append_vals(open, name, 1);
    }
    g_array_sort(open, compare_stems);

    /* The stems whose names are data, and the names that are left. */
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) rest = g_array_new(FALSE, FALSE, sizeof(Name));
    for (guint i = 0, run = 0; i < open->len; i += run) {
        const Name *first = &g_array_index(open, Name, i);
        run = count_stem(open, i);
        if (first->stem.length > family.length && are_data(finder, first, run))
            g_array_append_val(starts, i);
        else
            g_array_append_vals(rest, first, run);
    }
    gboolean rest_is_data = rest->len && are_data(finder, &g_array_index(rest, Name, 0), rest->len);
    for (guint i = 0; i < starts->len; i++) {
        guint start = g_array_index(starts, guint, i);
        const Name *first = &g_array_index(open, Name, start);
        /* Among other ids, a stem with no mark is only the first letters of some of them. */
        if (starts->len > MOST_PREFIXES ||
            (rest_is_data && first->stem.length < family.length + 4 &&
             g_ascii_isalpha(first->stem.data[first->stem.length - 1])))
            g_array_append_vals(rest, first, count_stem(open, start));
        else
            add_found(finder, (ColumnPattern){first->stem, TRUE}, first, count_stem(open, start));
    }
    if (rest_is_data || starts->len > MOST_PREFIXES)
        add_found(finder, (ColumnPattern){family, TRUE}, &g_array_index(rest, Name, 0), rest->len);
    else if (rest->len)
        add_each(finder, &g_array_index(rest, Name, 0), rest->len);
}

/* `cells` are sorted by column. The caller owns the array of Name. */
static GArray *names_of(const GArray *cells, guint row_count)
{
    GArray *names = g_array_new(FALSE, FALSE, sizeof(Name));
    for (guint i = 0; i < cells->len;) {
        const SampledCell *first = &g_array_index(cells, SampledCell, i);
        gsize family = cell_family(&first->cell).length + 1;
        Name name = {first->cell.column, bytes_skip(first->cell.column, family), .cells = first};
        while (i + name.count < cells->len && bytes_compare_at(first, first + name.count) == 0)
            name.count++;
        name.stem = bytes_head(name.name, family + stem_length(name.qualifier));
        name.is_fixed = name.count * 2 > row_count && !is_numbered(name.qualifier);
        g_array_append_val(names, name);
        i += name.count;
    }
    return names;
}

GArray *columns_find(const GArray *rows)
{
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(SampledCell));
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        for (guint at = 0; at < row->cell_count; at++)
            g_array_append_vals(cells, &(SampledCell){row->cells[at], i}, 1);
    }
    g_array_sort(cells, bytes_compare_at);
    g_autoptr(GArray) names = names_of(cells, rows->len);
    Finder finder = {rows->len, g_array_new(FALSE, FALSE, sizeof(FoundColumn))};
    for (guint i = 0, count = 0; i < names->len; i += count) {
        const Name *first = &g_array_index(names, Name, i);
        Bytes family = cell_family(&first->cells->cell);
        for (count = 1; i + count < names->len; count++)
            if (!bytes_equal(cell_family(&first[count].cells->cell), family))
                break;
        add_family(&finder, first, count);
    }
    g_array_sort(finder.found, bytes_compare_at);
    return finder.found;
}

const FoundColumn *columns_holding(const GArray *columns, Bytes column)
{
    const FoundColumn *holder = NULL;
    for (guint i = 0; i < columns->len; i++) {
        const FoundColumn *found = &g_array_index(columns, FoundColumn, i);
        if (!column_pattern_matches(found->pattern, column))
            continue;
        if (!found->pattern.is_prefix)
            return found;
        holder = found;
    }
    return holder;
}

void columns_add_choices(const GArray *columns, TypeChoices *choices)
{
    for (guint i = 0; i < columns->len; i++) {
        const FoundColumn *column = &g_array_index(columns, FoundColumn, i);
        type_choices_add(choices,
                         &(TypeChoice){column->pattern, column->type, CHOSEN_BY_GUESS, TRUE});
    }
}
