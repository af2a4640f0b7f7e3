/* Hides phone numbers in text that has been escaped, whatever scheme it came from. */
#pragma once

#include <glib.h>

/* Writes `*` over all but the last three digits of each number that could be a phone: seven or more
 * digits of any script, also in groups, and also behind \xNN or JSON's escapes. A binary key may
 * hold a phone too, so a word is also hidden from its second \xNN on. What mask_kept.h lists stays
 * readable. The text keeps its length. TRUE if anything was hidden. */
gboolean mask_text(char *text);
