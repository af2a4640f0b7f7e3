#include "keys/detect/detect.h"

#include "base/format.h"
#include "keys/detect/answer.h"
#include "keys/detect/best_draft.h"
#include "keys/detect/fit.h"
#include "keys/detect/groups.h"
#include "keys/detect/pick.h"

enum {
    MOST_TURNS = 3,
    /* Below one in this many keys, a scheme is reported only if it has the fields of another. */
    SMALLEST_SHARE = 12,
    SEARCHED_KEYS = 3000,
    RARE_KEYS = 300, /* that are added to those, of the keys that no scheme explains */
    LAYOUT_KEYS = 600,
    EFFORT = 800000, /* formulas */
};

/* The Bytes of an array of TimedKey, in a random order that is always the same, with no key twice
 * and none empty. Sorted keys would put only those of one salt first. */
static GArray *shuffled(const GArray *keys)
{
    GArray *mixed = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_autoptr(GHashTable) distinct = g_hash_table_new(bytes_hash_at, bytes_equal_at);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < keys->len; i++) {
        Bytes *key = &g_array_index(keys, TimedKey, i).key;
        if (key->length == 0 || !g_hash_table_add(distinct, key))
            continue;
        g_array_append_vals(mixed, key, 1);
        Bytes *other =
            &g_array_index(mixed, Bytes, g_rand_int_range(random, 0, (gint32)mixed->len));
        g_array_index(mixed, Bytes, mixed->len - 1) = *other;
        *other = *key;
    }
    return mixed;
}

static gboolean is_worth_reporting(const GPtrArray *earlier, const Answer *answer, guint all)
{
    guint keys = g_hash_table_size(answer->explained);
    if (keys == 0 || (earlier->len && keys < FEWEST_KEYS))
        return FALSE;
    for (guint i = 0; i < earlier->len; i++)
        if (scheme_has_same_fields(((const Answer *)earlier->pdata[i])->scheme, answer->scheme))
            return TRUE;
    return answer->detection.kind == DETECTED_FORMULA || keys * SMALLEST_SHARE >= all;
}

/* Each turn explains the commonest kind of key among those that are left. */
static GPtrArray *find_answers(const GArray *keys, Effort *effort)
{
    GPtrArray *answers = answers_new();
    for (guint turn = 0; turn < MOST_TURNS && !g_cancellable_is_cancelled(effort->cancellable);
         turn++) {
        g_autoptr(GArray) left = answers_misfits(answers, pieces_of(keys));
        if (left->len < (turn ? FEWEST_KEYS : 1))
            break;
        g_autoptr(GPtrArray) found = groups_explain(pieces_of(left), effort);
        if (found->len == 0 || !is_worth_reporting(answers, found->pdata[0], keys->len))
            break;
        g_ptr_array_extend_and_steal(answers, g_steal_pointer(&found));
    }
    return answers;
}

static Detection *detection_at(const GPtrArray *answers, guint index)
{
    return &((Answer *)answers->pdata[index])->detection;
}

/* Without a formula, a scheme may fit nearly any key. So it gets a key that it was found in, and
 * another only if no scheme before it fits. */
