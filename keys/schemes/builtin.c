#include "keys/schemes/builtin.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "keys/parse/parse.h"
#include "schemes_resource.h"

#define FOLDER "/rowscope/schemes/"

static int compare_names(const void *a, const void *b)
{
    const char *first = *(const char *const *)a;
    const char *second = *(const char *const *)b;
    int order =
        g_str_equal(second, BUILTIN_SCHEME_DEFAULT) - g_str_equal(first, BUILTIN_SCHEME_DEFAULT);
    return order ? order : strcmp(first, second);
}

GStrv builtin_scheme_names(void)
{
    GStrv names = g_resource_enumerate_children(schemes_get_resource(), FOLDER, 0, NULL);
    for (char **name = names; *name; name++)
        *strrchr(*name, '.') = '\0';
    qsort(names, g_strv_length(names), sizeof *names, compare_names);
    return names;
}

GBytes *builtin_scheme_text(const char *name)
{
    g_autofree char *path = g_strconcat(FOLDER, name, ".scheme", NULL);
    return g_resource_lookup_data(schemes_get_resource(), path, 0, NULL);
}

Scheme *builtin_scheme_parse(const char *name, const char *const *settings, GError **error)
{
    g_autoptr(GBytes) text = builtin_scheme_text(name);
    if (!text) {
        user_fail(error, "there is no built-in scheme '%s'; `rowscope schemes` lists them", name);
        return NULL;
    }
    return scheme_parse(name, (Bytes){g_bytes_get_data(text, NULL), g_bytes_get_size(text)},
                        settings, error);
}
