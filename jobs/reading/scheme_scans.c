#include "jobs/reading/scheme_scans.h"

#include "base/error.h"
#include "keys/language/cell_name.h"
#include "keys/language/row_filter.h"
#include "keys/query/column_filter.h"

/* One scheme's share of the work. */
typedef struct {
    const Scheme *scheme;
    const Plan *plan;
    Cursor *cursor; /* NULL if the parts share one */
    RowRecords *records;
    const RowRecord *head; /* NULL at the end */
    gboolean taken;        /* the head has been handed out, or is not yet read */
    const Row *waiting;    /* it was read from the cursor, but not yet started */
} Part;

struct SchemeScans {
    const Context *context;
    const Query *query;
    SchemeScansOptions options;
    Cursor *shared; /* reads for all the parts, where their scans would read the same rows */
    GStringChunk *arena;
    GStringChunk *scratch;
    guint count;
    LiveRows *live;
    Part parts[];
};

/* `usual` has all but the bounds, which are in an array of PlanScan. */
static Cursor *open_cursor(const SchemeScans *all, const GArray *bounds, const Scan *usual,
                           const Reader *reader)
{
    const Context *context = all->context;
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    for (guint i = 0; i < bounds->len; i++) {
        const PlanScan *planned = &g_array_index(bounds, PlanScan, i);
        CursorScan scan = {*usual,
                           .order_offset = all->options.any_order ? 0 : planned->order_offset};
        scan.scan.start = planned->start;
        scan.scan.stop = planned->stop;
        /* Under a filter, one call could otherwise search the whole table for its first rows. */
        if (context->regions && !scan.order_offset &&
            (all->options.any_order || usual->filter.length))
            cursor_add_by_region(scans, &scan, context->regions);
        else
            g_array_append_val(scans, scan);
    }
    return cursor_new(context->source, scans, &reader->options, context->cancellable);
}

/* With no filter of its own yet. */
static Scan scan_for(const SchemeScans *scans, const Scheme *scheme)
{
    const SchemeScansOptions *options = &scans->options;
    /* The names of a wide row's cells are needed as much as its key is. */
    Scan scan = {.table = scans->context->table,
                 .keys_only =
                     options->keys_only && !options->for_sizes && !cell_name_fields(scheme),
                 .lengths_only = options->keys_only && options->for_sizes};
    if (!scans->query->columns->len &&
        row_records_take_parts(scheme, (RowRecordsOptions){.without_values = scan.lengths_only}))
        scan.batch = SCAN_PART_CELLS;
    if (options->cells)
        chosen_cells_apply(options->cells, &scan);
    live_rows_narrow(scans->live, &scan);
    return scan;
}

/* What a scheme's fields ask of a row's cells. It lives in the arena. */
static Bytes cell_filter_for(const SchemeScans *scans, const Scheme *scheme, const Scan *scan)
{
    const Record *query = &scans->query->record;
    g_autoptr(GString) filter = g_string_new(NULL);
    /* It would hide cells that a condition, or the user's filter, must see. */
    if (!scans->query->columns->len && scan->filter_needs.input == FILTER_READS_ONE_CELL)
        bytes_append(filter, cell_name_filter(scheme, query, scans->arena));
    if (!scan->batch && !scans->options.keys_only)
        row_filter_add_cells(scheme, query, filter);
    return bytes_copy(scans->arena, bytes_of_string(filter));
}

