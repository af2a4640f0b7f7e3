#include "keys/design/explain.h"

#include "base/escape.h"
#include "base/format.h"

enum {
    LINE_WIDTH = 100,
};
/* Of two figures whose product is clearly higher, one at least is this much higher. */
#define NOTABLE 1.07

void paragraph_append(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = escape(bytes_of(text), ESCAPE_MESSAGE);
    g_autofree char *one_line = text_replace(safe, "\n", "\\x0A");
    g_string_append_printf(out, "%s\n", one_line);
}

static void append_comment(GString *out, const char *paragraph)
{
    g_auto(GStrv) words = g_strsplit(paragraph, " ", *paragraph == ' ' ? 1 : -1);
    gsize line = out->len;
    g_string_append_c(out, '#');
    for (char **word = words; *word; word++) {
        if (word != words && escape_width(out->str + line) + 1 + escape_width(*word) > LINE_WIDTH) {
            line = out->len + 1;
            g_string_append(out, g_str_has_prefix(paragraph, "- ") ? "\n#  " : "\n#");
        }
        g_string_append_printf(out, " %s", *word);
    }
    g_string_append_c(out, '\n');
}

GString *explain_as_file(const GString *paragraphs, const Design *design)
{
    GString *file = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(paragraphs->str, "\n", -1);
    for (char **line = lines; line[0] && line[1]; line++)
        append_comment(file, *line);
    return g_string_append(file, design->text->str);
}

static char *capitalized(char *text)
{
    *text = g_ascii_toupper(*text);
    return text;
}

static void append_salt_name(const DesignGoal *goal, const DesignChoices *choices, GString *name)
{
    const Scheme *scheme = goal->workload->scheme;
    gboolean has_period = choices->period != WHOLE_TIME;
    g_autofree char *input = scheme_fields_in_words(
        scheme, choices->hashed, has_period ? period_name(choices->period) : NULL);
    gboolean is_alone = !has_period && __builtin_popcount(choices->hashed) == 1 &&
                        choices->hashed != design_goal_fields(goal) && choices->spread == 1;
    g_string_printf(name, "a salt of %s%s", input, is_alone ? " alone" : "");
    if (choices->spread > 1)
        g_string_append_printf(name, ", spread over %u buckets", choices->spread);
    if (choices->buckets_per_region > 1)
        g_string_append_printf(name, ", in %u buckets",
                               choices->buckets_per_region * choices->regions);
    if (choices->regions != goal->regions)
        g_string_append_printf(name, ", in %u regions", choices->regions);
}

char *explain_name(const DesignGoal *goal, const Design *design)
{
    const DesignChoices *choices = &design->choices;
    GString *name = g_string_new("the present key");
    if (choices->kind == DESIGN_SALTED)
        append_salt_name(goal, choices, name);
    else if (choices->kind == DESIGN_UNSALTED)
        g_string_printf(name, "no salt, with %s first",
                        design->scheme->fields[choices->order.fields[0]].name);
    if (choices->order.reverses_time)
        g_string_append(name, design->is_newest_first ? ", newest first" : ", oldest first");
    return g_string_free(name, FALSE);
}

char *explain_figures(const Trial *trial, guint scans, const char *read)
{
    return g_strdup_printf("reading %s takes %s. The fullest region has %.2f times the mean number "
                           "of rows. The hottest region takes %s of the writes",
                           read, review_scans_in_words(scans).text, trial->review->fullest,
                           format_share(trial->hottest).text);
}

char *explain_workload(const Workload *workload)
{
    static const char *const orders[] = {[WRITTEN_BY_TIMESTAMP] =
                                             "in the order of their timestamps",
                                         [WRITTEN_BY_TIME_FIELD] = "in the order of the time field",
                                         [WRITTEN_BY_LINE] = "in the order of the file",
                                         [WRITTEN_IN_UNKNOWN_ORDER] = "in no known order"};
    Formatted rows = format_count(workload->rows->len);
    if (workload->origin == KEYS_MADE_UP)
        return g_strdup_printf("%s made-up records with evenly spread values", rows.text);
    const char *whose = workload->origin == KEYS_FROM_TABLE ? "the table" : "the file";
    if (workload->is_sample)
        return g_strdup_printf("a sample of %s rows from all over %s, %s", rows.text, whose,
                               orders[workload->order]);
    return g_strdup_printf("all %s rows of %s, %s", rows.text, whose, orders[workload->order]);
}

