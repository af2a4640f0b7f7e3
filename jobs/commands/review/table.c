#include "jobs/commands/review/table.h"

#include "base/cancel.h"
#include "base/error.h"
#include "jobs/monitoring/region_sizes.h"
#include "jobs/sample/key_count.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/guess.h"
#include "jobs/schemes/table_sample.h"
#include "jobs/writing/writing.h"
#include "keys/detect/pick.h"
#include "keys/language/encode.h"
#include "keys/parse/parse.h"
#include "keys/review/key_start.h"

enum {
    COUNTED_ROWS = 2000000, /* a table that seems to have more is not counted */
    COUNTING_SECONDS = 60,
    FIRST_KEYS = 40000, /* of a table that is not counted, which show the regions that are empty */
    TREND_KEYS = 3000,
    LEAST_MEAN_SIZE = 8 << 20, /* the master rounds sizes up to whole MiB */
};
#define PLAIN_SCHEME "field key text\nkey {key}\n"

static Scheme *take_guess(const Context *context, GError **error)
{
    g_auto(Guess) guess = {0};
    if (!guess_scheme(context, &guess, error))
        return NULL;
    if (guess.fit.verdict == FIT_NONE)
        return scheme_parse("guess", bytes_of(PLAIN_SCHEME), NULL, error);
    return g_steal_pointer(&guess.scheme);
}

gboolean review_found_no_layout(const Scheme *guess)
{
    return g_str_equal(guess->text, PLAIN_SCHEME);
}

static gboolean need_sample(Context *context, SampleEffort effort, Sink *sink, GError **error)
{
    return effort == SAMPLE_FOR_SHARES ? context_need_whole_sample(context, sink, error)
                                       : context_need_rows(context, effort, sink, error);
}

/* The splits of a disabled table can still be reviewed. */
static gboolean read_sample(Context *context, SampleEffort effort, Sink *sink, GError **error)
{
    g_autoptr(GError) failure = NULL;
    return !context->source->reader || need_sample(context, effort, sink, &failure) ||
           error_is(failure, ERROR_DISABLED) || call_succeeded(&failure, error);
}

gboolean review_find_scheme(Context *context, SampleEffort effort, Sink *sink, gboolean *is_guess,
                            GError **error)
{
    g_autoptr(GError) failure = NULL;
    context_need_scheme(context, sink, &failure);
    *is_guess = error_is(failure, ERROR_MISFIT) && context->source->reader;
    if ((!*is_guess && !call_succeeded(&failure, error)) || !context_need_regions(context, error))
        return FALSE;
    if (!*is_guess)
        return read_sample(context, effort, sink, error);
    if (need_sample(context, effort, sink, error))
        context->scheme = take_guess(context, error);
    return context->scheme != NULL;
}

GArray *review_table_splits(const Context *context)
{
    GArray *splits = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (guint i = 1; i < context->regions->items->len; i++)
        g_array_append_val(splits, regions_at(context->regions, i)->start);
    return splits;
}

gboolean review_can_compare_sizes(const double *sizes, guint regions)
{
    double total = 0;
    for (guint i = 0; i < regions; i++) {
        if (sizes[i] < 0)
            return FALSE;
        total += sizes[i];
    }
    return total >= (double)LEAST_MEAN_SIZE * regions;
}

/* One for each region, which the caller frees. NULL if they are unknown, or too small to compare.
 */
static double *read_sizes(Context *context, Sink *sink)
{
    g_autofree Sizes *known = region_sizes_read(context, sink);
    guint regions = context->regions->items->len;
    g_autofree double *sizes = g_new(double, regions);
    for (guint i = 0; i < regions; i++)
        sizes[i] = (double)sizes_total(&known[i]);
    return review_can_compare_sizes(sizes, regions) ? g_steal_pointer(&sizes) : NULL;
}

static gboolean follows_time(const WeightedKeys *sample)
{
    g_autoptr(GArray) picks = pick_by_weight(sample->weights, TREND_KEYS);
    g_autofree TimedKey *keys = g_new(TimedKey, picks->len);
    for (guint i = 0; i < picks->len; i++)
        keys[i] = g_array_index(sample->keys, TimedKey, g_array_index(picks, Pick, i).index);
    return picks->len && hot_keys_follow_time(keys, picks->len);
}

static void add_keys(const GArray *keys, KeyDistribution *distribution)
{
    for (guint i = 0; i < keys->len; i++)
        distribution_add_key(distribution, g_array_index(keys, TimedKey, i).key);
}

