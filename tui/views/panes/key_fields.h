/* The fields of one row key, in words. */
#pragma once

#include "keys/language/scheme.h"

/* Such as "phone 13112341234, time 2019-02-13 12:12:12"; NULL if no scheme of the list can read
 * the key. The caller frees it. */
char *key_fields_text(const Scheme *schemes, Bytes key);
