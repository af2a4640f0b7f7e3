/* The interface's state, and what a view may ask it to do. */
#pragma once

#include "tui/state/view.h"
#include "tui/state/workspace.h"

/* From left to right. tui/app/loop.c has a row for each. */
typedef enum {
    TAB_EXPLORE,
    TAB_LOAD,
    TAB_HEAT,
    TAB_DESIGN,
    TAB_LEARN,
    TAB_TABLES,
    TAB_COUNT
} Tab;

typedef struct {
    const char *name;
    View *(*open)(App *app);
} TabInfo;

typedef enum {
    PROMPT_FOR_NOTHING,
    PROMPT_FOR_QUERY,
    PROMPT_FOR_FILTER,
    PROMPT_FOR_COMMAND,
    PROMPT_FOR_VIEW /* the current view's `answer` gets the line */
} PromptPurpose;

struct App {
    const TabInfo *tab_info; /* one for each Tab */
    Workspace *workspace;    /* `home`, or the lesson's during a lesson */
    Workspace *home;
    char *exercise;             /* what the current lesson asks the user to do, or NULL */
    View *tabs[TAB_COUNT];      /* each is made when it is first shown */
    View *home_tabs[TAB_COUNT]; /* the views of `home`, during a lesson */
    Tab tab;
    GPtrArray *stack; /* of View, opened over the tab; Esc closes the last */
    PromptPurpose prompt;
    char letters[16];    /* the last keys, if they were letters in quick succession */
    gint64 letters_time; /* of the last of them, on the monotonic clock */
    char *message;       /* shown until the next key */
    Style message_style;
    gboolean shows_keyvalue; /* an opened row also shows its cell as a KeyValue */
    int exit_code;           /* -1 until it is time to quit */
    GError *exit_error;      /* to print after quitting; may be NULL */
};

/* The app borrows the tabs and the workspace. */
void app_init(App *app, const TabInfo *tabs, Workspace *workspace);
void app_clear(App *app);

View *app_view(const App *app);
/* Going to a tab, opening a table and quitting close the open views, and so end their commands.
 * FALSE, with a message on the screen, while one of those commands is writing. */
gboolean app_may_close_views(App *app);
void app_show_tab(App *app, Tab tab);
/* In any letter case; TAB_COUNT if there is none. */
Tab app_tab_named(const App *app, const char *name);
/* The app takes the view. */
void app_push(App *app, View *view);
/* Closes the last view that was pushed. */
void app_pop(App *app);
void app_open_table(App *app, const char *table);
/* Makes every view but Learn show a table of this source. A NULL table is the source's usual one.
 * A NULL source goes back to the home workspace. */
void app_visit(App *app, Source *source, const char *table);

/* Saves the scheme's text, and opens the table with it. With no name, it is the open one. */
void app_use_scheme(App *app, const char *named, const char *text);

/* What the header says that the user may do and see, such as "read-only". */
const char *app_access_word(const App *app);
/* Opens a prompt for the current view. `text`, which may be NULL, is the line to start with. */
void app_ask(App *app, const char *label, const char *text);
void app_say(App *app, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void app_copy(App *app, const char *text);

/* Collects the results of background tasks. TRUE while the current view waits for one. */
gboolean app_update(App *app);
