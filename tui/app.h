/* The interface's state, and what its views may ask of it. */
#pragma once

#include "tui/views/view.h"
#include "tui/workspace.h"

/* The tabs from left to right, each with its name and the function that makes its view. */
/* clang-format off */
#define EACH_TAB(X) \
    X(TAB_EXPLORE, "Explore", explore_new) \
    X(TAB_LOAD, "Load", load_view_new) \
    X(TAB_HEAT, "Heat", heat_view_new) \
    X(TAB_DESIGN, "Design", design_view_new) \
    X(TAB_LEARN, "Learn", learn_view_new) \
    X(TAB_TABLES, "Tables", tables_view_new)
/* clang-format on */

#define TAB_CONSTANT(tab, name, open) tab,
typedef enum {
    EACH_TAB(TAB_CONSTANT) TAB_COUNT
} Tab;

#define TAB_PROTOTYPE(tab, name, open) View *open(App *app);
EACH_TAB(TAB_PROTOTYPE)

typedef struct {
    const char *name;
    View *(*open)(App *app);
} TabInfo;

extern const TabInfo TABS[TAB_COUNT];

typedef enum {
    PROMPT_FOR_NOTHING,
    PROMPT_FOR_QUERY,
    PROMPT_FOR_FILTER,
    PROMPT_FOR_COMMAND,
    PROMPT_FOR_VIEW /* whose `answer` gets the line */
} PromptPurpose;

struct App {
    Workspace *workspace; /* `home`, or one of its own during a lesson */
    Workspace *home;
    char *task;                 /* of the lesson in hand, or NULL */
    View *tabs[TAB_COUNT];      /* each is made when it is first shown */
    View *home_tabs[TAB_COUNT]; /* put aside during a lesson */
    Tab tab;
    GPtrArray *stack; /* of View, opened over the tab; Esc closes the last */
    PromptPurpose prompt;
    char *message; /* shown until the next key */
    Style message_style;
    gboolean
        seeking_load; /* no table was named, and Load is open in the hope that it has figures */
    int exit_code;    /* -1 until it is time to quit */
};

/* The app borrows the workspace. */
void app_init(App *app, Workspace *workspace);
void app_clear(App *app);

View *app_view(const App *app);
void app_show_tab(App *app, Tab tab);
/* In any letter case; TAB_COUNT if there is none. */
Tab app_tab_named(const char *name);
/* The app takes the view. */
void app_push(App *app, View *view);
void app_open_table(App *app, const char *table);
/* Turns every view but Learn to a table of this source, or with NULL back to the home workspace. A
 * NULL table is the source's usual one. */
void app_visit(App *app, Source *source, const char *table);

/* Saves the text in the state folder under the table's name, and opens the table with it. */
void app_use_scheme(App *app, const char *text);
void app_say(App *app, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void app_copy(App *app, const char *text);

/* Takes in what the threads have done. TRUE while any is still at work. */
gboolean app_update(App *app);
