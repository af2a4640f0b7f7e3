#include "keys/language/plan.h"

#include <string.h>

#include "base/error.h"
#include "keys/language/decode.h"
#include "keys/language/evaluate.h"
#include "keys/language/expr/shape.h"
#include "keys/language/functions/sorting.h"
#include "keys/language/salt_periods.h"

enum {
    MAX_SCANS = EVALUATOR_MAX_CHOICES,
    MAX_PIECES = 16 * MAX_SCANS,
    /* A derived segment this long is a hash that identifies one value, and not a bucket. */
    DIGEST_LENGTH = 6,
};

/* When to make a scan for each value of a salt that the query does not determine. */
typedef enum {
    FAN_OUT_NEVER,
    FAN_OUT_IF_IT_NARROWS,
    FAN_OUT_ALWAYS
} FanOut;

typedef struct {
    const Scheme *scheme;
    Plan *plan;
    Record piece; /* the query, with its time cut to the current piece */
    Evaluator evaluator;
    FanOut fan_out;
    guint time_segment;  /* the segment that puts keys in time order; past the end if none does */
    guint salt_segments; /* how many segments the salt and its separator take */
    gboolean unbounded;  /* a scan was narrowed by the salt alone, or by nothing */
} Planner;

/* How far a scan has got along the key. */
typedef struct {
    guint segment;
    Bytes common;
    gsize prefix_length;
    gsize order_offset;
    gboolean narrowed;
} Position;

gboolean plan_bar_follows(const Scheme *scheme, guint segment)
{
    for (; segment < scheme->segment_count; segment++) {
        const Expr *next = scheme->segments[segment];
        if (expr_is_constant(next))
            return (guint8)next->domain.first.data[0] < '|';
        if (!shape_is_below(&next->shape, '|'))
            return FALSE;
        if (next->shape.min_length > 0)
            break;
    }
    return TRUE;
}

/* Drops the trailing parts of a formatted range that it covers whole. Returns the dropped bytes. */
static Bytes shorten(const Planner *planner, const Expr *segment, Value *range)
{
    if (!expr_calls(segment, "fmt"))
        return BYTES_NONE;
    Value time = evaluate(&planner->evaluator, segment->args[0]);
    Civil first = calendar_civil(planner->scheme->zone, time.low);
    Civil last = calendar_civil(planner->scheme->zone, time.high);
    gsize width = pattern_short_width(segment->pattern, &first, &last);
    Bytes dropped = bytes_skip(range->last, width);
    range->first = bytes_head(range->first, width);
    range->last = bytes_head(range->last, width);
    return dropped;
}

/* Adds the scan of everything after `at`, or of `range` when the next segment is bounded. */
static void add_scan(Planner *planner, Position at, Value range)
{
    const Scheme *scheme = planner->scheme;
    GStringChunk *arena = planner->plan->arena;
    Bytes start = at.common;
    Bytes last = at.common;
    gboolean use_bar = plan_bar_follows(scheme, at.segment);
    if (range.bounded) {
        Bytes dropped = shorten(planner, scheme->segments[at.segment], &range);
        start = bytes_join(arena, at.common, range.first);
        last = bytes_join(arena, at.common, range.last);
        use_bar = dropped.length ? (guint8)dropped.data[0] < '|'
                                 : plan_bar_follows(scheme, at.segment + 1);
    }
    const Value *time = record_get(&planner->piece, scheme->time_field);
    PlanScan scan = {
        .start = start,
        .stop = use_bar && last.length ? bytes_join(arena, last, bytes_of("|"))
                                       : bytes_successor(arena, last),
        .common = at.common,
        .prefix = bytes_head(at.common, at.prefix_length),
        .salt = value_unknown(VALUE_NUMBER),
        .time = time ? (Span){time->low, time->high} : (Span){G_MININT64, G_MAXINT64},
        .order_offset = at.order_offset,
    };
    /* The key ends here, or goes on with a zero byte. */
    if (at.segment < scheme->segment_count && expr_calls(scheme->segments[at.segment], "asc_end"))
        scan.stop = bytes_join(arena, last, bytes_of("\1"));
    if (scheme->salt && at.prefix_length)
        scan.salt = evaluate(&planner->evaluator, scheme->salt);
    g_array_append_val(planner->plan->pieces, scan);
    planner->unbounded |= !at.narrowed;
    planner->plan->bounded_segments =
        MIN(planner->plan->bounded_segments, at.segment + (range.bounded ? 1 : 0));
    if (at.segment < planner->time_segment)
        planner->plan->order = PLAN_KEY_ORDER;
}

/* The byte that follows a segment that is not empty, unless the key ends there. Empty if it is not
 * known. */
