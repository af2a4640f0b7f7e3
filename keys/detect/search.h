/* Looks for formulas that give some keys' salts. */
#pragma once

#include "keys/detect/layout.h"

enum {
    SEARCH_CLUES = 48
};

/* One key, taken apart. */
typedef struct {
    Bytes key;
    Bytes salt_text;
    gint64 salt;
    Bytes who;  /* the scheme's first field, as text */
    Civil time; /* all 0 if there is none */
    Bytes rest; /* of the key, after the salt */
    Bytes body; /* the same, after its separator */
} Clue;

typedef struct {
    const KeyLayout *layout;
    const char *who; /* the first field, in the scheme language */
    gboolean has_time;
    const Clue *clues;
    guint count; /* at most SEARCH_CLUES */
} Search;

typedef struct {
    char *expression;
    gint64 buckets; /* 0 for a salt that is the start of a digest, and so text */
    guint score;    /* how many of the clues it fits */
} Formula;

/* An array of Formula: the best few, and of those that do equally well, the simplest first.
 * `*tried` grows by the formulas that were looked at. The caller owns the array. */
GArray *search_formulas(const Search *search, guint64 *tried);
