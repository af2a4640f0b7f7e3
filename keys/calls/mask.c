#include "keys/calls/mask.h"

#include <string.h>

#include "base/escape.h"

enum {
    DIGITS_SHOWN = 3,
    FEWEST_DIGITS = 7,
    /* This many are a whole phone: in one group whatever stands beside it, and in several groups
     * whatever punctuation is between them. */
    WHOLE_DIGITS = 10,
    LONGEST_GAP_WITH_MARK = 3,
    ESCAPE_LENGTH = 4,
    MOST_BACKSLASHES = 4, /* JSON in a string of JSON doubles them */
    LONGEST_UTF8 = 4,
    REGION_NAME_LENGTH = 32,
    START_CODE_DIGITS = 13,
    /* After 8 hex digits of a hash, they make a key that looks like a region's name. */
    PHONE_AND_TIME_DIGITS = 24,
    MOST_GROUPS = 5,
    LONGEST_GROUP = 9,
};

typedef enum {
    LETTER_OTHER,
    LETTER_MARK,      /* punctuation that is seldom used in a phone, such as : or | */
    LETTER_SEPARATOR, /* what a query allows between a phone's digits; also _ and binary bytes */
    LETTER_DIGIT,
} LetterKind;

typedef struct {
    LetterKind kind;
    guint length; /* in the text */
    guint digits; /* that it stands for: a circled 12 has two */
} Letter;

/* A character or a byte, and the length of its text. The length is 0 if there is none. */
typedef struct {
    gunichar code;
    guint length;
} Unit;

static LetterKind ascii_kind(gunichar c)
{
    if (g_ascii_isdigit(c))
        return LETTER_DIGIT;
    if (g_ascii_isalpha(c) || c == '"' || c == '=')
        return LETTER_OTHER;
    return c <= ' ' || strchr("-()./,_", (int)c) ? LETTER_SEPARATOR : LETTER_MARK;
}

/* Digits, brackets and dots in one character, such as a circled number or a wide comma. A query
 * reads them as their plain forms. */
static Letter plain_form(gunichar c, guint length)
{
    gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    gsize count = g_unichar_fully_decompose(c, TRUE, parts, G_N_ELEMENTS(parts));
    Letter letter = {LETTER_SEPARATOR, length, 0};
    for (gsize i = 0; i < count; i++) {
        if (g_unichar_isdigit(parts[i]))
            letter.digits++;
        else if (g_unichar_type(parts[i]) != G_UNICODE_DASH_PUNCTUATION && parts[i] != 0x2212 &&
                 (parts[i] >= 0x80 || ascii_kind(parts[i]) != LETTER_SEPARATOR))
            letter.kind = LETTER_MARK;
    }
    if (letter.digits)
        letter.kind = LETTER_DIGIT;
    return letter;
}

static gboolean is_chinese_digit(gunichar c)
{
    static const gunichar digits[] = U"〇零一幺二三四五六七八九";
    for (const gunichar *digit = digits; *digit; digit++)
        if (*digit == c)
            return TRUE;
    return FALSE;
}

static Letter letter_of(Unit unit)
{
    gunichar c = unit.code;
    if (c < 0x80)
        return (Letter){ascii_kind(c), unit.length, g_ascii_isdigit(c) ? 1 : 0};
    if (is_chinese_digit(c))
        return (Letter){LETTER_DIGIT, unit.length, 1};
    switch (g_unichar_type(c)) {
    case G_UNICODE_UNASSIGNED:
    case G_UNICODE_OTHER_LETTER:
    case G_UNICODE_LOWERCASE_LETTER:
    case G_UNICODE_UPPERCASE_LETTER:
        return (Letter){LETTER_OTHER, unit.length, 0};
    case G_UNICODE_DECIMAL_NUMBER:
        return (Letter){LETTER_DIGIT, unit.length, 1};
    case G_UNICODE_OTHER_NUMBER:
        return (Letter){LETTER_DIGIT, unit.length, MAX(plain_form(c, unit.length).digits, 1)};
    case G_UNICODE_CONTROL:
    case G_UNICODE_FORMAT:
    case G_UNICODE_NON_SPACING_MARK:
    case G_UNICODE_ENCLOSING_MARK:
    case G_UNICODE_SPACE_SEPARATOR:
    case G_UNICODE_LINE_SEPARATOR:
    case G_UNICODE_PARAGRAPH_SEPARATOR:
        return (Letter){LETTER_SEPARATOR, unit.length, 0};
    default:
        return plain_form(c, unit.length);
    }
}

