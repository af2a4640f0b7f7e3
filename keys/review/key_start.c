#include "keys/review/key_start.h"

#include "keys/language/evaluate.h"

#define ANY_MINUTE 1549022400000

static gboolean is_same_for_a_minute(const Scheme *scheme, const Expr *part)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    Record minute = {0};
    if (scheme->time_field >= 0)
        record_set(&minute, scheme->time_field, value_range(ANY_MINUTE, ANY_MINUTE + 59999));
    Value value = evaluate_for(scheme, &minute, part, arena);
    return part->fields & scheme_time_bit(scheme) && value_is_exact(&value);
}

/* A field of type hex or uuid is taken to be random. */
static gboolean reads_random_id(const Scheme *scheme, const Expr *part)
{
    if (part->fields == 0)
        return FALSE;
    const Field *field = &scheme->fields[g_bit_nth_lsf(part->fields, -1)];
    return field->type == FIELD_TEXT && shape_is_below(&field->expr->shape, 'g');
}

gboolean key_part_is_length(const Scheme *scheme, const Expr *part)
{
    if (scheme->salt && expr_contains(part, scheme->salt))
        return FALSE;
    while (expr_is_varint(part) || expr_calls(part, "be") || expr_calls(part, "dec") ||
           expr_calls(part, "hex"))
        part = part->args[0];
    return expr_calls(part, "len");
}

KeyStart key_start_find(const Scheme *scheme)
{
    KeyStart start = {.kind = START_FIELD, .part = scheme->segments[0]};
    while (expr_is_constant(start.part) && start.segment + 1 < scheme->segment_count)
        start.part = scheme->segments[++start.segment];
    start.is_salt = !start.part->reversible && !key_part_is_length(scheme, start.part);
    gboolean is_reversed_number =
        expr_calls(start.part, "rev") && shape_is_below(&start.part->shape, 'g');
    gboolean is_varint_time =
        expr_marks_its_end(start.part) && start.part->fields & scheme_time_bit(scheme);
    if (!is_reversed_number &&
        (scheme_leads_with_time(scheme) || is_same_for_a_minute(scheme, start.part)))
        start.kind = START_TIME;
    else if (is_reversed_number || is_varint_time || start.is_salt ||
             reads_random_id(scheme, start.part))
        start.kind = START_SPREAD;
    return start;
}
