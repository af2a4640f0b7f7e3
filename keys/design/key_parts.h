/* How each field is written in a new key. A field keeps the form that it has in the present key
 * wherever that serves, so a new key holds all that the old one did, and no two rows can share it.
 */
#pragma once

#include "keys/design/workload.h"

typedef struct {
    GString *expression; /* NULL for a field that is not in the key */
    Shape shape;
    gboolean marks_its_end; /* as a varint does */
} KeyPart;

/* The fields of a key, from its first to its last. */
typedef struct {
    int fields[RECORD_MAX_FIELDS];
    guint count;
    gboolean reverses_time; /* the time runs the other way than in the present key */
} FieldOrder;

typedef struct {
    const Scheme *scheme;
    guint32 fields;
    FieldOrder present_order; /* the fields that are new to the key come last */
    KeyPart of[RECORD_MAX_FIELDS];
    KeyPart reversed_time;
    gboolean is_newest_first; /* without `reverses_time` */
    TimeUnit finest_period;   /* of those that a key settles, so that a salt may use it */
    gboolean has_periods;     /* whether there is any such period */

    gboolean is_binary; /* only a part that varies in length is followed by the separator */
    char separator;
    guint32 counted; /* the fields that may hold the separator, and so follow their length */
} KeyParts;

/* For a key with these fields, all of which every row of the workload must have. It borrows the
 * workload's scheme. The caller clears the result. */
KeyParts key_parts_find(const Workload *workload, guint32 fields);
void key_parts_clear(KeyParts *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KeyParts, key_parts_clear)

/* Adds the field to the end, unless the order has it. */
void field_order_add(FieldOrder *order, int field);

/* The template of the key after its salt. */
void key_parts_append_key(const KeyParts *parts, const FieldOrder *order, GString *out);
/* The text that a hash reads: these fields, and the period of the time unless that is WHOLE_TIME.
 */
void key_parts_append_input(const KeyParts *parts, guint32 fields, TimeUnit period, GString *out);
