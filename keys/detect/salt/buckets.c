/* The bucket count need not be searched for: it divides each hash less its salt, so two examples
 * give it by their gcd. */
#include "keys/detect/salt/buckets.h"

#include "keys/values/integers.h"

enum {
    MAX_BUCKETS = 1000000,
    COFACTORS = 6, /* by which a gcd may be too large */
};

/* What a writer does about a negative hash. */
typedef enum {
    RULE_PLAIN,
    RULE_ABS_FIRST,
    RULE_MASK,
    RULE_FLOOR,
    RULE_ABS_LAST,
    RULE_WIDE_MASK,
    RULE_COUNT
} SignRule;

static gint64 apply_rule(SignRule rule, gint64 hash, gint64 buckets)
{
    gint64 small = (gint32)hash;
    switch (rule) {
    case RULE_ABS_FIRST:
        return (small == G_MININT32 ? small : ABS(small)) % buckets;
    case RULE_MASK:
        return (hash & G_MAXINT32) % buckets;
    case RULE_FLOOR:
        return (hash % buckets + buckets) % buckets;
    case RULE_ABS_LAST:
        return ABS(hash % buckets);
    case RULE_WIDE_MASK:
        return (hash & G_MAXINT64) % buckets;
    default:
        return hash % buckets;
    }
}

static char *rule_expression(SignRule rule, const char *hash, gboolean is_sum)
{
    static const char *const around[RULE_COUNT][2] = {
        {"", " % buckets"},          {"abs32(", ") % buckets"}, {"(", " & 0x7fffffff) % buckets"},
        {"floormod(", ", buckets)"}, {"abs32(", " % buckets)"}, {"(", " & MAX) % buckets"}};
    gboolean wraps = is_sum && rule != RULE_ABS_FIRST && rule != RULE_FLOOR;
    return g_strconcat(around[rule][0], wraps ? "(" : "", hash, wraps ? ")" : "", around[rule][1],
                       NULL);
}

/* For each example, a multiple of the bucket count if the rule is right; or -1 if it tells nothing.
 * RULE_PLAIN stands for all the rules, which agree where a hash is not negative. */
static Numbers multiples_under(const Examples *examples, const Numbers *hashes, SignRule rule)
{
    Numbers multiples;
    for (guint i = 0; i < examples->count; i++) {
        gint64 hash = hashes->of[i];
        gint64 salt = examples->salt[i];
        if (rule == RULE_PLAIN)
            multiples.of[i] = salt < 0 || hash < salt ? -1 : hash - salt;
        else if (hash < G_MININT32 || hash > G_MAXINT32)
            multiples.of[i] = -1;
        else
            multiples.of[i] =
                ABS((rule == RULE_FLOOR ? hash : apply_rule(rule, hash, G_MAXINT64)) - salt);
    }
    return multiples;
}

/* The bucket counts that pairs of examples allow. */
static guint guess_counts(const Examples *examples, const Numbers *multiples, gint64 *counts,
                          guint room)
{
    guint count = 0;
    gint64 highest = 1;
    for (guint i = 0; i < examples->count; i++)
        highest = MAX(highest, ABS(examples->salt[i]));
    for (guint i = 0, last = G_MAXUINT; i < examples->count; i++) {
        if (multiples->of[i] < 0)
            continue;
        guint64 common = last == G_MAXUINT
                             ? 1
                             : integer_gcd((guint64)multiples->of[i], (guint64)multiples->of[last]);
        last = i;
        /* A salt that is its hash says only that the count is above it. */
        for (guint64 power = 10; common == 0; power *= 10)
            common = power > (guint64)highest ? power : 0;
        for (guint64 cofactor = 1;
             cofactor <= COFACTORS && common / cofactor * 2 > (guint64)highest && count < room;
             cofactor++) {
            gint64 buckets = (gint64)(common / cofactor);
            guint known = 0;
            while (known < count && counts[known] != buckets)
                known++;
            if (known == count && common % cofactor == 0 && buckets >= 2 &&
                buckets <= MAX_BUCKETS && buckets > examples->salt[i])
                counts[count++] = buckets;
        }
    }
    return count;
}

/* A loose test, which spares most counts a test of every rule. */
static gboolean is_promising(const Examples *examples, const Numbers *multiples, gint64 count)
{
    guint known = 0;
    guint right = 0;
    for (guint i = 0; i < examples->count; i++) {
        known += multiples->of[i] >= 0;
        right +=
            multiples->of[i] >= 0 && multiples->of[i] % count == 0 && examples->salt[i] < count;
    }
    return right * 5 >= known && (guint64)right * (guint64)count * 2 > (guint64)known * 3;
}

/* The bucket counts under which some rule may turn these hashes into the salts. */
static guint likely_counts(const Examples *examples, const Numbers *hashes,
                           gint64 counts[MOST_EXAMPLES])
{
    guint negative = 0;
    guint kept = 0;
    for (guint i = 0; i < examples->count; i++)
        negative += hashes->of[i] < 0;
    /* Java's hashes of short texts can all be negative. Then each rule needs its own test. */
    SignRule last = negative * 4 > examples->count * 3 ? RULE_FLOOR : RULE_PLAIN;
    for (SignRule rule = RULE_PLAIN; rule <= last; rule++) {
        Numbers multiples = multiples_under(examples, hashes, rule);
        gint64 guesses[MOST_EXAMPLES];
        guint count = guess_counts(examples, &multiples, guesses, G_N_ELEMENTS(guesses));
        for (guint i = 0; i < count && kept < MOST_EXAMPLES; i++)
            if (is_promising(examples, &multiples, guesses[i]))
                counts[kept++] = guesses[i];
    }
    return kept;
}

void buckets_try(Formulas *formulas, const Numbers *hashes, gboolean is_sum,
                 const char *const *parts)
{
    const Examples *examples = formulas->examples;
    gint64 counts[MOST_EXAMPLES];
    guint count = likely_counts(examples, hashes, counts);
    formulas->tried += RULE_COUNT;
    for (guint c = 0; c < count; c++) {
        guint best = 0;
        for (SignRule rule = 0; rule < RULE_COUNT; rule++) {
            guint score = 0;
            for (guint i = 0; i < examples->count; i++)
                score += apply_rule(rule, hashes->of[i], counts[c]) == examples->salt[i];
            /* Rules that tie are all kept. Keys with negative hashes may tell them apart later. */
            if (score < best || !formulas_would_keep(formulas, score))
                continue;
            best = score;
            g_autofree char *hash = g_strjoinv("", (GStrv)parts);
            formulas_keep(formulas,
                          (Formula){rule_expression(rule, hash, is_sum), counts[c], FALSE, score});
        }
    }
}
