/* Puts a load's verdict into words. */
#pragma once

#include "cluster/load/load.h"

/* One or two sentences. The rest of the verdict must be filled in. The caller frees the text. */
char *verdict_text(const Load *load);
