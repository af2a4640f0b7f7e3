#include "tui/survey.h"

#include "base/format.h"
#include "jobs/core/column_types.h"
#include "jobs/core/key_sample.h"
#include "jobs/core/table_sample.h"
#include "keys/detect/detect.h"
#include "keys/language/parse/parse.h"

static GArray *plain_keys(const GArray *timed)
{
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 0; i < timed->len; i++)
        g_array_append_val(keys, g_array_index(timed, TimedKey, i).key);
    return keys;
}

/* Schemes can be read together only if they have the same fields, so the others are left out. */
static Scheme *join_schemes(Survey *survey, GArray *detections, GError **error)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    g_autoptr(Scheme) first = NULL;
    Scheme *last = NULL;
    for (guint i = 0; i < detections->len; i++) {
        Detection *detection = &g_array_index(detections, Detection, i);
        detect_add_columns(detection, survey->context.sample->rows->rows);
        g_autofree char *name = i ? g_strdup_printf("guess%u", i + 1) : g_strdup("guess");
        g_autoptr(Scheme) scheme =
            scheme_parse(name, bytes_of_string(detection->text), NULL, error);
        if (!scheme)
            return NULL;
        if (!first)
            last = first = g_steal_pointer(&scheme);
        else if (scheme_has_same_fields(first, scheme))
            last = last->next = g_steal_pointer(&scheme);
        else
            continue;
        g_strv_builder_add(texts, detection->text->str);
    }
    survey->texts = g_strv_builder_end(texts);
    return g_steal_pointer(&first);
}

static gboolean guess_scheme(Survey *survey, GError **error)
{
    Context *context = &survey->context;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1 << 16);
    g_autoptr(GArray) timed = sample_widely(context, arena, error);
    if (!timed)
        return FALSE;
    g_autoptr(GArray) keys = plain_keys(timed);
    g_autoptr(GArray) detections = detect_schemes(timed, context->cancellable, NULL);
    if (!detections) {
        detections = detect_quickly(keys, context->cancellable, error);
        survey->doubt = g_strdup("These keys give little evidence, so the guess may be wrong.");
    }
    g_autoptr(Scheme) scheme = detections ? join_schemes(survey, detections, error) : NULL;
    if (!scheme)
        return FALSE;

    Fit fit = fit_measure(scheme, keys);
    if (fit.verdict == FIT_NONE) {
        g_clear_pointer(&survey->texts, g_strfreev);
        g_free(survey->doubt);
        survey->doubt = g_strdup_printf(
            "No single layout explains these keys: the best fits %s of %s. D shows what was found.",
            format_count(fit.right).text, format_count(fit.keys).text);
        return TRUE;
    }
    if (!survey->doubt && g_array_index(detections, Detection, 0).kind == DETECTED_LAYOUT)
        survey->doubt = g_strdup("The salt's formula was not found, so a query tries every salt.");
    context->scheme = g_steal_pointer(&scheme);
    context->fit = fit;
    return TRUE;
}

static void work(gpointer data, GCancellable *cancellable)
{
    Survey *survey = data;
    g_autoptr(GError) error = NULL;
    survey->context.cancellable = g_object_ref(cancellable);
    if (context_need_rows(&survey->context, SAMPLE_FOR_SHARES, &(Sink){0}, &error) &&
        survey->guesses_scheme)
        guess_scheme(survey, &error);
    if (error) {
        g_free(survey->doubt);
        survey->doubt = g_strdup_printf("Nothing was guessed: %s", error->message);
    }
}

static void free_survey(gpointer data)
{
    Survey *survey = data;
    context_clear(&survey->context);
    request_free(survey->request);
    g_strfreev(survey->texts);
    g_free(survey->doubt);
    g_free(survey);
}

Survey *survey_start(Context *context, Request *request, gboolean guesses_scheme)
{
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){.request = request, .guesses_scheme = guesses_scheme, .context = *context};
    *context = (Context){0};
    survey->context.request = request;
    survey->task = task_start(work, survey, free_survey);
    return survey;
}

void survey_free(Survey *survey)
{
    task_release(survey->task);
}
