/* A key can fit two formulas, as half of all keys do with 16 and with 32 buckets. Such keys are
 * divided in proportion to the keys that fit only one, and they give no dates. */
#include "keys/detect/shares.h"

#include "keys/detect/fit.h"
#include "keys/detect/hot_keys.h"
#include "keys/detect/trial.h"

static Detection *detection_at(const GPtrArray *answers, guint index)
{
    return &((Answer *)answers->pdata[index])->detection;
}

/* Without a formula, a scheme may fit nearly any key. So it gets a key that it was found in, and
 * another only if no scheme before it fits. */
static gboolean may_own(const Answer *answer, Bytes key, gboolean is_taken, GStringChunk *arena)
{
    if (answer->detection.kind == DETECTED_FORMULA)
        return trial_fits(answer->scheme, key, arena);
    g_string_chunk_clear(arena);
    return answer_explains(answer, key) ||
           (!is_taken && fit_explains_key(answer->scheme, key, arena));
}

/* One bit for each answer that the key may belong to. */
static guint32 owners_of(const GPtrArray *answers, Bytes key, GStringChunk *arena)
{
    guint32 owners = 0;
    gboolean is_taken = answers_explain(answers, key);
    for (guint i = 0; i < answers->len; i++)
        if (may_own(answers->pdata[i], key, is_taken || owners, arena))
            owners |= 1U << i;
    return owners;
}

static void count_own_key(Detection *detection, gint64 time, double weight)
{
    detection->share += weight;
    if (time)
        detection->written =
            (Span){MIN(detection->written.first, time), MAX(detection->written.last, time)};
}

/* `own` has the weight of the keys that fit only one answer, for each. */
static void divide_key(GPtrArray *answers, guint32 owners, double weight, const double *own)
{
    double all = 0;
    for (guint i = 0; i < answers->len; i++)
        all += owners & 1U << i ? own[i] : 0;
    for (guint i = 0; i < answers->len; i++)
        if (owners & 1U << i)
            detection_at(answers, i)->share += weight * own[i] / all;
}

GArray *shares_divide(GPtrArray *answers, const GArray *keys, const GArray *weights)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    g_autofree guint32 *owners = g_new(guint32, keys->len);
    g_autofree double *own = g_new(double, answers->len);
    GArray *others = g_array_new(FALSE, FALSE, sizeof(TimedKey));
    double total = 0;
    for (guint i = 0; i < answers->len; i++)
        detection_at(answers, i)->written = (Span){G_MAXINT64, 0};
    for (guint k = 0; k < keys->len; k++) {
        const TimedKey *key = &g_array_index(keys, TimedKey, k);
        double weight = g_array_index(weights, double, k);
        total += weight;
        owners[k] = owners_of(answers, key->key, arena);
        if (owners[k] == 0)
            g_array_append_vals(others, key, 1);
        else if (__builtin_popcount(owners[k]) == 1)
            count_own_key(detection_at(answers, (guint)__builtin_ctz(owners[k])), key->time,
                          weight);
    }
    for (guint i = 0; i < answers->len; i++)
        own[i] = MAX(detection_at(answers, i)->share, 1);
    for (guint k = 0; k < keys->len; k++)
        if (__builtin_popcount(owners[k]) > 1)
            divide_key(answers, owners[k], g_array_index(weights, double, k), own);
    for (guint i = 0; i < answers->len; i++)
        detection_at(answers, i)->share /= total;
    return others;
}
