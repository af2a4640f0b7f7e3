/* Keys are read from the start of each region until the budget is used. The rest of a region is a
 * gap, which gets an end from the region's last keys. Gaps are halved until there are enough, and
 * each is estimated. One that seems to hold too much of the table is halved again. */
#include "jobs/sample/weighted_keys.h"

#include <math.h>

#include "base/cancel.h"
#include "base/escape.h"
#include "base/format.h"
#include "jobs/sample/key_count.h"
#include "keys/detect/fit.h"
#include "keys/detect/pick.h"

enum {
    KEYS_AFTER_CUT = 32,
    KEYS_BEFORE_CUT = 4, /* a reversed scan is slower */
    HALVING_ROUNDS = 16,
    ESTIMATING_ROUNDS = 8,
    TOO_LARGE = 3,       /* times the rows that a gap should have */
    HALVED_AT_ONCE = 10, /* one gap in this many, at most, in a round of estimates */
    RUN_KEYS = 128,      /* that an estimate reads at one place */
    EDGE_KEYS = 4,
    MOST_FORKS = 1,
    FEW_GROUPS = 3, /* if the range has room for no more, both sides of the place are estimated */
};

/* The first keys of a run, each of which stands for `weight` rows. */
typedef struct {
    KeyRun *run;
    guint count;
    double weight;
} WeightedRun;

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

/* The highest key of a run that was read from the end, or where it stopped if it found none. */
static Bytes top_of(const KeyRun *run)
{
    return run->keys->len ? key_run_last(run) : run->rest.high;
}

static SampleRange range_of_group(Estimate *estimate, Bytes first, gsize shared, Bytes high)
{
    Bytes end = bytes_successor(estimate->arena, bytes_head(first, shared + 1));
    KeyRun *last = sampler_last_keys(
        estimate->sampler, (SampleRange){first, bytes_before_stop(high, end) ? high : end}, 1);
    keep(estimate, last);
    Bytes top = top_of(last);
    return (SampleRange){first, bytes_next_key(estimate->arena, top.length ? top : first)};
}

/* Estimates a range that is too large to read, each row of which stands for `weight` rows. If the
 * keys at a random place cover a thousandth of the range, each stands for a thousand rows.
 *
 * But the place may lie before a large group of keys, such as a bucket or the rows of one device.
 * Its first keys are then the group's oldest, and say nothing about the rest. So the group stands
 * for all the groups that have room in the range, and a new place is chosen inside it. */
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
        key_space_ratio(space, range, (SampleRange){top_of(before), next}) >= FEW_GROUPS) {
        SampleRange group = range_of_group(estimate, next, shared, range.high);
        double groups = key_space_ratio(space, range, (SampleRange){top_of(before), group.high});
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
        estimate_within(estimate, before->rest, weight, step + 1);
    if (!after->is_all && (!takes_one || !takes_first))
        estimate_within(estimate, after->rest, weight, step + 1);
}

/* Keys that have not been read. */
typedef struct {
    SampleRange range;
    KeyRun *before, *after; /* what was read on both sides of a cut */
    guint serial;
    GArray *runs; /* of WeightedRun; NULL until it is estimated */
    double rows;
} Unread;

typedef struct {
    TimedKey key;
    double weight;
} Found;

typedef struct {
    Sampler *sampler;
    WeightedKeys *sample;
    KeySpace space; /* it does not change while reads are running */
    GArray *found;
    guint found_in_space;
    GPtrArray *gaps;
    guint gaps_made;
} KeySampling;

static void unread_free(gpointer data)
{
    Unread *gap = data;
    g_clear_pointer(&gap->runs, g_array_unref);
    g_free(gap);
}

static void add_gap(KeySampling *sampling, Bytes low, Bytes high)
{
    GStringChunk *arena = sampling->sample->arena;
    Unread gap = {.range = {bytes_copy(arena, low), bytes_copy(arena, high)}};
    g_ptr_array_add(sampling->gaps, g_memdup2(&gap, sizeof gap));
}

