#include "lessons/progress.h"

#include <string.h>

#include "base/files.h"

#define FILE_NAME "progress"
#define DONE "done "

enum {
    MAX_SIZE = 1 << 20
};

static GString *read_file(const char *path, GError **error)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) ? file_read(path, FILE_NAME, MAX_SIZE, error)
                                                 : g_string_new(NULL);
}

GStrv progress_read(void)
{
    g_autofree char *path = file_in_state(FILE_NAME);
    g_autoptr(GString) contents = read_file(path, NULL);
    Bytes bytes = contents ? file_text(contents) : BYTES_NONE;
    g_autofree char *text = g_utf8_make_valid(bytes.length ? bytes.data : "", (gssize)bytes.length);
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(g_strstrip(*line), DONE))
            g_strv_builder_add(names, *line + strlen(DONE));
    return g_strv_builder_end(names);
}

gboolean progress_record(const char *name, GError **error)
{
    g_auto(GStrv) done = progress_read();
    if (g_strv_contains((const char *const *)done, name))
        return TRUE;
    g_autofree char *path = file_in_state(FILE_NAME);
    g_autoptr(GString) contents = read_file(path, error);
    if (!contents)
        return FALSE;
    /* It goes first, because the last line may be unfinished, or too far in to be read. */
    g_autofree char *line = g_strconcat(DONE, name, "\n", NULL);
    g_string_insert(contents, (gssize)(contents->len - file_text(contents).length), line);
    return file_write_state(path, bytes_of_string(contents), error);
}
