/* Finds the fields that a key must gain, for each record of a stream to have its own row. */
#pragma once

#include "keys/language/scheme.h"

typedef struct KeyClashes KeyClashes;

/* It borrows the scheme. The caller owns the result. */
KeyClashes *key_clashes_new(const Scheme *scheme);
void key_clashes_free(KeyClashes *clashes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyClashes, key_clashes_free)

/* Fails if the scheme gives the record no key. */
gboolean key_clashes_add(KeyClashes *clashes, const Record *record, GError **error);
/* A few fields, among `allowed`, that tell apart all different records which had the same key. */
guint32 key_clashes_fields(const KeyClashes *clashes, guint32 allowed);
