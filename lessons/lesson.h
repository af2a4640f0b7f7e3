/* A lesson file, read into pages of steps. docs/file-formats.md describes the format. */
#pragma once

#include "base/bytes.h"

typedef enum {
    STEP_TITLE,
    STEP_KIND,
    STEP_PAGE,
    /* What the page shows: */
    STEP_SAY,
    STEP_SHOW,
    STEP_SHELL,
    STEP_DO,
    STEP_VIEW,
    /* The demo that it runs on: */
    STEP_SCHEME,
    STEP_SECRET,
    STEP_CALLER,
    STEP_STRAY,
    STEP_NIGHT,
    STEP_TROUBLES,
    STEP_TRAFFIC,
    /* Its values: */
    STEP_PICK,
    STEP_DIFFER,
    STEP_SORT,
    STEP_LET,
    STEP_READ,
    /* Its question: */
    STEP_ASK,
    STEP_HINT,
    STEP_ANSWER,
    STEP_RIGHT,
    STEP_SLIP,
    STEP_WRONG,
    STEP_KIND_COUNT
} StepKind;

typedef struct {
    StepKind kind;
    guint line;
    char *head; /* the names that it sets, an answer's form, or a wrong answer; else NULL */
    char *text;
    gboolean on_answer; /* it runs each time an answer is given, and not when the page opens */
} Step;

typedef struct {
    char *origin; /* the file's name, for messages */
    char *name;
    char *title;
    gboolean is_drill;
    GPtrArray *pages; /* of GArray of Step; at least one */
} Lesson;

/* Whether a file's name ends in .lesson, in any letter case. */
gboolean lesson_has_ending(const char *file);
/* A lesson's name is its file's name, without the ending and any number in front. The caller frees
 * it. */
char *lesson_name_of(const char *origin);

/* The caller owns the lesson. */
Lesson *lesson_parse(const char *origin, Bytes text, GError **error);
void lesson_free(Lesson *lesson);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lesson, lesson_free)

/* The built-in lessons and drills, in order. The caller owns the array, which owns them. */
GPtrArray *lesson_built_in(void);

/* Puts the lesson's file and this line number before an error's message. Returns FALSE. */
gboolean lesson_prefix_error(const Lesson *lesson, guint line, GError **error);
