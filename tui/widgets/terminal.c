#include "tui/widgets/terminal.h"

#include <curses.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/error.h"
#include "tui/widgets/draw.h"
#include "tui/widgets/input.h"

#define PASTE_ON "\033[?2004h"
#define PASTE_OFF "\033[?2004l"
#define MOUSE_OFF "\033[?1006;1000l"

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGQUIT};

/* A signal handler has nowhere else to find these. They are set once, before it is installed. */
static struct termios original_modes;
static char reset_sequence[256];
static SCREEN *screen;

static void send_sequence(const char *sequence)
{
    (void)fputs(sequence, stdout);
    (void)fflush(stdout);
}

static void restore_and_die(int number)
{
    if (write(STDOUT_FILENO, reset_sequence, strlen(reset_sequence)) >= 0)
        tcsetattr(STDIN_FILENO, TCSANOW, &original_modes);
    (void)raise(number);
}

static void prepare_for_crash(void)
{
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    g_strlcpy(reset_sequence, PASTE_OFF MOUSE_OFF, sizeof reset_sequence);
    for (gsize i = 0; i < G_N_ELEMENTS(capabilities); i++) {
        const char *sequence = tigetstr(capabilities[i]);
        g_strlcat(reset_sequence, sequence ? sequence : "", sizeof reset_sequence);
    }
    struct sigaction action = {.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND};
    for (gsize i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &action, NULL);
}

gboolean terminal_start(gboolean mouse, GError **error)
{
    tcgetattr(STDIN_FILENO, &original_modes);
    screen = newterm(NULL, stdout, stdin);
    if (!screen || !tigetstr("cup")) {
        const char *name = g_getenv("TERM");
        if (screen)
            endwin();
        return user_fail(error, "cannot draw on the terminal type '%s'; try TERM=xterm",
                         name ? name : "");
    }
    prepare_for_crash();
    raw();
    noecho();
    nonl();
    draw_start();
    input_start(mouse);
    send_sequence(PASTE_ON);
    return TRUE;
}

void terminal_stop(void)
{
    send_sequence(PASTE_OFF);
    endwin();
    delscreen(screen);
}

void terminal_suspend(void)
{
    send_sequence(PASTE_OFF);
    endwin();
    /* Curses has a handler of its own, which would take the screen back too early. */
    struct sigaction stop = {.sa_handler = SIG_DFL};
    struct sigaction before;
    sigaction(SIGTSTP, &stop, &before);
    kill(0, SIGTSTP);
    sigaction(SIGTSTP, &before, NULL);
    refresh();
    send_sequence(PASTE_ON);
    terminal_resize();
}

void terminal_resize(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, TRUE);
}

void terminal_copy(const char *text)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    g_autofree char *sequence = g_strconcat("\033]52;c;", encoded, "\a", NULL);
    send_sequence(sequence);
}
