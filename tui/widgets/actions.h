/* Everything that a key can do. The key bindings and the manual come from this table. */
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
    ACTION_NEXT,
    ACTION_PREVIOUS,
    ACTION_SORT,
    ACTION_REVERSE,
    ACTION_COPY,
    ACTION_COPY_KEY,
    ACTION_RELOAD,
    ACTION_VALUE_VIEW,
    ACTION_ANATOMY,
    ACTION_QUALIFIER,
    ACTION_FOLLOW,
    ACTION_WHY,
    ACTION_DETECT,
    ACTION_KEEP,
    ACTION_CHECK,
    ACTION_BUCKETS,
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
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_GO_TO,
    ACTION_SAVE,
    ACTION_COMMAND,
    ACTION_HELP,
    ACTION_QUIT,
    ACTION_INTERRUPT,
    ACTION_SUSPEND,
    ACTION_REPAINT,
    /* In a prompt these keys go to Readline. They are here for the help and the footer. */
    ACTION_ACCEPT,
    ACTION_LEAVE,
    ACTION_HISTORY,
    ACTION_SEARCH,
    ACTION_COMPLETE,
    ACTION_COUNT
} Action;

typedef struct {
    const char *characters;  /* each of these triggers it */
    int key;                 /* a curses key that also does, or 0 */
    const char *label;       /* its keys, as the help names them */
    const char *short_label; /* as the footer names them */
    const char *help;
} ActionInfo;

extern const ActionInfo ACTIONS[ACTION_COUNT];
/* The actions of every view. The list ends with ACTION_NONE. */
extern const Action ACTIONS_EVERYWHERE[];

/* What an Input's code does outside a prompt. */
Action action_for(int code);
/* How many lines it moves down, or below 0 up, where `height` lines are shown. 0 if it does not
 * move. */
gint64 action_lines(Action action, int height);
/* Whether it writes a file or starts work on the cluster. */
gboolean action_is_costly(Action action);
