#include "jobs/core/options/request.h"

static GPtrArray *words_new(void)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, NULL);
    return words;
}

static void words_add(GPtrArray *words, const char *word)
{
    g_ptr_array_insert(words, (int)words->len - 1, g_strdup(word));
}

static void *member_for(const Request *request, const Option *option)
{
    return (char *)g_hash_table_lookup(request->structs, option->struct_name) + option->offset;
}

static void declare(Request *request, const Option *options)
{
    for (const Option *option = options; option && option->name; option++) {
        if (!g_hash_table_contains(request->structs, option->struct_name)) {
            gpointer values = g_malloc0(option->struct_size);
            g_ptr_array_add(request->own_structs, values);
            g_hash_table_insert(request->structs, (char *)option->struct_name, values);
        }
        option_reset(option, member_for(request, option));
    }
}

Request *request_new(const Option *own_options)
{
    Request *request = g_new(Request, 1);
    *request = (Request){
        .own_options = own_options,
        .structs = g_hash_table_new(g_str_hash, g_str_equal),
        .own_structs = g_ptr_array_new_with_free_func(g_free),
        .given = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .arguments = words_new(),
        .arena = g_string_chunk_new(64)};
    g_hash_table_insert(request->structs, (char *)"SharedOptions", &request->shared);
    g_hash_table_insert(request->structs, (char *)"SchemeOptions", &request->scheme);
    g_hash_table_insert(request->structs, (char *)"MetricsOptions", &request->metrics);
    g_hash_table_insert(request->structs, (char *)"WriteOptions", &request->write);
    declare(request, own_options);
    for (const Option *const *options = COMMON_OPTIONS; *options; options++)
        declare(request, *options);
    return request;
}

void request_free(Request *request)
{
    g_hash_table_unref(request->structs);
    g_ptr_array_unref(request->own_structs);
    g_hash_table_unref(request->given);
    g_ptr_array_unref(request->arguments);
    g_string_chunk_free(request->arena);
    g_free(request);
}

const void *request_struct(const Request *request, const char *name, gsize size)
{
    static const guint64 zeros[64];
    g_assert(size <= sizeof zeros);
    const void *values = g_hash_table_lookup(request->structs, name);
    return values ? values : zeros;
}

const Option *request_find_option(const Request *request, const char *name)
{
    const Option *option = option_named(request->own_options, name);
    for (const Option *const *options = COMMON_OPTIONS; !option && *options; options++)
        option = option_named(*options, name);
    return option;
}

gboolean request_add_option(Request *request, const char *name, const char *text, GError **error)
{
    const Option *option = request_find_option(request, name);
    g_assert(option);
    if (!g_hash_table_contains(request->given, option))
        g_hash_table_insert(request->given, (Option *)option, words_new());
    GPtrArray *texts = g_hash_table_lookup(request->given, option);
    words_add(texts, text);
    if (option_parse(option, (const char *const *)texts->pdata, request->arena,
                     member_for(request, option), error))
        return TRUE;
    g_ptr_array_remove_index(texts, texts->len - 2);
    if (texts->len == 1)
        g_hash_table_remove(request->given, option);
    return FALSE;
}

void request_set_option(Request *request, const char *name, const char *text)
{
    g_autoptr(GError) error = NULL;
    request_add_option(request, name, text, &error);
    g_assert_no_error(error);
}

void request_remove_option(Request *request, const char *name)
{
    const Option *option = request_find_option(request, name);
    g_assert(option);
    option_reset(option, member_for(request, option));
    g_hash_table_remove(request->given, option);
}

void request_add_argument(Request *request, const char *argument)
{
    words_add(request->arguments, argument);
}

void request_inherit(Request *request, const Request *other, const Option *option)
{
    if (request_as_typed(request, option) && !option->keeps_lowest)
        return;
    for (const char *const *text = request_as_typed(other, option); text && *text; text++)
        request_set_option(request, option->name, *text);
}

void request_inherit_all(Request *request, const Request *other, const Option *options)
{
    for (const Option *option = options; option->name; option++)
        request_inherit(request, other, option);
}

void request_inherit_for_other_cluster(Request *request, const Request *other)
{
    for (const Option *const *options = COMMON_OPTIONS; *options; options++)
        for (const Option *option = *options; option->name; option++)
            if (option->for_any_cluster)
                request_inherit(request, other, option);
}

gboolean request_was_given(const Request *request, const void *member)
{
    GHashTableIter options;
    g_hash_table_iter_init(&options, request->given);
    for (gpointer option; g_hash_table_iter_next(&options, &option, NULL);)
        if (member_for(request, option) == member)
            return TRUE;
    return FALSE;
}

const char *const *request_as_typed(const Request *request, const Option *option)
{
    const GPtrArray *texts = g_hash_table_lookup(request->given, option);
    return texts ? (const char *const *)texts->pdata : NULL;
}

const char *const *request_arguments(const Request *request)
{
    return (const char *const *)request->arguments->pdata;
}
