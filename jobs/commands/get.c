#include "base/error.h"
#include "base/escape.h"
#include "jobs/core/job.h"
#include "jobs/output/emit.h"
#include "jobs/reading/column_types.h"
#include "jobs/reading/odd_timestamps.h"
#include "jobs/reading/options.h"
#include "keys/keyvalue.h"

enum {
    HEX_BYTES = 64
};

typedef struct {
    Bytes column_prefix;
    gboolean anatomy;
} Options;

static const Option OPTIONS[] = {
    {"column-prefix", 0, "TEXT", "only cells whose qualifier begins with this",
     BYTES_IN(Options, column_prefix)},
    AS_OPTION,
    {"anatomy", 0, NULL, "lay out each cell's KeyValue, byte by byte", FLAG_IN(Options, anatomy)},
    {0},
};

static const JobColumn COLUMNS[] = {{.name = "column"},
                                    {.name = "value"},
                                    {.name = "timestamp"},
                                    {.name = "bytes", .show = SHOW_IF_ROOM},
                                    {0}};
static const JobColumn TYPED_COLUMNS[] = {{.name = "column"},
                                          {.name = "value", .show = SHOW_IN_JSONL},
                                          {.name = "typed", .title = "value"},
                                          {.name = "timestamp"},
                                          {.name = "bytes", .show = SHOW_IF_ROOM},
                                          {0}};
static const JobColumn KEYVALUE_COLUMNS[] = {{.name = "column"},
                                             {.name = "timestamp", .show = SHOW_IN_JSONL},
                                             {.name = "offset"},
                                             {.name = "bytes"},
                                             {.name = "part"},
                                             {.name = "meaning"},
                                             {.name = "hex", .show = SHOW_IF_ROOM},
                                             {0}};

static gboolean add_parts(Bytes key, const Cell *cell, Sink *sink, GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    g_autoptr(GString) hex = g_string_new(NULL);
    KeyValuePart parts[KEYVALUE_PARTS];
    keyvalue_lay_out(key, cell, parts, arena);
    for (const KeyValuePart *part = parts; part < parts + KEYVALUE_PARTS; part++) {
        hex_append(g_string_truncate(hex, 0), bytes_head(part->bytes, HEX_BYTES));
        g_string_append(hex, part->length > HEX_BYTES ? "..." : "");
        const Datum row[] = {datum_value(cell->column),
                             datum_number(cell->timestamp),
                             datum_number((gint64)part->offset),
                             datum_number((gint64)part->length),
                             datum_text(part->name),
                             datum_text(part->meaning),
                             datum_text(hex->str)};
        if (!sink_row(sink, row, error))
            return FALSE;
    }
    return TRUE;
}

/* `--as hex` and `--as number`, with no column, change `value` too. */
static gboolean changes_value(const TypeChoice *choice)
{
    return choice && choice->by == CHOSEN_BY_USER && choice->pattern.name.length == 0 &&
           !choice->type.compression &&
           (choice->type.base == HEX_TYPE || g_str_equal(choice->type.base->name, "number"));
}

/* `types` is NULL if the cells have none. */
static gboolean add_cell(Bytes key, const Cell *cell, const CellReader *types, Sink *sink,
                         GError **error)
{
    Datum column = datum_value(cell->column);
    Datum typed = datum_cell(key, cell);
    Datum time = datum_number(cell->timestamp);
    Datum size = datum_number((gint64)keyvalue_size(key, cell->column, cell->value.length));
    if (!types)
        return sink_row(sink, (Datum[]){column, typed, time, size}, error);
    Datum value =
        changes_value(cell_reader_choice(types, cell->column)) ? typed : datum_value(cell->value);
    return sink_row(sink, (Datum[]){column, value, typed, time, size}, error);
}

static gboolean read_request(const Request *request, Scan *scan, GStringChunk *arena,
                             GError **error)
{
    const char *const *arguments = request_arguments(request);
    const Options *options = OPTIONS_OF(request, Options);
    scan->column_prefix = options->column_prefix;
    if (arguments[1])
        return user_fail(error, "get takes one key; quote a key that has spaces");
    if (!escape_parse(arena, arguments[0], &scan->start, error))
        return FALSE;

    if (options->anatomy && !emit_allows_hex(request, "anatomy", error))
        return FALSE;
    return (scan->start.length > 0 && scan->start.length <= KEY_MAX_LENGTH) ||
           user_fail(error, "a row key has from 1 to %d bytes", KEY_MAX_LENGTH);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Request *request = context->request;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    const Options *options = OPTIONS_OF(request, Options);
    gboolean in_parts = options->anatomy;
    Scan scan = {0};
    g_autoptr(CellReader) cell_reader = column_types_from_options(request, error);
    if (!cell_reader || !read_request(request, &scan, arena, error) ||
        !context_need_table(context, error) ||
        (!in_parts && !column_types_complete(cell_reader, context, sink, error)))
        return FALSE;
    CellReader *types = column_types_are_wanted(cell_reader, request) ? cell_reader : NULL;
    scan.table = context->table;
    Reader reader = context_reader(context, sink);
    g_autoptr(Cursor) cursor =
        cursor_for_row(context->source, &scan, arena, &reader.options, context->cancellable);
    KeyValueTotals totals = {0};
    g_auto(OddTimestamps) odd = {0};
    GError *failure = NULL;
    const JobColumn *columns = types ? TYPED_COLUMNS : COLUMNS;
    sink_begin(sink, &(Heading){.columns = in_parts ? KEYVALUE_COLUMNS : columns, .types = types});
    for (const Row *part; (part = cursor_next(cursor, &failure)) && part->cell_count;) {
        g_autoptr(Page) page =
            source_versions(context->source, context->table, part, context->cancellable, error);
        if (!page)
            return FALSE;
        odd_timestamps_add(&odd, &(Row){.key = scan.start,
                                        .cells = (const Cell *)page->cells->data,
                                        .cell_count = page->cells->len});
        for (guint i = 0; i < page->cells->len; i++) {
            const Cell *cell = &g_array_index(page->cells, Cell, i);
            keyvalue_add(&totals, scan.start, cell);
            if (!(in_parts ? add_parts(scan.start, cell, sink, error)
                           : add_cell(scan.start, cell, types, sink, error)))
                return FALSE;
        }
    }
    if (!in_parts)
        column_types_report(cell_reader, sink);
    if (!call_succeeded(&failure, error))
        return FALSE;
    odd_timestamps_report(&odd, sink, sink_finding);
    g_autofree char *summary = totals.cells ? keyvalue_describe(&totals) : NULL;
    if (summary)
        sink_finding(sink, FINDING_NOTE, "anatomy", "%s", summary);
    else
        sink_finding(sink, FINDING_NOTE, "no-rows", "%s has no row '%s'%s", context->table,
                     request_arguments(request)[0],
                     scan.column_prefix.length ? " with such a column" : "");
    return TRUE;
}

const Job GET_JOB = {
    .name = "get",
    .arguments = "KEY",
    .summary = "one row: every cell and version, and its size as a KeyValue",
    .example = "-c demo '176_13112341234_2019-02-13 12:12:12'",
    .options = OPTIONS,
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .noun = "cell",
    .run = run,
};
