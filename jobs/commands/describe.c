#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "jobs/core/job.h"
#include "jobs/monitoring/region_sizes.h"
#include "jobs/reading/column_types.h"
#include "jobs/reading/odd_timestamps.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/from_writer.h"
#include "jobs/schemes/guess.h"
#include "jobs/schemes/table_sample.h"
#include "keys/language/decode.h"

enum {
    EXAMPLE_BYTES = 200, /* of an example's text; a longer one is cut */
    SHOWN_BYTES = 60,    /* the same for people */
};

/* The answer has four kinds of line. Each has its own columns for scripts, and the same four for
 * people. */
typedef enum {
    KIND,
    SHOWN_NAME,
    SHOWN_TYPE,
    SHOWN_SHARE,
    SHOWN_DETAILS,
    TABLE,
    REGIONS,
    SIZE,
    ENABLED,
    SAMPLED,
    WRITER,
    FAMILY,
    VERSIONS,
    TTL,
    COMPRESSION,
    BLOOM,
    ENCODING,
    TEXT,
    SCHEME,
    COLUMN,
    TYPE,
    SHARE,
    EXAMPLE,
    SIZE_IS,
    PLACE_COUNT
} LinePlace;

static const JobColumn COLUMNS[PLACE_COUNT + 1] = {
    [KIND] = {.name = "kind"},
    [SHOWN_NAME] = {"name", .show = SHOW_FOR_PEOPLE},
    [SHOWN_TYPE] = {"type", .show = SHOW_FOR_PEOPLE},
    [SHOWN_SHARE] = {"rows", .show = SHOW_FOR_PEOPLE},
    [SHOWN_DETAILS] = {"details", .show = SHOW_FOR_PEOPLE},
    [TABLE] = {"table", .show = SHOW_FOR_SCRIPTS},
    [REGIONS] = {"regions", .show = SHOW_FOR_SCRIPTS},
    [SIZE] = {"size", .show = SHOW_FOR_SCRIPTS},
    [ENABLED] = {"enabled", .show = SHOW_FOR_SCRIPTS},
    [SAMPLED] = {"sampled", .show = SHOW_FOR_SCRIPTS},
    [WRITER] = {"writer", .show = SHOW_FOR_SCRIPTS},
    [FAMILY] = {"family", .show = SHOW_FOR_SCRIPTS},
    [VERSIONS] = {"versions", .show = SHOW_FOR_SCRIPTS},
    [TTL] = {"ttl", .show = SHOW_FOR_SCRIPTS},
    [COMPRESSION] = {"compression", .show = SHOW_FOR_SCRIPTS},
    [BLOOM] = {"bloom", .show = SHOW_FOR_SCRIPTS},
    [ENCODING] = {"encoding", .show = SHOW_FOR_SCRIPTS},
    [TEXT] = {"text", .show = SHOW_FOR_SCRIPTS},
    [SCHEME] = {"scheme", .show = SHOW_FOR_SCRIPTS},
    [COLUMN] = {"column", .show = SHOW_FOR_SCRIPTS},
    [TYPE] = {"type", .show = SHOW_FOR_SCRIPTS},
    [SHARE] = {"share", .show = SHOW_FOR_SCRIPTS},
    [EXAMPLE] = {"example", .show = SHOW_FOR_SCRIPTS},
    [SIZE_IS] = {"size_is", .show = SHOW_FOR_SCRIPTS},
};

typedef struct {
    Datum at[PLACE_COUNT];
} Line;

static Line line_of(const char *kind, const char *name, const char *details)
{
    Line line;
    for (LinePlace place = 0; place < PLACE_COUNT; place++)
        line.at[place] = (Datum){.type = DATUM_ABSENT};
    line.at[KIND] = datum_text(kind);
    line.at[SHOWN_NAME] = datum_text(name);
    line.at[SHOWN_TYPE] = line.at[SHOWN_SHARE] = datum_text("");
    line.at[SHOWN_DETAILS] = datum_text(details);
    return line;
}