static Bytes byte_after(const Scheme *scheme, guint segment)
{
    const Expr *next = segment + 1 < scheme->segment_count ? scheme->segments[segment + 1] : NULL;
    if (next && expr_is_separator(next))
        return (Bytes){expr_calls(next, "desc_end") ? "\xFF" : "\x00", 1};
    return next && expr_is_constant(next) ? bytes_head(next->domain.first, 1) : BYTES_NONE;
}

/* The stop key for the texts below `limit`. A shorter text is below it too, though its key may sort
 * after it, by what follows the text. */
static Bytes stop_below(const Planner *planner, Position at, const Shape *shape, Bytes limit)
{
    const Scheme *scheme = planner->scheme;
    GStringChunk *arena = planner->plan->arena;
    gsize kept = MIN(limit.length, shape->min_length);
    Bytes separator = byte_after(scheme, at.segment);
    Bytes after = BYTES_NONE;
    if (at.segment + 1 == scheme->segment_count) {
        kept = limit.length;
    } else if (separator.length) {
        while (kept < limit.length && (guint8)limit.data[kept] > (guint8)separator.data[0])
            kept++;
        after = kept < limit.length && kept <= shape->max_length ? separator : BYTES_NONE;
    }
    return bytes_successor(
        arena, bytes_join(arena, at.common, bytes_join(arena, bytes_head(limit, kept), after)));
}

/* The same for the start key, where the key holds the text inverted. */
static Bytes start_below(const Planner *planner, Position at, const Shape *shape, Bytes limit)
{
    GStringChunk *arena = planner->plan->arena;
    if (shape->min_length < shape->max_length) {
        if (!bytes_equal(byte_after(planner->scheme, at.segment), bytes_of("\xFF")))
            return at.common;
        limit = bytes_head(limit, strnlen(limit.data, limit.length));
    }
    return bytes_join(arena, at.common, sorting_invert(arena, limit));
}

/* The field that a segment holds as it is or inverted, if the query compares its bytes; else NULL.
 */
static const Expr *compared_field(const Planner *planner, const Expr *segment, gboolean *inverted)
{
    *inverted = expr_calls(segment, "invert");
    segment = *inverted ? segment->args[0] : segment;
    const Value *range =
        segment->kind == EXPR_FIELD ? record_get(&planner->piece, segment->field) : NULL;
    return range && range->compared == VALUE_BY_BYTES ? segment : NULL;
}

static void add_text_range(Planner *planner, Position at, const Expr *field, gboolean inverted)
{
    GStringChunk *arena = planner->plan->arena;
    const Shape *shape = &field->shape;
    const Value *range = &planner->piece.values[field->field];
    Bytes first = bytes_head(range->first, shape->max_length);
    Bytes last = bytes_head(range->last, shape->max_length);
    Bytes end = bytes_successor(arena, at.common);
    Bytes start = inverted ? at.common : bytes_join(arena, at.common, first);
    Bytes stop = end;
    if (inverted && last.length)
        start = start_below(planner, at, shape, last);
    else if (last.length)
        stop = stop_below(planner, at, shape, last);
    if (inverted)
        stop = bytes_successor(arena, bytes_join(arena, at.common, sorting_invert(arena, first)));

    at.narrowed |= start.length > at.common.length || !bytes_equal(stop, end);
    add_scan(planner, at, value_unknown(VALUE_TEXT));
    PlanScan *scan =
        &g_array_index(planner->plan->pieces, PlanScan, planner->plan->pieces->len - 1);
    scan->start = start;
    scan->stop = stop;
}

static void find_narrowest(const Evaluator *evaluator, const Expr *expr, const Expr **best,
                           Value *best_value)
{
    Value value = evaluate(evaluator, expr);
    if (value_is_exact(&value))
        return;
    for (guint i = 0; i < expr->arg_count; i++)
        find_narrowest(evaluator, expr->args[i], best, best_value);
    if (value.type == VALUE_NUMBER && value_count(&value) < value_count(best_value)) {
        *best = expr;
        *best_value = value;
    }
}

const Expr *plan_narrowest(const Evaluator *evaluator, const Expr *expr, Value *values)
{
    const Expr *open = NULL;
    *values = value_range(0, MAX_SCANS);
    find_narrowest(evaluator, expr, &open, values);
    return open;
}

gboolean plan_goes_past(const Scheme *scheme, guint32 fields, guint segment)
{
    for (guint i = segment + 1; i < scheme->segment_count; i++)
        if (scheme->segments[i]->fields & fields)
            return TRUE;
    return FALSE;
}

static void extend(Planner *planner, Position at);

