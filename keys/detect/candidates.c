#include "keys/detect/candidates.h"

#include <math.h>

#include "keys/detect/proof.h"
#include "keys/language/evaluate.h"

/* How much more than the best cuts a candidate may cost. A salt that touches the next field needs a
 * cut that nothing else speaks for. A digest is quick to check, so it may cost more. */
#define MOST_EXTRA_COST 6.2
#define MOST_EXTRA_COST_OF_DIGEST 16.0
#define EQUAL_COST 0.6

enum {
    MOST_BUCKETS_BEFORE_TIME = 64, /* more values than these are rather the ids of devices */
    MOST_BUCKETS = 1024,
};

#define TEXT(rule, length) {.holds = HOLDS_TEXT, .end = (rule), .width = (length)}
#define BINARY(what, length) {.holds = (what), .end = END_AT_WIDTH, .width = (length)}

/* Of digests that fit equally well, the longer one is right, so it comes first. */
static const Cut SALT_CUTS[] = {
    TEXT(END_AT_WIDTH, 32),
    TEXT(END_AT_WIDTH, 16),
    TEXT(END_AT_WIDTH, 12),
    TEXT(END_AT_WIDTH, 10),
    TEXT(END_AT_WIDTH, 8),
    TEXT(END_AT_WIDTH, 6),
    TEXT(END_AT_WIDTH, 5),
    TEXT(END_AT_WIDTH, 4),
    TEXT(END_AT_WIDTH, 3),
    TEXT(END_AT_WIDTH, 2),
    TEXT(END_AT_WIDTH, 1),
    TEXT(END_AT_WIDTH_AFTER_MINUS, 3),
    TEXT(END_AT_WIDTH_AFTER_MINUS, 2),
    TEXT(END_AT_WIDTH_AFTER_MINUS, 1),
    TEXT(END_OF_DIGITS, 0),
    BINARY(HOLDS_BYTES, 16),
    BINARY(HOLDS_NUMBER, 8),
    BINARY(HOLDS_NUMBER, 6),
    BINARY(HOLDS_NUMBER, 4),
    BINARY(HOLDS_NUMBER, 3),
    BINARY(HOLDS_NUMBER, 2),
    BINARY(HOLDS_NUMBER, 1),
};

static void candidate_free(gpointer data)
{
    Candidate *candidate = data;
    formulas_clear(&candidate->formulas);
    examples_free(candidate->examples);
    key_layout_free(candidate->layout);
    g_free(candidate);
}

static gboolean is_salt_text(Bytes piece)
{
    return piece.length == 1 || is_all_of(piece, G_CSET_DIGITS "abcdefABCDEF") ||
           bytes_to_number(piece, &(gint64){0});
}

/* The top bytes of a small signed number. They follow from the rest of it, but are no salt. */
static gboolean is_only_a_sign(Bytes piece)
{
    gint64 number = bytes_big_endian(piece, TRUE);
    return number == 0 || number == -1;
}

/* A quick test on the first keys. `before` are the cuts that lead to the salt's. */
static gboolean may_take_salt(const Cut *before, const Cut *cut, Pieces keys)
{
    Bytes pieces[MOST_EXAMPLES];
    Pieces salts = {pieces, MIN(keys.count, MOST_EXAMPLES)};
    for (guint i = 0; i < salts.count; i++) {
        Bytes rest = keys.of[i];
        for (const Cut *step = before; step <= cut; step++) {
            if (!cut_take(step, rest, &pieces[i]))
                pieces[i] = BYTES_NONE;
            rest = bytes_skip(rest, pieces[i].length);
        }
    }
    if (pieces_are_constant(salts))
        return FALSE;
    if (cut->holds == HOLDS_TEXT)
        return pieces_share(salts, is_salt_text) >= 0.8;
    return (cut->holds == HOLDS_NUMBER && pieces_share(salts, is_only_a_sign) < 1) ||
           cut->holds == HOLDS_BYTES;
}

static gboolean is_known(const GPtrArray *candidates, const KeyLayout *layout)
{
    for (guint i = 0; i < candidates->len; i++) {
        const KeyLayout *other = ((const Candidate *)candidates->pdata[i])->layout;
        if (other->salt - other->parts == layout->salt - layout->parts &&
            other->keys.count >= layout->keys.count &&
            fabs(pieces_mean_length(other->salt->pieces) -
                 pieces_mean_length(layout->salt->pieces)) < 0.001)
            return TRUE;
    }
    return FALSE;
}

