#include "jobs/command_line/usage.h"

#include <string.h>

#include "base/error.h"
#include "jobs/command_line/mistyped.h"
#include "jobs/command_line/other_requests.h"
#include "jobs/commands/commands.h"

enum {
    WIDTH = 78, /* the interface shows the help with a margin on each side */
    SUMMARY_COLUMN = 13,
    TOPIC_COLUMN = 27,
    OPTION_COLUMN = 28,
};

const char USAGE_WELCOME[] =
    "rowscope looks into HBase tables. It finds rows behind salted keys, shows\n"
    "which keys make a region hot, and helps you to move to a better row key.\n"
    "\n"
    "Try it on made-up data, with no cluster:\n"
    "  rowscope demo                      browse a table of phone calls\n"
    "  rowscope learn                     take short lessons on row keys\n"
    "  rowscope lookup -c demo 13112341234 2019-02\n"
    "                                     print one phone's calls in one month\n"
    "\n"
    "Connect to your cluster:\n"
    "  rowscope HOST[:PORT] [TABLE]       browse through a Thrift gateway\n"
    "  rowscope hbase+zk://HOST [TABLE]   browse with no gateway, by ZooKeeper\n"
    "  rowscope lookup -c HOST -t TABLE PHONE MONTH\n"
    "                                     the same lookup, on your table\n"
    "  rowscope doctor -c HOST            find out why a connection fails\n"
    "\n"
    "Read more:\n"
    "  rowscope help                      all commands, grouped by task\n"
    "  rowscope help COMMAND              one command's examples and options\n"
    "  rowscope help connect              Kerberos, TLS, proxies and profiles\n";

const char *usage_group_title(JobGroup group)
{
    static const char *const titles[GROUP_COUNT] = {
        [GROUP_LOOK] = "Look into a table",     [GROUP_HOT] = "Debug a hot region",
        [GROUP_CHANGE_KEY] = "Change a key",    [GROUP_CHECK] = "Check a cluster",
        [GROUP_FILL] = "Make and fill a table", [GROUP_LEARN] = "Learn how keys work",
    };
    return titles[group];
}

/* Appends `words` to the last line, from column `indent` on, and wraps them. */
static void append_hanging(GString *text, gsize indent, const char *words)
{
    const char *line_end = strrchr(text->str, '\n');
    gsize column = strlen(line_end ? line_end + 1 : text->str);
    g_auto(GStrv) split = g_strsplit(words, " ", -1);
    for (char **word = split; *word; word++) {
        if (word == split ? column && column + 1 >= indent : column + 1 + strlen(*word) > WIDTH) {
            g_string_append_c(text, '\n');
            column = 0;
        }
        gsize gap = column < indent ? indent - column : column > 0;
        g_string_append_printf(text, "%*s%s", (int)gap, "", *word);
        column += gap + strlen(*word);
    }
    g_string_append_c(text, '\n');
}

static void append_paragraph(GString *text, const char *words)
{
    append_hanging(g_string_append_c(text, '\n'), 0, words);
}

static void append_entry(GString *text, const char *term, gsize indent, const char *meaning)
{
    g_string_append_printf(text, "  %s", term);
    append_hanging(text, indent, meaning);
}

static void append_options(GString *text, const Job *job, const Option *options, OptionPlace place)
{
    for (const Option *option = options; option && option->name; option++) {
        if (option->place != place || !job_offers(job, option))
            continue;
        const char letter[] = {'-', option->letter, ',', '\0'};
        g_autofree char *name = g_strjoin(" ", option->name, option->value, NULL);
        g_autofree char *term = g_strdup_printf("%3s --%s", option->letter ? letter : "", name);
        g_autofree char *help = option_help(option);
        append_entry(text, term, OPTION_COLUMN, help);
    }
}

/* Those of the options that every job takes. */
static void append_common_options(GString *text, const Job *job, OptionPlace place)
{
    append_options(text, job, CONTEXT_OPTIONS, place);
    append_options(text, job, OUTPUT_OPTIONS, place);
}

