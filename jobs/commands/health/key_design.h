/* The checks of `review`, on a small sample of a table's keys. */
#pragma once

#include "jobs/commands/health/findings.h"

/* It counts keys for about so many seconds, and reads no longer than `cancellable` allows. */
void check_key_design(const Checking *checking, double seconds, GCancellable *cancellable);
