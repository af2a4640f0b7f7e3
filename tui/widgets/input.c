#include "tui/widgets/input.h"

#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    SEQUENCE_MS = 30, /* how long the rest of a key may take to follow its first byte */
    PASTE_MS = 1000,
    MAX_PASTE = 4096,
    MAX_TYPED_AHEAD = 1024, /* more than this is a paste that the terminal did not mark */
};

/* What terminals send besides what terminfo says. Readline is given a key's first sequence. */
static const struct {
    int code;
    const char *sequence;
} SEQUENCES[] = {
    {KEY_UP, "\033[A"},
    {KEY_DOWN, "\033[B"},
    {KEY_RIGHT, "\033[C"},
    {KEY_LEFT, "\033[D"},
    {KEY_HOME, "\033[H"},
    {KEY_END, "\033[F"},
    {KEY_HOME, "\033[1~"},
    {KEY_END, "\033[4~"},
    {KEY_DC, "\033[3~"},
    {KEY_BACKSPACE, "\177"},
    {INPUT_WORD_RIGHT, "\033[1;5C"},
    {INPUT_WORD_LEFT, "\033[1;5D"},
    {INPUT_PASTE, "\033[200~"},
    {INPUT_PASTE_END, "\033[201~"},
};

void input_start(gboolean mouse)
{
    keypad(stdscr, TRUE);
    set_escdelay(SEQUENCE_MS);
    for (gsize i = 0; i < G_N_ELEMENTS(SEQUENCES); i++) {
        define_key(SEQUENCES[i].sequence, 0);
        define_key(SEQUENCES[i].sequence, SEQUENCES[i].code);
    }
    if (mouse) {
        mouseinterval(0);
        mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    }
}

static int next_code(int wait_ms)
{
    timeout(wait_ms);
    return getch();
}

/* Reads until the terminal is quiet, but not past Ctrl-C. Curses would read one byte at a time. */
static void drop_paste(Input *input)
{
    char bytes[4096];
    ssize_t count = 0;
    input->code = INPUT_TOO_LONG;
    while (input->code == INPUT_TOO_LONG &&
           poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, INPUT_WORD_MS) > 0 &&
           (count = read(STDIN_FILENO, bytes, sizeof bytes)) > 0)
        if (memchr(bytes, CONTROL('C'), (gsize)count))
            input->code = CONTROL('C');
}

static gboolean is_unmarked_paste(int code)
{
    int waiting = 0;
    return code <= 0xFF && code != CONTROL('C') && ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 &&
           waiting > MAX_TYPED_AHEAD;
}

/* A pasted line break must not run the line, so every control character becomes a space. */
static void read_paste(Input *input)
{
    for (int code; (code = next_code(PASTE_MS)) != ERR && code != INPUT_PASTE_END;) {
        if (input->text->len == MAX_PASTE) {
            drop_paste(input);
            return;
        }
        g_string_append_c(input->text, code < ' ' || code > 0xFF ? ' ' : (char)code);
    }
    g_string_set_size(input->text, strlen(g_strchomp(input->text->str)));
}

/* Escape alone, Alt with a key, or a sequence that nothing here knows, which is dropped. */
static void read_after_escape(Input *input)
{
    int code = next_code(0);
    if (code == '[' || code == 'O') {
        do
            code = next_code(SEQUENCE_MS);
        while (code >= ' ' && code < '@');
        input->code = INPUT_OTHER;
    } else if (code == KEY_BACKSPACE || (code < 0x80 && g_ascii_isalpha(code))) {
        g_string_printf(input->text, "\033%c", code == KEY_BACKSPACE ? 0x7F : code);
        input->code = INPUT_OTHER;
    } else if (code != ERR) {
        ungetch(code);
    }
}

static void read_character(Input *input)
{
    g_string_append_c(input->text, (char)input->code);
    for (int code;
         g_utf8_get_char_validated(input->text->str, (gssize)input->text->len) == (gunichar)-2 &&
         (code = next_code(SEQUENCE_MS)) != ERR;)
        g_string_append_c(input->text, (char)code);
    if (input->code >= 0x80)
        input->code = INPUT_OTHER;
}

static void read_mouse(Input *input)
{
    MEVENT event;
    if (getmouse(&event) != OK)
        return;
    if (event.bstate & BUTTON1_PRESSED)
        *input = (Input){INPUT_CLICK, input->text, event.y, event.x};
    else if (event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
        input->code = event.bstate & BUTTON4_PRESSED ? INPUT_WHEEL_UP : INPUT_WHEEL_DOWN;
}

static const char *sequence_of(int code)
{
    for (gsize i = 0; i < G_N_ELEMENTS(SEQUENCES); i++)
        if (SEQUENCES[i].code == code && code != INPUT_PASTE_END)
            return SEQUENCES[i].sequence;
    return "";
}

gboolean input_read(Input *input)
{
    int code = next_code(0);
    if (code == ERR)
        return FALSE;
    input->code = code == '\n' || code == KEY_ENTER ? '\r' : code;
    g_string_truncate(input->text, 0);
    if (code == INPUT_PASTE)
        read_paste(input);
    else if (is_unmarked_paste(code))
        drop_paste(input);
    else if (code == INPUT_ESCAPE)
        read_after_escape(input);
    else if (code == KEY_MOUSE)
        read_mouse(input);
    else if (input->code > 0xFF)
        g_string_append(input->text, sequence_of(code));
    else if (code != 0)
        read_character(input);
    return TRUE;
}

gboolean input_word_goes_on(void)
{
    int code = next_code(INPUT_WORD_MS);
    if (code != ERR)
        ungetch(code);
    return code != ERR && code < 0x80 && g_ascii_isalnum(code);
}
