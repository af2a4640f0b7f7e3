#include "tui/views/learn/learn.h"

#include "base/error.h"
#include "jobs/commands/commands.h"
#include "jobs/commands/learn.h"
#include "lessons/course.h"
#include "lessons/progress.h"
#include "tui/state/app.h"
#include "tui/state/learn/lesson_session.h"
#include "tui/views/design/design.h"

#define WELCOME                                                                                    \
    "Each lesson takes a few minutes: read a little, try it in the other views, and answer a "     \
    "question. They run on made-up data, so nothing that you do can reach a cluster."

enum {
    SEEDS = 100000, /* few enough digits to note down */
    WIDEST_TEXT = 90,
};

static const guint64 ANY_SEED = G_MAXUINT64;

typedef struct {
    View view;
    Course *course;
    List *menu;
    guint64 seed;
    LessonSession *session; /* NULL in the menu */
    gboolean at_start;      /* the program was started for this lesson, which has no page yet */
    guint page;
    gboolean shown; /* `page` has been made, and its table is open */
    guint first_block;
    gboolean cut; /* the page did not fit when it was last drawn */
    guint hints_taken;
    Tab live; /* where L goes */
} Learn;

static const ViewKey MENU_KEYS[] = {{ACTION_OPEN, "start", "start the selected lesson"},
                                    {ACTION_NEXT_VIEW, .word = "view"},
                                    LIST_KEYS,
                                    {0}};
static const ViewKey PAGE_KEYS[] = {
    {ACTION_OPEN, "continue", "answer the question, or go to the next page"},
    {ACTION_LESSON, "live view", "go to the view that this page is about, and back"},
    {ACTION_HINT, "hint", "show a hint, and then the answer"},
    {ACTION_BACK, "leave", "leave the lesson"},
    {ACTION_EARLIER, "page", "go to the previous page"},
    {ACTION_LATER, NULL, "go to the next page"},
    {ACTION_COPY, NULL, "copy the page's shell command"},
    {ACTION_UP, NULL, "scroll up"},
    {ACTION_DOWN, NULL, "scroll down"},
    {0}};

static Card *card_of(const Learn *learn)
{
    return learn->session->cards->pdata[learn->page];
}

static gboolean is_last_page(const Learn *learn)
{
    return learn->page + 1 == learn->session->lesson->pages->len;
}

/* With the cursor on the first lesson from `from` on that is not done. */
static void fill_menu(Learn *learn, guint from)
{
    g_auto(GStrv) done = progress_read();
    const GPtrArray *lessons = learn->course->lessons;
    guint next = G_MAXUINT;
    g_ptr_array_set_size(learn->menu->items, 0);
    for (guint i = 0; i < lessons->len; i++) {
        const Lesson *lesson = lessons->pdata[i];
        gboolean is_done = g_strv_contains((const char *const *)done, lesson->name);
        const char *cells[] = {lesson->name, lesson->is_drill ? "drill" : "lesson",
                               is_done ? "done" : "", lesson->title, NULL};
        list_append(learn->menu, cells);
        next = !is_done && i >= from ? MIN(next, i) : next;
    }
    list_refresh(learn->menu);
    list_select(learn->menu, next < lessons->len ? next : from);
}

static void leave_lesson(Learn *learn)
{
    App *app = learn->view.app;
    guint index = 0;
    if (learn->session)
        g_ptr_array_find(learn->course->lessons, learn->session->lesson, &index);
    g_clear_pointer(&learn->session, session_free);
    g_clear_pointer(&app->exercise, g_free);
    app_visit(app, NULL, NULL);
    learn->view.keys = MENU_KEYS;
    fill_menu(learn, index);
}

static void record_if_done(const Learn *learn)
{
    g_autoptr(GError) error = NULL;
    if (is_last_page(learn) && card_of(learn)->solved &&
        !progress_record(learn->session->lesson->name, &error))
        app_say(learn->view.app, STYLE_WARN, "Your progress was not saved: %s", error->message);
}

static gboolean show_page(Learn *learn, guint page, GError **error)
{
    LessonSession *session = learn->session;
    App *app = learn->view.app;
    if (page == session->cards->len) {
        session_turn_page(session);
        return TRUE;
    }
    const Card *card = session->cards->pdata[page];
    learn->live = card->view ? app_tab_named(app, card->view) : TAB_EXPLORE;
    if (learn->live == TAB_COUNT)
        return user_fail(error, "there is no view called %s", card->view) ||
               lesson_prefix_error(session->lesson, card->view_line, error);
    learn->page = page;
    learn->first_block = 0;
    learn->hints_taken = 0;
    learn->shown = FALSE;
    const char *exercise = card_block(card, STEP_DO);
    g_free(app->exercise);
    app->exercise = g_strdup(exercise ? exercise : session->lesson->title);
    app_visit(app, lesson_demo_source(card->demo, NULL), card->table);
    record_if_done(learn);
    return TRUE;
}

