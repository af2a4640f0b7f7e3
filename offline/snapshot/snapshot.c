#include "offline/snapshot/snapshot.h"

const char *const SNAPSHOT_TEXT_NAMES[REPORT_TEXT_COUNT] = {
    "table", "region", "evidence", "reading", "meaning", "next", "shell", "limits"};

void snapshot_clear(Snapshot *snapshot)
{
    g_clear_pointer(&snapshot->load, load_unref);
    g_clear_pointer(&snapshot->probes, g_ptr_array_unref);
    g_clear_pointer(&snapshot->origin, g_free);
    g_clear_pointer(&snapshot->scheme, scheme_unref);
}
