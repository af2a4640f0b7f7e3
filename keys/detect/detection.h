/* One scheme that was found in some keys. */
#pragma once

#include "base/calendar.h"

typedef enum {
    DETECTED_UNSALTED,
    DETECTED_FORMULA,
    DETECTED_LAYOUT, /* but not how the salt is made */
} Detected;

typedef struct {
    Detected kind;
    GString *text;  /* a scheme file, with a comment on whatever is assumed */
    char *key;      /* the template of its key statement */
    char *salt;     /* its formula, or NULL */
    char *evidence; /* for or about the salt, in sentences with no last full stop; or NULL */
    double share;   /* of the rows that it accounts for, from 0 to 1 */
    Span written;   /* when they were; first > last if that is unknown */
} Detection;

void detection_clear(Detection *detection);