/* A backslash in a value is itself escaped, as \x5C. */
static guint backslashes_length(const char *text)
{
    guint length = 0;
    for (int i = 0; i < MOST_BACKSLASHES && text[length] == '\\'; i++)
        length += strncmp(text + length, "\\x5C", 4) == 0 ? 4 : 1;
    return length;
}

/* Backslashes, `letter` and `count` hex digits. */
static Unit read_hex_escape(const char *text, char letter, guint count)
{
    Unit unit = {0, backslashes_length(text)};
    if (!unit.length || text[unit.length++] != letter)
        return (Unit){0};
    for (guint i = 0; i < count; i++, unit.length++) {
        if (!g_ascii_isxdigit(text[unit.length]))
            return (Unit){0};
        unit.code = unit.code * 16 + (gunichar)g_ascii_xdigit_value(text[unit.length]);
    }
    return unit;
}

static Unit read_json_escape(const char *text)
{
    Unit high = read_hex_escape(text, 'u', 4);
    Unit low =
        high.code >> 10 == 0xD800 >> 10 ? read_hex_escape(text + high.length, 'u', 4) : (Unit){0};
    if (low.code >> 10 == 0xDC00 >> 10)
        return (Unit){0x10000 + ((high.code & 0x3FF) << 10) + (low.code & 0x3FF),
                      high.length + low.length};
    guint length = backslashes_length(text);
    if (text[length] && strchr("nrt/", text[length]))
        return (Unit){' ', length + 1};
    return high;
}

static Unit read_byte(const char *text)
{
    if (*text != '\\')
        return (Unit){(guint8)*text, 1};
    Unit escaped = read_hex_escape(text, 'x', 2);
    if (escaped.length)
        return escaped;
    char byte = '\\';
    return escape_read_byte(text, &byte) ? (Unit){(guint8)byte, 4} : (Unit){'\\', 1};
}

/* A byte that is not UTF-8 may be a space or a dash of another character set. */
static Unit read_character(const char *text)
{
    Unit first = read_byte(text);
    if (first.code < 0x80)
        return first;
    char bytes[LONGEST_UTF8] = {(char)first.code};
    guint count = MIN((guint)g_utf8_skip[first.code], LONGEST_UTF8);
    guint length = first.length;
    for (guint i = 1; i < count && text[length]; i++) {
        Unit next = read_byte(text + length);
        bytes[i] = (char)next.code;
        length += next.length;
    }
    gunichar c = count > 1 ? g_utf8_get_char_validated(bytes, count) : (gunichar)-1;
    return g_unichar_validate(c) ? (Unit){c, length} : (Unit){' ', first.length};
}

/* As a web page or its address writes a separator. Those such as %20 are a mark and more digits. */
static guint web_separator_length(const char *text)
{
    static const char *const forms[] = {"&nbsp;", "&ndash;", "%2C", "%2D", "%2E", "%2F", "%C2%A0"};
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        if (g_ascii_strncasecmp(text, forms[i], strlen(forms[i])) == 0)
            return (guint)strlen(forms[i]);
    return 0;
}

/* The character at `text`, which may be written as \xNN, \uXXXX, \n or the like. The end of the
 * text is LETTER_OTHER. */
