/* Some keys, cut into parts that have types and names. */
#pragma once

#include "keys/detect/layout/part.h"
#include "keys/detect/layout/segment.h"

typedef struct {
    Part parts[SEGMENT_MOST_CUTS];
    guint part_count;
    const Part *salt;  /* NULL if there is none */
    const Part *first; /* the field that a query begins with; NULL if there are only times */
    const Part *time;  /* the finest part of the first time field, or NULL */
    Pieces keys;       /* those that have this layout */

    GArray *store;
    GStringChunk *arena;
} KeyLayout;

/* `salt` is the index of the cut that takes the salt, or -1. NULL if the keys have no field. The
 * layout borrows the bytes of the keys, and the caller owns it. */
KeyLayout *key_layout_new(const Segmentation *segmentation, int salt, Pieces keys);
/* The same for the best cuts of the keys, with no salt. */
KeyLayout *key_layout_without_salt(Pieces keys);
void key_layout_free(KeyLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyLayout, key_layout_free)

/* The next field after this part, or NULL. */
const Part *key_layout_field_after(const KeyLayout *layout, const Part *part);

/* The zone that is assumed for it. */
const char *key_layout_zone(const KeyLayout *layout);
/* Appends its field statements. */
void key_layout_append_fields(const KeyLayout *layout, GString *out);
/* Appends the template of its key. `salt` is the expression for the salt, or NULL to omit it. */
void key_layout_append_key(const KeyLayout *layout, const char *salt, GString *out);
