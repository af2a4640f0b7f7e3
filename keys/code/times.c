#include "keys/code/times.h"

#include <string.h>

enum {
    /* Before this year rowscope counts Julian days, which neither language's library does. */
    FIRST_YEAR = 1583,
    LAST_YEAR = 9999,
    /* GLib applies a zone's rule for summer time no further, where Java and Python go on. */
    LAST_YEAR_OF_RULES = 2998,
    MINUTE = 60 * 1000,
    MOST_OFFSET = 18 * 60 * MINUTE, /* that Java allows */
};

static const char LETTERS[UNIT_COUNT] = {'y', 'M', 'd', 'H', 'm', 's', 'S'};

gboolean times_have_clock_changes(const Scheme *scheme)
{
    return strchr(scheme->zone_name, '/') != NULL;
}

static int last_year(const Scheme *scheme)
{
    return times_have_clock_changes(scheme) ? LAST_YEAR_OF_RULES : LAST_YEAR;
}

gboolean times_can_format(const Scheme *scheme, gint64 instant)
{
    int year = calendar_civil(scheme->zone, instant).part[UNIT_YEAR];
    return calendar_covers(instant) && year >= FIRST_YEAR && year <= last_year(scheme);
}

static const char *zone_value(Program *program)
{
    const Scheme *scheme = program->scheme;
    if (times_have_clock_changes(scheme))
        return FILL(program, "ZoneId.of($1)", "zoneinfo.ZoneInfo($1)",
                    program_string(program, bytes_of(scheme->zone_name)));
    gint64 offset = calendar_offset(scheme->zone, 0);
    g_autoptr(GString) name = g_string_new(NULL);
    calendar_append_offset(name, offset);
    int minutes = (int)(offset / MINUTE);
    const char *length = minutes % 60 ? program_printf(program, "minutes=%d", minutes)
                                      : program_printf(program, "hours=%d", minutes / 60);
    return FILL(program, "ZoneId.of(\"$1\")", "datetime.timezone(datetime.timedelta($2))",
                name->str, length);
}

void times_define_zone(Program *program)
{
    program_constant(program, "zone", "ZoneId", zone_value(program));
    program_constant(program, "first_year", "int", program_number(program, FIRST_YEAR));
    program_constant(program, "last_year", "int",
                     program_number(program, last_year(program->scheme)));
}

static void check_zone(Program *program)
{
    const Scheme *scheme = program->scheme;
    gint64 offset = calendar_offset(scheme->zone, 0);
    gboolean is_usual = times_have_clock_changes(scheme)
                            ? g_regex_match_simple("^[A-Z][\\w/+-]+$", scheme->zone_name, 0, 0)
                            : offset % MINUTE == 0 && ABS(offset) <= MOST_OFFSET;
    if (!is_usual)
        program_refuse(program,
                       "the zone %s is neither a name such as Asia/Shanghai nor an offset in "
                       "whole minutes of at most 18 hours",
                       scheme->zone_name);
}

/* The text between two parts of a pattern. */
static void append_literal(const Program *program, GString *out, Bytes literal)
{
    g_autofree char *text = bytes_to_text(literal);
    gboolean is_java = program->language == CODE_JAVA;
    g_autofree char *escaped = text_replace(text, is_java ? "'" : "%", is_java ? "''" : "%%");
    const char *quote = is_java && text[strspn(text, " -/:._,|'")] ? "'" : "";
    /* Java would read three quotes as a quote and the start of quoted text. */
    gsize leading = *quote ? strspn(escaped, "'") : 0;
    g_string_append_printf(out, "%.*s%s%s%s", (int)leading, escaped, quote, escaped + leading,
                           quote);
}

static void append_part(const Program *program, GString *out, const PatternPart *part)
{
    if (program->language == CODE_JAVA)
        for (gsize i = 0; i < part->width; i++)
            g_string_append_c(out, LETTERS[part->unit]);
    else if (part->unit == UNIT_YEAR && part->width == 2)
        g_string_append(out, "%y");
    else
        g_string_append_printf(out, "%%%c", "YmdHMSf"[part->unit]);
}

Fragment times_format(Program *program, const Pattern *pattern, const char *instant)
{
    static const char *const names[UNIT_COUNT] = {"year",   "month",  "day",        "hour",
                                                  "minute", "second", "millisecond"};
    check_zone(program);
    if (!g_utf8_validate_len(pattern->text, pattern->width, NULL)) {
        program_refuse(program, "a pattern of fmt() has a zero byte or is not UTF-8; put those "
                                "bytes in the key beside fmt()");
        return (Fragment){.text = instant, .held = HELD_STRING};
    }
    g_autoptr(GString) text = g_string_new(NULL);
    gsize done = 0;
    for (const PatternPart *part = pattern->parts; part < pattern->parts + pattern->part_count;
         part++) {
        append_literal(program, text, (Bytes){pattern->text + done, part->offset - done});
        append_part(program, text, part);
        done = part->offset + part->width;
    }
    append_literal(program, text, (Bytes){pattern->text + done, pattern->width - done});

    TimeUnit unit = pattern_finest(pattern, pattern->width);
    const char *format = program_constant(
        program, program_printf(program, "%s_format", names[unit]), "DateTimeFormatter",
        FILL(program, "DateTimeFormatter.ofPattern($1)", "$1",
             program_string(program, bytes_of_string(text))));
    const char *python = unit == UNIT_MILLI ? "_format_millis($1, $2)" : "_clock($1).strftime($2)";
    return (Fragment){.text = FILL(program, "clock($1).format($2)", python, instant, format),
                      .held = HELD_STRING};
}

const char *times_layout(Program *program, const Pattern *pattern)
{
    char layout[PATTERN_MAX_WIDTH];
    for (gsize i = 0; i < pattern->width; i++)
        layout[i] = (char)(strchr(" -/:.", pattern->text[i]) ? pattern->text[i] : '_');
    for (guint i = 0; i < pattern->part_count; i++)
        memset(layout + pattern->parts[i].offset, LETTERS[pattern->parts[i].unit],
               pattern->parts[i].width);
    return program_string(program, (Bytes){layout, pattern->width});
}

gboolean times_always_sort(const Pattern *pattern)
{
    return pattern_keeps_order(pattern, &(Civil){{FIRST_YEAR}}, &(Civil){{LAST_YEAR}});
}
