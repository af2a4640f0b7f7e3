#include "jobs/probe/past_writes.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/format.h"
#include "cluster/load/probe_advice.h"
#include "cluster/load/probed_keys.h"
#include "jobs/probe/collect.h"

enum {
    FEWEST_FOR_A_CAUSE = 20,   /* writes */
    MOST_CELLS_CHECKED = 2000, /* for older versions, with a call for each */
};

gboolean past_writes_prepare(Scan *scan, const Span *period, OlderVersions *older, GError **error)
{
    g_autoptr(TableInfo) info =
        source_describe(older->source, scan->table, older->cancellable, error);
    if (!info)
        return FALSE;
    gboolean is_known = info->families->len > 0;
    gint32 versions = is_known ? 1 : G_MAXINT32;
    for (guint i = 0; i < info->families->len; i++)
        versions = MAX(versions, g_array_index(info->families, Family, i).versions);
    if (versions > 1 && !source_can(older->source, SOURCE_SCANS_VERSIONS)) {
        older->may_be_missed = is_known;
        older->table = is_known ? NULL : scan->table;
        versions = 1;
    }
    scan->written = period;
    scan->lengths_only = TRUE;
    scan->versions = versions > 1 ? (guint)versions : 0;
    scan->batch = versions > 1 ? 0 : SCAN_PART_CELLS;
    return TRUE;
}

void older_versions_check(OlderVersions *older, const Row *row)
{
    if (!older->table || older->may_be_missed)
        return;
    older->cells_checked += row->cell_count;
    g_autoptr(Page) all =
        older->cells_checked <= MOST_CELLS_CHECKED
            ? source_versions(older->source, older->table, row, older->cancellable, NULL)
            : NULL;
    older->may_be_missed =
        !all || (all->rows->len && page_row(all, 0)->cell_count > row->cell_count);
}

char *past_writes_limits(const Source *source)
{
    return g_strconcat(
        "This counts only the cells that are still stored, and not those that were overwritten, "
        "deleted or have expired. It is wrong if the writer sets its own timestamps.",
        source_can(source, SOURCE_SCANS_VERSIONS)
            ? ""
            : " Thrift1 gives one version of each cell, and is slower, because it also sends the "
              "cells from before the period.",
        NULL);
}

/* A write is one timestamp in one row. */
typedef struct {
    OlderVersions older;
    ProbedKeys probed; /* one write in each `stride` */
    guint stride;
    guint64 writes, rows;
    gint64 latest;
    GString *key;      /* of the last row */
    GHashTable *times; /* a set of its timestamps */
} Writes;

static void writes_clear(Writes *writes)
{
    probed_keys_clear(&writes->probed);
    g_string_free(writes->key, TRUE);
    g_hash_table_unref(writes->times);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writes, writes_clear)

/* Keys come in order, so stopping at the limit would miss a writer near the region's end. */
static void drop_every_second_key(Writes *writes)
{
    ProbedKeys fewer = probed_keys_new();
    for (guint i = 0; i < writes->probed.keys->len; i += 2) {
        const TimedKey *kept = &g_array_index(writes->probed.keys, TimedKey, i);
        probed_keys_add(&fewer, kept->key, kept->time);
    }
    probed_keys_clear(&writes->probed);
    writes->probed = fewer;
    writes->stride *= 2;
}

static void add_row(Writes *writes, const Row *row)
{
    if (!bytes_equal(row->key, bytes_of_string(writes->key))) {
        bytes_append(g_string_truncate(writes->key, 0), row->key);
        g_hash_table_remove_all(writes->times);
        writes->rows++;
    }
    for (guint i = 0; i < row->cell_count; i++) {
        gint64 time = row->cells[i].timestamp;
        if (g_hash_table_contains(writes->times, &time))
            continue;
        g_hash_table_add(writes->times, g_memdup2(&time, sizeof time));
        writes->latest = MAX(writes->latest, time);
        if (writes->probed.keys->len == PROBED_KEYS_MAX)
            drop_every_second_key(writes);
        if (writes->writes++ % writes->stride == 0)
            probed_keys_add(&writes->probed, row->key, time);
    }
}

