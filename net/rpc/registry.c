#include "net/rpc/registry.h"

#include "base/error.h"
#include "net/rpc/zookeeper.h"

/* Asks one host. */
typedef gboolean (*Ask)(const Operation *operation, const char *host, gpointer question,
                        GError **error);

/* Each host gets a share of the time, so that one that is down does not take it all. The failure
 * that is reported is that of the first host that answered, or else of the first host. */
static gboolean ask_in_turn(const Operation *operation, const GPtrArray *hosts, Ask ask,
                            gpointer question, GError **error)
{
    g_autoptr(GError) kept = NULL;
    for (guint i = 0; i < hosts->len && !error_is_cancel(kept); i++) {
        const Operation part = operation_share(operation, MIN(hosts->len - i, 3));
        g_autoptr(GError) failure = NULL;
        if (ask(&part, hosts->pdata[i], question, &failure))
            return TRUE;
        gboolean was_away = error_is(kept, ERROR_UNREACHABLE) || error_is(kept, ERROR_NO_HOST);
        gboolean is_seed = i < operation->cluster->target.seeds->len;
        if (error_is_cancel(failure) ||
            (was_away && is_seed && !error_is(failure, ERROR_UNREACHABLE)))
            g_clear_error(&kept);
        if (!kept)
            kept = g_steal_pointer(&failure);
    }
    return call_succeeded(&kept, error);
}

/* HBase puts 0xFF, a length and its own process's name before the message. */
static ProtobufCMessage *unpack_node(const ProtobufCMessageDescriptor *type, const GString *node)
{
    Bytes data = bytes_of_string(node);
    if (bytes_has_prefix(data, bytes_of("\xFF"))) {
        gint64 length = bytes_big_endian(bytes_head(bytes_skip(data, 1), 4), FALSE);
        data = bytes_skip(bytes_skip(data, 1 + 4), (gsize)length);
    }
    return message_unpack_stored(type, data);
}

static gboolean ask_zookeeper(const Operation *operation, const char *host, gpointer question,
                              GError **error)
{
    const GArray *nodes = question;
    Endpoint server = *servers_endpoint(operation->cluster->servers, host);
    server.expected = "ZooKeeper";
    return zookeeper_read(&server, (const Node *)nodes->data, nodes->len, operation->deadline,
                          operation->cancellable, error);
}

static gboolean read_nodes(const Operation *operation, const Node *nodes, guint count,
                           GError **error)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Node));
    return ask_in_turn(operation, operation->cluster->target.seeds, ask_zookeeper,
                       g_array_append_vals(list, nodes, count), error);
}

static gboolean find_in_zookeeper(const Operation *operation, const char *found[ROLE_COUNT],
                                  GError **error)
{
    const Target *target = &operation->cluster->target;
    g_autofree char *id_path = g_build_path("/", target->parent, "hbaseid", NULL);
    g_autofree char *meta_path = g_build_path("/", target->parent, "meta-region-server", NULL);
    g_autofree char *master_path = g_build_path("/", target->parent, "master", NULL);
    g_autoptr(GString) id = g_string_new(NULL);
    g_autoptr(GString) meta_node = g_string_new(NULL);
    g_autoptr(GString) master_node = g_string_new(NULL);
    const Node nodes[] = {{id_path, id}, {meta_path, meta_node}, {master_path, master_node}};
    if (!read_nodes(operation, nodes, G_N_ELEMENTS(nodes), error))
        return FALSE;
    g_autoptr(ProtobufCMessage) meta = unpack_node(&pb__meta_region_server__descriptor, meta_node);
    g_autoptr(ProtobufCMessage) master = unpack_node(&pb__master__descriptor, master_node);
    found[ROLE_META] = meta ? address_of_server(((Pb__MetaRegionServer *)meta)->server) : NULL;
    found[ROLE_MASTER] = master ? address_of_server(((Pb__Master *)master)->master) : NULL;
    return id->len || meta || master ||
           cluster_fail(error, ERROR_FOREIGN,
                        "ZooKeeper at %s has no HBase under %s. Add the cluster's "
                        "zookeeper.znode.parent, as in hbase+zk://HOST/hbase-secure",
                        (const char *)target->seeds->pdata[0], target->parent);
}