static void begin_lesson(Learn *learn, const Lesson *lesson)
{
    guint32 seed =
        learn->seed == ANY_SEED ? (guint32)g_random_int_range(1, SEEDS) : (guint32)learn->seed;
    learn->session = session_new(learn->course, lesson, seed);
    learn->shown = FALSE;
    learn->view.keys = PAGE_KEYS;
    session_turn_page(learn->session);
}

static gboolean is_busy(const Learn *learn)
{
    return learn->session && (learn->session->work || !learn->shown);
}

static void fail(Learn *learn, const GError *error)
{
    App *app = learn->view.app;
    leave_lesson(learn);
    app_say(app, STYLE_BAD, "%s", error->message);
    if (learn->at_start) {
        app->exit_code = JOB_BAD_INPUT;
        app->exit_error = g_error_copy(error);
    }
}

static gboolean update(View *view)
{
    Learn *learn = (Learn *)view;
    LessonSession *session = learn->session;
    g_autoptr(GError) error = NULL;
    if (!session)
        return FALSE;
    guint cards = session->cards->len;
    if (session_collect(session, &error) && !error) {
        if (session->cards->len > cards)
            show_page(learn, cards, &error);
        else
            record_if_done(learn);
    }
    if (error) {
        fail(learn, error);
        return FALSE;
    }
    if (session->cards->len) {
        learn->at_start = FALSE;
        learn->shown |= view->app->workspace->state != WORKSPACE_OPENING;
    }
    return is_busy(learn);
}

static const struct {
    const char *label;
    Style style;
} LOOKS[STEP_KIND_COUNT] = {
    [STEP_SAY] = {"", STYLE_PLAIN},         [STEP_SHOW] = {"  ", STYLE_SALT},
    [STEP_SHELL] = {"Shell  ", STYLE_SALT}, [STEP_DO] = {"Try    ", STYLE_STRONG},
    [STEP_ASK] = {"Quiz   ", STYLE_STRONG}, [STEP_RIGHT] = {"       ", STYLE_GOOD},
    [STEP_WRONG] = {"       ", STYLE_WARN},
};

/* Takes lines from the top of `area`. Returns how many it needs, which may be more. */
static int draw_block(Rect *area, StepKind kind, const char *text)
{
    if (!text)
        return 0;
    Pen pen = pen_at(*area, 0);
    int indent = MIN(draw_width(LOOKS[kind].label), area->width);
    draw_text(&pen, STYLE_KEY, LOOKS[kind].label);
    int lines = draw_wrapped((Rect){area->y, area->x + indent, area->height, area->width - indent},
                             LOOKS[kind].style, text);
    rect_take_top(area, lines);
    return lines;
}

static int draw_question(const Card *card, Rect area)
{
    int lines = draw_block(&area, STEP_ASK, card->question);
    return lines + draw_block(&area, card->solved ? STEP_RIGHT : STEP_WRONG, card->feedback);
}

/* From block `first` on, with the question always shown. `footer` says what to press. Returns
 * whether some blocks did not fit. */
static gboolean draw_card(const Card *card, guint first, const char *footer, Rect area)
{
    area = view_inset(area);
    area.width = MIN(area.width, WIDEST_TEXT);
    int below = draw_question(card, (Rect){.width = area.width}) + 1;
    Rect body = {area.y, area.x, MAX(area.height - below, 0), area.width};
    int room = body.height;
    int needed = 0;
    for (guint i = first; i < card->blocks->len; i++) {
        const Block *block = &g_array_index(card->blocks, Block, i);
        g_autofree char *text =
            g_strconcat(block->kind == STEP_DO ? "Press L. " : "", block->text, NULL);
        needed += draw_block(&body, block->kind, text) + 1;
        rect_take_top(&body, 1);
    }
    rect_take_top(&area, MIN(needed, room));
    rect_take_top(&area, draw_question(card, area));
    Pen pen = pen_at(area, card->question && area.height > 1);
    if (first || needed - 1 > room)
        draw_text(&pen, STYLE_KEY, "Up and Down scroll. ");
    draw_text(&pen, STYLE_FAINT, footer);
    return needed - 1 > room;
}

static void draw_menu(Learn *learn, Rect area)
{
    draw_title(&area, STYLE_KEY, "Row keys in an hour");
    rect_take_top(&area, draw_wrapped(view_inset(area), STYLE_PLAIN, WELCOME) + 1);
    for (guint i = learn->course->faults->len; i-- > 0;)
        view_draw_note(&area, STYLE_BAD, learn->course->faults->pdata[i]);
    list_draw(learn->menu, area, TRUE);
}

