#include "keys/analysis/standings.h"

#include <string.h>

struct Standings {
    GHashTable *places; /* value -> its index in `items`, plus 1 */
    GArray *items;
    GStringChunk *arena;
};

Standings *standings_new(void)
{
    Standings standings = {g_hash_table_new(g_str_hash, g_str_equal),
                           g_array_new(FALSE, FALSE, sizeof(Standing)), g_string_chunk_new(4096)};
    return g_memdup2(&standings, sizeof standings);
}

void standings_free(Standings *standings)
{
    g_hash_table_unref(standings->places);
    g_array_unref(standings->items);
    g_string_chunk_free(standings->arena);
    g_free(standings);
}

guint standings_count(Standings *standings, const char *value)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(standings->places, value));
    if (!place) {
        char *kept = g_string_chunk_insert(standings->arena, value);
        place = g_array_append_vals(standings->items, &(Standing){kept, 0}, 1)->len;
        g_hash_table_insert(standings->places, kept, GUINT_TO_POINTER(place));
    }
    g_array_index(standings->items, Standing, place - 1).count++;
    return standings->items->len;
}

static int compare(gconstpointer a, gconstpointer b)
{
    const Standing *first = a;
    const Standing *second = b;
    return first->count == second->count  ? strcmp(first->value, second->value)
           : first->count < second->count ? 1
                                          : -1;
}

const GArray *standings_sort(Standings *standings)
{
    g_array_sort(standings->items, compare);
    return standings->items;
}

Record standings_record(const Scheme *top, const Standing *standing, gint64 instant)
{
    Record record = {0};
    record_set(&record, scheme_field_named(top, "person"), value_text(bytes_of(standing->value)));
    record_set(&record, top->time_field, value_number(instant));
    record_set(&record, scheme_field_named(top, "count"), value_number(standing->count));
    return record;
}
