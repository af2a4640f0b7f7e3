#include "keys/language/decode.h"
#include "base/escape.h"
#include "jobs/core/job.h"
#include "jobs/schemes/choose.h"
#include "keys/language/derivation.h"
#include "keys/language/evaluate.h"

static const JobColumn COLUMNS[] = {
    {.name = "key", .show = SHOW_IF_ROOM},
    {.name = "fields", .kind = COLUMN_FIELDS},
    {.name = "salt"},
    {.name = "salt_ok"},
    {0},
};

static void report_wrong_salt(const Scheme *scheme, const char *shown, const Decoded *decoded,
                              GStringChunk *arena, Sink *sink)
{
    g_autoptr(GString) text = g_string_new("does not follow from its fields");
    if (scheme->salt) {
        Evaluator evaluator = {.scheme = scheme, .record = &decoded->record, .arena = arena};
        Value salt = evaluate(&evaluator, scheme->salt);
        value_append(g_string_assign(text, "should be "), &salt);
    }
    sink_finding(sink, FINDING_FAIL, "wrong-salt", "the salt of '%s' %s", shown, text->str);
}

static gboolean add_key(const Scheme *schemes, Bytes key, GStringChunk *arena, Sink *sink,
                        GError **error)
{
    const Scheme *scheme = fit_scheme_for_key(schemes, key, arena);
    g_autofree char *shown = escape(key, ESCAPE_KEY);
    Decoded decoded;
    if (decode_key(scheme, key, arena, &decoded)) {
        if (decoded.ambiguous)
            sink_finding(sink, FINDING_WARN, "ambiguous-key",
                         "'%s' can be split into fields in more than one way; this is one", shown);
    } else if (decode_bound(scheme, key, arena, &decoded)) {
        sink_finding(sink, FINDING_NOTE, "partial-key",
                     "'%s' is only the start of a key, and is decoded as far as it goes", shown);
    } else {
        g_autofree char *layout = derivation_layout(scheme);
        sink_finding(sink, FINDING_FAIL, "other-layout", "'%s' is not a key of the scheme %s: %s",
                     shown, scheme->name, layout);
    }
    if (decoded.check == SALT_WRONG)
        report_wrong_salt(scheme, shown, &decoded, arena, sink);
    const Datum row[] = {datum_key(key), datum_fields(&decoded.record), datum_salt(&decoded.salt),
                         datum_salt_check(decoded.check)};
    return sink_row(sink, row, error);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1024);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (const char *const *text = request_arguments(context->request); *text; text++) {
        Bytes key;
        if (!escape_parse(arena, *text, &key, error))
            return FALSE;
        g_array_append_val(keys, key);
    }
    context_allow_no_table(context);
    if (!context_need_scheme(context, sink, error))
        return FALSE;
    if (context->scheme->names && context_is_online(context) &&
        !context_need_source(context, error))
        return FALSE;
    context_fetch_names(context, keys, sink);
    sink_begin(sink, &(Heading){.columns = COLUMNS, .scheme = context->scheme});
    for (guint i = 0; i < keys->len; i++)
        if (!add_key(context->scheme, g_array_index(keys, Bytes, i), arena, sink, error))
            return FALSE;
    return TRUE;
}

const Job DECODE_JOB = {
    .name = "decode",
    .arguments = "KEY...",
    .group = GROUP_LEARN,
    .summary = "split a row key into its fields, and check its salt",
    .details = "It needs no cluster.",
    .examples = {{"The phone and the time in a key", "'176_13112341234_2019-02-13 12:12:12'", NULL},
                 {"A key with the wrong salt", "'041_13112341234_2019-02-13 12:12:12'", NULL}},
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .noun = "key",
    .run = run,
};
