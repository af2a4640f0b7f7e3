#include "tui/views/row/keyvalue_pane.h"

#include "base/format.h"
#include "keys/keyvalue.h"

enum {
    HEX_BYTES = 8,
};

static void draw_part(const KeyValuePart *part, Pen pen)
{
    draw_cell(&pen, STYLE_FAINT, format_whole(part->offset).text, 4, TRUE);
    draw_cell(&pen, STYLE_STRONG, format_whole(part->length).text, 5, TRUE);
    draw_format(&pen, STYLE_PLAIN, "  %-14s", part->name);
    draw_hex(&pen, STYLE_FAINT, bytes_head(part->bytes, HEX_BYTES), part->length > HEX_BYTES,
             3 * HEX_BYTES + 3);
    draw_text(&pen, STYLE_PLAIN, part->meaning);
}

void keyvalue_pane_draw(Bytes key, const ItemCell *item, const char *shown, Rect *area)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    gsize size = keyvalue_size(key, item->cell.column, item->length);
    Cell cell = item->cell;
    cell.value = (Bytes){NULL, item->length};
    KeyValuePart parts[KEYVALUE_PARTS];
    keyvalue_lay_out(key, &cell, parts, arena);
    parts[KEYVALUE_PARTS - 1].bytes = item->cell.value;
    parts[KEYVALUE_PARTS - 1].meaning = shown;
    Rect own = rect_take_bottom(area, 1 + KEYVALUE_PARTS);
    g_autofree char *title =
        g_strdup_printf("This cell as a KeyValue of %s bytes: offset, length and part",
                        format_count((double)size).text);
    draw_title(rect_take_top(&own, 1), STYLE_PLAIN, title);
    for (int i = 0; i < KEYVALUE_PARTS; i++)
        draw_part(&parts[i], pen_at(own, i));
}
