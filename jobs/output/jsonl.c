/* One JSON object for each row. It is written directly, since a JSON library would round the
 * numbers inside a typed value. */
#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "base/escape.h"
#include "jobs/output/format.h"
#include "keys/calls/mask.h"
#include "keys/values/integers.h"
#include "keys/values/text.h"

enum {
    BUFFERED_BYTES = 64 << 10 /* a longer line is written in pieces */
};

typedef struct {
    const Grid *grid;
    FILE *stream;
    GString *line; /* not yet written to the stream */
    GString *text; /* where a string is put together */
    gboolean masked;
} Writer;

/* An object that has a member for each column of a row. */
typedef struct {
    const char *name;
    /* Appends the member's value. `column` is the row with only that column's versions. */
    void (*append)(const Writer *writer, const Row *column);
} CellMap;

static GString *begin_text(const Writer *writer)
{
    return g_string_truncate(writer->text, 0);
}

static void end_text(const Writer *writer)
{
    if (writer->masked)
        mask_text(writer->text->str);
    json_append_string(writer->line, bytes_of_string(writer->text));
}

static void append_value(const Writer *writer, const Typed *typed)
{
    if (writer->masked)
        mask_append_json(writer->line, typed);
    else
        json_append_typed(writer->line, typed);
}

static void append_name(const Writer *writer, const char *name, gboolean is_first)
{
    if (!is_first)
        g_string_append_c(writer->line, ',');
    json_append_string(writer->line, bytes_of(name));
    g_string_append_c(writer->line, ':');
}

static void append_tags(const Writer *writer, const Scheme *scheme, const Value *value)
{
    Bytes tags = value ? value->first : BYTES_NONE;
    append_name(writer, scheme->fields[scheme->series.tags_field].name, FALSE);
    g_string_append(writer->line, value ? "{" : "null");
    for (Tag tag; tags_take(&tags, scheme->series.tags, &tag);) {
        id_names_append(scheme->names, NAME_OF_TAG, tag.tag, begin_text(writer));
        end_text(writer);
        g_string_append_c(writer->line, ':');
        id_names_append(scheme->names, NAME_OF_TAG_VALUE, tag.value, begin_text(writer));
        end_text(writer);
        g_string_append(writer->line, tags.length ? "," : "");
    }
    g_string_append(writer->line, value ? "}" : "");
}

/* Tags are an object of their own, after the fields. */
static void append_fields(const Writer *writer, const Scheme *scheme, const Record *record)
{
    g_string_append_c(writer->line, '{');
    for (int i = 0; i < scheme->field_count; i++) {
        const Value *value = record_get(record, i);
        if (i == scheme->series.tags_field)
            continue;
        append_name(writer, scheme->fields[i].name, i == (scheme->series.tags_field == 0));
        if (!value) {
            g_string_append(writer->line, "null");
        } else if (scheme->fields[i].type == FIELD_INT && !writer->masked) {
            integer_append(writer->line, value->low);
        } else {
            Typed typed = typed_of_field(scheme, i, value, writer->text);
            if (typed.kind == TYPED_NUMBER && value->type == VALUE_NUMBER && !value_is_exact(value))
                typed.kind = TYPED_TEXT;
            append_value(writer, &typed);
        }
    }
    g_string_append_c(writer->line, '}');
    if (scheme->series.tags_field >= 0)
        append_tags(writer, scheme, record_get(record, scheme->series.tags_field));
}

static void append_range(GString *line, const Datum *datum)
{
    g_string_append_c(line, '[');
    for (gint64 number = datum->number; number <= datum->last; number++)
        integer_append(g_string_append(line, number > datum->number ? "," : ""), number);
    g_string_append_c(line, ']');
}

static void append_real(GString *line, double real)
{
    gsize start = line->len;
    g_string_append_printf(line, "%.15g", real);
    g_string_append(line, strpbrk(line->str + start, ".e") ? "" : ".0");
}

/* A small binary number is valid UTF-8 too, so a cell with no type is text only if it reads as
 * text. */
static void append_read(const Writer *writer, const Cell *cell, Typed typed)
{
    if (typed.kind == TYPED_BYTES && !text_is_readable(cell->value) &&
        !cell_reader_choice(writer->grid->heading.types, cell->column))
        typed.kind = TYPED_BINARY;
    append_value(writer, &typed);
}

static void append_cell(const Writer *writer, Bytes key, const Cell *cell)
{
    append_read(writer, cell, cell_reader_read(writer->grid->heading.types, key, cell));
}

