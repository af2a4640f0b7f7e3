#include <string.h>

#include "base/error.h"
#include "base/format.h"
#include "cluster/rows/row_groups.h"
#include "jobs/core/job.h"
#include "jobs/reading/key_range.h"
#include "jobs/reading/matches.h"
#include "jobs/reading/options.h"
#include "jobs/reading/scan_records.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/from_writer.h"
#include "keys/keyvalue.h"

#define PREFIX_WORD "prefix:"

enum {
    USUAL_ROWS_LISTED = 50000,
    MAX_FIELD_VALUES = 5000000,
    LENGTH_BYTES = 4,
};

typedef struct {
    const char *by;
    KeyRange range;
} Options;

static const Option OPTIONS[] = {
    {"by", 0, "GROUP",
     "count each group, largest first. GROUP is region, row, a field's name, or prefix:N for the "
     "first N bytes of the key",
     TEXT_IN(Options, by)},
    LIMIT_OPTION("with --by, show only the N largest groups"),
    KEY_RANGE_OPTIONS(Options, range),
    QUERY_FULL_SCAN_OPTION,
    CONDITION_TYPE_OPTION,
    FILTER_OPTION,
    VERSIONS_OPTION,
    WRITTEN_OPTIONS(CellOptions),
    {0},
};

static const JobColumn COLUMNS[] = {
    {.name = "group"}, {.name = "rows"}, {.name = "cells"}, {.name = "bytes"}, {0}};

static const JobColumn TOTAL_COLUMNS[] = {{.name = "group", .show = SHOW_IN_JSONL},
                                          {.name = "rows"},
                                          {.name = "cells"},
                                          {.name = "bytes"},
                                          {0}};

static const JobColumn REGION_COLUMNS[] = {{.name = "group"},
                                           {.name = "rows"},
                                           {.name = "cells"},
                                           {.name = "bytes"},
                                           {.name = "start"},
                                           {.name = "server", .show = SHOW_IF_ROOM},
                                           {0}};

typedef enum {
    BY_NOTHING,
    BY_REGION,
    BY_ROW,
    BY_PREFIX,
    BY_FIELD
} GroupBy;

typedef struct {
    RowGroup group; /* its size is in bytes */
    guint64 rows, cells;
    guint64 last_row; /* that was added to it */
} Counts;

typedef struct {
    const Context *context; /* with its regions for BY_REGION, and its scheme for BY_FIELD */
    Sink *sink;
    ChosenCells chosen;
    GroupBy by;
    gsize prefix_length;
    int field;
    const char *tag;      /* if not NULL, the one tag of that field to group by */
    gboolean has_lengths; /* the rows are read with Scan.lengths_only */

    RowGroups *groups;
    gboolean holds_all_groups;
    Counts totals;
    GString *last_key;
    GString *text;
} Counter;

static Counter counter_new(const Context *context, Sink *sink)
{
    return (Counter){.context = context,
                     .sink = sink,
                     .totals.group.type = GROUP_ID_NONE,
                     .last_key = g_string_new(NULL),
                     .text = g_string_new(NULL)};
}

/* In key order, the rows of a prefix come together, so only the largest groups need to be held. */
static void counter_begin(Counter *counter, gboolean in_key_order)
{
    gboolean is_by_key = counter->by == BY_ROW || counter->by == BY_PREFIX;
    guint64 keep = OPTIONS_OF(counter->context->request, ReadOptions)->limit;
    if (!keep)
        keep = is_by_key ? USUAL_ROWS_LISTED : G_MAXUINT64;
    counter->holds_all_groups = counter->by != BY_ROW && !(is_by_key && in_key_order);
    counter->groups = row_groups_new(sizeof(Counts), keep, !counter->holds_all_groups);
}

