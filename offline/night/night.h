/* The demo of a recording: last night on a made-up cluster. Its rates are made up. Its incidents,
 * probes and thinning come from the code that handles a real cluster's. */
#pragma once

#include "cluster/backend.h"

/* Takes demo:night. */
extern const Backend NIGHT_BACKEND;

/* `phone` writes too much from 03:10 on; NULL for the usual one. The caller owns a reference. */
Source *night_open(const char *phone, GError **error);
