#include "jobs/core/options/shared.h"

const Option CONTEXT_OPTIONS[] = {
    {"connect", 'c', "TARGET",
     "the cluster: a Thrift gateway's HOST[:PORT] or URL, hbase+zk://HOST, hbase+rpc://MASTER, an "
     "hbase-site.xml, @PROFILE, file:FILE or demo (default: $ROWSCOPE_CONNECT)",
     TEXT_IN(SharedOptions, connect), .kind = WORD_TARGET, .place = PLACE_CONNECTION,
     .in_profile = TRUE},
    {"table", 't', "NAME", "the table, as NAME or NAMESPACE:NAME; not needed if there is only one",
     TEXT_IN(SharedOptions, table), .place = PLACE_CONNECTION, .in_profile = TRUE,
     .for_any_cluster = TRUE},
    {"scheme", 's', "NAME-OR-FILE",
     "the scheme, which says how the row keys are built (default: the one that fits the table; "
     "with no table, calls)",
     TEXTS_IN(SchemeOptions, names), .topic = TOPIC_SCHEME, .kind = WORD_SCHEME, .in_profile = TRUE,
     .for_any_cluster = TRUE},
    {"set", 0, "NAME=N", "change a number in the scheme, as in buckets=100",
     TEXTS_IN(SchemeOptions, settings), .topic = TOPIC_SCHEME, .is_list = TRUE, .in_profile = TRUE,
     .for_any_cluster = TRUE},
    {"uid-table", 0, "NAME", "OpenTSDB's UID table (default: TABLE-uid)",
     TEXT_IN(SchemeOptions, uid_table), .place = PLACE_HELP_CONNECT, .topic = TOPIC_SCHEME,
     .in_profile = TRUE},
    {"metrics", 0, "URL",
     "the URL of the master's web UI, which gives load and sizes; or off (default: "
     "$ROWSCOPE_METRICS, or try the usual ports)",
     TEXT_IN(MetricsOptions, url), .place = PLACE_CONNECTION, .topic = TOPIC_METRICS,
     .in_profile = TRUE},
    {"mask", 0, NULL, "hide some digits of each phone number, on the screen and in files",
     FLAG_IN(SharedOptions, mask), .in_profile = TRUE, .for_any_cluster = TRUE},
    {"write", 0, NULL, "allow writing to the cluster", FLAG_IN(WriteOptions, allowed),
     .topic = TOPIC_WRITING},
    {"read-only", 0, NULL, "refuse --write; useful in the profile of a production cluster",
     FLAG_IN(WriteOptions, forbidden), .place = PLACE_HELP_CONNECT, .topic = TOPIC_WRITING,
     .in_profile = TRUE, .for_any_cluster = TRUE},
    {0},
};

const char *const FOLLOW_UP_OPTIONS[] = {"connect", "table", "scheme", "set", "mask", NULL};

const Option OUTPUT_OPTIONS[] = {
    {"format", 'f', "table|csv|jsonl", "how to print the answer (default: table)",
     CHOICE_IN(SharedOptions, format)},
    {"output", 'o', "FILE", "write the answer to this file", PATH_IN(SharedOptions, output),
     .is_output = TRUE},
    {"help", 'h', NULL, "show the help", FLAG_IN(SharedOptions, help), .place = PLACE_MAIN_HELP},
    {"version", 'V', NULL, "show the version", FLAG_IN(SharedOptions, version),
     .place = PLACE_MAIN_HELP},
    {0},
};

const Option CONNECTION_OPTIONS[] = {
    {"timeout", 0, "SECONDS", "how long to wait for each call to the cluster",
     SECONDS_IN(SharedOptions, timeout), .usual = 10, .in_profile = TRUE, .for_any_cluster = TRUE},
    {"retry", 0, "SECONDS",
     "how long to retry a read that fails halfway (default: nine times --timeout)",
     SECONDS_IN(SharedOptions, retry), .allows_zero = TRUE, .in_profile = TRUE},
    /* The lowest counts, so that a command line cannot raise a profile's cap. */
    {"rate", 0, "N", "read or write at most N rows per second", NUMBER_IN(SharedOptions, rate),
     .keeps_lowest = TRUE, .in_profile = TRUE},
    {"thrift", 0, "1|2", "try only Thrift or only Thrift2", CHOICE_IN(SharedOptions, service),
     .in_profile = TRUE},
    {"transport", 0, "plain|framed|sasl", "try only this transport",
     CHOICE_IN(SharedOptions, transport), .in_profile = TRUE},
    {"protocol", 0, "binary|compact", "try only this protocol", CHOICE_IN(SharedOptions, protocol),
     .in_profile = TRUE},
    {"proxy", 0, "socks5h://HOST:PORT", "connect through this SOCKS proxy; ssh -D starts one",
     TEXT_IN(SharedOptions, proxy), .in_profile = TRUE},
    {"cacert", 0, "FILE", "for TLS, trust only the certificates in this file",
     PATH_IN(SharedOptions, cacert), .in_profile = TRUE},
    {"cert", 0, "FILE", "a client certificate for TLS", PATH_IN(SharedOptions, cert),
     .in_profile = TRUE},
    {"key", 0, "FILE", "the private key of --cert; put its password in $ROWSCOPE_KEY_PASSWORD",
     PATH_IN(SharedOptions, key), .in_profile = TRUE},
    {"server-name", 0, "HOST",
     "the gateway's name in its certificate and in Kerberos, if you connect to it by another name",
     TEXT_IN(SharedOptions, server_name), .in_profile = TRUE},
    {"principal", 0, "NAME",
     "the server's Kerberos service name or whole principal (default: hbase; in HTTP mode, HTTP)",
     TEXT_IN(SharedOptions, principal), .in_profile = TRUE},
    {"do-as", 0, "USER", "act as this user (needs Kerberos over HTTP)",
     TEXT_IN(SharedOptions, do_as), .in_profile = TRUE},
    {"header", 0, "NAME=env:VAR|file:PATH",
     "send an HTTP header to the gateway; its secret value comes from a variable or a file",
     TEXTS_IN(SharedOptions, headers), .is_list = TRUE, .kind = WORD_SECRET, .in_profile = TRUE},
    {"verbose", 0, NULL, "keep Java's stack traces in error messages",
     FLAG_IN(SharedOptions, verbose), .in_profile = TRUE},
    {0},
};

const Option *const COMMON_OPTIONS[] = {CONTEXT_OPTIONS, OUTPUT_OPTIONS, CONNECTION_OPTIONS, NULL};
