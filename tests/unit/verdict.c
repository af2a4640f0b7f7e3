/* What the verdict says about a table's rates, and how the heat map shades them. */
#include "cluster/load/verdict.h"

#include "cluster/load/heat.h"

/* A region whose rate is NAN is on no server. */
static Load *load_of(const float *reads, guint count)
{
    g_autoptr(Regions) regions = regions_new();
    g_autoptr(Topology) topology = topology_new();
    for (guint i = 0; i < count; i++)
        regions_add(regions, BYTES_NONE, BYTES_NONE, bytes_of(isnan(reads[i]) ? "" : "rs1"),
                    bytes_of(format_whole(i).text));
    topology_add_table(topology, "t", regions);
    g_autoptr(Sample) sample = sample_new(0, topology);
    Load *load = load_new(sample);
    g_array_append_val(load->servers, ((ServerLoad){.name = "rs1", .health = HEALTH_UNKNOWN}));
    for (guint i = 0; i < count; i++) {
        sample->rates[MEASURE_READS][i] = reads[i];
        if (!isnan(reads[i]))
            load->regions[i] = (RegionLoad){RATE_KNOWN, 0, SIZES_UNKNOWN, {0}};
    }
    load->settled = TRUE;
    load_judge(load);
    g_ptr_array_add(load->history, sample_ref(sample));
    return load;
}

static void test_the_words_agree_with_the_figures(void)
{
    static const struct {
        guint count;
        float reads[4];
        const char *text;
    } cases[] = {
        {2,
         {838, 359},
         "Load is uneven: region 0 takes 70% of reads (838/s), 2.3x the mean of the others."},
        {3,
         {180, 840, 180},
         "Load is uneven: region 1 takes 70% of reads (840/s), 4.7x the mean of the others."},
        {4,
         {450, 450, 50, 50},
         "Load is uneven: region 0 takes 45% of reads (450/s), 2.5x the mean of the others."},
        {4, {400, 400, 400, 0}, "Load is uneven: 1 of the 4 regions of t take no reads."},
        {2, {520, 480}, "Load is even: the busiest region takes 52% of reads (520/s)."},
        {2, {14, 6}, "Load is light: the busiest region takes 70% of reads (14/s)."},
        {3, {0, 2, 0}, "Load is light: the busiest region takes 100% of reads (2/s)."},
        {1, {50}, "Load is light: the busiest region takes 100% of reads (50/s)."},
        {2, {0, NAN}, "Region 1 is on no server, so its rows cannot be read or written."},
        {1, {NAN}, "Region 0 is on no server, so its rows cannot be read or written."},
        {3,
         {NAN, 900, 100},
         "Region 0 is on no server, so its rows cannot be read or written; region 1 takes 90% of "
         "reads (900/s), 9x the mean of the others."},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Load) load = load_of(cases[i].reads, cases[i].count);
        g_assert_cmpstr(load->verdict.text, ==, cases[i].text);
    }
}

static void test_a_region_that_has_just_moved_is_not_idle(void)
{
    g_autoptr(Load) load = load_of((float[]){0, NAN, 0}, 3);
    static const char closed[] =
        "Region 1 is on no server just now; it may be moving or splitting.";
    load->regions[1].state = RATE_MOVED;
    load_judge(load);
    g_assert_cmpstr(load->verdict.text, ==, closed);

    /* Nor is the load even. */
    load->now->rates[MEASURE_READS][0] = load->now->rates[MEASURE_READS][2] = 500;
    load_judge(load);
    g_assert_cmpstr(load->verdict.text, ==, closed);

    /* A server's last report may still have the region. */
    load->regions[1] = load->regions[0];
    for (guint i = 0; i < 3; i++)
        load->now->rates[MEASURE_READS][i] = 0;
    load_judge(load);
    g_assert_cmpstr(load->verdict.text, ==, closed);
}

static int shade_of_first(float first, float others)
{
    g_autoptr(Load) load = load_of((float[]){first, others, others}, 3);
    g_autoptr(Heat) heat = heat_new(load, &(HeatRequest){HEAT_OF_RATES, MEASURE_READS, 3, 1, 0, 1});
    return heat_shade(heat, 0, 0);
}

static void test_only_a_region_that_stands_out_is_darkest(void)
{
    g_assert_cmpint(shade_of_first(5, 4), ==, 2);
    g_assert_cmpint(shade_of_first(1100, 1000), ==, HEAT_SHADES - 2);
    g_assert_cmpint(shade_of_first(5000, 1000), ==, HEAT_SHADES - 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/verdict/words", test_the_words_agree_with_the_figures);
    g_test_add_func("/verdict/shades", test_only_a_region_that_stands_out_is_darkest);
    g_test_add_func("/verdict/moved", test_a_region_that_has_just_moved_is_not_idle);
    return g_test_run();
}
