#include "jobs/known_writers/phoenix/ttl_probe.h"

enum {
    MOST_QUESTIONS = 100 /* three searches, as each write of the cell may need a new one */
};

/* In place of a time: the cell is read as HBase stores it. */
static const gint64 AS_STORED = G_MAXINT64;

/* Sets `written` to the cell's timestamp, or to -1 if Phoenix would not show the cell at `time`: it
 * takes the end of a scan's time range for the present. Any column can stand for the marker. An
 * index repairs its rows only for a scan with _CheckVerifyColumn, so this writes nothing. */
static gboolean read_at(const TtlProbe *probe, Bytes key, const Cell *cell, gint64 time,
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
    const Scan scan = {.table = probe->table,
                       .start = key,
                       .stop = bytes_next_key(arena, key),
                       .keys_only = TRUE,
                       .columns = g_array_append_vals(columns, &cell->column, 1),
                       .written = &(Span){0, time - 1},
                       .attributes = time == AS_STORED ? NULL : attributes};
    g_autoptr(Page) page = source_fetch(probe->source, &scan, 1, probe->cancellable, error);
    const Row *row = page && page->rows->len ? page_row(page, 0) : NULL;
    *written = row && row->cell_count ? MIN(row->cells->timestamp, time) : -1;
    return page != NULL;
}

gboolean ttl_probe_reach(TtlProbe *probe, Bytes key, const Cell *cell, gint64 seconds,
                         GError **error)
{
    seconds = CLAMP(seconds, 1, FAMILY_TTL_FOREVER);
    gint64 written = cell->timestamp;
    gint64 most = FAMILY_TTL_FOREVER;
    for (int asked = 0; probe->least < seconds && !probe->is_exact && !probe->has_no_answer;
         asked++) {
        /* The first question is enough where there is no TTL. The second asks for more than is
         * needed, so that somewhat older rows need none. */
        gint64 age = asked ? MIN(2 * seconds, (probe->least + most + 1) / 2) : most;
        gint64 seen;
        if (asked == MOST_QUESTIONS || written < 0 || written >= AS_STORED - age * 1000) {
            probe->has_no_answer = TRUE;
        } else if (probe->least < most) {
            gint64 time = written + age * 1000;
            if (!read_at(probe, key, cell, time, &seen, error))
                return FALSE;
            written = MAX(written, seen);
            if (seen < 0)
                most = age - 1;
            else
                probe->least = (gint32)MAX(probe->least, (time - written + 999) / 1000);
        } else {
            /* A delete looks like the end of the TTL, so the cell must still be there unchanged. */
            if (!read_at(probe, key, cell, AS_STORED, &seen, error))
                return FALSE;
            probe->is_exact = seen == written && probe->least > 0;
            written = seen;
            most = FAMILY_TTL_FOREVER;
        }
    }
    return TRUE;
}
