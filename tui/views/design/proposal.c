#include "tui/views/design/proposal.h"

#include "base/error.h"
#include "base/format.h"
#include "base/task.h"
#include "jobs/commands/commands.h"
#include "jobs/commands/design.h"
#include "keys/design/explain.h"
#include "keys/language/derivation.h"
#include "keys/parse/parse.h"
#include "tui/state/app.h"
#include "tui/views/design/chart.h"

enum {
    CHART_LINES = 2,
    FIGURE_LINES = 5, /* the layout, three of figures, and the verdict */
};

/* One search, made on a thread. */
typedef struct {
    Sink sink;
    Request *request;
    Context context;
    DesignAnswer *answer; /* NULL after an error */
    GError *error;        /* also why no design can be proposed */
    Task *task;
} Search;

typedef struct {
    View view;
    View *editor;
    ProposalTaker take;
    char *typed; /* the reads and numbers of the search */
    Search *search;
    gboolean is_shown;
    List *reasons;
    int width; /* at which they were wrapped */
} Proposal;

static void take_finding(Sink *sink, const Finding *finding)
{
    Search *search = (Search *)sink;
    if (finding->level == FINDING_FAIL && !search->error)
        user_fail(&search->error, "%s", finding->text);
}

static void run_search(gpointer data, GCancellable *cancellable)
{
    Search *search = data;
    GError *failure = NULL;
    search->context.cancellable = g_object_ref(cancellable);
    search->answer = design_answer_find(&search->context, &search->sink, &failure);
    if (failure)
        g_propagate_error(search->error ? NULL : &search->error, failure);
}

static void search_free(gpointer data)
{
    Search *search = data;
    g_clear_pointer(&search->answer, design_answer_free);
    g_clear_error(&search->error);
    context_clear(&search->context);
    request_free(search->request);
    g_free(search);
}

/* Each word is a read, or regions=N or scans=N. */
static gboolean read_words(const char *line, Request *request, GError **error)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    for (char **word = words; *word; word++) {
        g_auto(GStrv) halves = g_strsplit(*word, "=", 2);
        gboolean is_number = **word && halves[1] &&
                             (g_str_equal(halves[0], "regions") || g_str_equal(halves[0], "scans"));
        if (**word && !request_add_option(request, is_number ? halves[0] : "read",
                                          is_number ? halves[1] : *word, error))
            return FALSE;
    }
    return TRUE;
}

static void start_search(View *view, const char *line)
{
    Proposal *proposal = (Proposal *)view;
    g_autoptr(Request) request = job_request(&DESIGN_JOB);
    g_autoptr(GError) error = NULL;
    if (!read_words(line, request, &error)) {
        app_say(view->app, STYLE_BAD, "%s", error->message);
        return;
    }
    if (proposal->search)
        task_release(proposal->search->task);
    g_free(proposal->typed);
    proposal->typed = g_strdup(line);
    proposal->is_shown = FALSE;
    proposal->width = 0;
    Search *search = proposal->search = g_new(Search, 1);
    Context context = workspace_context_for(view->app->workspace, request);
    *search = (Search){.sink = {.finding = take_finding},
                       .request = g_steal_pointer(&request),
                       .context = context};
    search->task = task_start(run_search, search, search_free);
}

static gboolean update(View *view)
{
    Proposal *proposal = (Proposal *)view;
    proposal->is_shown = task_is_finished(proposal->search->task);
    return !proposal->is_shown;
}

/* NULL while the search runs, and if it proposes nothing. */
static const DesignAnswer *answer_of(const Proposal *proposal)
{
    return proposal->is_shown && !proposal->search->error ? proposal->search->answer : NULL;
}

static void draw_design(const DesignAnswer *answer, const Design *design, const char *title,
                        Rect area)
{
    const Trial *trial = &design->trial;
    g_autofree char *layout = derivation_layout(design->scheme);
    g_autofree char *read =
        read_pattern_describe(design->scheme, design_goal_read(&answer->goal, 0));
    guint scans = design_scans(design, 0);
    draw_title(&area, STYLE_PLAIN, "%s, %u %s", title, design->choices.regions,
               plural(design->choices.regions, "region", "regions"));
    area = view_inset(area);
    Pen pens[FIGURE_LINES];
    for (int i = 0; i < FIGURE_LINES; i++)
        pens[i] = pen_at(rect_take_top(&area, 1), 0);
    draw_text(&pens[0], STYLE_STRONG, layout);
    draw_format(&pens[1], STYLE_PLAIN, "%s %s for %s", scans ? format_count(scans).text : "a full",
                scans > 1 ? "scans" : "scan", read);
    draw_format(&pens[2], STYLE_PLAIN, "fullest region: %.2f times the mean",
                trial->review->fullest);
    draw_format(&pens[3], STYLE_PLAIN, "hottest region: %s of the writes",
                format_share(trial->hottest).text);
    draw_text(&pens[4], design->fault ? STYLE_BAD : STYLE_GOOD,
              design->fault ? design->fault : "passes review");
    chart_draw(trial->distribution, design->fault ? STYLE_WARN : STYLE_GOOD, area);
}