static void append_count(GString *out, double count, const char *one, const char *many)
{
    g_string_append_printf(out, "%s %s", format_count(count).text, plural(count, one, many));
}

/* The context has its regions, and a sample unless no rows were read. */
static gboolean describe_table(const Context *context, gboolean enabled, Size size, Sink *sink,
                               GError **error)
{
    guint regions = context->regions->items->len;
    guint sampled = context->sample ? context->sample->rows->rows->len : 0;
    g_autoptr(GString) details = g_string_new(enabled ? "" : "disabled, ");
    const char *writer = context->scheme ? context->scheme->writer : NULL;
    if (writer)
        g_string_append_printf(details, "written by %s, ", writer);
    append_count(details, regions, "region, ", "regions, ");
    if (size.bytes >= 0)
        g_string_append_printf(details, "%s, ", size_format(size).text);
    append_count(details, sampled, "row sampled", "rows sampled");
    Line line = line_of("table", context->table, details->str);
    line.at[TABLE] = datum_text(context->table);
    line.at[REGIONS] = datum_number(regions);
    line.at[SIZE] = size.bytes < 0 ? DATUM_NONE : datum_number(size.bytes);
    line.at[SIZE_IS] = datum_text(size_precision(size));
    line.at[ENABLED] = datum_bool(enabled);
    line.at[SAMPLED] = datum_number(sampled);
    line.at[WRITER] = datum_text(writer);
    return sink_row(sink, line.at, error);
}

static void append_ttl(GString *out, gint32 ttl)
{
    static const gint32 day = 86400;
    gint32 days = ttl / day;
    g_string_append(out, ttl == FAMILY_TTL_FOREVER ? ", no TTL" : ", TTL ");
    if (ttl % day == 0)
        append_count(out, days, "day", "days");
    else if (ttl != FAMILY_TTL_FOREVER)
        append_count(out, ttl, "s", "s");
}

static void append_setting(GString *out, const char *name, const char *value)
{
    if (value && !g_str_equal(value, "NONE"))
        g_string_append_printf(out, ", %s %s", name, value);
}

static gboolean describe_family(const Family *family, Sink *sink, GError **error)
{
    g_autoptr(GString) details = g_string_new(NULL);
    append_count(details, family->versions, "version", "versions");
    append_ttl(details, family->ttl);
    append_setting(details, "compression", family->compression);
    append_setting(details, "bloom filter", family->bloom);
    append_setting(details, "encoding", family->encoding);
    Line line = line_of("family", family->name, details->str);
    line.at[FAMILY] = datum_text(family->name);
    line.at[VERSIONS] = datum_number(family->versions);
    line.at[TTL] = datum_number(family->ttl);
    line.at[COMPRESSION] = datum_text(family->compression);
    line.at[BLOOM] = datum_text(family->bloom);
    line.at[ENCODING] = datum_text(family->encoding);
    return sink_row(sink, line.at, error);
}

typedef struct {
    const char *text;   /* the template */
    const char *scheme; /* the name of the scheme that has it; NULL if it is a guess */
    const char *salt;   /* how a guessed salt is made, or NULL */
    Bytes example;
} KeyLayout;

static gboolean describe_key(const KeyLayout *layout, Sink *sink, GError **error)
{
    g_autofree char *text = escape(bytes_of(layout->text), ESCAPE_MESSAGE);
    g_autofree char *scheme =
        layout->scheme ? escape(bytes_of(layout->scheme), ESCAPE_VALUE) : NULL;
    g_autofree char *details = g_strjoin(", where the salt is ", text, layout->salt, NULL);
    Line line = line_of("key", scheme ? scheme : "(a guess)", details);
    line.at[TEXT] = datum_text(text);
    line.at[SCHEME] = datum_text(scheme);
    line.at[EXAMPLE] = datum_key(layout->example);
    return sink_row(sink, line.at, error);
}

