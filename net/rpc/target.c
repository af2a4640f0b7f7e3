#include "net/rpc/target.h"

#include <string.h>

#include "base/error.h"
#include "net/rpc/site_file.h"
#include "net/rpc/wire/servers.h"

#define USUAL_PARENT "/hbase"

enum {
    MASTER_PORT = 16000,
    ZOOKEEPER_PORT = 2181,
    MAX_SEEDS = 64,
};

gboolean target_is_direct(const char *text)
{
    return g_str_has_prefix(text, "hbase+") ||
           (g_str_has_suffix(text, ".xml") && !strstr(text, "://"));
}

static gboolean add_seeds(Target *target, const char *list, guint16 usual_port, GError **error)
{
    /* The message does not repeat the list, as it may hold a password. */
    if (strchr(list, '@'))
        return user_fail(error, "an address cannot contain a user or password");
    g_auto(GStrv) items = g_strsplit(*list ? list : ",", ",", -1);
    if (g_strv_length(items) > MAX_SEEDS)
        return user_fail(error, "more than %d hosts are listed", MAX_SEEDS);
    for (char **item = items; *item; item++) {
        const char *address = address_parse(bytes_of(g_strstrip(*item)), usual_port);
        if (!address)
            return user_fail(error, "'%s' is not HOST, HOST:PORT or [IPV6]:PORT", *item);
        g_ptr_array_add(target->seeds, (char *)address);
    }
    return TRUE;
}

/* HOSTS[/PATH], to which `parent` is added. */
static gboolean read_quorum(Target *target, const char *quorum, guint16 usual_port,
                            const char *parent, GError **error)
{
    gsize length = strcspn(quorum, "/");
    g_autofree char *hosts = g_strndup(quorum, length);
    g_autofree char *path = g_strconcat("/", quorum + length, "/", parent, NULL);
    target->parent = g_canonicalize_filename(path + strspn(path, "/") - 1, NULL);
    return add_seeds(target, hosts, usual_port, error);
}

static gboolean read_port(GHashTable *site, const char *name, guint16 *port, GError **error)
{
    g_autofree char *text = site_file_get(site, name, NULL);
    guint64 number = *port;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT16, &number, NULL))
        return user_fail(error, "%s is '%s', which is not a port", name, text);
    *port = (guint16)number;
    return TRUE;
}

/* The masters or region servers, if the file tells clients to ask them and not ZooKeeper. */
static char *listed_servers(GHashTable *site)
{
    g_autofree char *registry = site_file_get(site, "hbase.client.registry.impl", "");
    gboolean prefers_servers = *registry ? !g_str_has_suffix(registry, "ZKConnectionRegistry")
                                         : !g_hash_table_contains(site, "hbase.zookeeper.quorum");
    g_autofree char *masters = site_file_get(site, "hbase.masters", NULL);
    return prefers_servers ? site_file_get(site, "hbase.client.bootstrap.servers", masters) : NULL;
}

static gboolean is_set_to(GHashTable *site, const char *name, const char *value)
{
    g_autofree char *text = site_file_get(site, name, "");
    return g_ascii_strcasecmp(text, value) == 0;
}

/* Interned, or NULL. */
static const char *text_of(GHashTable *site, const char *name)
{
    g_autofree char *text = site_file_get(site, name, NULL);
    return g_intern_string(text);
}

static gboolean read_protection(GHashTable *site, guint *levels, GError **error)
{
    g_autofree char *list = site_file_get(site, "hbase.rpc.protection", "");
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        SaslLevel level = SASL_PRIVACY;
        while (level && g_ascii_strcasecmp(g_strstrip(*name), sasl_level_name(level)) != 0)
            level >>= 1;
        if (!level)
            return user_fail(error,
                             "hbase.rpc.protection has '%s', but it must be authentication, "
                             "integrity or privacy",
                             *name);
        *levels |= level;
    }
    return TRUE;
}

static gboolean read_security(Target *target, GHashTable *site, GError **error)
{
    target->security =
        (Security){.uses_kerberos = is_set_to(site, "hbase.security.authentication", "kerberos"),
                   .master_principal = text_of(site, "hbase.master.kerberos.principal"),
                   .server_principal = text_of(site, "hbase.regionserver.kerberos.principal"),
                   .allows_simple =
                       is_set_to(site, "hbase.ipc.client.fallback-to-simple-auth-allowed", "true"),
                   .uses_tls = is_set_to(site, "hbase.client.netty.tls.enabled", "true")};
    target->tls_files = (Access){.cacert = text_of(site, "hbase.rpc.tls.truststore.location"),
                                 .cert = text_of(site, "hbase.rpc.tls.keystore.location"),
                                 .key_password = text_of(site, "hbase.rpc.tls.keystore.password")};
    return read_protection(site, &target->security.levels, error);
}

static gboolean read_site(Target *target, GHashTable *site, GError **error)
{
    target->is_file = TRUE;
    target->has_https = is_set_to(site, "hbase.ssl.enabled", "true");
    g_autofree char *servers = listed_servers(site);
    guint16 port = servers ? MASTER_PORT : ZOOKEEPER_PORT;
    if (servers)
        return read_port(site, "hbase.master.port", &port, error) &&
               add_seeds(target, servers, port, error);
    g_autofree char *own = site_file_get(site, "hbase.zookeeper.quorum", "127.0.0.1");
    g_autofree char *quorum = site_file_get(site, "hbase.client.zookeeper.quorum", own);
    g_autofree char *parent = site_file_get(site, "zookeeper.znode.parent", USUAL_PARENT);
    return read_port(site, "hbase.zookeeper.property.clientPort", &port, error) &&
           (!g_hash_table_contains(site, "hbase.client.zookeeper.quorum") ||
            read_port(site, "hbase.client.zookeeper.property.clientPort", &port, error)) &&
           read_quorum(target, quorum, port, parent, error);
}

gboolean target_parse(Target *target, const char *text, GError **error)
{
    *target = (Target){.seeds = g_ptr_array_new()};
    if (g_str_has_prefix(text, TARGET_RPC_PREFIX)) {
        g_autofree char *hosts = g_strdup(text + strlen(TARGET_RPC_PREFIX));
        if (g_str_has_suffix(hosts, "/"))
            hosts[strlen(hosts) - 1] = '\0';
        return add_seeds(target, hosts, MASTER_PORT, error);
    }
    if (g_str_has_prefix(text, TARGET_ZOOKEEPER_PREFIX)) {
        const char *quorum = text + strlen(TARGET_ZOOKEEPER_PREFIX);
        const char *path = quorum + strcspn(quorum, "/");
        return read_quorum(target, quorum, ZOOKEEPER_PORT,
                           path[strspn(path, "/")] ? "" : USUAL_PARENT, error);
    }
    if (!g_str_has_suffix(text, ".xml"))
        return user_fail(error, "to connect with no gateway, give -c " TARGET_RPC_PREFIX
                                "MASTER[:PORT], " TARGET_ZOOKEEPER_PREFIX
                                "HOST[:PORT][/PARENT] or the path of an hbase-site.xml");
    g_autoptr(GHashTable) site = site_file_read(text, error);
    if (!site)
        return FALSE;
    gboolean valid = read_site(target, site, error) && read_security(target, site, error);
    if (!valid)
        g_prefix_error(error, "%s: ", text);
    return valid;
}

void target_clear(Target *target)
{
    g_clear_pointer(&target->seeds, g_ptr_array_unref);
    g_clear_pointer(&target->parent, g_free);
}
