#include "base/error.h"
#include "jobs/core/job.h"
#include "jobs/reading/matches.h"
#include "jobs/schemes/choose.h"
#include "keys/language/encode.h"
#include "keys/query/query.h"

static const JobColumn COLUMNS[] = {{.name = "key"}, {.name = "salt"}, {0}};

/* A time given to the second covers a thousand milliseconds. A key takes the first. */
static Record settle_times(const Scheme *scheme, const Query *query)
{
    Record record = query->record;
    for (int i = 0; i < scheme->field_count; i++) {
        const Value *time = scheme->fields[i].type == FIELD_TIME ? record_get(&record, i) : NULL;
        if (time &&
            calendar_wall(scheme->zone, time->high) - calendar_wall(scheme->zone, time->low) < 1000)
            record_set(&record, i, value_number(time->low));
    }
    return record;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    context_allow_no_table(context);
    if (!context_need_scheme(context, sink, error))
        return FALSE;
    g_autoptr(Query) query =
        matches_read_query(context, request_arguments(context->request), error);
    if (!query)
        return FALSE;
    Record record = settle_times(context->scheme, query);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GArray) keys = encode_keys(context->scheme, &record, query->arena, &failure);
    if (!keys)
        return user_fail(error, "cannot make a whole key: %s. `plan` gives the bounds of a range",
                         failure->message);

    sink_begin(sink, &(Heading){.columns = COLUMNS});
    for (guint i = 0; i < keys->len; i++) {
        const EncodedKey *encoded = &g_array_index(keys, EncodedKey, i);
        if (!sink_row(sink, (Datum[]){datum_key(encoded->key), datum_salt(&encoded->salt)}, error))
            return FALSE;
    }
    return TRUE;
}

const Job KEY_JOB = {
    .name = "key",
    .arguments = "QUERY",
    .argument_kind = WORD_QUERY,
    .group = GROUP_LEARN,
    .summary = "build the row key for the values that you give",
    .details = "It needs no cluster.",
    .examples = {{"The key of one call, and its salt", "13112341234 '2019-02-13 12:12:12'", NULL},
                 {"The same call under another scheme",
                  "-s calls-day 13112341234 '2019-02-13 12:12:12'", NULL}},
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .noun = "key",
    .run = run,
};
