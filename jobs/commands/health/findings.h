/* What the checks of `health` find, and what each check is given. */
#pragma once

#include "jobs/monitoring/inventory.h"

#define CHECK_NOT_CHECKED "not-checked"

/* Like troubles of one table. Its texts are safe to print. */
typedef struct {
    FindingLevel level;
    const char *check;
    char *table;     /* NULL if it is not about one table */
    GArray *regions; /* of guint: their numbers, the worst first; may be empty */
    GString *key;    /* of a row that shows the trouble; empty if there is none */
    char *evidence;  /* sentences: what is wrong, and what to do */
    /* Of strings: the `hbase shell` commands that would mend it, in order; may be empty. */
    GPtrArray *commands;
    guint rank;          /* among findings of one level, the lowest is the worst */
    gboolean is_sampled; /* only a run with samples can find it */
} HealthFinding;

/* An array of HealthFinding that owns them. */
GPtrArray *health_findings_new(void);
/* For sorting such an array, the worst first. */
int health_finding_compare_at(gconstpointer a, gconstpointer b);

/* The evidence, and then the first commands. The caller frees it. */
char *health_finding_text(const HealthFinding *finding);
/* Up to `most` of its commands on one line, or NULL if it has none. The caller frees it. */
char *health_finding_command(const HealthFinding *finding, guint most);

/* One check of one table. */
typedef struct {
    const Context *context;
    const Inventory *inventory;
    const InventoryTable *table; /* NULL for a finding about the whole cluster */
    GHashTable *configuration;   /* of a region server; NULL if it is unknown */
    const char *check;           /* the name that its findings get */
    guint rank;
    GPtrArray *findings;
} Checking;

/* Adds a finding, to which the caller may add regions and commands. `regions` may be NULL. */
HealthFinding *checking_report(const Checking *checking, FindingLevel level, const GArray *regions,
                               const char *format, ...) G_GNUC_PRINTF(4, 5);
void checking_not_checked(const Checking *checking, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds `VERB 'SUBJECT'` and then `rest`, which may be NULL. */
void health_finding_add_command(HealthFinding *finding, const char *verb, const char *subject,
                                const char *rest);
/* The same for each of the finding's regions. */
void health_finding_command_regions(HealthFinding *finding, const Regions *regions,
                                    const char *verb);
/* Adds the command that merges these regions, and then `rest`. */
void health_finding_add_merge(HealthFinding *finding, const Regions *regions, const GArray *numbers,
                              const char *rest);

/* An empty array of region numbers, which the caller owns. */
GArray *region_numbers_new(void);
/* "region 7", "regions 7 and 9" or "12 regions (7, 9, 10, ...)". The caller frees it. */
char *region_numbers_text(const GArray *numbers);
/* A key in quotes, cut if it is long. The caller frees it. */
char *health_key_text(Bytes key);
