#include "net/jobs/job.h"
#include "net/jobs/traffic.h"

static const JobColumn COLUMNS[] = {
    {.name = "caller"}, {.name = "callee"}, {.name = "time"}, {.name = "seconds"}, {0}};

static gboolean run(Context *context, Sink *sink, GError **error)
{
    /* The times are wall-clock times, so a zone matters only for the hours that it skips. */
    if (request_option(context->request, "scheme") && !context_need_scheme(context, sink, error))
        return FALSE;
    g_autoptr(GTimeZone) zone =
        context->scheme ? g_time_zone_ref(context->scheme->zone) : g_time_zone_new_utc();
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    GeneratorOptions options = {.phones = 1000, .calls = 10000};
    if (!traffic_read(context->request, "2019", zone, &options, arena, error))
        return FALSE;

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

const Job GENERATE_JOB = {
    .name = "generate",
    .summary = "offline: a made-up call log, as CSV; 10,000 calls of 1,000 phones in 2019",
    .example = "--phones 50 --calls 5 --period 2019-02",
    .options = (const JobOption[]){TRAFFIC_OPTIONS, {0}},
    .columns = COLUMNS,
    .noun = "call",
    .prefers_csv = TRUE,
    .run = run,
};
