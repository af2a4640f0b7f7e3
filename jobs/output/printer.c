#include "jobs/output/printer.h"

#include <errno.h>
#include <poll.h>

#include "base/error.h"
#include "base/format.h"
#include "jobs/output/export.h"
#include "jobs/output/format.h"

typedef struct {
    Sink sink;
    Sink *messages;
    Context *context;
    const Format *format;
    Output output;
    Export *export; /* NULL for standard output */
    char *scope;
    GArray *waiting; /* of Finding: they wait until a table has printed the lines before them */
    GStringChunk *arena;
    GError *refusal; /* why no row may be added to the export */
    int write_error;
    gboolean has_waited; /* for more rows, so it has shown all that there were */
} Printer;

static void begin(Sink *sink, const Heading *heading)
{
    Printer *printer = (Printer *)sink;
    printer->output.grid = grid_new(printer->context->request, heading, printer->format->style);
    printer->scope = g_strdup(heading->scope);
    if (printer->export && !printer->refusal)
        export_begin(printer->export, printer->context, heading, &printer->refusal);
}

static gboolean check_output(Printer *printer, GError **error)
{
    if (!printer->write_error && ferror_unlocked(printer->output.stream))
        printer->write_error = errno;
    if (!printer->write_error && printer->output.failure) {
        printer->write_error = printer->output.failure;
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                    "cannot keep a wide row in %s: %s; $TMPDIR names another folder",
                    g_get_tmp_dir(), g_strerror(printer->write_error));
    }
    if (printer->write_error && !*error)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot write the output: %s",
                    g_strerror(printer->write_error));
    return !printer->write_error;
}

static void save_progress(Printer *printer)
{
    if (printer->export && !printer->output.held && !printer->sink.in_row)
        export_save(printer->export);
}

static gboolean lacks_cells(const Heading *heading)
{
    return (heading->cell_columns && heading->cell_columns->left_out) ||
           (heading->types && heading->types->chosen.count);
}

static gboolean print_row(Sink *sink, const Datum *data, GError **error)
{
    Printer *printer = (Printer *)sink;
    Export *export = printer->export;
    if (printer->refusal) {
        g_propagate_error(error, g_error_copy(printer->refusal));
        return FALSE;
    }
    const Row *row =
        export && export->identity && data[1].type == DATUM_CELLS ? data[1].row : &(Row){0};
    if (export && (row->continues || export_is_due(export)))
        save_progress(printer);
    if (!export && sink->row_count == 1)
        sink_end_progress(printer->messages);
    printer->format->row(&printer->output, data);
    if (export && !row->continues) {
        export_add(export, data[0].bytes);
        export->formulas = printer->output.formulas;
        export->lacks_cells |= lacks_cells(&printer->output.grid->heading);
        sink_progress(printer->messages, NAN, export->rows, "rows written");
    }
    return check_output(printer, error);
}

static void release_findings(Printer *printer)
{
    if (!printer->export && fflush(stdout) != 0 && !printer->write_error)
        printer->write_error = errno;
    for (guint i = 0; i < printer->waiting->len && printer->write_error != EPIPE; i++) {
        const Finding *finding = &g_array_index(printer->waiting, Finding, i);
        sink_finding(printer->messages, finding->level, finding->check, "%s", finding->text);
    }
    g_array_set_size(printer->waiting, 0);
    g_string_chunk_clear(printer->arena);
}

static void take_finding(Sink *sink, const Finding *finding)
{
    Printer *printer = (Printer *)sink;
    Finding kept = {finding->level, g_intern_string(finding->check),
                    g_string_chunk_insert(printer->arena, finding->text)};
    g_array_append_val(printer->waiting, kept);
    if (!printer->output.held || g_str_equal(finding->check, CHECK_RETRYING))
        release_findings(printer);
}

static void take_progress(Sink *sink, double done, const char *text)
{
    Sink *messages = ((Printer *)sink)->messages;
    messages->progress(messages, done, text);
}

static void end_rows(Printer *printer, gboolean complete)
{
    printer->output.is_endless = printer->sink.is_endless;
    if (printer->output.grid && printer->format->end)
        printer->format->end(&printer->output, complete);
    if (fflush(printer->output.stream) != 0 && !printer->write_error)
        printer->write_error = errno;
    release_findings(printer);
}

static void flush(Sink *sink)
{
    end_rows((Printer *)sink, TRUE);
}

/* A write would show that a pipe's reader has gone, but there may be none for a long time. */
static gboolean await_rows(Sink *sink, GError **error)
{
    Printer *printer = (Printer *)sink;
    struct pollfd stream = {.fd = fileno(printer->output.stream)};
    printer->has_waited = TRUE;
    end_rows(printer, TRUE);
    if (!printer->write_error && poll(&stream, 1, 0) > 0 && stream.revents & (POLLERR | POLLHUP))
        printer->write_error = EPIPE;
    return check_output(printer, error);
}