static void append_connect_topic(GString *text)
{
    static const char *const targets[][2] = {
        {"HOST[:PORT]", "a Thrift or Thrift2 gateway (default port: 9090)"},
        {"http[s]://HOST:PORT", "a gateway in HTTP mode"},
        {"hbase+zk://HOST[:PORT]", "no gateway: find the cluster through ZooKeeper"},
        {"hbase+rpc://HOST[:PORT]", "no gateway: find the cluster through its master"},
        {"PATH/hbase-site.xml", "no gateway: use the cluster's own settings"},
        {"@PROFILE", "the options under [PROFILE] in ~/.config/rowscope/profiles, one on each "
                     "line, such as: connect = gateway:9090"},
        {"file:FILE", "a file that `snapshot` or `record` wrote"},
        {"demo", "made-up data; `rowscope help demo` lists the demos"},
    };
    g_string_append(text, "Give one of these to -c, or set ROWSCOPE_CONNECT to it:\n");
    for (gsize i = 0; i < G_N_ELEMENTS(targets); i++)
        append_entry(text, targets[i][0], OPTION_COLUMN, targets[i][1]);
    append_paragraph(text, "rowscope finds a gateway's transport and protocol by itself. For "
                           "Kerberos, run kinit first. If a connection fails, `rowscope doctor -c "
                           "TARGET` says why.");
    g_string_append(text, "\nConnection options:\n");
    append_common_options(text, NULL, PLACE_CONNECTION);
    g_string_append(text, "\nMore connection options:\n");
    append_options(text, NULL, CONNECTION_OPTIONS, PLACE_USUAL);
    append_common_options(text, NULL, PLACE_HELP_CONNECT);
}

static void append_demo_topic(GString *text)
{
    static const char *const demos[][2] = {
        {"demo", "phone calls in 300 regions, and a few other tables"},
        {"demo:shop", "a shop's orders, with binary keys and values"},
        {"demo:even", "load that is spread evenly"},
        {"demo:hot-phone", "one phone takes most of the writes"},
        {"demo:hot-read", "one phone takes most of the reads"},
        {"demo:time-first", "keys begin with the time, so one region takes all writes"},
        {"demo:hot-server", "one region server has several busy regions"},
        {"demo:large-gets", "a few gets read very many bytes"},
        {"demo:troubled", "a cluster with problems for `health` to find"},
        {"demo:night", "a recording of one night, for `incidents` and `report`"},
    };
    g_string_append(text, "A demo is a made-up cluster in memory. What you write to it is not "
                          "kept.\nBrowse one with `rowscope NAME`, or give it to a command with -c "
                          "NAME.\n\n");
    for (gsize i = 0; i < G_N_ELEMENTS(demos); i++)
        append_entry(text, demos[i][0], strlen("  demo:large-gets  "), demos[i][1]);
}

static void append_interface_topic(GString *text)
{
    g_string_append(text, "Usage: rowscope [OPTIONS] TARGET [TABLE]\n");
    append_paragraph(text, "With no command, rowscope opens a full-screen interface. In it, ? "
                           "lists the keys, Tab goes to the next view, : runs any command, and q "
                           "quits. `rowscope help connect` says what a TARGET can be.");
    g_string_append(text, "\nOptions:\n");
    append_options(text, NULL, INTERFACE_OPTIONS, PLACE_USUAL);
    append_options(text, NULL, CONTEXT_OPTIONS, PLACE_USUAL);
}

