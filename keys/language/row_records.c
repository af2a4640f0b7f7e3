#include "keys/language/row_records.h"

#include "keys/language/cell_name.h"

/* A cell of a wide row that the query may want. */
typedef struct {
    Span time;      /* kept, since it takes a search to find */
    Bytes identity; /* the other fields of its name */
    guint cell;
    const Column *column;
} Entry;

struct RowRecords {
    const Scheme *scheme;
    const Record *query;
    RowRecordsOptions options;
    Record key_query; /* what the key alone can be tested against */

    PointRecords *points; /* NULL unless the cells hold points, and their values were read */

    const Row *row; /* NULL when its last record has been given */
    gboolean is_wide;
    Decoded key;
    guint32 cell_fields; /* those that tell a row's records apart */
    GArray *entries;
    guint next_entry;
    GArray *shared;     /* of Cell */
    GArray *undeclared; /* of Cell: they go with the row's first record */
    gboolean gave_one;

    GArray *cells; /* of the current record */
    RowRecord current;
    GStringChunk *arena;   /* for the row */
    GStringChunk *scratch; /* for one cell or one record */
};

static const Column *column_at(const Scheme *scheme, guint index)
{
    return &g_array_index(scheme->columns, Column, index);
}

/* Whether a row's records are in the order of its cells, so that the row can be read in parts. */
static gboolean records_follow_cells(const Scheme *scheme)
{
    if (scheme->columns->len != 1 || !cell_name_fields(scheme))
        return FALSE;
    const Expr *name = column_at(scheme, 0)->name;
    return !(name->fields & scheme_time_bit(scheme)) ||
           name->shape.min_length == name->shape.max_length;
}

gboolean row_records_take_parts(const Scheme *scheme, RowRecordsOptions options)
{
    if (scheme->series.family)
        return options.without_values;
    return records_follow_cells(scheme) || (options.without_values && !cell_name_fields(scheme));
}

RowRecords *row_records_new(const Scheme *scheme, const Record *query, RowRecordsOptions options)
{
    RowRecords *records = g_new(RowRecords, 1);
    *records = (RowRecords){.scheme = scheme,
                            .query = query,
                            .options = options,
                            .key_query = *query,
                            .cell_fields = scheme->series.family ? 0 : cell_name_fields(scheme),
                            .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
                            .shared = g_array_new(FALSE, FALSE, sizeof(Cell)),
                            .undeclared = g_array_new(FALSE, FALSE, sizeof(Cell)),
                            .cells = g_array_new(FALSE, FALSE, sizeof(Cell)),
                            .arena = g_string_chunk_new(1024),
                            .scratch = g_string_chunk_new(1024)};
    records->current.scheme = scheme;
    records->key_query.known &= scheme->key->fields;
    if (scheme->series.family && !options.without_values)
        records->points = point_records_new(
            scheme, query, (PointRecordsOptions){options.each_cell_once, options.report});
    return records;
}

void row_records_free(RowRecords *records)
{
    g_clear_pointer(&records->points, point_records_free);
    g_array_unref(records->entries);
    g_array_unref(records->shared);
    g_array_unref(records->undeclared);
    g_array_unref(records->cells);
    g_string_chunk_free(records->arena);
    g_string_chunk_free(records->scratch);
    g_free(records);
}

/* Cells with equal identities and times are one record. A field that cannot be read from the name
 * leaves only the name itself to compare. */
static void add_entry(RowRecords *records, guint cell, const Column *column, const Record *record)
{
    const Scheme *scheme = records->scheme;
    const Value *time = record_get(record, scheme->time_field);
    Entry entry = {.time = time ? (Span){time->low, time->high} : (Span){1, 0},
                   .cell = cell,
                   .column = column};
    guint32 others = column->name->fields & records->cell_fields & ~scheme_time_bit(scheme);
    if (column->name->fields & records->cell_fields & ~record->known) {
        entry.identity = records->row->cells[cell].column;
    } else if (others) {
        g_autoptr(GString) identity = g_string_new(NULL);
        for (int field = 0; field < scheme->field_count; field++)
            if (others & 1U << field)
                value_append(g_string_append_c(identity, (char)('A' + field)),
                             &record->values[field]);
        entry.identity = bytes_copy(records->arena, bytes_of_string(identity));
    }
    g_array_append_val(records->entries, entry);
}

/* Puts a cell among the shared ones, the entries or the undeclared ones. */
static void classify_cell(RowRecords *records, guint index)
{
    const Scheme *scheme = records->scheme;
    const Cell *cell = &records->row->cells[index];
    /* A column with a fixed name goes first, since a name with a text field would match it too. */
    guint count = scheme->columns->len;
    for (guint turn = 0; turn < 2 * count; turn++) {
        const Column *column = column_at(scheme, turn < count ? turn : turn - count);
        gboolean is_shared = !(column->name->fields & records->cell_fields);
        if (is_shared != (turn < count))
            continue;
        Record record = records->key.record;
        g_string_chunk_clear(records->scratch);
        RowVerdict verdict =
            cell_name_read(scheme, column, cell->column, records->query, records->scratch, &record);
        if (verdict == ROW_UNREADABLE)
            continue;
        records->is_wide |= !is_shared;
        if (is_shared)
            g_array_append_vals(records->shared, cell, 1);
        else if (verdict == ROW_MATCHES)
            add_entry(records, index, column, &record);
        return;
    }
    g_array_append_vals(records->undeclared, cell, 1);
}

