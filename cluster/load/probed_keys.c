#include "cluster/load/probed_keys.h"

ProbedKeys probed_keys_new(void)
{
    return (ProbedKeys){.keys = g_array_new(FALSE, FALSE, sizeof(TimedKey)),
                        .arena = g_string_chunk_new(8192)};
}

void probed_keys_clear(ProbedKeys *probed)
{
    g_array_unref(probed->keys);
    g_string_chunk_free(probed->arena);
    g_clear_error(&probed->failure);
}

void probed_keys_add(ProbedKeys *probed, Bytes key, gint64 time)
{
    if (probed->keys->len < PROBED_KEYS_MAX)
        g_array_append_vals(
            probed->keys,
            &(TimedKey){bytes_copy(probed->arena, bytes_head(key, KEY_MAX_LENGTH)), time}, 1);
}