static gboolean may_own(const Answer *answer, Bytes key, gboolean is_taken, GStringChunk *arena)
{
    if (answer->detection.kind == DETECTED_FORMULA)
        return salt_is_right(answer->scheme, key, arena);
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

/* A key can fit two formulas, as half of all keys do with 16 and with 32 buckets. It gives no date,
 * and is divided in proportion to `own`: for each answer, the weight of the keys that fit only it.
 */
static void divide_key(GPtrArray *answers, guint32 owners, double weight, const double *own)
{
    double all = 0;
    for (guint i = 0; i < answers->len; i++)
        all += owners & 1U << i ? own[i] : 0;
    for (guint i = 0; i < answers->len; i++)
        if (owners & 1U << i)
            detection_at(answers, i)->share += weight * own[i] / all;
}

/* Sets the share and write times of each answer. `keys` is an array of TimedKey, and
 * `weights` has a double for each. The answers may have been found in a part of the keys. Returns
 * the keys that none explains, as an array of TimedKey that the caller owns. */
static GArray *divide_keys(GPtrArray *answers, const GArray *keys, const GArray *weights)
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

static int compare_detections(gconstpointer a, gconstpointer b)
{
    double difference = ((const Detection *)b)->share - ((const Detection *)a)->share;
    return (difference > 0) - (difference < 0);
}

/* Looks for schemes in `searched`, and divides all the keys among them. Returns the keys that none
 * explains. */
static GArray *search(const GArray *searched, const GArray *keys, const GArray *weights,
                      GCancellable *cancellable, GArray *detections)
{
    g_autoptr(GArray) mixed = shuffled(searched);
    g_autoptr(GPtrArray) answers = find_answers(mixed, &(Effort){EFFORT, cancellable});
    GArray *others = divide_keys(answers, keys, weights);
    g_array_set_size(detections, 0);
    for (guint i = 0; i < answers->len; i++) {
        Answer *answer = answers->pdata[i];
        g_array_append_val(detections, answer->detection);
        answer->detection = (Detection){0};
    }
    g_array_sort(detections, compare_detections);
    return others;
}

/* The calls of one phone in one month all have one salt, which then looks like any number. */
static gboolean is_one_bucket(const GArray *keys)
{
    g_autoptr(GArray) mixed = shuffled(keys);
    Pieces pieces = {pieces_of(mixed).of, MIN(mixed->len, LAYOUT_KEYS)};
    g_autoptr(KeyLayout) layout = key_layout_without_salt(pieces);
    const Part *next =
        layout && layout->first ? key_layout_field_after(layout, layout->first) : NULL;
    return next && next->kind == PART_PHONE && pieces_are_constant(layout->first->pieces) &&
           pieces_distinct(next->pieces) < FEWEST_KEYS;
}

static GArray *pick_keys(const GArray *keys, const GArray *weights)
{
    g_autoptr(GArray) picks = pick_by_weight(weights, SEARCHED_KEYS);
    GArray *picked = g_array_new(FALSE, FALSE, sizeof(TimedKey));
    for (guint i = 0; i < picks->len; i++)
        g_array_append_val(picked,
                           g_array_index(keys, TimedKey, g_array_index(picks, Pick, i).index));
    return picked;
}

static char *find_doubt(const GArray *searched, const GArray *detections)
{
    guint count = searched->len;
    if (count < FEWEST_KEYS)
        return g_strdup_printf(
            "a scheme cannot be found from only %u %s. Give at least %d keys; 200 are better",
            count, plural(count, "key", "keys"), FEWEST_KEYS);
    if (detections->len == 0)
        return g_strdup_printf("no scheme was found: these %s keys have no layout in common",
                               format_count(count).text);
    if (g_array_index(detections, Detection, 0).kind == DETECTED_UNSALTED &&
        is_one_bucket(searched))
        return g_strdup("no scheme was found, because these keys all begin alike and have too few "
                        "phones. Give keys from all over the table");
    return NULL;
}

gboolean detect_schemes(const GArray *keys, const GArray *weights, DetectedSchemes *found,
                        GCancellable *cancellable, GError **error)
{
    g_autoptr(GArray) ones = g_array_new(FALSE, FALSE, sizeof(double));
    while (!weights && ones->len < keys->len)
        g_array_append_vals(ones, &(double){1}, 1);
    weights = weights ? weights : ones;
    GArray *detections = found->detections = g_array_new(FALSE, FALSE, sizeof(Detection));
    g_array_set_clear_func(detections, (GDestroyNotify)detection_clear);

    g_autoptr(GArray) searched = pick_keys(keys, weights);
    g_autoptr(GArray) others = search(searched, keys, weights, cancellable, detections);
    /* A rare scheme has too few keys among those that were picked. */
    if (detections->len && others->len >= FEWEST_KEYS && searched->len < keys->len) {
        for (guint i = 0; i < others->len; i += others->len / RARE_KEYS + 1)
            g_array_append_val(searched, g_array_index(others, TimedKey, i));
        g_array_unref(others);
        others = search(searched, keys, weights, cancellable, detections);
    }
    found->doubt = find_doubt(searched, detections);
    found->other_keys = detections->len ? others->len : 0;
    if (detections->len == 0) {
        Detection whole = {.text = g_string_new("field  id text\nkey    {id}\n"),
                           .key = g_strdup("{id}"),
                           .share = 1,
                           .written = {G_MAXINT64, 0}};
        g_array_append_val(detections, whole);
    }
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

void detected_schemes_clear(DetectedSchemes *found)
{
    g_clear_pointer(&found->detections, g_array_unref);
    g_clear_pointer(&found->doubt, g_free);
}
