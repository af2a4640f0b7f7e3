/* The back end that needs no gateway: it speaks HBase's own RPC to the master and region servers.
 */
#pragma once

#include "cluster/backend.h"

extern const Backend DIRECT_BACKEND;