static gboolean wants_each_value(const Planner *planner, Position at)
{
    const Scheme *scheme = planner->scheme;
    const Expr *segment = scheme->segments[at.segment];
    if (planner->fan_out != FAN_OUT_IF_IT_NARROWS)
        return planner->fan_out == FAN_OUT_ALWAYS && !segment->reversible &&
               at.segment < planner->salt_segments;
    if (!segment->reversible)
        return plan_goes_past(scheme, planner->piece.known, at.segment);
    /* A range of varints is no range of keys. A scan for each saves reading the whole table. */
    return !at.narrowed && expr_marks_its_end(segment) &&
           segment->fields & planner->piece.known & ~scheme_time_bit(scheme);
}

static gboolean fan_out(Planner *planner, Position at)
{
    Evaluator *evaluator = &planner->evaluator;
    const Expr *segment = planner->scheme->segments[at.segment];
    if (!wants_each_value(planner, at) || evaluator->binding_count == EVALUATOR_MAX_BINDINGS)
        return FALSE;
    Value values;
    const Expr *open = plan_narrowest(evaluator, segment, &values);
    if (!open)
        return FALSE;

    Binding *binding = &evaluator->bindings[evaluator->binding_count++];
    guint64 count = value_count(&values);
    for (guint64 i = 0; i < count && planner->plan->pieces->len <= MAX_PIECES; i++) {
        /* Counting down from the top skips the gap above a single negative value. */
        *binding = (Binding){open, i == 0 ? values.low : values.high - (gint64)(count - 1 - i)};
        extend(planner, at);
    }
    evaluator->binding_count--;
    return TRUE;
}

/* Appends segments while they are constant, then adds the scan or scans that follow. */
static void extend(Planner *planner, Position at)
{
    const Scheme *scheme = planner->scheme;
    for (; at.segment < scheme->segment_count; at.segment++) {
        const Expr *segment = scheme->segments[at.segment];
        Value value = evaluate(&planner->evaluator, segment);
        gboolean asked = (segment->fields & planner->piece.known) != 0;
        if (at.segment == planner->time_segment)
            at.order_offset = at.common.length;
        gboolean inverted = FALSE;
        const Expr *compared = compared_field(planner, segment, &inverted);
        if (compared) {
            add_text_range(planner, at, compared, inverted);
            return;
        }
        if (!value_is_exact(&value)) {
            if (fan_out(planner, at))
                return;
            value.bounded &= asked && segment->reversible;
            at.narrowed |= value.bounded;
            add_scan(planner, at, value);
            return;
        }
        at.narrowed |= asked && (segment->reversible || value.first.length >= DIGEST_LENGTH);
        at.common = bytes_join(planner->plan->arena, at.common, value.first);
        if (at.segment + 1 == planner->salt_segments)
            at.prefix_length = at.common.length;
    }
    add_scan(planner, at, value_unknown(VALUE_TEXT));
}

static guint count_salt_segments(const Scheme *scheme)
{
    for (guint i = 0; scheme->salt && i < scheme->segment_count; i++)
        if (expr_contains(scheme->segments[i], scheme->salt))
            return i + 1 +
                   (i + 1 < scheme->segment_count && expr_is_constant(scheme->segments[i + 1]));
    return 0;
}

/* Sets time_segment, and says which way that segment sorts over the whole period. */
static PlanOrder find_order(Planner *planner, const Record *query)
{
    /* With no period, the years in which epoch seconds and milliseconds keep their length. */
    static const Span usual = {1000000000000, 4102444800000};
    const Scheme *scheme = planner->scheme;
    guint index = 0;
    while (index < scheme->segment_count &&
           !(scheme->segments[index]->reversible &&
             scheme->segments[index]->fields & scheme_time_bit(scheme)))
        index++;
    planner->time_segment = index;
    if (index == scheme->segment_count)
        return PLAN_KEY_ORDER;

    const Value *asked = record_get(query, scheme->time_field);
    Value time = asked ? *asked : value_range(usual.first, usual.last);
    record_set(&planner->piece, scheme->time_field, time);
    Value all = evaluate(&planner->evaluator, scheme->segments[index]);
    record_set(&planner->piece, scheme->time_field, value_number(time.low));
    Value oldest = evaluate(&planner->evaluator, scheme->segments[index]);
    if (!all.bounded)
        return PLAN_KEY_ORDER;
    return bytes_equal(oldest.first, all.first) ? PLAN_OLDEST_FIRST : PLAN_NEWEST_FIRST;
}

static void add_pieces(Planner *planner, const Record *query)
{
    const Scheme *scheme = planner->scheme;
    const Value *time = record_get(query, scheme->time_field);
    planner->piece = *query;
    if (!time) {
        extend(planner, (Position){0});
        return;
    }
    g_autoptr(GArray) spans = salt_periods(scheme, query, (Span){time->low, time->high});
    for (guint i = 0; i < spans->len; i++) {
        Span span = g_array_index(spans, Span, i);
        record_set(&planner->piece, scheme->time_field, value_range(span.first, span.last));
        extend(planner, (Position){0});
    }
}

