#include "tui/widgets/actions.h"

#include <string.h>

#include "tui/widgets/input.h"

const ActionInfo ACTIONS[ACTION_COUNT] = {
    [ACTION_TYPE] = {"0123456789+(", INPUT_PASTE, "0-9 + (", "0-9",
                     "start a new query; you can also paste one, or type a word"},
    [ACTION_EDIT] = {"e", KEY_BACKSPACE, "e Backspace", "e", "edit the query"},
    [ACTION_EARLIER] = {"[", 0, "[", "[/]", "go to the previous day, month or year"},
    [ACTION_LATER] = {"]", 0, "]", "]", "go to the next day, month or year"},
    [ACTION_UP] = {"k", KEY_UP, "Up k", "k", "move up"},
    [ACTION_DOWN] = {"j", KEY_DOWN, "Down j", "j/k", "move down"},
    [ACTION_PAGE_UP] = {"", KEY_PPAGE, "PgUp", "PgUp", "move up a page"},
    [ACTION_PAGE_DOWN] = {"", KEY_NPAGE, "PgDn", "PgDn", "move down a page"},
    [ACTION_FIRST] = {"", KEY_HOME, "Home", "Home", "go to the first line"},
    [ACTION_LAST] = {"G", KEY_END, "End G", "G", "go to the last line"},
    [ACTION_LEFT] = {"h", KEY_LEFT, "Left h", "h/l", "go to the previous pane"},
    [ACTION_RIGHT] = {"l", KEY_RIGHT, "Right l", "l", "go to the next pane"},
    [ACTION_OPEN] = {"\r", 0, "Enter", "Enter",
                     "open the selected table, region, month, row or cell"},
    [ACTION_BACK] = {"\033", 0, "Esc", "Esc",
                     "cancel what is running, clear the filter, or go back"},
    [ACTION_NEXT_VIEW] = {"\t", 0, "Tab", "Tab", "go to the next view"},
    [ACTION_PREVIOUS_VIEW] = {"", KEY_BTAB, "Shift-Tab", "Shift-Tab", "go to the previous view"},
    [ACTION_FILTER] = {"/", 0, "/", "/",
                       "filter the list: type a text, or a test such as writes>1000"},
    [ACTION_NEXT] = {"n", 0, "n", "n", "go to the next match; in Design, to the next scheme"},
    [ACTION_PREVIOUS] = {"N", 0, "N", "N", "go to the previous match"},
    [ACTION_SORT] = {"s", 0, "s", "s", "sort by the next column"},
    [ACTION_REVERSE] = {"S", 0, "S", "S", "reverse the order"},
    [ACTION_COPY] = {"y", 0, "y", "y", "copy the shell command; if there is none, copy the line"},
    [ACTION_COPY_KEY] = {"Y", 0, "Y", "Y", "copy the key of the selected line"},
    [ACTION_RELOAD] = {"r", KEY_F(5), "r F5", "r", "read again, and connect again if necessary"},
    [ACTION_VALUE_VIEW] = {"v", 0, "v", "v",
                           "show the selected column as another type, such as long or hex"},
    [ACTION_ANATOMY] = {"A", 0, "A", "A", "show or hide the cell's KeyValue, byte by byte"},
    [ACTION_QUALIFIER] = {"c", 0, "c", "c",
                          "read only cells whose qualifier begins with some text"},
    [ACTION_FOLLOW] = {"F", 0, "F", "F",
                       "show new rows as they are written; press it again to stop"},
    [ACTION_WHY] = {"W", 0, "W", "W", "find out why this query has no rows"},
    [ACTION_DETECT] = {"D", 0, "D", "D", "work out the table's scheme from its keys"},
    [ACTION_KEEP] = {"K", 0, "K", "K",
                     "keep the guessed scheme and the column types for this table"},
    [ACTION_CHECK] = {"C", 0, "C", "C", "in Tables: check a sample of the selected table's rows"},
    [ACTION_BUCKETS] = {"b", 0, "b", "b", "in Design: set the number of buckets"},
    [ACTION_ADD_LINE] = {"o", 0, "o", "o", "in Design: add a line to the scheme"},
    [ACTION_LESSON] = {"L", 0, "L", "L",
                       "open the lessons, or switch between a lesson and its view"},
    [ACTION_HINT] = {"H", 0, "H", "H", "in a lesson: show a hint, and then the answer"},
    [ACTION_PROBE] = {"p", 0, "p", "p",
                      "probe the region for its busiest keys; in Design, propose a key"},
    [ACTION_MEASURE] = {"x", 0, "x", "x", "switch between writes and reads"},
    [ACTION_GROUP] = {"g", 0, "g", "g",
                      "in Load: group by server, salt or table; in other views: as Home"},
    [ACTION_ALL_TABLES] = {"a", 0, "a", "a", "watch all tables, or only the open one"},
    [ACTION_PAUSE] = {" ", 0, "Space", "Space", "in Load and Heat: pause; in other views: as PgDn"},
    [ACTION_INTERVAL] = {"d", 0, "d", "d", "change the time between samples"},
    [ACTION_MARK] = {"m", 0, "m", "m",
                     "compare later rates with these (a baseline), or stop comparing"},
    [ACTION_ZOOM_IN] = {"z=", 0, "z =", "z/Z", "in a recording: zoom in, down to seconds"},
    [ACTION_ZOOM_OUT] = {"Z-", 0, "Z -", "Z", "in a recording: zoom out, up to days"},
    [ACTION_GO_TO] = {"t", 0, "t", "t", "in a recording: go to a time that you type"},
    [ACTION_SAVE] = {"w", 0, "w", "w", "save a snapshot of the load; in Design, save the scheme"},
    [ACTION_COMMAND] = {":", 0, ":", ":", "run any command on this table; `:help` lists them"},
    [ACTION_HELP] = {"?", KEY_F(1), "? F1", "?", "list the keys of the current view"},
    [ACTION_QUIT] = {"q", 0, "q", "q", "quit"},
    [ACTION_INTERRUPT] = {"\003", 0, "Ctrl-C", "^C", "quit, even from a prompt"},
    [ACTION_SUSPEND] = {"\032", 0, "Ctrl-Z", "^Z", "suspend"},
    [ACTION_REPAINT] = {"\014", 0, "Ctrl-L", "^L", "draw the screen again"},
    [ACTION_ACCEPT] = {"", 0, "Enter", "Enter", "in a prompt: run the line"},
    [ACTION_LEAVE] = {"", 0, "Esc", "Esc", "in a prompt: close the prompt"},
    [ACTION_HISTORY] = {"", 0, "Up Down", "Up", "in a prompt: show earlier lines"},
    [ACTION_SEARCH] = {"", 0, "Ctrl-R", "^R", "in a prompt: search earlier lines"},
    [ACTION_COMPLETE] = {"", 0, "Tab", "Tab",
                         "in a prompt: complete a field, value, command or option"},
};

