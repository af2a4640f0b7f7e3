/* A typed line. One that is understood reads back the same from its own spelling, and gives
 * a filter that can be parsed. */
#include "keys/query/query.h"

#include "cluster/rows/filter.h"
#include "keys/language/plan.h"
#include "keys/language/row_filter.h"
#include "keys/query/column_filter.h"
#include "keys/values/phoenix.h"
#include "tests/fuzz/target.h"

static const gint64 NOW = 1550000000000;

static void check_filter(GString *filter)
{
    if (filter->len)
        filter_unref(filter_parse_raw(bytes_of_string(filter)));
    g_string_truncate(filter, 0);
}

/* Each condition is tried as each type, on a cell that holds the input. */
static void check_filters(const Scheme *scheme, const Query *query, Bytes input)
{
    const PeriodReader periods = {scheme->zone, NOW, .is_named = TRUE};
    g_autoptr(GString) filter = g_string_new(NULL);
    row_filter_add_key(scheme, &query->record, 0, filter);
    row_filter_add_cells(scheme, &query->record, filter);
    check_filter(filter);
    const BaseType *const tables[] = {BASE_TYPES, TEXT_NUMBER_TYPE, PHOENIX_TYPES};
    for (guint i = 0; i < query->columns->len * G_N_ELEMENTS(tables); i++) {
        for (const BaseType *base = tables[i % G_N_ELEMENTS(tables)]; base->name; base++) {
            ColumnCondition condition =
                g_array_index(query->columns, ColumnCondition, i / G_N_ELEMENTS(tables));
            if (!column_condition_asks_for_none(&condition) &&
                !column_condition_set_type(&condition, &(TypeChoice){.type.base = base}, &periods,
                                           query->arena, NULL))
                continue;
            g_autoptr(GArray) one = g_array_new(FALSE, FALSE, sizeof condition);
            column_filter_add(g_array_append_val(one, condition), filter);
            check_filter(filter);
            const Cell cell = {condition.column,
                               .value = base->width ? bytes_head(input, base->width) : input};
            column_conditions_test(one, &(Row){.cells = &cell, .cell_count = 1}, NULL);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes input = {(const char *)data, size};
    const Scheme *scheme = take_scheme(&input);
    g_autofree char *line = g_strndup(input.length ? input.data : "", input.length);
    g_autoptr(Query) query = query_from_line(scheme, line, NOW, NULL);
    if (!query || (!query->record.known && !query->columns->len))
        return 0;
    check_filters(scheme, query, input);
    g_autoptr(Plan) plan = query_plan(scheme, query, NULL);
    g_assert(!plan || plan->scans->len > 0);
    g_auto(GStrv) words = query_arguments(scheme, query);
    g_autoptr(Query) again = query_from_arguments(scheme, (const char *const *)words, NOW, NULL);
    g_assert(again);
    g_autofree char *first = query_describe(scheme, query);
    g_autofree char *second = query_describe(scheme, again);
    g_assert_cmpstr(first, ==, second);
    return 0;
}
