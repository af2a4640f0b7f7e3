#include "lessons/lesson.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "lessons/answer.h"
#include "lessons/names.h"
#include "lessons_resource.h"

#define FOLDER "/rowscope/lessons/"

typedef struct {
    const char *word;
    const char *separator; /* between its head and its text, if it has a head */
    const char *form;      /* for the message when that is missing */
    gboolean sets_names;
    gboolean keeps_lines; /* if not, its lines are joined with spaces */
    gboolean once;        /* a page may have only one */
} Statement;

static const Statement STATEMENTS[STEP_KIND_COUNT] = {
    [STEP_TITLE] = {.word = "title"},
    [STEP_KIND] = {.word = "kind"},
    [STEP_PAGE] = {.word = "page"},
    [STEP_SAY] = {.word = "say"},
    [STEP_SHOW] = {.word = "show", .keeps_lines = TRUE},
    [STEP_SHELL] = {.word = "shell", .keeps_lines = TRUE},
    [STEP_DO] = {.word = "do", .once = TRUE},
    [STEP_VIEW] = {.word = "view", .once = TRUE},
    [STEP_SCHEME] = {.word = "scheme", .keeps_lines = TRUE},
    [STEP_SECRET] = {.word = "secret", .keeps_lines = TRUE},
    [STEP_CALLER] = {.word = "caller"},
    [STEP_STRAY] = {"stray", " by ", "PERIOD by SCHEME", .keeps_lines = TRUE},
    [STEP_NIGHT] = {.word = "night"},
    [STEP_TROUBLES] = {.word = "troubles"},
    [STEP_TRAFFIC] = {.word = "traffic"},
    [STEP_PICK] = {"pick", " from ", "NAME from CHOICES", .sets_names = TRUE, .keeps_lines = TRUE},
    [STEP_DIFFER] = {.word = "differ"},
    [STEP_SORT] = {"sort", " from ", "NAMES from KEYS", .sets_names = TRUE},
    [STEP_LET] = {"let", "=", "NAME = EXPRESSION", .sets_names = TRUE},
    [STEP_READ] = {"read", " from ", "NAMES from COMMAND", .sets_names = TRUE},
    [STEP_ASK] = {.word = "ask", .once = TRUE},
    [STEP_HINT] = {.word = "hint", .once = TRUE},
    [STEP_ANSWER] = {.word = "answer", .separator = " ", .form = "FORM VALUE"},
    [STEP_RIGHT] = {.word = "right", .once = TRUE},
    [STEP_SLIP] = {.word = "slip", .separator = ": ", .form = "VALUE: TEXT"},
    [STEP_WRONG] = {.word = "wrong"},
};

typedef struct {
    Lesson *lesson;
    GHashTable *names;              /* that have been set so far */
    guint line_of[STEP_KIND_COUNT]; /* the line of each kind of step on this page, or 0 */
} Reader;

gboolean lesson_prefix_error(const Lesson *lesson, guint line, GError **error)
{
    g_prefix_error(error, "%s:%u: ", lesson->origin, line);
    return FALSE;
}

static void step_clear(Step *step)
{
    g_free(step->head);
    g_free(step->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Step, step_clear)

static gboolean end_page(const Reader *reader, GError **error)
{
    const guint *line_of = reader->line_of;
    if (line_of[STEP_ASK] && !line_of[STEP_ANSWER])
        return user_fail(error, "this question has no answer") ||
               lesson_prefix_error(reader->lesson, line_of[STEP_ASK], error);
    if (line_of[STEP_DO] && !line_of[STEP_VIEW])
        return user_fail(error,
                         "a page with `do` needs a `view` statement, which says where to type") ||
               lesson_prefix_error(reader->lesson, line_of[STEP_DO], error);
    return TRUE;
}

static void begin_page(Reader *reader)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_array_set_clear_func(steps, (GDestroyNotify)step_clear);
    g_ptr_array_add(reader->lesson->pages, steps);
    memset(reader->line_of, 0, sizeof reader->line_of);
    g_hash_table_remove(reader->names, NAMES_GIVEN);
}

