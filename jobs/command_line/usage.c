#include "jobs/command_line/usage.h"

#include <string.h>

#include "jobs/command_line/arguments.h"
#include "jobs/commands/commands.h"

enum {
    WIDTH = 80
};

/* Appends `words` to the last line, from column `indent` on, and wraps them. */
static void append_hanging(GString *text, gsize indent, const char *words)
{
    gsize column = strlen(strrchr(text->str, '\n') + 1);
    g_auto(GStrv) split = g_strsplit(words, " ", -1);
    for (char **word = split; *word; word++) {
        if (word == split ? column >= indent : column + 1 + strlen(*word) > WIDTH) {
            g_string_append_c(text, '\n');
            column = 0;
        }
        gsize gap = column < indent ? indent - column : 1;
        g_string_append_printf(text, "%*s%s", (int)gap, "", *word);
        column += gap + strlen(*word);
    }
    g_string_append_c(text, '\n');
}

static void append_option_list(GString *text, const Job *job, const Option *options)
{
    for (const Option *option = options; option && option->name; option++) {
        if (!job_offers(job, option))
            continue;
        const char letter[] = {'-', option->letter, ',', '\0'};
        g_autofree char *name = g_strjoin(" ", option->name, option->value, NULL);
        g_autofree char *help = option_help(option);
        g_string_append_printf(text, "  %3s --%s", option->letter ? letter : "", name);
        append_hanging(text, 30, help);
    }
}

static void append_options(GString *text, const Job *job)
{
    g_string_append(text, "\nOptions:\n");
    append_option_list(text, job, job ? job->options : INTERFACE_OPTIONS);
    append_option_list(text, job, CONTEXT_OPTIONS);
    append_option_list(text, job, OUTPUT_OPTIONS);
    if (job)
        g_string_append(text, "\n`rowscope --help` has the options for connecting.\n");
    else
        append_option_list(g_string_append(text, "\nConnecting:\n"), job, CONNECTION_OPTIONS);
}

static void append_program(GString *text)
{
    g_string_append(text,
                    "Look into an HBase table through its key scheme.\n"
                    "\n"
                    "Usage:\n"
                    "  rowscope demo                      the interface, on made-up data\n"
                    "  rowscope HOST[:PORT] [TABLE]       the interface, on a Thrift gateway\n"
                    "  rowscope @PROFILE                  the same, with a profile's options\n"
                    "  rowscope COMMAND [OPTIONS] [ARGS]  one answer; COMMAND --help says more\n"
                    "\n"
                    "Commands:\n");
    for (const Job *const *job = JOBS; *job; job++) {
        g_autofree char *name = g_strjoin(" ", (*job)->name, (*job)->arguments, NULL);
        g_string_append_printf(text, "  %s", name);
        append_hanging(text, 18, (*job)->summary);
    }
    append_options(text, NULL);
}

static void append_job(GString *text, const Job *job)
{
    g_string_append_printf(text, "Usage: rowscope %s [OPTIONS]%s%s\n\n%c%s.\n", job->name,
                           job->arguments ? " " : "", job->arguments ? job->arguments : "",
                           g_ascii_toupper(job->summary[0]), job->summary + 1);
    g_autoptr(GString) fields = g_string_new(NULL);
    append_options(text, job);
    g_string_append(text, "\nFields in jsonl:");
    for (const JobColumn *column = job->columns; column->name; column++)
        if (column->show != SHOW_IN_CSV)
            g_string_append_printf(fields, " %s", column->name);
    append_hanging(text, strlen("Fields in jsonl: "), fields->str + 1);
    g_string_append_printf(text, "\nExample:\n  rowscope %s %s\n", job->name,
                           job->examples[0].words);
}

char *usage_text(const Job *job)
{
    GString *text = g_string_new(NULL);
    if (job)
        append_job(text, job);
    else
        append_program(text);
    if (!job || job->argument_kind == WORD_QUERY)
        g_string_append(
            text,
            "\nA QUERY is the scheme's first field and a period, with NAME=VALUE or NAME>VALUE\n"
            "for any field; or a whole row key. A period is 2019, 2019-02, 2019-02-13, a full\n"
            "time, today, or a range such as 2018-12..2019-03.\n");
    g_string_append(text, "\nExit codes: 0 done, 1 nothing found, 2 bad input, 3 cluster failed, "
                          "4 partial,\n5 the scheme does not fit, 130 interrupted.\n");
    return g_string_free(text, FALSE);
}
