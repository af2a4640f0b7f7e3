/* What a query asks of a column, such as f:price>400. It tests the column's newest cell. */
#pragma once

#include "keys/language/decode.h"
#include "keys/query/condition.h"

/* One end of the values that a condition allows. */
typedef struct {
    Bytes value; /* as its type is compared; `data` is NULL if there is no limit */
    gboolean is_excluded;
} ColumnLimit;

typedef struct {
    Bytes column; /* family:qualifier */
    Relation relation;
    Bytes text; /* what follows the sign, with its escapes read. A NUL follows it. */

    /* column_condition_set_type sets the rest. */
    CellType type;
    gboolean is_guess;
    ColumnLimit low, high;
    Span span; /* of a time */
} ColumnCondition;

/* Whether the text before a sign can only be meant as a column, and not as a part of a key. */
gboolean column_name_is_plain(const char *name);

/* Adds one with no type to an array of ColumnCondition. Its bytes live in `arena`. */
gboolean column_conditions_add(GArray *conditions, const char *name, Relation relation,
                               const char *text, GStringChunk *arena, GError **error);

/* `f:note=` asks for a row whose cell is missing or empty. It needs no type. */
gboolean column_condition_asks_for_none(const ColumnCondition *condition);
/* Whether it is a comparison with a number, or a range of numbers. */
gboolean column_condition_orders_numbers(const ColumnCondition *condition);

/* Reads its text as a value of the type. The limits live in `arena`. */
gboolean column_condition_set_type(ColumnCondition *condition, const TypeChoice *choice,
                                   const PeriodReader *periods, GStringChunk *arena,
                                   GError **error);

/* Each must have its type. ROW_UNREADABLE if none fails, but a cell is not of its type; `misfit`,
 * which may be NULL, is then set to its condition. */
RowVerdict column_conditions_test(const GArray *conditions, const Row *row,
                                  const ColumnCondition **misfit);

/* The rows that were left out because a cell is not of its type. */
typedef struct {
    guint64 count;
    char *first_key; /* escaped; the holder frees it */
    const ColumnCondition *first_condition;
} UntestedRows;

/* Whether the row meets them all. It is added to `untested` if that cannot be known. */
gboolean column_conditions_keep(const GArray *conditions, const Row *row, UntestedRows *untested);

/* "f:price is not of type long". The caller frees it. */
char *column_condition_misfit(const ColumnCondition *condition);

/* The column's name; and the sign with what follows it. Together they read back as the condition.
 */
void column_condition_append_name(const ColumnCondition *condition, GString *out);
void column_condition_append_test(const ColumnCondition *condition, GString *out);
