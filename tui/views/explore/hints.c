#include "tui/views/explore/hints.h"

static const Field *first_field(const Scheme *scheme)
{
    int first = scheme ? query_first_field(scheme) : -1;
    return first < 0 ? NULL : &scheme->fields[first];
}

/* NULL if the scheme has no time. Calls are looked up by the month. */
static const char *period_word(const Scheme *scheme)
{
    const Field *first = first_field(scheme);
    if (scheme->time_field < 0)
        return NULL;
    return first && first->type == FIELD_PHONE ? "month" : scheme->fields[scheme->time_field].name;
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
            Moment day = {.civil = calendar_civil(scheme->zone, value->low), .unit = UNIT_DAY};
            query.period = (Period){.from = day,
                                    .to = day,
                                    .span = calendar_span_at(scheme->zone, value->low, UNIT_DAY)};
            query.has_period = TRUE;
        }
        g_autofree char *line = query_line(scheme, &query);
        g_autoptr(QueryPreview) preview = query_preview_new(scheme, line);
        if (query_preview_is_bounded(preview))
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
        return g_strdup_printf("Try typing %s, or 2019 for the whole year.",
                               source->hints.example_query);
    if (first && first->type == FIELD_PHONE)
        return g_strdup_printf("Type a %s%s.", first->name,
                               context->scheme->time_field < 0 ? ""
                                                               : " and a month, such as 2019-02");
    g_autofree char *example = example_query(explore);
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
        return g_strdup_printf("This table is empty. Queries assume the scheme %s.",
                               context->scheme->name);
    g_autofree char *advice = what_to_type(explore);
    if (state != WORKSPACE_GUESSED)
        return g_steal_pointer(&advice);
    return g_strdup_printf("This is a guess; %sK keeps it. %s",
                           view_key_prefix(&explore->view, ACTION_KEEP), advice);
}

static char *query_help(const Explore *explore)
{
    const Scheme *scheme = explore_context(explore)->scheme;
    if (!scheme)
        return g_strdup("Without a scheme, paste a row key, open a region, or type a condition on "
                        "a column, such as f:price>400.");
    const Field *first = first_field(scheme);
    GString *text = g_string_new("A query is ");
    if (first)
        g_string_append_printf(text, "the %s, then ", first->name);
    if (scheme->time_field >= 0)
        g_string_append(text, "a period (2019-02, today, 2018-12..2019-03), then ");
    g_autofree char *names = scheme_field_names(scheme, G_MAXUINT32);
    g_string_append_printf(text,
                           "NAME=VALUE or NAME>VALUE for any field (%s) or column (f:q). A pasted "
                           "row key opens that row.\n",
                           names);
    g_string_append(text, "A query that needs one scan runs as you type; others wait for Enter. A "
                          "* marks each region that it reads.");
    return g_string_free(text, FALSE);
}

char *explore_help(const View *view)
{
    const Explore *explore = (const Explore *)view;
    g_autofree char *query = query_help(explore);
    return g_strconcat(query,
                       explore_takes_letters(explore)
                           ? "\nOn this table a letter starts a query. After Esc, letters are the "
                             "keys below, until you type the next query."
                           : NULL,
                       NULL);
}
