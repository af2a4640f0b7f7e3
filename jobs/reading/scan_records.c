#include "jobs/reading/scan_records.h"

#include "keys/detect/fit.h"

struct ScanRecords {
    const Scheme *schemes;
    GHashTable *readers; /* Scheme -> RowRecords */
    RowRecords *current;
    gboolean takes_parts;
    gboolean lacks_cells;
    RowRecord own; /* the current record, if it is not one that `current` gave */
    GStringChunk *arena;
};

ScanRecords *scan_records_new(const Scheme *schemes, RowRecordsOptions options,
                              gboolean lacks_cells)
{
    static const Record anything;
    ScanRecords *records = g_new0(ScanRecords, 1);
    records->schemes = schemes;
    records->readers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)row_records_free);
    records->takes_parts = TRUE;
    records->lacks_cells = lacks_cells;
    records->arena = g_string_chunk_new(256);
    for (const Scheme *scheme = schemes; scheme; scheme = scheme->next) {
        g_hash_table_insert(records->readers, (gpointer)scheme,
                            row_records_new(scheme, &anything, options));
        records->takes_parts &= row_records_take_parts(scheme, options);
    }
    return records;
}

void scan_records_free(ScanRecords *records)
{
    g_hash_table_unref(records->readers);
    g_string_chunk_free(records->arena);
    g_free(records);
}

gboolean scan_records_take_parts(const ScanRecords *records)
{
    return records->takes_parts;
}

void record_keep_to_cells(Record *record, const Scheme *scheme, const Row *row)
{
    guint32 absent = 0;
    guint32 present = scheme->key->fields;
    for (guint i = 0; i < scheme->columns->len; i++) {
        const Column *column = &g_array_index(scheme->columns, Column, i);
        if (expr_is_constant(column->name) && !row_cell(row, column->name->domain.first))
            absent |= column->value->fields;
        else
            present |= column->name->fields | column->value->fields;
    }
    record->known &= ~absent | present;
}

const RowRecord *scan_records_next(ScanRecords *records)
{
    const RowRecord *next = row_records_next(records->current);
    if (!next || !records->lacks_cells)
        return next;
    records->own = *next;
    record_keep_to_cells(&records->own.decoded.record, next->scheme, &next->row);
    return &records->own;
}

const RowRecord *scan_records_first(ScanRecords *records, const Row *row)
{
    g_string_chunk_clear(records->arena);
    const Scheme *scheme = fit_scheme_for_key(records->schemes, row->key, records->arena);
    records->current = g_hash_table_lookup(records->readers, scheme);
    row_records_start(records->current, row);
    const RowRecord *first = scan_records_next(records);
    if (first)
        return first;
    records->own = (RowRecord){scheme, *row, .verdict = ROW_UNREADABLE};
    decode_key(scheme, row->key, records->arena, &records->own.decoded);
    return &records->own;
}
