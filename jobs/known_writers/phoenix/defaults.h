/* A column's DEFAULT, which Phoenix does not store, but gives for a row that has no such cell. */
#pragma once

#include "jobs/known_writers/phoenix/catalog.h"

/* Appends the bytes that a cell with the default would have. FALSE unless it is a plain number,
 * text, truth value or time. */
gboolean defaults_append_bytes(const PhoenixColumn *column, GString *out);
