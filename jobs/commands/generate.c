#include "base/error.h"
#include "base/format.h"
#include "jobs/core/job.h"
#include "jobs/schemes/choose.h"
#include "keys/calls/generator.h"
#include "keys/calls/phones.h"
#include "keys/query/field_parse.h"
#include "keys/query/period.h"
#include "keys/query/typed.h"
#include "keys/review/made_up.h"

enum {
    MAX_PHONES = 100000000
};

typedef struct {
    guint64 distinct, records, phones, calls, seed, heavy_percent;
    const char *period, *heavy;
    gboolean realistic;
} Options;

static const Option OPTIONS[] = {
    {"records", 0, "N", "how many records to make", NUMBER_IN(Options, records), .usual = 10000},
    {"distinct", 0, "N", "how many values the first field has", NUMBER_IN(Options, distinct),
     .usual = 1000, .least = 1, .most = MAX_PHONES},
    {"calls", 0, "N", "the same as --records", NUMBER_IN(Options, calls)},
    {"phones", 0, "N", "the same as --distinct", NUMBER_IN(Options, phones), .least = 1,
     .most = MAX_PHONES},
    {"period", 0, "PERIOD", "the period in which the records' times lie", TEXT_IN(Options, period),
     .usual_text = "2019"},
    {"seed", 0, "N", "the same seed gives the same records", NUMBER_IN(Options, seed), .usual = 1,
     .most = G_MAXUINT32},
    {"realistic", 0, NULL,
     "begin phone numbers with real prefixes instead of 120; such numbers may belong to real "
     "people",
     FLAG_IN(Options, realistic)},
    {"heavy", 0, "VALUE", "put this value of the first field in many of the records",
     TEXT_IN(Options, heavy)},
    {"heavy-share", 0, "PERCENT", "the share of the records that have the --heavy value",
     NUMBER_IN(Options, heavy_percent), .usual = 10, .least = 1, .most = 90},
    {0},
};

static const JobColumn COLUMNS[] = {
    {.name = "caller"}, {.name = "callee"}, {.name = "time"}, {.name = "seconds"}, {0}};

static const JobColumn RECORD_COLUMNS[] = {{.name = "fields", .kind = COLUMN_FIELDS}, {0}};

static guint64 record_count(const Options *options)
{
    return options->calls ? options->calls : options->records;
}

static guint distinct_count(const Options *options)
{
    return (guint)(options->phones ? options->phones : options->distinct);
}

static gboolean generate_calls(const Context *context, Sink *sink, GError **error)
{
    /* The times are local times, so a zone matters only for the hours that it skips. */
    GTimeZone *zone = context->scheme ? context->scheme->zone : calendar_utc();
    const Options *given = OPTIONS_OF(context->request, Options);
    if (distinct_count(given) < 2)
        return user_fail(error, "a call needs two phones, so --phones takes a number from 2");
    Period period;
    if (!period_parse(given->period, zone, &period, error))
        return FALSE;
    g_autofree char *heavy = given->heavy ? typed_phone(given->heavy, "86", error) : NULL;
    if (given->heavy && !heavy)
        return FALSE;
    GeneratorOptions options = {.phones = distinct_count(given),
                                .calls = record_count(given),
                                .seed = (guint32)given->seed,
                                .realistic = given->realistic,
                                .period = period.span,
                                .heavy_phone = heavy,
                                .heavy_share = heavy ? (double)given->heavy_percent / 100 : 0};
    if (options.calls > generator_capacity(&options))
        return user_fail(error,
                         "only %s calls fit in this period, since a phone can have only one call "
                         "in each second; give more --phones or a longer --period",
                         format_count((double)generator_capacity(&options)).text);

    g_autoptr(Generator) generator = generator_new(&options);
    g_autoptr(GString) time = g_string_new(NULL);
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    for (PhoneCall call; generator_next(generator, &call);) {
        calendar_append_instant(g_string_truncate(time, 0), zone, call.time);
        const Datum row[] = {datum_text(call.caller), datum_text(call.callee),
                             datum_text(time->str), datum_number(call.seconds)};
        if (!sink_row(sink, row, error) ||
            g_cancellable_set_error_if_cancelled(context->cancellable, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_heavy_value(const Options *options, const RecordMaker *maker,
                                 GStringChunk *arena, Value *heavy, GError **error)
{
    if (options->realistic)
        return user_fail(error, "--realistic is for phone numbers, and the scheme %s has none",
                         maker->scheme->name);
    if (options->heavy && maker->subject < 0)
        return user_fail(error, "--heavy gives a value of a field, and this key has only the time");
    return !options->heavy || field_parse(maker->scheme, maker->subject, bytes_of(options->heavy),
                                          &(FieldStyle){0}, arena, heavy, error);
}

/* Records with the scheme's own fields, in time order. */
static gboolean generate_records(const Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    Scheme *scheme = context->scheme;
    RecordMaker maker = record_maker_new(scheme, G_MAXUINT32);
    g_autoptr(GStringChunk) heavy_arena = g_string_chunk_new(64);
    Value heavy = {0};
    Period period;
    if (!period_parse(options->period, scheme->zone, &period, error) ||
        !read_heavy_value(options, &maker, heavy_arena, &heavy, error))
        return FALSE;

    /* If the key holds only the first field, each record needs a value of its own. */
    gboolean is_unique = maker.subject >= 0 && scheme->key->fields == 1U << maker.subject;
    double seconds = (double)(period.span.last - period.span.first) / 1000;
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)options->seed);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    guint64 first_value = g_rand_int(random);
    sink_begin(sink, &(Heading){.columns = RECORD_COLUMNS, .scheme = scheme});
    for (guint64 i = 0; i < record_count(options); i++) {
        guint64 value = is_unique ? i : g_rand_int(random) % distinct_count(options);
        gboolean is_heavy =
            options->heavy && g_rand_double(random) * 100 < (double)options->heavy_percent;
        double progress = ((double)i + g_rand_double(random)) / (double)record_count(options);
        Record record;
        g_string_chunk_clear(arena);
        made_up_record(&maker,
                       is_heavy ? heavy : made_up_subject(&maker, first_value + value, arena),
                       period.span.first + (gint64)(progress * seconds) * 1000,
                       (first_value << 32) + i, arena, &record);
        if (!sink_row(sink, (Datum[]){datum_fields(&record)}, error) ||
            g_cancellable_set_error_if_cancelled(context->cancellable, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    if (!options->heavy && request_was_given(context->request, &options->heavy_percent))
        return user_fail(error, "--heavy-share needs --heavy VALUE");
    if (context->request->scheme.names.last && !context_need_scheme(context, sink, error))
        return FALSE;
    return context->scheme && !phones_come_first(context->scheme)
               ? generate_records(context, sink, error)
               : generate_calls(context, sink, error);
}

const Job GENERATE_JOB = {
    .name = "generate",
    .group = GROUP_FILL,
    .summary = "make up test records, as CSV that `load` can read",
    .details = "It needs no cluster.",
    .examples = {{"Five calls among 50 phones in one month",
                  "--records 5 --distinct 50 --period 2019-02", NULL},
                 {"Five records for another scheme", "-s timeline --records 5", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .noun = "record",
    .prefers_csv = TRUE,
    .run = run,
};
