/* Each step changes the matcher, tries all that remains, and changes it back. */
#include "keys/language/match.h"

#include "keys/language/evaluate.h"
#include "keys/language/expr/function.h"
#include "keys/language/expr/shape.h"
#include "keys/language/functions/ids.h"
#include "keys/language/functions/java_string.h"
#include "keys/language/functions/sorting.h"
#include "keys/language/functions/table.h"
#include "keys/language/functions/varints.h"
#include "keys/values/integers.h"
#include "keys/values/phoenix_decimal.h"

/* Several free-text fields in a row could otherwise be split in too many ways to try. */
enum {
    MAX_STEPS = 100000
};

static void undo_text(Matcher *matcher, const Expr *expr, Bytes text, const Goal *next);
static void undo_number(Matcher *matcher, const Expr *expr, Value value, const Goal *next);

static void with_field(Matcher *matcher, int field, Value value, const Goal *next)
{
    guint32 known = matcher->record.known;
    Value before = matcher->record.values[field];
    record_set(&matcher->record, field, value);
    matcher_run(matcher, next);
    matcher->record.values[field] = before;
    matcher->record.known = known;
}

static void with_nulls(Matcher *matcher, guint32 fields, const Goal *next)
{
    guint32 before = matcher->record.nulls;
    matcher->record.nulls |= fields;
    matcher_run(matcher, next);
    matcher->record.nulls = before;
}

static void undo_text_field(Matcher *matcher, int field, Bytes text, const Goal *next)
{
    const Value *before = record_get(&matcher->record, field);
    if (before ? !bytes_equal(before->first, text)
               : text.length && !scheme_field_takes(matcher->scheme, field, text))
        return;
    if (text.length == 0 && matcher->scheme->fields[field].nullable)
        with_nulls(matcher, 1U << field, next);
    else
        with_field(matcher, field, value_text(text), next);
}

static void undo_number_field(Matcher *matcher, const Expr *expr, Value value, const Goal *next)
{
    const Value *before = record_get(&matcher->record, expr->field);
    const Value *limits = before ? before : &expr->domain;
    gboolean is_time = matcher->scheme->fields[expr->field].type == FIELD_TIME;
    value = value_range(MAX(value.low, limits->low), MIN(value.high, limits->high));
    /* Any number is a time if the table's writer says so. */
    if (value.low > value.high ||
        (is_time && !matcher->scheme->writer && !calendar_covers(value.low)))
        return;
    /* Part of a time still names a period. Part of any other number is not kept. */
    if (is_time || value_is_exact(&value))
        with_field(matcher, expr->field, value, next);
    else
        matcher_run(matcher, next);
}

static Value operate(const Matcher *matcher, const char *name, Value a, Value b)
{
    const Expr expr = {.kind = EXPR_CALL, .function = function_named(name), .arg_count = 2};
    const Value args[] = {a, b};
    return function_call(&(Call){&expr, args, matcher->scheme->zone, matcher->arena, NULL});
}

/* The inputs that an operator with one constant side turns into `value`. Empty if none do. */
static Value operator_input(const Matcher *matcher, const Expr *expr, Value value)
{
    gboolean input_is_left = expr->args[0]->reversible;
    Value constant = expr->args[input_is_left ? 1 : 0]->domain;
    gint64 k = constant.low;
    switch (expr->function->name[0]) {
    case '+':
        return operate(matcher, "-", value, constant);
    case '-':
        return operate(matcher, input_is_left ? "+" : "-", constant, value);
    case '^':
        return operate(matcher, "^", value, constant);
    case '*':
        return value_range(value.low / k + (value.low % k > 0),
                           value.high / k - (value.high % k < 0));
    default: {
        /* Division truncates towards zero. Just before 1970, that makes 0 stand for two steps. */
        Value remainders = value_range(value.low <= 0 ? 1 - k : 0, value.high >= 0 ? k - 1 : 0);
        return operate(matcher, "+", operate(matcher, "*", value, constant), remainders);
    }
    }
}

/* The text whose length this number is, give or take constants; NULL for any other number, and for
 * a salt, which may be wrong. `added` grows by the constants. */
