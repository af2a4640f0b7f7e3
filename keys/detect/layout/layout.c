#include "keys/detect/layout/layout.h"

#include <string.h>

#include "base/escape.h"
#include "keys/detect/layout/part_types.h"
#include "keys/language/decode.h"
#include "keys/parse/parse.h"

enum {
    TIME_CHECKS = 50 /* the keys on which two times are compared */
};

/* The store has a row for the whole keys, and then one for each part. */
static void cut_keys(KeyLayout *layout, const Segmentation *segmentation, Pieces keys)
{
    g_array_set_size(layout->store, keys.count * (segmentation->count + 1));
    Bytes *store = &g_array_index(layout->store, Bytes, 0);
    guint kept = 0;
    for (guint i = 0; i < keys.count; i++) {
        Bytes rest = store[kept] = keys.of[i];
        guint done = 0;
        for (Bytes piece;
             done < segmentation->count && cut_take(&segmentation->cuts[done], rest, &piece);) {
            store[++done * keys.count + kept] = piece;
            rest = bytes_skip(rest, piece.length);
        }
        kept += done == segmentation->count && rest.length == 0;
    }
    layout->keys = (Pieces){store, kept};
    layout->part_count = segmentation->count;
    for (guint i = 0; i < segmentation->count; i++) {
        Pieces pieces = {store + (gsize)(i + 1) * keys.count, kept};
        layout->parts[i] =
            (Part){.cut = segmentation->cuts[i], .pieces = pieces, .width = pieces_width(pieces)};
    }
}

static gboolean is_text(const Part *part)
{
    return part->cut.holds == HOLDS_TEXT ||
           (part->cut.holds == HOLDS_TIME && !time_form_is_binary(&part->cut.time));
}

/* Whether something in the keys shows where this part ends, or where the next begins. */
static gboolean is_edge(const KeyLayout *layout, const Part *part)
{
    return part < layout->parts || part == layout->parts + layout->part_count ||
           part->cut.holds == HOLDS_SEPARATOR || part == layout->salt;
}

static gboolean is_length_of_next(const Part *part)
{
    const Part *next = part + 1;
    if (part->cut.holds != HOLDS_NUMBER || next->cut.holds != HOLDS_TEXT || next->width)
        return FALSE;
    for (guint i = 0; i < part->pieces.count; i++)
        if (bytes_big_endian(part->pieces.of[i], FALSE) != (gint64)next->pieces.of[i].length)
            return FALSE;
    return TRUE;
}

static void choose_types(KeyLayout *layout)
{
    const Part *end = layout->parts + layout->part_count;
    for (Part *part = layout->parts; part < end; part++) {
        gboolean open_before = part > layout->parts && !is_edge(layout, part - 1);
        gboolean open_after = !is_edge(layout, part + 1);
        /* A binary time has its own width, so only a text of any length makes its place unclear. */
        if (part->cut.holds == HOLDS_TIME && !is_text(part))
            part->has_no_edge = open_before && open_after && !part[-1].width && !part[1].width;
        else
            part->has_no_edge = open_after || (open_before && is_text(part - 1));
        if (part == layout->salt)
            part->kind = PART_SALT;
        else if (part + 1 < end && part + 1 != layout->salt && is_length_of_next(part))
            part->kind = PART_LENGTH;
        else
            part_types_choose(part);
    }
}

/* A text of any length could take in a later one. It does not if its type names the
 * byte that ends it. */
static void limit_text(const KeyLayout *layout, Part *part)
{
    const Part *end = layout->parts + layout->part_count;
    gboolean later_text = FALSE;
    for (const Part *later = part + 1; later < end; later++)
        later_text |= g_str_equal(later->type, "text") && later->cut.holds != HOLDS_PADDED_TEXT;
    if (!g_str_equal(part->type, "text") || part->cut.holds != HOLDS_TEXT || !later_text)
        return;
    ByteCounts next = pieces_bytes_at(part[1].pieces, 0);
    for (guint i = 0; i < part->pieces.count; i++)
        if (holds_byte(part->pieces.of[i], (char)next.commonest))
            return;
    gboolean is_plain = g_ascii_isgraph(next.commonest) && !strchr("\"\\", next.commonest);
    if (next.distinct == 1 && !g_ascii_isalnum(next.commonest))
        g_snprintf(part->type, sizeof part->type,
                   is_plain ? "text without \"%c\"" : "text without \"\\x%02X\"", next.commonest);
}

static void set_name(KeyLayout *layout, Part *part, const char *name)
{
    g_autofree char *expression = text_replace(part->form, "$", name);
    part->name = g_string_chunk_insert(layout->arena, name);
    part->expression = g_string_chunk_insert(layout->arena, expression);
}

static gboolean has_name(const KeyLayout *layout, const char *name)
{
    for (guint i = 0; i < layout->part_count; i++)
        if (g_strcmp0(layout->parts[i].name, name) == 0)
            return TRUE;
    return FALSE;
}

/* The name that says the most about the field, which may be taken already. */
static const char *best_name(const KeyLayout *layout, const Part *part)
{
    if (part->kind == PART_TIME)
        return "time";
    if (part->kind == PART_PHONE)
        return has_name(layout, "phone") ? "peer" : "phone";
    if (part->kind == PART_DOMAIN)
        return "domain";
    return g_str_equal(part->type, "int 0..1") && part != layout->first ? "flag" : "id";
}

