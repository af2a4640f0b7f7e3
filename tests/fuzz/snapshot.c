/* A snapshot file, and what the views work out from one that opens. */
#include "offline/snapshot/read.h"

#include "cluster/load/groups.h"
#include "cluster/load/heat.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(Snapshot) snapshot = {0};
    if (!snapshot_parse((Bytes){(const char *)data, size}, "fuzz", &snapshot, NULL))
        return 0;
    HeatRequest request = {HEAT_OF_RATES, MEASURE_WRITES, 3, 8, .end = snapshot.load->history->len};
    g_autoptr(Heat) heat = heat_new(snapshot.load, &request);
    g_assert(heat->bands->len <= 3);
    for (Grouping grouping = 0; grouping < GROUPING_COUNT; grouping++) {
        g_autoptr(Groups) groups = groups_new(snapshot.load, grouping, snapshot.scheme);
        g_assert(!groups || groups->place_count <= snapshot.load->topology->places->len);
    }
    return 0;
}
