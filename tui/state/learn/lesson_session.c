#include "tui/state/learn/lesson_session.h"

#include <string.h>

#include "base/error.h"
#include "lessons/compute.h"
#include "lessons/names.h"

enum {
    MAX_DRAWS = 100
};

struct LessonWork {
    LessonSession *session; /* a reference */
    Task *task;
    GCancellable *cancellable;
    /* For an answer: */
    char *given;
    gboolean right;
    /* The result is one of these: */
    Card *card;
    char *feedback;
    GError *error;
};

static void block_clear(gpointer block)
{
    g_free(((Block *)block)->text);
}

static Card *card_new(LessonDemo *demo)
{
    Card *card = g_new(Card, 1);
    *card = (Card){.blocks = g_array_new(FALSE, FALSE, sizeof(Block)),
                   .demo = demo ? lesson_demo_ref(demo) : lesson_demo_new(),
                   .answers = g_ptr_array_new_with_free_func(g_free),
                   .solved = TRUE};
    g_array_set_clear_func(card->blocks, block_clear);
    return card;
}

static void card_free(Card *card)
{
    g_array_unref(card->blocks);
    g_ptr_array_unref(card->answers);
    lesson_demo_unref(card->demo);
    g_free(card->view);
    g_free(card->table);
    g_free(card->question);
    g_free(card->hint);
    g_free(card->feedback);
    g_free(card);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Card, card_free)

const char *card_block(const Card *card, StepKind kind)
{
    for (guint i = 0; i < card->blocks->len; i++)
        if (g_array_index(card->blocks, Block, i).kind == kind)
            return g_array_index(card->blocks, Block, i).text;
    return NULL;
}

LessonSession *session_new(Course *course, const Lesson *lesson, guint32 seed)
{
    LessonSession *session = g_rc_box_new(LessonSession);
    *session = (LessonSession){.course = course_ref(course),
                               .lesson = lesson,
                               .seed = seed,
                               .cards = g_ptr_array_new_with_free_func((GDestroyNotify)card_free),
                               .random = g_rand_new_with_seed(seed),
                               .names = names_new()};
    return session;
}

static void clear_session(gpointer data)
{
    LessonSession *session = data;
    g_ptr_array_unref(session->cards);
    g_hash_table_unref(session->names);
    g_rand_free(session->random);
    course_unref(session->course);
}

static void free_work(gpointer data)
{
    LessonWork *work = data;
    g_clear_pointer(&work->card, card_free);
    g_clear_error(&work->error);
    g_free(work->feedback);
    g_free(work->given);
    g_rc_box_release_full(work->session, clear_session);
    g_free(work);
}

static void start_work(LessonSession *session, TaskFunc function, LessonWork work)
{
    work.session = g_rc_box_acquire(session);
    session->work = g_memdup2(&work, sizeof work);
    session->work->task = task_start(function, session->work, free_work);
}

void session_free(LessonSession *session)
{
    if (session->work)
        task_release(session->work->task);
    g_rc_box_release_full(session, clear_session);
}

static gboolean sets_demo(const Step *step)
{
    return step->kind >= STEP_SCHEME && step->kind <= STEP_TRAFFIC;
}

static gboolean add_answer(Card *card, const Step *step, const char *text, GError **error)
{
    char *answer = answer_form_named(step->head, &card->form, error)
                       ? answer_normalise(card->form, text, error)
                       : NULL;
    if (answer)
        g_ptr_array_add(card->answers, answer);
    card->solved = FALSE;
    return answer != NULL;
}

static gboolean take_step(const LessonWork *work, Card *card, const Step *step, GError **error)
{
    const LessonSession *session = work->session;
    if (sets_demo(step))
        return lesson_demo_set(card->demo, session->lesson, step, session->names, error);
    if (step->kind == STEP_READ)
        return lesson_demo_read(card->demo, step, session->names, work->cancellable, error);
    if (step->kind == STEP_PICK || step->kind == STEP_SORT || step->kind == STEP_LET)
        return compute_step(session->names, step, session->random, error);
    g_autofree char *text = names_expand(session->names, step->text, error);
    if (!text)
        return FALSE;
    switch (step->kind) {
    case STEP_ANSWER:
        return add_answer(card, step, text, error);
    case STEP_ASK:
        card->question = g_steal_pointer(&text);
        break;
    case STEP_HINT:
        card->hint = g_steal_pointer(&text);
        break;
    case STEP_VIEW:
        card->view = g_strndup(text, strcspn(text, " "));
        card->table = strchr(text, ' ') ? g_strdup(strrchr(text, ' ') + 1) : NULL;
        card->view_line = step->line;
        break;
    default:
        g_array_append_vals(card->blocks, &(Block){step->kind, g_steal_pointer(&text)}, 1);
    }
    return TRUE;
}