static const Expr *measured_text(const Matcher *matcher, const Expr *number, guint64 *added)
{
    const Expr *salt = matcher->scheme->salt;
    if (number->reversible || number == salt)
        return NULL;
    if (expr_calls(number, "len"))
        return salt && expr_contains(salt, number) ? NULL : number->args[0];
    gboolean adds = expr_calls(number, "+");
    if (!adds && !expr_calls(number, "-"))
        return NULL;
    guint side = adds && expr_is_constant(number->args[0]) ? 0 : 1;
    if (!expr_is_constant(number->args[side]))
        return NULL;
    guint64 constant = (guint64)number->args[side]->domain.low;
    *added += adds ? constant : -constant;
    return measured_text(matcher, number->args[1 - side], added);
}

/* A number that gives no field back may still say where a text ends. */
static void pass_number(Matcher *matcher, const Expr *expr, Value value, const Goal *next)
{
    guint64 added = 0;
    const Expr *text = value_is_exact(&value) ? measured_text(matcher, expr, &added) : NULL;
    const StatedLength stated = {text, (guint64)value.low - added, matcher->lengths};
    if (text)
        matcher->lengths = &stated;
    matcher_run(matcher, next);
    matcher->lengths = stated.earlier;
}

/* Tests those too that come after their text, or that measure several parts together. */
static gboolean lengths_are_right(const Matcher *matcher)
{
    for (const StatedLength *stated = matcher->lengths; stated; stated = stated->earlier) {
        Value text = evaluate_for(matcher->scheme, &matcher->record, stated->of, matcher->arena);
        if (value_is_exact(&text) && text.first.length != stated->length)
            return FALSE;
    }
    return TRUE;
}

static void undo_number(Matcher *matcher, const Expr *expr, Value value, const Goal *next)
{
    gboolean had_salt = matcher->has_salt;
    if (expr == matcher->scheme->salt && !had_salt) {
        matcher->has_salt = TRUE;
        matcher->salt = value;
    }
    if (!expr->reversible || (expr_calls(expr, "int") && !value_is_exact(&value))) {
        pass_number(matcher, expr, value, next);
    } else if (expr->kind == EXPR_FIELD) {
        undo_number_field(matcher, expr, value, next);
    } else if (expr_calls(expr, "i32")) {
        undo_number(matcher, expr->args[0], value, next);
    } else if (expr_calls(expr, "int")) {
        char text[32];
        g_snprintf(text, sizeof text, "%0*" G_GINT64_FORMAT, (int)expr->args[0]->shape.max_length,
                   value.low);
        undo_text(matcher, expr->args[0], bytes_copy(matcher->arena, bytes_of(text)), next);
    } else {
        Value input = operator_input(matcher, expr, value);
        if (input.low <= input.high)
            undo_number(matcher, expr->args[expr->args[0]->reversible ? 0 : 1], input, next);
    }
    matcher->has_salt = had_salt;
}

/* Whether the call, with `input` for its first argument, gives exactly `text`. */
static gboolean produces(const Matcher *matcher, const Expr *call, Value input, Bytes text)
{
    Value args[3] = {input};
    for (guint i = 1; i < call->arg_count; i++)
        args[i] = call->args[i]->domain;
    Value output = function_call(&(Call){call, args, matcher->scheme->zone, matcher->arena, NULL});
    return value_is_exact(&output) && bytes_equal(output.first, text);
}

static void undo_decimal(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    gint64 number = 0;
    if (bytes_to_number(text, &number) && produces(matcher, call, value_number(number), text))
        undo_number(matcher, call->args[0], value_number(number), next);
}

/* Fewer than eight bytes are signed when the scheme keeps the number in their signed range, or
 * when the key makes no sense otherwise. */
static void undo_big_endian(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    const Value *domain = &call->args[0]->domain;
    guint sign_bit = (guint)(8 * text.length - 1);
    gboolean is_signed = domain->low >> sign_bit == -1 && domain->high >> sign_bit <= 0;
    guint before = matcher->matches;
    gint64 number = bytes_big_endian(text, is_signed);
    undo_number(matcher, call->args[0], value_number(number), next);
    /* One byte keeps only the low bits of a length. */
    if (text.length == 1 && measured_text(matcher, call->args[0], &(guint64){0}))
        for (gint64 more = number + 256; matcher->matches == before && more <= KEY_MAX_LENGTH;
             more += 256)
            undo_number(matcher, call->args[0], value_number(more), next);
    if (matcher->matches == before && bytes_big_endian(text, TRUE) != number && domain->low < 0)
        undo_number(matcher, call->args[0], value_number(bytes_big_endian(text, TRUE)), next);
}

