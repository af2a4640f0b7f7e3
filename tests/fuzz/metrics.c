/* The pages of load figures. The linker sends every HTTP call here, and each gets the input. */
#include "net/web/jmx.h"
#include "net/web/master.h"
#include "tests/fuzz/target.h"

#define NOWHERE "http://fuzz.invalid"

static Bytes page;

void answer(Http *http, HttpCall *calls, guint count, double timeout,
            GCancellable *cancellable) __asm__("__wrap_http_run");

void answer(Http *http G_GNUC_UNUSED, HttpCall *calls, guint count, double timeout G_GNUC_UNUSED,
            GCancellable *cancellable G_GNUC_UNUSED)
{
    for (guint i = 0; i < count; i++)
        calls[i].body = g_string_new_len(page.data, (gssize)page.length);
}

static void read_twice(Meter *meter)
{
    for (int i = 0; i < 2; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Measurement) measurement = meter->read(meter, NULL, &error);
        g_assert(!measurement != !error);
    }
    meter_free(meter);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const Access plain;
    page = (Bytes){(const char *)data, size};
    GHashTable *listed = jmx_list_servers(NULL, NOWHERE, 1, NULL, NULL);
    g_clear_pointer(&listed, g_hash_table_unref);
    GHashTable *servers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(servers, g_strdup("host,16020,1"), g_strdup(NOWHERE));
    read_twice(jmx_meter_new(http_new(&plain, NULL), NULL, servers, 1));
    read_twice(master_meter_new(http_new(&plain, NULL), NOWHERE, 1));
    g_hash_table_unref(servers);
    return 0;
}
