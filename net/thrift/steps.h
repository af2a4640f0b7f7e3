/* Connects to a gateway one step at a time, for `doctor`. */
#pragma once

#include "cluster/examination.h"

/* As Backend.open_in_steps. */
Source *steps_open(const char *target, Examination *examination, GError **error);
