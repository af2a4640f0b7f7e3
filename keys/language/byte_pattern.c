#include "keys/language/byte_pattern.h"

#include <string.h>

#include "base/format.h"

#define NOT_ASCII "\\x80-\\x{10FFFF}"

enum {
    COMPARED_BYTES = 24, /* of the ends of a range, after those that they share */
    LONGEST_CHARACTER = 4,
};

static gboolean is_continuation(guint8 byte)
{
    return byte >= 0x80 && byte < 0xC0;
}

static guint open_after(guint open, guint8 byte)
{
    if (is_continuation(byte))
        return open ? open - 1 : 0;
    if (byte < 0xC2 || byte > 0xF4)
        return 0;
    return (guint)(1 + (byte >= 0xE0) + (byte >= 0xF0));
}

static void append_character(GString *out, gunichar character)
{
    if (character < 0x80 && g_ascii_isalnum((char)character))
        g_string_append_c(out, (char)character);
    else
        g_string_append_printf(out, character < 0x80 ? "\\x%02X" : "\\x{%X}", character);
}

/* A long run takes as few characters as it can. For the other kind, Java 8 may run out of stack. */
static void append_count(GString *out, gsize least, gsize most)
{
    if (most >= SHAPE_MAX_LENGTH)
        g_string_append_printf(out, "{%zu,}?", least);
    else if (least < most)
        g_string_append_printf(out, "{%zu,%zu}?", least, most);
    else if (least != 1)
        g_string_append_printf(out, "{%zu}", least);
}

static gboolean begins_with_character(Bytes bytes, gunichar *character)
{
    *character = (guint8)bytes.data[0];
    if (*character >= 0x80)
        *character = g_utf8_get_char_validated(bytes.data, (gssize)bytes.length);
    return g_unichar_validate(*character);
}

void byte_pattern_add_exact(BytePattern *pattern, Bytes bytes)
{
    for (gunichar character = 0; bytes.length;) {
        gsize least = 0;
        gsize most = 0;
        for (; bytes.length && !begins_with_character(bytes, &character); most++) {
            least += !pattern->open || !is_continuation((guint8)bytes.data[0]);
            pattern->open = open_after(pattern->open, (guint8)bytes.data[0]);
            bytes = bytes_skip(bytes, 1);
        }
        if (most)
            append_count(g_string_append(pattern->text, "[" NOT_ASCII "]"), least, most);
        if (bytes.length) {
            append_character(pattern->text, character);
            bytes = bytes_skip(bytes, (gsize)g_unichar_to_utf8(character, NULL));
            pattern->open = 0;
        }
    }
}

static gboolean allows_any(const Shape *shape, int first, int last)
{
    while (first <= last && !shape_allows(shape, (char)first))
        first++;
    return first <= last;
}

/* One character, for the shape's bytes from `first` to `last`. There must be some. */
static void append_class(GString *out, const Shape *shape, int first, int last)
{
    gsize start = out->len;
    g_string_append_c(out, '[');
    for (int byte = first; byte <= MIN(last, 0x7F); byte++) {
        if (!shape_allows(shape, (char)byte))
            continue;
        int from = byte;
        while (byte < MIN(last, 0x7F) && shape_allows(shape, (char)(byte + 1)))
            byte++;
        append_character(out, (gunichar)from);
        if (byte > from)
            append_character(g_string_append_c(out, '-'), (gunichar)byte);
    }
    g_string_append(out, allows_any(shape, MAX(first, 0x80), last) ? NOT_ASCII "]" : "]");
    if (g_str_equal(out->str + start, "[\\x00-\\x7F" NOT_ASCII "]"))
        g_string_append_c(g_string_truncate(out, start), '.');
}

static void add_run(BytePattern *pattern, const Shape *shape, gsize least, gsize most)
{
    if (most == 0 || !allows_any(shape, 0, 0xFF))
        return;
    append_class(pattern->text, shape, 0, 0xFF);
    if (allows_any(shape, 0x80, 0xFF)) {
        least = (least - MIN(least, pattern->open) + LONGEST_CHARACTER - 1) / LONGEST_CHARACTER;
        pattern->open = BYTE_PATTERN_MOST_OPEN;
    } else if (least) {
        pattern->open = 0;
    }
    append_count(pattern->text, least, most);
}

void byte_pattern_add_shape(BytePattern *pattern, const Shape *shape)
{
    add_run(pattern, shape, shape->min_length, shape->max_length);
}

