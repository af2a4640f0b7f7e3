/* A typed --filter. Text with no escapes is written in a form that reads back as itself. */
#include "cluster/rows/filter.h"

#include <string.h>

#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_autoptr(Filter) filter = filter_parse(text, NULL);
    if (!filter || strchr(text, '\\'))
        return 0;
    /* The added brackets can make it too deep to read again. */
    g_autoptr(Filter) again = filter_parse(filter->text->str, NULL);
    g_assert(again || filter->text->len > FILTER_MAX_DEPTH);
    g_assert(!again || g_string_equal(again->text, filter->text));
    return 0;
}
