/* Hides phone numbers in text that has been escaped, whatever scheme it came from. Only the code
 * that makes text leave the program calls this: jobs/output/, the screen and the saved files. */
#pragma once

#include "keys/values/typed.h"

/* Writes `*` over all but the last three digits of each number that could be a phone: seven or more
 * digits of any script, also in groups, and also behind \xNN or JSON's escapes. A binary key may
 * hold a phone too, so a word is also hidden from its second \xNN on. Dates, times, addresses,
 * amounts and the names of regions and servers stay readable. The text keeps its length. TRUE if
 * anything was hidden. */
gboolean mask_text(char *text);

/* A shell command of which this is true is left out: with a hidden key it is not safe to run. */
gboolean mask_would_change(const char *text);

/* As mask_text, for a string that may hold NULs. */
void mask_string(GString *text);
/* Masks each string and number of the JSON from `start` on. A masked number becomes a string. */
void mask_json(GString *json, gsize start);

/* As typed_append_text and json_append_typed, with phones hidden. */
void mask_append_text(GString *out, const Typed *typed);
void mask_append_json(GString *out, const Typed *typed);
