/* The characters of escaped text, and the part that each can have in a phone number. */
#pragma once

#include <glib.h>

typedef enum {
    LETTER_OTHER,
    LETTER_MARK,      /* punctuation that is seldom used in a phone, such as : or | */
    LETTER_SEPARATOR, /* what a query allows between a phone's digits; also _ and binary bytes */
    LETTER_DIGIT,
} LetterKind;

typedef struct {
    LetterKind kind;
    guint length; /* in the text */
    guint digits; /* that it stands for: a circled 12 has two */
} Letter;

/* Of an ASCII character that stands for itself. */
LetterKind letter_ascii_kind(char c);

/* The character at `text`, which may be written as \xNN, \uXXXX, \n or the like. The end of the
 * text is LETTER_OTHER. */
Letter letter_read(const char *text);
