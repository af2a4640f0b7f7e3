#include "cluster/load/past.h"

Timeline *timeline_new(void)
{
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){.incidents = incidents_new(),
                           .gaps = g_array_new(FALSE, FALSE, sizeof(Gap)),
                           .arena = g_string_chunk_new(256)};
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    g_ptr_array_unref(timeline->incidents);
    g_array_unref(timeline->gaps);
    g_string_chunk_free(timeline->arena);
    g_free(timeline);
}

void past_moment_free(PastMoment *past)
{
    g_clear_pointer(&past->load, load_unref);
    g_clear_pointer(&past->with_later, load_unref);
    g_clear_pointer(&past->peaks, sample_unref);
    g_clear_pointer(&past->probes, g_ptr_array_unref);
    g_free(past);
}

gboolean past_has_timeline(const Source *source)
{
    return source->past && source->past->timeline;
}
