/* A recording keeps bytes and read times only while they make a table heavy or slow. */
#pragma once

#include "base/calendar.h"
#include "cluster/load/load.h"
#include "offline/recording/database.h"

/* For the sample from `began` to `ended`. */
void heavy_reads_store(Database *database, const Load *load, gint64 began, gint64 ended);
/* Gives a load that has its servers the worst figures of each table and server in the period. */
void heavy_reads_restore(Database *database, Span period, Load *load);
