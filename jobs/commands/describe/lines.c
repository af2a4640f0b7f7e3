#include "jobs/commands/describe/lines.h"

#include "base/escape.h"
#include "base/format.h"

enum {
    EXAMPLE_BYTES = 200, /* of an example's text; a longer one is cut */
    SHOWN_BYTES = 60,    /* the same for people */
};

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

const JobColumn DESCRIBE_COLUMNS[PLACE_COUNT + 1] = {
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

gboolean describe_table(const Context *context, gboolean enabled, Size size, Sink *sink,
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

gboolean describe_family(const Family *family, Sink *sink, GError **error)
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

gboolean describe_key(const KeyLayout *layout, Sink *sink, GError **error)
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

gboolean describe_column(const FoundColumn *column, CellReader *types, Sink *sink, GError **error)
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
