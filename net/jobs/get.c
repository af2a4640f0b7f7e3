#include "keys/error.h"
#include "keys/escape.h"
#include "net/jobs/job.h"

/* A KeyValue's fixed parts: the lengths of its key, value, row and family, its time and its type.
 */
enum {
    CELL_OVERHEAD = 4 + 4 + 2 + 1 + 8 + 1
};

static const JobColumn COLUMNS[] = {
    {.name = "column"},
    {.name = "value"},
    {.name = "timestamp"},
    {.name = "bytes", .show = SHOW_IF_ROOM},
    {0},
};

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const char *const *arguments = request_arguments(context->request);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    Bytes key;
    if (arguments[1])
        return keys_fail(error, "get takes one key; quote a key that has spaces");
    if (!escape_parse(arena, arguments[0], &key, error))
        return FALSE;
    if (key.length == 0 || key.length > KEY_MAX_LENGTH)
        return keys_fail(error, "a row key has from 1 to %d bytes", KEY_MAX_LENGTH);
    if (!context_need_table(context, error))
        return FALSE;
    g_autoptr(Page) page =
        source_get(context->source, context->table, key, context->cancellable, error);
    if (!page)
        return FALSE;

    sink_begin(sink, &(Heading){.columns = COLUMNS});
    if (page->rows->len == 0)
        sink_finding(sink, FINDING_NOTE, "no-rows", "%s has no row '%s'", context->table,
                     arguments[0]);
    for (guint i = 0; i < page->cells->len; i++) {
        const Cell *cell = &g_array_index(page->cells, Cell, i);
        /* The colon in the column's name is not stored. */
        gsize size = CELL_OVERHEAD + key.length + cell->column.length - 1 + cell->value.length;
        const Datum row[] = {datum_value(cell->column), datum_value(cell->value),
                             datum_number(cell->timestamp), datum_number((gint64)size)};
        if (!sink_row(sink, row, error))
            return FALSE;
    }
    return TRUE;
}

const Job GET_JOB = {
    .name = "get",
    .arguments = "KEY",
    .summary = "one row: every cell and version, and its size as a KeyValue",
    .example = "-c demo '176_13112341234_2019-02-13 12:12:12'",
    .columns = COLUMNS,
    .noun = "cell",
    .run = run,
};
