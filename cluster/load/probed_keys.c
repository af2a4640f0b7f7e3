#include "cluster/load/probed_keys.h"

SeenKeys seen_keys_new(void)
{
    return (SeenKeys){.keys = g_array_new(FALSE, FALSE, sizeof(TimedKey)),
                      .arena = g_string_chunk_new(8192)};
}

void seen_keys_clear(SeenKeys *seen)
{
    g_array_unref(seen->keys);
    g_string_chunk_free(seen->arena);
    g_clear_error(&seen->failure);
}

void seen_keys_add(SeenKeys *seen, Bytes key, gint64 time)
{
    if (seen->keys->len < SEEN_KEYS_MAX)
        g_array_append_vals(
            seen->keys, &(TimedKey){bytes_copy(seen->arena, bytes_head(key, KEY_MAX_LENGTH)), time},
            1);
}
