/* A JSON value. Whatever Jansson accepts must be accepted, and mean the same afterwards. */
#include <jansson.h>

#include "tests/fuzz/typed.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes text = {(const char *)data, size};
    g_autoptr(GString) copy = g_string_new(NULL);
    check_named_type("json", text);
    gboolean copied = json_append(copy, text, TRUE);
    /* Jansson passes over a NUL after a number, and allows deeper nesting. */
    gsize openers = 0;
    for (gsize i = 0; i < size; i++)
        openers += data[i] == '[' || data[i] == '{';
    if (!size || memchr(data, 0, size) || openers > JSON_MAX_DEPTH)
        return 0;
    json_auto_t *before = json_loadb(text.data, size, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    json_auto_t *after = json_loadb(copy->str, copy->len, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    g_assert(!before || (copied && json_equal(before, after)));
    return 0;
}
