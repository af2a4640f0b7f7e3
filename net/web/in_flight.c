#include "net/web/in_flight.h"

#include <string.h>

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "jobs/probe/pace.h"
#include "net/web/status_page.h"
#include "net/web/web.h"

#define QUERY "?format=json&filter=rpc"

enum {
    POLL_SECONDS = 2,
};

/* Reads a string up to its closing quote, and returns what follows. `out` may be NULL. */
static const char *read_string(const char *at, GString *out)
{
    static const char letters[] = "a\ab\bf\fn\nr\rt\tv\v";
    while (*at && *at != '"') {
        char byte = *at++;
        gsize octal = byte == '\\' ? MIN(strspn(at, "01234567"), 3) : 0;
        if (octal) {
            for (byte = 0; octal--; at++)
                byte = (char)((guint8)byte * 8 + *at - '0');
        } else if (byte == '\\' && *at) {
            const char *letter = g_ascii_isalpha(*at) ? strchr(letters, *at) : NULL;
            byte = *(letter ? letter + 1 : at);
            at++;
        }
        if (out)
            g_string_append_c(out, byte);
    }
    return at + (*at == '"');
}

static gboolean is_word(Bytes word, const char *text)
{
    return bytes_equal(word, bytes_of(text));
}

/* A call is `region { value: "NAME" } get { row: "KEY" }`, or has `mutation` or `scan` for `get`.
 * A batch has several of those under each region. */
void in_flight_parse(const char *call, const char *region_name, Measure measure, gint64 time,
                     SeenKeys *seen)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Bytes word = BYTES_NONE;
    Bytes block = BYTES_NONE; /* the one that opened last */
    gboolean in_region = FALSE;
    while (*call) {
        gsize length = strspn(call, G_CSET_a_2_z G_CSET_A_2_Z "_");
        if (length) {
            word = (Bytes){call, length};
            call += length;
        } else if (*call == '"') {
            gboolean names_region = is_word(block, "region") && is_word(word, "value");
            gboolean is_key =
                measure == MEASURE_WRITES
                    ? is_word(block, "mutation") && is_word(word, "row")
                    : (is_word(block, "get") && is_word(word, "row")) || is_word(word, "start_row");
            call =
                read_string(call + 1, names_region || is_key ? g_string_truncate(text, 0) : NULL);
            if (names_region)
                in_region = is_word(region_encoded_name(bytes_of_string(text)), region_name) ||
                            g_str_equal(text->str, region_name);
            else if (is_key && in_region && text->len)
                seen_keys_add(seen, bytes_of_string(text), time);
        } else if (*call++ == '{') {
            block = word;
        }
    }
}

typedef struct {
    const Probe *probe;
    const char *region_name;
    StatusPage page;
    GHashTable *seen; /* the calls of the last poll, since a slow one shows in several */
    guint calls;
    GHashTable *clients; /* an address -> how many of those calls it sent */
} Poller;

static void count_call(Poller *poller, const char *client)
{
    poller->calls++;
    if (!client || !*client)
        return;
    guint before = GPOINTER_TO_UINT(g_hash_table_lookup(poller->clients, client));
    g_hash_table_insert(poller->clients, g_strdup(client), GUINT_TO_POINTER(before + 1));
}

/* The one that sent more than half of the calls, or NULL. It lives in `arena`. */
static const char *main_client(const Poller *poller, GStringChunk *arena)
{
    GHashTableIter clients;
    gpointer client = NULL;
    gpointer calls = NULL;
    g_hash_table_iter_init(&clients, poller->clients);
    while (g_hash_table_iter_next(&clients, &client, &calls))
        if (GPOINTER_TO_UINT(calls) * 2 > poller->calls) {
            g_autofree char *shown = escape(bytes_of(client), ESCAPE_KEY);
            return g_string_chunk_insert(arena, shown);
        }
    return NULL;
}