static void add_candidate(GPtrArray *candidates, const Segmentation *cuts, guint salt, Pieces keys,
                          double extra_cost)
{
    if (salt + 1 >= cuts->count || extra_cost > MOST_EXTRA_COST_OF_DIGEST)
        return;
    g_autoptr(KeyLayout) layout = key_layout_new(cuts, (int)salt, keys);
    if (!layout || is_known(candidates, layout))
        return;
    SaltStyle style = salt_style_of(layout->salt);
    if (extra_cost > MOST_EXTRA_COST && style.form == SALT_DECIMAL)
        return;
    if (extra_cost > MOST_EXTRA_COST)
        style = (SaltStyle){.form = SALT_NOT_A_NUMBER};
    if (style.form == SALT_NOT_A_NUMBER && !layout->salt->width)
        return;
    g_autoptr(Examples) examples = examples_new(layout, &style);
    if (examples->count < 3)
        return;
    Formulas formulas = formulas_new(examples);
    Candidate *candidate = g_new(Candidate, 1);
    *candidate =
        (Candidate){g_steal_pointer(&layout), g_steal_pointer(&examples), formulas, extra_cost};
    g_ptr_array_add(candidates, candidate);
}

/* A salt may follow a constant or a date, but no other field. */
static void add_best_candidates(GPtrArray *candidates, const Segmentation *best, Pieces keys)
{
    g_autoptr(KeyLayout) plain = key_layout_new(best, -1, keys);
    for (guint i = 0; plain && i < best->count; i++) {
        const Part *part = &plain->parts[i];
        if (part->kind <= PART_TIME)
            continue;
        if (part->kind != PART_PHONE && may_take_salt(best->cuts, &best->cuts[i], keys))
            add_candidate(candidates, best, i, keys, 0);
        if (!pieces_are_constant(part->pieces))
            break;
    }
}

static int compare_candidates(gconstpointer a, gconstpointer b)
{
    double first = round((*(const Candidate *const *)a)->extra_cost);
    double second = round((*(const Candidate *const *)b)->extra_cost);
    return (first > second) - (first < second);
}

GPtrArray *candidates_find(Segmenter *segmenter, Pieces keys)
{
    GPtrArray *candidates = g_ptr_array_new_with_free_func(candidate_free);
    Segmentation best = segmenter_best(segmenter);
    add_best_candidates(candidates, &best, keys);
    for (const Cut *cut = SALT_CUTS; cut < SALT_CUTS + G_N_ELEMENTS(SALT_CUTS); cut++) {
        if (best.cuts[0].holds == HOLDS_TIME || !may_take_salt(cut, cut, keys))
            continue;
        Segmentation cuts = segmenter_best_after(segmenter, *cut);
        add_candidate(candidates, &cuts, 0, keys, MAX(cuts.cost - best.cost, 0));
    }
    g_ptr_array_sort(candidates, compare_candidates);
    return candidates;
}

gboolean candidate_is_best(const Candidate *candidate)
{
    return candidate->extra_cost <= EQUAL_COST;
}

gboolean candidate_looks_salted(const Candidate *candidate)
{
    const KeyLayout *layout = candidate->layout;
    const SaltStyle *style = &candidate->examples->style;
    const Part *next = key_layout_field_after(layout, layout->salt);
    gint64 values = MAX(style->highest, -style->lowest) * (style->lowest < 0 ? 2 : 1) + 1;
    if (!candidate_is_best(candidate) || !next || style->form == SALT_NOT_A_NUMBER ||
        (layout->time && layout->time < layout->salt))
        return FALSE;
    /* Hardly anything but a salt stands before a phone number. */
    if (next->kind == PART_PHONE)
        return values <= EVALUATOR_MAX_CHOICES;
    /* Ids count from 1, and buckets from 0. */
    if (!style->is_even || (style->base && style->form != SALT_LETTER))
        return FALSE;
    /* Java's % of a hash reaches as far below 0 as above it, which ids and counts do not. */
    if (style->form == SALT_BYTES && ABS(style->highest + style->lowest) * 4 < style->highest)
        return values <= EVALUATOR_MAX_CHOICES;
    if ((style->form == SALT_BYTES && style->width > 1 && !proof_deciding_field(layout)) ||
        (gint64)pieces_distinct(layout->salt->pieces) * 2 < MIN(values, layout->keys.count / 2))
        return FALSE;
    return values <= (next->kind == PART_TIME ? MOST_BUCKETS_BEFORE_TIME : MOST_BUCKETS);
}
