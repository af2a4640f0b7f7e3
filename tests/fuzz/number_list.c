/* A recording's list of rates. One that parses must survive being written again. */
#include "offline/recording/number_list.h"

#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GArray) list = number_list_new();
    if (!number_list_parse(text, list))
        return 0;
    g_autofree char *written = number_list_format(list);
    g_autoptr(GArray) again = number_list_new();
    g_assert(number_list_parse(written, again));
    for (guint slot = 0; slot < list->len; slot++) {
        double before = number_list_at(list, slot);
        double after = number_list_at(again, slot);
        /* Large numbers lose their decimals, and the very largest is written as null. */
        g_assert(isnan(after) ? !(before < 1e15) : fabs(after - before) <= 0.5);
    }
    return 0;
}