static char *footer_of(const Learn *learn)
{
    const Card *card = card_of(learn);
    if (is_busy(learn))
        return g_strdup("Working... Esc leaves the lesson.");
    if (card->solved && is_last_page(learn))
        return g_strdup_printf("That is the end. %sEnter returns to the list.",
                               card_block(card, STEP_SHELL) ? "y copies the command. " : "");
    const char *enter = card->form == ANSWER_REVIEW ? "checks your design" : "lets you answer";
    if (card->solved)
        enter = "turns the page";
    return card->view && !(card->solved && card->question)
               ? g_strdup_printf("L goes to %s and back. Enter %s.",
                                 learn->view.app->tab_info[learn->live].name, enter)
               : g_strdup_printf("Enter %s.", enter);
}

static void draw(View *view, Rect area)
{
    Learn *learn = (Learn *)view;
    const LessonSession *session = learn->session;
    if (!session) {
        draw_menu(learn, area);
        return;
    }
    if (!learn->shown) {
        draw_title(&area, STYLE_KEY, "%s", session->lesson->title);
        draw_wrapped(view_inset(area), STYLE_FAINT, "Working... Esc leaves the lesson.");
        return;
    }
    draw_title(&area, STYLE_KEY, "%s (page %u of %u, seed %u)", session->lesson->title,
               learn->page + 1, session->lesson->pages->len, session->seed);
    g_autofree char *footer = footer_of(learn);
    learn->cut = draw_card(card_of(learn), learn->first_block, footer, area);
}

/* Why the Design view's scheme does not pass, or NULL. The caller frees it. */
static char *design_fault(const Learn *learn)
{
    App *app = learn->view.app;
    if (!app->tabs[TAB_DESIGN])
        return g_strdup("You have not changed the design yet.");
    const ReviewTask *task = design_review_task(app->tabs[TAB_DESIGN]);
    const char *least = card_of(learn)->answers->pdata[0];
    const Scheme *own = app->workspace->context.scheme;
    if (!task)
        return g_strdup("The review is still counting; try again in a moment.");
    if (!task->review)
        return g_strdup(task->error->message);
    if (own && !g_str_equal(task->scheme->name, own->name))
        return g_strdup_printf("That is another design, %s. Press r in Design to go back to yours.",
                               task->scheme->name);
    if (task->review->worst == FINDING_FAIL)
        return g_strdup_printf("The review says: %s.",
                               g_array_index(task->review->findings, Finding, 0).text);
    return task->distribution->regions < g_ascii_strtoull(least, NULL, 10)
               ? g_strdup_printf("It passes, but it needs at least %s regions.", least)
               : NULL;
}

static void ask(Learn *learn)
{
    const Card *card = card_of(learn);
    if (card->form == ANSWER_REVIEW) {
        g_autofree char *fault = design_fault(learn);
        session_judge(learn->session, !fault, fault ? fault : "");
    } else {
        g_autofree char *label = g_strdup_printf(" %s> ", answer_form_name(card->form));
        app_ask(learn->view.app, label, NULL);
    }
}

static void answer(View *view, const char *line)
{
    Learn *learn = (Learn *)view;
    if (*line)
        session_answer(learn->session, line);
}

/* Shows the hint. The next call shows the answer. */
static void give_hint(Learn *learn)
{
    Card *card = card_of(learn);
    gboolean can_tell = card->form != ANSWER_REVIEW;
    if (card->solved || (!card->hint && !can_tell))
        return;
    g_free(card->feedback);
    if (can_tell && (!card->hint || learn->hints_taken++ % 2))
        card->feedback = g_strdup_printf("The answer is %s", (const char *)card->answers->pdata[0]);
    else
        card->feedback =
            g_strdup_printf("Hint: %s%s", card->hint, can_tell ? " H again shows the answer." : "");
}

static gboolean act_on_page(Learn *learn, Action action, GError **error)
{
    if (is_busy(learn)) {
        if (action == ACTION_BACK)
            leave_lesson(learn);
        return action == ACTION_BACK || action == ACTION_LESSON || action == ACTION_TYPE;
    }
    const Card *card = card_of(learn);
    gboolean goes_on = action == ACTION_OPEN || action == ACTION_LATER;
    gboolean types = action == ACTION_TYPE || action == ACTION_EDIT;
    if (action == ACTION_BACK || (goes_on && card->solved && is_last_page(learn)))
        leave_lesson(learn);
    else if (goes_on && card->solved)
        show_page(learn, learn->page + 1, error);
    else if (!card->solved && (goes_on || (types && card->form != ANSWER_REVIEW)))
        ask(learn);
    else if (action == ACTION_EARLIER && learn->page)
        show_page(learn, learn->page - 1, error);
    else if (action == ACTION_HINT)
        give_hint(learn);
    else if (action == ACTION_DOWN && learn->cut && learn->first_block + 1 < card->blocks->len)
        learn->first_block++;
    else if (action == ACTION_UP && learn->first_block)
        learn->first_block--;
    else if (action == ACTION_COPY && card_block(card, STEP_SHELL))
        app_copy(learn->view.app, card_block(card, STEP_SHELL));
    else
        return types;
    return TRUE;
}

