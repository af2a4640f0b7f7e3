/* One number for each slot, as a JSON array: [12.5,null,3400]. A replay reads millions of these
 * numbers, which is too many for a JSON library. */
#pragma once

#include <glib.h>
#include <math.h>

/* An empty array of double. The caller owns it. */
GArray *number_list_new(void);
/* Makes the list at least this long, with NAN for the new numbers. */
void number_list_grow(GArray *list, guint length);

/* NAN past the end. */
static inline double number_list_at(const GArray *list, guint slot)
{
    return slot < list->len ? g_array_index(list, double, slot) : NAN;
}

/* With two decimals below 1, one below 100, and none above that. NAN and negative numbers are
 * null. NULL if all of them are. The caller frees the text. */
char *number_list_format(const GArray *list);

/* Replaces the list's numbers. NULL is an empty list. FALSE if the text is not such an array. */
gboolean number_list_parse(const char *text, GArray *list);
