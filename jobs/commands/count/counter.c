#include "jobs/commands/count/counter.h"

#include <math.h>

#include "base/error.h"
#include "base/format.h"
#include "keys/keyvalue.h"

enum {
    USUAL_ROWS_LISTED = 50000,
    MAX_FIELD_VALUES = 5000000,
    LENGTH_BYTES = 4,
};

const JobColumn COUNT_COLUMNS[] = {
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

Counter counter_new(const Context *context, GroupBy by, Sink *sink)
{
    guint64 keep = context->request->shared.limit;
    if (!keep)
        keep = by == BY_ROW ? USUAL_ROWS_LISTED : G_MAXUINT64;
    return (Counter){.context = context,
                     .sink = sink,
                     .by = by,
                     .groups = row_groups_new(sizeof(Counts), keep, by == BY_ROW),
                     .totals.group.id.type = GROUP_ID_NONE,
                     .last_key = g_string_new(NULL),
                     .text = g_string_new(NULL)};
}

void counter_clear(Counter *counter)
{
    row_groups_free(counter->groups);
    g_string_free(counter->last_key, TRUE);
    g_string_free(counter->text, TRUE);
}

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

static void show_progress(const Counter *counter, Bytes key)
{
    const Regions *regions = counter->context->regions;
    if (counter->sink->progress)
        sink_progress(counter->sink,
                      regions ? (double)regions_find(regions, key) / regions->items->len : NAN,
                      counter->totals.rows, "rows counted");
}

gboolean counter_add(Counter *counter, const Row *row, const Record *record, GError **error)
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
    show_progress(counter, row->key);
    if (row->cell_count == 0)
        return TRUE;

    Counts *totals =
        (Counts *)row_groups_find(counter->groups, identify(counter, row->key, record));
    totals->rows += totals->last_row != counter->totals.rows;
    totals->last_row = counter->totals.rows;
    totals->cells += row->cell_count;
    totals->group.size += bytes;
    return counter->by != BY_FIELD || row_groups_count(counter->groups) <= MAX_FIELD_VALUES ||
           user_fail(error, "%s has more than %s different values here; count fewer rows at a time",
                     counter->context->scheme->fields[counter->field].name,
                     format_count(MAX_FIELD_VALUES).text);
}

static Datum datum_of_id(GroupId id)
{
    switch (id.type) {
    case GROUP_ID_NUMBER:
        return datum_number(id.number);
    case GROUP_ID_KEY:
        return datum_key(id.name);
    case GROUP_ID_BYTES:
        return datum_value(id.name);
    default:
        return datum_text(id.type == GROUP_ID_TEXT ? id.name.data : NULL);
    }
}

static gboolean add_line(const Counter *counter, const Counts *totals, GError **error)
{
    GroupId id = totals->group.id;
    Datum data[G_N_ELEMENTS(REGION_COLUMNS)] = {datum_of_id(id), datum_number((gint64)totals->rows),
                                                datum_number((gint64)totals->cells),
                                                datum_number((gint64)totals->group.size)};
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
    sink_finding(counter->sink, FINDING_NOTE, "total", "in all: %s %s, %s %s and %s",
                 format_count(rows).text, plural(rows, "row", "rows"), format_count(cells).text,
                 plural(cells, "cell", "cells"),
                 format_size((gint64)counter->totals.group.size).text);
    if (listed < groups)
        sink_finding(counter->sink, FINDING_NOTE, CHECK_MORE_ROWS,
                     "only the largest %s of %s groups %s listed; --limit N lists more",
                     format_count(listed).text, format_count((double)groups).text,
                     plural(listed, "is", "are"));
}

gboolean counter_report(Counter *counter, GError **error)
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
    const GPtrArray *groups = row_groups_sort(counter->groups);
    sink_begin(sink,
               &(Heading){.columns = counter->by == BY_REGION ? REGION_COLUMNS : COUNT_COLUMNS});
    for (guint i = 0; i < groups->len; i++)
        if (!add_line(counter, groups->pdata[i], error))
            return FALSE;
    if (groups->len)
        say_totals(counter, groups->len);
    return TRUE;
}
