#include "jobs/known_writers/phoenix/live_rows.h"

#include "base/error.h"
#include "base/escape.h"
#include "jobs/known_writers/phoenix/own_cells.h"
#include "jobs/known_writers/phoenix/phoenix.h"

/* A transaction's timestamp is its time in milliseconds, times a million. This is in 2001. */
static const gint64 FIRST_TRANSACTION = 1000000000000000000;

/* Finds a table's TTL for a user who may not read its descriptor. Phoenix's coprocessor tells
 * whether a cell will have expired at a given time, and the TTL follows from a few such answers. */
typedef struct {
    /* Seconds. The TTL is at least this, which is FAMILY_TTL_FOREVER if nothing expires. */
    gint32 least;
    gboolean is_exact;
    gboolean has_no_answer; /* as when the cell was deleted meanwhile */
} TtlSearch;

struct LiveRows {
    Source *source;
    const char *table;
    GCancellable *cancellable;
    gboolean may_hide;
    Bytes marker;         /* its column; empty until the scheme or a row has shown it */
    gboolean is_index;    /* one whose rows Phoenix trusts only once they are verified */
    TableInfo *info;      /* NULL until it is needed */
    GArray *families;     /* of Bytes: those that are not of local indexes */
    TtlSearch ttl_search; /* where `info` has no families */
    gint64 now;           /* when the reading began */
    GArray *kept_cells;   /* of `trimmed` */
    Row trimmed;
    GStringChunk *arena;
    LiveRowsReport report;
};

enum {
    MOST_QUESTIONS = 100 /* three searches, as each write of the cell may need a new one */
};

/* In place of a time: the cell is read as HBase stores it. */
static const gint64 AS_STORED = G_MAXINT64;

/* Sets `written` to the cell's timestamp, or to -1 if Phoenix would not show the cell at `time`: it
 * takes the end of a scan's time range for the present. Any column can stand for the marker. An
 * index repairs its rows only for a scan with _CheckVerifyColumn, so this writes nothing. */
static gboolean read_at(const LiveRows *live, Bytes key, const Cell *cell, gint64 time,
                        gint64 *written, GError **error)
{
    Bytes family = cell_family(cell);
    const ScanAttribute attributes[] = {
        {"_NonAggregateQuery", SCAN_ATTRIBUTE_TRUE},
        {"_EmptyCFName", family},
        {"_EmptyCQName", bytes_skip(cell->column, family.length + 1)},
        {0},
    };
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Bytes));
    const Scan scan = {.table = live->table,
                       .start = key,
                       .stop = bytes_next_key(arena, key),
                       .keys_only = TRUE,
                       .columns = g_array_append_vals(columns, &cell->column, 1),
                       .written = &(Span){0, time - 1},
                       .attributes = time == AS_STORED ? NULL : attributes};
    g_autoptr(Page) page = source_fetch(live->source, &scan, 1, live->cancellable, error);
    const Row *row = page && page->rows->len ? page_row(page, 0) : NULL;
    *written = row && row->cell_count ? MIN(row->cells->timestamp, time) : -1;
    return page != NULL;
}

/* Asks about one cell of the row at `key`, until the TTL is exact, or is at least `seconds`, or
 * `has_no_answer` is set. It asks nothing if one of these is so already. */
static gboolean search_ttl(LiveRows *live, Bytes key, const Cell *cell, gint64 seconds,
                           GError **error)
{
    TtlSearch *search = &live->ttl_search;
    seconds = CLAMP(seconds, 1, FAMILY_TTL_FOREVER);
    gint64 written = cell->timestamp;
    gint64 most = FAMILY_TTL_FOREVER;
    for (int asked = 0; search->least < seconds && !search->is_exact && !search->has_no_answer;
         asked++) {
        /* The first question is enough where there is no TTL. The second asks for more than is
         * needed, so that somewhat older rows need none. */
        gint64 age = asked ? MIN(2 * seconds, (search->least + most + 1) / 2) : most;
        gint64 found;
        if (asked == MOST_QUESTIONS || written < 0 || written >= AS_STORED - age * 1000) {
            search->has_no_answer = TRUE;
        } else if (search->least < most) {
            gint64 time = written + age * 1000;
            if (!read_at(live, key, cell, time, &found, error))
                return FALSE;
            written = MAX(written, found);
            if (found < 0)
                most = age - 1;
            else
                search->least = (gint32)MAX(search->least, (time - written + 999) / 1000);
        } else {
            /* A delete looks like the end of the TTL, so the cell must still be there unchanged. */
            if (!read_at(live, key, cell, AS_STORED, &found, error))
                return FALSE;
            search->is_exact = found == written && search->least > 0;
            written = found;
            most = FAMILY_TTL_FOREVER;
        }
    }
    return TRUE;
}

