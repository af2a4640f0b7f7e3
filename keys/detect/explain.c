#include "keys/detect/explain.h"

#include "base/format.h"
#include "keys/detect/best_draft.h"
#include "keys/detect/candidates.h"
#include "keys/detect/proof.h"
#include "keys/language/decode.h"

enum {
    MOST_BUCKET_COUNTS = 3,
    COUNTS_TRIED = 100, /* about, when another number of buckets is looked for */
    FEWEST_MISFITS = 4,
    LONG_SEARCHES = 2, /* the candidates that get the later steps of the search */
    FEWEST_PAIRS = 24, /* of keys with one first field, to say that the salt follows it */
};

typedef struct {
    GPtrArray *candidates;
    GPtrArray *answers;
    guint64 tried;
    char *unproved; /* about a formula that fits, but on too few inputs */
} Explainer;

/* A table that went from 16 to 32 buckets has old keys that fit both. The others show the change.
 */
static gboolean add_other_buckets(Explainer *explainer, const Candidate *candidate,
                                  const Draft *known)
{
    g_autoptr(GArray) misfits = answers_misfits(explainer->answers, candidate->layout->keys);
    g_autoptr(GHashTable) among = pieces_set(pieces_of(misfits));
    if (misfits->len < FEWEST_MISFITS)
        return FALSE;
    BestDraft best = best_draft_with_other_buckets(&candidate->formulas, known, pieces_of(misfits));
    g_autoptr(Scheme) scheme = best.right ? draft_parse(&best.draft) : NULL;
    Proof proof =
        scheme ? proof_measure(scheme, candidate->examples, among, COUNTS_TRIED) : (Proof){0};
    return proof_is_enough(&proof) && proof.right * 4 >= proof.inputs &&
           answers_add(explainer->answers, &best.draft, proof_describe(&proof));
}

static void note_unproved(Explainer *explainer, const BestDraft *best, const Proof *proof)
{
    if (explainer->unproved || proof->right < proof->inputs)
        return;
    g_autofree char *formula = formula_text(&best->draft.formula);
    explainer->unproved =
        g_strdup_printf("The salt may be %s, but the sample has only %u different %s for that "
                        "formula. Give more keys to check it",
                        formula, proof->inputs, plural(proof->inputs, "input", "inputs"));
}

static gboolean accept_formula(Explainer *explainer, const Candidate *candidate)
{
    BestDraft best = best_draft_find(&candidate->formulas);
    g_autoptr(Scheme) scheme = best.right ? draft_parse(&best.draft) : NULL;
    if (!scheme)
        return FALSE;
    Proof proof = proof_measure(scheme, candidate->examples, NULL, explainer->tried);
    if (!proof_is_enough(&proof) || proof.right * 4 < proof.inputs) {
        note_unproved(explainer, &best, &proof);
        return FALSE;
    }
    Answer *answer = answers_add(explainer->answers, &best.draft, proof_describe(&proof));
    if (best.rival)
        g_string_append_printf(
            answer->detection.text,
            "# This salt is not certain. The sample also fits %s with %" G_GINT64_FORMAT
            " buckets, which gives other salts at other dates.\n",
            best.rival->expression, best.rival->buckets);
    while (explainer->answers->len < MOST_BUCKET_COUNTS &&
           add_other_buckets(explainer, candidate, &best.draft))
        continue;
    g_autoptr(GArray) misfits = answers_misfits(explainer->answers, candidate->layout->keys);
    if (proof_is_only_of_last_bit(scheme, pieces_of(misfits)))
        g_ptr_array_set_size(explainer->answers, 0);
    return explainer->answers->len > 0;
}

static double best_share(const Candidate *candidate)
{
    const GArray *best = candidate->formulas.best;
    return best->len ? (double)g_array_index(best, Formula, 0).score / candidate->examples->count
                     : 0;
}

/* Whether a formula fits far more examples than chance would. If it does not fit them all, the
 * others probably have a second scheme, and a longer search of these examples would not find more.
 */
static gboolean is_convincing(const Candidate *candidate)
{
    const Examples *examples = candidate->examples;
    guint salts = pieces_distinct((Pieces){examples->salt_text, examples->count});
    return formulas_are_settled(&candidate->formulas) ||
           (examples->count == MOST_EXAMPLES && salts >= 8 && best_share(candidate) >= 0.85);
}

/* The first digits or letters of any id can be read as a salt, so that candidate gets less time. */
static gboolean is_worth(const Candidate *candidate, SearchStep step)
{
    return candidate_is_best(candidate) ||
           (step == SEARCH_PAIRS && candidate->examples->style.is_even);
}

