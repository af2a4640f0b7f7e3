/* What a query asks of one field: a value, a range, or a comparison. */
#pragma once

#include "keys/language/scheme.h"
#include "keys/query/period.h"

typedef enum {
    RELATION_EQUAL,
    RELATION_ABOVE,
    RELATION_AT_LEAST,
    RELATION_BELOW,
    RELATION_AT_MOST,
} Relation;

typedef struct {
    Value value;
    Period period; /* of a time field */
} Condition;

/* What reading a condition needs, besides its text. */
typedef struct {
    const Scheme *scheme;
    gint64 now;          /* for `today` */
    GStringChunk *arena; /* holds the bytes of the value */
    gboolean is_named;   /* the text follows its field's name */
} ConditionReader;

/* FALSE if there is no such sign. */
gboolean relation_named(const char *sign, Relation *relation);
const char *relation_sign(Relation relation);
/* > and >= */
gboolean relation_sets_low_end(Relation relation);
/* > and < */
gboolean relation_is_strict(Relation relation);

/* The times that a condition allows. Messages call its subject `name`. */
gboolean condition_read_period(const char *name, Relation relation, const char *text,
                               const PeriodReader *periods, Period *period, GError **error);

gboolean condition_parse(const ConditionReader *reader, int index, Relation relation,
                         const char *text, Condition *condition, GError **error);

/* Adds a second limit to a condition, as in `dur>10 dur<60`. */
gboolean condition_add(const Field *field, Condition *condition, const Condition *other,
                       GError **error);

/* Adds one or two words that read back as the condition, each without the field's name: "=10..59",
 * or ">=a" and "<b". */
void condition_add_words(const Scheme *scheme, int field, const Condition *condition,
                         GPtrArray *words);

/* A first character that would be read as a part of the sign is escaped. */
void condition_append_after_sign(GString *word, const char *text);

/* Whether an end of a VALUE_BY_BYTES range is a value with a zero byte added, and so the first
 * above it. */
gboolean condition_limit_is_above(const Field *field, Bytes limit);

gboolean field_holds_digits(const Field *field);