/* A table that was altered may also have an old one in another family. NULL if there is none. */
static const Cell *newest_marker(const Row *row)
{
    const Cell *newest = NULL;
    for (guint i = 0; i < row->cell_count; i++) {
        const Cell *cell = &row->cells[i];
        Bytes qualifier = bytes_skip(cell->column, cell_family(cell).length + 1);
        if ((bytes_equal(qualifier, MARKER_ENCODED_QUALIFIER) ||
             bytes_equal(qualifier, MARKER_PLAIN_QUALIFIER)) &&
            (!newest || cell->timestamp > newest->timestamp))
            newest = cell;
    }
    return newest;
}

static void find_marker_in_scheme(LiveRows *live, const Scheme *scheme)
{
    for (guint i = 0; i < scheme->columns->len && !live->marker.length; i++) {
        const Column *column = &g_array_index(scheme->columns, Column, i);
        if (!expr_is_constant(column->name) || !expr_is_constant(column->value))
            continue;
        live->marker = column->name->domain.first;
        live->is_index = bytes_equal(column->value->domain.first, MARKER_VERIFIED);
    }
}

LiveRows *live_rows_new(Source *source, const char *table, const Scheme *scheme,
                        GCancellable *cancellable)
{
    LiveRows *live = g_new(LiveRows, 1);
    *live = (LiveRows){.source = source,
                       .table = table,
                       .cancellable = cancellable,
                       .may_hide = !scheme || g_strcmp0(scheme->writer, PHOENIX_WRITER.name) == 0,
                       .families = g_array_new(FALSE, FALSE, sizeof(Bytes)),
                       .now = calendar_now(),
                       .kept_cells = g_array_new(FALSE, FALSE, sizeof(Cell)),
                       .arena = g_string_chunk_new(64)};
    if (scheme && live->may_hide)
        find_marker_in_scheme(live, scheme);
    return live;
}

void live_rows_free(LiveRows *live)
{
    g_clear_pointer(&live->info, table_info_free);
    g_array_unref(live->families);
    g_array_unref(live->kept_cells);
    g_string_chunk_free(live->arena);
    g_free(live);
}

gboolean live_rows_may_hide(const LiveRows *live)
{
    return live->may_hide;
}

gboolean live_rows_is_index_entry(const Row *row)
{
    return row->cell_count && bytes_has_prefix(row->cells[0].column, bytes_of(INDEX_FAMILY_PREFIX));
}

static gboolean need_info(LiveRows *live, GError **error)
{
    if (live->info)
        return TRUE;
    live->info = source_describe_recent(live->source, live->table, live->cancellable, error);
    for (guint i = 0; live->info && i < live->info->families->len; i++) {
        const Family *family = &g_array_index(live->info->families, Family, i);
        Bytes name;
        if (!g_str_has_prefix(family->name, INDEX_FAMILY_PREFIX) &&
            escape_parse(live->arena, family->name, &name, NULL))
            g_array_append_val(live->families, name);
    }
    return live->info != NULL;
}

/* A failure is left for the first row to report. */
void live_rows_narrow(LiveRows *live, Scan *scan)
{
    if (live->may_hide && !scan->columns && need_info(live, NULL) && live->families->len &&
        live->families->len < live->info->families->len)
        scan->columns = live->families;
}

static const Cell *oldest_cell(const Row *row)
{
    const Cell *oldest = row->cells;
    for (guint i = 1; i < row->cell_count; i++)
        if (row->cells[i].timestamp < oldest->timestamp)
            oldest = &row->cells[i];
    return oldest;
}

/* Phoenix takes the TTL of the first family for all of them. One that is too long to matter for a
 * row whose last write is at `last` may come as FAMILY_TTL_FOREVER. */
