/* The key that `design` proposes for the open table, beside the present one. */
#pragma once

#include "keys/language/scheme.h"
#include "tui/state/view.h"

/* Gives the view under the proposal the scheme that the user takes. It borrows the scheme. */
typedef void (*ProposalTaker)(View *editor, const Scheme *scheme);

/* Opens it over `editor`, or says why it cannot. */
void proposal_open(View *editor, ProposalTaker take);