static void undo_time(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    TimeParts before = matcher->time_parts;
    TimeParts *time_parts = &matcher->time_parts;
    if (time_parts->of != call->args[0])
        *time_parts = (TimeParts){.of = call->args[0]};
    if (pattern_read(call->pattern, text, &time_parts->civil, &time_parts->units_read)) {
        guint units = 0;
        while (time_parts->units_read & 1U << units)
            units++;
        Span span;
        if (units == 0)
            matcher_run(matcher, next);
        else if (calendar_span(matcher->scheme->zone, &time_parts->civil, units - 1, &span))
            undo_number(matcher, call->args[0], value_range(span.first, span.last), next);
    }
    *time_parts = before;
}

static void undo_join(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    matcher_run(matcher, &(Goal){call->args, call->arg_count, text, NULL, next});
}

static void undo_reverse(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    undo_text(matcher, call->args[0], bytes_reverse(matcher->arena, text), next);
}

static void undo_java_reverse(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    Bytes input = java_string_reverse(matcher->arena, text);
    if (produces(matcher, call, value_text(input), text))
        undo_text(matcher, call->args[0], input, next);
}

static void undo_hex(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    if (hex_read(text, bytes))
        undo_text(matcher, call->args[0], bytes_copy(matcher->arena, bytes_of_string(bytes)), next);
}

static void undo_unhex(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    undo_text(matcher, call->args[0],
              ids_to_hex(matcher->arena, text, expr_calls(call, "uuidbytes")), next);
}

static void undo_domain(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    undo_text(matcher, call->args[0], ids_reverse_domain(matcher->arena, text), next);
}

static void undo_sortable(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    undo_number(matcher, call->args[0], value_number(integer_read_sortable(text)), next);
}

static void undo_base100(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    g_autoptr(GString) digits = g_string_new(NULL);
    gint64 number = 0;
    if (phoenix_decimal_decode(text, NULL, digits) != TYPED_MISFIT &&
        bytes_to_number(bytes_of_string(digits), &number))
        undo_number(matcher, call->args[0], value_number(number), next);
}

static void undo_varint(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    const Expr *input = call->args[0];
    gint64 number = 0;
    if (!varints_read(call, text, &number))
        return;
    Value possible = input->reversible ? input->domain : value_unknown(VALUE_NUMBER);
    if (matcher->is_cell && !input->reversible)
        possible = evaluate_for(matcher->scheme, &matcher->record, input, matcher->arena);
    if (number >= possible.low && number <= possible.high)
        undo_number(matcher, input, value_number(number), next);
}

static void undo_optional(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    if (text.length)
        undo_text(matcher, call->args[0], text, next);
    else
        with_nulls(matcher, call->fields, next);
}

static void undo_nanos(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    const Value *millis = record_get(&matcher->record, call->args[0]->field);
    if (!millis || bytes_big_endian(text, FALSE) > MOST_NANOS)
        return;
    Value time = *millis;
    time.first = text;
    with_field(matcher, call->args[0]->field, time, next);
}

static void undo_invert(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    undo_text(matcher, call->args[0], sorting_invert(matcher->arena, text), next);
}

/* The value may itself end in the padding byte, so every length is tried, shortest first. */
static void undo_padding(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    gsize length = text.length;
    if (length == (gsize)call->args[1]->domain.low)
        length = bytes_trim_end(text, *call->args[2]->domain.first.data).length;
    for (; length <= text.length; length++)
        undo_text(matcher, call->args[0], bytes_head(text, length), next);
}

static void undo_call(Matcher *matcher, const Expr *call, Bytes text, const Goal *next)
{
    static const struct {
        const char *name;
        void (*undo)(Matcher *matcher, const Expr *call, Bytes text, const Goal *next);
    } inverses[] = {
        {"dec", undo_decimal},       {"fmt", undo_time},          {"be", undo_big_endian},
        {"cat", undo_join},          {"rev", undo_reverse},       {"decf", undo_decimal},
        {"hex", undo_hex},           {"rpad", undo_padding},      {"jrev", undo_java_reverse},
        {"unhex", undo_unhex},       {"uuidbytes", undo_unhex},   {"revdomain", undo_domain},
        {"sortable", undo_sortable}, {"nanos", undo_nanos},       {"invert", undo_invert},
        {"base100", undo_base100},   {"optional", undo_optional}, {"varint", undo_varint},
        {"zigzag", undo_varint},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(inverses); i++) {
        if (expr_calls(call, inverses[i].name)) {
            inverses[i].undo(matcher, call, text, next);
            return;
        }
    }
    matcher_run(matcher, next);
}

