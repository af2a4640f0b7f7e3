#include "jobs/reading/query_columns.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "jobs/reading/column_types.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/table_sample.h"
#include "keys/language/row_filter.h"
#include "keys/parse/parse.h"
#include "keys/query/typed.h"
#include "keys/values/reals.h"
#include "keys/values/text.h"
#include "keys/values/text_number.h"

#define PLAIN_SCHEME "# The table has no scheme.\nfield key text\nkey {key}\n"

enum {
    CELLS_PER_MISFIT = 50 /* a real column has a few damaged cells */
};

Scheme *query_columns_plain_scheme(void)
{
    return scheme_parse("plain", bytes_of(PLAIN_SCHEME), NULL, NULL);
}

gboolean query_columns_scheme_is_plain(const Scheme *scheme)
{
    return g_str_equal(scheme->text, PLAIN_SCHEME);
}

/* Whether a word names a field that the plain scheme lacks, or is a value with no name. */
static gboolean needs_fields(const Scheme *plain, const char *const *words)
{
    gboolean names_key = FALSE;
    for (const char *const *word = words; *word; word++) {
        g_auto(TypedCondition) typed = typed_condition(*word);
        gboolean is_key = scheme_field_named(plain, g_strchomp(typed.name)) >= 0;
        if (*typed.name && *typed.sign && !is_key && !strchr(typed.name, ':'))
            return TRUE;
        names_key |= is_key;
    }
    g_autoptr(Query) query = query_from_arguments(plain, words, calendar_now(), NULL);
    return query && query->record.known && !names_key;
}

gboolean query_columns_need_scheme(Context *context, const char *const *words, Sink *sink,
                                   GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (context_need_scheme(context, sink, &failure))
        return TRUE;
    if (!error_is(failure, ERROR_MISFIT) || !context->source->reader || !query_names_column(words))
        return call_succeeded(&failure, error);
    g_autoptr(Scheme) plain = query_columns_plain_scheme();
    if (needs_fields(plain, words))
        return call_succeeded(&failure, error);
    context->scheme = g_steal_pointer(&plain);
    context->fit = (Fit){.verdict = FIT_UNTESTED};
    return TRUE;
}

/* The field that is the column's whole value, and is stored nowhere else; or -1. */
static int field_of_column(const Scheme *scheme, Bytes name)
{
    static const char *const writers[] = {"dec", "decf", "be", "fmt", "sortable"};
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Column *column = &g_array_index(scheme->columns, Column, i);
        const Expr *value = column->value;
        if (!expr_is_constant(column->name) || !bytes_equal(column->name->domain.first, name))
            continue;
        for (gsize w = 0; w < G_N_ELEMENTS(writers); w++)
            if (expr_calls(column->value, writers[w]))
                value = column->value->args[0];
        if (value->kind == EXPR_FIELD && row_filter_own_fields(scheme, column))
            return value->field;
    }
    return -1;
}

/* The same under every scheme. */
static int field_for(const Scheme *schemes, Bytes column)
{
    int field = field_of_column(schemes, column);
    for (const Scheme *other = schemes->next; other; other = other->next)
        if (field_of_column(other, column) != field)
            return -1;
    return field;
}

/* The type by which a field's column is tested; NULL if a condition on the field does that as well.
 * Text may hold numbers, and a field whose bytes do not sort cannot be compared. */
static const BaseType *type_in_place_of(const Field *field)
{
    if (field->type != FIELD_TEXT || (field->format && field->format->sorts))
        return NULL;
    return field->format ? field->format : TEXT_TYPE;
}

typedef struct {
    Context *context;
    Sink *sink;
    Query *query;
    const TypeChoices *from_user;
    GString *guesses; /* for the note */

    ColumnCondition *condition;
    const char *name; /* of its column */
} Finder;

static gboolean fail_unclear(const Finder *finder, const char *reason, const char *types,
                             GError **error)
{
    return user_fail(error, "the type of %s is not clear: %s. Name it with --as %s=%s",
                     finder->name, reason, finder->name, types);
}

