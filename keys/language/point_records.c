#include "keys/language/point_records.h"

#include <string.h>

#include "keys/values/point_value.h"

/* A range of the array of cells. */
typedef struct {
    guint first, count;
} CellRange;

typedef struct {
    Bytes key;
    Value salt;
    SaltCheck check;
    guint32 known;    /* its fields, whose values are in `key_values` */
    CellRange others; /* the cells without points that go with its first record */
    gboolean gave_one;
} HeldRow;

typedef struct {
    StoredPoint stored;
    guint row, cell;
} Point;

typedef struct {
    Cell cell;
    gboolean given;
} HeldCell;

struct PointRecords {
    const Scheme *scheme;
    const Record *query;
    PointRecordsOptions options;

    gint64 hour;
    GArray *rows;        /* of HeldRow */
    GArray *key_values;  /* of Value: as many for each row as the scheme has fields */
    GArray *point_cells; /* of HeldCell */
    GArray *other_cells; /* of Cell */
    GArray *points;      /* of Point */
    GStringChunk *arena;
    gsize size; /* about how much memory all those take */
    guint next;

    GArray *split; /* of StoredPoint, for one cell */
    GArray *cells; /* of the current record */
    GString *column, *value;
};

PointRecords *point_records_new(const Scheme *scheme, const Record *query,
                                PointRecordsOptions options)
{
    PointRecords *records = g_new(PointRecords, 1);
    *records = (PointRecords){.scheme = scheme,
                              .query = query,
                              .options = options,
                              .rows = g_array_new(FALSE, FALSE, sizeof(HeldRow)),
                              .key_values = g_array_new(FALSE, FALSE, sizeof(Value)),
                              .point_cells = g_array_new(FALSE, FALSE, sizeof(HeldCell)),
                              .other_cells = g_array_new(FALSE, FALSE, sizeof(Cell)),
                              .points = g_array_new(FALSE, FALSE, sizeof(Point)),
                              .arena = g_string_chunk_new(4096),
                              .split = g_array_new(FALSE, FALSE, sizeof(StoredPoint)),
                              .cells = g_array_new(FALSE, FALSE, sizeof(Cell)),
                              .column = g_string_new(NULL),
                              .value = g_string_new(NULL)};
    return records;
}

void point_records_free(PointRecords *records)
{
    g_array_unref(records->rows);
    g_array_unref(records->key_values);
    g_array_unref(records->point_cells);
    g_array_unref(records->other_cells);
    g_array_unref(records->points);
    g_string_chunk_free(records->arena);
    g_array_unref(records->split);
    g_array_unref(records->cells);
    g_string_free(records->column, TRUE);
    g_string_free(records->value, TRUE);
    g_free(records);
}

void point_records_clear(PointRecords *records)
{
    g_array_set_size(records->rows, 0);
    g_array_set_size(records->key_values, 0);
    g_array_set_size(records->point_cells, 0);
    g_array_set_size(records->other_cells, 0);
    g_array_set_size(records->points, 0);
    g_string_chunk_clear(records->arena);
    records->size = records->next = 0;
}

static Bytes keep(PointRecords *records, Bytes bytes)
{
    records->size += bytes.length;
    return bytes.length ? bytes_copy(records->arena, bytes) : BYTES_NONE;
}

static gboolean is_in_period(const PointRecords *records, const StoredPoint *point)
{
    const Value *asked = record_get(records->query, records->scheme->time_field);
    gint64 time = records->hour + point->offset;
    return !asked || (time >= asked->low && time <= asked->high);
}

static void add_cell(PointRecords *records, const Cell *given)
{
    const Cell cell = {keep(records, given->column), keep(records, given->value), given->timestamp,
                       given->kind};
    Bytes qualifier;
    g_array_set_size(records->split, 0);
    PointCellKind kind = scheme_points_qualifier(records->scheme, cell.column, &qualifier)
                             ? point_cell_split(qualifier, cell.value, records->split)
                             : POINT_CELL_UNREADABLE;
    records->size += sizeof(HeldCell) + records->split->len * sizeof(Point);
    if (kind != POINT_CELL_POINTS) {
        if (records->options.report && !records->options.each_cell_once)
            records->options.report->cells[kind]++;
        else
            g_array_append_vals(records->other_cells, &cell, 1);
        return;
    }
    for (guint i = 0; i < records->split->len; i++) {
        const Point point = {g_array_index(records->split, StoredPoint, i), records->rows->len,
                             records->point_cells->len};
        if (is_in_period(records, &point.stored))
            g_array_append_vals(records->points, &point, 1);
    }
    g_array_append_vals(records->point_cells, &(HeldCell){.cell = cell}, 1);
}

