/* A program whose tables rowscope knows by name, such as Phoenix. All that it has to do is give a
 * table's scheme. */
#pragma once

#include "cluster/rows/source.h"
#include "keys/query/query.h"

typedef struct {
    Source *source;
    const char *table;
    const GArray *keys; /* of Bytes: a sample, which is empty if the table is */
    GCancellable *cancellable;
    const char *uid_table; /* the table of ids that the user named, or NULL */
} WriterTable;

typedef struct {
    GString *text;       /* a scheme file; it stays empty if the table is not this writer's */
    GPtrArray *warnings; /* of strings that it owns: what the scheme does not decode */
    /* Of strings that it owns: more schemes, if the keys were written under several settings. */
    GPtrArray *more_texts;
} WriterScheme;

typedef struct {
    Source *source;
    const char *table; /* of ids */
    IdNames *cache;
    NameDirection direction;
    GCancellable *cancellable;
} WriterNames;

typedef struct {
    const char *name;  /* as in the scheme's writer statement */
    const char *title; /* for messages */
    const char *keeps_layout_in;
    /* Fails if the table may be its own, but the layout cannot be read. */
    gboolean (*read_scheme)(const WriterTable *table, WriterScheme *scheme, GError **error);
    /* Optional: the query in the writer's own language, or NULL. The caller frees it. */
    char *(*write_query)(const Scheme *scheme, const Query *query);
    /* If its keys hold ids: adds to the cache an answer of each kind for each key of `wanted`. */
    gboolean (*fetch_names)(const WriterNames *names, const Page *wanted, GError **error);
    /* If it can give several schemes: what the writer does with the rows of an earlier one. */
    const char *after_change;
} Writer;
