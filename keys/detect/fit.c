#include "keys/detect/fit.h"

#include <string.h>

#include "base/escape.h"
#include "base/format.h"
#include "keys/language/decode.h"
#include "keys/language/evaluate.h"

/* A real table has a few rows of no scheme. A wrong salt with two buckets is still right half of
 * the time. */
static gboolean is_most(guint part, guint whole)
{
    return part * 4 >= whole * 3;
}

/* Appends what the salt reads of the fields: the phone and the month, but not the second. */
static void append_inputs(const Evaluator *evaluator, const Expr *expr, GString *out)
{
    if (expr->reversible) {
        Value value = evaluate(evaluator, expr);
        value_append(g_string_append_c(out, ' '), &value);
        return;
    }
    for (guint i = 0; i < expr->arg_count; i++)
        append_inputs(evaluator, expr->args[i], out);
}

/* What the salt reads of a record, as text: records with the same text prove the same thing. The
 * caller frees it. */
static char *salt_input(const Scheme *scheme, const Record *record, GStringChunk *arena)
{
    Evaluator evaluator = {.scheme = scheme, .record = record, .arena = arena};
    GString *input = g_string_new(NULL);
    for (guint i = 0; i < scheme->segment_count; i++)
        if (!scheme->segments[i]->reversible)
            append_inputs(&evaluator, scheme->segments[i], input);
    return g_string_free(input, FALSE);
}

/* A count read as a time lands in the first days of 1970. */
static gboolean is_plausible(const Value *time)
{
    return !time || (time->low >= 315532800000 /* 1980 */ && time->low < 4102444800000 /* 2100 */);
}

const Scheme *fit_scheme_for_key(const Scheme *schemes, Bytes key, GStringChunk *arena)
{
    Decoded decoded;
    const Scheme *best = schemes->next ? decode_key_by_any(schemes, key, arena, &decoded) : NULL;
    return best ? best : schemes;
}

gboolean fit_explains_key(const Scheme *schemes, Bytes key, GStringChunk *arena)
{
    Decoded decoded;
    return decode_key_by_any(schemes, key, arena, &decoded) && decoded.check != SALT_WRONG;
}

static void keep_example(Fit *fit, Bytes key)
{
    if (key.length == 0 || key.length > sizeof fit->example)
        return;
    memcpy(fit->example, key.data, key.length);
    fit->example_length = (guint)key.length;
}

Fit fit_measure(const Scheme *schemes, const GArray *keys)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    g_autoptr(GHashTable) inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) wrong = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Fit fit = {.keys = keys->len};
    for (guint i = keys->len; i-- > 0;) {
        Decoded decoded;
        const Scheme *scheme =
            decode_key_by_any(schemes, g_array_index(keys, Bytes, i), arena, &decoded);
        if (scheme) {
            char *input = salt_input(scheme, &decoded.record, arena);
            if (decoded.check == SALT_WRONG)
                g_hash_table_add(wrong, g_strdup(input));
            g_hash_table_add(inputs, input);
            fit.laid_out++;
        }
        if (scheme && decoded.check != SALT_WRONG) {
            fit.right++;
            if (i >= keys->len / 2 || !fit.example_length)
                keep_example(&fit, g_array_index(keys, Bytes, i));
            fit.plausible += is_plausible(record_get(&decoded.record, scheme->time_field)) ? 1 : 0;
        } else {
            fit.first_misfit = i;
        }
    }
    fit.inputs = g_hash_table_size(inputs);
    fit.inputs_right = fit.inputs - g_hash_table_size(wrong);
    if (fit.right == fit.keys)
        fit.verdict = fit.keys ? FIT_ALL : FIT_UNTESTED;
    else if (is_most(fit.laid_out, fit.keys) && is_most(fit.inputs_right, fit.inputs))
        fit.verdict = FIT_MOST;
    return fit;
}

gboolean fit_shows_other_writer(const Fit *fit)
{
    return fit->right < fit->laid_out || fit->keys - fit->laid_out >= FIT_OTHER_WRITER_KEYS;
}

int fit_compare(const Fit *a, const Fit *b)
{
    if (a->verdict != b->verdict)
        return (int)a->verdict - (int)b->verdict;
    if (a->right != b->right)
        return (int)a->right - (int)b->right;
    return (int)a->plausible - (int)b->plausible;
}

static void append_misfits(GString *text, guint count, guint all, const char *part)
{
    if (count)
        g_string_append_printf(text, "%s%u of %u sampled %s %s another %s",
                               text->len ? " and " : "", count, all, plural(all, "key", "keys"),
                               plural(count, "has", "have"), part);
}

char *fit_explain(const Fit *fit, const GArray *keys)
{
    GString *text = g_string_new(NULL);
    append_misfits(text, fit->keys - fit->laid_out, fit->keys, "layout");
    append_misfits(text, fit->laid_out - fit->right, fit->keys, "salt");
    if (keys) {
        Bytes example = g_array_index(keys, Bytes, fit->first_misfit);
        escape_append(g_string_append(text, ", such as '"), bytes_head(example, 80), ESCAPE_KEY);
        g_string_append(text, example.length > 80 ? "...'" : "'");
    }
    return g_string_free(text, FALSE);
}
