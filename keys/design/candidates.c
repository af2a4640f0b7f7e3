#include "keys/design/candidates.h"

#include <string.h>

#include "base/escape.h"
#include "base/format.h"
#include "keys/language/encode.h"
#include "keys/language/index.h"
#include "keys/parse/parse.h"
#include "keys/review/key_start.h"

enum {
    MOST_BUCKETS_PER_REGION = 4,
    MOST_BUCKETS = 4096, /* that a read with no salt can try one by one */
};

Candidates candidates_new(const DesignGoal *goal)
{
    return (Candidates){goal, key_parts_find(goal->workload, design_goal_fields(goal)),
                        scheme_text_divide(goal->workload->scheme), 0};
}

void candidates_clear(Candidates *candidates)
{
    key_parts_clear(&candidates->parts);
    scheme_text_clear(&candidates->text);
}

/* A name for a let, which no field has. */
static Formatted unused_name(const Scheme *scheme, const char *wanted)
{
    Formatted name;
    g_strlcpy(name.text, wanted, sizeof name.text);
    for (guint i = 2; scheme_field_named(scheme, name.text) >= 0; i++)
        g_snprintf(name.text, sizeof name.text, "%s%u", wanted, i);
    return name;
}

static void append_salt(const KeyParts *parts, const DesignChoices *choices, const char *buckets,
                        GString *out)
{
    Formatted spread = unused_name(parts->scheme, "spread");
    if (choices->spread > 1)
        g_string_append_printf(out, "let    %s = %u\n", spread.text, choices->spread);
    g_string_append_printf(out, "let    %s = %sxxh32(", unused_name(parts->scheme, "salt").text,
                           choices->spread > 1 ? "(" : "");
    key_parts_append_input(parts, choices->hashed, choices->period, out);
    if (choices->spread > 1) {
        key_parts_append_input(parts, parts->fields & ~choices->hashed, WHOLE_TIME,
                               g_string_append(out, ") + xxh32("));
        g_string_append_printf(out, ") %% %s", spread.text);
    }
    g_string_append_printf(out, ") %% %s\n", buckets);
}

static void append_salted_key(const KeyParts *parts, const DesignChoices *choices, GString *out)
{
    const Scheme *scheme = parts->scheme;
    Formatted regions = unused_name(scheme, "regions");
    Formatted buckets = regions;
    Formatted counter = unused_name(scheme, "i");
    guint each = choices->buckets_per_region;
    g_string_append_printf(out, "let    %s = %u\n", regions.text, choices->regions);
    if (each > 1) {
        buckets = unused_name(scheme, "buckets");
        g_string_append_printf(out, "let    %s = %u * %s\n", buckets.text, each, regions.text);
    }
    append_salt(parts, choices, buckets.text, out);

    guint highest = choices->regions * each - 1;
    const char *function = parts->is_binary ? "be" : "dec";
    gsize width =
        parts->is_binary ? (g_bit_storage(highest) + 7) / 8 : strlen(format_whole(highest).text);
    g_string_append_printf(out, "key    {%s(%s,%zu)}", function, unused_name(scheme, "salt").text,
                           width);
    if (!parts->is_binary)
        escape_append_word(out, (Bytes){&parts->separator, 1}, "{}");
    key_parts_append_key(parts, &choices->order, out);
    g_string_append_printf(out, "\nsplits {%s(%s", function, counter.text);
    if (each > 1)
        g_string_append_printf(out, " * %u", each);
    g_string_append_printf(out, ",%zu)} for %s in 1..%s-1\n", width, counter.text, regions.text);
}

static Scheme *parse(const Candidates *candidates, const GString *key, GString *text)
{
    g_string_printf(text, "%s%s%s", candidates->text.fields->str, key->str,
                    candidates->text.cells->str);
    return scheme_parse("design", bytes_of_string(text), NULL, NULL);
}

/* A random id or a reversed number is split by a formula, and any other field where its rows are.
 */