static gboolean describe_column(const FoundColumn *column, CellReader *types, Sink *sink,
                                GError **error)
{
    const TypeChoice *choice = cell_reader_choice(types, column->example.column);
    g_autofree char *type = cell_type_name(choice ? choice->type : column->type);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) example = g_string_new(NULL);
    column_pattern_append(name, column->pattern);
    Typed typed = cell_reader_read_again(types, &column->example);
    if (typed.kind == TYPED_BYTES || typed.kind == TYPED_MISFIT)
        typed.text = bytes_head(typed.text, 2 * (gsize)EXAMPLE_BYTES);
    typed_append_text(example, &typed);
    Formatted share = format_share(column->share);

    Line line = line_of("column", name->str, NULL);
    line.at[SHOWN_DETAILS] = datum_excerpt(&typed, SHOWN_BYTES);
    line.at[SHOWN_TYPE] = line.at[TYPE] = datum_text(type);
    line.at[SHOWN_SHARE] = datum_text(share.text);
    line.at[COLUMN] = datum_text(name->str);
    line.at[SHARE] = datum_real(column->share, 3);
    line.at[EXAMPLE] = example->len > EXAMPLE_BYTES ? datum_excerpt(&typed, EXAMPLE_BYTES)
                                                    : datum_cell(BYTES_NONE, &column->example);
    return sink_row(sink, line.at, error);
}

/* It is no failure if no scheme fits. */
static gboolean find_scheme(Context *context, Sink *sink, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (context_need_fit(context, sink, &failure) || !error_is(failure, ERROR_MISFIT))
        return call_succeeded(&failure, error);
    if (context->request->scheme.names.last)
        sink_finding(sink, FINDING_WARN, "scheme-misfit", "%s", failure->message);
    g_clear_pointer(&context->scheme, scheme_unref);
    return TRUE;
}

/* A sampled key that the scheme explains, or else any. The search starts in the middle. */
static Bytes example_key(const GArray *keys, const Scheme *scheme)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    for (guint i = 0; i < keys->len; i++) {
        Bytes key = g_array_index(keys, TimedKey, (keys->len / 2 + i) % keys->len).key;
        Decoded decoded = {0};
        g_string_chunk_clear(arena);
        if (decode_key(scheme, key, arena, &decoded) && decoded.check != SALT_WRONG)
            return key;
    }
    return g_array_index(keys, TimedKey, keys->len / 2).key;
}

