#include "jobs/commands/review/records.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/format.h"
#include "jobs/commands/review/table.h"
#include "jobs/sample/random_keys.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/from_writer.h"
#include "jobs/schemes/table_sample.h"
#include "keys/design/fill_in.h"
#include "keys/design/key_clashes.h"
#include "keys/language/cell_name.h"
#include "keys/language/rekey.h"

enum {
    KEYS_FOR_WRITER = 64,
    ROWS_IN_A_GET = 128,
};

/* From the start of the job until the reading stops, which leaves time for the search. */
#define READING_SECONDS 3.75
#define LEAST_SECONDS_FOR_CELLS 1.0

gboolean records_find_scheme(Context *context, Sink *sink, gboolean has_file, gboolean *is_guess,
                             GError **error)
{
    if (has_file || context->request->scheme.names.last)
        context_allow_no_table(context);
    gboolean uses_table = context_uses_table(context);
    if (uses_table ? !review_find_scheme(context, SAMPLE_FOR_SHARES, sink, is_guess, error)
                   : !context_need_scheme(context, sink, error))
        return FALSE;
    const Scheme *scheme = context->scheme;
    g_autoptr(GArray) keys =
        context->sample ? weighted_keys_pick(context->sample->keys, KEYS_FOR_WRITER) : NULL;
    const char *writer =
        keys && !scheme->writer ? from_writer_title(context, keys) : scheme->writer;
    if (writer || scheme->names || scheme->series.family)
        return user_fail(error,
                         "these keys are made by %s, which could not read any others. Change the "
                         "table there, as with Phoenix's SALT_BUCKETS or OpenTSDB's "
                         "tsd.storage.salt.width",
                         writer ? writer : "a store of time series");
    return !uses_table || has_file || *is_guess || context_need_fit(context, &(Sink){0}, error);
}

/* Some sampled keys, and their rows if cells are needed. */
typedef struct {
    guint first, count;
    Page *rows;
} Batch;

typedef struct {
    const Context *context;
    const WeightedKeys *sample;
    Sampler sampler;
    guint32 fields;
    gboolean needs_cells;
    Workload *sampled;
    GArray *about;    /* of SampledRow */
    GHashTable *seen; /* a hash of the fields of each key */
    guint32 missing;  /* fields that some row lacks */
    guint lacking;    /* such rows */
    GStringChunk *arena;
} TableReading;

static void batch_free(gpointer data)
{
    Batch *batch = data;
    g_clear_pointer(&batch->rows, page_free);
    g_free(batch);
}

static const TimedKey *sampled_key(const TableReading *reading, guint index)
{
    return &g_array_index(reading->sample->keys, TimedKey, index);
}

/* Keeps of each row only the cells that hold a needed field. */
static void get_rows(gpointer item, gpointer data)
{
    Batch *batch = item;
    TableReading *reading = data;
    const Context *context = reading->context;
    g_autoptr(Page) keys = page_new();
    for (guint i = 0; i < batch->count; i++)
        page_add_row(keys, sampled_key(reading, batch->first + i)->key);
    page_seal(keys);
    GError *failure = NULL;
    g_autoptr(Page) rows =
        source_get(context->source, context->table, keys, context->cancellable, &failure);
    sampler_note_failure(&reading->sampler, failure);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    const GArray *columns = context->scheme->columns;
    batch->rows = page_new();
    for (guint i = 0; rows && i < rows->rows->len; i++) {
        const Row *row = page_row(rows, i);
        for (const Cell *cell = row->cells; cell < row->cells + row->cell_count; cell++) {
            gboolean is_needed = FALSE;
            for (guint at = 0; !is_needed && at < columns->len; at++) {
                const Column *column = &g_array_index(columns, Column, at);
                is_needed =
                    column->value->fields & reading->fields &&
                    decode_cell(context->scheme, column, cell->column, NULL, arena, &(Record){0});
            }
            if (is_needed)
                page_add_cell(batch->rows,
                              (Cell){page_keep(batch->rows, cell->column),
                                     page_keep(batch->rows, cell->value), 0, CELL_PUT});
        }
        page_add_row(batch->rows, page_keep(batch->rows, row->key));
    }
    page_seal(batch->rows);
}

static void do_nothing(gpointer item G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
}

