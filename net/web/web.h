/* Fetches and parses the JSON pages of HBase's web servers. */
#pragma once

#include <jansson.h>

#include "net/transport/http.h"

#define JMX_SERVER_BEAN "Hadoop:service=HBase,name=RegionServer,sub="

enum {
    WEB_MASTER_PORT = 16010
};

/* Asks for `path` on the web server at `base`. The caller clears the finished call. */
HttpCall web_fetch(Http *http, const char *base, const char *path, double timeout,
                   GCancellable *cancellable);
/* Adds such a call to an array of them, to be run with http_run. */
void web_add_call(GArray *calls, const char *base, const char *path);
/* JSON that came from `url`. The caller owns a reference, here and below. */
json_t *web_parse(Bytes text, const char *url, GCancellable *cancellable, GError **error);
/* The finished call's JSON, or its error. */
json_t *web_json(HttpCall *call, GCancellable *cancellable, GError **error);

/* An attribute of the first bean on a JMX page, or NULL. */
const json_t *web_attribute(const json_t *page, const char *name);
/* A JSON integer or real that is 0 or more; -1 for anything else. */
gint64 web_count(const json_t *number);
/* scheme://host:port, or NULL if that makes no URL. The caller frees it. */
char *web_address(const char *scheme, const char *host, gint64 port);

/* What the user gave as --metrics, as a URL with no path. The caller frees it. */
char *web_parse_url(const char *text, GError **error);
