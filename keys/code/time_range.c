#include "keys/code/time_range.h"

#include "keys/code/expression.h"
#include "keys/code/times.h"
#include "keys/language/evaluate.h"

/* A segment is text functions, around one that writes a number, around arithmetic on the time. */
typedef struct {
    const Expr *writer;
    gboolean has_order;  /* it and the text functions keep or reverse the order */
    gboolean inverts;    /* they reverse it */
    gboolean descends;   /* the number falls as the time rises */
    gboolean may_jump;   /* the number may wrap, or follow a clock that goes back */
    gboolean multiplies; /* it may overflow by more than one turn */
} Parts;

/* The one argument that is not constant. */
static const Expr *input_of(const Expr *call)
{
    return call->args[expr_is_constant(call->args[0]) ? 1 : 0];
}

static gboolean read_arithmetic(const Expr *number, Parts *parts)
{
    for (; number->kind == EXPR_CALL; number = input_of(number)) {
        gboolean is_first = input_of(number) == number->args[0];
        if (expr_calls(number, "int")) {
            number = number->args[0];
            if (!expr_calls(number, "fmt") || !times_always_sort(number->pattern) ||
                shape_allows(&number->shape, '-') || shape_allows(&number->shape, '+'))
                return FALSE;
        } else if (expr_calls(number, "i32") ||
                   (expr_calls(number, "^") && number->args[is_first]->domain.low != G_MININT64)) {
            return FALSE;
        }
        parts->descends ^= expr_calls(number, "-") && !is_first;
        parts->multiplies |= expr_calls(number, "*");
        parts->may_jump |= !expr_calls(number, "*") && !expr_calls(number, "/");
    }
    return TRUE;
}

static gboolean read_parts(const Expr *segment, Parts *parts)
{
    *parts = (Parts){.writer = segment, .has_order = TRUE};
    for (; parts->writer->args[0]->domain.type == VALUE_TEXT;
         parts->writer = parts->writer->args[0]) {
        const Expr *outer = parts->writer;
        if (outer->arg_count > 1 && (outer->function->bound || expr_is_constant(outer->args[0])))
            return FALSE;
        parts->has_order &= outer->function->bound != NULL;
        parts->inverts ^= expr_calls(outer, "invert");
    }
    parts->has_order &= !expr_is_varint(parts->writer);
    /* The two ends of base100() may differ in length, which only a scan itself allows. */
    if (expr_calls(parts->writer, "nanos") ||
        (expr_calls(parts->writer, "base100") && (parts->inverts || expr_uses(segment, "hex"))))
        return FALSE;
    return read_arithmetic(parts->writer->args[0], parts);
}

static gboolean overflows(const Scheme *scheme, const Expr *number, Span times)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Record record = {0};
    record_set(&record, scheme->time_field, value_range(times.first, times.last));
    for (; number->kind == EXPR_CALL; number = input_of(number)) {
        Value value = evaluate_for(scheme, &record, number, arena);
        if (expr_calls(number, "*") && value_count(&value) == G_MAXUINT64)
            return TRUE;
    }
    return FALSE;
}

gboolean time_range_can_write(const Scheme *scheme, const Expr *segment, Span *allowed)
{
    Parts parts;
    if (segment->fields != scheme_time_bit(scheme) || segment->has_choice ||
        !read_parts(segment, &parts))
        return FALSE;
    Span safe = {G_MININT64, G_MAXINT64};
    while (parts.multiplies && safe.last && overflows(scheme, parts.writer->args[0], safe))
        safe = (Span){safe.first / 2, safe.last / 2};
    *allowed = (Span){MAX(allowed->first, safe.first), MIN(allowed->last, safe.last)};
    return safe.last > G_MAXINT32;
}