static gboolean append_unsalted_splits(const Candidates *candidates, Design *design, GString *key)
{
    const Workload *workload = candidates->goal->workload;
    g_autoptr(Scheme) scheme = parse(candidates, key, design->text);
    if (!scheme)
        return FALSE;
    KeyStart start = key_start_find(scheme);
    if (start.kind == START_SPREAD) {
        const char *of_text = shape_allows(&start.part->shape, 'a') ? "hex" : "decimal";
        g_string_append_printf(key, "splits %s %u\n",
                               shape_is_below(&start.part->shape, 'g') ? of_text : "uniform",
                               design->choices.regions);
        return TRUE;
    }
    g_autoptr(GArray) splits =
        workload->origin == KEYS_MADE_UP
            ? NULL
            : trial_find_splits(workload, scheme, design->choices.regions, design->arena);
    if (splits)
        scheme_text_append_splits(key, splits);
    return splits != NULL;
}

static gboolean have_same_splits(const Scheme *scheme, const GArray *splits, GStringChunk *arena)
{
    g_autoptr(GArray) own = encode_any_splits(scheme, arena, NULL);
    gboolean same = own && own->len == splits->len;
    for (guint i = 0; same && i < splits->len; i++)
        same = bytes_equal(g_array_index(own, Bytes, i), g_array_index(splits, Bytes, i));
    return same;
}

static void append_present_key(const Candidates *candidates, Design *design, GString *key)
{
    const GArray *splits = candidates->goal->table_splits;
    g_string_append(key, candidates->text.present_key->str);
    if (!splits || have_same_splits(candidates->parts.scheme, splits, design->arena))
        g_string_append(key, candidates->text.present_splits->str);
    else if (splits->len)
        scheme_text_append_splits(key, splits);
}

/* An index on the field of the read that has the most values; -1 if none can have one. */
static int field_to_index(const Candidates *candidates, ReadPattern read)
{
    int best = -1;
    guint most = 0;
    for (int i = -1; (i = g_bit_nth_lsf(read.fields, i)) >= 0;) {
        guint values = __builtin_popcount(read.fields) > 1
                           ? workload_tally(candidates->goal->workload, 1U << i).values
                           : 1;
        if (candidates->parts.scheme->fields[i].type != FIELD_TIME && values > most) {
            most = values;
            best = i;
        }
    }
    return best;
}

static void cost_reads(const Candidates *candidates, Design *design)
{
    const DesignGoal *goal = candidates->goal;
    const Scheme *source = candidates->parts.scheme;
    guint32 indexed = 0;
    for (guint i = 0; i < source->indexes->len; i++) {
        const Index *index = &g_array_index(source->indexes, Index, i);
        scheme_text_append_index(design->text, design->scheme, index);
        indexed |= 1U << index->field;
    }
    for (guint i = 0; i < goal->reads->len; i++) {
        ReadPattern read = design_goal_read(goal, i);
        ReadCost cost = trial_read(goal->workload, design->scheme, read);
        g_array_append_val(design->costs, cost);
        int field =
            i && !cost.scans && !(read.fields & indexed) ? field_to_index(candidates, read) : -1;
        if (field < 0)
            continue;
        Index index = index_by_convention(design->scheme, field);
        scheme_text_append_index(design->text, design->scheme, &index);
        indexed |= 1U << field;
    }
    scheme_unref(design->scheme);
    design->scheme = scheme_parse("design", bytes_of_string(design->text), NULL, NULL);
}

/* NULL if these choices make no scheme. */
static Design *write_design(Candidates *candidates, const DesignChoices *choices)
{
    g_autoptr(Design) design = g_new(Design, 1);
    *design = (Design){*choices, candidates->made++, g_string_new(NULL),
                       .arena = g_string_chunk_new(4096),
                       .costs = g_array_new(FALSE, FALSE, sizeof(ReadCost))};
    design->is_newest_first = candidates->parts.is_newest_first != choices->order.reverses_time;
    g_autoptr(GString) key = g_string_new(NULL);
    if (choices->kind == DESIGN_PRESENT) {
        append_present_key(candidates, design, key);
    } else if (choices->kind == DESIGN_SALTED) {
        append_salted_key(&candidates->parts, choices, key);
    } else {
        key_parts_append_key(&candidates->parts, &choices->order, g_string_append(key, "key    "));
        if (!append_unsalted_splits(candidates, design, g_string_append_c(key, '\n')))
            return NULL;
    }
    design->scheme = parse(candidates, key, design->text);
    if (design->scheme)
        cost_reads(candidates, design);
    if (design->scheme)
        design->splits = encode_any_splits(design->scheme, design->arena, NULL);
    if (!design->splits)
        return NULL;
    design->choices.regions = design->splits->len + 1;
    gboolean serves = g_array_index(design->costs, ReadCost, 0).is_narrow;
    return serves || choices->kind == DESIGN_PRESENT ? g_steal_pointer(&design) : NULL;
}