/* Those that are not empty. The caller owns the array of Cell. */
static GArray *sampled_cells(const RowSample *sample, const FoundColumn *found)
{
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    for (guint i = 0; found && i < sample->rows->rows->len; i++) {
        const Row *row = page_row(sample->rows, i);
        for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++)
            if (cell->value.length && column_pattern_matches(found->pattern, cell->column) &&
                columns_holding(sample->columns, cell->column) == found)
                g_array_append_vals(cells, cell, 1);
    }
    return cells;
}

static guint count_cells(const GArray *cells, gboolean (*is_so)(Bytes value))
{
    guint count = 0;
    for (guint i = 0; i < cells->len; i++)
        count += is_so(g_array_index(cells, Cell, i).value) ? 1 : 0;
    return count;
}

static gboolean is_nearly_all(guint count, const GArray *cells)
{
    return (cells->len - count) * CELLS_PER_MISFIT <= cells->len;
}

static gboolean has_point(Bytes value)
{
    return bytes_leading_digits(bytes_skip(value, 1)) + 1 < value.length;
}

/* As text, 1000 is less than 400, and 4.50 is not 4.5. But the postcode 00116 is not 116. */
static gboolean find_numbers_in_text(const Finder *finder, const GArray *cells, TypeChoice *choice,
                                     GError **error)
{
    const ColumnCondition *condition = finder->condition;
    gboolean orders = column_condition_orders_numbers(condition);
    guint numbers = count_cells(cells, text_is_number);
    if (numbers && is_nearly_all(numbers, cells) &&
        (orders || condition->relation != RELATION_EQUAL ||
         (text_is_number(condition->text) && count_cells(cells, has_point))))
        *choice = (TypeChoice){.type.base = TEXT_NUMBER_TYPE, .is_guess = TRUE};
    else if (orders && numbers)
        return fail_unclear(finder, "some sampled cells are numbers in text, and some are not",
                            "text-number, or =text to compare bytes", error);
    return TRUE;
}

/* The bytes of a usual real number are also those of a very large whole one. A limit of that size
 * shows that the user may mean those. */
static gboolean may_mean_whole_numbers(const ColumnCondition *condition, CellType type)
{
    gsize digits = type.base->width == sizeof(float) ? 9 : 18;
    Bytes text = bytes_skip(condition->text, strspn(condition->text.data, ".-"));
    return type.base->decode == real_decode && bytes_leading_digits(text) >= digits;
}

/* `choice` has the type text if the scheme says so, and else none. */
static gboolean guess_type(const Finder *finder, TypeChoice *choice, GError **error)
{
    if (!context_need_rows(finder->context, SAMPLE_FOR_TYPES, finder->sink, error))
        return FALSE;
    const RowSample *sample = finder->context->sample;
    const FoundColumn *found = columns_holding(sample->columns, finder->condition->column);
    g_autoptr(GArray) cells = sampled_cells(sample, found);
    if (cells->len == 0 &&
        (!choice->type.base || column_condition_orders_numbers(finder->condition)))
        return fail_unclear(finder,
                            "no sampled row has a value there; `describe` lists the columns",
                            "TYPE", error);
    if (!choice->type.base) {
        *choice = (TypeChoice){.type = found->type, .is_guess = TRUE};
        if (cell_type_is_plain(found->type) &&
            !is_nearly_all(count_cells(cells, text_is_readable), cells))
            return fail_unclear(finder, "some sampled cells are text, and some are not", "TYPE",
                                error);
        if (may_mean_whole_numbers(finder->condition, found->type))
            return fail_unclear(finder, "its sampled cells may be real or whole numbers",
                                found->type.base->width == sizeof(float) ? "float, or =int"
                                                                         : "double, or =long",
                                error);
    }
    return !cell_type_is_plain(choice->type) || find_numbers_in_text(finder, cells, choice, error);
}

static gboolean choose_type(const Finder *finder, const TypeChoice *given, TypeChoice *choice,
                            GError **error)
{
    const ColumnCondition *condition = finder->condition;
    gboolean may_mean_numbers = condition->relation != RELATION_EQUAL ||
                                column_condition_orders_numbers(condition) ||
                                text_is_number(condition->text);
    *choice = given ? *given : (TypeChoice){0};
    if ((!given ||
         (given->by != CHOSEN_BY_USER && cell_type_is_plain(given->type) && may_mean_numbers)) &&
        !guess_type(finder, choice, error))
        return FALSE;
    /* A guess shows the bytes where it is in doubt. */
    return !choice->is_guess ||
           (choice->type.base != HEX_TYPE && choice->type.base != BYTES_TYPE) ||
           fail_unclear(finder, "no type fits its sampled cells", "TYPE", error);
}

