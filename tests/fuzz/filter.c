/* A typed --filter. The text that a gateway gets for it reads back as itself. */
#include "cluster/rows/filter_needs.h"

#include "net/rpc/filter.h"
#include "tests/fuzz/target.h"

static guint depth_of(const Filter *filter)
{
    guint deepest = 0;
    for (guint i = 0; i < filter->operands->len; i++) {
        guint depth = depth_of(filter->operands->pdata[i]);
        deepest = MAX(deepest, depth);
    }
    return deepest + 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *typed = g_strndup(size ? (const char *)data : "", size);
    g_autoptr(Filter) filter = filter_parse(typed, NULL);
    if (!filter)
        return 0;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    FilterNeeds needs = filter_needs_find(filter, arena);
    filter_to_message(needs.in_reverse ? needs.in_reverse : filter, arena, &(Pb__Filter){0}, NULL);
    filter_needs_clear(&needs);

    /* The added brackets can make it too deep to read again. */
    if (2 * depth_of(filter) > FILTER_MAX_DEPTH)
        return 0;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) text_again = g_string_new(NULL);
    filter_write(filter, text);
    g_autoptr(Filter) again = filter_parse_raw(bytes_of_string(text));
    filter_write(again, text_again);
    g_assert(g_string_equal(text, text_again));
    return 0;
}
