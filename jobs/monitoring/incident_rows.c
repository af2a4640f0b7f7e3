#include "jobs/monitoring/incident_rows.h"

#include "base/format.h"
#include "jobs/monitoring/past.h"

const JobColumn INCIDENT_COLUMNS[] = {
    {.name = "from", .show = SHOW_FOR_SCRIPTS},
    {.name = "to", .show = SHOW_FOR_SCRIPTS},
    {.name = "from", .show = SHOW_FOR_PEOPLE},
    {.name = "lasted", .show = SHOW_FOR_PEOPLE},
    {.name = "table"},
    {.name = "region"},
    {.name = "server"},
    {.name = "measure"},
    {.name = "peak"},
    {.name = "reading"},
    {.name = "who", .show = SHOW_FOR_SCRIPTS},
    {.name = "who", .show = SHOW_FOR_PEOPLE},
    {.name = "fields", .kind = COLUMN_FIELDS, .show = SHOW_IN_JSONL},
    {.name = "client", .show = SHOW_IF_ROOM},
    {.name = "kind", .show = SHOW_FOR_SCRIPTS},
    {.name = "name", .show = SHOW_FOR_SCRIPTS},
    {.name = "key", .show = SHOW_FOR_SCRIPTS},
    {.name = "peak_time", .show = SHOW_FOR_SCRIPTS},
    {0},
};

gboolean incident_add_row(const Incident *incident, gboolean has_ended, GTimeZone *zone, Sink *sink,
                          GError **error)
{
    const KeyGroup *leader = &incident->leader;
    gboolean is_region = incident->kind == INCIDENT_HOT_REGION;
    g_autofree char *began = past_format_time(zone, incident->began);
    Formatted lasted = format_duration(incident->ended - incident->began);

    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    Record record =
        incident->scheme ? hot_keys_record(incident->scheme, leader, arena) : (Record){0};
    Datum fields = record.known ? datum_fields(&record) : DATUM_NONE;
    fields.scheme = incident->scheme;
    Datum who = datum_text(leader->who.length ? leader->who.data : NULL);
    Datum key = leader->rows ? datum_key(leader->key) : DATUM_NONE;
    const Datum row[] = {
        datum_number(incident->began),
        has_ended ? datum_number(incident->ended) : DATUM_NONE,
        datum_text(began),
        datum_text(has_ended ? lasted.text : NULL),
        datum_text(incident->table),
        is_region ? datum_number(incident->number) : DATUM_NONE,
        datum_text(incident->server),
        datum_text(incident_is_hot(incident) ? incident_measure_name(incident->measure) : NULL),
        datum_real(incident->peak, 1),
        datum_text(is_region ? incident->cause : incident_kind_name(incident->kind)),
        who,
        leader->who.length ? who : key,
        fields,
        datum_text(incident->client),
        datum_text(incident_kind_name(incident->kind)),
        datum_text(incident->region_name),
        key,
        datum_number(incident->peak_time),
    };
    return sink_row(sink, row, error);
}
