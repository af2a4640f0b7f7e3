/* The tables of hashes whose remainder, or a slice of which, may be a salt. */
#pragma once

#include "keys/detect/salt/formulas.h"

enum {
    COMMON_HASHES = 15
};

/* An input under each of the common hashes. */
typedef struct {
    Numbers by[COMMON_HASHES];
} Hashed;

/* Tries the input as a number and under the common hashes, whose results it puts in `hashed`. */
void hashes_try_common(Formulas *formulas, const Input *input, Hashed *hashed);
/* The others, which are worth their time only for the likeliest inputs. */
void hashes_try_rare(Formulas *formulas, const Input *input);
/* The sum and the xor of two inputs: as numbers, as numbers and then hashed, and hashed apart. */
void hashes_try_combined(Formulas *formulas, const Input *a, const Hashed *a_hashed, const Input *b,
                         const Hashed *b_hashed);

/* Tries slices of the input and of its digests as the salt. */
void hashes_try_slices(Formulas *formulas, const Input *input);
