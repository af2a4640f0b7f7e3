#include "keys/design/read_pattern.h"

#include <string.h>

#include "base/error.h"
#include "keys/calls/phones.h"
#include "keys/language/encode.h"
#include "keys/language/plan.h"
#include "keys/review/subject.h"

const char *period_name(TimeUnit unit)
{
    static const char *const names[] = {
        [UNIT_YEAR] = "year", [UNIT_MONTH] = "month", [UNIT_DAY] = "day", [UNIT_HOUR] = "hour"};
    return names[unit];
}

static gboolean parse_unit(const Scheme *scheme, const char *text, TimeUnit *unit, GError **error)
{
    for (*unit = UNIT_YEAR; *unit <= UNIT_HOUR; (*unit)++)
        if (g_ascii_strcasecmp(text, period_name(*unit)) == 0)
            return scheme->time_field >= 0 ||
                   user_fail(error, "the scheme %s has no time field", scheme->name);
    return user_fail(error, "write hour, day, month or year after the colon");
}

static gboolean parse_fields(const Scheme *scheme, const char *text, guint32 *fields,
                             GError **error)
{
    g_auto(GStrv) names = g_strsplit(text, ",", scheme_field_named(scheme, text) < 0 ? -1 : 1);
    for (char **name = names; *name; name++) {
        int field = scheme_field_named(scheme, g_strstrip(*name));
        if (field < 0) {
            g_autofree char *all = scheme_field_names(scheme, G_MAXUINT32);
            return user_fail(error, "the scheme %s has no field '%s'; it has %s", scheme->name,
                             *name, all);
        }
        if (field == scheme->time_field)
            return user_fail(error,
                             "%s is the time field; say how much of it is read with :hour, :day, "
                             ":month or :year",
                             scheme->fields[field].name);
        *fields |= 1U << field;
    }
    return TRUE;
}

gboolean read_pattern_parse(const Scheme *scheme, const char *text, ReadPattern *read,
                            GError **error)
{
    const char *colon = scheme_field_named(scheme, text) < 0 ? strrchr(text, ':') : NULL;
    g_autofree char *names = colon ? g_strndup(text, (gsize)(colon - text)) : g_strdup(text);
    *read = (ReadPattern){0, WHOLE_TIME};
    if (!*text)
        return user_fail(error, "--read needs a field, a unit of time or both, as in device:day");
    if (parse_fields(scheme, names, &read->fields, error) &&
        (!colon || parse_unit(scheme, colon + 1, &read->unit, error)))
        return TRUE;
    g_prefix_error(error, "--read %s: ", text);
    return FALSE;
}

guint32 read_pattern_fields(const Scheme *scheme, ReadPattern read)
{
    return read.fields | (read.unit == WHOLE_TIME ? 0 : scheme_time_bit(scheme));
}

char *read_pattern_text(const Scheme *scheme, ReadPattern read)
{
    g_autofree char *names = scheme_field_names(scheme, read.fields);
    GString *text = g_string_new(names);
    g_string_replace(text, ", ", ",", 0);
    if (read.unit != WHOLE_TIME)
        g_string_append_printf(text, ":%s", period_name(read.unit));
    return g_string_free(text, FALSE);
}

char *read_pattern_describe(const Scheme *scheme, ReadPattern read)
{
    if (!read.fields)
        return g_strdup_printf("one %s", period_name(read.unit));
    g_autofree char *names = scheme_fields_in_words(scheme, read.fields, NULL);
    return g_strdup_printf("one %s's %s", names,
                           read.unit == WHOLE_TIME ? "rows" : period_name(read.unit));
}

/* How many bytes of the key a query settles. `*scans` is 0 if nothing bounds it. */
static gsize settled_length(const Scheme *scheme, const Record *query, guint *scans)
{
    g_autoptr(Plan) plan = plan_new(scheme, query, NULL);
    *scans = plan && plan->reach == PLAN_BOUNDED ? plan->scans->len : 0;
    if (*scans == 0)
        return 0;
    const PlanScan *scan = &g_array_index(plan->scans, PlanScan, 0);
    return scan->start.length - scan->prefix.length;
}

