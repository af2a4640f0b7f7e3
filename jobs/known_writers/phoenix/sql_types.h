/* Phoenix's SQL types, and how a scheme says each. */
#pragma once

#include <glib.h>

enum {
    SQL_DECIMAL = 3,
    SQL_VARBINARY = -3,
};

typedef enum {
    SQL_FIXED,
    SQL_SIZED,    /* its length is the column's size */
    SQL_VARIABLE, /* in a key, a separator follows it */
    SQL_TIME,
} SqlForm;

typedef struct {
    gint64 number;
    const char *name;
    SqlForm form;
    const char *value_type; /* in keys/values; NULL for text */
    const char *time_bytes; /* of a time: the expression for its bytes, with $ for the field */
    const char *in_index;   /* of a number or a BOOLEAN: the value type of it as a DECIMAL */
} SqlType;

/* NULL if rowscope does not decode it. */
const SqlType *sql_type_numbered(gint64 number);
/* For a type that is not decoded. The caller frees it. */
char *sql_type_name(gint64 number);
