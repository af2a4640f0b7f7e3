#include "cli/command.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/format.h"
#include "jobs/output/emit.h"
#include "jobs/output/printer.h"

#define CLEAR_LINE "\r\033[K"

enum {
    BAR_WIDTH = 30
};

/* Standard error. */
typedef struct {
    Sink sink;
    const Request *request;
    gboolean has_bar;
} Messages;

static void say(Messages *messages, const char *label, const char *text)
{
    if (messages->has_bar)
        (void)fputs(CLEAR_LINE, stderr);
    emit_message(messages->request, label, text);
    messages->has_bar = FALSE;
}

static void print_finding(Sink *sink, const Finding *finding)
{
    say((Messages *)sink, finding->level == FINDING_WARN ? "warning: " : "", finding->text);
}

static void print_progress(Sink *sink, double done, const char *text)
{
    Messages *messages = (Messages *)sink;
    g_autofree char *bar = g_strnfill(done >= 0 ? (gsize)(MIN(done, 1) * BAR_WIDTH) : 0, '#');
    if (done >= 0)
        (void)fprintf(stderr, CLEAR_LINE "[%-*s] %s  %s", BAR_WIDTH, bar,
                      format_share(MIN(done, 1)).text, text);
    else if (*text || messages->has_bar)
        (void)fprintf(stderr, CLEAR_LINE "%s", text);
    messages->has_bar = *text != '\0';
}

JobStatus command_fail(const GError *error)
{
    emit_message(NULL, "", error->message);
    return job_status_of(error);
}

typedef struct {
    sigset_t signals;
    GCancellable *cancellable;
} Interrupt;

/* Cancelling is not safe in a signal handler, so a thread waits for the signal. */
static gpointer await_interrupt(gpointer data)
{
    const Interrupt *interrupt = data;
    int number = 0;
    sigwait(&interrupt->signals, &number);
    g_cancellable_cancel(interrupt->cancellable);
    /* The job may be stuck writing to a reader that has stopped reading. */
    g_usleep(G_USEC_PER_SEC);
    _exit(JOB_CANCELLED);
}

static GCancellable *cancel_on_interrupt(const Job *job)
{
    Interrupt *interrupt = g_new(Interrupt, 1);
    interrupt->cancellable = g_cancellable_new();
    sigemptyset(&interrupt->signals);
    sigaddset(&interrupt->signals, SIGINT);
    if (job->runs_until_stopped)
        sigaddset(&interrupt->signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &interrupt->signals, NULL);
    g_thread_unref(g_thread_new("interrupt", await_interrupt, interrupt));
    return g_object_ref(interrupt->cancellable);
}

JobStatus command_run(const Request *request)
{
    g_auto(Context) context = {.request = request,
                               .cancellable = cancel_on_interrupt(request->job)};
    Messages messages = {
        {.finding = print_finding, .progress = isatty(STDERR_FILENO) ? print_progress : NULL},
        .request = request};
    g_autoptr(GError) error = NULL;
    JobStatus status = printer_run(&context, &messages.sink, &error);
    sink_end_progress(&messages.sink);
    if (error)
        say(&messages, "", status == JOB_CANCELLED ? "interrupted" : error->message);
    return status;
}