static void counter_clear(Counter *counter)
{
    chosen_cells_clear(&counter->chosen);
    g_clear_pointer(&counter->groups, row_groups_free);
    g_string_free(counter->last_key, TRUE);
    g_string_free(counter->text, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Counter, counter_clear)

static GroupId identify_by_tag(Counter *counter, Bytes tags)
{
    const Scheme *scheme = counter->context->scheme;
    for (Tag tag; tags_take(&tags, scheme->series.tags, &tag);) {
        id_names_append(scheme->names, NAME_OF_TAG, tag.tag, g_string_truncate(counter->text, 0));
        if (!g_str_equal(counter->text->str, counter->tag))
            continue;
        id_names_append(scheme->names, NAME_OF_TAG_VALUE, tag.value,
                        g_string_truncate(counter->text, 0));
        return (GroupId){GROUP_ID_TEXT, .name = bytes_of_string(counter->text)};
    }
    return (GroupId){.type = GROUP_ID_NONE};
}

static GroupId identify(Counter *counter, Bytes key, const Record *record)
{
    if (counter->by == BY_REGION)
        return (GroupId){GROUP_ID_NUMBER, .number = regions_find(counter->context->regions, key)};
    if (counter->by == BY_ROW)
        return (GroupId){GROUP_ID_KEY, .name = key};
    if (counter->by == BY_PREFIX)
        return (GroupId){GROUP_ID_KEY, .name = bytes_head(key, counter->prefix_length)};
    const Value *value =
        counter->by == BY_FIELD && record ? record_get(record, counter->field) : NULL;
    if (!value)
        return (GroupId){.type = GROUP_ID_NONE};
    if (counter->tag)
        return identify_by_tag(counter, value->first);
    /* --mask hides digits only in text. */
    const Scheme *scheme = counter->context->scheme;
    if (scheme->fields[counter->field].type == FIELD_INT && !counter->context->request->shared.mask)
        return (GroupId){GROUP_ID_NUMBER, .number = value->low};
    return group_id_of_field(scheme, counter->field, value, counter->text);
}

static gboolean measure(const Counter *counter, const Row *row, guint64 *bytes, GError **error)
{
    for (guint i = 0; i < row->cell_count; i++) {
        Bytes value = row->cells[i].value;
        if (counter->has_lengths && value.length != LENGTH_BYTES)
            return cluster_fail(error, ERROR_MALFORMED,
                                "%s sent a value where the value's length was asked for",
                                counter->context->source->label);
        gsize length = counter->has_lengths ? (gsize)bytes_big_endian(value, FALSE) : value.length;
        *bytes += keyvalue_size(row->key, row->cells[i].column, length);
    }
    return TRUE;
}

/* Adds a row or a part of one. A row's parts must come together. `record` may be NULL. */
static gboolean counter_add(Counter *counter, const Row *row, const Record *record, GError **error)
{
    guint64 bytes = 0;
    if (!measure(counter, row, &bytes, error))
        return FALSE;
    if (!bytes_equal(row->key, bytes_of_string(counter->last_key))) {
        bytes_append(g_string_truncate(counter->last_key, 0), row->key);
        counter->totals.rows++;
    }
    counter->totals.cells += row->cell_count;
    counter->totals.group.size += bytes;
    context_show_progress(counter->context, row->key, counter->totals.rows, "rows counted",
                          counter->sink);
    if (row->cell_count == 0)
        return TRUE;

    Counts *totals =
        (Counts *)row_groups_find(counter->groups, identify(counter, row->key, record));
    totals->rows += totals->last_row != counter->totals.rows;
    totals->last_row = counter->totals.rows;
    totals->cells += row->cell_count;
    totals->group.size += bytes;
    return !counter->holds_all_groups || row_groups_count(counter->groups) <= MAX_FIELD_VALUES ||
           user_fail(error, "%s has more than %s different values here; count fewer rows at a time",
                     OPTIONS_OF(counter->context->request, Options)->by,
                     format_count(MAX_FIELD_VALUES).text);
}

static gboolean add_line(const Counter *counter, const Counts *totals, GError **error)
{
    GroupId id = row_group_id(&totals->group);
    Datum data[G_N_ELEMENTS(REGION_COLUMNS)] = {DATUM_NONE, datum_number((gint64)totals->rows),
                                                datum_number((gint64)totals->cells),
                                                datum_number((gint64)totals->group.size)};
    Typed value;
    if (id.type == GROUP_ID_NUMBER) {
        data[0] = datum_number(id.number);
    } else if (id.type == GROUP_ID_KEY) {
        data[0] = datum_key(id.name);
    } else if (id.type != GROUP_ID_NONE) {
        value = group_id_value(id, counter->context->scheme, counter->field, counter->text);
        data[0] = datum_excerpt(&value, G_MAXINT);
    }
    if (counter->by == BY_REGION) {
        const Region *region = regions_at(counter->context->regions, (guint)id.number);
        data[4] = datum_key(region->start);
        data[5] = datum_text(region->server);
    }
    return sink_row(counter->sink, data, error);
}

static void say_totals(const Counter *counter, guint listed)
{
    double rows = (double)counter->totals.rows;
    double cells = (double)counter->totals.cells;
    guint64 groups = row_groups_count(counter->groups);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "in all: %s %s with %s %s, and a size of %s", format_count(rows).text,
                    plural(rows, "row", "rows"), format_count(cells).text,
                    plural(cells, "cell", "cells"),
                    format_size((gint64)counter->totals.group.size).text);
    if (listed < groups)
        g_string_append_printf(text,
                               ". Only the largest %s of %s groups %s listed; --limit N lists more",
                               format_count(listed).text, format_count((double)groups).text,
                               plural(listed, "is", "are"));
    sink_finding(counter->sink, FINDING_NOTE, listed < groups ? CHECK_MORE_ROWS : "total", "%s",
                 text->str);
}