const Design *explain_same_key(const GPtrArray *designs)
{
    const Design *winner = designs->pdata[0];
    for (guint i = 1; winner->choices.kind == DESIGN_PRESENT && i < designs->len; i++) {
        const Design *design = designs->pdata[i];
        if (design->trial.keys_digest == winner->trial.keys_digest)
            return design;
    }
    return winner;
}

/* A design and the one that won. */
typedef struct {
    const DesignGoal *goal;
    const Design *design;
    const Design *winner;
    const DesignChoices *chosen; /* that give the winner's keys */
    const char *subject;         /* the fields of the first read, in words */
} Comparison;

/* Names the figures in which it is worse than the winner, or else better. */
static void append_difference(const Comparison *comparison, gboolean is_worse, GString *text)
{
    const Trial *own = &comparison->design->trial;
    const Trial *best = &comparison->winner->trial;
    const Trial *higher = is_worse ? own : best;
    const Trial *lower = is_worse ? best : own;
    gboolean in_fullest = higher->compared_fullest > lower->compared_fullest * NOTABLE;
    gboolean in_hottest = higher->compared_hottest > lower->compared_hottest * NOTABLE;
    if (in_fullest)
        g_string_append_printf(
            text, "its fullest region has %.2f times the mean, instead of %.2f%s",
            own->review->fullest, best->review->fullest, in_hottest ? ", and " : "");
    if (in_hottest)
        g_string_append_printf(text, "its hottest region takes %s of the writes, instead of %s",
                               format_share(own->hottest).text, format_share(best->hottest).text);
}

/* Whether it keeps the rows of one value together for longer than the winner does. */
static gboolean keeps_together_longer(const Comparison *comparison)
{
    const DesignChoices *own = &comparison->design->choices;
    const DesignChoices *best = comparison->chosen;
    return own->kind == DESIGN_SALTED && best->kind == DESIGN_SALTED && own->spread == 1 &&
           own->hashed == best->hashed && best->period != WHOLE_TIME &&
           (own->period == WHOLE_TIME || own->period < best->period);
}

static void append_how_long(const Comparison *comparison, GString *text)
{
    TimeUnit period = comparison->design->choices.period;
    g_string_append_printf(text, "a busy %s stays in one region for ", comparison->subject);
    if (period == WHOLE_TIME)
        g_string_append(text, "ever");
    else
        g_string_append_printf(text, "a whole %s", period_name(period));
}

static void append_why_equal_loses(const Comparison *comparison, GString *text)
{
    const Design *design = comparison->design;
    g_string_append(text, "It spreads these rows about as well");
    if (design_scans(design, 0) > design_scans(comparison->winner, 0))
        g_string_append_printf(text, ", but takes %s",
                               review_scans_in_words(design_scans(design, 0)).text);
    else if (design_compare_later_reads(design, comparison->winner) > 0)
        g_string_append(text, ", but is worse for one of the other reads");
    else if (design->choices.order.reverses_time)
        g_string_append(text, ", but would reverse the order in which rows come back");
    else if (keeps_together_longer(comparison))
        append_how_long(comparison, g_string_append(text, ", but "));
    else if (design->scheme->splits.kind == SPLITS_LISTED)
        g_string_append(text, ", but its split keys fit only today's rows");
    else if (comparison->winner->choices.kind == DESIGN_PRESENT)
        g_string_append(text, ", so moving them would gain nothing");
    else if (comparison->winner->choices.kind == DESIGN_UNSALTED ||
             design->choices.buckets_per_region > 1)
        g_string_append(text, ", and is less simple");
}

