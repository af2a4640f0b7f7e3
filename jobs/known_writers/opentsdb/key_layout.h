/* The widths of the parts of a key: a salt, a metric's id, the hour, and the ids of tags. They are
 * settings that OpenTSDB does not store. */
#pragma once

#include "jobs/known_writers/interface/writer.h"

enum {
    MAX_PART_WIDTH = 8, /* of a salt or an id */
    HOUR_WIDTH = 4,
};

typedef struct {
    gsize metric;
    TagWidths tags;
} IdWidths;

#define USUAL_ID_WIDTHS ((IdWidths){3, {3, 3}})

typedef struct {
    Bytes salt, metric, tags;
} KeyParts;

/* FALSE if the key cannot have ids of these widths and at least one tag. */
gboolean key_layout_split(Bytes key, IdWidths widths, KeyParts *parts);

/* Whether most of the keys, an array of Bytes, have a whole hour where OpenTSDB could put it. */
gboolean key_layout_is_possible(const GArray *keys);

/* Tries the ids that each layout would give in the table of ids, with one batch of gets. `widths`
 * is all zero if none has them. */
gboolean key_layout_find(const WriterTable *table, const char *uid_table, IdWidths *widths,
                         GError **error);