static void fill_reasons(Proposal *proposal, const DesignAnswer *answer, int width)
{
    g_autoptr(GString) text = g_string_new(answer->reasons->str);
    g_string_append_printf(text, "\n%s", ((const Design *)answer->designs->pdata[0])->text->str);
    g_ptr_array_set_size(proposal->reasons->items, 0);
    for (const char *at = text->str; *at;) {
        const char *end = draw_line_end(at, MAX(width, 20));
        g_autofree char *line = g_strndup(at, (gsize)(end - at));
        list_append(proposal->reasons, (const char *[]){line, NULL});
        at = end + (*end == ' ' || *end == '\n');
    }
    list_refresh(proposal->reasons);
    proposal->width = width;
}

static void draw_answer(Proposal *proposal, const DesignAnswer *answer, Rect area)
{
    const Design *winner = answer->designs->pdata[0];
    Rect left = rect_take_top(&area, 1 + FIGURE_LINES + MAX(CHART_LINES, area.height / 10));
    Rect right = left;
    left.width /= 2;
    right.x += left.width;
    right.width -= left.width;
    for (guint i = 0; i < answer->designs->len; i++) {
        const Design *design = answer->designs->pdata[i];
        if (design->choices.kind == DESIGN_PRESENT)
            draw_design(answer, design, "Present", left);
    }
    draw_design(answer, winner,
                winner->choices.kind == DESIGN_PRESENT ? "Proposed: no change" : "Proposed", right);
    if (proposal->width != area.width - 3)
        fill_reasons(proposal, answer, area.width - 3);
    draw_title(&area, STYLE_KEY, "Reasons, and the scheme");
    list_draw(proposal->reasons, area, TRUE);
}

static void draw(View *view, Rect area)
{
    Proposal *proposal = (Proposal *)view;
    const DesignAnswer *answer = answer_of(proposal);
    if (answer) {
        draw_answer(proposal, answer, area);
    } else if (proposal->is_shown) {
        draw_title(&area, STYLE_BAD, "No design");
        draw_wrapped(view_inset(area), STYLE_BAD, proposal->search->error->message);
    } else {
        draw_title(&area, STYLE_PLAIN, "Searching...");
        draw_wrapped(view_inset(area), STYLE_FAINT,
                     "Each design is tried on a sample of the table's rows. Press Esc to cancel.");
    }
}

static void take_scheme(const Proposal *proposal, const DesignAnswer *answer)
{
    const Design *winner = answer->designs->pdata[0];
    g_autoptr(GString) text = explain_as_file(answer->reasons, winner);
    g_autoptr(Scheme) scheme = scheme_parse("new", bytes_of_string(text), NULL, NULL);
    proposal->take(proposal->editor, scheme);
    app_pop(proposal->view.app);
}

static gboolean act(View *view, Action action)
{
    const Proposal *proposal = (Proposal *)view;
    if (action == ACTION_PROBE)
        app_ask(view->app, " how you read (FIELD:day regions=N scans=N)> ", proposal->typed);
    else if (action == ACTION_OPEN && answer_of(proposal))
        take_scheme(proposal, answer_of(proposal));
    else
        return action == ACTION_SORT || action == ACTION_REVERSE;
    return TRUE;
}

static gboolean offers(const View *view, Action action)
{
    return action != ACTION_OPEN || answer_of((const Proposal *)view);
}

static List *list_of(View *view)
{
    const Proposal *proposal = (const Proposal *)view;
    return answer_of(proposal) ? proposal->reasons : NULL;
}

static void clear(View *view)
{
    Proposal *proposal = (Proposal *)view;
    task_release(proposal->search->task);
    list_free(proposal->reasons);
    g_free(proposal->typed);
}

static const ViewOps PROPOSAL_OPS = {.draw = draw,
                                     .list = list_of,
                                     .clear = clear,
                                     .update = update,
                                     .act = act,
                                     .answer = start_search,
                                     .offers = offers};

void proposal_open(View *editor, ProposalTaker take)
{
    static const ViewKey keys[] = {
        {ACTION_OPEN, "use it", "put the proposed scheme in Design, to edit or save it"},
        {ACTION_PROBE, "change the reads", "say how the application reads, and search again"},
        {ACTION_BACK, .word = "back"},
        MOVING_KEYS,
        {0}};
    App *app = editor->app;
    if (app->workspace->state < WORKSPACE_MISFIT) {
        app_say(app, STYLE_PLAIN, "No table is open yet. Choose one in Tables.");
        return;
    }
    Proposal *proposal = g_new(Proposal, 1);
    *proposal = (Proposal){.view = {&PROPOSAL_OPS, app, g_strdup("Proposal"), .keys = keys},
                           .editor = editor,
                           .take = take,
                           .reasons = list_new()};
    list_add_column(proposal->reasons, "", 0, FALSE);
    start_search(&proposal->view, "");
    app_push(app, &proposal->view);
}
