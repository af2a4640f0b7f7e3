/* The zone and the time patterns of a scheme, in the code. */
#pragma once

#include "keys/code/program.h"

/* Defines the constants that the helpers for times use. Call it before any name is taken. */
void times_define_zone(Program *program);

gboolean times_have_clock_changes(const Scheme *scheme);
/* Whether the code formats this instant. It raises an error for any other. */
gboolean times_can_format(const Scheme *scheme, gint64 instant);

/* The time in `instant` as text. */
Fragment times_format(Program *program, const Pattern *pattern, const char *instant);
/* A literal with a character for each byte of the formatted time: its letter in the pattern if it
 * is a digit of the time. */
const char *times_layout(Program *program, const Pattern *pattern);
/* Whether any two times sort in time order once formatted, unless the clocks go back. */
gboolean times_always_sort(const Pattern *pattern);
