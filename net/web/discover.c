#include "net/web/discover.h"

#include <string.h>

#include "base/error.h"
#include "net/web/jmx.h"
#include "net/web/master.h"
#include "net/web/status_page.h"
#include "net/web/web.h"

#define MASTER_ATTRIBUTE "/jmx?get=Hadoop:service=HBase,name=Master,sub=Server::"

enum {
    OLD_MASTER_PORT = 60010,
    SERVER_PORT = 16030,
    SERVER_PORT_OFFSET = 10, /* from its RPC port, by convention */
    HOSTS_TRIED = 4,
    GUESS_SECONDS = 2,
    STATUS_PAGE_SECONDS = 5,
};

typedef struct {
    const Access *access;
    const char *scheme; /* of the guesses */
    const Topology *topology;
    double timeout;
    Measurement **first;
    GCancellable *cancellable;
    double patience;
} Search;

/* TRUE if the measurement names one of the topology's servers or regions, or if one of the two is
 * empty and so cannot tell. */
static gboolean is_this_cluster(const Measurement *measurement, const Topology *topology)
{
    g_autoptr(GPtrArray) servers = topology_servers(topology);
    gboolean any = FALSE;
    for (guint i = 0; i < measurement->servers->len; i++) {
        const ServerReport *server = &g_array_index(measurement->servers, ServerReport, i);
        const GArray *regions = server->regions;
        if (g_ptr_array_find_with_equal_func(servers, server->name, g_str_equal, NULL))
            return TRUE;
        for (guint j = 0; regions && j < regions->len; j++, any = TRUE)
            if (topology_find(topology, g_array_index(regions, RegionReport, j).name) >= 0)
                return TRUE;
    }
    return !any || servers->len == 0;
}

/* Returns the meter if it gives a measurement of this cluster, and otherwise frees it. */
static Meter *keep_if_working(const Search *search, Meter *candidate, GError **error)
{
    g_autoptr(Meter) meter = candidate;
    meter->patience = search->patience;
    g_autoptr(Measurement) measurement = meter->read(meter, search->cancellable, error);
    if (measurement && !is_this_cluster(measurement, search->topology))
        cluster_fail(
            error, ERROR_REFUSED,
            "%s probably belongs to another cluster: it reports none of this gateway's servers",
            meter->label);
    else if (measurement)
        *search->first = g_steal_pointer(&measurement);
    return *search->first ? g_steal_pointer(&meter) : NULL;
}

static Meter *try_master(const Search *search, const char *url, GError **error)
{
    g_autoptr(GError) failure = NULL;
    Meter *meter = keep_if_working(
        search, master_meter_new(http_new(search->access, NULL), url, search->timeout), &failure);
    if (!error_is(failure, ERROR_UNKNOWN_METHOD))
        return call_succeeded(&failure, error) ? meter : NULL;

    g_autoptr(Http) http = http_new(search->access, NULL);
    g_autoptr(GHashTable) servers =
        jmx_list_servers(http, url, search->timeout, search->cancellable, error);
    if (!servers) {
        g_prefix_error(error, "%s is not an HBase master: ", url);
        return NULL;
    }
    return keep_if_working(
        search, jmx_meter_new(g_steal_pointer(&http), url, servers, search->timeout), error);
}

/* The master that the region servers link to, if it became active after `since`. */
static Meter *follow_servers(const Search *search, Http *http, const GPtrArray *pages, gint64 since)
{
    g_autofree char *url = NULL;
    for (guint i = 0; pages && !url && i < MIN(pages->len, HOSTS_TRIED); i++)
        url = status_page_master(&(StatusPage){.http = http, .web = pages->pdata[i]},
                                 STATUS_PAGE_SECONDS, search->cancellable);
    if (!url)
        return NULL;
    g_auto(HttpCall) call = web_fetch(http, url, MASTER_ATTRIBUTE "masterActiveTime", GUESS_SECONDS,
                                      search->cancellable);
    json_auto_t *page = web_json(&call, search->cancellable, NULL);
    return web_count(web_attribute(page, "masterActiveTime")) > since
               ? try_master(search, url, NULL)
               : NULL;
}

static void add_guess(const Search *search, GArray *calls, const char *host, gint64 port,
                      const char *path)
{
    g_autofree char *web = web_address(search->scheme, host, port);
    if (web)
        web_add_call(calls, web, path);
}

/* The text of a JMX attribute at the call's address, and that address. The caller frees both. */
static char *answer_of(HttpCall *call, const char *attribute, char **web)
{
    json_auto_t *page = web_json(call, NULL, NULL);
    *web = g_strndup(call->url, (gsize)(strstr(call->url, "/jmx?") - call->url));
    return g_strdup(json_string_value(web_attribute(page, attribute)));
}

