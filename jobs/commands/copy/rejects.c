#include "jobs/commands/copy/rejects.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#include "base/error.h"
#include "base/escape.h"
#include "base/format.h"
#include "jobs/output/emit.h"

enum {
    CAUSES_SHOWN = 20 /* with --rejects, all are shown */
};

static gboolean fail(const Rejects *rejects, GError **error)
{
    return user_fail(error, "cannot write the rejects file %s: %s", rejects->path,
                     g_strerror(errno));
}

gboolean rejects_open(Rejects *rejects, gboolean is_own, gint64 size, GError **error)
{
    if (!rejects->path)
        return TRUE;
    int descriptor =
        open(rejects->path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    rejects->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!rejects->stream)
        return fail(rejects, error);
    off_t present = lseek(descriptor, 0, SEEK_END);
    if (present > 0 && !is_own)
        return user_fail(error, "the rejects file %s exists; name a new one", rejects->path);
    if (present >= 0 && present < size)
        return user_fail(
            error, "%s is shorter than when the copy stopped; leave out --resume to start again",
            rejects->path);
    return (ftruncate(descriptor, size) == 0 && fseeko(rejects->stream, size, SEEK_SET) == 0) ||
           fail(rejects, error);
}

void rejects_clear(Rejects *rejects)
{
    if (rejects->stream)
        (void)fclose(rejects->stream);
}

void rejects_add(const Rejects *rejects, guint64 number, Bytes key, const char *cause)
{
    g_autoptr(GString) line = g_string_new(NULL);
    escape_append_word(line, key, "");
    if (rejects->stream)
        emit_line(rejects->request, bytes_of_string(g_string_append_c(line, '\n')),
                  rejects->stream);
    g_autofree char *shown = escape(bytes_head(key, 120), ESCAPE_KEY);
    if (number <= CAUSES_SHOWN || rejects->stream)
        sink_finding(rejects->sink, FINDING_REJECTED, "rejected-row", "'%s' is not copied: %.300s",
                     shown, cause);
}

gboolean rejects_flush(const Rejects *rejects, gint64 *size, GError **error)
{
    if (rejects->stream && (fflush(rejects->stream) != 0 || ferror(rejects->stream)))
        return fail(rejects, error);
    *size = rejects->stream ? ftello(rejects->stream) : 0;
    return TRUE;
}

gboolean rejects_finish(const Rejects *rejects, guint64 count, GError **error)
{
    gint64 size = 0;
    if (count)
        sink_finding(rejects->sink, FINDING_REJECTED, "rejected-rows", "%s %s not copied; %s %s",
                     format_count((double)count).text,
                     plural((double)count, "row was", "rows were"),
                     rejects->path ? rejects->path : "--rejects FILE", "lists the keys");
    else if (rejects->stream)
        g_unlink(rejects->path);
    return rejects_flush(rejects, &size, error);
}
