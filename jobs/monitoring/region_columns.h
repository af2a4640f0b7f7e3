/* The columns of a load's regions, for `top`, the Load view and a report. */
#pragma once

#include "cluster/load/groups.h"
#include "jobs/core/sink.h"

/* One region, or one group of them. It borrows all of these. */
typedef struct {
    const Load *load;
    Grouping grouping;
    Group group;
    Measure measure;      /* of the share and the change */
    const Load *baseline; /* from which the change is taken; may be NULL */
    gboolean is_recorded; /* the load is from a recording */
    const char *table;    /* if not NULL, a server's line is only of this table of the load */
} RegionLine;

/* How a column is shown. Those from SHOWN_AS_SIZE on are numbers. */
typedef enum {
    SHOWN_AS_TEXT,
    SHOWN_AS_KEY,
    SHOWN_AS_FLAG,
    SHOWN_AS_CHART, /* it has no value: the Load view draws the line's past rates */
    SHOWN_AS_SIZE,
    SHOWN_AS_INDEX, /* 12054 */
    SHOWN_AS_COUNT, /* 12,054 */
    SHOWN_AS_REAL,
    SHOWN_AS_FRACTION, /* 0.95 */
    SHOWN_AS_RATE,
    SHOWN_AS_CHANGE, /* +12,054 */
    SHOWN_AS_PERCENT,
} ShownAs;

#define UNDER(grouping) (1U << (grouping))

typedef struct {
    const char *name; /* `top` has the columns that it names */
    ShownAs shown_as;
    union {
        const char *(*text)(const RegionLine *line); /* NULL if it is unknown */
        Bytes (*key)(const RegionLine *line);
        Size (*size)(const RegionLine *line);
        double (*number)(const RegionLine *line); /* NAN if it is unknown; also for a flag */
    } get;
    guint groupings;   /* under which the Load view has it */
    int minor;         /* above 0, that view drops it when there is no room; the highest first */
    const char *title; /* in that view; NULL for its name */
    const char *report_title; /* NULL if a report does not have it */
} RegionColumn;

/* In the order of the Load view and of a report. Those with no `groupings` come last, and then a
 * NULL name. */
extern const RegionColumn REGION_COLUMNS[];

/* NULL if there is none. */
const RegionColumn *region_column_named(const char *name);
const RegionColumn *region_column_of_rate(Measure measure);

/* For a job's answer. It borrows from the load. */
Datum region_column_datum(const RegionColumn *column, const RegionLine *line);
/* For people: the load's own text, or one that it has put in `scratch`, which must be empty. NULL
 * if a text is unknown. */
const char *region_column_text(const RegionColumn *column, const RegionLine *line,
                               GString *scratch);

/* Known only for a table or a server. */
Reads region_line_reads(const RegionLine *line);
/* The word for what is wrong with a line, or NULL. */
const char *region_line_alarm(const RegionLine *line);
