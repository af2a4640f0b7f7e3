#include "net/thrift/steps.h"

#include "base/cancel.h"
#include "base/error.h"
#include "net/transport/channel.h"

static gboolean check_name(Examination *examination, const Endpoint *endpoint)
{
    if (endpoint->access.proxy) {
        examination_report(examination, FINDING_OK, "name", "the proxy at %s resolves the name %s",
                           endpoint->access.proxy, endpoint->host);
        return TRUE;
    }
    g_auto(ChildCancellable) wait =
        child_cancellable_until(examination->cancellable, endpoint_deadline(endpoint));
    g_autoptr(GResolver) resolver = g_resolver_get_default();
    g_autolist(GInetAddress) addresses =
        g_resolver_lookup_by_name(resolver, endpoint->host, wait.own, NULL);
    g_autofree char *address = addresses ? g_inet_address_to_string(addresses->data) : NULL;
    if (address)
        examination_report(examination, FINDING_OK, "name", "%s is at %s", endpoint->host, address);
    else
        examination_report(
            examination, FINDING_FAIL, "name",
            "cannot find the host %s; check its name, or reach the cluster's network with --proxy",
            endpoint->host);
    return address != NULL;
}

static gboolean check_connection(Examination *examination, const Endpoint *endpoint)
{
    g_autoptr(GError) failure = NULL;
    g_auto(Channel) channel = {endpoint, .cancellable = examination->cancellable,
                               .deadline = endpoint_deadline(endpoint)};
    if (!channel_open(&channel, &failure))
        return examination_fail(examination, "connection", failure);
    examination_report(examination, FINDING_OK, "connection", "%s accepts connections",
                       endpoint->label);
    return TRUE;
}

/* If the mode that was asked for does not work, this looks for one that does. */
static Source *open_in_any_mode(Examination *examination, const char *target,
                                const Endpoint *endpoint)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GError) second = NULL;
    SourceOptions options = examination->options;
    Source *source = examination->open(target, &options, examination->cancellable, &failure);
    if (source)
        return source;
    gboolean has_mode = options.service || options.transport || options.protocol || endpoint->url;
    if (has_mode && !options.access.headers &&
        !g_str_equal(examination_failed_check(failure), "authentication")) {
        options.service = THRIFT_ANY;
        options.transport = TRANSPORT_ANY;
        options.protocol = PROTOCOL_ANY;
        source = examination->open(endpoint->label, &options, examination->cancellable, &second);
    }
    examination->mode_is_wrong = source != NULL;
    if (source)
        return source;
    gboolean second_is_clearer = error_is(second, ERROR_DENIED) ||
                                 error_is(second, ERROR_FOREIGN) || error_is(second, ERROR_TLS);
    const GError *reported = second_is_clearer ? second : failure;
    if (error_is(reported, ERROR_DENIED))
        examination_report(examination, FINDING_OK, "transport",
                           "the gateway asks for credentials");
    examination_fail(examination, examination_failed_check(reported), reported);
    return NULL;
}

Source *steps_open(const char *target, Examination *examination, GError **error)
{
    g_auto(Endpoint) endpoint = {.timeout = examination->options.timeout,
                                 .access = examination->options.access};
    if (!endpoint_parse(&endpoint, target, error) || !check_name(examination, &endpoint) ||
        !check_connection(examination, &endpoint))
        return NULL;
    return open_in_any_mode(examination, target, &endpoint);
}