static void take_calls(Poller *poller, const json_t *handlers, SeenKeys *seen)
{
    g_autoptr(GHashTable) before = poller->seen;
    poller->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_array_size(handlers); i++) {
        const json_t *handler = json_array_get(handlers, i);
        const json_t *call = json_object_get(handler, "rpcCall");
        const char *name = json_string_value(json_object_get(handler, "description"));
        const char *text = json_string_value(json_array_get(json_object_get(call, "params"), 0));
        gint64 started = web_count(json_object_get(call, "starttimems"));
        if (!name || !text)
            continue;
        char *identity = g_strdup_printf("%s %" G_GINT64_FORMAT, name, started);
        guint keys = seen->keys->len;
        if (!g_hash_table_contains(before, identity))
            in_flight_parse(text, poller->region_name, poller->probe->measure, started, seen);
        g_hash_table_add(poller->seen, identity);
        if (seen->keys->len > keys)
            count_call(poller, json_string_value(json_object_get(call, "clientaddress")));
    }
}

static gboolean poll_once(Poller *poller, GCancellable *cancellable, SeenKeys *seen)
{
    Source *source = poller->probe->source;
    if (source->ops->in_flight) {
        g_autoptr(GString) key = g_string_new(NULL);
        source->ops->in_flight(source, poller->region_name, poller->probe->measure, key);
        if (key->len)
            seen_keys_add(seen, bytes_of_string(key), reading_now());
        poller->calls += key->len > 0;
        return TRUE;
    }
    g_auto(HttpCall) call = status_page_fetch(&poller->page, QUERY, POLL_SECONDS, cancellable);
    json_auto_t *page = web_json(&call, cancellable, &seen->failure);
    if (page && !json_is_array(page))
        cluster_fail(&seen->failure, ERROR_MALFORMED, "%s does not list its calls",
                     poller->page.web);
    take_calls(poller, page, seen);
    return !seen->failure;
}

/* Points the poller at the copy of the region that has the most load: the primary or a replica. */
static void choose_copy(Poller *poller)
{
    const Probe *probe = poller->probe;
    const Load *load = probe->load;
    int server = load->regions[probe->place].server;
    double highest = load_rate(load, probe->place, probe->measure) -
                     load_replica_rate(load, probe->place, probe->measure);
    poller->region_name = layout_place(load->layout, probe->place)->region->name;
    for (guint i = 0; i < load->replicas->len; i++) {
        const ReplicaLoad *replica = load_replica(load, i);
        if (replica->place == probe->place && replica->rates[probe->measure] > highest) {
            highest = replica->rates[probe->measure];
            server = (int)replica->server;
            poller->region_name = replica->name;
        }
    }
    poller->page.web = server < 0 ? NULL : load_server(load, (guint)server)->web;
}

void in_flight_collect(const Probe *probe, guint calls, gint64 deadline, SeenKeys *seen)
{
    Poller poller = {.probe = probe};
    choose_copy(&poller);
    g_autoptr(Http) http = poller.page.http =
        poller.page.web ? http_new(&probe->source->access, &seen->failure) : NULL;
    if (!poller.region_name || !(http || probe->source->ops->in_flight)) {
        cluster_fail(&seen->failure, ERROR_NO_METRICS,
                     "the web address of the region's server is not known; give --metrics URL");
        return;
    }

    g_auto(ChildCancellable) budget = child_cancellable_until(probe->cancellable, deadline);
    Pace pace = {.deadline = deadline};
    poller.seen = g_hash_table_new(g_str_hash, g_str_equal);
    poller.clients = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (gint64 began = g_get_monotonic_time(); poll_once(&poller, budget.own, seen);
         began = g_get_monotonic_time()) {
        seen->examined++;
        seen->complete = poller.calls >= calls || seen->keys->len >= SEEN_KEYS_MAX;
        if (seen->complete || !pace_rest(&pace, began, seen, budget.own))
            break;
    }
    seen->client = main_client(&poller, seen->arena);
    g_hash_table_unref(poller.clients);
    g_hash_table_unref(poller.seen);
    if (error_is_cancel(seen->failure))
        g_clear_error(&seen->failure);
}