/* Before HBase 2.3, only the active master can be asked, and only for the state of everything. */
static gboolean ask_old_master(const Operation *operation, const char *host,
                               const char *found[ROLE_COUNT], GError **error)
{
    const RpcCall call = {SERVICE_MASTER, "GetClusterStatus",
                          .answer = &pb__get_cluster_status_response__descriptor};
    g_auto(Reply) reply = {0};
    if (!operation_call(operation, host, &call, &reply, error))
        return FALSE;
    const Pb__ClusterStatus *status =
        ((Pb__GetClusterStatusResponse *)reply.message)->cluster_status;
    found[ROLE_MASTER] = address_of_server(status->master);
    for (gsize i = 0; i < status->n_live_servers; i++) {
        const Pb__ServerLoad *load = status->live_servers[i]->server_load;
        for (gsize j = 0; j < load->n_region_loads; j++)
            if (bytes_equal(bytes_of_pb(load->region_loads[j]->region_specifier->value),
                            bytes_of(META_REGION)))
                found[ROLE_META] = address_of_server(status->live_servers[i]->server);
    }
    return TRUE;
}

static const char *meta_server_in(const Pb__GetMetaRegionLocationsResponse *answer)
{
    for (gsize i = 0; i < answer->n_meta_locations; i++)
        if (answer->meta_locations[i]->region_info->replica_id == 0)
            return address_of_server(answer->meta_locations[i]->server_name);
    return NULL;
}

typedef struct {
    Role role;
    const char **found;
} Question;

static gboolean ask_server(const Operation *operation, const char *host, gpointer data,
                           GError **error)
{
    static const RpcCall calls[ROLE_COUNT] = {
        [ROLE_META] = {SERVICE_REGISTRY, "GetMetaRegionLocations",
                       .answer = &pb__get_meta_region_locations_response__descriptor},
        [ROLE_MASTER] = {SERVICE_REGISTRY, "GetActiveMaster",
                         .answer = &pb__get_active_master_response__descriptor},
    };
    const Question *question = data;
    const char **found = question->found;
    g_auto(Reply) reply = {0};
    g_autoptr(GError) failure = NULL;
    if (!operation_call(operation, host, &calls[question->role], &reply, &failure)) {
        if (!error_is(failure, ERROR_UNKNOWN_METHOD) && !error_is(failure, ERROR_CLOSED))
            return call_succeeded(&failure, error);
        g_clear_error(&failure);
        if (!ask_old_master(operation, host, found, &failure) &&
            (error_is(failure, ERROR_CLOSED) || error_is(failure, ERROR_UNKNOWN_METHOD)))
            error_advise(&failure, "is it a master's RPC port? That is usually 16000");
        return call_succeeded(&failure, error);
    }
    if (question->role == ROLE_META)
        found[ROLE_META] = meta_server_in((Pb__GetMetaRegionLocationsResponse *)reply.message);
    else
        found[ROLE_MASTER] =
            address_of_server(((Pb__GetActiveMasterResponse *)reply.message)->server_name);
    return TRUE;
}

/* Since HBase 2.5, any region server can answer too, which helps when the masters are down. */
static gboolean find_on_servers(const Operation *operation, Question *question, GError **error)
{
    g_autoptr(GPtrArray) hosts = g_ptr_array_copy(operation->cluster->target.seeds, NULL, NULL);
    g_autoptr(GPtrArray) known = servers_known(operation->cluster->servers);
    for (guint i = 0; i < MIN(known->len, 4); i++)
        if (!g_ptr_array_find(hosts, known->pdata[i], NULL))
            g_ptr_array_add(hosts, known->pdata[i]);
    return ask_in_turn(operation, hosts, ask_server, question, error);
}

const char *registry_find(const Operation *operation, Role role, GError **error)
{
    const Cluster *cluster = operation->cluster;
    const char *known = location_cache_role(cluster->cache, role);
    if (known)
        return known;
    const char *found[ROLE_COUNT] = {0};
    if (!(cluster->target.parent ? find_in_zookeeper(operation, found, error)
                                 : find_on_servers(operation, &(Question){role, found}, error)))
        return NULL;
    for (Role each = 0; each < ROLE_COUNT; each++)
        if (found[each])
            location_cache_set_role(cluster->cache, each, found[each]);
    if (!found[role])
        cluster_fail(error, ERROR_UNAVAILABLE, "%s",
                     role == ROLE_META ? "hbase:meta is not open on any server; is HBase starting?"
                                       : "the cluster has no active master");
    return found[role];
}

gboolean registry_read_table_state(const Operation *operation, const char *table, gboolean *enabled,
                                   GError **error)
{
    const char *parent = operation->cluster->target.parent;
    if (!parent)
        return TRUE;
    g_autofree char *path = g_build_path("/", parent, "table", table, NULL);
    g_autoptr(GString) node = g_string_new(NULL);
    if (!read_nodes(operation, &(Node){path, node}, 1, error))
        return FALSE;
    g_autoptr(ProtobufCMessage) state = unpack_node(&pb__table_state__descriptor, node);
    if (state)
        *enabled = ((Pb__TableState *)state)->state == PB__TABLE_STATE__STATE__ENABLED;
    return TRUE;
}
