#include "keys/detect/detect.h"

#include "base/error.h"
#include "base/format.h"
#include "jobs/core/job.h"
#include "jobs/input/key_file.h"
#include "jobs/output/printer.h"
#include "jobs/reading/column_types.h"
#include "jobs/schemes/from_writer.h"
#include "jobs/schemes/guess.h"
#include "jobs/schemes/next_command.h"
#include "jobs/schemes/remembered.h"
#include "jobs/schemes/table_sample.h"
#include "keys/parse/parse.h"
#include "keys/review/key_start.h"

enum {
    MOST_KEYS = 3000 /* from a file, and for a writer */
};

typedef struct {
    const char *keys, *encoding;
    guint64 pick;
    gboolean save, force;
} Options;

static const Option OPTIONS[] = {
    {"keys", 0, "FILE",
     "read the keys from a file: one key on each line, or the output of hbase shell or rowscope",
     PATH_IN(Options, keys)},
    {"encoding", 0, "CHARSET", "the character set of that file (default: UTF-8)",
     TEXT_IN(Options, encoding)},
    {"pick", 0, "N", "if it finds several schemes, print number N", NUMBER_IN(Options, pick),
     .usual = 1},
    {"save", 0, NULL, "save the schemes that it finds, so that later commands need no -s",
     FLAG_IN(Options, save)},
    {"force", 0, NULL, "let --save replace a file", FLAG_IN(Options, force)},
    {0},
};

static const JobColumn COLUMNS[] = {{.name = "text"},
                                    {.name = "salt", .show = SHOW_IN_JSONL},
                                    {.name = "share", .show = SHOW_IN_JSONL},
                                    {0}};

static void append_answer(GString *text, const Detection *detection)
{
    if (detection->kind == DETECTED_FORMULA)
        g_string_append_printf(text, "the salt is %s", detection->salt);
    else if (detection->kind == DETECTED_LAYOUT)
        g_string_append_printf(text, "the key looks like %s, but no formula was found for its salt",
                               detection->key);
    else
        g_string_append_printf(text, "the key looks like %s, and no salt was found",
                               detection->key);
}

static void append_days(GString *text, Span written)
{
    g_autofree char *first = g_strdup_printf("%.10s", format_date(written.first).text);
    g_autofree char *last = g_strdup_printf("%.10s", format_date(written.last).text);
    if (g_str_equal(first, last))
        g_string_append_printf(text, ", written on %s", first);
    else
        g_string_append_printf(text, ", written from %s to %s", first, last);
}

/* The answer, and then which keys it is for. The caller frees it. */
static char *describe(const GArray *detections, guint index, const char *all)
{
    const Detection *detection = &g_array_index(detections, Detection, index);
    GString *text = g_string_new(NULL);
    append_answer(text, detection);
    if (detections->len > 1)
        g_string_append_printf(text, ". This is scheme %u of %u. It fits ", index + 1,
                               detections->len);
    else
        g_string_append(text, ". This fits ");
    g_string_append_printf(text, "%s of %s", format_share(detection->share).text, all);
    if (detections->len > 1 && detection->written.first <= detection->written.last)
        append_days(text, detection->written);
    if (detection->evidence && detection->kind != DETECTED_FORMULA)
        g_string_append_printf(text, ". %s", detection->evidence);
    return g_string_free(text, FALSE);
}

/* One scheme as a file. Its first line says what was found. */
static GString *file_of(const GArray *detections, guint index, const char *all)
{
    g_autofree char *about = describe(detections, index, all);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "# Detected: %s.\n%s", about,
                    g_array_index(detections, Detection, index).text->str);
    return text;
}

static void report(const GArray *detections, guint picked, const char *all, Sink *sink)
{
    for (guint i = 0; i < detections->len; i++) {
        const Detection *detection = &g_array_index(detections, Detection, i);
        g_autofree char *about = describe(detections, i, all);
        if (i == picked && detection->kind == DETECTED_LAYOUT)
            sink_finding(sink, FINDING_FAIL, "salt-not-found",
                         "%s. You can still use this scheme: a lookup then tries every salt",
                         about);
        else
            sink_finding(sink, FINDING_NOTE, "scheme", "%s", about);
        if (detection->evidence && detection->kind == DETECTED_FORMULA)
            sink_optional_note(sink, NOTE_IF_VERBOSE, "evidence", "%s", detection->evidence);
    }
}

