#include "net/web/web.h"

#include <string.h>

#include "base/error.h"
#include "base/escape.h"

/* A master reports 900 bytes for each region; a JMX page, 3,500 bytes and 32 values. */
enum {
    MAX_PAGE = 64 << 20,
    MAX_VALUES = 3000000,
};

static HttpCall call_for(const char *base, const char *path)
{
    return (HttpCall){.url = g_strconcat(base, path, NULL), .limit = MAX_PAGE};
}

typedef struct {
    Bytes rest;
    gsize values;
    GCancellable *cancellable;
} JsonInput;

/* Gives Jansson the next piece. A parsed value takes far more memory than its text, so the number
 * of values has a limit too. */
static size_t read_piece(void *buffer, size_t size, void *data)
{
    JsonInput *input = data;
    Bytes piece = bytes_head(input->rest, size);
    for (gsize i = 0; i < piece.length; i++)
        input->values += piece.data[i] == ',' || piece.data[i] == '{' || piece.data[i] == '[';
    if (input->values > MAX_VALUES || g_cancellable_is_cancelled(input->cancellable))
        return (size_t)-1;
    if (piece.length)
        memcpy(buffer, piece.data, piece.length);
    input->rest = bytes_skip(input->rest, size);
    return piece.length;
}

json_t *web_parse(Bytes text, const char *url, GCancellable *cancellable, GError **error)
{
    JsonInput input = {text, 0, cancellable};
    json_error_t problem;
    json_t *json = json_load_callback(read_piece, &input, JSON_ALLOW_NUL, &problem);
    if (json || g_cancellable_set_error_if_cancelled(cancellable, error))
        return json;
    g_autofree char *reason = escape(bytes_of(problem.text), ESCAPE_MESSAGE);
    if (input.values > MAX_VALUES)
        cluster_fail(error, ERROR_TOO_LARGE, "the reply from %s has more than %d values", url,
                     MAX_VALUES);
    else
        cluster_fail(error, ERROR_MALFORMED, "%s did not send valid JSON: %s", url, reason);
    return NULL;
}

json_t *web_json(HttpCall *call, GCancellable *cancellable, GError **error)
{
    return call_succeeded(&call->error, error)
               ? web_parse(bytes_of_string(call->body), call->url, cancellable, error)
               : NULL;
}

HttpCall web_fetch(Http *http, const char *base, const char *path, double timeout,
                   GCancellable *cancellable)
{
    HttpCall call = call_for(base, path);
    http_run(http, &call, 1, timeout, cancellable);
    return call;
}

void web_add_call(GArray *calls, const char *base, const char *path)
{
    HttpCall call = call_for(base, path);
    g_array_append_val(calls, call);
}

const json_t *web_attribute(const json_t *page, const char *name)
{
    return json_object_get(json_array_get(json_object_get(page, "beans"), 0), name);
}

gint64 web_count(const json_t *number)
{
    double value = json_is_number(number) ? json_number_value(number) : -1;
    return value >= 0 && value < 0x1p62 ? (gint64)value : -1;
}

char *web_address(const char *scheme, const char *host, gint64 port)
{
    if (port < 1 || port > G_MAXUINT16 || !*host ||
        host[strspn(host, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-_:")])
        return NULL;
    return g_uri_join(G_URI_FLAGS_NONE, scheme, NULL, host, (int)port, "", NULL, NULL);
}

/* A bare host name means the master's usual port. A URL means its own scheme's. */
static int port_of(GUri *uri, gboolean has_scheme)
{
    if (g_uri_get_port(uri) >= 0)
        return g_uri_get_port(uri);
    if (!has_scheme)
        return WEB_MASTER_PORT;
    return g_str_equal(g_uri_get_scheme(uri), "http") ? 80 : 443;
}

char *web_parse_url(const char *text, GError **error)
{
    gboolean has_scheme = strstr(text, "://") != NULL;
    g_autofree char *whole = g_strconcat(has_scheme ? "" : "http://", text, NULL);
    g_autoptr(GUri) uri = g_uri_parse(whole, G_URI_FLAGS_NONE, NULL);
    gboolean valid =
        uri && g_uri_get_host(uri) && !g_uri_get_userinfo(uri) &&
        g_strv_contains((const char *const[]){"http", "https", NULL}, g_uri_get_scheme(uri));
    char *url =
        valid ? web_address(g_uri_get_scheme(uri), g_uri_get_host(uri), port_of(uri, has_scheme))
              : NULL;
    if (!url)
        user_fail(error,
                  "--metrics takes the master's web address, such as http://master:%d, or off",
                  WEB_MASTER_PORT);
    return url;
}
