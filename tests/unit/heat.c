/* The cells of the heat grid, for bands of every size. */
#include "cluster/load/heat.h"

/* One band over `count` regions, of which every `step`th has `rate` and the others none. */
static double cell_of(guint count, guint step, float rate)
{
    g_autoptr(Regions) regions = regions_new();
    g_autoptr(Topology) topology = topology_new();
    for (guint i = 0; i < count; i++)
        regions_add(regions, BYTES_NONE, BYTES_NONE, BYTES_NONE, BYTES_NONE);
    topology_add_table(topology, "t", regions);
    g_autoptr(Sample) sample = sample_new(0, topology);
    for (guint i = step - 1; i < count; i += step)
        sample->rates[MEASURE_WRITES][i] = rate;
    g_autoptr(Load) load = load_new(sample);
    g_ptr_array_add(load->history, sample_ref(sample));
    g_autoptr(Heat) heat =
        heat_new(load, &(HeatRequest){HEAT_OF_RATES, MEASURE_WRITES, 1, 1, 0, 1});
    return heat_cell(heat, 0, 0);
}

static void test_a_cell_is_unknown_only_if_all_its_regions_are(void)
{
    for (guint count = 1; count < 70; count++) {
        for (guint step = 1; step <= count; step++) {
            guint known = count / step;
            g_assert_cmpfloat(cell_of(count, step, 1.5F), ==, 1.5 * known);
            g_assert_cmpfloat(cell_of(count, step, 0), ==, 0);
        }
        g_assert_true(isnan(cell_of(count, count + 1, 1)));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/heat/cells", test_a_cell_is_unknown_only_if_all_its_regions_are);
    return g_test_run();
}