static gboolean add_values(Context *context, GString *text, Sink *sink, GError **error)
{
    g_autoptr(Scheme) scheme = scheme_parse("detected", bytes_of_string(text), NULL, error);
    return scheme && column_types_append_statements(context, scheme, sink, text, error);
}

/* Every scheme, or the one that --pick names. */
static gboolean save(Context *context, const char *all, const GArray *detections, Sink *sink,
                     GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    gboolean only_picked = request_was_given(context->request, &options->pick);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < detections->len; i++) {
        if (only_picked && i + 1 != options->pick)
            continue;
        g_autoptr(GString) text = file_of(detections, i, all);
        if (!options->keys && !add_values(context, text, sink, error))
            return FALSE;
        g_strv_builder_add(builder, text->str);
    }
    g_auto(GStrv) texts = g_strv_builder_end(builder);
    g_autofree char *table = context->table
                                 ? g_strdup(context->table)
                                 : table_name_parse(context->request->shared.table, error);
    return table && remembered_save(table, (const char *const *)texts, options->force, sink, error);
}

static gboolean check_options(const Request *request, GError **error)
{
    const Options *options = OPTIONS_OF(request, Options);
    if (options->force && !options->save)
        return user_fail(error, "--force goes with --save");
    return !options->save || !options->keys || request->shared.table ||
           user_fail(error, "--save needs -t, to say which table these keys are from");
}

/* It removes the spaces at the end of `text`. */
static gboolean print_scheme(char *text, const char *salt, double share, Sink *sink, GError **error)
{
    sink_begin(sink, &(Heading){.columns = COLUMNS, .bare = TRUE});
    return sink_row(sink,
                    (Datum[]){datum_text(g_strchomp(text)), datum_text(salt), datum_real(share, 3)},
                    error);
}

static gboolean print_writers(const Context *context, const Scheme *scheme, Fit fit, Sink *sink,
                              GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    const Scheme *all = scheme;
    for (const Scheme *each = all; each; each = each->next) {
        g_ptr_array_add(texts, (char *)each->text);
        if (texts->len == options->pick)
            scheme = each;
    }
    if (!option_check_most("pick", options->pick, texts->len, error))
        return FALSE;
    if (all->next && !options->save)
        sink_finding(sink, FINDING_WARN, "several-schemes",
                     "the keys follow %u schemes, and a lookup with only one of them misses the "
                     "rows of the others. --pick N prints another",
                     texts->len);
    g_ptr_array_add(texts, NULL);
    sink_finding(
        sink, FINDING_NOTE, "scheme",
        "this scheme comes from %s, so the table needs no -s. It fits %u of %u sampled keys",
        scheme->writer, fit.right, fit.keys);
    if (options->save && !remembered_save(context->table, (const char *const *)texts->pdata,
                                          options->force, sink, error))
        return FALSE;
    g_autofree char *text = g_strdup(scheme->text);
    return print_scheme(text, scheme->salt ? scheme->writer : NULL,
                        fit.keys ? (double)fit.right / fit.keys : 1, sink, error);
}

static void suggest_next(const Context *context, const Detection *picked, Sink *sink)
{
    g_autoptr(Scheme) scheme = scheme_parse("detected", bytes_of_string(picked->text), NULL, NULL);
    if (!scheme)
        return;
    g_autofree char *design =
        key_start_find(scheme).kind == START_TIME ? next_command_for_key(context) : NULL;
    if (design)
        sink_finding(sink, FINDING_NOTE, CHECK_NEXT_COMMAND,
                     "all current writes go to one region, since the key begins with the time; %s",
                     design);
    if (picked->kind != DETECTED_FORMULA || !sample_has_wrong_salt(context, scheme))
        return;
    const char *output = context->request->shared.output;
    const char *file =
        output && printer_is_for_people(context->request) ? output : "detected.scheme";
    g_autofree char *repair = next_command_for_salts(context, file);
    if (repair)
        sink_finding(sink, FINDING_NOTE, CHECK_NEXT_COMMAND,
                     "some rows have another salt than this scheme gives. Check that the "
                     "application now uses it, and save it as %s. Then, %s",
                     file, repair);
}

