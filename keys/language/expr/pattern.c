#include "keys/language/expr/pattern.h"

#include <string.h>

#include "base/error.h"

static const char *const LETTERS[UNIT_COUNT] = {"yyyy", "MM", "dd", "HH", "mm", "ss", "SSS"};

#define ALL_LETTERS "yyyy yy MM dd HH mm ss SSS"

static gboolean is_short_year(const PatternPart *part)
{
    return part->unit == UNIT_YEAR && part->width == strlen("yy");
}

static TimeUnit unit_of_letters(Bytes letters)
{
    if (bytes_equal(letters, bytes_of("yy")))
        return UNIT_YEAR;
    TimeUnit unit = UNIT_YEAR;
    while (unit < UNIT_COUNT && !bytes_equal(letters, bytes_of(LETTERS[unit])))
        unit++;
    return unit;
}

gboolean pattern_parse(Pattern *pattern, Bytes source, GError **error)
{
    *pattern = (Pattern){0};
    if (source.length > PATTERN_MAX_WIDTH)
        return user_fail(error, "a time pattern has at most %d bytes", PATTERN_MAX_WIDTH);
    gboolean quoted = FALSE;
    while (source.length) {
        char c = source.data[0];
        gsize run = 1;
        if (bytes_has_prefix(source, bytes_of("''"))) {
            pattern->text[pattern->width++] = c;
            run = 2;
        } else if (c == '\'') {
            quoted = !quoted;
        } else if (quoted || !g_ascii_isalpha(c)) {
            pattern->text[pattern->width++] = c;
        } else {
            while (run < source.length && source.data[run] == c)
                run++;
            TimeUnit unit = unit_of_letters(bytes_head(source, run));
            if (unit == UNIT_COUNT)
                return user_fail(error,
                                 "'%.*s' is not one of " ALL_LETTERS "; put other letters "
                                 "in single quotes",
                                 (int)run, source.data);
            pattern->parts[pattern->part_count++] = (PatternPart){unit, pattern->width, run};
            memset(pattern->text + pattern->width, '0', run);
            pattern->width += run;
        }
        source = bytes_skip(source, run);
    }
    if (quoted)
        return user_fail(error, "the time pattern has an unclosed quote");
    return pattern->part_count > 0 || user_fail(error, "the time pattern has none of " ALL_LETTERS);
}

Bytes pattern_format(const Pattern *pattern, const Civil *civil, GStringChunk *arena)
{
    char *text = g_string_chunk_insert_len(arena, pattern->text, (gssize)pattern->width);
    for (guint i = 0; i < pattern->part_count; i++) {
        const PatternPart *part = &pattern->parts[i];
        int number = civil->part[part->unit];
        for (gsize digit = part->width; digit > 0; digit--, number /= 10)
            text[part->offset + digit - 1] = (char)('0' + number % 10);
    }
    return (Bytes){text, pattern->width};
}

gboolean pattern_read(const Pattern *pattern, Bytes text, Civil *civil, guint *units_read)
{
    const PatternPart *part = pattern->parts;
    const PatternPart *end = part + pattern->part_count;
    int number = 0;
    for (gsize at = 0; at < text.length; at++) {
        if (part == end || at < part->offset) {
            if (at >= pattern->width || text.data[at] != pattern->text[at])
                return FALSE;
            continue;
        }
        if (!g_ascii_isdigit(text.data[at]))
            return FALSE;
        number = number * 10 + g_ascii_digit_value(text.data[at]);
        if (at + 1 < part->offset + part->width)
            continue;
        if (is_short_year(part))
            number += number >= PATTERN_FIRST_SHORT_YEAR % 100 ? 1900 : 2000;
        if (*units_read & 1U << part->unit && civil->part[part->unit] != number)
            return FALSE;
        civil->part[part->unit] = number;
        *units_read |= 1U << part->unit;
        number = 0;
        part++;
    }
    return TRUE;
}

TimeUnit pattern_finest(const Pattern *pattern, gsize width)
{
    TimeUnit finest = UNIT_YEAR;
    for (guint i = 0; i < pattern->part_count && pattern->parts[i].offset < width; i++)
        finest = MAX(finest, pattern->parts[i].unit);
    return finest;
}

gboolean pattern_keeps_order(const Pattern *pattern, const Civil *first, const Civil *last)
{
    /* The parts that vary must appear from the coarsest down, with none left out. */
    TimeUnit next = UNIT_YEAR;
    while (next < UNIT_COUNT && first->part[next] == last->part[next])
        next++;
    for (guint i = 0; i < pattern->part_count; i++) {
        gboolean wraps = is_short_year(&pattern->parts[i]) &&
                         first->part[UNIT_YEAR] / 100 != last->part[UNIT_YEAR] / 100;
        if (pattern->parts[i].unit > next || wraps)
            return FALSE;
        if (pattern->parts[i].unit == next)
            next++;
    }
    return TRUE;
}

gsize pattern_short_width(const Pattern *pattern, const Civil *first, const Civil *last)
{
    const PatternPart *part = &pattern->parts[pattern->part_count - 1];
    while (part > pattern->parts && first->part[part->unit] == calendar_least(part->unit) &&
           last->part[part->unit] == calendar_greatest(last, part->unit))
        part--;
    return part->offset + part->width;
}
