/* How a probe rests between its calls. */
#include "base/cancel.h"
#include "jobs/probe/collect.h"

static void test_a_long_first_call_leaves_time_for_the_next(void)
{
    Pace pace = {.deadline = seconds_from_now(4)};
    ProbedKeys probed = {0};
    g_assert_true(pace_rest(&pace, seconds_from_now(-60), &probed, NULL));
    g_assert_false(probed.backed_off);
}

static void test_a_server_that_slowed_is_left_alone(void)
{
    Pace pace = {.deadline = seconds_from_now(4), .quickest = 1000};
    ProbedKeys probed = {0};
    g_assert_false(pace_rest(&pace, seconds_from_now(-2), &probed, NULL));
    g_assert_true(probed.backed_off);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pace/long-first-call", test_a_long_first_call_leaves_time_for_the_next);
    g_test_add_func("/pace/slowed", test_a_server_that_slowed_is_left_alone);
    return g_test_run();
}