/* `all` names the keys that the shares are of. */
static gboolean print_found(Context *context, const DetectedSchemes *found, guint key_count,
                            const char *all, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    const GArray *detections = found->detections;
    guint64 pick = options->pick;
    if (found->doubt) {
        sink_finding(sink, FINDING_FAIL, "thin-evidence", "%s", found->doubt);
        return TRUE;
    }
    if (!option_check_most("pick", pick, detections->len, error))
        return FALSE;
    report(detections, (guint)pick - 1, all, sink);
    /* A file of keys may have any other lines. */
    gboolean is_partial = !options->keys && found->other_keys >= FIT_OTHER_WRITER_KEYS;
    if (found->other_keys)
        sink_finding(sink, is_partial ? FINDING_REJECTED : FINDING_WARN, "other-keys",
                     "%s of the %s sampled keys %s no scheme that was found. A lookup misses such "
                     "rows; `scan` shows them",
                     format_count(found->other_keys).text, format_count(key_count).text,
                     plural(found->other_keys, "fits", "fit"));
    if (options->save && !save(context, all, detections, sink, error))
        return FALSE;
    if (detections->len > 1 && !options->save)
        sink_finding(sink, FINDING_WARN, "several-schemes",
                     "the keys follow %u schemes, and a lookup with one of them misses the rows of "
                     "the others. The printed one is scheme %" G_GUINT64_FORMAT
                     ". --pick N prints another, and --save lets lookups use them all",
                     detections->len, pick);
    const Detection *picked = &g_array_index(detections, Detection, pick - 1);
    if (!options->keys)
        suggest_next(context, picked, sink);
    g_autoptr(GString) text = file_of(detections, (guint)pick - 1, all);
    return print_scheme(text->str, picked->salt, picked->share, sink, error);
}

static gboolean detect_in_file(Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(1 << 16);
    g_autoptr(GArray) keys = key_file_read(options->keys, options->encoding, MOST_KEYS, arena,
                                           context->cancellable, error);
    g_auto(DetectedSchemes) found = {0};
    if (!keys || !detect_schemes(keys, NULL, &found, context->cancellable, error))
        return FALSE;
    g_autofree char *all = g_strdup_printf("%s keys", format_count(keys->len).text);
    return print_found(context, &found, keys->len, all, sink, error);
}

static gboolean detect_in_table(Context *context, Sink *sink, GError **error)
{
    if (!context_need_whole_sample(context, sink, error))
        return FALSE;
    const WeightedKeys *sample = context->sample->keys;
    g_autoptr(GArray) keys = weighted_keys_pick(sample, MOST_KEYS);
    g_autoptr(Scheme) known = from_writer(context, keys, sink);
    if (known)
        return print_writers(context, known, fit_measure(known, keys), sink, error);
    g_auto(DetectedSchemes) found = {0};
    if (!guess_detect(context, &found, error))
        return FALSE;
    g_autofree char *all =
        g_strdup_printf(sample->is_whole ? "%s keys" : "the table, judging by a sample of %s keys",
                        format_count(sample->keys->len).text);
    return print_found(context, &found, sample->keys->len, all, sink, error);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    return check_options(context->request, error) &&
           (options->keys ? detect_in_file : detect_in_table)(context, sink, error);
}

const Job DETECT_JOB = {
    .name = "detect",
    .group = GROUP_LOOK,
    .summary = "work out how a table's row keys are built, and print the scheme",
    .examples = {{"Find the salt formula of the call records", "-c demo", NULL},
                 {"The same for a table with binary keys", "-c demo:shop", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .noun = "scheme",
    .run = run,
};
