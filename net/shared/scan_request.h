/* What is the same in every way of sending a scan to HBase. */
#pragma once

#include "cluster/rows/page.h"
#include "cluster/rows/scan.h"

/* The scan's filters, joined with those that its other options need. NULL if there are none. The
 * caller owns it. */
Filter *scan_request_filter(const Scan *scan);

/* Whether the page's rows are in the scan's order, and within its bounds. */
gboolean scan_request_is_met(const Scan *scan, const Page *page);

/* Of ScanAttribute: the scan's own, and those that its options need. The caller owns it. */
GArray *scan_request_attributes(const Scan *scan);
