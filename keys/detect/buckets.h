/* The last step of a salt: from a hash, which may be negative, to a bucket. */
#pragma once

#include "keys/detect/search.h"

/* One for each clue. */
typedef struct {
    gint64 of[SEARCH_CLUES];
} Numbers;

typedef enum {
    RULE_PLAIN,
    RULE_ABS_FIRST,
    RULE_MASK,
    RULE_FLOOR,
    RULE_ABS_LAST,
    RULE_WIDE_MASK,
    RULE_COUNT
} SignRule;

gint64 buckets_apply_rule(SignRule rule, gint64 hash, gint64 buckets);
/* In the scheme language, around the expression `hash`. The caller frees it. */
char *buckets_spell_rule(SignRule rule, const char *hash, gboolean is_sum);

/* The bucket counts under which some rule may turn these hashes into the clues' salts. */
guint buckets_likely_counts(const Search *search, const Numbers *hashes,
                            gint64 counts[SEARCH_CLUES]);