static void add_in_present_order(const KeyParts *parts, guint32 fields, FieldOrder *order)
{
    for (guint i = 0; i < parts->present_order.count; i++)
        if (fields & 1U << parts->present_order.fields[i])
            field_order_add(order, parts->present_order.fields[i]);
}

/* The fields of the first read come first, and then its time. `leading` are the first of those
 * fields, and what `later` needs comes as early as that allows. */
static FieldOrder order_for(const Candidates *candidates, guint32 leading, ReadPattern later)
{
    const KeyParts *parts = &candidates->parts;
    ReadPattern first = design_goal_read(candidates->goal, 0);
    const guint32 steps[] = {leading,      first.fields & later.fields,
                             first.fields, read_pattern_fields(parts->scheme, first),
                             later.fields, read_pattern_fields(parts->scheme, later),
                             parts->fields};
    FieldOrder order = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++)
        add_in_present_order(parts, steps[i], &order);
    return order;
}

/* Adds the design in the order of fields that serves the later reads best. */
static void add_best_order(Candidates *candidates, DesignChoices choices, guint32 leading,
                           GPtrArray *designs)
{
    Design *best = NULL;
    for (guint i = 0; i < candidates->goal->reads->len; i++) {
        FieldOrder order = order_for(candidates, leading, design_goal_read(candidates->goal, i));
        if (best && memcmp(&order, &best->choices.order, sizeof order) == 0)
            continue;
        choices.order = order;
        g_autoptr(Design) design = write_design(candidates, &choices);
        if (design && (!best || design_compare_later_reads(design, best) < 0)) {
            g_clear_pointer(&best, design_free);
            best = g_steal_pointer(&design);
        }
    }
    if (best)
        g_ptr_array_add(designs, best);
}

static DesignChoices salt_of(const Candidates *candidates, guint32 hashed, TimeUnit period)
{
    return (DesignChoices){.kind = DESIGN_SALTED,
                           .regions = candidates->goal->regions,
                           .hashed = hashed,
                           .period = period,
                           .spread = 1,
                           .buckets_per_region = 1};
}

/* The finest period that a salt can hash, up to `finest`; WHOLE_TIME if there is none. */
static TimeUnit finest_period(const Candidates *candidates, TimeUnit finest)
{
    const KeyParts *parts = &candidates->parts;
    return parts->has_periods && design_goal_read(candidates->goal, 0).unit != WHOLE_TIME
               ? MIN(finest, parts->finest_period)
               : WHOLE_TIME;
}

/* From the period after the read's own, to the year, and then with none. */
static void add_periods(Candidates *candidates, guint32 hashed, GPtrArray *designs)
{
    TimeUnit finest = finest_period(candidates, design_goal_read(candidates->goal, 0).unit + 1);
    for (int period = finest == WHOLE_TIME ? -1 : (int)finest; period >= UNIT_YEAR; period--)
        add_best_order(candidates, salt_of(candidates, hashed, (TimeUnit)period), 0, designs);
    add_best_order(candidates, salt_of(candidates, hashed, WHOLE_TIME), 0, designs);
}

/* Salts that the first read can compute, from all its fields or from those of a later read. */
static void add_known_salts(Candidates *candidates, GPtrArray *designs)
{
    const DesignGoal *goal = candidates->goal;
    guint32 known = design_goal_read(goal, 0).fields;
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < goal->reads->len; i++) {
        guint32 hashed = known & design_goal_read(goal, i).fields;
        if (hashed && g_hash_table_add(tried, GUINT_TO_POINTER(hashed)))
            add_periods(candidates, hashed, designs);
    }
}

