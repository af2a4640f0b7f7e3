/* A source with no cluster behind it: one sorted table of made-up calls, held in memory. */
#pragma once

#include "net/source/source.h"

/* A query that the demo has rows for. */
#define DEMO_QUERY "13112341234 2019-02"

Source *demo_open(GError **error);
