#include "keys/keyvalue.h"

#include "base/calendar.h"
#include "base/escape.h"
#include "base/format.h"

enum {
    LENGTHS = 4 + 4,           /* of the key and of the value */
    KEY_FIXED = 2 + 1 + 8 + 1, /* the lengths of the row and the family, the time and the type */
    TYPE_PUT = 4,
    SHOWN_BYTES = 200,
    NAME_CHARACTERS = 62, /* letters and digits */
};

/* The colon in a column's name is not stored. */
gsize keyvalue_size(Bytes key, Bytes column, gsize value_length)
{
    return LENGTHS + KEY_FIXED + key.length + MAX(column.length, 1) - 1 + value_length;
}

static KeyValuePart number_part(const char *name, guint64 number, gsize length, GStringChunk *arena)
{
    return (KeyValuePart){name, 0, length, bytes_of_number(arena, number, length),
                          g_string_chunk_insert(arena, format_whole(number).text)};
}

static KeyValuePart text_part(const char *name, Bytes bytes, EscapeStyle style, GStringChunk *arena)
{
    Bytes given = bytes.data ? bytes : BYTES_NONE;
    g_autoptr(GString) text = g_string_new(NULL);
    escape_append(text, bytes_head(given, SHOWN_BYTES), style);
    g_string_append(text, given.length > SHOWN_BYTES ? "..." : "");
    return (KeyValuePart){name, 0, bytes.length, given, g_string_chunk_insert(arena, text->str)};
}

void keyvalue_lay_out(Bytes key, const Cell *cell, KeyValuePart parts[KEYVALUE_PARTS],
                      GStringChunk *arena)
{
    Bytes family = cell_family(cell);
    g_autoptr(GString) time = g_string_new(NULL);
    calendar_append_instant(time, calendar_utc(), cell->timestamp);
    parts[0] = number_part("key length", keyvalue_size(key, cell->column, 0) - LENGTHS, 4, arena);
    parts[1] = number_part("value length", cell->value.length, 4, arena);
    parts[2] = number_part("row length", key.length, 2, arena);
    parts[3] = text_part("row", key, ESCAPE_KEY, arena);
    parts[4] = number_part("family length", family.length, 1, arena);
    parts[5] = text_part("family", family, ESCAPE_VALUE, arena);
    parts[6] =
        text_part("qualifier", bytes_skip(cell->column, family.length + 1), ESCAPE_VALUE, arena);
    parts[7] = number_part("timestamp", (guint64)cell->timestamp, 8, arena);
    parts[7].meaning = g_string_chunk_insert(arena, g_string_append(time, " UTC")->str);
    parts[8] = number_part("type", TYPE_PUT, 1, arena);
    parts[8].meaning = "Put";
    parts[9] = text_part("value", cell->value, ESCAPE_VALUE, arena);
    for (gsize i = 1; i < KEYVALUE_PARTS; i++)
        parts[i].offset = parts[i - 1].offset + parts[i - 1].length;
}

void keyvalue_add(KeyValueTotals *totals, Bytes key, const Cell *cell)
{
    gsize family = cell_family(cell).length;
    gsize qualifier = bytes_skip(cell->column, family + 1).length;
    gsize enough = qualifier;
    if (totals->cells < NAME_CHARACTERS)
        enough = 1;
    else if (totals->cells < (guint64)NAME_CHARACTERS * NAME_CHARACTERS)
        enough = 2;
    totals->cells++;
    totals->size += keyvalue_size(key, cell->column, cell->value.length);
    totals->keys += key.length;
    totals->values += cell->value.length;
    totals->spare += qualifier - MIN(qualifier, enough) + family - MIN(family, 1);
}

char *keyvalue_describe(const KeyValueTotals *totals)
{
    double size = (double)totals->size;
    return g_strdup_printf(
        "this row stores %s %s in %s bytes. Each cell repeats the row key, which takes %s of those "
        "bytes. The values take %s. The shortest names for families and qualifiers would save %s "
        "%s (%s)",
        format_count((double)totals->cells).text, plural((double)totals->cells, "cell", "cells"),
        format_count(size).text, format_share((double)totals->keys / size).text,
        format_share((double)totals->values / size).text, format_count((double)totals->spare).text,
        plural((double)totals->spare, "byte", "bytes"),
        format_share((double)totals->spare / size).text);
}