static gboolean find_formula(Explainer *explainer, Effort *effort)
{
    for (SearchStep step = 0; step < SEARCH_STEP_COUNT; step++) {
        guint searched = 0;
        for (guint i = 0; i < explainer->candidates->len && effort_is_left(effort); i++) {
            Candidate *candidate = explainer->candidates->pdata[i];
            if (step > SEARCH_WHOLE_FIELDS &&
                (!is_worth(candidate, step) || searched++ >= LONG_SEARCHES))
                continue;
            guint64 before = candidate->formulas.tried;
            search_step(&candidate->formulas, step, effort);
            explainer->tried += candidate->formulas.tried - before;
            if (is_convincing(candidate) && accept_formula(explainer, candidate))
                return TRUE;
        }
    }
    /* No formula fits all the keys. One may still fit a good part of them. */
    for (guint i = 0; i < explainer->candidates->len; i++) {
        const Candidate *candidate = explainer->candidates->pdata[i];
        if (g_cancellable_is_cancelled(effort->cancellable))
            return FALSE;
        if (best_share(candidate) > 0 && !is_convincing(candidate) &&
            accept_formula(explainer, candidate))
            return TRUE;
    }
    return FALSE;
}

/* Whether keys with the same first field, in the same month, have the same salt. */
static gboolean salt_follows_fields(const KeyLayout *layout)
{
    g_autoptr(Scheme) bare = examples_scheme_without_salt(layout);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GHashTable) salts =
        g_hash_table_new_full(bytes_hash_at, bytes_equal_at, g_free, NULL);
    guint pairs = 0;
    guint same = 0;
    for (guint i = 0; bare && layout->first && i < layout->keys.count; i++) {
        Decoded decoded;
        if (!decode_key(bare, examples_key_without_salt(layout, i, arena), arena, &decoded))
            continue;
        const Value *time = record_get(&decoded.record, bare->time_field);
        gint64 month = time ? calendar_span_at(bare->zone, time->low, UNIT_MONTH).first : 0;
        Bytes group = bytes_join(arena, layout->first->pieces.of[i],
                                 (Bytes){(const char *)&month, sizeof month});
        const Bytes *earlier = g_hash_table_lookup(salts, &group);
        pairs += earlier != NULL;
        same += earlier && bytes_equal(*earlier, layout->salt->pieces.of[i]);
        g_hash_table_insert(salts, g_memdup2(&group, sizeof group),
                            (Bytes *)&layout->salt->pieces.of[i]);
    }
    return pairs >= FEWEST_PAIRS && same >= pairs * NEARLY_ALL;
}

static char *describe_unknown_salt(const Explainer *explainer, const KeyLayout *layout)
{
    if (explainer->unproved)
        return g_strdup(explainer->unproved);
    Formatted tried = format_count((double)explainer->tried);
    gboolean follows_first = salt_follows_fields(layout);
    const Part *field = follows_first ? layout->first : proof_deciding_field(layout);
    if (!field)
        return g_strdup_printf("The salt may be random, since none of %s formulas fits it",
                               tried.text);
    return g_strdup_printf("Keys with the same %s%s have the same salt, so there is a formula, but "
                           "it is not one of the %s that were tried",
                           field->name, follows_first && layout->time ? " and month" : "",
                           tried.text);
}

static gboolean add_unknown_salt(const Explainer *explainer)
{
    for (guint i = 0; i < explainer->candidates->len; i++) {
        const Candidate *candidate = explainer->candidates->pdata[i];
        if (!candidate_looks_salted(candidate))
            continue;
        Draft draft = draft_new(candidate->layout, &candidate->examples->style);
        return answers_add(explainer->answers, &draft,
                           describe_unknown_salt(explainer, candidate->layout)) != NULL;
    }
    return FALSE;
}

GPtrArray *explain_keys(Segmenter *segmenter, Pieces keys, Effort *effort)
{
    g_autoptr(GPtrArray) candidates = candidates_find(segmenter, keys);
    Explainer explainer = {candidates, answers_new(), 0, NULL};
    if (!find_formula(&explainer, effort) && !add_unknown_salt(&explainer)) {
        Segmentation best = segmenter_best(segmenter);
        g_autoptr(KeyLayout) layout = key_layout_new(&best, -1, keys);
        Draft draft = layout ? draft_new(layout, &(SaltStyle){0}) : (Draft){0};
        if (layout)
            answers_add(explainer.answers, &draft, NULL);
    }
    g_free(explainer.unproved);
    return explainer.answers;
}
