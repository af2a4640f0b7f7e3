#include "keys/detect/pick.h"

GArray *pick_by_weight(const GArray *weights, guint most)
{
    GArray *picks = g_array_new(FALSE, FALSE, sizeof(Pick));
    double step = 0;
    for (guint i = 0; i < weights->len; i++)
        step += g_array_index(weights, double, i) / most;
    /* One random point in each step. Points at equal distances could all miss every other row. */
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double point = g_rand_double(random);
    guint points = weights->len <= most ? most : 0; /* none are needed if all are picked */
    double passed = 0;
    for (guint i = 0; i < weights->len; i++) {
        Pick pick = {i, 0};
        passed += g_array_index(weights, double, i);
        if (weights->len <= most)
            pick.weight = g_array_index(weights, double, i);
        else
            for (; points < most && point * step < passed; point = ++points + g_rand_double(random))
                pick.weight += step;
        if (pick.weight > 0)
            g_array_append_val(picks, pick);
    }
    return picks;
}
