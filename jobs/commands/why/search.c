#include "jobs/commands/why/search.h"

#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "keys/language/cell_name.h"
#include "keys/language/row_records.h"

enum {
    ROWS_PER_SCAN = 500
};

gboolean why_has_closed_period(const WhySearch *search)
{
    const Query *query = search->query;
    return query->has_period && !query->period.open_start && !query->period.open_end;
}

void why_add_scan(WhySearch *search, GArray *scans, Bytes start, Bytes stop, guint64 limit)
{
    const Context *context = search->context;
    RegionRange range = regions_crossed(context->regions, start, stop);
    for (guint i = range.first; i <= range.last; i++) {
        if (!regions_at(context->regions, i)->server) {
            search->skipped++;
            return;
        }
    }
    CursorScan scan = {{.table = context->table,
                        .start = bytes_copy(search->arena, start),
                        .stop = bytes_copy(search->arena, stop)},
                       .limit = limit ? limit : ROWS_PER_SCAN};
    if (bytes_before_stop(start, stop))
        g_array_append_val(scans, scan);
}

Cursor *why_open_cursor(const WhySearch *search, GArray *scans, gboolean with_cells)
{
    for (guint i = 0; i < scans->len; i++)
        g_array_index(scans, CursorScan, i).scan.keys_only = !with_cells;
    return cursor_new(search->context->source, scans, NULL, search->context->cancellable);
}

Page *why_read(const WhySearch *search, GArray *scans, GError **error)
{
    g_autoptr(Cursor) cursor = why_open_cursor(search, scans, FALSE);
    g_autoptr(Page) page = page_new();
    GError *failure = NULL;
    for (const Row *row; (row = cursor_next(cursor, &failure));)
        page_copy_row(page, row);
    page_seal(page);
    return call_succeeded(&failure, error) ? g_steal_pointer(&page) : NULL;
}

/* FALSE if the query does not narrow this scheme's key. */
static gboolean add_query(WhySearch *search, const Scheme *scheme, const Record *query,
                          GArray *scans)
{
    g_autoptr(Plan) plan = plan_new(scheme, query, NULL);
    if (!plan || plan->reach != PLAN_BOUNDED)
        return FALSE;
    for (guint i = 0; i < plan->scans->len; i++)
        why_add_scan(search, scans, g_array_index(plan->scans, PlanScan, i).start,
                     g_array_index(plan->scans, PlanScan, i).stop, WHY_MOST_READ);
    return TRUE;
}

void why_add_query(WhySearch *search, const Record *query, GArray *scans)
{
    for (const Scheme *scheme = search->context->scheme; scheme; scheme = scheme->next)
        add_query(search, scheme, query, scans);
}

/* The row's first record that matches, or NULL. */
static const Row *first_match(RowRecords *records, const Row *row)
{
    row_records_start(records, row);
    const RowRecord *first = row_records_next(records);
    return first && first->verdict == ROW_MATCHES ? &first->row : NULL;
}

static gboolean read_matching(WhySearch *search, const Scheme *scheme, const Record *query,
                              gboolean with_cells, Page *matching, GError **error)
{
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    guint skipped = search->skipped;
    matching->more |= !add_query(search, scheme, query, scans);
    matching->more |= search->skipped > skipped;
    with_cells |= cell_name_fields(scheme) || query->known & ~scheme->key->fields ||
                  live_rows_may_hide(search->live);
    g_autoptr(Cursor) cursor = why_open_cursor(search, scans, with_cells);
    g_autoptr(RowRecords) records = row_records_new(scheme, query, (RowRecordsOptions){0});
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    GError *failure = NULL;
    guint read = 0;
    for (const Row *row; !failure && (row = cursor_next(cursor, &failure));) {
        g_string_chunk_clear(arena);
        gboolean is_wanted = first_match(records, row) &&
                             fit_scheme_for_key(search->context->scheme, row->key, arena) == scheme;
        /* Without its expired cells, the row may not match after all. */
        const Row *live = is_wanted ? live_rows_take(search->live, row, &failure) : NULL;
        const Row *match = live ? first_match(records, live) : NULL;
        if (match)
            page_copy_row(matching, match);
        if (++read == WHY_MOST_READ || matching->rows->len >= ROWS_PER_SCAN) {
            matching->more = TRUE;
            break;
        }
    }
    return call_succeeded(&failure, error);
}

Page *why_read_query(WhySearch *search, const Record *query, gboolean with_cells, GError **error)
{
    g_autoptr(Page) matching = page_new();
    for (const Scheme *scheme = search->context->scheme; scheme; scheme = scheme->next)
        if (!read_matching(search, scheme, query, with_cells, matching, error))
            return NULL;
    page_seal(matching);
    return g_steal_pointer(&matching);
}

void why_report(WhySearch *search, const GArray *rows, WhyCheck check)
{
    if (rows->len == 0) {
        search->is_partial |= check.is_partial;
        sink_check(search->sink, check.is_partial ? FINDING_NOTE : FINDING_OK, check.check,
                   "no rows %s%s", check.where,
                   check.is_partial ? ", but only a part was read" : "");
        return;
    }
    g_autofree char *key = escape(g_array_index(rows, Row, 0).key, ESCAPE_KEY);
    sink_check(search->sink, check.is_usual ? FINDING_NOTE : FINDING_WARN, check.check,
               "%s%s %s %s, such as '%s'%s%s",
               check.is_partial || rows->len >= ROWS_PER_SCAN ? "at least " : "",
               format_count(rows->len).text, plural(rows->len, "row", "rows"), check.where, key,
               check.meaning ? "; " : "", check.meaning ? check.meaning : "");
}
