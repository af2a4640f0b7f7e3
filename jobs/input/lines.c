#include "jobs/input/lines.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/files.h"

enum {
    READ_SIZE = 64 << 10,
    MAX_AHEAD = 4 << 20,
    MAX_SKIPPED = 64 << 20, /* of a line that is too long, before the whole file is refused */
};

typedef struct {
    gsize start, length;
    const char *end;
    gboolean too_long;
} Extent;

struct Lines {
    char *name;
    GInputStream *stream;
    GCancellable *cancellable;
    int descriptor;
    gint64 size; /* 0 if it is unknown */
    gboolean ended;
    GError *failure; /* of a read */
    guint64 passed;  /* lines */
    GString *buffer;
    gsize position;  /* of the first byte that is in no line yet */
    GArray *extents; /* of the lines that have been peeked at, from `first` on */
    guint first;
};

static gboolean convert(Lines *lines, const char *encoding, GError **error)
{
    g_autoptr(GCharsetConverter) converter = g_charset_converter_new("UTF-8", encoding, NULL);
    g_autoptr(GInputStream) raw = lines->stream;
    lines->stream = converter ? g_converter_input_stream_new(raw, G_CONVERTER(converter)) : NULL;
    return converter ||
           user_fail(error, "'%s' is not a character set; `iconv -l` lists them", encoding);
}

Lines *lines_open(const char *path, const char *encoding, GCancellable *cancellable, GError **error)
{
    gboolean is_input = g_str_equal(path, "-");
    g_autoptr(Lines) lines = g_new(Lines, 1);
    *lines =
        (Lines){.name = g_strdup(is_input ? "standard input" : path),
                .cancellable = cancellable,
                .stream = is_input ? g_unix_input_stream_new(STDIN_FILENO, FALSE) : file_open(path),
                .buffer = g_string_new(NULL),
                .extents = g_array_new(FALSE, FALSE, sizeof(Extent))};
    if (lines->stream)
        lines->descriptor = g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(lines->stream));
    struct stat status;
    if (!lines->stream || fstat(lines->descriptor, &status) != 0) {
        user_fail(error, "cannot read %s: %s", lines->name, g_strerror(errno));
        return NULL;
    }
    lines->size = S_ISREG(status.st_mode) ? status.st_size : 0;
    if (isatty(lines->descriptor)) {
        user_fail(error, "%s is a terminal; name a file, or pipe one in", lines->name);
        return NULL;
    }
    return !encoding || convert(lines, encoding, error) ? g_steal_pointer(&lines) : NULL;
}

void lines_free(Lines *lines)
{
    g_clear_object(&lines->stream);
    g_clear_error(&lines->failure);
    g_array_unref(lines->extents);
    g_string_free(lines->buffer, TRUE);
    g_free(lines->name);
    g_free(lines);
}

static guint64 next_number(const Lines *lines)
{
    return lines->passed + lines->extents->len - lines->first + 1;
}

static gboolean read_more(Lines *lines, GError **error)
{
    gsize kept = lines->buffer->len;
    g_autoptr(GError) failure = NULL;
    gssize count = g_input_stream_read(
        lines->stream, g_string_set_size(lines->buffer, kept + READ_SIZE)->str + kept, READ_SIZE,
        lines->cancellable, &failure);
    g_string_truncate(lines->buffer, kept + (gsize)MAX(count, 0));
    lines->ended = count == 0;
    if (!failure || error_is_cancel(failure))
        return call_succeeded(&failure, error);
    gboolean is_misencoded =
        failure->code == G_IO_ERROR_INVALID_DATA || failure->code == G_IO_ERROR_PARTIAL_INPUT;
    return user_fail(error, "cannot read %s at line %" G_GUINT64_FORMAT ": %s", lines->name,
                     next_number(lines),
                     is_misencoded ? "it is not in the character set of --encoding"
                                   : file_failure_cause(failure));
}

static void forget_passed(Lines *lines)
{
    gsize start = lines->first < lines->extents->len
                      ? g_array_index(lines->extents, Extent, lines->first).start
                      : lines->position;
    if (start < READ_SIZE)
        return;
    g_string_erase(lines->buffer, 0, (gssize)start);
    g_array_remove_range(lines->extents, 0, lines->first);
    lines->first = 0;
    lines->position -= start;
    for (guint i = 0; i < lines->extents->len; i++)
        g_array_index(lines->extents, Extent, i).start -= start;
}

static const char *line_end_at(const char *text)
{
    if (text[0] != '\r')
        return "\n";
    return text[1] == '\n' ? "\r\n" : "\r";
}

/* Adds the next line to `extents`. FALSE at the end, and after a failure. */
static gboolean find_line(Lines *lines, GError **error)
{
    GString *buffer = lines->buffer;
    gsize skipped = 0;
    forget_passed(lines);
    for (gsize end = lines->position;; end++) {
        end += strcspn(buffer->str + end, "\r\n");
        if (end == buffer->len && end - lines->position > LINE_MAX_LENGTH) {
            skipped += end - lines->position - LINE_MAX_LENGTH;
            end = g_string_truncate(buffer, lines->position + LINE_MAX_LENGTH)->len;
        }
        if (skipped > MAX_SKIPPED)
            return user_fail(error,
                             "line %" G_GUINT64_FORMAT " of %s has no end; it is not a text file",
                             next_number(lines), lines->name);
        if (end == buffer->len && !lines->ended && !read_more(lines, error))
            return FALSE;
        if (end == buffer->len && end == lines->position)
            return FALSE;
        char byte = buffer->str[end];
        if (end < buffer->len && byte != '\n' && byte != '\r')
            continue;
        if (byte == '\r' && end + 1 == buffer->len && !lines->ended && !read_more(lines, error))
            return FALSE;
        Extent extent = {lines->position, MIN(end - lines->position, LINE_MAX_LENGTH),
                         line_end_at(buffer->str + end),
                         skipped || end - lines->position > LINE_MAX_LENGTH};
        lines->position = MIN(end + strlen(extent.end), buffer->len);
        g_array_append_val(lines->extents, extent);
        return TRUE;
    }
}

static gboolean is_far_ahead(const Lines *lines)
{
    return lines->first < lines->extents->len &&
           lines->position - g_array_index(lines->extents, Extent, lines->first).start > MAX_AHEAD;
}

gboolean lines_peek(Lines *lines, guint ahead, Line *line, GError **error)
{
    while (lines->extents->len - lines->first <= ahead) {
        if (!lines->failure && !is_far_ahead(lines) && find_line(lines, &lines->failure))
            continue;
        if (lines->failure)
            g_propagate_error(error, g_error_copy(lines->failure));
        return FALSE;
    }
    const Extent *extent = &g_array_index(lines->extents, Extent, lines->first + ahead);
    *line = (Line){{lines->buffer->str + extent->start, extent->length},
                   extent->end,
                   lines->passed + ahead + 1,
                   extent->too_long};
    /* Where files were joined, a byte order mark can begin any line. */
    line->text = bytes_skip_bom(line->text);
    return TRUE;
}

void lines_skip(Lines *lines, guint count)
{
    lines->first += count;
    lines->passed += count;
}

double lines_progress(const Lines *lines)
{
    return lines->size ? (double)lseek(lines->descriptor, 0, SEEK_CUR) / (double)lines->size : NAN;
}

const char *lines_name(const Lines *lines)
{
    return lines->name;
}