/* One or two sentences, with no full stop at the end. The caller frees them. */
static char *why_it_loses(const Comparison *comparison)
{
    const Design *design = comparison->design;
    const Design *winner = comparison->winner;
    guint scans = design_scans(design, 0);
    GString *text = g_string_new(NULL);
    gboolean is_less_even = design_is_more_even(winner, design);
    gboolean fits_only_sample = design_has_estimated_splits(design, comparison->goal) &&
                                design->trial.compared_fullest > design->trial.review->fullest;
    if (design->fault)
        g_string_printf(text, "It %s%s", design->fault, is_less_even ? ". " : "");
    if (is_less_even && fits_only_sample) {
        g_string_append(text,
                        "Its split keys fit the sample, and would fit the whole table less well");
    } else if (is_less_even) {
        gsize start = text->len;
        if (keeps_together_longer(comparison)) {
            append_how_long(comparison, text);
            g_string_append(text, ", so ");
        }
        append_difference(comparison, TRUE, text);
        capitalized(text->str + start);
    } else if (!design->fault && design_is_more_even(design, winner)) {
        g_string_printf(text, "It takes %s, not %u. In return ", review_scans_in_words(scans).text,
                        design_scans(winner, 0));
        append_difference(comparison, FALSE, text);
    } else if (!design->fault) {
        append_why_equal_loses(comparison, text);
    }
    return g_string_free(text, FALSE);
}

static void append_reason(const DesignGoal *goal, const GPtrArray *designs, guint index,
                          const char *start, GString *out)
{
    g_autofree char *subject =
        scheme_fields_in_words(goal->workload->scheme, design_goal_read(goal, 0).fields, NULL);
    Comparison comparison = {goal, designs->pdata[index], designs->pdata[0],
                             &explain_same_key(designs)->choices, subject};
    g_autofree char *name = explain_name(goal, comparison.design);
    g_autofree char *reason = why_it_loses(&comparison);
    paragraph_append(out, "%s%s. %s.", start, *start == '-' ? capitalized(name) : name, reason);
}

void explain_loser(const DesignGoal *goal, const GPtrArray *designs, guint index, GString *out)
{
    append_reason(goal, designs, index, "Not chosen: ", out);
}

static void append_table(const DesignGoal *goal, const GPtrArray *designs, GString *out)
{
    g_string_append(out, "\n scans  fullest  hottest  design\n");
    for (guint i = 0; i < designs->len; i++) {
        const Design *design = designs->pdata[i];
        g_autofree char *name = explain_name(goal, design);
        guint scans = design_scans(design, 0);
        g_string_append_printf(
            out, " %5s  %7.2f  %7s  %s%s\n", scans ? format_whole(scans).text : "all",
            design->trial.review->fullest, format_share(design->trial.hottest).text, name,
            design->fault ? " (ruled out)" : "");
    }
    g_string_append(out, "\n");
    paragraph_append(out,
                     "fullest: the rows of the fullest region, divided by the mean of all regions. "
                     "hottest: the writes are cut into %u periods, and this is the largest share "
                     "that one region takes in any period.",
                     trial_stretches(goal->workload));
}

static void append_why_it_won(const DesignGoal *goal, const GPtrArray *designs, GString *out)
{
    const Design *winner = explain_same_key(designs);
    guint32 known = design_goal_read(goal, 0).fields;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "Why it won: it passes review%s. No other design that passes, and takes %s%s, "
                    "spreads the rows clearly better.",
                    goal->most_scans ? "" : " with the fewest scans",
                    goal->most_scans ? "up to " : "",
                    review_scans_in_words(MAX(goal->most_scans, design_scans(winner, 0))).text);
    g_autofree char *subject = scheme_fields_in_words(goal->workload->scheme, known, NULL);
    double share = known ? workload_tally(goal->workload, known).share : 0;
    if (share * goal->regions > 0.5 && share * goal->workload->rows->len > 2) {
        g_string_append_printf(text, " One %s has %s of the rows", subject,
                               format_share(share).text);
        if (winner->choices.spread > 1)
            g_string_append_printf(text, ", and this salt spreads them over %u regions at a time",
                                   winner->choices.spread);
        else if (winner->choices.kind == DESIGN_SALTED && winner->choices.period != WHOLE_TIME)
            g_string_append_printf(text, ", and this salt moves them to another region each %s",
                                   period_name(winner->choices.period));
        g_string_append_c(text, '.');
    }
    if (design_has_estimated_splits(winner, goal))
        g_string_append(
            text, " Its split keys come from the sample, so the table's regions may differ more.");
    else if (goal->workload->is_sample && !winner->trial.is_past_chance)
        g_string_append(text, " A sample of this size is often this uneven by chance, so the whole "
                              "table may be spread more evenly.");
    if (winner->trial.review->fullest > 2)
        g_string_append(
            text, " Its fullest region has over twice the mean. That passes review only if the key "
                  "has no salt, or if there are too few rows or values for an even spread.");
    paragraph_append(out, "%s", text->str);
}

