/* How a salt is written in the keys, and which values it takes. */
#pragma once

#include "keys/detect/layout/part.h"

typedef enum {
    SALT_NOT_A_NUMBER, /* or too large to be a bucket's; it may be the start of a digest */
    SALT_DECIMAL,
    SALT_LETTER,
    SALT_HEX,
    SALT_UPPER_HEX,
    SALT_CHARACTER, /* a digit or a letter of either case */
    SALT_BYTES,
} SaltForm;

typedef struct {
    SaltForm form;
    gsize width;         /* 0 for decimal with no zeros in front */
    gboolean sign_apart; /* a minus comes on top of the width, as in DecimalFormat */
    gboolean is_signed;  /* of bytes */
    gint64 base;         /* the number that is written for bucket 0 */
    gint64 lowest, highest;
    gint64 reach;     /* from 0, on either side; with room for values that the sample has missed */
    gboolean is_even; /* the keys are spread over the values as they would be over buckets */
} SaltStyle;

SaltStyle salt_style_of(const Part *salt);

/* The bucket that these bytes stand for. FALSE if they are not in the form. */
gboolean salt_style_read(const SaltStyle *style, Bytes piece, gint64 *bucket);

/* The expression that writes the number called salt. The caller frees it. */
char *salt_style_expression(const SaltStyle *style);
