#include "jobs/output/emit.h"

#include "base/error.h"
#include "base/escape.h"
#include "keys/calls/mask.h"
#include "offline/snapshot/write.h"

void emit_message(const Request *request, const char *label, const char *text)
{
    g_autofree char *safe = escape(bytes_of(text), ESCAPE_MESSAGE);
    if (request && request->shared.mask)
        mask_text(safe);
    (void)fprintf(stderr, "rowscope: %s%s\n", label, safe);
}

void emit_line(const Request *request, Bytes line, FILE *file)
{
    g_autoptr(GString) text = g_string_new_len(line.data, (gssize)line.length);
    if (request->shared.mask)
        mask_string(text);
    (void)fwrite(text->str, 1, text->len, file);
}

void emit_shell_command(const Request *request, const char *command, Sink *sink)
{
    if (request->shared.mask && mask_would_change(command))
        sink_finding(sink, FINDING_NOTE, "shell",
                     "the command for hbase shell holds a key; run without --mask to see it");
    else if (*command)
        sink_finding(sink, FINDING_NOTE, "shell", "in hbase shell: %s", command);
}

gboolean emit_allows_hex(const Request *request, const char *option, GError **error)
{
    return !request->shared.mask ||
           user_fail(error, "--mask cannot hide digits in hex; leave out --%s", option);
}

gboolean emit_allows_keys(const Request *request, const char *option, GError **error)
{
    return !request->shared.mask ||
           user_fail(error, "--%s cannot be used with --mask, because it must save whole keys",
                     option);
}

gboolean emit_snapshot(const Request *request, const Snapshot *snapshot, const char *path,
                       GError **error)
{
    return snapshot_save(snapshot, path, request->shared.mask, error);
}

RecordingWriter *emit_recording(const Request *request, const char *path, RecordingOptions options,
                                GError **error)
{
    options.masked = request->shared.mask;
    return recording_writer_open(path, &options, error);
}
