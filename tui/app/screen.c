#include "tui/app/screen.h"

#include "base/format.h"
#include "tui/widgets/prompt.h"

static char *describe_scheme(const Workspace *workspace, gboolean brief)
{
    const Context *context = &workspace->context;
    if (workspace->state == WORKSPACE_GUESSING)
        return g_strdup("guessing the scheme...");
    if (!context->scheme)
        return g_strdup("no scheme");
    g_autofree char *name =
        workspace->state == WORKSPACE_GUESSED ? g_strdup("guessed") : scheme_names(context->scheme);
    if (workspace->state == WORKSPACE_MISFIT)
        return g_strdup_printf("scheme %s DOES NOT FIT", name);
    if (context->fit.verdict < FIT_MOST)
        return g_strdup_printf("scheme %s (%s)", name,
                               context->fit.verdict == FIT_UNTESTED ? "table empty" : "unchecked");
    return g_strdup_printf(brief ? "scheme %s (%u/%u fit)" : "scheme %s (%u of %u keys fit)", name,
                           context->fit.right, context->fit.keys);
}

/* `detail` is from 0 to 4. A higher one gives a longer text. */
static char *header_text(const App *app, int detail)
{
    const Workspace *workspace = app->workspace;
    const Context *context = &workspace->context;
    const char *table = context->table ? context->table : workspace->request->shared.table;
    const char *gap = detail > 2 ? "    " : "  ";
    GString *text = g_string_new(" ");
    g_string_append(text,
                    context->source ? context->source->label : workspace->request->shared.connect);
    if (table)
        g_string_append_printf(text, " > %s", table);
    if (workspace->state == WORKSPACE_OPENING || workspace->state == WORKSPACE_FAILED)
        g_string_append_printf(text, "%s%s", gap,
                               workspace->state == WORKSPACE_OPENING ? "opening..." : "NOT OPEN");
    if (context->regions) {
        guint regions = context->regions->items->len;
        guint servers = regions_count_servers(context->regions);
        g_string_append_printf(text, "%s%u %s", gap, regions, plural(regions, "region", "regions"));
        if (detail > 0)
            g_string_append_printf(text, ", %u %s", servers, plural(servers, "server", "servers"));
    }
    g_autofree char *scheme = describe_scheme(workspace, detail < 2);
    if (workspace->state != WORKSPACE_NO_TABLE)
        g_string_append_printf(text, "%s%s", gap, scheme);
    if (context->source && detail > 3)
        g_string_append_printf(text, "%s%s", gap, context->source->mode);
    g_string_append_printf(text, "%s%s", gap, app_access_word(app));
    return g_string_free(text, FALSE);
}

static void draw_header(const App *app, Rect line)
{
    for (int detail = 4;; detail--) {
        g_autofree char *text = header_text(app, detail);
        if (detail == 0 || draw_width(text) <= line.width) {
            Pen pen = pen_at(line, 0);
            draw_text(&pen, STYLE_BAR, text);
            draw_fill(&pen, STYLE_BAR);
            return;
        }
    }
}

/* The titles of the open views. Where they do not all fit, ">>" stands for the earliest. */
static void draw_open_views(const App *app, Pen *pen)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint first = 0; first < app->stack->len; first++) {
        g_string_truncate(text, 0);
        for (guint i = first; i < app->stack->len; i++)
            g_string_append_printf(text, " %s %s", first > 0 && i == first ? ">>" : ">",
                                   ((const View *)app->stack->pdata[i])->title);
        if (pen->x + draw_width(text->str) <= pen->end)
            break;
    }
    draw_text(pen, STYLE_STRONG, text->str);
}

