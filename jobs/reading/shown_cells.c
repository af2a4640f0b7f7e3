#include "jobs/reading/shown_cells.h"

#include <string.h>

#include "base/format.h"
#include "jobs/schemes/table_sample.h"

void shown_cells_clear(ShownCells *cells)
{
    g_clear_pointer(&cells->reader, cell_reader_free);
    g_clear_pointer(&cells->cell_columns, cell_columns_free);
}

gboolean shown_cells_read_options(ShownCells *cells, const Request *request, GError **error)
{
    cells->reader = column_types_from_options(request, error);
    return cells->reader != NULL;
}

gboolean column_is_family(Bytes name)
{
    return !memchr(name.data, ':', name.length);
}

gboolean columns_name_family(const GArray *named)
{
    for (guint i = 0; i < named->len; i++)
        if (column_is_family(g_array_index(named, Bytes, i)))
            return TRUE;
    return FALSE;
}

/* Whether the job reads the whole family of this cell. */
static gboolean reads_family(const GArray *named, const Cell *cell)
{
    for (guint i = 0; named && i < named->len; i++)
        if (bytes_equal(g_array_index(named, Bytes, i), cell_family(cell)))
            return TRUE;
    return !named;
}

/* A column that a field is read from is on the line already. */
static void add_unless_field(CellColumns *cell_columns, ColumnPattern pattern, Bytes example,
                             CellType type)
{
    if (!cell_columns->scheme || !scheme_shows_column(cell_columns->scheme, example, type))
        cell_columns_add(cell_columns, pattern);
}

static void add_named(CellColumns *cell_columns, const GArray *named)
{
    for (guint i = 0; i < named->len; i++) {
        Bytes name = g_array_index(named, Bytes, i);
        if (!column_is_family(name))
            add_unless_field(cell_columns, (ColumnPattern){name, FALSE}, name,
                             (CellType){TEXT_TYPE, NULL});
    }
}

/* A type that the scheme or the user chose overrules the one that the sample suggests. */
static void add_sampled(const ShownCells *cells, const RowSample *sample)
{
    for (guint i = 0; i < sample->columns->len; i++) {
        const FoundColumn *column = &g_array_index(sample->columns, FoundColumn, i);
        Bytes name = column->example.column;
        const TypeChoice *choice = type_choices_find(cells->reader->choices, name);
        if (reads_family(cells->named, &column->example))
            add_unless_field(cells->cell_columns, column->pattern, name,
                             choice ? choice->type : column->type);
    }
}

static void add_chosen(CellColumns *cell_columns, const TypeChoices *choices, ChosenBy by)
{
    for (guint i = 0; i < choices->items->len; i++) {
        const TypeChoice *choice = choices->items->pdata[i];
        if (choice->by == by &&
            (by == CHOSEN_BY_USER ||
             !scheme_shows_pattern(cell_columns->scheme, choice->pattern, choice->type)))
            cell_columns_add(cell_columns, choice->pattern);
    }
}

/* Beside a scheme's fields stand the columns that have a type. If the scheme says nothing about
 * cells, one last column holds all the others. */
static void add_beside_fields(const ShownCells *cells, const Context *context)
{
    CellColumns *cell_columns = cells->cell_columns;
    gboolean is_sampled = cells->wide || column_types_are_guessed(context->request);
    if (!cells->named)
        add_chosen(cell_columns, cells->reader->choices, CHOSEN_BY_SCHEME);
    if (is_sampled)
        add_sampled(cells, context->sample);
    gboolean says_nothing = !cell_columns->scheme->columns->len &&
                            !cell_columns->scheme->series.family && !cell_columns->columns->len;
    add_chosen(cell_columns, cells->reader->choices, CHOSEN_BY_USER);
    if (!is_sampled && (says_nothing || (cells->named && columns_name_family(cells->named))))
        cell_columns_add(cell_columns, (ColumnPattern){BYTES_NONE, TRUE});
}

static gboolean has_line_per_row(const ShownCells *cells, const Heading *heading)
{
    gboolean names_columns = cells->named && !columns_name_family(cells->named);
    if (heading->keys_only || heading->versions)
        return FALSE;
    if (heading->scheme && heading->timestamps)
        return FALSE;
    return cells->wide || names_columns || heading->scheme;
}

gboolean shown_cells_begin(ShownCells *cells, Context *context, Heading heading, Sink *sink,
                           GError **error)
{
    if (!column_types_complete(cells->reader, context, sink, error) ||
        (cells->wide && !context_need_rows(context, SAMPLE_FOR_TYPES, sink, error)))
        return FALSE;
    if (has_line_per_row(cells, &heading)) {
        cells->cell_columns = cell_columns_new(heading.scheme);
        if (cells->named)
            add_named(cells->cell_columns, cells->named);
        if (heading.scheme)
            add_beside_fields(cells, context);
        else if (cells->wide)
            add_sampled(cells, context->sample);
    }
    heading.types = column_types_are_wanted(cells->reader, context->request) ? cells->reader : NULL;
    heading.cell_columns = cells->cell_columns;
    sink_begin(sink, &heading);
    return TRUE;
}

static void report_left_out(const ShownCells *cells, Sink *sink)
{
    const CellColumns *cell_columns = cells->cell_columns;
    double count = (double)cell_columns->left_out;
    g_autofree char *names = g_strjoinv(", ", cells->cell_columns->left_out_names);
    g_autofree char *fact = g_strdup_printf(
        "%s %s not shown: %s%s", format_count(count).text, plural(count, "cell is", "cells are"),
        names, cell_columns->has_more_names ? " and other columns" : "");
    const char *advice = "The scheme has no such column, or cannot read its value; --as "
                         "COLUMN=text shows one column, and -f jsonl shows all";
    if (cells->wide)
        advice = "The sampled rows had no such column; add -f jsonl, or leave out --wide";
    sink_finding(sink, sink->opens_rows ? FINDING_NOTE : FINDING_REJECTED, "cells-left-out",
                 "%s. %s", fact, advice);
}

void shown_cells_report(const ShownCells *cells, Sink *sink)
{
    column_types_report(cells->reader, sink);
    if (cells->cell_columns && cells->cell_columns->left_out)
        report_left_out(cells, sink);
}
