/* What a set of keys is made of, as far as their looks tell. */
#pragma once

#include "keys/language/scheme.h"

typedef enum {
    SALT_FORM_NONE,
    SALT_FORM_DECIMAL,
    SALT_FORM_HEX,
    SALT_FORM_LETTER,
    SALT_FORM_BYTE
} SaltForm;

typedef struct {
    SaltForm form;
    gsize width;        /* of the salt; 0 if it runs to a separator */
    GString *fields;    /* statements */
    GString *body;      /* the key's template after the salt */
    GString *parts;     /* the same as arguments of cat(), each after ", " */
    gsize separator;    /* how much of `parts` is the text between the salt and the first field */
    gboolean spread;    /* the keys begin in more than one way */
    gboolean has_epoch; /* the time is a number, so that a zone would change a salt */
} KeyLayout;

/* The layout of the most common kind among `keys`, an array of Bytes. NULL if they have no field
 * that varies. The caller owns it. */
KeyLayout *key_layout_infer(const GArray *keys);
void key_layout_free(KeyLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyLayout, key_layout_free)

/* The bytes of a key's salt. */
Bytes key_layout_salt(const KeyLayout *layout, Bytes key);
/* FALSE if they are not a number in the layout's form. */
gboolean key_layout_salt_number(const KeyLayout *layout, Bytes salt, gint64 *number);
