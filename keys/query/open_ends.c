#include "keys/query/open_ends.h"

#include "keys/language/evaluate.h"

static const Span USUAL_TIMES = {0, 4102444800000};

typedef struct {
    const Scheme *scheme;
    const Expr *segment;
    int field;
    GStringChunk *arena;
} KeyPart;

static gboolean keeps_order(const KeyPart *part, gint64 a, gint64 b)
{
    Record record = {0};
    record_set(&record, part->field, value_range(MIN(a, b), MAX(a, b)));
    return evaluate_for(part->scheme, &record, part->segment, part->arena).bounded;
}

/* The value nearest to `far` up to which the part keeps its order, starting at `near`. */
static gint64 furthest_in_order(const KeyPart *part, gint64 near, gint64 far)
{
    if (keeps_order(part, near, far))
        return far;
    gint64 good = near;
    gint64 middle = 0;
    while ((middle = (good >> 1) + (far >> 1) + (good & far & 1)) != good && middle != far)
        *(keeps_order(part, near, middle) ? &good : &far) = middle;
    return good;
}

/* Such a number is always read back as one from 0 to the largest that its bytes can hold. */
static gboolean is_short_unsigned(const KeyPart *part)
{
    const Expr *segment = part->segment;
    return expr_calls(segment, "be") && expr_width(segment) < 8 &&
           segment->args[0]->kind == EXPR_FIELD &&
           value_count(&segment->args[0]->domain) == G_MAXUINT64;
}

static void limit_end(const KeyPart *part, Value *value)
{
    gboolean upward = value->open_ends == VALUE_OPEN_HIGH;
    gint64 near = upward ? value->low : value->high;
    gint64 *far = upward ? &value->high : &value->low;
    gint64 end = furthest_in_order(part, near, *far);
    if (part->scheme->fields[part->field].type == FIELD_TIME) {
        if (upward ? end >= USUAL_TIMES.last : end <= USUAL_TIMES.first)
            *far = end;
    } else if (is_short_unsigned(part) && near >> (8 * expr_width(part->segment)) == 0) {
        *far = end;
    }
}

void open_ends_limit(const Scheme *scheme, Record *query)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    for (int field = 0; field < scheme->field_count; field++) {
        const Value *value = record_get(query, field);
        if (!value || !value->open_ends || value->type != VALUE_NUMBER)
            continue;
        for (guint i = 0; i < scheme->segment_count; i++) {
            if (scheme->segments[i]->reversible && scheme->segments[i]->fields == 1U << field) {
                limit_end(&(KeyPart){scheme, scheme->segments[i], field, arena},
                          &query->values[field]);
                break;
            }
        }
    }
}
