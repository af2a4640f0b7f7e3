#include "keys/detect/layout/text_costs.h"

#include <math.h>
#include <string.h>

#include "keys/detect/layout/phones.h"

/* Marks that may separate fields, from the weakest to the strongest. A weaker mark between stronger
 * ones belongs to its field, as the dash does in "host-7|cpu". */
static const char *const MARKS[] = {"-", ":/=&+*$%", "_", "|#;!~^,\t"};

enum {
    STRONGEST = G_N_ELEMENTS(MARKS) - 1,
    LONGEST_SALT = 9, /* with its separator, which says nothing about the marks after it */
};

#define COST_OF_SEPARATOR_INSIDE 6.0
#define EVIDENCE_OF_DIGITS 1.0
#define EVIDENCE_OF_PHONES 7.0
/* Less than that of an epoch time, whose first digits look like a mobile number. */
#define EVIDENCE_OF_DOUBTFUL_PHONES 4.8
#define EVIDENCE_OF_UUIDS 14.0

/* -1 if it is not a mark. */
static int strength_of(char byte)
{
    for (int strength = 0; byte && !g_ascii_isalnum(byte) && strength <= STRONGEST; strength++)
        if (strchr(MARKS[strength], byte))
            return strength;
    return -1;
}

/* `near` is the few bytes beside a field, and `byte` is the one that touches it. Binary data ends
 * a field as clearly as the strongest mark does. */
static int strength_of_edge(Bytes near, char byte)
{
    int strength = strength_of(byte);
    if (strength >= 0)
        return strength;
    return is_all_readable(near) ? 0 : STRONGEST;
}

static int strength_around(const Place *place, const Taken *taken)
{
    guint examples = MIN(taken->count, 9);
    int sum = 0;
    for (guint i = 0; i < examples; i++) {
        Bytes after = taken->after[i];
        Bytes before = place->before.of[i];
        if (after.length)
            sum += strength_of_edge(bytes_head(after, 4), *after.data);
        else if (before.length > LONGEST_SALT)
            sum += strength_of_edge(bytes_skip(before, before.length - 4),
                                    before.data[before.length - 1]);
    }
    return (int)lround((double)sum / examples);
}

static gboolean nearly_all_keys_have(const Place *place, char mark)
{
    guint count = 0;
    for (guint i = 0; i < place->rest.count; i++)
        count += holds_byte(place->before.of[i], mark) || holds_byte(place->rest.of[i], mark);
    return count >= place->rest.count * NEARLY_ALL;
}

/* A mark that nearly every key has is probably a separator, and so is not inside a text. */
static double cost_of_marks(const Place *place, const Taken *taken)
{
    guint times[256] = {0};
    for (guint i = 0; i < taken->count; i++)
        for (gsize at = 0; at < taken->piece[i].length; at++)
            times[(guint8)taken->piece[i].data[at]]++;
    double cost = 0;
    for (int strength = strength_around(place, taken); strength <= STRONGEST; strength++)
        for (const char *mark = MARKS[strength]; *mark; mark++)
            if (times[(guint8)*mark] && nearly_all_keys_have(place, *mark))
                cost += COST_OF_SEPARATOR_INSIDE * times[(guint8)*mark] / taken->count;
    for (gssize edge = -1; edge <= 0; edge++) {
        ByteCounts counts = pieces_bytes_at(taken_pieces(taken), edge);
        if (counts.share >= NEARLY_ALL && counts.commonest < 128 &&
            !g_ascii_isalnum(counts.commonest))
            cost += COST_OF_PART;
    }
    return cost;
}

static double evidence_in_digits(const Place *place, const Taken *taken)
{
    Pieces pieces = taken_pieces(taken);
    if (phones_recognize(pieces) != PHONES_NONE) {
        gboolean may_be_time = pieces_share(taken_after(taken), begins_with_digit) >= NEARLY_ALL &&
                               pieces_bytes_at(pieces, 1).distinct <= 3;
        return may_be_time ? EVIDENCE_OF_DOUBTFUL_PHONES : EVIDENCE_OF_PHONES;
    }
    /* A digit or two that are left over suggest that the cut before them is wrong. */
    gboolean left_over = pieces_mean_length(pieces) <= 2 &&
                         pieces_share(place->before, ends_with_digit) >= NEARLY_ALL;
    return EVIDENCE_OF_DIGITS - (left_over ? 2 : 0);
}

double text_cost(const Place *place, const Taken *taken)
{
    Pieces pieces = taken_pieces(taken);
    guint unreadable = 0;
    for (guint i = 0; i < pieces.count; i++)
        unreadable += leading_readable(pieces.of[i]) < pieces.of[i].length;
    double length = pieces_mean_length(pieces);
    if (unreadable > pieces.count * (1 - NEARLY_ALL) || length < NEARLY_ALL)
        return INFINITY;
    double cost = COST_OF_PART + COST_OF_TEXT_BYTE * length + 40.0 * unreadable / pieces.count;
    if (pieces_share(pieces, is_all_digits) >= NEARLY_ALL)
        return cost - evidence_in_digits(place, taken);
    if (pieces_share(pieces, is_uuid_text) >= NEARLY_ALL)
        return cost - EVIDENCE_OF_UUIDS;
    if (pieces_share(pieces, phones_has_dashes) >= NEARLY_ALL)
        return cost - EVIDENCE_OF_PHONES;
    return cost + cost_of_marks(place, taken);
}
