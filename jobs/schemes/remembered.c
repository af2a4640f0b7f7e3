#include "jobs/schemes/remembered.h"

#include <string.h>

#include "base/error.h"
#include "base/files.h"
#include "keys/parse/parse.h"
#include "keys/schemes/builtin.h"

#define SUFFIX ".scheme"

enum {
    MAX_SCHEME_SIZE = 64 << 10
};

Scheme *remembered_read_file(const char *path, const char *const *settings,
                             GCancellable *cancellable, GError **error)
{
    g_autoptr(GString) text = file_read_whole(path, "scheme", MAX_SCHEME_SIZE, cancellable, error);
    return text ? scheme_parse(path, bytes_of_string(text), settings, error) : NULL;
}

static char *own_folder(void)
{
    return g_build_filename(g_get_user_config_dir(), "rowscope", "schemes", NULL);
}

static GStrv folders(void)
{
    const char *listed = g_getenv("ROWSCOPE_SCHEMES");
    g_auto(GStrv) shared = g_strsplit(listed ? listed : "", ":", -1);
    g_autofree char *own = own_folder();
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (char **folder = shared; *folder; folder++)
        if (**folder)
            g_strv_builder_add(all, *folder);
    g_strv_builder_add(all, own);
    return g_strv_builder_end(all);
}

char *remembered_path(const char *name)
{
    g_auto(GStrv) all = folders();
    for (char **folder = all; *folder && !strchr(name, '/'); folder++) {
        g_autofree char *path = g_strconcat(*folder, "/", name, SUFFIX, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static GPtrArray *file_names_in(const char *folder, Sink *sink)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &failure);
    g_autofree char *own = own_folder();
    /* The user's own folder is made only when a scheme is saved. */
    if (failure && !(g_str_equal(folder, own) && failure->code == G_FILE_ERROR_NOENT))
        sink_finding(sink, FINDING_WARN, "broken-scheme", "a folder of schemes was not read: %s",
                     failure->message);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (*name != '.' && g_str_has_suffix(name, SUFFIX))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, text_compare_at);
    return names;
}

GPtrArray *remembered_all(Sink *sink)
{
    GPtrArray *schemes = g_ptr_array_new_with_free_func((GDestroyNotify)scheme_unref);
    g_autoptr(GHashTable) names_read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) all = folders();
    for (char **folder = all; *folder; folder++) {
        g_autoptr(GPtrArray) names = file_names_in(*folder, sink);
        for (guint i = 0; i < names->len; i++) {
            g_autofree char *path = g_build_filename(*folder, names->pdata[i], NULL);
            if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
                !g_hash_table_add(names_read, g_strdup(names->pdata[i])))
                continue;
            g_autoptr(GError) failure = NULL;
            Scheme *scheme = remembered_read_file(path, NULL, NULL, &failure);
            if (scheme)
                g_ptr_array_add(schemes, scheme);
            else
                sink_finding(sink, FINDING_WARN, "broken-scheme",
                             "a remembered scheme is not used: %s", failure->message);
        }
    }
    return schemes;
}

GPtrArray *remembered_for_table(const char *table, const char *const *settings, Sink *sink)
{
    g_autoptr(GPtrArray) all = remembered_all(sink);
    GPtrArray *schemes = g_ptr_array_new_with_free_func((GDestroyNotify)scheme_unref);
    for (guint i = 0; i < all->len; i++) {
        Scheme *scheme = all->pdata[i];
        if (!scheme_is_for_table(scheme, table))
            continue;
        g_autoptr(GError) failure = NULL;
        g_autofree char *origin = g_strconcat(scheme->name, SUFFIX, NULL);
        Scheme *set = settings ? scheme_parse(origin, bytes_of(scheme->text), settings, &failure)
                               : scheme_ref(scheme);
        if (!failure)
            g_ptr_array_add(schemes, set);
        else
            sink_finding(sink, FINDING_WARN, "broken-scheme", "a remembered scheme is not used: %s",
                         failure->message);
    }
    return schemes;
}

/* TABLE.scheme, TABLE+2.scheme and so on; no table has a + in its name. A built-in scheme's name is
 * avoided, since -s would never reach the file. */
static char *path_for(const char *table, guint index)
{
    g_autoptr(GBytes) built_in = builtin_scheme_text(table);
    g_autofree char *folder = own_folder();
    g_autofree char *name = g_strdelimit(g_strdup(table), ":", '+');
    if (index == 0 && !built_in)
        return g_strdup_printf("%s/%s" SUFFIX, folder, name);
    return g_strdup_printf("%s/%s+%u" SUFFIX, folder, name, index + 1);
}

gboolean remembered_save(const char *table, const char *const *texts, gboolean replace, Sink *sink,
                         GError **error)
{
    for (guint i = 0; !replace && texts[i]; i++) {
        g_autofree char *path = path_for(table, i);
        if (g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            return user_fail(error, "nothing was saved, because %s exists; --force replaces it",
                             path);
    }
    for (guint i = 0; texts[i]; i++) {
        g_autofree char *path = path_for(table, i);
        g_autofree char *text = g_strdup_printf(
            "%s%stable  %s\n", texts[i], g_str_has_suffix(texts[i], "\n") ? "" : "\n", table);
        if (!file_write_state(path, bytes_of(text), error))
            return FALSE;
        sink_finding(sink, FINDING_NOTE, "saved", "saved as %s; the table %s now needs no -s", path,
                     table);
    }
    return TRUE;
}
