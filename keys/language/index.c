#include "keys/language/index.h"

#include "base/escape.h"

const Index *index_declared(const Scheme *scheme, int field)
{
    for (guint i = 0; i < scheme->indexes->len; i++)
        if (g_array_index(scheme->indexes, Index, i).field == field)
            return &g_array_index(scheme->indexes, Index, i);
    return NULL;
}

Index index_by_convention(const Scheme *scheme, int field)
{
    return (Index){.field = field, .family = "i", .holds = ~scheme->key->fields & ~(1U << field)};
}

Index index_on(const Scheme *scheme, int field)
{
    const Index *declared = index_declared(scheme, field);
    return declared ? *declared : index_by_convention(scheme, field);
}

char *index_table(const Scheme *scheme, const Index *index, const char *main_table)
{
    return index->table ? g_strdup(index->table)
                        : g_strconcat(main_table, "_by_", scheme->fields[index->field].name, NULL);
}

Bytes index_key(const Scheme *scheme, const Index *index, const Value *value, GStringChunk *arena)
{
    g_autoptr(GString) key = g_string_new(NULL);
    if (!index->bare)
        g_string_printf(key, "%s_", scheme->fields[index->field].name);
    if (value->type == VALUE_TEXT)
        bytes_append(key, value->first);
    else
        value_append(key, value);
    return bytes_copy(arena, bytes_of_string(key));
}

Cell index_cell(const Scheme *scheme, const Index *index, Bytes main_key, const Record *record,
                GStringChunk *arena)
{
    g_autoptr(GString) column = g_string_append_c(g_string_new(index->family), ':');
    g_autoptr(GString) held = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    bytes_append(column, main_key);
    for (int i = 0; i < scheme->field_count; i++) {
        const Value *value = index->holds & 1U << i ? record_get(record, i) : NULL;
        if (!value)
            continue;
        if (value->type == VALUE_TEXT)
            escape_append(g_string_truncate(text, 0), value->first, ESCAPE_VALUE);
        else
            g_string_printf(text, "%" G_GINT64_FORMAT, value->low);
        g_string_replace(text, ";", "\\x3B", 0);
        g_string_append_printf(held, "%s%s=%s", held->len ? ";" : "", scheme->fields[i].name,
                               text->str);
    }
    return (Cell){bytes_copy(arena, bytes_of_string(column)),
                  bytes_copy(arena, bytes_of_string(held)), 0, CELL_PUT};
}

void index_read_value(const Scheme *scheme, Bytes value, Record *record, GStringChunk *arena)
{
    g_auto(GStrv) pairs = g_strsplit(bytes_copy(arena, value).data, ";", RECORD_MAX_FIELDS);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) halves = g_strsplit(*pair, "=", 2);
        int field = halves[0] && halves[1] ? scheme_field_named(scheme, halves[0]) : -1;
        gint64 number = 0;
        Bytes text;
        if (field >= 0 && scheme->fields[field].type >= FIELD_INT &&
            bytes_to_number(bytes_of(halves[1]), &number))
            record_set(record, field, value_number(number));
        else if (field >= 0 && scheme->fields[field].type < FIELD_INT &&
                 escape_parse(arena, halves[1], &text, NULL))
            record_set(record, field, value_text(text));
    }
}
