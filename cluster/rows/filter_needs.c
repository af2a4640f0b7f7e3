#include "cluster/rows/filter_needs.h"

typedef struct {
    const char *name;
    FilterInput input;
    FilterState state;
    FilterValues values;
    gboolean stops;      /* at a key */
    gboolean keeps_rows; /* a row passes whole, or not at all */
    /* For one that tells the server at which column to go on: a filter that selects the same
     * columns without doing so. */
    Filter *(*without_skips)(const FilterArgument *arguments, guint count);
} KnownFilter;

typedef struct {
    FilterNeeds needs;
    GStringChunk *arena;
    gboolean has_skips, has_stop;
} Walk;

static void add_qualifier_filter(Filter *list, const char *sign, const char *comparator, Bytes text)
{
    Filter *call = filter_new_call(bytes_of("QualifierFilter"));
    filter_add_argument(call, bytes_of(sign), FALSE);
    filter_add_argument(call, bytes_join(call->arena, bytes_of(comparator), text), TRUE);
    g_ptr_array_add(list->operands, call);
}

static Filter *compare_prefixes(const FilterArgument *arguments, guint count)
{
    Filter *any = filter_new(FILTER_OR);
    for (guint i = 0; i < count; i++)
        add_qualifier_filter(any, "=", "binaryprefix:", arguments[i].text);
    return any;
}

/* Each end is a qualifier, which is empty for no end, and whether it is included. */
static Filter *compare_ends(const FilterArgument *arguments, guint count)
{
    static const char *const signs[2][2] = {{">", ">="}, {"<", "<="}};
    Filter *all = filter_new(FILTER_AND);
    add_qualifier_filter(all, ">=", "binary:", bytes_of(""));
    for (guint i = 0; i + 1 < MIN(count, 4); i += 2) {
        gboolean is_included = g_ascii_strcasecmp(arguments[i + 1].text.data, "true") == 0;
        if (arguments[i].text.length)
            add_qualifier_filter(all, signs[i / 2][is_included], "binary:", arguments[i].text);
    }
    return all;
}

/* Any other filter is taken to need the whole row, and to have no state. */
static const KnownFilter KNOWN_FILTERS[] = {
    {"PrefixFilter", .keeps_rows = TRUE},
    {"RowFilter", .keeps_rows = TRUE},
    {"InclusiveStopFilter", .stops = TRUE, .keeps_rows = TRUE},
    {.name = "FamilyFilter"},
    {.name = "QualifierFilter"},
    {"ColumnPrefixFilter", .without_skips = compare_prefixes},
    {"MultipleColumnPrefixFilter", .without_skips = compare_prefixes},
    {"ColumnRangeFilter", .without_skips = compare_ends},
    {"ValueFilter", .values = FILTER_COMPARES_ALL_VALUES},
    {"ColumnValueFilter", .values = FILTER_COMPARES_NAMED_VALUES},
    {.name = "TimestampsFilter"},
    {.name = "KeyOnlyFilter"},
    {"SingleColumnValueFilter", FILTER_READS_NAMED_COLUMNS, .values = FILTER_COMPARES_NAMED_VALUES,
     .keeps_rows = TRUE},
    {"SingleColumnValueExcludeFilter", FILTER_READS_NAMED_COLUMNS,
     .values = FILTER_COMPARES_NAMED_VALUES},
    {"DependentColumnFilter", FILTER_READS_WHOLE_ROW, .values = FILTER_COMPARES_NAMED_VALUES},
    {"PageFilter", FILTER_READS_WHOLE_ROW, .state = FILTER_KEEPS_STATE, .keeps_rows = TRUE},
    /* It ends the scan of a family at the first row that has more columns than it allows. */
    {"ColumnCountGetFilter", FILTER_READS_WHOLE_ROW, .state = FILTER_KEEPS_STATE},
};

static KnownFilter look_up(const Filter *call)
{
    for (gsize i = 0; i < G_N_ELEMENTS(KNOWN_FILTERS); i++)
        if (g_str_equal(call->name, KNOWN_FILTERS[i].name))
            return KNOWN_FILTERS[i];
    return (KnownFilter){.input = FILTER_READS_WHOLE_ROW};
}

static Filter *without_skips(Filter *filter)
{
    if (filter->kind == FILTER_CALL) {
        const GArray *arguments = filter->arguments;
        KnownFilter known = look_up(filter);
        return known.without_skips && arguments->len
                   ? known.without_skips((const FilterArgument *)arguments->data, arguments->len)
                   : filter_ref(filter);
    }
    Filter *copy = filter_new(filter->kind);
    for (guint i = 0; i < filter->operands->len; i++)
        g_ptr_array_add(copy->operands, without_skips(filter->operands->pdata[i]));
    return copy;
}

static FilterState walk_call(Walk *walk, const Filter *call)
{
    FilterNeeds *needs = &walk->needs;
    KnownFilter known = look_up(call);
    walk->has_stop |= known.stops;
    needs->changes_rows |= !known.keeps_rows;
    walk->has_skips |= known.without_skips != NULL;
    needs->input = MAX(needs->input, known.input);
    /* Every filter that compares a named column's value has four arguments or more. */
    if (known.values == FILTER_COMPARES_NAMED_VALUES && call->arguments->len < 4)
        return known.state;
    needs->values = MAX(needs->values, known.values);
    if (known.values == FILTER_COMPARES_NAMED_VALUES) {
        const FilterArgument *names = (const FilterArgument *)call->arguments->data;
        Bytes family = bytes_join(walk->arena, names[0].text, bytes_of(":"));
        Bytes column = bytes_join(walk->arena, family, names[1].text);
        g_array_append_val(needs->compared, column);
        if (known.input == FILTER_READS_NAMED_COLUMNS)
            g_array_append_val(needs->columns, column);
    }
    return known.state;
}

/* Adds what the filter needs to the walk, except for its state, which it returns. */
static FilterState walk_filter(Walk *walk, const Filter *filter)
{
    if (filter->kind == FILTER_CALL)
        return walk_call(walk, filter);
    FilterState state = FILTER_HAS_NO_STATE;
    for (guint i = 0; i < filter->operands->len; i++) {
        FilterState operand = walk_filter(walk, filter->operands->pdata[i]);
        state = MAX(state, operand);
    }
    if (filter->kind == FILTER_SKIP || filter->kind == FILTER_WHILE)
        walk->needs.input = FILTER_READS_WHOLE_ROW;
    if (state == FILTER_HAS_NO_STATE)
        return filter->kind == FILTER_WHILE ? FILTER_ENDS_SCAN : state;
    /* Under OR, a WHILE that has ended stays ended, while the scan goes on for the others. */
    return filter->kind == FILTER_AND ? state : FILTER_KEEPS_STATE;
}

FilterNeeds filter_needs_find(Filter *filter, GStringChunk *arena)
{
    Walk walk = {{.columns = g_array_new(FALSE, FALSE, sizeof(Bytes)),
                  .compared = g_array_new(FALSE, FALSE, sizeof(Bytes))},
                 .arena = arena};
    FilterNeeds *needs = &walk.needs;
    needs->state = walk_filter(&walk, filter);
    needs->depends_on_order = needs->state != FILTER_HAS_NO_STATE || walk.has_stop;
    if (needs->depends_on_order && walk.has_skips)
        needs->in_reverse = without_skips(filter);
    return *needs;
}

void filter_needs_clear(FilterNeeds *needs)
{
    g_clear_pointer(&needs->columns, g_array_unref);
    g_clear_pointer(&needs->compared, g_array_unref);
    g_clear_pointer(&needs->in_reverse, filter_unref);
}
