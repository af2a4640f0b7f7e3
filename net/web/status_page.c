#include "net/web/status_page.h"

#include "net/web/web.h"

static HttpCall fetch(const StatusPage *page, const char *query, double timeout,
                      GCancellable *cancellable)
{
    g_autofree char *path =
        g_strconcat(page->is_jsp ? "/regionserver.jsp" : "/rs-status", query, NULL);
    return web_fetch(page->http, page->web, path, timeout, cancellable);
}

HttpCall status_page_fetch(StatusPage *page, const char *query, double timeout,
                           GCancellable *cancellable)
{
    HttpCall call = fetch(page, query, timeout, cancellable);
    if (page->is_jsp || (call.status / 100 != 3 && call.status != 404))
        return call;
    http_call_clear(&call);
    page->is_jsp = TRUE;
    return fetch(page, query, timeout, cancellable);
}

char *status_page_master(StatusPage *page, double timeout, GCancellable *cancellable)
{
    g_auto(HttpCall) call = status_page_fetch(page, "", timeout, cancellable);
    g_autoptr(GRegex) link =
        g_regex_new("href=\"//([\\w.-]+):(\\d+)/master(?:-status|\\.jsp)\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (call.error || !g_regex_match(link, call.body->str, 0, &match))
        return NULL;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    return web_address(g_uri_peek_scheme(page->web), parts[1], g_ascii_strtoll(parts[2], NULL, 10));
}
