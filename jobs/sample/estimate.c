/* If the keys at the random place cover a thousandth of the range, each stands for a thousand rows.
 *
 * But the place may lie before a large group of keys, such as a bucket or the rows of one device.
 * Its first keys are then the group's oldest, and say nothing about the rest. So the group stands
 * for all the groups that have room in the range, and a new place is chosen inside it. */
#include "jobs/sample/estimate.h"

#include <math.h>

enum {
    RUN_KEYS = 128,
    EDGE_KEYS = 4,
    MOST_FORKS = 1,
    FEW_GROUPS = 3, /* if the range has room for no more, both sides of the place are estimated */
};

/* One for each step inwards. The multiples of a square root spread evenly, and independently of
 * those of another. */
static const double PRIMES[] = {5, 2, 3, 7, 11, 13, 17, 19, 23, 29};

typedef struct {
    Sampler *sampler;
    KeySpace space;
    guint serial;
    guint forks_left;
    GArray *runs;
    GStringChunk *arena;
} Estimate;

static void clear_weighted_run(gpointer data)
{
    key_run_free(((WeightedRun *)data)->run);
}

/* The run lives as long as the estimate, and stands for no rows until it is given a weight. */
static guint keep(Estimate *estimate, KeyRun *run)
{
    for (guint i = 0; i < run->keys->len; i++)
        key_space_add(&estimate->space, key_run_at(run, i));
    g_array_append_vals(estimate->runs, &(WeightedRun){.run = run}, 1);
    return estimate->runs->len - 1;
}

static void weigh(const Estimate *estimate, guint kept, guint count, double weight)
{
    WeightedRun *weighted = &g_array_index(estimate->runs, WeightedRun, kept);
    weighted->count = count;
    weighted->weight = weight;
}

/* How many keys come before the run's last group, which may go on past the run. The keys of a group
 * share more than `shared` bytes. */
static guint count_whole_groups(const KeyRun *run, gsize shared)
{
    guint count = run->keys->len - 1;
    while (count &&
           bytes_common_length(key_run_at(run, count - 1), key_run_at(run, count)) > shared)
        count--;
    return count;
}

static SampleRange range_of_group(Estimate *estimate, Bytes first, gsize shared, Bytes high)
{
    Bytes end = bytes_successor(estimate->arena, bytes_head(first, shared + 1));
    KeyRun *last = sampler_last_keys(
        estimate->sampler, (SampleRange){first, bytes_before_stop(high, end) ? high : end}, 1);
    keep(estimate, last);
    return (SampleRange){
        first, bytes_next_key(estimate->arena, last->keys->len ? key_run_last(last) : first)};
}

/* Each row of the range stands for `weight` rows. */
static void estimate_within(Estimate *estimate, SampleRange range, double weight, guint step)
{
    const KeySpace *space = &estimate->space;
    double share = fmod((estimate->serial + 1) * sqrt(PRIMES[step]), 1);
    Bytes place = key_space_between(space, range, share, estimate->arena);
    KeyRun *after =
        sampler_first_keys(estimate->sampler, (SampleRange){place, range.high}, RUN_KEYS);
    guint kept_after = keep(estimate, after);
    Bytes next = after->keys->len ? key_run_at(after, 0) : range.high;
    gsize shared = bytes_common_length(place, next);
    guint whole = after->is_all ? 0 : count_whole_groups(after, shared);
    if (whole) {
        SampleRange covered = {place, key_run_at(after, whole)};
        weigh(estimate, kept_after, whole, weight * key_space_ratio(space, range, covered));
        return;
    }
    if (step + 1 == G_N_ELEMENTS(PRIMES)) {
        weigh(estimate, kept_after, after->keys->len, weight);
        return;
    }

    KeyRun *before = sampler_last_keys(estimate->sampler, (SampleRange){range.low, place},
                                       after->is_all ? RUN_KEYS : EDGE_KEYS);
    guint kept_before = keep(estimate, before);
    gboolean has_two_sides = !before->is_all && !after->is_all;
    if (has_two_sides &&
        key_space_ratio(space, range, (SampleRange){key_run_last(before), next}) >= FEW_GROUPS) {
        SampleRange group = range_of_group(estimate, next, shared, range.high);
        double groups =
            key_space_ratio(space, range, (SampleRange){key_run_last(before), group.high});
        estimate_within(estimate, group, weight * groups, step + 1);
        return;
    }
    weigh(estimate, kept_before, before->keys->len, weight);
    weigh(estimate, kept_after, after->keys->len, weight);
    /* To bound the calls, one side stands for both once the forks are used up. */
    gboolean takes_one = has_two_sides && estimate->forks_left == 0;
    gboolean takes_first = (estimate->serial + step) % 2 == 0;
    estimate->forks_left -= has_two_sides && !takes_one;
    weight *= takes_one ? 2 : 1;
    if (!before->is_all && (!takes_one || takes_first))
        estimate_within(estimate, (SampleRange){range.low, key_run_at(before, 0)}, weight,
                        step + 1);
    if (!after->is_all && (!takes_one || !takes_first))
        estimate_within(
            estimate,
            (SampleRange){bytes_next_key(estimate->arena, key_run_last(after)), range.high}, weight,
            step + 1);
}

GArray *estimate_range(Sampler *sampler, const KeySpace *space, SampleRange range, guint serial)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    Estimate estimate = {
        sampler, *space, serial, MOST_FORKS, g_array_new(FALSE, FALSE, sizeof(WeightedRun)), arena};
    g_array_set_clear_func(estimate.runs, clear_weighted_run);
    estimate_within(&estimate, range, 1, 0);
    return estimate.runs;
}
