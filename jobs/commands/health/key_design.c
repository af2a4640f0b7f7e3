#include "jobs/commands/health/key_design.h"

#include "base/cancel.h"
#include "base/error.h"
#include "jobs/commands/review/table.h"
#include "jobs/schemes/choose.h"
#include "keys/query/period.h"
#include "keys/review/population.h"

enum {
    KEYS_A_SECOND = 300000,
    FAIR_KEYS = 3000,
    SHORTEST_RISE =
        10 * 60 * 1000, /* keys that rose for less time may be one load of a sorted file */
};
#define HEAVY_SHARE 0.1

static double *read_sizes(const Checking *checking)
{
    const Regions *regions = checking->table->regions;
    double *sizes = g_new(double, regions->items->len);
    for (guint i = 0; i < regions->items->len; i++) {
        const RegionReport *report = inventory_report(checking->inventory, regions_at(regions, i));
        sizes[i] = report ? (double)sizes_total(&report->sizes) : -1;
    }
    if (!review_can_compare_sizes(sizes, regions->items->len))
        g_clear_pointer(&sizes, g_free);
    return sizes;
}

/* NULL if there is no time to count them all. */
static KeyDistribution *count_all(const Context *table, const GArray *splits, double seconds)
{
    double most = seconds * KEYS_A_SECOND;
    if (splits->len == 0 || weighted_keys_rows(table->sample->keys) > most ||
        table->sample->problem)
        return NULL;
    g_auto(ChildCancellable) briefly =
        child_cancellable_until(table->cancellable, seconds_from_now(seconds));
    Context hurried = *table;
    hurried.cancellable = briefly.own;
    g_autoptr(KeyDistribution) distribution = review_table_distribution(table, splits);
    return review_count_keys(&hurried, (guint)MIN(2 * most, G_MAXINT32), distribution, NULL) &&
                   distribution->count_kind == COUNTS_EXACT
               ? g_steal_pointer(&distribution)
               : NULL;
}

/* Its counts are capped if they do not tell how full each region is. */
static KeyDistribution *distribute(const Checking *checking, const Context *table,
                                   const GArray *splits, double seconds)
{
    const RowSample *sample = table->sample;
    gboolean is_whole = sample->keys->is_whole && !sample->problem;
    g_autofree double *sizes = is_whole ? NULL : read_sizes(checking);
    KeyDistribution *distribution = is_whole || sizes ? NULL : count_all(table, splits, seconds);
    if (distribution)
        return distribution;
    distribution = review_table_distribution(table, splits);
    g_autoptr(GArray) keys = weighted_keys_pick(sample->keys, is_whole ? G_MAXUINT : FAIR_KEYS);
    for (guint i = 0; i < keys->len; i++)
        distribution_add_key(distribution, g_array_index(keys, Bytes, i));
    distribution->count_kind = is_whole ? COUNTS_EXACT : COUNTS_CAPPED;
    if (sizes)
        distribution_scale_to_sizes(distribution, sizes);
    return distribution;
}

static gint64 writing_time(const GArray *keys)
{
    Span span = {G_MAXINT64, 0};
    for (guint i = 0; i < keys->len; i++) {
        gint64 time = g_array_index(keys, TimedKey, i).time;
        span = (Span){MIN(span.first, MAX(time, 0)), MAX(span.last, time)};
    }
    return span.last - span.first;
}

