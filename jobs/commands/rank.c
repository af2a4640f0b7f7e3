#include <string.h>

#include "base/error.h"
#include "base/format.h"
#include "cluster/rows/row_groups.h"
#include "jobs/core/job.h"
#include "jobs/reading/matches.h"
#include "jobs/reading/options.h"
#include "jobs/schemes/choose.h"
#include "jobs/writing/writing.h"
#include "keys/language/encode.h"
#include "keys/query/typed.h"
#include "keys/schemes/builtin.h"
#include "keys/shell.h"

enum {
    MAX_PLACES = 5000, /* that can be stored */
    MAX_VALUES = 20000000,
};

typedef struct {
    guint64 places;
    const char *by;
} Options;

static const Option OPTIONS[] = {
    {"places", 'n', "N", "how many values to list", NUMBER_IN(Options, places), .usual = 100,
     .least = 1, .most = MAX_VALUES},
    {"by", 0, "FIELD", "the field whose values are counted (default: the scheme's first field)",
     TEXT_IN(Options, by)},
    QUERY_FULL_SCAN_OPTION,
    CONDITION_TYPE_OPTION,
    DRY_RUN_OPTION,
    {0},
};

static const JobColumn COLUMNS[] = {{.name = "rank"}, {.name = "value"}, {.name = "count"}, {0}};

static gboolean count(Matches *matches, int field, RowGroups *groups, GError **error)
{
    const Context *context = matches->context;
    const Scheme *scheme = context->scheme;
    const Record *query = &matches->query->record;
    gboolean needs_values =
        (query->known | 1U << field) & ~scheme->key->fields || matches->query->columns->len;
    matches->options = (SchemeScansOptions){.any_order = TRUE, .keys_only = !needs_values};
    if (!matches_open(matches, error))
        return FALSE;

    g_autoptr(GString) text = g_string_new(NULL);
    GError *failure = NULL;
    guint64 uncounted = 0;
    while (matches_next(matches, &failure)) {
        const Value *value = record_get(&matches->decoded.record, field);
        if (value)
            row_groups_find(groups, group_id_of_field(scheme, field, value, text))->size++;
        else
            uncounted++;
        if (row_groups_count(groups) > MAX_VALUES)
            return cluster_fail(error, ERROR_TOO_LARGE, "there are more than %s values to count",
                                format_count(MAX_VALUES).text);
        context_show_progress(context, matches->row->key, matches->count, "rows counted",
                              matches->sink);
    }
    if (uncounted)
        sink_finding(matches->sink, FINDING_REJECTED, "uncounted-rows",
                     "%s %s had no %s that the scheme can read",
                     format_count((double)uncounted).text, plural((double)uncounted, "row", "rows"),
                     scheme->fields[field].name);
    return call_succeeded(&failure, error) && matches_finish(matches, error);
}

/* The groups in their order. It borrows all that it points to. */
typedef struct {
    const RowGroups *groups;
    guint length;
    const Scheme *scheme;
    int field;
    GString *text;
} Ranking;

/* The value at a place. It is valid until the next call. */
static Typed value_at(const Ranking *order, guint place)
{
    return group_id_value(row_group_id(row_groups_at(order->groups, place)), order->scheme,
                          order->field, order->text);
}

/* The first `places` rows of the ranking, under the scheme of `target`. */
static Page *encode(const Context *target, const Ranking *order, guint places, gint64 day,
                    GError **error)
{
    const Scheme *top = target->scheme;
    g_autoptr(Page) page = page_new();
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    for (guint i = 0; i < MIN(places, order->length); i++) {
        const RowGroup *group = row_groups_at(order->groups, i);
        Record record = {0};
        Row row;
        record_set(&record, scheme_field_named(top, "person"), value_text(value_at(order, i).text));
        record_set(&record, top->time_field, value_number(day));
        record_set(&record, scheme_field_named(top, "count"), value_number((gint64)group->size));
        if (!encode_row(top, &record, 0, page->arena, cells, &row, error))
            return NULL;
        page_copy_row(page, &row);
    }
    page_seal(page);
    return g_steal_pointer(&page);
}

/* What is stored for the day may be a longer or a shorter cut of this ranking, and nothing else. */
static gboolean check_stored(Context *target, const Ranking *order, gint64 day, Sink *sink,
                             GError **error)
{
    Record query = {0};
    record_set(&query, target->scheme->time_field, value_number(day));
    g_autoptr(Plan) plan = plan_new(target->scheme, &query, error);
    g_autoptr(Page) ours = plan ? encode(target, order, MAX_PLACES, day, error) : NULL;
    if (!ours || !context_need_fit(target, &(Sink){0}, error))
        return FALSE;
    const PlanScan *scan = &g_array_index(plan->scans, PlanScan, 0);
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(CursorScan));
    g_array_append_vals(scans,
                        &(CursorScan){.scan = {.table = target->table,
                                               .start = scan->start,
                                               .stop = scan->stop,
                                               .keys_only = TRUE}},
                        1);
    g_autoptr(Cursor) cursor = cursor_new(target->source, scans, NULL, target->cancellable);
    g_array_sort(ours->rows, bytes_compare_at);
    GError *failure = NULL;
    for (const Row *row; (row = cursor_next(cursor, &failure));) {
        if (!g_array_binary_search(ours->rows, row, bytes_compare_at, NULL)) {
            g_autoptr(GString) command = g_string_new("deleteall ");
            shell_append_string(command, bytes_of(target->table));
            shell_append_string(g_string_append(command, ", {ROWPREFIXFILTER => "), scan->common);
            sink_finding(sink, FINDING_FAIL, "day-stored",
                         "%s holds other counts for this day, so nothing was stored. To replace "
                         "them, first run this in hbase shell: %s}",
                         target->table, command->str);
            break;
        }
    }
    return call_succeeded(&failure, error);
}

