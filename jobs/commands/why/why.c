#include "base/error.h"
#include "base/format.h"
#include "jobs/commands/why/checks.h"
#include "jobs/commands/why/hidden.h"
#include "jobs/core/job.h"
#include "jobs/known_writers/writers.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/from_writer.h"

/* The rows of one setting, in words. */
static void append_rows(const Scheme *schemes, const Scheme *scheme, const GArray *keys,
                        GStringChunk *arena, GString *text)
{
    Span times = {G_MAXINT64, G_MININT64};
    guint count = 0;
    for (guint i = 0; i < keys->len; i++) {
        Bytes key = g_array_index(keys, Bytes, i);
        Decoded decoded;
        if (fit_scheme_for_key(schemes, key, arena) != scheme ||
            !decode_key(scheme, key, arena, &decoded))
            continue;
        const Value *time = record_get(&decoded.record, scheme->time_field);
        if (time)
            times = (Span){MIN(times.first, time->low), MAX(times.last, time->high)};
        count++;
    }
    g_string_append_printf(text, "%s%s: %s %s", text->len ? "; " : "", scheme->summary,
                           count ? format_count(count).text : "no", plural(count, "row", "rows"));
    if (times.first <= times.last) {
        Civil first = calendar_civil(scheme->zone, times.first);
        Civil last = calendar_civil(scheme->zone, times.last);
        calendar_append(g_string_append(text, ", from "), &first, UNIT_MINUTE);
        calendar_append(g_string_append(text, " to "), &last, UNIT_MINUTE);
    }
}

/* Says under which of the writer's settings the query's rows were written, since the writer no
 * longer finds those of an older one. It does nothing for a table whose writer has no such
 * settings. */
static void check_writer_settings(const WhySearch *search, const Page *rows)
{
    const Scheme *schemes = search->context->scheme;
    const Writer *writer = writer_of(schemes);
    if (!writer || !writer->after_change || rows->rows->len == 0)
        return;
    g_autoptr(GArray) keys = page_keys(rows);
    /* These rows may show a setting that the table's sample did not. */
    g_autoptr(Scheme) found = fit_measure(schemes, keys).verdict == FIT_ALL
                                  ? NULL
                                  : from_writer(search->context, keys, &(Sink){0});
    gboolean has_changed = schemes->next || found;
    if (found)
        schemes = found;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Scheme *scheme = schemes; scheme; scheme = scheme->next)
        append_rows(schemes, scheme, keys, search->arena, text);
    if (has_changed)
        sink_check(search->sink, FINDING_WARN, "other-settings",
                   "the settings of the salt have changed. Of the rows that were read for this "
                   "query, %s. %s",
                   text->str, writer->after_change);
    else
        sink_check(search->sink, FINDING_OK, "other-settings", "all rows have one setting, %s",
                   schemes->summary);
}

static void check_regions(const WhySearch *search)
{
    const Regions *regions = search->context->regions;
    for (guint s = 0; s < search->plan->scans->len; s++) {
        const PlanScan *scan = &g_array_index(search->plan->scans, PlanScan, s);
        RegionRange range = regions_crossed(regions, scan->start, scan->stop);
        for (guint i = range.first; i <= range.last; i++) {
            const Region *region = regions_at(regions, i);
            if (region->server)
                continue;
            sink_check(search->sink, FINDING_WARN, "unassigned-region",
                       "region %u, where these rows would be, is not open; `assign '%s'` in hbase "
                       "shell opens it",
                       i, region->name ? region->name : "ENCODED_NAME");
            return;
        }
    }
    sink_check(search->sink, FINDING_OK, "unassigned-region",
               "the table is enabled, and the regions of this query are open");
}

/* The query's own rows, or else those that it finds without its tests of the other fields. */
static gboolean check_own_rows(WhySearch *search, const Page *own, GError **error)
{
    why_report(search, own->rows,
               (WhyCheck){"rows", "in this query's key range", "the lookup is not empty",
                          .is_partial = own->more});
    check_writer_settings(search, own);
    search->has_rows = own->rows->len > 0;
    Record wider = search->query->record;
    wider.known &= 1U << search->who | scheme_time_bit(search->context->scheme);
    if (search->has_rows || wider.known == search->query->record.known)
        return TRUE;
    g_autoptr(Page) more = why_read_query(search, &wider, FALSE, error);
    if (more)
        why_report(search, more->rows,
                   (WhyCheck){"other-values", "that differ from the query only in its other fields",
                              "try the lookup without those", .is_partial = more->more});
    return more != NULL;
}