/* More buckets than regions put a few large values in other regions, where they may meet less. */
static void add_bucket_counts(Candidates *candidates, DesignChoices choices, GPtrArray *designs)
{
    while ((choices.buckets_per_region *= 2) <= MOST_BUCKETS_PER_REGION &&
           choices.buckets_per_region * choices.regions <= MOST_BUCKETS)
        add_best_order(candidates, choices, 0, designs);
}

static void add_spreads(Candidates *candidates, DesignChoices choices, GPtrArray *designs)
{
    guint most = candidates->goal->most_scans;
    for (guint spread = 2; spread < choices.regions; spread++) {
        choices.spread = spread;
        if (spread == most || __builtin_popcount(spread) == 1)
            add_best_order(candidates, choices, 0, designs);
    }
}

/* Salts that the first read cannot compute, so that it scans every bucket. */
static void add_unknown_salts(Candidates *candidates, GPtrArray *designs)
{
    const DesignGoal *goal = candidates->goal;
    DesignChoices choices = salt_of(candidates, candidates->parts.fields, WHOLE_TIME);
    add_best_order(candidates, choices, 0, designs);
    if (design_goal_read(goal, 0).fields)
        return;
    choices.regions = goal->most_scans;
    if (!goal->regions_were_given && goal->most_scans > 1 && goal->most_scans < goal->regions)
        add_best_order(candidates, choices, 0, designs);
    choices = salt_of(candidates, choices.hashed & ~scheme_time_bit(candidates->parts.scheme),
                      WHOLE_TIME);
    if (choices.hashed)
        add_best_order(candidates, choices, 0, designs);
}

static void add_unsalted(Candidates *candidates, GPtrArray *designs)
{
    guint32 known = design_goal_read(candidates->goal, 0).fields;
    DesignChoices choices = {.kind = DESIGN_UNSALTED, .regions = candidates->goal->regions};
    for (int i = -1; (i = g_bit_nth_lsf(known, i)) >= 0;)
        add_best_order(candidates, choices, 1U << i, designs);
}

/* Of designs that are as good, the first is a key that a table has already, since no row has to
 * move. Then comes a key that needs neither a salt nor split keys that grow stale. */
static void set_preferences(const Candidates *candidates, const GPtrArray *designs)
{
    for (guint i = 0; i < designs->len; i++) {
        Design *design = designs->pdata[i];
        gboolean is_plain =
            design->choices.kind == DESIGN_UNSALTED && design->scheme->splits.kind != SPLITS_LISTED;
        gboolean is_stored = design->choices.kind == DESIGN_PRESENT &&
                             candidates->goal->workload->origin == KEYS_FROM_TABLE;
        design->serial = is_plain ? 1 : design->serial + 2;
        design->serial = is_stored ? 0 : design->serial;
    }
}

void candidates_list(Candidates *candidates, GPtrArray *designs)
{
    ReadPattern first = design_goal_read(candidates->goal, 0);
    DesignChoices usual = salt_of(candidates, first.fields, finest_period(candidates, first.unit));
    add_known_salts(candidates, designs);
    add_unsalted(candidates, designs);
    if (first.fields)
        add_bucket_counts(candidates, usual, designs);
    gboolean has_other_fields = first.fields != candidates->parts.fields;
    if (first.fields && has_other_fields)
        add_spreads(candidates, usual, designs);
    if (has_other_fields)
        add_unknown_salts(candidates, designs);
    Design *present = write_design(candidates, &(DesignChoices){.kind = DESIGN_PRESENT});
    if (present)
        g_ptr_array_add(designs, present);
    set_preferences(candidates, designs);
    candidates->made += 2;
}

Design *candidates_reverse_time(Candidates *candidates, const Design *design)
{
    DesignChoices choices = design->choices;
    choices.order.reverses_time = TRUE;
    return choices.kind != DESIGN_PRESENT && candidates->parts.reversed_time.expression
               ? write_design(candidates, &choices)
               : NULL;
}
