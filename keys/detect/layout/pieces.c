#include "keys/detect/layout/pieces.h"

#include <math.h>
#include <string.h>

Pieces pieces_of(const GArray *array)
{
    return (Pieces){(const Bytes *)array->data, array->len};
}

gsize leading_readable(Bytes text)
{
    gsize length = 0;
    while (length < text.length) {
        guint8 byte = (guint8)text.data[length];
        if ((byte >= ' ' && byte <= '~') || byte == '\t') {
            length++;
            continue;
        }
        if (byte < 0xC2)
            break;
        gunichar c = g_utf8_get_char_validated(text.data + length, (gssize)(text.length - length));
        if (!g_unichar_validate(c) || !g_unichar_isprint(c))
            break;
        length += (gsize)g_unichar_to_utf8(c, NULL);
    }
    return length;
}

gboolean holds_byte(Bytes text, char byte)
{
    return text.length && memchr(text.data, byte, text.length);
}

gboolean is_all_readable(Bytes text)
{
    return text.length && leading_readable(text) == text.length;
}

gboolean is_all_of(Bytes text, const char *alphabet)
{
    for (gsize i = 0; i < text.length; i++)
        if (!text.data[i] || !strchr(alphabet, text.data[i]))
            return FALSE;
    return text.length > 0;
}

gboolean has_form(Bytes text, const char *form)
{
    if (text.length != strlen(form))
        return FALSE;
    for (gsize i = 0; i < text.length; i++) {
        char byte = text.data[i];
        gboolean fits = form[i] == byte || (form[i] == '0' && g_ascii_isdigit(byte)) ||
                        (form[i] == 'x' && g_ascii_isxdigit(byte)) ||
                        (form[i] == 'N' && byte >= '2' && byte <= '9');
        if (!fits)
            return FALSE;
    }
    return TRUE;
}

gboolean is_uuid_text(Bytes text)
{
    return has_form(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx");
}

double pieces_share(Pieces pieces, gboolean (*test)(Bytes piece))
{
    guint passed = 0;
    for (guint i = 0; i < pieces.count; i++)
        passed += test(pieces.of[i]) ? 1 : 0;
    return (double)passed / MAX(pieces.count, 1);
}

double pieces_mean_length(Pieces pieces)
{
    gsize total = 0;
    for (guint i = 0; i < pieces.count; i++)
        total += pieces.of[i].length;
    return (double)total / MAX(pieces.count, 1);
}

gsize pieces_width(Pieces pieces)
{
    for (guint i = 1; i < pieces.count; i++)
        if (pieces.of[i].length != pieces.of[0].length)
            return 0;
    return pieces.count ? pieces.of[0].length : 0;
}

gboolean pieces_are_constant(Pieces pieces)
{
    for (guint i = 1; i < pieces.count; i++)
        if (!bytes_equal(pieces.of[i], pieces.of[0]))
            return FALSE;
    return TRUE;
}

GHashTable *pieces_set(Pieces pieces)
{
    GHashTable *set = g_hash_table_new(bytes_hash_at, bytes_equal_at);
    for (guint i = 0; i < pieces.count; i++)
        g_hash_table_add(set, (Bytes *)&pieces.of[i]);
    return set;
}

guint pieces_distinct(Pieces pieces)
{
    g_autoptr(GHashTable) set = pieces_set(pieces);
    return g_hash_table_size(set);
}

ByteCounts pieces_bytes_at(Pieces pieces, gssize place)
{
    guint times[256] = {0};
    for (guint i = 0; i < pieces.count; i++) {
        gssize length = (gssize)pieces.of[i].length;
        gssize at = place < 0 ? length + place : place;
        if (at >= 0 && at < length)
            times[(guint8)pieces.of[i].data[at]]++;
    }
    ByteCounts counts = {0};
    for (guint byte = 0; byte < G_N_ELEMENTS(times); byte++) {
        if (times[byte] == 0)
            continue;
        double share = (double)times[byte] / pieces.count;
        counts.distinct++;
        counts.entropy -= share * log2(share);
        if (share > counts.share) {
            counts.commonest = (guint8)byte;
            counts.share = share;
        }
    }
    return counts;
}
