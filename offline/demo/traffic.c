#include "offline/demo/traffic.h"

#include "base/cancel.h"
#include "keys/calls/generator.h"
#include "keys/language/encode.h"
#include "offline/demo/memory.h"

enum {
    TICK_MS = 10,
    KEPT_SECONDS = 15, /* after which a row expires, so that memory stays bounded */
    BUSY_REGIONS = 6,
    BUSY_PHONES = 300,
    LARGE_CELL = 6000000,
    SMALL_CELL = 2000,
    SMALL_ROWS = 40,
    EARLY_START_MS = 4000, /* so that a probe has recent rows to find at once */
};

#define LARGE_ROW "doc-0027"

typedef struct {
    Source *source; /* which owns the traffic */
    const char *table;
    Scheme *scheme;
    TrafficMix mix;
    char hot_phone[GENERATOR_PHONE_SIZE];
    GCancellable *stop;
    GThread *thread;

    GRand *random;
    GStringChunk *arena;
    GArray *cells;
    GQueue written;     /* of GString, the keys that will expire */
    GArray *busy_calls; /* of PhoneCall */
    gint64 replayed;    /* seconds */
    GString *last_even; /* the key that was last written for any phone */
    gint64 began;       /* since the epoch */
    gint64 made;        /* calls */
    gint64 large_gets;  /* so far */
    gint64 now;         /* when the current call is due */
} Traffic;

static guint below(Traffic *traffic, guint limit)
{
    return (guint)g_rand_int_range(traffic->random, 0, (gint32)limit);
}

static PhoneCall any_call(Traffic *traffic)
{
    PhoneCall call = {.time = traffic->now / 1000 * 1000, .seconds = 5 + below(traffic, 600)};
    g_snprintf(call.caller, sizeof call.caller, "120%08u", below(traffic, 100000000));
    g_snprintf(call.callee, sizeof call.callee, "120%08u", below(traffic, 100000000));
    return call;
}

static PhoneCall hot_call(Traffic *traffic, gint64 second)
{
    PhoneCall call = any_call(traffic);
    g_strlcpy(call.caller, traffic->hot_phone, sizeof call.caller);
    call.time = calendar_span_at(traffic->scheme->zone, call.time, UNIT_MONTH).first +
                second % (28L * 86400) * 1000;
    return call;
}

/* The row is valid until the next call. */
static Row row_of(Traffic *traffic, const PhoneCall *call)
{
    Record record = generator_record(traffic->scheme, call);
    Record side = encode_side(traffic->scheme, &record, TRUE);
    Row row = {0};
    g_string_chunk_clear(traffic->arena);
    encode_row(traffic->scheme, &side, 0, traffic->arena, traffic->cells, &row, NULL);
    return row;
}

static void write_call(Traffic *traffic, PhoneCall call)
{
    const TrafficMix *mix = &traffic->mix;
    Row row = row_of(traffic, &call);
    memory_put(traffic->source, traffic->table, &row, traffic->now);
    g_queue_push_tail(&traffic->written, g_string_new_len(row.key.data, (gssize)row.key.length));
    if (traffic->written.length >
        KEPT_SECONDS * (mix->writes + mix->hot_writes + mix->server_writes)) {
        g_autoptr(GString) oldest = g_queue_pop_head(&traffic->written);
        memory_expire(traffic->source, traffic->table, bytes_of_string(oldest));
    }
}

/* source_get is not used, because it would leave this read out of the load. */
static void read_row(const Traffic *traffic, const char *table, Bytes key)
{
    g_autoptr(Page) keys = page_new();
    page_add_row(keys, key);
    page_free(traffic->source->reader->get(traffic->source, table, keys, NULL, NULL));
}

static PhoneCall busy_call(Traffic *traffic)
{
    g_autoptr(Regions) regions =
        traffic->source->ops->regions(traffic->source, traffic->table, NULL, NULL);
    guint servers = regions_count_servers(regions);
    while (traffic->busy_calls->len < BUSY_PHONES) {
        PhoneCall call = any_call(traffic);
        guint region = regions_find(regions, row_of(traffic, &call).key);
        if (region % servers == 0 && region < BUSY_REGIONS * servers)
            g_array_append_val(traffic->busy_calls, call);
    }
    /* The time is any second of the month, so that a row seldom overwrites another. */
    PhoneCall call = g_array_index(traffic->busy_calls, PhoneCall, below(traffic, BUSY_PHONES));
    call.time = hot_call(traffic, below(traffic, 28 * 86400)).time;
    return call;
}

