#include "keys/design/workload.h"

#include <string.h>
#include <xxhash.h>

#include "keys/calls/generator.h"
#include "keys/review/made_up.h"

enum {
    /* Timestamps that cover less than this part of the time field's span come from an import. */
    IMPORT_RATIO = 10,
    FEWEST_MOMENTS = 10, /* different timestamps, for them to show an order */
};
#define MADE_UP_TIME 1549000000000

typedef struct {
    gint64 written;
    gint64 time;  /* of the time field, or 0 */
    guint64 draw; /* it orders rows of one moment */
    guint32 known, nulls;
    Value *values; /* one for each known field; their bytes follow them in the same block */
} WorkloadRow;

static WorkloadRow *row_at(const Workload *workload, guint index)
{
    return &g_array_index(workload->rows, WorkloadRow, index);
}

static void clear_row(gpointer row)
{
    g_free(((WorkloadRow *)row)->values);
}

Workload *workload_new(Scheme *scheme, KeyOrigin origin)
{
    Workload *workload = g_new(Workload, 1);
    *workload = (Workload){.scheme = scheme_ref(scheme),
                           .origin = origin,
                           .rows = g_array_new(FALSE, FALSE, sizeof(WorkloadRow))};
    g_array_set_clear_func(workload->rows, clear_row);
    return workload;
}

void workload_free(Workload *workload)
{
    g_array_unref(workload->rows);
    scheme_unref(workload->scheme);
    g_free(workload);
}

guint64 record_digest(const Record *record, guint32 fields)
{
    guint64 digest = 0;
    for (int i = -1; (i = g_bit_nth_lsf(fields, i)) >= 0;) {
        const Value *value = record_get(record, i);
        gint64 number = value && value->type == VALUE_NUMBER ? value->low : i;
        digest = XXH64(&number, sizeof number, digest);
        if (value && value->first.length)
            digest = XXH64(value->first.data, value->first.length, digest);
    }
    return digest;
}

static WorkloadRow copy_row(const Scheme *scheme, const Record *record, gint64 written)
{
    gsize count = (gsize)__builtin_popcount(record->known);
    gsize size = count * sizeof(Value);
    for (int i = -1; (i = g_bit_nth_lsf(record->known, i)) >= 0;)
        size += record->values[i].first.length + 1;
    const Value *time = record_get(record, scheme->time_field);
    WorkloadRow row = {written,       time ? time->low : 0, record_digest(record, record->known),
                       record->known, record->nulls,        g_malloc0(size)};
    Value *value = row.values;
    char *bytes = (char *)(row.values + count);
    for (int i = -1; (i = g_bit_nth_lsf(record->known, i)) >= 0; value++) {
        *value = record->values[i];
        if (value->first.length)
            memcpy(bytes, value->first.data, value->first.length);
        value->first.data = bytes;
        value->last = value->type == VALUE_TEXT ? value->first : BYTES_NONE;
        bytes += value->first.length + 1;
    }
    return row;
}

void workload_add(Workload *workload, const Record *record, gint64 written)
{
    WorkloadRow row = copy_row(workload->scheme, record, written);
    g_array_append_val(workload->rows, row);
}

void workload_offer(Workload *workload, const Record *record, gint64 written, GRand *random)
{
    workload->all_rows++;
    if (workload->rows->len == WORKLOAD_MOST_ROWS) {
        workload->is_sample = TRUE;
        double place = g_rand_double(random) * workload->all_rows;
        if (place >= WORKLOAD_MOST_ROWS)
            return;
        g_array_remove_index_fast(workload->rows, (guint)place);
    }
    workload_add(workload, record, written);
}

static int compare_draws(const WorkloadRow *a, const WorkloadRow *b)
{
    return (a->draw > b->draw) - (a->draw < b->draw);
}

static int compare_written(gconstpointer first, gconstpointer second)
{
    const WorkloadRow *a = first;
    const WorkloadRow *b = second;
    int order = (a->written > b->written) - (a->written < b->written);
    return order ? order : compare_draws(a, b);
}

static int compare_times(gconstpointer first, gconstpointer second)
{
    const WorkloadRow *a = first;
    const WorkloadRow *b = second;
    int order = (a->time > b->time) - (a->time < b->time);
    return order ? order : compare_draws(a, b);
}

