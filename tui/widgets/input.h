/* Keys, pastes and mouse events, each read whole. */
#pragma once

#include <curses.h>
#include <glib.h>

#define CONTROL(letter) ((letter) & 0x1F)

/* Codes that curses does not have. */
enum {
    INPUT_ESCAPE = 27,
    INPUT_OTHER = 0x1000, /* a character that is not ASCII, or Alt with a key: see `text` */
    INPUT_PASTE,
    INPUT_PASTE_END,
    INPUT_TOO_LONG, /* a paste that was dropped */
    INPUT_WORD_LEFT,
    INPUT_WORD_RIGHT,
    INPUT_CLICK,
    INPUT_WHEEL_UP,
    INPUT_WHEEL_DOWN,
};

enum {
    INPUT_WORD_MS = 400 /* the longest pause between two letters of a typed word */
};

typedef struct {
    int code;      /* a byte, a KEY_ of curses, or one of the above. Enter is always '\r'. */
    GString *text; /* what Readline should see of it, which may be nothing; or what was pasted */
    int y, x;      /* of a click */
} Input;

void input_start(gboolean mouse);

/* Fills `input`, whose `text` the caller provides. FALSE if nothing is waiting. */
gboolean input_read(Input *input);

/* Whether a letter or a digit comes next, as soon as it would in a typed word. It stays unread. */
gboolean input_word_goes_on(void);
