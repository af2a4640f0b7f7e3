#include "tui/views/explore/query_preview.h"

#include "jobs/reading/query_columns.h"
#include "keys/query/typed.h"

static void collect_scans(QueryPreview *preview)
{
    preview->scans = g_array_copy(preview->plan->scans);
    preview->other_plans = g_ptr_array_new_with_free_func((GDestroyNotify)plan_free);
    for (const Scheme *other = preview->scheme->next; other; other = other->next) {
        Plan *plan = preview->query->key.length ? NULL : query_plan(other, preview->query, NULL);
        if (plan) {
            g_array_append_vals(preview->scans, plan->scans->data, plan->scans->len);
            g_ptr_array_add(preview->other_plans, plan);
        }
    }
}

static gboolean tests_column(const char *line)
{
    g_auto(GStrv) words = typed_words(line);
    for (const char *const *word = (const char *const *)words; *word; word++) {
        g_auto(TypedCondition) typed = typed_condition(*word);
        if (column_name_is_plain(typed.name) && query_names_column(word))
            return TRUE;
    }
    return FALSE;
}

QueryPreview *query_preview_new(Scheme *scheme, const char *line)
{
    QueryPreview *preview = g_new0(QueryPreview, 1);
    preview->line = g_strdup(line);
    /* Without a scheme, any other line is a row key. */
    g_autoptr(Scheme) plain = !scheme && tests_column(line) ? query_columns_plain_scheme() : NULL;
    scheme = plain ? plain : scheme;
    if (!scheme)
        return preview;
    preview->scheme = scheme_ref(scheme);
    g_autoptr(GError) error = NULL;
    g_autoptr(Query) query = query_from_line(scheme, line, calendar_now(), &error);
    if (query && (query->record.known || query->key.length || query->columns->len))
        preview->plan = query_plan(scheme, query, &error);
    if (preview->plan) {
        preview->query = g_steal_pointer(&query);
        collect_scans(preview);
    }
    preview->error = error ? g_strdup(error->message) : NULL;
    return preview;
}

void query_preview_free(QueryPreview *preview)
{
    g_free(preview->line);
    g_free(preview->error);
    g_clear_pointer(&preview->scans, g_array_unref);
    g_clear_pointer(&preview->other_plans, g_ptr_array_unref);
    g_clear_pointer(&preview->plan, plan_free);
    g_clear_pointer(&preview->query, query_free);
    g_clear_pointer(&preview->scheme, scheme_unref);
    g_free(preview);
}

static char *line_with(const QueryPreview *preview, const Period *period)
{
    Query query = *preview->query;
    query.has_period = TRUE;
    query.period = *period;
    record_set(&query.record, preview->scheme->time_field,
               value_range(period->span.first, period->span.last));
    return query_line(preview->scheme, &query);
}

QueryPreview *query_preview_for_month(const QueryPreview *preview, Span month)
{
    const Period *asked = preview->query->has_period ? &preview->query->period : NULL;
    Moment whole = {.civil = calendar_civil(preview->scheme->zone, month.first),
                    .unit = UNIT_MONTH};
    Period period = {.from = whole, .to = whole, .span = month};
    if (asked && asked->span.first > month.first)
        period.from = asked->from;
    if (asked && asked->span.last < month.last)
        period.to = asked->to;
    g_autofree char *line = line_with(preview, &period);
    return query_preview_new(preview->scheme, line);
}

char *query_preview_step(const QueryPreview *preview, int direction)
{
    if (!preview->query || !preview->query->has_period)
        return NULL;
    Period period = preview->query->period;
    return period_step(&period, preview->scheme->zone, direction) ? line_with(preview, &period)
                                                                  : NULL;
}

gboolean query_preview_is_bounded(const QueryPreview *preview)
{
    return preview->plan && preview->plan->reach == PLAN_BOUNDED;
}

gboolean query_preview_runs_at_once(const QueryPreview *preview)
{
    const Query *query = preview->query;
    if (!query || query->key.length)
        return query != NULL;
    /* A column's type may take a sample to find. */
    return query_preview_is_bounded(preview) && preview->plan->scans->len == 1 &&
           query->columns->len == 0 &&
           record_get(&query->record, query_first_field(preview->scheme)) &&
           (preview->scheme->time_field < 0 || (query->has_period && !query->period.unfinished));
}

gboolean query_preview_spans_months(const QueryPreview *preview)
{
    if (!query_preview_is_bounded(preview) || preview->scheme->time_field < 0 ||
        preview->query->key.length)
        return FALSE;
    /* The list of months is for bills, and for keys whose salt changes with the time. */
    const Scheme *scheme = preview->scheme;
    gboolean salts_by_time = scheme->salt && scheme->salt->fields & scheme_time_bit(scheme);
    if (scheme->duration_field < 0 && !salts_by_time)
        return FALSE;
    const Span *span = &preview->query->period.span;
    return !preview->query->has_period ||
           calendar_span_at(preview->scheme->zone, span->first, UNIT_MONTH).last < span->last;
}

gboolean query_preview_equal(const QueryPreview *a, const QueryPreview *b)
{
    if (!a->query || !b->query || a->scheme != b->scheme)
        return FALSE;
    g_autofree char *first = query_line(a->scheme, a->query);
    g_autofree char *second = query_line(b->scheme, b->query);
    return g_str_equal(first, second);
}