static int compare_entries(gconstpointer first, gconstpointer second, gpointer data)
{
    const Entry *a = first;
    const Entry *b = second;
    const RowRecordsOptions *options = data;
    if (a->time.first != b->time.first)
        return (a->time.first < b->time.first) != options->newest_first ? -1 : 1;
    return bytes_compare(a->identity, b->identity);
}

gboolean row_records_can_merge(const RowRecords *records)
{
    return records->points && !records->row;
}

gboolean row_records_merge(RowRecords *records, const Row *row)
{
    g_string_chunk_clear(records->arena);
    RowVerdict verdict = decode_row(records->scheme, &(Row){.key = row->key}, &records->key_query,
                                    records->arena, &records->key);
    return verdict == ROW_DIFFERS ||
           (verdict == ROW_MATCHES &&
            record_get(&records->key.record, records->scheme->time_field) &&
            point_records_add(records->points, row, &records->key));
}

void row_records_start(RowRecords *records, const Row *row)
{
    records->row = row;
    records->is_wide = FALSE;
    records->gave_one &= row->continued;
    g_string_chunk_clear(records->arena);
    if (records->points) {
        point_records_clear(records->points);
        records->row = row_records_merge(records, row) ? NULL : row;
    }
    if (!records->cell_fields || !records->row)
        return;
    RowVerdict verdict = decode_row(records->scheme, &(Row){.key = row->key}, &records->key_query,
                                    records->arena, &records->key);
    if (verdict != ROW_MATCHES) {
        records->row = verdict == ROW_DIFFERS || row->continued ? NULL : row;
        return;
    }
    records->next_entry = 0;
    records->is_wide = row->continued || row->continues;
    g_array_set_size(records->entries, 0);
    g_array_set_size(records->shared, 0);
    g_array_set_size(records->undeclared, 0);
    for (guint i = 0; i < row->cell_count; i++)
        classify_cell(records, i);
    if (!records_follow_cells(records->scheme))
        g_array_sort_with_data(records->entries, compare_entries, &records->options);
}

static void read_entry(RowRecords *records, const Entry *entry, Record *record)
{
    const Cell *cell = &records->row->cells[entry->cell];
    const Scheme *scheme = records->scheme;
    if (entry->time.first <= entry->time.last)
        record_set(record, scheme->time_field, value_range(entry->time.first, entry->time.last));
    if (entry->identity.length)
        cell_name_read(scheme, entry->column, cell->column, records->query, records->scratch,
                       record);
    if (!records->options.without_values && !row_cell_is_older(records->row, entry->cell) &&
        !decode_cell(scheme, entry->column, cell->column, &cell->value, records->scratch, record) &&
        cell->value.length == 0)
        record->nulls |= entry->column->value->fields & ~record->known;
    g_array_append_vals(records->cells, cell, 1);
}

static void read_wide_record(RowRecords *records)
{
    RowRecord *current = &records->current;
    Record *record = &current->decoded.record;
    const Entry *first = &g_array_index(records->entries, Entry, records->next_entry);
    g_string_chunk_clear(records->scratch);
    g_array_set_size(records->cells, 0);
    current->decoded = records->key;
    do {
        read_entry(records, &g_array_index(records->entries, Entry, records->next_entry++), record);
    } while (records->next_entry < records->entries->len &&
             compare_entries(first, &g_array_index(records->entries, Entry, records->next_entry),
                             &records->options) == 0);

    if (!records->options.without_values)
        decode_cells(records->scheme,
                     &(Row){.cells = (const Cell *)records->shared->data,
                            .cell_count = records->shared->len},
                     records->cell_fields, records->scratch, record);
    if (!records->options.each_cell_once || !records->gave_one)
        g_array_append_vals(records->cells, records->shared->data, records->shared->len);
    g_array_append_vals(records->cells, records->undeclared->data, records->undeclared->len);
    g_array_sort(records->cells, bytes_compare_at);
    current->row = (Row){.key = records->row->key,
                         .cells = (const Cell *)records->cells->data,
                         .cell_count = records->cells->len};
    /* What a name holds but does not give back has been tested already. */
    Record query = *records->query;
    query.known &= record->known | ~first->column->name->fields;
    current->verdict = decode_verdict(records->scheme, record, &query);
}

static const RowRecord *next_point(RowRecords *records)
{
    RowRecord *current = &records->current;
    if (!point_records_next(records->points, &current->row, &current->same_row, &current->decoded))
        return NULL;
    current->verdict = ROW_MATCHES;
    return current;
}

const RowRecord *row_records_next(RowRecords *records)
{
    RowRecord *current = &records->current;
    const Row *row = records->row;
    if (!row)
        return records->points ? next_point(records) : NULL;
    current->verdict = ROW_DIFFERS;
    if (records->is_wide) {
        while (current->verdict == ROW_DIFFERS && records->next_entry < records->entries->len)
            read_wide_record(records);
        if (current->verdict == ROW_DIFFERS)
            records->row = NULL;
    } else {
        records->row = NULL;
        current->row = *row;
        current->verdict = decode_row(
            records->scheme, records->options.without_values ? &(Row){.key = row->key} : row,
            records->query, records->arena, &current->decoded);
    }
    if (current->verdict == ROW_DIFFERS)
        return NULL;
    current->same_row = records->gave_one;
    records->gave_one = TRUE;
    g_array_set_size(records->undeclared, 0);
    return current;
}
