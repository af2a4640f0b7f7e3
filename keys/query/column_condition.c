#include "keys/query/column_condition.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/query/typed.h"
#include "keys/values/text_number.h"
#include "keys/values/typed.h"

gboolean column_name_is_plain(const char *name)
{
    return g_regex_match_simple("^[A-Za-z_][\\w.-]*:[\\w.-]* ?$", name, G_REGEX_RAW, 0);
}

gboolean column_conditions_add(GArray *conditions, const char *name, Relation relation,
                               const char *text, GStringChunk *arena, GError **error)
{
    ColumnPattern pattern;
    ColumnCondition condition = {.relation = relation};
    if (!column_pattern_parse(name, arena, &pattern, error) ||
        !escape_parse(arena, text, &condition.text, error))
        return FALSE;
    if (pattern.is_prefix)
        return user_fail(error, "a condition tests one column, and %s stands for many", name);
    if (relation != RELATION_EQUAL && !*text)
        return user_fail(error, "%s needs a value to be compared with", name);
    condition.column = pattern.name;
    condition.text = bytes_copy(arena, condition.text);
    for (guint i = 0; i < conditions->len; i++) {
        const ColumnCondition *other = &g_array_index(conditions, ColumnCondition, i);
        if (bytes_equal(other->column, condition.column) &&
            (relation == RELATION_EQUAL || other->relation == RELATION_EQUAL ||
             relation_sets_low_end(relation) == relation_sets_low_end(other->relation)))
            return user_fail(error, "%s is given twice", name);
    }
    g_array_append_val(conditions, condition);
    return TRUE;
}

gboolean column_condition_asks_for_none(const ColumnCondition *condition)
{
    return condition->text.length == 0;
}

/* The numbers of N, LOW..HIGH, LOW.. or ..HIGH. An open end is empty. */
static gboolean read_numbers(const ColumnCondition *condition, Bytes *low, Bytes *high)
{
    Bytes text = condition->text;
    const char *dots = condition->relation == RELATION_EQUAL ? strstr(text.data, "..") : NULL;
    *low = dots ? bytes_head(text, (gsize)(dots - text.data)) : text;
    *high = dots ? bytes_skip(text, low->length + 2) : text;
    return low->length + high->length > 0 && (!low->length || text_is_number(*low)) &&
           (!high->length || text_is_number(*high));
}

/* Full-width digits and signs become ASCII. It lives in `arena`. */
static Bytes normal_text(const ColumnCondition *condition, GStringChunk *arena)
{
    g_autofree char *escaped = escape(condition->text, ESCAPE_VALUE);
    g_autofree char *normal = typed_normalise(escaped);
    return bytes_copy(arena, bytes_of(normal));
}

gboolean column_condition_orders_numbers(const ColumnCondition *condition)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    ColumnCondition normal = *condition;
    normal.text = normal_text(condition, arena);
    Bytes low;
    Bytes high;
    return read_numbers(&normal, &low, &high) &&
           (condition->relation != RELATION_EQUAL || low.length < normal.text.length);
}

static void set_limits(ColumnCondition *condition, Bytes low, Bytes high)
{
    Relation relation = condition->relation;
    if (relation == RELATION_EQUAL || relation_sets_low_end(relation))
        condition->low = (ColumnLimit){low, relation_is_strict(relation)};
    if (!relation_sets_low_end(relation))
        condition->high = (ColumnLimit){high, relation_is_strict(relation)};
}

/* For a float, the nearest one: 0.1 and 0.10000000149 then mean the same. It lives in `arena`. */
static Bytes number_limit(const ColumnCondition *condition, Bytes number, GStringChunk *arena)
{
    const CellType type = {condition->type.base, NULL};
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(GString) nearest = g_string_new(NULL);
    if (number.length == 0)
        return BYTES_NONE;
    number = bytes_copy(arena, number);
    if (!cell_type_encode(type, number.data, NULL, bytes, NULL) ||
        cell_type_decode(type, bytes_of_string(bytes), NULL, nearest) != TYPED_NUMBER)
        return number;
    return bytes_copy(arena, bytes_of_string(nearest));
}