static gboolean split_head(Step *step, GError **error)
{
    const Statement *statement = &STATEMENTS[step->kind];
    if (!statement->separator)
        return *step->text || user_fail(error, "%s needs some text", statement->word);
    g_auto(GStrv) halves = g_strsplit(step->text, statement->separator, 2);
    if (g_strv_length(halves) < 2 || !*g_strstrip(halves[0]) || !*g_strstrip(halves[1]))
        return user_fail(error, "expected %s %s", statement->word, statement->form);
    g_free(step->text);
    step->head = g_strdup(halves[0]);
    step->text = g_strdup(halves[1]);
    return TRUE;
}

static gboolean check_place(const Reader *reader, const Step *step, GError **error)
{
    const char *word = STATEMENTS[step->kind].word;
    const guint *line_of = reader->line_of;
    if (STATEMENTS[step->kind].once && line_of[step->kind])
        return user_fail(error,
                         "this page already has `%s`, on line %u; begin a new page with `page`",
                         word, line_of[step->kind]);
    if (step->kind > STEP_ASK && !line_of[STEP_ASK])
        return user_fail(error, "`%s` must come after an `ask`", word);
    if (step->kind > STEP_ANSWER && !line_of[STEP_ANSWER])
        return user_fail(error, "`%s` must come after an `answer`", word);
    if (step->on_answer && step->kind < STEP_ANSWER && step->kind != STEP_LET &&
        step->kind != STEP_READ)
        return user_fail(error, "`%s` must come before the `answer`, or on a new page", word);
    return TRUE;
}

/* Every name must be set before it is used, so that a misspelt one is found before a run. */
static gboolean check_names(Reader *reader, const Step *step, GError **error)
{
    gboolean sets_names = STATEMENTS[step->kind].sets_names;
    g_autofree char *used = g_strjoin(" ", step->text, sets_names ? NULL : step->head, NULL);
    g_autofree char *expanded = names_expand(reader->names, used, error);
    if (expanded && step->kind == STEP_ANSWER)
        names_set(reader->names, NAMES_GIVEN, "");
    return expanded && (!sets_names || names_declare(reader->names, step->head, error));
}

/* If the step belongs to a page, that page takes over its texts. */
static gboolean add_step(Reader *reader, Step *step, GError **error)
{
    Lesson *lesson = reader->lesson;
    AnswerForm form;
    if (!split_head(step, error))
        return FALSE;
    if (step->kind == STEP_TITLE) {
        g_free(lesson->title);
        lesson->title = g_strdup(step->text);
        return TRUE;
    }
    if (step->kind == STEP_KIND) {
        lesson->is_drill = g_str_equal(step->text, "drill");
        return lesson->is_drill || g_str_equal(step->text, "lesson") ||
               user_fail(error, "the kind is lesson or drill, not '%s'", step->text);
    }
    step->on_answer = reader->line_of[STEP_ANSWER] && step->kind != STEP_ANSWER;
    if (!check_place(reader, step, error) || !check_names(reader, step, error) ||
        (step->kind == STEP_ANSWER && !answer_form_named(step->head, &form, error)))
        return FALSE;
    reader->line_of[step->kind] = step->line;
    g_array_append_vals(lesson->pages->pdata[lesson->pages->len - 1], step, 1);
    *step = (Step){0};
    return TRUE;
}

/* Reads the statement on line `*at` and the indented lines under it, and moves past them. */
static gboolean read_step(char *const *lines, guint *at, Step *step, GError **error)
{
    const char *line = lines[(*at)++];
    g_autofree char *word = g_strndup(line, strcspn(line, " "));
    while (step->kind < STEP_KIND_COUNT && !g_str_equal(word, STATEMENTS[step->kind].word))
        step->kind++;
    if (step->kind == STEP_KIND_COUNT)
        return *word ? user_fail(error,
                                 "'%s' is not a statement; to continue the line above, indent it",
                                 word)
                     : user_fail(
                           error,
                           "this line is indented, but there is no statement above it to continue");
    gsize column = strlen(word) + strspn(line + strlen(word), " ");
    gboolean keeps_lines = STATEMENTS[step->kind].keeps_lines;
    GString *text = g_string_new(line + column);
    for (; lines[*at] && lines[*at][0] == ' '; ++*at) {
        gsize indent = strspn(lines[*at], " ");
        g_string_append_printf(text, "%c%s", keeps_lines ? '\n' : ' ',
                               lines[*at] + (keeps_lines ? MIN(indent, column) : indent));
    }
    step->text = g_strstrip(g_string_free(text, FALSE));
    return TRUE;
}

