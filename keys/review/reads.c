#include "keys/review/reads.h"

#include <string.h>

#include "base/format.h"
#include "keys/calls/phones.h"
#include "keys/language/encode.h"
#include "keys/language/evaluate.h"
#include "keys/language/plan.h"
#include "keys/review/key_start.h"
#include "keys/review/made_up.h"
#include "keys/review/subject.h"

enum {
    LONG_QUALIFIER = 10,
    MANY_FAMILIES = 3,
    DAYS_IN_A_MONTH = 31
};

/* The fields that a reader gives with a period: the phone, or else those before the time. */
static guint32 fields_asked(const Scheme *scheme)
{
    if (phones_come_first(scheme))
        return 1U << subject_field(scheme);
    guint32 stored = 0;
    for (guint i = 0; i < scheme->segment_count; i++)
        stored |= scheme->segments[i]->reversible ? scheme->segments[i]->fields : 0;
    guint32 fields = 0;
    for (guint i = 0; i < scheme->segment_count; i++) {
        const Expr *part = scheme->segments[i];
        if (part->reversible && part->fields & scheme_time_bit(scheme))
            break;
        /* A salt may be made from fields that come after the time. A field that the key holds only
         * as a hash can come from nobody but the reader. */
        fields |= part->reversible ? part->fields : part->fields & ~stored;
    }
    return fields & ~scheme_time_bit(scheme);
}

/* Every field of the key, and the period of this unit around the time. */
static Record record_for(const Scheme *scheme, gint64 time, TimeUnit unit, GStringChunk *arena)
{
    RecordMaker maker = record_maker_new(scheme, scheme->key->fields);
    Span span = calendar_span_at(scheme->zone, time, unit);
    Record record;
    made_up_record(&maker, made_up_example(&maker, arena), time, 0, arena, &record);
    record_set(&record, scheme->time_field, value_range(span.first, span.last));
    return record;
}

static Plan *plan_for(const Scheme *scheme, gint64 time, TimeUnit unit)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Record query = record_for(scheme, time, unit, arena);
    query.known &= fields_asked(scheme) | scheme_time_bit(scheme);
    return plan_new(scheme, &query, NULL);
}

/* A month is a range if the time narrows each scan, and there is at most one scan a day, or one for
 * each salt where the reader cannot know the salt. */
static gboolean is_range(const Scheme *scheme, const Plan *month)
{
    const PlanScan *scan = &g_array_index(month->scans, PlanScan, 0);
    gboolean tries_every_salt = scheme->key->has_choice || fields_asked(scheme) == 0;
    return (month->scans->len <= DAYS_IN_A_MONTH || tries_every_salt) &&
           month->order != PLAN_KEY_ORDER && scan->start.length > scan->prefix.length;
}

/* Whether nothing that the reader does not know stands before the time. */
static gboolean time_comes_next(const Scheme *scheme)
{
    for (guint i = 0; i < scheme->segment_count; i++) {
        const Expr *part = scheme->segments[i];
        if (part->reversible && part->fields & ~fields_asked(scheme))
            return part->fields == scheme_time_bit(scheme);
    }
    return FALSE;
}

/* A sentence for each thing that keeps a month from being a range. */
static void advise_on_range(const Scheme *scheme, gint64 time, const char *asked, GString *text)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    KeyStart first = key_start_find(scheme);
    const Expr *start = first.part;
    Record day = record_for(scheme, time, UNIT_DAY, arena);
    Value salt = evaluate_for(scheme, &day, start, arena);
    g_autofree char *unknown = scheme_field_names(scheme, start->fields & ~fields_asked(scheme) &
                                                              ~scheme_time_bit(scheme));
    if (first.is_salt && *unknown)
        g_string_append_printf(text, ". Leave %s out of the salt", unknown);
    if (first.is_salt && start->fields & scheme_time_bit(scheme) && !value_is_exact(&salt))
        g_string_append(text, ". Salt by the month or the day, and not by a finer time");
    if (text->len == 0 || !time_comes_next(scheme))
        g_string_append_printf(text, ". Put the time straight after %s, in a form that sorts",
                               *asked ? asked : "the salt");
}

static void check_scans(Review *review, const Scheme *scheme, Span period)
{
    gboolean has_range = FALSE;
    Formatted counts[G_N_ELEMENTS(review->scans)];
    for (TimeUnit unit = UNIT_YEAR; unit <= UNIT_DAY; unit++) {
        g_autoptr(Plan) plan = plan_for(scheme, period.first, unit);
        guint count = review->scans[UNIT_DAY - unit] =
            plan && plan->reach == PLAN_BOUNDED ? plan->scans->len : 0;
        counts[UNIT_DAY - unit] = review_scans_in_words(count);
        if (unit == UNIT_MONTH && count)
            has_range = is_range(scheme, plan);
    }
    g_autofree char *names = scheme_fields_in_words(scheme, fields_asked(scheme), NULL);
    g_autofree char *whose = *names ? g_strdup_printf("for one %s, ", names) : g_strdup("");
    review_add_finding(review, FINDING_NOTE, "scans",
                       "%sreading a day takes %s, a month takes %s, and a year takes %s", whose,
                       counts[0].text, counts[1].text, counts[2].text);
    if (has_range)
        return;
    g_autoptr(GString) advice = g_string_new(NULL);
    advise_on_range(scheme, period.first, names, advice);
    review_add_finding(review, FINDING_WARN, "no-range", "%sa month cannot be read as a range%s",
                       whose, advice->str);
}

