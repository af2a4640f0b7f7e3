/* Each script finds the command among the words so far, and offers its options and values. */
#include <string.h>

#include "cli/generate/generate.h"
#include "jobs/command_line/other_requests.h"
#include "jobs/command_line/usage.h"
#include "jobs/core/backends.h"
#include "keys/schemes/builtin.h"
#include "lessons/lesson.h"

#define BANNER "# Completions for rowscope, made from its table of commands.\n"

typedef struct {
    char *words; /* with spaces between; may be empty */
    gboolean files;
} Offer;

static void offer_clear(Offer *offer)
{
    g_free(offer->words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Offer, offer_clear)

static char *join_and_free(GStrv words)
{
    char *text = g_strjoinv(" ", words);
    g_strfreev(words);
    return text;
}

static GStrv fixed_targets(void)
{
    g_autoptr(GStrvBuilder) targets = g_strv_builder_new();
    for (const Backend *const *backend = BACKENDS; *backend; backend++) {
        g_auto(GStrv) own = (*backend)->fixed_targets ? (*backend)->fixed_targets() : NULL;
        if (own)
            g_strv_builder_addv(targets, (const char **)own);
    }
    return g_strv_builder_end(targets);
}

static GStrv lesson_names(void)
{
    g_autoptr(GPtrArray) lessons = lesson_built_in();
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < lessons->len; i++)
        g_strv_builder_add(names, ((const Lesson *)lessons->pdata[i])->name);
    return g_strv_builder_end(names);
}

static Offer offer_word(WordKind kind)
{
    switch (kind) {
    case WORD_SCHEME:
    case WORD_BUILT_IN_SCHEME:
        return (Offer){join_and_free(builtin_scheme_names()), kind == WORD_SCHEME};
    case WORD_TARGET:
        return (Offer){join_and_free(fixed_targets()), FALSE};
    case WORD_LESSON:
        return (Offer){join_and_free(lesson_names()), FALSE};
    case WORD_HELP_SUBJECT:
        return (Offer){join_and_free(usage_subjects()), FALSE};
    default:
        return (Offer){g_strdup(""), kind == WORD_PATH};
    }
}

static Offer offer_value(const Option *option)
{
    if (option->type == OPTION_CHOICE)
        return (Offer){g_strdelimit(g_strdup(option->value), "|", ' '), FALSE};
    return offer_word(option->kind);
}

/* With no job, the first argument is a command or a target. */
static Offer offer_argument(const Job *job)
{
    return offer_word(job ? job->argument_kind : WORD_TARGET);
}

static char *command_names(const char *between)
{
    GString *names = g_string_new(NULL);
    for (const Job *const *job = JOBS_AND_HELP; *job; job++)
        g_string_append_printf(names, "%s%s", names->len ? between : "", (*job)->name);
    return g_string_free(names, FALSE);
}

/* Those that a job offers and others may not, or with `common`, those that all offer. */
static GPtrArray *options_of(const Job *job, gboolean common)
{
    GPtrArray *all = g_ptr_array_new();
    const Option *own = job ? job->options : INTERFACE_OPTIONS;
    for (const Option *option = own; !common && option && option->name; option++)
        g_ptr_array_add(all, (Option *)option);
    for (const Option *const *options = COMMON_OPTIONS; *options; options++)
        for (const Option *option = *options; option->name; option++)
            if (common ? !option->topic : option->topic && job_offers(job, option))
                g_ptr_array_add(all, (Option *)option);
    return all;
}

/* Calls `append` for the common options, then for each job, and last for the interface. */
static void append_parts(GString *out,
                         void (*append)(GString *out, const Job *job, gboolean common))
{
    append(out, NULL, TRUE);
    const Job *const *job = JOBS_AND_HELP;
    do
        append(out, *job, FALSE);
    while (*job++);
}

static void append_bash(GString *out, const Job *job, gboolean common)
{
    g_autoptr(GPtrArray) options = options_of(job, common);
    g_autoptr(GString) names = g_string_new(NULL);
    g_auto(Offer) arguments = offer_argument(job);
    g_autofree char *commands = job ? g_strdup("") : command_names(" ");
    if (!common)
        g_string_append_printf(out, "    %s)\n        offer='%s %s' files=%d\n",
                               job ? job->name : "*", commands, arguments.words, arguments.files);
    g_string_append(out, "        case $previous in\n");
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        g_auto(Offer) offer = offer_value(option);
        const char letter[] = {'|', '-', option->letter, '\0'};
        g_string_append_printf(names, " --%s", option->name);
        if (option->value)
            g_string_append_printf(out, "        --%s%s) value='%s' value_files=%d ;;\n",
                                   option->name, option->letter ? letter : "", offer.words,
                                   offer.files);
    }
    g_string_append_printf(out, "        esac\n        options+='%s'\n%s\n", names->str,
                           common ? "    case $command in" : "        ;;");
}

