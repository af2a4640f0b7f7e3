#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "jobs/core/job.h"
#include "jobs/input/key_file.h"
#include "jobs/output/emit.h"
#include "jobs/reading/column_types.h"
#include "jobs/reading/keyed_rows.h"
#include "jobs/reading/odd_timestamps.h"
#include "jobs/reading/options.h"
#include "keys/keyvalue.h"

enum {
    HEX_BYTES = 64,
    NAMED_KEYS = 20,   /* of those that have no row */
    NAMED_BYTES = 200, /* of each */
};

typedef struct {
    Bytes column_prefix;
    const char *keys, *encoding;
    gboolean anatomy;
} Options;

static const Option OPTIONS[] = {
    {"keys", 0, "FILE",
     "read the keys from a file (- is standard input): one key on each line, or the output of "
     "hbase shell or rowscope",
     PATH_IN(Options, keys)},
    {"encoding", 0, "CHARSET", "the character set of that file (default: UTF-8)",
     TEXT_IN(Options, encoding)},
    {"column-prefix", 0, "TEXT", "read only cells whose qualifier begins with this",
     BYTES_IN(Options, column_prefix)},
    FILTER_OPTION,
    CELL_TIME_OPTIONS,
    AS_OPTION,
    {"anatomy", 0, NULL, "show each cell's KeyValue, byte by byte", FLAG_IN(Options, anatomy)},
    {0},
};

/* Each list begins and ends with the key, because CSV has it last. */
static const JobColumn COLUMNS[] = {{.name = "key", .show = SHOW_OUTSIDE_CSV},
                                    {.name = "column"},
                                    {.name = "value"},
                                    {.name = "timestamp"},
                                    {.name = "bytes", .show = SHOW_IF_ROOM},
                                    {.name = "key", .show = SHOW_IN_CSV},
                                    {0}};
static const JobColumn TYPED_COLUMNS[] = {{.name = "key", .show = SHOW_OUTSIDE_CSV},
                                          {.name = "column"},
                                          {.name = "value", .show = SHOW_IN_JSONL},
                                          {.name = "typed", .title = "value"},
                                          {.name = "timestamp"},
                                          {.name = "bytes", .show = SHOW_IF_ROOM},
                                          {.name = "key", .show = SHOW_IN_CSV},
                                          {0}};
static const JobColumn KEYVALUE_COLUMNS[] = {{.name = "key", .show = SHOW_OUTSIDE_CSV},
                                             {.name = "column"},
                                             {.name = "timestamp", .show = SHOW_IN_JSONL},
                                             {.name = "offset"},
                                             {.name = "bytes"},
                                             {.name = "part"},
                                             {.name = "meaning"},
                                             {.name = "hex", .show = SHOW_IF_ROOM},
                                             {.name = "key", .show = SHOW_IN_CSV},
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
        const Datum row[] = {datum_key(key),
                             datum_value(cell->column),
                             datum_number(cell->timestamp),
                             datum_number((gint64)part->offset),
                             datum_number((gint64)part->length),
                             datum_text(part->name),
                             datum_text(part->meaning),
                             datum_text(hex->str),
                             datum_key(key)};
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
    Datum row = datum_key(key);
    Datum time = datum_instant(cell->timestamp);
    Datum size = datum_number((gint64)keyvalue_size(key, cell->column, cell->value.length));
    if (!types)
        return sink_row(sink, (Datum[]){row, column, typed, time, size, row}, error);
    Datum value =
        changes_value(cell_reader_choice(types, cell->column)) ? typed : datum_value(cell->value);
    return sink_row(sink, (Datum[]){row, column, value, typed, time, size, row}, error);
}

/* The keys that were asked for: in a file, or else as arguments. */
typedef struct {
    KeyFile *file;
    GArray *given; /* of Bytes */
    guint next;
    GStringChunk *arena;
} Keys;

