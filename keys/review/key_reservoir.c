#include "keys/review/key_reservoir.h"

enum {
    MOST_KEYS = 30000,
    LONGEST_KEY = 1024,
};

static void clear_key(gpointer key)
{
    g_free((char *)((Bytes *)key)->data);
}

KeyReservoir key_reservoir_new(void)
{
    KeyReservoir reservoir = {g_array_new(FALSE, FALSE, sizeof(Bytes)), 1, g_rand_new_with_seed(1)};
    g_array_set_clear_func(reservoir.keys, clear_key);
    return reservoir;
}

void key_reservoir_clear(KeyReservoir *reservoir)
{
    g_array_unref(reservoir->keys);
    g_rand_free(reservoir->random);
}

static void halve(KeyReservoir *reservoir)
{
    reservoir->share /= 2;
    for (guint i = reservoir->keys->len; i > 0; i--)
        if (g_rand_boolean(reservoir->random))
            g_array_remove_index_fast(reservoir->keys, i - 1);
}

void key_reservoir_add(KeyReservoir *reservoir, Bytes key, guint rows)
{
    while (reservoir->keys->len + rows * reservoir->share > MOST_KEYS)
        halve(reservoir);
    key = bytes_head(key, LONGEST_KEY);
    guint copies = (guint)(rows * reservoir->share + g_rand_double(reservoir->random));
    for (guint i = 0; i < copies; i++) {
        Bytes copy = {g_memdup2(key.data, key.length), key.length};
        g_array_append_val(reservoir->keys, copy);
    }
}
