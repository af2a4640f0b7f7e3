/* Makes the message that a region server takes for a filter, as a gateway does for its clients. */
#pragma once

#include "cluster/rows/filter.h"
#include "net/shared/message.h"

/* The message's bytes live in `arena`. Fails for a filter that HBase does not have, or for wrong
 * arguments. */
gboolean filter_to_message(const Filter *filter, GStringChunk *arena, Pb__Filter *message,
                           GError **error);
