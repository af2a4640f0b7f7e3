#include "jobs/reading/written.h"

void written_say(Span period, GTimeZone *zone, Sink *sink)
{
    g_autoptr(GString) text = g_string_new("reading only cells written");
    if (period.first > 0)
        calendar_append_instant(g_string_append(text, " at or after "), zone, period.first);
    if (calendar_covers(period.last))
        calendar_append_instant(
            g_string_append(text, period.first > 0 ? " and before " : " before "), zone,
            period.last + 1);
    sink_finding(sink, FINDING_NOTE, "written", "%s, in the zone %s", text->str,
                 g_time_zone_get_identifier(zone));
}