void generate_for_bash(GString *out)
{
    g_autofree char *commands = command_names("|");
    g_string_append_printf(out,
                           BANNER
                           "_rowscope() {\n"
                           "    local current=$2 previous=$3 command='' word\n"
                           "    local options='' offer='' files=0 value='' value_files=''\n"
                           "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
                           "        case $word in %s) command=$word && break ;; esac\n"
                           "    done\n"
                           "    # Bash breaks words at = and :, and completes only what follows.\n"
                           "    local line=${COMP_LINE:0:COMP_POINT} typed\n"
                           "    typed=${line##*[ =]}\n"
                           "    [[ ${line##* } != --*=* ]] || { previous=${line##* } && "
                           "previous=${previous%%%%=*}; }\n"
                           "    [[ $typed != *:* || ${line##* } == --*=* ]] || { previous=${line%% "
                           "*} && previous=${previous##* }; }\n",
                           commands);
    append_parts(out, append_bash);
    g_string_append(out, "    esac\n"
                         "    if [[ $value_files ]]; then\n"
                         "        offer=$value files=$value_files\n"
                         "    elif [[ $typed == -* ]]; then\n"
                         "        offer=$options files=0\n"
                         "    fi\n"
                         "    mapfile -t COMPREPLY < <(compgen -W \"$offer\" -- \"$typed\")\n"
                         "    COMPREPLY=(\"${COMPREPLY[@]#\"${typed%\"$current\"}\"}\")\n"
                         "    ((files == 0)) || compopt -o default\n"
                         "}\n"
                         "complete -F _rowscope rowscope\n");
}

/* For single quotes, within one of zsh's specifications. */
static void append_for_zsh(GString *out, const char *text)
{
    for (; *text; text++)
        if (*text == '\'')
            g_string_append(out, "'\\''");
        else
            g_string_append_printf(out, "%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
}

static void append_zsh_action(GString *out, const char *label, const Offer *offer)
{
    append_for_zsh(g_string_append_c(out, ':'), label);
    append_for_zsh(g_string_append(out, ":{compadd -- "), offer->words);
    g_string_append(out, offer->files ? " || _files}" : "}");
}

static void append_zsh(GString *out, const Job *job, gboolean common)
{
    g_autoptr(GPtrArray) options = options_of(job, common);
    if (!common)
        g_string_append_printf(out, "%s)\n", job ? job->name : "*");
    g_string_append(out, "    specs+=(\n");
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        g_auto(Offer) offer = offer_value(option);
        if (option->letter)
            g_string_append_printf(out, "        '*'{-%c%s,--%s%s}'[", option->letter,
                                   option->value ? "+" : "", option->name,
                                   option->value ? "=" : "");
        else
            g_string_append_printf(out, "        '*--%s%s[", option->name,
                                   option->value ? "=" : "");
        g_autofree char *help = option_help(option);
        append_for_zsh(out, help);
        g_string_append_c(out, ']');
        if (option->value)
            append_zsh_action(out, option->value, &offer);
        g_string_append(out, "'\n");
    }
    g_auto(Offer) arguments = offer_argument(job);
    if (job) {
        append_zsh_action(g_string_append(out, "        '*"), "argument", &arguments);
        g_string_append(out, "'\n");
    } else if (!common) {
        append_for_zsh(
            g_string_append(out, "        '1:command:{_describe command summaries; compadd -- "),
            arguments.words);
        g_string_append(out, "}' '2:table:'\n");
    }
    g_string_append(out, common ? "    )\ncase ${${words:*names}[1]} in\n" : "    ) ;;\n");
}

void generate_for_zsh(GString *out)
{
    g_string_append(out, "#compdef rowscope\n" BANNER "local -a specs summaries=(\n");
    for (const Job *const *job = JOBS_AND_HELP; *job; job++) {
        g_string_append_printf(out, "    '%s:", (*job)->name);
        append_for_zsh(out, (*job)->summary);
        g_string_append(out, "'\n");
    }
    g_string_append(out, ")\nlocal -a names=(${summaries%%:*})\n");
    append_parts(out, append_zsh);
    g_string_append(out, "esac\n_arguments -s -S $specs\n");
}

/* Ends a line of `complete`. Fish reads a shell's single quotes as the shell does. */
static void append_fish_offer(GString *out, const Offer *offer, const char *help)
{
    g_autofree char *quoted = g_shell_quote(help);
    g_string_append_printf(out, " %s -a '%s' -d %s\n", offer->files ? "-F" : "-f", offer->words,
                           quoted);
}

static void append_fish(GString *out, const Job *job, gboolean common)
{
    g_autoptr(GPtrArray) options = options_of(job, common);
    g_autofree char *commands = command_names(" ");
    g_autofree char *condition = g_strdup_printf(" -n '%s__fish_seen_subcommand_from %s'",
                                                 job ? "" : "not ", job ? job->name : commands);
    g_autofree char *start = g_strconcat("complete -c rowscope", common ? "" : condition, NULL);
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        g_auto(Offer) offer = offer_value(option);
        const char letter[] = {' ', '-', 's', ' ', option->letter, '\0'};
        g_string_append_printf(out, "%s%s -l %s%s", start, option->letter ? letter : "",
                               option->name, option->value ? " -r" : "");
        g_autofree char *help = option_help(option);
        append_fish_offer(out, &offer, help);
    }
    g_auto(Offer) arguments = offer_argument(job);
    if (!common)
        append_fish_offer(g_string_append(out, start), &arguments, "");
    for (const Job *const *each = JOBS_AND_HELP; !common && !job && *each; each++)
        append_fish_offer(g_string_append(out, start), &(Offer){(char *)(*each)->name, FALSE},
                          (*each)->summary);
}

void generate_for_fish(GString *out)
{
    append_parts(g_string_append(out, BANNER), append_fish);
}
