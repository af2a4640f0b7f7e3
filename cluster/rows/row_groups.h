/* Rows gathered into groups, such as one for each value of a field, and the largest groups. */
#pragma once

#include "keys/language/scheme.h"
#include "keys/values/typed.h"

typedef enum {
    GROUP_ID_NUMBER,
    GROUP_ID_WALL_TIME, /* the earlier of two instants that the clocks show alike, for either */
    GROUP_ID_TIME,
    GROUP_ID_KEY,
    GROUP_ID_BYTES, /* a value's own bytes */
    GROUP_ID_TEXT,  /* a value as its type writes it, such as a UUID; safe to print */
    GROUP_ID_NONE,  /* the rows that have no value */
} GroupIdType;

/* What tells a group from the others: its number, or else its name. */
typedef struct {
    GroupIdType type;
    guint32 nanos;
    gint64 number; /* of a time, its instant */
    Bytes name;
} GroupId;

/* The id of a field's value. It borrows from `value` or from `store`, whose contents are replaced.
 */
GroupId group_id_of_field(const Scheme *scheme, int field, const Value *value, GString *store);
/* The value that such an id stands for, to be shown. It borrows from `id` or from `store` too. */
Typed group_id_value(GroupId id, const Scheme *scheme, int field, GString *store);

/* The first member of a caller's own kind of group, if it adds up more. */
typedef struct {
    guint64 size; /* the caller adds to it: rows or bytes, for example */
    /* Its id in little room, since there may be millions of groups: */
    union {
        gint64 number;
        const char *name;
    };
    union {
        guint32 nanos, name_length;
    };
    GroupIdType type;
} RowGroup;

/* It borrows the name, which a NUL follows. */
GroupId row_group_id(const RowGroup *group);

typedef struct RowGroups RowGroups;

/* Each group is a struct of `struct_size` bytes. Only the `keep` largest are wanted. If `in_turn`,
 * each group is complete before the next begins, and so the others need not be held. The caller
 * owns the result. */
RowGroups *row_groups_new(gsize struct_size, guint64 keep, gboolean in_turn);
void row_groups_free(RowGroups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowGroups, row_groups_free)

/* Adds the group, with all its figures 0, if it is new. It is valid until the next call. */
RowGroup *row_groups_find(RowGroups *groups, GroupId id);
/* How many there have been, kept or not. */
guint64 row_groups_count(const RowGroups *groups);

/* After the last row_groups_find: puts the wanted groups in order, largest first, and returns how
 * many they are. Of two equal ones, the first is the one with the lower number, time or key, or
 * whose value is printed first in the order of strcmp. */
guint row_groups_sort(RowGroups *groups);
const RowGroup *row_groups_at(const RowGroups *groups, guint place);
