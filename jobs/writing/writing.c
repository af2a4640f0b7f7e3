#include "jobs/writing/writing.h"

#include "base/error.h"
#include "base/escape.h"
#include "jobs/core/job.h"
#include "keys/language/index.h"
#include "keys/shell.h"

gboolean writing_is_dry(const Context *context)
{
    return OPTIONS_OF(context->request, DryRunOptions)->is_dry;
}

gboolean writing_check_allowed(const Context *context, GError **error)
{
    return writing_is_dry(context) || context->request->write.allowed ||
           user_fail(error,
                     "%s changes the cluster; add --write, or --dry-run to see what it would do",
                     context->request->job->name);
}

gboolean writing_exists(const Context *context, const char *table, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(TableInfo) info =
        source_describe(context->source, table, context->cancellable, &failure);
    if (!error_is(failure, ERROR_NO_TABLE))
        call_succeeded(&failure, error);
    return info != NULL;
}

gboolean writing_check_families(const Context *context, const char *table,
                                const char *const *families, GError **error)
{
    g_autoptr(TableInfo) info =
        source_describe(context->source, table, context->cancellable, error);
    for (; info && *families; families++)
        if (source_lacks_family(context->source, table, info, bytes_of(*families),
                                context->cancellable))
            return cluster_fail(error, ERROR_MISFIT,
                                "the table %s has no family %s, which the scheme writes to", table,
                                *families);
    return info != NULL;
}

gboolean writing_need_table(const Context *context, const char *table, const char *const *families,
                            Sink *sink, GError **error)
{
    GError *failure = NULL;
    if (writing_exists(context, table, &failure))
        return writing_check_families(context, table, families, error);
    g_autoptr(GArray) no_splits = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_autoptr(TableInfo) info = table_info_of_families(families);
    if (!failure &&
        (writing_is_dry(context) ||
         source_create(context->source, table, info, no_splits, context->cancellable, &failure)))
        sink_finding(sink, FINDING_NOTE, "created", "the table %s %s, with one region", table,
                     writing_is_dry(context) ? "would be created" : "was created");
    g_autofree char *command = shell_create_command(table, families, no_splits);
    if (error_is(failure, ERROR_UNKNOWN_METHOD))
        error_advise(&failure, "first run this in hbase shell: %s", command);
    return call_succeeded(&failure, error);
}

static gboolean check_index_keys(const Context *context, const char *table, GError **error)
{
    for (gboolean reversed = FALSE; reversed <= TRUE; reversed++) {
        g_autoptr(Page) page = source_fetch(
            context->source, &(Scan){.table = table, .reversed = reversed, .keys_only = TRUE}, 1,
            context->cancellable, error);
        if (!page)
            return FALSE;
        /* With prefixes, several indexes may share a table. What they share is the qualifiers. */
        const Row *row = page->rows->len ? page_row(page, 0) : NULL;
        Bytes pointer = row && row->cell_count
                            ? bytes_skip(row->cells->column, cell_family(row->cells).length + 1)
                            : BYTES_NONE;
        if (row && !fit_explains_key(context->scheme, pointer, page->arena)) {
            g_autofree char *key = escape(bytes_head(row->key, 80), ESCAPE_KEY);
            return cluster_fail(
                error, ERROR_MISFIT,
                "the table %s is not an index of %s: the qualifiers of its row '%s' "
                "are not keys of the scheme",
                table, context->table, key);
        }
    }
    return TRUE;
}

char *writing_need_index(const Context *context, const Index *index, Sink *sink, GError **error)
{
    g_autofree char *name = index_table(context->scheme, index, context->table);
    g_autofree char *table = table_name_parse(name, error);
    GError *failure = NULL;
    if (!table ||
        (writing_exists(context, table, &failure) && !check_index_keys(context, table, error)) ||
        !call_succeeded(&failure, error))
        return NULL;
    return writing_need_table(context, table, (const char *const[]){index->family, NULL}, sink,
                              error)
               ? g_steal_pointer(&table)
               : NULL;
}

gboolean writing_add_entry(Page *entries, const Scheme *scheme, const Index *index, Bytes main_key,
                           const Record *record)
{
    const Value *value = record_get(record, index->field);
    Bytes key = value ? index_key(scheme, index, value, entries->arena) : BYTES_NONE;
    if (key.length == 0 || key.length > KEY_MAX_LENGTH)
        return FALSE;
    page_add_cell(entries, index_cell(scheme, index, main_key, record, entries->arena));
    page_add_row(entries, key);
    return TRUE;
}