static Letter read_letter(const char *text)
{
    if (!*text)
        return (Letter){LETTER_OTHER, 0, 0};
    guint length = *text == '&' || *text == '%' ? web_separator_length(text) : 0;
    if (length)
        return (Letter){LETTER_SEPARATOR, length, 0};
    if (*text == '\\') {
        /* In a path such as C:\u13112341234, it is no escape. */
        Unit escaped = read_json_escape(text);
        Letter letter = escaped.length ? letter_of(escaped) : (Letter){0};
        if (letter.kind != LETTER_OTHER)
            return letter;
    }
    return letter_of(read_character(text));
}

/* Some digits. The groups after the last one are all zero. */
typedef struct {
    int value, length;
    char mark; /* the one character between it and the next group, or 0 */
    gsize end;
} Group;

static gboolean is_word_letter(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_';
}

static gboolean is_one_of(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

static gsize count_digits(const char *text)
{
    gsize count = 0;
    while (g_ascii_isdigit(text[count]))
        count++;
    return count;
}

static gsize region_name_length(const char *text)
{
    gsize length = 0;
    for (gsize run = 0; length < REGION_NAME_LENGTH && g_ascii_isxdigit(text[length]); length++) {
        run = g_ascii_isdigit(text[length]) ? run + 1 : 0;
        if (g_ascii_isupper(text[length]) || run == PHONE_AND_TIME_DIGITS)
            return 0;
    }
    return length == REGION_NAME_LENGTH && !is_word_letter(text[length]) ? length : 0;
}

/* 'HOST,PORT,START-CODE', as a shell command has it. */
static gsize server_name_length(const char *text)
{
    const char *at = text + 1;
    while (is_word_letter(*at) || *at == '.' || *at == '-')
        at++;
    gsize port = at > text + 1 && *at == ',' ? count_digits(at + 1) : 0;
    if (port < 1 || port > 5 || at[port + 1] != ',')
        return 0;
    at += port + 2;
    return count_digits(at) == START_CODE_DIGITS && at[START_CODE_DIGITS] == '\''
               ? (gsize)(at + START_CODE_DIGITS + 1 - text)
               : 0;
}

/* The length of the name at `text` that is needed to act on an answer, or 0: a region's encoded
 * name, or a server's name in quotes. `before` is the character before it. */
static gsize kept_name_length(const char *text, char before)
{
    if (*text == '\'')
        return server_name_length(text);
    return is_word_letter(before) ? 0 : region_name_length(text);
}

/* A group that is too long has its length, and ends the list. */
static void read_groups(const char *text, Group *groups)
{
    gsize at = 0;
    for (Group *group = groups; group < groups + MOST_GROUPS; group++) {
        for (; g_ascii_isdigit(text[at]); at++) {
            if (++group->length > LONGEST_GROUP)
                return;
            group->value = group->value * 10 + text[at] - '0';
        }
        group->end = at;
        if (!text[at] || !g_ascii_isdigit(text[at + 1]))
            return;
        group->mark = text[at++];
    }
}

static gboolean is_small(Group group, int least, int most)
{
    return group.length >= 1 && group.length <= 2 && group.value >= least && group.value <= most;
}

static gboolean is_usual_year(Group group)
{
    return group.length == 4 && group.value >= 1900 && group.value < 2200;
}

static gsize time_length(const Group *groups)
{
    if (groups[0].mark != ':' || !is_small(groups[0], 0, 24) || groups[1].length != 2 ||
        groups[1].value > 59)
        return 0;
    if (groups[1].mark != ':')
        return groups[1].end;
    if (groups[2].length != 2 || groups[2].value > 60 || groups[2].mark == ':')
        return 0;
    gboolean has_fraction =
        groups[2].mark == '.' && (groups[3].length <= 6 || groups[3].length == 9);
    return groups[has_fraction ? 3 : 2].end;
}

static gsize date_length(const Group *groups, gboolean continues)
{
    char mark = groups[0].mark;
    gboolean has_time = is_one_of(groups[2].mark, " T") && groups[3].mark == ':';
    if (!is_one_of(mark, "-/._") || (continues && !has_time))
        return 0;
    if (groups[1].mark != mark) {
        gboolean is_month = is_one_of(mark, "-/") && is_usual_year(groups[0]) &&
                            groups[1].length == 2 && is_small(groups[1], 1, 12);
        return is_month ? groups[1].end : 0;
    }
    gboolean has_year_first = groups[0].length == 4 &&
                              (has_time || is_usual_year(groups[0]) || groups[0].value == 9999) &&
                              is_small(groups[1], 1, 12) && is_small(groups[2], 1, 31);
    gboolean has_year_last = is_usual_year(groups[2]) && groups[2].mark != mark &&
                             is_small(groups[0], 1, 31) && is_small(groups[1], 1, 31) &&
                             MIN(groups[0].value, groups[1].value) <= 12;
    return has_year_first || has_year_last ? groups[2].end : 0;
}

/* Four pairs, such as 32.12.34.56, are as likely to be a Danish phone. */
static gsize address_length(const Group *groups, char mark)
{
    static const int least[] = {0, 0, 10, 100};
    gboolean are_pairs = groups[0].value >= 20;
    for (int i = 0; i < 4; i++) {
        if (groups[i].length > 3 || groups[i].value > 255 ||
            groups[i].value < least[groups[i].length] || (groups[i].mark == mark) != (i < 3))
            return 0;
        are_pairs &= groups[i].length == 2;
    }
    return are_pairs ? 0 : groups[3].end;
}

static gsize percentage_length(const char *text, const Group *groups)
{
    const Group *last = &groups[groups[0].mark == '.' ? 1 : 0];
    return groups[0].length <= 3 && last->length <= 3 && text[last->end] == '%' &&
                   !g_ascii_isxdigit(text[last->end + 1])
               ? last->end
               : 0;
}

/* The length of the date, time of day, IPv4 address, port or percentage at `text`, or 0. `start` is
 * where the whole text begins. `continues` says that digits which need more to be a phone stand
 * just before it, as "+49 " does before "2012-12-13". */
static gsize kept_figure_length(const char *start, const char *text, gboolean continues)
{
    Group groups[MOST_GROUPS] = {0};
    read_groups(text, groups);
    if (groups[0].length < 1 || groups[0].length > 5)
        return 0;
    char before = *(text > start ? text - 1 : " ");
    char earlier = *(text > start + 1 ? text - 2 : " ");
    /* The digits that an earlier mask left, and the port in a server's name. */
    if ((before == '*' && !g_ascii_isdigit(earlier) && groups[0].length <= 3) ||
        (before == ',' && text[groups[0].end] == ',' && groups[0].length >= 4 &&
         strspn(text + groups[0].end + 1, G_CSET_DIGITS "*") == START_CODE_DIGITS))
        return groups[0].end;
    continues = before == '+' || (continues && is_one_of(before, " -./):") && earlier != ',');
    gsize length = continues && before == ':' ? 0 : time_length(groups);
    if (!length)
        length = date_length(groups, continues);
    /* A host may have its address in its name, as ip-10-1-2-3 does. */
    if (!length && !continues && !(before == '.' && g_ascii_isdigit(earlier)))
        length = address_length(groups, before == '-' && g_ascii_isalpha(earlier) ? '-' : '.');
    return length || !is_one_of(before, " (") ? length : percentage_length(text, groups);
}

/* Whether these characters, with fewer than ten digits, are a count such as 1,234,567 or a number
 * with decimals. */
static gboolean is_amount(const char *text, gsize length)
{
    Group groups[MOST_GROUPS] = {0};
    read_groups(text, groups);
    const Group *last = groups;
    while (last->mark == ',' && groups[0].length <= 3 && *text != '0' && last[1].length == 3 &&
           last < groups + 2)
        last++;
    /* 555.0123 and 9123.4567 are how short phones are written with a dot. */
    if (last->mark == '.' && !(last->length >= 3 && last->length <= 4 && last[1].length == 4) &&
        last[1].length <= 6 && last->length <= 6)
        last++;
    return last > groups && last->end == length;
}

/* Digits in one or more groups. */
typedef struct {
    const char *end;
    gsize digits;
} Number;

static inline Letter letter_at(const char *text)
{
    return g_ascii_isdigit(*text) ? (Letter){LETTER_DIGIT, 1, 1} : read_letter(text);
}

static Number read_group(const char *text)
{
    Number group = {text, 0};
    for (Letter letter; (letter = letter_at(group.end)).kind == LETTER_DIGIT;) {
        group.end += letter.length;
        group.digits += letter.digits;
    }
    return group;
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
        if (group.digits >= WHOLE_DIGITS || kept_name_length(next, next[-1]) ||
            kept_figure_length(start, next, number.digits < FEWEST_DIGITS))
            break;
        number = (Number){group.end, number.digits + group.digits};
    }
    return number;
}