/* One more choice in a group: a byte from `first` to `last`, and then `rest` bytes of any value. */
static void add_choice(BytePattern pattern, const Shape *shape, int first, int last, gsize rest)
{
    if (!allows_any(shape, first, last))
        return;
    append_class(g_string_append_c(pattern.text, '|'), shape, first, last);
    if (pattern.open && allows_any(shape, MAX(first, 0x80), MIN(last, 0xBF)))
        g_string_append_c(pattern.text, '?');
    pattern.open = BYTE_PATTERN_MOST_OPEN;
    add_run(&pattern, shape, rest, rest);
}

/* The texts that begin with the first byte of `edge`, and sort at or above it, or at or below it.
 */
static void add_beyond(BytePattern pattern, const Shape *shape, Bytes edge, gboolean above,
                       guint depth)
{
    byte_pattern_add_exact(&pattern, bytes_head(edge, 1));
    edge = bytes_skip(edge, 1);
    if (edge.length == 0 || depth == COMPARED_BYTES) {
        add_run(&pattern, shape, edge.length, edge.length);
        return;
    }
    int byte = (guint8)edge.data[0];
    g_string_append(pattern.text, "(?:");
    add_beyond(pattern, shape, edge, above, depth + 1);
    add_choice(pattern, shape, above ? byte + 1 : 0, above ? 0xFF : byte - 1, edge.length - 1);
    g_string_append_c(pattern.text, ')');
}

static void add_range(BytePattern pattern, const Shape *shape, ByteRange range)
{
    gsize common = bytes_common_length(range.first, range.last);
    byte_pattern_add_exact(&pattern, bytes_head(range.first, common));
    if (common == range.first.length)
        return;
    Bytes first = bytes_skip(range.first, common);
    Bytes last = bytes_skip(range.last, common);
    g_string_append(pattern.text, "(?:");
    add_beyond(pattern, shape, first, TRUE, 0);
    g_string_append_c(pattern.text, '|');
    add_beyond(pattern, shape, last, FALSE, 0);
    add_choice(pattern, shape, (guint8)first.data[0] + 1, (guint8)last.data[0] - 1,
               first.length - 1);
    g_string_append_c(pattern.text, ')');
}

void byte_pattern_add_ranges(BytePattern *pattern, const Shape *shape, const ByteRange *ranges,
                             guint count)
{
    g_string_append(pattern->text, "(?:");
    for (guint i = 0; i < count; i++) {
        g_string_append(pattern->text, i ? "|" : "");
        add_range(*pattern, shape, ranges[i]);
    }
    g_string_append_c(pattern->text, ')');
    if (ranges->first.length)
        pattern->open = allows_any(shape, 0x80, 0xFF) ? BYTE_PATTERN_MOST_OPEN : 0;
}

/* With no sign and no leading zeros. */
static void append_sizes(GString *out, guint64 low, guint64 high)
{
    const Shape digits = shape_new(0, 0, G_CSET_DIGITS);
    const BytePattern pattern = {out, 0};
    const Formatted ends[] = {format_whole(low), format_whole(high)};
    Bytes first = bytes_of(ends[0].text);
    Bytes last = bytes_of(ends[1].text);
    gboolean is_open = high >= G_MAXINT64;
    g_string_append(out, "(?:");
    if (first.length == last.length && !is_open) {
        add_range(pattern, &digits, (ByteRange){first, last});
    } else {
        Bytes nines = bytes_head(bytes_of("9999999999999999999"), first.length);
        add_range(pattern, &digits, (ByteRange){first, nines});
        if (is_open || first.length + 1 < last.length)
            append_count(g_string_append(out, "|[1-9][0-9]"), first.length,
                         is_open ? SHAPE_MAX_LENGTH : last.length - 2);
        if (!is_open) {
            Bytes round = bytes_head(bytes_of("1000000000000000000"), last.length);
            g_string_append_c(out, '|');
            add_range(pattern, &digits, (ByteRange){round, last});
        }
    }
    g_string_append_c(out, ')');
}

void byte_pattern_add_numbers(BytePattern *pattern, gint64 low, gint64 high)
{
    GString *out = g_string_append(pattern->text, "(?:");
    if (high >= 0)
        append_sizes(g_string_append(out, "\\+?0*"), (guint64)MAX(low, 0), (guint64)high);
    if (low <= 0)
        append_sizes(g_string_append(out, high >= 0 ? "|-0*" : "-0*"), -(guint64)MIN(high, 0),
                     -(guint64)low);
    g_string_append_c(out, ')');
    pattern->open = 0;
}

void byte_pattern_add_other_length(BytePattern *pattern, gsize length)
{
    g_string_append_printf(pattern->text, "(?=[\\x00-\\x7F]{0,%zu}\\z|.{0,%zu}\\z|.{%zu})",
                           length - 1, length / 2, length + 1);
}