static gboolean read_lines(Reader *reader, char *const *lines, GError **error)
{
    for (guint at = 0; lines[at];) {
        g_auto(Step) step = {.line = at + 1};
        if (!*lines[at] || lines[at][0] == '#') {
            at++;
        } else if (!read_step(lines, &at, &step, error) ||
                   (step.kind != STEP_PAGE && !add_step(reader, &step, error))) {
            return lesson_prefix_error(reader->lesson, step.line, error);
        } else if (step.kind == STEP_PAGE) {
            if (!end_page(reader, error))
                return FALSE;
            begin_page(reader);
        }
    }
    return end_page(reader, error);
}

static GStrv split_lines(const Lesson *lesson, Bytes text, GError **error)
{
    const char *start = text.length ? text.data : "";
    const char *end = start;
    gboolean valid = g_utf8_validate_len(start, text.length, &end);
    g_auto(GStrv) lines = bytes_split_lines(bytes_head(text, (gsize)(end - start)));
    if (!valid) {
        user_fail(error, "this is not UTF-8 text; save the lesson as UTF-8");
        lesson_prefix_error(lesson, MAX(g_strv_length(lines), 1), error);
        return NULL;
    }
    /* Text that is pasted from a web page has no-break spaces. */
    for (char **line = lines; *line; line++) {
        g_autofree char *given = *line;
        *line = g_strchomp(g_strdelimit(text_replace(given, "\u00A0", " "), "\t", ' '));
    }
    return g_steal_pointer(&lines);
}

gboolean lesson_has_ending(const char *file)
{
    const char *ending = strrchr(file, '.');
    return ending && g_ascii_strcasecmp(ending, ".lesson") == 0;
}

char *lesson_name_of(const char *origin)
{
    g_autofree char *file = g_path_get_basename(origin);
    gsize digits = strspn(file, G_CSET_DIGITS);
    if (lesson_has_ending(file))
        *strrchr(file, '.') = '\0';
    return g_strdup(digits && file[digits] == '-' ? file + digits + 1 : file);
}

Lesson *lesson_parse(const char *origin, Bytes text, GError **error)
{
    g_autoptr(Lesson) lesson = g_new(Lesson, 1);
    *lesson = (Lesson){.origin = g_strdup(origin),
                       .name = lesson_name_of(origin),
                       .pages = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    g_autoptr(GHashTable) names = names_new();
    Reader reader = {.lesson = lesson, .names = names};
    begin_page(&reader);
    g_auto(GStrv) lines = split_lines(lesson, text, error);
    if (!lines || !read_lines(&reader, lines, error))
        return NULL;
    for (guint i = lesson->pages->len; i-- > 0;)
        if (!((const GArray *)lesson->pages->pdata[i])->len)
            g_ptr_array_remove_index(lesson->pages, i);
    if (lesson->title && lesson->pages->len)
        return g_steal_pointer(&lesson);
    user_fail(error, "a lesson needs a title statement, and at least one page of text");
    lesson_prefix_error(lesson, 1, error);
    return NULL;
}

void lesson_free(Lesson *lesson)
{
    g_ptr_array_unref(lesson->pages);
    g_free(lesson->title);
    g_free(lesson->name);
    g_free(lesson->origin);
    g_free(lesson);
}

GPtrArray *lesson_built_in(void)
{
    GPtrArray *lessons = g_ptr_array_new_with_free_func((GDestroyNotify)lesson_free);
    g_auto(GStrv) files = g_resource_enumerate_children(lessons_get_resource(), FOLDER, 0, NULL);
    qsort(files, g_strv_length(files), sizeof *files, text_compare_at);
    for (char **file = files; *file; file++) {
        g_autofree char *path = g_strconcat(FOLDER, *file, NULL);
        g_autoptr(GBytes) text = g_resource_lookup_data(lessons_get_resource(), path, 0, NULL);
        GError *error = NULL;
        Lesson *lesson = lesson_parse(
            *file, (Bytes){g_bytes_get_data(text, NULL), g_bytes_get_size(text)}, &error);
        g_assert_no_error(error);
        g_ptr_array_add(lessons, lesson);
    }
    return lessons;
}
