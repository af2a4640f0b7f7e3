/* Puts a load's verdict into words. */
#pragma once

#include "cluster/load/load.h"

/* One or two sentences. The rest of the verdict must be filled in. The caller frees the text. */
char *verdict_text(const Load *load);
/* Of reads that have a trouble: "heavy: 5 gets a second read 29M/s, 5.7M each", or "slow: ...". The
 * caller frees it. */
char *verdict_describe_reads(const Reads *reads);
