/* From a table of the catalog to the text of its scheme. */
#pragma once

#include "jobs/known_writers/interface/writer.h"
#include "jobs/known_writers/phoenix/catalog.h"

void phoenix_write_scheme(const PhoenixTable *table, WriterScheme *scheme);
