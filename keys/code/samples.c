#include "keys/code/samples.h"

#include <string.h>

#include "base/error.h"
#include "keys/code/fields.h"
#include "keys/code/times.h"

enum {
    WANTED = 4,
    MOST_TRIES = 2000,
    SEED = 1,
};

static const char *const TEXTS[] = {"alice",
                                    "Zo\xC3\xAB \xE4\xB8\xAD\xE6\x96\x87",
                                    "www.example.org",
                                    "-42",
                                    "00ff17c8",
                                    "123e4567-e89b-12d3-a456-426614174000",
                                    "7"};
static const char *const DIGITS[] = {"13112341234", "15500000987", "42", "18699990001", "7"};
static const char *const HEX[] = {"00ff17c8", "deadbeef", "7a", "0123456789abcdef"};
static const char *const UUIDS[] = {"123e4567-e89b-12d3-a456-426614174000",
                                    "f81d4fae-7dec-11d0-a765-00a0c91e6bf6"};
static const gint64 NUMBERS[] = {42, 1, -7, 100003, 0, 2, 5000000000};
/* A usual time, the last of a summer month in UTC, one in the next year, and one before 1970. */
static const gint64 TIMES[] = {1550031132000, 1722470399999, 1735747200007, -1234567};

#define PICK(list, turn) ((list)[(turn) % G_N_ELEMENTS(list)])

static gint64 number_for(const Field *field, guint turn)
{
    const Value *domain = &field->expr->domain;
    gint64 number = field->type == FIELD_TIME ? PICK(TIMES, turn) : PICK(NUMBERS, turn);
    if (number >= domain->low && number <= domain->high)
        return number;
    return (gint64)((guint64)domain->low + (guint64)number % value_count(domain));
}

static const char *usual_text(const Field *field, guint turn)
{
    const Shape *shape = &field->expr->shape;
    if (field->type != FIELD_TEXT)
        return PICK(DIGITS, turn);
    if (shape_allows(shape, 'z') || shape_allows(shape, '_'))
        return PICK(TEXTS, turn);
    return shape_allows(shape, '-') ? PICK(UUIDS, turn) : PICK(HEX, turn);
}

/* A usual text, with only the bytes that the field allows, repeated or cut to its length. */
static const char *text_for(const Field *field, guint turn, GStringChunk *arena)
{
    const Shape *shape = &field->expr->shape;
    const char *usual = usual_text(field, turn);
    if (field->format && field->format->width)
        return usual;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = usual; *at; at++)
        if (shape_allows(shape, *at))
            g_string_append_c(text, *at);
    /* In hex, each byte takes two characters. */
    gsize length = shape->max_length * (field->format == HEX_TYPE ? 2 : 1);
    while (shape->min_length == shape->max_length && text->len && text->len < length)
        g_string_append_len(text, text->str, (gssize)text->len);
    return g_string_chunk_insert(arena, g_string_truncate(text, length)->str);
}

static gboolean set_text(const Scheme *scheme, int index, guint turn, GStringChunk *arena,
                         Sample *sample)
{
    const Field *field = &scheme->fields[index];
    const Shape *shape = &field->expr->shape;
    const char *text = text_for(field, turn, arena);
    g_autoptr(GString) stored = g_string_new(field->format ? "" : text);
    if (!g_utf8_validate(text, -1, NULL) ||
        (field->format &&
         !cell_type_encode((CellType){field->format, NULL}, text, scheme->zone, stored, NULL)))
        return FALSE;
    Bytes bytes = bytes_copy(arena, bytes_of_string(stored));
    sample->strings[index] = text;
    record_set(&sample->record, index, value_text(bytes));
    return bytes.length >= MAX(shape->min_length, 1) && bytes.length <= shape->max_length &&
           shape_allowed_length(shape, bytes) == bytes.length;
}

static gboolean can_format_all(const Evaluator *evaluator, const Expr *expr)
{
    for (guint i = 0; i < expr->arg_count; i++)
        if (!can_format_all(evaluator, expr->args[i]))
            return FALSE;
    return !expr_calls(expr, "fmt") || expr->fields & evaluator->record->nulls ||
           times_can_format(evaluator->scheme, evaluate(evaluator, expr->args[0]).low);
}

gboolean samples_encode(const Scheme *scheme, Sample *sample, GStringChunk *arena, GError **error)
{
    GError *failure = NULL;
    Evaluator evaluator = {
        .scheme = scheme, .record = &sample->record, .arena = arena, .exact_times = TRUE};
    if (!evaluator_first_choice(&evaluator, scheme->key))
        return user_fail(error, "any() allows more than %d keys", EVALUATOR_MAX_CHOICES);
    for (guint i = 0; i < evaluator.binding_count; i++) {
        sample->choices[i] %= evaluator.bindings[i].expr->domain.high + 1;
        evaluator.bindings[i].number = sample->choices[i];
    }
    if (!can_format_all(&evaluator, scheme->key))
        return user_fail(error, "fmt() is given a time outside the years that the code formats");
    evaluator.error = &failure;
    Value key = evaluate(&evaluator, scheme->key);
    sample->key = key.first;
    return call_succeeded(&failure, error) &&
           (value_is_exact(&key) || user_fail(error, "the fields do not determine the key"));
}

/* The first tries take the values in turn, and later ones at random. */
static gboolean fill(const Scheme *scheme, guint attempt, GRand *random, guint32 nulls,
                     GStringChunk *arena, Sample *sample)
{
    for (guint i = 0; i < G_N_ELEMENTS(sample->choices); i++)
        sample->choices[i] = 3 * attempt + i;
    guint earlier[FIELD_TIME + 1] = {0};
    for (int i = 0; i < scheme->field_count; i++) {
        const Field *field = &scheme->fields[i];
        guint turn = attempt < WANTED ? attempt + earlier[field->type]++ : g_rand_int(random) / 2;
        if (!(scheme->key->fields & ~nulls & 1U << i))
            continue;
        if (field->expr->domain.type == VALUE_NUMBER) {
            record_set(&sample->record, i, value_number(number_for(field, turn)));
            continue;
        }
        for (guint tries = 0; !set_text(scheme, i, turn + tries, arena, sample); tries++)
            if (tries == G_N_ELEMENTS(TEXTS))
                return FALSE;
    }
    sample->record.nulls = nulls;
    return TRUE;
}

static gboolean has_key(const GArray *samples, Bytes key)
{
    for (guint i = 0; i < samples->len; i++)
        if (bytes_equal(g_array_index(samples, Sample, i).key, key))
            return TRUE;
    return FALSE;
}

GArray *samples_make(const Scheme *scheme, GStringChunk *arena, GError **error)
{
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autoptr(GError) failure = NULL;
    for (guint attempt = 0; attempt < MOST_TRIES && samples->len < WANTED; attempt++) {
        Sample sample = {0};
        guint32 nulls = samples->len == WANTED - 1 && attempt % 2 ? fields_nullable(scheme) : 0;
        if (fill(scheme, attempt, random, nulls, arena, &sample) &&
            samples_encode(scheme, &sample, arena, failure ? NULL : &failure) &&
            !has_key(samples, sample.key))
            g_array_append_val(samples, sample);
    }
    if (samples->len)
        return g_steal_pointer(&samples);
    user_fail(error, "no made-up record has a key to check the code against: %s",
              failure ? failure->message
                      : "a text field allows none of the values that were tried");
    return NULL;
}