/* For a scan that serves the parts from `first` to just before `end`. It lives in the arena. */
static Bytes filter_for(const SchemeScans *scans, const Part *first, const Part *end,
                        const Scan *scan)
{
    /* Joined to another filter, SKIP and WHILE would see more than they do alone. */
    if (!source_can(scans->context->source, SOURCE_RUNS_FILTERS) ||
        scan->filter_needs.input == FILTER_READS_WHOLE_ROW)
        return BYTES_NONE;
    guint bounded = G_MAXUINT;
    Bytes of_cells = cell_filter_for(scans, first->scheme, scan);
    for (const Part *part = first; part < end; part++) {
        bounded = MIN(bounded, part->plan->bounded_segments);
        if (part > first && !bytes_equal(of_cells, cell_filter_for(scans, part->scheme, scan)))
            of_cells = BYTES_NONE;
    }
    g_autoptr(GString) filter = g_string_new(NULL);
    row_filter_add_key(scans->context->scheme, &scans->query->record, bounded, filter);
    bytes_append(g_string_append(filter, filter->len && of_cells.length ? " AND " : ""), of_cells);
    column_filter_add(scans->query->columns, filter);
    return bytes_copy(scans->arena, bytes_of_string(filter));
}

/* Whether each scan of `other` is one of the plan's. */
static gboolean has_scans_of(const Plan *plan, const Plan *other)
{
    guint found = 0;
    for (guint i = 0; i < plan->scans->len && found < other->scans->len; i++) {
        const PlanScan *scan = &g_array_index(plan->scans, PlanScan, i);
        const PlanScan *wanted = &g_array_index(other->scans, PlanScan, found);
        found += bytes_equal(scan->start, wanted->start) && bytes_equal(scan->stop, wanted->stop);
    }
    return found == other->scans->len;
}

/* The scans that serve all the parts at once, as PlanScan; or NULL if that would lose the order of
 * their times. The caller owns the array. */
static GArray *shared_bounds(const SchemeScans *scans)
{
    const Plan *widest = scans->parts->plan;
    const Part *end = scans->parts + scans->count;
    gboolean is_widest = TRUE;
    for (const Part *part = scans->parts; part < end; part++)
        widest = part->plan->scans->len > widest->scans->len ? part->plan : widest;
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(PlanScan));
    for (const Part *part = scans->parts; part < end; part++) {
        is_widest &= has_scans_of(widest, part->plan);
        g_array_append_vals(all, part->plan->scans->data, part->plan->scans->len);
    }
    if (is_widest)
        return g_array_copy(widest->scans);
    if (scans->parts->plan->order != PLAN_KEY_ORDER && !scans->options.any_order)
        return NULL;
    GArray *joined = g_array_new(FALSE, FALSE, sizeof(PlanScan));
    g_array_sort(all, bytes_compare_at);
    for (guint i = 0; i < all->len; i++) {
        const PlanScan *next = &g_array_index(all, PlanScan, i);
        PlanScan *last = i ? &g_array_index(joined, PlanScan, joined->len - 1) : NULL;
        if (!last || !bytes_before_stop(next->start, last->stop))
            g_array_append_vals(joined, &(PlanScan){next->start, .stop = next->stop}, 1);
        else if (last->stop.length && bytes_before_stop(last->stop, next->stop))
            last->stop = next->stop;
    }
    return joined;
}

/* Opens one cursor for the parts from `first` to just before `end`. */
static Cursor *open_parts(const SchemeScans *scans, Part *first, const Part *end,
                          const GArray *bounds, const Reader *reader)
{
    Scan scan = scan_for(scans, first->scheme);
    for (const Part *part = first + 1; part < end; part++) {
        const Scan other = scan_for(scans, part->scheme);
        scan.keys_only &= other.keys_only;
        scan.batch = MIN(scan.batch, other.batch);
    }
    scan.filter = filter_for(scans, first, end, &scan);
    for (Part *part = first; part < end; part++) {
        const RowRecordsOptions options = {part->plan->order == PLAN_NEWEST_FIRST,
                                           scan.keys_only || scan.lengths_only,
                                           scans->options.for_sizes, scans->options.report};
        part->records = row_records_new(part->scheme, &scans->query->record, options);
    }
    return open_cursor(scans, bounds, &scan, reader);
}

