#include "keys/review/review.h"

#include <math.h>

#include "base/format.h"
#include "keys/review/advice.h"
#include "keys/review/population.h"
#include "keys/review/reads.h"
#include "keys/review/spread.h"
#include "keys/review/subject.h"

enum {
    HEAVY_ROWS = 3000
};

static void check_start(Review *review, const KeyDistribution *distribution, const KeyStart *start)
{
    const Scheme *scheme = distribution->scheme;
    int subject = subject_field(scheme);
    const char *name = subject < 0 ? "another field" : scheme->fields[subject].name;
    if (start->kind == START_TIME && scheme->salt && expr_contains(start->part, scheme->salt))
        review_add_finding(review, FINDING_FAIL, "time-first",
                           "the salt depends only on the time, so all current writes have one salt "
                           "and go to one region. Put %s in the salt",
                           name);
    else if (start->kind == START_TIME)
        review_add_finding(review, FINDING_FAIL, "time-first",
                           "the key begins with the time, so all current writes go to one region, "
                           "however often it splits. Put a salt or %s before the time",
                           name);
    else
        review_add_finding(review, FINDING_OK, "time-first",
                           "the key does not begin with the time");
    if (start->kind != START_FIELD || subject < 0)
        return;
    const Field *field = &scheme->fields[subject];
    if (start->part->kind == EXPR_FIELD && scheme->fields[start->part->field].type == FIELD_PHONE)
        review_add_finding(review, FINDING_WARN, "leading-phone",
                           "the key begins with the phone, and most phone numbers begin with the "
                           "same few digits. Put a salt first%s",
                           advice_reversal_spreads(distribution, start->part->field)
                               ? ", or reverse the phone"
                               : "");
    else if (distribution->follows_time && distribution_group_size(distribution) < 2 &&
             (field->type == FIELD_INT || field->type == FIELD_DIGITS))
        review_add_finding(
            review, FINDING_WARN, "rising-key",
            "the rows were written in the order of %s. If each new row gets a higher number, all "
            "writes go to one region. In that case, put a salt first",
            field->name);
}

static void check_sign(Review *review, const KeyDistribution *distribution,
                       const Placement *placement)
{
    if (distribution->negative)
        review_add_finding(
            review, FINDING_FAIL, "negative-salt",
            "%s of the salts are negative, and sort together%s",
            format_share((double)distribution->negative / (double)distribution->keys).text,
            expr_uses(distribution->scheme->salt, "%")
                ? ", since % keeps the sign of a hash. Use floormod(hash, n), or (hash & "
                  "0x7fffffff) % n"
                : "");
    else if (placement->rarely_negative && expr_uses(distribution->scheme->salt, "abs32"))
        review_add_finding(
            review, FINDING_NOTE, "negative-salt",
            "the salt is negative for one hash in 2^32, because Math.abs(-2^31) is negative. "
            "floormod() is never negative, but it would change the salts of the existing rows");
    else if (distribution->scheme->salt)
        review_add_finding(review, FINDING_OK, "negative-salt", "no salt was negative");
}

/* What happens if one subject has `share` of all the rows. */
static void check_heavy(Review *review, const KeyDistribution *distribution, Span period,
                        double share)
{
    const Scheme *scheme = distribution->scheme;
    RecordMaker maker = record_maker_new(scheme, scheme->key->fields);
    if (maker.subject < 0 || (!maker.has_phones && scheme->key->fields == 1U << maker.subject))
        return;
    g_autoptr(KeyDistribution) heavy = distribution_new(scheme, distribution->splits, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    Value subject = made_up_example(&maker, arena);
    for (guint i = 0; i < HEAVY_ROWS; i++)
        population_count_subject(heavy, &maker, subject, 1, period, random, NULL);
    if (heavy->keys == 0)
        return;
    guint used = 0;
    review->heavy_fullest = 0;
    for (guint i = 0; i < distribution->regions; i++) {
        double part = (1 - share) * (double)distribution->counts[i] / (double)distribution->keys +
                      share * (double)heavy->counts[i] / (double)heavy->keys;
        review->heavy_fullest = fmax(review->heavy_fullest, part * distribution->regions);
        used += heavy->counts[i] > 0;
    }
    gboolean can_salt_by_time = scheme->salt && scheme->key->fields & scheme_time_bit(scheme);
    const char *advice = can_salt_by_time ? ". A shorter period in the salt would spread those "
                                            "rows, but reads would take more scans"
                                          : "";
    review_add_finding(review, FINDING_NOTE, maker.has_phones ? "heavy-caller" : "heavy-writer",
                       "if one %s had %s of the rows, they would go to %u %s. The fullest region "
                       "would have %.1f times the mean%s",
                       subject_name(scheme), format_share(share).text, used,
                       plural(used, "region", "regions"), review->heavy_fullest,
                       used * 2 < review->used ? advice : "");
}

static void note_one_region(Review *review, const KeyDistribution *distribution, gboolean of_table)
{
    if (of_table)
        review_add_finding(review, FINDING_NOTE, "no-splits",
                           "the table has one region, so one server does all its work. HBase "
                           "splits it when it grows; split it now if it is busy");
    else
        review_add_finding(review, FINDING_NOTE, "no-splits",
                           "there are no split keys, so the table starts as one region and its "
                           "spread is not judged. %s",
                           distribution->scheme->splits.kind == SPLITS_NONE
                               ? "Add a splits statement"
                               : "Change the splits statement so that it gives more regions");
}

Review *review_new(const KeyDistribution *distribution, const ReviewOptions *options)
{
    Review *review = review_new_empty();
    g_auto(Placement) placement = placement_find(distribution);
    review->fullest = (double)distribution->counts[distribution_fullest(distribution)] /
                      distribution_mean(distribution);
    review->heavy_fullest = NAN;
    for (guint i = 0; i < distribution->regions; i++)
        review->used += distribution->counts[i] > 0;

    check_start(review, distribution, &placement.start);
    check_sign(review, distribution, &placement);
    if (distribution->regions == 1)
        note_one_region(review, distribution, options->has_table_splits);
    else
        review_check_spread(review, distribution, &placement);
    if (distribution->scheme_is_guess)
        return review;

    if (distribution->regions > 1)
        check_heavy(review, distribution, options->period, options->heavy_share);
    review_check_reads(review, distribution->scheme, options->period);
    return review;
}
