#include "keys/values/cell_reader.h"

#include "base/escape.h"
#include "base/format.h"

enum {
    SHOWN_BYTES = 120 /* of a key or a column in a message */
};

CellReader *cell_reader_new(void)
{
    CellReader *reader = g_new(CellReader, 1);
    *reader = (CellReader){.choices = type_choices_new(),
                           .zone = g_time_zone_new_utc(),
                           .unmatched = g_array_new(FALSE, FALSE, sizeof(ColumnPattern)),
                           .store = g_string_new(NULL)};
    return reader;
}

void cell_reader_free(CellReader *reader)
{
    type_choices_free(reader->choices);
    g_time_zone_unref(reader->zone);
    g_array_unref(reader->unmatched);
    g_free(reader->chosen.first);
    g_free(reader->guessed.first);
    g_string_free(reader->store, TRUE);
    g_free(reader);
}

const TypeChoice *cell_reader_choice(const CellReader *reader, Bytes column)
{
    return reader ? type_choices_find(reader->choices, column) : NULL;
}

static Typed read_as(CellReader *reader, const TypeChoice *choice, const Cell *cell)
{
    if (!choice)
        return (Typed){TYPED_UNTYPED, cell->value, FALSE};
    return typed_read(cell, choice->type, choice->is_guess, reader->zone, reader->store);
}

static void count_misfit(Misfits *misfits, Bytes key, const Cell *cell, CellType type)
{
    if (misfits->count++)
        return;
    g_autofree char *row = escape(bytes_head(key, SHOWN_BYTES), ESCAPE_KEY);
    g_autofree char *column = escape(bytes_head(cell->column, SHOWN_BYTES), ESCAPE_VALUE);
    g_autofree char *name = cell_type_name(type);
    g_autofree char *stored = cell_type_stored(type);
    double length = (double)cell->value.length;
    misfits->first =
        g_strdup_printf("%s in row '%s' has %s %s and is not of type %s (%s)", column, row,
                        format_count(length).text, plural(length, "byte", "bytes"), name, stored);
}

Typed cell_reader_read(CellReader *reader, Bytes key, const Cell *cell)
{
    /* A delete marker has no value. */
    const TypeChoice *choice =
        cell->kind == CELL_PUT ? cell_reader_choice(reader, cell->column) : NULL;
    if (!choice)
        return (Typed){TYPED_UNTYPED, cell->value, FALSE};
    Typed typed = read_as(reader, choice, cell);
    for (guint i = reader->unmatched->len; i-- > 0;)
        if (column_pattern_matches(g_array_index(reader->unmatched, ColumnPattern, i),
                                   cell->column))
            g_array_remove_index(reader->unmatched, i);
    if (typed.kind == TYPED_MISFIT)
        count_misfit(&reader->chosen, key, cell, choice->type);
    else if (typed.kind == TYPED_BINARY)
        count_misfit(&reader->guessed, key, cell, choice->type);
    return typed;
}

Typed cell_reader_read_again(CellReader *reader, const Cell *cell)
{
    return read_as(reader, cell->kind == CELL_PUT ? cell_reader_choice(reader, cell->column) : NULL,
                   cell);
}