SchemeScans *scheme_scans_new(const Context *context, const Query *query, const GPtrArray *plans,
                              SchemeScansOptions options, const Reader *reader)
{
    SchemeScans *scans = g_malloc(sizeof *scans + plans->len * sizeof(Part));
    *scans = (SchemeScans){context,
                           query,
                           options,
                           .arena = g_string_chunk_new(256),
                           .scratch = g_string_chunk_new(1024),
                           .count = plans->len,
                           .live = context_live_rows(context)};
    Part *end = scans->parts + plans->len;
    const Scheme *scheme = context->scheme;
    for (guint i = 0; i < plans->len; i++, scheme = scheme->next)
        scans->parts[i] = (Part){scheme, plans->pdata[i], .taken = TRUE};
    /* The rows of a time series are merged as they are read, so each scheme needs its own. */
    g_autoptr(GArray) shared =
        scans->count > 1 && !context->scheme->series.family ? shared_bounds(scans) : NULL;
    if (shared)
        scans->shared = open_parts(scans, scans->parts, end, shared, reader);
    for (Part *part = scans->parts; !shared && part < end; part++)
        part->cursor = open_parts(scans, part, part + 1, part->plan->scans, reader);
    return scans;
}

void scheme_scans_free(SchemeScans *scans)
{
    for (guint i = 0; i < scans->count; i++) {
        g_clear_pointer(&scans->parts[i].cursor, cursor_free);
        row_records_free(scans->parts[i].records);
    }
    g_clear_pointer(&scans->shared, cursor_free);
    g_string_chunk_free(scans->arena);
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

/* A row that the fields rule out is not counted as untested. */
static gboolean meets_column_conditions(const SchemeScans *scans, const Part *part, const Row *row)
{
    const Query *query = scans->query;
    RowVerdict verdict = column_conditions_test(query->columns, row, NULL);
    if (verdict != ROW_UNREADABLE)
        return verdict == ROW_MATCHES;
    g_string_chunk_clear(scans->scratch);
    return decode_row(part->scheme, row, &query->record, scans->scratch, &(Decoded){0}) !=
               ROW_DIFFERS &&
           column_conditions_keep(query->columns, row, scans->options.untested);
}

static const Row *take_row(const SchemeScans *scans, Part *part, GError **error)
{
    const Row *row = g_steal_pointer(&part->waiting);
    while (!row && part->cursor && (row = live_rows_next(scans->live, part->cursor, error)) &&
           ((scans->count > 1 && owner_of(scans, row->key) != part) ||
            !meets_column_conditions(scans, part, row)))
        row = NULL;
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
        if (scans->options.any_order || !row_records_can_merge(part->records))
            continue;
        do
            row = take_row(scans, part, &failure);
        while (row && row_records_merge(part->records, row));
        part->waiting = row;
    }
    return call_succeeded(&failure, error);
}

/* Makes the row the next one of the part that it belongs to. */
static void hand_out(SchemeScans *scans, const Row *row)
{
    const Part *owner = scans->count > 1 ? owner_of(scans, row->key) : scans->parts;
    if (owner && meets_column_conditions(scans, owner, row)) {
        Part *part = &scans->parts[owner - scans->parts];
        part->waiting = row;
        part->taken = TRUE;
    }
}

gboolean scheme_scans_add_row(SchemeScans *scans, const Row *row, GError **error)
{
    GError *failure = NULL;
    const Row *shown = live_rows_take(scans->live, row, &failure);
    if (shown)
        hand_out(scans, shown);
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

static const RowRecord *next_of_parts(SchemeScans *scans, GError **error)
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

const RowRecord *scheme_scans_next(SchemeScans *scans, GError **error)
{
    const RowRecord *next = next_of_parts(scans, error);
    /* A part with no cursor of its own cannot fail. */
    for (const Row *row;
         !next && scans->shared && (row = live_rows_next(scans->live, scans->shared, error));) {
        hand_out(scans, row);
        next = next_of_parts(scans, error);
    }
    return next;
}