static void make_call(Traffic *traffic, guint draw)
{
    const TrafficMix *mix = &traffic->mix;
    guint limit = mix->writes;
    if (draw < limit) {
        write_call(traffic, any_call(traffic));
        bytes_append(g_string_truncate(traffic->last_even, 0),
                     bytes_of_string(g_queue_peek_tail(&traffic->written)));
    } else if (draw < (limit += mix->hot_writes)) {
        write_call(traffic, hot_call(traffic, traffic->replayed++));
    } else if (draw < (limit += mix->server_writes)) {
        write_call(traffic, busy_call(traffic));
    } else if (draw < limit + mix->hot_reads) {
        PhoneCall call = hot_call(traffic, 0);
        read_row(traffic, traffic->table, row_of(traffic, &call).key);
    } else {
        read_row(traffic, traffic->table, bytes_of_string(traffic->last_even));
    }
}

static void add_large_table(Source *source)
{
    const Bytes keys[] = {bytes_of("doc-0010"), bytes_of("doc-0020"), bytes_of("doc-0030")};
    g_autoptr(GArray) splits = g_array_new(FALSE, FALSE, sizeof(Bytes));
    g_array_append_vals(splits, keys, G_N_ELEMENTS(keys));
    memory_create(source, TRAFFIC_LARGE_TABLE, (const char *const[]){"f", NULL}, splits);
    g_autofree char *value = g_strnfill(LARGE_CELL, 'x');
    for (guint i = 0; i < SMALL_ROWS; i++) {
        g_autofree char *key = g_strdup_printf("doc-%04u", i);
        const Cell cell = {.column = bytes_of("f:data"),
                           .value = {value, g_str_equal(key, LARGE_ROW) ? LARGE_CELL : SMALL_CELL}};
        memory_put(source, TRAFFIC_LARGE_TABLE,
                   &(Row){.key = bytes_of(key), .cells = &cell, .cell_count = 1}, calendar_now());
    }
}

/* They are too few to be drawn by chance, and those that were missed are not made up for. */
static void get_large_row(Traffic *traffic)
{
    gint64 due = (calendar_now() - traffic->began) * traffic->mix.large_gets / 1000;
    if (due > traffic->large_gets)
        read_row(traffic, TRAFFIC_LARGE_TABLE, bytes_of(LARGE_ROW));
    traffic->large_gets = due;
}

static void catch_up(Traffic *traffic)
{
    const TrafficMix *mix = &traffic->mix;
    get_large_row(traffic);
    gint64 rate = mix->writes + mix->reads + mix->hot_writes + mix->hot_reads + mix->server_writes;
    gint64 due = (calendar_now() - traffic->began) * rate / 1000;
    /* After Ctrl-Z, only the last few seconds of missed calls are made. */
    traffic->made = CLAMP(traffic->made, due - rate * EARLY_START_MS / 1000, due);
    for (; traffic->made < due; traffic->made++) {
        traffic->now = traffic->began + traffic->made * 1000 / rate;
        make_call(traffic, below(traffic, (guint)rate));
    }
}

static gpointer work(gpointer data)
{
    Traffic *traffic = data;
    while (cancellable_sleep_until(traffic->stop, seconds_from_now(TICK_MS / 1000.0), NULL))
        catch_up(traffic);
    return NULL;
}

static void free_key(gpointer key)
{
    g_string_free(key, TRUE);
}

static void stop(gpointer data)
{
    Traffic *traffic = data;
    g_cancellable_cancel(traffic->stop);
    g_thread_join(traffic->thread);
    g_queue_clear_full(&traffic->written, free_key);
    g_array_unref(traffic->busy_calls);
    g_string_free(traffic->last_even, TRUE);
    g_array_unref(traffic->cells);
    g_string_chunk_free(traffic->arena);
    g_rand_free(traffic->random);
    g_object_unref(traffic->stop);
    scheme_unref(traffic->scheme);
    g_free(traffic);
}

void traffic_start(Source *source, const char *table, Scheme *scheme, const TrafficMix *mix)
{
    Traffic *traffic = g_new(Traffic, 1);
    *traffic = (Traffic){.source = source,
                         .table = table,
                         .scheme = scheme_ref(scheme),
                         .mix = *mix,
                         .stop = g_cancellable_new(),
                         .random = g_rand_new(),
                         .last_even = g_string_new(NULL),
                         .began = calendar_now() - EARLY_START_MS,
                         .arena = g_string_chunk_new(256),
                         .cells = g_array_new(FALSE, FALSE, sizeof(Cell)),
                         .busy_calls = g_array_new(FALSE, FALSE, sizeof(PhoneCall))};
    g_strlcpy(traffic->hot_phone, mix->hot_phone ? mix->hot_phone : "", sizeof traffic->hot_phone);
    traffic->now = traffic->began;
    if (mix->large_gets)
        add_large_table(source);
    if (mix->hot_reads) {
        PhoneCall call = hot_call(traffic, 0);
        Row row = row_of(traffic, &call);
        memory_put(source, table, &row, call.time);
    }
    /* The second run makes the calls that became due during the first. */
    catch_up(traffic);
    catch_up(traffic);
    traffic->thread = g_thread_new("traffic", work, traffic);
    memory_attach(source, traffic, stop);
}
