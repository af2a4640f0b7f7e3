#include "jobs/copying/deletes.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#include "base/error.h"
#include "base/format.h"
#include "base/used_files.h"
#include "jobs/output/emit.h"
#include "keys/shell.h"

static gboolean fail(const char *path, GError **error)
{
    return user_fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

gboolean deletes_open(Deletes *deletes, const Request *request, const char *path, const char *table,
                      GError **error)
{
    if (!path)
        return TRUE;
    *deletes = (Deletes){NULL, path, table, .partial_path = g_strconcat(path, ".partial", NULL)};
    GStatBuf status;
    if (!*path || (g_lstat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return user_fail(error, "--deletes takes an ordinary file, and '%s' is not one", path);
    if (!emit_allows_keys(request, "deletes", error) ||
        !used_files_add_output(deletes->partial_path, error) ||
        !used_files_may_replace(deletes->partial_path, error) ||
        !used_files_may_replace(path, error))
        return FALSE;
    int descriptor = open(deletes->partial_path,
                          O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    deletes->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    return deletes->stream || fail(deletes->partial_path, error);
}

void deletes_clear(Deletes *deletes)
{
    if (deletes->stream) {
        (void)fclose(deletes->stream);
        g_unlink(deletes->partial_path);
    }
    g_free(deletes->partial_path);
}

void deletes_add(Deletes *deletes, Bytes key, gint64 newest)
{
    if (!deletes->stream)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    shell_append_delete(line, deletes->table, key, newest);
    (void)fputs(line->str, deletes->stream);
    deletes->count++;
}

gboolean deletes_complete(Deletes *deletes, const char *what, Sink *sink, GError **error)
{
    if (!deletes->stream)
        return TRUE;
    if (fflush(deletes->stream) != 0 || ferror(deletes->stream) ||
        fdatasync(fileno(deletes->stream)) != 0 ||
        g_rename(deletes->partial_path, deletes->path) != 0)
        return fail(deletes->path, error);
    (void)fclose(g_steal_pointer(&deletes->stream));
    g_autofree char *quoted = g_shell_quote(deletes->path);
    double count = (double)deletes->count;
    if (deletes->count)
        sink_finding(
            sink, FINDING_NOTE, "deletes", "to delete %s %s %s from %s, run: hbase shell -n < %s",
            format_count(count).text, what, plural(count, "row", "rows"), deletes->table, quoted);
    else
        sink_finding(sink, FINDING_NOTE, "deletes", "there is no %s row to delete, so %s is empty",
                     what, deletes->path);
    return TRUE;
}
