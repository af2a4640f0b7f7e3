#include "cluster/access.h"

#include <string.h>

const char *access_name_of(const Access *access, const char *host)
{
    return access->server_name && g_strcmp0(host, access->host) == 0 ? access->server_name : host;
}

const char *access_trusted_file(const Access *access)
{
    const char *file = access->cacert ? access->cacert : g_getenv("SSL_CERT_FILE");
    return file && *file ? file : NULL;
}

void access_scrub(const Access *access, char *text)
{
    g_auto(GStrv) lines = g_strsplit(access->headers ? access->headers : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        /* The last word, so that a token is found without its "Bearer". */
        const char *secret = strrchr(*line, ' ') + 1;
        for (char *at = text; *secret && (at = strstr(at, secret)); at += strlen(secret))
            memset(at, '*', strlen(secret));
    }
}
