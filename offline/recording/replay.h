/* Makes a Load again from what a recording holds for one moment. */
#pragma once

#include "cluster/load/past.h"
#include "offline/recording/database.h"

/* The caller owns the result, which is not to be used if the database has failed. */
PastMoment *replay_read(Database *database, const PastRequest *request);
