#include "net/web/in_flight.h"

#include <string.h>

#include "base/error.h"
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

/* The set's own copy of a region's encoded name, or NULL. `name` is that, or the full name. */
static const char *find_region(GHashTable *regions, const GString *name)
{
    g_autofree char *encoded = bytes_to_text(region_encoded_name(bytes_of_string(name)));
    return g_hash_table_lookup(regions, *encoded ? encoded : name->str);
}

/* A call is `region { value: "NAME" } get { row: "KEY" }`, or has `mutation` or `scan` for `get`.
 * A batch has several of those under each region. */
const char *in_flight_parse(const char *call, GHashTable *regions, Measure measure, gint64 time,
                            ProbedKeys *probed)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Bytes word = BYTES_NONE;
    Bytes block = BYTES_NONE;  /* the one that opened last */
    const char *region = NULL; /* the one that is being read, if it is in the set */
    const char *with_key = NULL;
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
            if (names_region) {
                region = find_region(regions, text);
            } else if (is_key && region && text->len) {
                probed_keys_add(probed, bytes_of_string(text), time);
                with_key = region;
            }
        } else if (*call++ == '{') {
            block = word;
        }
    }
    return with_key;
}

/* Returns the calls of this page, since a slow one shows in several. `before` has the last page's.
 */
static GHashTable *take_calls(CallPoll *poll, const json_t *handlers, GHashTable *before)
{
    GHashTable *calls = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_array_size(handlers); i++) {
        const json_t *handler = json_array_get(handlers, i);
        const json_t *call = json_object_get(handler, "rpcCall");
        const char *name = json_string_value(json_object_get(handler, "description"));
        const char *text = json_string_value(json_array_get(json_object_get(call, "params"), 0));
        gint64 started = web_count(json_object_get(call, "starttimems"));
        if (!name || !text)
            continue;
        char *identity = g_strdup_printf("%s %" G_GINT64_FORMAT, name, started);
        const char *region =
            g_hash_table_contains(before, identity)
                ? NULL
                : in_flight_parse(text, poll->regions, poll->measure, started, poll->found);
        g_hash_table_add(calls, identity);
        if (region)
            poll->count_call(poll, region,
                             json_string_value(json_object_get(call, "clientaddress")));
    }
    return calls;
}

void in_flight_poll(const Access *access, CallPoll *poll)
{
    GError **failure = &poll->found->failure;
    g_autoptr(Http) http = poll->web ? http_new(access, failure) : NULL;
    if (g_hash_table_size(poll->regions) == 0 || !http) {
        cluster_fail(failure, ERROR_NO_METRICS,
                     "the web address of the region's server is not known; give --metrics URL");
        return;
    }
    StatusPage status = {.http = http, .web = poll->web};
    g_autoptr(GHashTable) calls = g_hash_table_new(g_str_hash, g_str_equal);
    do {
        g_auto(HttpCall) call = status_page_fetch(&status, QUERY, POLL_SECONDS, poll->cancellable);
        json_auto_t *page = web_json(&call, poll->cancellable, failure);
        if (page && !json_is_array(page))
            cluster_fail(failure, ERROR_MALFORMED, "%s does not list its calls", poll->web);
        g_autoptr(GHashTable) before = calls;
        calls = take_calls(poll, page, before);
    } while (!*failure && poll->goes_on(poll));
}