static gboolean set_numbers(ColumnCondition *condition, GStringChunk *arena, GError **error)
{
    ColumnCondition normal = *condition;
    normal.text = normal_text(condition, arena);
    Bytes low;
    Bytes high;
    if (!read_numbers(&normal, &low, &high) ||
        (low.length && high.length && text_number_compare(low, high) > 0))
        return user_fail(error, "'%s' is not a number%s", normal.text.data,
                         condition->relation == RELATION_EQUAL ? " or a range LOW..HIGH" : "");
    set_limits(condition, number_limit(condition, low, arena),
               number_limit(condition, high, arena));
    return TRUE;
}

static Bytes in_utc(gint64 instant, GStringChunk *arena)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!calendar_covers(instant))
        return BYTES_NONE;
    calendar_append_instant(text, calendar_utc(), instant);
    return bytes_copy(arena, bytes_of_string(text));
}

/* Times in UTC sort as their texts do. A cell's may have nanoseconds, so the end is the next time.
 */
static gboolean set_times(ColumnCondition *condition, const PeriodReader *periods,
                          GStringChunk *arena, GError **error)
{
    Period period;
    const char *text = normal_text(condition, arena).data;
    if (!condition_read_period("it", condition->relation, text, periods, &period, error))
        return FALSE;
    condition->span = (Span){period.open_start ? G_MININT64 : period.span.first,
                             period.open_end ? G_MAXINT64 : period.span.last};
    if (!period.open_start)
        condition->low = (ColumnLimit){in_utc(period.span.first, arena), FALSE};
    if (!period.open_end)
        condition->high = (ColumnLimit){in_utc(period.span.last + 1, arena), TRUE};
    return TRUE;
}

static gboolean set_truth(ColumnCondition *condition, GError **error)
{
    static const char *const words[] = {"false", "true"};
    for (gsize i = 0; condition->relation == RELATION_EQUAL && i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(condition->text.data, words[i]) == 0)
            set_limits(condition, bytes_of(words[i]), bytes_of(words[i]));
    return condition->low.value.data || user_fail(error, "it takes only =true or =false");
}

static gboolean set_bytes(ColumnCondition *condition, GStringChunk *arena, GError **error)
{
    g_autofree char *text = escape(condition->text, ESCAPE_VALUE);
    g_autoptr(GString) bytes = g_string_new(NULL);
    if (!cell_type_encode((CellType){condition->type.base, NULL}, text, NULL, bytes, error))
        return FALSE;
    Bytes limit = bytes_copy(arena, bytes_of_string(bytes));
    set_limits(condition, limit, limit);
    return TRUE;
}

gboolean column_condition_set_type(ColumnCondition *condition, const TypeChoice *choice,
                                   const PeriodReader *periods, GStringChunk *arena, GError **error)
{
    condition->type = choice->type;
    condition->is_guess = choice->is_guess;
    if (choice->type.base->is_time)
        return set_times(condition, periods, arena, error);
    switch (choice->type.base->compared) {
    case COMPARED_AS_NUMBER:
        return set_numbers(condition, arena, error);
    case COMPARED_AS_TRUTH:
        return set_truth(condition, error);
    case COMPARED_AS_BYTES:
    case COMPARED_WITHOUT_PADDING:
        return set_bytes(condition, arena, error);
    case COMPARED_AS_EACH_VALUE_IS:
        if (column_condition_orders_numbers(condition))
            return set_numbers(condition, arena, error);
        set_limits(condition, condition->text, condition->text);
        return TRUE;
    default:
        return user_fail(error, "such values cannot be compared");
    }
}

static RowVerdict test_limits(const ColumnCondition *condition, Bytes value,
                              int (*compare)(Bytes a, Bytes b))
{
    const ColumnLimit *low = &condition->low;
    const ColumnLimit *high = &condition->high;
    return (!low->value.data || compare(value, low->value) >= low->is_excluded) &&
                   (!high->value.data || compare(high->value, value) >= high->is_excluded)
               ? ROW_MATCHES
               : ROW_DIFFERS;
}

static RowVerdict test_bytes(const ColumnCondition *condition, Bytes value, GString *store)
{
    const BaseType *base = condition->type.base;
    if (condition->type.compression) {
        if (!condition->type.compression->unpack(value, store))
            return ROW_UNREADABLE;
        value = bytes_of_string(store);
    }
    if (base->width && value.length != base->width)
        return ROW_UNREADABLE;
    if (base->compared == COMPARED_WITHOUT_PADDING)
        value = bytes_trim_end(value, ' ');
    return test_limits(condition, value, bytes_compare);
}

