#include "tui/commands/command.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "keys/error.h"
#include "keys/escape.h"
#include "keys/figure.h"
#include "keys/mask.h"
#include "tui/commands/arguments.h"
#include "tui/commands/export.h"
#include "tui/commands/format.h"

typedef struct {
    Sink sink;
    const Format *format;
    Output output;
    Export *export; /* NULL for standard output */
    char *scope;
    GString *afterword; /* findings that wait for the lines that a table holds back */
    gboolean masked;
    int write_error;
} Printer;

static void append_message(GString *out, const char *label, const char *text)
{
    g_string_append_printf(out, "rowscope: %s", label);
    escape_append(out, bytes_of(text), ESCAPE_MESSAGE);
    g_string_append_c(out, '\n');
}

static void flush_messages(GString *messages, gboolean masked)
{
    if (masked)
        mask_text(messages->str);
    (void)fputs(messages->str, stderr);
    g_string_truncate(messages, 0);
}

JobStatus command_fail(const GError *error)
{
    g_autoptr(GString) message = g_string_new(NULL);
    append_message(message, "", error->message);
    flush_messages(message, FALSE);
    return job_status_of(error);
}

static void begin(Sink *sink, const Heading *heading)
{
    Printer *printer = (Printer *)sink;
    printer->output.grid = grid_new(heading, GRID_LINE_PER_CELL);
    printer->output.grid->masked = printer->masked;
    printer->scope = g_strdup(heading->scope);
}

static gboolean check_output(Printer *printer, GError **error)
{
    if (!printer->write_error && ferror(printer->output.stream))
        printer->write_error = errno;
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

static gboolean print_row(Sink *sink, const Datum *data, GError **error)
{
    Printer *printer = (Printer *)sink;
    Export *export = printer->export;
    const Row *row =
        export && export->identity && data[1].type == DATUM_CELLS ? data[1].row : &(Row){0};
    if (export && (row->continues || export_is_due(export)))
        save_progress(printer);
    printer->format->row(&printer->output, data);
    if (export && !row->continues)
        export_add(export, data[0].bytes);
    return check_output(printer, error);
}

static void print_finding(Sink *sink, const Finding *finding)
{
    Printer *printer = (Printer *)sink;
    append_message(printer->afterword, finding->level == FINDING_WARN ? "warning: " : "",
                   finding->text);
    if (printer->output.held && !g_str_equal(finding->check, CHECK_RETRYING))
        return;
    (void)fflush(stdout);
    flush_messages(printer->afterword, printer->masked);
}

static void flush(Sink *sink)
{
    Printer *printer = (Printer *)sink;
    if (printer->format->end)
        printer->format->end(&printer->output, TRUE);
    (void)fflush(printer->output.stream);
    flush_messages(printer->afterword, printer->masked);
}

static sigset_t interrupt_set(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    return set;
}

/* Cancelling is not safe in a signal handler, so a thread waits for the signal. */
static gpointer await_interrupt(gpointer cancellable)
{
    sigset_t set = interrupt_set();
    int number = 0;
    sigwait(&set, &number);
    g_cancellable_cancel(cancellable);
    /* The job may be stuck writing to a reader that has stopped reading. */
    g_usleep(G_USEC_PER_SEC);
    _exit(JOB_CANCELLED);
}

static GCancellable *cancel_on_interrupt(void)
{
    GCancellable *cancellable = g_cancellable_new();
    sigset_t set = interrupt_set();
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    g_thread_unref(g_thread_new("interrupt", await_interrupt, g_object_ref(cancellable)));
    return cancellable;
}

static void finish(Printer *printer, GError **error)
{
    if (printer->output.grid && printer->format->end)
        printer->format->end(&printer->output, *error == NULL);
    g_clear_pointer(&printer->output.grid, grid_free);
    (void)fflush(printer->output.stream);
    check_output(printer, error);
}

static void finish_export(Printer *printer, GError **error)
{
    Export *export = printer->export;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!*error && export_complete(export, error)) {
        g_string_printf(text, "%s is complete: %s row%s%s%s", export->path,
                        figure_count((double)export->rows).text,
                        figure_plural((double)export->rows), printer->scope ? " of " : "",
                        printer->scope ? printer->scope : "");
    } else {
        save_progress(printer);
        if (export_abandon(export))
            g_string_printf(text, "the same command with --resume carries on %s",
                            export->partial_path);
    }
    if (text->len)
        append_message(printer->afterword, "", text->str);
}

/* In the order of FORMATS. Without --format, the name of the output decides. */
static const Format *choose_format(const Request *request, GError **error)
{
    static const Format *const formats[] = {&TABLE_FORMAT, &CSV_FORMAT, &JSONL_FORMAT};
    const char *path = request_option(request, "output");
    guint choice = 0;
    if (!request_choice(request, "format", FORMATS, &choice, error))
        return NULL;
    if (choice || !path)
        return formats[MAX(choice, 1) - 1];
    return g_str_has_suffix(path, ".csv")     ? &CSV_FORMAT
           : g_str_has_suffix(path, ".jsonl") ? &JSONL_FORMAT
                                              : &TABLE_FORMAT;
}

JobStatus command_run(const Request *request)
{
    g_autoptr(GError) error = NULL;
    const Format *format = choose_format(request, &error);
    g_autoptr(Export) export =
        format && request_option(request, "output") ? export_open(request, &error) : NULL;
    if (!error && !export && request_option(request, "resume"))
        keys_fail(&error, "--resume needs the --output FILE that was interrupted");
    if (error)
        return command_fail(error);

    (void)signal(SIGXFSZ, SIG_IGN);
    (void)signal(SIGPIPE, SIG_IGN);
    g_auto(Context) context = {.request = request, .cancellable = cancel_on_interrupt()};
    g_autoptr(GString) afterword = g_string_new(NULL);
    Printer printer = {
        .sink = {.begin = begin, .row = print_row, .finding = print_finding, .flush = flush},
        .format = format,
        .output = {.stream = export ? export->stream : stdout},
        .export = export,
        .afterword = afterword,
        .masked = request_option(request, "mask") != NULL};
    g_autoptr(GString) resume_after = g_string_new(NULL);
    if (export) {
        bytes_append(resume_after, bytes_of_string(export->last_key));
        context.resume_after = bytes_of_string(resume_after);
        printer.sink.row_count = export->rows;
        printer.output.headless = export->rows > 0;
    }
    JobStatus status = job_run(&context, &printer.sink, &error);
    finish(&printer, &error);
    gboolean answered = !error;
    if (export)
        finish_export(&printer, &error);
    g_free(printer.scope);
    /* The reader, such as `head`, has had all that it wanted. */
    if (printer.write_error == EPIPE)
        return JOB_DONE;

    if (error)
        append_message(afterword, "", status == JOB_CANCELLED ? "interrupted" : error->message);
    if (error && printer.sink.row_count && !printer.write_error)
        g_string_append_printf(
            afterword, "rowscope: the answer is incomplete, after %" G_GUINT64_FORMAT " rows\n",
            printer.sink.row_count);
    flush_messages(afterword, printer.masked);
    return printer.write_error || (error && answered) ? JOB_PARTIAL : status;
}