static void add_keys(KeySampling *sampling, const KeyRun *run, guint count, double weight)
{
    for (guint i = 0; i < count; i++) {
        Found found = {g_array_index(run->keys, TimedKey, i), weight};
        found.key.key = bytes_copy(sampling->sample->arena, found.key.key);
        g_array_append_val(sampling->found, found);
    }
}

static void add_edge(const KeySampling *sampling, Bytes key)
{
    g_array_append_vals(sampling->sample->edges,
                        (Bytes[]){bytes_copy(sampling->sample->arena, key)}, 1);
}

static void take_counted(gpointer item, gpointer data)
{
    const KeyRun *run = item;
    add_keys(data, run, run->keys->len, 1);
    if (run->keys->len)
        add_edge(data, key_run_at(run, 0));
    if (run->keys->len && run->is_all)
        add_edge(data, key_run_last(run));
}

/* These reads also show whether the later ones must take care of deleted rows. */
static void read_end(gpointer item, gpointer data)
{
    Unread *gap = item;
    gap->before =
        sampler_nearby_keys(((KeySampling *)data)->sampler, gap->range, KEYS_BEFORE_CUT, TRUE);
}

static void read_middle(gpointer item, gpointer data)
{
    Unread *gap = item;
    KeySampling *sampling = data;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Bytes cut = key_space_between(&sampling->space, gap->range, 0.5, arena);
    gap->before =
        sampler_last_keys(sampling->sampler, (SampleRange){gap->range.low, cut}, KEYS_BEFORE_CUT);
    gap->after =
        sampler_first_keys(sampling->sampler, (SampleRange){cut, gap->range.high}, KEYS_AFTER_CUT);
}

/* Replaces the gap by what is left of it. */
static void take_cut(gpointer item, gpointer data)
{
    Unread *gap = item;
    KeySampling *sampling = data;
    g_autoptr(KeyRun) before = gap->before;
    g_autoptr(KeyRun) after = gap->after;
    add_keys(sampling, before, before->keys->len, 1);
    if (before->keys->len)
        add_edge(sampling, key_run_last(before));
    if (!before->is_all)
        add_gap(sampling, before->rest.low, before->rest.high);
    if (after)
        add_keys(sampling, after, after->keys->len, 1);
    if (after && !after->is_all)
        add_gap(sampling, after->rest.low, after->rest.high);
    g_ptr_array_remove(sampling->gaps, gap);
}

/* The keys of the gap's runs then stand for all its rows. Gaps with consecutive serial numbers are
 * read at places that are far apart. */
static void read_estimate(gpointer item, gpointer data)
{
    Unread *gap = item;
    KeySampling *sampling = data;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    gap->runs = g_array_new(FALSE, FALSE, sizeof(WeightedRun));
    g_array_set_clear_func(gap->runs, clear_weighted_run);
    Estimate estimate = {sampling->sampler, sampling->space, gap->serial,
                         MOST_FORKS,        gap->runs,       arena};
    estimate_within(&estimate, gap->range, 1, 0);
}

static void take_estimate(gpointer item, gpointer data G_GNUC_UNUSED)
{
    Unread *gap = item;
    for (guint i = 0; i < gap->runs->len; i++) {
        const WeightedRun *run = &g_array_index(gap->runs, WeightedRun, i);
        gap->rows += run->count * run->weight;
    }
}

static void read_gaps(KeySampling *sampling, const GPtrArray *gaps, GFunc read, GFunc take)
{
    for (; sampling->found_in_space < sampling->found->len; sampling->found_in_space++)
        key_space_add(&sampling->space,
                      g_array_index(sampling->found, Found, sampling->found_in_space).key.key);
    sampler_each(sampling->sampler, gaps, read, take, sampling);
}

