#include "tui/views/row/cell_pager.h"

#include <string.h>

#include "base/escape.h"
#include "base/format.h"
#include "keys/calls/mask.h"
#include "tui/state/app.h"
#include "tui/views/panes/pager.h"

/* Escapes a text, but keeps its lines, and writes a tab as spaces. */
static void append_lines(GString *out, Bytes text)
{
    gsize start = 0;
    for (gsize i = 0; i < text.length; i++) {
        char byte = text.data[i];
        gboolean before_newline = byte == '\r' && i + 1 < text.length && text.data[i + 1] == '\n';
        if (byte != '\n' && byte != '\t' && !before_newline)
            continue;
        escape_append(out, (Bytes){text.data + start, i - start}, ESCAPE_MESSAGE);
        if (!before_newline)
            g_string_append(out, byte == '\t' ? "    " : "\n");
        start = i + 1;
    }
    escape_append(out, bytes_skip(text, start), ESCAPE_MESSAGE);
}

/* Appends the value for reading. Returns the name of its form, or NULL if it is only bytes. */
static const char *append_value(GString *out, const ItemCell *item, Bytes plain, GTimeZone *zone,
                                Masker *mask)
{
    g_autoptr(GString) store = g_string_new(NULL);
    Typed typed = typed_read(&item->cell, item->type, item->is_guess, zone, store);
    gboolean is_typed = typed.kind > TYPED_MISFIT && item->type.base != TEXT_TYPE;
    JsonStyle style = {.indented = TRUE, .mask = mask};
    if (is_typed && typed.kind == TYPED_JSON && json_append(out, typed.text, style))
        return item->type.base->name;
    if (is_typed && item->type.base != HEX_TYPE) {
        typed_append_text(out, &typed, mask);
        return item->type.base->name;
    }
    if (is_typed || !g_utf8_validate_len(plain.data, plain.length, NULL))
        return NULL;
    if (plain.length && strchr("{[", *plain.data) && json_append(out, plain, style))
        return "json";
    append_lines(g_string_truncate(out, 0), plain);
    if (mask)
        mask(out->str);
    return "text";
}

static char *form_name(const char *form, gsize length)
{
    return g_strdup_printf("%s, %s %s", form, format_count((double)length).text,
                           plural((double)length, "byte", "bytes"));
}

void cell_pager_open(App *app, const ItemCell *item, GTimeZone *zone)
{
    Bytes stored = item->cell.value;
    gboolean masked = app_is_masked(app);
    const Compression *compression = item->type.compression;
    g_autoptr(GString) unpacked = g_string_new(NULL);
    gboolean is_packed = compression && compression->unpack(stored, unpacked);
    Bytes plain = is_packed ? bytes_of_string(unpacked) : stored;
    g_autoptr(GString) text = g_string_new(NULL);
    const char *form = append_value(text, item, plain, zone, masked ? mask_text : NULL);

    g_autofree char *value_name = form ? form_name(form, plain.length) : NULL;
    g_autofree char *unpacked_name = form_name("hex dump, uncompressed", plain.length);
    g_autofree char *stored_name = form_name("hex dump", stored.length);
    PagerForm forms[3];
    guint count = 0;
    if (form)
        forms[count++] = (PagerForm){value_name, bytes_of_string(text), FALSE};
    if (!masked && is_packed)
        forms[count++] = (PagerForm){unpacked_name, plain, TRUE};
    if (!masked)
        forms[count++] = (PagerForm){stored_name, stored, TRUE};
    g_autofree char *title = escape(item->cell.column, ESCAPE_VALUE);
    if (count)
        app_push(app, pager_view_new(app, title, forms, count));
    else
        app_say(app, STYLE_WARN,
                "The bytes are not shown, because --mask cannot hide digits in hex.");
}