static void add_run(gpointer run, gpointer distribution)
{
    add_keys(((const KeyRun *)run)->keys, distribution);
}

static void note_origin(const Context *context, KeyDistribution *distribution)
{
    distribution->origin = KEYS_FROM_TABLE;
    /* Only a key that begins with a plain field can be a counter. */
    distribution->follows_time = key_start_find(distribution->scheme).kind == START_FIELD &&
                                 follows_time(context->sample->keys);
}

KeyDistribution *review_table_distribution(const Context *context, const GArray *splits)
{
    KeyDistribution *distribution = distribution_new(context->scheme, splits, NULL);
    note_origin(context, distribution);
    return distribution;
}

gboolean review_count_keys(const Context *context, guint most, KeyDistribution *distribution,
                           GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_auto(Sampler) sampler = context_sampler(context);
    g_autoptr(GArray) unread = sampler_open_ranges(&sampler, context->regions->items->len);
    sampler.deadline = seconds_from_now(COUNTING_SECONDS);
    key_count_read(&sampler, unread, most, add_run, distribution, arena);
    distribution->count_kind = unread->len ? COUNTS_CAPPED : COUNTS_EXACT;
    return call_succeeded(&sampler.failure, error);
}

gboolean review_count_table(Context *context, Sink *sink, KeyDistribution *distribution,
                            GError **error)
{
    const RowSample *sample = context->sample;
    /* Such a region would look empty. */
    if (sample->problem)
        return cluster_fail(
            error, ERROR_UNAVAILABLE,
            "the rows of %s cannot be counted while a region does not answer. --log "
            "FILE or --records N reviews its split keys with other rows",
            context->table);
    note_origin(context, distribution);
    if (sample->keys->is_whole) {
        add_keys(sample->keys->keys, distribution);
        return TRUE;
    }
    gboolean has_skew = distribution->regions > 1;
    g_autofree double *sizes = has_skew ? read_sizes(context, sink) : NULL;
    gboolean counts_all = has_skew && !sizes && weighted_keys_rows(sample->keys) <= COUNTED_ROWS;
    /* The estimate may be half of the truth. */
    if (!review_count_keys(context, counts_all ? 2 * COUNTED_ROWS : FIRST_KEYS, distribution,
                           error))
        return FALSE;
    if (sizes)
        distribution_scale_to_sizes(distribution, sizes);
    else if (has_skew && distribution->count_kind == COUNTS_CAPPED)
        sink_finding(
            sink, FINDING_REJECTED, "not-counted",
            "the skew of %s is not judged: it has too many rows to count, and the sizes of "
            "its regions are unknown or too small to compare. Give --metrics URL, or real "
            "records with --log FILE",
            context->table);
    return TRUE;
}

static void compare_splits(const Context *context, const GArray *splits, Review *review)
{
    g_autofree char *difference = regions_compare_splits(context->regions, splits);
    if (difference)
        review_add_finding(review, FINDING_WARN, "table-splits",
                           "%s is not split as the scheme says: %s. This review uses the table's "
                           "split keys. Split or merge its regions, or correct the scheme",
                           context->table, difference);
    else
        review_add_finding(review, FINDING_OK, "table-splits", "%s is split as the scheme says",
                           context->table);
}

void review_compare_with_table(Context *context, const GArray *splits, Review *review)
{
    const Scheme *scheme = context->scheme;
    g_auto(GStrv) families = scheme->columns->len ? encode_families(scheme, NULL) : NULL;
    g_autoptr(TableInfo) info =
        source_describe(context->source, context->table, context->cancellable, NULL);
    g_autoptr(GError) lack = NULL;
    gboolean has_fit = splits && context->sample && context->fit.verdict != FIT_NONE;
    g_autofree char *misfits =
        has_fit ? weighted_keys_explain_misfits(context->sample->keys, scheme) : NULL;
    if (misfits)
        review_add_finding(review, FINDING_WARN, "table-keys", "%s", misfits);
    if (splits && scheme->splits.kind != SPLITS_NONE)
        compare_splits(context, splits, review);
    if (families &&
        !writing_check_families(context, context->table, (const char *const *)families, &lack))
        review_add_finding(review, FINDING_WARN, "table-families",
                           "%s. Add it with alter in hbase shell", lack->message);
    if (info && info->families->len > 2)
        review_add_finding(
            review, FINDING_WARN, "many-families",
            "%s has %u families, each with its own memstore and files in every region. "
            "Use one or two",
            context->table, info->families->len);
}
