#include "jobs/input/exported_row.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"
#include "jobs/core/sink.h"

static gboolean read_bytes(const char *text, GStringChunk *arena, Bytes *bytes, GError **error)
{
    return text ? escape_parse(arena, text, bytes, error)
                : user_fail(error, "a member of its cells is not a string");
}

gboolean exported_row_read(const json_t *object, GStringChunk *arena, GArray *cells, Row *row,
                           GError **error)
{
    const char *key = json_string_value(json_object_get(object, "key"));
    *row = (Row){0};
    g_array_set_size(cells, 0);
    if (!key || !json_is_object(json_object_get(object, "fields")))
        return TRUE;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(object, "cells"), name, value)
    {
        Cell cell = {0};
        if (!read_bytes(name, arena, &cell.column, error) ||
            !read_bytes(json_string_value(value), arena, &cell.value, error))
            return FALSE;
        g_array_append_val(cells, cell);
    }
    *row = (Row){.cells = (const Cell *)cells->data, .cell_count = cells->len};
    return cells->len == 0 || read_bytes(key, arena, &row->key, error);
}

static gboolean decode_field(const Row *row, const Scheme *scheme, int field, GStringChunk *arena,
                             Value *value)
{
    Decoded decoded = {0};
    if (row->cell_count)
        decode_row(scheme, row, &(Record){0}, arena, &decoded);
    *value = decoded.record.values[field];
    return record_get(&decoded.record, field) != NULL;
}

gboolean exported_row_value(const Row *row, const Scheme *scheme, int field, const json_t *member,
                            GStringChunk *arena, Value *value)
{
    if (!scheme->fields[field].format || !decode_field(row, scheme, field, arena, value))
        return FALSE;
    g_autoptr(GString) store = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Typed typed = typed_of_field(scheme, field, value, store);
    typed_append_json(text, &typed, NULL);
    json_auto_t *printed = json_loadb(text->str, text->len, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    return json_equal(printed, member);
}

static gboolean contains(Bytes bytes, Bytes part)
{
    return bytes.length && memmem(bytes.data, bytes.length, part.data, part.length);
}

static gboolean row_has_text(const Row *row, const Scheme *scheme, int field, Bytes text,
                             GStringChunk *arena)
{
    Value stored;
    if (!scheme->fields[field].format && decode_field(row, scheme, field, arena, &stored))
        return bytes_equal(stored.first, text);
    /* The row may be of another scheme. */
    gboolean found = contains(row->key, text);
    for (guint i = 0; i < row->cell_count; i++)
        found |= contains(row->cells[i].column, text) || contains(row->cells[i].value, text);
    return found;
}

/* Whether some bytes are printed as this text. */
static gboolean may_be_escaped(Bytes text, GStringChunk *arena)
{
    Bytes bytes;
    g_autofree char *printed =
        escape_parse(arena, text.data, &bytes, NULL) ? escape(bytes, ESCAPE_VALUE) : NULL;
    return printed && bytes_equal(bytes_of(printed), text);
}

Bytes exported_row_escape_text(const Row *row, const Scheme *scheme, int field, Bytes text,
                               GStringChunk *arena)
{
    if (strcspn(text.data, "\\") == text.length ||
        (may_be_escaped(text, arena) && !row_has_text(row, scheme, field, text, arena)))
        return text;
    g_autofree char *escaped = escape(text, ESCAPE_VALUE);
    return bytes_copy(arena, bytes_of(escaped));
}
