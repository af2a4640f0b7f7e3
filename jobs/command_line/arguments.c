#include "jobs/command_line/arguments.h"

#include <getopt.h>
#include <string.h>

#include "base/error.h"
#include "jobs/command_line/mistyped.h"
#include "jobs/command_line/other_requests.h"
#include "jobs/commands/commands.h"

enum {
    ARGUMENT = 1,     /* what getopt returns for a word that is no option */
    FIRST_LONG = 256, /* and for a long option, this plus its index */
};

static void declare(const Option *declared, GArray *longs, GString *letters, GPtrArray *options)
{
    for (const Option *option = declared; option && option->name; option++) {
        struct option entry = {option->name, option->value ? required_argument : no_argument, NULL,
                               FIRST_LONG + (int)options->len};
        g_array_append_val(longs, entry);
        g_ptr_array_add(options, (Option *)option);
        if (option->letter)
            g_string_append_printf(letters, "%c%s", option->letter, option->value ? ":" : "");
    }
}

static const Option *option_for(const GPtrArray *options, int code)
{
    for (guint i = 0; i < options->len; i++) {
        const Option *option = g_ptr_array_index(options, i);
        if (code == FIRST_LONG + (int)i || (code && code == option->letter))
            return option;
    }
    return NULL;
}

/* An abbreviation that works today could come to mean two options, and break a script. */
static gboolean is_unabbreviated(const char *word, const Option *option)
{
    return !g_str_has_prefix(word, "--") || strcspn(word + 2, "=") == strlen(option->name);
}

/* The commands that have this option, or NULL. The caller frees the result. */
static char *takers_of(const char *name)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const Job *const *job = JOBS; *job; job++)
        if (job_takes(*job, name))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*job)->name);
    return names->len ? g_strdup(names->str) : NULL;
}

static gboolean refuse(const Request *request, const char *word, const Option *option,
                       GError **error)
{
    if (option && is_unabbreviated(word, option))
        return user_fail(error, option->value ? "--%s needs a value" : "--%s takes no value",
                         option->name);
    if (g_ascii_isdigit(word[1]))
        return user_fail(error, "'%s' is read as an option; put -- before it", word);
    g_autofree char *given = g_strndup(word, strcspn(word, "="));
    g_autofree char *takers = g_str_has_prefix(given, "--") ? takers_of(given + 2) : NULL;
    const char *meant = strlen(given) > strlen("-x") ? mistyped_option(request, given) : NULL;
    const char *name = request->job ? request->job->name : "interface";
    if (takers)
        user_fail(error, "unknown option '%s' for %s%s; it is an option of %s", given,
                  request->job ? "" : "the ", name, takers);
    else
        user_fail(error, "unknown option '%s'", given);
    if (meant)
        error_advise(error, "did you mean --%s?", meant);
    else if (!takers)
        error_advise(error, "`rowscope help %s` lists the options", name);
    return FALSE;
}

/* Whether two values of a list, such as n=1 and n=2, are both for one name. */
static gboolean have_one_name(const Option *option, const char *a, const char *b)
{
    const char *end_a = strrchr(a, '=');
    const char *end_b = strrchr(b, '=');
    /* HTTP lets a header have several values. */
    if (option->kind == WORD_SECRET || !strchr(option->value, '='))
        return FALSE;
    if (!end_a && !end_b)
        return g_ascii_strcasecmp(a, "auto") != 0 && g_ascii_strcasecmp(b, "auto") != 0;
    return end_a && end_b && end_a - a == end_b - b && strncmp(a, b, (gsize)(end_a - a)) == 0;
}

/* With two different values, one of them would be ignored. */
static gboolean add_option(Request *request, const Option *option, const char *value,
                           GError **error)
{
    /* `review` compares its schemes. */
    gboolean may_differ =
        !option->value || (request->job == &REVIEW_JOB && g_str_equal(option->name, "scheme"));
    for (const char *const *earlier = request_as_typed(request, option);
         earlier && *earlier && !may_differ; earlier++)
        if (!g_str_equal(*earlier, value) &&
            (!option->is_list || have_one_name(option, *earlier, value)))
            return user_fail(error, "--%s was given two different values%s; give only one",
                             option->name, option->is_list ? " for one name" : "");
    return request_add_option(request, option->name, value, error);
}

/* Reads the words with the options of the request's job. With `arguments_only`, skips options. */
static gboolean read_words(Request *request, const char *const *words, gboolean arguments_only,
                           GError **error)
{
    g_autoptr(GArray) longs = g_array_new(TRUE, FALSE, sizeof(struct option));
    g_autoptr(GString) letters = g_string_new("-:"); /* keep the order, and print nothing */
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    declare(request->own_options, longs, letters, options);
    for (const Option *const *common = COMMON_OPTIONS; *common; common++)
        declare(*common, longs, letters, options);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "rowscope");
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    int argc = (int)g_strv_length(argv);

    optind = 0;
    for (;;) {
        const char *word = argv[MAX(optind, 1)];
        int code =
            getopt_long(argc, argv, letters->str, &g_array_index(longs, struct option, 0), NULL);
        const Option *option = option_for(options, code);
        if (code == -1)
            break;
        if (code == ARGUMENT)
            request_add_argument(request, optarg);
        else if (arguments_only)
            continue;
        else if (!option || !is_unabbreviated(word, option))
            return refuse(request, word, option ? option : option_for(options, optopt), error);
        else if (!add_option(request, option, option->value ? optarg : "", error))
            return FALSE;
    }
    while (optind < argc)
        request_add_argument(request, argv[optind++]);
    return TRUE;
}

/* Whether words that name no command cannot be the interface's either, so that the first of them
 * must be a wrong command. The interface takes a target and a table. */
static gboolean has_wrong_command(const Request *first_pass, const char *const *words)
{
    const char *const *arguments = request_arguments(first_pass);
    if (mistyped_is_target(arguments[0]))
        return FALSE;
    g_autoptr(Request) request = request_new(INTERFACE_OPTIONS);
    gboolean is_valid = read_words(request, words, FALSE, NULL);
    if (mistyped_command(arguments[0]) && (!is_valid || (arguments[1] && request->shared.connect)))
        return TRUE;
    return is_valid && arguments[1] && arguments[2];
}

Request *arguments_parse(const char *const *words, GError **error)
{
    /* The command decides which options there are, and common options may come before it. */
    g_autoptr(Request) first_pass = request_new(INTERFACE_OPTIONS);
    read_words(first_pass, words, TRUE, NULL);
    const char *first = request_arguments(first_pass)[0];
    const Job *job = first ? job_named(first) : NULL;
    if (g_strcmp0(first, HELP_JOB.name) == 0)
        job = &HELP_JOB;
    if (first && !job && has_wrong_command(first_pass, words)) {
        mistyped_fail(first, NULL, error);
        return NULL;
    }
    g_autoptr(Request) request = job ? job_request(job) : request_new(INTERFACE_OPTIONS);
    if (!read_words(request, words, FALSE, error))
        return NULL;
    if (job)
        g_ptr_array_remove_index(request->arguments, 0);
    if (job == &HELP_JOB)
        request_set_option(request, "help", "");
    return g_steal_pointer(&request);
}