static gboolean counter_report(Counter *counter, GError **error)
{
    Sink *sink = counter->sink;
    sink_end_progress(sink);
    if (counter->by == BY_NOTHING) {
        /* A count of 0 is printed, and has the exit code of an empty answer. */
        if (counter->totals.rows == 0)
            sink->worst = MAX(sink->worst, FINDING_FAIL);
        sink_begin(sink, &(Heading){.columns = TOTAL_COLUMNS});
        return add_line(counter, &counter->totals, error);
    }
    guint count = row_groups_sort(counter->groups);
    sink_begin(sink, &(Heading){.columns = counter->by == BY_REGION ? REGION_COLUMNS : COLUMNS});
    for (guint i = 0; i < count; i++)
        if (!add_line(counter, (const Counts *)row_groups_at(counter->groups, i), error))
            return FALSE;
    if (count)
        say_totals(counter, count);
    return TRUE;
}

static gboolean read_by(Counter *counter, const char *word, GError **error)
{
    guint64 length = 0;
    if (!word)
        counter->by = BY_NOTHING;
    else if (g_str_equal(word, "region"))
        counter->by = BY_REGION;
    else if (g_str_equal(word, "row"))
        counter->by = BY_ROW;
    else if (!g_str_has_prefix(word, PREFIX_WORD))
        counter->by = BY_FIELD;
    else if (g_ascii_string_to_unsigned(word + strlen(PREFIX_WORD), 10, 1, KEY_MAX_LENGTH, &length,
                                        NULL))
        counter->by = BY_PREFIX;
    else
        return user_fail(error, "--by prefix:N takes a number of bytes from 1 to %d, not '%s'",
                         KEY_MAX_LENGTH, word + strlen(PREFIX_WORD));
    counter->prefix_length = length;
    return TRUE;
}

/* Finds the field of --by, and whether the values are needed for it or for the `tested` fields. */
static gboolean choose_what_to_read(Counter *counter, guint32 tested, GError **error)
{
    const Context *context = counter->context;
    const Options *options = OPTIONS_OF(context->request, Options);
    guint32 needed = tested;
    if (counter->by == BY_FIELD) {
        counter->tag = scheme_tag_named(context->scheme, options->by);
        counter->field = counter->tag ? context->scheme->series.tags_field
                                      : scheme_field_named(context->scheme, options->by);
        g_autofree char *names = scheme_field_names(context->scheme, G_MAXUINT32);
        if (counter->field < 0)
            return user_fail(error, "--by takes region, row, prefix:N or a field (%s), not '%s'",
                             names, options->by);
        needed |= 1U << counter->field;
    }
    const Scheme *first = context->scheme;
    /* The times of appended points are in the values too. */
    counter->has_lengths = !needed || !first->series.family ||
                           !(needed & (scheme_time_bit(first) | 1U << first->series.value_field));
    for (const Scheme *scheme = context->scheme; needed && scheme; scheme = scheme->next)
        for (guint i = 0; i < scheme->columns->len; i++)
            if (g_array_index(scheme->columns, Column, i).value->fields & needed)
                counter->has_lengths = FALSE;
    /* Joined to the filter that gives lengths, SKIP and WHILE would see more than they do alone. */
    if (counter->chosen.filter_needs.input == FILTER_READS_WHOLE_ROW)
        counter->has_lengths = FALSE;
    return TRUE;
}

static gboolean count_query(Context *context, Counter *counter, GError **error)
{
    g_auto(Matches) matches = {0};
    if (!matches_plan(&matches, context, counter->sink, error) ||
        !matches_keep_to_range(&matches, &OPTIONS_OF(context->request, Options)->range, error) ||
        !choose_what_to_read(counter, matches.query->record.known, error) ||
        !matches_choose_cells(&matches, &counter->chosen, error) ||
        (counter->by == BY_REGION && !context_need_regions(context, error)))
        return FALSE;
    counter->has_lengths &= matches.query->columns->len == 0;
    matches.options = (SchemeScansOptions){
        .any_order = TRUE, .keys_only = counter->has_lengths, .for_sizes = TRUE};
    counter_begin(counter, !context->scheme->next);
    if (!matches_open(&matches, error))
        return FALSE;
    GError *failure = NULL;
    while (matches_next(&matches, &failure))
        if (!counter_add(counter, matches.row, &matches.decoded.record, error))
            return FALSE;
    return call_succeeded(&failure, error) && matches_finish(&matches, error);
}

