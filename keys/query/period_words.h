/* The words that people write in a period, in English and Chinese, rewritten as figures. */
#pragma once

#include "base/calendar.h"

/* Replaces today, last month, 昨天, 去年 and their like by the dates that they mean at `now`. */
void period_words_replace_near(GString *text, GTimeZone *zone, gint64 now);

/* Leaves ".." as the only sign of a range, and hours from 0 to 23. So 2019年一月份到3月 becomes
 * 2019年1月..2019年3月, and 3:05 pm becomes 15:05. */
void period_words_simplify(GString *text);

/* Drops the digits of a second that come after the milliseconds. */
void period_words_drop_nanos(GString *text);
