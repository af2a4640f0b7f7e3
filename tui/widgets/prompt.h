/* One line of input, edited by Readline and drawn by us. Only one prompt is open at a time. */
#pragma once

#include "tui/widgets/draw.h"
#include "tui/widgets/input.h"

typedef struct {
    const char *label;
    const char *text;    /* to begin with */
    const char *history; /* the name of its history file; NULL to keep none */
    GStrv first_words;   /* completions of the line's first word; may be NULL */
    GStrv other_words;   /* of any later one */
    GStrv help_words;    /* of the one after `help`; may be NULL */
} PromptOptions;

typedef enum {
    PROMPT_EDITING,
    PROMPT_ACCEPTED,
    PROMPT_LEFT
} PromptState;

/* Copies the options. */
void prompt_open(const PromptOptions *options);

/* In any state but PROMPT_EDITING, the prompt has closed. */
PromptState prompt_take_input(const Input *input);

/* The line as it stands, or as it was when the prompt closed. Valid until the next call. */
const char *prompt_text(void);

/* Completions to choose from, or why the history was not saved; or NULL. The caller frees it. */
char *prompt_take_message(void);

/* Whether Readline is in the middle of a command, such as a search, and wants every key. */
gboolean prompt_is_busy(void);

/* The lines in a history file. The caller owns them. */
GStrv prompt_history(const char *name);

void prompt_draw(Rect line);
/* Puts the terminal's cursor where the last prompt_draw left it. */
void prompt_place_cursor(void);
