#include "jobs/reading/indexed.h"

#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "jobs/reading/keyed_rows.h"
#include "jobs/reading/options.h"
#include "jobs/writing/writing.h"
#include "keys/language/index.h"
#include "keys/language/row_records.h"

enum {
    SORTED_ENTRIES = 100000,
    GET_ROWS = 500,
};

typedef struct {
    Bytes key;
    Bytes value;
    gint64 time;
} Entry;

typedef enum {
    FAULT_GONE,
    FAULT_CHANGED,
    FAULT_FOREIGN,
    FAULT_UNHELD,
    FAULT_COUNT
} Fault;

struct Indexed {
    const Context *context;
    const Record *query;
    const Reader *reader;
    ChosenCells chosen; /* borrows from the caller's */
    Index index;
    char *table;
    Record key_query; /* what a main key must agree with */

    GStringChunk *arena;
    Cursor *cursor;
    gboolean ended;
    gboolean in_parts;

    GArray *entries; /* a part of the index row */
    GStringChunk *entry_arena;
    guint next_entry;
    guint fetched_until; /* the entries before this have had their rows read */
    Page *rows;
    guint next_row;
    GStringChunk *scratch;
    RowRecords *records;  /* of the last row that was read */
    const Scheme *scheme; /* of that row */
    Row bare;             /* the current match, under --index-only */

    guint64 faults[FAULT_COUNT];
    char *examples[FAULT_COUNT];
};

/* A declared index before one that only exists. The caller frees the table's name. */
static char *find_index(const Context *context, const Record *query, Index *index, GError **error)
{
    const Scheme *scheme = context->scheme;
    const char *candidate = NULL;
    for (int turn = 0; turn < 2 * scheme->field_count; turn++) {
        int field = turn % scheme->field_count;
        const Value *value = record_get(query, field);
        if (!value || !value_is_exact(value) || scheme->fields[field].type == FIELD_TIME ||
            (turn < scheme->field_count && !index_declared(scheme, field)))
            continue;
        *index = index_on(scheme, field);
        g_autofree char *table = index_table(scheme, index, context->table);
        GError *failure = NULL;
        if (writing_exists(context, table, &failure))
            return g_steal_pointer(&table);
        if (!call_succeeded(&failure, error))
            return NULL;
        candidate = scheme->fields[field].name;
    }
    if (candidate)
        user_fail(error, "%s has no index on %s; `index %s --full-scan --write` builds one",
                  context->table, candidate, candidate);
    else
        user_fail(error, "--index needs one exact value in the query, as FIELD=VALUE");
    return NULL;
}

gboolean indexed_exists(const Context *context, const Record *query)
{
    g_autofree char *table = find_index(context, query, &(Index){0}, NULL);
    return table != NULL;
}

Indexed *indexed_open(const Context *context, const Record *query, const ChosenCells *chosen,
                      const Reader *reader, GError **error)
{
    Index index;
    char *table = find_index(context, query, &index, error);
    if (!table)
        return NULL;
    const Scheme *scheme = context->scheme;
    Indexed *indexed = g_new(Indexed, 1);
    *indexed = (Indexed){.context = context,
                         .query = query,
                         .reader = reader,
                         .chosen = *chosen,
                         .index = index,
                         .table = table,
                         .key_query = *query,

                         .arena = g_string_chunk_new(64),
                         .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
                         .entry_arena = g_string_chunk_new(8192),
                         .scratch = g_string_chunk_new(256)};
    indexed->key_query.known &= scheme->key->fields;
    Scan scan = {.table = table,
                 .start =
                     index_key(scheme, &index, record_get(query, index.field), indexed->arena)};
    indexed->cursor = cursor_for_row(context->source, &scan, indexed->arena, &reader->options,
                                     context->cancellable);
    return indexed;
}

void indexed_free(Indexed *indexed)
{
    cursor_free(indexed->cursor);
    g_clear_pointer(&indexed->records, row_records_free);
    g_clear_pointer(&indexed->rows, page_free);
    for (Fault fault = 0; fault < FAULT_COUNT; fault++)
        g_free(indexed->examples[fault]);
    g_string_chunk_free(indexed->scratch);
    g_string_chunk_free(indexed->entry_arena);
    g_string_chunk_free(indexed->arena);
    g_array_unref(indexed->entries);
    g_free(indexed->table);
    g_free(indexed);
}

