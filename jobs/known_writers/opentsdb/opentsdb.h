/* OpenTSDB's table of points. Its layout is worked out from its keys and from the table of ids. */
#pragma once

#include "jobs/known_writers/interface/writer.h"

extern const Writer OPENTSDB_WRITER;
