/* The demo that a lesson is played on, and the commands that the lesson runs against it. */
#pragma once

#include "lessons/lesson.h"
#include "offline/demo/demo.h"

typedef struct LessonDemo LessonDemo;

/* The plain demo. The caller owns a reference. */
LessonDemo *lesson_demo_new(void);
LessonDemo *lesson_demo_ref(LessonDemo *demo);
void lesson_demo_unref(LessonDemo *demo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LessonDemo, lesson_demo_unref)

/* Runs a scheme, secret, caller, stray or traffic step. A changed scheme is named as the lesson. */
gboolean lesson_demo_set(LessonDemo *demo, const Lesson *lesson, const Step *step,
                         GHashTable *names, GError **error);
/* The demo owns the source. */
Source *lesson_demo_source(LessonDemo *demo, GError **error);

/* Runs the command of a read step, and sets the step's names from the answer. */
gboolean lesson_demo_read(LessonDemo *demo, const Step *step, GHashTable *names,
                          GCancellable *cancellable, GError **error);
