/* Every command's example, on a source that lacks some of the four interfaces. */
#include <glib/gstdio.h>

#include "jobs/command_line/arguments.h"
#include "jobs/commands/commands.h"
#include "jobs/core/backends.h"

typedef enum {
    NO_READER = 1 << 0,
    NO_WRITER = 1 << 1,
    NO_LOAD = 1 << 2,
} Missing;

static void begin(Sink *sink G_GNUC_UNUSED, const Heading *heading G_GNUC_UNUSED)
{
}

static gboolean take_row(Sink *sink G_GNUC_UNUSED, const Datum *data G_GNUC_UNUSED,
                         GError **error G_GNUC_UNUSED)
{
    return TRUE;
}

/* The caller frees the message, which is "" if the job did not fail. */
static char *run_example(const Job *job, Missing missing)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s %s --write", job->name, job->examples[0].words);
    g_string_replace(line, "--dry-run", "", 0);
    g_string_replace(line, "made-up.csv", VECTORS "/../../examples/calls.csv", 0);
    g_auto(GStrv) words = NULL;
    g_assert_true(g_shell_parse_argv(line->str, NULL, &words, NULL));
    g_autoptr(Request) request = arguments_parse((const char *const *)words, NULL);
    Source *source = backend_open("demo", &(SourceOptions){0}, NULL, NULL);
    g_auto(Context) context = {request, .cancellable = g_cancellable_new(), .source = source};
    /* The demo makes its other tables when they are first listed, and reads its own to do so. */
    g_ptr_array_unref(source_tables(source, NULL, NULL));
    source->hints.why_no_rows = "there are no rows";
    source->reader = missing & NO_READER ? NULL : source->reader;
    source->writer = missing & NO_WRITER ? NULL : source->writer;
    source->live = missing & NO_LOAD ? NULL : source->live;
    g_autoptr(GError) error = NULL;
    job_run(&context, &(Sink){.begin = begin, .row = take_row}, &error);
    return g_strdup(error ? error->message : "");
}

/* No job may crash, and `needy` must fail with `message`. */
static void run_all(Missing missing, const Job *needy, const char *message)
{
    g_assert_cmpint(g_mkdir_with_parents(g_get_user_cache_dir(), 0700), ==, 0);
    g_assert_cmpint(g_chdir(g_get_user_cache_dir()), ==, 0);
    for (const Job *const *job = JOBS; *job; job++) {
        if ((*job)->runs_until_stopped && !(missing & NO_LOAD))
            continue;
        g_autofree char *failure = run_example(*job, missing);
        if (*job == needy)
            g_assert_cmpstr(failure, ==, message);
    }
}

static void test_no_reader(void)
{
    run_all(NO_READER, &LOOKUP_JOB, "there are no rows");
}

static void test_no_writer(void)
{
    run_all(NO_WRITER, &CREATE_JOB, "a demo cannot be written to");
}

static void test_no_load(void)
{
    run_all(NO_LOAD, &TOP_JOB, "no load figures: demo has none");
}

static void test_only_tables(void)
{
    run_all(NO_READER | NO_WRITER | NO_LOAD, &TABLES_JOB, "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/interfaces/no-reader", test_no_reader);
    g_test_add_func("/interfaces/no-writer", test_no_writer);
    g_test_add_func("/interfaces/no-load", test_no_load);
    g_test_add_func("/interfaces/only-tables", test_only_tables);
    return g_test_run();
}