static gboolean find_ttl(LiveRows *live, const Row *row, gint64 last, gint32 *seconds,
                         GError **error)
{
    const GArray *families = live->info->families;
    if (families->len) {
        *seconds = g_array_index(families, Family, 0).ttl;
        return TRUE;
    }
    const Cell *oldest = oldest_cell(row);
    gint64 age = MAX(live->now, last) / 1000 - oldest->timestamp / 1000 + 1;
    if (!search_ttl(live, row->key, oldest, age, error))
        return FALSE;
    live->report.ttl_is_unknown = live->ttl_search.has_no_answer;
    *seconds = live->ttl_search.is_exact ? live->ttl_search.least : FAMILY_TTL_FOREVER;
    return TRUE;
}

/* The first and the last write of the row's present life. A life ends when the row is not written
 * for longer than the TTL, and the cells from before that do not come back. Each write leaves a
 * version of the marker. `life` is not changed if the row has no marker. */
static gboolean read_life(const LiveRows *live, Bytes key, Bytes marker, gint64 ttl, Span *life,
                          GError **error)
{
    const Row wanted = {.key = key, .cells = &(Cell){.column = marker}, .cell_count = 1};
    g_autoptr(Page) page =
        source_versions(live->source, live->table, &wanted, live->cancellable, error);
    const Row *writes = page && page->rows->len ? page_row(page, 0) : NULL;
    for (guint i = 0; writes && i < writes->cell_count; i++) {
        gint64 time = writes->cells[i].timestamp;
        if (i == 0)
            life->last = time;
        else if (writes->cells[i - 1].timestamp - time > ttl)
            life->first = MAX(life->first, writes->cells[i - 1].timestamp);
    }
    return page != NULL;
}

static const Row *without_cells_before(LiveRows *live, const Row *row, gint64 time)
{
    g_array_set_size(live->kept_cells, 0);
    for (guint i = 0; i < row->cell_count; i++)
        if (row->cells[i].timestamp >= time)
            g_array_append_val(live->kept_cells, row->cells[i]);
    live->trimmed = *row;
    live->trimmed.cells = (const Cell *)live->kept_cells->data;
    live->trimmed.cell_count = live->kept_cells->len;
    return &live->trimmed;
}

/* `marker` is NULL if the scan left it out. */
static const Row *without_expired(LiveRows *live, const Row *row, const Cell *marker,
                                  GError **error)
{
    Span life = {G_MININT64, marker ? marker->timestamp : live->now};
    gint32 seconds;
    if (!find_ttl(live, row, life.last, &seconds, error))
        return NULL;
    if (seconds == FAMILY_TTL_FOREVER)
        return row;
    gint64 ttl = seconds * (gint64)1000;
    gint64 oldest = oldest_cell(row)->timestamp;
    gboolean is_in_doubt = life.last >= live->now - ttl && oldest < life.last - ttl;
    if (is_in_doubt &&
        !read_life(live, row->key, marker ? marker->column : live->marker, ttl, &life, error))
        return NULL;
    if (life.last >= live->now - ttl)
        return oldest < life.first ? without_cells_before(live, row, life.first) : row;
    live->report.expired += !row->continued;
    live->report.last_written = MAX(live->report.last_written, life.last);
    live->report.ttl = seconds;
    return NULL;
}

const Row *live_rows_take(LiveRows *live, const Row *row, GError **error)
{
    if (!live->may_hide)
        return row;
    if (live_rows_is_index_entry(row)) {
        live->report.index_entries += !row->continued;
        return NULL;
    }
    const Cell *marker = newest_marker(row);
    if (marker && !live->marker.length)
        live->marker = bytes_copy(live->arena, marker->column);
    if (!live->marker.length || row->cell_count == 0)
        return row;
    const Row *shown = need_info(live, error) ? without_expired(live, row, marker, error) : NULL;
    live->report.unverified +=
        shown && live->is_index && marker && bytes_equal(marker->value, MARKER_UNVERIFIED);
    live->report.has_transactions |= marker && marker->timestamp >= FIRST_TRANSACTION;
    return shown;
}

const Row *live_rows_next(LiveRows *live, Cursor *cursor, GError **error)
{
    GError *failure = NULL;
    const Row *shown = NULL;
    for (const Row *row; !shown && !failure && (row = cursor_next(cursor, &failure));)
        shown = live_rows_take(live, row, &failure);
    return call_succeeded(&failure, error) ? shown : NULL;
}

const LiveRowsReport *live_rows_report(const LiveRows *live)
{
    return &live->report;
}
