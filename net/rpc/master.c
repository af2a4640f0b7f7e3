#include "net/rpc/master.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/escape.h"
#include "net/rpc/registry.h"
#include "net/rpc/wire/exception.h"

#define POLL_SECONDS 0.1

enum {
    CREATE_SECONDS = 60
};

static gboolean call_once(const Operation *operation, const RpcCall *call, Reply *reply,
                          GError **error)
{
    const char *master = registry_find(operation, ROLE_MASTER, error);
    gboolean done = master && operation_call(operation, master, call, reply, error);
    if (!done)
        location_cache_set_role(operation->cluster->cache, ROLE_MASTER, NULL);
    return done;
}

/* The second try finds a master that has taken over. */
static gboolean call_twice(const Operation *operation, const RpcCall *call, Reply *reply,
                           GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (call_once(operation, call, reply, &failure))
        return TRUE;
    if (error_is_transient(failure) && !error_is(failure, ERROR_TIMED_OUT))
        return call_once(operation, call, reply, error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

static char *name_of(const Pb__TableName *name)
{
    GString *text = g_string_new(NULL);
    if (!bytes_equal(bytes_of_pb(name->namespace_), bytes_of("default"))) {
        escape_append(text, bytes_of_pb(name->namespace_), ESCAPE_VALUE);
        g_string_append_c(text, ':');
    }
    escape_append(text, bytes_of_pb(name->qualifier), ESCAPE_VALUE);
    return g_string_free(text, FALSE);
}

GPtrArray *master_list_tables(const Operation *operation, GError **error)
{
    const RpcCall call = {SERVICE_MASTER, "GetTableNames",
                          .answer = &pb__get_table_names_response__descriptor};
    g_auto(Reply) reply = {0};
    if (!call_twice(operation, &call, &reply, error))
        return NULL;
    const Pb__GetTableNamesResponse *answer = (Pb__GetTableNamesResponse *)reply.message;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (gsize i = 0; i < answer->n_table_names; i++)
        g_ptr_array_add(names, name_of(answer->table_names[i]));
    return names;
}

static Bytes attribute(const Pb__ColumnFamilySchema *family, const char *name, const char *usual)
{
    for (gsize i = 0; i < family->n_attributes; i++)
        if (bytes_equal(bytes_of_pb(family->attributes[i]->first), bytes_of(name)))
            return bytes_of_pb(family->attributes[i]->second);
    return bytes_of(usual);
}

static gint32 number_attribute(const Pb__ColumnFamilySchema *family, const char *name, gint32 usual)
{
    gint64 number = 0;
    return bytes_to_number(attribute(family, name, ""), &number)
               ? (gint32)CLAMP(number, 0, G_MAXINT32)
               : usual;
}

/* HBase takes these names in any letter case. */
static const char *word_attribute(TableInfo *info, const Pb__ColumnFamilySchema *family,
                                  const char *name, const char *usual)
{
    Bytes word = attribute(family, name, usual);
    g_autofree char *upper = g_ascii_strup(word.length ? word.data : "", (gssize)word.length);
    return table_info_keep(info, bytes_of(upper));
}

static void read_attributes(Pb__BytesBytesPair *const *pairs, gsize count, const char *family,
                            TableInfo *info)
{
    for (gsize i = 0; i < count; i++)
        table_info_add_setting(info, (FamilySetting){family, bytes_of_pb(pairs[i]->first),
                                                     bytes_of_pb(pairs[i]->second), FALSE});
}

static void read_settings(const Pb__ColumnFamilySchema *family, TableInfo *info)
{
    const char *name = table_info_keep(info, bytes_of_pb(family->name));
    read_attributes(family->attributes, family->n_attributes, name, info);
    for (gsize i = 0; i < family->n_configuration; i++)
        table_info_add_setting(info,
                               (FamilySetting){name, bytes_of(family->configuration[i]->name),
                                               bytes_of(family->configuration[i]->value), TRUE});
}

gboolean master_read_families(const Operation *operation, const char *table, TableInfo *info,
                              GError **error)
{
    Pb__TableName name = table_name_to_pb(table);
    const Pb__GetTableDescriptorsRequest request = {
        PB(get_table_descriptors_request), .n_table_names = 1,
        .table_names = (Pb__TableName *[]){&name}, .include_sys_tables = TRUE};
    const RpcCall call = {SERVICE_MASTER, "GetTableDescriptors", &request.base,
                          .answer = &pb__get_table_descriptors_response__descriptor};
    g_auto(Reply) reply = {0};
    if (!call_twice(operation, &call, &reply, error))
        return FALSE;
    const Pb__GetTableDescriptorsResponse *answer =
        (Pb__GetTableDescriptorsResponse *)reply.message;
    if (answer->n_table_schema == 0)
        return TRUE;
    const Pb__TableSchema *schema = answer->table_schema[0];
    info->has_settings = TRUE;
    read_attributes(schema->attributes, schema->n_attributes, WHOLE_TABLE, info);
    for (gsize i = 0; i < schema->n_column_families; i++) {
        const Pb__ColumnFamilySchema *family = schema->column_families[i];
        read_settings(family, info);
        table_info_add_family(
            info, (Family){.name = table_info_keep(info, bytes_of_pb(family->name)),
                           .ttl = number_attribute(family, "TTL", FAMILY_TTL_FOREVER),
                           .versions = number_attribute(family, "VERSIONS", 1),
                           .compression = word_attribute(info, family, "COMPRESSION", "NONE"),
                           .bloom = word_attribute(info, family, "BLOOMFILTER", "ROW"),
                           .encoding = word_attribute(info, family, "DATA_BLOCK_ENCODING", "NONE"),
                           .may_be_mob =
                               g_str_equal(word_attribute(info, family, "IS_MOB", ""), "TRUE")});
    }
    return TRUE;
}

const Pb__ClusterStatus *master_read_status(const Operation *operation, gboolean only_names,
                                            Reply *reply, GError **error)
{
    const Pb__GetClusterStatusRequest request = {
        PB(get_cluster_status_request), .n_options = only_names ? 1 : 0,
        .options = (Pb__Option[]){PB__OPTION__SERVERS_NAME}};
    const RpcCall call = {SERVICE_MASTER, "GetClusterStatus", &request.base,
                          .answer = &pb__get_cluster_status_response__descriptor};
    return call_twice(operation, &call, reply, error)
               ? ((Pb__GetClusterStatusResponse *)reply->message)->cluster_status
               : NULL;
}

GPtrArray *master_list_servers(const Operation *operation, GError **error)
{
    g_auto(Reply) reply = {0};
    const Pb__ClusterStatus *status = master_read_status(operation, TRUE, &reply, error);
    if (!status)
        return NULL;
    /* An old master does not know the option, and sends everything. */
    gboolean has_names = status->n_servers_name > 0;
    GPtrArray *addresses = g_ptr_array_new();
    for (gsize i = 0; i < (has_names ? status->n_servers_name : status->n_live_servers); i++) {
        const char *address = address_of_server(has_names ? status->servers_name[i]
                                                          : status->live_servers[i]->server);
        if (address)
            g_ptr_array_add(addresses, (char *)address);
    }
    return addresses;
}

static gboolean fail_procedure(const Operation *operation, const Pb__ForeignExceptionMessage *cause,
                               GError **error)
{
    const Pb__GenericExceptionMessage *java = cause->generic_exception;
    Bytes name = java ? bytes_of_pb(java->class_name) : BYTES_NONE;
    g_autoptr(GString) text = g_string_new(NULL);
    bytes_append(text, name);
    bytes_append(g_string_append(text, ": "), java ? bytes_of_pb(java->message) : BYTES_NONE);
    const Cluster *cluster = operation->cluster;
    return exception_fail(&(Exception){name, bytes_of_string(text), TRUE},
                          servers_endpoint(cluster->servers, cluster->target.seeds->pdata[0]),
                          error);
}

/* The procedure goes on under a new master, so a failure to ask is not a failure to create. */
static gboolean await_procedure(Operation *operation, guint64 id, GError **error)
{
    const Pb__GetProcedureResultRequest request = {PB(get_procedure_result_request), .proc_id = id};
    const RpcCall call = {SERVICE_MASTER, "getProcedureResult", &request.base,
                          .answer = &pb__get_procedure_result_response__descriptor};
    g_auto(Reply) reply = {0};
    g_autoptr(GError) failure = NULL;
    while (
        cancellable_sleep_until(operation->cancellable, seconds_from_now(POLL_SECONDS), &failure)) {
        if (!call_once(operation, &call, &reply, &failure)) {
            if (operation_retry(operation, &failure))
                continue;
            break;
        }
        const Pb__GetProcedureResultResponse *answer =
            (Pb__GetProcedureResultResponse *)reply.message;
        if (answer->exception)
            return fail_procedure(operation, answer->exception, error);
        if (answer->state == PB__GET_PROCEDURE_RESULT_RESPONSE__STATE__FINISHED)
            return TRUE;
        if (answer->state == PB__GET_PROCEDURE_RESULT_RESPONSE__STATE__NOT_FOUND)
            return cluster_fail(error, ERROR_UNAVAILABLE,
                                "the master has no record of creating the table; `rowscope tables` "
                                "shows whether it exists");
    }
    return call_succeeded(&failure, error);
}

/* Memory that lasts as long as `owner`. */
static gpointer keep(GPtrArray *owner, gconstpointer data, gsize size)
{
    g_ptr_array_add(owner, g_memdup2(data, size));
    return owner->pdata[owner->len - 1];
}

/* The message borrows from `info`, `arena` and `owner`. */
static Pb__ColumnFamilySchema *family_to_pb(const TableInfo *info, const Family *family,
                                            GStringChunk *arena, GPtrArray *owner)
{
    g_autoptr(GArray) attributes = table_info_settings(info, family, FALSE);
    g_autoptr(GArray) configuration = table_info_settings(info, family, TRUE);
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    /* HBase 1 has no default for this one. */
    const FamilySetting versions = {.name = bytes_of("VERSIONS"), .value = bytes_of("1")};
    if (attributes->len == 0)
        g_array_append_val(attributes, versions);
    for (guint i = 0; i < attributes->len; i++) {
        const FamilySetting *one = &g_array_index(attributes, FamilySetting, i);
        const Pb__BytesBytesPair pair = {PB(bytes_bytes_pair), .first = bytes_to_pb(one->name),
                                         .second = bytes_to_pb(one->value)};
        g_ptr_array_add(pairs, keep(owner, &pair, sizeof pair));
    }
    for (guint i = 0; i < configuration->len; i++) {
        const FamilySetting *one = &g_array_index(configuration, FamilySetting, i);
        const Pb__NameStringPair pair = {PB(name_string_pair), .name = (char *)one->name.data,
                                         .value = (char *)one->value.data};
        g_ptr_array_add(pairs, keep(owner, &pair, sizeof pair));
    }
    gpointer *all = keep(owner, pairs->pdata, pairs->len * sizeof(gpointer));
    const Pb__ColumnFamilySchema message = {
        PB(column_family_schema),
        .name = bytes_to_pb(family_name(family, arena)),
        .n_attributes = attributes->len,
        .attributes = (Pb__BytesBytesPair **)all,
        .n_configuration = configuration->len,
        .configuration = configuration->len ? (Pb__NameStringPair **)all + attributes->len : NULL};
    return keep(owner, &message, sizeof message);
}

gboolean master_create_table(Operation *operation, const char *table, const TableInfo *info,
                             const GArray *splits, GError **error)
{
    g_autoptr(GStringChunk) arena = g_string_chunk_new(64);
    g_autoptr(GPtrArray) owner = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) schemas = g_ptr_array_new();
    for (guint i = 0; i < info->families->len; i++)
        g_ptr_array_add(
            schemas, family_to_pb(info, &g_array_index(info->families, Family, i), arena, owner));
    g_autoptr(GArray) sorted = g_array_copy((GArray *)splits);
    g_array_sort(sorted, bytes_compare_at);
    g_autofree ProtobufCBinaryData *keys = g_new(ProtobufCBinaryData, splits->len);
    for (guint i = 0; i < splits->len; i++)
        keys[i] = bytes_to_pb(g_array_index(sorted, Bytes, i));
    Pb__TableName name = table_name_to_pb(table);
    Pb__TableSchema schema = {PB(table_schema), .table_name = &name,
                              .n_column_families = schemas->len,
                              .column_families = (Pb__ColumnFamilySchema **)schemas->pdata};
    const Pb__CreateTableRequest request = {PB(create_table_request), .table_schema = &schema,
                                            .n_split_keys = splits->len, .split_keys = keys};
    const RpcCall call = {SERVICE_MASTER, "CreateTable", &request.base,
                          .answer = &pb__create_table_response__descriptor};

    g_auto(Reply) reply = {0};
    g_autoptr(GError) failure = NULL;
    while (!call_once(operation, &call, &reply, &failure)) {
        gboolean was_not_run =
            error_is(failure, ERROR_UNAVAILABLE) || error_is(failure, ERROR_UNREACHABLE);
        if (!was_not_run || !operation_retry(operation, &failure)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return FALSE;
        }
    }
    /* HBase opens every region before the table counts as created. */
    operation->deadline = seconds_from_now(CREATE_SECONDS + splits->len / 2.0);
    return await_procedure(operation, ((Pb__CreateTableResponse *)reply.message)->proc_id, error);
}
