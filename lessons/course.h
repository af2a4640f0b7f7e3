/* All lessons: the built-in ones, and a team's own. */
#pragma once

#include "lessons/lesson.h"

typedef struct {
    GPtrArray *lessons; /* of Lesson, with the drills last */
    GPtrArray *faults;  /* a message for each file that is broken */
    GHashTable *broken; /* those messages, by the name that the lesson would have */
} Course;

/* `folder` holds the team's lessons. With NULL, it is `lessons` in the config folder, which need
 * not exist. The caller owns a reference. */
Course *course_read(const char *folder, GError **error);
Course *course_ref(Course *course);
void course_unref(Course *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Course, course_unref)

const Lesson *course_find(const Course *course, const char *name, GError **error);
