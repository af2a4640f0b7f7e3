/* Whether a part of a key looks like phone numbers. Other runs of digits are not called phones. */
#pragma once

#include "keys/detect/layout/pieces.h"

enum {
    MOBILE_DIGITS = 11
};

typedef enum {
    PHONES_NONE,
    PHONES_CHINESE,          /* mostly mobile numbers, with no country code */
    PHONES_CHINESE_REVERSED, /* the same, written backwards */
    PHONES_OTHER,            /* Chinese with the country code, or North American */
} PhoneKind;

PhoneKind phones_recognize(Pieces pieces);

/* Whether it is a phone such as 415-555-0123, whose groups are not fields of their own. */
gboolean phones_has_dashes(Bytes text);