static GPtrArray *first_gaps(const KeySampling *sampling, guint most)
{
    GPtrArray *gaps = g_ptr_array_new();
    for (guint i = 0; i < MIN(sampling->gaps->len, most); i++)
        g_ptr_array_add(gaps, sampling->gaps->pdata[i]);
    return gaps;
}

static void find_ends(KeySampling *sampling)
{
    g_autoptr(GPtrArray) gaps = first_gaps(sampling, G_MAXUINT);
    read_gaps(sampling, gaps, read_end, take_cut);
    /* Time may have run out before the last region's end was found. */
    for (guint i = sampling->gaps->len; i-- > 0;)
        if (((Unread *)sampling->gaps->pdata[i])->range.high.length == 0)
            g_ptr_array_remove_index(sampling->gaps, i);
}

static int compare_starts(gconstpointer a, gconstpointer b)
{
    return bytes_compare((*(Unread *const *)a)->range.low, (*(Unread *const *)b)->range.low);
}

static int compare_sizes(gconstpointer a, gconstpointer b)
{
    double difference = (*(Unread *const *)b)->rows - (*(Unread *const *)a)->rows;
    return (difference > 0) - (difference < 0);
}

static void estimate_new_gaps(KeySampling *sampling)
{
    g_autoptr(GPtrArray) gaps = g_ptr_array_new();
    g_ptr_array_sort(sampling->gaps, compare_starts);
    for (guint i = 0; i < sampling->gaps->len; i++) {
        Unread *gap = sampling->gaps->pdata[i];
        if (gap->runs)
            continue;
        gap->serial = sampling->gaps_made++;
        g_ptr_array_add(gaps, gap);
    }
    read_gaps(sampling, gaps, read_estimate, take_estimate);
}

/* FALSE if none is too large. */
static gboolean halve_largest(KeySampling *sampling, guint parts)
{
    double rows = sampling->found->len;
    for (guint i = 0; i < sampling->gaps->len; i++)
        rows += ((Unread *)sampling->gaps->pdata[i])->rows;
    g_ptr_array_sort(sampling->gaps, compare_sizes);
    g_autoptr(GPtrArray) gaps = first_gaps(sampling, parts / HALVED_AT_ONCE);
    while (gaps->len && ((Unread *)gaps->pdata[gaps->len - 1])->rows < TOO_LARGE * rows / parts)
        g_ptr_array_remove_index(gaps, gaps->len - 1);
    read_gaps(sampling, gaps, read_middle, take_cut);
    return gaps->len > 0;
}

/* If time ran out, the gaps that were estimated stand for the others too. */
static void add_estimates(KeySampling *sampling)
{
    guint estimated = 0;
    for (guint i = 0; i < sampling->gaps->len; i++)
        estimated += ((Unread *)sampling->gaps->pdata[i])->runs != NULL;
    for (guint i = 0; i < sampling->gaps->len; i++) {
        const GArray *runs = ((Unread *)sampling->gaps->pdata[i])->runs;
        for (guint at = 0; runs && at < runs->len; at++) {
            const WeightedRun *run = &g_array_index(runs, WeightedRun, at);
            add_keys(sampling, run->run, run->count, run->weight * sampling->gaps->len / estimated);
        }
    }
}

static void estimate_gaps(KeySampling *sampling, KeyBudget budget)
{
    Sampler *sampler = sampling->sampler;
    sampler->deadline = seconds_from_now(budget.seconds / 2);
    find_ends(sampling);
    for (guint round = 0; round < HALVING_ROUNDS && sampling->gaps->len < budget.parts &&
                          !sampler_is_stopped(sampler);
         round++) {
        g_autoptr(GPtrArray) gaps = first_gaps(sampling, budget.parts - sampling->gaps->len);
        read_gaps(sampling, gaps, read_middle, take_cut);
    }
    sampler->deadline = seconds_from_now(budget.seconds);
    guint round = 0;
    do
        estimate_new_gaps(sampling);
    while (++round < ESTIMATING_ROUNDS && !sampler_is_stopped(sampler) &&
           halve_largest(sampling, budget.parts));
    add_estimates(sampling);
}