static Meter *guess_master(const Search *search, Http *http, const GPtrArray *hosts, int port)
{
    g_autoptr(GArray) calls = http_calls_new();
    for (guint i = 0; i < MIN(hosts->len, HOSTS_TRIED); i++)
        add_guess(search, calls, hosts->pdata[i], port, MASTER_ATTRIBUTE "tag.isActiveMaster");
    http_run(http, (HttpCall *)calls->data, calls->len, GUESS_SECONDS, search->cancellable);
    Meter *meter = NULL;
    for (guint i = 0; !meter && i < calls->len; i++) {
        g_autofree char *url = NULL;
        HttpCall *call = &g_array_index(calls, HttpCall, i);
        g_autofree char *active = answer_of(call, "tag.isActiveMaster", &url);
        /* The attribute is missing for a moment when a master restarts its metrics. */
        gboolean may_be_active = call->status == 200 && g_strcmp0(active, "false") != 0;
        meter = may_be_active ? try_master(search, url, NULL) : NULL;
    }
    return meter;
}

static char *host_of(const char *server)
{
    const char *colon = strrchr(server, ':');
    return g_strndup(server, colon ? (gsize)(colon - server) : strlen(server));
}

/* Asks each server at `port`, or if that is 0, just above its RPC port. A page counts only if it
 * names that server. */
static void guess_servers(const Search *search, Http *http, GPtrArray *unfound, int port,
                          GHashTable *found)
{
    g_autoptr(GArray) calls = http_calls_new();
    for (guint i = 0; i < unfound->len; i++) {
        const char *server = unfound->pdata[i];
        g_autofree char *host = host_of(server);
        gint64 own =
            server[strlen(host)] ? g_ascii_strtoll(server + strlen(host) + 1, NULL, 10) : 0;
        add_guess(search, calls, host,
                  port ? port : CLAMP(own, 0, G_MAXUINT16) + SERVER_PORT_OFFSET,
                  "/jmx?get=" JMX_SERVER_BEAN "Server::tag.serverName");
    }
    http_run(http, (HttpCall *)calls->data, calls->len, GUESS_SECONDS, search->cancellable);
    for (guint i = 0; i < calls->len; i++) {
        g_autofree char *web = NULL;
        g_autofree char *instance =
            answer_of(&g_array_index(calls, HttpCall, i), "tag.serverName", &web);
        g_auto(GStrv) parts = g_strsplit(instance ? instance : ",", ",", 3);
        g_autofree char *name = g_strjoin(":", parts[0], parts[0] ? parts[1] : NULL, NULL);
        guint at = 0;
        if (instance && g_ptr_array_find_with_equal_func(unfound, name, g_str_equal, &at)) {
            g_ptr_array_remove_index(unfound, at);
            g_hash_table_insert(found, g_steal_pointer(&instance), g_steal_pointer(&web));
        }
    }
}

static Meter *guess(const Search *search, Http *http, GError **error)
{
    g_autoptr(GPtrArray) servers = topology_servers(search->topology);
    g_autoptr(GPtrArray) hosts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(hosts, g_strdup(search->access->host));
    for (guint i = 0; i < servers->len && hosts->len < HOSTS_TRIED; i++) {
        g_autofree char *host = host_of(servers->pdata[i]);
        if (!g_ptr_array_find_with_equal_func(hosts, host, g_str_equal, NULL))
            g_ptr_array_add(hosts, g_steal_pointer(&host));
    }
    Meter *meter = guess_master(search, http, hosts, WEB_MASTER_PORT);
    meter = meter ? meter : guess_master(search, http, hosts, OLD_MASTER_PORT);
    if (meter)
        return meter;

    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    guess_servers(search, http, servers, 0, found);
    guess_servers(search, http, servers, SERVER_PORT, found);
    g_autoptr(GPtrArray) pages = g_ptr_array_new();
    g_autoptr(GList) addresses = g_hash_table_get_values(found);
    for (const GList *address = addresses; address; address = address->next)
        g_ptr_array_add(pages, address->data);
    meter = follow_servers(search, http, pages, 0);
    if (meter)
        return meter;
    if (g_hash_table_size(found))
        return keep_if_working(
            search, jmx_meter_new(http_new(search->access, NULL), NULL, found, search->timeout),
            error);
    if (!g_cancellable_set_error_if_cancelled(search->cancellable, error))
        cluster_fail(error, ERROR_NO_METRICS,
                     "none of HBase's usual web ports has load figures for this cluster; give the "
                     "master's web address with --metrics http://MASTER:%d",
                     WEB_MASTER_PORT);
    return NULL;
}

Meter *discover_meter(const Discovery *discovery, const Topology *topology, Measurement **first,
                      GCancellable *cancellable, GError **error)
{
    Search search = {discovery->access,  "http", topology, discovery->timeout, first, cancellable,
                     discovery->patience};
    g_autoptr(Http) http = http_new(discovery->access, error);
    if (!http)
        return NULL;
    Meter *successor = follow_servers(&search, http, discovery->server_pages, discovery->since);
    if (successor)
        return successor;
    if (discovery->url)
        return try_master(&search, discovery->url, error);
    g_autoptr(GError) failure = NULL;
    Meter *meter = guess(&search, http, &failure);
    if (!error_is(failure, ERROR_NO_METRICS))
        return call_succeeded(&failure, error) ? meter : NULL;
    search.scheme = "https";
    return guess(&search, http, error);
}