static void note(Indexed *indexed, Fault fault, Bytes key)
{
    /* The row may only be left out by the filter, or be seen as it was in the past. */
    if ((fault == FAULT_GONE || fault == FAULT_CHANGED) && chosen_cells_drop_rows(&indexed->chosen))
        return;
    if (indexed->faults[fault]++ == 0)
        indexed->examples[fault] = escape(bytes_head(key, 120), ESCAPE_KEY);
}

static void add_entry(Indexed *indexed, const Cell *cell)
{
    const Scheme *scheme = indexed->context->scheme;
    Bytes family = cell_family(cell);
    Row row = {.key = bytes_skip(cell->column, family.length + 1)};
    Decoded decoded;
    g_string_chunk_clear(indexed->scratch);
    RowVerdict verdict = decode_row(fit_scheme_for_key(scheme, row.key, indexed->scratch), &row,
                                    &indexed->key_query, indexed->scratch, &decoded);
    const Value *time = record_get(&decoded.record, scheme->time_field);
    if (verdict == ROW_UNREADABLE)
        note(indexed, FAULT_FOREIGN, row.key);
    else if (verdict == ROW_MATCHES)
        g_array_append_vals(indexed->entries,
                            &(Entry){bytes_copy(indexed->entry_arena, row.key),
                                     bytes_copy(indexed->entry_arena, cell->value),
                                     time ? time->low : 0},
                            1);
}

static int compare_entries(gconstpointer a, gconstpointer b)
{
    gint64 first = ((const Entry *)a)->time;
    gint64 second = ((const Entry *)b)->time;
    return (first > second) - (first < second);
}

static gboolean read_part(Indexed *indexed, GError **error)
{
    GError *failure = NULL;
    indexed->in_parts |= indexed->entries->len > 0;
    indexed->next_entry = indexed->fetched_until = 0;
    g_array_set_size(indexed->entries, 0);
    g_string_chunk_clear(indexed->entry_arena);
    while (indexed->entries->len < SORTED_ENTRIES && !indexed->ended) {
        const Row *part = cursor_next(indexed->cursor, &failure);
        indexed->ended = !part || !part->continues;
        for (guint i = 0; part && i < part->cell_count; i++)
            add_entry(indexed, &part->cells[i]);
    }
    g_array_sort(indexed->entries, compare_entries);
    return call_succeeded(&failure, error);
}

/* As source_get, for the chosen cells. */
static Page *get_chosen(Indexed *indexed, const Page *keys, GError **error)
{
    indexed->chosen.versions = MAX(indexed->chosen.versions, 1);
    return keyed_rows_get(indexed->reader, &indexed->chosen, keys, error);
}

static gboolean read_rows(Indexed *indexed, GError **error)
{
    const Context *context = indexed->context;
    g_autoptr(Page) keys = page_new();
    guint most = throttle_portion(context->source->throttle, GET_ROWS);
    for (; indexed->fetched_until < indexed->entries->len && keys->rows->len < most;
         indexed->fetched_until++)
        page_add_row(keys, g_array_index(indexed->entries, Entry, indexed->fetched_until).key);
    g_clear_pointer(&indexed->rows, page_free);
    if (chosen_cells_drop_rows(&indexed->chosen) || indexed->chosen.versions > 1)
        indexed->rows = get_chosen(indexed, keys, error);
    else
        indexed->rows =
            source_get(context->source, context->table, keys, context->cancellable, error);
    indexed->next_row = 0;
    return indexed->rows != NULL;
}

static const RowRecord *next_match(RowRecords *records)
{
    const RowRecord *record = NULL;
    do
        record = records ? row_records_next(records) : NULL;
    while (record && record->verdict != ROW_MATCHES);
    return record;
}

static const Row *next_in_row(const Indexed *indexed, Decoded *decoded)
{
    const RowRecord *record = next_match(indexed->records);
    if (!record)
        return NULL;
    *decoded = record->decoded;
    return &record->row;
}

