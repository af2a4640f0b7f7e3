#include "jobs/core/options/profile.h"

#include <string.h>

#include "base/error.h"
#include "base/files.h"

enum {
    MAX_SIZE = 1 << 20
};

typedef struct {
    const char *path;
    char *folder;
    GKeyFile *file;
    const char *name;
} Profile;

static void profile_clear(Profile *profile)
{
    g_free(profile->folder);
    g_key_file_unref(profile->file);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Profile, profile_clear)

static const Option *option_for_key(const Request *request, const char *key)
{
    g_autofree char *name = g_strdelimit(g_ascii_strdown(key, -1), "_", '-');
    const Option *option = request_find_option(request, name);
    return option && option->in_profile ? option : NULL;
}

/* A relative path starts at the profile's own folder, so that it means the same from anywhere. */
static char *resolve(const Profile *profile, const Option *option, const char *value)
{
    const char *path = option_path_in(option, value);
    if (!path || g_path_is_absolute(path))
        return g_strdup(value);
    gboolean at_home = g_str_has_prefix(path, "~/");
    return g_strdup_printf("%.*s%s/%s", (int)(path - value), value,
                           at_home ? g_get_home_dir() : profile->folder, path + (at_home ? 2 : 0));
}

static char *unquote(char *value)
{
    gsize length = strlen(g_strstrip(value));
    if (length < 2 || !strchr("\"'", *value) || value[length - 1] != *value)
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

static gboolean apply_key(const Profile *profile, const char *key, Request *request, GError **error)
{
    const Option *option = option_for_key(request, key);
    if (!option)
        return user_fail(error, "%s: [%s] has '%s', which is not an option that a profile can set",
                         profile->path, profile->name, key);
    g_autofree char *line = g_key_file_get_value(profile->file, profile->name, key, NULL);
    const char *text = unquote(line);
    if (option->type == OPTION_FLAG) {
        g_autofree char *word = g_ascii_strdown(text, -1);
        gboolean on = g_strv_contains((const char *const[]){"true", "yes", "on", "1", NULL}, word);
        if (on)
            request_set_option(request, option->name, "");
        return on ||
               g_strv_contains((const char *const[]){"false", "no", "off", "0", NULL}, word) ||
               user_fail(error, "%s: %s in [%s] takes true or false, not '%s'", profile->path, key,
                         profile->name, text);
    }
    if (request_as_typed(request, option) && !option->keeps_lowest)
        return TRUE;
    g_auto(GStrv) values = g_strsplit(text, ",", option->is_list ? -1 : 1);
    for (char **value = values; *value; value++) {
        g_autofree char *resolved = resolve(profile, option, g_strstrip(*value));
        if (!request_add_option(request, option->name, resolved, error)) {
            g_prefix_error(error, "%s: in [%s], ", profile->path, profile->name);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean read_profiles(const Profile *profile, GError **error)
{
    g_autoptr(GString) contents = file_read(profile->path, "profiles in", MAX_SIZE, error);
    if (!contents)
        return FALSE;
    if (contents->len > MAX_SIZE || !g_utf8_validate(contents->str, (gssize)contents->len, NULL))
        return user_fail(error, "%s is not UTF-8 text of at most %d MB", profile->path,
                         MAX_SIZE >> 20);
    g_string_replace(contents, "\r", "\n", 0);
    g_string_replace(contents, "\u00A0", " ", 0); /* a no-break space, pasted from a web page */
    Bytes text = file_text(contents);
    /* GLib's message would quote the line, and that may hold a secret. */
    if (text.length &&
        !g_key_file_load_from_data(profile->file, text.data, text.length, G_KEY_FILE_NONE, NULL))
        return user_fail(
            error, "%s has a line that is not [NAME], OPTION = VALUE under one, or a # comment",
            profile->path);
    g_auto(GStrv) names = g_key_file_get_groups(profile->file, NULL);
    g_autofree char *known = g_strjoinv(", ", names);
    return g_key_file_has_group(profile->file, profile->name) ||
           user_fail(error, "%s has no profile [%s]; it has %s", profile->path, profile->name,
                     *known ? known : "none");
}

/* Whether a later key sets the same option as the first, however it is written. */
static gboolean is_set_again(const Request *request, const char *const *keys)
{
    const Option *option = option_for_key(request, *keys);
    while (option && *++keys)
        if (option_for_key(request, *keys) == option)
            return TRUE;
    return FALSE;
}

gboolean profile_apply(Request *request, GError **error)
{
    g_autofree char *path = g_build_filename(g_get_user_config_dir(), "rowscope", "profiles", NULL);
    return profile_apply_from(path, request, error);
}

gboolean profile_apply_from(const char *path, Request *request, GError **error)
{
    g_autofree char *target = g_strdup(request->shared.connect);
    if (!target || *target != '@')
        return TRUE;
    g_auto(Profile) profile = {path, g_path_get_dirname(path), g_key_file_new(), target + 1};
    if (!read_profiles(&profile, error))
        return FALSE;
    request_remove_option(request, "connect");
    g_auto(GStrv) keys = g_key_file_get_keys(profile.file, profile.name, NULL, NULL);
    for (guint i = 0; keys[i]; i++) {
        /* GLib would keep only the last, and silently drop a header or a rate cap. */
        if (is_set_again(request, (const char *const *)keys + i))
            return user_fail(error,
                             "%s: [%s] has %s twice; put several values on one line, with commas",
                             profile.path, profile.name, keys[i]);
        if (!apply_key(&profile, keys[i], request, error))
            return FALSE;
    }
    return request->shared.connect || user_fail(error, "%s: [%s] needs a line connect = HOST:PORT",
                                                profile.path, profile.name);
}
