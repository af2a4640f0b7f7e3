/* A text ends at a mark, at the end of the key, or where something that can be recognised begins.
 * Where two cuts give the same pieces, the one that allows other lengths is a little cheaper. */
#include "keys/detect/layout/text_parts.h"

#include <math.h>
#include <string.h>

#include "keys/detect/layout/phones.h"

enum {
    EXAMPLES = 3,     /* the keys that suggest cuts */
    FIRST_TRIED = 10, /* the keys on which a cut is tried before it is tried on all */
    LONGEST = 100,    /* of a text with a fixed width, and of what follows one with none */
    UUID_LENGTH = 36,

    LONGEST_SALT = 9, /* with its separator, which says nothing about the marks after it */
};

/* Marks that may separate fields, from the weakest to the strongest. A weaker mark between stronger
 * ones belongs to its field, as the dash does in "host-7|cpu". */
static const char *const MARKS[] = {"-", ":/=&+*$%", "_", "|#;!~^,\t"};

enum {
    STRONGEST = G_N_ELEMENTS(MARKS) - 1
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
    if (pieces_share(pieces, bytes_are_digits) >= NEARLY_ALL)
        return cost - evidence_in_digits(place, taken);
    if (pieces_share(pieces, is_uuid_text) >= NEARLY_ALL)
        return cost - EVIDENCE_OF_UUIDS;
    if (pieces_share(pieces, phones_has_dashes) >= NEARLY_ALL)
        return cost - EVIDENCE_OF_PHONES;
    return cost + cost_of_marks(place, taken);
}

static void propose_text(const Place *place, Cut cut, double extra, GArray *proposals)
{
    Taken taken;
    cut.holds = HOLDS_TEXT;
    double cost = place_take(place, &cut, &taken) ? text_cost(place, &taken) : INFINITY;
    if (isfinite(cost))
        propose(proposals, cut, cost + extra);
}

static gboolean is_mark(char byte)
{
    return g_ascii_ispunct(byte) || byte == ' ' || byte == '\t';
}

static gboolean ends_with_text(Bytes before)
{
    return before.length && is_all_readable(bytes_skip(before, before.length - 1));
}

/* A control byte separates only after text. Anywhere else it is the top of a number. */
static void propose_separator(const Place *place, GArray *proposals)
{
    ByteCounts first = pieces_bytes_at(place->rest, 0);
    Cut cut = {HOLDS_SEPARATOR, END_AT_WIDTH, .width = 1, .byte = (char)first.commonest};
    if (first.share < NEARLY_ALL)
        return;
    if (is_mark(cut.byte))
        propose(proposals, cut, 1 + COST_OF_TEXT_BYTE);
    else if (first.commonest < ' ' && pieces_share(place->before, ends_with_text) > 0.5)
        propose(proposals, cut, COST_OF_PART);
}

static void propose_up_to_marks(const Place *place, GArray *proposals)
{
    gboolean tried[128] = {0};
    for (guint example = 0; example < MIN(EXAMPLES, place->rest.count); example++) {
        Bytes rest = place->rest.of[example];
        for (gsize at = 0, readable = leading_readable(rest); at < readable; at++) {
            char mark = rest.data[at];
            if (!is_mark(mark) || tried[(guint8)mark])
                continue;
            tried[(guint8)mark] = TRUE;
            propose_text(place, (Cut){.end = END_AT_BYTE, .byte = mark}, 0, proposals);
            propose_text(place, (Cut){.end = END_AT_LAST_BYTE, .byte = mark}, 0.15, proposals);
        }
    }
}

static gboolean begins_with_uuid(Bytes text)
{
    return is_uuid_text(bytes_head(text, UUID_LENGTH));
}

static gboolean begins_with_binary(Bytes text)
{
    return text.length && leading_readable(bytes_head(text, 4)) == 0;
}

static gboolean begins_with_mark(Bytes text)
{
    return text.length && is_mark(*text.data);
}

