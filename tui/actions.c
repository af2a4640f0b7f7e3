#include "tui/actions.h"

#include <string.h>

#include "tui/input.h"

const ActionInfo ACTIONS[ACTION_COUNT] = {
    [ACTION_TYPE] = {"0123456789+(", INPUT_PASTE, "0-9 + (", "start a new query; so does a paste",
                     "0-9 look up"},
    [ACTION_EDIT] = {"e", 0, "e", "edit the query, or type one that begins with a letter",
                     "e edit"},
    [ACTION_EARLIER] = {"[", 0, "[", "the month before, or the day or year if that was asked",
                        "[/] month"},
    [ACTION_LATER] = {"]", 0, "]", "the month after", NULL},
    [ACTION_UP] = {"k", KEY_UP, "Up k", "move up", NULL},
    [ACTION_DOWN] = {"j", KEY_DOWN, "Down j", "move down", "j/k scroll"},
    [ACTION_PAGE_UP] = {"", KEY_PPAGE, "PgUp", "move up a page", NULL},
    [ACTION_PAGE_DOWN] = {"", KEY_NPAGE, "PgDn", "move down a page", NULL},
    [ACTION_FIRST] = {"", KEY_HOME, "Home", "go to the first line", NULL},
    [ACTION_LAST] = {"G", KEY_END, "End G", "go to the last line, reading on to reach it", NULL},
    [ACTION_LEFT] = {"h", KEY_LEFT, "Left h", "go to the previous pane; in Heat, back in time",
                     "h/l pane"},
    [ACTION_RIGHT] = {"l", KEY_RIGHT, "Right l", "go to the next pane; in Heat, on in time", NULL},
    [ACTION_OPEN] = {"\r", 0, "Enter", "open a table, a region's rows, a month or a row's cells",
                     "Enter open"},
    [ACTION_BACK] = {"\033", 0, "Esc", "cancel what is running, clear the filter, or go back",
                     "Esc back"},
    [ACTION_NEXT_VIEW] = {"\t", 0, "Tab", "go to the next view", "Tab view"},
    [ACTION_PREVIOUS_VIEW] = {"", KEY_BTAB, "Shift-Tab", "go to the previous view", NULL},
    [ACTION_FILTER] = {"/", 0, "/", "show only the lines with some text, or with writes>1000",
                       "/ filter"},
    [ACTION_SORT] = {"s", 0, "s", "sort by the next column", "s sort"},
    [ACTION_REVERSE] = {"S", 0, "S", "reverse the order", NULL},
    [ACTION_COPY] = {"y", 0, "y", "copy the shell command, or else the selected line", "y copy"},
    [ACTION_COPY_KEY] = {"Y", 0, "Y", "copy the selected line's key", NULL},
    [ACTION_RELOAD] = {"r", KEY_F(5), "r F5", "read again, connecting again if need be",
                       "r reload"},
    [ACTION_VALUE_VIEW] = {"v", 0, "v", "show a row's values as text, hex or numbers",
                           "v text/hex/number"},
    [ACTION_QUALIFIER] = {"c", 0, "c", "read only the cells whose qualifier begins with some text",
                          "c qualifier"},
    [ACTION_WHY] = {"W", 0, "W", "look for why this query finds nothing", "W why"},
    [ACTION_DETECT] = {"D", 0, "D", "work out the table's scheme from its keys", "D detect"},
    [ACTION_BUCKETS] = {"b", 0, "b", "in Design: set the number of buckets, which [ and ] step",
                        "b buckets"},
    [ACTION_NEXT_DESIGN] = {"n", 0, "n", "in Design: start from the next built-in scheme",
                            "n next design"},
    [ACTION_ADD_LINE] = {"o", 0, "o", "in Design: add a line to the scheme; Enter edits one",
                         "o add line"},
    [ACTION_LESSON] = {"L", 0, "L", "go to the lessons, and between a lesson and its live view",
                       "L live view"},
    [ACTION_HINT] = {"H", 0, "H", "in a lesson: show a hint, and then the answer", "H hint"},
    [ACTION_PROBE] = {"p", 0, "p", "probe the region: whose keys are read or written?", "p probe"},
    [ACTION_MEASURE] = {"x", 0, "x", "switch between writes and reads", "x reads/writes"},
    [ACTION_GROUP] = {"g", 0, "g", "in Load: group by server, salt or table; elsewhere, as Home",
                      "g group"},
    [ACTION_ALL_TABLES] = {"a", 0, "a", "watch all tables, or only the open one", "a all tables"},
    [ACTION_PAUSE] = {" ", 0, "Space", "in Load and Heat: pause; elsewhere, as PgDn",
                      "Space pause"},
    [ACTION_INTERVAL] = {"d", 0, "d", "change the delay between samples", "d delay"},
    [ACTION_MARK] = {"m", 0, "m", "mark these rates as a baseline, or forget it", "m mark"},
    [ACTION_SAVE] = {"w", 0, "w", "save a snapshot of the load; in Design, the scheme", "w save"},
    [ACTION_COMMAND] = {":", 0, ":", "run any command, on this table and by default this query",
                        ": command"},
    [ACTION_HELP] = {"?", KEY_F(1), "? F1", "show this help", "? help"},
    [ACTION_QUIT] = {"q", 0, "q", "quit", "q quit"},
    [ACTION_INTERRUPT] = {"\003", 0, "Ctrl-C", "quit, even from a prompt", "^C quit"},
    [ACTION_SUSPEND] = {"\032", 0, "Ctrl-Z", "suspend", NULL},
    [ACTION_REPAINT] = {"\014", 0, "Ctrl-L", "repaint the screen", NULL},
    [ACTION_ACCEPT] = {"", 0, "Enter", "in a prompt: run the line", "Enter run"},
    [ACTION_LEAVE] = {"", 0, "Esc", "in a prompt: leave it", "Esc leave"},
    [ACTION_HISTORY] = {"", 0, "Up Down", "in a prompt: earlier lines", "Up history"},
    [ACTION_SEARCH] = {"", 0, "Ctrl-R", "in a prompt: search earlier lines", "^R search"},
    [ACTION_COMPLETE] = {"", 0, "Tab", "in a prompt: complete a field, phone, command or option",
                         "Tab complete"},
    [ACTION_GO_ON] = {"", 0, "Enter", "in a lesson: answer, or turn the page", "Enter go on"},
    [ACTION_TURN] = {"", 0, "[", "in a lesson: read the page before", "[ page back"},
};

Action action_for(int code)
{
    for (Action action = ACTION_NONE + 1; code && action < ACTION_COUNT; action++)
        if (code == ACTIONS[action].key ||
            (code < 0x80 && strchr(ACTIONS[action].characters, code)))
            return action;
    return ACTION_NONE;
}
