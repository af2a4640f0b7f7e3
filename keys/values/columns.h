/* Finds the columns of a table, and their types, in a sample of its rows. */
#pragma once

#include "keys/values/choices.h"

typedef struct {
    ColumnPattern pattern; /* a prefix where the qualifiers are data, such as ids or offsets */
    CellType type;
    double share; /* of the rows that have it, from 0 to 1 */
    Cell example;
    /* It holds whole numbers so large that some have only printable bytes. So a cell that looks
     * like a word is a number too. */
    gboolean has_large_numbers;
} FoundColumn;

/* `rows` is an array of Row. The result is an array of FoundColumn in the order of their names,
 * which the caller owns. It borrows from the rows. Every cell of the rows is in one of them. */
GArray *columns_find(const GArray *rows);

/* The one that holds this column: by its own name, or else by the longest prefix. NULL if none. */
const FoundColumn *columns_holding(const GArray *columns, Bytes column);

/* Adds the type of each as CHOSEN_BY_GUESS. */
void columns_add_choices(const GArray *columns, TypeChoices *choices);
