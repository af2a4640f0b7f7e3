#include "tui/chrome.h"

#include "tui/widgets/prompt.h"

static char *describe_scheme(const Workspace *workspace, gboolean brief)
{
    const Context *context = &workspace->context;
    if (!context->scheme)
        return g_strdup("no scheme fits");
    const char *name = context->scheme->name;
    if (workspace->state == WORKSPACE_MISFIT)
        return g_strdup_printf("scheme %s DOES NOT FIT", name);
    if (context->fit.verdict < FIT_MOST)
        return g_strdup_printf("scheme %s (%s)", name,
                               context->fit.verdict == FIT_UNTESTED ? "table empty" : "unchecked");
    return g_strdup_printf(brief ? "scheme %s (%u/%u fit)" : "scheme %s (%u of %u keys fit)", name,
                           context->fit.right, context->fit.keys);
}

/* `detail` runs from 0 to 4, and leaves out less as it grows. */
static char *header_text(const Workspace *workspace, int detail)
{
    const Context *context = &workspace->context;
    const char *table =
        context->table ? context->table : request_option(workspace->request, "table");
    const char *gap = detail > 2 ? "    " : "  ";
    GString *text = g_string_new(" ");
    g_string_append(text, context->source ? context->source->label
                                          : request_option(workspace->request, "connect"));
    if (table)
        g_string_append_printf(text, " > %s", table);
    if (workspace->state == WORKSPACE_OPENING || workspace->state == WORKSPACE_FAILED)
        g_string_append_printf(text, "%s%s", gap,
                               workspace->state == WORKSPACE_OPENING ? "opening..." : "NOT OPEN");
    if (context->regions) {
        guint regions = context->regions->items->len;
        guint servers = regions_count_servers(context->regions);
        g_string_append_printf(text, "%s%u region%s", gap, regions, regions == 1 ? "" : "s");
        if (detail > 0)
            g_string_append_printf(text, ", %u server%s", servers, servers == 1 ? "" : "s");
    }
    g_autofree char *scheme = describe_scheme(workspace, detail < 2);
    if (workspace->state != WORKSPACE_NO_TABLE)
        g_string_append_printf(text, "%s%s", gap, scheme);
    if (context->source && detail > 3)
        g_string_append_printf(text, "%s%s", gap, context->source->mode);
    g_string_append_printf(text, "%s%s", gap,
                           request_option(workspace->request, "write") ? "MAY WRITE"
                           : draw_is_masked()                          ? "masked"
                                                                       : "read-only");
    return g_string_free(text, FALSE);
}

static void draw_header(const Workspace *workspace, Rect line)
{
    for (int detail = 4;; detail--) {
        g_autofree char *text = header_text(workspace, detail);
        if (detail == 0 || draw_width(text) <= line.width) {
            Pen pen = pen_at(line, 0);
            draw_text(&pen, STYLE_BAR, text);
            draw_fill(&pen, STYLE_BAR);
            return;
        }
    }
}

static void draw_tabs(const App *app, Rect line)
{
    Pen pen = pen_at(line, 0);
    for (Tab tab = 0; tab < TAB_COUNT; tab++)
        draw_format(&pen, tab == app->tab ? STYLE_KEY : STYLE_PLAIN,
                    tab == app->tab ? " [%s]" : "  %s ", TABS[tab].name);
    for (guint i = 0; i < app->stack->len; i++)
        draw_format(&pen, STYLE_STRONG, " > %s", ((const View *)app->stack->pdata[i])->title);

    const Scheme *scheme = app->workspace->context.scheme;
    g_autofree char *assumed =
        scheme && !app->stack->len && app->tab == TAB_EXPLORE ? scheme_assumptions(scheme) : NULL;
    if (assumed && pen.x + draw_width(assumed) + draw_width("  assumed: ") > pen.end) {
        g_autoptr(GRegex) detail = g_regex_new("(?<=\\w) [^,]*", 0, 0, NULL);
        g_autofree char *whole = assumed;
        assumed = g_regex_replace_literal(detail, whole, -1, 0, "", 0, NULL);
    }
    if (assumed) {
        pen.x = MAX(pen.x + 2, pen.end - draw_width(assumed) - draw_width("assumed:  "));
        draw_format(&pen, STYLE_FAINT, "assumed: %s", assumed);
    }
}

static void draw_hint(Pen *pen, const char *hint)
{
    g_auto(GStrv) halves = g_strsplit(hint, " ", 2);
    draw_format(pen, STYLE_KEY, " %s", halves[0]);
    draw_format(pen, STYLE_PLAIN, " %s ", halves[1]);
}

/* The ways to get help and to get out are always shown. The others follow while they fit. */
static void draw_hints(const App *app, Rect line)
{
    static const Action query[] = {ACTION_ACCEPT,   ACTION_LEAVE,  ACTION_EARLIER, ACTION_HISTORY,
                                   ACTION_COMPLETE, ACTION_SEARCH, ACTION_NONE};
    static const Action command[] = {ACTION_ACCEPT,  ACTION_LEAVE,  ACTION_COMPLETE,
                                     ACTION_HISTORY, ACTION_SEARCH, ACTION_NONE};
    static const Action filter[] = {ACTION_ACCEPT, ACTION_LEAVE, ACTION_NONE};
    const Action *const hints[] = {app_view(app)->hints, query, filter, command, filter};
    const char *help = app->prompt == PROMPT_FOR_NOTHING ? ACTIONS[ACTION_HELP].hint : "F1 help";
    const char *quit =
        ACTIONS[app->prompt == PROMPT_FOR_NOTHING ? ACTION_QUIT : ACTION_INTERRUPT].hint;

    Pen pen = pen_at(line, 0);
    int room = pen.end - draw_width(help) - draw_width(quit) - 4;
    for (const Action *action = hints[app->prompt]; *action; action++)
        if (pen.x + draw_width(ACTIONS[*action].hint) + 2 <= room)
            draw_hint(&pen, ACTIONS[*action].hint);
    draw_hint(&pen, help);
    draw_hint(&pen, quit);
}

static void draw_task(const App *app, Rect *area)
{
    g_autofree char *text = g_strdup_printf(
        "Lesson (%s): %s", app->prompt == PROMPT_FOR_NOTHING ? "L" : "Esc L", app->task);
    view_draw_note(area, STYLE_KEY, text);
}

void chrome_draw(App *app)
{
    Rect area = {0, 0, LINES, COLS};
    attr_set(A_NORMAL, 0, NULL);
    erase();
    draw_hints(app, rect_take_bottom(&area, 1));
    draw_header(app->workspace, rect_take_top(&area, 1));
    draw_tabs(app, rect_take_top(&area, 1));
    if (app->prompt > PROMPT_FOR_QUERY)
        prompt_draw(rect_take_bottom(&area, 1));
    if (app->task && app_view(app) != app->tabs[TAB_LEARN])
        draw_task(app, &area);
    if (app->message)
        view_draw_note(&area, app->message_style, app->message);

    View *view = app_view(app);
    view->ops->draw(view, area);
    curs_set(app->prompt != PROMPT_FOR_NOTHING);
    if (app->prompt != PROMPT_FOR_NOTHING)
        prompt_place_cursor();
    refresh();
}
