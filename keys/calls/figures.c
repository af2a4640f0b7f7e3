#include "keys/calls/figures.h"

#include <string.h>

enum {
    /* After 8 hex digits of a hash, they make a key that looks like a region's name. */
    PHONE_AND_TIME_DIGITS = 24,
    MOST_GROUPS = 5,
    LONGEST_GROUP = 9,
    LONGEST_FIRST_GROUP = 5,
};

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

gsize figure_name_length(const char *text, char before)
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

/* Whether it can follow the first digits of a time, date, address or percentage. */
static gboolean is_figure_mark(char letter)
{
    return letter == ':' || letter == '-' || letter == '/' || letter == '.' || letter == '_' ||
           letter == '%';
}

gsize figure_length(const char *start, const char *text, gboolean continues)
{
    gsize digits = 0;
    while (digits <= LONGEST_FIRST_GROUP && g_ascii_isdigit(text[digits]))
        digits++;
    if (digits < 1 || digits > LONGEST_FIRST_GROUP || !is_figure_mark(text[digits]))
        return 0;
    Group groups[MOST_GROUPS] = {0};
    read_groups(text, groups);
    char before = *(text > start ? text - 1 : " ");
    char earlier = *(text > start + 1 ? text - 2 : " ");
    continues = before == '+' || (continues && is_one_of(before, " -./):") && earlier != ',');
    gsize length = continues && before == ':' ? 0 : time_length(groups);
    if (!length)
        length = date_length(groups, continues);
    /* A host may have its address in its name, as ip-10-1-2-3 does. */
    if (!length && !continues && !(before == '.' && g_ascii_isdigit(earlier)))
        length = address_length(groups, before == '-' && g_ascii_isalpha(earlier) ? '-' : '.');
    return length || !is_one_of(before, " (") ? length : percentage_length(text, groups);
}

gboolean figure_is_amount(const char *text, gsize length)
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
