#include "keys/language/encode.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "keys/language/evaluate.h"

static gboolean exact_text(Evaluator *evaluator, const Expr *expr, Bytes *text, GError **error)
{
    GError *failure = NULL;
    evaluator->error = &failure;
    Value value = evaluate(evaluator, expr);
    evaluator->error = NULL;
    *text = value.first;
    if (!call_succeeded(&failure, error))
        return FALSE;
    if (value_is_exact(&value))
        return TRUE;

    guint32 open = 0;
    for (int i = 0; i < evaluator->scheme->field_count; i++) {
        const Value *given = record_get(evaluator->record, i);
        if (!given || !value_is_exact(given))
            open |= 1U << i;
    }
    g_autofree char *names = scheme_field_names(evaluator->scheme, open & expr->fields);
    return user_fail(error, "one exact value is needed for %s", *names ? names : "any()");
}

static gboolean first_choice(Evaluator *evaluator, GError **error)
{
    return !evaluator->scheme->key->has_choice ||
           evaluator_first_choice(evaluator, evaluator->scheme->key) ||
           user_fail(error, "any() allows more than %d keys", EVALUATOR_MAX_CHOICES);
}

static gboolean encode_chosen(Evaluator *evaluator, EncodedKey *encoded, GError **error)
{
    const Scheme *scheme = evaluator->scheme;
    guint bound = evaluator->binding_count;
    encoded->salt = scheme->salt ? evaluate(evaluator, scheme->salt) : value_unknown(VALUE_NUMBER);
    /* So that the hash is computed once. */
    if (encoded->salt.type == VALUE_NUMBER && value_is_exact(&encoded->salt) &&
        bound < EVALUATOR_MAX_BINDINGS)
        evaluator->bindings[evaluator->binding_count++] =
            (Binding){scheme->salt, encoded->salt.low};
    gboolean exact = exact_text(evaluator, scheme->key, &encoded->key, error);
    evaluator->binding_count = bound;
    return exact;
}

GArray *encode_keys(const Scheme *scheme, const Record *record, GStringChunk *arena, GError **error)
{
    Evaluator evaluator = {.scheme = scheme, .record = record, .arena = arena, .exact_times = TRUE};
    if (!first_choice(&evaluator, error))
        return NULL;
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(EncodedKey));
    do {
        EncodedKey encoded;
        if (!encode_chosen(&evaluator, &encoded, error))
            return NULL;
        g_array_append_val(keys, encoded);
    } while (evaluator_next_choice(&evaluator));
    return g_steal_pointer(&keys);
}

gboolean encode_key(const Scheme *scheme, const Record *record, guint64 choice, GStringChunk *arena,
                    EncodedKey *encoded, GError **error)
{
    Evaluator evaluator = {.scheme = scheme, .record = record, .arena = arena, .exact_times = TRUE};
    if (!first_choice(&evaluator, error))
        return FALSE;
    for (Binding *binding = evaluator.bindings + evaluator.binding_count;
         binding-- > evaluator.bindings;) {
        guint64 count = value_count(&binding->expr->domain);
        binding->number = (gint64)(choice % count);
        choice /= count;
    }
    return encode_chosen(&evaluator, encoded, error);
}

static guint32 required_fields(const Expr *expr)
{
    if (expr->kind != EXPR_CALL)
        return expr->fields;
    guint32 fields = 0;
    for (guint i = 0; i < expr->arg_count && !expr->function->is_optional; i++)
        fields |= required_fields(expr->args[i]);
    return fields;
}

guint32 encode_optional_fields(const Scheme *scheme)
{
    guint32 fields = 0;
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Expr *value = g_array_index(scheme->columns, Column, i).value;
        fields |= value->fields & ~required_fields(value);
    }
    for (int i = 0; i < scheme->field_count; i++)
        fields &= scheme->fields[i].nullable ? G_MAXUINT32 : ~(1U << i);
    return fields;
}

gboolean encode_leaves_out(const Column *column, const Record *record)
{
    guint32 nulls = column->value->fields & record->nulls;
    return nulls && (nulls == column->value->fields || nulls & required_fields(column->value));
}

gboolean encode_row(const Scheme *scheme, const Record *record, guint64 choice, GStringChunk *arena,
                    GArray *cells, Row *row, GError **error)
{
    EncodedKey encoded;
    if (!encode_key(scheme, record, choice, arena, &encoded, error))
        return FALSE;

    Evaluator evaluator = {.scheme = scheme, .record = record, .arena = arena, .exact_times = TRUE};
    g_array_set_size(cells, 0);
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Column *column = &g_array_index(scheme->columns, Column, i);
        if (encode_leaves_out(column, record))
            continue;
        Cell cell = {0};
        if (!exact_text(&evaluator, column->name, &cell.column, error) ||
            !exact_text(&evaluator, column->value, &cell.value, error))
            return FALSE;
        cell.column = bytes_copy(arena, cell.column);
        cell.value = bytes_copy(arena, cell.value);
        g_array_append_val(cells, cell);
    }
    g_array_sort(cells, bytes_compare_at);
    *row = (Row){.key = encoded.key, .cells = (const Cell *)cells->data, .cell_count = cells->len};
    return TRUE;
}

Record encode_side(const Scheme *scheme, const Record *call, gboolean as_given)
{
    const Mirror *mirror = &scheme->mirror;
    Record side = *call;
    record_set(&side, mirror->flag, value_number(as_given ? mirror->as_given : mirror->swapped));
    if (!as_given) {
        side.values[mirror->a] = call->values[mirror->b];
        side.values[mirror->b] = call->values[mirror->a];
    }
    return side;
}

