/* The names of the ids in a table's keys, as far as they have been fetched. It makes no calls: the
 * table's writer fills it. Any thread may use it at any time. */
#pragma once

#include "base/bytes.h"

typedef enum {
    NAME_OF_ID,
    NAME_OF_TAG,
    NAME_OF_TAG_VALUE,
    NAME_KINDS
} NameKind;

typedef enum {
    NAME_TO_ID,
    ID_TO_NAME,
    ID_TO_OTHER_IDS, /* those with the same name, as text: "0x00002a or 0x00002b" */
} NameDirection;

typedef enum {
    NAME_NOT_FETCHED,
    NAME_MISSING, /* the writer has no such name or id */
    NAME_FOUND,
} NameState;

/* A list of tags is pairs of ids: the tag's, and then its value's. */
typedef struct {
    gsize tag, value;
} TagWidths;

typedef struct {
    Bytes tag, value;
} Tag;

/* Takes the first tag off a list. FALSE at its end. */
gboolean tags_take(Bytes *tags, TagWidths widths, Tag *tag);

typedef struct IdNames IdNames;

IdNames *id_names_new(void);
void id_names_free(IdNames *names);

/* An empty `to` says that there is none. The entries that were used longest ago may be dropped. */
void id_names_add(IdNames *names, NameDirection direction, NameKind kind, Bytes from, Bytes to);
/* Appends the answer to `out`, which may be NULL. */
NameState id_names_find(IdNames *names, NameDirection direction, NameKind kind, Bytes from,
                        GString *out);

/* The escaped name; without one, the id as 0x00002a. */
void id_names_append(IdNames *names, NameKind kind, Bytes id, GString *out);
/* As host=web1,dc=oslo. */
void id_names_append_tags(IdNames *names, TagWidths widths, Bytes tags, GString *out);