static void hide_digits(char *text, Number number)
{
    while (number.digits > DIGITS_SHOWN) {
        Letter letter = letter_at(text);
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
        (number.digits >= FEWEST_DIGITS && !is_amount(text, length))) {
        hide_digits(text, number);
        *found = TRUE;
    }
    return length;
}

static gboolean is_upper_hex(char letter)
{
    return g_ascii_isdigit(letter) || (letter >= 'A' && letter <= 'F');
}

static gboolean is_escape(const char *text)
{
    return text[0] == '\\' && text[1] == 'x' && is_upper_hex(text[2]) && is_upper_hex(text[3]);
}

/* Only for speed: the length of a character or an escaped byte that cannot begin a digit, or 0. */
static gsize quick_length(const char *text)
{
    if (*text != '\\')
        return (guint8)*text < 0x80 && !g_ascii_isdigit(*text) ? 1 : 0;
    if (!is_escape(text) || text[2] == '3' || text[2] == '5')
        return 0;
    const char *next = text + ESCAPE_LENGTH;
    gboolean begins_utf8 = text[2] >= 'C' && is_escape(next) && next[2] >= '8' && next[2] <= 'B';
    return begins_utf8 ? 0 : ESCAPE_LENGTH;
}

static gboolean hide_numbers(char *text)
{
    gboolean found = FALSE;
    char before = ' ';
    for (char *at = text; *at; before = at[-1]) {
        gsize kept = g_ascii_isxdigit(*at) || *at == '\'' ? kept_name_length(at, before) : 0;
        if (!kept && g_ascii_isdigit(*at))
            kept = kept_figure_length(text, at, FALSE);
        if (!kept)
            kept = quick_length(at);
        if (kept) {
            at += kept;
            continue;
        }
        Letter letter = letter_at(at);
        at += letter.kind == LETTER_DIGIT ? hide_number(text, at, &found) : letter.length;
    }
    return found;
}

/* What follows an escaped byte, if another comes in the same word or after one space. */
static gsize binary_rest_length(const char *text)
{
    const char *end = text; /* of the last escape */
    for (;;) {
        const char *next = *end == '\\' ? end : end + strcspn(end, "\\ \t\n\v\f\r");
        if (next == end && g_ascii_isspace(*next))
            next++;
        if (!is_escape(next))
            break;
        end = next + ESCAPE_LENGTH;
    }
    return end > text ? (gsize)(end - text) + strcspn(end, "'\" \t\n\v\f\r") : 0;
}

static gboolean hide_binary(char *text)
{
    gboolean found = FALSE;
    for (char *at = text; (at = strchr(at, '\\'));) {
        if (!is_escape(at)) {
            at++;
            continue;
        }
        gsize hidden = binary_rest_length(at + ESCAPE_LENGTH);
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