/* The first and the last tenth are left out, since a few rows may be written at odd times. */
static double usual_span(const Workload *workload, gboolean of_time_field)
{
    guint count = workload->rows->len;
    const WorkloadRow *early = row_at(workload, count / 10);
    const WorkloadRow *late = row_at(workload, count - 1 - count / 10);
    return of_time_field ? (double)late->time - (double)early->time
                         : (double)late->written - (double)early->written;
}

void workload_sort(Workload *workload)
{
    if (workload->rows->len == 0)
        return;
    g_array_sort(workload->rows, compare_times);
    double field_span = usual_span(workload, TRUE);
    workload->order = WRITTEN_BY_TIME_FIELD;
    if (field_span > 0 && workload->origin != KEYS_FROM_TABLE)
        return;
    g_array_sort(workload->rows, compare_written);
    guint moments = 1;
    for (guint i = 1; i < workload->rows->len; i++)
        moments += row_at(workload, i)->written != row_at(workload, i - 1)->written;
    if (field_span > 0 &&
        (moments < FEWEST_MOMENTS || usual_span(workload, FALSE) * IMPORT_RATIO < field_span))
        g_array_sort(workload->rows, compare_times);
    else if (moments < FEWEST_MOMENTS)
        workload->order = WRITTEN_IN_UNKNOWN_ORDER;
    else
        workload->order =
            workload->origin == KEYS_FROM_TABLE ? WRITTEN_BY_TIMESTAMP : WRITTEN_BY_LINE;
}

static Span made_up_year(const Scheme *scheme)
{
    gint64 time = MADE_UP_TIME;
    if (scheme->time_field >= 0) {
        const Value *domain = &scheme->fields[scheme->time_field].expr->domain;
        if (time < domain->low || time > domain->high)
            time = domain->low / 2 + domain->high / 2;
    }
    return calendar_span_at(scheme->zone, time, UNIT_YEAR);
}

Workload *workload_make_up(Scheme *scheme)
{
    Workload *workload = workload_new(scheme, KEYS_MADE_UP);
    RecordMaker maker = record_maker_new(scheme, G_MAXUINT32);
    gboolean has_phones = maker.has_phones && scheme->fields[maker.subject].type != FIELD_INT;
    /* A maker of phones fills only the fields of the key, and a read may name any field. */
    maker.has_phones = FALSE;
    maker.only_digits |= has_phones;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Span year = made_up_year(scheme);
    for (guint i = 0; i < WORKLOAD_SAMPLED_ROWS; i++) {
        char phone[GENERATOR_PHONE_SIZE];
        generator_any_phone(random, TRUE, phone);
        g_string_chunk_clear(arena);
        Value subject = has_phones ? value_text(bytes_of(phone))
                                   : made_up_subject(&maker, g_rand_int(random), arena);
        gint64 time = (gint64)g_rand_double_range(random, (double)year.first, (double)year.last);
        Record record;
        made_up_record(&maker, subject, time, g_rand_int(random), arena, &record);
        workload_add(workload, &record, 0);
    }
    workload->all_rows = WORKLOAD_SAMPLED_ROWS;
    workload_sort(workload);
    return workload;
}

void workload_record(const Workload *workload, guint row, Record *record)
{
    const WorkloadRow *kept = row_at(workload, row);
    const Value *value = kept->values;
    record->known = kept->known;
    record->nulls = kept->nulls;
    for (guint32 left = kept->known; left; left &= left - 1)
        record->values[__builtin_ctz(left)] = *value++;
}

guint32 workload_fields(const Workload *workload)
{
    guint32 fields = G_MAXUINT32;
    for (guint i = 0; i < workload->rows->len; i++)
        fields &= row_at(workload, i)->known | row_at(workload, i)->nulls;
    return fields;
}

ValueTally workload_tally(const Workload *workload, guint32 fields)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    guint most = 0;
    for (guint i = 0; i < workload->rows->len; i++) {
        Record record;
        workload_record(workload, i, &record);
        gpointer digest = GSIZE_TO_POINTER(record_digest(&record, fields));
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, digest)) + 1;
        g_hash_table_insert(counts, digest, GUINT_TO_POINTER(count));
        most = MAX(most, count);
    }
    return (ValueTally){g_hash_table_size(counts), (double)most / MAX(workload->rows->len, 1)};
}
