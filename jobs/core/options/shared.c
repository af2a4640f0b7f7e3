#include "jobs/core/options/shared.h"

const Option CONTEXT_OPTIONS[] = {
    {"connect", 'c', "TARGET",
     "a Thrift gateway's HOST[:PORT] or URL, hbase+rpc://MASTER, hbase+zk://HOST, an "
     "hbase-site.xml, @PROFILE, demo[:SCENARIO] or file:FILE ($ROWSCOPE_CONNECT)",
     TEXT_IN(SharedOptions, connect), .kind = WORD_TARGET, .in_profile = TRUE},
    {"table", 't', "NAME", "NAME or NAMESPACE:NAME; not needed if there is one table",
     TEXT_IN(SharedOptions, table), .in_profile = TRUE, .for_any_cluster = TRUE},
    {"scheme", 's', "NAME-OR-FILE", "the key scheme (the built-in one that fits; offline, calls)",
     TEXTS_IN(SchemeOptions, names), .topic = TOPIC_SCHEME, .kind = WORD_SCHEME, .in_profile = TRUE,
     .for_any_cluster = TRUE},
    {"set", 0, "NAME=N", "replace a let of the scheme", TEXTS_IN(SchemeOptions, settings),
     .topic = TOPIC_SCHEME, .is_list = TRUE, .in_profile = TRUE, .for_any_cluster = TRUE},
    {"uid-table", 0, "NAME", "OpenTSDB's table of ids (TABLE-uid)",
     TEXT_IN(SchemeOptions, uid_table), .topic = TOPIC_SCHEME, .in_profile = TRUE},
    {"metrics", 0, "URL", "the master's web address, for load figures, or off ($ROWSCOPE_METRICS)",
     TEXT_IN(MetricsOptions, url), .topic = TOPIC_METRICS, .in_profile = TRUE},
    {"mask", 0, NULL, "hide phone digits in all that is shown or saved",
     FLAG_IN(SharedOptions, mask), .in_profile = TRUE, .for_any_cluster = TRUE},
    {"write", 0, NULL, "allow a command that changes tables", FLAG_IN(WriteOptions, allowed),
     .topic = TOPIC_WRITING},
    {"read-only", 0, NULL, "refuse --write, as a profile can", FLAG_IN(WriteOptions, forbidden),
     .topic = TOPIC_WRITING, .in_profile = TRUE, .for_any_cluster = TRUE},
    {0},
};

const char *const FOLLOW_UP_OPTIONS[] = {"connect", "table", "scheme", "set", "mask", NULL};

const Option OUTPUT_OPTIONS[] = {
    {"format", 'f', "table|csv|jsonl", "how to print the answer (table)",
     CHOICE_IN(SharedOptions, format)},
    {"output", 'o', "FILE", "write it to a file, which gets its name only when it is complete",
     PATH_IN(SharedOptions, output), .is_output = TRUE},
    {"help", 'h', NULL, "show this help", FLAG_IN(SharedOptions, help)},
    {"version", 'V', NULL, "show the version", FLAG_IN(SharedOptions, version)},
    {0},
};

const Option CONNECTION_OPTIONS[] = {
    {"timeout", 0, "SECONDS", "deadline for each call", SECONDS_IN(SharedOptions, timeout),
     .usual = 10, .in_profile = TRUE, .for_any_cluster = TRUE},
    {"retry", 0, "SECONDS", "how long a read that has begun keeps trying (nine time-outs)",
     SECONDS_IN(SharedOptions, retry), .allows_zero = TRUE, .in_profile = TRUE},
    /* The lowest counts, so that a command line cannot raise a profile's cap. */
    {"rate", 0, "N", "read or write at most N rows a second", NUMBER_IN(SharedOptions, rate),
     .keeps_lowest = TRUE, .in_profile = TRUE},
    {"thrift", 0, "1|2", "try only this service", CHOICE_IN(SharedOptions, service),
     .in_profile = TRUE},
    {"transport", 0, "plain|framed|sasl", "try only this transport",
     CHOICE_IN(SharedOptions, transport), .in_profile = TRUE},
    {"protocol", 0, "binary|compact", "try only this protocol", CHOICE_IN(SharedOptions, protocol),
     .in_profile = TRUE},
    {"proxy", 0, "socks5h://HOST:PORT", "reach the cluster through this proxy, as ssh -D makes",
     TEXT_IN(SharedOptions, proxy), .in_profile = TRUE},
    {"cacert", 0, "FILE", "trust only these certificates", PATH_IN(SharedOptions, cacert),
     .in_profile = TRUE},
    {"cert", 0, "FILE", "a client certificate", PATH_IN(SharedOptions, cert), .in_profile = TRUE},
    {"key", 0, "FILE", "its key ($ROWSCOPE_KEY_PASSWORD unlocks it)", PATH_IN(SharedOptions, key),
     .in_profile = TRUE},
    {"server-name", 0, "HOST", "the gateway's name in certificates and Kerberos",
     TEXT_IN(SharedOptions, server_name), .in_profile = TRUE},
    {"principal", 0, "NAME", "its Kerberos service, or whole principal (hbase; in HTTP mode, HTTP)",
     TEXT_IN(SharedOptions, principal), .in_profile = TRUE},
    {"do-as", 0, "USER", "act for this user, under SPNEGO", TEXT_IN(SharedOptions, do_as),
     .in_profile = TRUE},
    {"header", 0, "NAME=env:VAR|file:PATH", "send the gateway a header with a secret value",
     TEXTS_IN(SharedOptions, headers), .is_list = TRUE, .kind = WORD_SECRET, .in_profile = TRUE},
    {"verbose", 0, NULL, "keep Java's stack traces in error messages",
     FLAG_IN(SharedOptions, verbose), .in_profile = TRUE},
    {0},
};

const Option *const COMMON_OPTIONS[] = {CONTEXT_OPTIONS, OUTPUT_OPTIONS, CONNECTION_OPTIONS, NULL};