static void append_query_topic(GString *text)
{
    static const char *const queries[][2] = {
        {"13112341234 2019-02", "a value of the key's first field, and a period"},
        {"13112341234 2019 flag=1", "only rows in which a field has this value"},
        {"13112341234 2019 'dur>600'", "compare a field with >, >=, < or <="},
        {"'176_13112341234_2019-02-13 12:12:12'", "a whole row key"},
    };
    g_string_append(text, "A QUERY says which rows you want. On the demo, you can give:\n");
    for (gsize i = 0; i < G_N_ELEMENTS(queries); i++)
        append_entry(text, queries[i][0], strlen("  13112341234 2019 'dur>600'  "), queries[i][1]);
    append_paragraph(text, "A period is 2019, 2019-02, 2019-02-13, '2019-02-13 12:12:12', today, "
                           "'last month', or a range such as 2018-12..2019-03. A range may have "
                           "no end, as in 2019-02.. (from February 2019 on).");
    append_paragraph(text, "The fields come from the table's scheme, which says how its row keys "
                           "are built. `rowscope describe` shows the key of a table.");
}

static void append_output_topic(GString *text)
{
    static const struct {
        JobStatus status;
        const char *meaning;
    } codes[] = {
        {JOB_DONE, "done"},
        {JOB_NOTHING, "nothing was found, a check failed, or `diff` found a difference"},
        {JOB_BAD_INPUT, "a mistake in the command, the query, the scheme or an input file"},
        {JOB_FAILED, "the cluster could not be reached, or it refused"},
        {JOB_PARTIAL, "a part of the answer was printed, and the rest failed"},
        {JOB_MISFIT, "the scheme does not fit the table"},
        {JOB_CANCELLED, "interrupted"},
    };
    g_string_append(text, "Rows go to standard output. Notes and errors go to standard error.\n"
                          "In a script, use -f csv or -f jsonl: their fields keep their names.\n"
                          "\nOptions:\n");
    append_options(text, NULL, OUTPUT_OPTIONS, PLACE_USUAL);
    g_string_append(text, "\nExit codes:\n");
    for (gsize i = 0; i < G_N_ELEMENTS(codes); i++)
        g_string_append_printf(text, "  %3d  %s\n", (int)codes[i].status, codes[i].meaning);
}

static const struct {
    const char *name;
    const char *summary;
    void (*append)(GString *text);
} TOPICS[] = {
    {"connect", "gateways, ZooKeeper, Kerberos, TLS and profiles", append_connect_topic},
    {"query", "how to say which rows you want", append_query_topic},
    {"output", "formats and exit codes, for scripts", append_output_topic},
    {"interface", "the options of the full-screen interface", append_interface_topic},
    {"demo", "the made-up clusters to practise on", append_demo_topic},
};

static void append_program(GString *text)
{
    g_string_append(text,
                    "Usage: rowscope COMMAND [OPTIONS] [ARGUMENTS]   print one answer\n"
                    "       rowscope HOST[:PORT] [TABLE]             browse a cluster\n"
                    "       rowscope demo                            browse made-up data\n"
                    "\n"
                    "A scheme says how a table's row keys are built from fields, such as a phone\n"
                    "and a time. rowscope usually finds it by itself.\n");
    for (JobGroup group = 0; group < GROUP_COUNT; group++) {
        g_string_append_printf(text, "\n%s:\n", usage_group_title(group));
        for (const Job *const *job = JOBS; *job; job++)
            if ((*job)->group == group)
                append_entry(text, (*job)->name, SUMMARY_COLUMN, (*job)->summary);
    }
    g_string_append(text, "\nOptions:\n");
    append_common_options(text, NULL, PLACE_MAIN_HELP);
    g_string_append(text, "\nMore help:\n");
    append_entry(text, "rowscope help COMMAND", TOPIC_COLUMN, "one command's examples and options");
    for (gsize i = 0; i < G_N_ELEMENTS(TOPICS); i++) {
        g_autofree char *line = g_strconcat("rowscope help ", TOPICS[i].name, NULL);
        append_entry(text, line, TOPIC_COLUMN, TOPICS[i].summary);
    }
    append_entry(text, "man rowscope", TOPIC_COLUMN, "all commands, options and keys on one page");
}

