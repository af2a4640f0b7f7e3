/* The main function of the code, which compares its results with rowscope's. */
#pragma once

#include "keys/code/scans.h"

/* `samples` is an array of Sample, and `splits` one of Bytes. `scans` is NULL if the code has no
 * such function. */
void self_check_write(Program *program, const GArray *samples, const GArray *splits,
                      const ScansLimits *scans);