static gboolean store(const Matches *matches, const Ranking *order, guint places, GError **error)
{
    const Context *context = matches->context;
    Sink *sink = matches->sink;
    g_auto(Context) target = {.request = context->request,
                              .cancellable = g_object_ref(context->cancellable),
                              .source = source_ref(context->source),
                              .table = g_strconcat(context->table, "_top", NULL),
                              .scheme = builtin_scheme_parse("daily-top", NULL, NULL)};
    /* The day keeps its date, whatever the zones of the two schemes. */
    Span day;
    calendar_span(target.scheme->zone, &matches->query->period.from.civil, UNIT_DAY, &day);
    g_auto(GStrv) families = encode_families(target.scheme, NULL);
    GError *failure = NULL;
    if (sink->worst == FINDING_REJECTED) {
        sink_finding(sink, FINDING_REJECTED, "not-stored",
                     "the counts may be too low, so they were not stored");
        return TRUE;
    }
    if ((writing_exists(context, target.table, &failure) &&
         !check_stored(&target, order, day.first, sink, error)) ||
        !call_succeeded(&failure, error))
        return FALSE;
    if (sink->worst == FINDING_FAIL)
        return TRUE;
    g_autoptr(Page) rows = encode(&target, order, places, day.first, error);
    if (!rows ||
        !writing_need_table(context, target.table, (const char *const *)families, sink, error) ||
        (!writing_is_dry(context) &&
         !source_put(context->source, target.table, rows, context->cancellable, error)))
        return FALSE;
    sink_finding(sink, FINDING_NOTE, "stored", "%u %s %s stored in %s", rows->rows->len,
                 plural(rows->rows->len, "row", "rows"),
                 writing_is_dry(context) ? "would be" : plural(rows->rows->len, "was", "were"),
                 target.table);
    return TRUE;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Request *request = context->request;
    gboolean stores = request->write.allowed || writing_is_dry(context);
    const Options *options = OPTIONS_OF(request, Options);
    guint64 places = options->places;
    g_auto(Matches) matches = {0};
    if ((stores && !option_check_most("places", places, MAX_PLACES, error)) ||
        !context_need_table(context, error) || !context_need_scheme(context, sink, error))
        return FALSE;
    const Scheme *scheme = context->scheme;
    const char *by = options->by;
    int field = by ? scheme_field_named(scheme, by) : query_first_field(scheme);
    if (field < 0 || scheme->time_field < 0)
        return user_fail(error, "the scheme %s has no field %s", scheme->name,
                         field < 0 && by ? by : "for a time, or none to count by");

    /* 20190213 alone would be read as a phone. */
    g_auto(GStrv) words = g_strdupv((GStrv)request_arguments(request));
    for (char **word = words; *word; word++) {
        g_autofree char *day = typed_has_sign(*word) ? NULL : *word;
        *word = day ? g_strconcat(scheme->fields[scheme->time_field].name, "=", day, NULL) : *word;
    }
    if (!matches_plan_for(&matches, context, (const char *const *)words, sink, error))
        return FALSE;
    if (!matches.query->has_period ||
        (stores && !g_str_equal(period_kind(&matches.query->period), "day")))
        return user_fail(
            error, "rank needs a day, such as 2019-02-13; without --write, any period will do");

    /* A ranking that is stored already is compared with the longest that can be. */
    g_autoptr(RowGroups) groups = row_groups_new(sizeof(RowGroup), MAX(places, MAX_PLACES), FALSE);
    if (!count(&matches, field, groups, error))
        return FALSE;
    g_autoptr(GString) text = g_string_new(NULL);
    const Ranking order = {groups, row_groups_sort(groups), scheme, field, text};
    if (stores && order.length && !store(&matches, &order, (guint)places, error))
        return FALSE;
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    for (guint i = 0; i < MIN(places, order.length); i++) {
        Typed value = value_at(&order, i);
        const Datum row[] = {datum_number(i + 1), datum_excerpt(&value, G_MAXINT),
                             datum_number((gint64)row_groups_at(groups, i)->size)};
        if (!sink_row(sink, row, error))
            return FALSE;
    }
    return TRUE;
}

const Job RANK_JOB = {
    .name = "rank",
    .arguments = "DAY [FIELD=VALUE...]",
    .group = GROUP_LOOK,
    .summary = "show which phones, or other values, have the most rows on a day",
    .details = "A DAY is written as 2019-02-13. With --write, it also stores the ranking in the "
               "table TABLE_top.",
    .examples = {{"The five phones that made the most calls on that day",
                  "-c demo 2019-02-13 flag=1 -n 5 --full-scan", NULL},
                 {"The five most common values of the field peer",
                  "-c demo 2019-02-13 --by peer -n 5 --full-scan", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME | TOPIC_WRITING,
    .columns = COLUMNS,
    .noun = "place",
    .run = run,
};
