/* The settings tsd.storage.salt.width and .buckets under which a table's keys were written. */
#pragma once

#include "jobs/known_writers/opentsdb/key_layout.h"

typedef struct {
    gsize width; /* 0 for no salt */
    guint buckets;
    gboolean is_proven; /* if not, `buckets` is one more than the highest sampled salt */
    guint series;       /* how many of the sample it explains */
} SaltSetting;

/* From the table's sample and a few more reads. The caller owns the array of SaltSetting. The
 * proven ones come first, and of those the one with most series. */
GArray *salt_settings_find(const WriterTable *table, IdWidths widths);
