#include "lessons/course.h"

#include "base/error.h"
#include "base/files.h"

enum {
    MAX_LESSON_SIZE = 64 << 10
};

static Lesson *read_lesson(const char *path, GError **error)
{
    g_autoptr(GString) text = file_read_whole(path, "lesson", MAX_LESSON_SIZE, NULL, error);
    return text ? lesson_parse(path, bytes_of_string(text), error) : NULL;
}

static gboolean has_name(gconstpointer lesson, gconstpointer name)
{
    return g_str_equal(((const Lesson *)lesson)->name, name);
}

static void add_file(Course *course, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Lesson) lesson = read_lesson(path, &error);
    if (lesson && g_ptr_array_find_with_equal_func(course->lessons, lesson->name, has_name, NULL))
        user_fail(&error, "%s: another lesson is called %s; rename the file", path, lesson->name);
    if (error) {
        char *fault = g_strdup(error->message);
        g_ptr_array_add(course->faults, fault);
        g_hash_table_insert(course->broken, lesson_name_of(path), fault);
    } else {
        g_ptr_array_add(course->lessons, g_steal_pointer(&lesson));
    }
}

static int compare_kinds(gconstpointer a, gconstpointer b)
{
    return (*(const Lesson *const *)a)->is_drill - (*(const Lesson *const *)b)->is_drill;
}

Course *course_read(const char *folder, GError **error)
{
    g_autofree char *usual = g_build_filename(g_get_user_config_dir(), "rowscope", "lessons", NULL);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) directory = g_dir_open(folder ? folder : usual, 0, &failure);
    if (folder && !directory) {
        user_fail(error, "--lessons: %s", failure->message);
        return NULL;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *file; directory && (file = g_dir_read_name(directory));)
        if (lesson_has_ending(file) && file[0] != '.')
            g_ptr_array_add(paths, g_build_filename(folder ? folder : usual, file, NULL));
    g_ptr_array_sort(paths, text_compare_at);

    Course *course = g_rc_box_new(Course);
    *course = (Course){lesson_built_in(), g_ptr_array_new_with_free_func(g_free),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (failure && !g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        g_ptr_array_add(course->faults, g_strdup(failure->message));
    for (guint i = 0; i < paths->len; i++)
        add_file(course, paths->pdata[i]);
    g_ptr_array_sort(course->lessons, compare_kinds);
    return course;
}

Course *course_ref(Course *course)
{
    return g_rc_box_acquire(course);
}

static void clear_course(gpointer data)
{
    Course *course = data;
    g_ptr_array_unref(course->lessons);
    g_hash_table_unref(course->broken);
    g_ptr_array_unref(course->faults);
}

void course_unref(Course *course)
{
    g_rc_box_release_full(course, clear_course);
}

const Lesson *course_find(const Course *course, const char *name, GError **error)
{
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(course->lessons, name, has_name, &index))
        return course->lessons->pdata[index];
    const char *fault = g_hash_table_lookup(course->broken, name);
    if (fault)
        user_fail(error, "%s", fault);
    else
        user_fail(error, "there is no lesson '%s'; `rowscope learn --list` lists them", name);
    return NULL;
}