/* Makes a warning of `why` from each finding that would reject a lookup's answer. */
typedef struct {
    Sink sink;
    Sink *checks;
} CauseSink;

static void report_as_cause(Sink *sink, const Finding *finding)
{
    sink_check(((CauseSink *)sink)->checks, FINDING_WARN, finding->check, "%s", finding->text);
}

static gboolean run_checks(WhySearch *search, const TableInfo *info, GError **error)
{
    Context *context = search->context;
    g_auto(HiddenRows) hidden = {0};
    g_autoptr(GError) misfit = NULL;
    if (!context_need_regions(context, error) || !why_find_hidden(search, info, &hidden, error))
        return FALSE;
    g_autoptr(Page) own = why_read_query(search, &search->query->record, FALSE, error);
    if (!own)
        return FALSE;
    check_regions(search);
    why_report_expired(search, info, &hidden);
    from_writer_check_query(context, search->query,
                            &(CauseSink){{.finding = report_as_cause}, search->sink}.sink);
    if (!context_need_fit(context, &(Sink){0}, &misfit) && error_is(misfit, ERROR_MISFIT))
        sink_check(search->sink, FINDING_WARN, "scheme", "%s", misfit->message);
    if (context->fit.verdict == FIT_MOST) {
        g_autofree char *which = fit_explain(&context->fit, NULL);
        sink_check(search->sink, FINDING_NOTE, "scheme",
                   "the scheme %s fits most of the table, but %s; `detect` may find their scheme",
                   context->scheme->name, which);
    }
    if (!check_own_rows(search, own, error) || !why_other_salts(search, error) ||
        !why_no_salt(search, error) || !why_other_forms(search, error) ||
        !why_other_times(search, error) || !why_mirrors(search, error))
        return FALSE;
    if (search->skipped)
        sink_check(search->sink, FINDING_NOTE, "not-checked",
                   "%u %s left out, for regions that are not open", search->skipped,
                   plural(search->skipped, "scan was", "scans were"));
    why_report_deleted(search, &hidden);
    return search->sink->worst >= FINDING_WARN || why_other_length(search, error);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(TableInfo) info =
        context_need_table(context, &failure)
            ? source_describe(context->source, context->table, context->cancellable, &failure)
            : NULL;
    g_auto(Matches) matches = {0};
    if (error_is(failure, ERROR_DISABLED)) {
        sink_begin(sink, &(Heading){.columns = FINDING_COLUMNS});
        sink_check(sink, FINDING_WARN, "disabled-table", "%s", failure->message);
        return TRUE;
    }
    if (query_names_column(request_arguments(context->request)))
        return user_fail(error,
                         "`why` looks for rows by their keys; leave out the conditions on columns");
    if (!info || !matches_plan(&matches, context, sink, &failure))
        return call_succeeded(&failure, error);
    int who = query_first_field(context->scheme);
    const Value *first = record_get(&matches.query->record, who);
    if (!first || !value_is_exact(first) || matches.plan->reach != PLAN_BOUNDED)
        return user_fail(error, "`why` needs a query that narrows the key, with one value of %s",
                         who < 0 ? "a field" : context->scheme->fields[who].name);

    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    sink->worst = FINDING_OK;
    sink_begin(sink, &(Heading){.columns = FINDING_COLUMNS});
    g_autoptr(LiveRows) live = context_live_rows(context);
    WhySearch search = {context, sink, matches.query, matches.plan, who, arena, .live = live};
    if (!run_checks(&search, info, &failure))
        return call_succeeded(&failure, error);
    if (sink->worst >= FINDING_WARN)
        return TRUE;
    if (search.skipped || search.is_partial)
        sink_finding(sink, FINDING_REJECTED, "unexplained",
                     "no cause was found for the missing rows, but some checks were not finished");
    else
        sink_finding(sink, FINDING_FAIL, "unexplained", "no cause was found for the missing rows");
    return TRUE;
}

const Job WHY_JOB = {
    .name = "why",
    .arguments = "QUERY",
    .argument_kind = WORD_QUERY,
    .group = GROUP_LOOK,
    .summary = "explain why a lookup finds no rows",
    .details = "It looks for the rows in other periods and under other salts.",
    .examples = {{"A month in which this phone has no rows", "-c demo 13112341234 2020-02", NULL},
                 {"A lookup with the wrong scheme", "-c demo -s calls-phone 13112341234 2019-02",
                  NULL}},
    .topics = TOPIC_SCHEME,
    .columns = FINDING_COLUMNS,
    .noun = "finding",
    .run = run,
};
