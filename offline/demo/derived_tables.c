#include "offline/demo/derived_tables.h"

#include "cluster/rows/row_groups.h"
#include "keys/language/decode.h"
#include "keys/language/encode.h"
#include "keys/language/index.h"
#include "keys/schemes/builtin.h"
#include "offline/demo/memory.h"

enum {
    PEOPLE = 10,
    SOURCES = 4,
    TOP = 10
};

/* The month whose days are ranked: February 2019, at +08:00. */
static const Span RANKED = {1548950400000, 1551369599999};

typedef struct {
    Source *source;
    GStringChunk *arena;
    GArray *cells;
} Filler;

static void put_record(const Filler *filler, const char *table, const Scheme *scheme,
                       const Record *record, gint64 time)
{
    Row row;
    if (encode_row(scheme, record, 0, filler->arena, filler->cells, &row, NULL))
        memory_put(filler->source, table, &row, time);
}

static void create(const Filler *filler, const char *table, const Scheme *scheme)
{
    g_auto(GStrv) families = encode_families(scheme, NULL);
    memory_create(filler->source, table, (const char *const *)families, NULL);
}

/* Each call is an event of one of a few people. */
static void add_event(const Filler *filler, const Scheme *timeline, guint number, gint64 time)
{
    static const char *const events[SOURCES] = {"signed in", "viewed the bill", "paid",
                                                "called support"};
    g_autofree char *person = g_strdup_printf("p%u", number % PEOPLE);
    guint source = number / PEOPLE % SOURCES;
    Record record = {0};
    record_set(&record, scheme_field_named(timeline, "person"), value_text(bytes_of(person)));
    record_set(&record, timeline->time_field, value_number(time));
    record_set(&record, scheme_field_named(timeline, "source"), value_number(source));
    record_set(&record, scheme_field_named(timeline, "event"),
               value_text(bytes_of(events[source])));
    put_record(filler, "events", timeline, &record, time);
}

static void add_ranking(const Filler *filler, const Scheme *top, RowGroups *people, gint64 day)
{
    for (guint i = 0, count = row_groups_sort(people); i < count; i++) {
        const RowGroup *person = row_groups_at(people, i);
        Record record = {0};
        record_set(&record, scheme_field_named(top, "person"),
                   value_text(row_group_id(person).name));
        record_set(&record, top->time_field, value_number(day));
        record_set(&record, scheme_field_named(top, "count"), value_number((gint64)person->size));
        put_record(filler, "calls_top", top, &record, day);
    }
}

void demo_add_derived_tables(Source *source)
{
    g_autoptr(Scheme) calls = builtin_scheme_parse(BUILTIN_SCHEME_DEFAULT, NULL, NULL);
    g_autoptr(Scheme) timeline = builtin_scheme_parse("timeline", NULL, NULL);
    g_autoptr(Scheme) top = builtin_scheme_parse("daily-top", NULL, NULL);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_autoptr(GPtrArray) days = g_ptr_array_new_with_free_func((GDestroyNotify)row_groups_free);
    Filler filler = {source, arena, cells};
    Index index = index_on(calls, calls->mirror.b);
    create(&filler, "events", timeline);
    create(&filler, "calls_top", top);
    memory_create(source, "calls_by_peer", (const char *const[]){index.family, NULL}, NULL);
    for (gint64 day = RANKED.first; day < RANKED.last; day += G_TIME_SPAN_DAY / 1000)
        g_ptr_array_add(days, row_groups_new(sizeof(RowGroup), TOP, FALSE));

    g_autoptr(Page) rows =
        source->reader->fetch(source, &(Scan){.table = "calls"}, G_MAXINT32, NULL, NULL);
    own_reads_add_page(source->own_reads, "calls", rows);
    for (guint i = 0; i < rows->rows->len; i++) {
        const Row *row = page_row(rows, i);
        Decoded decoded;
        if (decode_row(calls, row, &(Record){0}, arena, &decoded) != ROW_MATCHES ||
            decode_missing(calls, &decoded.record))
            continue;
        const Value *values = decoded.record.values;
        gint64 time = values[calls->time_field].low;
        Cell cell = index_cell(calls, &index, row->key, &decoded.record, arena);
        memory_put(source, "calls_by_peer",
                   &(Row){.key = index_key(calls, &index, &values[index.field], arena),
                          .cells = &cell,
                          .cell_count = 1},
                   time);
        if (values[calls->mirror.flag].low == calls->mirror.as_given)
            add_event(&filler, timeline, i, time);
        if (time >= RANKED.first && time <= RANKED.last) {
            RowGroups *people = days->pdata[(time - RANKED.first) / (G_TIME_SPAN_DAY / 1000)];
            row_groups_find(people,
                            (GroupId){GROUP_ID_BYTES, .name = values[calls->mirror.a].first})
                ->size++;
        }
    }
    for (guint day = 0; day < days->len; day++)
        add_ranking(&filler, top, days->pdata[day], RANKED.first + day * (G_TIME_SPAN_DAY / 1000));
}
