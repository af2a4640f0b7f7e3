/* The table of writers. */
#pragma once

#include "jobs/known_writers/interface/writer.h"

/* It ends with NULL. */
extern const Writer *const WRITERS[];

/* The one that the scheme's writer statement names, or NULL. */
const Writer *writer_of(const Scheme *scheme);
