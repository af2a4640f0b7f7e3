/* The labels of a heat map, and the map as lines of text. The caller frees each text. */
#pragma once

#include "cluster/load/heat.h"

/* "7" or "8..41", after the table's name if there are several tables. */
char *heat_text_band(const Heat *heat, guint band);
/* The column's time, with the date or the seconds only if the map needs them. */
char *heat_text_time(const Heat *heat, GTimeZone *zone, guint column);
/* One character for each column. */
char *heat_text_line(const Heat *heat, guint band, gboolean in_unicode);
/* Times to go above such lines, each beginning at its column. */
char *heat_text_axis(const Heat *heat, GTimeZone *zone);
/* What the characters of such lines stand for. */
char *heat_text_legend(const Heat *heat, gboolean in_unicode);
