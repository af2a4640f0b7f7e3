/* A look at a table's contents, in the background: samples its rows to guess the types of the
 * columns, and if asked, guesses the scheme from its keys. */
#pragma once

#include "base/task.h"
#include "jobs/core/context.h"

typedef struct {
    Task *task;
    Request *request;
    gboolean guesses_scheme;
    /* Read these only when the task has finished. */
    Context context; /* its sample, scheme and fit are the results; any may be missing */
    GStrv texts;     /* the guessed schemes as files; NULL if there is no guess */
    char *doubt;     /* what the guess leaves open, or why there is none; may be NULL */
} Survey;

/* Takes what the context owns, and `request`. The caller ends the survey with survey_free. */
Survey *survey_start(Context *context, Request *request, gboolean guesses_scheme);
/* Cancels it, and does not wait. */
void survey_free(Survey *survey);
