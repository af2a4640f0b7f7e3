/* Says in plain words what a search found. The texts name no value of any field. */
#pragma once

#include "keys/design/design.h"

/* Such as "a salt of phone and month". The caller frees it. */
char *explain_name(const DesignGoal *goal, const Design *design);
/* Where the present key won, the design of the search that gives the same keys, if there is one.
 * Otherwise the winner. */
const Design *explain_same_key(const GPtrArray *designs);
/* "reading one phone's month takes 1 scan. The fullest region ...". The caller frees it. */
char *explain_figures(const Trial *trial, guint scans, const char *read);
/* "reading one phone's year takes 12 scans". The caller frees it. */
char *explain_read(const Scheme *scheme, ReadPattern read, ReadCost cost);
/* "all 8,004 rows, in the order of ...". The caller frees it. */
char *explain_workload(const Workload *workload);

/* These append paragraphs, one on each line. */

/* For the first of an array of Design: a table of them all, why it won, and what the next best
 * would trade. */
void explain_winner(const DesignGoal *goal, const GPtrArray *designs, GString *out);
/* For any other. */
void explain_loser(const DesignGoal *goal, const GPtrArray *designs, guint index, GString *out);
/* Any text, made safe to print. One that begins with a space is never wrapped. */
void paragraph_append(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The design's scheme file, with the paragraphs above it as comments. The caller frees it. */
GString *explain_as_file(const GString *paragraphs, const Design *design);
