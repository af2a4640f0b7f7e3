#include "keys/design/search.h"

#include "base/format.h"
#include "base/ordered_pool.h"
#include "keys/design/candidates.h"
#include "keys/review/key_start.h"

enum {
    MOST_THREADS = 4,
    ROWS_FOR_EACH_REGION = 25, /* with so many, chance leaves no region empty */
    DEARER_DESIGNS = 2, /* spreads that pass and are weighed, of those that take too many scans */
};
/* `review` fails a table at twice the mean, and the figure from a sample may be a little low. */
#define FULLEST_IN_ESTIMATE 1.8
#define FULLEST_IN_SAMPLE 1.95
/* Split keys fit the sample that they come from. The table itself has been this uneven. */
#define FULLEST_OF_ESTIMATED_SPLITS 1.65

static char *find_fault_of_present(const DesignGoal *goal, const Design *design)
{
    const Workload *workload = goal->workload;
    if (!g_array_index(design->costs, ReadCost, 0).is_narrow)
        return g_strdup("is not made for that read");
    if (design->choices.regions != goal->regions)
        return g_strdup_printf("has %u %s, not %u", design->choices.regions,
                               plural(design->choices.regions, "region", "regions"), goal->regions);
    if (workload->extra_fields)
        return g_strdup("gives some records the same key");
    if (workload->wrong_salts || workload->scheme->next)
        return g_strdup("does not fit all the rows");
    return NULL;
}

static char *find_fault(const DesignGoal *goal, const Design *design)
{
    const Workload *workload = goal->workload;
    const Review *review = design->trial.review;
    guint regions = design->choices.regions;
    if (review->worst == FINDING_FAIL)
        return g_strdup_printf("fails review (%s)",
                               g_array_index(review->findings, Finding, 0).check);
    char *fault =
        design->choices.kind == DESIGN_PRESENT ? find_fault_of_present(goal, design) : NULL;
    if (fault)
        return fault;
    KeyStart start = key_start_find(design->scheme);
    if (review_has(review, "leading-phone"))
        return g_strdup("begins with the phone, which review warns of (leading-phone)");
    if (start.kind == START_FIELD && workload->order == WRITTEN_IN_UNKNOWN_ORDER &&
        start.part->fields &&
        design->scheme->fields[g_bit_nth_lsf(start.part->fields, -1)].type != FIELD_TEXT)
        return g_strdup("begins with a number that may rise with each new row");
    if (workload->rows->len >= ROWS_FOR_EACH_REGION * regions && review->used * 4 < regions * 3)
        return g_strdup_printf("leaves %u of %u regions empty", regions - review->used, regions);
    double most = workload->is_estimate ? FULLEST_IN_ESTIMATE : FULLEST_IN_SAMPLE;
    if (workload->is_sample && start.kind != START_FIELD && design->trial.is_past_chance &&
        review->fullest > most)
        return g_strdup("may fail review on all the rows (skew)");
    return NULL;
}

static void weigh(gpointer item, gpointer data)
{
    Design *design = item;
    const DesignGoal *goal = data;
    if (!trial_run(goal->workload, design->scheme, design->splits, FALSE, &design->trial, NULL))
        return;
    design->fault = find_fault(goal, design);
    if (design_has_estimated_splits(design, goal))
        design->trial.compared_fullest =
            MAX(design->trial.compared_fullest, FULLEST_OF_ESTIMATED_SPLITS);
}

/* Moves a design to `weighed`, unless it gives some row no key. */
static void keep(Design *design, GPtrArray *weighed)
{
    if (design->trial.review)
        g_ptr_array_add(weighed, design);
    else
        design_free(design);
}

static guint allowed_scans(const DesignGoal *goal, const GPtrArray *weighed)
{
    guint fewest = G_MAXUINT;
    for (guint i = 0; i < weighed->len; i++) {
        const Design *design = weighed->pdata[i];
        fewest = design->fault ? fewest : MIN(fewest, design_scans(design, 0));
    }
    return goal->most_scans ? MAX(goal->most_scans, fewest) : fewest;
}

/* A wider spread only shows what more scans would gain, so a few of them are enough. */
static gboolean is_needed(const DesignGoal *goal, const Design *design, const GPtrArray *weighed)
{
    guint allowed = allowed_scans(goal, weighed);
    guint dearer = 0;
    for (guint i = 0; i < weighed->len; i++) {
        const Design *other = weighed->pdata[i];
        dearer += !other->fault && other->choices.spread > 1 && design_scans(other, 0) > allowed;
    }
    return dearer < DEARER_DESIGNS || design_scans(design, 0) <= allowed;
}

static gboolean spreads_one_value(const DesignGoal *goal, const Design *design)
{
    ReadPattern first = design_goal_read(goal, 0);
    return design->choices.spread > 1 || (first.fields && design->choices.hashed & ~first.fields);
}

