#include "keys/language/cell_name.h"

#include <string.h>

#include "keys/filter_text.h"
#include "keys/language/evaluate.h"

enum {
    MAX_STEPS = 20000 /* of one search */
};

/* The fields of which the expression drops no part. */
static guint32 whole_fields(const Expr *expr)
{
    static const char *const dropping[] = {"/", "%", ">>", ">>>", "&", "floormod", "fmt", "sub"};
    for (gsize i = 0; i < G_N_ELEMENTS(dropping); i++)
        if (expr_calls(expr, dropping[i]))
            return 0;
    guint32 fields = expr->kind == EXPR_FIELD ? expr->fields : 0;
    for (guint i = 0; i < expr->arg_count; i++)
        fields |= whole_fields(expr->args[i]);
    return fields;
}

guint32 cell_name_fields(const Scheme *scheme)
{
    if (scheme->series.family)
        return scheme_time_bit(scheme);
    guint32 fields = 0;
    for (guint i = 0; i < scheme->columns->len; i++)
        fields |= g_array_index(scheme->columns, Column, i).name->fields;
    return fields & ~whole_fields(scheme->key);
}

/* An offset can be any expression of the time, and seldom one that can be undone. So the row's
 * period is halved until the parts that give this name are found. */
typedef struct {
    Evaluator evaluator;
    const Column *column;
    Bytes name;
    Value *time; /* in the evaluator's record */
    Span found;  /* first > last while there is none */
    guint steps;
} TimeSearch;

static gboolean may_give(const Value *value, Bytes name)
{
    return !value->bounded ||
           (value->first.length == name.length && bytes_compare(value->first, name) <= 0 &&
            bytes_compare(name, value->last) <= 0);
}

/* The start of the second half, on a whole minute or second where there is one. */
static gint64 middle_of(Span span)
{
    gint64 middle = span.first + (span.last - span.first + 1) / 2;
    static const gint64 units[] = {60000, 1000};
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
        gint64 whole = (middle + units[i] / 2) / units[i] * units[i];
        if (whole > span.first && whole <= span.last)
            return whole;
    }
    return middle;
}

/* Varints have no bounds, so the numbers in the name are compared instead. */
static gboolean varints_may_fit(const TimeSearch *search)
{
    const Evaluator *evaluator = &search->evaluator;
    if (!expr_uses(search->column->name, "varint") && !expr_uses(search->column->name, "zigzag"))
        return TRUE;
    Record record = *evaluator->record;
    return decode_cell(evaluator->scheme, search->column, search->name, NULL, evaluator->arena,
                       &record);
}

static void search_span(TimeSearch *search, Span span)
{
    if (++search->steps > MAX_STEPS)
        return;
    *search->time = value_range(span.first, span.last);
    Value value = evaluate(&search->evaluator, search->column->name);
    if (!may_give(&value, search->name) || (!value.bounded && !varints_may_fit(search)))
        return;
    if (value_is_exact(&value)) {
        search->found = (Span){MIN(search->found.first, span.first), span.last};
    } else if (span.first < span.last) {
        gint64 middle = middle_of(span);
        search_span(search, (Span){span.first, middle - 1});
        search_span(search, (Span){middle, span.last});
    }
}

static gboolean find_time(const Scheme *scheme, const Column *column, Bytes name, int field,
                          GStringChunk *arena, Record *record)
{
    Value *time = &record->values[field];
    const Evaluator evaluator = {.scheme = scheme, .record = record, .arena = arena};
    TimeSearch search = {evaluator, column, name, time, .found = {G_MAXINT64, G_MININT64}};
    search_span(&search, (Span){time->low, time->high});
    *time = value_range(search.found.first, search.found.last);
    return search.steps <= MAX_STEPS && time->low <= time->high;
}

/* Whether a record that the query wants could have this name. It needs no search, and it also tests
 * the fields that the name does not give back. */
static gboolean may_be_wanted(const Scheme *scheme, const Expr *template, Bytes name,
                              const Record *query, GStringChunk *arena, const Record *record)
{
    if (!(template->fields & query->known))
        return TRUE;
    Record wanted = *record;
    for (int field = 0; field < scheme->field_count; field++) {
        const Value *asked = record_get(query, field);
        const Value *held = record_get(record, field);
        if (asked && !held)
            record_set(&wanted, field, *asked);
        else if (asked && held->type == VALUE_NUMBER && asked->low <= held->high &&
                 asked->high >= held->low)
            record_set(&wanted, field,
                       value_range(MAX(asked->low, held->low), MIN(asked->high, held->high)));
    }
    Value value = evaluate_for(scheme, &wanted, template, arena);
    return may_give(&value, name);
}

RowVerdict cell_name_read(const Scheme *scheme, const Column *column, Bytes name,
                          const Record *query, GStringChunk *arena, Record *record)
{
    const Expr *template = column->name;
    if (!decode_cell(scheme, column, name, NULL, arena, record))
        return ROW_UNREADABLE;
    if (!may_be_wanted(scheme, template, name, query, arena, record))
        return ROW_DIFFERS;
    for (int field = 0; field < scheme->field_count && !(template->fields & ~record->known);
         field++)
        if (template->fields & 1U << field && scheme->fields[field].type == FIELD_TIME &&
            !find_time(scheme, column, name, field, arena, record))
            return ROW_UNREADABLE;
    return decode_agrees(scheme, record, query) ? ROW_MATCHES : ROW_DIFFERS;
}

Bytes cell_name_filter(const Scheme *scheme, const Record *query, GStringChunk *arena)
{
    Bytes least = BYTES_NONE;
    Bytes most = BYTES_NONE;
    if (scheme->series.family || !(query->known & cell_name_fields(scheme)))
        return BYTES_NONE;
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Column *column = &g_array_index(scheme->columns, Column, i);
        Value names = evaluate_for(scheme, query, column->name, arena);
        /* The qualifiers have bounds only if the family is known. */
        gsize common = names.bounded ? bytes_common_length(names.first, names.last) : 0;
        const char *colon = common ? memchr(names.first.data, ':', common) : NULL;
        if (!colon)
            return BYTES_NONE;

        gsize family = (gsize)(colon - names.first.data) + 1;
        Bytes first = bytes_skip(names.first, family);
        Bytes last = bytes_skip(names.last, family);
        if (i == 0 || bytes_compare(first, least) < 0)
            least = first;
        if (bytes_compare(last, most) > 0)
            most = last;
    }
    g_autoptr(GString) filter = g_string_new("ColumnRangeFilter(");
    filter_append_text(filter, "", least);
    filter_append_text(g_string_append(filter, ",true,"), "", most);
    return bytes_copy(arena, bytes_of_string(g_string_append(filter, ",true)")));
}
