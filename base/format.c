#include "base/format.h"

#include <math.h>
#include <string.h>

#include "base/calendar.h"

static Formatted G_GNUC_PRINTF(1, 2) formatted(const char *format, ...)
{
    Formatted result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

/* printf is too slow: filtering a list formats the number of every line at each key press. */
Formatted format_whole(guint64 number)
{
    Formatted result = {0};
    gsize length = 1;
    for (guint64 rest = number; rest >= 10; rest /= 10)
        length++;
    for (; length > 0; number /= 10)
        result.text[--length] = (char)('0' + number % 10);
    return result;
}

Formatted format_count(double number)
{
    if (!(fabs(number) < 1e18))
        return formatted("-");
    if (fabs(number) < 10 && fabs(number - round(number)) >= 0.05)
        return formatted("%.1f", number);
    Formatted digits = formatted("%.0f", fabs(number));
    Formatted result = formatted("%s", number <= -0.5 ? "-" : "");
    char *out = result.text + strlen(result.text);
    for (const char *digit = digits.text; *digit; digit++) {
        if (digit > digits.text && strlen(digit) % 3 == 0)
            *out++ = ',';
        *out++ = *digit;
    }
    *out = '\0';
    return result;
}

Formatted format_share(double share)
{
    if (!isfinite(share))
        return formatted("-");
    if (share > 0 && share < 0.005)
        return formatted("<1%%");
    return formatted("%.0f%%", share < 1 ? MIN(share * 100, 99) : share * 100);
}

Formatted format_size(gint64 bytes)
{
    if (bytes < 1024)
        return bytes < 0 ? formatted("-") : formatted("%d", (int)bytes);
    const char *unit = "KMGTPE";
    double size = (double)bytes / 1024;
    while (size >= 1000) {
        size /= 1024;
        unit++;
    }
    return formatted("%.*f%c", size < 10, size, *unit);
}

Formatted format_duration(gint64 milliseconds)
{
    double seconds = (double)MAX(milliseconds, 0) / 1000;
    if (seconds < 120)
        return formatted("%.0f s", seconds);
    return seconds < 7200 ? formatted("%.0f min", seconds / 60)
                          : formatted("%.0f h", seconds / 3600);
}

static Formatted format_time(gint64 instant, const char *format)
{
    g_autoptr(GTimeZone) zone = calendar_local_zone();
    g_autoptr(GDateTime) in_utc = g_date_time_new_from_unix_utc(instant / 1000);
    g_autoptr(GDateTime) time = in_utc ? g_date_time_to_timezone(in_utc, zone) : NULL;
    g_autofree char *text = time ? g_date_time_format(time, format) : NULL;
    return formatted("%s", text ? text : "-");
}

Formatted format_clock(gint64 instant)
{
    return format_time(instant, "%H:%M:%S");
}

Formatted format_date(gint64 instant)
{
    return format_time(instant, "%Y-%m-%d %H:%M:%S");
}

const char *plural(double count, const char *one, const char *many)
{
    return count == 1 ? one : many;
}