/* The spreads are weighed one after the other, narrowest first, until enough of them pass. */
static void weigh_all(const DesignGoal *goal, GPtrArray *listed, GPtrArray *weighed,
                      GCancellable *cancellable)
{
    g_autoptr(OrderedPool) pool =
        ordered_pool_new(MIN(g_get_num_processors(), MOST_THREADS), weigh, (gpointer)goal);
    for (guint i = 0; i < listed->len && !g_cancellable_is_cancelled(cancellable); i++) {
        if (spreads_one_value(goal, listed->pdata[i]))
            continue;
        ordered_pool_push(pool, g_ptr_array_steal_index(listed, i--));
        if (ordered_pool_is_full(pool))
            keep(ordered_pool_take(pool), weighed);
    }
    for (Design *design; (design = ordered_pool_take(pool));)
        keep(design, weighed);
    while (listed->len && !g_cancellable_is_cancelled(cancellable) &&
           is_needed(goal, listed->pdata[0], weighed)) {
        Design *design = g_ptr_array_steal_index(listed, 0);
        weigh(design, (gpointer)goal);
        keep(design, weighed);
    }
}

/* Those that may be proposed, then those that take too many scans, then those with a fault. */
static int standing(const Design *design, guint allowed)
{
    if (design->fault)
        return 2;
    return design_scans(design, 0) > allowed;
}

static gboolean is_preferred(const Design *a, const Design *b)
{
    if (design_scans(a, 0) != design_scans(b, 0))
        return design_scans(a, 0) - 1 < design_scans(b, 0) - 1; /* 0, a full scan, is the most */
    int later = design_compare_later_reads(a, b);
    return later ? later < 0 : a->serial < b->serial;
}

static gboolean is_among_most_even(const GPtrArray *designs, guint from, const Design *design,
                                   guint allowed)
{
    for (guint i = from; i < designs->len; i++) {
        const Design *other = designs->pdata[i];
        int gain = standing(design, allowed) - standing(other, allowed);
        gboolean are_rivals =
            standing(design, allowed) != 1 || design_scans(design, 0) == design_scans(other, 0);
        if (gain > 0 || (gain == 0 && are_rivals && design_is_more_even(other, design)))
            return FALSE;
    }
    return TRUE;
}

/* Another number of buckets can leave the regions less full. Whether two busy values happened to
 * meet in some past stretch says nothing about those to come, so that is not counted for it. */
static void discount_luck(const GPtrArray *designs)
{
    for (guint i = 0; i < designs->len; i++) {
        Design *design = designs->pdata[i];
        for (guint at = 0; design->choices.buckets_per_region > 1 && at < designs->len; at++) {
            const Design *plain = designs->pdata[at];
            if (plain->choices.buckets_per_region == 1 && design_has_same_input(design, plain))
                design->trial.compared_hottest = plain->trial.compared_hottest;
        }
    }
}

/* Each place goes to the preferred one of the designs that no other clearly beats. */
static void rank(const DesignGoal *goal, GPtrArray *designs)
{
    guint allowed = allowed_scans(goal, designs);
    discount_luck(designs);
    for (guint place = 0; place < designs->len; place++) {
        guint best = G_MAXUINT;
        for (guint i = place; i < designs->len; i++)
            if (is_among_most_even(designs, place, designs->pdata[i], allowed) &&
                (best == G_MAXUINT || is_preferred(designs->pdata[i], designs->pdata[best])))
                best = i;
        g_ptr_array_insert(designs, (gint)place, g_ptr_array_steal_index(designs, best));
    }
}

/* The winner must also pass a review with no records, which a CI job would run. */
static void find_winner(const DesignGoal *goal, GPtrArray *designs)
{
    for (;;) {
        rank(goal, designs);
        Design *first = designs->len ? designs->pdata[0] : NULL;
        const char *check =
            first && !first->fault ? trial_made_up_fault(first->scheme, first->splits) : NULL;
        if (!check)
            return;
        first->fault = g_strdup_printf("fails review on made-up records (%s)", check);
    }
}

GPtrArray *design_search(const DesignGoal *goal, GCancellable *cancellable, GError **error)
{
    g_auto(Candidates) candidates = candidates_new(goal);
    g_autoptr(GPtrArray) listed = g_ptr_array_new_with_free_func((GDestroyNotify)design_free);
    g_autoptr(GPtrArray) designs = g_ptr_array_new_with_free_func((GDestroyNotify)design_free);
    candidates_list(&candidates, listed);
    for (guint before = G_MAXUINT; listed->len != before;) {
        /* A design that the last check takes out may leave room for a wider spread. */
        before = listed->len;
        weigh_all(goal, listed, designs, cancellable);
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return NULL;
        if (listed->len != before)
            find_winner(goal, designs);
    }
    Design *reversed =
        designs->len ? candidates_reverse_time(&candidates, designs->pdata[0]) : NULL;
    if (reversed) {
        weigh(reversed, (gpointer)goal);
        const Design *first = designs->pdata[0];
        reversed->fault = reversed->fault ? reversed->fault : g_strdup(first->fault);
        keep(reversed, designs);
        rank(goal, designs);
    }
    return g_steal_pointer(&designs);
}

gboolean design_meets_goal(const Design *design, const DesignGoal *goal)
{
    return !design->fault && (!goal->most_scans || design_scans(design, 0) <= goal->most_scans);
}
