/* A lesson that is being played: makes each page with new values, and judges answers. Both may run
 * slow commands, so they run in the background. */
#pragma once

#include "base/task.h"
#include "lessons/answer.h"
#include "lessons/course.h"
#include "tui/state/learn/lesson_demo.h"

typedef struct {
    StepKind kind; /* STEP_SAY, STEP_SHOW, STEP_SHELL or STEP_DO */
    char *text;
} Block;

/* A page as it is played. A text that the page lacks is NULL. */
typedef struct {
    GArray *blocks; /* of Block */
    char *view;     /* the name of the view to work in, */
    char *table;    /* and the table to open there */
    guint view_line;
    LessonDemo *demo;
    char *question;
    char *hint;
    AnswerForm form;
    GPtrArray *answers; /* normalised; any of them is right */
    gboolean solved;    /* from the start, if there is no question */
    char *feedback;     /* on the last answer */
} Card;

typedef struct LessonWork LessonWork;

typedef struct {
    Course *course;
    const Lesson *lesson; /* one of the course's */
    guint32 seed;
    GPtrArray *cards; /* of Card: the pages that have been reached */
    LessonWork *work; /* NULL unless a page is being made or an answer is being judged */
    GRand *random;    /* only the work uses this and `names` */
    GHashTable *names;
} LessonSession;

/* With no cards yet. The caller owns the session. */
LessonSession *session_new(Course *course, const Lesson *lesson, guint32 seed);
/* Cancels any work, and does not wait for it. */
void session_free(LessonSession *session);

/* These three start work, so there must be none yet. The first adds the card of the next page,
 * which must exist. The others set the last card's feedback. */
void session_turn_page(LessonSession *session);
void session_answer(LessonSession *session, const char *typed);
/* For an answer that was judged elsewhere. */
void session_judge(LessonSession *session, gboolean right, const char *given);

/* If the work has finished, applies its result and returns TRUE. `error` is then set if a step of
 * the lesson failed. */
gboolean session_collect(LessonSession *session, GError **error);

/* The text of the first block of this kind, or NULL. */
const char *card_block(const Card *card, StepKind kind);
