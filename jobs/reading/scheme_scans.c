#include "jobs/reading/scheme_scans.h"

#include "base/error.h"
#include "keys/language/cell_name.h"

/* One scheme's share of the work. */
typedef struct {
    const Scheme *scheme;
    const Plan *plan;
    Cursor *cursor;
    RowRecords *records;
    const RowRecord *head; /* NULL at the end */
    gboolean taken;        /* the head has been handed out, or is not yet read */
    const Row *waiting;    /* it was read from the cursor, but not yet started */
} Part;

struct SchemeScans {
    gboolean merges; /* the points of one hour are put in time order */
    GStringChunk *filters;
    GStringChunk *scratch;
    guint count;
    LiveRows *live;
    Part parts[];
};

/* `usual` has all but the bounds. */
static Cursor *open_cursor(const Context *context, const Plan *plan, const Scan *usual,
                           gboolean any_order, const Reader *reader)
{
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    for (guint i = 0; i < plan->scans->len; i++) {
        const PlanScan *planned = &g_array_index(plan->scans, PlanScan, i);
        CursorScan scan = {*usual, .order_offset = any_order ? 0 : planned->order_offset};
        scan.scan.start = planned->start;
        scan.scan.stop = planned->stop;
        if (any_order && context->regions)
            cursor_add_by_region(scans, &scan, context->regions);
        else
            g_array_append_val(scans, scan);
    }
    return cursor_new(context->source, scans, &reader->options, context->cancellable);
}

/* The filter language cannot choose a character set, so the server reads a key as UTF-8. ASCII
 * bytes stay as they are. A run of other bytes becomes one or more characters that are not ASCII.
 */
static void append_pattern(GString *out, Bytes pair)
{
    for (gsize i = 0; i < pair.length; i++) {
        guint8 byte = (guint8)pair.data[i];
        if (byte < 0x80)
            g_string_append_printf(out, "\\x%02X", byte);
        else if (i == 0 || (guint8)pair.data[i - 1] < 0x80)
            g_string_append(out, "[^\\x00-\\x7F]+");
    }
}

/* A filter that lets the region servers drop rows that lack the query's tags. It may pass some of
 * those too. Empty if the query has no tags. It lives in `arena`. */
static Bytes tag_filter_for(const Scheme *scheme, const Record *query, GStringChunk *arena)
{
    const Value *asked = record_get(query, scheme->series.tags_field);
    if (!asked || asked->compared != VALUE_BY_TAGS)
        return BYTES_NONE;
    g_autoptr(GString) filter = g_string_new("RowFilter(=,'regexstring:(?s)^");
    gsize width = (gsize)asked->low;
    for (Bytes rest = asked->first; rest.length; rest = bytes_skip(rest, width)) {
        append_pattern(g_string_append(filter, "(?=.*"), bytes_head(rest, width));
        g_string_append_c(filter, ')');
    }
    return bytes_copy(arena, bytes_of_string(g_string_append(filter, "')")));
}

static Scan scan_for(const Context *context, const Scheme *scheme, const Record *query,
                     SchemeScansOptions options, GStringChunk *arena)
{
    /* The names of a wide row's cells are needed as much as its key is. */
    Scan scan = {.table = context->table,
                 .keys_only = options.keys_only && !options.for_sizes && !cell_name_fields(scheme),
                 .lengths_only = options.keys_only && options.for_sizes};
    if (row_records_take_parts(scheme, (RowRecordsOptions){.without_values = scan.lengths_only}))
        scan.batch = SCAN_PART_CELLS;
    Bytes by_tags = tag_filter_for(scheme, query, arena);
    /* A filter that was made for one scheme could drop the rows of another. */
    if (by_tags.length && source_can(context->source, SOURCE_RUNS_FILTERS))
        scan.filter = by_tags;
    else if (options.filter && !context->scheme->next)
        scan.filter = bytes_of(options.filter);
    else if (source_can(context->source, SOURCE_RUNS_FILTERS))
        scan.filter = cell_name_filter(scheme, query, arena);
    return scan;
}