static const Row *read_from_row(Indexed *indexed, const Entry *entry, Decoded *decoded)
{
    const Scheme *scheme =
        fit_scheme_for_key(indexed->context->scheme, entry->key, indexed->scratch);
    const Row *row = indexed->next_row < indexed->rows->rows->len
                         ? page_row(indexed->rows, indexed->next_row)
                         : NULL;
    if (!row || !bytes_equal(row->key, entry->key)) {
        note(indexed, FAULT_GONE, entry->key);
        return NULL;
    }
    indexed->next_row++;
    indexed->scheme = scheme;
    g_clear_pointer(&indexed->records, row_records_free);
    indexed->records = row_records_new(scheme, indexed->query, (RowRecordsOptions){0});
    row_records_start(indexed->records, row);
    const Row *match = next_in_row(indexed, decoded);
    if (match)
        return match;

    Record indexed_alone = *indexed->query;
    indexed_alone.known = 1U << indexed->index.field;
    g_autoptr(RowRecords) others = row_records_new(scheme, &indexed_alone, (RowRecordsOptions){0});
    row_records_start(others, row);
    if (!next_match(others))
        note(indexed, FAULT_CHANGED, entry->key);
    return NULL;
}

static const Row *read_from_entry(Indexed *indexed, const Entry *entry, Decoded *decoded)
{
    const Scheme *scheme =
        fit_scheme_for_key(indexed->context->scheme, entry->key, indexed->scratch);
    const Record *query = indexed->query;
    decode_key(scheme, entry->key, indexed->scratch, decoded);
    index_read_value(scheme, entry->value, &decoded->record, indexed->scratch);
    record_set(&decoded->record, indexed->index.field, query->values[indexed->index.field]);
    indexed->bare.key = entry->key;
    if (query->known & ~decoded->record.known)
        note(indexed, FAULT_UNHELD, entry->key);
    else if (decode_agrees(scheme, &decoded->record, query))
        return &indexed->bare;
    return NULL;
}

const Row *indexed_next(Indexed *indexed, Decoded *decoded, GError **error)
{
    gboolean alone = OPTIONS_OF(indexed->context->request, ReadOptions)->index_only;
    const Row *row = next_in_row(indexed, decoded);
    while (!row) {
        while (indexed->next_entry == indexed->entries->len)
            if (indexed->ended || !read_part(indexed, error))
                return NULL;
        if (!alone && indexed->next_entry == indexed->fetched_until && !read_rows(indexed, error))
            return NULL;
        const Entry *entry = &g_array_index(indexed->entries, Entry, indexed->next_entry++);
        g_string_chunk_clear(indexed->scratch);
        row = alone ? read_from_entry(indexed, entry, decoded)
                    : read_from_row(indexed, entry, decoded);
    }
    return row;
}

const Scheme *indexed_scheme(const Indexed *indexed)
{
    return indexed->scheme;
}

void indexed_report(const Indexed *indexed, Sink *sink)
{
    static const struct {
        FindingLevel level;
        const char *check;
        const char *text;
    } kinds[FAULT_COUNT] = {
        [FAULT_GONE] = {FINDING_WARN, "dangling-entries", "whose main row is gone"},
        [FAULT_CHANGED] = {FINDING_WARN, "stale-entries", "whose main row now has another value"},
        [FAULT_FOREIGN] = {FINDING_REJECTED, "foreign-entries",
                           "whose qualifier is not a key of the scheme"},
        [FAULT_UNHELD] = {FINDING_REJECTED, "unheld-fields",
                          "without a field that the query tests; use --index"},
    };
    for (Fault fault = 0; fault < FAULT_COUNT; fault++)
        if (indexed->faults[fault])
            sink_finding(sink, kinds[fault].level, kinds[fault].check,
                         "%s has %s %s %s, such as '%s'", indexed->table,
                         format_count((double)indexed->faults[fault]).text,
                         plural((double)indexed->faults[fault], "entry", "entries"),
                         kinds[fault].text, indexed->examples[fault]);
    if (indexed->in_parts)
        sink_finding(
            sink, FINDING_NOTE, "order",
            "there were too many entries to sort, so the rows are sorted by time in groups of %s",
            format_count(SORTED_ENTRIES).text);
    if (!index_declared(indexed->context->scheme, indexed->index.field))
        sink_finding(sink, FINDING_NOTE, "undeclared-index",
                     "the scheme does not declare %s, so it may lack rows that were written since "
                     "it was built",
                     indexed->table);
}
