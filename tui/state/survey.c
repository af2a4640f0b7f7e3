#include "tui/state/survey.h"

#include "base/format.h"
#include "jobs/schemes/guess.h"
#include "jobs/schemes/table_sample.h"

static char *doubt_about(const Guess *guess, const RowSample *sample)
{
    if (sample->problem)
        return g_strdup_printf("Only a part of the table was sampled: %s.", sample->problem);
    if (guess->fit.verdict == FIT_NONE)
        return g_strdup_printf("No single layout explains these keys: the best fits %s of %s. "
                               "`:detect` shows what was found.",
                               format_count(guess->fit.right).text,
                               format_count(guess->fit.keys).text);
    if (guess->found.doubt)
        return g_strdup("These keys give little evidence, so the guess may be wrong.");
    if (g_array_index(guess->found.detections, Detection, 0).kind == DETECTED_LAYOUT)
        return g_strdup("The salt's formula was not found, so a query tries every salt.");
    return NULL;
}

static void take_guess(Survey *survey, GError **error)
{
    g_auto(Guess) guess = {0};
    if (!guess_scheme(&survey->context, &guess, error))
        return;
    survey->doubt = doubt_about(&guess, survey->context.sample);
    if (guess.fit.verdict == FIT_NONE)
        return;
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    for (const Scheme *scheme = guess.scheme; scheme; scheme = scheme->next)
        g_strv_builder_add(texts, scheme->text);
    survey->texts = g_strv_builder_end(texts);
    survey->context.scheme = g_steal_pointer(&guess.scheme);
    survey->context.fit = guess.fit;
}

static void work(gpointer data, GCancellable *cancellable)
{
    Survey *survey = data;
    g_autoptr(GError) error = NULL;
    survey->context.cancellable = g_object_ref(cancellable);
    SampleEffort effort = survey->guesses_scheme ? SAMPLE_FOR_SHARES : SAMPLE_FOR_TYPES;
    if (context_need_rows(&survey->context, effort, &(Sink){0}, &error) && survey->guesses_scheme)
        take_guess(survey, &error);
    if (error)
        survey->doubt = g_strdup_printf("Nothing was guessed: %s", error->message);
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
