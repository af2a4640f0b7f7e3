#include "keys/shell.h"

#include "base/escape.h"

/* Ruby expands \xNN only inside double quotes, where it would also run #{...}. */
void shell_append_string(GString *out, Bytes bytes)
{
    char quote = '\'';
    for (gsize i = 0; i < bytes.length; i++)
        if (!escape_is_plain(bytes.data[i]) || bytes.data[i] == '\'')
            quote = '"';
    g_string_append_c(out, quote);
    for (gsize i = 0; i < bytes.length; i++) {
        char byte = bytes.data[i];
        if (quote == '"' && (!escape_is_plain(byte) || byte == '"' || byte == '#'))
            escape_append_byte(out, byte);
        else
            g_string_append_c(out, byte);
    }
    g_string_append_c(out, quote);
}

char *shell_scan_command(const char *table, Bytes start, Bytes stop)
{
    GString *out = g_string_new("scan ");
    shell_append_string(out, bytes_of(table));
    if (start.length) {
        g_string_append(out, ", {STARTROW => ");
        shell_append_string(out, start);
    }
    if (stop.length) {
        g_string_append(out, start.length ? ", STOPROW => " : ", {STOPROW => ");
        shell_append_string(out, stop);
    }
    if (start.length || stop.length)
        g_string_append_c(out, '}');
    return g_string_free(out, FALSE);
}

void shell_append_delete(GString *out, const char *table, Bytes key, gint64 timestamp)
{
    shell_append_string(g_string_append(out, "deleteall "), bytes_of(table));
    shell_append_string(g_string_append(out, ", "), key);
    g_string_append_printf(out, ", nil, %" G_GINT64_FORMAT "\n", timestamp);
}

char *shell_delete_version_command(const char *table, Bytes key, Bytes column, gint64 timestamp)
{
    GString *out = g_string_new("delete ");
    shell_append_string(out, bytes_of(table));
    shell_append_string(g_string_append(out, ", "), key);
    shell_append_string(g_string_append(out, ", "), column);
    g_string_append_printf(out, ", %" G_GINT64_FORMAT, timestamp);
    return g_string_free(out, FALSE);
}

/* Here HBase undoes the escapes itself, so Ruby must leave them alone. */
char *shell_create_command(const char *table, const char *const *families, const GArray *splits)
{
    GString *out = g_string_new("create ");
    shell_append_string(out, bytes_of(table));
    for (; *families; families++)
        shell_append_string(g_string_append(out, ", "), bytes_of(*families));
    g_autoptr(GString) key = g_string_new(NULL);
    for (guint i = 0; i < splits->len; i++) {
        escape_append(g_string_truncate(key, 0), g_array_index(splits, Bytes, i), ESCAPE_KEY);
        g_string_replace(key, "'", "\\x27", 0);
        g_string_append_printf(out, "%s'%s'%s", i ? ", " : ", SPLITS => [", key->str,
                               i + 1 < splits->len ? "" : "]");
    }
    return g_string_free(out, FALSE);
}
