/* Writes a scheme file from a layout and a salt. */
#pragma once

#include "keys/detect/search.h"

/* How a salt is written, and the values that were seen. */
typedef struct {
    gsize width;         /* the least */
    gboolean sign_apart; /* a minus comes on top of the width, as in DecimalFormat */
    gboolean upper;
    gint64 lowest, highest;
} SaltLook;

/* `clues` is an array of Clue. */
SaltLook draft_look(const KeyLayout *layout, const GArray *clues);

/* These return text, which the caller owns. The first reads any salt, to take keys apart with. */
GString *draft_without_salt(const KeyLayout *layout);
/* With no formula, any() stands for the salt. */
GString *draft_scheme(const KeyLayout *layout, const SaltLook *look, const Formula *formula,
                      const char *zone);