/* As when it was made with the scheme's split keys, and has grown. */
static gboolean has_every_split(const Regions *regions, const GArray *splits)
{
    for (guint i = 0; i < splits->len; i++) {
        Bytes key = g_array_index(splits, Bytes, i);
        if (!bytes_equal(regions_at(regions, regions_find(regions, key))->start, key))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_reported(const Checking *checking, const char *check)
{
    for (guint i = 0; i < checking->findings->len; i++) {
        const HealthFinding *finding = checking->findings->pdata[i];
        if (g_str_equal(finding->check, check) &&
            g_str_equal(finding->table, checking->table->name))
            return TRUE;
    }
    return FALSE;
}

/* A review also warns of what might become a trouble, and that is left out here. */
static gboolean is_trouble(const Checking *checking, const Context *table,
                           const KeyDistribution *distribution, const GArray *scheme_splits,
                           const Finding *finding)
{
    const char *check = finding->check;
    static const char *const of_scheme_alone[] = {"key-collision", "no-range", "no-separator",
                                                  "long-qualifier", NULL};
    if (g_strv_contains(of_scheme_alone, check))
        return FALSE;
    /* `rank --write` stores a day's few rows at once. */
    if (g_str_equal(check, "time-first"))
        return !g_str_equal(table->scheme->name, "daily-top");
    if (g_str_equal(check, "leading-phone"))
        return distribution->regions > 1;
    if (g_str_equal(check, "empty-region"))
        return finding->level == FINDING_FAIL && distribution->count_kind != COUNTS_CAPPED &&
               !is_reported(checking, "empty-regions");
    if (g_str_equal(check, "skew"))
        return finding->level == FINDING_FAIL;
    if (g_str_equal(check, "rising-key"))
        return distribution->regions > 1 &&
               writing_time(table->sample->keys->keys) >= SHORTEST_RISE;
    return !g_str_equal(check, "table-splits") || !has_every_split(table->regions, scheme_splits);
}

static gboolean review_table(const Checking *checking, Context *table, double seconds,
                             GError **error)
{
    Sink quiet = {0};
    gboolean is_guess = FALSE;
    if (!review_find_scheme(table, SAMPLE_FOR_TYPES, &quiet, &is_guess, error))
        return FALSE;
    if (weighted_keys_rows(table->sample->keys) < FEWEST_TABLE_KEYS)
        return TRUE;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) scheme_splits = encode_any_splits(table->scheme, arena, error);
    Period month;
    if (!scheme_splits || (!is_guess && !context_need_fit(table, &quiet, error)) ||
        !period_parse(POPULATION_MONTH, table->scheme->zone, &month, error))
        return FALSE;
    g_autoptr(GArray) splits = review_table_splits(table);
    g_autoptr(KeyDistribution) distribution = distribute(checking, table, splits, seconds);
    distribution->scheme_is_guess = is_guess;
    g_autoptr(Review) review =
        review_new(distribution, &(ReviewOptions){month.span, HEAVY_SHARE, TRUE});
    Context patient = *table;
    patient.cancellable = checking->context->cancellable;
    review_compare_with_table(&patient, is_guess ? NULL : scheme_splits, review);

    Checking named = *checking;
    for (guint i = 0; i < review->findings->len; i++) {
        const Finding *finding = &g_array_index(review->findings, Finding, i);
        named.check = finding->check;
        if (finding->level >= FINDING_WARN &&
            is_trouble(checking, table, distribution, scheme_splits, finding))
            checking_report(&named, finding->level, NULL, "%s", finding->text);
    }
    if (distribution->count_kind == COUNTS_CAPPED && splits->len && !table->sample->problem)
        checking_not_checked(checking, "the spread of the rows was not checked, because there was "
                                       "no time to count them. Run `review` for that");
    return TRUE;
}

void check_key_design(const Checking *checking, double seconds, GCancellable *cancellable)
{
    const Context *context = checking->context;
    g_auto(Context) table = {context->request, .cancellable = g_object_ref(cancellable),
                             .source = source_ref(context->source),
                             .table = g_strdup(checking->table->name),
                             .regions = regions_ref(checking->table->regions)};
    g_autoptr(GError) failure = NULL;
    if (review_table(checking, &table, seconds, &failure))
        return;
    if (error_is_cancel(failure))
        checking_not_checked(checking, "the key design was not checked, because sampling took too "
                                       "long. Run `review` for that");
    else
        checking_not_checked(checking, "the key design was not checked: %s", failure->message);
}
