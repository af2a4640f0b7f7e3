/* A Thrift gateway as a source, over a pool of connections. */
#pragma once

#include "cluster/backend.h"

/* Takes HOST[:PORT] and URLs. */
extern const Backend GATEWAY_BACKEND;
