/* The first part of a key that varies. It decides which region a row goes to. */
#pragma once

#include "keys/language/scheme.h"

typedef enum {
    START_TIME,   /* all the records of one moment share it */
    START_SPREAD, /* a salt, a hash, a random id or a reversed number */
    START_FIELD,  /* how it spreads depends on the field's real values */
} StartKind;

typedef struct {
    StartKind kind;
    const Expr *part;
    guint segment; /* the part's index in the scheme's segments */
} KeyStart;

KeyStart key_start_find(const Scheme *scheme);
