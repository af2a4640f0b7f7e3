/* Finds the scheme that a table has, and the one that it is to get. */
#pragma once

#include "jobs/core/context.h"

/* Gives `from` the scheme that is named, chosen or guessed, and `to` the one called `name`. Wrong
 * salts are no reason to refuse, since they are what a copy repairs. */
gboolean pair_find_schemes(Context *from, Context *to, const char *name, gboolean is_one_table,
                           Sink *sink, GError **error);
