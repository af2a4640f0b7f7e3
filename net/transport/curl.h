/* libcurl, loaded when it is first needed. Linking it would load thirty more libraries, and make
 * every lookup over a plain socket 50% slower. */
#pragma once

#include <curl/curl.h>
#include <glib.h>

// clang-format off
#define CURL_FUNCTIONS(X) \
    X(global_init) X(getdate) X(slist_append) X(slist_free_all) \
    X(easy_init) X(easy_setopt) X(easy_getinfo) X(easy_strerror) X(easy_cleanup) \
    X(multi_init) X(multi_add_handle) X(multi_perform) X(multi_poll) X(multi_info_read) \
    X(multi_remove_handle) X(multi_cleanup)
// clang-format on

typedef struct {
#define DECLARE(name) __typeof__(curl_##name) *(name);
    CURL_FUNCTIONS(DECLARE)
#undef DECLARE
} Curl;

const Curl *curl_open(GError **error);
