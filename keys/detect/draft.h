/* Writes a scheme file from a layout and a salt. */
#pragma once

#include "keys/detect/salt/formulas.h"

typedef struct {
    const KeyLayout *layout;
    SaltStyle style; /* if the layout has a salt */
    Formula formula; /* borrowed; with no expression, any() stands for the salt */
    char zone[8];
} Draft;

Draft draft_new(const KeyLayout *layout, const SaltStyle *style);

/* The caller owns the results. The first is the template of its key. */
char *draft_key(const Draft *draft);
GString *draft_text(const Draft *draft);
/* NULL if it is too large for the language. */
Scheme *draft_parse(const Draft *draft);
