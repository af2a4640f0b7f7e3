#include "keys/calls/mask.h"

#include <string.h>

#include "keys/calls/figures.h"
#include "keys/calls/letters.h"

enum {
    DIGITS_SHOWN = 3,
    FEWEST_DIGITS = 7,
    /* This many are a whole phone: in one group whatever stands beside it, and in several groups
     * whatever punctuation is between them. */
    WHOLE_DIGITS = 10,
    LONGEST_GAP_WITH_MARK = 3,
    ESCAPE_LENGTH = 4,
    BLOCK_LENGTH = 32,
};

/* Digits in one or more groups. */
typedef struct {
    const char *end;
    gsize digits;
} Number;

/* What one byte of the text tells by itself. With no role, it may stand between digits. */
enum {
    ROLE_DIGIT = 1,
    ROLE_ENDS_NUMBER = 2,
    ROLE_UNKNOWN = 4, /* it ends the text, or may begin an escape, a wide character or a name */
};

static const guint8 ROLES[256] = {
    ['0' ... '9'] = ROLE_DIGIT,
    ['A' ... 'Z'] = ROLE_ENDS_NUMBER,
    ['a' ... 'z'] = ROLE_ENDS_NUMBER,
    ['"'] = ROLE_ENDS_NUMBER,
    ['='] = ROLE_ENDS_NUMBER,
    ['\0'] = ROLE_UNKNOWN,
    ['\\'] = ROLE_UNKNOWN,
    ['%'] = ROLE_UNKNOWN,
    ['&'] = ROLE_UNKNOWN,
    ['\''] = ROLE_UNKNOWN,
    [0x80 ... 0xFF] = ROLE_UNKNOWN,
};

static inline Letter letter_at(const char *text)
{
    guint8 role = ROLES[(guint8)*text];
    if (role & ROLE_UNKNOWN)
        return letter_read(text);
    return (Letter){letter_ascii_kind(*text), 1, role & ROLE_DIGIT};
}

static char character_before(const char *start, const char *text)
{
    return *(text > start ? text - 1 : " ");
}

/* As figure_length, and also what an earlier mask left: a number's last digits, and the port in a
 * server's name. */
static gsize kept_figure_length(const char *start, const char *text, gboolean continues)
{
    char before = character_before(start, text);
    char earlier = *(text > start + 1 ? text - 2 : " ");
    gsize digits = before == '*' || before == ',' ? strspn(text, G_CSET_DIGITS) : 0;
    if ((before == '*' && !g_ascii_isdigit(earlier) && digits <= DIGITS_SHOWN) ||
        (before == ',' && digits >= 4 && digits <= 5 && text[digits] == ',' &&
         strspn(text + digits + 1, G_CSET_DIGITS "*") == START_CODE_DIGITS))
        return digits;
    return figure_length(start, text, continues);
}

static Number read_group(const char *text)
{
    Number group = {text, 0};
    for (;;) {
        for (; g_ascii_isdigit(*group.end); group.end++)
            group.digits++;
        Letter letter = letter_at(group.end);
        if (letter.kind != LETTER_DIGIT)
            return group;
        group.end += letter.length;
        group.digits += letter.digits;
    }
}

/* Where the next group begins, or NULL if more than separators and a few marks come first. */
static const char *skip_gap(const char *text, gboolean allows_marks)
{
    gboolean has_mark = FALSE;
    for (guint count = 1;; count++) {
        Letter letter = letter_at(text);
        if (letter.kind == LETTER_DIGIT)
            return text;
        has_mark |= letter.kind == LETTER_MARK;
        if (letter.kind == LETTER_OTHER ||
            (has_mark && (!allows_marks || count > LONGEST_GAP_WITH_MARK)))
            return NULL;
        text += letter.length;
    }
}

/* `start` is where the whole text begins. */
static Number read_number(const char *start, const char *text, gboolean allows_marks)
{
    Number number = read_group(text);
    if (number.digits >= WHOLE_DIGITS)
        return number;
    for (const char *next = NULL; (next = skip_gap(number.end, allows_marks));) {
        Number group = read_group(next);
        if (group.digits >= WHOLE_DIGITS || figure_name_length(next, next[-1]) ||
            kept_figure_length(start, next, number.digits < FEWEST_DIGITS))
            break;
        number = (Number){group.end, number.digits + group.digits};
    }
    return number;
}