static void name_field(KeyLayout *layout, Part *part)
{
    static const char *const stems[] = {
        [PART_TIME] = "time",     [PART_PHONE] = "phone", [PART_NUMBER] = "n",
        [PART_DIGITS] = "n",      [PART_HEX] = "hex",     [PART_UUID] = "uuid",
        [PART_DOMAIN] = "domain", [PART_TEXT] = "text"};
    char name[32];
    g_strlcpy(name, best_name(layout, part), sizeof name);
    gboolean is_free = !g_str_equal(name, "id") || part == layout->first;
    for (guint number = has_name(layout, stems[part->kind]) ? 2 : 1;
         !is_free || has_name(layout, name); number++, is_free = TRUE)
        g_snprintf(name, sizeof name, "%s%u", stems[part->kind], number);
    set_name(layout, part, name);
}

static void name_parts(KeyLayout *layout)
{
    Part *end = layout->parts + layout->part_count;
    for (Part *part = layout->parts; part < end; part++) {
        if (part->kind == PART_TIME && !layout->time)
            layout->time = part;
        if (part->kind > PART_TIME && !layout->first)
            layout->first = part;
        if (part_is_field(part))
            name_field(layout, part);
    }
    for (Part *part = layout->parts; part < end; part++) {
        g_autoptr(GString) text = g_string_new(NULL);
        if (part->kind == PART_LENGTH) {
            g_string_printf(text, "be(len(%s),%zu)", part[1].expression, part->width);
        } else if (part->kind < PART_SALT) {
            escape_append_word(g_string_append_c(text, '"'), part->pieces.of[0], "{}\"");
            g_string_append_c(text, '"');
        }
        if (text->len)
            part->expression = g_string_chunk_insert(layout->arena, text->str);
    }
}

/* Whether both parts hold the same time, such as a day and then an instant of that day. */
static gboolean times_agree(const KeyLayout *layout, const Part *a, const Part *b)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "zone %s\nfield t time\nkey {%s}|{%s}", key_layout_zone(layout), a->form,
                    b->form);
    g_string_replace(text, "$", "t", 0);
    g_autoptr(Scheme) scheme = scheme_parse("times", bytes_of_string(text), NULL, NULL);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    for (guint i = 0; scheme && i < MIN(layout->keys.count, TIME_CHECKS); i++) {
        Bytes both =
            bytes_join(arena, bytes_join(arena, a->pieces.of[i], bytes_of("|")), b->pieces.of[i]);
        if (!decode_key(scheme, both, arena, &(Decoded){0}))
            return FALSE;
    }
    return scheme != NULL;
}

static void join_times(KeyLayout *layout)
{
    for (Part *part = layout->parts; part < layout->parts + layout->part_count; part++) {
        if (part->kind != PART_TIME || part <= layout->time ||
            !times_agree(layout, layout->time, part))
            continue;
        set_name(layout, part, layout->time->name);
        if (part->cut.time.finest > layout->time->cut.time.finest)
            layout->time = part;
    }
}

KeyLayout *key_layout_new(const Segmentation *segmentation, int salt, Pieces keys)
{
    g_autoptr(KeyLayout) layout = g_new0(KeyLayout, 1);
    layout->store = g_array_new(FALSE, FALSE, sizeof(Bytes));
    layout->arena = g_string_chunk_new(256);
    cut_keys(layout, segmentation, keys);
    if (layout->keys.count == 0)
        return NULL;
    layout->salt = salt < 0 ? NULL : &layout->parts[salt];
    choose_types(layout);
    for (guint i = 0; i < layout->part_count; i++)
        limit_text(layout, &layout->parts[i]);
    name_parts(layout);
    join_times(layout);
    return layout->first || layout->time ? g_steal_pointer(&layout) : NULL;
}

KeyLayout *key_layout_without_salt(Pieces keys)
{
    g_autoptr(Segmenter) segmenter = segmenter_new(keys);
    Segmentation best = segmenter_best(segmenter);
    return key_layout_new(&best, -1, keys);
}

void key_layout_free(KeyLayout *layout)
{
    g_array_unref(layout->store);
    g_string_chunk_free(layout->arena);
    g_free(layout);
}

const Part *key_layout_field_after(const KeyLayout *layout, const Part *part)
{
    while (++part < layout->parts + layout->part_count)
        if (part_is_field(part))
            return part;
    return NULL;
}

const char *key_layout_zone(const KeyLayout *layout)
{
    for (const Part *part = layout->parts; part < layout->parts + layout->part_count; part++)
        if (part->kind == PART_PHONE && !g_str_equal(part->type, "phone"))
            return "+08:00";
    return "UTC";
}

/* A query takes the first field and the first time, so any other time comes last. */
void key_layout_append_fields(const KeyLayout *layout, GString *out)
{
    const Part *end = layout->parts + layout->part_count;
    for (int other_times = FALSE; other_times <= TRUE; other_times++) {
        for (const Part *part = layout->parts; part < end; part++) {
            gboolean is_time = part->kind == PART_TIME;
            gboolean is_other = is_time && !g_str_equal(part->name, layout->time->name);
            if (part_is_field(part) && is_other == other_times &&
                (!is_time || is_other || part == layout->time))
                g_string_append_printf(out, "field  %s %s\n", part->name, part->type);
        }
    }
}

void key_layout_append_key(const KeyLayout *layout, const char *salt, GString *out)
{
    for (const Part *part = layout->parts; part < layout->parts + layout->part_count; part++) {
        if (part->kind < PART_SALT)
            escape_append_word(out, part->pieces.of[0], "{}\"");
        else if (part->kind != PART_SALT || salt)
            g_string_append_printf(out, "{%s}", part->kind == PART_SALT ? salt : part->expression);
    }
}
