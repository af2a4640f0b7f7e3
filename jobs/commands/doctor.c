#include <string.h>

#include "base/cancel.h"
#include "base/error.h"
#include "base/format.h"
#include "jobs/core/backends.h"
#include "jobs/core/job.h"
#include "jobs/monitoring/load_samples.h"
#include "jobs/schemes/choose.h"
#include "net/transport/channel.h"

typedef struct {
    Context *context;
    Sink *sink;
    SourceOptions options;
    gboolean unpinned; /* the mode that was asked for was wrong, and another works */
} Doctor;

/* Each step is TRUE if the next can be tried. */
static gboolean fail(const Doctor *doctor, const char *check, const GError *failure)
{
    if (!error_is_cancel(failure))
        sink_check(doctor->sink, FINDING_FAIL, check, "%s", failure->message);
    return FALSE;
}

static gboolean check_name(const Doctor *doctor, const Endpoint *endpoint)
{
    if (endpoint->access.proxy) {
        sink_check(doctor->sink, FINDING_OK, "name", "the proxy at %s looks %s up",
                   endpoint->access.proxy, endpoint->host);
        return TRUE;
    }
    g_auto(ChildCancellable) wait =
        child_cancellable_until(doctor->context->cancellable, endpoint_deadline(endpoint));
    g_autoptr(GResolver) resolver = g_resolver_get_default();
    g_autolist(GInetAddress) addresses =
        g_resolver_lookup_by_name(resolver, endpoint->host, wait.own, NULL);
    g_autofree char *address = addresses ? g_inet_address_to_string(addresses->data) : NULL;
    if (address)
        sink_check(doctor->sink, FINDING_OK, "name", "%s is at %s", endpoint->host, address);
    else
        sink_check(
            doctor->sink, FINDING_FAIL, "name",
            "cannot find the host %s; check its name, or reach the cluster's network with --proxy",
            endpoint->host);
    return address != NULL;
}

static gboolean check_connection(const Doctor *doctor, const Endpoint *endpoint)
{
    g_autoptr(GError) failure = NULL;
    g_auto(Channel) channel = {endpoint, .cancellable = doctor->context->cancellable,
                               .deadline = endpoint_deadline(endpoint)};
    if (!channel_open(&channel, &failure))
        return fail(doctor, "connection", failure);
    sink_check(doctor->sink, FINDING_OK, "connection", "%s accepts connections", endpoint->label);
    return TRUE;
}

static const char *step_of(const GError *failure)
{
    if (error_is(failure, ERROR_DENIED) || failure->domain == USER_ERROR)
        return "authentication";
    return error_is(failure, ERROR_UNKNOWN_METHOD) ? "service" : "transport";
}

static const char *describe_login(const Source *source)
{
    if (source->login != LOGIN_NONE)
        return "the gateway took the Kerberos ticket";
    if (source->access.headers || source->access.cert)
        return "the gateway answers calls that carry the credentials";
    return "the gateway asks for none";
}

static gboolean check_cluster(const Doctor *doctor)
{
    const Context *context = doctor->context;
    g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    context->source->ops->examine(context->source, findings, context->cancellable);
    gboolean works = !g_cancellable_is_cancelled(context->cancellable);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        if (works)
            sink_check(doctor->sink, finding->level, finding->check, "%s", finding->text);
        works &= finding->level != FINDING_FAIL;
        g_free(finding->text);
    }
    return works;
}

static const char *step_with_no_gateway(const GError *failure)
{
    if (error_is(failure, ERROR_NO_HOST))
        return "name";
    return error_is_transient(failure) ? "connection" : step_of(failure);
}

/* For a target that is not a gateway's address. */
static gboolean check_other_target(const Doctor *doctor, GError **error)
{
    Context *context = doctor->context;
    g_autoptr(GError) failure = NULL;
    if (context_need_source(context, &failure))
        return !context->source->ops->examine || check_cluster(doctor);
    if (failure->domain == CLUSTER_ERROR)
        return fail(doctor, step_with_no_gateway(failure), failure);
    return call_succeeded(&failure, error);
}

