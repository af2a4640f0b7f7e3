#include "keys/values/columns.h"

#include <string.h>

#include "keys/values/guess.h"
#include "keys/values/integers.h"
#include "keys/values/text.h"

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

static int compare_cells(gconstpointer a, gconstpointer b)
{
    return bytes_compare(((const SampledCell *)a)->cell.column,
                         ((const SampledCell *)b)->cell.column);
}

static int compare_stems(gconstpointer a, gconstpointer b)
{
    return bytes_compare(((const Name *)a)->stem, ((const Name *)b)->stem);
}

static int compare_found(gconstpointer a, gconstpointer b)
{
    return bytes_compare(((const FoundColumn *)a)->pattern.name,
                         ((const FoundColumn *)b)->pattern.name);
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
        while (i + name.count < cells->len && compare_cells(first, first + name.count) == 0)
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
    g_array_sort(cells, compare_cells);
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
    g_array_sort(finder.found, compare_found);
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