static void report_export(const Printer *printer)
{
    const Export *export = printer->export;
    g_autoptr(GString) text = g_string_new(export->path);
    g_string_append(text, printer->sink.worst == FINDING_REJECTED
                              ? " is written, but is not complete"
                              : " is complete");
    if (!printer->output.grid || !printer->output.grid->heading.bare)
        g_string_append_printf(text, ": %s %s", format_count((double)export->rows).text,
                               plural((double)export->rows, "row", "rows"));
    if (printer->scope)
        g_string_append_printf(text, " of %s", printer->scope);
    sink_finding(printer->messages, FINDING_NOTE, "output", "%s", text->str);
}

static void finish_export(Printer *printer, GError **error)
{
    Export *export = printer->export;
    /* A check that fails before any row leaves nothing to write. */
    gboolean has_failed = *error || (printer->sink.worst >= FINDING_FAIL && !export->rows);
    if (!has_failed && export_complete(export, error)) {
        report_export(printer);
        return;
    }
    save_progress(printer);
    if (export_abandon(export))
        sink_finding(printer->messages, FINDING_NOTE, "output",
                     "the same command with --resume continues %s", export->partial_path);
}

/* Without --format, the name of the output decides, and then the job. */
static const Format *choose_format(const Request *request)
{
    static const Format *const formats[] = {
        [FORMAT_TABLE] = &TABLE_FORMAT, [FORMAT_CSV] = &CSV_FORMAT, [FORMAT_JSONL] = &JSONL_FORMAT};
    const char *path = request->shared.output;
    if (request->shared.format)
        return formats[request->shared.format];
    g_autofree char *name = g_ascii_strdown(path ? path : "", -1);
    if (g_str_has_suffix(name, ".jsonl") || g_str_has_suffix(name, ".ndjson"))
        return &JSONL_FORMAT;
    return request->job->prefers_csv || g_str_has_suffix(name, ".csv") ? &CSV_FORMAT
                                                                       : &TABLE_FORMAT;
}

gboolean printer_is_for_people(const Request *request)
{
    return choose_format(request) == &TABLE_FORMAT;
}

static void report_formulas(Printer *printer)
{
    double count = (double)printer->output.formulas;
    if (printer->output.formulas)
        sink_finding(&printer->sink, FINDING_NOTE, "formulas",
                     "%s %s with =, +, - or @, which a spreadsheet would run as a formula, so the "
                     "first character is written as \\xNN; -f jsonl gives every value as it is",
                     format_count(count).text, plural(count, "value begins", "values begin"));
}

static JobStatus run(Printer *printer, Context *context, GError **error)
{
    Export *export = printer->export;
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    if (export) {
        context->resume_after = bytes_copy(arena, bytes_of_string(export->last_key));
        printer->sink.row_count = export->rows;
        printer->output.headless = export->rows > 0;
        printer->output.formulas = export->formulas;
    }
    if (export && export->lacks_cells)
        sink_finding(&printer->sink, FINDING_REJECTED, "cells-left-out",
                     "before %s was interrupted, some cells were not shown or did not fit their "
                     "type; -f jsonl has the bytes of every cell",
                     export->partial_path);
    JobStatus status = job_run(context, &printer->sink, error);
    if (export && !printer->refusal && !*error)
        export_end(export, context, &printer->refusal);
    if (export && printer->refusal) {
        end_rows(printer, FALSE);
        export_abandon(export);
        g_clear_error(error);
        g_propagate_error(error, printer->refusal);
        return job_status_of(*error);
    }
    report_formulas(printer);
    gboolean answered = !*error;
    end_rows(printer, answered);
    check_output(printer, error);
    if (export)
        finish_export(printer, error);
    /* The reader, such as `head`, has had all that it wanted. */
    if (printer->write_error == EPIPE) {
        g_clear_error(error);
        return JOB_DONE;
    }
    gboolean is_answer = !context->request->job->reports && !printer->has_waited;
    if (*error && printer->sink.row_count && is_answer && !printer->write_error)
        sink_finding(printer->messages, FINDING_NOTE, "incomplete",
                     "the answer is incomplete, after %" G_GUINT64_FORMAT " %s",
                     printer->sink.row_count,
                     plural((double)printer->sink.row_count, "row", "rows"));
    return printer->write_error || (*error && answered) ? JOB_PARTIAL : status;
}

JobStatus printer_run(Context *context, Sink *messages, GError **error)
{
    const Request *request = context->request;
    if (!export_check_options(request, error))
        return job_status_of(*error);
    g_autoptr(Export) export = request->shared.output ? export_open(request, error) : NULL;
    if (*error)
        return job_status_of(*error);

    Printer printer = {.sink = {.begin = begin,
                                .row = print_row,
                                .finding = take_finding,
                                .flush = flush,
                                .await_rows = await_rows,
                                .progress = messages->progress ? take_progress : NULL},
                       .messages = messages,
                       .context = context,
                       .format = choose_format(request),
                       .output = output_for(export ? export->stream : stdout),
                       .export = export,
                       .waiting = g_array_new(FALSE, FALSE, sizeof(Finding)),
                       .arena = g_string_chunk_new(256)};
    JobStatus status = run(&printer, context, error);
    output_clear(&printer.output);
    g_array_unref(printer.waiting);
    g_string_chunk_free(printer.arena);
    g_free(printer.scope);
    return status;
}