/* HBase's HexStringSplit, DecimalStringSplit and UniformSplit. */
static Bytes standard_split(SplitsKind kind, guint64 index, guint64 regions, GStringChunk *arena)
{
    if (kind == SPLITS_UNIFORM) {
        guint64 step = G_MAXUINT64 / regions + (G_MAXUINT64 % regions == regions - 1);
        return bytes_of_number(arena, index * step, 8);
    }
    char text[16];
    if (kind == SPLITS_HEX)
        g_snprintf(text, sizeof text, "%08x", (guint)(index * (((guint64)1 << 32) / regions)));
    else
        g_snprintf(text, sizeof text, "%08u", (guint)(index * (100000000 / regions)));
    return bytes_copy(arena, bytes_of(text));
}

/* HBase refuses a table with an empty or a repeated split key. */
static gboolean check_splits(const GArray *keys, GError **error)
{
    Bytes previous = BYTES_NONE;
    for (guint i = 0; i < keys->len; i++) {
        Bytes key = g_array_index(keys, Bytes, i);
        if (key.length == 0)
            return user_fail(error, "the scheme gives an empty split key");
        if (bytes_equal(key, previous)) {
            g_autofree char *shown = escape(key, ESCAPE_KEY);
            return user_fail(error, "the scheme gives the split key '%s' twice", shown);
        }
        previous = key;
    }
    return TRUE;
}

GArray *encode_splits(const Scheme *scheme, GStringChunk *arena, GError **error)
{
    const Splits *splits = &scheme->splits;
    if (splits->kind == SPLITS_NONE) {
        user_fail(error, "the scheme %s has no splits statement", scheme->name);
        return NULL;
    }
    const Record nothing = {0};
    Evaluator evaluator = {.scheme = scheme, .record = &nothing, .arena = arena};
    evaluator.binding_count = 1;
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (gint64 step = 0; step <= splits->last - splits->first; step++) {
        gint64 index = splits->first + step;
        Bytes key = BYTES_NONE;
        evaluator.bindings[0] = (Binding){splits->counter, index};
        if (splits->kind == SPLITS_LISTED)
            key = bytes_copy(arena, g_array_index(splits->listed, Bytes, index));
        else if (splits->kind != SPLITS_TEMPLATE)
            key = standard_split(splits->kind, (guint64)index, (guint64)splits->last + 1, arena);
        else if (!exact_text(&evaluator, splits->template, &key, error))
            return NULL;
        g_array_append_val(keys, key);
    }
    g_array_sort(keys, bytes_compare_at);
    return check_splits(keys, error) ? g_steal_pointer(&keys) : NULL;
}

enum {
    MAX_FAMILY_CHOICES = 16
};

/* Tries each value of the name's fields, from `field` on, until the known part of the name has a
 * colon. */
static gboolean add_families(const Scheme *scheme, const Expr *name, Record *record, int field,
                             GStringChunk *arena, GPtrArray *families)
{
    Evaluator evaluator = {.scheme = scheme, .record = record, .arena = arena, .exact_times = TRUE};
    g_autoptr(GString) known = g_string_new(NULL);
    gboolean joined = expr_calls(name, "cat");
    for (guint i = 0; i < (joined ? name->arg_count : 1); i++) {
        Value part = evaluate(&evaluator, joined ? name->args[i] : name);
        if (!value_is_exact(&part))
            break;
        escape_append(known, part.first, ESCAPE_VALUE);
    }
    if (strchr(known->str, ':')) {
        g_string_truncate(known, strcspn(known->str, ":"));
        if (!g_ptr_array_find_with_equal_func(families, known->str, g_str_equal, NULL))
            g_ptr_array_add(families, g_strdup(known->str));
        return TRUE;
    }

    while (field < scheme->field_count &&
           !(name->fields & 1U << field && scheme->fields[field].type == FIELD_INT &&
             value_count(&scheme->fields[field].expr->domain) <= MAX_FAMILY_CHOICES))
        field++;
    if (field == scheme->field_count || families->len > MAX_FAMILY_CHOICES ||
        __builtin_popcount(record->known) > 2)
        return FALSE;
    const Value *domain = &scheme->fields[field].expr->domain;
    for (guint64 i = 0; i < value_count(domain); i++) {
        Record tried = *record;
        record_set(&tried, field, value_number(domain->low + (gint64)i));
        if (!add_families(scheme, name, &tried, field + 1, arena, families))
            return FALSE;
    }
    return TRUE;
}

GStrv encode_families(const Scheme *scheme, GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    g_autoptr(GPtrArray) families = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < scheme->columns->len; i++) {
        if (!add_families(scheme, g_array_index(scheme->columns, Column, i).name, &(Record){0}, 0,
                          arena, families)) {
            user_fail(error, "the family of column %u of the scheme %s depends on the data", i + 1,
                      scheme->name);
            return NULL;
        }
    }
    if (families->len == 0)
        g_ptr_array_add(families, g_strdup("f"));
    g_ptr_array_sort(families, text_compare_at);
    g_ptr_array_add(families, NULL);
    return (GStrv)g_ptr_array_steal(families, NULL);
}

GArray *encode_any_splits(const Scheme *scheme, GStringChunk *arena, GError **error)
{
    return scheme->splits.kind == SPLITS_NONE ? g_array_new(FALSE, FALSE, sizeof(Bytes))
                                              : encode_splits(scheme, arena, error);
}