static void keys_clear(Keys *keys)
{
    g_clear_pointer(&keys->file, key_file_free);
    g_array_unref(keys->given);
    g_string_chunk_free(keys->arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Keys, keys_clear)

static gboolean check_length(Bytes key, GError **error)
{
    return (key.length > 0 && key.length <= KEY_MAX_LENGTH) ||
           user_fail(error, "a row key has from 1 to %d bytes", KEY_MAX_LENGTH);
}

static gboolean keys_open(Keys *keys, const Context *context, GError **error)
{
    const char *const *words = request_arguments(context->request);
    const Options *options = OPTIONS_OF(context->request, Options);
    if (!words[0] == !options->keys)
        return user_fail(error, "get %s, as in: rowscope get %s",
                         words[0] ? "takes either keys or --keys FILE" : "needs KEY or --keys FILE",
                         context->request->job->examples[0].words);
    if (options->keys) {
        keys->file = key_file_open(options->keys, options->encoding, context->cancellable, error);
        return keys->file != NULL;
    }
    for (Bytes last = BYTES_NONE; *words; words++) {
        Bytes key;
        if (!escape_parse(keys->arena, *words, &key, error) || !check_length(key, error))
            return FALSE;
        /* As in a file. The row's second copy would look like more versions of its cells. */
        if (!bytes_equal(key, last))
            g_array_append_val(keys->given, key);
        last = key;
    }
    return !options->encoding || user_fail(error, "--encoding is for the file of --keys");
}

static gboolean next_key(gpointer data, Bytes *key, GError **error)
{
    Keys *keys = data;
    if (!keys->file) {
        if (keys->next == keys->given->len)
            return FALSE;
        *key = g_array_index(keys->given, Bytes, keys->next++);
        return TRUE;
    }
    TimedKey read;
    if (!key_file_next(keys->file, &read, error))
        return FALSE;
    *key = read.key;
    if (check_length(*key, error))
        return TRUE;
    g_prefix_error(error, "%s has a key that is too long: ", key_file_name(keys->file));
    return FALSE;
}

/* What is said after the rows. */
typedef struct {
    guint64 asked, missing;
    GString *names; /* of the first missing keys */
    KeyValueTotals totals;
    OddTimestamps odd;
} Summary;

static void summary_clear(Summary *summary)
{
    g_string_free(summary->names, TRUE);
    odd_timestamps_clear(&summary->odd);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Summary, summary_clear)

static void summary_add(Summary *summary, const Row *row)
{
    summary->asked += !row->continued;
    if (row->cell_count == 0 && summary->missing++ < NAMED_KEYS) {
        g_string_append(summary->names, summary->missing > 1 ? ", '" : "'");
        escape_append(summary->names, bytes_head(row->key, NAMED_BYTES), ESCAPE_KEY);
        g_string_append(summary->names, row->key.length > NAMED_BYTES ? "...'" : "'");
    }
    if (row->cell_count)
        odd_timestamps_add(&summary->odd, row);
    for (guint i = 0; i < row->cell_count; i++)
        keyvalue_add(&summary->totals, row->key, &row->cells[i]);
}

static void report_missing(const Summary *summary, const Context *context,
                           const ChosenCells *chosen, Sink *sink)
{
    const char *which = "";
    if (chosen_cells_drop_rows(chosen))
        which = " with cells that match";
    else if (OPTIONS_OF(context->request, Options)->column_prefix.length)
        which = " with such a column";
    if (summary->missing > NAMED_KEYS)
        g_string_append_printf(summary->names, " and %s more",
                               format_count((double)(summary->missing - NAMED_KEYS)).text);
    if (summary->asked > 1 && summary->missing == summary->asked &&
        request_arguments(context->request)[0])
        g_string_append(summary->names, "; quote a key that has spaces");
    if (summary->asked == 1)
        sink_finding(sink, FINDING_NOTE, "no-rows", "%s has no row %s%s", context->table,
                     summary->names->str, which);
    else
        sink_finding(sink, FINDING_NOTE, "no-rows", "%s has no row%s for %s of %s keys: %s",
                     context->table, which, format_count((double)summary->missing).text,
                     format_count((double)summary->asked).text, summary->names->str);
}

static void report(const Summary *summary, const Keys *keys, NoteShow sizes_show, Sink *sink)
{
    odd_timestamps_report(&summary->odd, sink, sink_finding);
    guint titles = keys->file ? key_file_title_lines(keys->file) : 0;
    if (titles)
        sink_finding(sink, FINDING_NOTE, "title",
                     "%s has its header on line %u; no keys were read above it",
                     key_file_name(keys->file), titles + 1);
    if (summary->asked == 0)
        sink_finding(sink, FINDING_NOTE, "no-rows", "%s has no keys", key_file_name(keys->file));
    g_autofree char *sizes = !keys->file && summary->asked == 1 && !summary->missing
                                 ? keyvalue_describe(&summary->totals)
                                 : NULL;
    if (sizes)
        sink_optional_note(sink, sizes_show, "anatomy", "%s", sizes);
}

static gboolean add_rows(KeyedRows *rows, const Heading *heading, gboolean in_parts,
                         Summary *summary, Sink *sink, GError **error)
{
    GError *failure = NULL;
    for (const Row *row; (row = keyed_rows_next(rows, &failure));) {
        summary_add(summary, row);
        for (guint i = 0; i < row->cell_count; i++)
            if (!(in_parts ? add_parts(row->key, &row->cells[i], sink, error)
                           : add_cell(row->key, &row->cells[i], heading->types, sink, error)))
                return FALSE;
    }
    return call_succeeded(&failure, error);
}

/* A table of one row needs no column for its key. `columns` is an empty array of JobColumn. */
static Heading make_heading(const Request *request, const ChosenCells *chosen, CellReader *types,
                            gboolean has_one_key, GArray *columns)
{
    const JobColumn *all = types ? TYPED_COLUMNS : COLUMNS;
    for (all = OPTIONS_OF(request, Options)->anatomy ? KEYVALUE_COLUMNS : all; all->name; all++)
        g_array_append_vals(columns, all, 1);
    if (has_one_key)
        g_array_index(columns, JobColumn, 0).show = SHOW_IN_JSONL;
    return (Heading){.columns = (const JobColumn *)columns->data,
                     .types = types,
                     .timestamps = chosen->timestamps || OPTIONS_OF(request, CellOptions)->zone,
                     .zone = chosen->zone};
}

static gboolean check_anatomy(const Request *request, GError **error)
{
    const CellOptions *options = OPTIONS_OF(request, CellOptions);
    if (options->timestamps || (options->zone && !options->written))
        return user_fail(error, "--anatomy always shows each timestamp, in UTC; leave out --%s",
                         options->timestamps ? "timestamps" : "zone");
    return emit_allows_hex(request, "anatomy", error);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Request *request = context->request;
    const Options *options = OPTIONS_OF(request, Options);
    gboolean in_parts = options->anatomy;
    g_auto(ChosenCells) chosen = {0};
    g_auto(Keys) keys = {.given = g_array_new(FALSE, FALSE, sizeof(Bytes)),
                         .arena = g_string_chunk_new(256)};
    g_autoptr(CellReader) cell_reader = column_types_from_options(request, error);
    if (!cell_reader || !chosen_cells_read(&chosen, request, TRUE, error) ||
        !chosen_cells_check_stateless(&chosen, "get", error) ||
        (in_parts && !check_anatomy(request, error)) || !keys_open(&keys, context, error) ||
        !context_need_table(context, error) ||
        (!in_parts && !column_types_complete(cell_reader, context, sink, error)))
        return FALSE;
    Reader reader = context_reader(context, sink);
    g_autoptr(KeyedRows) rows = keyed_rows_new(
        &reader, (KeyedRowsOptions){next_key, &keys, &chosen, options->column_prefix}, error);
    if (!rows)
        return FALSE;
    if (chosen.has_period)
        written_say(chosen.period, chosen.zone, sink);
    g_autoptr(GArray) columns = g_array_new(TRUE, FALSE, sizeof(JobColumn));
    Heading heading = make_heading(
        request, &chosen, column_types_are_wanted(cell_reader, request) ? cell_reader : NULL,
        keys.given->len == 1, columns);
    g_auto(Summary) summary = {.names = g_string_new(NULL)};
    sink_begin(sink, &heading);
    gboolean is_whole = add_rows(rows, &heading, in_parts, &summary, sink, error);
    if (!in_parts)
        column_types_report(cell_reader, sink);
    if (is_whole)
        report(&summary, &keys, in_parts || sink->opens_rows ? NOTE_IF_ALONE : NOTE_IF_VERBOSE,
               sink);
    if (summary.missing && (is_whole || summary.missing < summary.asked))
        report_missing(&summary, context, &chosen, sink);
    return is_whole;
}

const Job GET_JOB = {
    .name = "get",
    .arguments = "KEY...",
    .arguments_optional = TRUE,
    .group = GROUP_LOOK,
    .summary = "read rows by their row keys, with every cell and version",
    .examples = {{"The cells of one row", "-c demo '176_13112341234_2019-02-13 12:12:12'", NULL},
                 {"The bytes that HBase stores for each cell",
                  "-c demo --anatomy '176_13112341234_2019-02-13 12:12:12'", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .noun = "cell",
    .run = run,
};
