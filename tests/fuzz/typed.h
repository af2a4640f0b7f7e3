/* What must hold for any bytes under any value type. */
#pragma once

#include "keys/calls/mask.h"
#include "keys/values/typed.h"
#include "tests/fuzz/target.h"

static inline void assert_printable(const GString *text)
{
    g_assert(g_utf8_validate_len(text->str, text->len, NULL));
    for (const char *at = text->str; *at; at = g_utf8_next_char(at))
        g_assert(g_unichar_isprint(g_utf8_get_char(at)));
}

static inline void check_typed(CellType type, Bytes bytes)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GString) store = g_string_new(NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GString) again = g_string_new(NULL);
    Cell cell = {bytes_of("f:q"), bytes, 0, CELL_PUT};
    typed_read(&cell, type, TRUE, utc, store);
    Typed typed = typed_read(&cell, type, FALSE, utc, store);
    for (int masked = 0; masked <= 1; masked++) {
        (masked ? mask_append_text : typed_append_text)(g_string_truncate(out, 0), &typed);
        assert_printable(out);
        (masked ? mask_append_json : json_append_typed)(g_string_truncate(out, 0), &typed);
        assert_printable(out);
        g_assert(json_append(g_string_truncate(again, 0), bytes_of_string(out), FALSE));
        g_assert(g_string_equal(out, again));
    }
    /* What was read can be written, and reads the same. A message loses its wire types. */
    if (typed.kind <= TYPED_NULL || !type.base->encode)
        return;
    gboolean written = cell_type_encode(type, store->str, utc, g_string_truncate(out, 0), NULL);
    if (!written || g_str_equal(type.base->name, "protobuf")) {
        g_assert(written || g_str_equal(type.base->name, "decimal")); /* too many zeros */
        return;
    }
    cell_type_decode(type, bytes_of_string(out), utc, g_string_truncate(again, 0));
    g_assert(g_string_equal(store, again) || type.base->in_text);
}

static inline void check_named_type(const char *name, Bytes bytes)
{
    CellType type;
    g_assert(cell_type_parse(name, &type, NULL));
    check_typed(type, bytes);
}