static void draw_tabs(const App *app, Rect line)
{
    Pen pen = pen_at(line, 0);
    for (Tab tab = 0; tab < TAB_COUNT; tab++)
        draw_format(&pen, tab == app->tab ? STYLE_KEY : STYLE_PLAIN,
                    tab == app->tab ? " [%s]" : "  %s ", app->tab_info[tab].name);
    draw_open_views(app, &pen);

    const Scheme *scheme = app->workspace->context.scheme;
    if (!scheme || scheme->writer || scheme->time_field < 0 || app->stack->len ||
        app->tab != TAB_EXPLORE || app->workspace->state == WORKSPACE_GUESSED)
        return;
    g_autofree char *zone = g_strconcat("time zone ", scheme->zone_name, NULL);
    pen.x = MAX(pen.x + 2, pen.end - draw_width(zone) - 1);
    draw_text(&pen, STYLE_FAINT, zone);
}

static int hint_width(const char *keys, const char *word)
{
    return draw_width(keys) + draw_width(word) + 3;
}

static void draw_hint(Pen *pen, const char *keys, const char *word)
{
    draw_format(pen, STYLE_KEY, " %s ", keys);
    draw_text(pen, STYLE_PLAIN, word);
    pen->x++;
}

static const ViewKey *prompt_keys(PromptPurpose purpose)
{
    static const ViewKey with_history[] = {
        {ACTION_ACCEPT, .word = "run"},        {ACTION_LEAVE, .word = "leave"},
        {ACTION_COMPLETE, .word = "complete"}, {ACTION_HISTORY, .word = "history"},
        {ACTION_SEARCH, .word = "search"},     {0}};
    static const ViewKey plain[] = {
        {ACTION_ACCEPT, .word = "run"}, {ACTION_LEAVE, .word = "leave"}, {0}};
    return purpose == PROMPT_FOR_QUERY || purpose == PROMPT_FOR_COMMAND ? with_history : plain;
}

/* The last few keys are always shown. The view's own keys come before them, as many as fit. */
static void draw_footer(const App *app, Rect line)
{
    static const char *const in_prompt[] = {"F1", "help", "^C", "quit", NULL};
    const View *view = app_view(app);
    gboolean typing = app->prompt != PROMPT_FOR_NOTHING;
    const char *quit = view_takes_letter(view, 'q') ? "^C" : "q";
    const char *const in_view[] = {":", "command", "?", "help", quit, "quit", NULL};
    const char *const *last = typing ? in_prompt : in_view;
    Pen pen = pen_at(line, 0);
    int room = pen.end + 1; /* the space after the last word may be cut off */
    for (const char *const *hint = last; *hint; hint += 2)
        room -= hint_width(hint[0], hint[1]);
    for (const ViewKey *key = typing ? prompt_keys(app->prompt) : view->keys; key->action; key++) {
        g_autofree char *keys =
            g_strconcat(view_key_prefix(view, key->action), ACTIONS[key->action].short_label, NULL);
        gboolean useful = typing || !view->ops->offers || view->ops->offers(view, key->action);
        if (key->word && useful && pen.x + hint_width(keys, key->word) <= room)
            draw_hint(&pen, keys, key->word);
    }
    for (const char *const *hint = last; *hint; hint += 2)
        draw_hint(&pen, hint[0], hint[1]);
}

static void draw_exercise(const App *app, Rect *area)
{
    g_autofree char *text = g_strdup_printf(
        "Lesson (%s): %s", app->prompt == PROMPT_FOR_NOTHING ? "L" : "Esc L", app->exercise);
    view_draw_note(area, STYLE_KEY, text);
}

void screen_draw(App *app)
{
    Rect area = {0, 0, LINES, COLS};
    attr_set(A_NORMAL, 0, NULL);
    erase();
    draw_footer(app, rect_take_bottom(&area, 1));
    draw_header(app, rect_take_top(&area, 1));
    draw_tabs(app, rect_take_top(&area, 1));
    if (app->prompt > PROMPT_FOR_QUERY)
        prompt_draw(rect_take_bottom(&area, 1));
    if (app->exercise && app_view(app) != app->tabs[TAB_LEARN])
        draw_exercise(app, &area);
    if (app->message)
        view_draw_note(&area, app->message_style, app->message);

    View *view = app_view(app);
    view->ops->draw(view, area);
    curs_set(app->prompt != PROMPT_FOR_NOTHING);
    if (app->prompt != PROMPT_FOR_NOTHING)
        prompt_place_cursor();
    refresh();
}