SchemeScans *scheme_scans_new(const Context *context, const Record *query, const GPtrArray *plans,
                              SchemeScansOptions options, const Reader *reader)
{
    SchemeScans *scans = g_malloc(sizeof *scans + plans->len * sizeof(Part));
    *scans = (SchemeScans){!options.any_order, g_string_chunk_new(256), g_string_chunk_new(1024),
                           plans->len, context_live_rows(context)};
    Part *part = scans->parts;
    for (const Scheme *scheme = context->scheme; scheme; scheme = scheme->next, part++) {
        const Plan *plan = plans->pdata[part - scans->parts];
        Scan scan = scan_for(context, scheme, query, options, scans->filters);
        if (options.cells)
            chosen_cells_apply(options.cells, &scan);
        live_rows_narrow(scans->live, &scan);
        RowRecordsOptions record_options = {plan->order == PLAN_NEWEST_FIRST,
                                            scan.keys_only || scan.lengths_only, options.for_sizes,
                                            options.report};
        *part = (Part){.scheme = scheme,
                       .plan = plan,
                       .cursor = open_cursor(context, plan, &scan, options.any_order, reader),
                       .records = row_records_new(scheme, query, record_options),
                       .taken = TRUE};
    }
    return scans;
}

void scheme_scans_free(SchemeScans *scans)
{
    for (guint i = 0; i < scans->count; i++) {
        cursor_free(scans->parts[i].cursor);
        row_records_free(scans->parts[i].records);
    }
    g_string_chunk_free(scans->filters);
    g_string_chunk_free(scans->scratch);
    live_rows_free(scans->live);
    g_free(scans);
}

const LiveRows *scheme_scans_live_rows(const SchemeScans *scans)
{
    return scans->live;
}

static gboolean covers(const Plan *plan, Bytes key)
{
    for (guint i = 0; i < plan->scans->len; i++) {
        const PlanScan *scan = &g_array_index(plan->scans, PlanScan, i);
        if (bytes_compare(scan->start, key) <= 0 && bytes_before_stop(key, scan->stop))
            return TRUE;
    }
    return FALSE;
}

/* A row belongs to the first scheme that explains its key. If none does, it belongs to the first
 * whose scans reach it, of those that can read it if there are any. */
static const Part *owner_of(const SchemeScans *scans, Bytes key)
{
    g_string_chunk_clear(scans->scratch);
    const Part *reads = NULL;
    const Part *reaches = NULL;
    for (const Part *part = scans->parts; part < scans->parts + scans->count; part++) {
        Decoded decoded;
        gboolean laid_out = decode_key(part->scheme, key, scans->scratch, &decoded);
        if (laid_out && decoded.check != SALT_WRONG)
            return part;
        if (!covers(part->plan, key))
            continue;
        if (!reaches)
            reaches = part;
        if (!reads && laid_out)
            reads = part;
    }
    return reads ? reads : reaches;
}

static const Row *take_row(const SchemeScans *scans, Part *part, GError **error)
{
    const Row *row = part->waiting ? g_steal_pointer(&part->waiting)
                                   : live_rows_next(scans->live, part->cursor, error);
    while (row && scans->count > 1 && owner_of(scans, row->key) != part)
        row = live_rows_next(scans->live, part->cursor, error);
    return row;
}

static gboolean advance(const SchemeScans *scans, Part *part, GError **error)
{
    GError *failure = NULL;
    const Row *row = NULL;
    part->taken = FALSE;
    while (!failure && !(part->head = row_records_next(part->records)) &&
           (row = take_row(scans, part, &failure))) {
        row_records_start(part->records, row);
        if (!scans->merges || !row_records_can_merge(part->records))
            continue;
        do
            row = take_row(scans, part, &failure);
        while (row && row_records_merge(part->records, row));
        part->waiting = row;
    }
    return call_succeeded(&failure, error);
}

gboolean scheme_scans_add_row(SchemeScans *scans, const Row *row, GError **error)
{
    GError *failure = NULL;
    const Part *owner = scans->count > 1 ? owner_of(scans, row->key) : scans->parts;
    if (owner) {
        Part *part = &scans->parts[owner - scans->parts];
        part->waiting = live_rows_take(scans->live, row, &failure);
        part->taken = TRUE;
    }
    return call_succeeded(&failure, error);
}

static gboolean comes_before(PlanOrder order, const RowRecord *a, const RowRecord *b)
{
    const Value *first = record_get(&a->decoded.record, a->scheme->time_field);
    const Value *second = record_get(&b->decoded.record, b->scheme->time_field);
    if (order == PLAN_KEY_ORDER || !first || !second || first->low == second->low)
        return bytes_compare(a->row.key, b->row.key) < 0;
    return (first->low < second->low) == (order == PLAN_OLDEST_FIRST);
}

const RowRecord *scheme_scans_next(SchemeScans *scans, GError **error)
{
    Part *next = NULL;
    for (Part *part = scans->parts; part < scans->parts + scans->count; part++) {
        if (part->taken && !advance(scans, part, error))
            return NULL;
        if (part->head &&
            (!next || comes_before(scans->parts->plan->order, part->head, next->head)))
            next = part;
    }
    if (!next)
        return NULL;
    next->taken = TRUE;
    return next->head;
}