static void hide_digits(char *text, Number number)
{
    while (number.digits > DIGITS_SHOWN) {
        guint8 role = ROLES[(guint8)*text];
        if (!(role & ROLE_UNKNOWN)) {
            const char shown[] = {*text, '*'};
            *text++ = shown[role & ROLE_DIGIT];
            number.digits -= role & ROLE_DIGIT;
            continue;
        }
        Letter letter = letter_read(text);
        if (letter.kind == LETTER_DIGIT)
            memset(text, '*', letter.length);
        number.digits -= MIN(letter.digits, number.digits);
        text += letter.length;
    }
}

/* Hides the number at `text` if it could be a phone. Returns its length. */
static gsize hide_number(const char *start, char *text, gboolean *found)
{
    Number number = read_number(start, text, TRUE);
    if (number.digits >= FEWEST_DIGITS && number.digits < WHOLE_DIGITS)
        number = read_number(start, text, FALSE);
    gsize length = (gsize)(number.end - text);
    if (number.digits >= WHOLE_DIGITS ||
        (number.digits >= FEWEST_DIGITS && !figure_is_amount(text, length))) {
        hide_digits(text, number);
        *found = TRUE;
    }
    return length;
}

/* It is one comparison, since a branch between digits and letters could not be predicted. */
static gboolean is_upper_hex(char letter)
{
    guint8 as_digit = (guint8)(letter - '0');
    guint8 as_letter = (guint8)(letter - 'A');
    guint8 from_four = (guint8)(as_letter + 4); /* A to F give 4 to 9 */
    return MIN(as_digit, MAX(as_letter, from_four)) <= 9;
}

static inline gboolean is_escape(const char *text)
{
    return text[0] == '\\' && text[1] == 'x' && is_upper_hex(text[2]) && is_upper_hex(text[3]);
}

/* Whether it is an escaped byte that cannot begin a digit. In binary data, each test here that is a
 * branch must nearly always go the same way. */
static inline gboolean is_quick_escape(const char *text)
{
    if (!is_escape(text))
        return FALSE;
    const char *next = text + ESCAPE_LENGTH;
    guint second = next[0] != '\0';
    guint third = second + (next[second] != '\0');
    gboolean may_begin_utf8 =
        (text[2] >= 'C') & (next[0] == '\\') & (next[third] >= '8') & (next[third] <= 'B');
    if ((text[2] == '3') | (text[2] == '5') | may_begin_utf8)
        return text[2] >= 'C' && !is_escape(next);
    return TRUE;
}

/* The length of a character or an escaped byte that cannot begin a digit, or 0. */
static gsize quick_length(const char *text)
{
    if (*text == '\\')
        return is_quick_escape(text) ? ESCAPE_LENGTH : 0;
    return (guint8)*text < 0x80 && !g_ascii_isdigit(*text) ? 1 : 0;
}

/* Reads the name, figure, number or other character at `at`, and hides it if it could be a phone.
 * Returns its length. */
static gsize hide_next(const char *start, char *at, gboolean *found)
{
    gsize kept = g_ascii_isxdigit(*at) || *at == '\''
                     ? figure_name_length(at, character_before(start, at))
                     : 0;
    if (!kept && g_ascii_isdigit(*at))
        kept = kept_figure_length(start, at, FALSE);
    if (!kept)
        kept = quick_length(at);
    if (kept)
        return kept;
    Letter letter = letter_at(at);
    return letter.kind == LETTER_DIGIT ? hide_number(start, at, found) : letter.length;
}

/* Whether the hex digits before `at` begin a region's name at `from` or later. */
static gboolean is_in_name(const char *start, const char *from, const char *at)
{
    const char *word = at;
    while (word > from && at - word < REGION_NAME_LENGTH && g_ascii_isxdigit(word[-1]))
        word--;
    return word < at && figure_name_length(word, character_before(start, word));
}

/* Some text that hide_next must read. */
typedef struct {
    char *first;
    const char *last;
} Stretch;

/* The character at `at`, or one of length 0 if it may be read otherwise in a number than outside of
 * one, or begins a server's name. */
