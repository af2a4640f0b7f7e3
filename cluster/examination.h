/* What `doctor` asks of a back end: to check a connection step by step, and report each step. */
#pragma once

#include "base/finding.h"
#include "cluster/backend.h"

struct Examination {
    SourceOptions options;
    GCancellable *cancellable;
    SourceOpener *open; /* through whichever back end answers at the target */
    void (*report)(Examination *examination, const Finding *finding);

    /* What the back end may find out: */
    gboolean mode_is_wrong;     /* the one that the options ask for; another works */
    const char *useful_option;  /* to add to the command line */
    const char *timeout_advice; /* for when a call about a table times out */
};

/* These do nothing after a cancellation. The second returns FALSE. */
void examination_report(Examination *examination, FindingLevel level, const char *check,
                        const char *format, ...) G_GNUC_PRINTF(4, 5);
gboolean examination_fail(Examination *examination, const char *check, const GError *failure);

/* The check that has failed, where a connection was made and then could not be used. */
const char *examination_failed_check(const GError *failure);