static void append_examples(GString *text, const Job *job)
{
    g_string_append(text, "\nExamples:\n");
    for (int i = 0; i < MAX_EXAMPLES && job->examples[i].shows; i++) {
        const JobExample *example = &job->examples[i];
        g_string_append_printf(text, "%s  # %s\n", i ? "\n" : "", example->shows);
        if (example->before)
            g_string_append_printf(text, "  rowscope %s\n", example->before);
        g_string_append_printf(text, "  rowscope %s%s%s\n", job->name, *example->words ? " " : "",
                               example->words);
    }
}

static gboolean takes_keys(const Job *job)
{
    for (const Option *option = job->options; option && option->name; option++)
        if (option->type == OPTION_BYTES)
            return TRUE;
    return job->arguments && g_str_has_prefix(job->arguments, "KEY");
}

static void append_usage(GString *text, const Job *job)
{
    g_string_append_printf(text, "\nUsage: rowscope %s [OPTIONS]%s%s\n", job->name,
                           job->arguments ? " " : "", job->arguments ? job->arguments : "");
    if (job->details)
        append_paragraph(text, job->details);
    if (job->argument_kind == WORD_QUERY)
        append_paragraph(text, "A QUERY is a value of the key's first field, such as a phone, and "
                               "then a period or a time. Add NAME=VALUE to test another field. "
                               "`rowscope help query` says more.");
    if (takes_keys(job))
        append_paragraph(text, "Write a KEY as hbase shell prints it, with \\xNN for a byte.");
}

static void append_fields(GString *text, const Job *job)
{
    g_autoptr(GString) fields = g_string_new("Fields in jsonl:");
    for (const JobColumn *column = job->columns; column->name; column++)
        if (column->show != SHOW_IN_CSV && column->show != SHOW_FOR_PEOPLE)
            g_string_append_printf(fields, " %s", column->name);
    append_paragraph(text, fields->str);
}

static void append_job(GString *text, const Job *job)
{
    g_string_append_printf(text, "%c%s.\n", g_ascii_toupper(job->summary[0]), job->summary + 1);
    append_examples(text, job);
    append_usage(text, job);
    g_string_append(text, "\nOptions:\n");
    append_options(text, job, job->options, PLACE_USUAL);
    append_common_options(text, job, PLACE_USUAL);
    if (!job->never_connects) {
        g_string_append(text, "\nConnection options (`rowscope help connect` has more):\n");
        append_common_options(text, job, PLACE_CONNECTION);
    }
    append_fields(text, job);
}

GStrv usage_subjects(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const Job *const *job = JOBS; *job; job++)
        g_strv_builder_add(names, (*job)->name);
    for (gsize i = 0; i < G_N_ELEMENTS(TOPICS); i++)
        g_strv_builder_add(names, TOPICS[i].name);
    return g_strv_builder_end(names);
}

static gboolean append_subject(GString *text, const char *subject, GError **error)
{
    if (g_str_equal(subject, HELP_JOB.name)) {
        append_program(text);
        return TRUE;
    }
    if (job_named(subject)) {
        append_job(text, job_named(subject));
        return TRUE;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(TOPICS); i++) {
        if (g_str_equal(subject, TOPICS[i].name)) {
            TOPICS[i].append(text);
            return TRUE;
        }
    }
    g_auto(GStrv) subjects = usage_subjects();
    const char *meant = mistyped_nearest(subject, (const char *const *)subjects);
    if (meant)
        return user_fail(error, "'%s' is not a command or a help topic; did you mean %s?", subject,
                         meant);
    return user_fail(error, "'%s' is not a command or a help topic; `rowscope help` lists them",
                     subject);
}

char *usage_text(const Request *request, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *word = request_arguments(request)[0];
    const char *subject = request->job ? request->job->name : HELP_JOB.name;
    /* With no command, the word is a host, unless it looks like a mistyped command. */
    if (word && (request->job == &HELP_JOB || (!request->job && mistyped_command(word))))
        subject = word;
    return append_subject(text, subject, error) ? g_strdup(text->str) : NULL;
}
