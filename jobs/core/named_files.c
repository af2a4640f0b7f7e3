#include "jobs/core/named_files.h"

#include "base/used_files.h"

/* `path` may be NULL. */
static gboolean add_file(const char *path, gboolean is_output, GError **error)
{
    if (path && is_output)
        return used_files_add_output(path, error);
    if (path)
        used_files_add_input(g_str_equal(path, "-") ? "/dev/stdin" : path);
    return TRUE;
}

static gboolean add_options(const Request *request, const Option *options, gboolean outputs,
                            GError **error)
{
    for (const Option *option = options; option && option->name; option++) {
        const char *const *value = request_as_typed(request, option);
        if (value && option->is_output && outputs && !add_file(*value, TRUE, error))
            return FALSE;
        for (; value && *value && !option->is_output && !outputs; value++)
            add_file(option_path_in(option, *value), FALSE, NULL);
    }
    return TRUE;
}

static gboolean add_all(const Request *request, gboolean outputs, GError **error)
{
    const Job *job = request->job;
    if (job && job->argument_kind == WORD_PATH && job->reads_argument != outputs &&
        !add_file(request_arguments(request)[0], outputs, error))
        return FALSE;
    for (const Option *const *options = COMMON_OPTIONS; *options; options++)
        if (!add_options(request, *options, outputs, error))
            return FALSE;
    return add_options(request, request->own_options, outputs, error);
}

gboolean named_files_add(const Request *request, GError **error)
{
    const char *target = request->shared.connect;
    if (target && g_str_has_suffix(target, ".xml"))
        used_files_add_input(target);
    return add_all(request, FALSE, error) && add_all(request, TRUE, error);
}
