/* A call in flight, as a region server prints it, and the ranking of its keys. */
#include "net/web/in_flight.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes input = {(const char *)data, size};
    const Scheme *scheme = take_scheme(&input);
    g_autofree char *text = g_strndup(input.length ? input.data : "", input.length);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(TimedKey));
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        in_flight_parse(text, "0123456789abcdef0123456789abcdef", measure, 1,
                        &(ProbedKeys){.keys = keys, .arena = arena});
    HotKeys ranking = hot_keys_make(scheme, keys, 0, arena);
    g_assert(ranking.rows == keys->len && ranking.groups <= ranking.rows);
    return 0;
}