static gboolean begin_with_times(Pieces texts)
{
    for (guint example = 0; example < MIN(2, texts.count); example++) {
        TimeForm forms[TIME_FORMS_MOST];
        for (guint form = time_forms_of(texts.of[example], forms); form-- > 0;) {
            guint count = 0;
            guint readable = 0;
            for (guint i = 0; i < texts.count; i++) {
                count += time_form_begins(&forms[form], texts.of[i]) ? 1 : 0;
                readable += is_all_readable(bytes_head(texts.of[i], forms[form].width)) ? 1 : 0;
            }
            if (count >= texts.count * 0.8 &&
                !(time_form_is_binary(&forms[form]) && readable >= count))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean begin_with_phones(Pieces texts)
{
    Bytes heads[FIRST_TRIED];
    for (guint i = 0; i < texts.count; i++)
        heads[i] = bytes_head(texts.of[i], MOBILE_DIGITS);
    return phones_recognize((Pieces){heads, texts.count}) != PHONES_NONE;
}

/* Judged by a few keys. A cut anywhere else in a text could not lower the cost. */
static gboolean ends_at_something(const Place *place, const Cut *cut)
{
    Bytes afters[FIRST_TRIED];
    Pieces after = {afters, 0};
    for (guint i = 0; i < MIN(FIRST_TRIED, place->rest.count); i++) {
        Bytes piece;
        if (cut_take(cut, place->rest.of[i], &piece) && piece.length)
            afters[after.count++] = bytes_skip(place->rest.of[i], piece.length);
    }
    return after.count && (pieces_share(after, begins_with_binary) > 0.15 ||
                           pieces_share(after, begins_with_mark) > 0.7 ||
                           pieces_share(after, begins_with_uuid) > 0.7 ||
                           begin_with_phones(after) || begin_with_times(after));
}

static void propose_up_to_something(const Place *place, GArray *proposals)
{
    gsize longest = 0;
    gsize readable = 0;
    for (guint i = 0; i < MIN(EXAMPLES, place->rest.count); i++) {
        longest = MAX(longest, place->rest.of[i].length);
        readable = MAX(readable, leading_readable(place->rest.of[i]));
    }
    for (gsize width = 1; width < MIN(longest, LONGEST); width++) {
        Cut fixed = {HOLDS_TEXT, END_AT_WIDTH, .width = width};
        Cut from_end = {HOLDS_TEXT, END_WIDTH_BEFORE_END, .width = width};
        if (width <= readable &&
            (width == MOBILE_DIGITS || width == UUID_LENGTH || ends_at_something(place, &fixed)))
            propose_text(place, fixed, 0.3, proposals);
        if (width + readable >= longest && ends_at_something(place, &from_end))
            propose_text(place, from_end, 0.2, proposals);
    }
    Cut before_digits = {.holds = HOLDS_TEXT, .end = END_AT_DIGIT};
    if (ends_at_something(place, &before_digits))
        propose_text(place, before_digits, 0.25, proposals);
}

/* Zero bytes after a text may be padding, or the top of the next number. Each width is proposed. */
static void propose_padded(const Place *place, char padding, GArray *proposals)
{
    gsize shortest = G_MAXSIZE;
    gsize longest = 0;
    gsize widest = LONGEST;
    gsize total = 0;
    guint padded = 0;
    for (guint i = 0; i < place->rest.count; i++) {
        Bytes rest = place->rest.of[i];
        gsize readable = leading_readable(rest);
        gsize length = 0;
        while (length < readable && rest.data[length] != padding)
            length++;
        gsize end = length;
        while (end < rest.length && rest.data[end] == padding)
            end++;
        /* A text that fills its width runs into whatever follows it. */
        if (end > length) {
            longest = MAX(longest, length);
            widest = MIN(widest, end);
            padded++;
        } else {
            widest = MIN(widest, length);
        }
        shortest = MIN(shortest, length);
        total += length;
    }
    if (shortest == 0 || longest < 2 || padded * 4 < place->rest.count)
        return;
    double cost = COST_OF_PART + COST_OF_TEXT_BYTE * (double)total / place->rest.count +
                  (shortest == longest ? 8 : 2);
    for (gsize width = longest; width <= widest; width++)
        propose(proposals, (Cut){HOLDS_PADDED_TEXT, END_AT_WIDTH, .width = width, .byte = padding},
                cost - (width % 4 == 0 || width % 10 == 0 ? 1.5 : 0));
}

void text_parts_propose(const Place *place, GArray *proposals)
{
    propose_separator(place, proposals);
    if (pieces_share(place->rest, begins_with_binary) > 1 - NEARLY_ALL)
        return;
    propose_text(place, (Cut){.end = END_WIDTH_BEFORE_END}, 0, proposals);
    propose_text(place, (Cut){.end = END_OF_READABLE}, 0.1, proposals);
    propose_up_to_marks(place, proposals);
    propose_up_to_something(place, proposals);
    propose_padded(place, '\0', proposals);
    propose_padded(place, ' ', proposals);
}