/* How many leading bytes of `text` the expression could have produced. */
static gsize longest_fit(const Expr *expr, Bytes text)
{
    return shape_allowed_length(&expr->shape, bytes_head(text, expr->shape.max_length));
}

/* As undo_text, for a text that is known to have the expression's shape. */
static void undo_shaped(Matcher *matcher, const Expr *expr, Bytes text, const Goal *next)
{
    gboolean had_salt = matcher->has_salt;
    if (expr == matcher->scheme->salt && !had_salt) {
        matcher->has_salt = TRUE;
        matcher->salt = value_text(text);
    }
    if (expr_is_constant(expr)) {
        if (bytes_equal(text, expr->domain.first))
            matcher_run(matcher, next);
    } else if (expr->kind == EXPR_FIELD) {
        undo_text_field(matcher, expr->field, text, next);
    } else {
        undo_call(matcher, expr, text, next);
    }
    matcher->has_salt = had_salt;
}

static void undo_text(Matcher *matcher, const Expr *expr, Bytes text, const Goal *next)
{
    if (text.length >= expr->shape.min_length && longest_fit(expr, text) == text.length)
        undo_shaped(matcher, expr, text, next);
}

/* The text ends inside `expr`. The leading parts of a time still count. */
static void stop_within(Matcher *matcher, const Expr *expr, Bytes text)
{
    if (expr_calls(expr, "fmt"))
        undo_time(matcher, expr, text, NULL);
    else if (!expr_is_constant(expr) || bytes_has_prefix(expr->domain.first, text))
        matcher_run(matcher, NULL);
}

/* A separator, or an optional part that has one length and so needs no separator. One that begins
 * with a constant, such as a protobuf tag, shows whether it is there. */
static gboolean is_left_out_only_at_end(const Expr *part)
{
    if (!expr_calls(part, "optional"))
        return expr_is_separator(part);
    const Expr *inner = part->args[0];
    return inner->shape.min_length == inner->shape.max_length &&
           !(expr_calls(inner, "cat") && expr_is_constant(inner->args[0]));
}

/* The one length that the part can have at the start of `text`, where its own last byte or an
 * earlier part says so. It may be more than the text has. */
static gboolean find_length(const Matcher *matcher, const Expr *part, Bytes text, gsize *length)
{
    if (expr_is_varint(part)) {
        *length = varints_length(text);
        return TRUE;
    }
    for (const StatedLength *stated = matcher->lengths; stated; stated = stated->earlier) {
        if (stated->of == part) {
            *length = stated->length;
            return TRUE;
        }
    }
    return FALSE;
}

void matcher_run(Matcher *matcher, const Goal *goal)
{
    if (++matcher->steps > MAX_STEPS)
        return;
    if (!goal) {
        if (!lengths_are_right(matcher))
            return;
        matcher->matches++;
        matcher->found(matcher);
        return;
    }
    gboolean may_stop = matcher->may_stop_early && !goal->then;
    if (goal->count == 0 || (may_stop && goal->text.length == 0)) {
        if (goal->text.length == 0)
            matcher_run(matcher, goal->then);
        return;
    }

    const Expr *part = goal->parts[0];
    gsize most = goal->text.length;
    gsize least = part->shape.min_length;
    if (find_length(matcher, part, goal->text, &most))
        least = MAX(least, most);
    gsize longest = longest_fit(part, bytes_head(goal->text, most));
    gsize shortest = MAX(least, goal->count == 1 ? goal->text.length : 0);
    if (goal->text.length && shortest == 0 && is_left_out_only_at_end(part))
        shortest = 1;
    for (gsize length = longest + 1; length-- > shortest && matcher->steps <= MAX_STEPS;) {
        Goal rest = {goal->parts + 1, goal->count - 1, bytes_skip(goal->text, length),
                     goal->pieces ? goal->pieces + 1 : NULL, goal->then};
        if (goal->pieces)
            *goal->pieces = bytes_head(goal->text, length);
        undo_shaped(matcher, part, bytes_head(goal->text, length), &rest);
    }
    if (goal->pieces)
        *goal->pieces = BYTES_NONE;
    if (may_stop && longest == goal->text.length && longest < least)
        stop_within(matcher, part, goal->text);
}
