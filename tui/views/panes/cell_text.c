#include "tui/views/panes/cell_text.h"

#include <string.h>

#include "base/escape.h"
#include "base/format.h"
#include "keys/calls/mask.h"
#include "keys/detect/fit.h"
#include "keys/language/decode.h"
#include "tui/state/app.h"
#include "tui/views/panes/pager.h"

char *key_fields_text(const Scheme *schemes, Bytes key)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    const Scheme *scheme = fit_scheme_for_key(schemes, key, arena);
    Decoded decoded;
    if (!decode_key(scheme, key, arena, &decoded) || !decoded.record.known)
        return NULL;
    GString *text = g_string_new(NULL);
    for (int i = 0; i < scheme->field_count; i++) {
        const Value *value = record_get(&decoded.record, i);
        if (!value)
            continue;
        g_string_append_printf(text, "%s%s ", text->len ? ", " : "", scheme->fields[i].name);
        scheme_append_value(scheme, i, value, text);
    }
    if (decoded.check == SALT_WRONG)
        g_string_append(text, "; the salt is wrong");
    return g_string_free(text, FALSE);
}

static Typed read_typed(const ItemCell *item, GTimeZone *zone, GString *store)
{
    if (item->cell.value.length < item->length)
        return (Typed){TYPED_UNTYPED, item->cell.value, FALSE};
    return typed_read(&item->cell, item->type, item->is_guess, zone, store);
}

static void append_typed(GString *out, const Typed *typed)
{
    if (draw_is_masked())
        mask_append_text(out, typed);
    else
        typed_append_text(out, typed);
}

void item_cell_append_type(const ItemCell *item, GTimeZone *zone, GString *out)
{
    g_autoptr(GString) store = g_string_new(NULL);
    TypedKind kind = read_typed(item, zone, store).kind;
    gboolean is_plain = cell_type_is_plain(item->type);
    g_autofree char *name = cell_type_name(item->type);
    if (kind == TYPED_MISFIT)
        g_string_append_printf(out, "not %s", name);
    else if (kind <= TYPED_BINARY && !is_plain)
        g_string_append(out, "bytes");
    else
        g_string_append_printf(out, "%s%s", name, item->is_guess && !is_plain ? "?" : "");
}

void item_cell_append_value(const ItemCell *item, GTimeZone *zone, gsize most, GString *out)
{
    g_autoptr(GString) store = g_string_new(NULL);
    Typed typed = read_typed(item, zone, store);
    gsize start = out->len;
    /* A mask needs the whole value, or it might miss a number that is cut in two. */
    if (!draw_is_masked())
        typed.text = bytes_head(typed.text, most + 1);
    append_typed(out, &typed);
    if (out->len - start > most)
        g_string_append(g_string_truncate(out, start + most), "...");
}

/* After the last base type comes the first one under the next compression. */
static CellType following(CellType type)
{
    if ((++type.base)->name)
        return type;
    const Compression *compression = type.compression ? type.compression + 1 : COMPRESSIONS;
    return (CellType){BASE_TYPES, compression->name ? compression : NULL};
}

CellType item_cell_next_type(const ItemCell *item, GTimeZone *zone)
{
    CellType type = item->type;
    g_autoptr(GString) text = g_string_new(NULL);
    do
        type = following(type);
    while (cell_type_decode(type, item->cell.value, zone, g_string_truncate(text, 0)) ==
           TYPED_MISFIT);
    return type;
}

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

static gboolean append_json(GString *out, Bytes text)
{
    gsize start = out->len;
    gboolean is_json = json_append(out, text, TRUE);
    if (is_json && draw_is_masked())
        mask_json(out, start);
    return is_json;
}

/* Appends the value for reading. Returns the name of its form, or NULL if it is only bytes. */
static const char *append_value(GString *out, const ItemCell *item, Bytes plain, GTimeZone *zone)
{
    g_autoptr(GString) store = g_string_new(NULL);
    Typed typed = typed_read(&item->cell, item->type, item->is_guess, zone, store);
    gboolean is_typed = typed.kind > TYPED_MISFIT && item->type.base != TEXT_TYPE;
    if (is_typed && typed.kind == TYPED_JSON && append_json(out, typed.text))
        return item->type.base->name;
    if (is_typed && item->type.base != HEX_TYPE) {
        append_typed(out, &typed);
        return item->type.base->name;
    }
    if (is_typed || !g_utf8_validate_len(plain.data, plain.length, NULL))
        return NULL;
    if (plain.length && strchr("{[", *plain.data) && append_json(out, plain))
        return "json";
    append_lines(g_string_truncate(out, 0), plain);
    if (draw_is_masked())
        mask_text(out->str);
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
    gboolean masked = draw_is_masked();
    const Compression *compression = item->type.compression;
    g_autoptr(GString) unpacked = g_string_new(NULL);
    gboolean is_packed = compression && compression->unpack(stored, unpacked);
    Bytes plain = is_packed ? bytes_of_string(unpacked) : stored;
    g_autoptr(GString) text = g_string_new(NULL);
    const char *form = append_value(text, item, plain, zone);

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