static char *explain(const View *view)
{
    return ((const Learn *)view)->session ? g_strdup("When a page asks a question, just type your "
                                                     "answer. Only L and H still work as keys.")
                                          : NULL;
}

static gboolean act(View *view, Action action)
{
    Learn *learn = (Learn *)view;
    g_autoptr(GError) error = NULL;
    const ListItem *selected = list_selected(learn->menu);
    gboolean begins = !learn->session && action == ACTION_OPEN && selected;
    gboolean taken = learn->session ? act_on_page(learn, action, &error) : begins;
    if (begins)
        begin_lesson(learn, learn->course->lessons->pdata[selected->index]);
    if (error)
        fail(learn, error);
    return taken;
}

/* While a question waits, every letter starts its answer, except the two that the page names. */
static gboolean takes_letter(const View *view, char letter)
{
    const Learn *learn = (const Learn *)view;
    Action action = action_for(letter);
    return learn->session && !is_busy(learn) && !card_of(learn)->solved &&
           card_of(learn)->form != ANSWER_REVIEW && action != ACTION_LESSON &&
           action != ACTION_HINT;
}

static List *menu_of(View *view)
{
    const Learn *learn = (const Learn *)view;
    return learn->session ? NULL : learn->menu;
}

static void clear(View *view)
{
    Learn *learn = (Learn *)view;
    g_clear_pointer(&learn->session, session_free);
    course_unref(learn->course);
    list_free(learn->menu);
}

static const ViewOps LEARN_OPS = {.draw = draw,
                                  .list = menu_of,
                                  .clear = clear,
                                  .update = update,
                                  .explain = explain,
                                  .act = act,
                                  .takes_letter = takes_letter,
                                  .answer = answer};

/* Takes the course. */
static View *view_of(App *app, Course *course)
{
    Learn *learn = g_new(Learn, 1);
    *learn = (Learn){.view = {&LEARN_OPS, app, g_strdup("Learn"), .keys = MENU_KEYS},
                     .course = course,
                     .menu = list_new(),
                     .seed = ANY_SEED};
    for (const char *const *title = (const char *const[]){"name", "kind", "done", "title", NULL};
         *title; title++)
        list_add_column(learn->menu, *title, 0, FALSE);
    learn->menu->area.height = (int)learn->course->lessons->len + 1;
    fill_menu(learn, 0);
    return &learn->view;
}

View *learn_view_new(App *app)
{
    return view_of(app, course_read(NULL, NULL));
}

gboolean learn_takes(const Request *request)
{
    return request->job == &LEARN_JOB && !OPTIONS_OF(request, LearnOptions)->list;
}

gboolean learn_open(App *app, const Request *request, gboolean at_start, GError **error)
{
    const char *const *names = request_arguments(request);
    const LearnOptions *options = OPTIONS_OF(request, LearnOptions);
    if (names[0] && names[1])
        return user_fail(error, "learn takes one name at most");
    g_autoptr(Course) course = course_read(options->folder, error);
    const Lesson *lesson = course && names[0] ? course_find(course, names[0], error) : NULL;
    if (!course || (names[0] && !lesson))
        return FALSE;
    g_clear_pointer(&app->tabs[TAB_LEARN], view_free);
    app->tabs[TAB_LEARN] = view_of(app, g_steal_pointer(&course));
    app_show_tab(app, TAB_LEARN);
    Learn *learn = (Learn *)app->tabs[TAB_LEARN];
    learn->seed = request_was_given(request, &options->seed) ? options->seed : ANY_SEED;
    learn->at_start = at_start && lesson;
    if (lesson)
        begin_lesson(learn, lesson);
    else
        leave_lesson(learn);
    return TRUE;
}

void learn_toggle(App *app)
{
    Learn *learn = (Learn *)app->tabs[TAB_LEARN];
    if (learn && learn->session && app_view(app) == &learn->view) {
        app_show_tab(app, learn->live);
        return;
    }
    if (learn && learn->session && app->tab != TAB_LEARN)
        learn->live = app->tab;
    app_show_tab(app, TAB_LEARN);
}