static void add_row(TableReading *reading, guint index, const Row *row, Workload *workload)
{
    const WeightedKeys *sample = reading->sample;
    Decoded decoded;
    g_string_chunk_clear(reading->arena);
    const Scheme *scheme = decode_key_by_any(workload->scheme, row->key, reading->arena, &decoded);
    if (!scheme || decoded.ambiguous) {
        workload->unreadable++;
        return;
    }
    Record *record = &decoded.record;
    if (reading->needs_cells)
        decode_cells(scheme, row, cell_name_fields(scheme), reading->arena, record);
    guint32 missing = reading->fields & ~record->known & ~(record->nulls & scheme->key->fields);
    reading->missing |= missing;
    reading->lacking += missing != 0;
    workload->wrong_salts += decoded.check == SALT_WRONG;
    workload->repeats += !g_hash_table_add(
        reading->seen, GSIZE_TO_POINTER(record_digest(record, scheme->key->fields)));
    SampledRow about = {sampled_key(reading, index)->time,
                        value_is_exact(&decoded.salt) ? decoded.salt.low : 0,
                        g_array_index(sample->weights, double, index)};
    workload->all_rows += about.weight;
    g_array_append_val(reading->about, about);
    workload_add(reading->sampled ? reading->sampled : workload, record, about.written);
}

/* The fields that a key gives back. */
static guint32 fields_in_key(const Context *context)
{
    const GArray *keys = context->sample->keys->keys;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Decoded decoded;
    for (guint i = 0; i < keys->len; i++)
        if (decode_key_by_any(context->scheme, g_array_index(keys, TimedKey, i).key, arena,
                              &decoded))
            return decoded.record.known | decoded.record.nulls;
    return 0;
}

static gboolean check_one_value_a_row(const Scheme *scheme, guint32 from_cells, GError **error)
{
    g_autofree char *names =
        scheme_field_names(scheme, from_cells & ~rekey_fields_in_cells(scheme));
    return !*names ||
           user_fail(
               error,
               "a new key would need %s, but the scheme %s cannot read that from the key or from a "
               "single cell. Add a column statement for it, or give the records with --log FILE",
               names, scheme->name);
}

static gboolean read_batches(TableReading *reading, Workload *workload, GError **error)
{
    const WeightedKeys *sample = reading->sample;
    g_autoptr(GPtrArray) batches = g_ptr_array_new_with_free_func(batch_free);
    for (guint first = 0; first < sample->keys->len; first += ROWS_IN_A_GET)
        g_ptr_array_add(
            batches, g_memdup2(&(Batch){first, MIN(sample->keys->len - first, ROWS_IN_A_GET), NULL},
                               sizeof(Batch)));
    if (reading->needs_cells) {
        reading->sampler.deadline =
            MAX(reading->sampler.deadline, seconds_from_now(LEAST_SECONDS_FOR_CELLS));
        sampler_each(&reading->sampler, batches, get_rows, do_nothing, reading);
        if (!call_succeeded(&reading->sampler.failure, error))
            return FALSE;
    }
    workload->is_sample = !sample->is_whole;
    for (guint i = 0; i < batches->len; i++) {
        const Batch *batch = batches->pdata[i];
        workload->is_sample |= reading->needs_cells && !batch->rows;
        for (guint index = batch->first, got = 0; index < batch->first + batch->count; index++) {
            Row key = {.key = sampled_key(reading, index)->key};
            if (!reading->needs_cells)
                add_row(reading, index, &key, workload);
            else if (batch->rows && got < batch->rows->rows->len &&
                     bytes_equal(page_row(batch->rows, got)->key, key.key))
                add_row(reading, index, page_row(batch->rows, got++), workload);
        }
    }
    return TRUE;
}

/* NULL if the table is too large for that. After a failed read, the first sample will do too. */
static WeightedKeys *sample_from_all_keys(const Context *context, gint64 deadline)
{
    g_auto(Sampler) sampler = context_sampler(context);
    sampler.deadline = deadline;
    return random_keys_read(&sampler, context->sample->keys, WORKLOAD_MOST_ROWS);
}

