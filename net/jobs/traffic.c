#include "net/jobs/traffic.h"

#include "keys/error.h"
#include "keys/figure.h"
#include "keys/query/period.h"
#include "keys/query/typed.h"

enum {
    MAX_PHONES = 100000000
};

static gboolean read_heavy(const Request *request, GeneratorOptions *options, GStringChunk *arena,
                           GError **error)
{
    const char *typed = request_option(request, "heavy");
    guint64 percent = 10;
    if (!request_within(request, "heavy-share", 1, 90, &percent, error))
        return FALSE;
    if (!typed)
        return !request_option(request, "heavy-share") ||
               keys_fail(error, "--heavy-share needs --heavy PHONE");
    g_autofree char *phone = typed_phone(typed, "86", error);
    options->heavy_phone = phone ? g_string_chunk_insert(arena, phone) : NULL;
    options->heavy_share = (double)percent / 100;
    return phone != NULL;
}

gboolean traffic_read(const Request *request, const char *usual_period, GTimeZone *zone,
                      GeneratorOptions *options, GStringChunk *arena, GError **error)
{
    const char *typed = request_option(request, "period");
    guint64 phones = options->phones;
    guint64 seed = 1;
    Period period;
    if (!request_within(request, "phones", 2, MAX_PHONES, &phones, error) ||
        !request_within(request, "calls", 1, G_MAXINT64, &options->calls, error) ||
        !request_within(request, "seed", 0, G_MAXUINT32, &seed, error) ||
        !period_parse(typed ? typed : usual_period, zone, &period, error) ||
        !read_heavy(request, options, arena, error))
        return FALSE;
    options->phones = (guint)phones;
    options->seed = (guint32)seed;
    options->period = period.span;
    options->realistic = request_option(request, "realistic") != NULL;
    return options->calls <= generator_capacity(options) ||
           keys_fail(error,
                     "only %s calls fit in this period, since a key holds one call of a phone each "
                     "second; give more --phones or a longer --period",
                     figure_count((double)generator_capacity(options)).text);
}
