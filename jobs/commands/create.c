#include "base/error.h"
#include "jobs/core/job.h"
#include "jobs/schemes/choose.h"
#include "jobs/writing/writing.h"
#include "keys/language/encode.h"
#include "keys/shell.h"

static const JobColumn COLUMNS[] = {
    {.name = "table"}, {.name = "regions"}, {.name = "state"}, {.name = "shell"}, {0}};

static gboolean check_table(Context *context, const char *const *families, const GArray *splits,
                            Sink *sink, GError **error)
{
    if (!context_need_regions(context, error) ||
        !writing_check_families(context, context->table, families, error))
        return FALSE;
    g_autofree char *difference = regions_compare_splits(context->regions, splits);
    if (difference)
        sink_finding(sink, FINDING_FAIL, "other-splits", "%s is not split as the scheme says: %s",
                     context->table, difference);
    return TRUE;
}

/* Returns the table's state, or NULL after a failure. */
static const char *create(Context *context, const char *const *families, const GArray *splits,
                          Sink *sink, GError **error)
{
    g_autoptr(GError) failure = NULL;
    gboolean possible =
        !splits->len || !context->source->writer || !context->source->writer->why_no_splits;
    if (possible && writing_is_dry(context))
        return "would be created";
    g_autoptr(TableInfo) info = table_info_of_families(families);
    if (source_create(context->source, context->table, info, splits, context->cancellable,
                      &failure))
        return check_table(context, families, splits, sink, error) ? "created" : NULL;
    if (!error_is(failure, ERROR_UNKNOWN_METHOD)) {
        call_succeeded(&failure, error);
        return NULL;
    }
    sink_finding(sink, FINDING_FAIL, "not-created",
                 "nothing was created: %s; run the printed command in hbase shell",
                 failure->message);
    return "not created";
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    GError *failure = NULL;
    if (!context->request->shared.table)
        return user_fail(error, "create needs the new table's name: -t NAME");
    if (!writing_check_allowed(context, error) || !context_need_table(context, error))
        return FALSE;
    gboolean exists = writing_exists(context, context->table, &failure);
    if (!call_succeeded(&failure, error) || !context_assume_scheme(context, sink, error) ||
        (exists && !context_need_fit(context, sink, error)))
        return FALSE;

    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_auto(GStrv) names = encode_families(context->scheme, error);
    const char *const *families = (const char *const *)names;
    g_autoptr(GArray) splits = names ? encode_any_splits(context->scheme, arena, error) : NULL;
    if (!splits || (exists && !check_table(context, families, splits, sink, error)))
        return FALSE;
    const char *state = exists ? "exists" : create(context, families, splits, sink, error);
    if (!state)
        return FALSE;
    if (exists)
        sink_finding(sink, FINDING_NOTE, "exists", "the table %s exists, and is left as it is",
                     context->table);

    g_autofree char *command =
        context->regions ? NULL : shell_create_command(context->table, families, splits);
    const Datum row[] = {
        datum_text(context->table),
        datum_number(context->regions ? context->regions->items->len : splits->len + 1),
        datum_text(state), datum_text(command)};
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    return sink_row(sink, row, error);
}

const Job CREATE_JOB = {
    .name = "create",
    .group = GROUP_FILL,
    .summary = "create a table that is pre-split for a scheme",
    .details = "It creates nothing unless you add --write.",
    .examples = {{"Show what it would create, with four regions",
                  "-c demo -t trial --set regions=4 --dry-run", NULL},
                 {"Create a table for the scheme calls-day",
                  "-c demo -t trial -s calls-day --write", NULL}},
    .options = (const Option[]){DRY_RUN_OPTION, {0}},
    .topics = TOPIC_SCHEME | TOPIC_WRITING,
    .columns = COLUMNS,
    .noun = "table",
    .run = run,
};