static gboolean set_type(const Finder *finder, const TypeChoice *given, GError **error)
{
    TypeChoice choice;
    if (!choose_type(finder, given, &choice, error))
        return FALSE;
    g_autofree char *type = cell_type_name(choice.type);
    g_autofree char *guess = g_strdup_printf("%s as %s", finder->name, type);
    const PeriodReader periods = {finder->context->scheme->zone, calendar_now(), .is_named = TRUE};
    g_autoptr(GError) failure = NULL;
    if (!column_condition_set_type(finder->condition, &choice, &periods, finder->query->arena,
                                   &failure))
        return user_fail(error, "%s %s %s: %s. --as %s=TYPE names another type", finder->name,
                         choice.is_guess ? "is guessed to be of type" : "is of type", type,
                         failure->message, finder->name);
    if (choice.is_guess && !g_str_has_suffix(finder->guesses->str, guess))
        g_string_append_printf(finder->guesses, ", %s", guess);
    return TRUE;
}

static gboolean check_family(const Finder *finder, GError **error)
{
    const Context *context = finder->context;
    Bytes family = cell_family(&(Cell){.column = finder->condition->column});
    g_autofree char *name = escape(family, ESCAPE_VALUE);
    g_autoptr(TableInfo) info =
        source_describe_recent(context->source, context->table, context->cancellable, error);
    return info && (!source_lacks_family(context->source, context->table, info, family,
                                         context->cancellable) ||
                    user_fail(error, "the query tests %s, but the table %s has no family '%s'",
                              finder->name, context->table, name));
}

/* Sets `field` if the condition is one on a field, and leaves it -1 otherwise. */
static gboolean find_type(Finder finder, int *field, GError **error)
{
    const Scheme *scheme = finder.context->scheme;
    const ColumnCondition *condition = finder.condition;
    g_autoptr(GString) name = g_string_new(NULL);
    column_condition_append_name(condition, name);
    finder.name = name->str;
    if (column_condition_asks_for_none(condition))
        return check_family(&finder, error);
    const TypeChoice *given = type_choices_find(finder.from_user, condition->column);
    if (!given)
        given = type_choices_find(scheme->values, condition->column);
    int held = given ? -1 : field_for(scheme, condition->column);
    const TypeChoice of_field = {.type.base =
                                     held >= 0 ? type_in_place_of(&scheme->fields[held]) : NULL,
                                 .by = CHOSEN_BY_SCHEME};
    given = of_field.type.base ? &of_field : given;
    *field = given ? -1 : held;
    return *field >= 0 || (check_family(&finder, error) && set_type(&finder, given, error));
}

gboolean query_columns_find_types(Context *context, Query *query, Sink *sink, GError **error)
{
    if (query->columns->len == 0)
        return TRUE;
    g_autoptr(CellReader) options = column_types_from_options(context->request, error);
    g_autoptr(GString) guesses = g_string_new(NULL);
    if (!options || !context_need_table(context, error))
        return FALSE;
    for (guint i = 0; i < query->columns->len;) {
        const Finder finder = {
            context, sink,
            query,   options->choices,
            guesses, .condition = &g_array_index(query->columns, ColumnCondition, i)};
        int field = -1;
        if (!find_type(finder, &field, error) ||
            (field >= 0 &&
             !query_move_to_field(context->scheme, query, i, field, calendar_now(), error)))
            return FALSE;
        i += field < 0;
    }
    if (guesses->len)
        sink_finding(sink, FINDING_NOTE, "condition-guessed",
                     "the comparison uses a guessed type: %s. --as COLUMN=TYPE names another",
                     guesses->str + 2);
    return TRUE;
}

void query_columns_show_types(const Query *query, TypeChoices *choices)
{
    for (guint i = 0; i < query->columns->len; i++) {
        const ColumnCondition *condition = &g_array_index(query->columns, ColumnCondition, i);
        if (condition->is_guess)
            type_choices_add(
                choices,
                &(TypeChoice){{condition->column, FALSE}, condition->type, CHOSEN_BY_USER, TRUE});
    }
}
