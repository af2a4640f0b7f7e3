/* Writes the tables `regions`, `placements` and `servers`. Only changes are written, so a split or
 * a move costs a few rows. Each region has a slot: its index in the lists of a sample. */
#pragma once

#include "cluster/load/load.h"
#include "offline/recording/database.h"

typedef struct RegionLog RegionLog;

/* Reads the regions that the recording ends with. It borrows the database. The caller owns it. */
RegionLog *region_log_new(Database *database);
void region_log_free(RegionLog *log);

/* Stores how the regions of a load, whose rates are those since `began`, differ from the last. */
void region_log_update(RegionLog *log, const Load *load, gint64 began);

/* For the last load: the slot of a place, and one more than the highest slot. */
guint region_log_slot(const RegionLog *log, guint place);
guint region_log_slot_count(const RegionLog *log);
