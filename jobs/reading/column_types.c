#include "jobs/reading/column_types.h"

#include <string.h>

#include "base/error.h"
#include "base/format.h"
#include "jobs/core/cell_columns.h"
#include "jobs/reading/options.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/remembered.h"
#include "jobs/schemes/table_sample.h"

enum {
    NAMED_GUESSES = 20,   /* in the note about them */
    MOST_STATEMENTS = 500 /* so that the scheme file stays within its size limit */
};

static gboolean is_auto(const char *word)
{
    return g_ascii_strcasecmp(word, "auto") == 0;
}

gboolean column_types_are_guessed(const Request *request)
{
    for (const char *const *word = OPTIONS_OF(request, ReadOptions)->types.all; word && *word;
         word++)
        if (is_auto(*word))
            return TRUE;
    return FALSE;
}

/* A type alone is for every column. A qualifier may hold =, but a type does not. */
static gboolean add_choice(CellReader *reader, const char *word, GError **error)
{
    const char *equals = strrchr(word, '=');
    g_autofree char *column = equals ? g_strndup(word, (gsize)(equals - word)) : g_strdup("*");
    TypeChoice choice = {.by = CHOSEN_BY_USER};
    if (!equals && strchr(word, ':') && !cell_type_parse(word, &choice.type, NULL))
        return user_fail(error, "--as takes COLUMN=TYPE or auto, as in f:n=long, not '%s'", word);
    if (!column_pattern_parse(column, reader->choices->arena, &choice.pattern, error) ||
        !cell_type_parse(equals ? equals + 1 : word, &choice.type, error)) {
        g_prefix_error(error, "--as: ");
        return FALSE;
    }
    type_choices_add(reader->choices, &choice);
    if (equals)
        g_array_append_val(reader->unmatched, choice.pattern);
    return TRUE;
}

CellReader *column_types_from_options(const Request *request, GError **error)
{
    g_autoptr(CellReader) reader = cell_reader_new();
    for (const char *const *word = OPTIONS_OF(request, ReadOptions)->types.all; word && *word;
         word++)
        if (!is_auto(*word) && !add_choice(reader, *word, error))
            return NULL;
    return g_steal_pointer(&reader);
}

static void report_guesses(const CellReader *reader, const RowSample *sample, Sink *sink)
{
    g_autoptr(GString) list = g_string_new(NULL);
    guint count = 0;
    gboolean has_time = FALSE;
    for (guint i = 0; i < sample->columns->len; i++) {
        const FoundColumn *column = &g_array_index(sample->columns, FoundColumn, i);
        if (cell_type_is_plain(column->type) ||
            cell_reader_choice(reader, column->example.column)->by != CHOSEN_BY_GUESS)
            continue;
        has_time |= column->type.base->is_time;
        if (count++ >= NAMED_GUESSES)
            continue;
        g_autofree char *name = cell_type_name(column->type);
        column_pattern_append(g_string_append(list, list->len ? ", " : ""), column->pattern);
        g_string_append_printf(list, "=%s", name);
    }
    if (count > NAMED_GUESSES)
        g_string_append_printf(list, " and %u more, which `describe` lists", count - NAMED_GUESSES);
    if (has_time)
        g_string_append_printf(list, ". Times are in the zone %s",
                               g_time_zone_get_identifier(reader->zone));
    if (count)
        sink_optional_note(sink, NOTE_WITH_LIMIT, CHECK_TYPES_GUESSED, "%s: %s",
                           plural(count, "this type is a guess", "these types are guesses"),
                           list->str);
}

static void add_scheme(CellReader *reader, const Scheme *scheme)
{
    g_time_zone_unref(reader->zone);
    reader->zone = g_time_zone_ref(scheme->zone);
    for (guint i = 0; i < scheme->values->items->len; i++)
        type_choices_add(reader->choices, scheme->values->items->pdata[i]);
}

/* Types do not depend on the keys, so these schemes are not checked against them. */
static void add_remembered(CellReader *reader, const Context *context, Sink *sink)
{
    g_autoptr(GPtrArray) schemes =
        remembered_for_table(context->table, context->request->scheme.settings.all, sink);
    for (guint i = 0; i < schemes->len; i++) {
        const Scheme *scheme = schemes->pdata[i];
        if (!scheme->values->items->len)
            continue;
        add_scheme(reader, scheme);
        sink_optional_note(sink, NOTE_IF_ALONE, "types-remembered",
                           "using the column types of the remembered scheme %s", scheme->name);
        return;
    }
}

gboolean column_types_complete(CellReader *reader, Context *context, Sink *sink, GError **error)
{
    if (context->request->scheme.names.last && !context_assume_scheme(context, sink, error))
        return FALSE;
    if (context->scheme)
        add_scheme(reader, context->scheme);
    else
        add_remembered(reader, context, sink);
    if (!column_types_are_guessed(context->request))
        return TRUE;
    if (!context_need_rows(context, SAMPLE_FOR_TYPES, sink, error))
        return FALSE;
    columns_add_choices(context->sample->columns, reader->choices);
    report_guesses(reader, context->sample, sink);
    return TRUE;
}

gboolean column_types_are_wanted(const CellReader *reader, const Request *request)
{
    return OPTIONS_OF(request, ReadOptions)->types.all || reader->choices->items->len;
}

void column_types_report(const CellReader *reader, Sink *sink)
{
    double chosen = (double)reader->chosen.count;
    double guessed = (double)reader->guessed.count;
    if (reader->chosen.count)
        sink_finding(
            sink, FINDING_REJECTED, "type-misfit", "%s %s: %s", format_count(chosen).text,
            plural(chosen, "cell does not fit its type", "cells do not fit their type. The first"),
            reader->chosen.first);
    if (reader->guessed.count)
        sink_finding(
            sink, FINDING_NOTE, "guess-misfit", "%s %s: %s", format_count(guessed).text,
            plural(
                guessed, "cell does not look like the guessed type, so it is shown as bytes",
                "cells do not look like the guessed type, so they are shown as bytes. The first"),
            reader->guessed.first);
    for (guint i = 0; sink->row_count && i < reader->unmatched->len; i++) {
        g_autoptr(GString) name = g_string_new(NULL);
        column_pattern_append(name, g_array_index(reader->unmatched, ColumnPattern, i));
        sink_finding(sink, FINDING_NOTE, CHECK_COLUMN_NOT_SEEN,
                     "--as names %s, but these rows have no such column; `describe` lists the "
                     "columns",
                     name->str);
    }
}

gboolean column_types_append_statements(Context *context, const Scheme *scheme, Sink *sink,
                                        GString *out, GError **error)
{
    if (!context_need_rows(context, SAMPLE_FOR_TYPES, sink, error))
        return FALSE;
    const GArray *columns = context->sample->columns;
    for (guint i = 0; i < MIN(columns->len, MOST_STATEMENTS); i++) {
        const FoundColumn *column = &g_array_index(columns, FoundColumn, i);
        if (cell_type_is_plain(column->type) &&
            scheme_shows_column(scheme, column->example.column, column->type))
            continue;
        g_autofree char *type = cell_type_name(column->type);
        column_pattern_append(g_string_append(out, "value  "), column->pattern);
        gboolean is_guess = !cell_type_is_plain(column->type) && !column->has_large_numbers;
        g_string_append_printf(out, " %s%s\n", type, is_guess ? GUESS_MARK : "");
    }
    return TRUE;
}
