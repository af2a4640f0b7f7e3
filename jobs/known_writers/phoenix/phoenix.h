/* Tables that Apache Phoenix keeps. */
#pragma once

#include "jobs/known_writers/interface/writer.h"

extern const Writer PHOENIX_WRITER;
