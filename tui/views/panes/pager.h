/* A long text or a hex dump, to scroll through and search. */
#pragma once

#include "base/bytes.h"
#include "tui/state/view.h"

/* One way to show the content. */
typedef struct {
    const char *name; /* such as "JSON"; NULL if it is the only way */
    Bytes content;    /* a text, which has no NUL, or the bytes of a hex dump */
    gboolean is_hex;
} PagerForm;

/* Copies the forms, of which there is at least one. A key switches between them. */
View *pager_view_new(App *app, const char *title, const PagerForm *forms, guint count);
/* The same for one text. */
View *pager_view_new_text(App *app, const char *title, const char *text);
