/* A badly placed cut loses no row, and only costs scans: a piece whose salt is not determined is
 * planned with every salt that it could have. */
#include "keys/language/salt_periods.h"

/* Beyond this many pieces, trying every salt is cheaper than computing each one. */
enum {
    MAX_PIECES = 10000
};

/* How a salt rounds the time: (time + offset) / divisor, or time + offset to a calendar unit. */
typedef struct {
    gint64 offset;
    gint64 divisor;
    TimeUnit unit; /* UNIT_COUNT if there is none */
} Rounding;

/* Whether `expr` is the time, shifted and divided by constants that cannot overflow. */
static gboolean read_arithmetic(const Scheme *scheme, const Expr *expr, Rounding *rounding)
{
    static const gint64 most = (gint64)1 << 40;
    if (expr->kind == EXPR_FIELD) {
        *rounding = (Rounding){.divisor = 1, .unit = UNIT_COUNT};
        return expr->field == scheme->time_field;
    }
    if (expr->arg_count != 2 || !expr_is_constant(expr->args[1]) ||
        !read_arithmetic(scheme, expr->args[0], rounding))
        return FALSE;
    gint64 constant = expr->args[1]->domain.low;
    if (constant > most / rounding->divisor || constant < -most / rounding->divisor)
        return FALSE;
    if (expr_calls(expr, "+") || expr_calls(expr, "-"))
        rounding->offset += (expr_calls(expr, "+") ? constant : -constant) * rounding->divisor;
    else if (expr_calls(expr, "/") && constant > 0)
        rounding->divisor *= constant;
    else
        return FALSE;
    return TRUE;
}

/* Whether `expr` is a formatted time, or the front of one. */
static gboolean read_format(const Scheme *scheme, const Expr *expr, Rounding *rounding)
{
    gsize width = G_MAXSIZE;
    if (expr_calls(expr, "sub") && expr->arg_count == 3 && expr_is_constant(expr->args[2]) &&
        expr->args[2]->domain.low > 0) {
        width = (gsize)expr->args[2]->domain.low;
        expr = expr->args[0];
    }
    if (!expr_calls(expr, "fmt") || !read_arithmetic(scheme, expr->args[0], rounding))
        return FALSE;
    rounding->unit = pattern_finest(expr->pattern, width);
    return rounding->divisor == 1;
}

static void collect_roundings(const Scheme *scheme, const Expr *expr, GArray *roundings)
{
    Rounding rounding;
    if (read_format(scheme, expr, &rounding) || read_arithmetic(scheme, expr, &rounding))
        g_array_append_val(roundings, rounding);
    else
        for (guint i = 0; i < expr->arg_count; i++)
            collect_roundings(scheme, expr->args[i], roundings);
}

/* The last instant that is rounded to the same value as `instant`. */
static gint64 rounding_end(const Scheme *scheme, const Rounding *rounding, gint64 instant)
{
    if (!calendar_covers(instant))
        return instant;
    gint64 shifted = instant + rounding->offset;
    if (rounding->unit == UNIT_COUNT)
        return instant + rounding->divisor - 1 -
               (shifted % rounding->divisor + rounding->divisor) % rounding->divisor;
    return calendar_span_at(scheme->zone, shifted, rounding->unit).last - rounding->offset;
}

/* Each way in which the salt rounds the time, if the query gives its other fields. */
static GArray *salt_roundings(const Scheme *scheme, const Record *query)
{
    GArray *roundings = g_array_new(FALSE, FALSE, sizeof(Rounding));
    for (guint i = 0; i < scheme->segment_count; i++) {
        const Expr *segment = scheme->segments[i];
        if (segment->fields & ~query->known ||
            (segment->reversible && segment->fields & scheme_time_bit(scheme)))
            break;
        collect_roundings(scheme, segment, roundings);
    }
    return roundings;
}

GArray *salt_periods(const Scheme *scheme, const Record *query, Span whole)
{
    g_autoptr(GArray) roundings = salt_roundings(scheme, query);
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Span));
    for (gint64 first = whole.first; first <= whole.last;) {
        Span piece = {first, whole.last};
        for (guint i = 0; i < roundings->len; i++) {
            gint64 end = rounding_end(scheme, &g_array_index(roundings, Rounding, i), first);
            piece.last = CLAMP(end, first, piece.last);
        }
        /* The first piece may be short, so the count is estimated from the second. */
        guint64 length = (guint64)piece.last - (guint64)piece.first + 1;
        guint64 rest = (guint64)whole.last - (guint64)first;
        if ((pieces->len == 1 && rest / length > MAX_PIECES) || pieces->len > 2 * MAX_PIECES) {
            g_array_index(g_array_set_size(pieces, 1), Span, 0) = whole;
            break;
        }
        g_array_append_val(pieces, piece);
        if (piece.last == whole.last)
            break;
        first = piece.last + 1;
    }
    return pieces;
}
