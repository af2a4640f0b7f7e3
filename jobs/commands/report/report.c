#include "base/error.h"
#include "base/escape.h"
#include "base/files.h"
#include "jobs/commands/report/page.h"
#include "jobs/core/job.h"
#include "jobs/monitoring/load_samples.h"
#include "jobs/monitoring/past.h"

typedef struct {
    gboolean no_probe;
} Options;

static const Option OPTIONS[] = {
    AT_OPTIONS,
    {"samples", 'n', "N", "how many samples to take of a live cluster",
     NUMBER_IN(SamplingOptions, samples), .usual = 3},
    DELAY_OPTION,
    {"no-probe", 0, NULL, "do not probe a hot region of a live cluster",
     FLAG_IN(Options, no_probe)},
    {0},
};

static const JobColumn COLUMNS[] = {{.name = "file"}, {0}};

static const DocumentFormat *choose_format(const char *path, GError **error)
{
    static const DocumentFormat *const formats[] = {&HTML_DOCUMENT, &MARKDOWN_DOCUMENT};
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_str_has_suffix(lower, formats[i]->ending))
            return formats[i];
    user_fail(error, "the name of a report must end in .html or .md, and '%s' does not", path);
    return NULL;
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    const char *path = request_arguments(context->request)[0];
    const DocumentFormat *format = choose_format(path, error);
    g_auto(Facts) facts = {0};
    if (!format ||
        !facts_gather(&facts, context, !options->no_probe, format->map_columns, sink, error))
        return FALSE;

    g_autofree char *title = report_page_title(&facts);
    g_auto(Document) document = document_begin(format, context->request, title);
    report_page_write(&document, &facts, context);
    if (!file_write_private(path, document_end(&document), error))
        return FALSE;

    g_autofree char *shown = escape(bytes_of(path), ESCAPE_VALUE);
    sink_begin(sink, &(Heading){.columns = COLUMNS});
    FindingLevel without_figures = facts.timeline ? FINDING_WARN : FINDING_REJECTED;
    sink_finding(sink, facts.load->problem ? without_figures : FINDING_NOTE, "title", "%s", title);
    return sink_row(sink, (Datum[]){datum_text(shown)}, error);
}

const Job REPORT_JOB = {
    .name = "report",
    .arguments = "FILE",
    .argument_kind = WORD_PATH,
    .group = GROUP_HOT,
    .summary = "write a page that says which regions were hot, and why",
    .details = "The name of the FILE ends in .html or .md.",
    .examples = {{"A web page about a recorded night", "-c demo:night incident.html", NULL},
                 {"The same in Markdown, with phone digits hidden",
                  "-c demo:night --mask incident.md", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME | TOPIC_METRICS,
    .columns = COLUMNS,
    .noun = "report",
    .reports = TRUE,
    .run = run,
};