/* `expr` where `part` has this value, whatever the variables hold for other times. */
static Fragment write_with(Program *program, const Expr *expr, const Expr *part, const char *value)
{
    GArray *outer = program->scope;
    g_autoptr(GArray) scope = g_array_new(FALSE, FALSE, sizeof(Fragment));
    program->scope = scope;
    program->inlines_lets = TRUE;
    program_bind(program, part, value, HELD_NUMBER);
    Fragment written = expression_write(program, expr);
    program->inlines_lets = FALSE;
    program->scope = outer;
    return written;
}

static const char *declare(Program *program, const char *wanted, const char *suffix, Fragment value)
{
    const char *name = program_local(program, program_printf(program, "%s%s", wanted, suffix));
    program_declare(program, name, value);
    return name;
}

static const char *both(Program *program, const char *a, const char *b)
{
    return program_join(program, a, FILL(program, " && ", " and "), b);
}

/* The conditions for the function that writes the numbers from `least` to `most`. */
static void add_conditions(Program *program, const Parts *parts, const char *least,
                           const char *most, TimeRange *range)
{
    const Expr *writer = parts->writer;
    range->is_single = FILL(program, "$1 == $2", "$1 == $2", least, most);
    if (parts->may_jump)
        range->is_ordered = FILL(program, "$1 < $2", "$1 < $2", least, most);
    if (expr_calls(writer, "be")) {
        range->is_ordered =
            both(program, range->is_ordered,
                 FILL(program, "$1 >> $3 == $2 >> $3", "$1 >> $3 == $2 >> $3", least, most,
                      program_number(program, MIN(8 * (gint64)expr_width(writer), 63))));
    } else if (expr_calls(writer, "dec") || expr_calls(writer, "decf")) {
        range->is_ordered =
            both(program, range->is_ordered,
                 FILL(program, "$1 >= 0 && $2.length == $3.length",
                      "$1 >= 0 and len($2) == len($3)", least, range->low, range->high));
    } else if (expr_calls(writer, "fmt")) {
        const char *sorts = NULL;
        if (!times_always_sort(writer->pattern))
            sorts = FILL(program, "keepsOrder($1, $2, $3)", "_keeps_order($1, $2, $3)", least, most,
                         times_layout(program, writer->pattern));
        range->is_single =
            both(program, sorts,
                 FILL(program, "Arrays.equals($1, $2)", "$1 == $2", range->low, range->high));
        range->is_ordered = sorts;
        if (times_have_clock_changes(program->scheme))
            range->is_ordered =
                both(program, sorts,
                     FILL(program, "compare($1, $2) < 0", "$1 < $2", range->low, range->high));
    }
}

TimeRange time_range_write(Program *program, const Expr *segment, const char *first,
                           const char *last, const char *suffix)
{
    Parts parts;
    read_parts(segment, &parts);
    const Expr *time = program->scheme->fields[program->scheme->time_field].expr;
    const Expr *number = parts.writer->args[0];
    const char *ends[] = {parts.descends ? last : first, parts.descends ? first : last};
    for (guint i = 0; i < 2 && number != time; i++)
        ends[i] = declare(program, i ? "most" : "least", suffix,
                          write_with(program, number, time, ends[i]));

    const char *texts[2] = {NULL};
    for (guint i = 0; i < (parts.has_order ? 2U : 1U); i++) {
        Fragment text = write_with(program, segment, number, ends[i ^ (guint)parts.inverts]);
        texts[i] =
            declare(program, i ? "high" : "low", suffix,
                    (Fragment){.text = expression_as_bytes(program, text), .held = HELD_BYTES});
    }
    /* Without an order, the other end only serves to tell whether a formatted time changes. */
    if (!parts.has_order)
        texts[1] = expression_as_bytes(
            program, write_with(program, segment, number, ends[1 ^ (guint)parts.inverts]));

    TimeRange range = {.low = texts[0], .high = texts[1], .has_order = parts.has_order};
    add_conditions(program, &parts, ends[0], ends[1], &range);
    if (expr_calls(segment, "fmt"))
        range.width = FILL(program, "neededWidth($1, $2, $3)", "_needed_width($1, $2, $3)", ends[0],
                           ends[1], times_layout(program, segment->pattern));
    return range;
}