static Record query_of(const Scheme *scheme, ReadPattern read, const Record *record)
{
    Record query = *record;
    query.known &= read.fields;
    query.nulls = 0;
    const Value *time = record_get(record, scheme->time_field);
    if (time && read.unit != WHOLE_TIME) {
        Span span = calendar_span_at(scheme->zone, time->low, read.unit);
        record_set(&query, scheme->time_field, value_range(span.first, span.last));
    }
    return query;
}

guint read_pattern_scans(const Scheme *scheme, ReadPattern read, const Record *record)
{
    const Record query = query_of(scheme, read, record);
    guint scans = 0;
    settled_length(scheme, &query, &scans);
    return scans;
}

ReadCost read_pattern_cost(const Scheme *scheme, ReadPattern read, const Record *record)
{
    Record query = query_of(scheme, read, record);
    guint scans = 0;
    gsize length = settled_length(scheme, &query, &scans);
    /* A field narrows the scans if less of the key is settled without it. */
    guint32 given = query.known;
    guint32 narrowing = 0;
    for (int i = -1; length && (i = g_bit_nth_lsf(given, i)) >= 0;) {
        query.known = given & ~(1U << i);
        narrowing |= settled_length(scheme, &query, &(guint){0}) < length ? 1U << i : 0;
    }
    guint32 wanted = read_pattern_fields(scheme, read);
    gboolean is_served = (narrowing & (read.fields ? read.fields : wanted)) != 0;
    return (ReadCost){is_served ? scans : 0, narrowing == wanted};
}

/* The fields that the key holds in front of its time, and in `salted` those that it hashes. */
static guint32 fields_before_time(const Scheme *scheme, guint32 *salted)
{
    guint32 fields = 0;
    for (guint i = 0; i < scheme->segment_count; i++) {
        const Expr *part = scheme->segments[i];
        if (part->reversible && part->fields & scheme_time_bit(scheme))
            break;
        *(part->reversible ? &fields : salted) |= part->fields & ~scheme_time_bit(scheme);
    }
    return fields;
}

/* Whether the first and the last moment of a day give different keys. */
static gboolean holds_hours(const Scheme *scheme, const Record *record)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Record all_day = *record;
    Span day = calendar_span_at(scheme->zone, record->values[scheme->time_field].low, UNIT_DAY);
    record_set(&all_day, scheme->time_field, value_range(day.first, day.last));
    return !encode_key(scheme, &all_day, 0, arena, &(EncodedKey){0}, NULL);
}

ReadPattern read_pattern_assume(const Scheme *scheme, const Record *record)
{
    guint32 salted = 0;
    guint32 leading = fields_before_time(scheme, &salted);
    int subject = subject_field(scheme);
    ReadPattern by_time = {0, UNIT_DAY};
    if (!leading && (subject < 0 || read_pattern_cost(scheme, by_time, record).scans))
        return (ReadPattern){0, holds_hours(scheme, record) ? UNIT_HOUR : UNIT_DAY};
    ReadPattern best = {(salted & leading) | 1U << subject, WHOLE_TIME};
    /* The longest period that takes no more scans than a shorter one. Calls are read by month. */
    gboolean is_calls = phones_come_first(scheme) && scheme->key->fields & scheme_time_bit(scheme);
    guint fewest = is_calls ? 0 : read_pattern_cost(scheme, best, record).scans;
    for (TimeUnit unit = is_calls ? UNIT_MONTH : UNIT_YEAR; unit <= UNIT_HOUR; unit++) {
        ReadPattern read = {best.fields, unit};
        ReadCost cost = read_pattern_cost(scheme, read, record);
        if (scheme->time_field >= 0 && cost.is_narrow && (!fewest || cost.scans < fewest)) {
            best = read;
            fewest = cost.scans;
        }
    }
    return best;
}