static gboolean read_table(const Context *context, guint32 fields, gint64 began, Workload *workload,
                           GError **error)
{
    if (context->sample->problem)
        return cluster_fail(error, ERROR_UNAVAILABLE,
                            "the rows of %s cannot be sampled while a region does not answer; "
                            "--log FILE gives other records",
                            context->table);
    guint32 from_cells = fields & ~fields_in_key(context);
    if (!check_one_value_a_row(context->scheme, from_cells, error))
        return FALSE;
    const WeightedKeys *first = context->sample->keys;
    gint64 deadline = began + (gint64)(READING_SECONDS * G_USEC_PER_SEC);
    gint64 for_cells = from_cells ? (gint64)(LEAST_SECONDS_FOR_CELLS * G_USEC_PER_SEC) : 0;
    g_autoptr(WeightedKeys) random =
        first->is_whole ? NULL : sample_from_all_keys(context, deadline - for_cells);
    workload->is_estimate = !first->is_whole && !random;
    g_autoptr(Workload) sampled =
        workload->is_estimate ? workload_new(context->scheme, KEYS_FROM_TABLE) : NULL;
    g_autoptr(GArray) about = g_array_new(FALSE, FALSE, sizeof(SampledRow));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    TableReading reading = {context,
                            random ? random : first,
                            context_sampler(context),
                            fields,
                            from_cells != 0,
                            sampled,
                            about,
                            seen,
                            .arena = arena};
    reading.sampler.deadline = deadline;
    gboolean was_read = read_batches(&reading, workload, error);
    sampler_clear(&reading.sampler);
    if (!was_read)
        return FALSE;
    g_autofree char *missing = scheme_field_names(context->scheme, reading.missing);
    if (reading.lacking)
        return user_fail(error,
                         "%s of %s sampled rows have no %s, so they could not get a key that holds "
                         "it. A later --read of it becomes an index",
                         format_count(reading.lacking).text, format_count(about->len).text,
                         missing);
    if (sampled)
        fill_in_sample(sampled, about, workload);
    return TRUE;
}

typedef struct {
    Workload *workload;
    KeyClashes *clashes;
    guint32 fields;
    guint32 always_known;
    GRand *random;
} FileReading;

static gboolean take_record(const Record *record, gpointer data, GError **error)
{
    FileReading *reading = data;
    const Scheme *scheme = reading->workload->scheme;
    guint32 missing = reading->fields & ~scheme->key->fields & ~record->known;
    if (missing) {
        g_autofree char *names = scheme_field_names(scheme, missing);
        return user_fail(error, "it has no %s", names);
    }
    if (!key_clashes_add(reading->clashes, record, error))
        return FALSE;
    reading->always_known &= record->known;
    workload_offer(reading->workload, record, (gint64)reading->workload->all_rows, reading->random);
    return TRUE;
}

static gboolean read_file(ReviewFile *file, guint32 fields, Workload *workload, GError **error)
{
    g_autoptr(KeyClashes) clashes = key_clashes_new(workload->scheme);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    FileReading reading = {workload, clashes, fields, G_MAXUINT32, random};
    if (!review_read_log(file, workload->scheme, take_record, &reading, error))
        return FALSE;
    workload->extra_fields = key_clashes_fields(clashes, reading.always_known);
    return TRUE;
}

Workload *records_read(Context *context, ReviewFile *file, guint32 fields, gint64 began,
                       GError **error)
{
    fields |= context->scheme->key->fields;
    gboolean has_rows = context->sample && context->sample->keys->keys->len >= FEWEST_TABLE_KEYS;
    if (!file->path && !has_rows && !(context->sample && context->sample->problem)) {
        if (context->table)
            sink_finding(file->sink, FINDING_WARN, "made-up",
                         "fewer than %d rows can be read from %s, so the records are made up; "
                         "--log FILE gives real ones",
                         FEWEST_TABLE_KEYS, context->table);
        return workload_make_up(context->scheme);
    }
    g_autoptr(Workload) workload =
        workload_new(context->scheme, file->path ? KEYS_FROM_FILE : KEYS_FROM_TABLE);
    if (file->path ? !read_file(file, fields, workload, error)
                   : !read_table(context, fields, began, workload, error))
        return NULL;
    if (workload->rows->len == 0) {
        cluster_fail(error, ERROR_MISFIT, "the scheme %s reads none of the sampled rows of %s",
                     context->scheme->name, context->table);
        return NULL;
    }
    workload_sort(workload);
    return g_steal_pointer(&workload);
}

GArray *records_parse_reads(const Scheme *scheme, const char *const *texts, GError **error)
{
    g_autoptr(GArray) reads = g_array_new(FALSE, FALSE, sizeof(ReadPattern));
    for (; texts && *texts; texts++) {
        ReadPattern read;
        if (!read_pattern_parse(scheme, *texts, &read, error))
            return NULL;
        g_array_append_val(reads, read);
    }
    return g_steal_pointer(&reads);
}
