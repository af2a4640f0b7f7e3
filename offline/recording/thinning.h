/* Keeps a recording small: sums up its samples, and deletes those that are old. */
#pragma once

#include "offline/recording/database.h"

/* Stores the means and peaks of each minute, ten minutes and hour that ended before `now`. */
void thinning_summarise(Database *database, gint64 now);

/* Deletes old samples that have been summed up, and unless `keep` is 0, everything older than that
 * many milliseconds. Gaps do not count towards an age. */
void thinning_delete(Database *database, gint64 now, gint64 keep);
void thinning_delete_before(Database *database, gint64 time);
