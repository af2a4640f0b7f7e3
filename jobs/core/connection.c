#include "jobs/core/connection.h"

#include <string.h>

#include "base/error.h"
#include "base/files.h"

#define NAME_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_."

enum {
    PATIENCE_TIMEOUTS = 9,
    MAX_SECRET = 16 << 10,
    SOCKS_PORT = 1080,
};

static gboolean is_one_line(const char *text, gsize length)
{
    for (gsize i = 0; i < length; i++)
        if (g_ascii_iscntrl(text[i]))
            return FALSE;
    return length > 0;
}

/* No message quotes `where` unless it is a place: it may be the secret itself. */
static char *read_secret(const char *name, const char *where, GError **error)
{
    g_autoptr(GString) secret = NULL;
    if (g_str_has_prefix(where, "env:"))
        secret = g_string_new(g_getenv(where + strlen("env:")));
    else if (g_str_has_prefix(where, "file:"))
        secret = file_read(where + strlen("file:"), "secret", MAX_SECRET, error);
    else
        user_fail(error, "--header takes NAME=env:VARIABLE or NAME=file:PATH, since other users "
                         "can see a secret in an argument");
    if (!secret)
        return NULL;
    Bytes text = file_text(secret);
    g_autofree char *value = g_strstrip(bytes_to_text(text));
    if (secret->len > MAX_SECRET || strlen(secret->str) < secret->len ||
        !is_one_line(value, strlen(value))) {
        user_fail(error, "the value of the header %s, from %s, is %s", name, where,
                  secret->len ? "not one line of UTF-8 text" : "empty or not set");
        return NULL;
    }
    return g_steal_pointer(&value);
}

static gboolean read_headers(const Request *request, Access *access, GError **error)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (const char *const *header = request->shared.headers.all; header && *header; header++) {
        gsize length = strspn(*header, NAME_LETTERS);
        g_autofree char *name = g_strndup(*header, length);
        g_autofree char *value = read_secret(
            name, length && (*header)[length] == '=' ? *header + length + 1 : "", error);
        if (!value)
            return FALSE;
        g_string_append_printf(lines, "%s%s: %s", lines->len ? "\n" : "", name, value);
    }
    access->headers = lines->len ? g_intern_string(lines->str) : NULL;
    return TRUE;
}

static gboolean read_proxy(const Request *request, Access *access, GError **error)
{
    const char *text = request->shared.proxy;
    g_autoptr(GUri) uri = text ? g_uri_parse(text, G_URI_FLAGS_NONE, NULL) : NULL;
    if (!text)
        return TRUE;
    if (!uri || !g_uri_get_host(uri) || g_uri_get_userinfo(uri) ||
        !g_strv_contains((const char *const[]){"socks5h", "socks5", NULL}, g_uri_get_scheme(uri)))
        return user_fail(error, "--proxy takes socks5h://HOST:PORT, with no user or password");
    const char *host = g_uri_get_host(uri);
    g_autofree char *address =
        g_strdup_printf(strchr(host, ':') ? "[%s]:%d" : "%s:%d", host,
                        g_uri_get_port(uri) < 0 ? SOCKS_PORT : g_uri_get_port(uri));
    access->proxy = g_intern_string(address);
    return TRUE;
}

static gboolean read_path(const char *name, const char *text, const char **path, GError **error)
{
    *path = g_intern_string(text);
    g_autofree char *what = g_strconcat("--", name, " file", NULL);
    g_autoptr(GString) head = *path ? file_read(*path, what, 0, error) : NULL;
    return !*path || head;
}

/* `letters` is NULL for any that make one line. */
static gboolean read_word(const char *name, const char *text, const char *letters,
                          const char **word, GError **error)
{
    *word = g_intern_string(text);
    return !text ||
           (is_one_line(text, strlen(text)) && (!letters || !text[strspn(text, letters)])) ||
           user_fail(error, "'%s' is not a name that --%s can take", text, name);
}

gboolean connection_read(const Request *request, SourceOptions *options, GError **error)
{
    const SharedOptions *given = &request->shared;
    *options = (SourceOptions){.timeout = given->timeout,
                               .verbose = given->verbose,
                               .service = given->service,
                               .transport = given->transport,
                               .protocol = given->protocol,
                               .rate = given->rate};
    Access *access = &options->access;
    access->key_password = g_intern_string(g_getenv("ROWSCOPE_KEY_PASSWORD"));
    return read_proxy(request, access, error) &&
           read_path("cacert", given->cacert, &access->cacert, error) &&
           read_path("cert", given->cert, &access->cert, error) &&
           read_path("key", given->key, &access->key, error) &&
           read_word("server-name", given->server_name, NAME_LETTERS, &access->server_name,
                     error) &&
           read_word("principal", given->principal, NULL, &access->principal, error) &&
           read_word("do-as", given->do_as, NULL, &access->do_as, error) &&
           read_headers(request, access, error);
}

double connection_patience(const Request *request)
{
    const SharedOptions *given = &request->shared;
    return request_was_given(request, &given->retry) ? given->retry
                                                     : given->timeout * PATIENCE_TIMEOUTS;
}