static gboolean add_known_keys(const Context *context, Sink *sink, GError **error)
{
    const WeightedKeys *sample = context->sample->keys;
    g_autofree char *misfits = weighted_keys_explain_misfits(sample, context->scheme);
    if (misfits && context->fit.verdict == FIT_ALL)
        sink_finding(sink, FINDING_WARN, "stray-keys", "%s", misfits);
    for (const Scheme *scheme = context->scheme; scheme; scheme = scheme->next) {
        const KeyLayout layout = {.text = scheme->key_text,
                                  .scheme = scheme->name,
                                  .example = example_key(sample->keys, scheme)};
        if (!describe_key(&layout, sink, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_guessed_key(const Context *context, Sink *sink, GError **error)
{
    g_auto(Guess) guess = {0};
    if (!guess_scheme(context, &guess, error))
        return FALSE;
    const Detection *best = &g_array_index(guess.found.detections, Detection, 0);
    if (best->share < 1 && (guess.found.other_keys || guess.found.detections->len > 1))
        sink_finding(sink, FINDING_WARN, "partial-guess",
                     "the guessed key explains only %s of the sampled keys, so it may miss rows; "
                     "`detect` looks for the schemes of the others",
                     format_share(best->share).text);
    const KeyLayout layout = {.text = guess.scheme->key_text,
                              .salt = best->salt,
                              .example = example_key(context->sample->keys->keys, guess.scheme)};
    return describe_key(&layout, sink, error);
}

static gboolean add_columns(const Context *context, CellReader *types, Sink *sink, GError **error)
{
    const GArray *columns = context->sample->columns;
    columns_add_choices(columns, types->choices);
    for (guint i = 0; i < columns->len; i++)
        if (!describe_column(&g_array_index(columns, FoundColumn, i), types, sink, error))
            return FALSE;
    return TRUE;
}

static void say_why_no_rows(const Context *context, const TableInfo *info, Sink *sink)
{
    if (!info->enabled)
        sink_finding(sink, FINDING_NOTE, "disabled",
                     "%s is disabled, so its keys and columns cannot be read", context->table);
    else if (context->sample && context->sample->has_expired)
        sink_finding(sink, FINDING_NOTE, "expired",
                     "every sampled row of %s has expired, and Phoenix hides it; `scan` shows what "
                     "is stored",
                     context->table);
    else if (context->sample && context->sample->problem)
        sink_finding(sink, FINDING_NOTE, "no-rows", "the part of %s that could be read has no rows",
                     context->table);
    else if (context->sample)
        sink_finding(sink, FINDING_NOTE, "empty-table", "%s has no rows", context->table);
    else
        sink_finding(sink, FINDING_NOTE, "no-rows",
                     "%s holds no rows, so it has no keys or columns", context->source->label);
}

static Size read_size(Context *context, Sink *sink)
{
    g_autofree Sizes *sizes = region_sizes_read(context, sink);
    Size total = {0};
    for (guint i = 0; i < context->regions->items->len; i++)
        total = size_sum(total, sizes_whole(&sizes[i]));
    return total;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    if (!context_need_table(context, error))
        return FALSE;
    g_autoptr(TableInfo) info = source_describe_even_if_disabled(context->source, context->table,
                                                                 context->cancellable, error);
    if (!info || !context_need_regions(context, error))
        return FALSE;
    /* The watch finds the size while the rows are read. */
    if (info->enabled)
        context_need_watch(context, NULL);
    if (info->enabled && context->source->reader &&
        !context_need_whole_sample(context, sink, error))
        return FALSE;
    gboolean has_rows = context->sample && context->sample->rows->rows->len;
    if (has_rows && !find_scheme(context, sink, error))
        return FALSE;
    g_autoptr(GArray) no_keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    if (!has_rows && !context->scheme && context->source->reader)
        context->scheme = from_writer(context, no_keys, sink);
    gboolean fits = context->scheme != NULL;
    g_autoptr(CellReader) types = cell_reader_new();
    if (has_rows && !column_types_complete(types, context, sink, error))
        return FALSE;
    Size size = info->enabled ? read_size(context, sink) : SIZE_UNKNOWN;

    sink_begin(sink, &(Heading){.columns = COLUMNS, .types = types});
    if (!describe_table(context, info->enabled, size, sink, error))
        return FALSE;
    if (info->families->len == 0 && source_service(context->source))
        sink_finding(sink, FINDING_NOTE, "no-families",
                     "the families' settings are unknown. The master must answer, you must have "
                     "the right to see them, and Thrift2 needs HBase 2.2 or later");
    for (guint i = 0; i < info->families->len; i++)
        if (!describe_family(&g_array_index(info->families, Family, i), sink, error))
            return FALSE;
    if (!has_rows) {
        say_why_no_rows(context, info, sink);
        return TRUE;
    }
    if (!(fits ? add_known_keys : add_guessed_key)(context, sink, error) ||
        !add_columns(context, types, sink, error))
        return FALSE;
    g_auto(OddTimestamps) odd = {0};
    for (guint i = 0; i < context->sample->rows->rows->len; i++)
        odd_timestamps_add(&odd, page_row(context->sample->rows, i));
    odd_timestamps_report(&odd, sink, sink_finding);
    if (!fits)
        sink_finding(sink, FINDING_NOTE, "guessed",
                     "the key and the types are guesses from the sampled rows. `detect --save` "
                     "remembers them");
    return TRUE;
}

const Job DESCRIBE_JOB = {
    .name = "describe",
    .group = GROUP_LOOK,
    .summary = "show a table's column families, row key and column types",
    .details = "It reads a sample of the rows, so it is safe on a large table.",
    .examples = {{"A table with binary keys and values", "-c demo:shop", NULL},
                 {"A table of call records", "-c demo -t calls", NULL}},
    .topics = TOPIC_SCHEME | TOPIC_METRICS,
    .columns = COLUMNS,
    .noun = "line",
    .run = run,
};