/* A padded number with no range counts as fixed, since its writer has chosen the width to fit. */
static gboolean has_fixed_width(const Expr *part)
{
    gboolean is_padded = (expr_calls(part, "dec") || expr_calls(part, "decf")) && expr_width(part);
    return part->shape.min_length == part->shape.max_length ||
           (is_padded && part->args[0]->domain.high == G_MAXINT64);
}

/* The caller frees the result. */
static char *name_part(const Scheme *scheme, const Expr *part)
{
    g_autofree char *fields = scheme_field_names(scheme, part->fields);
    if (key_part_is_length(scheme, part))
        return g_strconcat("the number that gives the length of ", fields, NULL);
    return g_strdup(part->reversible ? fields : "the salt");
}

/* A time counts as fixed in width, because its width changes only over centuries. */
static void check_separators(Review *review, const Scheme *scheme)
{
    for (guint i = 0; i + 1 < scheme->segment_count; i++) {
        const Expr *part = scheme->segments[i];
        const Expr *next = scheme->segments[i + 1];
        gboolean is_text = !shape_is_below(&part->shape, 0x7F);
        gboolean follows_length = i > 0 && scheme->segments[i - 1]->fields == part->fields &&
                                  expr_uses(scheme->segments[i - 1], "len");
        if (has_fixed_width(part) || expr_marks_its_end(part) || follows_length ||
            expr_is_separator(next) ||
            (part->reversible && part->fields == scheme_time_bit(scheme)) ||
            (expr_is_constant(next) &&
             (is_text || !shape_allows(&part->shape, *next->domain.first.data))))
            continue;
        g_autofree char *name = name_part(scheme, part);
        review_add_finding(
            review, FINDING_WARN, "no-separator",
            "%s varies in length and has no separator after it, so a scan for 131 also finds "
            "1312. Add a separator, or give it a fixed width",
            name);
    }
}

/* A key with no time names one thing, and writing it again is an update. A key with a time records
 * an event, and two events may happen at once. */
static void check_collisions(Review *review, const Scheme *scheme)
{
    int subject = subject_field(scheme);
    guint32 fields = scheme->key->fields;
    gboolean has_phones = phones_come_first(scheme);
    guint32 usual = scheme_time_bit(scheme) | (subject < 0 ? 0 : 1U << subject);
    gboolean is_event = has_phones || fields & scheme_time_bit(scheme);
    gboolean subject_is_id =
        !has_phones && subject >= 0 &&
        (fields_asked(scheme) == 0 || (scheme->fields[subject].type == FIELD_TEXT &&
                                       shape_is_below(&scheme->fields[subject].expr->shape, 'g')));
    g_autofree char *names = scheme_fields_in_words(scheme, fields, NULL);
    if (is_event && !scheme->writer && !subject_is_id && !(fields & ~usual) && *names)
        review_add_finding(review, FINDING_WARN, "key-collision",
                           "the key holds only %s, so two records with the same values overwrite "
                           "each other. Add a unique id at the end of the key",
                           names);
}

static void check_cells(Review *review, const Scheme *scheme)
{
    g_auto(GStrv) families = encode_families(scheme, NULL);
    if (families && g_strv_length(families) >= MANY_FAMILIES)
        review_add_finding(review, FINDING_WARN, "many-families",
                           "the scheme has %u families, and each has its own memstore and files in "
                           "every region. Use one or two",
                           g_strv_length(families));
    gsize saved = 0;
    guint count = 0;
    for (guint i = 0; i < scheme->columns->len; i++) {
        gsize length = g_array_index(scheme->columns, Column, i).name->shape.min_length;
        count += length > LONG_QUALIFIER + strlen("f:");
        saved += length - MIN(length, strlen("f:q"));
    }
    if (count)
        review_add_finding(review, FINDING_WARN, "long-qualifier",
                           "%u column %s long, and every cell stores its name. Names of one letter "
                           "would save %zu bytes in each row",
                           count, plural(count, "name is", "names are"), saved);
}

void review_check_reads(Review *review, const Scheme *scheme, Span period)
{
    if (scheme->key->fields & scheme_time_bit(scheme) ||
        (phones_come_first(scheme) && scheme->time_field >= 0))
        check_scans(review, scheme, period);
    check_separators(review, scheme);
    check_collisions(review, scheme);
    check_cells(review, scheme);
}
