#include "keys/review/spread.h"

#include "base/format.h"
#include "keys/calls/phones.h"
#include "keys/review/advice.h"
#include "keys/review/subject.h"

enum {
    ENOUGH_GROUPS = 25, /* with this many for each region, chance leaves no region empty */
};

typedef struct {
    Review *review;
    const KeyDistribution *distribution;
    const Placement *placement;
    /* The key begins with a field that is not meant to spread evenly, such as a tenant. Its regions
     * may differ more, and made-up values say nothing about them. */
    gboolean is_natural;
    double group_size;
    char *advice; /* on the keys; NULL until it is needed */
} Spread;

static gboolean counts_tell(const Spread *spread)
{
    return !spread->is_natural || spread->distribution->origin != KEYS_MADE_UP;
}

static const char *advise_on_keys(Spread *spread)
{
    const KeyDistribution *distribution = spread->distribution;
    if (!spread->advice && counts_tell(spread))
        spread->advice = advice_on_keys(distribution, spread->placement);
    else if (!spread->advice)
        spread->advice = g_strdup_printf("Choose split keys from the real values of %s",
                                         subject_name(distribution->scheme));
    return spread->advice;
}

/* One region too many is a small waste, unless the scheme promises a region for each salt. */
static FindingLevel level_of_empty(const Spread *spread, guint empty)
{
    const KeyDistribution *distribution = spread->distribution;
    gboolean is_strict = !distribution->scheme_is_guess &&
                         (spread->placement->salts || phones_come_first(distribution->scheme));
    guint tolerated = spread->is_natural ? distribution->regions / 2 : distribution->regions / 4;
    return is_strict || empty >= MAX(tolerated, 2) ? FINDING_FAIL : FINDING_WARN;
}

static void check_empty_regions(Spread *spread)
{
    const KeyDistribution *distribution = spread->distribution;
    const Placement *placement = spread->placement;
    gboolean by_time = placement->start.kind == START_TIME;
    gboolean enough_rows = !by_time && counts_tell(spread) &&
                           distribution_mean(distribution) >= ENOUGH_GROUPS * spread->group_size;
    guint empty = 0;
    guint unreachable = 0;
    guint first = 0;
    for (guint i = 0; i < distribution->regions; i++) {
        if (distribution->counts[i] || (!enough_rows && placement->held[i]))
            continue;
        unreachable += placement->held[i] == 0;
        if (empty++ == 0)
            first = i;
    }
    gboolean is_certain = unreachable == empty;
    FindingLevel level = level_of_empty(spread, empty);
    /* Where both the split keys and the salts leave regions empty, each is named. */
    g_autoptr(GString) advice = g_string_new(unreachable ? placement->advice : NULL);
    if (empty && (!is_certain || advice->len == 0))
        g_string_append_printf(advice, "%s%s", advice->len ? ". " : "", advise_on_keys(spread));
    if (empty == 1)
        review_add_finding(spread->review, level, "empty-region", "region %u of %u %s. %s", first,
                           distribution->regions,
                           is_certain ? "can never get a row" : "has no rows", advice->str);
    else if (empty)
        review_add_finding(spread->review, level, "empty-region",
                           "%u of %u regions %s, such as region %u. %s", empty,
                           distribution->regions,
                           is_certain ? "can never get a row" : "have no rows", first, advice->str);
    else if (placement->salts || enough_rows)
        review_add_finding(spread->review, FINDING_OK, "empty-region",
                           "all %u regions can get rows", distribution->regions);
}

static void check_shared_region(const Spread *spread)
{
    const Placement *placement = spread->placement;
    guint regions = spread->distribution->regions;
    guint most = 0;
    for (guint i = 1; i < regions; i++)
        most = placement->held[i] > placement->held[most] ? i : most;
    if (!placement->salts || placement->held[most] <= (placement->salts + regions - 1) / regions)
        return;
    review_add_finding(spread->review, FINDING_WARN, "shared-region",
                       "region %u gets %u of the %u salts. %s", most, placement->held[most],
                       placement->salts, placement->advice);
}

/* The split keys are the cause if the fullest region has about as large a share of the salts as of
 * the rows. */
static const char *advise_on_skew(Spread *spread)
{
    const KeyDistribution *distribution = spread->distribution;
    const Placement *placement = spread->placement;
    double held = placement->held[distribution_fullest(distribution)];
    if (placement->advice &&
        held * distribution->regions / placement->salts * EVEN_ENOUGH >= spread->review->fullest)
        return placement->advice;
    return advise_on_keys(spread);
}

static FindingLevel level_of_skew(const Spread *spread)
{
    guint regions = spread->distribution->regions;
    double times_mean = spread->review->fullest;
    double share = times_mean / regions;
    gboolean fails = times_mean > 2;
    gboolean warns = times_mean > EVEN_ENOUGH;
    if (spread->is_natural) {
        fails = times_mean > 5;
        warns = times_mean > 2;
    }
    if (fails || share >= (regions > 2 ? 0.75 : 0.95))
        return FINDING_FAIL;
    return warns ? FINDING_WARN : FINDING_OK;
}

static void check_skew(Spread *spread)
{
    const KeyDistribution *distribution = spread->distribution;
    guint fullest = distribution_fullest(distribution);
    double mean = distribution_mean(distribution);
    double noise = distribution->count_kind == COUNTS_BY_SIZE
                       ? 0
                       : distribution_noise(distribution->regions, mean, spread->group_size);
    gboolean beyond_chance = (double)distribution->counts[fullest] > mean + noise;
    FindingLevel level = beyond_chance ? level_of_skew(spread) : FINDING_OK;

    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "the fullest region, %u, has %.2f times the mean ", fullest,
                    spread->review->fullest);
    if (distribution->count_kind == COUNTS_BY_SIZE)
        g_string_append(text, "size");
    else
        g_string_append_printf(text, "of %s rows", format_count(mean).text);
    if (level != FINDING_OK)
        g_string_append_printf(text, ". %s", advise_on_skew(spread));
    else if (!beyond_chance)
        g_string_append(text, noise > mean ? ". With so few keys in each region, this may be chance"
                                           : ". A difference of this size is normal");
    review_add_finding(spread->review, level, "skew", "%s", text->str);
}

void review_check_spread(Review *review, const KeyDistribution *distribution,
                         const Placement *placement)
{
    /* A salt that was only guessed may be a field with few values. */
    gboolean may_be_field = distribution->scheme_is_guess && placement->start.part->has_choice;
    Spread spread = {review, distribution, placement,
                     (placement->start.kind == START_FIELD || may_be_field) &&
                         !phones_come_first(distribution->scheme),
                     .group_size = 1};
    if (!spread.is_natural)
        spread.group_size = distribution_group_size(distribution);
    check_empty_regions(&spread);
    check_shared_region(&spread);
    if (distribution->count_kind == COUNTS_CAPPED)
        review_add_finding(review, FINDING_NOTE, "skew",
                           "not judged, because some regions have more rows than were read");
    else if (counts_tell(&spread))
        check_skew(&spread);
    else
        review_add_finding(review, FINDING_NOTE, "skew",
                           "not judged, because the spread depends on the real values of %s. Give "
                           "real records with --log FILE, or the table with -c",
                           subject_name(distribution->scheme));
    g_free(spread.advice);
}