static void append_column_names(const Writer *writer, const Row *row)
{
    g_string_append_c(writer->line, '[');
    for (guint i = 0; i < row->cell_count; i++) {
        g_string_append(writer->line, i ? "," : "");
        escape_append(begin_text(writer), row->cells[i].column, ESCAPE_VALUE);
        end_text(writer);
    }
    g_string_append_c(writer->line, ']');
}

static void append_datum(const Writer *writer, const Datum *datum)
{
    switch (datum->type) {
    case DATUM_NULL:
        g_string_append(writer->line, "null");
        break;
    case DATUM_BOOL:
    case DATUM_NUMBER:
    case DATUM_INSTANT:
        grid_append_datum(writer->line, datum);
        break;
    case DATUM_REAL:
        append_real(writer->line, datum->real);
        break;
    case DATUM_RANGE:
        append_range(writer->line, datum);
        break;
    case DATUM_FIELDS:
        append_fields(writer, datum->scheme ? datum->scheme : writer->grid->heading.scheme,
                      datum->record);
        break;
    case DATUM_CELL:
        append_cell(writer, datum->bytes, datum->cell);
        break;
    case DATUM_COLUMNS:
        append_column_names(writer, datum->row);
        break;
    case DATUM_EXCERPT:
        grid_append_excerpt(writer->grid, begin_text(writer), datum);
        end_text(writer);
        break;
    default:
        grid_append_datum(begin_text(writer), datum);
        end_text(writer);
    }
}

static void append_bytes(const Writer *writer, const Row *column)
{
    escape_append(begin_text(writer), column->cells->value, ESCAPE_VALUE);
    end_text(writer);
}

static void append_typed(const Writer *writer, const Row *column)
{
    append_cell(writer, column->key, column->cells);
}

static void append_timestamp(const Writer *writer, const Row *column)
{
    integer_append(writer->line, column->cells->timestamp);
}

static void append_versions(const Writer *writer, const Row *column)
{
    CellReader *types = writer->grid->heading.types;
    for (guint i = 0; i < column->cell_count; i++) {
        const Cell *cell = &column->cells[i];
        g_string_append(writer->line, i ? ",{\"timestamp\":" : "[{\"timestamp\":");
        integer_append(writer->line, cell->timestamp);
        append_name(writer, "value", FALSE);
        append_bytes(writer, &(Row){.cells = cell});
        if (writer->grid->heading.raw) {
            append_name(writer, "type", FALSE);
            json_append_string(writer->line, bytes_of(cell_kind_name(cell->kind)));
        }
        if (types) {
            /* The newest was read for `values`. */
            Typed typed = i ? cell_reader_read(types, column->key, cell)
                            : cell_reader_read_again(types, cell);
            append_name(writer, "typed", FALSE);
            append_read(writer, cell, typed);
        }
        g_string_append_c(writer->line, '}');
    }
    g_string_append_c(writer->line, ']');
}

static const CellMap CELL_MAPS[] = {
    {"cells", append_bytes},
    {"values", append_typed},
    {"timestamps", append_timestamp},
    {"versions", append_versions},
};
G_STATIC_ASSERT(G_N_ELEMENTS(CELL_MAPS) <= OUTPUT_MAX_MAPS);

static void write_line(const Writer *writer)
{
    (void)fwrite_unlocked(writer->line->str, 1, writer->line->len, writer->stream);
    g_string_truncate(writer->line, 0);
}

/* The cell at `index`, with the older versions that follow it. */
static Row column_at(const Row *row, guint index)
{
    Row column = {.key = row->key, .cells = &row->cells[index], .cell_count = 1};
    while (index + column.cell_count < row->cell_count &&
           bytes_equal(column.cells[column.cell_count].column, column.cells->column))
        column.cell_count++;
    return column;
}

/* `before` is the number of cells in the row's earlier parts. */
static void append_members(const Writer *writer, const CellMap *map, const Row *row, guint64 before)
{
    g_autoptr(GHashTable) names =
        writer->masked ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) : NULL;
    for (guint i = 0; i < row->cell_count;) {
        Row column = column_at(row, i);
        escape_append(begin_text(writer), column.cells->column, ESCAPE_VALUE);
        /* Two names that differ only in hidden digits must still differ. */
        if (writer->masked && mask_text(writer->text->str) &&
            (before || !g_hash_table_add(names, g_strdup(writer->text->str))))
            g_string_append_printf(writer->text, " (%" G_GUINT64_FORMAT ")", before + i + 1);
        append_name(writer, writer->text->str, before + i == 0);
        map->append(writer, &column);
        if (writer->line->len > BUFFERED_BYTES)
            write_line(writer);
        i += column.cell_count;
    }
}

