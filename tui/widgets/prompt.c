#include "tui/widgets/prompt.h"

#include <readline/history.h>
#include <readline/readline.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"

enum {
    HISTORY_LINES = 500
};

/* Readline's callbacks take no argument of ours, so their state is global, as its own is. */
static struct {
    const char *pending; /* the bytes of the current key */
    PromptState state;
    char *closed_text;
    char *history_path;
    GStrv first_words;
    GStrv other_words;
    GStrv help_words;
    char **next_word;
    char *message;
    int cursor_y, cursor_x;
} prompt;

static void replace(char **text, char *with)
{
    g_free(*text);
    *text = with;
}

static int next_byte(FILE *stream G_GNUC_UNUSED)
{
    /* Keys arrive whole. If a command still asks for more, Ctrl-G cancels it. */
    return *prompt.pending ? (guint8)*prompt.pending++ : CONTROL('G');
}

static int has_byte(void)
{
    return *prompt.pending != '\0';
}

static void do_nothing(void)
{
}

static void leave_terminal_alone(int meta G_GNUC_UNUSED)
{
}

static char *next_completion(const char *start, int index G_GNUC_UNUSED)
{
    while (prompt.next_word && *prompt.next_word) {
        const char *word = *prompt.next_word++;
        if (g_str_has_prefix(word, start)) {
            rl_completion_suppress_append = g_str_has_suffix(word, "=");
            return strdup(word);
        }
    }
    return NULL;
}

static char **complete(const char *start, int from, int to G_GNUC_UNUSED)
{
    rl_attempted_completion_over = 1; /* no file names */
    prompt.next_word = from == 0 ? prompt.first_words : prompt.other_words;
    if (from > 0 && prompt.help_words && g_str_has_prefix(rl_line_buffer, "help "))
        prompt.next_word = prompt.help_words;
    return rl_completion_matches(start, next_completion);
}

static void show_completions(char **matches, int count G_GNUC_UNUSED, int width G_GNUC_UNUSED)
{
    replace(&prompt.message, g_strjoinv("  ", matches + 1));
}

static void set_up_readline(void)
{
    static char word_breaks[] = " ";
    rl_readline_name = "rowscope";
    rl_catch_signals = rl_catch_sigwinch = rl_change_environment = 0;
    rl_prep_term_function = leave_terminal_alone;
    rl_deprep_term_function = do_nothing;
    rl_redisplay_function = do_nothing;
    rl_outstream = fopen("/dev/null", "w");
    rl_getc_function = next_byte;
    rl_input_available_hook = has_byte;
    rl_attempted_completion_function = complete;
    rl_completer_word_break_characters = word_breaks;
    rl_completion_display_matches_hook = show_completions;
    rl_initialize();
    rl_variable_bind("show-all-if-ambiguous", "on");
    rl_variable_bind("bell-style", "none");
    rl_variable_bind("convert-meta", "off");
    rl_variable_bind("output-meta", "on");
    rl_bind_keyseq("\\e[3~", rl_delete);
    rl_bind_keyseq("\\e[1;5C", rl_forward_word);
    rl_bind_keyseq("\\e[1;5D", rl_backward_word);
    stifle_history(HISTORY_LINES);
}

GStrv prompt_history(const char *name)
{
    g_autofree char *path = file_in_state(name);
    g_autofree char *text = NULL;
    return g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", -1);
}

/* A line that may hold a password, or a number that is to be masked, is not saved. */
static gboolean may_hold_secret(const char *line)
{
    return strstr(line, "--header") || strstr(line, "--mask") ||
           g_regex_match_simple("\\S@", line, G_REGEX_RAW, 0);
}

/* Reads the file again first, since another rowscope may have added to it. */
static void remember(const char *line)
{
    rl_clear_history();
    read_history(prompt.history_path);
    for (int i = history_length; i-- > 0;)
        if (g_str_equal(history_list()[i]->line, line))
            free_history_entry(remove_history(i));
    add_history(line);
    /* Keys are personal data. Readline creates the file with mode 0600. */
    file_make_folder_for(prompt.history_path);
    int problem = write_history(prompt.history_path);
    if (problem)
        replace(&prompt.message, g_strdup_printf("The history was not saved in %s: %s",
                                                 prompt.history_path, g_strerror(problem)));
}

/* `line` is NULL after Ctrl-D on an empty line. */
static void finish_line(char *line)
{
    prompt.state = line ? PROMPT_ACCEPTED : PROMPT_LEFT;
    replace(&prompt.closed_text, g_strstrip(g_strdup(line ? line : "")));
    free(line);
    rl_callback_handler_remove();
}

static void abandon_line(void)
{
    prompt.state = PROMPT_LEFT;
    replace(&prompt.closed_text, g_strdup(rl_line_buffer));
    rl_callback_sigcleanup();
    rl_free_line_state();
    rl_callback_handler_remove();
}

void prompt_open(const PromptOptions *options)
{
    if (!prompt.pending)
        set_up_readline();
    prompt.pending = "";
    prompt.state = PROMPT_EDITING;
    g_strfreev(prompt.first_words);
    g_strfreev(prompt.other_words);
    g_strfreev(prompt.help_words);
    prompt.first_words = g_strdupv(options->first_words);
    prompt.other_words = g_strdupv(options->other_words);
    prompt.help_words = g_strdupv(options->help_words);
    gboolean has_history = options->history && !draw_is_masked();
    replace(&prompt.history_path, has_history ? file_in_state(options->history) : NULL);
    rl_clear_history();
    if (prompt.history_path)
        read_history(prompt.history_path);
    rl_callback_handler_install(options->label, finish_line);
    rl_insert_text(options->text);
}

PromptState prompt_take_input(const Input *input)
{
    if (input->code == INPUT_ESCAPE) {
        abandon_line();
    } else if (input->code == INPUT_PASTE && !prompt_is_busy()) {
        rl_insert_text(input->text->str);
    } else {
        for (prompt.pending = input->text->str; has_byte() && prompt.state == PROMPT_EDITING;)
            rl_callback_read_char();
        prompt.pending = "";
    }
    if (prompt.state == PROMPT_ACCEPTED && prompt.history_path && *prompt.closed_text &&
        !may_hold_secret(prompt.closed_text))
        remember(prompt.closed_text);
    return prompt.state;
}

const char *prompt_text(void)
{
    return prompt.state == PROMPT_EDITING ? rl_line_buffer : prompt.closed_text;
}

char *prompt_take_message(void)
{
    return g_steal_pointer(&prompt.message);
}

gboolean prompt_is_busy(void)
{
    return RL_ISSTATE(RL_STATE_ISEARCH | RL_STATE_NSEARCH | RL_STATE_MULTIKEY |
                      RL_STATE_NUMERICARG | RL_STATE_CHARSEARCH) != 0;
}

void prompt_draw(Rect line)
{
    Pen pen = pen_at(line, 0);
    draw_typed(&pen, STYLE_KEY, rl_display_prompt);
    /* A long line loses its start, so that the cursor stays in view. */
    g_autofree char *before = g_strndup(rl_line_buffer, (gsize)rl_point);
    const char *start = before + MAX(rl_point - 4 * line.width, 0);
    while (*start && (draw_width(start) > pen.end - pen.x - 2 || ((guint8)*start & 0xC0) == 0x80))
        start++;
    prompt.cursor_y = pen.y;
    prompt.cursor_x = pen.x + draw_width(start);
    draw_typed(&pen, STYLE_STRONG, rl_line_buffer + (start - before));
}

void prompt_place_cursor(void)
{
    move(prompt.cursor_y, prompt.cursor_x);
}
