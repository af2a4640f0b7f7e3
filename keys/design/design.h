/* One design that is weighed, and what it is weighed against. */
#pragma once

#include "keys/design/key_parts.h"
#include "keys/design/trial.h"

typedef struct {
    const Workload *workload;
    const GArray *reads; /* of ReadPattern, the most important first; at least one */
    guint regions;
    gboolean regions_were_given;
    guint most_scans;           /* for the first read; 0 for the fewest that pass */
    const GArray *table_splits; /* of Bytes; NULL if there is no table */
} DesignGoal;

typedef enum {
    DESIGN_PRESENT,
    DESIGN_UNSALTED,
    DESIGN_SALTED,
} DesignKind;

/* The choices that the search makes. */
typedef struct {
    DesignKind kind;
    FieldOrder order;
    guint regions;
    /* Of a salt: */
    guint32 hashed;  /* fields */
    TimeUnit period; /* of the time that is hashed with them, or WHOLE_TIME for none */
    guint spread;    /* over how many buckets the other fields spread one value; 1 for none */
    guint buckets_per_region;
} DesignChoices;

typedef struct {
    DesignChoices choices;
    guint serial;  /* of two designs that are as good, the lower is taken */
    GString *text; /* its statements */
    Scheme *scheme;
    gboolean is_newest_first;
    GArray *splits; /* of Bytes */
    GStringChunk *arena;

    GArray *costs; /* of ReadCost, one for each read */
    Trial trial;
    char *fault; /* why it cannot be proposed, to follow "it"; NULL if it can */
} Design;

void design_free(Design *design);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Design, design_free)

ReadPattern design_goal_read(const DesignGoal *goal, guint index);
/* The fields that a new key holds: all those of the present one, and those that it lacks. */
guint32 design_goal_fields(const DesignGoal *goal);

/* For a read; 0 if it needs a full scan. */
guint design_scans(const Design *design, guint read);
/* Negative if `a` serves the reads after the first better, and positive if `b` does. */
int design_compare_later_reads(const Design *a, const Design *b);
/* Whether its split keys come from a table's sample, which only estimates where the rows are. */
gboolean design_has_estimated_splits(const Design *design, const DesignGoal *goal);
/* Whether both have a salt of the same input, whatever their numbers of buckets. */
gboolean design_has_same_input(const Design *a, const Design *b);
/* Whether `a` spreads the rows better than `b`, by more than a sample can be wrong. */
gboolean design_is_more_even(const Design *a, const Design *b);
