#include "jobs/output/heat_text.h"

#include <string.h>

#include "base/calendar.h"

enum {
    MINUTE = 60 * 1000,
    SHORTEST_DAY = 23 * 60 * MINUTE,
    AXIS_UNIT = 6, /* the times above a line are a multiple of this many columns apart */
};

static void append_place(GString *out, const Topology *topology, guint place, gboolean with_table)
{
    if (with_table)
        g_string_append_printf(out, "%s ", topology_table_of(topology, place)->name);
    g_string_append_printf(out, "%u", topology_place(topology, place)->number);
}

char *heat_text_band(const Heat *heat, guint band)
{
    const Topology *topology = heat->load->topology;
    guint first = heat_band(heat, band)->first;
    guint last = first + heat_band(heat, band)->count - 1;
    GString *name = g_string_new(NULL);
    append_place(name, topology, first, topology->tables->len > 1);
    if (last > first)
        append_place(g_string_append(name, ".."), topology, last,
                     topology_table_of(topology, first) != topology_table_of(topology, last));
    return g_string_free(name, FALSE);
}

static gint64 time_of(const Heat *heat, guint column)
{
    const Sample *sample =
        heat->load->history->pdata[heat->first_sample + column * heat->samples_per_column];
    return sample->time;
}

char *heat_text_time(const Heat *heat, GTimeZone *zone, guint column)
{
    gint64 length = time_of(heat, heat->columns - 1) - time_of(heat, 0);
    gint64 step = length / MAX(heat->columns - 1, 1);
    TimeUnit unit = step < MINUTE ? UNIT_SECOND : UNIT_MINUTE;
    gint64 time = time_of(heat, column);
    Civil civil = calendar_civil(zone, time);
    gboolean is_day = step >= SHORTEST_DAY && calendar_span_at(zone, time, UNIT_DAY).first == time;
    g_autoptr(GString) text = g_string_new(NULL);
    calendar_append(text, &civil, is_day ? UNIT_DAY : unit);
    if (step >= SHORTEST_DAY)
        return g_strdup(text->str);
    return g_strdup(text->str + strlen(length >= SHORTEST_DAY ? "yyyy-" : "yyyy-MM-dd "));
}

char *heat_text_line(const Heat *heat, guint band, gboolean in_unicode)
{
    GString *line = g_string_new(NULL);
    for (guint column = 0; column < heat->columns; column++)
        g_string_append(line, heat_character(heat_shade(heat, band, column), in_unicode));
    return g_string_free(line, FALSE);
}

char *heat_text_axis(const Heat *heat, GTimeZone *zone)
{
    GString *axis = g_string_new(NULL);
    for (guint column = 0; column < heat->columns; column += AXIS_UNIT) {
        g_autofree char *time = heat_text_time(heat, zone, column);
        if (column == 0 || (axis->len + 1 < column && column + strlen(time) <= heat->columns))
            g_string_append_printf(axis, "%*s%s", (int)(column - axis->len), "", time);
    }
    return g_string_free(axis, FALSE);
}

char *heat_text_legend(const Heat *heat, gboolean in_unicode)
{
    GString *legend = g_string_new(NULL);
    g_string_printf(legend, "%s none", heat_character(0, in_unicode));
    for (int shade = 1; shade < HEAT_SHADES; shade++)
        g_string_append_printf(legend, ", %s up to %s", heat_character(shade, in_unicode),
                               heat_shade_limit(heat, shade).text);
    return g_string_free(legend, FALSE);
}
