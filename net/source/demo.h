/* A source with no cluster behind it: made-up calls held in memory, with or without traffic. */
#pragma once

#include "net/source/source.h"

/* A query that the demo has rows for. */
#define DEMO_QUERY "13112341234 2019-02"

/* Whether `target` is demo or demo:WORD. A host called demo is reached as demo:PORT. */
gboolean demo_is_target(const char *target);
gboolean demo_check_target(const char *target, GError **error);
Source *demo_open(const char *target, GError **error);
