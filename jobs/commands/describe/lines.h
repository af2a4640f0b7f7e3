/* The four kinds of line in the answer of `describe`. Each has its own fields for scripts, and the
 * same four columns for people. */
#pragma once

#include "jobs/core/context.h"

extern const JobColumn DESCRIBE_COLUMNS[];

/* The context has its regions, and a sample unless no rows were read. */
gboolean describe_table(const Context *context, gboolean enabled, Size size, Sink *sink,
                        GError **error);

gboolean describe_family(const Family *family, Sink *sink, GError **error);

typedef struct {
    const char *text;   /* the template */
    const char *scheme; /* the name of the scheme that has it; NULL if it is a guess */
    const char *salt;   /* how a guessed salt is made, or NULL */
    Bytes example;
} KeyLayout;

gboolean describe_key(const KeyLayout *layout, Sink *sink, GError **error);

/* `types` must be those of the sink's heading. */
gboolean describe_column(const FoundColumn *column, CellReader *types, Sink *sink, GError **error);
