#include "base/error.h"
#include "base/format.h"
#include "jobs/commands/describe/lines.h"
#include "jobs/core/job.h"
#include "jobs/monitoring/region_sizes.h"
#include "jobs/reading/column_types.h"
#include "jobs/reading/odd_timestamps.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/from_writer.h"
#include "jobs/schemes/guess.h"
#include "jobs/schemes/table_sample.h"
#include "keys/language/decode.h"

/* It is no failure if no scheme fits. */
static gboolean find_scheme(Context *context, Sink *sink, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (context_need_fit(context, sink, &failure) || !error_is(failure, ERROR_MISFIT))
        return call_succeeded(&failure, error);
    if (context->request->scheme.names.last)
        sink_finding(sink, FINDING_WARN, "scheme-misfit", "%s", failure->message);
    g_clear_pointer(&context->scheme, scheme_unref);
    return TRUE;
}

/* A sampled key that the scheme explains, or else any. The search starts in the middle. */
static Bytes example_key(const GArray *keys, const Scheme *scheme)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(256);
    for (guint i = 0; i < keys->len; i++) {
        Bytes key = g_array_index(keys, TimedKey, (keys->len / 2 + i) % keys->len).key;
        Decoded decoded = {0};
        g_string_chunk_clear(arena);
        if (decode_key(scheme, key, arena, &decoded) && decoded.check != SALT_WRONG)
            return key;
    }
    return g_array_index(keys, TimedKey, keys->len / 2).key;
}

static gboolean add_known_keys(const Context *context, Sink *sink, GError **error)
{
    const WeightedKeys *sample = context->sample->keys;
    g_autofree char *misfits = weighted_keys_explain_misfits(sample, context->scheme);
    if (misfits && context->fit.verdict == FIT_ALL)
        sink_finding(sink, FINDING_WARN, "stray-keys", "%s", misfits);
    for (const Scheme *scheme = context->scheme; scheme; scheme = scheme->next) {
        const KeyLayout layout = {.text = scheme->key_text,
                                  .scheme = scheme->name,
                                  .example = example_key(sample->keys, scheme)};
        if (!describe_key(&layout, sink, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_guessed_key(const Context *context, Sink *sink, GError **error)
{
    g_auto(Guess) guess = {0};
    if (!guess_scheme(context, &guess, error))
        return FALSE;
    const Detection *best = &g_array_index(guess.found.detections, Detection, 0);
    if (best->share < 1 && (guess.found.other_keys || guess.found.detections->len > 1))
        sink_finding(sink, FINDING_WARN, "partial-guess",
                     "the guessed key explains only %s of the sampled keys, so it may miss rows; "
                     "`detect` looks for the schemes of the others",
                     format_share(best->share).text);
    const KeyLayout layout = {.text = guess.scheme->key_text,
                              .salt = best->salt,
                              .example = example_key(context->sample->keys->keys, guess.scheme)};
    return describe_key(&layout, sink, error);
}

static gboolean add_columns(const Context *context, CellReader *types, Sink *sink, GError **error)
{
    const GArray *columns = context->sample->columns;
    columns_add_choices(columns, types->choices);
    for (guint i = 0; i < columns->len; i++)
        if (!describe_column(&g_array_index(columns, FoundColumn, i), types, sink, error))
            return FALSE;
    return TRUE;
}

static void say_why_no_rows(const Context *context, const TableInfo *info, Sink *sink)
{
    if (!info->enabled)
        sink_finding(sink, FINDING_NOTE, "disabled",
                     "%s is disabled, so its keys and columns cannot be read", context->table);
    else if (context->sample && context->sample->has_expired)
        sink_finding(sink, FINDING_NOTE, "expired",
                     "every sampled row of %s has expired, and Phoenix hides it; `scan` shows what "
                     "is stored",
                     context->table);
    else if (context->sample && context->sample->problem)
        sink_finding(sink, FINDING_NOTE, "no-rows", "the rest of %s has no rows", context->table);
    else if (context->sample)
        sink_finding(sink, FINDING_NOTE, "empty-table", "%s has no rows", context->table);
    else
        sink_finding(sink, FINDING_NOTE, "no-rows",
                     "%s holds no rows, so it has no keys or columns", context->source->label);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    if (!context_need_table(context, error))
        return FALSE;
    g_autoptr(TableInfo) info = source_describe_even_if_disabled(context->source, context->table,
                                                                 context->cancellable, error);
    if (!info || !context_need_regions(context, error))
        return FALSE;
    /* The watch finds the size while the rows are read. */
    if (info->enabled)
        context_need_watch(context, NULL);
    if (info->enabled && context->source->reader &&
        !context_need_whole_sample(context, sink, error))
        return FALSE;
    gboolean has_rows = context->sample && context->sample->rows->rows->len;
    if (has_rows && !find_scheme(context, sink, error))
        return FALSE;
    g_autoptr(GArray) no_keys = g_array_new(FALSE, FALSE, sizeof(Bytes));
    if (!has_rows && !context->scheme && context->source->reader)
        context->scheme = from_writer(context, no_keys, sink);
    gboolean fits = context->scheme != NULL;
    g_autoptr(CellReader) types = cell_reader_new();
    if (has_rows && !column_types_complete(types, context, sink, error))
        return FALSE;
    Size size = info->enabled ? region_sizes_read_total(context, sink) : SIZE_UNKNOWN;

    sink_begin(sink, &(Heading){.columns = DESCRIBE_COLUMNS, .types = types});
    if (!describe_table(context, info->enabled, size, sink, error))
        return FALSE;
    if (info->families->len == 0 && source_service(context->source))
        sink_finding(sink, FINDING_NOTE, "no-families",
                     "the families' settings are unknown: they need a master that answers, the "
                     "right to see them, and on Thrift2 HBase 2.2 or later");
    for (guint i = 0; i < info->families->len; i++)
        if (!describe_family(&g_array_index(info->families, Family, i), sink, error))
            return FALSE;
    if (!has_rows) {
        say_why_no_rows(context, info, sink);
        return TRUE;
    }
    if (!(fits ? add_known_keys : add_guessed_key)(context, sink, error) ||
        !add_columns(context, types, sink, error))
        return FALSE;
    odd_timestamps_report_page(context->sample->rows, sink);
    if (!fits)
        sink_finding(sink, FINDING_NOTE, "guessed",
                     "the key and the types are guesses from the sampled rows. `scan --as auto` "
                     "uses the types, and `detect --save` remembers both");
    return TRUE;
}

const Job DESCRIBE_JOB = {
    .name = "describe",
    .summary = "what a table holds: its families, its key, and its columns' types",
    .example = "-c demo:shop",
    .topics = TOPIC_SCHEME | TOPIC_METRICS,
    .columns = DESCRIBE_COLUMNS,
    .noun = "line",
    .run = run,
};