static gboolean check_gateway(Doctor *doctor, const Endpoint *endpoint)
{
    Context *context = doctor->context;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GError) second = NULL;
    context->source = backend_open(context->request->shared.connect, &doctor->options,
                                   context->cancellable, &failure);
    SourceOptions open = doctor->options;
    gboolean pinned = open.service || open.transport || open.protocol || endpoint->url;
    if (failure && pinned && !open.access.headers &&
        !g_str_equal(step_of(failure), "authentication")) {
        open.service = open.transport = open.protocol = PIN_NONE;
        context->source = backend_open(endpoint->label, &open, context->cancellable, &second);
    }
    if (!context->source) {
        g_assert(failure);
        gboolean second_is_clearer = error_is(second, ERROR_DENIED) ||
                                     error_is(second, ERROR_FOREIGN) || error_is(second, ERROR_TLS);
        const GError *reported = second && second_is_clearer ? second : failure;
        if (error_is(reported, ERROR_DENIED))
            sink_check(doctor->sink, FINDING_OK, "transport", "the gateway asks for credentials");
        return fail(doctor, step_of(reported), reported);
    }

    const Source *source = context->source;
    if (source->ops->examine)
        return check_cluster(doctor);
    doctor->unpinned = failure != NULL;
    if (failure)
        sink_check(doctor->sink, FINDING_FAIL, "transport",
                   "the gateway is in another mode than the one asked for: %s", source->mode);
    else
        sink_check(doctor->sink, FINDING_OK, "transport", "%s", source->transport);
    sink_check(doctor->sink, FINDING_OK, "service", "%s", source->service);
    sink_check(doctor->sink, FINDING_OK, "authentication", "%s", describe_login(source));
    return TRUE;
}

static gboolean check_address(Doctor *doctor, GError **error)
{
    Context *context = doctor->context;
    const char *target = context->request->shared.connect;
    if (!target || !backend_for(target)->uses_network)
        return check_other_target(doctor, error);
    Endpoint endpoint = {.timeout = doctor->options.timeout, .access = doctor->options.access};
    g_clear_pointer(&context->watch, watch_unref);
    g_clear_pointer(&context->source, source_unref);
    gboolean reached = endpoint_parse(&endpoint, target, error) && check_name(doctor, &endpoint) &&
                       check_connection(doctor, &endpoint) && check_gateway(doctor, &endpoint);
    endpoint_clear(&endpoint);
    return reached;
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

static gboolean check_table(const Doctor *doctor)
{
    Context *context = doctor->context;
    g_autoptr(GError) failure = NULL;
    if (!context_need_table(context, &failure)) {
        if (failure->domain == USER_ERROR)
            sink_check(doctor->sink, FINDING_OK, "table", "%s", failure->message);
        if (error_is(failure, ERROR_TIMED_OUT) && !context->source->ops->examine)
            error_advise(&failure, "the gateway is up; check in its log whether it reaches HBase");
        return failure->domain == USER_ERROR || fail(doctor, "table", failure);
    }
    g_autoptr(TableInfo) info =
        source_describe(context->source, context->table, context->cancellable, &failure);
    if (!info || !context_need_regions(context, &failure))
        return fail(doctor, "table", failure);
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
        return fail(doctor, "table", failure);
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

static void append_word(GString *line, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    gboolean plain =
        *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.:/@=,+")];
    g_string_append_printf(line, " %s", plain ? word : quoted);
}

static void append_options(GString *line, const Doctor *doctor, const Option *options)
{
    static const char *const pins[] = {"thrift", "transport", "protocol", NULL};
    for (const Option *option = options; option->name; option++) {
        const char *const *values = request_as_typed(doctor->context->request, option);
        if (option->letter == 'c' || option->letter == 't' ||
            (doctor->unpinned && g_strv_contains(pins, option->name)))
            continue;
        for (; values && *values; values++) {
            g_string_append_printf(line, " --%s", option->name);
            if (option->value)
                append_word(line, *values);
        }
    }
}

static void give_command(const Doctor *doctor)
{
    const Context *context = doctor->context;
    g_autoptr(GString) line = g_string_new("rowscope");
    append_word(line, context->source->address ? context->source->address
                                               : context->request->shared.connect);
    if (context->table)
        append_word(line, context->table);
    append_options(line, doctor, CONTEXT_OPTIONS);
    append_options(line, doctor, CONNECTION_OPTIONS);
    /* Without this option, each connection waits a second to find that the gateway wants SASL. */
    if (context->source->login == LOGIN_SASL && (doctor->unpinned || !doctor->options.transport))
        g_string_append(line, " --transport sasl");
    sink_check(doctor->sink, FINDING_OK, "command", "%s", line->str);
}

static gboolean run(Context *context, Sink *sink, GError **error)
{
    Doctor doctor = {.context = context, .sink = sink};
    GError *failure = NULL;
    if (!connection_read(context->request, &doctor.options, error))
        return FALSE;
    sink_begin(sink, &(Heading){.columns = FINDING_COLUMNS});
    if (check_address(&doctor, &failure) && check_table(&doctor)) {
        check_metrics(&doctor);
        give_command(&doctor);
    }
    return call_succeeded(&failure, error) &&
           !g_cancellable_set_error_if_cancelled(context->cancellable, error);
}

const Job DOCTOR_JOB = {
    .name = "doctor",
    .summary = "why a connection fails, or a command line that works",
    .example = "-c demo",
    .columns = FINDING_COLUMNS,
    .noun = "finding",
    .run = run,
};
