#include "jobs/input/json_cells.h"

#include <stdlib.h>

#include "base/error.h"

static Bytes text_of(const json_t *value, GStringChunk *arena)
{
    if (!value || json_is_null(value))
        return bytes_of("");
    if (json_is_string(value))
        return bytes_copy(arena, (Bytes){json_string_value(value), json_string_length(value)});
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    Bytes text = bytes_copy(arena, bytes_of(dumped));
    free(dumped);
    return text;
}

static void add_member(const char *name, const json_t *value, GStringChunk *arena, GArray *titles,
                       GArray *items)
{
    Bytes title = bytes_copy(arena, bytes_of(name));
    Bytes text = text_of(value, arena);
    g_array_append_val(titles, title);
    g_array_append_val(items, text);
}

gboolean json_cells_split(Bytes line, json_t **parsed, GStringChunk *arena, GArray *titles,
                          GArray *items, GError **error)
{
    json_error_t problem;
    json_t *object = *parsed =
        json_loadb(line.data, line.length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &problem);
    if (!json_is_object(object))
        return user_fail(error, "it is not a JSON object: %s",
                         object ? "it is an array" : problem.text);
    json_t *members = json_object_get(object, "fields");
    if (json_is_object(members))
        add_member("key", json_object_get(object, "key"), arena, titles, items);
    else
        members = object;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(members, name, value) add_member(name, value, arena, titles, items);
    return items->len || user_fail(error, "it is an empty JSON object");
}

void json_cells_append_unused(json_t *object, GString *out)
{
    static const char *const of_row[] = {"key",   "fields", "salt", "salt_ok",
                                         "cells", "values", NULL};
    if (!json_is_object(json_object_get(object, "fields")))
        return;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value)
    {
        if (!g_strv_contains(of_row, name))
            g_string_append_printf(out, "%s%s", out->len ? ", " : "", name);
    }
}
