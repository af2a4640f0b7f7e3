#include "keys/detect/layout/cut.h"

#include <string.h>

/* More than the length of `rest` if the part has no end in it. */
static gsize length_in(const Cut *cut, Bytes rest)
{
    gsize minus = rest.length && *rest.data == '-';
    const char *found = NULL;
    gsize length = 0;
    switch (cut->end) {
    case END_AT_WIDTH:
        return cut->width;
    case END_AT_WIDTH_AFTER_MINUS:
        return minus + cut->width;
    case END_WIDTH_BEFORE_END:
        return rest.length >= cut->width ? rest.length - cut->width : G_MAXSIZE;
    case END_OF_READABLE:
        return leading_readable(rest);
    case END_OF_DIGITS:
        return minus + bytes_leading_digits(bytes_skip(rest, minus));
    case END_AT_DIGIT:
        while (length < rest.length && !g_ascii_isdigit(rest.data[length]))
            length++;
        return length;
    case END_AT_BYTE:
        found = rest.length ? memchr(rest.data, cut->byte, rest.length) : NULL;
        break;
    case END_AT_LAST_BYTE:
        found = rest.length ? memrchr(rest.data, cut->byte, rest.length) : NULL;
        break;
    }
    return found ? (gsize)(found - rest.data) : G_MAXSIZE;
}

gboolean cut_take(const Cut *cut, Bytes rest, Bytes *piece)
{
    gsize length = length_in(cut, rest);
    if (length > rest.length)
        return FALSE;
    *piece = bytes_head(rest, length);
    if (cut->holds == HOLDS_SEPARATOR)
        return *piece->data == cut->byte;
    return cut->holds != HOLDS_TIME || time_form_begins(&cut->time, *piece);
}
