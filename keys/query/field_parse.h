/* A field's value as a file or a spreadsheet writes it. */
#pragma once

#include "keys/language/scheme.h"

/* Which comes first in a date such as 01/02/2019. */
typedef enum {
    DATES_UNKNOWN,
    DATES_DAY_FIRST,
    DATES_MONTH_FIRST
} DateOrder;
#define DATE_ORDERS "dmy|mdy"

/* The order that this text alone proves, as 13/02/2019 does. */
DateOrder field_date_order(const char *text);

/* What is known about the way that a file writes its values. */
typedef struct {
    DateOrder dates;
    gboolean comma_may_be_decimal; /* so that 1,500 could be two different numbers */
    gboolean is_escaped; /* rowscope printed it: text has \xNN, and a phone is as it is stored */
} FieldStyle;

/* Whether it is a time of day with no date. A NUL must follow `text`. */
gboolean field_is_clock(Bytes text);

/* Whether the scheme stores this time only as the clock showed it, and never as an instant. */
gboolean field_is_local_time(const Scheme *scheme, int field);

/* Fails if the text could mean two values, or if the scheme cannot store it. A time without seconds
 * stands for its whole minute or day. The value borrows from `text`, which a NUL must follow, and
 * from `arena`. */
gboolean field_parse(const Scheme *scheme, int field, Bytes text, const FieldStyle *style,
                     GStringChunk *arena, Value *value, GError **error);

/* The field that a column with this title holds, by the scheme's names or by common ones; or -1. */
int field_for_title(const Scheme *scheme, const char *title);
/* Whether it is the title of a column that holds the day alone. */
gboolean field_title_is_date(const char *title);
