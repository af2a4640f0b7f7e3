/* Divides the keys among the schemes that were found. */
#pragma once

#include "keys/detect/answer.h"

/* Sets the share and write times of each answer. `keys` is an array of TimedKey, and
 * `weights` has a double for each. The answers may have been found in a part of the keys. Returns
 * the keys that none explains, as an array of TimedKey that the caller owns. */
GArray *shares_divide(GPtrArray *answers, const GArray *keys, const GArray *weights);
