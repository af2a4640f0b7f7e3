/* Phoenix's types. Their bytes sort as their values do. */
#pragma once

#include "keys/values/codec.h"

/* It ends with a NULL name. None of them is ever guessed. */
extern const BaseType PHOENIX_TYPES[];
