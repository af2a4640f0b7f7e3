/* Counts of rows by value, and the ranking that they make. */
#pragma once

#include "keys/language/scheme.h"

#define STANDINGS_SCHEME "daily-top"

typedef struct {
    const char *value; /* escaped */
    gint64 count;
} Standing;

typedef struct Standings Standings;

Standings *standings_new(void);
void standings_free(Standings *standings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Standings, standings_free)

/* Returns how many values there are by now. */
guint standings_count(Standings *standings, const char *value);
/* An array of Standing, highest count first and then by value. Nothing can be counted after it. */
const GArray *standings_sort(Standings *standings);
/* Under STANDINGS_SCHEME, for the day that holds `instant`. It borrows from the standing. */
Record standings_record(const Scheme *top, const Standing *standing, gint64 instant);