static gboolean has_number_limits(const ColumnCondition *condition)
{
    return text_is_number(condition->low.value.data ? condition->low.value : condition->high.value);
}

/* Of a type that has both numbers and texts. */
static RowVerdict test_any_kind(const ColumnCondition *condition, const Typed *typed)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    Bytes text;
    if (typed->kind == TYPED_STRING && !column_condition_orders_numbers(condition) &&
        escape_parse(arena, typed->text.data, &text, NULL))
        return test_limits(condition, text, bytes_compare);
    return text_is_number(typed->text) && has_number_limits(condition)
               ? test_limits(condition, typed->text, text_number_compare)
               : ROW_UNREADABLE;
}

static RowVerdict test_cell(const ColumnCondition *condition, const Cell *cell)
{
    if (column_condition_asks_for_none(condition))
        return cell && cell->value.length ? ROW_DIFFERS : ROW_MATCHES;
    const BaseType *base = condition->type.base;
    if (!cell || (!cell->value.length && !cell_type_is_plain(condition->type)))
        return ROW_DIFFERS;
    g_autoptr(GString) store = g_string_new(NULL);
    if (base->compared == COMPARED_AS_BYTES || base->compared == COMPARED_WITHOUT_PADDING)
        return test_bytes(condition, cell->value, store);
    const Typed typed =
        typed_read(cell, condition->type, condition->is_guess, calendar_utc(), store);
    if (typed.kind <= TYPED_MISFIT)
        return ROW_UNREADABLE;
    if (typed.kind == TYPED_NULL ||
        (typed.kind == TYPED_TEXT && bytes_equal(typed.text, bytes_of("NaN"))))
        return ROW_DIFFERS;
    if (base->compared == COMPARED_AS_EACH_VALUE_IS)
        return test_any_kind(condition, &typed);
    if (base->is_time && (bytes_leading_digits(typed.text) != 4 || typed.text.length == 4))
        return ROW_UNREADABLE;
    if (base->is_time || base->compared == COMPARED_AS_TRUTH)
        return test_limits(condition, typed.text, bytes_compare);
    return text_is_number(typed.text) ? test_limits(condition, typed.text, text_number_compare)
                                      : ROW_UNREADABLE;
}

RowVerdict column_conditions_test(const GArray *conditions, const Row *row,
                                  const ColumnCondition **misfit)
{
    RowVerdict all = ROW_MATCHES;
    for (guint i = 0; i < conditions->len; i++) {
        const ColumnCondition *condition = &g_array_index(conditions, ColumnCondition, i);
        RowVerdict verdict = test_cell(condition, row_cell(row, condition->column));
        if (verdict == ROW_DIFFERS)
            return verdict;
        if (verdict == ROW_UNREADABLE && misfit)
            *misfit = condition;
        all = MAX(all, verdict);
    }
    return all;
}

gboolean column_conditions_keep(const GArray *conditions, const Row *row, UntestedRows *untested)
{
    const ColumnCondition *misfit = NULL;
    RowVerdict verdict = column_conditions_test(conditions, row, &misfit);
    if (verdict == ROW_UNREADABLE && untested->count++ == 0)
        *untested = (UntestedRows){1, escape(bytes_head(row->key, 120), ESCAPE_KEY), misfit};
    return verdict == ROW_MATCHES;
}

void column_condition_append_name(const ColumnCondition *condition, GString *out)
{
    g_autofree char *name = escape(condition->column, ESCAPE_VALUE);
    g_autofree char *tried = g_strconcat(name, "=", NULL);
    g_auto(TypedCondition) typed = typed_condition(tried);
    g_autofree char *plain = escape(condition->column, ESCAPE_KEY);
    escape_append_marks(out, g_str_equal(typed.name, name) ? name : plain, "=<>!~* ");
}

void column_condition_append_test(const ColumnCondition *condition, GString *out)
{
    g_autofree char *text = escape(condition->text, ESCAPE_VALUE);
    condition_append_after_sign(g_string_append(out, relation_sign(condition->relation)), text);
}

char *column_condition_misfit(const ColumnCondition *condition)
{
    GString *text = g_string_new(NULL);
    g_autofree char *type = cell_type_name(condition->type);
    column_condition_append_name(condition, text);
    g_string_append_printf(text, " is not of %stype %s", condition->is_guess ? "the guessed " : "",
                           type);
    return g_string_free(text, FALSE);
}