gboolean point_records_add(PointRecords *records, const Row *row, const Decoded *key)
{
    const Scheme *scheme = records->scheme;
    gint64 hour = key->record.values[scheme->time_field].low;
    if (records->rows->len && hour != records->hour)
        return FALSE;
    if (records->size > (gsize)POINTS_MAX_MEGABYTES << 20) {
        if (records->options.report)
            records->options.report->split_hour = TRUE;
        return FALSE;
    }
    records->hour = hour;
    for (int field = 0; field < scheme->field_count; field++) {
        Value value = record_get(&key->record, field) ? key->record.values[field] : (Value){0};
        value.first = value.last = keep(records, value.first);
        g_array_append_val(records->key_values, value);
    }
    HeldRow held = {.key = keep(records, row->key),
                    .salt = key->salt,
                    .check = key->check,
                    .known = key->record.known,
                    .others.first = records->other_cells->len};
    held.salt.first = held.salt.last = keep(records, key->salt.first);
    for (guint i = 0; i < row->cell_count; i++)
        add_cell(records, &row->cells[i]);
    held.others.count = records->other_cells->len - held.others.first;
    records->size += sizeof held + (gsize)scheme->field_count * sizeof(Value);
    g_array_append_val(records->rows, held);
    return TRUE;
}

static HeldCell *cell_of(const PointRecords *records, const Point *point)
{
    return &g_array_index(records->point_cells, HeldCell, point->cell);
}

/* The sort is stable, so of two points in one appended cell the later stays last. */
static int compare_points(gconstpointer first, gconstpointer second, gpointer records)
{
    const Point *a = first;
    const Point *b = second;
    if (a->stored.offset != b->stored.offset)
        return a->stored.offset < b->stored.offset ? -1 : 1;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    gint64 written = cell_of(records, a)->cell.timestamp;
    gint64 other = cell_of(records, b)->cell.timestamp;
    return (written > other) - (written < other);
}

static const Point *take_point(PointRecords *records)
{
    const Point *point = &g_array_index(records->points, Point, records->next++);
    for (; records->next < records->points->len && point[1].row == point->row &&
           point[1].stored.offset == point->stored.offset;
         records->next++)
        point++;
    return point;
}

static void decode_point(PointRecords *records, const Point *point, Decoded *decoded)
{
    const Scheme *scheme = records->scheme;
    const HeldRow *row = &g_array_index(records->rows, HeldRow, point->row);
    gsize fields = (gsize)scheme->field_count;
    decoded->salt = row->salt;
    decoded->check = row->check;
    decoded->ambiguous = FALSE;
    decoded->record.known = row->known;
    decoded->record.nulls = 0;
    memcpy(decoded->record.values, &g_array_index(records->key_values, Value, point->row * fields),
           fields * sizeof(Value));
    point_value_append(g_string_truncate(records->value, 0), &point->stored);
    record_set(&decoded->record, scheme->time_field,
               value_number(records->hour + point->stored.offset));
    record_set(&decoded->record, scheme->series.value_field,
               value_text(bytes_of_string(records->value)));
}

static Row row_of(PointRecords *records, const Point *point, gboolean *same_row)
{
    HeldRow *row = &g_array_index(records->rows, HeldRow, point->row);
    HeldCell *held = cell_of(records, point);
    g_array_set_size(records->cells, 0);
    if (!records->options.each_cell_once) {
        GString *column = g_string_assign(records->column, records->scheme->series.family);
        bytes_append(g_string_append_c(column, ':'), point->stored.qualifier);
        const Cell own = {bytes_of_string(column), point->stored.value, held->cell.timestamp,
                          held->cell.kind};
        g_array_append_vals(records->cells, &own, 1);
    } else if (!held->given) {
        g_array_append_val(records->cells, held->cell);
    }
    if (!row->gave_one && row->others.count)
        g_array_append_vals(records->cells,
                            &g_array_index(records->other_cells, Cell, row->others.first),
                            row->others.count);
    *same_row = row->gave_one;
    held->given = row->gave_one = TRUE;
    return (Row){.key = row->key,
                 .cells = (const Cell *)records->cells->data,
                 .cell_count = records->cells->len};
}

gboolean point_records_next(PointRecords *records, Row *row, gboolean *same_row, Decoded *decoded)
{
    if (records->next == 0)
        g_array_sort_with_data(records->points, compare_points, records);
    while (records->next < records->points->len) {
        const Point *point = take_point(records);
        decode_point(records, point, decoded);
        if (decode_agrees(records->scheme, &decoded->record, records->query)) {
            *row = row_of(records, point, same_row);
            return TRUE;
        }
    }
    return FALSE;
}
