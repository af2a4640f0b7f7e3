#include "keys/detect/layout/phones.h"

#include <string.h>

enum {
    AMERICAN_DIGITS = 10,
    /* With fewer first digits of an exchange, any ids could keep the American rule by chance. */
    FEWEST_EXCHANGES = 6,
    FEWEST_AMERICAN_NUMBERS = 40,
};

/* A call table also has landlines and service numbers. */
#define MOST_ARE_MOBILE 0.6

static gboolean is_mobile(Bytes text)
{
    return text.length == MOBILE_DIGITS && text.data[0] == '1' && text.data[1] >= '2';
}

static gboolean is_reversed_mobile(Bytes text)
{
    return text.length == MOBILE_DIGITS && text.data[MOBILE_DIGITS - 1] == '1' &&
           text.data[MOBILE_DIGITS - 2] >= '2';
}

static gboolean is_mobile_with_country(Bytes text)
{
    return bytes_has_prefix(text, bytes_of("86")) && is_mobile(bytes_skip(text, strlen("86")));
}

/* Neither the area code nor the exchange begins with 0 or 1. */
static gboolean is_american(Bytes text)
{
    if (text.length == AMERICAN_DIGITS + 1 && *text.data == '1')
        text = bytes_skip(text, 1);
    return text.length == AMERICAN_DIGITS && text.data[0] >= '2' && text.data[3] >= '2';
}

static gboolean are_american(Pieces pieces)
{
    return pieces_share(pieces, is_american) >= 0.99 &&
           pieces_bytes_at(pieces, 3 - AMERICAN_DIGITS).distinct >= FEWEST_EXCHANGES &&
           pieces_bytes_at(pieces, 1 - AMERICAN_DIGITS).distinct > 1 &&
           pieces_distinct(pieces) >= FEWEST_AMERICAN_NUMBERS;
}

gboolean phones_has_dashes(Bytes text)
{
    return has_form(text, "N00-000-0000") || has_form(text, "1-N00-000-0000") ||
           has_form(text, "+1-N00-000-0000") || has_form(text, "1N0-0000-0000") ||
           has_form(text, "+86-1N0-0000-0000");
}

PhoneKind phones_recognize(Pieces pieces)
{
    if (pieces_share(pieces, bytes_are_digits) < 0.97)
        return PHONES_NONE;
    double forwards = pieces_share(pieces, is_mobile);
    if (pieces_share(pieces, is_reversed_mobile) > MAX(forwards, MOST_ARE_MOBILE))
        return PHONES_CHINESE_REVERSED;
    if (are_american(pieces) || pieces_share(pieces, is_mobile_with_country) >= MOST_ARE_MOBILE)
        return PHONES_OTHER;
    return forwards >= MOST_ARE_MOBILE ? PHONES_CHINESE : PHONES_NONE;
}
