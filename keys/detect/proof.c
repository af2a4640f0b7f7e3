#include "keys/detect/proof.h"

#include <math.h>

#include "base/format.h"
#include "keys/language/decode.h"
#include "keys/language/evaluate.h"

#define ENOUGH_ODDS 6.0
/* The formulas, widths and zones that are compared on keys which the search did not see. */
#define COMPARED 100.0

enum {
    FEWEST_FOR_LAST_BIT = 16 /* inputs */
};

typedef struct {
    GHashTable *salts; /* how many inputs have each */
    guint commonest;
    guint inputs, right;
} Count;

/* Appends what the salt reads of the fields. A hash can map a few values to any salts, so under a
 * hash a slice of a field counts only as the slice. */
static void append_inputs(const Evaluator *evaluator, const Expr *expr, gboolean is_hashed,
                          GString *out)
{
    gboolean is_slice = expr_calls(expr, "sub");
    if (expr->reversible || (is_hashed && is_slice && expr->args[0]->reversible)) {
        Value value = evaluate(evaluator, expr);
        value_append(g_string_append_c(out, ' '), &value);
        return;
    }
    for (guint i = 0; i < expr->arg_count; i++) {
        gboolean is_hash =
            !is_slice && !expr->function->reversible && expr->args[i]->domain.type == VALUE_TEXT;
        append_inputs(evaluator, expr->args[i], is_hashed || is_hash, out);
    }
}

/* The caller frees it. */
static char *input_of(const Scheme *scheme, const Record *record, GStringChunk *arena)
{
    GString *input = g_string_new(NULL);
    append_inputs(&(Evaluator){.scheme = scheme, .record = record, .arena = arena}, scheme->salt,
                  FALSE, input);
    return g_string_free(input, FALSE);
}

static void count_input(Count *count, const Bytes *salt, gboolean is_right)
{
    guint times = GPOINTER_TO_UINT(g_hash_table_lookup(count->salts, salt)) + 1;
    g_hash_table_insert(count->salts, (Bytes *)salt, GUINT_TO_POINTER(times));
    count->commonest = MAX(count->commonest, times);
    count->inputs++;
    count->right += is_right ? 1 : 0;
}

/* Chernoff's bound. Chance does no better than to guess the commonest salt. */
static double odds_of(const Count *count, double most_chance, double tried)
{
    double chance = MIN((double)count->commonest / MAX(count->inputs, 1), most_chance);
    double share = (double)count->right / MAX(count->inputs, 1);
    if (share <= chance)
        return 0;
    double surprise = share * log10(share / chance) +
                      (share < 1 ? (1 - share) * log10((1 - share) / (1 - chance)) : 0);
    return count->inputs * surprise - log10(tried);
}

/* Whether keys with the same piece of this part nearly always have the same salt. */
static gboolean decides_salt(const KeyLayout *layout, const Part *part)
{
    g_autoptr(GHashTable) salts = g_hash_table_new(bytes_hash_at, bytes_equal_at);
    guint pairs = 0;
    guint same = 0;
    for (guint i = 0; i < layout->keys.count; i++) {
        const Bytes *earlier = g_hash_table_lookup(salts, &part->pieces.of[i]);
        pairs += earlier != NULL;
        same += earlier && bytes_equal(*earlier, layout->salt->pieces.of[i]);
        g_hash_table_insert(salts, (Bytes *)&part->pieces.of[i],
                            (Bytes *)&layout->salt->pieces.of[i]);
    }
    return pairs * 2 >= layout->keys.count && same >= pairs * NEARLY_ALL;
}

const Part *proof_deciding_field(const KeyLayout *layout)
{
    for (const Part *part = layout->parts; part < layout->parts + layout->part_count; part++)
        if (part_is_field(part) && decides_salt(layout, part))
            return part;
    return NULL;
}

Proof proof_measure(const Scheme *scheme, const Examples *examples, GHashTable *among,
                    guint64 tried)
{
    const KeyLayout *layout = examples->layout;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    g_autoptr(GHashTable) searched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) counted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) all_salts = g_hash_table_new(bytes_hash_at, bytes_equal_at);
    g_autoptr(GHashTable) other_salts = g_hash_table_new(bytes_hash_at, bytes_equal_at);
    Count all = {.salts = all_salts};
    Count others = {.salts = other_salts};
    /* The keys of one value of this field are not independent, whatever else a formula reads. */
    const Part *deciding = proof_deciding_field(layout);
    g_autoptr(GHashTable) decided = g_hash_table_new(bytes_hash_at, bytes_equal_at);
    for (guint i = 0; i < examples->count; i++)
        g_hash_table_add(searched, input_of(scheme, &examples->record[i], arena));
    for (guint i = 0; i < layout->keys.count; i++) {
        Decoded decoded;
        g_string_chunk_clear(arena);
        if ((among && !g_hash_table_contains(among, &layout->keys.of[i])) ||
            !decode_key(scheme, layout->keys.of[i], arena, &decoded))
            continue;
        if (deciding && !g_hash_table_add(decided, (Bytes *)&deciding->pieces.of[i]))
            continue;
        char *input = input_of(scheme, &decoded.record, arena);
        gboolean was_searched = g_hash_table_contains(searched, input);
        if (!g_hash_table_add(counted, input))
            continue;
        count_input(&all, &layout->salt->pieces.of[i], decoded.check == SALT_RIGHT);
        if (!was_searched)
            count_input(&others, &layout->salt->pieces.of[i], decoded.check == SALT_RIGHT);
    }
    /* A few keys overstate how common their commonest salt is. The whole sample says better. */
    double most_chance = among ? 4.0 / pieces_distinct(layout->salt->pieces) : 1;
    Proof held_out = {others.inputs, others.right, TRUE, odds_of(&others, most_chance, COMPARED)};
    if (!among && !deciding && proof_is_enough(&held_out))
        return held_out;
    return (Proof){all.inputs, all.right, FALSE, odds_of(&all, most_chance, (double)tried)};
}

gboolean proof_is_only_of_last_bit(const Scheme *scheme, Pieces misfits)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    g_autoptr(GHashTable) inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint agree = 0;
    for (guint i = 0; i < misfits.count; i++) {
        Decoded decoded;
        g_string_chunk_clear(arena);
        if (!decode_key(scheme, misfits.of[i], arena, &decoded) ||
            decoded.salt.type != VALUE_NUMBER || !value_is_exact(&decoded.salt) ||
            !g_hash_table_add(inputs, input_of(scheme, &decoded.record, arena)))
            continue;
        Value salt = evaluate_for(scheme, &decoded.record, scheme->salt, arena);
        agree += ((salt.low ^ decoded.salt.low) & 1) == 0;
    }
    guint count = g_hash_table_size(inputs);
    return count >= FEWEST_FOR_LAST_BIT && agree >= count * NEARLY_ALL;
}

gboolean proof_is_enough(const Proof *proof)
{
    return proof->odds >= ENOUGH_ODDS;
}

char *proof_describe(const Proof *proof)
{
    return g_strdup_printf("The formula gave the right salt for %s of %s different inputs%s. A "
                           "wrong formula would do so less than once in 10^%.0f tries",
                           format_count(proof->right).text, format_count(proof->inputs).text,
                           proof->is_held_out ? " that were not used to find it" : "",
                           floor(MIN(proof->odds, 99)));
}
