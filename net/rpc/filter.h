/* The filters of HBase's filter language: the arguments that each takes, and its message. */
#pragma once

#include "net/rpc/wire/message.h"

typedef struct {
    Bytes text; /* without its quotes */
    gboolean is_quoted;
} FilterArgument;

/* `arguments` is an array of FilterArgument. The filter's bytes live in `arena`. */
gboolean filter_build(Bytes name, const GArray *arguments, GStringChunk *arena, Pb__Filter *filter,
                      GError **error);
/* A filter of this Java class, with these settings. */
Pb__Filter filter_wrap(const char *name, const ProtobufCMessage *settings, GStringChunk *arena);
