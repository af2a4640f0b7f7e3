/* Reads the part of a scan that lies in one region. */
#pragma once

#include "cluster/rows/page.h"
#include "cluster/rows/scan.h"
#include "net/rpc/operation.h"

typedef struct {
    const Scan *scan;
    const Pb__Filter *filter; /* sent in place of the scan's own; may be NULL */
    guint rows;               /* how many rows or parts the page should have in all */
    Page *page;
    gboolean is_counted;   /* in the cluster's costs; finding a region is not */
    gboolean is_over;      /* set when no more regions should be read for this page */
    gboolean was_answered; /* set when a call is answered, if only with a heartbeat */
} PageRequest;

/* Adds whole rows or parts to the page, and sets its `more` if it is full. The operation's deadline
 * is for the first call; each answer starts the time-out again. After a failure the page is as it
 * was, so the region can be read again. No scanner stays open on a server that answers. */
gboolean scanner_read(const Operation *operation, const Location *region, PageRequest *request,
                      GError **error);
