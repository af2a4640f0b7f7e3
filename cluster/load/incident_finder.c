#include "cluster/load/incident_finder.h"

enum {
    LONGEST_NEARLY_HOT = 15 * 60000,
    /* The reads of a probe may show for this long, and in this many samples of any length. */
    PROBE_LENGTH = 20000,
    PROBE_SAMPLES = 2,
};
/* A region is nearly hot at this share of the lowest rate at which it was hot. */
#define NEARLY_HOT 0.8

/* An incident that may go on. */
typedef struct {
    Incident *incident;
    double lowest_rate;
    gint64 nearly_hot; /* the last time */
    guint samples;     /* in which it was hot */
    gboolean is_held;  /* it may be only a probe, and has not been given out */
} Open;

struct IncidentFinder {
    GHashTable *open; /* the text of key_of -> Open */
};

typedef struct {
    IncidentFinder *finder;
    const Load *load;
    gint64 began, ended;
    GPtrArray *found;
} Update;

static void open_free(gpointer data)
{
    Open *open = data;
    incident_unref(open->incident);
    g_free(open);
}

IncidentFinder *incident_finder_new(void)
{
    IncidentFinder *finder = g_new(IncidentFinder, 1);
    finder->open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, open_free);
    return finder;
}

void incident_finder_free(IncidentFinder *finder)
{
    g_hash_table_unref(finder->open);
    g_free(finder);
}

/* `subject` is a region's encoded name, or a server's name. */
static char *key_of(IncidentKind kind, Measure measure, const char *subject)
{
    return g_strdup_printf("%d %d %s", kind, measure, subject);
}

static Open *add_open(IncidentFinder *finder, Incident *incident)
{
    const char *subject =
        incident->kind == INCIDENT_HOT_REGION ? incident->region_name : incident->server;
    Open *open = g_new(Open, 1);
    *open = (Open){incident_ref(incident), incident->peak, .nearly_hot = incident->ended};
    g_hash_table_insert(finder->open, key_of(incident->kind, incident->measure, subject), open);
    return open;
}

void incident_finder_resume(IncidentFinder *finder, Incident *incident)
{
    add_open(finder, incident);
}

/* Any rowscope that sees hot writes may probe them, which reads the region for some seconds. The
 * counters do not say who reads. */
static gboolean may_be_probed(const Update *update, IncidentKind kind, const char *subject)
{
    g_autofree char *key = key_of(kind, MEASURE_WRITES, subject);
    return g_hash_table_contains(update->finder->open, key);
}

/* The incident that goes on in this load, or a new one. */
static Open *extend(const Update *update, IncidentKind kind, Measure measure, const char *subject)
{
    g_autofree char *key = key_of(kind, measure, subject);
    Open *open = g_hash_table_lookup(update->finder->open, key);
    gboolean is_new = !open;
    if (is_new) {
        g_autoptr(Incident) incident = incident_new(kind);
        incident->measure = measure;
        incident->began = update->began;
        if (kind == INCIDENT_HOT_REGION)
            incident->region_name = incident_keep(incident, subject);
        else
            incident->server = incident_keep(incident, subject);
        gboolean is_held = may_be_probed(update, kind, subject);
        open = add_open(update->finder, incident);
        open->is_held = is_held;
    }
    Incident *incident = open->incident;
    open->nearly_hot = incident->ended = update->ended;
    open->samples++;
    incident->is_new = is_new || open->is_held;
    if (open->samples > PROBE_SAMPLES && incident->ended - incident->began > PROBE_LENGTH)
        open->is_held = FALSE;
    if (!open->is_held)
        g_ptr_array_add(update->found, incident_ref(incident));
    return open;
}

/* TRUE if the rate is a new peak. */
static gboolean take_rate(Open *open, double rate)
{
    Incident *incident = open->incident;
    open->lowest_rate = fmin(open->lowest_rate, rate);
    if (rate <= incident->peak)
        return FALSE;
    incident->peak = rate;
    incident->peak_time = incident->ended - 1;
    return TRUE;
}

static void add_hot_region(const Update *update, guint place, Measure measure)
{
    const Load *load = update->load;
    const Place *at = topology_place(load->topology, place);
    Open *open = extend(update, INCIDENT_HOT_REGION, measure, at->region->name);
    Incident *incident = open->incident;
    if (!take_rate(open, load_rate(load, place, measure)))
        return;
    incident->number = at->number;
    if (!incident->table)
        incident->table = incident_keep(incident, topology_table_of(load->topology, place)->name);
    if (g_strcmp0(incident->server, load_server_name(load, place)) != 0)
        incident->server = incident_keep(incident, load_server_name(load, place));
}

static void check_health(const Update *update, const ServerLoad *server)
{
    g_autofree char *signs = load_stall(&server->health);
    if (!server->regions || (!server->silent && !signs))
        return;
    IncidentKind kind = server->silent ? INCIDENT_SILENT : INCIDENT_STALLED;
    Incident *incident = extend(update, kind, 0, server->name)->incident;
    Health *worst = &incident->health;
    if (server->silent && !incident->peak_time)
        incident->began = MIN(incident->began, incident->ended - server->age);
    if (!incident->peak_time || (!server->silent && server->health.queue > worst->queue))
        incident->peak_time = incident->ended - 1;
    if (!server->silent)
        *worst = (Health){MAX(worst->queue, server->health.queue),
                          fmax(worst->gc_share, server->health.gc_share),
                          worst->blocked || server->health.blocked};
}

static gboolean is_nearly_hot(const Open *open, const Load *load)
{
    int place = topology_find(load->topology, open->incident->region_name);
    return place >= 0 &&
           load_rate(load, (guint)place, open->incident->measure) >= NEARLY_HOT * open->lowest_rate;
}

static void close_calm_incidents(const Update *update)
{
    GHashTableIter each;
    gpointer value = NULL;
    g_hash_table_iter_init(&each, update->finder->open);
    while (g_hash_table_iter_next(&each, NULL, &value)) {
        Open *open = value;
        gboolean has_paused = open->incident->ended < update->began;
        if ((open->is_held && has_paused) || update->began - open->nearly_hot >= INCIDENT_CALM ||
            update->began - open->incident->ended >= LONGEST_NEARLY_HOT)
            g_hash_table_iter_remove(&each);
        else if (is_nearly_hot(open, update->load))
            open->nearly_hot = update->ended;
    }
}

GPtrArray *incident_finder_update(IncidentFinder *finder, const Load *load, gint64 began,
                                  gint64 ended)
{
    static const Measure writes_first[MEASURE_COUNT] = {MEASURE_WRITES, MEASURE_READS,
                                                        MEASURE_FILTERED};
    const Update update = {finder, load, began, ended, incidents_new()};
    close_calm_incidents(&update);
    for (gsize i = 0; i < MEASURE_COUNT; i++) {
        Measure measure = writes_first[i];
        for (guint place = 0; place < load->topology->places->len; place++)
            if (load->regions[place].hot[measure] &&
                topology_place(load->topology, place)->region->name)
                add_hot_region(&update, place, measure);
        int index = load->verdict.of[measure].hot_server;
        const ServerLoad *server = index < 0 ? NULL : load_server(load, (guint)index);
        if (server)
            take_rate(extend(&update, INCIDENT_HOT_SERVER, measure, server->name),
                      server->rates[measure]);
    }
    for (guint i = 0; i < load->servers->len; i++)
        check_health(&update, load_server(load, i));
    return update.found;
}
