#include <string.h>

#include "base/error.h"
#include "base/format.h"
#include "cluster/examination.h"
#include "jobs/core/backends.h"
#include "jobs/core/job.h"
#include "jobs/schemes/choose.h"
#include "jobs/schemes/next_command.h"

typedef struct {
    Examination examination;
    Context *context;
    Sink *sink;
} Doctor;

static void report(Examination *examination, const Finding *finding)
{
    sink_check(((Doctor *)examination)->sink, finding->level, finding->check, "%s", finding->text);
}

static gboolean open_at_once(Doctor *doctor, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (context_need_source(doctor->context, &failure) || failure->domain != CLUSTER_ERROR)
        return call_succeeded(&failure, error);
    const char *check = examination_failed_check(failure);
    if (error_is(failure, ERROR_NO_HOST))
        check = "name";
    else if (error_is_transient(failure))
        check = "connection";
    return examination_fail(&doctor->examination, check, failure);
}

/* FALSE if the next step cannot be tried, as with check_table. */
static gboolean check_connection(Doctor *doctor, GError **error)
{
    Context *context = doctor->context;
    const char *target = context->request->shared.connect;
    const Backend *backend = target ? backend_for(target) : NULL;
    if (backend && backend->open_in_steps) {
        g_clear_pointer(&context->watch, watch_unref);
        g_clear_pointer(&context->source, source_unref);
        context->source = backend->open_in_steps(target, &doctor->examination, error);
    } else if (!open_at_once(doctor, error)) {
        return FALSE;
    }
    Source *source = context->source;
    return source && (!source->ops->examine || source->ops->examine(source, &doctor->examination));
}

static void report_fit(const Doctor *doctor)
{
    const Context *context = doctor->context;
    const Fit *fit = &context->fit;
    if (fit->keys == 0)
        sink_check(doctor->sink, FINDING_NOTE, "scheme",
                   "%s is not checked, because there are no keys", context->scheme->name);
    else
        sink_check(doctor->sink, fit->right < fit->keys ? FINDING_WARN : FINDING_OK, "scheme",
                   "%s fits %u of %u sampled keys%s", context->scheme->name, fit->right, fit->keys,
                   fit->right < fit->keys ? "; `detect` looks for the scheme of the others" : "");
}

static gboolean check_table(Doctor *doctor)
{
    Context *context = doctor->context;
    Examination *examination = &doctor->examination;
    g_autoptr(GError) failure = NULL;
    if (!context_need_table(context, &failure)) {
        if (failure->domain == USER_ERROR)
            sink_check(doctor->sink, FINDING_OK, "table", "%s", failure->message);
        if (error_is(failure, ERROR_TIMED_OUT) && examination->timeout_advice)
            error_advise(&failure, "%s", examination->timeout_advice);
        return failure->domain == USER_ERROR || examination_fail(examination, "table", failure);
    }
    g_autoptr(TableInfo) info =
        source_describe(context->source, context->table, context->cancellable, &failure);
    if (!info || !context_need_regions(context, &failure))
        return examination_fail(examination, "table", failure);
    guint count = context->regions->items->len;
    guint closed = 0;
    for (guint i = 0; i < count; i++)
        closed += !regions_at(context->regions, i)->server;
    if (closed)
        sink_check(
            doctor->sink, FINDING_WARN, "table",
            "%u of the %u regions of %s are not open; `rowscope regions` shows them with no server",
            closed, count, context->table);
    else
        sink_check(doctor->sink, FINDING_OK, "table", "%s has %u %s, all open", context->table,
                   count, plural(count, "region", "regions"));

    if (context_need_fit(context, &(Sink){0}, &failure))
        report_fit(doctor);
    else if (error_is(failure, ERROR_MISFIT))
        sink_check(doctor->sink, FINDING_WARN, "scheme", "%s", failure->message);
    else
        return examination_fail(examination, "table", failure);
    return TRUE;
}

static void check_metrics(const Doctor *doctor)
{
    Context *context = doctor->context;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Load) load = context_need_watch(context, &failure)
                               ? watch_await_any(context->watch, context->cancellable, &failure)
                               : NULL;
    if (load && !load->problem)
        sink_check(doctor->sink, FINDING_OK, "metrics", "load figures come from %s", load->source);
    else
        sink_check(doctor->sink, FINDING_WARN, "metrics", "no load figures: %s",
                   load ? load->problem : failure->message);
}

static void append_options(GString *line, const Doctor *doctor, const Option *options)
{
    static const char *const modes[] = {"thrift", "transport", "protocol", NULL};
    for (const Option *option = options; option->name; option++) {
        const char *const *values = request_as_typed(doctor->context->request, option);
        if (option->letter == 'c' || option->letter == 't' ||
            (doctor->examination.mode_is_wrong && g_strv_contains(modes, option->name)))
            continue;
        for (; values && *values; values++) {
            g_string_append_printf(line, " --%s", option->name);
            if (option->value)
                command_append_word(line, *values);
        }
    }
}

static void give_command(const Doctor *doctor)
{
    const Context *context = doctor->context;
    g_autoptr(GString) line = g_string_new("rowscope");
    command_append_word(line, context->source->address ? context->source->address
                                                       : context->request->shared.connect);
    if (context->table)
        command_append_word(line, context->table);
    append_options(line, doctor, CONTEXT_OPTIONS);
    append_options(line, doctor, CONNECTION_OPTIONS);
    if (doctor->examination.useful_option)
        g_string_append_printf(line, " %s", doctor->examination.useful_option);
    sink_check(doctor->sink, FINDING_OK, "command", "%s", line->str);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    Doctor doctor = {{.cancellable = context->cancellable, .open = backend_open, .report = report},
                     context,
                     sink};
    GError *failure = NULL;
    if (!connection_read(context->request, &doctor.examination.options, error))
        return FALSE;
    sink_begin(sink, &(Heading){.columns = FINDING_COLUMNS});
    if (check_connection(&doctor, &failure) && check_table(&doctor)) {
        check_metrics(&doctor);
        give_command(&doctor);
    }
    return call_succeeded(&failure, error) &&
           !g_cancellable_set_error_if_cancelled(context->cancellable, error);
}

const Job DOCTOR_JOB = {
    .name = "doctor",
    .group = GROUP_CHECK,
    .summary = "test the connection to a cluster, and say why it fails",
    .details = "If it can connect, it prints a command line that works. The exit code is 1 if a "
               "check fails.",
    .examples = {{"Test each step of the connection", "-c demo", NULL},
                 {"Also test that a scheme fits a table", "-c demo -t calls -s calls", NULL}},
    .topics = TOPIC_SCHEME | TOPIC_METRICS,
    .columns = FINDING_COLUMNS,
    .noun = "finding",
    .run = run,
};