/* `records` is NULL if no field is needed. */
static gboolean add_row(Counter *counter, ScanRecords *records, const Row *row, GError **error)
{
    if (!records)
        return counter_add(counter, row, NULL, error);
    for (const RowRecord *next = scan_records_first(records, row); next;
         next = scan_records_next(records))
        if (!counter_add(counter, &next->row, &next->decoded.record, error))
            return FALSE;
    return TRUE;
}

static gboolean count_scan(const Context *context, Scan scan, Counter *counter, GError **error)
{
    RowRecordsOptions options = {.without_values = counter->has_lengths, .each_cell_once = TRUE};
    g_autoptr(ScanRecords) records =
        counter->by == BY_FIELD ? scan_records_new(context->scheme, options,
                                                   chosen_cells_drop_columns(&counter->chosen))
                                : NULL;
    scan.lengths_only = counter->has_lengths;
    scan.batch = !records || scan_records_take_parts(records) ? SCAN_PART_CELLS : 0;
    chosen_cells_apply(&counter->chosen, &scan);
    /* With no fields to read, a part may end among the versions of a column. */
    g_autoptr(TableInfo) info = NULL;
    if (scan.versions > 1 && !scan.typed_filter && !records) {
        scan.info = info =
            source_describe_recent(context->source, scan.table, context->cancellable, error);
        scan.batch = SCAN_PART_CELLS;
        if (!info)
            return FALSE;
    }
    counter_begin(counter, !g_str_equal(scan.table, META_TABLE));

    Reader reader = context_reader(context, counter->sink);
    reader.options.cautious = !scan.batch;
    g_autoptr(Cursor) cursor = reader_open_by_region(&reader, &scan);
    GError *failure = NULL;
    g_autoptr(LiveRows) live = context_live_rows(context);
    for (const Row *row; (row = live_rows_next(live, cursor, &failure));)
        if (!add_row(counter, records, row, error))
            return FALSE;
    from_writer_report_rows(live, counter->sink);
    if (!failure && counter->totals.rows == 0)
        sink_finding(counter->sink, FINDING_NOTE, "no-rows", "no rows in this scan");
    return call_succeeded(&failure, error);
}

static gboolean count_range(Context *context, Counter *counter, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    Scan scan = {0};
    return key_range_apply(&options->range, context, &scan, arena, error) &&
           chosen_cells_check(&counter->chosen, context->source, counter->sink, error) &&
           (key_range_is_closed(&options->range) ||
            key_range_check_cost(
                context, &scan,
                "Give a query, or --prefix, or --start and --stop; or add --full-scan",
                counter->sink, error)) &&
           context_need_regions(context, error) &&
           (counter->by != BY_FIELD || context_need_fit(context, counter->sink, error)) &&
           choose_what_to_read(counter, 0, error) && count_scan(context, scan, counter, error);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Request *request = context->request;
    const Options *options = OPTIONS_OF(request, Options);
    gboolean has_query = request_arguments(request)[0] != NULL;
    if (!matches_check_range(request, &options->range, error))
        return FALSE;
    if (OPTIONS_OF(request, ReadOptions)->limit && !options->by)
        return user_fail(error, "--limit needs --by: it limits the lines that are printed, and "
                                "not the rows that are counted");
    g_auto(Counter) counter = counter_new(context, sink);
    return read_by(&counter, options->by, error) &&
           chosen_cells_read(&counter.chosen, request, FALSE, error) &&
           (has_query ? count_query : count_range)(context, &counter, error) &&
           counter_report(&counter, error);
}

const Job COUNT_JOB = {
    .name = "count",
    .arguments = "[QUERY]",
    .argument_kind = WORD_QUERY,
    .arguments_optional = TRUE,
    .group = GROUP_LOOK,
    .summary = "count rows, cells and bytes, in total or for each group",
    .examples = {{"The three largest regions, for keys that begin with 17",
                  "-c demo --prefix 17 --by region --limit 3", NULL},
                 {"One phone's rows in one year", "-c demo 13112341234 2019", NULL},
                 {"The whole table", "-c demo --full-scan", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .noun = "group",
    .run = run,
};
