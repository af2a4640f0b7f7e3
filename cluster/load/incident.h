/* A period in which a region or a server ran hot, stalled or was silent. Times are in epoch
 * milliseconds, and texts are escaped. */
#pragma once

#include "cluster/load/load.h"
#include "cluster/load/probe_report.h"

typedef enum {
    INCIDENT_HOT_REGION,
    INCIDENT_HOT_SERVER,
    INCIDENT_STALLED,
    INCIDENT_SILENT,
    INCIDENT_KIND_COUNT
} IncidentKind;

/* The names that scripts and recordings use: hot-region, stalled, and so on; and reads, writes or
 * filtered. An unknown name gives INCIDENT_KIND_COUNT or MEASURE_COUNT. */
const char *incident_kind_name(IncidentKind kind);
IncidentKind incident_kind_named(const char *name);
const char *incident_measure_name(Measure measure);
Measure incident_measure_named(const char *name);

typedef struct {
    gint64 id;       /* in its recording; 0 until it is stored */
    gboolean is_new; /* the latest sample began it */
    IncidentKind kind;
    gint64 began, ended; /* `ended` is the end of the last sample that showed it */
    gint64 peak_time;    /* a moment in its worst sample */
    const char *server;  /* at the peak; may be NULL */

    Measure measure; /* only if it is hot */
    double peak;     /* rows a second; NAN unless it is hot */
    Health health;   /* the worst figures of a stalled server */

    /* Only for a hot region: */
    const char *table, *region_name;
    guint number; /* of the region, at the peak */

    /* From its last probe; NULL without one: */
    const char *cause;
    const char *client; /* the address that sent most of the calls, if that is known */
    KeyGroup leader;    /* the keys that make up half of the load; `rows` is 0 if none do */
    Scheme *scheme;     /* which read those keys; owned, and may be NULL */

    GStringChunk *arena;
} Incident;

/* The caller owns a reference. */
Incident *incident_new(IncidentKind kind);
Incident *incident_ref(Incident *incident);
void incident_unref(Incident *incident);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Incident, incident_unref)

/* An array that owns references. The caller owns it. */
GPtrArray *incidents_new(void);

/* A copy that lasts as long as the incident; NULL for NULL. */
const char *incident_keep(Incident *incident, const char *text);
gboolean incident_is_hot(const Incident *incident);
/* Copies a group of keys, if it has half of the `rows` that a probe saw. */
void incident_set_leader(Incident *incident, const KeyGroup *group, guint rows);
/* Copies what a probe found. `scheme` may be NULL. */
void incident_set_probe(Incident *incident, const ProbeReport *report, Scheme *scheme);

/* A hot one is worse than any other. Of two hot ones, the worse has the peak that costs more; of
 * two others, it lasted longer. */
gboolean incident_is_worse(const Incident *a, const Incident *b);
/* NULL if there are none. */
const Incident *incidents_worst(const GPtrArray *incidents);

/* What happened, without its time: "region 7 of calls peaked at 2,000 writes/s". The caller frees
 * it. */
char *incident_describe(const Incident *incident);
