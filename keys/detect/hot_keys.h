/* Who the keys sampled in a region belong to, and what pattern they follow. */
#pragma once

#include "keys/language/scheme.h"

enum {
    HOT_KEYS_MAX_GROUPS = 10
};

typedef struct {
    Bytes key;
    gint64 time; /* when it was written or sampled */
} TimedKey;

/* The keys that share the scheme's first field and month or, without a scheme, a prefix. */
typedef struct {
    guint rows;
    Bytes key; /* the row that makes up most of them, or else what they all begin with */
    gboolean is_one_row;
    gboolean has_many_keys; /* many different ones, of which none stands out */
    gboolean follows_time;  /* as in HotKeys */
    Bytes who;              /* the scheme's first field, as it is shown; empty without one */
    Bytes month;            /* yyyy-MM; empty without one */
    Bytes example;          /* one of its keys; it is not saved */
    Bytes tags;             /* of a time series: those that `who` names; they are not saved */
} KeyGroup;

/* With all its bytes in `arena`. */
KeyGroup key_group_copy(const KeyGroup *group, GStringChunk *arena);

typedef struct {
    KeyGroup top[HOT_KEYS_MAX_GROUPS];
    guint top_count;
    guint rows;
    guint groups;
    guint salts;           /* distinct ones */
    gboolean follows_time; /* later keys sort higher, or later keys sort lower */
    Bytes midpoint;        /* a short key that about half of the rows sort before */
} HotKeys;

/* Sorts `keys`, an array of TimedKey, by key. `scheme` may be NULL. Every key of the region begins
 * with the same `shared` bytes, so a group's prefix must be longer. Bytes in the result live in
 * `arena`. */
HotKeys hot_keys_make(const Scheme *scheme, GArray *keys, gsize shared, GStringChunk *arena);

/* Whether one group has at least half of the keys. */
gboolean hot_keys_have_owner(const HotKeys *ranking);

/* The group's first field, its tags and the start of its month, as far as they are known. It
 * borrows from the group and `arena`. */
Record hot_keys_record(const Scheme *scheme, const KeyGroup *group, GStringChunk *arena);

/* Whether the order of these keys, which are sorted, is the order of their times or its reverse. */
gboolean hot_keys_follow_time(const TimedKey *keys, guint count);
