#include "net/web/web_load.h"

#include "base/error.h"

/* Milliseconds between searches. Each one that finds nothing better doubles the pause. */
enum {
    SHORTEST_PAUSE = 3000,
    LONGEST_PAUSE = 30000,
};

/* How many of the layout's servers the reading has no answer from. */
static guint count_missing(const Reading *reading, const Layout *layout)
{
    if (!reading)
        return G_MAXUINT;
    g_autoptr(GHashTable) answered = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < reading->servers->len; i++) {
        const ServerReport *server = &g_array_index(reading->servers, ServerReport, i);
        if (!server->unreachable)
            g_hash_table_add(answered, (char *)server->name);
    }
    g_autoptr(GPtrArray) servers = layout_servers(layout);
    guint missing = 0;
    for (guint i = 0; i < servers->len; i++)
        missing += !g_hash_table_contains(answered, servers->pdata[i]);
    return missing;
}

static void remember_pages(Discovery *discovery, const Reading *reading)
{
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < reading->servers->len; i++) {
        const ServerReport *server = &g_array_index(reading->servers, ServerReport, i);
        if (server->web && !server->unreachable)
            g_ptr_array_add(pages, g_strdup(server->web));
    }
    if (pages->len) {
        g_clear_pointer(&discovery->server_pages, g_ptr_array_unref);
        discovery->server_pages = g_steal_pointer(&pages);
    }
}

/* Changes to a meter that misses fewer servers, if there is one, and returns its first reading. */
static Reading *search(MeterSlot *slot, const Layout *layout, guint missing,
                       GCancellable *cancellable)
{
    g_autoptr(Reading) first = NULL;
    g_clear_error(&slot->failure);
    g_autoptr(Meter) meter =
        discover_meter(&slot->discovery, layout, &first, cancellable, &slot->failure);
    slot->pause = CLAMP(slot->pause * 2, SHORTEST_PAUSE, LONGEST_PAUSE);
    slot->next_search = reading_now() + slot->pause;
    if (count_missing(first, layout) >= missing)
        return NULL;
    g_clear_pointer(&slot->meter, meter_free);
    slot->meter = g_steal_pointer(&meter);
    slot->meter->table = slot->table;
    slot->discovery.since = first->date;
    return g_steal_pointer(&first);
}

Reading *meter_slot_read(MeterSlot *slot, const Layout *layout, GCancellable *cancellable,
                         GError **error)
{
    g_autoptr(GError) failure = NULL;
    Reading *reading = slot->meter ? slot->meter->read(slot->meter, cancellable, &failure) : NULL;
    guint missing = count_missing(reading, layout);
    /* A search can be slow, so the first failure is reported without one. */
    gboolean is_first_failure = failure && !slot->failed;
    Reading *better = missing && !is_first_failure && reading_now() >= slot->next_search
                          ? search(slot, layout, missing, cancellable)
                          : NULL;
    if (better) {
        g_clear_pointer(&reading, reading_free);
        reading = better;
    }
    if (missing == 0)
        slot->pause = 0;
    slot->is_new = better != NULL;
    slot->failed = reading == NULL;
    if (reading)
        remember_pages(&slot->discovery, reading);
    else
        g_propagate_error(error, g_error_copy(failure ? failure : slot->failure));
    return reading;
}

void meter_slot_clear(MeterSlot *slot)
{
    g_clear_pointer(&slot->meter, meter_free);
    g_clear_pointer(&slot->discovery.server_pages, g_ptr_array_unref);
    g_clear_error(&slot->failure);
}
