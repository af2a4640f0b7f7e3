#include "offline/recording/number_list.h"

#include <string.h>

#include "base/format.h"

#define HIGHEST 1e15

GArray *number_list_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(double));
}

void number_list_grow(GArray *list, guint length)
{
    guint slot = list->len;
    g_array_set_size(list, MAX(length, slot));
    for (; slot < length; slot++)
        g_array_index(list, double, slot) = NAN;
}

static void append_number(GString *text, double number)
{
    guint64 hundredths = (guint64)(number * 100 + 0.5);
    if (number >= 100)
        hundredths = (guint64)(number + 0.5) * 100;
    else if (number >= 1)
        hundredths = (guint64)(number * 10 + 0.5) * 10;
    g_string_append(text, format_whole(hundredths / 100).text);
    if (hundredths % 100)
        g_string_append_c(g_string_append_c(text, '.'), (char)('0' + hundredths / 10 % 10));
    if (hundredths % 10)
        g_string_append_c(text, (char)('0' + hundredths % 10));
}

char *number_list_format(const GArray *list)
{
    GString *text = g_string_sized_new((gsize)list->len * 6);
    gboolean has_number = FALSE;
    for (guint slot = 0; slot < list->len; slot++) {
        double number = number_list_at(list, slot);
        gboolean is_known = number >= 0 && number < HIGHEST;
        g_string_append_c(text, slot ? ',' : '[');
        if (is_known)
            append_number(text, number);
        else
            g_string_append(text, "null");
        has_number |= is_known;
    }
    return g_string_free(g_string_append_c(text, ']'), !has_number);
}

static gboolean is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* The text after the number, or NULL. */
static const char *read_number(const char *text, double *number)
{
    *number = NAN;
    if (!is_digit(*text))
        return strncmp(text, "null", 4) == 0 ? text + 4 : NULL;
    double digits = 0;
    double divisor = 1;
    for (; is_digit(*text); text++)
        digits = digits * 10 + (*text - '0');
    if (*text == '.') {
        for (text++; is_digit(*text); text++) {
            digits = digits * 10 + (*text - '0');
            divisor *= 10;
        }
    }
    *number = digits / divisor;
    return *number <= HIGHEST ? text : NULL;
}

gboolean number_list_parse(const char *text, GArray *list)
{
    /* Each number takes at least two bytes. */
    g_array_set_size(list, text ? (guint)(strlen(text) / 2 + 1) : 0);
    if (!text)
        return TRUE;
    guint count = 0;
    while (text && *text == (count ? ',' : '['))
        text = read_number(text + 1, &g_array_index(list, double, count++));
    gboolean is_whole = text && count && g_str_equal(text, "]");
    g_array_set_size(list, is_whole ? count : 0);
    return is_whole;
}