static gboolean collect(const Probe *probe, Span period, const CursorOptions *options,
                        Writes *writes, GError **error)
{
    const Region *region = topology_place(probe->load->topology, probe->place)->region;
    CursorScan whole = {
        .scan = {.table = topology_table_of(probe->load->topology, probe->place)->name,
                 .start = region->start,
                 .stop = region->end}};
    if (!past_writes_prepare(&whole.scan, &period, &writes->older, error))
        return FALSE;
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    g_array_append_val(scans, whole);
    g_auto(ChildCancellable) budget =
        child_cancellable_until(probe->cancellable, seconds_from_now(probe->budget));
    writes->older.cancellable = budget.own;
    g_autoptr(Cursor) cursor = cursor_new(probe->source, scans, options, budget.own);
    g_autoptr(GError) failure = NULL;
    for (const Row *row; (row = cursor_next(cursor, &failure));) {
        add_row(writes, row);
        older_versions_check(&writes->older, row);
    }
    writes->probed.complete = !failure;
    return !g_cancellable_set_error_if_cancelled(probe->cancellable, error) &&
           (error_is_cancel(failure) || call_succeeded(&failure, error));
}

static void advise(const Probe *probe, const Writes *writes, ProbeReport *report)
{
    if (!writes->probed.complete) {
        probe_report_set(report, REPORT_CAUSE, CAUSE_INCONCLUSIVE);
        probe_report_set(report, REPORT_MEANING,
                         "Inconclusive. The time of --budget ended before the scan reached the end "
                         "of the region, and the writer's keys may come later.");
        probe_report_set(report, REPORT_NEXT, "Probe again with a longer --budget.");
    } else if (writes->older.may_be_missed && writes->writes) {
        report->is_partial = TRUE;
        probe_report_set(report, REPORT_CAUSE, CAUSE_INCONCLUSIVE);
        probe_report_set(
            report, REPORT_MEANING,
            "Inconclusive. Thrift1 gives only the newest version of each cell, and this table may "
            "keep more. A row that was written many times may count once.");
        probe_report_set(report, REPORT_NEXT, "Probe again through Thrift2, or with no gateway.");
    } else if (writes->writes < FEWEST_FOR_A_CAUSE) {
        probe_report_set(report, REPORT_CAUSE, "spread");
        probe_report_set(report, REPORT_MEANING, "%s",
                         writes->writes ? "There are too few writes for any key to matter."
                                        : "No cell of the region has a timestamp in that period.");
        probe_report_set(report, REPORT_NEXT,
                         "`history` shows which regions were written to, and when.");
    } else {
        advice_give(probe, report);
    }
}

ProbeReport *past_writes_probe(const Probe *probe, Span period, const CursorOptions *options,
                               GError **error)
{
    g_auto(Writes) writes = {.older = {.source = probe->source, .cancellable = probe->cancellable},
                             .probed = probed_keys_new(),
                             .stride = 1,
                             .key = g_string_new(NULL),
                             .times =
                                 g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    if (!collect(probe, period, options, &writes, error))
        return NULL;

    const Region *region = topology_place(probe->load->topology, probe->place)->region;
    ProbeReport *report = probe_begin_report(probe);
    report->time = MIN(writes.latest, report->time);
    HotKeys *ranking = &report->ranking;
    *ranking = hot_keys_make(probe->scheme, writes.probed.keys,
                             bytes_common_length(region->start, region->end), report->arena);
    advise(probe, &writes, report);
    ranking->rows *= writes.stride;
    for (guint i = 0; i < ranking->top_count; i++)
        ranking->top[i].rows *= writes.stride;

    double count = (double)writes.writes;
    double rows = (double)writes.rows;
    const char *whole = report->is_partial ? "only the newest versions" : "complete";
    probe_report_set(report, REPORT_EVIDENCE, "the timestamps of its cells (%s %s to %s %s, %s)",
                     format_count(count).text, plural(count, "write", "writes"),
                     format_count(rows).text, plural(rows, "row", "rows"),
                     writes.probed.complete ? whole : "only the start of the region");
    g_autofree char *limits = past_writes_limits(probe->source);
    probe_report_set(report, REPORT_LIMITS, "%s It cannot tell whether the region was hot.",
                     limits);
    if (writes.stride > 1)
        probe_report_set(report, REPORT_MEANING, "%s Each count is estimated from an even sample.",
                         report->texts[REPORT_MEANING]);
    return report;
}