WeightedKeys *weighted_keys_new(void)
{
    WeightedKeys *sample = g_new(WeightedKeys, 1);
    *sample = (WeightedKeys){.keys = g_array_new(FALSE, FALSE, sizeof(TimedKey)),
                             .weights = g_array_new(FALSE, FALSE, sizeof(double)),
                             .edges = g_array_new(FALSE, FALSE, sizeof(Bytes)),
                             .arena = g_string_chunk_new(1 << 16)};
    return sample;
}

WeightedKeys *weighted_keys_read(Sampler *sampler, KeyBudget budget)
{
    WeightedKeys *sample = weighted_keys_new();
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Found));
    g_autoptr(GPtrArray) gaps = g_ptr_array_new_with_free_func(unread_free);
    KeySampling sampling = {.sampler = sampler, .sample = sample, .found = found, .gaps = gaps};

    g_autoptr(GArray) unread = sampler_open_ranges(sampler, budget.parts);
    sampler->deadline = seconds_from_now(budget.seconds);
    key_count_read(sampler, unread, budget.whole_keys, take_counted, &sampling, sample->arena);
    sample->is_whole = unread->len == 0;
    for (guint i = 0; i < unread->len; i++)
        add_gap(&sampling, g_array_index(unread, SampleRange, i).low,
                g_array_index(unread, SampleRange, i).high);
    if (!sample->is_whole)
        estimate_gaps(&sampling, budget);

    g_array_sort(sample->edges, bytes_compare_at);
    g_array_sort(found, bytes_compare_at);
    for (guint i = 0; i < found->len; i++) {
        g_array_append_val(sample->keys, g_array_index(found, Found, i).key);
        g_array_append_val(sample->weights, g_array_index(found, Found, i).weight);
    }
    return sample;
}

GArray *weighted_keys_pick(const WeightedKeys *sample, guint most)
{
    g_autoptr(GArray) picks = pick_by_weight(sample->weights, most);
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 0; i < picks->len; i++)
        g_array_append_val(
            keys, g_array_index(sample->keys, TimedKey, g_array_index(picks, Pick, i).index).key);
    return keys;
}

double weighted_keys_rows(const WeightedKeys *sample)
{
    double rows = 0;
    for (guint i = 0; i < sample->weights->len; i++)
        rows += g_array_index(sample->weights, double, i);
    return rows;
}

char *weighted_keys_explain_misfits(const WeightedKeys *sample, const Scheme *scheme)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    g_autofree char *example = NULL;
    double misfits = 0;
    for (guint i = 0; i < sample->keys->len; i++) {
        Bytes key = g_array_index(sample->keys, TimedKey, i).key;
        g_string_chunk_clear(arena);
        if (fit_explains_key(scheme, key, arena))
            continue;
        misfits += g_array_index(sample->weights, double, i);
        if (!example)
            example = escape(bytes_head(key, 80), ESCAPE_KEY);
    }
    if (!example)
        return NULL;
    double rows = weighted_keys_rows(sample);
    g_autoptr(GString) amount = g_string_new("less than 1% of the keys have");
    if (sample->is_whole)
        g_string_printf(amount, "%s of %s keys %s", format_count(misfits).text,
                        format_count(rows).text, plural(misfits, "has", "have"));
    else if (misfits * 100 >= rows)
        g_string_printf(amount, "about %s of the keys have", format_share(misfits / rows).text);
    return g_strdup_printf("%s another salt or layout than the scheme %s gives, such as '%s'. "
                           "Lookups miss those rows; `detect` looks for their scheme",
                           amount->str, scheme->name, example);
}

void weighted_keys_free(WeightedKeys *sample)
{
    g_array_unref(sample->keys);
    g_array_unref(sample->weights);
    g_array_unref(sample->edges);
    g_string_chunk_free(sample->arena);
    g_free(sample);
}
