/* How unlikely it is that a formula fits by chance. Keys with the same input count as one. */
#pragma once

#include "keys/detect/salt/examples.h"

typedef struct {
    guint inputs, right;
    gboolean is_held_out; /* they are the inputs that the search did not see, and not all inputs */
    double odds;          /* chance would do as well once in ten to this power */
} Proof;

/* Over those of the layout's keys that are in the set `among`, or over all if it is NULL. `tried`
 * is the number of formulas from which this one was chosen. */
Proof proof_measure(const Scheme *scheme, const Examples *examples, GHashTable *among,
                    guint64 tried);

/* Whether the formula gets the salt's last bit right even in the keys that it does not fit. Simple
 * hashes share their last bits, so such a formula fits a part of the keys although no writer used
 * it. The keys of a second scheme would agree with it only half of the time. */
gboolean proof_is_only_of_last_bit(const Scheme *scheme, Pieces misfits);
gboolean proof_is_enough(const Proof *proof);

/* A sentence. The caller frees it. */
char *proof_describe(const Proof *proof);

/* A field whose keys nearly always share a salt when they share its value; NULL if there is none.
 */
const Part *proof_deciding_field(const KeyLayout *layout);
