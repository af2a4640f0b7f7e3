#include "tui/views/explore/hints.h"

static const Field *first_field(const Scheme *scheme)
{
    int first = scheme ? query_first_field(scheme) : -1;
    return first < 0 ? NULL : &scheme->fields[first];
}

/* Calls are looked up by the month. */
static gboolean takes_month(const Scheme *scheme)
{
    const Field *first = first_field(scheme);
    return first && first->type == FIELD_PHONE && scheme->time_field >= 0;
}

/* NULL if the scheme has no time. */
static const char *period_word(const Scheme *scheme)
{
    if (scheme->time_field < 0)
        return NULL;
    return takes_month(scheme) ? "month" : scheme->fields[scheme->time_field].name;
}

char *explore_prompt_label(const View *view)
{
    const Scheme *scheme = view->app->workspace->context.scheme;
    if (!scheme)
        return g_strdup(" row key> ");
    const Field *first = first_field(scheme);
    const char *period = period_word(scheme);
    if (first && period)
        return g_strdup_printf(" %s %s> ", first->name, period);
    if (first)
        return g_strdup_printf(" %s> ", first->name);
    return g_strdup_printf(" %s> ", period ? period : "query");
}

/* A query that finds the example row: its key's fields, from the first on, until the scans are
 * bounded. NULL if there is none. */
static char *example_query(const Explore *explore)
{
    Scheme *scheme = explore_context(explore)->scheme;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Bytes key = explore_example_key(explore);
    Decoded decoded;
    if (!key.length || !decode_key(scheme, key, arena, &decoded))
        return NULL;
    g_autoptr(GArray) no_columns = g_array_new(FALSE, FALSE, sizeof(ColumnCondition));
    Query query = {.columns = no_columns};
    for (int i = 0; i < scheme->field_count; i++) {
        const Value *value = record_get(&decoded.record, i);
        if (!value || (scheme->fields[i].type == FIELD_TIME &&
                       (i != scheme->time_field || !calendar_covers(value->low))))
            continue;
        record_set(&query.record, i, *value);
        if (i == scheme->time_field) {
            Moment moment = {.civil = calendar_civil(scheme->zone, value->low),
                             .unit = takes_month(scheme) ? UNIT_MONTH : UNIT_DAY};
            query.period =
                (Period){.from = moment,
                         .to = moment,
                         .span = calendar_span_at(scheme->zone, value->low, moment.unit)};
            query.has_period = TRUE;
        }
        g_autofree char *line = query_line(scheme, &query);
        g_autoptr(QueryPreview) preview = query_preview_new(scheme, line);
        if (query_preview_is_bounded(preview) && (query.has_period || !takes_month(scheme)))
            return g_steal_pointer(&line);
    }
    return NULL;
}

static char *what_to_type(const Explore *explore)
{
    const Context *context = explore_context(explore);
    const Source *source = context->source;
    const Field *first = first_field(context->scheme);
    if (source && source->hints.example_query &&
        g_strcmp0(context->table, source->hints.table) == 0 && !explore->view.app->exercise)
        return g_strdup_printf("Try typing %s", source->hints.example_query);
    /* A lesson says itself what to type, and a query with hidden digits would find nothing. */
    gboolean is_phone = first && first->type == FIELD_PHONE;
    g_autofree char *example =
        is_phone && explore->view.app->exercise ? NULL : example_query(explore);
    if (example && !*draw_whole_command(example))
        g_clear_pointer(&example, g_free);
    if (!example && is_phone)
        return g_strdup_printf("Type a %s%s.", first->name,
                               takes_month(context->scheme) ? " and a month, such as 2019-02" : "");
    const View *view = &explore->view;
    if (!example)
        return g_strdup_printf("Press %se and type NAME=VALUE, or paste a row key.",
                               view_key_prefix(view, ACTION_EDIT));
    Action action = g_ascii_isalpha(*example) ? action_for(*example) : ACTION_NONE;
    if (view_has_key(view, action) && !view_takes_letter(view, *example))
        return g_strdup_printf("Press %se and try %s", view_key_prefix(view, ACTION_EDIT), example);
    return g_strdup_printf("Try typing %s", example);
}

char *explore_suggestion(const Explore *explore)
{
    WorkspaceState state = explore->view.app->workspace->state;
    if (state == WORKSPACE_GUESSING)
        return g_strdup("This table is new to rowscope. Reading a sample of its rows...");
    if (!explore_context(explore)->scheme)
        return g_strdup("Paste a row key to open its row, or open a region to see its rows.");
    const Context *context = explore_context(explore);
    if (context->fit.verdict == FIT_UNTESTED)
        return g_strdup_printf(
            "This table is empty, so rowscope assumes that it uses the scheme %s.",
            context->scheme->name);
    g_autofree char *advice = what_to_type(explore);
    if (state != WORKSPACE_GUESSED)
        return g_steal_pointer(&advice);
    return g_strdup_printf("The key below is a guess. %s", advice);
}

char *explore_introduction(const Explore *explore)
{
    const Context *context = explore_context(explore);
    if (!context->scheme)
        return g_strdup("");
    const char *help = "Press ? to read about queries and keys.";
    gboolean is_empty = context->fit.verdict == FIT_UNTESTED;
    if (is_empty && takes_month(context->scheme))
        return g_strdup_printf("There are no rows yet. Type 13112341234 2019-02 to see where its "
                               "rows would go.\n\n%s",
                               help);
    if (is_empty)
        return g_strdup_printf("There are no rows yet. Type a query to see where its rows would "
                               "go.\n\n%s",
                               help);
    if (takes_month(context->scheme))
        return g_strdup_printf("Type a %s and a month, and the rows appear here. In place of the "
                               "month, you can give a year or a day.\n\n%s",
                               first_field(context->scheme)->name, help);
    return g_strdup_printf("Type a query or paste a row key, and the rows appear here.\n\n%s",
                           help);
}

static char *query_help(const Explore *explore)
{
    const Scheme *scheme = explore_context(explore)->scheme;
    if (!scheme)
        return g_strdup("This table has no scheme. You can paste a row key, open a region, or type "
                        "a condition on a column, such as f:price>400.");
    const Field *first = first_field(scheme);
    GString *text = g_string_new("A query is made of these parts, with spaces between them:\n");
    if (first)
        g_string_append_printf(text, "  - the %s\n", first->name);
    if (scheme->time_field >= 0)
        g_string_append(text, "  - a period, such as 2019, 2019-02, today or 2018-12..2019-03\n");
    g_autofree char *names = scheme_field_names(scheme, G_MAXUINT32);
    g_string_append_printf(
        text,
        "  - if you like, NAME=VALUE or NAME>VALUE. NAME is a column, such as f:q,\n"
        "    or a field: %s\n"
        "If a query needs one scan, it runs as you type. Otherwise, press Enter.\n"
        "A * marks each region that it reads. To open one row, paste its row key.",
        names);
    g_autofree char *assumed = scheme_assumptions(scheme);
    if (assumed)
        g_string_append_printf(text,
                               "\n\nThe scheme assumes that %s. The row keys cannot show whether "
                               "this is true for your table.",
                               assumed);
    return g_string_free(text, FALSE);
}

char *explore_help(const View *view)
{
    const Explore *explore = (const Explore *)view;
    g_autofree char *query = query_help(explore);
    return g_strconcat(query,
                       explore_takes_letters(explore)
                           ? "\n\nOn this table, a query can begin with a letter. So to use a "
                             "letter key from the list below, press Esc first."
                           : NULL,
                       NULL);
}
