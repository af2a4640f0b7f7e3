/* What is settled before a copy begins: that all can be carried, and that the target is there. */
#pragma once

#include "jobs/copying/selection.h"

/* Refuses a copy that would lose something which it is meant to keep. It changes nothing. */
gboolean target_check(const TablePair *pair, const Selection *selection, GError **error);
/* Says what no client can copy, where the cluster or the table has it. */
void target_say_limits(const TablePair *pair);
/* Its name, and how many regions it gets if it is new. The caller frees it. */
char *target_describe(const TablePair *pair);
/* Creates the table if it is missing, unless this is a dry run. */
gboolean target_create(TablePair *pair, GError **error);
/* FALSE after a failure too, which sets `error`. */
gboolean target_is_empty(const TablePair *pair, GError **error);