/* The file has no name, so it is gone when it is closed. NULL, with errno set, on failure. */
static FILE *open_temporary(void)
{
    g_autofree char *path = NULL;
    int descriptor = g_file_open_tmp("rowscope-XXXXXX", &path, NULL);
    if (descriptor < 0)
        return NULL;
    g_unlink(path);
    return fdopen(descriptor, "w+");
}

/* The parts of a wide row make one line. Every map but the first is kept in a file until the last
 * part comes, so that the row need not fit in memory. */
static void hold_members(Output *output, guint map, const Writer *writer, const Row *row)
{
    write_line(writer);
    if (!output->held_maps[map])
        output->held_maps[map] = open_temporary();
    Writer holder = *writer;
    holder.stream = output->held_maps[map];
    if (holder.stream) {
        append_members(&holder, &CELL_MAPS[map], row, output->cells_before);
        write_line(&holder);
    }
    if (!holder.stream || fflush(holder.stream) != 0 || ferror(holder.stream))
        output->failure = errno ? errno : EIO;
}

static void release_members(Output *output, guint map, const Writer *writer)
{
    FILE *file = g_steal_pointer(&output->held_maps[map]);
    char buffer[BUFSIZ];
    write_line(writer);
    if (fseek(file, 0, SEEK_SET) != 0)
        output->failure = errno;
    while (!feof(file) && !ferror(file))
        (void)fwrite(buffer, 1, fread(buffer, 1, sizeof buffer, file), output->stream);
    if (ferror(file))
        output->failure = EIO;
    (void)fclose(file);
}

/* The first map has been opened. */
static void append_cells(Output *output, const Writer *writer, const Row *row)
{
    const Heading *heading = &writer->grid->heading;
    const gboolean is_wanted[G_N_ELEMENTS(CELL_MAPS)] = {TRUE, heading->types != NULL,
                                                         heading->timestamps, heading->versions};
    append_members(writer, CELL_MAPS, row, output->cells_before);
    for (guint i = 1; i < G_N_ELEMENTS(CELL_MAPS); i++) {
        if (!is_wanted[i])
            continue;
        if (row->continues) {
            hold_members(output, i, writer, row);
            continue;
        }
        g_string_append_c(writer->line, '}');
        append_name(writer, CELL_MAPS[i].name, FALSE);
        g_string_append_c(writer->line, '{');
        if (output->held_maps[i])
            release_members(output, i, writer);
        append_members(writer, &CELL_MAPS[i], row, output->cells_before);
    }
    g_string_append(writer->line, row->continues ? "" : "}}\n");
    output->cells_before = row->continues ? output->cells_before + row->cell_count : 0;
}

/* Opens the object, and appends its members. Of a row's cells, it only opens their first map. */
static void append_columns(const Writer *writer, const Datum *data)
{
    gboolean is_first = TRUE;
    g_string_append_c(writer->line, '{');
    for (const JobColumn *column = writer->grid->heading.columns; column->name; column++, data++) {
        if (column->show == SHOW_FOR_PEOPLE || column->show == SHOW_IN_CSV ||
            data->type == DATUM_ABSENT)
            continue;
        append_name(writer, column->name, is_first);
        is_first = FALSE;
        if (data->type == DATUM_CELLS)
            g_string_append_c(writer->line, '{');
        else
            append_datum(writer, data);
    }
}

/* A job that gives a row's cells has them in its last column. */
static void write_row(Output *output, const Datum *data)
{
    const Heading *heading = &output->grid->heading;
    GString *line = output->line;
    g_autoptr(GString) text = g_string_sized_new(64);
    Writer writer = {output->grid, output->stream, line, text, output->grid->request->shared.mask};
    guint last = 0;
    while (heading->columns[last + 1].name)
        last++;
    const Row *row = data[last].type == DATUM_CELLS ? data[last].row : NULL;
    if (!row || !row->continued)
        append_columns(&writer, data);
    if (row)
        append_cells(output, &writer, row);
    else
        g_string_append(line, "}\n");
    write_line(&writer);
}

static void end(Output *output, gboolean complete)
{
    for (guint i = 0; !complete && i < G_N_ELEMENTS(CELL_MAPS); i++)
        if (output->held_maps[i])
            (void)fclose(g_steal_pointer(&output->held_maps[i]));
}

const Format JSONL_FORMAT = {GRID_CSV, write_row, end};
