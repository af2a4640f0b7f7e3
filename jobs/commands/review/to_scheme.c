#include "jobs/commands/review/to_scheme.h"

#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "jobs/commands/review/records.h"
#include "jobs/commands/review/table.h"
#include "jobs/schemes/choose.h"
#include "keys/design/explain.h"
#include "keys/language/encode.h"
#include "keys/language/rekey.h"

static const JobColumn COLUMNS[] = {{.name = "level"},
                                    {.name = "check"},
                                    {.name = "text"},
                                    {.name = "scans", .show = SHOW_IN_JSONL},
                                    {.name = "fullest", .show = SHOW_IN_JSONL},
                                    {.name = "hottest", .show = SHOW_IN_JSONL},
                                    {0}};

/* Finds the present scheme's fields that the new key holds. FALSE if it has not all of them. */
static gboolean match_fields(const Scheme *present, const Scheme *scheme, guint32 *fields)
{
    for (int i = 0; i < scheme->field_count; i++) {
        int own = scheme_field_named(present, scheme->fields[i].name);
        gboolean is_in_key = (scheme->key->fields & 1U << i) != 0;
        if (own < 0 ? is_in_key : !rekey_same_kind(&present->fields[own], &scheme->fields[i]))
            return FALSE;
        if (is_in_key)
            *fields |= 1U << own;
    }
    return TRUE;
}

static void check_rows(const Workload *workload, const Trial *trial)
{
    if (trial->shared_keys)
        review_add_finding(
            trial->review, FINDING_FAIL, "shared-keys",
            "%s of these %s records would get the key of another. End the key with a "
            "field that tells them apart",
            format_count(trial->shared_keys).text, format_count(workload->rows->len).text);
    if (workload->unreadable)
        review_add_finding(
            trial->review, FINDING_WARN, "table-keys",
            "%s sampled %s not have the layout of the scheme %s, and would get no new key",
            format_count(workload->unreadable).text,
            plural(workload->unreadable, "key does", "keys do"), workload->scheme->name);
}

static void check_later_reads(const Workload *workload, const Scheme *scheme, const GArray *reads,
                              Review *review)
{
    for (guint i = 1; i < reads->len; i++) {
        ReadPattern read = g_array_index(reads, ReadPattern, i);
        g_autofree char *cost = explain_read(scheme, read, trial_read(workload, scheme, read));
        review_add_finding(review, FINDING_NOTE, "read", "%s", cost);
    }
}

static gboolean report(const Workload *workload, const Scheme *scheme, ReadPattern read,
                       const Trial *trial, Sink *sink, GError **error)
{
    const Datum absent = {.type = DATUM_ABSENT};
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    sink->worst = MAX(sink->worst, trial->review->worst);
    for (guint i = 0; i < trial->review->findings->len; i++) {
        const Finding *finding = &g_array_index(trial->review->findings, Finding, i);
        g_autofree char *text = escape(bytes_of(finding->text), ESCAPE_MESSAGE);
        const Datum row[] = {datum_text(finding_level_name(finding->level)),
                             datum_text(finding->check),
                             datum_text(text),
                             absent,
                             absent,
                             absent};
        if (!sink_row(sink, row, error))
            return FALSE;
    }
    guint scans = trial_read(workload, scheme, read).scans;
    g_autofree char *words = read_pattern_describe(scheme, read);
    g_autofree char *figures = explain_figures(trial, scans, words);
    g_autofree char *rows = explain_workload(workload);
    g_autofree char *text = g_strdup_printf("on %s: %s", rows, figures);
    const Datum row[] = {datum_text(finding_level_name(FINDING_NOTE)),
                         datum_text("design"),
                         datum_text(text),
                         scans ? datum_number(scans) : DATUM_NONE,
                         datum_real(trial->review->fullest, 2),
                         datum_real(trial->hottest, 3)};
    return sink_row(sink, row, error);
}

gboolean review_to_scheme(Context *context, const char *name, const char *const *reads,
                          ReviewFile *file, GError **error)
{
    gint64 began = g_get_monotonic_time();
    g_autoptr(Scheme) scheme = context_read_new_scheme(context, name, error);
    g_autoptr(GArray) patterns = scheme ? records_parse_reads(scheme, reads, error) : NULL;
    guint32 fields = 0;
    if (!patterns ||
        !records_find_scheme(context, file->sink, file->path != NULL, &(gboolean){FALSE}, error))
        return FALSE;
    g_autoptr(GError) refusal = NULL;
    rekey_init(&(Rekey){0}, context->scheme, scheme, &refusal);
    if (!match_fields(context->scheme, scheme, &fields))
        return call_succeeded(&refusal, error);
    g_autoptr(Workload) workload = records_read(context, file, fields, began, error);
    if (!workload)
        return FALSE;
    /* As in a copy, a scheme with no split keys takes the table's. */
    g_autoptr(GStringChunk) arena = g_string_chunk_new(4096);
    g_autoptr(GArray) splits = scheme->splits.kind == SPLITS_NONE && context->regions
                                   ? review_table_splits(context)
                                   : encode_any_splits(scheme, arena, error);
    g_auto(Trial) trial = {0};
    if (!splits || !trial_run(workload, scheme, splits, TRUE, &trial, error))
        return FALSE;
    if (refusal && !file->path)
        review_add_finding(trial.review, FINDING_FAIL, "copy-refused", "%s", refusal->message);
    check_rows(workload, &trial);
    check_later_reads(workload, scheme, patterns, trial.review);
    ReadPattern first = patterns->len ? g_array_index(patterns, ReadPattern, 0)
                                      : trial_assume_read(workload, scheme);
    return report(workload, scheme, first, &trial, file->sink, error);
}
