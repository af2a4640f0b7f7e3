/* A view fills the screen between the tabs and the footer. To show a command's rows needs no new
 * view, since results_new runs any request. To add one:
 *
 * 1. In a new folder of tui/views/, write a function that takes the App and returns a View with
 *    its `ops`, `app`, `keys` and `title`.
 * 2. For a tab, add it to Tab in app.h and to TABS in tui/app/loop.c, and run `./dev capture`.
 *    Any other view is opened with app_push.
 * 3. A new key needs an Action and its row in tui/widgets/actions.c, a ViewKey, and a line in
 *    docs/interface.md. */
#pragma once

#include "cluster/load/sizes.h"
#include "jobs/core/options/request.h"
#include "tui/widgets/list/list.h"

typedef struct App App;
typedef struct View View;

/* A key that a view takes. A list of these ends with ACTION_NONE. */
typedef struct {
    Action action;
    const char *word; /* for the footer; NULL if only the help lists the key */
    const char *help; /* NULL if the action's own help is right for this view */
} ViewKey;

/* The keys that move the cursor of a list, and those that filter and sort it. */
/* clang-format off */
#define MOVING_KEYS \
    {.action = ACTION_UP}, {.action = ACTION_DOWN}, {.action = ACTION_PAGE_UP}, \
    {.action = ACTION_PAGE_DOWN}, {.action = ACTION_FIRST}, {.action = ACTION_LAST}
#define LIST_KEYS \
    {ACTION_FILTER, .word = "filter"}, {ACTION_SORT, .word = "sort"}, {.action = ACTION_REVERSE}, \
    {.action = ACTION_COPY_KEY}, MOVING_KEYS
/* clang-format on */

typedef struct {
    void (*draw)(View *view, Rect area);
    void (*clear)(View *view); /* frees all but the title and the view itself */

    /* Optional: */
    List *(*list)(View *view);                    /* the one that gets the keys, or NULL */
    gboolean (*update)(View *view);               /* TRUE while a job is running */
    gboolean (*act)(View *view, Action action);   /* FALSE leaves the action to the app */
    void (*click)(View *view, int y, int x);      /* without it, a click goes to the list */
    void (*answer)(View *view, const char *line); /* gets the line that app_ask asked for */
    /* Whether a key is useful now. The footer leaves out the others. */
    gboolean (*offers)(const View *view, Action action);
    /* Whether a letter now starts a query or an answer, and so is not a key. */
    gboolean (*takes_letter)(const View *view, char letter);
    gboolean (*is_writing)(View *view); /* closing it would leave a table or a file half written */
    char *(*explain)(const View *view); /* a paragraph for the help, which the caller frees */
    /* These two are called for every tab, also while it is hidden: */
    void (*reset)(View *view);       /* a table is opening, or has opened */
    void (*follow_load)(View *view); /* the load or the regions may have changed */
} ViewOps;

/* The first member of each kind of view. */
struct View {
    const ViewOps *ops;
    App *app;
    char *title;
    const ViewKey *keys; /* the most useful first */
    gboolean shows_time; /* it is drawn again each second */
    gboolean is_help;
    const Request *request; /* of the command whose answer it shows; may be NULL */
};

void view_free(View *view);

/* The list that gets the keys, or NULL. */
List *view_list(View *view);
/* Whether the view's help lists the action. */
gboolean view_has_key(const View *view, Action action);
/* Whether an Input's code is a letter that the view now takes as text. */
gboolean view_takes_letter(const View *view, int code);
/* "Esc " if that must be pressed before the action's letter, and else "". */
const char *view_key_prefix(const View *view, Action action);

/* The area without a column of margin on either side. */
Rect view_inset(Rect area);

/* Appends a size as a list shows it, with a sign if it is only a limit. Returns the text. */
const char *view_size_text(Size size, GString *out);

/* Draws wrapped text at the bottom of `area`, in up to half of it, and takes those lines away. */
void view_draw_note(Rect *area, Style style, const char *text);
/* Draws a label and up to `most_lines` of wrapped text at the top of `area`, and takes those lines
 * away. Returns how many it needs, which may be more; 0 if the text is NULL. */
int view_draw_labelled(Rect *area, const char *label, Style style, const char *text,
                       int most_lines);
