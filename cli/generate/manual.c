#include <string.h>

#include "cli/generate/generate.h"
#include "jobs/command_line/other_requests.h"
#include "jobs/command_line/usage.h"
#include "jobs/commands/commands.h"
#include "tui/widgets/actions.h"

static void append_plain(GString *out, const char *text)
{
    for (; text && *text; text++)
        g_string_append_printf(out, "%s%c", strchr("\\*_", *text) ? "\\" : "", *text);
}

/* A term in bold, what it takes in italics, and under them what it means. */
static void append_entry(GString *out, const char *indent, const char *term, const char *value,
                         const char *meaning)
{
    append_plain(g_string_append(g_string_append(out, indent), "*"), term);
    append_plain(g_string_append(out, value ? "* _" : "*"), value);
    g_string_append_printf(out, "%s\n%s\t%c", value ? "_" : "", indent, g_ascii_toupper(*meaning));
    append_plain(out, meaning + 1);
    g_string_append(out, ".\n\n");
}

static void append_options(GString *out, const char *indent, const Option *options)
{
    for (const Option *option = options; option && option->name; option++) {
        g_autofree char *term = option->letter
                                    ? g_strdup_printf("-%c, --%s", option->letter, option->name)
                                    : g_strconcat("--", option->name, NULL);
        g_autofree char *help = option_help(option);
        append_entry(out, indent, term, option->value, help);
    }
}

static void append_job(GString *out, const Job *job)
{
    append_entry(out, "", job->name, job->arguments, job->summary);
    if (job->details) {
        append_plain(g_string_append_c(out, '\t'), job->details);
        g_string_append(out, "\n\n");
    }
    for (int i = 0; i < MAX_EXAMPLES && job->examples[i].shows; i++) {
        const JobExample *example = &job->examples[i];
        append_plain(g_string_append_c(out, '\t'), example->shows);
        g_string_append(out, ":\n\t\trowscope ");
        if (example->before) {
            append_plain(out, example->before);
            g_string_append(out, "++\n\t\trowscope ");
        }
        append_plain(g_string_append_c(g_string_append(out, job->name), ' '), example->words);
        g_string_append(out, "\n\n");
    }
    append_options(out, "\t", job->options);
}

void generate_in_manual(GString *page)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (JobGroup group = 0; group < GROUP_COUNT; group++) {
        g_string_append_printf(text, "## %s\n\n", usage_group_title(group));
        for (const Job *const *job = JOBS; *job; job++)
            if ((*job)->group == group)
                append_job(text, *job);
    }
    g_string_replace(page, "@COMMANDS@\n", text->str, 1);

    g_string_truncate(text, 0);
    for (const Option *const *options = COMMON_OPTIONS; *options; options++)
        append_options(text, "", *options);
    append_options(text, "", INTERFACE_OPTIONS);
    g_string_replace(page, "@OPTIONS@\n", text->str, 1);

    g_string_truncate(text, 0);
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++)
        append_entry(text, "", ACTIONS[action].label, NULL, ACTIONS[action].help);
    g_string_replace(page, "@KEYS@\n", text->str, 1);
}
