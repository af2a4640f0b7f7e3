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
    guint segment;    /* the part's index in the scheme's segments */
    gboolean is_salt; /* it is computed from fields, as a hash is, and is not just a length */
} KeyStart;

KeyStart key_start_find(const Scheme *scheme);

/* Whether a part of the key only gives a field's length, as varint(len(name)) does. */
gboolean key_part_is_length(const Scheme *scheme, const Expr *part);
