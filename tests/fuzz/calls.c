/* Calls in flight and in the log, as a region server prints them, and the ranking of their keys. */
#include "net/web/call_log.h"
#include "net/web/in_flight.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes input = {(const char *)data, size};
    const Scheme *scheme = take_scheme(&input);
    g_autofree char *text = g_strndup(input.length ? input.data : "", input.length);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(TimedKey));
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    g_autoptr(GHashTable) regions = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(regions, (char *)"0123456789abcdef0123456789abcdef");
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        in_flight_parse(text, regions, measure, 1, &(ProbedKeys){.keys = keys, .arena = arena});
    g_auto(CallLog) log = call_log_new("server:1", NULL, TRUE);
    web_parse_call_log(text, &log);
    for (guint i = 0; i < log.calls->len; i++)
        logged_call_row(&g_array_index(log.calls, LoggedCall, i), arena);
    HotKeys ranking = hot_keys_make(scheme, keys, 0, arena);
    g_assert(ranking.rows == keys->len && ranking.groups <= ranking.rows);
    return 0;
}