/* Joins pieces that share their constant segments, and any that overlap. */
static void merge_pieces(Plan *plan)
{
    g_autoptr(GArray) sorted = g_array_copy(plan->pieces);
    g_array_sort(sorted, bytes_compare_at);
    for (guint i = 0; i < sorted->len; i++) {
        const PlanScan *next = &g_array_index(sorted, PlanScan, i);
        PlanScan *last = i ? &g_array_index(plan->scans, PlanScan, plan->scans->len - 1) : NULL;
        gboolean same = last && bytes_equal(last->common, next->common);
        if (!same && !(last && bytes_before_stop(next->start, last->stop))) {
            g_array_append_vals(plan->scans, next, 1);
            continue;
        }
        if (!next->stop.length)
            last->stop = BYTES_NONE;
        else if (!bytes_before_stop(next->stop, last->stop))
            last->stop = next->stop;
        last->time =
            (Span){MIN(last->time.first, next->time.first), MAX(last->time.last, next->time.last)};
        if (!same)
            plan->order = PLAN_KEY_ORDER;
    }
}

static Plan *empty_plan(void)
{
    Plan *plan = g_new0(Plan, 1);
    plan->scans = g_array_new(FALSE, FALSE, sizeof(PlanScan));
    plan->pieces = g_array_new(FALSE, FALSE, sizeof(PlanScan));
    plan->bounded_segments = G_MAXUINT;
    plan->arena = g_string_chunk_new(1024);
    return plan;
}

static Plan *derive(const Scheme *scheme, const Record *query, FanOut when, GError **error)
{
    Plan *plan = empty_plan();
    Planner planner = {.scheme = scheme, .plan = plan, .piece = *query, .fan_out = when};
    planner.evaluator =
        (Evaluator){.scheme = scheme, .record = &planner.piece, .arena = plan->arena};
    planner.salt_segments = count_salt_segments(scheme);
    plan->order = find_order(&planner, query);
    planner.evaluator.error = error;
    add_pieces(&planner, query);
    merge_pieces(plan);

    for (guint i = 0; i < plan->scans->len; i++) {
        PlanScan *scan = &g_array_index(plan->scans, PlanScan, i);
        if (plan->order == PLAN_KEY_ORDER)
            scan->order_offset = 0;
        if (planner.unbounded)
            plan->reach = scan->start.length ? PLAN_WHOLE_BUCKETS : PLAN_WHOLE_TABLE;
    }
    return plan;
}

Plan *plan_new(const Scheme *scheme, const Record *query, GError **error)
{
    GError *failure = NULL;
    g_autoptr(Plan) plan = derive(scheme, query, FAN_OUT_IF_IT_NARROWS, &failure);
    if (plan->scans->len > MAX_SCANS || plan->pieces->len > MAX_PIECES) {
        plan_free(plan);
        plan = derive(scheme, query, FAN_OUT_NEVER, &failure);
    }
    return call_succeeded(&failure, error) ? g_steal_pointer(&plan) : NULL;
}

Plan *plan_for_key(const Scheme *scheme, Bytes key)
{
    Plan *plan = empty_plan();
    Decoded decoded;
    key = bytes_copy(plan->arena, key);
    decode_key(scheme, key, plan->arena, &decoded);
    const Value *time = record_get(&decoded.record, scheme->time_field);
    PlanScan scan = {.start = key,
                     .stop = bytes_next_key(plan->arena, key),
                     .common = key,
                     .salt = decoded.salt,
                     .time = time ? (Span){time->low, time->high} : (Span){G_MININT64, G_MAXINT64}};
    g_array_append_val(plan->scans, scan);
    g_array_append_val(plan->pieces, scan);
    return plan;
}

Plan *plan_buckets(const Scheme *scheme)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(Plan) plan = derive(scheme, &(Record){0}, FAN_OUT_ALWAYS, &failure);
    return !failure && plan->scans->len > 1 && plan->scans->len <= MAX_SCANS
               ? g_steal_pointer(&plan)
               : NULL;
}

void plan_keep_within(Plan *plan, Bytes start, Bytes stop)
{
    for (guint i = 0; i < plan->scans->len; i++) {
        PlanScan *scan = &g_array_index(plan->scans, PlanScan, i);
        if (bytes_compare(start, scan->start) > 0)
            scan->start = start;
        if (stop.length && bytes_before_stop(stop, scan->stop))
            scan->stop = stop;
        if (!bytes_before_stop(scan->start, scan->stop))
            scan->stop = scan->start;
    }
}

void plan_free(Plan *plan)
{
    g_array_unref(plan->scans);
    g_array_unref(plan->pieces);
    g_string_chunk_free(plan->arena);
    g_free(plan);
}