const Action ACTIONS_EVERYWHERE[] = {
    ACTION_COMMAND, ACTION_TYPE,     ACTION_EDIT,   ACTION_NEXT_VIEW, ACTION_PREVIOUS_VIEW,
    ACTION_BACK,    ACTION_LESSON,   ACTION_HELP,   ACTION_QUIT,      ACTION_INTERRUPT,
    ACTION_SUSPEND, ACTION_REPAINT,  ACTION_ACCEPT, ACTION_LEAVE,     ACTION_HISTORY,
    ACTION_SEARCH,  ACTION_COMPLETE, ACTION_NONE};

Action action_for(int code)
{
    for (Action action = ACTION_NONE + 1; code && action < ACTION_COUNT; action++)
        if (code == ACTIONS[action].key ||
            (code < 0x80 && strchr(ACTIONS[action].characters, code)))
            return action;
    return ACTION_NONE;
}

gint64 action_lines(Action action, int height)
{
    gint64 page = MAX(height - 1, 1);
    const gint64 lines[ACTION_COUNT] = {
        [ACTION_UP] = -1,          [ACTION_DOWN] = 1,           [ACTION_PAGE_UP] = -page,
        [ACTION_PAGE_DOWN] = page, [ACTION_FIRST] = G_MININT32, [ACTION_LAST] = G_MAXINT32,
    };
    return lines[action];
}

gboolean action_is_costly(Action action)
{
    return action == ACTION_SAVE || action == ACTION_KEEP || action == ACTION_DETECT ||
           action == ACTION_WHY || action == ACTION_PROBE || action == ACTION_FOLLOW;
}