static gboolean all_differ(const LessonSession *session, const Step *step)
{
    g_auto(GStrv) values = names_expand_words(session->names, step->text, NULL);
    for (char **value = values; value && *value; value++)
        if (g_strv_contains((const char *const *)value + 1, *value))
            return FALSE;
    return TRUE;
}

/* If a differ step finds equal values, this stops early and sets `*tie` to that step. */
static gboolean fill_card(const LessonWork *work, Card *card, const GArray *steps, const Step **tie,
                          GError **error)
{
    const LessonSession *session = work->session;
    guint demo_line = 1;
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        if (step->kind == STEP_DIFFER && !all_differ(session, step)) {
            *tie = step;
            return TRUE;
        }
        if (step->kind != STEP_DIFFER && !step->on_answer && !take_step(work, card, step, error))
            return lesson_prefix_error(session->lesson, step->line, error);
        demo_line = sets_demo(step) ? step->line : demo_line;
    }
    return lesson_demo_source(card->demo, error) ||
           lesson_prefix_error(session->lesson, demo_line, error);
}

static Card *last_card(const LessonSession *session)
{
    return session->cards->len ? session->cards->pdata[session->cards->len - 1] : NULL;
}

static void make_card(gpointer data, GCancellable *cancellable)
{
    LessonWork *work = data;
    const LessonSession *session = work->session;
    work->cancellable = cancellable;
    const GArray *steps = session->lesson->pages->pdata[session->cards->len];
    LessonDemo *kept = last_card(session) ? last_card(session)->demo : NULL;
    for (guint i = 0; i < steps->len; i++)
        kept = sets_demo(&g_array_index(steps, Step, i)) ? NULL : kept;
    const Step *tie = NULL;
    for (guint draw = 0; draw < MAX_DRAWS; draw++) {
        g_autoptr(Card) card = card_new(kept);
        tie = NULL;
        if (g_cancellable_set_error_if_cancelled(cancellable, &work->error) ||
            !fill_card(work, card, steps, &tie, &work->error))
            return;
        if (!tie) {
            work->card = g_steal_pointer(&card);
            return;
        }
    }
    user_fail(&work->error, "two of these were equal in each of %d draws", MAX_DRAWS);
    lesson_prefix_error(session->lesson, tie->line, &work->error);
}

void session_turn_page(LessonSession *session)
{
    start_work(session, make_card, (LessonWork){0});
}

static gboolean is_feedback_for(const LessonWork *work, const Step *step)
{
    const LessonSession *session = work->session;
    if (work->right || step->kind != STEP_SLIP)
        return step->kind == (work->right ? STEP_RIGHT : STEP_WRONG);
    g_autofree char *value = names_expand(session->names, step->head, NULL);
    g_autofree char *slip = value ? answer_normalise(last_card(session)->form, value, NULL) : NULL;
    return g_strcmp0(slip, work->given) == 0;
}

/* A value that is worked out from a wrong answer may fail. A text that needs such a value is
 * skipped, and the next one is used. */
static void make_feedback(gpointer data, GCancellable *cancellable)
{
    LessonWork *work = data;
    const LessonSession *session = work->session;
    work->cancellable = cancellable;
    Card *card = last_card(session);
    const GArray *steps = session->lesson->pages->pdata[session->cards->len - 1];
    g_autofree char *text = NULL;
    names_set(session->names, NAMES_GIVEN, work->given);
    for (guint i = 0; i < steps->len && !text; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        if (step->on_answer && step->kind < STEP_ASK && !take_step(work, card, step, NULL))
            names_forget(session->names, step->head);
        else if (is_feedback_for(work, step))
            text = names_expand(session->names, step->text, NULL);
    }
    work->feedback = g_strjoin(" ", work->right ? "Right." : "Not yet.", text, NULL);
}

void session_judge(LessonSession *session, gboolean right, const char *given)
{
    start_work(session, make_feedback, (LessonWork){.given = g_strdup(given), .right = right});
}

gboolean session_collect(LessonSession *session, GError **error)
{
    LessonWork *work = session->work;
    if (!work || !task_is_finished(work->task))
        return FALSE;
    if (work->error) {
        g_propagate_error(error, g_steal_pointer(&work->error));
    } else if (work->card) {
        g_ptr_array_add(session->cards, g_steal_pointer(&work->card));
    } else {
        Card *card = last_card(session);
        card->solved = work->right;
        g_free(card->feedback);
        card->feedback = g_steal_pointer(&work->feedback);
    }
    session->work = NULL;
    task_release(work->task);
    return TRUE;
}

void session_answer(LessonSession *session, const char *typed)
{
    Card *card = last_card(session);
    g_autoptr(GError) error = NULL;
    g_autofree char *given = answer_normalise(card->form, typed, &error);
    if (given) {
        session_judge(session,
                      g_ptr_array_find_with_equal_func(card->answers, given, g_str_equal, NULL),
                      given);
        return;
    }
    g_free(card->feedback);
    card->feedback = g_strdup_printf("The answer must be a %s: %s.", answer_form_name(card->form),
                                     error->message);
}
