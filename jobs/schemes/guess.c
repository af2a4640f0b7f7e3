#include "jobs/schemes/guess.h"

#include "keys/parse/parse.h"

enum {
    CHECKED_KEYS = 3000
};

gboolean guess_detect(const Context *context, DetectedSchemes *found, GError **error)
{
    const RowSample *sample = context->sample;
    if (!detect_schemes(sample->keys->keys, sample->keys->weights, found, context->cancellable,
                        error))
        return FALSE;
    for (guint i = 0; i < found->detections->len; i++)
        detect_add_columns(&g_array_index(found->detections, Detection, i), sample->rows->rows);
    return TRUE;
}

/* Schemes can be read together only if they have the same fields, so the others are left out. */
static gboolean join_schemes(Guess *guess, GError **error)
{
    const GArray *detections = guess->found.detections;
    Scheme *last = NULL;
    for (guint i = 0; i < detections->len; i++) {
        g_autofree char *name = i ? g_strdup_printf("guess%u", i + 1) : g_strdup("guess");
        g_autoptr(Scheme) scheme = scheme_parse(
            name, bytes_of_string(g_array_index(detections, Detection, i).text), NULL, error);
        if (!scheme)
            return FALSE;
        if (!last)
            last = guess->scheme = g_steal_pointer(&scheme);
        else if (scheme_has_same_fields(guess->scheme, scheme))
            last = last->next = g_steal_pointer(&scheme);
    }
    return TRUE;
}

gboolean guess_scheme(const Context *context, Guess *guess, GError **error)
{
    if (!guess_detect(context, &guess->found, error) || !join_schemes(guess, error))
        return FALSE;
    g_autoptr(GArray) keys = weighted_keys_pick(context->sample->keys, CHECKED_KEYS);
    guess->fit = fit_measure(guess->scheme, keys);
    if (guess->fit.verdict == FIT_ALL && guess->found.other_keys) {
        g_autoptr(GArray) all = weighted_keys_pick(context->sample->keys, G_MAXUINT);
        guess->fit = fit_measure(guess->scheme, all);
        guess->fit.verdict = MAX(guess->fit.verdict, FIT_MOST);
    }
    return TRUE;
}

void guess_clear(Guess *guess)
{
    detected_schemes_clear(&guess->found);
    g_clear_pointer(&guess->scheme, scheme_unref);
}
