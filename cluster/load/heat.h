/* The heat map: a load's history in shades, with a line for each band of regions and a column for
 * one or more samples. The screen, reports and `history` all draw this one. */
#pragma once

#include "base/format.h"
#include "cluster/load/load.h"

/* Neighbouring regions. A hot one has a band to itself. */
typedef struct {
    guint first, count; /* places in the load's topology */
    guint busiest;      /* the place with the highest peak */
    double mean;        /* the band's rate, over the samples */
} Band;

typedef enum {
    HEAT_OF_RATES,  /* a band shows the mean of its regions */
    HEAT_OF_PEAKS,  /* a recording may have more peaks than there are bands: each shows its highest
                     */
    HEAT_OF_COUNTS, /* as HEAT_OF_RATES, but the highest is always the darkest */
} HeatKind;

typedef struct {
    HeatKind kind;
    Measure measure;
    guint bands, columns; /* at most so many */
    guint first, end;     /* samples of the load's history; `end` is the one after the last */
} HeatRequest;

typedef struct {
    const Load *load;
    GArray *bands;
    guint first_sample, samples; /* of the load's history */
    guint columns, samples_per_column;
    double *cells;  /* each band's rate in each sample, a band at a time */
    double *totals; /* each sample's rate */
    double *shown;  /* the same for heat_rate, in each column */
    double peak;    /* the highest of those */
    double top;     /* of the scale */
} Heat;

/* It borrows the load. The caller owns the map. */
Heat *heat_new(const Load *load, const HeatRequest *request);
void heat_free(Heat *heat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heat, heat_free)

const Band *heat_band(const Heat *heat, guint band);
/* The sum over the band's regions. */
double heat_cell(const Heat *heat, guint band, guint sample);
/* The highest rate in the column's samples, for one region of the band; NAN if it is unknown. */
double heat_rate(const Heat *heat, guint band, guint column);

enum {
    HEAT_UNKNOWN = -1, /* in place of a shade */
    HEAT_SHADES = 5 /* 0 is no load, and each other is for four times the rate of the one before */
};

int heat_shade(const Heat *heat, guint band, guint column);
/* The highest rate that has this shade. */
Formatted heat_shade_limit(const Heat *heat, int shade);
/* One of Unicode's shaded blocks, or else of ASCII. */
const char *heat_character(int shade, gboolean in_unicode);
