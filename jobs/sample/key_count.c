#include "jobs/sample/key_count.h"

enum {
    FEWEST_KEYS_READ = 8,
    FIRST_KEYS_READ = 256, /* before it is known how slow the table is */
    MOST_KEYS_READ = 4096,
};

typedef struct {
    SampleRange range;
    KeyRun *run;
    gboolean is_done;
} Part;

typedef struct {
    Sampler *sampler;
    GFunc take;
    gpointer data;
    GStringChunk *arena;
    guint keys_each; /* in this round */
    guint keys_left;
} Count;

static void read_part(gpointer item, gpointer data)
{
    Part *part = item;
    const Count *count = data;
    part->run = sampler_first_keys(count->sampler, part->range, count->keys_each);
}

static void take_part(gpointer item, gpointer data)
{
    Part *part = item;
    Count *count = data;
    g_autoptr(KeyRun) run = part->run;
    count->take(run, count->data);
    count->keys_left -= MIN(run->is_all ? run->keys->len : count->keys_each, count->keys_left);
    part->is_done = run->is_all;
    if (!run->is_all)
        part->range.low = bytes_copy(count->arena, run->rest.low);
}

static void read_round(Count *count, GArray *ranges)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < ranges->len; i++)
        g_ptr_array_add(parts, g_memdup2(&(Part){.range = g_array_index(ranges, SampleRange, i)},
                                         sizeof(Part)));
    sampler_each(count->sampler, parts, read_part, take_part, count);
    g_array_set_size(ranges, 0);
    for (guint i = 0; i < parts->len; i++) {
        const Part *part = parts->pdata[i];
        if (!part->is_done)
            g_array_append_val(ranges, part->range);
    }
}

void key_count_read(Sampler *sampler, GArray *ranges, guint most, GFunc take, gpointer data,
                    GStringChunk *arena)
{
    Count count = {sampler, take, data, arena, .keys_left = most};
    for (guint largest = FIRST_KEYS_READ; ranges->len; largest = MOST_KEYS_READ) {
        count.keys_each = CLAMP(count.keys_left / ranges->len, FEWEST_KEYS_READ, largest);
        read_round(&count, ranges);
        if (count.keys_left < ranges->len * FEWEST_KEYS_READ || sampler_is_stopped(sampler))
            break;
    }
}
