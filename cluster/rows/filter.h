/* A filter in HBase's filter language, as a tree. A gateway's text and a region server's messages
 * are both made from it. */
#pragma once

#include "base/bytes.h"

enum {
    FILTER_MAX_DEPTH = 64
};

typedef enum {
    FILTER_CALL, /* such as PrefixFilter('176_') */
    FILTER_AND,
    FILTER_OR,
    FILTER_SKIP, /* these two have one operand */
    FILTER_WHILE,
} FilterKind;

typedef struct {
    Bytes text; /* without its quotes or escapes; a NUL follows it */
    gboolean is_quoted;
} FilterArgument;

/* Trees can share a node, so it must not change once it is in one. */
typedef struct {
    FilterKind kind;
    const char *name;    /* of a call */
    GArray *arguments;   /* of FilterArgument */
    GPtrArray *operands; /* of Filter, which it owns */
    GStringChunk *arena;
} Filter;

/* The caller owns each Filter that these functions return. */
Filter *filter_new(FilterKind kind);
Filter *filter_new_call(Bytes name);
/* Copies the text, and returns `call`. */
Filter *filter_add_argument(Filter *call, Bytes text, gboolean is_quoted);
Filter *filter_ref(Filter *filter);
void filter_unref(Filter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_unref)

/* As a user types it, with \xNN for a byte. Only the syntax is checked, because a gateway can know
 * more filters. */
Filter *filter_parse(const char *text, GError **error);
/* As a gateway takes it, with each byte as it is. The text must be valid, and a NUL must follow. */
Filter *filter_parse_raw(Bytes text);
/* Appends the text that a gateway takes. */
void filter_write(const Filter *filter, GString *out);
