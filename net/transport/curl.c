#include "net/transport/curl.h"

#include "base/error.h"
#include "net/transport/library.h"

#define LIBRARY "libcurl.so.4"

static gpointer load(gpointer data)
{
    Curl *curl = data;
#define NAME(name) "curl_" #name,
    gboolean whole = library_open(LIBRARY, (const char *[]){CURL_FUNCTIONS(NAME) NULL}, curl);
    return whole && curl->global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? curl : NULL;
}

const Curl *curl_open(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    static Curl curl;
    if (!g_once(&once, load, &curl))
        cluster_fail(error, ERROR_UNREACHABLE,
                     "HTTP needs " LIBRARY " 7.66 or later; install libcurl");
    return once.retval;
}