static gboolean is_variant(const Design *design)
{
    return design->choices.buckets_per_region > 1 || design->choices.order.reverses_time;
}

/* The first that spreads the rows better for more scans; else the first that is really another
 * key; 0 if there is none. */
static guint find_next_best(const GPtrArray *designs)
{
    const Design *winner = designs->pdata[0];
    guint other = 0;
    for (guint i = 1; i < designs->len; i++) {
        const Design *design = designs->pdata[i];
        if (design->fault || is_variant(design) ||
            design->trial.keys_digest == winner->trial.keys_digest)
            continue;
        if (design_is_more_even(design, winner))
            return i;
        other = other ? other : i;
    }
    return other;
}

char *explain_read(const Scheme *scheme, ReadPattern read, ReadCost cost)
{
    g_autofree char *words = read_pattern_describe(scheme, read);
    guint32 indexed = 0;
    for (guint i = 0; i < scheme->indexes->len; i++)
        indexed |= 1U << g_array_index(scheme->indexes, Index, i).field;
    if (!cost.scans && read.fields & indexed)
        return g_strdup_printf("reading %s goes through an index, since the key cannot serve it",
                               words);
    return g_strdup_printf("reading %s takes %s%s", words, review_scans_in_words(cost.scans).text,
                           cost.scans && !cost.is_narrow ? ", and reads other rows too" : "");
}

static void append_later_reads(const DesignGoal *goal, const Design *winner, GString *out)
{
    for (guint i = 1; i < goal->reads->len; i++) {
        g_autofree char *text = explain_read(winner->scheme, design_goal_read(goal, i),
                                             g_array_index(winner->costs, ReadCost, i));
        paragraph_append(out, "%s.", capitalized(text));
    }
}

static void append_present(const DesignGoal *goal, const GPtrArray *designs, guint index,
                           GString *out)
{
    const Design *winner = designs->pdata[0];
    const Design *present = designs->pdata[index];
    if (present->trial.keys_digest != winner->trial.keys_digest)
        append_reason(goal, designs, index, "- ", out);
    else if (present->fault || design_is_more_even(winner, present))
        paragraph_append(out,
                         "- The present key gives the same keys, so only the split keys change.");
}

void explain_winner(const DesignGoal *goal, const GPtrArray *designs, GString *out)
{
    const Design *winner = designs->pdata[0];
    g_autofree char *read = read_pattern_describe(winner->scheme, design_goal_read(goal, 0));
    g_autofree char *figures = explain_figures(&winner->trial, design_scans(winner, 0), read);
    g_autofree char *rows = explain_workload(goal->workload);
    paragraph_append(out, "Tried on %s, in %u regions: %s.", rows, winner->choices.regions,
                     figures);
    append_later_reads(goal, winner, out);
    append_table(goal, designs, out);
    g_string_append(out, "\n");
    append_why_it_won(goal, designs, out);
    guint next = find_next_best(designs);
    for (guint i = 1; i < designs->len; i++) {
        const Design *design = designs->pdata[i];
        if (i == next || design->choices.buckets_per_region > 1 || design->choices.spread > 1)
            continue;
        if (design->choices.kind == DESIGN_PRESENT)
            append_present(goal, designs, i, out);
        else if (design->trial.keys_digest != winner->trial.keys_digest)
            append_reason(goal, designs, i, "- ", out);
    }
    if (!next)
        return;
    append_reason(goal, designs, next, "Next best: ", out);
    if (design_is_more_even(designs->pdata[next], winner))
        paragraph_append(out, "To allow that design, add --scans %u.",
                         design_scans(designs->pdata[next], 0));
}
