#include "cluster/load/logged_calls.h"

#include <string.h>

#include "base/escape.h"
#include "cluster/rows/table.h"

CallLog call_log_new(const char *server, const char *web, gboolean is_large)
{
    return (CallLog){server, web, is_large, g_array_new(FALSE, FALSE, sizeof(LoggedCall)),
                     g_string_chunk_new(8192)};
}

void call_log_clear(CallLog *log)
{
    g_array_unref(log->calls);
    g_string_chunk_free(log->arena);
}

void call_log_add(CallLog *log, LoggedCall call, const char *when)
{
    if (log->calls->len == CALL_LOG_MOST)
        return;
    g_autofree char *identity =
        g_strdup_printf("%s %" G_GINT64_FORMAT " %s %s", when, call.ms, call.client, call.call);
    call.identity = g_string_chunk_insert(log->arena, identity);
    call.region = bytes_copy(log->arena, region_encoded_name(call.region));
    call.method = g_string_chunk_insert_const(log->arena, call.method);
    call.call = g_string_chunk_insert(log->arena, call.call);
    call.client = g_string_chunk_insert(log->arena, call.client);
    g_array_append_val(log->calls, call);
}

/* A get is `region= TABLE,START,ID.ENCODED., row= KEY`. START and KEY may hold any text. */
Bytes logged_call_row(const LoggedCall *call, GStringChunk *arena)
{
    g_autofree char *before =
        g_strdup_printf(".%.*s., row= ", (int)call->region.length, call->region.data);
    const char *text = call->region.length ? strstr(call->call, before) : NULL;
    g_autoptr(GString) row = g_string_new(NULL);
    for (text = text ? text + strlen(before) : ""; *text;) {
        char byte = *text;
        text += escape_read_byte(text, &byte) ? strlen("\\xNN") : 1;
        g_string_append_c(row, byte);
    }
    return bytes_copy(arena, bytes_of_string(row));
}
