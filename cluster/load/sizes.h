/* How large a region is, and how well that is known. */
#pragma once

#include <math.h>

#include "base/format.h"

/* As a source reports them. Negative, or NAN, where it does not say. */
typedef struct {
    gint64 stored, memstore;
    gint32 store_files;
    float locality;
} Sizes;
#define SIZES_UNKNOWN ((Sizes){-1, -1, -1, NAN})

/* The reported bytes in the store files and the memstore; -1 if that is unknown. It is for
 * comparing regions. To show a size, use sizes_whole. */
gint64 sizes_total(const Sizes *sizes);

/* A size that can be shown. */
typedef struct {
    gint64 bytes;      /* -1 if it is unknown */
    gboolean is_limit; /* the true size is at most this */
} Size;
#define SIZE_UNKNOWN ((Size){-1, FALSE})

Size sizes_memstore(const Sizes *sizes);
/* The store files and the memstore. */
Size sizes_whole(const Sizes *sizes);
/* Whether HBase would report `exact` as `rounded`, which is in whole MiB. */
gboolean sizes_round_to(const Sizes *exact, const Sizes *rounded);

/* Unknown if either is. */
Size size_sum(Size a, Size b);
/* "exact" or "at most"; NULL if it is unknown. */
const char *size_precision(Size size);
/* 2.5K, or at most 6.0M */
Formatted size_format(Size size);
