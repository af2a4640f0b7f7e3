#include "keys/code/code.h"
#include "base/error.h"
#include "jobs/core/job.h"
#include "jobs/output/emit.h"
#include "jobs/schemes/choose.h"

typedef struct {
    guint language;
    const char *class_name;
} Options;

static const char *const LANGUAGES[] = {[CODE_JAVA] = "java", [CODE_PYTHON] = "python"};

static const Option OPTIONS[] = {
    {"language", 0, "java|python", "the language of the file", CHOICE_IN(Options, language),
     .usual = 1},
    {"class", 0, "NAME", "the Java class, with its package (default: RowKeys)",
     TEXT_IN(Options, class_name)},
    {0},
};

static const JobColumn COLUMNS[] = {
    {.name = "language", .show = SHOW_IN_JSONL}, {.name = "text"}, {0}};

static gboolean run(Context *context, Sink *sink, GError **error)
{
    const Options *options = OPTIONS_OF(context->request, Options);
    CodeLanguage language = (CodeLanguage)(options->language - 1);
    if (options->class_name && language != CODE_JAVA)
        return user_fail(error, "--class is for Java; a Python module has the name of its file");
    /* The code holds whole keys, and would not compile with digits hidden. */
    if (!emit_allows_keys(context->request, "language", NULL))
        return user_fail(error, "code cannot hide phone numbers: the file needs all its digits, "
                                "and its split keys may come from real rows");
    context_allow_no_table(context);
    if (!context_need_scheme(context, sink, error))
        return FALSE;
    g_autofree char *text = code_write(
        context->scheme, language, options->class_name ? options->class_name : "RowKeys", error);
    if (!text)
        return FALSE;
    if (context->scheme->next)
        sink_finding(sink, FINDING_WARN, "several-schemes",
                     "the table has several schemes, and this code is for %s alone; choose with -s",
                     context->scheme->name);
    sink_begin(sink, &(Heading){.columns = COLUMNS, .bare = TRUE});
    return sink_row(sink, (Datum[]){datum_text(LANGUAGES[language]), datum_text(g_strchomp(text))},
                    error);
}

const Job CODE_JOB = {
    .name = "code",
    .group = GROUP_CHANGE_KEY,
    .summary = "print Java or Python code that builds a scheme's row keys",
    .details = "It needs no cluster.",
    .examples = {{"Python for the scheme calls", "-s calls --language python", NULL},
                 {"A Java class with a name that you choose",
                  "-s calls-day --class com.example.CallKeys", NULL}},
    .options = OPTIONS,
    .topics = TOPIC_SCHEME,
    .columns = COLUMNS,
    .noun = "file",
    .run = run,
};
