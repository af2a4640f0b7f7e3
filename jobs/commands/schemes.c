#include "base/error.h"
#include "base/escape.h"
#include "jobs/core/job.h"
#include "jobs/schemes/remembered.h"
#include "keys/schemes/builtin.h"

static const JobColumn COLUMNS[] = {
    {.name = "name"}, {.name = "summary"}, {.name = "tables", .show = SHOW_IF_ROOM}, {0}};
static const JobColumn TEXT_COLUMNS[] = {
    {.name = "name", .show = SHOW_IN_JSONL}, {.name = "text"}, {0}};

static gboolean add_scheme(const Scheme *scheme, Sink *sink, GError **error)
{
    g_autoptr(GString) tables = g_string_new(NULL);
    for (guint i = 0; i < scheme->tables->len; i++)
        g_string_append_printf(tables, "%s%s", i ? " " : "",
                               (const char *)scheme->tables->pdata[i]);
    const Datum row[] = {datum_value(bytes_of(scheme->name)),
                         datum_value(bytes_of(scheme->summary)),
                         tables->len ? datum_value(bytes_of_string(tables)) : DATUM_NONE};
    return sink_row(sink, row, error);
}

static gboolean list(Sink *sink, GError **error)
{
    g_auto(GStrv) names = builtin_scheme_names();
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    for (char **name = names; *name; name++) {
        g_autoptr(Scheme) scheme = builtin_scheme_parse(*name, NULL, error);
        if (!scheme || !add_scheme(scheme, sink, error))
            return FALSE;
    }
    g_autoptr(GPtrArray) remembered = remembered_all(sink);
    for (guint i = 0; i < remembered->len; i++)
        if (!add_scheme(remembered->pdata[i], sink, error))
            return FALSE;
    return TRUE;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const char *const *names = request_arguments(context->request);
    if (!names[0])
        return list(sink, error);
    if (names[1])
        return user_fail(error, "schemes takes one name at most");
    g_autoptr(GBytes) built_in = builtin_scheme_text(names[0]);
    g_autofree char *path = built_in ? NULL : remembered_path(names[0]);
    g_autoptr(Scheme) scheme = path ? remembered_read_file(path, NULL, context->cancellable, error)
                                    : builtin_scheme_parse(names[0], NULL, error);
    if (!scheme)
        return FALSE;
    g_autofree char *text = escape(bytes_of(scheme->text), ESCAPE_MESSAGE);
    sink_begin(sink, &(Heading){.columns = TEXT_COLUMNS, .bare = TRUE});
    return sink_row(
        sink, (Datum[]){datum_value(bytes_of(scheme->name)), datum_text(g_strchomp(text))}, error);
}

const Job SCHEMES_JOB = {
    .name = "schemes",
    .arguments = "[NAME]",
    .argument_kind = WORD_BUILT_IN_SCHEME,
    .arguments_optional = TRUE,
    .group = GROUP_LEARN,
    .summary = "list the built-in and saved schemes, or print one",
    .details = "It needs no cluster.",
    .examples = {{"The text of the scheme calls, to copy and change", "calls", NULL},
                 {"List all schemes", "", NULL}},
    .columns = COLUMNS,
    .noun = "scheme",
    .never_connects = TRUE,
    .run = run,
};
