/* What has the digits of a phone but is something else, such as a date, an address or a name. */
#pragma once

#include <glib.h>

enum {
    REGION_NAME_LENGTH = 32,
    START_CODE_DIGITS = 13, /* the last part of a server's name */
};

/* The length of the name at `text` that is needed to act on an answer, or 0: a region's encoded
 * name, or a server's name in quotes. `before` is the character before it. */
gsize figure_name_length(const char *text, char before);

/* The length of the date, time of day, IPv4 address or percentage at `text`, or 0. `start` is
 * where the whole text begins. `continues` says that digits which need more to be a phone stand
 * just before it, as "+49 " does before "2012-12-13". */
gsize figure_length(const char *start, const char *text, gboolean continues);

/* Whether these characters, with fewer than ten digits, are a count such as 1,234,567 or a number
 * with decimals. */
gboolean figure_is_amount(const char *text, gsize length);
