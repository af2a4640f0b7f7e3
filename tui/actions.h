/* Everything that a key can do. The bindings, the help and the hint line come from one table. */
#pragma once

#include <glib.h>

typedef enum {
    ACTION_NONE,
    ACTION_TYPE,
    ACTION_EDIT,
    ACTION_EARLIER,
    ACTION_LATER,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_OPEN,
    ACTION_BACK,
    ACTION_NEXT_VIEW,
    ACTION_PREVIOUS_VIEW,
    ACTION_FILTER,
    ACTION_SORT,
    ACTION_REVERSE,
    ACTION_COPY,
    ACTION_COPY_KEY,
    ACTION_RELOAD,
    ACTION_VALUE_VIEW,
    ACTION_QUALIFIER,
    ACTION_WHY,
    ACTION_DETECT,
    ACTION_BUCKETS,
    ACTION_NEXT_DESIGN,
    ACTION_ADD_LINE,
    ACTION_LESSON,
    ACTION_HINT,
    ACTION_PROBE,
    ACTION_MEASURE,
    ACTION_GROUP,
    ACTION_ALL_TABLES,
    ACTION_PAUSE,
    ACTION_INTERVAL,
    ACTION_MARK,
    ACTION_SAVE,
    ACTION_COMMAND,
    ACTION_HELP,
    ACTION_QUIT,
    ACTION_INTERRUPT,
    ACTION_SUSPEND,
    ACTION_REPAINT,
    /* In a prompt these keys go to Readline. They are here for the help and the hints. */
    ACTION_ACCEPT,
    ACTION_LEAVE,
    ACTION_HISTORY,
    ACTION_SEARCH,
    ACTION_COMPLETE,
    /* And these are what Enter and the brackets do in a lesson. */
    ACTION_GO_ON,
    ACTION_TURN,
    ACTION_COUNT
} Action;

typedef struct {
    const char *characters; /* that trigger it */
    int key;                /* a key of curses that does too, or 0 */
    const char *label;      /* its keys, for people */
    const char *help;
    const char *hint; /* its keys and a word or two, or NULL */
} ActionInfo;

extern const ActionInfo ACTIONS[ACTION_COUNT];

/* What an Input's code does outside a prompt. */
Action action_for(int code);
