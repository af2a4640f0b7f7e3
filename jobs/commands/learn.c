#include "jobs/commands/learn.h"

#include "base/error.h"
#include "jobs/core/job.h"
#include "lessons/course.h"
#include "lessons/progress.h"

static const Option OPTIONS[] = {
    {"list", 0, NULL, "list the lessons and drills", FLAG_IN(LearnOptions, list)},
    {"seed", 0, "N", "the same seed gives the same questions", NUMBER_IN(LearnOptions, seed),
     .most = G_MAXUINT32},
    {"lessons", 0, "FOLDER",
     "the folder of your team's lessons (default: ~/.config/rowscope/lessons)",
     PATH_IN(LearnOptions, folder)},
    {0},
};

static const JobColumn COLUMNS[] = {
    {.name = "name"}, {.name = "kind"}, {.name = "title"}, {.name = "done"}, {0}};

/* Without --list, the interface takes the request if there is a terminal. */
static gboolean run(Context *context, Sink *sink, GError **error)
{
    const LearnOptions *options = OPTIONS_OF(context->request, LearnOptions);
    const char *name = request_arguments(context->request)[0];
    g_autoptr(Course) course = course_read(options->folder, error);
    if (!course || (name && !course_find(course, name, error)))
        return FALSE;
    if (!options->list)
        return user_fail(error, "lessons need a terminal; `rowscope learn --list` lists them");
    g_auto(GStrv) done = progress_read();
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    for (guint i = 0; i < course->lessons->len; i++) {
        const Lesson *lesson = course->lessons->pdata[i];
        Datum data[] = {datum_value(bytes_of(lesson->name)),
                        datum_text(lesson->is_drill ? "drill" : "lesson"),
                        datum_value(bytes_of(lesson->title)),
                        datum_bool(g_strv_contains((const char *const *)done, lesson->name))};
        if ((!name || g_str_equal(name, lesson->name)) && !sink_row(sink, data, error))
            return FALSE;
    }
    for (guint i = 0; i < course->faults->len; i++)
        sink_finding(sink, FINDING_REJECTED, "broken-lesson", "%s",
                     (const char *)course->faults->pdata[i]);
    return TRUE;
}

const Job LEARN_JOB = {
    .name = "learn",
    .arguments = "[NAME]",
    .argument_kind = WORD_LESSON,
    .arguments_optional = TRUE,
    .group = GROUP_LEARN,
    .summary = "take lessons and practise on made-up data",
    .details = "Without --list it opens the interface. It needs no cluster.",
    .examples = {{"List the lessons and drills", "--list", NULL},
                 {"Start the first lesson", "keys", NULL},
                 {"Practise finding the phone that makes a region hot", "hot-phone", NULL}},
    .options = OPTIONS,
    .columns = COLUMNS,
    .noun = "lesson",
    .never_connects = TRUE,
    .run = run,
};