static Letter certain_letter(const char *from, const char *at)
{
    gboolean may_continue_utf8 = at - from >= ESCAPE_LENGTH && at[-4] == '\\' && at[-2] >= 'C';
    if (may_continue_utf8 || (*at == '\'' && figure_name_length(at, ' ')))
        return (Letter){0};
    Letter letter = letter_read(at);
    return (*at == '%' || *at == '&') && letter.length > 1 ? (Letter){0} : letter;
}

/* Only for speed: the next stretch that may have a phone, or else the end of the text. A letter
 * ends every number and figure, so all before it can be passed over if it has too few digits. */
static Stretch find_stretch(const char *start, char *from)
{
    char *first = from;
    char *at = from;
    gsize digits = 0;
    while (digits < FEWEST_DIGITS) {
        gsize role = ROLES[(guint8)*at];
        if (!(role & ROLE_UNKNOWN)) {
            /* Letters and digits alternate too often for a branch. */
            gsize ends = -(role / ROLE_ENDS_NUMBER);
            digits = (digits + role) & ~ends;
            first += (gsize)(++at - first) & ends;
        } else if (is_quick_escape(at)) {
            at += ESCAPE_LENGTH;
        } else {
            Letter letter = certain_letter(from, at);
            if (!letter.length)
                break;
            at += letter.length;
            digits = letter.kind == LETTER_OTHER ? 0 : digits + letter.digits;
            first = letter.kind == LETTER_OTHER ? at : first;
        }
    }
    if (!*at && digits < FEWEST_DIGITS)
        return (Stretch){at, at};
    return (Stretch){is_in_name(start, from, first) ? from : first, at};
}

static gboolean hide_numbers(char *text)
{
    gboolean found = FALSE;
    for (char *at = text; *at;) {
        Stretch stretch = find_stretch(text, at);
        for (at = stretch.first; *at && at <= stretch.last;)
            at += hide_next(text, at, &found);
    }
    return found;
}

/* Only for speed: the end of a later escape in the same word, or else `text`. It tests whole blocks
 * with no branch, which a compiler does for many characters at once. */
static const char *pass_escapes(const char *text, const char *text_end)
{
    const char *block = text;
    for (; text_end - block >= BLOCK_LENGTH + ESCAPE_LENGTH; block += BLOCK_LENGTH) {
        guint8 ends = 0;
        for (gsize i = 0; i < BLOCK_LENGTH; i++) {
            const char *at = block + i;
            gboolean is_whole = (at[1] == 'x') & is_upper_hex(at[2]) & is_upper_hex(at[3]);
            ends |= ((guint8)*at <= ' ') | ((*at == '\\') & !is_whole);
        }
        if (ends)
            break;
    }
    const char *last = memrchr(text, '\\', (gsize)(block - text));
    return last ? last + ESCAPE_LENGTH : text;
}

/* What follows an escaped byte, if another comes in the same word or after one space. */
static gsize binary_rest_length(const char *text, const char *text_end)
{
    const char *end = pass_escapes(text, text_end); /* of the last escape */
    for (;;) {
        const char *next = *end == '\\' ? end : end + strcspn(end, "\\ \t\n\v\f\r");
        gboolean has_space = next == end && g_ascii_isspace(*next);
        next += has_space;
        if (!is_escape(next))
            break;
        end = next + ESCAPE_LENGTH;
        if (has_space)
            end = pass_escapes(end, text_end);
    }
    return end > text ? (gsize)(end - text) + strcspn(end, "'\" \t\n\v\f\r") : 0;
}

static gboolean hide_binary(char *text)
{
    gboolean found = FALSE;
    const char *end = text + strlen(text);
    for (char *at = text; (at = strchr(at, '\\'));) {
        if (!is_escape(at)) {
            at++;
            continue;
        }
        gsize hidden = binary_rest_length(at + ESCAPE_LENGTH, end);
        memset(at + ESCAPE_LENGTH, '*', hidden);
        found |= hidden > 0;
        at += ESCAPE_LENGTH + hidden;
    }
    return found;
}

gboolean mask_text(char *text)
{
    gboolean has_number = hide_numbers(text);
    return hide_binary(text) || has_number;
}

gboolean mask_would_change(const char *text)
{
    g_autofree char *copy = g_strdup(text);
    return mask_text(copy);
}
