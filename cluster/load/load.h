/* A cluster's load at one moment, with its history. Immutable once it is shared. Rates are per
 * second and NAN where they are unknown; times are in milliseconds. */
#pragma once

#include "cluster/load/measurement.h"
#include "cluster/load/reads.h"
#include "cluster/load/topology.h"

enum {
    HOT_RATE = 100 /* below this, nothing is hot */
};

/* A total is unknown only if all of its parts are. */
static inline double rate_sum(double a, double b)
{
    if (isnan(a))
        return b;
    return isnan(b) ? a : a + b;
}

typedef struct {
    gint64 time; /* since the epoch */
    Topology *topology;
    /* One rate for each place. Each measure has its own array, so that Heat can read it quickly. */
    float *rates[MEASURE_COUNT];
    float store[];
} Sample;

/* With every rate unknown. The caller owns a reference. */
Sample *sample_new(gint64 time, Topology *topology);
Sample *sample_ref(Sample *sample);
void sample_unref(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_unref)

/* The rate in this sample of the region that is at `place` in `topology`, which may be newer. */
double sample_rate(const Sample *sample, const Topology *topology, guint place, Measure measure);

/* Why a region has no rate, if it has none. */
typedef enum {
    RATE_KNOWN,
    RATE_FIRST, /* there has been only one report */
    RATE_MOVED,
    RATE_SPLIT,
    RATE_MERGED,
    RATE_SILENT,
    RATE_ABSENT, /* no server reports it */
    RATE_STATE_COUNT
} RateState;
const char *rate_state_name(RateState state);

typedef struct {
    RateState state;
    int server; /* an index into the servers, or -1 */
    Sizes sizes;
    gboolean hot[MEASURE_COUNT];
} RegionLoad;

/* In any measure. */
gboolean region_load_is_hot(const RegionLoad *region);

/* A read replica. Its rates are part of its region's rates, and of its own server's. */
typedef struct {
    guint place; /* of a region that has a server */
    guint server;
    const char *name; /* encoded */
    float rates[MEASURE_COUNT];
} ReplicaLoad;

typedef struct {
    const char *instance, *name, *web;
    gint64 age; /* of its report */
    gboolean silent;
    Health health;
    /* Over the topology's regions: */
    guint regions;
    double rates[MEASURE_COUNT];
    Reads reads;
} ServerLoad;

/* One table's reads on one server. */
typedef struct {
    int table; /* an index into the topology's tables; -1 if the server does not say which */
    guint server;
    Reads reads;
} TableReads;

/* Bytes and read times come later than row rates: they take two readings, 10 s apart. */
typedef enum {
    READS_READY, /* they are here, or will not come */
    READS_WAITING,
    READS_SUSPECT, /* waiting, and the first reading showed large or slow calls */
} ReadsState;

typedef enum {
    VERDICT_UNKNOWN,
    VERDICT_IDLE,
    VERDICT_EVEN,
    VERDICT_UNEVEN,
    VERDICT_HEAVY, /* or slow */
    VERDICT_HOT_REGION,
    VERDICT_HOT_SERVER,
    VERDICT_STALLED,
    VERDICT_UNSERVED,
    VERDICT_SILENT,
} VerdictKind;

typedef struct {
    VerdictKind kind; /* from VERDICT_IDLE to VERDICT_HOT_SERVER */
    int busiest;      /* the place of the region to probe first, or -1 */
    int hot_server;   /* -1 if there is none */

    /* About the table of the busiest region: */
    double others_mean;
    guint rated_regions, idle_regions;
    gboolean leaves_regions_idle; /* that is why it is uneven */
    gboolean is_light;            /* that region stands out, but its rate is too low to matter */
} MeasureVerdict;

typedef struct {
    VerdictKind kind;
    const char *text;
    Measure measure;         /* the one that matters most */
    int busiest, hot_server; /* in that measure */
    MeasureVerdict of[MEASURE_COUNT];
    int heavy; /* an index into the load's `reads`, as load_worst_reads gives it for any table */
} Verdict;

typedef struct {
    guint64 serial;
    gint64 taken;        /* on the monotonic clock; 0 for a saved load, which does not age */
    gint64 clock_offset; /* the cluster's clock minus ours */
    const char *source;  /* NULL if there is none */
    const char *problem; /* why there are no figures, or why they are stale; or NULL */
    gboolean settled;    /* every server has had time to give two reports */
    Sample *now;
    const Topology *topology; /* of `now` */
    GPtrArray *history;       /* of Sample, oldest first */
    RegionLoad *regions;      /* one for each place */
    GArray *servers;          /* of ServerLoad */
    GArray *replicas;         /* of ReplicaLoad */
    double totals[MEASURE_COUNT];
    GArray *reads;      /* of TableReads */
    Reads *table_reads; /* their sums, one for each of the topology's tables */
    ReadsState reads_state;
    const char *reads_problem; /* why a server gave none, or NULL */
    Verdict verdict;
    GStringChunk *arena;
} Load;

/* With no servers, and every region absent. The caller owns a reference. */
Load *load_new(Sample *now);
Load *load_ref(Load *load);
void load_unref(Load *load);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Load, load_unref)

/* A copy that lasts as long as the load; NULL for NULL. */
const char *load_keep(Load *load, const char *text);

double load_rate(const Load *load, guint place, Measure measure);
/* The sum of the region's rates in every measure. */
double load_total_rate(const Load *load, guint place);
/* The part of the region's rate that its read replicas serve. */
double load_replica_rate(const Load *load, guint place, Measure measure);
const ReplicaLoad *load_replica(const Load *load, guint index);
const TableReads *load_reads_at(const Load *load, guint index);
/* Its index in the topology's tables, or -1. */
int load_find_table(const Load *load, const char *name);
/* The name of its table, or NULL. */
const char *load_reads_table(const Load *load, const TableReads *part);
/* The bytes and read times of a table, on all its servers. reads_trouble judges them. */
Reads load_table_reads(const Load *load, const char *table);
/* The index in `reads` of the server where this table, or with NULL any, is heaviest or slowest.
 * -1 if it has neither trouble. */
int load_worst_reads(const Load *load, const char *table);
/* The figures by which one of `reads` is judged: those of its whole table, if it has one. */
const Reads *load_whole_reads(const Load *load, const TableReads *part);
ServerLoad *load_server(const Load *load, guint index);
/* The server that reports the region, or else the one that it is assigned to, or NULL. */
const char *load_server_name(const Load *load, guint place);
/* How many regions have no rates. */
guint load_count_unknown(const Load *load);
/* Whether no server reports the region, though all have had time to. */
gboolean load_is_unserved(const Load *load, guint place);
/* The first region that no server reports, or to which hbase:meta gives no server; or -1. Unlike
 * one that is unserved, it may only be moving. */
int load_find_closed(const Load *load);
/* Whether figures are missing because something is wrong, and not only because a region has just
 * moved. */
gboolean load_is_partial(const Load *load);
/* The age now of the oldest report, not counting those of silent servers. */
gint64 load_age(const Load *load);
/* What is wrong with a server's health, or NULL. The caller frees it. */
char *load_stall(const Health *health);
